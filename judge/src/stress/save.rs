//! Keeps a failing input as a test.

use std::path::{Path, PathBuf};

use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::evaluate::{Evidence, Rules};
use crate::package::{self, SETTINGS_FILE};
use crate::problem::Problem;
use crate::store::write_atomically;
use crate::text::escape_path;

/// Gives the input's path, and the problem to name for `judge run` to use it.
pub fn save(
    problem: &Problem,
    rules: &Rules,
    folder: Option<&Path>,
    evidence: &Evidence,
) -> Result<(PathBuf, PathBuf)> {
    let testcases = package::testcases_folder(problem);
    let folder = &folder.map_or_else(|| testcases.join("saved"), Path::to_owned);
    let is_new = folder
        .read_dir()
        .map_or(true, |mut entries| entries.next().is_none());
    let write = |name: String, blob: &Blob| {
        let path = folder.join(name);
        write_atomically(&path, |file| blob.write_to(file))
            .or_usage(|| format!("cannot save {}", escape_path(&path)))
            .map(|()| path)
    };
    // Named by content, so that saving again neither overwrites nor repeats a test.
    let name = &evidence.input.hash()?.to_hex()[..8];
    // The answer first: an input without one would stop every later run.
    write(format!("failure-{name}.ans"), &evidence.answer)?;
    let input = write(format!("failure-{name}.in"), &evidence.input)?;

    let searched = problem.folder.as_ref().unwrap_or(&testcases).canonicalize();
    if searched.is_ok_and(|searched| folder.canonicalize().is_ok_and(|f| f.starts_with(searched))) {
        return Ok((input, problem.id.clone().into()));
    }
    if is_new {
        write(SETTINGS_FILE.into(), &settings(problem, rules).into())?;
    }
    Ok((input, folder.clone()))
}

/// Makes a folder of its own judge as the problem did.
fn settings(problem: &Problem, rules: &Rules) -> String {
    let mib = |bytes: u64| bytes as f64 / crate::units::MIB as f64;
    let keys: [(&str, Option<toml::Value>); 7] = [
        (
            "name",
            Some(format!("Failures on {}", problem.title).into()),
        ),
        (
            "model",
            problem
                .model
                .as_ref()
                .map(|named| named.name.clone().into()),
        ),
        ("time_limit", Some(rules.limits.cpu.as_secs_f64().into())),
        ("memory_limit", Some(mib(rules.limits.memory_bytes).into())),
        ("output_limit", Some(mib(rules.limits.output_bytes).into())),
        ("checker", Some(rules.checker.mode.to_string().into())),
        (
            "ignore_case",
            rules.checker.ignore_case.then_some(true.into()),
        ),
    ];
    let lines = keys
        .into_iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
    lines.collect()
}
