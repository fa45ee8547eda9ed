//! `judge run`

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::Status;
use super::options::{JudgeOptions, ProblemOption, RandomOptions};
use super::session::Session;
use crate::error::Result;
use crate::event::{Event, Submission};
use crate::package;
use crate::report::{self, json, terminal};
use crate::run::Plan;
use crate::verdict::Verdict;

/// Judge programs on a problem's tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run mine.cpp -p dicey-maze
  judge run mine.py -p moving-dice --random 20
  judge run -p tests/ --checker float:1e-6 -- python3 mine.py")]
pub struct Args {
    /// A source file, an executable, or a folder with one program's files
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// A command to judge; it sees its executable and the files that its arguments name
    #[arg(last = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    problem: ProblemOption,
    /// Go on after the first failure
    #[arg(long)]
    all: bool,
    /// List every test
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    random: RandomOptions,
    #[command(flatten)]
    judging: JudgeOptions,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    let mut problem = match args.random.random {
        Some(_) => package::load_recipes(args.problem.path())?,
        None => args.problem.load()?,
    };
    let seed = args
        .random
        .apply(&mut problem, |number| format!("random/{number}"))?;
    let session = Session::open(problem, &args.judging)?;
    let programs = session.programs(&args.programs, &args.command)?;
    let (watcher, tier) = (&session.watcher, session.tier());
    if let Some(seed) = seed {
        watcher.note(&format!("--seed {seed} repeats these random tests"));
    }

    let unprinted = OnceLock::new();
    let events = |event: Event| match event {
        Event::Judged(submission) if !as_json => {
            let text = terminal::submission(submission, tier, args.verbose);
            let gap = if programs.len() > 1 && text.lines().count() > 1 {
                "\n"
            } else {
                ""
            };
            if let Err(error) = watcher.aside(|| report::print(&(text + gap))) {
                let _ = unprinted.set(error);
            }
        }
        event => watcher.on(event),
    };
    let plan = Plan {
        stops_at: if args.all {
            |_| false
        } else {
            Verdict::is_failure
        },
        patience: 1.0,
        diagnoses: true,
    };
    let submissions = crate::run::run(session.bench(&events)?, &programs, plan)?;
    watcher.finish();
    if as_json {
        json::run(&session.problem, tier, seed, &submissions)?;
    }
    let status = |submission: &Submission| match submission.has_judge_error() {
        true => Status::JudgeError,
        false => Status::of(submission.verdict == Verdict::Accepted),
    };
    let worst = submissions
        .iter()
        .map(status)
        .max()
        .unwrap_or(Status::Passed);
    unprinted.into_inner().map_or(Ok(worst), Err)
}
