//! Formats scores, notes and grades in the same way for the terminal and for every report.

use tumble_engine::verdict::Verdict;

pub use crate::points::points;
use crate::{ClassResults, Grade, ResultRow};

/// Returns all notes on a contestant. With several problems, a note on one of them starts with its
/// name.
pub fn notes(grading: &ClassResults, row: &ResultRow) -> Vec<String> {
    if row.contestant.sent_nothing() {
        return [&["nothing was sent".into()], &row.contestant.notes[..]].concat();
    }
    let own = grading
        .problems
        .iter()
        .zip(&row.cells)
        .filter_map(|(column, cell)| {
            let note = cell.note.as_ref()?;
            Some(match grading.problems.len() {
                1 => note.clone(),
                _ => format!("{}: {note}", column.name),
            })
        });
    row.contestant.notes.iter().cloned().chain(own).collect()
}

/// Formats one side of a change, as in "WA 40".
pub fn grade_in_words(grade: Option<&Grade>) -> String {
    match grade.map(|grade| (grade.verdict, grade.score)) {
        None => "no row".into(),
        Some((_, None)) => Verdict::JudgeError.to_string(),
        Some((Verdict::Missing, _)) => Verdict::Missing.to_string(),
        Some((verdict, Some(score))) => format!("{verdict} {}", points(score)),
    }
}

/// Rounds down, so that only what is the same reads 100%.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0).floor())
}

/// Gives a message a capital and a full stop.
pub(super) fn sentence(message: &str) -> String {
    let starts_with_word = message
        .split(' ')
        .next()
        .is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
    match message.split_at_checked(1).filter(|_| starts_with_word) {
        Some((first, rest)) => format!("{}{rest}.", first.to_uppercase()),
        None => format!("{message}."),
    }
}
