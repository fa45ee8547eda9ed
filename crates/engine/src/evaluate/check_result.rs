//! The result of checking one output.

use std::path::PathBuf;

use tumble_base::blob::Blob;

use crate::problem::Credit;
use crate::verdict::Verdict;
use tumble_compare::Difference;

pub struct CheckResult {
    pub verdict: Verdict,
    pub message: String,
    pub credit: Option<Credit>,
    pub difference: Option<Difference>,
    pub next_input: Option<Blob>,
    pub feedback: Vec<(PathBuf, Blob)>,
}

impl CheckResult {
    pub fn of((verdict, message): (Verdict, String)) -> Self {
        Self {
            verdict,
            message,
            credit: None,
            difference: None,
            next_input: None,
            feedback: Vec::new(),
        }
    }

    /// A partial score is not a rejection, so checking continues after it.
    pub(crate) fn is_rejection(&self) -> bool {
        self.verdict.is_failure() && self.verdict != Verdict::PartlyCorrect
    }

    pub fn accepted() -> Self {
        Self::of((Verdict::Accepted, String::new()))
    }
}
