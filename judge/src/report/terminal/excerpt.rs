//! Draws a few numbered lines of a file, with carets under a difference.

use std::io;
use std::ops::Range;

use tumble_base::blob::Blob;
use tumble_base::text::{clip, escape_invisible, width};
use tumble_base::units;
use tumble_compare::excerpt::{self, Line, Window};
use tumble_compare::{Difference, from_whole_character};

use super::layout::{BAD, FAINT, GOOD, TextBlock, available_width, paint, titled};

pub const CONTEXT_LINES: usize = 2;
const MOST_LINES: usize = 12;
const GUTTER: usize = 8;

/// Draws the lines in `wanted`, counted from 0. If there are too many, it draws the first few.
pub fn lines(blob: &Blob, wanted: Range<usize>) -> io::Result<TextBlock> {
    let (lines, is_cut) = excerpt::lines(blob, wanted, MOST_LINES)?;
    let digits = lines.last().map_or(1, |last| last.number.to_string().len());
    let mut block: TextBlock = lines.iter().map(|line| plain(line, digits)).collect();
    if is_cut {
        block.push(paint(
            FAINT,
            format!("… {} in all", units::size(blob.len())),
        ));
    } else if block.is_empty() {
        block.push(paint(FAINT, "(empty)"));
    }
    Ok(block)
}

/// The answer and the output around their first difference, with the differing token marked.
pub fn difference(
    answer: &Blob,
    output: &Blob,
    difference: Difference,
    context: usize,
) -> io::Result<[TextBlock; 2]> {
    let [expected, got] = excerpt::windows(answer, output, difference, context)?;
    let draw = |blob: &Blob, window: Window, style| match blob.is_empty() {
        true => vec![paint(FAINT, "(nothing)")],
        false => around(
            &window,
            (window.line.number + context).to_string().len(),
            style,
        ),
    };
    Ok([
        titled("expected", draw(answer, expected, GOOD)),
        titled("got", draw(output, got, BAD)),
    ])
}

fn around(window: &Window, digits: usize, style: anstyle::Style) -> TextBlock {
    let (text, at, mark) = (&window.line.text, window.at, &window.mark);
    let half = (available_width() - GUTTER) / 2;
    let before = tail(
        from_whole_character(&text[..mark.start]),
        half.saturating_sub(at - mark.start),
    );
    let shared = tail(from_whole_character(&text[mark.start..at]), half);
    let left = |used: usize| (2 * half).saturating_sub(width(&before) + used);
    let differing = escape_invisible(&text[at..mark.end.max(at)]);
    let marked = shared.clone() + &clip(&differing, left(width(&shared)).max(8));
    let after = clip(&fitted(&text[mark.end..]), left(width(&marked)).max(1));
    let own = format!("{before}{}{after}", paint(style, &marked));

    // Within a long token, point at the place where it goes wrong.
    let skipped = if width(&marked) > 12 {
        width(&shared)
    } else {
        0
    };
    let mut carets = "^".repeat((width(&marked) - skipped).max(1));
    if window.is_at_end_of_file {
        carets += " ends here";
    }
    let margin = " ".repeat(digits + 3 + width(&before) + skipped);

    let mut block: TextBlock = window
        .earlier
        .iter()
        .map(|line| plain(line, digits))
        .collect();
    block.extend([
        numbered(window.line.number, digits, &own),
        margin + &paint(style, carets),
    ]);
    block.extend(window.later.iter().map(|line| plain(line, digits)));
    block
}

/// Escapes the bytes, and keeps as much of their end as fits in about `columns` columns.
fn tail(bytes: &[u8], columns: usize) -> String {
    let mut kept = from_whole_character(&bytes[bytes.len().saturating_sub(columns)..]);
    while width(&escape_invisible(kept)) > columns {
        kept = from_whole_character(&kept[1..]);
    }
    format!(
        "{}{}",
        if kept.len() < bytes.len() { "…" } else { "" },
        escape_invisible(kept)
    )
}

fn fitted(text: &[u8]) -> String {
    clip(
        &escape_invisible(&text[..text.len().min(1024)]),
        available_width() - GUTTER,
    )
}

fn plain(line: &Line, digits: usize) -> String {
    numbered(line.number, digits, &fitted(&line.text))
}

fn numbered(number: usize, digits: usize, text: &str) -> String {
    format!("{} {text}", paint(FAINT, format!("{number:>digits$} │")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::layout::visible_width;
    use super::*;
    use tumble_compare::{Checker, Mode};

    proptest! {
        #![proptest_config(tumble_testing::seeded(1000))]
        #[test]
        fn any_difference_is_marked_once_in_a_few_short_lines(
            [common, answer, output] in prop::array::uniform3(prop::collection::vec(
                prop::sample::select(vec![&b"a"[..], b" ", b"\n", b"\r", b"\x1b", b"\xff", b"\xe9\xaa\xb0", &[b'x'; 700]]), 0..14)),
            mode in prop::sample::select(vec![Mode::Tokens, Mode::Lines, Mode::Exact]),
        ) {
            let [answer, output] = [answer, output].map(|end| Blob::from([common.concat(), end.concat()].concat()));
            let checker = Checker { mode, ignore_case: false };
            let Some(found) = checker.compare(&answer, &output).unwrap() else { return Ok(()) };
            for (block, blob) in difference(&answer, &output, found, CONTEXT_LINES).unwrap().iter().zip([answer, output]) {
                let marks = block.iter().filter(|line| line.contains('^')).count();
                prop_assert_eq!(marks, usize::from(!blob.is_empty()));
                prop_assert!(block.len() <= 3 + 2 * CONTEXT_LINES);
                prop_assert!(block.iter().all(|line| visible_width(line) <= available_width() + GUTTER));
            }
        }
    }
}
