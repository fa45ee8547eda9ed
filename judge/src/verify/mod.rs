//! A setter's check of a whole problem: its tests, then its example submissions.

mod inputs;

use std::time::Duration;

use self::inputs::check_tests;
use crate::bench::Bench;
use crate::error::Result;
use crate::event::Submission;
use crate::executor::CLEARLY_TOO_SLOW;
use crate::problem::Promise;
use crate::program::Program;
use crate::run::{Extent, Plan, run};
use crate::score::rounded;
use crate::units;
use crate::verdict::Verdict;

/// A right solution should have this many times the time that it needs.
const HEADROOM: f64 = 2.0;
const LIMIT_STEP: f64 = 0.5;

#[derive(Default)]
pub struct Verification {
    pub checks: Vec<Check>,
    pub examples: Vec<(Submission, Promise)>,
    /// What could not be checked, and why.
    pub not_checked: Vec<String>,
    pub warnings: Vec<String>,
    pub time_limit: Option<Suggestion>,
}

pub struct Check {
    pub name: &'static str,
    pub claim: &'static str,
    pub faults: Vec<String>,
}

pub struct Suggestion {
    pub limit: Duration,
    pub slowest: String,
    pub needs: Duration,
}

impl Verification {
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.faults.is_empty())
    }

    fn add(
        &mut self,
        name: &'static str,
        claim: &'static str,
        faults: impl IntoIterator<Item = String>,
    ) {
        let faults = faults.into_iter().collect();
        self.checks.push(Check {
            name,
            claim,
            faults,
        });
    }
}

pub fn keeps_promise(submission: &Submission, promise: Promise) -> bool {
    has_verdict(submission, promise)
        && promise
            .score
            .is_none_or(|score| Some(rounded(score)) == submission.score.earned.map(rounded))
}

fn has_verdict(submission: &Submission, promise: Promise) -> bool {
    promise.is_kept_by(&[submission.verdicts(), vec![submission.verdict]].concat())
}

pub fn verify(bench: Bench) -> Result<Verification> {
    bench.problem.require_tests()?;
    let mut verification = Verification::default();
    if check_tests(bench, &mut verification)? {
        check_examples(bench, &mut verification)?;
        check_times(bench, &mut verification);
    } else {
        let reason = "the example submissions: some test cannot be made";
        verification.not_checked.push(reason.into());
    }
    Ok(verification)
}

fn check_examples(bench: Bench, verification: &mut Verification) -> Result<()> {
    let builder = &bench.executor.builder;
    let (mut programs, mut promises) = (Vec::new(), Vec::new());
    for example in &bench.problem.examples {
        let loaded = (|| {
            let promise = example
                .promise
                .ok_or("its folder's name promises no verdict")?;
            let program = Program::of_files(&example.path, &example.files, &builder.languages)?;
            program
                .language()
                .map(|language| builder.tools(language))
                .transpose()?;
            Ok::<_, Box<dyn std::error::Error>>((program, promise))
        })();
        match loaded {
            Ok((program, promise)) => {
                programs.push(program);
                promises.push(promise);
            }
            Err(reason) => {
                let path = example.path.display();
                verification.not_checked.push(format!("{path}: {reason}"));
            }
        }
    }
    if !promises
        .iter()
        .any(|promise| promise.required == [Verdict::Accepted])
    {
        let warning = "no accepted solution was run; put one in submissions/accepted";
        verification.warnings.push(warning.into());
    }
    if programs.is_empty() {
        return Ok(());
    }
    let plan = Plan {
        extent: Extent::Quick,
        patience: CLEARLY_TOO_SLOW,
        diagnoses: false,
    };
    let examples: Vec<_> = run(bench, &programs, plan)?
        .into_iter()
        .zip(promises)
        .collect();
    let broken = examples
        .iter()
        .filter(|(submission, promise)| !keeps_promise(submission, *promise));
    let faults: Vec<String> = broken
        .map(|(submission, promise)| breach(submission, *promise))
        .collect();
    verification.add(
        "submissions",
        "each example gets the verdict and score that it should",
        faults,
    );
    verification.examples = examples;
    Ok(())
}

fn breach(submission: &Submission, promise: Promise) -> String {
    if let Some((wanted, earned)) = promise
        .score
        .zip(submission.score.earned)
        .filter(|_| has_verdict(submission, promise))
    {
        return format!(
            "{} should score {wanted} but scores {}",
            submission.name,
            rounded(earned)
        );
    }
    let wanted: Vec<&str> = promise
        .required
        .iter()
        .map(|verdict| verdict.code())
        .collect();
    let unwanted = submission
        .tests
        .iter()
        .find(|test| !promise.allows(test.verdict));
    let got = match unwanted.or(submission.first_failure()) {
        Some(test) => format!("{} on {}: {}", test.verdict, test.name, test.message),
        None if submission.verdict == Verdict::Accepted => "AC on every test".into(),
        None => format!("{}:\n{}", submission.verdict, submission.message),
    };
    format!(
        "{} should get {} but gets {got}",
        submission.name,
        wanted.join(" or ")
    )
}

fn check_times(bench: Bench, verification: &mut Verification) {
    let limit = bench.rules.limits.cpu;
    for (submission, promise) in &verification.examples {
        let factor = bench.rules.time_factor(submission.language.as_deref());
        let (name, needs) = (&submission.name, submission.most_cpu().div_f64(factor));
        let (ratio, shown) = (
            needs.div_duration_f64(limit),
            units::time(submission.most_cpu()),
        );
        let allowed = units::time(limit.mul_f64(factor));
        let is_right = promise.required == [Verdict::Accepted];
        if (1.0..CLEARLY_TOO_SLOW).contains(&ratio) {
            verification.warnings.push(format!(
                "{name} takes {shown}, too close to the limit of {allowed}: a faster machine would pass it"
            ));
        } else if (1.0 / HEADROOM..1.0).contains(&ratio) {
            verification.warnings.push(format!(
                "{name} takes {shown}, too close to the limit of {allowed}: a slower machine would fail it"
            ));
        }
        let is_slowest = verification
            .time_limit
            .as_ref()
            .is_none_or(|known| needs > known.needs);
        if is_right && is_slowest && submission.count(Verdict::Skipped) < submission.tests.len() {
            let steps = (needs.as_secs_f64() * HEADROOM / LIMIT_STEP)
                .ceil()
                .max(1.0);
            verification.time_limit = Some(Suggestion {
                limit: Duration::from_secs_f64(steps * LIMIT_STEP),
                slowest: name.clone(),
                needs,
            });
        }
    }
}
