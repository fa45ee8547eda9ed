//! What can be said of a program.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    PresentationError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
    RuntimeError,
    CompileError,
    JudgeError,
    Skipped,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn in_words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::PresentationError => ("PE", "presentation error"),
            Self::TimeLimitExceeded => ("TLE", "time limit exceeded"),
            Self::MemoryLimitExceeded => ("MLE", "memory limit exceeded"),
            Self::OutputLimitExceeded => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
            Self::Skipped => ("SKIP", "not run"),
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(self.code())
    }
}

impl Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}
