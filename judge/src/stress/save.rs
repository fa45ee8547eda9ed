//! Keeps a failing input as a test.

use std::path::{Path, PathBuf};

use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::evaluate::Evidence;
use crate::package::{self, SETTINGS_FILE};
use crate::problem::{Helper, Problem, Protocol};
use crate::store::write_atomically;
use crate::text::escape_path;
use crate::toml_file;

/// Gives the input's path, and the problem to name for `judge run` to use it. With no
/// answer there is no test, and only the input is kept.
pub fn save(
    problem: &Problem,
    folder: Option<&Path>,
    evidence: &Evidence,
) -> Result<(PathBuf, Option<PathBuf>)> {
    if folder.is_none() {
        package::require_room_for_tests(problem, "--save DIR")?;
    }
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
    let empty = problem.parts.can_decide_alone().then(Blob::default);
    let Some(answer) = evidence.answer.as_ref().or(empty.as_ref()) else {
        return Ok((write(format!("failure-{name}.txt"), &evidence.input)?, None));
    };
    write(format!("failure-{name}.ans"), answer)?;
    let input = write(format!("failure-{name}.in"), &evidence.input)?;

    // No problem.toml can say all that a package does.
    if problem.is_imported {
        return Ok((input, None));
    }
    // A folder of bare tests has nowhere to keep the flags that these need.
    let is_bare = problem
        .folder
        .as_ref()
        .is_some_and(|own| !own.join(SETTINGS_FILE).exists());
    let needs_own_settings = is_bare
        && (folder.join(SETTINGS_FILE).exists()
            || is_new && settings(problem) != settings(&Problem::new(problem.id.clone(), None)));
    let searched = problem.folder.as_ref().unwrap_or(&testcases).canonicalize();
    if !needs_own_settings
        && searched
            .is_ok_and(|searched| folder.canonicalize().is_ok_and(|f| f.starts_with(searched)))
    {
        return Ok((input, Some(problem.id.clone().into())));
    }
    if is_new {
        write(SETTINGS_FILE.into(), &settings(problem).into())?;
    }
    Ok((input, Some(folder.clone())))
}

/// Makes a folder of its own judge as the problem did.
fn settings(problem: &Problem) -> String {
    let mib = |bytes: u64| Some((bytes as f64 / crate::units::MIB as f64).into());
    let file = |name: &Option<PathBuf>| Some(name.as_ref()?.to_str()?.into());
    let path = |helper: &Helper| std::path::absolute(&helper.program).ok();
    let checker = problem.parts.checkers.first().and_then(path);
    let is_icpc = problem.parts.protocol == Protocol::Icpc;
    toml_file::lines([
        (
            "name",
            Some(format!("Failures on {}", problem.title).into()),
        ),
        (
            "model",
            problem
                .parts
                .model
                .as_ref()
                .map(|named| named.name.clone().into()),
        ),
        ("time_limit", Some(problem.limits.cpu.as_secs_f64().into())),
        ("memory_limit", mib(problem.limits.memory_bytes)),
        ("output_limit", mib(problem.limits.output_bytes)),
        (
            "checker",
            file(&checker).or(Some(problem.checker.mode.to_string().into())),
        ),
        (
            "interactor",
            file(&problem.parts.interactor.as_ref().and_then(path)),
        ),
        (
            "passes",
            Some(problem.conduct.passes)
                .filter(|passes| *passes > 1)
                .map(Into::into),
        ),
        ("checker_protocol", is_icpc.then(|| "icpc".into())),
        (
            "ignore_case",
            problem.checker.ignore_case.then_some(true.into()),
        ),
        ("reads", file(&problem.reads)),
        ("writes", file(&problem.writes)),
    ])
}
