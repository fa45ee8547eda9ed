//! Everything that the reports show about one judged program.

use tumble_engine::problem::Problem;
use tumble_engine::results::Submission;
use tumble_engine::verdict::Verdict;

use super::failure_view::FailureView;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SubmissionRecord {
    pub submission: Submission,
    /// These are the warnings of a compilation that succeeded.
    pub warnings: Option<String>,
    /// This holds the index of the failed test that is shown, and its failure.
    pub failure: Option<(usize, FailureView)>,
    pub counterexample: Option<FailureView>,
}

/// Returns the index of the first failed sample, or else of the first failed test. It is `None` if
/// that failure is a judge error.
pub(crate) fn shown_failure(problem: &Problem, submission: &Submission) -> Option<usize> {
    let failed =
        (0..submission.tests.len()).filter(|at| submission.tests[*at].verdict.is_failure());
    let index = failed.min_by_key(|at| !problem.tests[*at].is_public)?;
    (submission.tests[index].verdict != Verdict::JudgeError).then_some(index)
}
