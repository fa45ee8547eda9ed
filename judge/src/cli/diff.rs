//! `judge diff`

use std::path::PathBuf;

use serde_json::json;
use tumble_base::blob::Data;
use tumble_base::error::{Context, Error, Result};
use tumble_engine::evaluate::judge_text;
use tumble_engine::problem::Problem;

use super::options::CheckOptions;
use super::status::Status;
use crate::report::{self, json, terminal};

/// Compare an output that you already have with its answer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge diff 1.ans mine.txt --checker float:1e-6")]
pub struct Args {
    /// The file with the correct answer
    answer: PathBuf,
    /// The file with the output to check
    output: PathBuf,
    #[command(flatten)]
    check: CheckOptions,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    let mut problem = Problem::new(String::new(), None);
    args.check.settings()?.apply(&mut problem);
    if problem.parts.can_decide_alone() {
        return Err(Error::Usage(
            "a checker program needs the input too; use `judge run`".into(),
        ));
    }
    // The output is cleaned like the answer, since a shell or editor may have altered it too.
    let answer = &problem.open_answer(&Data::File(args.answer))?;
    let output = &problem.open_answer(&Data::File(args.output))?;
    let reading = || "cannot read the files";
    let difference = problem.checker.compare(answer, output).or_judge(reading)?;
    let (verdict, message) = judge_text(difference, answer, output).or_judge(reading)?;
    let hint = difference
        .and_then(|found| tumble_compare::hint(problem.checker, answer, output, found).ok()?);
    let hint = hint.map(|hint| hint.text);
    if as_json {
        json::print(json!({ "verdict": verdict, "message": message, "hint": hint }))?;
    } else {
        let compared = (answer, output, difference);
        report::print(&terminal::comparison(
            verdict,
            &message,
            compared,
            hint.as_deref(),
        ))?;
    }
    Ok(Status::of(difference.is_none()))
}
