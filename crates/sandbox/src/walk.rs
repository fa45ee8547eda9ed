//! Walks a folder that a program writes.

use std::fs;
use std::path::Path;

use crate::protocol::MAX_FILES;

/// Visits each folder before it is opened, which `walkdir` does not. Returns false if it stopped
/// early because there are too many files.
pub fn walk(root: &Path, mut visit: impl FnMut(&Path, &fs::Metadata)) -> bool {
    let (mut pending, mut found) = (vec![root.to_owned()], 0);
    while let Some(path) = pending.pop() {
        let Ok(status) = path.symlink_metadata() else {
            continue;
        };
        visit(&path, &status);
        if !status.is_dir() {
            continue;
        }
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            found += 1;
            if found > MAX_FILES {
                return false;
            }
            pending.push(entry.path());
        }
    }
    true
}
