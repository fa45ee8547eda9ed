//! Suggests a time limit from the example submissions, and warns of those close to the current one.

use std::time::Duration;

use tumble_base::error::Result;
use tumble_base::units;
use tumble_engine::executor::CLEARLY_TOO_SLOW;
use tumble_engine::problem::Example;
use tumble_engine::results::Submission;
use tumble_engine::run::Extent;
use tumble_engine::run::examples::load;
use tumble_engine::runner::ProblemRunner;
use tumble_engine::verdict::Verdict;

use super::longer::judge_with_more_time;
use super::report::{CheckedExample, TimeLimitSuggestion, Verification};

/// The time limit should be at least this many times what a correct solution needs.
const HEADROOM: f64 = 2.0;

pub fn warn_of_close_times(runner: ProblemRunner, verification: &mut Verification) {
    let (limit, timing) = (runner.rules.limits.cpu, runner.problem.timing);
    for CheckedExample { submission, .. } in &verification.examples {
        let factor = runner.rules.time_factor(submission.language.as_deref());
        let (name, needs) = (&submission.name, submission.most_cpu().div_f64(factor));
        let (ratio, shown) = (
            needs.div_duration_f64(limit),
            units::time(submission.most_cpu()),
        );
        let allowed = units::time(limit.mul_f64(factor));
        let is_too_slow = submission.count(Verdict::TimeLimitExceeded) > 0;
        let risk = match is_too_slow {
            true if (1.0..CLEARLY_TOO_SLOW.min(timing.margin)).contains(&ratio) => {
                Some("a faster machine would pass it")
            }
            false if (1.0 / HEADROOM.min(timing.multiplier)..1.0).contains(&ratio) => {
                Some("a slower machine would fail it")
            }
            _ => None,
        };
        verification.warnings.extend(risk.map(|risk| {
            format!("{name} takes {shown}, too close to the limit of {allowed}: {risk}")
        }));
    }
}

pub fn check(runner: ProblemRunner, verification: &mut Verification) -> Result<()> {
    warn_of_close_times(runner, verification);
    let timing = runner.problem.timing;
    for CheckedExample {
        submission,
        expectation,
        ..
    } in &verification.examples
    {
        let factor = runner.rules.time_factor(submission.language.as_deref());
        let (name, needs) = (&submission.name, submission.most_cpu().div_f64(factor));
        let is_slowest = verification
            .time_limit
            .as_ref()
            .is_none_or(|known| needs > known.needs);
        if expectation.is_of_right_solution()
            && is_slowest
            && !submission.has_judge_error()
            && submission.count(Verdict::Skipped) < submission.tests.len()
        {
            verification.time_limit = Some(TimeLimitSuggestion {
                limit: timing.limit_for(needs),
                slowest: name.clone(),
                needs,
            });
        }
    }
    let Some(suggestion) = &verification.time_limit else {
        return Ok(());
    };
    let needs = suggestion.needs.max(Duration::from_micros(1));
    verification.time_margin = Some(runner.rules.limits.cpu.div_duration_f64(needs));
    if let Some((name, takes)) = slow_example_within(runner, verification, suggestion.limit)? {
        verification.warnings.push(format!(
            "no time limit safely separates right from too slow: {} needs {}, so the limit should be at least {}, but {name} takes only {}. Add larger or harder tests",
            suggestion.slowest,
            units::time(suggestion.needs),
            units::time(suggestion.limit),
            units::time(takes)
        ));
        verification.time_limit = None;
    }
    Ok(())
}

/// Finds an example that should be too slow and would not be under `limit`, with the time it takes.
fn slow_example_within(
    runner: ProblemRunner,
    verification: &Verification,
    limit: Duration,
) -> Result<Option<(String, Duration)>> {
    let rules = &runner.rules.with_time_limit(limit);
    let needs = |submission: &Submission| {
        let factor = rules.time_factor(submission.language.as_deref());
        submission.most_cpu().div_f64(factor)
    };
    for checked in &verification.examples {
        let first = &checked.submission;
        if checked.expectation.expected() != [Verdict::TimeLimitExceeded] || needs(first) > limit {
            continue;
        }
        if first.count(Verdict::Accepted) == first.tests.len() {
            return Ok(Some((first.name.clone(), needs(first))));
        }
        // It was stopped, or skipped some tests, so only a run under the higher limit can tell.
        let is_named = |example: &&Example| example.bundle.path.to_string_lossy() == first.name;
        let example = runner.problem.examples.iter().find(is_named);
        let example = example.filter(|_| limit > runner.rules.limits.cpu);
        if let Some(Ok((program, _))) = example.map(|example| load(runner, example)).transpose()? {
            let again = judge_with_more_time(runner, (&program, first), limit, Extent::Quick)?;
            if again.count(Verdict::Accepted) == again.tests.len() {
                return Ok(Some((again.name.clone(), needs(&again))));
            }
        }
    }
    Ok(None)
}
