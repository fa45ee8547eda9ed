//! Byte strings that may be too large to hold in memory.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::error::{Context, Error, Result};
pub use crate::files::memory_file;
use crate::{files, text, units};

/// A file up to this size is read whole.
const SMALL: u64 = 1 << 20;
const CHUNK: usize = 128 << 10;
/// The most that is read from a pipe, or cleaned in memory.
const LARGEST_IN_MEMORY: u64 = 2 << 30;

/// The location of some bytes. Opening it gives a [`Blob`].
#[derive(Debug, Clone)]
pub enum Data {
    Memory(Arc<Vec<u8>>),
    File(PathBuf),
}

/// How much of [`text::clean`] the reader needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cleaning {
    None,
    /// CRLF may be left in place, which saves a pass. The reader must ignore white space at the
    /// ends of lines.
    Encoding,
    Full,
}

/// Bytes that are ready to read: either in memory, or in an open file of the given length.
#[derive(Debug, Clone)]
pub enum Blob {
    Memory(Arc<Vec<u8>>),
    File(Arc<File>, u64),
}

impl Data {
    pub fn open(&self, cleaning: Cleaning) -> Result<Blob> {
        match self {
            Self::Memory(bytes) => Blob::Memory(bytes.clone()).cleaned(cleaning),
            Self::File(path) => Blob::open(path).and_then(|blob| blob.cleaned(cleaning)),
        }
        .and_then(|blob| blob.unless_unmarked_utf16(cleaning))
        .or_usage(|| self.cannot_read())
    }

    /// Reads the whole file, and fails if it is larger than `limit`.
    pub fn read_whole(&self, limit: u64) -> Result<Vec<u8>> {
        let blob = self.open(Cleaning::None)?;
        if blob.len() > limit {
            let (size, limit) = (units::size(blob.len()), units::size(limit));
            let name = self.name();
            return Err(Error::Usage(format!(
                "{name} is {size}; the limit is {limit}"
            )));
        }
        blob.to_vec()
    }

    /// Like [`Self::read_whole`], but cleans the text and ensures that it ends with a newline.
    pub fn read_clean(&self, limit: u64) -> Result<Vec<u8>> {
        let bytes = text::clean(self.read_whole(limit)?);
        text::refuse_unmarked_utf16(&bytes).or_usage(|| self.cannot_read())?;
        Ok(text::end_last_line(bytes))
    }

    /// Like [`Self::read_clean`], for a file that may be in a Windows code page.
    pub fn read_text(&self, limit: u64) -> Result<text::Decoded> {
        text::decode(&self.read_clean(limit)?).or_usage(|| self.cannot_read())
    }

    fn cannot_read(&self) -> String {
        format!("cannot read {}", self.name())
    }

    fn name(&self) -> String {
        match self {
            Self::Memory(_) => "a bundled file".into(),
            Self::File(path) => text::escape_path(path),
        }
    }
}

impl<T: Into<Vec<u8>>> From<T> for Blob {
    fn from(bytes: T) -> Self {
        Self::Memory(Arc::new(bytes.into()))
    }
}

impl Default for Blob {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl Blob {
    fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let status = file.metadata()?;
        if status.is_file() {
            return Self::of_length(file, status.len());
        }
        let mut bytes = Vec::new();
        if file.take(LARGEST_IN_MEMORY).read_to_end(&mut bytes)? as u64 == LARGEST_IN_MEMORY {
            return Err(io::Error::other("it is a stream of 2 GiB or more"));
        }
        Ok(bytes.into())
    }

    pub fn of_file(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Self::of_length(file, length)
    }

    /// Opens a file that an untrusted program wrote, whatever its permissions. Returns `None` for a
    /// link, a pipe or anything else but a regular file. An error is never the program's fault.
    pub fn of_untrusted(path: &Path) -> io::Result<Option<Self>> {
        files::open_untrusted(path)?.map(Self::of_file).transpose()
    }

    /// Applies [`Self::of_untrusted`] to every file under `folder`. The paths are relative to it.
    pub fn all_untrusted(folder: &Path) -> impl Iterator<Item = io::Result<(PathBuf, Self)>> {
        let entries = WalkDir::new(folder).follow_root_links(false).into_iter();
        entries.flatten().filter_map(|entry| {
            let blob = Self::of_untrusted(entry.path()).transpose()?;
            Some(blob.map(|blob| (entry.relative_path().to_owned(), blob)))
        })
    }

    fn of_length(file: File, length: u64) -> io::Result<Self> {
        if length > SMALL {
            return Ok(Self::File(Arc::new(file), length));
        }
        let mut bytes = vec![0; length as usize];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(bytes.into())
    }

    pub fn cleaned(self, cleaning: Cleaning) -> io::Result<Self> {
        if cleaning == Cleaning::None || self.is_clean(cleaning)? {
            return Ok(self);
        }
        if self.len() > LARGEST_IN_MEMORY {
            let cause = "it is over 2 GiB and not plain text; save it as UTF-8 with LF line ends";
            return Err(io::Error::other(cause));
        }
        Ok(text::clean(self.read(0, usize::MAX)?).into())
    }

    fn unless_unmarked_utf16(self, cleaning: Cleaning) -> io::Result<Self> {
        let mut start = [0; 4];
        let length = self.read_into(0, &mut start)?;
        match text::refuse_unmarked_utf16(&start[..length]) {
            Err(cause) if cleaning != Cleaning::None => {
                Err(io::Error::other(format!("{cause}, or pass --exact-bytes")))
            }
            _ => Ok(self),
        }
    }

    pub fn with_last_line_ended(self) -> Result<Self> {
        match self.read(self.len().saturating_sub(1), 1).as_deref() {
            Ok(b"" | b"\n") => Ok(self),
            _ => self.to_vec().map(text::end_last_line).map(Self::from),
        }
    }

    fn is_clean(&self, cleaning: Cleaning) -> io::Result<bool> {
        let last = self.read(self.len().saturating_sub(1), 1)?.pop();
        if last == Some(text::CTRL_Z) || !text::has_plain_start(&self.read(0, CHUNK)?) {
            return Ok(false);
        }
        let mut is_clean = true;
        if cleaning == Cleaning::Full {
            self.for_each_chunk(self.len(), |chunk| {
                is_clean &= memchr::memchr(b'\r', chunk).is_none();
                Ok(())
            })?;
        }
        Ok(is_clean)
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(_, length) => *length,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Reads from `offset` until `buffer` is full or the blob ends. Returns the number of bytes
    /// read.
    pub fn read_into(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let offset = offset.min(self.len());
        let length = buffer.len().min((self.len() - offset) as usize);
        match self {
            Self::Memory(all) => {
                buffer[..length].copy_from_slice(&all[offset as usize..][..length])
            }
            Self::File(file, _) => file.read_exact_at(&mut buffer[..length], offset)?,
        }
        Ok(length)
    }

    pub fn read(&self, offset: u64, at_most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; at_most.min(self.len().saturating_sub(offset) as usize)];
        self.read_into(offset, &mut bytes)?;
        Ok(bytes)
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::File(..) => self.to_vec().map(Cow::Owned),
        }
    }

    pub fn to_vec(&self) -> Result<Vec<u8>> {
        self.read(0, usize::MAX).or_judge(|| "cannot read a file")
    }

    /// Returns the bytes, with the middle cut out if there are many. The end is kept because that
    /// is where a crash is reported.
    pub fn head_and_tail(&self) -> Vec<u8> {
        const EACH: u64 = 16 << 10;
        let piece = |from, length| self.read(from, length as usize).unwrap_or_default();
        if self.len() <= 2 * EACH {
            return piece(0, self.len());
        }
        [
            piece(0, EACH),
            b"\n[...]\n".into(),
            piece(self.len() - EACH, EACH),
        ]
        .concat()
    }

    /// Calls `visit` on successive chunks of the first `end` bytes.
    fn for_each_chunk(
        &self,
        end: u64,
        mut visit: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        if let Self::Memory(bytes) = self {
            return visit(&bytes[..end as usize]);
        }
        let mut buffer = vec![0; CHUNK];
        for offset in (0..end).step_by(CHUNK) {
            let wanted = CHUNK.min((end - offset) as usize);
            let length = self.read_into(offset, &mut buffer[..wanted])?;
            visit(&buffer[..length])?;
        }
        Ok(())
    }

    /// The number, from 0, of the line that holds the byte at `offset`.
    pub fn line_of(&self, offset: u64) -> io::Result<usize> {
        let mut lines = 0;
        self.for_each_chunk(offset, |chunk| {
            lines += memchr::memchr_iter(b'\n', chunk).count();
            Ok(())
        })?;
        Ok(lines)
    }

    pub fn write_to(&self, mut sink: impl Write) -> io::Result<()> {
        self.for_each_chunk(self.len(), |chunk| sink.write_all(chunk))
    }

    pub fn hash(&self) -> Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        self.write_to(&mut hasher)
            .or_judge(|| "cannot read a file")?;
        Ok(hasher.finalize())
    }

    /// Copies the bytes to a file that has no name. On Linux, nobody can change that file.
    pub fn to_sealed_file(&self) -> io::Result<File> {
        files::sealed(|file| {
            let mut offset = 0;
            self.for_each_chunk(self.len(), |chunk| {
                file.write_all_at(chunk, offset)?;
                offset += chunk.len() as u64;
                Ok(())
            })
        })
    }
}
