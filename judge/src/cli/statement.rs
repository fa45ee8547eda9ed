//! `judge statement`

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use tumble_base::cache::write_atomically;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::escape_path;
use tumble_base::units::count;
use tumble_engine::event::Event;
use tumble_engine::runner::ProblemRunner;
use tumble_formats::ProblemSet;
use tumble_statement::{Browser, Sheet, Statement, page, samples};

use super::context::CommandContext;
use super::options::{MachineOptions, ProblemOption};
use super::status::Status;
use super::{contest, interrupt};
use crate::report::{self, json};

/// Turn statement.md into a page or a PDF; for a contest, a booklet
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge statement -p subarray --out subarray.html
  judge statement -p contest --out booklet.pdf      (needs Chromium or Chrome)")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemOption,
    /// The file to write, which ends in .html or .pdf
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    let shown = escape_path(&args.out);
    let browser = match args
        .out
        .extension()
        .map(|extension| extension.to_ascii_lowercase())
    {
        Some(extension) if extension == "html" => None,
        Some(extension) if extension == "pdf" => Some(Browser::find()?),
        _ => {
            return Err(Error::Usage(format!(
                "--out {shown} must end in .html or .pdf"
            )));
        }
    };
    let (contest, mut sheets, mut notes) =
        (contest::named_by(&args.problem)?, Vec::new(), Vec::new());
    match &contest {
        None => sheets.push(sheet(&args.problem, &args.machine, &mut notes)?),
        Some(contest) => {
            for (position, path) in contest.problems.iter().enumerate() {
                let own = sheet(&ProblemOption::of(path), &args.machine, &mut notes);
                let mut own = own.map_err(|error| contest::in_problem(path, error))?;
                own.label = Some(ProblemSet::label(position));
                sheets.push(own);
            }
        }
    }
    let page = page(contest.as_ref().map(|contest| &contest.name[..]), &sheets)?;
    let bytes = match browser {
        Some(browser) => browser.print(
            &page,
            &Path::new(".").join(args.out.with_file_name("")),
            &interrupt::token(),
        )?,
        None => page.into_bytes(),
    };
    write_atomically(&args.out, |file| file.write_all(&bytes))
        .or_usage(|| format!("cannot write {shown}"))?;
    match as_json {
        true => json::print(
            json!({ "out": args.out.to_string_lossy(), "problems": sheets.len(), "notes": notes }),
        )?,
        false => report::print(&format!(
            "wrote {shown}: {}\n",
            count(sheets.len(), "problem")
        ))?,
    }
    Ok(Status::Passed)
}

fn sheet(
    option: &ProblemOption,
    machine: &MachineOptions,
    notes: &mut Vec<String>,
) -> Result<Sheet> {
    let mut problem = option.load()?;
    let statement = Statement::of(&problem)?.ok_or_else(|| {
        Error::Usage(match problem.statement {
            None => format!(
                "{} has no statement.md; write one beside problem.toml",
                problem.place()
            ),
            Some(_) => format!(
                "the statement of {} is in LaTeX, and only Markdown can be turned into a page",
                problem.place()
            ),
        })
    })?;
    if !problem.parts.can_answer() && problem.parts.interactor.is_some() {
        tumble_formats::choose_reference(&mut problem, None);
    }
    let context = CommandContext::for_setting(problem, machine)?;
    let (problem, events) = (&context.session.problem, |event: Event| {
        context.progress.on(event)
    });
    for note in &statement.notes {
        notes.push(format!("{}: {note}", problem.place()));
        context.progress.note(&notes[notes.len() - 1]);
    }
    let samples = samples(ProblemRunner {
        remembers: true,
        ..context.runner(&events)?
    })?;
    context.progress.finish();
    Ok(Sheet::new(problem, &statement, samples))
}
