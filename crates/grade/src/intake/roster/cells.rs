//! Reads the cells of a CSV file, and undoes a spreadsheet's reformatting.

use std::collections::HashMap;

use crate::intake::spelling::{is_number, tidy};

pub(crate) type Row = Vec<String>;

/// Rows are padded to the same width, so without a limit one long row could use up the memory.
const MOST_CELLS: usize = 20_000_000;

/// The exact text of the cells whose white space was tidied, such as a no-break space.
#[derive(Default)]
pub(crate) struct Spellings(HashMap<String, String>);

impl Spellings {
    pub fn of<'a>(&'a self, cell: &'a str) -> &'a str {
        self.0.get(cell).map_or(cell, String::as_str)
    }
}

/// Returns the rows that are not empty, padded to the same width.
pub(crate) fn rows(text: &str) -> Result<(Vec<Row>, Spellings), String> {
    let mut spellings = Spellings::default();
    let declared = text
        .strip_prefix("sep=")
        .and_then(|rest| rest.split_once('\n'));
    let declared = declared.and_then(|(mark, rest)| Some((mark.bytes().next()?, rest)));
    let (delimiter, body) = declared.unwrap_or_else(|| (delimiter_of(text), text));
    let (mut rows, mut width) = (Vec::new(), 0);
    let mut records = reader(body, delimiter).into_records().peekable();
    while let Some(record) = records.next() {
        let record = record.map_err(|fault| fault.to_string())?;
        let place = record
            .position()
            .map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let swallows_rest = records.peek().is_none()
            && (record.iter().next_back()).is_some_and(|cell| cell.ends_with('\n'))
            && body[place.1..].matches('"').count() % 2 == 1;
        if swallows_rest {
            let line = place.0 + u64::from(declared.is_some());
            return Err(format!(
                "line {line} opens a quotation mark that is never closed; close or remove it"
            ));
        }
        let row: Row = record.iter().map(text_of).collect();
        let tidied = row.iter().zip(record.iter().map(str::trim));
        let tidied = tidied.filter(|(cell, exact)| cell != exact && !exact.starts_with('='));
        spellings
            .0
            .extend(tidied.map(|(cell, exact)| (cell.clone(), exact.to_owned())));
        // A separator line such as `-----` counts as an empty row.
        let is_rule = !row.iter().any(|cell| cell.contains(char::is_alphanumeric));
        if let Some(last) = row.iter().rposition(|cell| !cell.is_empty() && !is_rule) {
            width = width.max(last + 1);
            rows.push(row);
        }
    }
    if width * rows.len() > MOST_CELLS {
        return Err(format!(
            "it has {} rows of {width} columns; keep only the columns that say who is who",
            rows.len()
        ));
    }
    rows.iter_mut()
        .for_each(|row| row.resize(width, String::new()));
    Ok((rows, spellings))
}

/// Exporters write `="007"` to keep a spreadsheet from reading the cell as a number or formula.
fn text_of(cell: &str) -> String {
    let cell = cell.trim();
    let guarded = cell.strip_prefix("=\"").and_then(|c| c.strip_suffix('"'));
    tidy(guarded.unwrap_or(cell))
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter);
    builder.from_reader(text.as_bytes())
}

/// Picks the delimiter that splits the most rows. Commas lose a tie with semicolons and tabs, since
/// names contain commas too.
fn delimiter_of(text: &str) -> u8 {
    let splits = |delimiter: &u8| {
        let records = reader(text, *delimiter).into_records().take(50).flatten();
        records.filter(|record| record.len() > 1).count()
    };
    let best = [b'|', b',', b';', b'\t']
        .into_iter()
        .filter(|mark| splits(mark) > 0);
    best.max_by_key(splits).unwrap_or(b',')
}

/// Turns `1001.0`, `'1001` or `1.001E+03` back into `1001`. Returns `None` if digits were rounded
/// away, as in `1.2E+11`.
pub(crate) fn restored_id(cell: &str) -> Option<String> {
    let text = cell.strip_prefix('\'').unwrap_or(cell);
    let (number, exponent) = match text.split_once(['E', 'e']) {
        Some((number, exponent)) => match exponent.strip_prefix('+').map(str::parse::<usize>) {
            Some(Ok(exponent)) => (number, exponent),
            _ => return Some(text.to_owned()),
        },
        None => (text, 0),
    };
    let (whole, fraction) = number.split_once(['.', ',']).unwrap_or((number, ""));
    // `1.000` may be a thousand.
    let is_grouped = exponent == 0 && whole.len() <= 3 && fraction.len() == 3;
    if !is_number(whole) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) || is_grouped {
        return Some(text.to_owned());
    }
    let (digits, rest) = fraction.split_at_checked(exponent)?;
    Some(match rest.bytes().all(|byte| byte == b'0') {
        true => format!("{whole}{digits}"),
        false => text.to_owned(),
    })
}

/// Recognises a number such as `85`, `9,5` or `72.50%`.
pub(crate) fn is_amount(cell: &str) -> bool {
    let parts = cell.trim_end_matches(['%', ' ']).splitn(2, ['.', ',']);
    parts.into_iter().all(is_number)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]
        #[test]
        fn an_id_is_restored_whole_or_not_at_all(id in 1000..u64::from(u32::MAX), name in "[a-z][a-z0-9.+]{0,8}") {
            let exact = format!("{:.9E}", id as f64).replace('E', "E+");
            for written in [format!("{id}.0"), format!("{id},00"), format!("'{id}"), exact] {
                prop_assert_eq!(restored_id(&written), Some(id.to_string()));
            }
            prop_assert_eq!(restored_id(&format!("{:.2E}", id as f64).replace('E', "E+")), None);
            prop_assert_eq!(restored_id(&name), Some(name));
        }
    }
}
