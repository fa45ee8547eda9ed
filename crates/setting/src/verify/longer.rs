//! Judges an example again under a higher time limit.

use std::time::Duration;

use tumble_base::error::Result;
use tumble_engine::program::Program;
use tumble_engine::results::Submission;
use tumble_engine::run::examples::plan;
use tumble_engine::run::{self, Extent, InMemoryCache, ResultCache, RunPlan, keys};
use tumble_engine::runner::ProblemRunner;
use tumble_engine::verdict::Verdict;

/// The tests that it passed in `earlier` would pass again, so they are not run.
pub fn judge_with_more_time(
    runner: ProblemRunner,
    (program, earlier): (&Program, &Submission),
    limit: Duration,
    extent: Extent,
) -> Result<Submission> {
    let (rules, known) = (
        &runner.rules.with_time_limit(limit),
        InMemoryCache::default(),
    );
    let runner = ProblemRunner { rules, ..runner };
    // A stored score may have been changed by its group's rule.
    let gives_scores = runner.problem.has_points() && runner.problem.parts.can_decide_alone();
    for (index, test) in earlier.tests.iter().enumerate() {
        if test.verdict == Verdict::Accepted && !gives_scores {
            known.remember(&keys::test(runner, index)?, test)?;
        }
    }
    run::judge(
        runner,
        program,
        RunPlan {
            time_multiplier: 1.0,
            ..plan(extent)
        },
        &known,
    )
}
