//! The `results.json` that a Gradescope autograder must leave.

use serde_json::json;
use tumble_base::error::Result;
use tumble_engine::verdict::Verdict;

use crate::report::output::Reports;

pub(super) const FILE: &str = "upload/gradescope.json";

/// After a JE there is no file, since Gradescope requires a score in it.
pub(super) fn write(reports: &Reports) -> Result<Vec<&'static str>> {
    let grading = reports.grading;
    let (row, policy) = (&grading.rows[0], grading.policy);
    let Some(grade) = row.grade.value else {
        return Ok(Vec::new());
    };
    let texts = reports.feedback_texts(row)?;
    let tests = (grading
        .problems
        .iter()
        .zip(&row.cells)
        .zip(texts)
        .enumerate())
    .map(|(at, ((column, cell), text))| {
        let worth = |score| policy.rounded(policy.worth(at, score));
        let mut test = json!({
            "name": column.name,
            "score": cell.score.map(worth),
            "status": if cell.verdict == Verdict::Accepted { "passed" } else { "failed" },
            "output": text,
            "visibility": "visible",
        });
        if column.max_score.is_finite() {
            test["max_score"] = json!(worth(column.max_score));
        }
        test
    });
    let results = json!({
        "score": grade,
        // A student's text must never be read as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": Vec::from_iter(tests),
    });
    reports.file(FILE, |file| writeln!(file, "{results:#}"))?;
    Ok(vec![FILE])
}
