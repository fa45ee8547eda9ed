//! What a teacher should look at before the grades go out.

use tumble_engine::verdict::Verdict;

use crate::{ClassResults, ResultRow};

pub struct Attention<'a> {
    pub row: usize,
    /// It is `None` if the matter concerns all of a contestant's work.
    pub problem: Option<&'a str>,
    pub reason: &'a str,
}

/// Lists work that was sent but has no judged score, failed programs beside another version, and grades that are in doubt. What the
/// teacher has overridden is settled.
pub fn attention<'a>(grading: &'a ClassResults) -> Vec<Attention<'a>> {
    let mut all: Vec<Attention> = Vec::new();
    for (
        at,
        ResultRow {
            contestant,
            cells,
            grade,
        },
    ) in grading
        .rows
        .iter()
        .enumerate()
        .filter(|row| !row.1.grade.is_given)
    {
        let unjudged = (cells.iter().zip(&grading.problems).zip(&grade.scores)).filter(
            |((cell, _), given)| {
                let may_be_misjudged = cell.has_other_version && cell.verdict != Verdict::Accepted;
                given.is_none()
                    && (cell.score.is_none() || cell.why_unjudged.is_some() || may_be_misjudged)
            },
        );
        let mut own =
            Vec::from_iter(unjudged.filter_map(|((cell, column), _)| {
                Some((Some(column.name), cell.note.as_deref()?))
            }));
        if own.len() == cells.len() && own.len() > 1 && own.iter().all(|one| one.1 == own[0].1) {
            own = vec![(None, own[0].1)];
        }
        let doubts = [&contestant.doubt, &grade.doubt]
            .into_iter()
            .flatten()
            .map(|doubt| (None, &doubt[..]));
        all.extend(doubts.chain(own).map(|(problem, reason)| Attention {
            row: at,
            problem,
            reason,
        }));
    }
    all
}

/// Returns the names of those who sent nothing, and whom no stray submission may belong to.
pub fn absent<'a>(grading: &'a ClassResults) -> Vec<&'a str> {
    let contestants = grading.rows.iter().map(|row| row.contestant);
    let absent = contestants.filter(|one| one.sent_nothing() && one.doubt.is_none());
    absent.map(|one| &one.name[..]).collect()
}
