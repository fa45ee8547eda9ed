//! In-memory files, and a way to open a file that a hostile program cannot race.

use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{MemfdFlags, Mode, OFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::io::Errno;

/// An empty file that has no name.
pub fn memory_file() -> io::Result<File> {
    Ok(memfd_create(c"output", MemfdFlags::CLOEXEC)?.into())
}

/// A program could reopen an ordinary file for writing, but nobody can change this one.
pub fn sealed(fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<File> {
    let file = File::from(memfd_create(
        c"input",
        MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING,
    )?);
    fill(&file)?;
    // Unlike `WRITE`, `FUTURE_WRITE` lets every kernel map the file for reading.
    fcntl_add_seals(
        &file,
        SealFlags::SHRINK | SealFlags::GROW | SealFlags::FUTURE_WRITE,
    )?;
    Ok(file)
}

pub fn open_untrusted(path: &Path) -> io::Result<Option<File>> {
    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let handle = match rustix::fs::open(path, flags, Mode::empty()) {
        Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS | Errno::LOOP | Errno::NAMETOOLONG) => {
            return Ok(None);
        }
        handle => File::from(handle?),
    };
    let status = handle.metadata()?;
    if !status.is_file() || status.nlink() != 1 {
        return Ok(None);
    }
    // Reopen it through the handle, because the name may refer to another file by now.
    let path = format!("/proc/self/fd/{}", handle.as_raw_fd());
    if status.mode() & 0o400 == 0 {
        std::fs::set_permissions(&path, Permissions::from_mode(0o600))?;
    }
    File::open(path).map(Some)
}
