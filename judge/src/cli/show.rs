//! `judge show`

use std::path::{Path, PathBuf};

use serde_json::json;
use tumble_base::blob::Blob;
use tumble_base::cache::write_atomically;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::{escape, escape_path, shell_word};
use tumble_base::units::{MIB, count};
use tumble_engine::problem::Problem;

use super::list::problem_json;
use super::options::{ProblemOption, read_input};
use super::status::{Status, report_error};
use crate::report::{self, json, terminal};

/// Show the statement and limits, or draw an input and its answer
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge show -p dicey-maze
  judge show failing.in -p dicey-maze --board 17 --svg maze.svg")]
pub struct Args {
    /// An input to draw; - is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOption,
    /// Draw only this board, counted from 1
    #[arg(long, value_name = "N")]
    board: Option<std::num::NonZeroUsize>,
    /// Draw an SVG image, to this file or else to standard output
    #[arg(long, value_name = "OUT.svg")]
    svg: Option<Option<PathBuf>>,
}

pub fn run(mut args: Args, as_json: bool) -> Result<Status> {
    if args.file.is_none() {
        // In `show --svg maze.in` the name is the input's, which must not be overwritten.
        args.file = args
            .svg
            .as_mut()
            .and_then(|name| name.take_if(|name| !is_image(name)));
    }
    match &args.file {
        Some(file) => draw(&args, file, as_json),
        None if args.svg.is_none() && args.board.is_none() => {
            describe(&args.problem.load()?, as_json)
        }
        None => Err(Error::Usage(
            "name the input to draw, as in `judge show 1.in`".into(),
        )),
    }
}

fn is_image(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
}

fn describe(problem: &Problem, as_json: bool) -> Result<Status> {
    if problem.statement.is_none() {
        problem.require_tests()?;
    }
    let statement = problem
        .statement
        .as_ref()
        .map(|data| data.read_clean(16 * MIB))
        .transpose()?;
    if as_json {
        let mut document = problem_json(problem);
        document["statement"] = json!(statement.as_deref().map(String::from_utf8_lossy));
        json::print(document)?;
    } else {
        report::print(&terminal::statement(problem, statement.as_deref()))?;
    }
    Ok(Status::Passed)
}

fn draw(args: &Args, file: &Path, as_json: bool) -> Result<Status> {
    let problem = args.problem.load_recipes()?;
    let model = problem.parts.model().ok_or_else(|| {
        Error::Usage(match args.problem.problem {
            None => "only the dice problems have pictures; name one with -p".into(),
            Some(_) => format!(
                "{} has no pictures, as only the dice problems do; to see a solution's answer to this input, use `judge run SOLUTION --input {}`",
                problem.place(),
                shell_word(file)
            ),
        })
    })?;
    let (name, mut input) = (escape_path(file), read_input(file)?);
    if let Some(number) = args.board.filter(|_| model.solve(&input).is_ok()) {
        let cases = model.cases(&input);
        let case = cases.get(number.get() - 1);
        let missing = || Error::Usage(format!("{name} has only {}", count(cases.len(), "board")));
        input = case.ok_or_else(missing)?.alone.clone().into();
    }
    let answer = match model.solve(&input) {
        Ok(answer) => answer,
        Err(fault) => {
            report_error(
                Error::Usage(format!("{name}: {}", escape(fault.to_string()))),
                as_json,
            );
            return Ok(Status::Failed);
        }
    };
    let image = args.svg.as_ref().map(|_| model.draw_svg(&input));
    if let (Some(Some(out)), Some(image)) = (&args.svg, &image) {
        if out.exists() && !is_image(out) {
            let out = escape_path(out);
            return Err(Error::Usage(format!(
                "{out} exists and would be overwritten; give a name ending in .svg"
            )));
        }
        write_atomically(out, |file| Blob::from(image.as_str()).write_to(file))
            .or_usage(|| format!("cannot write {}", escape_path(out)))?;
    }
    match (&args.svg, image) {
        (_, image) if as_json => {
            let drawn = terminal::pictures(&model.draw(&input));
            let picture = anstream::adapter::strip_str(&drawn).to_string();
            json::print(json!({ "answer": answer, "picture": picture, "svg": image }))
        }
        (Some(Some(out)), _) => report::print(&format!("wrote {}\n", escape_path(out))),
        (_, Some(image)) => report::print_data(image.as_bytes()),
        (_, None) => report::print(&terminal::pictures(&model.draw(&input))),
    }?;
    Ok(Status::Passed)
}
