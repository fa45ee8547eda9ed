//! Times a package's examples for a few seconds, on the tests where they are likely to be slowest.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use tumble_base::error::{Error, Result};

use crate::evaluate::Job;
use crate::executor::{RerunHistory, WorkItem};
use crate::program::{Built, Program};
use crate::runner::ProblemRunner;
use crate::verdict::Verdict;

/// No run starts after this long, and none may take longer.
const PATIENCE: Duration = Duration::from_secs(10);

/// Takes each example with the tests that count for it. Returns the longest time with its example's
/// name, and whether any run was left out or cut short.
pub fn estimate(
    runner: ProblemRunner,
    examples: &[(&Program, BTreeSet<usize>)],
) -> Result<(Option<(Duration, String)>, bool)> {
    let (tests, started) = (&runner.problem.tests, Instant::now());
    let mut order: Vec<usize> = (0..tests.len()).rev().collect();
    order.sort_by_cached_key(|at| std::cmp::Reverse(tests[*at].stored_bytes()));
    let mut examples: Vec<_> = examples
        .iter()
        .map(|(program, own)| (*program, own, OnceLock::new()))
        .collect();
    // Interpreted programs are the slowest, and take the least time to build.
    examples.sort_by_key(|one| {
        one.0
            .language()
            .is_some_and(|language| language.run[0].starts_with("{out}"))
    });
    let runs: Vec<_> = (order.iter())
        .flat_map(|at| {
            examples
                .iter()
                .filter(|one| one.1.contains(at))
                .map(move |one| (&tests[*at], one))
        })
        .collect();
    let work = |item: &WorkItem| {
        let (test, (program, _, built)) = runs[item.index as usize];
        if started.elapsed() > PATIENCE {
            return Ok(ControlFlow::Break(None));
        }
        let Built::Ready(runnable) = built
            .get_or_init(|| runner.build(program))
            .as_ref()
            .map_err(Error::clone)?
        else {
            return Ok(ControlFlow::Continue(None));
        };
        runner.progress(&|| format!("{}, run {} of {}", program.name, item.index + 1, runs.len()));
        let cancelled = &|| item.is_cancelled();
        let job = Job {
            extras: &test.extras,
            time_multiplier: PATIENCE.div_duration_f64(runner.rules.limits.cpu),
            wants_evidence: false,
            ..Job::new(runnable, runner.rules, runner.open(test, false, cancelled)?)
        };
        let outcome =
            runner
                .executor
                .judge(&job, &RerunHistory::default(), item.index, cancelled)?;
        Ok(ControlFlow::Continue(Some((outcome, program))))
    };
    let (mut slowest, mut done, mut was_cut) = (None, 0, false);
    let ending = runner.executor.in_order(runs.len() as u64, work, |run| {
        done += 1;
        let Some((outcome, program)) = run else {
            return;
        };
        was_cut |= matches!(
            outcome.verdict,
            Verdict::TimeLimitExceeded | Verdict::JudgeError
        );
        let factor = runner
            .rules
            .time_factor(program.language().map(|language| &*language.name));
        slowest = slowest
            .take()
            .max(Some((outcome.cpu.div_f64(factor), program.name.clone())));
    });
    match ending {
        // Whatever is wrong with the package is reported when the user's own program meets it.
        Err(Error::Judge(_)) => was_cut = true,
        ending => ending?,
    }
    Ok((
        slowest,
        was_cut || done < runs.len() || started.elapsed() > PATIENCE,
    ))
}
