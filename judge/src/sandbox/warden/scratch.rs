//! The one folder that a program may write: its working folder, home and temporary folder.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags, RawDir, SeekFrom, fstat, fstatfs};
use walkdir::WalkDir;

use super::Step;
use super::seccomp::keyed;

pub const MOUNT_POINT: &str = "/tumble-scratch";
const MOST_FILES: u64 = 10_000;

pub struct Scratch {
    path: PathBuf,
    /// A file system of its own, which the kernel bounds, or else a folder that the warden watches.
    is_mount: bool,
    folder: Option<OwnedFd>,
    capacity: u64,
    stamp_when_new: Option<Stamp>,
}

type Stamp = (u32, [i64; 4]);

impl Scratch {
    pub fn mounted() -> Self {
        Self::at(MOUNT_POINT.into(), true)
    }

    pub fn inside(parent: &Path) -> io::Result<Self> {
        let made = tempfile::Builder::new()
            .prefix("tumble-")
            .tempdir_in(parent)
            .step("cannot make a scratch folder; set TMPDIR to a folder that you can write")?;
        Ok(Self::at(made.keep().canonicalize()?, false))
    }

    fn at(path: PathBuf, is_mount: bool) -> Self {
        Self {
            path,
            is_mount,
            folder: None,
            capacity: 0,
            stamp_when_new: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self) -> io::Result<BorrowedFd<'_>> {
        let folder = self.folder.as_ref().map(AsFd::as_fd);
        folder.ok_or_else(|| io::Error::other("no scratch folder yet"))
    }

    pub fn reset(&mut self, capacity: u64) -> io::Result<()> {
        if self.is_mount {
            self.remount(capacity)?;
        } else {
            empty(&self.path)?;
        }
        let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
        self.folder = Some(rustix::fs::open(&self.path, flags, Mode::empty())?);
        rustix::process::fchdir(self.folder()?)?;
        self.capacity = capacity;
        self.stamp_when_new = self.stamp();
        Ok(())
    }

    fn remount(&self, capacity: u64) -> io::Result<()> {
        // A little more than is allowed, so that going over can be seen.
        let (size, files) = (capacity + (64 << 10), MOST_FILES + 2);
        let options = CString::new(format!("size={size},nr_inodes={files},mode=700"))?;
        let path = CString::new(MOUNT_POINT)?;
        let [place, kind, options] = [&*path, c"tmpfs", &*options].map(|s| s.as_ptr() as usize);
        let flags = (libc::MS_NOSUID | libc::MS_NODEV | libc::MS_NOATIME) as usize;
        // SAFETY: every pointer is to a C string that outlives the calls.
        unsafe {
            if self.folder.is_some() {
                keyed(libc::SYS_umount2, [place, libc::MNT_DETACH as usize])?;
            }
            keyed(libc::SYS_mount, [kind, place, kind, flags, options]).map(drop)
        }
    }

    /// Whether the next run can have it as it is, which spares most runs a reset.
    pub fn is_untouched(&self) -> bool {
        self.stamp()
            .is_some_and(|now| Some(now) == self.stamp_when_new)
            && self.is_empty()
    }

    fn stamp(&self) -> Option<Stamp> {
        let s = fstat(self.folder.as_ref()?).ok()?;
        let times = [
            s.st_mtime,
            s.st_mtime_nsec as i64,
            s.st_ctime,
            s.st_ctime_nsec as i64,
        ];
        Some((s.st_mode, times))
    }

    fn is_empty(&self) -> bool {
        let Some(folder) = &self.folder else {
            return false;
        };
        let mut buffer = [MaybeUninit::uninit(); 1024];
        let rewound = rustix::fs::seek(folder, SeekFrom::Start(0)).is_ok();
        let mut entries = RawDir::new(folder, &mut buffer);
        // Every folder lists `.` and `..`.
        rewound && (0..3).all(|at| entries.next().is_some() == (at < 2))
    }

    /// `live` are the processes that may hold deleted files open.
    pub fn is_overfull(&self, live: &[i32]) -> bool {
        let Some(folder) = &self.folder else {
            return false;
        };
        if self.is_mount {
            return fstatfs(folder).is_ok_and(|room| {
                let used = (room.f_blocks - room.f_bfree) * room.f_bsize as u64;
                used > self.capacity || room.f_ffree == 0
            });
        }
        let listed = if self.is_empty() {
            Some(0)
        } else {
            self.listed_bytes()
        };
        listed.is_none_or(|listed| listed + deleted_bytes(folder, live) > self.capacity)
    }

    /// Nothing if there are too many files, or a folder is locked against counting.
    fn listed_bytes(&self) -> Option<u64> {
        let mut bytes = 0;
        for (count, entry) in WalkDir::new(&self.path).into_iter().enumerate() {
            if count as u64 > MOST_FILES {
                return None;
            }
            match entry.and_then(|entry| entry.metadata()) {
                Ok(file) if file.is_file() => bytes += file.len(),
                Ok(_) => {}
                Err(gone) if gone.io_error()?.kind() != io::ErrorKind::PermissionDenied => {}
                Err(_) => return None,
            }
        }
        Some(bytes)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !self.is_mount {
            let _ = empty(&self.path).and_then(|()| fs::remove_dir(&self.path));
        }
    }
}

fn deleted_bytes(folder: &OwnedFd, live: &[i32]) -> u64 {
    let device = fstat(folder).map_or(0, |status| status.st_dev);
    let open_files = (live.iter())
        .flat_map(|process| fs::read_dir(format!("/proc/{process}/fd")))
        .flat_map(|descriptors| descriptors.flatten().flat_map(|d| fs::metadata(d.path())));
    let deleted = open_files.filter(|file| file.nlink() == 0 && file.dev() == device);
    let sizes: BTreeMap<u64, u64> = deleted.map(|file| (file.ino(), file.len())).collect();
    sizes.values().sum()
}

/// Removes all that is in `root`, however deep or locked, by lifting inner folders to the top.
fn empty(root: &Path) -> io::Result<()> {
    unlock(root)?;
    let (mut pending, mut lifted) = (vec![root.to_owned()], 0_u64);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
                continue;
            }
            let free_name = loop {
                lifted += 1;
                let name = root.join(format!(".{lifted}"));
                if name.symlink_metadata().is_err() {
                    break name;
                }
            };
            unlock(&entry.path())?;
            fs::rename(entry.path(), &free_name)?;
            pending.push(free_name);
        }
        if folder != root {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}

fn unlock(folder: &Path) -> io::Result<()> {
    let path = CString::new(folder.as_os_str().as_bytes())?;
    let arguments = [libc::AT_FDCWD as usize, path.as_ptr() as usize, 0o700];
    // SAFETY: the path is a C string that outlives the call.
    unsafe { keyed(libc::SYS_fchmodat, arguments) }.map(drop)
}
