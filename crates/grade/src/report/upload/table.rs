//! What the tables of grades for all course systems share.

use std::io::{self, Write};

use crate::ResultRow;
use crate::report::spreadsheet::as_text;

/// Returns `None` for someone whose grade is not known, or who is not on the roster.
pub(super) fn grade(row: &ResultRow) -> Option<f64> {
    let is_sure =
        row.grade.is_given || !row.contestant.sent_nothing() || row.contestant.doubt.is_none();
    row.grade
        .value
        .filter(|_| is_sure && !row.contestant.row.is_empty())
}

pub(super) fn write_table(
    file: &mut dyn Write,
    rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(file);
    for row in rows {
        // A dash alone is no formula, and is Moodle's word for "never".
        table.write_record(row.iter().map(|cell| {
            if cell == "-" {
                cell.clone()
            } else {
                as_text(cell)
            }
        }))?;
    }
    table.flush()
}
