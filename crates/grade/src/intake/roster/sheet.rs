//! The parts of a course system's export that say when work came in, and where grades go.

use super::cells::Row;
use super::columns::Table;
use super::times;
use crate::intake::spelling::{Vocabulary, is_number, words};

const HANDING_IN: Vocabulary = Vocabulary("submitted submission timestamp");

/// Each number is an index into a person's whole row.
#[derive(Default)]
pub(crate) struct Sheet {
    /// These are all headings, spelled exactly as in the file.
    pub headings: Row,
    pub status: Option<usize>,
    pub submitted: Option<usize>,
    pub target: Option<Target>,
}

/// A course system that the grades can go back to.
pub(crate) enum Target {
    Moodle(Worksheet),
    Canvas(Gradebook),
}

pub(crate) struct Worksheet {
    pub name: Option<usize>,
    pub grade: Option<usize>,
    pub graded_at: Option<usize>,
    pub maximum: Option<f64>,
    /// Grades are words from a list, not points.
    pub has_scale: bool,
    /// This comes before each participant's number, and Moodle skips exactly as many bytes.
    pub prefix: String,
}

pub(crate) struct Gradebook {
    /// The columns up to this one say who is who.
    pub section: Option<usize>,
    pub assignments: Vec<GradebookColumn>,
}

pub(crate) struct GradebookColumn {
    /// This is the heading without the assignment's number.
    pub title: String,
    pub heading: String,
    pub points: Option<f64>,
    pub has_grades: bool,
}

pub(super) fn amount(cell: &str) -> Option<f64> {
    cell.replace(',', ".")
        .parse()
        .ok()
        .filter(|amount: &f64| *amount > 0.0 && amount.is_finite())
}

/// Finds a column of times in any list, by its heading and its cells.
pub(super) fn submitted_column(table: &Table) -> Option<usize> {
    (0..table.headings.len()).find(|at| {
        words(&table.headings[*at])
            .iter()
            .any(|word| HANDING_IN.has(word))
            && table.filled(*at).any(|cell| {
                cell.contains(':') && !cell.contains("//") || times::parse(cell).is_some()
            })
    })
}

impl Gradebook {
    /// The table must still have its row of points.
    pub(super) fn of(table: &Table) -> Self {
        let points = table.rows.iter().find(|row| row[0] == "Points Possible");
        let column = |(at, heading): (usize, &String)| {
            let (title, number) = heading.strip_suffix(')')?.rsplit_once(" (")?;
            let mut people = table
                .rows
                .iter()
                .filter(|row| !row[0].is_empty() && Some(*row) != points);
            is_number(number).then(|| GradebookColumn {
                title: title.into(),
                heading: heading.clone(),
                points: points.and_then(|row| amount(&row[at])),
                has_grades: people.any(|row| !row[at].is_empty()),
            })
        };
        Self {
            section: table.position("section"),
            assignments: table
                .headings
                .iter()
                .enumerate()
                .filter_map(column)
                .collect(),
        }
    }
}
