//! The report on a whole contest.

use std::path::Path;

use tumble_base::text::{escape, escape_path};
use tumble_base::units::count;
use tumble_engine::problem::Problem;
use tumble_formats::ProblemSet;
use tumble_setting::verify::{StatementState, Verification};

use super::layout::{BAD, BOLD, FAINT, GOOD, NOTABLE, indented, paint, table};

const HEADINGS: [&str; 9] = [
    "",
    "problem",
    "tests",
    "examples",
    "languages",
    "time margin",
    "statement",
    "warnings",
    "",
];

/// What `verify` found for one problem.
#[derive(Clone)]
pub struct ContestRow {
    cells: Vec<String>,
    passed: bool,
}

impl ContestRow {
    pub fn of(problem: &Problem, verification: &Verification) -> Self {
        let examples = &verification.examples;
        let examples = match examples.iter().filter(|one| one.mismatch.is_none()).count() {
            all if all == problem.examples.len() => all.to_string(),
            some => paint(NOTABLE, format!("{some} of {}", problem.examples.len())),
        };
        let margin = match verification.time_margin {
            None => "-".into(),
            Some(100.0..) => "over 100×".into(),
            Some(margin @ 2.0..) => format!("{margin:.1}×"),
            Some(margin) => paint(NOTABLE, format!("{margin:.1}×")),
        };
        let statement = match verification.statement {
            state @ (StatementState::Missing | StatementState::Broken) => {
                paint(NOTABLE, state.name())
            }
            state => state.name().into(),
        };
        let warnings = match (verification.warnings.len(), verification.not_checked.len()) {
            (0, 0) => "0".into(),
            (warnings, 0) => paint(NOTABLE, warnings),
            (warnings, left) => paint(NOTABLE, format!("{warnings}, {left} unchecked")),
        };
        let languages = escape(Vec::from_iter(verification.languages()).join(" "));
        let ending = if verification.passed() {
            paint(GOOD, "passed")
        } else {
            paint(BAD, "failed")
        };
        Self {
            cells: vec![
                problem.tests.len().to_string(),
                examples,
                languages,
                margin,
                statement,
                warnings,
                ending,
            ],
            passed: verification.passed(),
        }
    }
}

pub fn contest_section(label: &str, problem: &Path, text: &str) -> String {
    format!(
        "{}\n{text}\n",
        paint(BOLD, format!("== {label}: {}", escape_path(problem)))
    )
}

/// A problem has no row if it could not be checked.
pub fn contest_table(contest: &ProblemSet, rows: &[Option<ContestRow>]) -> String {
    let mut cells = vec![Vec::from(HEADINGS.map(|heading| paint(FAINT, heading)))];
    for (position, (path, row)) in contest.problems.iter().zip(rows).enumerate() {
        let name = escape_path(path.file_name().unwrap_or_default());
        let unknown = || [vec!["-".to_owned(); 6], vec![paint(BAD, "error")]].concat();
        let own = row.as_ref().map_or_else(unknown, |row| row.cells.clone());
        cells.push([vec![ProblemSet::label(position), name], own].concat());
    }
    let ending = match rows
        .iter()
        .filter(|row| !row.as_ref().is_some_and(|row| row.passed))
        .count()
    {
        0 => paint(GOOD, "passed"),
        failed => paint(BAD, format!("{failed} of {} failed", rows.len())),
    };
    let (name, problems) = (
        paint(BOLD, escape(&contest.name)),
        count(rows.len(), "problem"),
    );
    format!("{name}: {problems}\n{}{ending}\n", indented(table(&cells)))
}
