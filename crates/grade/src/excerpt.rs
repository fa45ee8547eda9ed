//! A few numbered lines of a file, in the form that is stored and that the pages show.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tumble_base::blob::Blob;
use tumble_base::text::{clip, escape_invisible};
use tumble_base::units;
use tumble_compare::excerpt::{self, Window};
use tumble_compare::{Difference, from_whole_character};

const COLUMNS: usize = 160;
/// How many lines are shown on each side of a difference.
const CONTEXT: usize = 3;

#[derive(Serialize, Deserialize)]
pub(crate) struct Excerpt {
    title: String,
    lines: Vec<Line>,
    /// The remark says that the file is empty, or gives its size if lines were left out.
    remark: String,
}

/// A line of escaped text. A line with a difference has three pieces, of which the middle one
/// differs. Other lines have one.
#[derive(Serialize, Deserialize)]
struct Line {
    number: Option<usize>,
    pieces: Vec<String>,
}

impl Line {
    fn plain(excerpt::Line { number, text }: &excerpt::Line, columns: usize) -> Self {
        Self {
            number: Some(*number),
            pieces: vec![clip(
                &escape_invisible(&text[..text.len().min(4 * columns)]),
                columns,
            )],
        }
    }

    fn marked(
        Window {
            line,
            at,
            mark,
            is_at_end_of_file,
            ..
        }: &Window,
    ) -> Self {
        // In a long line or token, the difference itself must be in view.
        let view = at.saturating_sub(COLUMNS / 2);
        let piece = |start: usize, end: usize| {
            escape_invisible(from_whole_character(
                &line.text[start.max(view)..end.max(view)],
            ))
        };
        let marked = match piece(mark.start, mark.end) {
            marked if !marked.is_empty() => clip(&marked, COLUMNS),
            _ if *is_at_end_of_file => "(end of file)".into(),
            _ if *at == line.text.len() => "(end of line)".into(),
            _ => "·".into(),
        };
        let lead = if view > 0 { "…" } else { "" };
        let rest = clip(&piece(mark.end, line.text.len()), COLUMNS / 2);
        Self {
            number: Some(line.number),
            pieces: vec![format!("{lead}{}", piece(0, mark.start)), marked, rest],
        }
    }
}

fn plain(lines: &[excerpt::Line], columns: usize) -> impl Iterator<Item = Line> {
    lines.iter().map(move |line| Line::plain(line, columns))
}

impl Excerpt {
    pub fn start(title: &str, blob: &Blob, most: usize) -> Self {
        Self::lines(title, blob, 0..usize::MAX, most)
    }

    /// Takes at most `most` of the lines in `wanted`, which counts from 0.
    pub fn lines(title: &str, blob: &Blob, wanted: Range<usize>, most: usize) -> Self {
        let (lines, is_cut) = excerpt::lines(blob, wanted, most).unwrap_or_default();
        Self::new(title, plain(&lines, COLUMNS).collect(), blob, is_cut)
    }

    /// Takes the whole file, which must be no longer than `bytes`.
    pub fn whole(title: &str, blob: &Blob, bytes: usize) -> Self {
        let lines = excerpt::lines_of(&blob.read(0, bytes).unwrap_or_default());
        Self::new(title, plain(&lines, 4 * bytes).collect(), blob, false)
    }

    /// Takes the first and last lines, since a crash or a rejection comes at the end.
    pub fn ends(title: &str, blob: &Blob, most: usize) -> Self {
        let mut lines = excerpt::lines_of(&blob.head_and_tail());
        let gap = most / 2..lines.len().saturating_sub(most / 2);
        if !gap.is_empty() {
            lines.splice(gap, excerpt::lines_of("…".as_bytes()));
        }
        let unnumbered = plain(&lines, COLUMNS).map(|line| Line {
            number: None,
            ..line
        });
        Self::new(title, unnumbered.collect(), blob, false)
    }

    /// Returns no excerpts if a file can no longer be read.
    pub fn difference(answer: &Blob, output: &Blob, difference: Difference) -> Vec<Self> {
        let around = |(window, (title, blob)): (Window, (&str, &Blob))| {
            let lines = plain(&window.earlier, COLUMNS).chain([Line::marked(&window)]);
            let lines = lines.chain(plain(&window.later, COLUMNS));
            Self::new(title, lines.collect(), blob, false)
        };
        let windows = excerpt::windows(answer, output, difference, CONTEXT)
            .into_iter()
            .flatten();
        windows
            .zip([("Expected", answer), ("Got", output)])
            .map(around)
            .collect()
    }

    fn new(title: &str, lines: Vec<Line>, blob: &Blob, is_cut: bool) -> Self {
        let remark = match blob.len() {
            0 => "(empty)".into(),
            bytes if is_cut => format!("… {} in all", units::size(bytes)),
            _ => String::new(),
        };
        Self {
            title: title.to_owned(),
            lines,
            remark,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use tumble_compare::{Checker, Mode};

    proptest! {
        #![proptest_config(tumble_testing::seeded(500))]
        #[test]
        fn any_difference_is_marked_once_on_its_own_line(
            same in "(a| |\n|\r|\x1b|骰|x{900}){0,12}", ends in prop::array::uniform2("(a|b| |\n|骰|x{900}){0,6}"),
            mode in prop::sample::select(vec![Mode::Tokens, Mode::Lines, Mode::Exact]),
        ) {
            let [answer, output] = ends.map(|end| Blob::from(same.clone() + &end));
            let Some(found) = Checker { mode, ignore_case: false }.compare(&answer, &output).unwrap() else { return Ok(()) };
            let lines = [answer.line_of(found.answer_at), output.line_of(found.output_at)];
            let excerpts = Excerpt::difference(&answer, &output, found);
            prop_assert_eq!(excerpts.len(), 2);
            for (excerpt, line) in excerpts.iter().zip(lines) {
                let marked = excerpt.lines.iter().filter(|line| line.pieces.get(1).is_some_and(|mark| !mark.is_empty()));
                prop_assert_eq!(marked.map(|line| line.number).collect::<Vec<_>>(), [Some(line.unwrap() + 1)]);
                prop_assert!(excerpt.lines.iter().all(|line| line.pieces.concat().chars().count() < 5 * COLUMNS));
            }
        }
    }
}
