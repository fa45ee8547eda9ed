//! `judge gen`

use std::path::{Path, PathBuf};

use serde_json::json;
use tumble_base::blob::Blob;
use tumble_base::error::{Error, Result};
use tumble_base::text::escape_path;
use tumble_base::units::count;
use tumble_engine::event::Event;
use tumble_engine::problem::Problem;
use tumble_engine::runner::ProblemRunner;
use tumble_formats::{CONTEST_FILE, SETTINGS_FILE, TESTCASES};
use tumble_problems::BUNDLED;
use tumble_setting::generate::{Changes, GenerateMode, generate};

use super::context::CommandContext;
use super::options::{MachineOptions, ProblemOption};
use super::overrides::OverrideOptions;
use super::random::RandomOptions;
use super::status::Status;
use super::{contest, environment, interrupt};
use crate::report::terminal::Progress;
use crate::report::{self, json};

const MOST_LISTED: usize = 20;

/// Write the tests of a problem or a contest, or random ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen -p dicey-maze                              write testcases/dicey-maze/
  judge gen -p dicey-maze --random 1 --length 40       print mazes with routes of 40 moves
  judge gen -p moving-dice --random 50 --out tests/
  judge gen --random 1 --spec 'n: 1..9; a[n]: 0..99'")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemOption,
    /// Where to write [default: the problem's testcases/, or testcases/NAME/ for a bundled one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing; only compare with what is there
    #[arg(long)]
    check: bool,
    /// Also replace tests that were edited, or written by another generator version
    #[arg(long, conflicts_with = "check")]
    force: bool,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    overrides: OverrideOptions,
    #[command(flatten)]
    random: RandomOptions,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    let intent = match (args.check, args.force) {
        (true, _) => GenerateMode::Check,
        (_, true) => GenerateMode::Force,
        _ => GenerateMode::Write,
    };
    if args.overrides.shapes_inputs() && args.random.random.is_none() {
        return Err(Error::Usage(
            "--spec, --set and --generator need --random N".into(),
        ));
    }
    let digits = args
        .random
        .random
        .map_or(0, |count| count.to_string().len())
        .max(2);
    let mut results = Vec::new();
    let (problems, is_contest) = problems(&args)?;
    for mut problem in problems {
        args.overrides.apply(&mut problem)?;
        let seed = args
            .random
            .apply(&mut problem, |number| format!("{number:0digits$}"))?;
        let context = CommandContext::for_setting(problem, &args.machine)?;
        let (problem, progress) = (&context.session.problem, &context.progress);
        let events = |event: Event| progress.on(event);
        let runner = context.runner(&events)?;
        let folder = match (&args.out, seed) {
            (Some(folder), _) if is_contest => folder.join(problem.short_name()),
            (Some(folder), _) => folder.clone(),
            (None, None) => {
                tumble_formats::require_room_for_tests(problem, "--out DIR")?;
                tumble_formats::testcases_folder(problem)
            }
            (None, Some(seed)) if problem.tests.len() == 1 && !args.check => {
                return print_one(runner, progress, seed, as_json);
            }
            (None, Some(_)) => {
                return Err(Error::Usage(
                    "say where the random tests go with --out DIR".into(),
                ));
            }
        };
        let changes = generate(runner, &folder, seed, intent).map_err(|error| match is_contest {
            true => contest::in_problem(problem.id.as_ref(), error),
            false => error,
        });
        results.push((problem.id.clone(), seed, changes?));
        if !args.check && seed.is_none() && args.out.is_none() {
            tumble_harden::update_answers(runner)?;
        }
        if !problem.parts.can_answer() && !problem.parts.can_decide_alone() && !args.check {
            progress.note("there is no reference, so generated inputs have no answers");
        }
    }

    if as_json {
        let each = results.iter().map(|(problem, seed, changes)| {
            json!({
                "problem": problem, "seed": seed, "folder": changes.folder.to_string_lossy(),
                "tests": changes.tests, "missing": changes.missing, "different": changes.different,
                "outdated": changes.outdated,
            })
        });
        json::print(json!({ "written": !args.check, "problems": each.collect::<Vec<_>>() }))?;
    } else {
        let each = results
            .iter()
            .map(|(_, seed, changes)| describe(changes, *seed, args.check));
        report::print(&each.collect::<String>())?;
    }
    Ok(Status::of(
        !args.check || results.iter().all(|result| result.2.is_empty()),
    ))
}

/// Returns the problems to generate, and whether they are a contest's. Without `-p`, in a folder that has no problem.toml, those are
/// the bundled problems that already have a folder in `testcases/`, if there are any.
fn problems(args: &Args) -> Result<(Vec<Problem>, bool)> {
    let is_open =
        args.problem.problem.is_none() && args.out.is_none() && args.random.random.is_none();
    let written: Vec<&str> = BUNDLED
        .into_iter()
        .filter(|name| Path::new(TESTCASES).join(name).is_dir())
        .collect();
    let load = |name: &Path| tumble_formats::load_recipes(name, &environment::open_cache);
    if is_open
        && !written.is_empty()
        && ![SETTINGS_FILE, CONTEST_FILE]
            .iter()
            .any(|file| Path::new(file).exists())
    {
        let bundled = written.iter().map(|name| load(name.as_ref()));
        return Ok((bundled.collect::<Result<_>>()?, false));
    }
    let contest = args
        .random
        .random
        .is_none()
        .then(|| contest::named_by(&args.problem));
    let Some(contest) = contest.transpose()?.flatten() else {
        return Ok((vec![args.problem.load_recipes()?], false));
    };
    let mut problems: Vec<Problem> = contest
        .problems
        .iter()
        .map(|name| load(name))
        .collect::<Result<_>>()?;
    problems.retain(|problem| {
        let has_work = problem.tests.iter().any(|test| test.recipe.is_some());
        if !has_work {
            Progress::quiet().note(&format!("{} has no tests to generate", problem.place()));
        }
        has_work
    });
    Ok((problems, true))
}

fn print_one(
    runner: ProblemRunner,
    progress: &Progress,
    seed: u64,
    as_json: bool,
) -> Result<Status> {
    let (test, cancelled) = (&runner.problem.tests[0], &interrupt::requested);
    let input = runner.make_input(test, cancelled)?;
    let answer = as_json
        .then(|| runner.make_answer(test, &input, cancelled))
        .transpose()?
        .flatten();
    progress.finish();
    if as_json {
        let text =
            |blob: &Blob| Ok::<_, Error>(String::from_utf8_lossy(&blob.bytes()?).into_owned());
        json::print(
            json!({ "seed": seed, "input": text(&input)?, "answer": answer.as_ref().map(text).transpose()? }),
        )?;
    } else {
        report::print_data(&input.bytes()?)?;
    }
    Ok(Status::Passed)
}

fn describe(changes: &Changes, seed: Option<u64>, only_checked: bool) -> String {
    let seed = seed
        .map(|seed| format!(" from seed {seed}"))
        .unwrap_or_default();
    let start = format!(
        "{}: {}{seed}",
        escape_path(&changes.folder),
        count(changes.tests, "test")
    );
    if changes.is_empty() {
        return format!("{start}, up to date\n");
    }
    if !only_checked {
        let written = count(changes.missing.len() + changes.different.len(), "file");
        return match changes.outdated.len() {
            0 => format!("{start}; wrote {written}\n"),
            removed => format!("{start}; wrote {written}, removed {removed}\n"),
        };
    }
    let all = changes.descriptions();
    let listed: String = all
        .iter()
        .take(MOST_LISTED)
        .map(|line| format!("  {line}\n"))
        .collect();
    let remedy = match changes.versions {
        Some((old, new)) => format!(
            "they are from generator version {old}, not {new}; `judge gen --force` rewrites them"
        ),
        None => "`judge gen` writes them; add --force to overwrite edited files".into(),
    };
    format!(
        "{start}, {} out of date; {remedy}\n{listed}",
        count(all.len(), "file")
    )
}
