//! Judges one program on single tests, building it when needed and caching the results.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tumble_base::error::{Error, Result};

use super::{Diagnosis, InMemoryCache, ResultCache, RunPlan, edits, keys};
use crate::cancel::Cancelled;
use crate::diagnose::{DiagnosisContext, diagnose};
use crate::evaluate::{Job, apply_credit_rule};
use crate::executor::RerunHistory;
use crate::program::{Built, Program, Runnable};
use crate::results::{Failure, Outcome, TestResult};
use crate::runner::ProblemRunner;
use crate::verdict::Verdict;

/// Why a program's tests ended before it had a verdict.
pub(super) enum Interruption {
    /// The program could not be built. [`ProgramJudge::built`] holds the cause.
    NotBuilt,
    /// The result cache asked for a pause.
    Paused,
    Failed(Error),
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub struct ProgramJudge<'a> {
    pub(super) runner: ProblemRunner<'a>,
    pub(super) program: &'a Program,
    pub(super) plan: RunPlan,
    pub(super) built: OnceLock<Result<Built>>,
    result_cache: Option<&'a dyn ResultCache>,
    /// This saves rerunning a test that several groups share.
    shared_tests: Option<InMemoryCache>,
    keeps_tests: bool,
    history: RerunHistory,
    first_failure: AtomicU64,
}

impl<'a> ProgramJudge<'a> {
    pub fn new(runner: ProblemRunner<'a>, program: &'a Program, plan: RunPlan) -> Self {
        let problem = runner.problem;
        let may_share = problem.groups.len() > 1
            && (problem.has_points() || problem.conventions.groups_share_tests);
        Self {
            runner,
            program,
            plan,
            built: OnceLock::new(),
            result_cache: None,
            shared_tests: may_share.then(InMemoryCache::default),
            keeps_tests: false,
            history: RerunHistory::default(),
            first_failure: AtomicU64::new(u64::MAX),
        }
    }

    pub fn built(self, built: Result<Built>) -> Self {
        Self {
            built: built.into(),
            ..self
        }
    }

    pub fn remembering(self, result_cache: &'a dyn ResultCache) -> Self {
        Self {
            result_cache: Some(result_cache),
            ..self
        }
    }

    /// Keeps generated tests in memory for the next program.
    pub fn keeping_tests(self, keeps_tests: bool) -> Self {
        Self {
            keeps_tests,
            ..self
        }
    }

    /// Returns `None` if the program now passes the test, or no longer compiles.
    pub fn explain(&self, index: usize) -> Result<Option<Failure>> {
        let Some(program) = self.runnable() else {
            return Ok(None);
        };
        let outcome = self.run(program, index, true, &self.runner.cancelled())?;
        match outcome.verdict {
            Verdict::JudgeError => Err(Error::Judge(outcome.message)),
            _ => Ok(self.diagnose(index, outcome)),
        }
    }

    pub(super) fn diagnose(&self, index: usize, outcome: Outcome) -> Option<Failure> {
        let context = DiagnosisContext {
            extras: &self.runner.problem.tests[index].extras,
            keeps_files: matches!(self.plan.diagnosis, Diagnosis::Kept | Diagnosis::Verbose),
            ..DiagnosisContext::new(self.runner, self.runnable()?)
        };
        diagnose(context, outcome)
    }

    fn build(&self) -> Result<Built> {
        let built = self.runner.build(self.program)?;
        if let (Built::Ready(runnable), Some(result_cache)) = (&built, self.result_cache)
            && !runnable.warnings.is_empty()
        {
            result_cache.remember_warnings(&runnable.warnings)?;
        }
        Ok(built)
    }

    /// Builds the program when it is first needed.
    pub(super) fn runnable(&self) -> Option<&Runnable> {
        match self.built.get_or_init(|| self.build()) {
            Ok(Built::Ready(runnable)) => Some(runnable),
            _ => None,
        }
    }

    fn result_caches(&self) -> impl Iterator<Item = &dyn ResultCache> {
        let shared_tests = self
            .shared_tests
            .iter()
            .map(|shared_tests| shared_tests as &dyn ResultCache);
        shared_tests.chain(self.result_cache)
    }

    pub(super) fn remember(&self, index: usize, outcome: &Outcome) -> Result<()> {
        for result_cache in self
            .result_caches()
            .filter(|_| outcome.verdict != Verdict::JudgeError)
        {
            result_cache.remember(
                &keys::test(self.runner, index)?,
                &self.result(index, outcome),
            )?;
        }
        Ok(())
    }

    fn result(&self, index: usize, outcome: &Outcome) -> TestResult {
        let mut result = TestResult::skipped(&self.runner.problem.tests[index].name);
        result.record(outcome);
        if let Some(evidence) = outcome
            .evidence
            .as_ref()
            .filter(|_| self.plan.diagnosis == Diagnosis::Verbose)
        {
            result.stderr = evidence.run.stderr.head_and_tail();
        }
        result
    }

    /// Also returns the outcome if the test was really run and is the earliest failure so far.
    pub(super) fn judge_test(
        &self,
        index: usize,
        cancelled: Cancelled,
    ) -> Result<(TestResult, Option<Outcome>), Interruption> {
        let (problem, test) = (self.runner.problem, &self.runner.problem.tests[index]);
        // A test that cannot be made has no key, and running it will say why.
        let recalled = self
            .result_caches()
            .find_map(|result_cache| result_cache.recall(&keys::test(self.runner, index).ok()?));
        let (mut result, outcome) = match recalled {
            Some(result) => (
                TestResult {
                    name: test.name.clone(),
                    ..result
                },
                None,
            ),
            None => {
                let program = self.runnable().ok_or(Interruption::NotBuilt)?;
                let outcome = self.run(program, index, self.result_cache.is_some(), cancelled)?;
                self.remember(index, &outcome)?;
                // A JE is not remembered, so a pause after one would make no progress.
                if outcome.verdict != Verdict::JudgeError
                    && self.result_cache.is_some_and(ResultCache::wants_pause)
                {
                    return Err(Interruption::Paused);
                }
                (self.result(index, &outcome), Some(outcome))
            }
        };
        apply_credit_rule(&mut result, problem, index);
        let rank = index as u64;
        let is_earliest =
            result.verdict.is_failure() && self.first_failure.fetch_min(rank, Relaxed) >= rank;
        Ok((result, outcome.filter(|_| is_earliest)))
    }

    /// `is_kept` says that the outcome will be kept under the test's key.
    fn run(
        &self,
        program: &Runnable,
        index: usize,
        is_kept: bool,
        cancelled: Cancelled,
    ) -> Result<Outcome> {
        let (runner, test) = (self.runner, &self.runner.problem.tests[index]);
        let judged = runner
            .open(test, self.keeps_tests, cancelled)
            .and_then(|files| {
                if files.1.is_none() && !runner.problem.parts.can_decide_alone() {
                    return Err(runner.problem.lacks(
                        "reference to answer its tests",
                        "`reference` in problem.toml",
                    ));
                }
                let job = Job {
                    time_multiplier: self.plan.time_multiplier,
                    extras: &test.extras,
                    shows_output: self.plan.diagnosis == Diagnosis::Verbose,
                    wants_evidence: self.plan.diagnosis != Diagnosis::None
                        && self.first_failure.load(Relaxed) >= index as u64,
                    ..Job::new(program, runner.rules, files)
                };
                let judge = || {
                    runner
                        .executor
                        .judge(&job, &self.history, index as u64, cancelled)
                };
                let outcome = match is_kept {
                    true => edits::unless_edited(runner, test, &job, judge)?,
                    false => judge()?,
                };
                if outcome.verdict.is_failure() {
                    runner.require_legal(&job.input, test, cancelled)?;
                }
                Ok(outcome)
            });
        match judged {
            Err(Error::Judge(message)) => Ok(Outcome::of_judge_error(message)),
            outcome => outcome,
        }
    }
}
