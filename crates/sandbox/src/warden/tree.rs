//! Measures, unlocks and empties a folder that a program writes, whatever modes it has set there.

use std::ffi::CString;
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{FileType, Mode, OFlags, fstat};

use super::seccomp::keyed_syscall;
use crate::walk::walk;

/// A file or folder that is known to be inside a given folder. It is held by a descriptor, so a
/// program cannot swap it for a symlink to something else.
pub struct ContainedFile(OwnedFd);

impl ContainedFile {
    /// Returns `None` for a symlink, or for a path outside `root`.
    pub fn find(root: &Path, path: &Path, follow: bool) -> io::Result<Option<Self>> {
        let mut flags = OFlags::PATH | OFlags::CLOEXEC;
        flags.set(OFlags::NOFOLLOW, !follow);
        let found = Self(rustix::fs::open(path, flags, Mode::empty())?);
        let is_link = FileType::from_raw_mode(fstat(&found.0)?.st_mode).is_symlink();
        let is_inside = fs::read_link(found.path()).is_ok_and(|real| real.starts_with(root));
        Ok((is_inside && !is_link).then_some(found))
    }

    fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }

    pub fn set_mode(&self, mode: u32) -> io::Result<()> {
        call_on(&self.path(), libc::SYS_fchmodat, (mode & 0o1777) as usize)
    }

    /// `times` holds two `struct timespec`. `None` means the current time.
    pub fn set_times(&self, times: Option<&[u8; 32]>) -> io::Result<()> {
        let (path, times) = (
            c_path(&self.path())?,
            times.map_or(0, |t| t.as_ptr() as usize),
        );
        let arguments = [libc::AT_FDCWD as usize, path.as_ptr() as usize, times];
        // SAFETY: the path is a C string, the times have the kernel's layout, and both outlive the
        // call.
        unsafe { keyed_syscall(libc::SYS_utimensat, arguments) }.map(drop)
    }
}

/// Returns the total size of the files under `root`, or `None` if there are too many. An unreadable
/// folder is made readable only while it is counted.
pub fn size(root: &Path) -> Option<u64> {
    let (mut bytes, mut unlocked) = (0, Vec::new());
    let is_whole = walk(root, |path, status| {
        if status.is_file() {
            bytes += status.len();
        } else if status.is_dir() && allow(root, path, status.mode(), 0o500) {
            unlocked.push((path.to_owned(), status.mode()));
        }
    });
    for (path, mode) in unlocked.iter().rev() {
        set_mode(root, path, *mode);
    }
    is_whole.then_some(bytes)
}

/// Lets a judge that is not root read all that a program has left.
pub fn make_readable(root: &Path) {
    walk(root, |path, status| {
        let needed = if status.is_dir() { 0o500 } else { 0o400 };
        allow(root, path, status.mode(), needed);
    });
}

/// Adds the `needed` permissions, and returns whether that changed the mode.
fn allow(root: &Path, path: &Path, mode: u32, needed: u32) -> bool {
    mode & needed != needed && set_mode(root, path, mode | needed)
}

fn set_mode(root: &Path, path: &Path, mode: u32) -> bool {
    matches!(ContainedFile::find(root, path, false), Ok(Some(file)) if file.set_mode(mode).is_ok())
}

/// Removes everything in `root`, whatever its permissions. Nested folders are first moved up to
/// `root`, so that no path gets too long. No program may be running.
pub fn empty(root: &Path) -> io::Result<()> {
    let unlock = |folder: &Path| call_on(folder, libc::SYS_fchmodat, 0o700);
    unlock(root)?;
    let (mut pending, mut lifted) = (vec![root.to_owned()], 0_u64);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if !entry.file_type()?.is_dir() {
                remove_file(&entry.path())?;
                continue;
            }
            unlock(&entry.path())?;
            // Moving needs room for a name, which a full disk may not have.
            if folder == root {
                pending.push(entry.path());
                continue;
            }
            let free_name = loop {
                lifted += 1;
                let name = root.join(format!(".{lifted}"));
                if name.symlink_metadata().is_err() {
                    break name;
                }
            };
            fs::rename(entry.path(), &free_name)?;
            pending.push(free_name);
        }
        if folder != root {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    call_on(path, libc::SYS_unlinkat, 0)
}

/// Makes a system call whose arguments are a folder's descriptor, a path and a number.
fn call_on(path: &Path, call: libc::c_long, number: usize) -> io::Result<()> {
    let path = c_path(path)?;
    // SAFETY: the one pointer is to a C string that outlives the call.
    unsafe {
        keyed_syscall(
            call,
            [libc::AT_FDCWD as usize, path.as_ptr() as usize, number],
        )
    }
    .map(drop)
}

pub fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}
