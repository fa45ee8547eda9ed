//! Puts an export in its place, whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use tumble_base::cache::{Key, write_atomically};
use tumble_base::cancel::Cancel;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::escape_path;
use tumble_formats::EXPORT_MARK;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

use crate::format::Format;
use crate::yaml;

/// A folder's stamp is the last line of the first of these that it has, since problemtools allows no
/// file of our own. A zip has only the mark, as its comment.
const STAMPED: [&str; 2] = ["problem.yaml", "problems.yaml"];

/// A hidden folder beside the destination, which is removed unless it is finished.
pub struct Draft {
    work: tempfile::TempDir,
    out: PathBuf,
    format: Format,
    is_forced: bool,
}

pub struct ContestProblem {
    pub name: String,
    pub label: String,
    pub title: String,
}

impl Draft {
    /// Unless `is_forced`, `out` must be new, an empty folder, or an export that has not been changed.
    pub fn new(out: &Path, format: Format, is_forced: bool) -> Result<Self> {
        let shown = escape_path(out);
        let whole = out
            .canonicalize()
            .or_else(|_| std::path::absolute(out))
            .or_usage(|| format!("cannot write {shown}"))?;
        if std::env::current_dir().is_ok_and(|here| here.starts_with(&whole)) {
            return Err(Error::Usage(format!(
                "--out {shown} holds the current folder; name a new folder or a .zip"
            )));
        }
        require_replaceable(out, is_forced)?;
        let parent = whole.parent().unwrap_or(&whole);
        let work = fs::create_dir_all(parent).and_then(|()| {
            tempfile::Builder::new()
                .prefix(".exporting-")
                .tempdir_in(parent)
        });
        Ok(Self {
            work: work.or_usage(|| format!("cannot write {shown}"))?,
            out: whole,
            format,
            is_forced,
        })
    }

    /// Whether the export would replace `path` or a folder around it.
    pub fn would_replace(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|path| path.starts_with(&self.out))
    }

    pub fn folder(&self) -> PathBuf {
        self.work.path().join("export")
    }

    /// Finishes a contest, whose packages are in the folders of their names.
    pub fn finish_contest(self, problems: &[ContestProblem], cancel: &Cancel) -> Result<()> {
        let mut list = String::new();
        let text = |text: &String| yaml::scalar(&text.clone().into());
        for ContestProblem { name, label, title } in problems {
            list += &format!(
                "- id: {}\n  label: {}\n  name: {}\n",
                text(name),
                text(label),
                text(title)
            );
            // DOMjudge takes a zip for each problem.
            if self.format == Format::Domjudge {
                let folder = self.folder().join(name);
                let zipped = write_zip(&folder, "", &folder.with_extension("zip"), cancel);
                zipped
                    .and_then(|()| fs::remove_dir_all(&folder))
                    .or_usage(|| self.cannot_write())?;
            }
        }
        fs::write(self.folder().join("problems.yaml"), list).or_usage(|| self.cannot_write())?;
        self.finish(cancel)
    }

    pub fn finish(self, cancel: &Cancel) -> Result<()> {
        let (folder, out) = (&self.folder(), &self.out);
        if cancel.as_fn()() {
            return Err(Error::Cancelled);
        }
        require_replaceable(out, self.is_forced)?;
        if is_zip(out) {
            // ICPC's zip holds a folder of its own name, and DOMjudge's holds that folder's files.
            let stem = out.file_stem().unwrap_or_default().to_string_lossy();
            let top = if self.format == Format::Domjudge {
                String::new()
            } else {
                format!("{stem}/")
            };
            return write_zip(folder, &top, out, cancel).or_usage(|| self.cannot_write());
        }
        let place = || {
            let (file, text) = settings_of(folder)?;
            fs::write(file, text + &stamp(folder)?)?;
            if !out.exists() {
                return fs::rename(folder, out);
            }
            renameat_with(CWD, folder, CWD, out, RenameFlags::EXCHANGE).or_else(|_| {
                let old = self.work.path().join("old");
                fs::rename(out, &old)?;
                fs::rename(folder, out).inspect_err(|_| drop(fs::rename(&old, out)))
            })
        };
        place().or_usage(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", escape_path(&self.out))
    }
}

fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

fn require_replaceable(out: &Path, is_forced: bool) -> Result<()> {
    let settings = settings_of(out).map(|found| found.1).unwrap_or_default();
    let is_ours = match is_zip(out) {
        true => File::open(out)
            .ok()
            .and_then(|file| zip::ZipArchive::new(file).ok())
            .is_some_and(|zip| zip.comment() == EXPORT_MARK.as_bytes()),
        false => {
            let is_unchanged = settings.contains(EXPORT_MARK)
                && stamp(out).is_ok_and(|new| settings.ends_with(&new));
            is_unchanged
                || out
                    .read_dir()
                    .is_ok_and(|mut entries| entries.next().is_none())
        }
    };
    let trouble = match (is_ours || !out.exists(), settings.contains(EXPORT_MARK)) {
        (true, _) => return Ok(()),
        (false, true) if is_forced => return Ok(()),
        (false, true) => {
            "has been changed since it was exported; choose another --out, or replace it with --force"
        }
        (false, false) => {
            "exists, and `judge export` did not write it; remove it, or choose another --out"
        }
    };
    Err(Error::Usage(format!("{} {trouble}", escape_path(out))))
}

fn files(folder: &Path) -> impl Iterator<Item = io::Result<(String, PathBuf)>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries =
        entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
    entries.map(move |entry| {
        let path = entry?.into_path();
        Ok((
            path.strip_prefix(folder)
                .unwrap_or(&path)
                .to_string_lossy()
                .into(),
            path,
        ))
    })
}

fn settings_of(folder: &Path) -> io::Result<(PathBuf, String)> {
    let file = STAMPED
        .iter()
        .map(|name| folder.join(name))
        .find(|file| file.is_file());
    let file = file.ok_or(io::ErrorKind::NotFound)?;
    fs::read_to_string(&file).map(|text| (file, text))
}

/// Returns the line that tells whether an export has been changed.
fn stamp(folder: &Path) -> io::Result<String> {
    let (settings, text) = settings_of(folder)?;
    let mut key = Key::default().with(text.split(EXPORT_MARK).next().unwrap_or_default());
    for file in files(folder) {
        let (name, path) = file?;
        key = key.with(name);
        if path != settings && path.symlink_metadata()?.is_file() {
            key = key.with(
                blake3::Hasher::new()
                    .update_reader(File::open(path)?)?
                    .finalize()
                    .as_bytes(),
            );
        }
    }
    Ok(format!(
        "{EXPORT_MARK}, which replaces this folder while its hash is {}.\n",
        key.name()
    ))
}

/// Every entry has the same date, and a link becomes a copy, since not every judge unpacks links.
fn write_zip(folder: &Path, top: &str, out: &Path, cancel: &Cancel) -> io::Result<()> {
    write_atomically(out, |file| {
        let mut zip = zip::ZipWriter::new(BufWriter::new(file));
        zip.set_comment(EXPORT_MARK)?;
        for file in files(folder) {
            let (name, path) = file?;
            if cancel.as_fn()() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let status = path.metadata()?;
            let options = SimpleFileOptions::default()
                .last_modified_time(zip::DateTime::default())
                .compression_level(Some(3))
                .unix_permissions(if status.permissions().mode() & 0o100 == 0 {
                    0o644
                } else {
                    0o755
                })
                .large_file(status.len() >= u32::MAX.into());
            zip.start_file(format!("{top}{name}"), options)?;
            io::copy(&mut File::open(path)?, &mut zip)?;
        }
        zip.finish()?
            .into_inner()
            .map(drop)
            .map_err(|cause| cause.into_error())
    })
}
