//! A setter's check of a whole problem: its tests, then its example submissions.

use std::collections::HashMap;
use std::time::Duration;

use crate::error::{Context, Result};
use crate::event::Submission;
use crate::executor::CLEARLY_TOO_SLOW;
use crate::generate::{Intent, generate};
use crate::package::{self, manifest};
use crate::problem::{Promise, Recipe, Test};
use crate::program::Program;
use crate::run::{Bench, Plan, run};
use crate::text::escape;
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
    let of_tests = submission.tests.iter().map(|test| test.verdict);
    promise.is_kept_by(&of_tests.chain([submission.verdict]).collect::<Vec<_>>())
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

#[derive(Default)]
struct Findings {
    /// Of the input; none if the test cannot be made.
    hash: Option<blake3::Hash>,
    illegal: Option<String>,
    unsteady: Option<String>,
    wrong_answer: Option<String>,
}

/// Says whether every test can be made.
fn check_tests(bench: Bench, verification: &mut Verification) -> Result<bool> {
    let problem = bench.problem;
    let findings = bench
        .executor
        .map(&problem.tests, |test| examine(bench, test))?;
    let faults = |pick: fn(&Findings) -> &Option<String>| {
        let all = problem.tests.iter().zip(&findings);
        all.filter_map(move |(test, found)| {
            Some(format!("{}: {}", test.name, pick(found).as_ref()?))
        })
    };
    let all_made = findings.iter().all(|found| found.hash.is_some());
    if problem.model.is_some() || !all_made {
        verification.add("inputs", "every input is legal", faults(|f| &f.illegal));
    }
    if problem.model.is_some() {
        verification.add(
            "generation",
            "generation is deterministic",
            faults(|f| &f.unsteady),
        );
        verification.add(
            "answers",
            "answers match the reference",
            faults(|f| &f.wrong_answer),
        );
    } else {
        let reason = "inputs and answers: the problem has no validator or reference";
        verification.not_checked.push(reason.into());
    }

    let mut seen = HashMap::new();
    let duplicates = problem
        .tests
        .iter()
        .zip(&findings)
        .filter_map(|(test, found)| {
            let first = *seen.entry(found.hash?).or_insert(&test.name);
            (*first != test.name).then(|| format!("{} has the same input as {first}", test.name))
        });
    verification.add("duplicates", "no test is a duplicate", duplicates);

    let folder = package::testcases_folder(problem);
    if all_made && manifest::read(&folder)?.is_some_and(|stored| stored.seed.is_none()) {
        let changes = generate(problem, &folder, None, Intent::Check, bench.events)?;
        verification.add(
            "stored",
            "the written tests are up to date",
            changes.descriptions(),
        );
    }
    Ok(all_made)
}

fn examine(bench: Bench, test: &Test) -> Result<Findings> {
    let problem = bench.problem;
    bench.progress(&|| format!("checking {}", test.name));
    let mut findings = Findings::default();
    let (input, answer) = match problem.open(test, true) {
        Ok(files) => files,
        Err(cause) => {
            findings.illegal = Some(cause.to_string());
            return Ok(findings);
        }
    };
    findings.hash = Some(input.hash()?);
    let Some(model) = problem.model.as_ref().map(|named| named.model) else {
        return Ok(findings);
    };
    let input = input.to_vec()?;
    findings.illegal = model
        .validate(&input)
        .err()
        .map(|cause| escape(cause.to_string()));
    if matches!(test.recipe, Some(Recipe::Generate(..)))
        && problem.make(test)?.0.hash()? != problem.make(test)?.0.hash()?
    {
        findings.unsteady = Some("generating it twice gives two inputs".into());
    }
    if let Ok(reference) = model.solve(&input) {
        let reference = &reference.into();
        let difference = bench.rules.checker.compare(reference, &answer);
        let described =
            difference.and_then(|d| d.map(|d| d.describe(reference, &answer)).transpose());
        findings.wrong_answer = described.or_judge(|| "cannot read an answer")?;
    }
    Ok(findings)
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
        // Each further TLE would cost a whole time limit and add nothing.
        stops_at: |verdict| matches!(verdict, Verdict::TimeLimitExceeded | Verdict::JudgeError),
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
        "each example gets the verdict of its folder",
        faults,
    );
    verification.examples = examples;
    Ok(())
}

fn breach(submission: &Submission, promise: Promise) -> String {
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
