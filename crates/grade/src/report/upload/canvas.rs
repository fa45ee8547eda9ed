//! The CSV file that Canvas's gradebook imports.

use tumble_base::error::Result;

use super::table::{grade, write_table};
use crate::intake::Gradebook;
use crate::report::output::Reports;

pub(super) const FILE: &str = "upload/canvas.csv";

/// Returns the last of the columns that say who is who.
pub(super) fn last_column(gradebook: &Gradebook) -> Result<usize, &'static str> {
    (gradebook.section)
        .ok_or("the gradebook lacks its column \"Section\"; use it as Canvas gives it")
}

pub(super) fn write(reports: &Reports, gradebook: &Gradebook) -> Result<Vec<&'static str>> {
    let grading = reports.grading;
    let (Ok(last), Some(most)) = (last_column(gradebook), grading.policy.highest_grade()) else {
        return Ok(Vec::new());
    };
    let line = |cells: &[String], own: String| [&cells[..=last], &[own]].concat();
    let column = grading.policy.canvas_column();
    let mut blank = vec![String::new(); last + 1];
    blank[0] = "Points Possible".into();
    let own = gradebook
        .assignments
        .iter()
        .find(|own| own.heading == column);
    let most = own.and_then(|own| own.points).unwrap_or(most);
    let top = [
        line(&grading.class.sheet.headings, column.into()),
        line(&blank, format!("{most:.2}")),
    ];
    // An empty cell would erase a grade, so someone who has none gets no row.
    let rows = grading
        .rows
        .iter()
        .filter_map(|row| grade(row).map(|grade| line(&row.contestant.row, format!("{grade:.2}"))));
    reports.file(FILE, |file| write_table(file, top.into_iter().chain(rows)))?;
    Ok(vec![FILE])
}
