//! Reads zips.

use std::fs::File;
use std::io::{BufReader, Read};

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::layout::MemberKind;
use super::reader::{Entry, Reader, UnpackError, UnpackLimits};

const LONGEST_LINK: u64 = 4000;
/// `S_IFMT` and `S_IFDIR`, whose types differ between systems.
const TYPE_BITS: u32 = 0o170_000;
const FOLDER_TYPE: u32 = 0o040_000;
const METHODS: [CompressionMethod; 6] = [
    CompressionMethod::STORE,
    CompressionMethod::DEFLATE,
    CompressionMethod::DEFLATE64,
    CompressionMethod::BZIP2,
    CompressionMethod::LZMA,
    CompressionMethod::XZ,
];

pub struct Zip {
    archive: ZipArchive<BufReader<File>>,
    entries: Vec<Entry>,
}

impl Zip {
    /// Refuses a zip that is too large, is encrypted or uses an unsupported compression method.
    pub fn read(file: File, limits: UnpackLimits) -> Result<Self, UnpackError> {
        let archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
        limits.check(archive.len(), 0)?;
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(unreadable)?;
            if entry.encrypted() {
                return Err(UnpackError::Archive(
                    "is locked with a password; zip the files again without one".into(),
                ));
            }
            if !METHODS.contains(&entry.compression()) {
                return Err(UnpackError::Archive(
                    "is compressed by a rare method; zip the files again with the usual Deflate"
                        .into(),
                ));
            }
            let kind = match entry.unix_mode().unwrap_or(0) {
                _ if entry.is_symlink() && !limits.keeps_links => MemberKind::DanglingLink,
                _ if entry.is_symlink() && entry.size() <= LONGEST_LINK => MemberKind::Link,
                mode if mode & TYPE_BITS == FOLDER_TYPE && entry.size() == 0 => MemberKind::Folder,
                mode => MemberKind::File {
                    is_executable: mode & 0o111 != 0,
                },
            };
            let (name, size) = (entry.name_raw().to_vec(), entry.size());
            entries.push(Entry { name, kind, size });
        }
        limits.check(
            0,
            entries
                .iter()
                .map(|entry| entry.size)
                .fold(0, u64::saturating_add),
        )?;
        Ok(Self { archive, entries })
    }
}

impl Reader for Zip {
    fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn open(&mut self, index: usize) -> Result<Box<dyn Read + '_>, UnpackError> {
        Ok(Box::new(self.archive.by_index(index).map_err(unreadable)?))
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
