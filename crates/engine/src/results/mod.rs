//! The results of judging. Reports, the queue and the grading database all use these types.

mod failure;
pub mod json;
mod outcome;
mod submission;
mod trial;

pub use failure::{Crash, FailedBoard, Failure};
pub use outcome::{Evidence, Outcome};
pub use submission::{GroupResult, Score, Submission, TestResult, rounded};
pub use trial::Trial;
