//! A problem's files by name, wherever they are kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::blob::Data;
use crate::error::{Context, Error, Result};
use crate::text::escape_path;

const MOST_FILES: usize = 500_000;
const MOST_DEPTH: usize = 16;

/// Names are relative and [escaped](crate::text::escape), so they are safe to show and stay
/// distinct whatever their encoding.
pub struct Tree {
    /// What to put before a name in a message.
    prefix: String,
    files: BTreeMap<String, Data>,
}

impl Tree {
    pub fn of_bundled(files: Vec<(&Path, &[u8])>) -> Self {
        let entry = |(path, bytes): (&Path, &[u8])| {
            (escape_path(path), Data::Memory(Arc::new(bytes.to_vec())))
        };
        Self {
            prefix: String::new(),
            files: files.into_iter().map(entry).collect(),
        }
    }

    pub fn of_folder(folder: &Path) -> Result<Self> {
        let shown = escape_path(folder);
        let too_big = |what: String| {
            Error::Usage(format!(
                "{shown} holds {what}; point -p at the folder with the tests"
            ))
        };
        let mut files = BTreeMap::new();
        let mut add = |path: PathBuf| {
            let name = escape_path(path.strip_prefix(folder).unwrap_or(&path));
            files.insert(name, Data::File(path));
            files.len()
        };
        let walk = WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .into_iter();
        for entry in walk.filter_entry(|entry| !is_clutter(entry)) {
            let count = match entry {
                Ok(entry) if entry.depth() > MOST_DEPTH => {
                    return Err(too_big(format!("folders over {MOST_DEPTH} deep")));
                }
                Ok(entry) if entry.file_type().is_file() => add(entry.into_path()),
                Ok(_) => 0,
                Err(error) => match error.path().filter(|path| path.is_symlink()) {
                    Some(_) if error.loop_ancestor().is_some() => 0,
                    // A broken link matters only if it turns out to be a test.
                    Some(link) => add(link.to_owned()),
                    None => Err(error).or_usage(|| format!("cannot list {shown}"))?,
                },
            };
            if count > MOST_FILES {
                return Err(too_big(format!("over {MOST_FILES} files")));
            }
        }
        let prefix = match shown.trim_end_matches('/') {
            "." => String::new(),
            folder => format!("{folder}/"),
        };
        Ok(Self { prefix, files })
    }

    #[cfg(test)]
    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let files = names
            .into_iter()
            .map(|name| (name.clone(), Data::File(name.into())));
        Self {
            prefix: String::new(),
            files: files.collect(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Data> {
        self.files.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &Data)> {
        self.files.iter().map(|(name, data)| (name.as_str(), data))
    }

    /// The file's path as the user would write it.
    pub fn place(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}

/// What editors, archivers and build tools leave about.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    let is_tools_folder = || {
        [&b"__MACOSX"[..], b"__pycache__", b"node_modules"].contains(&name)
            || ["CACHEDIR.TAG", "pyvenv.cfg"]
                .iter()
                .any(|tag| entry.path().join(tag).exists())
    };
    matches!(name, [b'.', ..] | [.., b'~'] | [b'#', .., b'#'])
        || entry.file_type().is_dir() && is_tools_folder()
}
