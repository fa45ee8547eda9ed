//! How the user's own programs and a problem's helpers are built. Submissions get none of this.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::language::Language;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct BuildOptions {
    /// The folders in which headers and Python modules are looked for.
    pub include: Vec<PathBuf>,
    pub macros: Macros,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Macros {
    /// Each is `NAME` or `NAME=VALUE`.
    pub defined: Vec<String>,
    /// `LOCAL` is defined wherever `ONLINE_JUDGE` would be.
    pub is_local: bool,
}

/// Checks a definition such as `MAX=10`.
pub fn macro_definition(text: &str) -> Result<String, String> {
    let name = text.split(['=', '(']).next().unwrap_or_default();
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(super::scan::is_word_character);
    match is_name && !text.contains(['\n', '\0']) {
        true => Ok(text.into()),
        false => Err("write it as NAME or NAME=VALUE".into()),
    }
}

impl Macros {
    /// Returns what the compiler of `language` is given. Only languages with headers have macros.
    pub(super) fn flags(&self, language: &Language) -> impl Iterator<Item = OsString> {
        let has_macros = !language.headers.is_empty();
        let defined = self.defined.iter().filter(move |_| has_macros);
        defined.map(|definition| format!("-D{definition}").into())
    }

    /// Applies `is_local` to a word of a language's command.
    pub(super) fn word(&self, word: &str) -> String {
        match self.is_local {
            true => word.replace("ONLINE_JUDGE", "LOCAL"),
            false => word.into(),
        }
    }

    pub(super) fn apply_to_environment(&self, variables: &mut [OsString]) {
        for variable in variables {
            if self.is_local && variable == "ONLINE_JUDGE=1" {
                *variable = "LOCAL=1".into();
            }
        }
    }

    /// This is empty for the default, so that keys which were stored without macros stay the same.
    pub(super) fn identity(&self) -> Option<String> {
        (*self != Self::default()).then(|| format!("{:?} {}", self.defined, self.is_local))
    }
}

impl BuildOptions {
    /// Lists `include`, and then the folders in these environment variables.
    pub(super) fn search_path(&self, variables: &[&str]) -> Vec<PathBuf> {
        let values = variables.iter().filter_map(std::env::var_os);
        let listed = values
            .filter(|value| !value.is_empty())
            .flat_map(|value| Vec::from_iter(std::env::split_paths(&value)));
        self.include.iter().cloned().chain(listed).collect()
    }
}
