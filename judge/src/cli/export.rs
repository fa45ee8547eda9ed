//! `judge export`

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use tumble_base::error::{Error, Result};
use tumble_base::text::{escape_lines, escape_path};
use tumble_base::units::count;
use tumble_engine::event::Event;
use tumble_export::{
    ContestProblem, Draft, Exported, Format, Request, export, package_name, require_exportable,
};
use tumble_formats::ProblemSet;

use super::context::CommandContext;
use super::options::{MachineOptions, ProblemOption};
use super::status::Status;
use super::{contest, interrupt};
use crate::report::terminal::Progress;
use crate::report::{self, json};

/// Write a problem or a contest as packages for another judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge export -p subarray --format domjudge --out subarray.zip
  judge export -p contest --format icpc --out packages")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemOption,
    /// icpc is version 2025-09; Kattis's problemtools reads icpc-legacy
    #[arg(long, value_parser = format_parser())]
    format: Format,
    /// A zip if this ends in .zip, and otherwise a folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Leave the points out, for a judge that has no scoring, such as BAPCtools
    #[arg(long)]
    pass_fail: bool,
    /// Replace an earlier export even if it has been changed since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    machine: MachineOptions,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let named = |name: String| Format::ALL.into_iter().find(|format| format.name() == name);
    PossibleValuesParser::new(Format::ALL.map(Format::name))
        .try_map(move |name| named(name).ok_or("no such format"))
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    interrupt::catch()?;
    let contest = contest::named_by(&args.problem)?;
    let draft = Draft::new(&args.out, args.format, args.force)?;
    if draft.would_replace(args.problem.path()) {
        return Err(Error::Usage(format!(
            "--out {} would replace the problem itself; name another",
            escape_path(&args.out)
        )));
    }
    let mut packages: Vec<(&Path, String, Exported)> = Vec::new();
    match &contest {
        None => {
            let name = args
                .out
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            packages.push((
                args.problem.path(),
                name.clone(),
                export_one(&args, &args.problem, &draft.folder())?,
            ));
            draft.finish(&interrupt::token())?;
            if args.format != Format::Domjudge && package_name(&name) != name {
                let advice = format!(
                    "a package's name must have only a-z and 0-9, as in {}; rename it before you upload it",
                    package_name(&name)
                );
                Progress::quiet().note(&advice);
            }
        }
        Some(contest) => {
            let mut listed: Vec<ContestProblem> = Vec::new();
            for (position, path) in contest.problems.iter().enumerate() {
                let (label, file) = (
                    ProblemSet::label(position),
                    path.file_name().unwrap_or_default().to_string_lossy(),
                );
                let mut name = package_name(file.trim_end_matches(".zip"));
                while listed.iter().any(|other| other.name == name) {
                    name += &label.to_lowercase();
                }
                let exported =
                    export_one(&args, &ProblemOption::of(path), &draft.folder().join(&name));
                let exported = exported.map_err(|error| contest::in_problem(path, error))?;
                listed.push(ContestProblem {
                    name: name.clone(),
                    label,
                    title: exported.title.clone(),
                });
                packages.push((path, name, exported));
            }
            draft.finish_contest(&listed, &interrupt::token())?;
        }
    }
    if as_json {
        let each = packages.iter().map(|(path, name, one)| {
            json!({ "problem": path.to_string_lossy(), "name": name, "tests": one.tests, "examples": one.examples, "not_exported": one.not_exported })
        });
        json::print(
            json!({ "format": args.format.name(), "out": args.out.to_string_lossy(), "problems": Vec::from_iter(each) }),
        )?;
    } else {
        let each = packages.iter().map(|(_, name, one)| {
            let lacking = one
                .not_exported
                .iter()
                .map(|what| format!("  not exported: {}\n", escape_lines(what)));
            format!(
                "{}: {}, {}\n{}",
                escape_path(name),
                count(one.tests, "test"),
                count(one.examples, "example"),
                String::from_iter(lacking)
            )
        });
        report::print(&format!(
            "{}wrote {} as {}\n",
            String::from_iter(each),
            escape_path(&args.out),
            args.format.name()
        ))?;
    }
    Ok(Status::Passed)
}

fn export_one(args: &Args, option: &ProblemOption, folder: &Path) -> Result<Exported> {
    let mut problem = option.load()?;
    require_exportable(&problem)?;
    if !problem.parts.can_answer() && problem.parts.interactor.is_some() {
        tumble_formats::choose_reference(&mut problem, None);
    }
    let context = CommandContext::for_exporting(problem, &args.machine)?;
    let events = |event: Event| context.progress.on(event);
    let exported = export(
        context.runner(&events)?,
        Request {
            format: args.format,
            is_pass_fail: args.pass_fail,
        },
        folder,
    );
    context.progress.finish();
    exported
}
