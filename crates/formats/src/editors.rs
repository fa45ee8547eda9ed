//! Reads the tests that editors' plug-ins keep for a source in one file: cph's and CompetiTest's.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use tumble_base::blob::Data;
use tumble_base::error::{Context, Result};
use tumble_base::text::escape_path;
use tumble_base::units::MIB;
use tumble_engine::problem::{BareInputs, Problem, Recipe, Test};

const LARGEST_FILE: u64 = 256 * MIB;
const CPH_FOLDER: &str = ".cph";
const COMPETITEST_EXTENSION: &str = "testcases";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CphProblem {
    tests: Vec<SavedTest>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    /// The user made the problem by hand, so its limits are cph's placeholders.
    #[serde(default)]
    local: bool,
    #[serde(default)]
    interactive: bool,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct SavedTest {
    input: String,
    output: String,
}

/// Lists the files of tests in a folder, each with the stem of its source.
pub fn files_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = |folder: &Path| {
        Path::new(".")
            .join(folder)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
    };
    let of_cph = entries(&folder.join(CPH_FOLDER)).filter_map(|entry| {
        // The name ends in a hash of the source's path, so a folder that was moved has several.
        let name = entry.file_name().into_string().ok()?;
        let source = name
            .strip_prefix('.')?
            .strip_suffix(".prob")?
            .rsplit_once('_')?
            .0;
        let stem = Path::new(source).file_stem()?.to_str()?.to_owned();
        Some((
            entry.metadata().ok()?.modified().ok()?,
            stem,
            folder.join(CPH_FOLDER).join(&name),
        ))
    });
    let mut of_cph: Vec<_> = of_cph.collect();
    of_cph.sort_by(|a, b| (&a.1, b.0).cmp(&(&b.1, a.0)));
    of_cph.dedup_by(|later, newest| later.1 == newest.1);
    let of_competitest = entries(folder).filter_map(|entry| {
        let path = folder.join(entry.file_name());
        let is_own = path.extension()? == COMPETITEST_EXTENSION && path.is_file();
        Some((path.file_stem()?.to_str()?.to_owned(), path)).filter(|_| is_own)
    });
    of_cph
        .into_iter()
        .map(|one| (one.1, one.2))
        .chain(of_competitest)
        .collect()
}

pub fn add_tests(problem: &mut Problem, file: &Path) -> Result<()> {
    let damaged = || {
        format!(
            "cannot read the tests in {}; save them again in the editor, or delete the file",
            escape_path(file)
        )
    };
    let (editor, tests) = match file.extension() == Some(COMPETITEST_EXTENSION.as_ref()) {
        true => (
            "competitest",
            of_competitest(&Data::File(file.into()).read_whole(LARGEST_FILE)?).or_usage(damaged)?,
        ),
        false => {
            let saved = serde_json::from_slice(&Data::File(file.into()).read_clean(LARGEST_FILE)?)
                .or_usage(damaged)?;
            (
                "cph",
                (1..)
                    .zip(of_cph(problem, saved, &escape_path(file)))
                    .collect(),
            )
        }
    };
    let data = |text: String| Data::Memory(tumble_base::text::end_last_line(text.into()).into());
    for (number, SavedTest { input, output }) in tests {
        let name = format!("{editor}/{number}");
        let (list, test) = match (output.trim(), problem.conventions.bare_inputs) {
            // A new test starts out blank.
            ("", _) if input.trim().is_empty() => continue,
            ("", BareInputs::Apart) => (
                &mut problem.unanswered,
                Test::new(name, Some(Recipe::Fixed(data(input), None)), None),
            ),
            ("", _) => (
                &mut problem.tests,
                Test::new(name, Some(Recipe::Fixed(data(input), None)), None),
            ),
            _ => (
                &mut problem.tests,
                Test::new(name, None, Some((data(input), data(output)))),
            ),
        };
        list.push(test);
    }
    Ok(())
}

fn of_cph(problem: &mut Problem, saved: CphProblem, file: &str) -> Vec<SavedTest> {
    if !saved.local {
        let cpu = saved.time_limit.filter(|ms| (1.0..1e9).contains(ms));
        let memory = saved.memory_limit.filter(|mb| (1.0..1e6).contains(mb));
        problem.limits.replace(
            cpu.map(|ms| Duration::from_secs_f64(ms / 1e3)),
            memory.map(|mb| mb as u64 * MIB),
            None,
        );
    }
    if saved
        .custom_checker_path
        .is_some_and(|path| !path.trim().is_empty())
    {
        problem.report.unchecked.push(format!("the checker that {file} names, since cph calls checkers in its own way; give one with --checker"));
    }
    if saved.interactive {
        problem.report.remarks.push(format!(
            "the problem in {file} is interactive, so its samples are not tests"
        ));
        return Vec::new();
    }
    saved.tests
}

/// The file is a Lua table in MessagePack. It is a list if its tests are numbered from 1, and else a map.
fn of_competitest(mut bytes: &[u8]) -> Result<Vec<(u64, SavedTest)>, String> {
    use rmpv::Value;
    let table = rmpv::decode::read_value_with_max_depth(&mut bytes, 16)
        .map_err(|cause| cause.to_string())?;
    let entries: Vec<(Value, Value)> = match table {
        Value::Map(entries) => entries,
        Value::Array(tests) => (1_u64..).map(Value::from).zip(tests).collect(),
        _ => return Err("it holds no table".into()),
    };
    let test = |(number, fields): &(Value, Value)| {
        let text =
            |key: &str| String::from_utf8_lossy(fields[key].as_slice().unwrap_or_default()).into();
        Some((
            number.as_u64()?,
            SavedTest {
                input: text("input"),
                output: text("output"),
            },
        ))
    };
    let mut tests: Vec<_> = entries
        .iter()
        .map(test)
        .collect::<Option<_>>()
        .ok_or("its tests have no numbers")?;
    tests.sort_by_key(|test| test.0);
    Ok(tests)
}
