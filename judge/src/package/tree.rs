//! A problem's files by name, wherever they are kept.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::blob::Data;
use crate::error::{Context, Error, Result};
use crate::program::{Bundle, Files};
use crate::text::escape_path;

const MOST_FILES: usize = 500_000;
const MOST_DEPTH: usize = 16;

/// Names are relative and [escaped](crate::text::escape), so they are safe to show and stay
/// distinct whatever their encoding.
pub struct Tree {
    /// What to put before a name in a message.
    prefix: String,
    /// Empty for a bundled problem.
    pub root: PathBuf,
    files: BTreeMap<String, Data>,
}

impl Tree {
    pub fn of_bundled(files: Vec<(&Path, &[u8])>) -> Self {
        let entry = |(path, bytes): (&Path, &[u8])| {
            (escape_path(path), Data::Memory(Arc::new(bytes.to_vec())))
        };
        Self {
            root: PathBuf::new(),
            prefix: String::new(),
            files: files.into_iter().map(entry).collect(),
        }
    }

    /// `shown` is what the user calls it.
    pub fn of_folder(folder: &Path, shown: &Path) -> Result<Self> {
        let shown = escape_path(shown);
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
        // Links to folders can multiply them without adding a file.
        let mut folders = 0;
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
                Ok(_) => {
                    folders += 1;
                    folders
                }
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
        Ok(Self {
            prefix,
            root: folder.into(),
            files,
        })
    }

    #[cfg(test)]
    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let files = names
            .into_iter()
            .map(|name| (name.clone(), Data::File(name.into())));
        Self {
            root: PathBuf::new(),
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

    /// The files in and below a folder, by their names within it.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = (&str, &Data)> + use<'_> {
        let start = format!("{folder}/");
        let later = self.files.range(start.clone()..);
        later.map_while(move |(name, data)| Some((name.strip_prefix(&start)?, data)))
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.under(folder).next().is_some()
    }

    pub fn files_under(&self, folder: &str) -> Files {
        self.under(folder)
            .map(|(name, data)| (name.into(), data.clone()))
            .collect()
    }

    /// The names of the files and folders directly in a folder.
    pub fn entries(&self, folder: &str) -> BTreeSet<&str> {
        self.under(folder)
            .filter_map(|(name, _)| name.split('/').next())
            .collect()
    }

    /// A file or folder as a program.
    pub fn bundle(&self, name: &str) -> Bundle {
        let files = match self.get(name) {
            Some(file) => vec![(PathBuf::new(), file.clone())],
            None => self.files_under(name),
        };
        Bundle {
            path: name.into(),
            files,
            ..Bundle::default()
        }
    }

    /// Each program in a folder of `submissions`, with that folder's name.
    pub fn submissions(&self) -> impl Iterator<Item = (&str, Bundle)> {
        self.entries("submissions")
            .into_iter()
            .flat_map(move |kind| {
                let programs = self.entries(&format!("submissions/{kind}")).into_iter();
                programs.map(move |name| (kind, self.bundle(&format!("submissions/{kind}/{name}"))))
            })
    }

    /// The text of a small file that the listing leaves out or that may be missing.
    pub fn text(&self, name: &str, limit: u64) -> Result<Option<String>> {
        let path = Some(self.root.join(name)).filter(|path| path.is_file());
        let bytes = path
            .map(|path| Data::File(path).read_clean(limit))
            .transpose()?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into()))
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
