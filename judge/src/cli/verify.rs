//! `judge verify`

use std::path::{Path, PathBuf};

use tumble_base::error::{Error, Result, suggestion};
use tumble_base::text::{escape_path, shell_word};
use tumble_engine::event::Event;
use tumble_engine::problem::Problem;
use tumble_setting::verify::{verify, verify_examples};

use super::contest::{self, Finding};
use super::context::CommandContext;
use super::destination::Destination;
use super::options::{JudgeOptions, ProblemOption, QueueOption, TestOption};
use super::status::Status;
use crate::report::terminal::ContestRow;
use crate::report::{self, json, terminal};

/// Check a problem or a contest: the tests, and the verdicts of the example submissions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge verify -p dicey-maze
  judge verify -p contest --strict                   (every problem; a warning fails)
  judge verify sum/submissions/accepted/fast.cpp     (only this example)")]
pub struct Args {
    /// Check only these example submissions, or those in these folders
    #[arg(value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    #[command(flatten)]
    problem: ProblemOption,
    /// Also fail on a warning, or if anything cannot be checked
    #[arg(long)]
    strict: bool,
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
    if let Some(first) = args.submissions.first() {
        if tumble_formats::has_marker_file(first)
            || first.join(tumble_formats::CONTEST_FILE).exists()
        {
            let shown = shell_word(first);
            return Err(Error::Usage(format!(
                "{shown} is not a submission; to check all of it, write -p {shown}"
            )));
        }
        let around = first
            .ancestors()
            .skip(1)
            .find(|folder| tumble_formats::has_marker_file(folder));
        let around =
            around.filter(|folder| args.problem.problem.is_none() && *folder != Path::new(""));
        return check(
            &args,
            &ProblemOption::of(around.unwrap_or(args.problem.path())),
        )?
        .0
        .print(as_json);
    }
    let Some(contest) = contest::named_by(&args.problem)? else {
        return check(&args, &args.problem)?.0.print(as_json);
    };
    let mut rows = Vec::new();
    let status = contest::report_each(&contest, as_json, |problem| {
        let checked = check(&args, problem);
        rows.push(checked.as_ref().ok().map(|one| one.1.clone()));
        checked.map(|one| one.0)
    })?;
    if !as_json {
        report::print(&terminal::contest_table(&contest, &rows))?;
    }
    Ok(status)
}

fn check(args: &Args, option: &ProblemOption) -> Result<(Finding, ContestRow)> {
    let (problem, destination) = (
        option.load_for(&args.judging)?,
        Destination::of(&args.queue)?,
    );
    let picked = picked_examples(&problem, &args.submissions)?;
    let (mut context, mut timed) = match &picked {
        // This takes an inferred time limit from the cache, and does not run the other examples for it.
        Some(_) => (
            CommandContext::open(problem, &args.judging, destination)?,
            Vec::new(),
        ),
        None => CommandContext::for_verifying(problem, &args.judging, destination)?,
    };
    if !args.tests.patterns.is_empty() {
        context.progress.note(&tumble_formats::pick_tests(
            &mut context.session.problem,
            &args.tests.patterns,
        )?);
        timed.clear();
    }
    if let Some(picked) = &picked {
        (context.session.problem.examples).retain(|example| picked.contains(&example.bundle.path));
    }
    let events = |event: Event| context.progress.on(event);
    let mut verification = match picked {
        Some(_) => verify_examples(context.runner(&events)?)?,
        None => verify(context.runner(&events)?, timed)?,
    };
    context.progress.finish();
    if let Some(reason) = verification
        .not_checked
        .first()
        .filter(|_| !args.submissions.is_empty() && verification.examples.is_empty())
    {
        return Err(Error::Usage(format!("cannot check {reason}")));
    }
    if args.strict {
        verification.be_strict();
    }
    let (problem, tier) = (&context.session.problem, context.tier());
    let status = match verification
        .examples
        .iter()
        .any(|example| example.submission.has_judge_error())
    {
        true => Status::JudgeError,
        false => Status::of(verification.passed()),
    };
    let (text, document) = (
        terminal::verification(problem, tier, &verification),
        json::verification(problem, tier, &verification)?,
    );
    Ok((
        Finding {
            status,
            text,
            document,
        },
        ContestRow::of(problem, &verification),
    ))
}

/// Returns the paths of the examples that the user named, or `None` if they named none. A name is a
/// path on disk, or a part of the example's path within the problem.
fn picked_examples(problem: &Problem, names: &[PathBuf]) -> Result<Option<Vec<PathBuf>>> {
    let (all, mut picked) = (
        problem.examples.iter().map(|example| &example.bundle.path),
        Vec::new(),
    );
    let root = Path::new(&problem.id).canonicalize().ok();
    for name in names {
        // The example itself may be a link to elsewhere.
        let real = std::path::absolute(name).ok().and_then(|whole| {
            Some(
                whole
                    .parent()?
                    .canonicalize()
                    .ok()?
                    .join(whole.file_name()?),
            )
        });
        let within = real
            .as_ref()
            .zip(root.as_ref())
            .and_then(|(real, root)| real.strip_prefix(root).ok());
        let is_named = |path: &&PathBuf| {
            within.is_some_and(|within| path.starts_with(within) || within.starts_with(path))
                || path.ancestors().any(|part| part.ends_with(name))
        };
        let before = picked.len();
        picked.extend(all.clone().filter(is_named).cloned());
        if picked.len() == before {
            let shown = escape_path(name);
            let advice = match suggestion(&shown, all.clone().filter_map(|path| path.to_str())) {
                near if near.is_empty() => "; `judge run` judges any other program".into(),
                near => near,
            };
            return Err(Error::Usage(format!(
                "{shown} is not an example submission of {}{advice}",
                problem.place()
            )));
        }
    }
    Ok((!names.is_empty()).then_some(picked))
}
