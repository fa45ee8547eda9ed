//! Runs a setter's command on each problem of a contest.

use std::path::Path;

use serde_json::{Value, json};
use tumble_base::error::{Error, Result};
use tumble_base::text::escape_path;
use tumble_formats::ProblemSet;

use super::environment::open_cache;
use super::interrupt;
use super::options::ProblemOption;
use super::status::Status;
use crate::report::terminal::{self, Progress};
use crate::report::{self, json};

/// Returns the contest that `-p` names, or `None` if it names one problem.
pub fn named_by(option: &ProblemOption) -> Result<Option<ProblemSet>> {
    let contest = tumble_formats::load_contest(option.path(), &open_cache)?;
    for note in contest.iter().flat_map(|contest| &contest.left_out) {
        Progress::quiet().note(note);
    }
    Ok(contest)
}

/// Starts an error's message with the problem that it is about.
pub fn in_problem(problem: &Path, error: Error) -> Error {
    let name = escape_path(problem);
    let named = |cause: String| {
        if cause.starts_with(&format!("{name}/")) {
            cause
        } else {
            format!("{name}: {cause}")
        }
    };
    match error {
        Error::Usage(cause) => Error::Usage(named(cause)),
        Error::Judge(cause) => Error::Judge(named(cause)),
        Error::Cancelled => error,
    }
}

/// What a command found for one problem.
pub struct Finding {
    pub status: Status,
    pub text: String,
    pub document: Value,
}

impl Finding {
    pub fn print(self, as_json: bool) -> Result<Status> {
        match as_json {
            true => json::print(self.document)?,
            false => report::print(&self.text)?,
        }
        Ok(self.status)
    }
}

/// Prints what `work` finds for each problem, and returns the worst status. An error in one problem
/// does not stop the others.
pub fn report_each(
    contest: &ProblemSet,
    as_json: bool,
    mut work: impl FnMut(&ProblemOption) -> Result<Finding>,
) -> Result<Status> {
    let (mut worst, mut documents) = (Status::Passed, Vec::new());
    for (position, path) in contest.problems.iter().enumerate() {
        let mut finding = match work(&ProblemOption::of(path)) {
            Ok(finding) => finding,
            Err(_) if interrupt::requested() => return Err(Error::Cancelled),
            Err(error) => {
                let document = json!({ "error": error.to_string() });
                let status = super::status::report_error(in_problem(path, error), false);
                Finding {
                    status,
                    text: String::new(),
                    document,
                }
            }
        };
        let label = ProblemSet::label(position);
        if !as_json && !finding.text.is_empty() {
            report::print(&terminal::contest_section(&label, path, &finding.text))?;
        }
        (finding.document["problem"], finding.document["label"]) =
            (json!(path.to_string_lossy()), json!(label));
        documents.push(finding.document);
        worst = worst.max(finding.status);
        if worst == Status::Interrupted {
            break;
        }
    }
    if as_json {
        json::print(
            json!({ "contest": contest.name, "passed": worst == Status::Passed, "problems": documents }),
        )?;
    }
    Ok(worst)
}
