//! `judge stress` and `judge shrink`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use tumble_base::blob::Blob;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::{escape_path, shell_word};
use tumble_base::units::parse_time;
use tumble_engine::event::Event;
use tumble_engine::problem::{BareInputs, InputSource};
use tumble_engine::program::Program;
use tumble_formats::SourceRequest;
use tumble_formats::flags::Keys;
use tumble_hunt::{Goal, HuntResult, InputSearch};

use super::building::BuildFlags;
use super::context::CommandContext;
use super::destination::Destination;
use super::interrupt;
use super::options::{JudgeOptions, ProblemOption, read_input};
use super::overrides::OverrideOptions;
use super::random::InputOptions;
use super::status::{Status, report_error};
use crate::report::{self, json, terminal};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Search for an input that a program fails, then shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge stress a.cpp --reference brute.py     (in a folder with the samples)
  judge stress a.cpp -p contest-package/ --slow
  judge stress mine.cpp -p dicey-maze
  judge stress mine.py -p moving-dice --for 1m --save
  judge stress fast.cpp --reference brute.py --spec 'n: 1..2e5; a[n]: -1e9..1e9'
  judge stress fast.cpp --reference brute.py --generator gen.py --validator check.py")]
pub struct StressArgs {
    /// A source file, an executable, or a folder with one program's files
    #[arg(conflicts_with = "command")]
    program: Option<PathBuf>,
    /// Stop after this long [default: 10s, unless --runs is given]
    #[arg(long = "for", value_name = "TIME", value_parser = parse_time)]
    time: Option<Duration>,
    /// Stop after this many runs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 53))]
    runs: Option<u64>,
    /// Search for the input on which the program is slowest, and report it even under the limit
    #[arg(long, conflicts_with_all = ["kind", "size", "length"])]
    slow: bool,
    #[command(flatten)]
    hunting: HuntOptions,
    #[command(flatten)]
    inputs: InputOptions,
}

/// Shrink an input that a program is known to fail
#[derive(clap::Args)]
#[command(
    override_usage = "judge shrink [OPTIONS] PROGRAM FILE\n       judge shrink [OPTIONS] FILE -- COMMAND...",
    after_help = "Example:\n  judge shrink mine.cpp big.in -p dicey-maze"
)]
pub struct ShrinkArgs {
    /// The program, then the input that it fails
    #[arg(value_name = "PROGRAM FILE", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    hunting: HuntOptions,
}

#[derive(clap::Args)]
struct HuntOptions {
    /// A command in place of PROGRAM
    #[arg(last = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    problem: ProblemOption,
    /// Keep the failure as a test in DIR [default DIR: where `judge run` finds it for this problem]
    #[arg(long, value_name = "DIR")]
    save: Option<Option<PathBuf>>,
    /// Stop shrinking after this long [default: 10s for TLE, MLE, OLE and inputs over 2 KiB, else no limit]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    shrink_for: Option<Duration>,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    overrides: OverrideOptions,
    #[command(flatten)]
    judging: JudgeOptions,
}

pub fn stress(args: StressArgs, as_json: bool) -> Result<Status> {
    let (context, program, stored) = args.hunting.open(args.program.as_slice())?;
    let problem = &context.session.problem;
    let source = match args.inputs.is_specific() {
        true => Some(problem.source()?),
        false => problem.source().ok(),
    };
    // The dice problems' generators know more about their boards than mutation could find out.
    let is_generated = args.inputs.is_specific() || matches!(source, Some(InputSource::Model(_)));
    let search = InputSearch {
        goal: match (args.slow, is_generated) {
            (true, _) => Goal::Slowest,
            (false, true) => Goal::GeneratedFailure,
            (false, false) => Goal::AnyFailure,
        },
        time: args.time.or(args.runs.is_none().then_some(DEFAULT_TIME)),
        runs: args.runs,
        ..search(source, &args.inputs)?
    };
    let events = |event: Event| context.progress.on(event);
    let hunt = tumble_hunt::stress(
        context.runner(&events)?,
        &program,
        &search,
        args.hunting.shrink_for,
    );
    let hunt = hunt.map_err(|error| match error {
        Error::Judge(cause) if cause.contains("The input is") => {
            Error::Judge(format!("{cause}\nThe seed was {}.", search.seed))
        }
        other => other,
    })?;
    args.hunting.finish(
        (&context, &stored),
        &program,
        &hunt,
        Some(search.seed),
        as_json,
    )
}

fn search(source: Option<InputSource>, inputs: &InputOptions) -> Result<InputSearch> {
    Ok(InputSearch {
        seed: inputs.seed_or_fresh(),
        kinds: source
            .as_ref()
            .map_or(Ok(Vec::new()), |source| inputs.kinds(source))?,
        source,
        goal: Goal::GeneratedFailure,
        largest_size: inputs.size(),
        length: inputs.length,
        time: None,
        runs: None,
    })
}

pub fn shrink(args: ShrinkArgs, as_json: bool) -> Result<Status> {
    let expected = if args.hunting.command.is_empty() {
        2
    } else {
        1
    };
    let Some((file, program)) = args
        .paths
        .split_last()
        .filter(|_| args.paths.len() == expected)
    else {
        let usage = "give one program and one input, as in `judge shrink mine.cpp big.in`";
        return Err(Error::Usage(usage.into()));
    };
    let input = Blob::from(read_input(file)?);
    let (context, program, stored) = args.hunting.open(program)?;
    let problem = &context.session.problem;
    // The seed is fixed, so that the command gives the same result every time.
    let search = InputSearch {
        seed: 0,
        ..search(problem.source().ok(), &InputOptions::default())?
    };
    let events = |event: Event| context.progress.on(event);
    let runner = context.runner(&events)?;
    let input = (runner.made_legal(&input, None, &interrupt::requested)?).or_usage(|| {
        format!(
            "{} is not a legal input, so it cannot be shrunk",
            escape_path(file)
        )
    })?;
    let hunt = tumble_hunt::shrink(
        runner,
        &program,
        &input,
        Some(&search),
        args.hunting.shrink_for,
    )?;
    args.hunting
        .finish((&context, &stored), &program, &hunt, None, as_json)
}

impl HuntOptions {
    /// Also returns the problem's settings from before the flags changed them.
    fn open(&self, path: &[PathBuf]) -> Result<(CommandContext, Program, Keys)> {
        let request = SourceRequest {
            source: path.first().map(PathBuf::as_path),
            interactor: None,
            bare_inputs: BareInputs::Tests,
            picks_tests: false,
        };
        // The known tests only help the search, so one that is half written must not stop it.
        let mut problem = self.problem.load_for_source(request).or_else(|cause| {
            let mut problem = self.problem.load_recipes()?;
            problem
                .report
                .remarks
                .push(format!("the known tests are not used: {cause}"));
            Ok::<_, Error>(problem)
        })?;
        let stored = tumble_hunt::stored_settings(&problem);
        self.building.apply(&mut problem);
        self.overrides.apply(&mut problem)?;
        problem.note_fresh_inputs();
        let context =
            CommandContext::for_contestant(problem, &self.judging, Destination::default())?;
        let program = context
            .session
            .programs(path, &self.command, self.building.sanitize)?
            .swap_remove(0);
        Ok((context, program, stored))
    }

    fn finish(
        &self,
        (context, stored): (&CommandContext, &Keys),
        program: &Program,
        hunt: &HuntResult,
        seed: Option<u64>,
        as_json: bool,
    ) -> Result<Status> {
        context.progress.finish();
        let problem = &context.session.problem;
        let save = |(folder, finding): (&Option<PathBuf>, &tumble_hunt::ShrunkFailure)| {
            tumble_hunt::save(problem, stored, folder.as_deref(), &finding.failure)
        };
        // If saving fails, the failure is still reported, and the error comes after it.
        let saving = self
            .save
            .as_ref()
            .zip(hunt.finding.as_ref())
            .map(save)
            .transpose();
        let details = terminal::HuntDetails {
            program: &program.name,
            path: self.command.is_empty().then(|| program.name.as_ref()),
            tier: context.tier(),
            case_noun: if problem.parts.model.is_some() {
                "board"
            } else {
                "case"
            },
            seed,
            replay: &replay(std::env::args_os().skip(1), seed, hunt),
            saved: saving.as_ref().ok().and_then(Option::as_ref),
        };
        if as_json {
            json::hunt(
                problem,
                hunt,
                details.tier,
                seed,
                details.replay,
                details.saved.map(|saved| saved.input.as_path()),
            )?;
        } else {
            report::print(&terminal::hunt(hunt, &details))?;
        }
        Ok(match saving {
            Err(error) => report_error(error, false),
            Ok(_) if hunt.was_interrupted => Status::Interrupted,
            Ok(_) => Status::of(hunt.finding.is_none() && hunt.rejected.is_none()),
        })
    }
}

/// Rewrites the user's command line so that it reproduces the same failure on any machine.
fn replay(
    arguments: impl Iterator<Item = OsString>,
    seed: Option<u64>,
    hunt: &HuntResult,
) -> String {
    const WITH_VALUE: [&str; 4] = ["--seed", "--for", "--runs", "--save"];
    let mut arguments = arguments.peekable();
    let mut words = vec![String::from("judge")];
    while let Some(word) = arguments.next_if(|word| word != "--") {
        let text = word.to_string_lossy();
        if WITH_VALUE.contains(&&*text) {
            arguments.next_if(|value| !value.as_encoded_bytes().starts_with(b"-"));
        } else if text != "--json"
            && !text
                .split_once('=')
                .is_some_and(|f| WITH_VALUE.contains(&f.0))
        {
            words.push(shell_word(&word));
        }
    }
    words.extend(seed.map(|seed| format!("--seed {seed} --runs {}", hunt.inputs.max(1))));
    words.extend(arguments.map(shell_word));
    words.join(" ")
}
