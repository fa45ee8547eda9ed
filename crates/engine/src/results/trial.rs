//! A run on an input that has no answer.

use std::time::Duration;

use tumble_base::blob::Blob;

use super::Failure;

/// Nothing has checked the output, so a trial that did not fail has not passed either.
pub struct Trial {
    pub name: String,
    pub cpu: Duration,
    pub memory_bytes: u64,
    /// For an interactive problem, this is the transcript.
    pub output: Blob,
    pub stderr: Vec<u8>,
    /// A crash, or a limit that was broken.
    pub failure: Option<Failure>,
}
