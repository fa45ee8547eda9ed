//! `judge run --input`, which shows what a program does with one input.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use tumble_base::blob::{Blob, Data};
use tumble_base::error::{Context, Result};
use tumble_base::text::escape_path;
use tumble_engine::event::Event;
use tumble_engine::problem::{Problem, Recipe, Test};
use tumble_engine::results::{Submission, Trial};
use tumble_engine::session::Session;
use tumble_sandbox::Tier;

use super::context::CommandContext;
use super::options::read_input;
use crate::report::terminal::Progress;
use crate::report::{self, terminal};

#[derive(clap::Args)]
pub struct TryOptions {
    /// Run on this input in place of the tests, and show the output; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["random", "patterns"])]
    pub input: Option<PathBuf>,
    /// Keep the input as a test in DIR [default DIR: where `judge run` finds it for this problem]
    #[arg(long, value_name = "DIR", requires = "input")]
    save: Option<Option<PathBuf>>,
}

impl TryOptions {
    pub fn read(&self) -> Result<Option<Blob>> {
        if self.input.as_deref() == Some(Path::new("-")) && std::io::stdin().is_terminal() {
            Progress::quiet().note("type the input, and end it with Ctrl-D");
        }
        self.input
            .as_deref()
            .map(|path| read_input(path).map(Blob::from))
            .transpose()
    }

    pub fn replace_tests(&self, session: &mut Session, input: &Blob) -> Result<()> {
        let name = self.input.as_ref().filter(|path| *path != Path::new("-"));
        let recipe = Recipe::Fixed(Data::Memory(input.to_vec()?.into()), None);
        session.problem.replace_tests(Vec::new());
        session.problem.unanswered = vec![Test::new(
            name.map_or("standard input".into(), escape_path),
            Some(recipe),
            None,
        )];
        // Between passes, a checker supplies the next input.
        if session.rules.policy.passes == 1 {
            session.rules.checker_programs.clear();
        }
        Ok(())
    }

    /// The answer is the reference's. The program's own output is never taken for one.
    pub fn save(&self, context: &CommandContext, input: &Blob) -> Result<Option<PathBuf>> {
        let (Some(chosen), problem) = (&self.save, &context.session.problem) else {
            return Ok(None);
        };
        if chosen.is_none() {
            tumble_formats::require_room_for_tests(problem, "--save DIR")?;
        }
        let events = |event: Event| context.progress.on(event);
        let runner = context.runner(&events)?;
        let refused = || "the input is not legal, so it is not saved";
        let input = runner
            .made_legal(input, None, &runner.cancelled())?
            .or_usage(refused)?;
        let folder = chosen
            .clone()
            .unwrap_or_else(|| tumble_formats::saved_folder(problem));
        // A package's saved tests are known by this prefix.
        let prefix = match problem.conventions.is_read_only {
            true => tumble_formats::failure_prefix(problem),
            false => "input-".into(),
        };
        let name = prefix + &input.hash()?.to_hex()[..8];
        if let Some(answer) = runner.answer_with_long_limit(&input, &runner.cancelled())? {
            tumble_formats::save_file(&folder, &format!("{name}.ans"), &answer)?;
        }
        let path = tumble_formats::save_file(&folder, &format!("{name}.in"), &input)?;
        let (shown, answer) = (escape_path(&path), path.with_extension("ans"));
        context.progress.note(&match answer.exists() {
            true => format!("saved {shown} as a test, with its answer"),
            false => format!(
                "saved {shown}; to have it checked, write its answer in {}",
                escape_path(answer)
            ),
        });
        Ok(Some(path))
    }
}

/// Drops what a problem says about tests that are not going to be run.
pub fn without_tests(mut problem: Problem) -> Problem {
    problem.report.remarks.clear();
    problem.unanswered.clear();
    problem
}

/// The program's two streams go to the judge's, as if it had been run by hand.
pub fn print(submission: &Submission, trial: &Trial, tier: Tier) -> Result<()> {
    let output = trial.output.bytes()?;
    match std::io::stdout().is_terminal() {
        true => report::print(&terminal::lines(&output))?,
        false => report::print_data(&output)?,
    }
    let _ = write!(
        anstream::stderr(),
        "{}{}",
        terminal::lines(&trial.stderr),
        terminal::usage(submission, trial, tier)
    );
    Ok(())
}
