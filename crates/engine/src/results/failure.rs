//! A failed run and its diagnosis.

use std::path::PathBuf;

use tumble_inputs::Picture;

use tumble_compare::Hint;

use super::Evidence;
use crate::verdict::Verdict;

pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
    pub evidence: Box<Evidence>,
    /// The start and end of standard error, with the user's names for the program's files.
    pub stderr: Vec<u8>,
    pub board: Option<FailedBoard>,
    pub crash: Option<Crash>,
    pub hints: Vec<Hint>,
    /// The folder that holds the whole input, answer and output.
    pub kept: Option<PathBuf>,
    /// A shell script that opens the program in a debugger, on this input.
    pub debugger: Option<PathBuf>,
}

impl Failure {
    /// Joins the message, the explanation, the crash site and the hints into one line.
    pub fn in_full(&self) -> String {
        let explanation = self
            .board
            .as_ref()
            .and_then(|board| board.explanation.clone());
        let parts = [self.message.clone()]
            .into_iter()
            .chain(explanation)
            .chain(self.crash.as_ref().map(Crash::to_string))
            .chain(self.hints.iter().map(|hint| hint.text.clone()));
        parts.collect::<Vec<_>>().join("; ")
    }
}

/// The board that failed, in a test that holds many.
pub struct FailedBoard {
    /// The board's position in the test, counted from 1.
    pub number: usize,
    pub of: usize,
    /// The board's lines in the input, counted from 0.
    pub lines: std::ops::Range<usize>,
    pub picture: Option<Picture>,
    /// What is wrong, in the problem's terms.
    pub explanation: Option<String>,
    pub passes_alone: bool,
}

pub struct Crash {
    pub file: String,
    pub line: usize,
    pub source: String,
    /// What a sanitizer calls the fault.
    pub cause: Option<String>,
}

impl std::fmt::Display for Crash {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let cause = self
            .cause
            .as_ref()
            .map(|cause| format!("{cause}, "))
            .unwrap_or_default();
        write!(
            formatter,
            "{cause}at {}:{}: {}",
            self.file, self.line, self.source
        )
    }
}
