//! Gives access to a problem's files by name, whether they are on disk or bundled in the binary.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tumble_base::blob::Data;
use tumble_base::error::{Error, Result};
use tumble_base::text::escape_path;
use tumble_engine::program::{Bundle, Files};

use super::listing::{self, Listing};

/// Packages keep files that no verdict depends on in folders whose names start with these.
const STATEMENT_FOLDERS: [&str; 4] = [
    "statement",
    "problem_statement",
    "problem_slide",
    "attachments",
];

/// Names are relative and [escaped](tumble_base::text::escape), so they are safe to show and stay
/// distinct whatever their encoding.
#[derive(Default)]
pub struct Tree {
    /// What to put before a name in a message.
    prefix: String,
    /// This is empty for a bundled problem.
    pub root: PathBuf,
    files: BTreeMap<String, Data>,
    /// The faults that listing the folder found. Its list of files has been moved to `files`.
    listing: Listing,
}

impl Tree {
    pub fn of_bundled(files: Vec<(&Path, &[u8])>) -> Self {
        let entry = |(path, bytes): (&Path, &[u8])| {
            (escape_path(path), Data::Memory(Arc::new(bytes.to_vec())))
        };
        Self {
            files: files.into_iter().map(entry).collect(),
            ..Self::default()
        }
    }

    /// `shown` is the folder's name in messages.
    pub fn of_folder(folder: &Path, shown: &Path) -> Result<Self> {
        let mut listing = listing::list(folder, shown)?;
        listing.broken_links.sort();
        let files = std::mem::take(&mut listing.files).into_iter();
        let prefix = match escape_path(shown).trim_end_matches('/') {
            "." => String::new(),
            folder => format!("{folder}/"),
        };
        Ok(Self {
            prefix,
            root: folder.into(),
            files: files
                .map(|(name, path)| (escape_path(name), Data::File(path)))
                .collect(),
            listing,
        })
    }

    /// Fails if tests may be missing from the folder, and returns remarks on lesser faults. With
    /// `has_groups`, a test's path decides its group, so no path through a link may be left out.
    pub fn check_complete(&self, has_groups: bool) -> Result<Vec<String>> {
        let place = |name: &Path| self.place(&escape_path(name));
        if let Some(folder) = &self.listing.half_written {
            let folder = self.prefix.clone() + &escape_path(folder.join("."));
            return Err(super::manifest::half_written(folder.trim_end_matches("/.")));
        }
        let dead = |link: &PathBuf| {
            let target = escape_path(self.root.join(link).read_link().unwrap_or_default());
            format!("{} is a link to {target}, which leads nowhere", place(link))
        };
        let may_hold_tests = |link: &&PathBuf| {
            let is_statement = |start| link.as_os_str().as_encoded_bytes().starts_with(start);
            !listing::has_file_extension(link)
                && !STATEMENT_FOLDERS
                    .map(str::as_bytes)
                    .into_iter()
                    .any(is_statement)
        };
        if let Some(link) = self.listing.broken_links.iter().find(may_hold_tests) {
            return Err(Error::Usage(format!(
                "{}, so tests may be missing; fix the link or remove it",
                dead(link)
            )));
        }
        let mut remarks = Vec::from_iter(self.listing.broken_links.iter().take(3).map(dead));
        if let Some(link) = &self.listing.excess_link {
            let trouble = format!(
                "links such as {} lead to the same folders in too many ways",
                place(link)
            );
            if has_groups {
                return Err(Error::Usage(format!(
                    "{trouble}; link to the tests themselves"
                )));
            }
            remarks.push(format!("{trouble}, so each folder counts once"));
        }
        Ok(remarks)
    }

    #[cfg(test)]
    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let files = names
            .into_iter()
            .map(|name| (name.clone(), Data::File(name.into())));
        Self {
            files: files.collect(),
            ..Self::default()
        }
    }

    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.files.retain(|name, _| is_kept(name));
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

    /// Returns the sources of the program that is in the named file or folder.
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

    /// Returns each program in a subfolder of `submissions`, with that subfolder's name.
    pub fn submissions(&self) -> impl Iterator<Item = (&str, Bundle)> {
        self.entries("submissions")
            .into_iter()
            .flat_map(move |kind| {
                let programs = self.entries(&format!("submissions/{kind}")).into_iter();
                programs.map(move |name| (kind, self.bundle(&format!("submissions/{kind}/{name}"))))
            })
    }

    /// Reads a small file straight from disk, so that it also finds hidden files, which the listing
    /// leaves out. Returns `None` if there is no such file.
    pub fn text(&self, name: &str, limit: u64) -> Result<Option<String>> {
        let path = Some(self.root.join(name)).filter(|path| path.is_file());
        let text = path.map(|path| Ok(Data::File(path).read_text(limit)?.text));
        text.transpose()
    }

    /// The file's path as the user would write it.
    pub fn place(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}
