//! Writes the settings that flags gave to a `problem.toml`.

use std::io::Write;
use std::path::{Path, PathBuf};

use toml::Value;
use toml_edit::{DocumentMut, Item, Table};
use tumble_base::blob::Data;
use tumble_base::cache::write_atomically;
use tumble_base::error::{Context, Result};
use tumble_base::text::escape_path;
use tumble_base::toml_file;
use tumble_base::units::MIB;
use tumble_engine::problem::{Helper, Problem, Protocol};

use super::contest::plain_name;
use super::markers::SETTINGS_FILE;

pub type Keys = Vec<(&'static str, Value)>;

/// Returns the keys that make a folder judge as `problem` does. Paths within `folder` are relative to it.
pub fn keys(problem: &Problem, folder: &Path) -> Keys {
    let (mib, own) = (
        |bytes: u64| Some((bytes as f64 / MIB as f64).into()),
        &problem.own,
    );
    let file = |name: &Option<PathBuf>| Some(name.as_ref()?.to_str()?.into());
    let flag = |is_set: bool| is_set.then_some(true.into());
    let list = |words: Vec<String>| (!words.is_empty()).then(|| words.into());
    let factors: toml::Table = problem
        .time_factors
        .iter()
        .map(|(name, factor)| (name.clone(), (*factor).into()))
        .collect();
    let protocol = Some(problem.parts.protocol).filter(|protocol| *protocol != Protocol::default());
    let checker = problem
        .parts
        .checkers
        .first()
        .map(|helper| line(helper, folder));
    let keys: [(&str, Option<Value>); 21] = [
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
        ("process_limit", problem.process_limit.map(Into::into)),
        ("time_factor", (!factors.is_empty()).then(|| factors.into())),
        (
            "checker",
            Some(checker.unwrap_or(problem.checker.mode.to_string()).into()),
        ),
        (
            "interactor",
            problem
                .parts
                .interactor
                .as_ref()
                .map(|helper| line(helper, folder).into()),
        ),
        (
            "passes",
            Some(problem.policy.passes)
                .filter(|passes| *passes > 1)
                .map(Into::into),
        ),
        (
            "checker_protocol",
            protocol.and_then(|protocol| Value::try_from(protocol).ok()),
        ),
        ("ignore_case", flag(problem.checker.ignore_case)),
        ("exact_bytes", flag(problem.exact_bytes)),
        ("lenient", flag(problem.is_lenient)),
        ("reads", file(&problem.reads)),
        ("writes", file(&problem.writes)),
        ("stdin", problem.no_stdin.then_some(false.into())),
        (
            "include",
            list(
                own.build
                    .include
                    .iter()
                    .map(|path| seen_from(folder, path))
                    .collect(),
            ),
        ),
        ("define", list(own.build.macros.defined.clone())),
        ("local", flag(own.build.macros.is_local)),
        ("language", own.language.clone().map(Into::into)),
        ("sanitize", flag(own.sanitize)),
    ];
    keys.into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
}

fn seen_from(folder: &Path, path: &Path) -> String {
    let real = |path: &Path| std::path::absolute(path).unwrap_or_default();
    let (path, folder) = (real(path), real(folder));
    match path.strip_prefix(&folder) {
        Ok(inner) if inner == Path::new("") => ".".into(),
        inner => inner.unwrap_or(&path).to_string_lossy().into(),
    }
}

fn line(helper: &Helper, folder: &Path) -> String {
    let word = |word: &Path| match word.is_file() {
        true => seen_from(folder, word),
        false => word.to_string_lossy().into(),
    };
    if helper.arguments.is_empty() {
        return seen_from(folder, &helper.program);
    }
    let arguments = helper
        .arguments
        .iter()
        .map(|argument| word(argument.as_ref()));
    let words: Vec<String> = [word(&helper.program)]
        .into_iter()
        .chain(arguments)
        .collect();
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// Sets keys in the problem.toml of the problem's folder, and returns its path. A file that has a `name`
/// defines a problem for other people too, so it is left alone.
pub fn store(problem: &Problem, keys: &Keys) -> Result<Option<PathBuf>> {
    let Some(folder) = &problem.folder else {
        return Ok(None);
    };
    let path = folder
        .strip_prefix(".")
        .unwrap_or(folder)
        .join(SETTINGS_FILE);
    let (place, exists) = (escape_path(&path), path.exists());
    let text = exists
        .then(|| toml_file::read(&place, &Data::File(path.clone())))
        .transpose()?;
    let mut document: DocumentMut = text
        .unwrap_or_default()
        .parse()
        .or_usage(|| place.clone())?;
    if document.contains_key("name") {
        return Ok(None);
    }
    let mut table = document.as_item_mut();
    if let Some(member) = &problem.member {
        let mut problems = Table::new();
        problems.set_implicit(true);
        table = table["problem"].or_insert(Item::Table(problems));
        let mut names = table
            .as_table_like()
            .into_iter()
            .flat_map(|table| table.iter());
        let name = names
            .find(|one| plain_name(one.0) == *member)
            .map_or(member.clone(), |one| one.0.into());
        drop(names);
        table = table[&name].or_insert(toml_edit::table());
    }
    for (key, value) in keys {
        table[key] = Item::Value(
            value
                .to_string()
                .parse()
                .or_judge(|| "cannot write a setting")?,
        );
    }
    write_atomically(&path, |file| {
        file.write_all(document.to_string().as_bytes())
    })
    .or_usage(|| format!("cannot save {place}"))?;
    Ok(Some(path))
}
