//! `results.csv`

use std::io::{self, Write};

use tumble_engine::results::rounded;

use super::wording::notes;
use crate::ClassResults;

/// Without this mark, Excel reads the file in the local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) fn write(grading: &ClassResults, file: &mut dyn Write) -> io::Result<()> {
    file.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut table = (csv::WriterBuilder::new().terminator(csv::Terminator::CRLF)).from_writer(file);
    table.write_record(headings(grading).iter().map(|heading| as_text(heading)))?;
    let number = |score: Option<f64>| {
        score
            .map(|score| rounded(score).to_string())
            .unwrap_or_default()
    };
    for row in &grading.rows {
        let contestant = row.contestant;
        let mut cells: Vec<String> = contestant.cells.iter().map(|cell| as_text(cell)).collect();
        cells.resize(grading.roster_columns.len(), String::new());
        cells.extend([as_text(&contestant.name), as_text(&contestant.id)]);
        cells.extend(row.cells.iter().map(|cell| number(cell.score)));
        cells.push(number(row.total()));
        cells.extend(
            row.cells
                .iter()
                .map(|cell| cell.shown_verdict().to_string()),
        );
        cells.push(as_text(&notes(grading, row).join("; ")));
        if grading.policy.out_of().is_some() {
            cells.extend([
                number(row.grade.value),
                as_text(&row.grade.reasons.join("; ")),
            ]);
        }
        table.write_record(cells)?;
    }
    table.flush()
}

/// The roster's columns come first, because Canvas's import expects them there.
fn headings(grading: &ClassResults) -> Vec<String> {
    const FIXED: [&str; 4] = ["contestant", "contestant_id", "total", "notes"];
    let of_policy = ["grade", "reason"]
        .into_iter()
        .filter(|_| grading.policy.out_of().is_some());
    let names = || grading.problems.iter().map(|column| column.name);
    let score = |name: &str| match FIXED
        .into_iter()
        .chain(of_policy.clone())
        .any(|own| own == name)
    {
        true => format!("{name} score"),
        false => name.to_owned(),
    };
    let mut own: Vec<String> = vec![FIXED[0].into(), FIXED[1].into()];
    own.extend(names().map(score).chain([FIXED[2].into()]));
    own.extend(
        names()
            .map(|name| format!("{name} verdict"))
            .chain([FIXED[3].into()]),
    );
    own.extend(of_policy.map(String::from));
    let theirs = grading
        .roster_columns
        .iter()
        .map(|heading| match own.contains(heading) {
            true => format!("{heading} (roster)"),
            false => heading.clone(),
        });
    theirs.chain(own.clone()).collect()
}

/// Puts `'` before any character that would start a formula. That can happen at the start of the
/// cell, or after a `;`, where Excel splits cells in many locales.
pub(super) fn as_text(cell: &str) -> String {
    let (mut text, mut is_at_start) = (String::new(), true);
    for character in cell.chars().map(|c| if c.is_control() { ' ' } else { c }) {
        if is_at_start && "=+-@＝＋－＠".contains(character) {
            text.push('\'');
        }
        is_at_start =
            character == ';' || is_at_start && (character.is_whitespace() || character == '"');
        text.push(character);
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(512))]
        #[test]
        fn no_piece_of_a_cell_starts_a_formula(cell in "[-=+@;\"\t\r\n a骰]{0,10}", name in "[a-z骰][-a-z=+@ ]{0,9}") {
            let text = as_text(&cell);
            prop_assert!(!text.contains(char::is_control));
            prop_assert!(text.split(';').all(|piece| !piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@'])));
            prop_assert_eq!(as_text(&name), name);
        }
    }
}
