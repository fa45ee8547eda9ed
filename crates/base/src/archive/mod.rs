//! Unpacks zips into the cache. Nothing in an archive can cause a write anywhere else.

mod layout;
mod links;
mod names;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use layout::{Member, MemberKind};
use names::NameEncoding;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::cache::{Cache, CacheEntry, Key};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::text::{escape_path, quote};
use crate::units;

const MOST_BYTES: u64 = 8 << 30;
const MOST_FILES: usize = 200_000;
const FILES_IN_ENTRY: &str = "files";
const ENCODING_IN_ENTRY: &str = "encoding";
const LONGEST_LINK: u64 = 4000;
/// `S_IFMT` and `S_IFDIR`, whose types differ between systems.
const TYPE_BITS: u32 = 0o170_000;
const FOLDER_TYPE: u32 = 0o040_000;
/// The target of links that are not kept. No unpacked file has a name that starts with `._`.
const DANGLING_TARGET: &str = "._nowhere";
const METHODS: [CompressionMethod; 6] = [
    CompressionMethod::STORE,
    CompressionMethod::DEFLATE,
    CompressionMethod::DEFLATE64,
    CompressionMethod::BZIP2,
    CompressionMethod::LZMA,
    CompressionMethod::XZ,
];

/// What an archive may hold once it is unpacked.
#[derive(Debug, Clone, Copy)]
pub struct UnpackLimits {
    pub bytes: u64,
    pub files: usize,
    /// If false, every symbolic link is unpacked as a dangling one, and its target is not checked.
    pub keeps_links: bool,
}

impl UnpackLimits {
    pub const WIDEST: Self = Self {
        bytes: MOST_BYTES,
        files: MOST_FILES,
        keeps_links: true,
    };
}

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

type Archive = ZipArchive<BufReader<File>>;

/// Why unpacking ended early.
enum UnpackError {
    /// The archive is at fault. The text completes a sentence that starts with its name.
    Archive(String),
    Cache(io::Error),
    Cancelled,
}

impl From<io::Error> for UnpackError {
    fn from(cause: io::Error) -> Self {
        Self::Cache(cause)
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
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    let names = NameEncoding::detect(archive.file_names_raw());
    let members =
        layout::assign_paths(list(&archive, names, limits)?).map_err(UnpackError::Archive)?;
    let mut targets = Vec::new();
    for member in &members {
        if member.kind == MemberKind::DanglingLink {
            targets.push((&member.path[..], DANGLING_TARGET.into()));
        } else if member.kind == MemberKind::Link {
            let mut target = Vec::new();
            copy(&mut archive, member, &mut target, cancel)?;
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
            copy(&mut archive, member, &mut file, cancel)?;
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

/// Lists the archive's members. Refuses an archive that is too large, is encrypted or uses an
/// unsupported compression method.
fn list(
    archive: &Archive,
    names: NameEncoding,
    limits: UnpackLimits,
) -> Result<Vec<Member>, UnpackError> {
    let too_large = |holds: String, limit: String| {
        UnpackError::Archive(format!(
            "holds {holds}, and the limit is {limit}; leave out what is not needed"
        ))
    };
    if archive.len() > limits.files {
        let count = |files| units::count(files, "file");
        return Err(too_large(count(archive.len()), count(limits.files)));
    }
    let (mut members, mut bytes) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(unreadable)?;
        if entry.encrypted() {
            return Err(UnpackError::Archive(
                "is locked with a password; zip the files again without one".into(),
            ));
        }
        if !METHODS.contains(&entry.compression()) {
            return Err(UnpackError::Archive(
                "is compressed by a rare method; zip the files again with the usual Deflate".into(),
            ));
        }
        let path = names.decode(entry.name_raw());
        let kind = match entry.unix_mode().unwrap_or(0) {
            _ if path.ends_with(['/', '\\']) => MemberKind::Folder,
            _ if entry.is_symlink() && !limits.keeps_links => MemberKind::DanglingLink,
            _ if entry.is_symlink() && entry.size() <= LONGEST_LINK => MemberKind::Link,
            mode if mode & TYPE_BITS == FOLDER_TYPE && entry.size() == 0 => MemberKind::Folder,
            mode => MemberKind::File {
                is_executable: mode & 0o111 != 0,
            },
        };
        bytes = bytes.saturating_add(entry.size());
        members.push(Member { index, path, kind });
    }
    if bytes > limits.bytes {
        return Err(too_large(units::size(bytes), units::size(limits.bytes)));
    }
    Ok(members)
}

/// Copies at most the size that the zip's directory declares, because that is the size that was
/// checked against the limit.
fn copy(
    archive: &mut Archive,
    member: &Member,
    sink: &mut impl Write,
    cancel: &Cancel,
) -> Result<(), UnpackError> {
    let damaged = || {
        UnpackError::Archive(format!(
            "is damaged at {}; download it or zip the files again",
            quote(&member.path)
        ))
    };
    let mut entry = archive.by_index(member.index).map_err(unreadable)?;
    let mut left = entry.size();
    let mut buffer = vec![0; left.clamp(1, 128 << 10) as usize];
    loop {
        if cancel.is_requested() {
            return Err(UnpackError::Cancelled);
        }
        match entry.read(&mut buffer).map_err(|_| damaged())? {
            0 if left == 0 => return Ok(()),
            0 => return Err(damaged()),
            length => {
                left = left.checked_sub(length as u64).ok_or_else(damaged)?;
                sink.write_all(&buffer[..length])?;
            }
        }
    }
}

fn unreadable(cause: ZipError) -> UnpackError {
    UnpackError::Archive(match cause {
        ZipError::UnsupportedArchive(why) => {
            format!(
                "is a kind of zip that is not supported ({why}); zip the files again as one plain archive"
            )
        }
        _ => "is cut off, damaged or not a zip; download it or zip the files again".into(),
    })
}
