//! The result of running a program on one input.

use std::path::PathBuf;
use std::time::Duration;

use tumble_base::blob::Blob;
use tumble_sandbox::Measurement;

use crate::origin::Origin;
use crate::problem::Credit;
use crate::verdict::Verdict;
use tumble_compare::Difference;

#[derive(Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    pub message: String,
    pub credit: Option<Credit>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    /// This is present only for a failure, unless the job asked for it.
    pub evidence: Option<Box<Evidence>>,
    pub origin: Option<Origin>,
}

/// All that is needed to show and explain a failure.
#[derive(Clone)]
pub struct Evidence {
    pub input: Blob,
    pub answer: Option<Blob>,
    pub output: Blob,
    /// What went to the program (`<`) and came from it (`>`), with `---` between passes.
    pub transcript: Option<Blob>,
    pub run: Measurement,
    pub difference: Option<Difference>,
    pub read_standard_input: bool,
    /// Names at the top of the scratch folder that the judge did not put there.
    pub files_made: Vec<PathBuf>,
}

impl Outcome {
    pub(crate) fn of_judge_error(message: String) -> Self {
        Self {
            verdict: Verdict::JudgeError,
            message,
            credit: None,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory_bytes: 0,
            evidence: None,
            origin: None,
        }
    }
}
