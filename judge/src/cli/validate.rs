//! `judge validate`

use std::path::PathBuf;

use serde_json::json;

use super::Status;
use super::options::{ProblemOption, input_file};
use crate::error::Result;
use crate::package;
use crate::report::{self, json};
use crate::text::{escape, escape_path};

/// Check that inputs are legal: the exact format, and all that the statement promises
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge validate tests/*.in -p dicey-maze")]
pub struct Args {
    /// Inputs; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    problem: ProblemOption,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    let model = package::load_recipes(args.problem.path())?.model("validate inputs")?;
    let (mut results, mut all_legal) = (Vec::new(), true);
    for file in &args.files {
        let input = input_file(file)?;
        let fault = model.validate(&input).err();
        all_legal &= fault.is_none();
        if as_json {
            let (line, cause) = fault.map(|fault| (fault.line, fault.cause)).unzip();
            let path = file.to_string_lossy();
            results.push(
                json!({ "path": path, "legal": line.is_none(), "line": line, "message": cause }),
            );
            continue;
        }
        let name = escape_path(file);
        report::print(&match fault {
            Some(fault) => format!("{name}: illegal: {}\n", escape(fault.to_string())),
            None => format!("{name}: legal, {}\n", model.summary(&input)),
        })?;
    }
    if as_json {
        json::print(json!({ "files": results }))?;
    }
    Ok(Status::of(all_legal))
}
