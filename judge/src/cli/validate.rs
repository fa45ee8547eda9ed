//! `judge validate`

use std::path::PathBuf;

use serde_json::json;

use super::Status;
use super::options::{MachineOptions, ProblemOption, input_file};
use super::parts::FormatOptions;
use super::setup::Setup;
use crate::blob::Blob;
use crate::error::Result;
use crate::event::Event;
use crate::interrupt;
use crate::report::{self, json};
use crate::text::{escape, escape_path};
use crate::{package, units};

/// A summary reads the input again, which would double the wait for a large one.
const LARGEST_SUMMARISED: u64 = units::MIB;

/// Check that inputs are legal: the exact format, and all that the statement promises
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge validate tests/*.in -p dicey-maze")]
pub struct Args {
    /// Inputs; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    format: FormatOptions,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    let mut problem = package::load_recipes(args.problem.path())?;
    args.format.apply(&mut problem)?;
    if !problem.parts.can_validate() {
        return Err(problem.lacks("spec or validator", "--spec or --validator"));
    }
    let setup = Setup::for_setting(problem, &args.machine)?;
    let (parts, watcher) = (&setup.problem.parts, &setup.watcher);
    let events = |event: Event| watcher.on(event);
    let bench = setup.bench(&events)?;
    for missing in bench.missing_validators() {
        watcher.on(Event::Warning(&format!("not checked: {missing}")));
    }
    if !bench.can_validate() {
        return Err(setup
            .problem
            .lacks("validator that can be run here", "--spec or --validator"));
    }
    let (mut results, mut all_legal) = (Vec::new(), true);
    for file in &args.files {
        let input = Blob::from(input_file(file)?);
        let fault = setup
            .bench(&events)?
            .fault_in(&input, None, &interrupt::requested)?;
        all_legal &= fault.is_none();
        if as_json {
            let path = file.to_string_lossy();
            results.push(json!({ "path": path, "legal": fault.is_none(), "message": fault }));
            continue;
        }
        let result = match (
            fault,
            parts
                .structure()
                .filter(|_| input.len() <= LARGEST_SUMMARISED),
        ) {
            (Some(fault), _) => format!("illegal: {fault}"),
            (None, Some(inputs)) => format!("legal, {}", escape(inputs.summary(&input.bytes()?))),
            (None, None) => format!("legal, {}", units::size(input.len())),
        };
        watcher.aside(|| report::print(&format!("{}: {result}\n", escape_path(file))))?;
    }
    watcher.finish();
    if as_json {
        json::print(json!({ "files": results }))?;
    }
    Ok(Status::of(all_legal))
}
