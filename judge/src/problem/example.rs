//! The submissions that come with a problem, and what is promised of each.

use std::path::PathBuf;

use crate::blob::Data;
use crate::verdict::Verdict;

/// A submission that comes with the problem, and what its folder promises.
pub struct Example {
    /// Within the problem's folder.
    pub path: PathBuf,
    /// One file with an empty name, or a folder's files by their paths within it.
    pub files: Vec<(PathBuf, Data)>,
    /// None if its folder's name promises nothing.
    pub promise: Option<Promise>,
}

#[derive(Debug, Clone, Copy)]
pub struct Promise {
    /// Some test must get one of these.
    pub required: &'static [Verdict],
    /// What other tests may get, beside those and AC.
    pub tolerated: &'static [Verdict],
    pub score: Option<f64>,
}

const ANY_VERDICT: &[Verdict] = &[
    Verdict::Accepted,
    Verdict::WrongAnswer,
    Verdict::PresentationError,
    Verdict::TimeLimitExceeded,
    Verdict::MemoryLimitExceeded,
    Verdict::OutputLimitExceeded,
    Verdict::RuntimeError,
];

impl Promise {
    pub const ANYTHING: Self = Self {
        required: ANY_VERDICT,
        tolerated: &[],
        score: None,
    };

    pub fn of_folder(name: &str) -> Option<Self> {
        use Verdict::*;
        const ANY_FAILURE: &[Verdict] = ANY_VERDICT.split_at(1).1;
        let (required, tolerated): (&[Verdict], &[Verdict]) = match name {
            "accepted" => (&[Accepted], &[]),
            "wrong_answer" => (&[WrongAnswer], &[PresentationError]),
            "presentation_error" => (&[PresentationError], &[]),
            "time_limit_exceeded" => (&[TimeLimitExceeded], &[]),
            "memory_limit_exceeded" => (&[MemoryLimitExceeded], &[]),
            "output_limit_exceeded" => (&[OutputLimitExceeded], &[]),
            // A program that crashes on one test may do anything on another.
            "run_time_error" => (&[RuntimeError], ANY_FAILURE),
            "compile_error" => (&[CompileError], &[]),
            "rejected" | "partially_accepted" => (ANY_FAILURE, &[]),
            _ => return None,
        };
        Some(Self {
            required,
            tolerated,
            score: None,
        })
    }

    pub fn allows(self, verdict: Verdict) -> bool {
        !verdict.is_failure()
            || self.required.contains(&verdict)
            || self.tolerated.contains(&verdict)
    }

    pub fn is_kept_by(self, verdicts: &[Verdict]) -> bool {
        verdicts.iter().all(|verdict| self.allows(*verdict))
            && verdicts.iter().any(|v| self.required.contains(v))
    }
}
