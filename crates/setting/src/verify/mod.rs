//! A setter's check of a whole problem: its tests, then its example submissions.

mod answers;
mod bounds;
mod checker;
mod examples;
mod expectation;
mod inputs;
mod longer;
mod probes;
mod report;
mod timing;

use tumble_base::error::Result;
use tumble_engine::problem::Problem;
use tumble_engine::results::Submission;
use tumble_engine::runner::ProblemRunner;
use tumble_statement::Statement;

pub use self::report::{Check, CheckedExample, StatementState, TimeLimitSuggestion, Verification};

/// `timed` holds the results of the examples that were already run to infer the time limit.
pub fn verify(runner: ProblemRunner, timed: Vec<Submission>) -> Result<Verification> {
    let (problem, runner) = (
        runner.problem,
        ProblemRunner {
            remembers: true,
            ..runner
        },
    );
    problem.require_tests()?;
    let mut verification = Verification {
        not_checked: problem.report.unchecked.clone(),
        warnings: problem.report.warnings.clone(),
        ..Verification::default()
    };
    let all_made = inputs::check_tests(runner, &mut verification)?;
    probes::check(runner, &mut verification)?;
    check_statement(problem, &mut verification);
    match problem
        .report
        .obstacle
        .as_deref()
        .or((!all_made).then_some("some test cannot be made"))
    {
        Some(reason) => {
            let count = tumble_base::units::count(problem.examples.len(), "example submission");
            verification.not_checked.push(format!("{count}: {reason}"));
        }
        None => {
            checker::check(runner, &mut verification)?;
            examples::check(runner, timed, &mut verification)?;
            if !verification
                .examples
                .iter()
                .any(|one| one.expectation.is_of_right_solution())
            {
                let warning = "no accepted solution was run; put one in submissions/accepted";
                verification.warnings.push(warning.into());
            }
            match problem.is_subset {
                true => verification.not_checked.push(
                    "the tests that --test leaves out, and so the scores, the time limit and that wrong examples fail".into(),
                ),
                false => timing::check(runner, &mut verification)?,
            }
        }
    }
    Ok(verification)
}

/// Checks only that the problem's example submissions get their verdicts.
pub fn verify_examples(runner: ProblemRunner) -> Result<Verification> {
    runner.problem.require_tests()?;
    let (runner, mut verification) = (
        ProblemRunner {
            remembers: true,
            ..runner
        },
        Verification::default(),
    );
    examples::check(runner, Vec::new(), &mut verification)?;
    timing::warn_of_close_times(runner, &mut verification);
    Ok(verification)
}

/// A fault in the statement changes no verdict, so it is only a warning.
fn check_statement(problem: &Problem, verification: &mut Verification) {
    verification.statement = match (&problem.statement, problem.conventions.is_read_only) {
        (None, _) => StatementState::Missing,
        // Other judges have placeholders and formulas of their own.
        (Some(_), true) => StatementState::Other,
        (Some(_), false) => match Statement::of(problem) {
            Ok(_) => StatementState::Sound,
            Err(fault) => {
                verification.warnings.push(fault.to_string());
                StatementState::Broken
            }
        },
    };
}
