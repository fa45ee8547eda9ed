//! Writes the tests' files.

use std::collections::BTreeMap;

use serde_json::json;
use tumble_base::blob::{Blob, Cleaning};
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::portable_name;
use tumble_base::units::count;
use tumble_compare::Mode;
use tumble_engine::problem::{Probe, Test};

use crate::format::Format;
use crate::layout::{SAMPLE, numbered};
use crate::package::Package;
use crate::scoring::Folder;
use crate::yaml;

/// A test that is in several folders is written in the first, and the others link to it.
pub fn write(package: &Package, folders: &[Folder]) -> Result<()> {
    let mut places: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for Folder {
        name: folder,
        tests,
    } in folders
    {
        for (number, &test) in (1..).zip(*tests) {
            let own = package.problem.tests[test]
                .name
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .replace('.', "_");
            let mut name = numbered(number, tests.len(), &own);
            if own.bytes().all(|byte| byte.is_ascii_digit()) {
                name.truncate(name.find('-').unwrap_or(name.len()));
            }
            places
                .entry(test)
                .or_default()
                .push(format!("data/{folder}/{name}"));
        }
    }
    let (runner, places) = (package.runner, Vec::from_iter(places));
    runner.executor.map(&places, |(test, places)| {
        write_test(package, &package.problem.tests[*test], places)
    })?;
    write_probes(package)
}

fn write_test(package: &Package, test: &Test, places: &[String]) -> Result<()> {
    let (runner, first) = (package.runner, &places[0]);
    runner.progress(&|| format!("exporting {}", test.name));
    let (input, answer) = files_of(package, test)?;
    let check = || runner.fault_in(&input, Some(test), &runner.cancelled());
    let key = runner.legality_key(test, &input)?.with("exported");
    if let Some(fault) = runner.remembered(&key, Option::is_none, check)? {
        return Err(Error::Usage(format!(
            "test {} is illegal, so mend or remove it: {fault}",
            test.name
        )));
    }
    package.write(&format!("{first}.in"), input)?;
    package.write(&format!("{first}.ans"), answer)?;
    for place in &places[1..] {
        for extension in ["in", "ans"] {
            package.link(
                &format!("{place}.{extension}"),
                &format!("{first}.{extension}"),
            )?;
        }
    }
    match (runner.command_of(test), package.format.is_legacy()) {
        (Some(command), true) => package.write(&format!("{first}.desc"), command + "\n")?,
        (Some(command), false) => package.write(
            &format!("{first}.yaml"),
            yaml::document([("description", json!(command))]),
        )?,
        (None, _) => {}
    }
    if let Some(name) = package
        .problem
        .reads
        .as_ref()
        .filter(|_| package.format == Format::Icpc)
    {
        for place in places {
            package.link(
                &format!("{place}.files/{}", name.display()),
                &format!("{first}.in"),
            )?;
        }
    }
    if first.starts_with(&format!("data/{SAMPLE}/")) && runner.rules.is_dialogue() {
        write_dialogue(package, test, first)?;
    }
    Ok(())
}

/// Other judges take files as they are, so this returns them as Tumble cleans them.
fn files_of(package: &Package, test: &Test) -> Result<(Blob, Blob)> {
    let (runner, problem) = (package.runner, package.problem);
    let (input, answer) = runner.open(test, false, &runner.cancelled())?;
    let answer = answer.or(problem.parts.can_decide_alone().then(Blob::default));
    let answer = answer.ok_or_else(|| {
        Error::Usage(format!("test {} has no answer; set `reference`", test.name))
    })?;
    if problem.exact_bytes {
        return Ok((input, answer));
    }
    let answer = match problem.checker.mode == Mode::Exact && !problem.parts.can_decide_alone() {
        true => answer,
        false => answer
            .cleaned(Cleaning::Full)
            .or_usage(|| "cannot read an answer")?
            .with_last_line_ended()?,
    };
    Ok((input.with_last_line_ended()?, answer))
}

fn write_dialogue(package: &Package, test: &Test, place: &str) -> Result<()> {
    if package.problem.parts.interactor.is_none() && package.format.is_legacy() {
        return Ok(());
    }
    let transcript = tumble_statement::transcript(package.runner, test)?.to_vec()?;
    // Contestants would otherwise download the interactor's secret input.
    for (mark, extension) in [(b"<", "in"), (b">", "ans")]
        .into_iter()
        .filter(|_| package.format == Format::Icpc)
    {
        let said = transcript
            .split_inclusive(|byte| *byte == b'\n')
            .filter_map(|line| line.strip_prefix(mark));
        package.write(
            &format!("{place}.{extension}.download"),
            said.collect::<Vec<_>>().concat(),
        )?;
    }
    package.write(&format!("{place}.interaction"), transcript)
}

/// Writes the tests of the validator and the checker.
fn write_probes(package: &Package) -> Result<()> {
    let mut left_out = 0;
    for (number, probe) in (1..).zip(&package.problem.probes) {
        let name = probe.test.name.rsplit('/').next().unwrap_or_default();
        let name = portable_name(&format!("{number}-{name}").replace('.', "_"));
        left_out += usize::from(package.format.is_legacy() || !write_probe(package, probe, &name)?);
    }
    if left_out > 0 {
        package.lacks(format!(
            "{} of the validator or the checker: the format has no place for these",
            count(left_out, "test")
        ));
    }
    Ok(())
}

/// Returns whether the format can hold it.
fn write_probe(
    package: &Package,
    Probe {
        test,
        output,
        is_valid,
    }: &Probe,
    name: &str,
) -> Result<bool> {
    let (runner, problem) = (package.runner, package.problem);
    if test.extras.validator_arguments != problem.usual_extras.validator_arguments {
        return Ok(false);
    }
    let Some(output) = output else {
        let input = runner.input_file(test)?.filter(|_| !is_valid);
        let written = input.map(|input| {
            package.write(
                &format!("data/invalid_input/{name}.in"),
                input.open(Cleaning::None)?,
            )
        });
        return Ok(written.transpose()?.is_some());
    };
    let (input, answer) = files_of(package, test)?;
    if runner.rules.is_dialogue()
        || runner
            .fault_in(&input, Some(test), &runner.cancelled())?
            .is_some()
    {
        return Ok(false);
    }
    let folder = if *is_valid {
        "valid_output"
    } else {
        "invalid_output"
    };
    for (extension, content) in [
        ("in", input),
        ("ans", answer),
        ("out", output.open(Cleaning::None)?),
    ] {
        package.write(&format!("data/{folder}/{name}.{extension}"), content)?;
    }
    let flags = crate::checkers::default_flags(problem).unwrap_or_default();
    if !flags.is_empty() {
        package.write(
            &format!("data/{folder}/{name}.yaml"),
            yaml::document([("output_validator_args", json!(flags))]),
        )?;
    }
    Ok(true)
}
