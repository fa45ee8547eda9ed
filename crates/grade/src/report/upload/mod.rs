//! The files that go back to a course system as they are.

mod canvas;
mod gradescope;
mod moodle;
mod table;

use std::fs;

use tumble_base::error::Result;

use self::table::grade;
use super::output::{Reports, remove_temporary_files};
use crate::ClassResults;
use crate::intake::{Target, listed};

const FOLDER: &str = "upload";
const FILES: [&str; 4] = [
    moodle::WORKSHEET,
    moodle::FEEDBACK,
    canvas::FILE,
    gradescope::FILE,
];

/// Returns the names of the files, within the output folder.
pub(super) fn write(reports: &Reports, pages: &[String]) -> Result<Vec<&'static str>> {
    let grading = reports.grading;
    let written = match &grading.class.sheet.target {
        _ if grading.class.is_single => gradescope::write(reports)?,
        Some(Target::Moodle(worksheet)) => moodle::write(reports, worksheet, pages)?,
        Some(Target::Canvas(gradebook)) => canvas::write(reports, gradebook)?,
        None => Vec::new(),
    };
    remove_temporary_files(&reports.folder.join(FOLDER));
    Ok(written)
}

/// An earlier grading's files must never be uploaded in place of this one's.
pub(super) fn remove(reports: &Reports) {
    for name in FILES {
        let _ = fs::remove_file(reports.folder.join(name));
    }
}

/// Says what the files lack.
pub fn warnings(grading: &ClassResults) -> Vec<String> {
    let Some(target) = &grading.class.sheet.target else {
        return Vec::new();
    };
    let obstacle = match target {
        _ if grading.policy.highest_grade().is_none() => Some("a problem has no highest score"),
        Target::Moodle(worksheet) => moodle::columns(worksheet).err(),
        Target::Canvas(gradebook) => canvas::last_column(gradebook).err(),
    };
    if let Some(obstacle) = obstacle {
        return vec![format!(
            "there is no file of grades to upload, because {obstacle}"
        )];
    }
    let left_out = grading.rows.iter().filter(|row| grade(row).is_none());
    let names = listed(left_out.map(|row| &row.contestant.name));
    Vec::from_iter(
        (!names.is_empty()).then(|| {
            format!("the upload has no grade for these, who need attention first: {names}")
        }),
    )
}
