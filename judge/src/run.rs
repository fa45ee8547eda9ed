//! Judges programs on a problem's tests.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::diagnose::{Subject, diagnose, for_compile_error};
use crate::error::{Error, Result};
use crate::evaluate::{Job, Outcome, Rules};
use crate::event::{Event, Events, Submission, TestResult};
use crate::executor::{Executor, Pace, Turn};
use crate::problem::Problem;
use crate::program::{Built, Program, Runnable};
use crate::text::{escape, escape_lines};
use crate::verdict::Verdict;

/// Each built program holds a descriptor until it has been judged.
const BUILT_AT_ONCE: usize = 64;

/// A problem, and what judges it.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub executor: &'a Executor,
    pub problem: &'a Problem,
    pub rules: &'a Rules,
    pub events: Events<'a>,
}

#[derive(Clone, Copy)]
pub struct Plan {
    /// The verdicts after which no more tests are run.
    pub stops_at: fn(Verdict) -> bool,
    /// See [`Job::patience`].
    pub patience: f64,
    pub diagnoses: bool,
}

impl<'a> Bench<'a> {
    pub fn build(&self, program: &Program) -> Result<Built> {
        let status = |step: &str| self.progress(&|| format!("{step} {}", escape(&program.name)));
        let built = self.executor.builder.build(program, &status)?;
        if let Built::Ready(runnable) = &built
            && let Some(folder) = self
                .executor
                .builder
                .exposes(runnable, &self.problem.answer_folders())
        {
            let name = escape(&program.name);
            (self.events)(Event::Warning(&format!(
                "{name} can read the answers, because the sandbox must show it {folder}; move them out"
            )));
        }
        Ok(built)
    }

    pub fn progress(&self, status: &dyn Fn() -> String) {
        (self.events)(Event::Progress(status));
    }

    pub fn subject(&self, program: &'a Runnable) -> Subject<'a> {
        Subject {
            executor: self.executor,
            program,
            rules: self.rules,
            model: self.problem.model.as_ref().map(|named| named.model),
        }
    }
}

pub fn run(bench: Bench, programs: &[Program], plan: Plan) -> Result<Vec<Submission>> {
    bench.problem.require_tests()?;
    let mut submissions = Vec::new();
    for batch in programs.chunks(BUILT_AT_ONCE) {
        let builds = bench
            .executor
            .map(batch, |program| match bench.build(program) {
                Err(Error::Judge(message)) => Ok(Err(message)),
                built => built.map(Ok),
            })?;
        for (program, build) in batch.iter().zip(builds) {
            let mut submission = match build {
                Ok(Built::Ready(runnable)) => {
                    judge(bench, program, &runnable, plan, programs.len() > 1)?
                }
                Ok(Built::Rejected(said)) => rejected(bench.problem, program, &said),
                Err(message) => not_run(bench.problem, program, Verdict::JudgeError, message),
            };
            (bench.events)(Event::Judged(&submission));
            // Evidence holds a whole test, and has been shown by now.
            submission.failure = None;
            submissions.push(submission);
        }
    }
    Ok(submissions)
}

pub fn rejected(problem: &Problem, program: &Program, said: &[u8]) -> Submission {
    Submission {
        hint: for_compile_error(said),
        ..not_run(problem, program, Verdict::CompileError, escape_lines(said))
    }
}

fn not_run(problem: &Problem, program: &Program, verdict: Verdict, message: String) -> Submission {
    let tests = problem.tests.iter();
    Submission {
        name: program.name.clone(),
        language: program.language().map(|language| language.name.clone()),
        verdict,
        message,
        hint: None,
        tests: tests.map(|t| TestResult::skipped(&t.name)).collect(),
        failure: None,
        kept: None,
    }
}

fn judge(
    bench: Bench,
    program: &Program,
    runnable: &Runnable,
    plan: Plan,
    keeps_tests: bool,
) -> Result<Submission> {
    let (problem, total) = (bench.problem, bench.problem.tests.len());
    let (pace, first_failure) = (Pace::default(), AtomicU64::new(u64::MAX));
    let work = |turn: &Turn| {
        let test = problem.open(&problem.tests[turn.index as usize], keeps_tests)?;
        let job = Job {
            patience: plan.patience,
            ..Job::new(runnable, bench.rules, test)
        };
        let mut outcome = match bench
            .executor
            .judge(&job, &pace, turn.index, &|| turn.is_cancelled())
        {
            Err(Error::Judge(message)) => Outcome::of_judge_error(message),
            outcome => outcome?,
        };
        if outcome.verdict.is_failure() && first_failure.fetch_min(turn.index, Relaxed) < turn.index
        {
            outcome.evidence = None;
        }
        Ok(match (plan.stops_at)(outcome.verdict) {
            true => ControlFlow::Break(outcome),
            false => ControlFlow::Continue(outcome),
        })
    };

    let mut submission = not_run(problem, program, Verdict::Accepted, String::new());
    let (mut done, mut failed) = (0, None);
    let show =
        |done| bench.progress(&|| format!("{}: test {done} of {total}", escape(&program.name)));
    show(1);
    bench
        .executor
        .in_order(total as u64, work, |outcome: Outcome| {
            submission.tests[done].record(&outcome);
            if outcome.verdict.is_failure() && failed.is_none() {
                failed = Some((done, outcome));
            }
            done += 1;
            show(total.min(done + 1));
        })?;

    if let Some((index, outcome)) = failed {
        (submission.verdict, submission.message) = (outcome.verdict, outcome.message.clone());
        if plan.diagnoses
            && let Some(failure) = diagnose(bench.subject(runnable), outcome)
        {
            submission.message = failure.in_full();
            submission.tests[index].message = failure.in_full();
            submission.kept = failure.kept.clone();
            submission.failure = Some(failure);
        }
    }
    Ok(submission)
}
