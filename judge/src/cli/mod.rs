//! The command line. It parses the flags, runs one command, and picks the exit code.

mod building;
mod completions;
mod contest;
mod context;
mod destination;
mod diff;
mod doctor;
mod environment;
mod export;
mod generate;
mod grade;
mod harden;
mod interrupt;
mod list;
mod manual;
mod new;
mod options;
mod overrides;
mod random;
mod run;
mod show;
mod spec;
mod statement;
mod status;
mod stress;
mod trying;
mod validate;
mod verify;
mod watch;
mod worker;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tumble_base::error::{Error, Result};

use self::status::{Status, report_error};

/// A local judge for competitive programming.
#[derive(Parser)]
#[command(name = "judge", bin_name = "judge", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
    /// Print one JSON document on standard output, and nothing else there
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  judge run mine.cpp -p dicey-maze       judge on a bundled problem
  judge run mine.py -p tests/            judge on a folder of .in and .ans files
  judge stress a.cpp --reference b.py    find a small input that it fails, starting from the samples
  judge stress mine.cpp -p dicey-maze    find the smallest board that it fails
  judge stress fast.cpp --reference brute.py --spec 'n: 1..2e5; a[n]: -1e9..1e9'
  judge grade class.zip -p dicey-maze    grade a class, with a scoreboard and feedback

Exit codes: 0 passed, 1 failed, 2 bad usage or problem, 3 judge error";

#[derive(Subcommand)]
enum CliCommand {
    Run(run::Args),
    Stress(stress::StressArgs),
    Shrink(stress::ShrinkArgs),
    Spec(spec::Args),
    Gen(generate::Args),
    Validate(validate::Args),
    Show(show::Args),
    Verify(verify::Args),
    Harden(harden::Args),
    Statement(statement::Args),
    Export(export::Args),
    Grade(grade::Args),
    Worker(worker::Args),
    New(new::Args),
    Diff(diff::Args),
    /// List the bundled problems and the languages
    #[command(after_help = "Example:\n  judge list")]
    List,
    Doctor(doctor::Args),
    Completions(completions::Args),
    /// Print the manual page
    #[command(after_help = "Example:\n  judge manual > ~/.local/share/man/man1/judge.1")]
    Manual,
}

pub fn main() -> ExitCode {
    if let Err(error) = refuse_stray_url() {
        return ExitCode::from(report_error(error, false) as u8);
    }
    let Cli { command, json } = Cli::parse();
    // A panic must be reported as a judge error, and never look like a verdict.
    let caught = std::panic::catch_unwind(|| dispatch(command, json));
    let result = caught
        .unwrap_or_else(|_| Err(Error::Judge("the judge has a bug; please report it".into())));
    ExitCode::from(result.unwrap_or_else(|error| report_error(error, json)) as u8)
}

/// Refuses a queue's URL that does not follow `--queue`. Any other error message about the argument
/// would print the password in it.
fn refuse_stray_url() -> Result<()> {
    let words: Vec<String> = std::env::args_os()
        .map(|word| word.to_string_lossy().into())
        .take_while(|word| word != "--")
        .collect();
    let is_url = |word: &str| {
        ["redis", "valkey"]
            .iter()
            .any(|scheme| word.starts_with(scheme) && word.contains("://"))
    };
    match words
        .windows(2)
        .any(|pair| is_url(&pair[1]) && pair[0] != "--queue")
    {
        true => Err(Error::Usage(
            "a queue's URL must follow --queue, or be in TUMBLE_QUEUE".into(),
        )),
        false => Ok(()),
    }
}

fn dispatch(command: CliCommand, json: bool) -> Result<Status> {
    environment::start_logging()?;
    match command {
        CliCommand::Run(args) => run::run(args, json),
        CliCommand::Stress(args) => stress::stress(args, json),
        CliCommand::Shrink(args) => stress::shrink(args, json),
        CliCommand::Spec(args) => spec::run(args, json),
        CliCommand::Gen(args) => generate::run(args, json),
        CliCommand::Validate(args) => validate::run(args, json),
        CliCommand::Show(args) => show::run(args, json),
        CliCommand::Verify(args) => verify::run(args, json),
        CliCommand::Harden(args) => harden::run(args, json),
        CliCommand::Statement(args) => statement::run(args, json),
        CliCommand::Export(args) => export::run(args, json),
        CliCommand::Grade(args) => grade::run(args, json),
        CliCommand::Worker(args) => worker::run(args, json),
        CliCommand::Diff(args) => diff::run(args, json),
        CliCommand::New(args) => new::run(args, json),
        CliCommand::List => list::run(json),
        CliCommand::Doctor(args) => doctor::run(args, json),
        CliCommand::Completions(args) => completions::run(args, Cli::command(), json),
        CliCommand::Manual => manual::run(Cli::command(), json),
    }
}
