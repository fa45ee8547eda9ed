//! The record that `gen` leaves beside its tests: what made them, and which files are its own.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use tumble_base::blob::Data;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::{escape_path, quote};
use tumble_base::toml_file;

pub const FILE: &str = "generated.toml";
/// This file lists the changes that `gen` is making, and exists only until all of them are made.
pub const JOURNAL: &str = ".generating";
pub const FORMAT: u32 = 1;

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub generator: String,
    pub generator_version: u32,
    /// Only the tests of `gen --random` have a seed here.
    pub seed: Option<u64>,
    /// Each file's hash, by its path relative to the manifest.
    pub files: BTreeMap<String, String>,
    /// For each file, a hash of everything that it was generated from.
    #[serde(default)]
    pub recipes: BTreeMap<String, String>,
    /// For each generated test, how it was made. This is only for people to read.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub commands: BTreeMap<String, String>,
}

pub fn read(folder: &Path) -> Result<Option<Manifest>> {
    let path = folder.join(FILE);
    if !path.exists() {
        return Ok(None);
    }
    let name = escape_path(&path);
    let text = Data::File(path).read_text(256 << 20)?.text;
    let manifest: Manifest = toml_file::parse(&name, &text)?;
    if manifest.format > FORMAT {
        return Err(Error::Usage(format!(
            "{name} is from a newer Tumble; upgrade this one"
        )));
    }
    match manifest.files.keys().find(|file| !is_inside(file)) {
        Some(file) => Err(Error::Usage(format!(
            "{name} lists {}, which is outside its folder; remove that line",
            quote(file)
        ))),
        None => Ok(Some(manifest)),
    }
}

/// Whether a path is relative and stays inside its folder.
pub fn is_inside(file: &str) -> bool {
    let mut parts = Path::new(file).components();
    parts.all(|part| matches!(part, Component::Normal(_)))
}

pub fn half_written(folder: &str) -> Error {
    Error::Usage(format!(
        "`judge gen` has replaced only some of the tests in {folder}; unless it is still running, run it again"
    ))
}

impl Manifest {
    pub fn to_text(&self) -> Result<String> {
        let keys = toml::to_string(self).or_judge(|| format!("cannot write {FILE}"))?;
        Ok(format!(
            "# Written by `judge gen`, which changes only the files listed here.\n{keys}"
        ))
    }
}
