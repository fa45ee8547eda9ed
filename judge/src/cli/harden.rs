//! `judge harden`

use std::time::Duration;

use tumble_base::error::{Error, Result};
use tumble_base::units::parse_time;
use tumble_engine::event::Event;
use tumble_formats::manifest;
use tumble_harden::{Hardening, Request, Searched, harden};
use tumble_setting::generate::{GenerateMode, generate};

use super::contest::{self, Finding};
use super::context::CommandContext;
use super::destination::Destination;
use super::options::{JudgeOptions, ProblemOption};
use super::overrides::OverrideOptions;
use super::status::Status;
use crate::report::{json, terminal};

/// Measure how strong a problem's tests are, and add the ones they lack
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge harden -p my-problem
  judge harden -p my-problem --check          (measure, and write nothing)
  judge harden -p contest/a.zip --for 10m")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemOption,
    /// Only measure; exit with 1 if the tests accept a program that is shown to be wrong
    #[arg(long)]
    check: bool,
    /// Run mutants and search for about this long on each problem, at most
    #[arg(long = "for", value_name = "TIME", value_parser = parse_time, default_value = "2m")]
    time: Duration,
    /// The random seed; another one searches again although nothing has changed
    #[arg(long, value_name = "S", default_value_t = 1, value_parser = clap::value_parser!(u64).range(..1 << 53))]
    seed: u64,
    #[command(flatten)]
    overrides: OverrideOptions,
    #[command(flatten)]
    judging: JudgeOptions,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    if args.judging.language.is_some() {
        let reason = "harden takes each submission's language from its extension; drop --language";
        return Err(Error::Usage(reason.into()));
    }
    match contest::named_by(&args.problem)? {
        None => harden_one(&args, &args.problem)?.print(as_json),
        Some(_) if args.overrides.is_given() => Err(Error::Usage(
            "a spec or a program on the command line fits only one problem; choose it with -p"
                .into(),
        )),
        Some(contest) => {
            contest::report_each(&contest, as_json, |problem| harden_one(&args, problem))
        }
    }
}

fn harden_one(args: &Args, option: &ProblemOption) -> Result<Finding> {
    let mut problem = option.load_for(&args.judging)?;
    args.overrides.apply(&mut problem)?;
    if !problem.parts.can_answer() {
        tumble_formats::choose_reference(&mut problem, None);
    }
    let context = CommandContext::open(problem, &args.judging, Destination::default())?;
    let events = |event: Event| context.progress.on_long_job(event);
    let request = Request {
        is_check: args.check,
        time: args.time,
        seed: args.seed,
    };
    let hardening = harden(context.runner(&events)?, &request)?;
    if !hardening.added.is_empty()
        && let Err(cause) = update_written_tests(option, &context)
    {
        let warning =
            format!("run `judge gen`, since the written tests could not be updated: {cause}");
        events(Event::Warning(&warning));
    }
    context.progress.finish();
    let (problem, tier) = (&context.session.problem, context.tier());
    Ok(Finding {
        status: status(&hardening, args.check),
        text: terminal::hardening(problem, tier, &hardening, args.check),
        document: json::hardening(problem, tier, &hardening),
    })
}

/// If `gen` has written the problem's tests, `verify` expects the new ones among them.
fn update_written_tests(option: &ProblemOption, context: &CommandContext) -> Result<()> {
    let problem = &context.session.problem;
    let folder = tumble_formats::testcases_folder(problem);
    if problem.folder.is_none() || manifest::read(&folder)?.is_none_or(|old| old.seed.is_some()) {
        return Ok(());
    }
    let events = |event: Event| context.progress.on(event);
    let (problem, executor) = (option.load_recipes()?, context.session.executor.clone());
    let session = tumble_engine::session::Session::for_setting(problem, executor, &events)?;
    generate(session.runner(&events), &folder, None, GenerateMode::Write).map(drop)
}

fn status(hardening: &Hardening, is_check: bool) -> Status {
    let accepts_wrong =
        hardening.wrong_mutants() > hardening.killed || !hardening.passing_examples.is_empty();
    match hardening.searched {
        Searched::Interrupted => Status::Interrupted,
        _ => Status::of(hardening.failures.is_empty() && !(is_check && accepts_wrong)),
    }
}
