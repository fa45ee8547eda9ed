//! Measures and removes a scratch folder, whatever permissions a program has set in it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use crate::walk::walk;

/// Returns the total size of the files, or `None` if there are too many. It also unlocks each folder.
pub fn size(root: &Path) -> Option<u64> {
    let mut bytes = 0;
    let is_whole = walk(root, |path, status| {
        if status.is_file() {
            bytes += status.len();
        } else if status.is_dir() && status.mode() & 0o500 != 0o500 {
            let _ = fs::set_permissions(path, Permissions::from_mode(status.mode() | 0o500));
        }
    });
    is_whole.then_some(bytes)
}

pub fn remove(root: &Path) -> io::Result<()> {
    walk(root, |path, status| {
        if status.is_dir() {
            let _ = fs::set_permissions(path, Permissions::from_mode(0o700));
        }
    });
    fs::remove_dir_all(root)
}
