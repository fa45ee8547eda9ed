//! Builds a problem's example submissions, and runs them on its present tests.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use tumble_base::error::{Error, Result};
use tumble_base::text::escape;
use tumble_engine::diagnose::{DiagnosisContext, diagnose};
use tumble_engine::evaluate::Job;
use tumble_engine::executor::{RerunHistory, WorkItem};
use tumble_engine::problem::Helper;
use tumble_engine::program::{Built, Bundle, Program, Runnable};
use tumble_engine::results::Outcome;
use tumble_engine::run::examples::load;
use tumble_engine::runner::ProblemRunner;
use tumble_engine::verdict::Verdict;

use crate::report::{AcceptedFailure, Hardening};

/// Languages by how quickly they start and run. Any other comes after these.
const QUICKEST_FIRST: [&str; 6] = ["c", "cpp", "rust", "go", "python3", "java"];

/// An accepted program that passes every test.
pub struct Solution {
    pub name: String,
    pub program: Arc<Runnable>,
    pub helper: Helper,
    /// Its CPU time on each of the problem's tests.
    pub times: Vec<Duration>,
}

/// A wrong or slow example that passes every test.
pub struct WrongExample {
    pub name: String,
    pub program: Arc<Runnable>,
    pub is_slow: bool,
}

#[derive(Default)]
pub struct Examples {
    /// The quickest comes first, and there is at least one.
    pub solutions: Vec<Solution>,
    pub passing: Vec<WrongExample>,
    /// One for each example that could be read.
    pub fingerprints: Vec<String>,
}

enum Role {
    Right(Helper),
    Wrong { is_slow: bool },
}

impl Solution {
    pub fn longest_time(&self) -> Duration {
        self.times.iter().copied().max().unwrap_or_default()
    }
}

pub fn examine(runner: ProblemRunner, report: &mut Hardening) -> Result<Examples> {
    let programs = list(runner, report)?;
    let builds = (runner.executor).map(&programs, |(program, _)| runner.build(program))?;
    let mut examples = Examples::default();
    for ((program, role), built) in programs.into_iter().zip(builds) {
        examples.fingerprints.push(program.fingerprint()?);
        let (name, Built::Ready(program)) = (program.name.clone(), built) else {
            if matches!(role, Role::Right(_)) {
                report
                    .not_checked
                    .push(format!("{}: it does not compile", program.name));
            }
            continue;
        };
        let program: Arc<Runnable> = program.into();
        let results = match (run_on_tests(runner, &name, &program), &role) {
            // A checker often fails on wrong output, which `verify` reports.
            (Err(Error::Judge(cause)), Role::Wrong { .. }) => {
                report.not_checked.push(format!("{name}: {cause}"));
                continue;
            }
            (results, _) => results?,
        };
        match (results, role) {
            (Ok(times), Role::Right(helper)) => examples.solutions.push(Solution {
                name,
                program,
                helper,
                times,
            }),
            (Ok(_), Role::Wrong { is_slow }) => examples.passing.push(WrongExample {
                name,
                program,
                is_slow,
            }),
            (Err((test, outcome)), Role::Right(_)) => {
                let failure = diagnose(DiagnosisContext::new(runner, &program), outcome);
                report
                    .failures
                    .extend(failure.map(|failure| AcceptedFailure {
                        path: name,
                        test: Some(test),
                        failure,
                    }));
            }
            (Err(_), Role::Wrong { .. }) => {}
        }
    }
    if examples.solutions.is_empty() {
        let place = runner.problem.place();
        let advice = match (report.failures.first(), report.not_checked.first()) {
            (
                Some(AcceptedFailure {
                    path,
                    failure,
                    test,
                }),
                _,
            ) => {
                let test = test.as_deref().unwrap_or_default();
                let advice = match test.contains("hardened") {
                    true => {
                        "mend the program, or delete that test if a wrong reference answered it"
                    }
                    false => "mend that first",
                };
                format!("{path} gets {} on {test}, so {advice}", failure.verdict)
            }
            (_, Some(reason)) => reason.clone(),
            _ => "put one in submissions/accepted, or give one with --reference".into(),
        };
        return Err(Error::Usage(format!(
            "{place} has no accepted program that passes its tests; {}",
            escape(advice)
        )));
    }
    // The order must not depend on a clock, because it decides which mutants there are.
    examples.solutions.sort_by_key(|solution| {
        let code = solution
            .program
            .language
            .as_ref()
            .map(|own| own.package_code());
        let rank = QUICKEST_FIRST.iter().position(|known| Some(*known) == code);
        rank.unwrap_or(usize::MAX)
    });
    Ok(examples)
}

/// The reference stands in if no example is accepted. Otherwise it may be a brute force.
fn list(runner: ProblemRunner, report: &mut Hardening) -> Result<Vec<(Program, Role)>> {
    let (problem, mut programs) = (runner.problem, Vec::new());
    for example in &problem.examples {
        match load(runner, example)? {
            Err(reason) => {
                let path = example.bundle.path.display();
                report.not_checked.push(format!("{path}: {reason}"));
            }
            Ok((program, expectation)) if expectation.is_of_right_solution() => {
                let helper = Helper::of_bundle(Bundle {
                    includes: problem.source_rules.includes.clone(),
                    ..example.bundle.clone()
                });
                programs.push((program, Role::Right(helper)));
            }
            Ok((program, expectation)) => {
                let expected = expectation.expected();
                let is_slow = expected == [Verdict::TimeLimitExceeded];
                let must_fail = !expected.contains(&Verdict::Accepted)
                    || expectation.clauses.iter().any(|clause| clause.falls_short);
                programs.extend(must_fail.then_some((program, Role::Wrong { is_slow })));
            }
        }
    }
    let has_right = programs.iter().any(|one| matches!(one.1, Role::Right(_)));
    let is_source = |helper: &&Helper| helper.bundle.is_none() && helper.arguments.is_empty();
    if let Some(reference) = problem.parts.reference.as_ref().filter(is_source)
        && !has_right
    {
        let program = Program::at(
            &reference.program,
            None,
            &runner.executor.builder.languages,
            Some(&problem.own.build),
        )?;
        programs.push((program, Role::Right(reference.clone())));
    }
    Ok(programs)
}

/// Returns the time on each test, or else the first test that the program fails.
fn run_on_tests(
    runner: ProblemRunner,
    name: &str,
    program: &Runnable,
) -> Result<Result<Vec<Duration>, (String, Outcome)>> {
    let (tests, history) = (&runner.problem.tests, RerunHistory::default());
    let work = |item: &WorkItem| {
        let (test, cancelled) = (&tests[item.index as usize], &|| item.is_cancelled());
        runner.progress(&|| format!("running {name} on {}", test.name));
        let job = Job {
            extras: &test.extras,
            ..Job::new(program, runner.rules, runner.open(test, true, cancelled)?)
        };
        let outcome = runner
            .executor
            .judge(&job, &history, item.index, cancelled)?;
        if !outcome.verdict.is_failure() {
            return Ok(ControlFlow::Continue(outcome));
        }
        runner.require_legal(&job.input, test, cancelled)?;
        Ok(ControlFlow::Break(outcome))
    };
    let mut outcomes = Vec::new();
    (runner.executor).in_order(tests.len() as u64, work, |outcome| outcomes.push(outcome))?;
    Ok(match outcomes.pop_if(|last| last.verdict.is_failure()) {
        Some(failure) => Err((tests[outcomes.len()].name.clone(), failure)),
        None => Ok(outcomes.iter().map(|outcome| outcome.cpu).collect()),
    })
}
