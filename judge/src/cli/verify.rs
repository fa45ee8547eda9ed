//! `judge verify`

use tumble_base::error::{Error, Result};
use tumble_engine::event::Event;
use tumble_setting::verify::verify;

use super::context::CommandContext;
use super::destination::Destination;
use super::options::{JudgeOptions, ProblemOption, QueueOption, TestOption};
use super::status::Status;
use crate::report::{self, json, terminal};

/// Check a whole problem: its tests, and the verdicts of its example submissions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge verify -p dicey-maze\n  judge verify -p contest/hello.zip"
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    tests: TestOption,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    queue: QueueOption,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    if args.judging.language.is_some() {
        let reason = "verify takes each submission's language from its extension; drop --language";
        return Err(Error::Usage(reason.into()));
    }
    let (mut context, mut timed) = CommandContext::for_verifying(
        args.problem.load_for(&args.judging)?,
        &args.judging,
        Destination::of(&args.queue)?,
    )?;
    if !args.tests.patterns.is_empty() {
        context.progress.note(&tumble_formats::pick_tests(
            &mut context.session.problem,
            &args.tests.patterns,
        )?);
        timed.clear();
    }
    let events = |event: Event| context.progress.on(event);
    let verification = verify(context.runner(&events)?, timed)?;
    context.progress.finish();
    let (problem, tier) = (&context.session.problem, context.tier());
    if as_json {
        json::verification(problem, tier, &verification)?;
    } else {
        report::print(&terminal::verification(problem, tier, &verification))?;
    }
    Ok(
        match verification
            .examples
            .iter()
            .any(|example| example.submission.has_judge_error())
        {
            true => Status::JudgeError,
            false => Status::of(verification.passed()),
        },
    )
}
