//! Runs a program on one test. This is the only place that decides a test's verdict.

mod channel;
mod check_result;
mod checker;
mod closing_read;
mod credit;
pub(crate) mod helper;
mod interact;
mod job;
mod limits;
mod pass;
mod probe;
mod protocol;
mod rules;
mod transcript;

use std::io;
use std::time::Duration;

pub use check_result::CheckResult;
pub use checker::is_checkers_failure;
pub(crate) use credit::apply_credit_rule;
pub use job::Job;
pub(crate) use probe::{ProbeTest, probe};
pub use rules::{CheckerProgram, DEFAULT_TASKS, Rules};

use tumble_base::blob::Blob;
use tumble_base::error::{Context, Error, Result};

use self::checker::CheckerCase;
use self::pass::Pass;
use self::transcript::{Side, Transcript};
use crate::cancel::Cancelled;
use crate::problem::{Extras, Protocol};
use crate::results::{Evidence, Outcome};
use crate::verdict::Verdict;
use tumble_compare::{Difference, Mode};

pub fn evaluate(job: &Job, cancelled: Cancelled) -> Result<Outcome> {
    run_passes(job, true, cancelled).map(|(outcome, _)| outcome)
}

/// Runs a reference through its dialogue or passes. Returns the output that a checker would read,
/// or else the reference's failure.
pub(crate) fn answer_by_running(job: &Job, cancelled: Cancelled) -> Result<Result<Blob, Outcome>> {
    let (outcome, output) = run_passes(job, false, cancelled)?;
    Ok(if outcome.verdict.is_failure() {
        Err(outcome)
    } else {
        Ok(output)
    })
}

/// Checks a given output, without running a submission.
pub fn check(
    rules: &Rules,
    extras: &Extras,
    (input, answer): (&Blob, &Blob),
    output: &Blob,
    cancelled: Cancelled,
) -> Result<CheckResult> {
    let case = CheckerCase {
        rules,
        extras,
        input,
        answer: Some(answer),
        program: None,
        feedback: &[],
    };
    check_output(&case, output, cancelled)
}

/// Also returns the last pass's output.
fn run_passes(job: &Job, is_checked: bool, cancelled: Cancelled) -> Result<(Outcome, Blob)> {
    let (rules, passes) = (job.rules, job.rules.policy.passes);
    let mut programs = rules.interactor.iter().chain(&rules.checker_programs);
    // ICPC's validators ask for each further pass. With testlib, one pass's output is the next
    // pass's input.
    let is_chain = !programs.any(|program| program.protocol == Protocol::Icpc);
    let (mut input, mut feedback, mut transcript) =
        (job.input.clone(), Vec::new(), Transcript::default());
    let (mut cpu, mut wall, mut memory_bytes) = (Duration::ZERO, Duration::ZERO, 0);
    for number in 1..=passes {
        let case = CheckerCase {
            rules,
            extras: job.extras,
            input: &input,
            answer: job.answer.as_ref(),
            program: Some(job.program),
            feedback: &feedback,
        };
        let mut pass = match &rules.interactor {
            Some(interactor) => interact::run(job, interactor, &case, &mut transcript, cancelled)?,
            None => Pass::on_files(job, &input, cancelled)?,
        };
        if rules.interactor.is_none() && passes > 1 {
            transcript.add_whole(Side::Judge, &input);
            transcript.add_whole(Side::Program, &pass.output);
        }
        (cpu, wall) = (cpu.max(pass.run.cpu), wall.max(pass.run.wall));
        memory_bytes = memory_bytes.max(pass.run.peak_memory_bytes);

        let mut checked = match pass.checked.take() {
            Some(checked) if checked.is_rejection() || !is_chain => checked,
            _ if is_chain && number < passes => CheckResult {
                next_input: Some(pass.output.clone()),
                ..CheckResult::accepted()
            },
            Some(checked) if rules.checker_programs.is_empty() => checked,
            _ if is_chain && !is_checked => CheckResult::accepted(),
            interactors => {
                let input = if is_chain { &job.input } else { &input };
                let checked =
                    check_output(&CheckerCase { input, ..case }, &pass.output, cancelled)?;
                // The interactor's score stands if the checker has nothing to add.
                let adds_nothing = checked.verdict == Verdict::Accepted && checked.credit.is_none();
                interactors
                    .filter(|earlier| adds_nothing && earlier.credit.is_some())
                    .unwrap_or(checked)
            }
        };
        if let Some(next) = checked.next_input.take() {
            (input, feedback) = (next, checked.feedback);
            transcript.end_pass();
            continue;
        }
        let is_failure = checked.verdict.is_failure();
        if is_failure {
            pass.lease.rule_out_host(&pass.run)?;
        }
        if is_failure && passes > 1 {
            checked.message = format!("pass {number}: {}", checked.message);
        }
        let evidence = (is_failure || job.shows_output).then(|| {
            Box::new(Evidence {
                input: job.input.clone(),
                answer: job.answer.clone(),
                output: pass.output.clone(),
                transcript: transcript.into_blob().filter(|_| rules.is_dialogue()),
                difference: checked.difference,
                read_standard_input: pass.read_standard_input(),
                files_made: pass.files_made(job),
                run: pass.run.clone(),
            })
        });
        let CheckResult {
            verdict,
            message,
            credit,
            ..
        } = checked;
        return Ok((
            Outcome {
                verdict,
                message,
                credit,
                cpu,
                wall,
                memory_bytes,
                evidence,
                origin: None,
            },
            pass.output,
        ));
    }
    Err(Error::Judge(format!(
        "the checker asks for pass {}, but the problem allows only {passes}",
        passes + 1
    )))
}

fn check_output(case: &CheckerCase, output: &Blob, cancelled: Cancelled) -> Result<CheckResult> {
    let mut checked = CheckResult::accepted();
    for program in &case.rules.checker_programs {
        let credit = checked.credit;
        checked = program.check(case, output, cancelled)?;
        checked.credit = checked.credit.or(credit);
        if checked.verdict.is_failure() {
            break;
        }
    }
    let Some(answer) = case
        .answer
        .filter(|_| case.rules.checker_programs.is_empty())
    else {
        return Ok(checked);
    };
    let checker = case.rules.checker.given(&case.extras.checker_arguments);
    let checker = checker.or_judge(|| "the package's flags for the default validator are wrong")?;
    let checking = || "cannot check the program's output";
    let difference = checker.compare(answer, output).or_judge(checking)?;
    let (verdict, message) = match judge_text(difference, answer, output).or_judge(checking)? {
        (Verdict::PresentationError, message) if matches!(checker.mode, Mode::Icpc(_)) => {
            (Verdict::WrongAnswer, message)
        }
        judged => judged,
    };
    Ok(CheckResult {
        difference,
        ..CheckResult::of((verdict, message))
    })
}

pub fn judge_text(
    difference: Option<Difference>,
    answer: &Blob,
    output: &Blob,
) -> io::Result<(Verdict, String)> {
    let Some(difference) = difference else {
        return Ok((Verdict::Accepted, String::new()));
    };
    let verdict = match difference.only_spacing {
        true => Verdict::PresentationError,
        false => Verdict::WrongAnswer,
    };
    Ok((verdict, difference.describe(answer, output)?))
}
