//! Unpacks archives into the cache. Nothing in an archive can cause a write anywhere else.

mod layout;
mod links;
mod names;
mod reader;
mod sequential;
#[cfg(test)]
mod tests;
mod zipped;

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use layout::{Member, MemberKind};
use names::NameEncoding;
pub use reader::UnpackLimits;
use reader::{Entry, Reader, UnpackError, copy_declared};
use sequential::Spool;
use zipped::Zip;

use crate::cache::{Cache, CacheEntry, Key};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::text::escape_path;

const FILES_IN_ENTRY: &str = "files";
const ENCODING_IN_ENTRY: &str = "encoding";
/// The target of links that are not kept. No unpacked file has a name that starts with `._`.
const DANGLING_TARGET: &str = "._nowhere";

pub struct Unpacked {
    /// The top of the archive, which may be one folder that wraps the rest.
    pub root: PathBuf,
    /// The encoding that was guessed for the file names, if they are not UTF-8.
    pub assumed_encoding: Option<String>,
    entry: CacheEntry,
}

impl Unpacked {
    /// Call this after reading the files. Otherwise a file that was deleted from the cache would
    /// look like one that the archive never held.
    pub fn require_intact(&self) -> Result<()> {
        self.entry.require_intact()
    }

    pub fn bytes(&self) -> u64 {
        let entries = walkdir::WalkDir::new(&self.root).into_iter().flatten();
        let files = entries.flat_map(|entry| entry.metadata());
        files
            .filter(|file| file.is_file())
            .map(|file| file.len())
            .sum()
    }
}

/// Looks only at the first bytes, so that a truncated zip is still recognised.
pub fn is_zip(path: &Path) -> bool {
    let mut start = [0; 4];
    let mut read = || File::open(path)?.read_exact(&mut start);
    path.is_file()
        && read().is_ok()
        && matches!(&start, b"PK\x03\x04" | b"PK\x05\x06" | b"PK\x07\x08")
}

pub fn unpack(zip: &Path, cache: &Cache) -> Result<Unpacked> {
    unpack_within(zip, &escape_path(zip), UnpackLimits::WIDEST, cache)
}

/// Like [`unpack`], but with the given limits. `name` is what messages call the archive.
pub fn unpack_within(
    zip: &Path,
    name: &str,
    limits: UnpackLimits,
    cache: &Cache,
) -> Result<Unpacked> {
    let cannot_read = || format!("cannot read {name}");
    let key = (Key::default().with("unpacked zip 2"))
        .with_stamp_of(&zip.canonicalize().or_usage(cannot_read)?)
        .with(format!("{limits:?}"));
    let unpacked = |entry: CacheEntry| Unpacked {
        root: entry.path.join(FILES_IN_ENTRY),
        assumed_encoding: fs::read_to_string(entry.path.join(ENCODING_IN_ENTRY)).ok(),
        entry,
    };
    if let Some(entry) = cache.get(&key) {
        return Ok(unpacked(entry));
    }
    let file = File::open(zip).or_usage(cannot_read)?;
    let mut refusal = None;
    let entry = cache.put(&key, |folder| {
        refusal = Some(match extract(file, limits, folder, &cache.cancel) {
            Ok(files) => return Ok(files),
            Err(UnpackError::Cache(cause)) => return Err(cause),
            Err(UnpackError::Archive(words)) => Error::Usage(format!("{name} {words}")),
            Err(UnpackError::Cancelled) => Error::Cancelled,
        });
        Err(io::ErrorKind::InvalidData.into())
    });
    entry
        .map(unpacked)
        .map_err(|error| refusal.unwrap_or(error))
}

/// Returns the number of files that it wrote.
fn extract(
    file: File,
    limits: UnpackLimits,
    entry: &Path,
    cancel: &Cancel,
) -> Result<usize, UnpackError> {
    let mut archive = open(file, limits, entry, cancel)?;
    let names = NameEncoding::detect(archive.entries().iter().map(|entry| &entry.name[..]));
    let member = |(index, entry): (usize, &Entry)| {
        let path = names.decode(&entry.name);
        let kind = match path.ends_with(['/', '\\']) {
            true => MemberKind::Folder,
            false => entry.kind,
        };
        Member { index, path, kind }
    };
    let members = archive.entries().iter().enumerate().map(member).collect();
    let members = layout::assign_paths(members).map_err(UnpackError::Archive)?;
    let mut targets = Vec::new();
    for member in &members {
        if member.kind == MemberKind::DanglingLink {
            targets.push((&member.path[..], DANGLING_TARGET.into()));
        } else if member.kind == MemberKind::Link {
            let mut target = Vec::new();
            copy(&mut *archive, member, &mut target, cancel)?;
            targets.push((
                &member.path[..],
                layout::link_target(&names.decode(&target)),
            ));
        }
    }
    links::check(&targets).map_err(UnpackError::Archive)?;
    let folder = entry.join(FILES_IN_ENTRY);
    fs::create_dir(&folder)?;
    let encoding = names.assumed_encoding();
    if let Some(name) = encoding {
        fs::write(entry.join(ENCODING_IN_ENTRY), name)?;
    }

    for member in &members {
        let path = folder.join(&member.path);
        let parent = path.parent().filter(|_| member.kind != MemberKind::Folder);
        fs::create_dir_all(parent.unwrap_or(&path))?;
        if let MemberKind::File { is_executable } = member.kind {
            let mode = if is_executable { 0o755 } else { 0o644 };
            let mut options = File::options();
            let mut file = options.write(true).create_new(true).mode(mode).open(path)?;
            copy(&mut *archive, member, &mut file, cancel)?;
        }
    }
    // Links are created last, so that no file can be written through one.
    for (path, target) in targets {
        symlink(target, folder.join(path))?;
    }
    let files = members
        .iter()
        .filter(|member| member.kind != MemberKind::Folder);
    Ok(files.count() + usize::from(encoding.is_some()))
}

/// The first bytes decide the format, since people rename archives. `folder` takes temporary files.
fn open<'a>(
    mut file: File,
    limits: UnpackLimits,
    folder: &Path,
    cancel: &'a Cancel,
) -> Result<Box<dyn Reader + 'a>, UnpackError> {
    let has = |mark: &[u8], offset| {
        let mut bytes = vec![0; mark.len()];
        file.read_exact_at(&mut bytes, offset).is_ok() && bytes == mark
    };
    let add: fn(&mut Spool<'a>, File) -> _ = match () {
        _ if has(b"\x1f\x8b", 0) => Spool::add_gzipped_tar,
        _ if has(b"7z\xbc\xaf", 0) => Spool::add_7z,
        _ if has(b"ustar", 257) && !has(b"PK\x03\x04", 0) => Spool::add_tar,
        _ => return Ok(Box::new(Zip::read(file, limits)?)),
    };
    let mut spool = Spool::new(tempfile::tempfile_in(folder)?, limits, cancel);
    file.rewind()?;
    add(&mut spool, file)?;
    Ok(Box::new(spool))
}

fn copy(
    archive: &mut dyn Reader,
    member: &Member,
    sink: &mut impl Write,
    cancel: &Cancel,
) -> Result<(), UnpackError> {
    let declared = (&member.path[..], archive.entries()[member.index].size);
    copy_declared(&mut archive.open(member.index)?, declared, sink, cancel)
}
