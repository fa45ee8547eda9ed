//! The keys of `contest.toml`: a contest's name and order, and the settings that its problems share.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};
use tumble_base::blob::Data;
use tumble_base::error::Result;
use tumble_base::text::escape_path;
use tumble_base::toml_file;

use super::settings::{ProblemSettings, Texts};
use crate::markers::CONTEST_FILE;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: Option<String>,
    problems: Option<Vec<Spanned<String>>>,
    author: Option<Texts>,
    source: Option<String>,
    #[serde(alias = "licence")]
    license: Option<String>,
    statement_language: Option<Spanned<String>>,
    time_limit: Option<Spanned<Value>>,
    memory_limit: Option<Spanned<Value>>,
    output_limit: Option<Spanned<Value>>,
    process_limit: Option<Spanned<u32>>,
    #[serde(default)]
    time_factor: BTreeMap<String, Spanned<f64>>,
    include: Option<Vec<Spanned<String>>>,
    define: Option<Vec<Spanned<String>>>,
}

pub struct ContestFile {
    pub place: String,
    pub text: String,
    pub name: Option<String>,
    pub problems: Option<Vec<Spanned<String>>>,
    pub(super) shared: ProblemSettings,
}

impl ContestFile {
    pub fn of(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(CONTEST_FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let place = escape_path(path.strip_prefix(".").unwrap_or(&path));
        let text = toml_file::read(&place, &Data::File(path))?;
        let keys: Keys = toml_file::parse(&place, &text)?;
        let shared = ProblemSettings {
            author: keys.author,
            source: keys.source.or(keys.name.clone()),
            license: keys.license,
            statement_language: keys.statement_language,
            time_limit: keys.time_limit,
            memory_limit: keys.memory_limit,
            output_limit: keys.output_limit,
            process_limit: keys.process_limit,
            time_factor: keys.time_factor,
            include: keys.include,
            define: keys.define,
            ..ProblemSettings::default()
        };
        Ok(Some(Self {
            place,
            text,
            name: keys.name,
            problems: keys.problems,
            shared,
        }))
    }
}
