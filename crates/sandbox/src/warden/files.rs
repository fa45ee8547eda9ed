//! File operations that the warden performs on a program's behalf in the `landlock` tier. Landlock
//! cannot protect a file's mode and times, and cannot redirect `/tmp`.
//!
//! The warden acts on its own copy of each path, and only within the scratch folder.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use libc::{
    AT_FDCWD, O_APPEND, O_CLOEXEC, O_CREAT, O_EXCL, O_NOFOLLOW, O_RDWR, O_TMPFILE, O_TRUNC,
};

use super::paths::TEMPORARY_FOLDERS;
use super::seccomp::{CallDecision, Syscall, keyed_syscall};
use super::tree::{self, ContainedFile, c_path};

/// Returns `None` if the call is not one of these file operations.
pub fn decide(call: &Syscall, scratch: &Path) -> Option<CallDecision<'static>> {
    let caller = Caller { call, scratch };
    let [a, b, c, d, ..] = call.arguments;
    let result = match call.number {
        #[cfg(target_arch = "x86_64")]
        libc::SYS_open => caller.open(a, b as i32),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_link => caller.link(a, b),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_unlink => caller.unlink(a),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod => {
            caller.change([AT_FDCWD as u64, a], true, |file| file.set_mode(b as u32))
        }
        libc::SYS_openat => caller.open(b, c as i32),
        libc::SYS_linkat => caller.link(b, d),
        libc::SYS_unlinkat => caller.unlink(b),
        libc::SYS_fchmod => caller.change([a, 0], true, |file| file.set_mode(b as u32)),
        libc::SYS_fchmodat => caller.change([a, b], true, |file| file.set_mode(c as u32)),
        libc::SYS_utimensat => {
            let follow = d as i32 & libc::AT_SYMLINK_NOFOLLOW == 0;
            caller.change([a, b], follow, |file| {
                let mut times = [0; 32];
                let is_given = call.read(c, &mut times) == times.len();
                file.set_times(is_given.then_some(&times))
            })
        }
        _ => return None,
    };
    Some(
        result.unwrap_or_else(|cause| {
            CallDecision::Fail(cause.raw_os_error().unwrap_or(libc::EINVAL))
        }),
    )
}

struct Caller<'a> {
    call: &'a Syscall,
    scratch: &'a Path,
}

type CallResult = io::Result<CallDecision<'static>>;

impl Caller<'_> {
    fn path(&self, address: u64) -> Option<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let length = self.call.read(address, &mut bytes);
        let end = memchr::memchr(0, &bytes[..length])?;
        Some(OsStr::from_bytes(&bytes[..end]).into())
    }

    /// Maps a path directly inside `/tmp` or `/dev/shm` to the scratch folder.
    fn redirected(&self, address: u64) -> Option<PathBuf> {
        let path = self.path(address)?;
        let name = path.file_name()?;
        is_temporary(path.parent()?).then(|| self.scratch.join(name))
    }

    /// This is what makes `tmpfile`, `mkstemp`, `sem_open` and `shm_open` work.
    fn open(&self, path: u64, flags: i32) -> CallResult {
        let file = if flags & O_TMPFILE != O_TMPFILE {
            let Some(path) = self.redirected(path) else {
                return Ok(CallDecision::Proceed);
            };
            open(&path, flags & (O_CREAT | O_EXCL | O_TRUNC | O_APPEND))?
        } else if self.path(path).is_some_and(|path| is_temporary(&path)) {
            // Not every file system can make a file that has no name.
            let path = self.scratch.join(".tumble-unnamed");
            let file = open(&path, O_CREAT | O_EXCL)?;
            tree::remove_file(&path)?;
            file
        } else {
            return Ok(CallDecision::Proceed);
        };
        let close_on_exec = flags & O_CLOEXEC != 0;
        Ok(CallDecision::GiveFile {
            file,
            close_on_exec,
        })
    }

    fn link(&self, old: u64, new: u64) -> CallResult {
        let Some((old, new)) = self.redirected(old).zip(self.redirected(new)) else {
            return Ok(CallDecision::Proceed);
        };
        let (old, new, here) = (c_path(&old)?, c_path(&new)?, AT_FDCWD as usize);
        let arguments = [here, old.as_ptr() as usize, here, new.as_ptr() as usize];
        // SAFETY: both paths are C strings that outlive the call.
        unsafe { keyed_syscall(libc::SYS_linkat, arguments) }.map(CallDecision::Return)
    }

    fn unlink(&self, path: u64) -> CallResult {
        match self.redirected(path) {
            Some(path) => tree::remove_file(&path).map(|()| CallDecision::Return(0)),
            None => Ok(CallDecision::Proceed),
        }
    }

    /// Changes a file's metadata. Outside the scratch folder it reports success and does nothing.
    fn change(
        &self,
        [start, path]: [u64; 2],
        follow: bool,
        change: impl FnOnce(ContainedFile) -> io::Result<()>,
    ) -> CallResult {
        let own = PathBuf::from(format!("/proc/{}", self.call.thread));
        let start = match start as i32 {
            AT_FDCWD => own.join("cwd"),
            descriptor => own.join(format!("fd/{descriptor}")),
        };
        let (path, follow) = match path {
            0 => (start, true),
            _ => {
                let path = self.path(path).ok_or(rustix::io::Errno::FAULT)?;
                match path.strip_prefix("/proc/self") {
                    Ok(rest) => (own.join(rest), follow),
                    Err(_) => (start.join(path), follow),
                }
            }
        };
        ContainedFile::find(self.scratch, &path, follow)?.map_or(Ok(()), change)?;
        Ok(CallDecision::Return(0))
    }
}

fn is_temporary(folder: &Path) -> bool {
    TEMPORARY_FOLDERS.map(Path::new).contains(&folder)
}

fn open(path: &Path, flags: i32) -> io::Result<OwnedFd> {
    let (path, flags) = (c_path(path)?, flags | O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    let arguments = [
        AT_FDCWD as usize,
        path.as_ptr() as usize,
        flags as usize,
        0o600,
    ];
    // SAFETY: the path is a C string that outlives the call, and the descriptor is new.
    unsafe {
        keyed_syscall(libc::SYS_openat, arguments).map(|file| OwnedFd::from_raw_fd(file as i32))
    }
}
