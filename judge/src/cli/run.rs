//! `judge run`

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

use tumble_base::blob::Blob;
use tumble_base::error::{Error, Result};
use tumble_engine::event::Event;
use tumble_engine::problem::BareInputs;
use tumble_engine::program::Program;
use tumble_engine::results::Submission;
use tumble_engine::run::{Diagnosis, Extent, RunPlan};
use tumble_engine::verdict::Verdict;
use tumble_formats::SourceRequest;

use super::building::BuildFlags;
use super::context::CommandContext;
use super::destination::Destination;
use super::interrupt;
use super::options::{JudgeOptions, ProblemOption, QueueOption, TestOption};
use super::random::RandomOptions;
use super::status::{Status, report_error};
use super::trying::{self, TryOptions};
use super::watch::Watched;
use crate::report::terminal::{Detail, Progress};
use crate::report::{self, json, terminal};

/// Judge programs on a problem's tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run mine.cpp -p dicey-maze
  judge run a.cpp -I ../library --local --input -
  judge run mine.py -p moving-dice --random 20
  judge run -p tests/ --checker float:1e-6 -- python3 mine.py")]
pub struct Args {
    /// A source file, an executable, or a folder with one program's files
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// A command to judge; its sandbox shows its executable and the files that its arguments name
    #[arg(last = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    problem: ProblemOption,
    /// Go on after the first failure
    #[arg(long)]
    all: bool,
    /// Judge again whenever the program or a test is saved
    #[arg(long)]
    watch: bool,
    /// List every test, with what the program wrote to standard error
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    tests: TestOption,
    #[command(flatten)]
    trying: TryOptions,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    random: RandomOptions,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    queue: QueueOption,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    let first_input = args.trying.read()?;
    if !args.watch {
        return judge(&args, first_input.as_ref(), as_json, &mut Vec::new());
    }
    interrupt::catch()?;
    let mut watched = Watched {
        programs: args.programs.clone(),
        problem: args.problem.path().into(),
    };
    loop {
        // The stamp is taken before judging, so that a save during the run is not missed.
        let (before, mut origins) = (watched.stamp(), args.programs.clone());
        // Standard input can be read only once, while a file is read again after each change.
        let file = args.trying.input.as_ref().filter(|path| path.is_file());
        origins.extend(file.cloned());
        let input = file.map_or(Ok(first_input.clone()), |_| args.trying.read());
        match input.and_then(|input| judge(&args, input.as_ref(), as_json, &mut origins)) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => drop(report_error(error, as_json)),
            Ok(_) => {}
        }
        let was_saved_meanwhile = watched.stamp() != before;
        watched.programs = origins;
        let after = watched.stamp();
        Progress::quiet().note("watching for changes; Ctrl-C ends it\n");
        watched.wait_for_change(if was_saved_meanwhile { "" } else { &after })?;
    }
}

/// Adds to `origins` the other files that the programs were read from.
fn judge(
    args: &Args,
    input: Option<&Blob>,
    as_json: bool,
    origins: &mut Vec<PathBuf>,
) -> Result<Status> {
    // In a contest's folder, each program may have tests of its own.
    let together = match args.problem.is_shared_by(&args.programs)? || !args.command.is_empty() {
        true => vec![&args.programs[..]],
        false => args.programs.chunks(1).collect(),
    };
    let mut judged = Vec::new();
    for paths in together {
        let (context, seed) = open(args, paths.first(), input)?;
        let programs = context
            .session
            .programs(paths, &args.command, args.building.sanitize)?;
        origins.extend(programs.iter().flat_map(Program::origins).cloned());
        let submissions = judge_and_print(args, &context, &programs, as_json)?;
        judged.push((context, seed, submissions));
    }
    let (context, seed, _) = &judged[0];
    let saved = input
        .map(|input| args.trying.save(context, input))
        .transpose()?
        .flatten();
    if as_json {
        let results = Vec::from_iter(
            judged
                .iter()
                .map(|one| (&one.0.session.problem, &one.2[..])),
        );
        json::run(
            &results,
            context.tier(),
            *seed,
            input.map(|_| saved.as_deref()),
        )?;
    }
    let status = |submission: &Submission| match submission.verdict {
        _ if submission.has_judge_error() => Status::JudgeError,
        Verdict::Skipped if input.is_some() => Status::Passed,
        Verdict::Skipped => Status::BadUsage,
        verdict => Status::of(verdict == Verdict::Accepted),
    };
    let statuses = judged.iter().flat_map(|one| &one.2).map(status);
    Ok(statuses.max().unwrap_or(Status::Passed))
}

/// Also returns the seed of any random tests.
fn open(
    args: &Args,
    source: Option<&PathBuf>,
    input: Option<&Blob>,
) -> Result<(CommandContext, Option<u64>)> {
    let request = SourceRequest {
        source: source.map(PathBuf::as_path),
        interactor: args.judging.check.interactor()?,
        bare_inputs: BareInputs::Apart,
        picks_tests: input.is_some() || !args.tests.patterns.is_empty(),
    };
    let mut problem = match (args.random.random, input) {
        (Some(_), _) => args.problem.load_recipes()?,
        // Only the limits matter here, so a fault in the tests does not.
        (_, Some(_)) => args
            .problem
            .load_for_source(request)
            .or_else(|_| args.problem.load_recipes())
            .map(trying::without_tests)?,
        _ => args.problem.load_for_source(request)?,
    };
    let seed = args
        .random
        .apply(&mut problem, |number| format!("random/{number}"))?;
    args.building.apply(&mut problem);
    let mut context =
        CommandContext::for_contestant(problem, &args.judging, Destination::of(&args.queue)?)?;
    let (session, progress) = (&mut context.session, &context.progress);
    // The tests are changed only after the session opens, so that this cannot affect an inferred time limit.
    if let Some(seed) = seed {
        progress.note(&format!("--seed {seed} repeats these random tests"));
    } else if let Some(input) = input {
        args.trying.replace_tests(session, input)?;
    } else if let Some(remark) = tumble_formats::add_saved_failures(&mut session.problem)? {
        progress.note(&remark);
    }
    if !args.tests.patterns.is_empty() {
        progress.note(&tumble_formats::pick_tests(
            &mut session.problem,
            &args.tests.patterns,
        )?);
    }
    Ok((context, seed))
}

fn judge_and_print(
    args: &Args,
    context: &CommandContext,
    programs: &[Program],
    as_json: bool,
) -> Result<Vec<Submission>> {
    let detail = Detail {
        scores: context.session.problem.has_points(),
        every_test: args.verbose,
    };
    let print = |submission: &Submission| match &submission.trials[..] {
        [trial] if args.trying.input.is_some() && trial.failure.is_none() => {
            trying::print(submission, trial, context.tier())
        }
        _ => {
            let text = terminal::submission(submission, context.tier(), detail);
            let has_gap =
                args.programs.len() + args.command.len().min(1) > 1 && text.lines().count() > 1;
            report::print(&(text + if has_gap { "\n" } else { "" }))
        }
    };
    let (progress, unprinted) = (&context.progress, OnceLock::new());
    let events = |event: Event| match event {
        Event::Judged(submission) if !as_json => {
            if let Err(error) = progress.suspend(|| print(submission)) {
                let _ = unprinted.set(error);
            }
        }
        event => progress.on(event),
    };
    let plan = RunPlan {
        extent: if args.all {
            Extent::All
        } else {
            Extent::Needed
        },
        time_multiplier: 1.0,
        diagnosis: if args.verbose {
            Diagnosis::Verbose
        } else {
            Diagnosis::Kept
        },
    };
    let submissions = tumble_engine::run::run(context.runner(&events)?, programs, plan)?;
    progress.finish();
    unprinted.into_inner().map_or(Ok(submissions), Err)
}
