//! Runs a program on the inputs that have no answer.

use std::ops::ControlFlow;

use tumble_base::error::{Error, Result};

use super::Extent;
use super::program_judge::ProgramJudge;
use crate::diagnose::{DiagnosisContext, diagnose};
use crate::evaluate::Job;
use crate::executor::{RerunHistory, WorkItem};
use crate::problem::Test;
use crate::program::Runnable;
use crate::results::{Submission, Trial};
use crate::runner::{Cancelled, ProblemRunner};
use crate::verdict::Verdict;

/// If there are several inputs, only this much is kept of each output.
const KEPT_OF_EACH: usize = 64 << 10;

impl ProgramJudge<'_> {
    /// The first trial that fails ends them, and gives its verdict to a program that has passed so far.
    pub(super) fn add_trials(&self, submission: &mut Submission) -> Result<()> {
        let (runner, inputs) = (self.runner, &self.runner.problem.unanswered);
        let has_passed = submission.verdict == Verdict::Accepted;
        let Some(program) = self
            .runnable()
            .filter(|_| has_passed || self.plan.extent == Extent::All)
        else {
            return Ok(());
        };
        let work = |item: &WorkItem| {
            let trial = try_input(runner, program, &inputs[item.index as usize], &|| {
                item.is_cancelled()
            })?;
            Ok(match trial.failure {
                None => ControlFlow::Continue(trial),
                Some(_) => ControlFlow::Break(trial),
            })
        };
        let ending = runner
            .executor
            .in_order(inputs.len() as u64, work, |trial| {
                submission.trials.push(trial)
            });
        let failure = submission
            .trials
            .last()
            .and_then(|trial| trial.failure.as_ref());
        match (ending, failure) {
            (Err(Error::Judge(cause)), _) => {
                (submission.verdict, submission.message) = (Verdict::JudgeError, cause)
            }
            (Err(error), _) => return Err(error),
            (_, Some(failure)) if has_passed => {
                (submission.verdict, submission.message) = (failure.verdict, failure.in_full())
            }
            _ if submission.tests.is_empty() => submission.verdict = Verdict::Skipped,
            _ => {}
        }
        if submission.tests.is_empty() {
            submission.score.earned = None;
        }
        submission.void_scores_if_judge_failed();
        Ok(())
    }
}

fn try_input(
    runner: ProblemRunner,
    program: &Runnable,
    test: &Test,
    cancelled: Cancelled,
) -> Result<Trial> {
    let job = Job {
        shows_output: true,
        insists_on_transcript: true,
        ..Job::new(
            program,
            runner.rules,
            (runner.make_input(test, cancelled)?, None),
        )
    };
    let outcome = runner
        .executor
        .judge(&job, &RerunHistory::default(), 0, cancelled)?;
    let Some(evidence) = &outcome.evidence else {
        return Err(Error::Judge(format!(
            "cannot get the output for {}: {}",
            test.name, outcome.message
        )));
    };
    let mut output = evidence
        .transcript
        .as_ref()
        .unwrap_or(&evidence.output)
        .clone();
    if runner.problem.unanswered.len() > 1 {
        output = output.read(0, KEPT_OF_EACH).unwrap_or_default().into();
    }
    // A model would take the input for a legal one.
    let context = DiagnosisContext {
        model: None,
        ..DiagnosisContext::new(runner, program)
    };
    Ok(Trial {
        name: test.name.clone(),
        cpu: outcome.cpu,
        memory_bytes: outcome.memory_bytes,
        output,
        stderr: program.with_own_names(evidence.run.stderr.read(0, 1 << 20).unwrap_or_default()),
        failure: outcome
            .verdict
            .is_failure()
            .then(|| diagnose(context, outcome))
            .flatten(),
    })
}
