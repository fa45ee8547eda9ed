//! What the readers of all archive formats share.

use std::io::{self, Read, Write};

use super::layout::MemberKind;
use crate::cancel::Cancel;
use crate::text::quote;
use crate::units;

/// What an archive may hold once it is unpacked.
#[derive(Debug, Clone, Copy)]
pub struct UnpackLimits {
    pub bytes: u64,
    pub files: usize,
    /// If false, every symbolic link is unpacked as a dangling one, and its target is not checked.
    /// Only a zip's links can be kept.
    pub keeps_links: bool,
}

/// Why unpacking ended early.
pub enum UnpackError {
    /// The archive is at fault. The text completes a sentence that starts with its name.
    Archive(String),
    Cache(io::Error),
    Cancelled,
}

/// A member as the archive lists it.
pub struct Entry {
    pub name: Vec<u8>,
    pub kind: MemberKind,
    pub size: u64,
}

/// An archive that is known to be within the limits.
pub trait Reader {
    fn entries(&self) -> &[Entry];
    fn open(&mut self, index: usize) -> Result<Box<dyn Read + '_>, UnpackError>;
}

impl From<io::Error> for UnpackError {
    fn from(cause: io::Error) -> Self {
        Self::Cache(cause)
    }
}

impl UnpackLimits {
    pub const WIDEST: Self = Self {
        bytes: 8 << 30,
        files: 200_000,
        keeps_links: true,
    };

    pub(super) fn check(self, files: usize, bytes: u64) -> Result<(), UnpackError> {
        let [holds, limit] = match files > self.files {
            true => [files, self.files].map(|files| units::count(files, "file")),
            false if bytes > self.bytes => [bytes, self.bytes].map(units::size),
            false => return Ok(()),
        };
        Err(UnpackError::Archive(format!(
            "holds {holds}, and the limit is {limit}; leave out what is not needed"
        )))
    }
}

/// Copies exactly the size that the archive declares, because that is the size that was checked
/// against the limit.
pub fn copy_declared(
    content: &mut dyn Read,
    (name, mut left): (&str, u64),
    sink: &mut impl Write,
    cancel: &Cancel,
) -> Result<(), UnpackError> {
    let damaged = || {
        UnpackError::Archive(format!(
            "is damaged at {}; download it or zip the files again",
            quote(name)
        ))
    };
    let mut buffer = vec![0; left.clamp(1, 128 << 10) as usize];
    loop {
        if cancel.is_requested() {
            return Err(UnpackError::Cancelled);
        }
        match content.read(&mut buffer).map_err(|_| damaged())? {
            0 if left == 0 => return Ok(()),
            0 => return Err(damaged()),
            length => {
                left = left.checked_sub(length as u64).ok_or_else(damaged)?;
                sink.write_all(&buffer[..length])?;
            }
        }
    }
}
