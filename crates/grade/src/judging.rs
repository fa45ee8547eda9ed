//! Judges one program on one problem, running only what the database does not have.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, OnceLock};

use tumble_base::cancel::Cancel;
use tumble_base::error::{Error, Result};
use tumble_base::mutex::lock;
use tumble_base::text::{clip, escape_lines};
use tumble_engine::executor::CLEARLY_TOO_SLOW;
use tumble_engine::program::Program;
use tumble_engine::results::{Submission, TestResult};
use tumble_engine::run::{self, Diagnosis, Extent, ResultCache, RunPlan, unjudged};
use tumble_engine::verdict::Verdict;

use super::counterexample;
use super::database::{FindingKey, ResultsDb};
use super::failure_view::FailureView;
use super::intake::SourceBundle;
use super::planning::{GradedProblem, GradingJob, load, program_key};
use super::progress::ProgressTracker;
use super::record::{SubmissionRecord, shown_failure};
use super::renaming::Renaming;
use super::request::GradeRequest;

pub(crate) struct Judging<'a> {
    pub request: &'a GradeRequest<'a>,
    pub graded_problems: &'a [GradedProblem<'a>],
    pub progress: &'a ProgressTracker<'a>,
}

pub(crate) struct Judged {
    pub verdict: Verdict,
    pub score: Option<f64>,
    /// If the judge failed, this says why.
    pub judge_error: Option<String>,
}

/// One program's part of the database.
struct StoredResults<'a> {
    database: &'a ResultsDb,
    /// Ctrl-C also kills a program or compiler that runs without a sandbox, so a result that
    /// arrives after it is unreliable and is not stored.
    cancel: &'a Cancel,
    job: &'a GradingJob,
    wants_pause: &'a (dyn Fn() -> bool + Sync),
    /// This fails if the program's key has changed since planning. Nothing may then be stored under
    /// the old key.
    check_key: &'a (dyn Fn() -> Result<()> + Sync),
    /// This caches the result of `check_key` after the build, since later edits cannot affect the
    /// tests.
    checked_key: OnceLock<Result<()>>,
    known: HashMap<String, TestResult>,
    progress: &'a ProgressTracker<'a>,
    /// Tests are counted by key, because a result is stored a second time once its failure has been
    /// explained.
    tests_run: Mutex<HashSet<String>>,
}

impl ResultCache for StoredResults<'_> {
    fn recall(&self, test_key: &str) -> Option<TestResult> {
        self.known.get(test_key).cloned()
    }

    fn remember(&self, test_key: &str, result: &TestResult) -> Result<()> {
        self.cancel.check()?;
        self.checked_key.get_or_init(self.check_key).clone()?;
        self.database
            .store_run(&self.job.program_key, test_key, result)?;
        if lock(&self.tests_run).insert(test_key.to_owned()) {
            self.progress.ran_test(self.job);
        }
        Ok(())
    }

    fn wants_pause(&self) -> bool {
        self.job.tests_left() > 1 && (self.wants_pause)()
    }

    fn remember_warnings(&self, warnings: &[u8]) -> Result<()> {
        (self.check_key)()?;
        self.database.store_finding(
            &self.job.program_key,
            FindingKey::CompileWarnings,
            &escape_lines(warnings),
        )
    }
}

impl StoredResults<'_> {
    /// Calls `find` only if the database has no answer. If `find` fails, nothing is stored and the
    /// verdict does not become JE.
    fn failure_view(
        &self,
        topic: FindingKey,
        find: impl FnOnce() -> Result<Option<FailureView>>,
    ) -> Result<Option<FailureView>> {
        if let Some(known) = self.database.finding(&self.job.program_key, topic)? {
            return Ok(known);
        }
        let found = find().and_then(|found| (self.check_key)().map(|()| found));
        self.cancel.check()?;
        match found {
            Ok(found) => (self
                .database
                .store_finding(&self.job.program_key, topic, &found))
            .map(|()| found),
            Err(_) => Ok(None),
        }
    }
}

impl Judging<'_> {
    /// Returns `None` if `wants_pause` is true after a test. A later call resumes from there.
    pub fn judge(
        &self,
        job: &GradingJob,
        wants_pause: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Judged>> {
        let (database, graded) = (self.request.database, &self.graded_problems[job.problem]);
        let mut bundle = SourceBundle {
            files: database.sources(&job.sources_key)?.into_iter().collect(),
            ..job.bundle.clone()
        };
        Renaming::apply(&mut bundle, graded.runner);
        let program = load(&bundle, graded.runner)?;
        let has_its_key =
            || program_key(graded.runner, &bundle, &program).map(|key| key == job.program_key);
        let had_its_key = has_its_key()?;
        let check_key = || {
            match had_its_key && has_its_key()? {
            true => Ok(()),
            false => Err(Error::Judge(
                "the compiler, or a file that the problem adds to each program, was changed during \
                 the judging; run the same command again"
                    .into(),
            )),
        }
        };
        let stored_results = StoredResults {
            database,
            cancel: graded.runner.cancel(),
            job,
            wants_pause,
            check_key: &check_key,
            checked_key: OnceLock::new(),
            known: database.runs(&job.program_key)?,
            progress: self.progress,
            tests_run: Mutex::default(),
        };
        let Some(mut submission) = submit(graded, &program, &stored_results)? else {
            return Ok(None);
        };
        submission.language = Some(bundle.language.clone());
        submission.assumed_encoding = graded.runner.assumed_encoding(&program);
        let failure = describe_failure(graded, &program, &mut submission, &stored_results)?;
        let is_secret = |index: &usize| !graded.runner.problem.tests[*index].is_public;
        let counterexample =
            match shown_failure(graded.runner.problem, &submission).filter(is_secret) {
                Some(index) if self.request.seeks_counterexamples => {
                    let find = || counterexample::find(graded, &program, index);
                    stored_results.failure_view(FindingKey::Counterexample(&graded.key), find)?
                }
                _ => None,
            };
        let judge_error = judge_error(&submission);
        let was_rejected_elsewhere =
            submission.verdict == Verdict::CompileError && submission.origin.is_some();
        if judge_error.is_none() && !was_rejected_elsewhere {
            let sought = self.request.seeks_counterexamples;
            database.store_finding(&job.program_key, FindingKey::Complete(&graded.key), &sought)?;
        }
        let judged = Judged {
            verdict: submission.verdict,
            score: submission.score.earned.filter(|_| judge_error.is_none()),
            judge_error,
        };
        let record = SubmissionRecord {
            submission,
            warnings: database.finding(&job.program_key, FindingKey::CompileWarnings)?,
            failure,
            counterexample,
        };
        database.store_record(graded.name, &job.program_key, &record)?;
        self.progress.judged_program(job);
        Ok(Some(judged))
    }
}

fn submit(
    graded: &GradedProblem,
    program: &Program,
    stored_results: &StoredResults,
) -> Result<Option<Submission>> {
    let (problem, database) = (graded.runner.problem, stored_results.database);
    let rejected = |said: String| Some(unjudged(problem, Verdict::CompileError, said));
    if let Some(known) =
        database.finding(&stored_results.job.program_key, FindingKey::CompileError)?
    {
        return Ok(rejected(known));
    }
    let plan = RunPlan {
        extent: match problem.has_points() {
            true => Extent::Needed,
            false => Extent::All,
        },
        // A program that is stopped right at its time limit is rerun alone, which would stall all
        // other workers.
        time_multiplier: match graded.runner.executor.workers() {
            1 => 1.0,
            _ => CLEARLY_TOO_SLOW,
        },
        diagnosis: Diagnosis::Brief,
    };
    let failed = |cause| Ok(Some(unjudged(problem, Verdict::JudgeError, cause)));
    match run::judge_or_pause(graded.runner, program, plan, stored_results) {
        // If it was the database that failed, the next write fails too and ends the grading.
        Err(Error::Judge(cause) | Error::Usage(cause)) => failed(cause),
        // A compile error from a queue worker is not stored, because the worker's toolchain can be
        // fixed without changing the key.
        Ok(Some(Submission {
            verdict: Verdict::CompileError,
            message,
            origin: None,
            ..
        })) => {
            stored_results.cancel.check()?;
            if let Err(Error::Judge(cause)) = (stored_results.check_key)() {
                return failed(cause);
            }
            database.store_finding(
                &stored_results.job.program_key,
                FindingKey::CompileError,
                &message,
            )?;
            Ok(rejected(message))
        }
        other => other,
    }
}

/// Also copies the failure's message into the submission, so that it reads the same whether the
/// result is new or stored.
fn describe_failure(
    graded: &GradedProblem,
    program: &Program,
    submission: &mut Submission,
    stored_results: &StoredResults,
) -> Result<Option<(usize, FailureView)>> {
    let (fresh, Some(index)) = (
        submission.failure.take(),
        shown_failure(graded.runner.problem, submission),
    ) else {
        return Ok(None);
    };
    let verdict = submission.tests[index].verdict;
    let is_first = !submission.tests[..index]
        .iter()
        .any(|test| test.verdict.is_failure());
    let fresh = fresh.filter(|_| is_first);
    let find = || {
        let failure = fresh.map_or_else(
            || run::explain(graded.runner, program, index),
            |f| Ok(Some(f)),
        )?;
        // A nondeterministic program may fail in another way this time.
        Ok(failure
            .filter(|failure| failure.verdict == verdict)
            .as_ref()
            .map(FailureView::of))
    };
    let failure_view =
        stored_results.failure_view(FindingKey::Failure(&graded.test_keys[index]), find)?;
    if let Some(FailureView { message, .. }) = &failure_view {
        submission.tests[index].message = message.clone();
        if is_first && submission.verdict == verdict {
            submission.message = message.clone();
        }
    }
    Ok(failure_view.map(|failure_view| (index, failure_view)))
}

fn judge_error(submission: &Submission) -> Option<String> {
    let test = submission
        .tests
        .iter()
        .find(|test| test.verdict == Verdict::JudgeError);
    let cause = test.map_or(&submission.message, |test| &test.message);
    let first_line = clip(cause.lines().next().unwrap_or_default(), 300);
    submission
        .has_judge_error()
        .then(|| format!("the judge failed: {first_line}"))
}
