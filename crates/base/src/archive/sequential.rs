//! Reads tar and 7z archives. Their members can be read only in order, so they are first copied,
//! within the limits, to one temporary file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use flate2::read::MultiGzDecoder;
use sevenz_rust2::{ArchiveReader, Password};
use tar::EntryType;

use super::layout::MemberKind;
use super::reader::{Entry, Reader, UnpackError, UnpackLimits, copy_declared};
use crate::cancel::Cancel;
use crate::units;

/// The room that a tar's headers and padding may take for each member.
const TAR_BYTES_PER_MEMBER: u64 = 4096;
/// In a 7z from Unix, the upper half of the attributes is the file's mode.
const LINK_MODE: u32 = 0o120_000;

pub struct Spool<'a> {
    file: File,
    entries: Vec<Entry>,
    starts: Vec<u64>,
    bytes: u64,
    limits: UnpackLimits,
    cancel: &'a Cancel,
}

fn damaged<E>(_: E) -> UnpackError {
    UnpackError::Archive("is cut off or damaged; download it again, or zip the files".into())
}

impl<'a> Spool<'a> {
    pub fn new(file: File, limits: UnpackLimits, cancel: &'a Cancel) -> Self {
        Self {
            file,
            entries: Vec::new(),
            starts: Vec::new(),
            bytes: 0,
            limits,
            cancel,
        }
    }

    pub fn add_gzipped_tar(&mut self, file: File) -> Result<(), UnpackError> {
        self.add_tar(MultiGzDecoder::new(BufReader::new(file)))
    }

    pub fn add_tar(&mut self, file: impl Read) -> Result<(), UnpackError> {
        let most = self.limits.bytes + TAR_BYTES_PER_MEMBER * (self.limits.files as u64 + 4);
        let mut archive = tar::Archive::new(file.take(most));
        for member in archive.entries().map_err(damaged)? {
            let mut member = member.map_err(damaged)?;
            let kind = match member.header().entry_type() {
                EntryType::Directory => MemberKind::Folder,
                EntryType::Symlink | EntryType::Link => MemberKind::DanglingLink,
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    MemberKind::File {
                        is_executable: member.header().mode().is_ok_and(|mode| mode & 0o111 != 0),
                    }
                }
                _ => continue,
            };
            let (name, size) = (member.path_bytes().into_owned(), member.size());
            self.add(Entry { name, kind, size }, &mut member)?;
        }
        // The checksum of a gzip comes after the tar's end.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)?;
        Ok(())
    }

    pub fn add_7z(&mut self, file: File) -> Result<(), UnpackError> {
        let unreadable = |cause| {
            match cause {
            sevenz_rust2::Error::UnsupportedCompressionMethod(_) => UnpackError::Archive(
                "is locked with a password, or compressed by a rare method; zip the files without either".into(),
            ),
            cause => damaged(cause),
        }
        };
        let mut archive = ArchiveReader::new(file, Password::empty()).map_err(unreadable)?;
        archive.set_thread_count(1);
        let members = &archive.archive().files;
        let sizes = members.iter().map(|member| member.size);
        (self.limits).check(members.len(), sizes.fold(0, u64::saturating_add))?;
        let mut added = Ok(());
        let read = archive.for_each_entries(|member, content| {
            let kind = match member.windows_attributes >> 16 & 0o170_000 {
                _ if member.is_directory => MemberKind::Folder,
                LINK_MODE => MemberKind::DanglingLink,
                _ => MemberKind::File {
                    is_executable: false,
                },
            };
            let (name, size) = (member.name.clone().into_bytes(), member.size);
            if added.is_ok() {
                added = self.add(Entry { name, kind, size }, content);
            }
            Ok(added.is_ok())
        });
        added.and(read.map_err(unreadable))
    }

    fn add(&mut self, entry: Entry, content: &mut dyn Read) -> Result<(), UnpackError> {
        self.starts.push(self.bytes);
        self.bytes = self.bytes.saturating_add(entry.size);
        if self.limits.check(self.starts.len(), self.bytes).is_err() {
            return Err(UnpackError::Archive(format!(
                "holds more than the limit of {} or {}; leave out what is not needed",
                units::size(self.limits.bytes),
                units::count(self.limits.files, "file")
            )));
        }
        let name = String::from_utf8_lossy(&entry.name);
        copy_declared(content, (&name, entry.size), &mut self.file, self.cancel)?;
        self.entries.push(entry);
        Ok(())
    }
}

impl Reader for Spool<'_> {
    fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn open(&mut self, index: usize) -> Result<Box<dyn Read + '_>, UnpackError> {
        self.file.seek(SeekFrom::Start(self.starts[index]))?;
        Ok(Box::new((&self.file).take(self.entries[index].size)))
    }
}
