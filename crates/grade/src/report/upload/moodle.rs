//! Moodle's grading worksheet, and its zip of feedback files.

use std::io::{self, Write};

use tumble_base::error::Result;
use zip::write::SimpleFileOptions;

use super::table::{grade, write_table};
use crate::ResultRow;
use crate::intake::Worksheet;
use crate::report::output::Reports;

pub(super) const WORKSHEET: &str = "upload/moodle-worksheet.csv";
pub(super) const FEEDBACK: &str = "upload/moodle-feedback.zip";

/// Returns the columns of the grade and of its date. Moodle needs both, and the identifier.
pub(super) fn columns(worksheet: &Worksheet) -> Result<(usize, usize), &'static str> {
    match worksheet.grade.zip(worksheet.graded_at) {
        _ if worksheet.has_scale => {
            Err("the assignment in Moodle is graded on a scale, not in points")
        }
        Some(columns) => Ok(columns),
        None => Err(
            "the worksheet lacks its column \"Grade\" or \"Last modified (grade)\"; use it as Moodle gives it",
        ),
    }
}

fn number<'a>(row: &ResultRow<'a>) -> Option<&'a str> {
    let cell = row.contestant.row.first()?;
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&cell[word.len()..]).filter(|number| !number.is_empty())
}

pub(super) fn write(
    reports: &Reports,
    worksheet: &Worksheet,
    pages: &[String],
) -> Result<Vec<&'static str>> {
    let grading = reports.grading;
    reports.file(FEEDBACK, |file| feedback(reports, pages, file))?;
    let (Ok((grade_at, graded_at)), Some(_)) = (columns(worksheet), grading.policy.highest_grade())
    else {
        return Ok(vec![FEEDBACK]);
    };
    // The column of comments is left out, because Moodle would overwrite its own with it.
    let kept = Vec::from_iter(
        [0].into_iter()
            .chain(worksheet.name)
            .chain([grade_at, graded_at]),
    );
    let headings = kept
        .iter()
        .map(|at| grading.class.sheet.headings[*at].clone())
        .collect();
    let rows = grading.rows.iter().filter_map(|row| {
        let number = number(row)?;
        let cell = |at: &usize| match *at {
            0 => format!("{}{number}", worksheet.prefix),
            // Moodle skips an empty grade, and reads a decimal point in every language.
            at if at == grade_at => grade(row)
                .map(|grade| format!("{grade:.2}"))
                .unwrap_or_default(),
            at => row.contestant.row[at].clone(),
        };
        Some(kept.iter().map(cell).collect())
    });
    reports.file(WORKSHEET, |file| {
        write_table(file, [headings].into_iter().chain(rows))
    })?;
    Ok(vec![WORKSHEET, FEEDBACK])
}

fn feedback(reports: &Reports, pages: &[String], file: &mut dyn Write) -> io::Result<()> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (row, page) in reports.grading.rows.iter().zip(pages) {
        if let Some(number) = number(row).filter(|_| grade(row).is_some()) {
            // Moodle takes what follows the first underscore for the participant's number.
            let words = row.contestant.name.split(|c: char| !c.is_alphanumeric());
            let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
            let name = String::from_iter(name.chars().take(40));
            zip.start_file(
                format!("{name}_{number}_assignsubmission_file_feedback.html"),
                SimpleFileOptions::default(),
            )?;
            zip.write_all(&std::fs::read(reports.folder.join("feedback").join(page))?)?;
        }
    }
    file.write_all(&zip.finish()?.into_inner())
}
