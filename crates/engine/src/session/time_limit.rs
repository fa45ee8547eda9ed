//! Infers a package's time limit from its example submissions.

use std::collections::BTreeSet;
use std::time::Duration;

use tumble_base::blob::Data;
use tumble_base::cache::Key;
use tumble_base::error::Result;
use tumble_base::text::escape_path;

use super::estimate::estimate;
use crate::problem::{Expectation, Problem};
use crate::results::Submission;
use crate::run::examples::{judge_each, load};
use crate::runner::ProblemRunner;
use crate::verdict::Verdict;

/// A correct solution that takes longer than this is assumed to hang.
const LONGEST_MEASURED: Duration = Duration::from_secs(40);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// The examples run for only a few seconds, unless the cache has a limit.
    Brief,
    Whole,
    /// The cache is ignored.
    Afresh,
}

#[derive(Default)]
pub struct Inference {
    /// The limit and the name of the slowest example, or `None` if no example gave a time.
    pub limit: Option<(Duration, String)>,
    /// The examples that were run. It is empty if the limit came from the cache.
    pub timed: Vec<Submission>,
    /// The examples that should count, but cannot be run here.
    pub left_out: Vec<String>,
    /// Only some of the runs were made, so the true limit may be higher.
    pub is_estimate: bool,
}

/// The result is cached until the examples, tests or toolchains change.
pub fn infer_time_limit(runner: ProblemRunner, effort: Effort) -> Result<Inference> {
    let (problem, cache) = (runner.problem, &runner.executor.builder.cache);
    let sets_limit = |expectation: &Expectation| {
        expectation
            .clauses
            .iter()
            .any(|clause| clause.sets_time_limit)
    };
    let examples = problem
        .examples
        .iter()
        .filter(|example| example.expectation.as_ref().is_ok_and(sets_limit));
    let (mut runnable, mut left_out) = (Vec::new(), Vec::new());
    for example in examples {
        match load(runner, example)? {
            Ok(loaded) => runnable.push(loaded),
            Err(_) => left_out.push(escape_path(&example.bundle.path)),
        }
    }
    let examples = runnable;
    let rules = &runner.rules.with_time_limit(LONGEST_MEASURED);
    let runner = ProblemRunner { rules, ..runner };

    let mut key = Key::default().with(format!(
        "time limit {:?} {}",
        (problem.timing, runner.executor.has_workers()),
        crate::run::keys::rules(rules)
    ));
    for (program, _) in &examples {
        key = key.with(crate::run::keys::program(runner, program)?);
    }
    for test in problem.tests.iter().filter(|test| !test.is_hardened) {
        if let Some((Data::File(input), _)) = &test.stored {
            key = key.with_stamp_of(&input.canonicalize().unwrap_or_default());
        }
    }
    let remembered = cache
        .note(&key)
        .and_then(|note| serde_json::from_slice(&note).ok());
    if let Some(limit) = remembered.filter(|_| effort != Effort::Afresh) {
        return Ok(Inference {
            limit,
            left_out,
            ..Inference::default()
        });
    }
    let counted: Vec<_> = examples
        .iter()
        .map(|(program, expectation)| (program, timed_tests(problem, expectation)))
        .collect();
    if effort == Effort::Brief {
        let key = key.with("estimate");
        let remembered = cache
            .note(&key)
            .and_then(|note| serde_json::from_slice(&note).ok());
        let (slowest, is_estimate) = remembered.map_or_else(|| estimate(runner, &counted), Ok)?;
        cache.set_note(
            &key,
            &serde_json::to_vec(&(&slowest, is_estimate)).unwrap_or_default(),
        )?;
        let limit = slowest.map(|(needs, name)| (problem.timing.limit_for(needs), name));
        return Ok(Inference {
            limit,
            left_out,
            is_estimate,
            timed: Vec::new(),
        });
    }

    let (mut timed, mut slowest) = (Vec::new(), None);
    judge_each(runner, &examples, |position, submission, _| {
        let ended = counted[position]
            .1
            .iter()
            .map(|at| &submission.tests[*at])
            .filter(|test| {
                !matches!(
                    test.verdict,
                    Verdict::Skipped | Verdict::TimeLimitExceeded | Verdict::JudgeError
                )
            });
        let needs = ended
            .map(|test| {
                test.cpu
                    .div_f64(rules.time_factor(submission.language.as_deref()))
            })
            .max();
        slowest = slowest
            .take()
            .max(needs.map(|needs| (needs, submission.name.clone())));
        timed.push(submission);
        Ok(())
    })?;
    let limit = slowest.map(|(needs, name)| (problem.timing.limit_for(needs), name));
    if !timed.iter().any(Submission::has_judge_error) {
        cache.set_note(&key, &serde_json::to_vec(&limit).unwrap_or_default())?;
    }
    Ok(Inference {
        limit,
        timed,
        left_out,
        is_estimate: false,
    })
}

/// The tests on which an example's time counts.
fn timed_tests(problem: &Problem, expectation: &Expectation) -> BTreeSet<usize> {
    let clauses = expectation
        .clauses
        .iter()
        .filter(|clause| clause.sets_time_limit);
    let tests = clauses.flat_map(|clause| {
        clause.scope.as_ref().map_or_else(
            || (0..problem.tests.len()).collect(),
            |scope| scope.tests.clone(),
        )
    });
    tests.filter(|at| !problem.tests[*at].is_hardened).collect()
}
