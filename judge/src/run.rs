//! Judges programs on a problem's tests.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::bench::Bench;
use crate::diagnose::{Subject, diagnose, for_compile_error};
use crate::error::{Error, Result};
use crate::evaluate::{Job, Outcome};
use crate::event::{Event, Submission, TestResult};
use crate::executor::{Pace, Turn};
use crate::problem::{Group, Problem, Test};
use crate::program::{Built, Program, Runnable};
use crate::score;
use crate::text::{escape, escape_lines};
use crate::verdict::Verdict;

/// Each built program holds a descriptor until it has been judged.
const BUILT_AT_ONCE: usize = 64;

#[derive(Clone, Copy)]
pub struct Plan {
    pub extent: Extent,
    /// See [`Job::patience`].
    pub patience: f64,
    pub diagnoses: bool,
}

/// Which tests are run after a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Only those that can still earn points.
    Needed,
    /// Those too that cannot, but for the rest of a group after a TLE, where each would be slow.
    Quick,
    All,
}

pub fn run(bench: Bench, programs: &[Program], plan: Plan) -> Result<Vec<Submission>> {
    let problem = bench.problem;
    problem.require_tests()?;
    warn_of_stale_tests(bench)?;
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
                    let trial = Trial {
                        bench,
                        program: &runnable,
                        plan,
                        keeps_tests: programs.len() > 1,
                        pace: Pace::default(),
                        first_failure: AtomicU64::new(u64::MAX),
                    };
                    trial.judge(not_run(problem, program, Verdict::Accepted, String::new()))?
                }
                Ok(Built::Rejected(said)) => rejected(problem, program, &said),
                Err(message) => not_run(problem, program, Verdict::JudgeError, message),
            };
            let (verdicts, judge_failed) = (submission.verdicts(), submission.has_judge_error());
            (submission.score, submission.groups) =
                score::tally(&problem.groups, &verdicts, judge_failed);
            (bench.events)(Event::Judged(&submission));
            // Evidence holds a whole test, and has been shown by now.
            submission.failure = None;
            submissions.push(submission);
        }
    }
    Ok(submissions)
}

fn warn_of_stale_tests(bench: Bench) -> Result<()> {
    for test in &bench.problem.tests {
        if bench.is_stale(test)? {
            (bench.events)(Event::Warning(
                "the written tests are out of date, so they are made afresh; `judge gen` updates them",
            ));
            break;
        }
    }
    Ok(())
}

/// A test that someone wrote has not been validated, and failing an illegal one is no fault.
fn rule_out_illegal_input(
    bench: Bench,
    test: &Test,
    job: &Job,
    cancelled: &dyn Fn() -> bool,
) -> Result<()> {
    if test.is_generated() {
        return Ok(());
    }
    match bench
        .made_legal(&job.input, test.spec.as_ref(), cancelled)?
        .err()
    {
        Some(fault) => Err(Error::Judge(format!(
            "test {} is illegal, so mend or remove it: {fault}",
            test.name
        ))),
        None => Ok(()),
    }
}

pub fn rejected(problem: &Problem, program: &Program, said: &[u8]) -> Submission {
    Submission {
        hint: for_compile_error(said),
        ..not_run(problem, program, Verdict::CompileError, escape_lines(said))
    }
}

fn not_run(problem: &Problem, program: &Program, verdict: Verdict, message: String) -> Submission {
    Submission {
        name: program.name.clone(),
        language: program.language().map(|language| language.name.clone()),
        verdict,
        message,
        hint: None,
        score: Default::default(),
        groups: Vec::new(),
        tests: problem
            .tests
            .iter()
            .map(|test| TestResult::skipped(&test.name))
            .collect(),
        failure: None,
        kept: None,
    }
}

/// One program on all of the tests.
struct Trial<'a> {
    bench: Bench<'a>,
    program: &'a Runnable,
    plan: Plan,
    keeps_tests: bool,
    pace: Pace,
    first_failure: AtomicU64,
}

impl Trial<'_> {
    fn judge(&self, mut submission: Submission) -> Result<Submission> {
        let problem = self.bench.problem;
        let groups = if problem.has_points() {
            &problem.groups[..]
        } else {
            &[]
        };
        let rest = Group {
            tests: groups.last().map_or(0, |last| last.tests.end)..problem.tests.len(),
            ..Group::default()
        };
        let mut failed = None;
        for group in groups.iter().chain([&rest]) {
            let is_locked = !score::is_unlocked(group, groups, &submission.verdicts());
            if is_locked && self.plan.extent == Extent::Needed {
                continue;
            }
            let stops_at = |verdict: Verdict| match self.plan.extent {
                _ if group.pays_each => false,
                Extent::Needed => verdict.is_failure(),
                Extent::Quick => {
                    matches!(verdict, Verdict::TimeLimitExceeded | Verdict::JudgeError)
                }
                Extent::All => false,
            };
            let first = self.judge_tests(group.tests.clone(), stops_at, &mut submission)?;
            failed = failed.or(first);
        }

        if let Some((index, outcome)) = failed {
            (submission.verdict, submission.message) = (outcome.verdict, outcome.message.clone());
            if self.plan.diagnoses
                && let Some(failure) = diagnose(Subject::new(self.bench, self.program), outcome)
            {
                submission.message = failure.in_full();
                submission.tests[index].message = failure.in_full();
                submission.kept = failure.kept.clone();
                submission.failure = Some(failure);
            }
        }
        Ok(submission)
    }

    /// Gives the first failure among them.
    fn judge_tests(
        &self,
        tests: Range<usize>,
        stops_at: impl Fn(Verdict) -> bool + Sync,
        submission: &mut Submission,
    ) -> Result<Option<(usize, Outcome)>> {
        let (bench, total) = (self.bench, submission.tests.len());
        let work = |turn: &Turn| {
            let outcome =
                self.judge_test(tests.start + turn.index as usize, &|| turn.is_cancelled())?;
            Ok(match stops_at(outcome.verdict) {
                true => ControlFlow::Break(outcome),
                false => ControlFlow::Continue(outcome),
            })
        };
        let name = escape(&submission.name);
        let show = |next: usize| {
            bench.progress(&|| format!("{name}: test {} of {total}", total.min(next + 1)))
        };
        let (mut next, mut failed) = (tests.start, None);
        show(next);
        bench
            .executor
            .in_order(tests.len() as u64, work, |outcome: Outcome| {
                submission.tests[next].record(&outcome);
                if outcome.verdict.is_failure() && failed.is_none() {
                    failed = Some((next, outcome));
                }
                next += 1;
                show(next);
            })?;
        Ok(failed)
    }

    fn judge_test(&self, index: usize, cancelled: &dyn Fn() -> bool) -> Result<Outcome> {
        let (bench, rank) = (self.bench, index as u64);
        let judged = bench
            .open(&bench.problem.tests[index], self.keeps_tests, cancelled)
            .and_then(|test| {
                if test.1.is_none() && bench.rules.checker_program.is_none() {
                    return Err(bench.problem.lacks(
                        "reference to answer its tests",
                        "`reference` in problem.toml",
                    ));
                }
                let job = Job {
                    patience: self.plan.patience,
                    ..Job::new(self.program, bench.rules, test)
                };
                let outcome = bench.executor.judge(&job, &self.pace, rank, cancelled)?;
                if outcome.verdict.is_failure() {
                    rule_out_illegal_input(bench, &bench.problem.tests[index], &job, cancelled)?;
                }
                Ok(outcome)
            });
        let mut outcome = match judged {
            Err(Error::Judge(message)) => Outcome::of_judge_error(message),
            outcome => outcome?,
        };
        if outcome.verdict.is_failure() && self.first_failure.fetch_min(rank, Relaxed) < rank {
            outcome.evidence = None;
        }
        Ok(outcome)
    }
}
