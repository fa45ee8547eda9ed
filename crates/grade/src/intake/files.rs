//! All the files of one contestant, with those inside their archives.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use tumble_base::archive::{self, UnpackLimits, Unpacked};
use tumble_base::cache::Cache;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text;
use tumble_base::units::{self, MIB};
use walkdir::WalkDir;

use super::contestant::Upload;
use super::listing::listed;
use super::notebook;

pub(crate) const LARGEST_PROGRAM: u64 = 8 * MIB;
const EACH_ARCHIVE: UnpackLimits = UnpackLimits {
    bytes: 256 * MIB,
    files: MOST_FILES,
    keeps_links: false,
};
const MOST_FILES: usize = 10_000;
const MOST_ARCHIVES: usize = 30;
const MOST_WARNINGS: usize = 5;
const DEEPEST_ARCHIVE: usize = 3;
/// Editors and build tools put sources of their own in these.
const TOOL_FOLDERS: [&str; 6] = [
    "obj",
    "CMakeFiles",
    "node_modules",
    "__pycache__",
    "venv",
    "site-packages",
];

pub(crate) struct SubmittedFile {
    pub path: PathBuf,
    /// This is its path as messages show it.
    pub shown: String,
    /// This is its path within the contestant's work, where an archive counts as a folder.
    pub name: String,
}

#[derive(Default)]
pub(crate) struct ContestantFiles {
    pub all: Vec<SubmittedFile>,
    /// These say what could not be opened and why, or which encoding was assumed.
    pub warnings: Vec<String>,
    unpacked: Vec<Unpacked>,
}

pub(crate) fn is_junk(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        // VS Code's Code Runner saves a selection under this name.
        || stem(name) == "tempCodeRunnerFile"
        || name.ends_with(":Zone.Identifier")
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// Returns false for files and folders that a system or tool made, rather than the contestant.
pub(crate) fn is_wanted(name: &str) -> bool {
    !is_junk(name) && !TOOL_FOLDERS.contains(&name) && !name.starts_with("cmake-build-")
}

pub(crate) fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((rest, _)) if extension(name) == "gz" && extension(rest) == "tar" => stem(rest),
        Some((stem, _)) => stem,
        None => name,
    }
}

pub(crate) fn extension(name: &str) -> String {
    let extension = name.rsplit_once('.').map_or("", |(_, end)| end);
    extension.to_lowercase()
}

pub(crate) fn is_archive(name: &str) -> bool {
    match &extension(name)[..] {
        // A second download may be called `work.tar (1).gz`.
        "gz" => extension(&name[..name.len() - ".gz".len()]).starts_with("tar"),
        other => ["zip", "7z", "tar", "tgz"].contains(&other),
    }
}

/// Recognises an archive that cannot be opened.
pub(crate) fn is_other_archive(name: &str) -> bool {
    ["rar", "gz", "xz", "bz2", "zst"].contains(&&extension(name)[..])
}

/// Returns the name of the source that a notebook, or a file such as `sum.py.txt`, may hold.
pub(crate) fn source_name(name: &str) -> Option<String> {
    match &extension(name)[..] {
        "ipynb" => Some(format!("{}.py", stem(name))),
        "txt" => Some(stem(name).into()),
        _ => None,
    }
}

pub(crate) fn name_of(name: &OsStr) -> String {
    let bytes = name.as_encoded_bytes();
    text::guess_encoding(bytes).decode(bytes).0.into_owned()
}

pub(crate) fn assumed_for_names(place: &str, encoding: &str) -> String {
    format!(
        "the file names in {place} are not UTF-8, so {encoding} was assumed; if names look wrong, unpack it on the computer that made it, or zip it again with UTF-8 names"
    )
}

impl SubmittedFile {
    pub fn of(upload: &Upload) -> Self {
        Self {
            path: upload.path.clone(),
            shown: upload.shown.clone(),
            name: upload.own_name.clone(),
        }
    }

    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Reads the file as source code. A usage error is the contestant's fault, and any other is
    /// not.
    pub fn read(&self) -> Result<Vec<u8>> {
        let complaint = |what| Error::Usage(format!("{} is {what}", self.name));
        // Opening a pipe would wait for ever.
        match self.path.symlink_metadata() {
            Ok(status) if status.len() > LARGEST_PROGRAM => return Err(self.too_large()),
            Ok(status) if !status.is_file() => return Err(complaint("not a plain file")),
            _ => {}
        }
        let bytes = std::fs::read(&self.path).or_judge(|| format!("cannot read {}", self.shown))?;
        if bytes.starts_with(b"\x7fELF") {
            return Err(complaint("a compiled program, not its source"));
        }
        let mut source = text::end_last_line(text::clean(bytes));
        if extension(&self.shown) == "ipynb" {
            let name = self.shown.rsplit('/').next().unwrap_or_default();
            source = notebook::program(&source)
                .map_err(|what| Error::Usage(format!("{name} is {what}")))?;
        }
        text::refuse_unmarked_utf16(&source).or_usage(|| format!("cannot read {}", self.name))?;
        Ok(source)
    }

    pub fn too_large(&self) -> Error {
        Error::Usage(format!(
            "{} is too large: a program's sources may total at most {}",
            self.name,
            units::size(LARGEST_PROGRAM)
        ))
    }
}

impl ContestantFiles {
    /// Fails only on a judge error. A contestant's mistakes become `warnings`.
    pub fn of(uploads: &[Upload], cache: &Cache) -> Result<Self> {
        let mut files = Self::default();
        for upload in uploads {
            let file = SubmittedFile::of(upload);
            if upload.path.is_symlink() {
                files.skip_link(upload.shown.rsplit('/').next().unwrap_or_default());
            } else if upload.path.is_dir() {
                files.add_folder(&upload.path, &file, 0, cache)?;
            } else {
                files.add(file, 0, cache)?;
            }
        }
        files.all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(files)
    }

    /// Fails if an unpacked file has gone from the cache, since it would look as if it was never
    /// sent.
    pub fn require_intact(&self) -> Result<()> {
        self.unpacked.iter().try_for_each(Unpacked::require_intact)
    }

    /// A link could lead to the answers, or to someone else's work.
    fn skip_link(&mut self, name: &str) {
        self.warn(format!(
            "{} is a link, and links are not followed",
            listed([name])
        ));
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn add(&mut self, file: SubmittedFile, depth: usize, cache: &Cache) -> Result<()> {
        if !is_archive(&file.shown) {
            self.all.push(file);
            return Ok(());
        }
        let name = listed(file.shown.rsplit('/').next());
        if depth == DEEPEST_ARCHIVE || self.unpacked.len() == MOST_ARCHIVES {
            self.warn(format!(
                "{name} was not opened: the limits are {MOST_ARCHIVES} archives, {DEEPEST_ARCHIVE} deep"
            ));
            return Ok(());
        }
        // All of a contestant's archives share one size limit.
        let used: u64 = self.unpacked.iter().map(Unpacked::bytes).sum();
        let bytes = EACH_ARCHIVE.bytes.saturating_sub(used);
        match archive::unpack_within(
            &file.path,
            &name,
            UnpackLimits {
                bytes,
                ..EACH_ARCHIVE
            },
            cache,
        ) {
            Ok(unpacked) => {
                let root = unpacked.root.clone();
                if let Some(encoding) = &unpacked.assumed_encoding {
                    self.warn(assumed_for_names(&name, encoding));
                }
                self.unpacked.push(unpacked);
                self.add_folder(&root, &file, depth + 1, cache)
            }
            Err(Error::Usage(warning)) => {
                self.warn(warning);
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    fn add_folder(
        &mut self,
        root: &Path,
        of: &SubmittedFile,
        depth: usize,
        cache: &Cache,
    ) -> Result<()> {
        let entries = WalkDir::new(root).min_depth(1).into_iter();
        for entry in entries.filter_entry(|entry| is_wanted(&entry.file_name().to_string_lossy())) {
            if self.all.len() >= MOST_FILES {
                let limit = units::count(MOST_FILES, "file");
                self.warn(format!("only {limit} were looked at"));
                break;
            }
            let entry = match entry {
                Ok(entry) => entry,
                Err(cause) => {
                    self.warn(format!("cannot list {}: {cause}", of.shown));
                    continue;
                }
            };
            let inner = name_of(entry.relative_path().as_os_str());
            let raw = entry.relative_path().as_os_str();
            if raw.to_str().is_none() {
                let encoding = text::guess_encoding(raw.as_encoded_bytes());
                self.warn(assumed_for_names(&of.shown, encoding.name()));
            }
            if entry.file_type().is_symlink() {
                self.skip_link(&inner);
            } else if entry.file_type().is_file() {
                let file = SubmittedFile {
                    path: entry.into_path(),
                    shown: format!("{}/{inner}", of.shown),
                    name: format!("{}/{inner}", of.name)
                        .trim_start_matches('/')
                        .into(),
                };
                self.add(file, depth, cache)?;
            }
        }
        Ok(())
    }
}
