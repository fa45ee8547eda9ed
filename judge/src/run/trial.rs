//! One program on a problem's tests.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Diagnosis, Extent, Memory, Notebook, Plan, not_run, rejected};
use crate::bench::{Bench, Cancelled};
use crate::diagnose::{Failure, Subject, diagnose};
use crate::error::{Error, Result};
use crate::evaluate::{Job, Outcome, settle};
use crate::event::{Submission, TestResult};
use crate::executor::{Pace, Turn};
use crate::problem::{Grading, Group, Payment, Scoring};
use crate::program::{Built, Program, Runnable};
use crate::score::{self, graded};
use crate::text::escape;
use crate::verdict::Verdict;

pub struct Trial<'a> {
    bench: Bench<'a>,
    program: &'a Program,
    plan: Plan,
    built: OnceLock<Result<Built>>,
    memory: Option<&'a dyn Memory>,
    /// For tests that several groups share.
    twins: Option<Notebook>,
    keeps_tests: bool,
    pace: Pace,
    first_failure: AtomicU64,
}

/// A trial's results so far.
struct Record<'a> {
    trial: &'a Trial<'a>,
    submission: Submission,
    /// The earliest failure that was run, and not recalled.
    failed: Option<(usize, Outcome)>,
    /// An error that stopped the tests, as against one of the package's graders.
    was_cut_short: bool,
}

impl<'a> Trial<'a> {
    pub fn new(bench: Bench<'a>, program: &'a Program, plan: Plan) -> Self {
        let problem = bench.problem;
        let may_share = problem.groups.len() > 1 && (problem.has_points() || problem.is_imported);
        Self {
            bench,
            program,
            plan,
            built: OnceLock::new(),
            memory: None,
            twins: may_share.then(Notebook::default),
            keeps_tests: false,
            pace: Pace::default(),
            first_failure: AtomicU64::new(u64::MAX),
        }
    }

    pub fn built(self, built: Result<Built>) -> Self {
        Self {
            built: built.into(),
            ..self
        }
    }

    pub fn remembering(self, memory: &'a dyn Memory) -> Self {
        Self {
            memory: Some(memory),
            ..self
        }
    }

    /// Saves making them again for another program.
    pub fn keeping_tests(self, keeps_tests: bool) -> Self {
        Self {
            keeps_tests,
            ..self
        }
    }

    pub fn judge(&self) -> Result<Submission> {
        let (problem, program) = (self.bench.problem, self.program);
        let submission = not_run(problem, program, Verdict::Accepted, String::new());
        let mut record = Record {
            trial: self,
            submission,
            failed: None,
            was_cut_short: false,
        };
        let ending = match &problem.scoring {
            Scoring::Graded(grading) => record.follow_graders(grading),
            _ => record.follow_groups(),
        };
        match self.built.get() {
            Some(Ok(Built::Rejected(said))) => Ok(rejected(problem, program, said)),
            Some(Err(Error::Judge(cause))) => Ok(not_run(
                problem,
                program,
                Verdict::JudgeError,
                cause.clone(),
            )),
            Some(Err(error)) => Err(error.clone()),
            _ => ending.and_then(|()| record.conclude()),
        }
    }

    pub fn explain(&self, index: usize) -> Result<Option<Failure>> {
        let outcome = self.run(index, &crate::interrupt::requested)?;
        self.diagnose(index, outcome)
    }

    fn diagnose(&self, index: usize, outcome: Outcome) -> Result<Option<Failure>> {
        let subject = Subject {
            extras: &self.bench.problem.tests[index].extras,
            keeps_files: self.plan.diagnosis == Diagnosis::Kept,
            ..Subject::new(self.bench, self.runnable()?)
        };
        Ok(diagnose(subject, outcome))
    }

    /// If there is none, the tests are called off, and [`Self::judge`] says why.
    fn runnable(&self) -> Result<&Runnable> {
        match self.built.get_or_init(|| self.bench.build(self.program)) {
            Ok(Built::Ready(runnable)) => Ok(runnable),
            _ => Err(Error::Stopped),
        }
    }

    fn memories(&self) -> impl Iterator<Item = &dyn Memory> {
        let twins = self.twins.iter().map(|twins| twins as &dyn Memory);
        twins.chain(self.memory)
    }

    fn remember(&self, index: usize, outcome: &Outcome) -> Result<()> {
        for memory in self
            .memories()
            .filter(|_| outcome.verdict != Verdict::JudgeError)
        {
            memory.remember(&self.bench.test_key(index)?, &self.result(index, outcome))?;
        }
        Ok(())
    }

    fn result(&self, index: usize, outcome: &Outcome) -> TestResult {
        let mut result = TestResult::skipped(&self.bench.problem.tests[index].name);
        result.record(outcome);
        result
    }

    /// Gives the outcome too if the test had to be run.
    fn judge_test(
        &self,
        index: usize,
        cancelled: Cancelled,
    ) -> Result<(TestResult, Option<Outcome>)> {
        let (problem, test) = (self.bench.problem, &self.bench.problem.tests[index]);
        // A test that cannot be made has no key, and running it will say why.
        let recalled = self
            .memories()
            .find_map(|memory| memory.recall(&self.bench.test_key(index).ok()?));
        let (mut result, outcome) = match recalled {
            Some(result) => (
                TestResult {
                    name: test.name.clone(),
                    ..result
                },
                None,
            ),
            None => {
                let outcome = self.run(index, cancelled)?;
                self.remember(index, &outcome)?;
                (self.result(index, &outcome), Some(outcome))
            }
        };
        settle(&mut result, test.credit_rule, score::worth(problem, index));
        let rank = index as u64;
        let is_earliest =
            result.verdict.is_failure() && self.first_failure.fetch_min(rank, Relaxed) >= rank;
        Ok((result, outcome.filter(|_| is_earliest)))
    }

    fn run(&self, index: usize, cancelled: Cancelled) -> Result<Outcome> {
        let (bench, test, program) = (
            self.bench,
            &self.bench.problem.tests[index],
            self.runnable()?,
        );
        let judged = bench
            .open(test, self.keeps_tests, cancelled)
            .and_then(|files| {
                if files.1.is_none() && !bench.problem.parts.can_decide_alone() {
                    return Err(bench.problem.lacks(
                        "reference to answer its tests",
                        "`reference` in problem.toml",
                    ));
                }
                let job = Job {
                    patience: self.plan.patience,
                    extras: &test.extras,
                    wants_evidence: self.plan.diagnosis != Diagnosis::None
                        && self.first_failure.load(Relaxed) >= index as u64,
                    ..Job::new(program, bench.rules, files)
                };
                let outcome = bench
                    .executor
                    .judge(&job, &self.pace, index as u64, cancelled)?;
                // A test that someone wrote has not been validated, and failing an illegal one is no fault.
                if outcome.verdict.is_failure()
                    && !test.is_generated()
                    && !bench.problem.is_imported
                    && let Err(fault) = bench.made_legal(&job.input, Some(test), cancelled)?
                {
                    return Err(Error::Judge(format!(
                        "test {} is illegal, so mend or remove it: {fault}",
                        test.name
                    )));
                }
                Ok(outcome)
            });
        match judged {
            Err(Error::Judge(message)) => Ok(Outcome::of_judge_error(message)),
            outcome => outcome,
        }
    }
}

impl Record<'_> {
    fn follow_groups(&mut self) -> Result<()> {
        let (problem, extent) = (self.trial.bench.problem, self.trial.plan.extent);
        let groups = if problem.has_points() {
            &problem.groups[..]
        } else {
            &[]
        };
        let rest = Group {
            tests: groups.last().map_or(0, |last| last.tests.end)..problem.tests.len(),
            ..Group::default()
        };
        for group in groups.iter().chain([&rest]) {
            if extent == Extent::Needed
                && !score::is_unlocked(group, groups, &self.submission.tests)
            {
                continue;
            }
            self.judge_tests(group.tests.clone(), |verdict| {
                match (extent, group.payment) {
                    (Extent::All, _) | (_, Payment::Each) => false,
                    (Extent::Quick, _) => {
                        matches!(verdict, Verdict::TimeLimitExceeded | Verdict::JudgeError)
                    }
                    (Extent::Needed, Payment::Min) if verdict == Verdict::PartlyCorrect => false,
                    (Extent::Needed, _) => verdict.is_failure(),
                }
            })?;
        }
        let submission = &mut self.submission;
        (submission.score, submission.groups) = score::tally(problem, &submission.tests);
        submission.verdict = submission
            .first_failure()
            .map_or(Verdict::Accepted, |test| test.verdict);
        Ok(())
    }

    fn follow_graders(&mut self, grading: &Grading) -> Result<()> {
        let (problem, mut groups) = (self.trial.bench.problem, Vec::new());
        if self.trial.plan.extent == Extent::All {
            self.judge_tests(0..problem.tests.len(), |_| false)?;
        }
        let (verdict, points) = match graded::mark(&grading.root, self, &mut groups) {
            Err(Error::Judge(cause)) if !self.was_cut_short => {
                (self.submission.verdict, self.submission.message) = (Verdict::JudgeError, cause);
                return Ok(());
            }
            mark => mark?,
        };
        let submission = &mut self.submission;
        submission.verdict = verdict;
        if grading.is_scored {
            submission.score.earned = Some(if verdict == Verdict::Accepted {
                points
            } else {
                0.0
            });
            submission.groups = groups;
        } else {
            (submission.score, submission.groups) = score::tally(problem, &submission.tests);
        }
        Ok(())
    }

    fn judge_tests(
        &mut self,
        tests: Range<usize>,
        stops_at: impl Fn(Verdict) -> bool + Sync,
    ) -> Result<()> {
        let (trial, total) = (self.trial, self.submission.tests.len());
        let work = |turn: &Turn| {
            let judged =
                trial.judge_test(tests.start + turn.index as usize, &|| turn.is_cancelled())?;
            Ok(match stops_at(judged.0.verdict) {
                true => ControlFlow::Break(judged),
                false => ControlFlow::Continue(judged),
            })
        };
        let name = escape(&self.submission.name);
        let show = |next: usize| {
            trial
                .bench
                .progress(&|| format!("{name}: test {} of {total}", total.min(next + 1)))
        };
        let mut next = tests.start;
        show(next);
        trial
            .bench
            .executor
            .in_order(tests.len() as u64, work, |(result, outcome)| {
                self.submission.tests[next] = result;
                self.failed = self
                    .failed
                    .take()
                    .or(outcome.map(|outcome| (next, outcome)));
                next += 1;
                show(next);
            })
    }

    fn conclude(self) -> Result<Submission> {
        let (trial, mut submission) = (self.trial, self.submission);
        let first = submission
            .tests
            .iter()
            .position(|test| test.verdict.is_failure());
        if let Some((index, outcome)) = self
            .failed
            .filter(|failed| Some(failed.0) == first && trial.plan.diagnosis != Diagnosis::None)
            && let Some(failure) = trial.diagnose(index, outcome.clone())?
        {
            trial.remember(
                index,
                &Outcome {
                    message: failure.in_full(),
                    ..outcome
                },
            )?;
            submission.tests[index].message = failure.in_full();
            (submission.kept, submission.failure) = (failure.kept.clone(), Some(failure));
        }
        if let Some(index) = first.filter(|_| submission.message.is_empty()) {
            submission.message = submission.tests[index].message.clone();
        }
        submission.void_scores_if_judge_failed();
        Ok(submission)
    }
}

impl graded::Examiner for Record<'_> {
    fn examine(&mut self, tests: Range<usize>, stops: bool) -> Result<&[TestResult]> {
        if self.trial.plan.extent != Extent::All {
            let judged = self.judge_tests(tests.clone(), |verdict| stops && verdict.is_failure());
            self.was_cut_short = judged.is_err();
            judged?;
        }
        Ok(&self.submission.tests[tests])
    }

    fn ask_grader(&mut self, flags: &[String], lines: String) -> Result<String> {
        self.trial.bench.ask_grader(flags, lines)
    }
}
