//! `--watch`: notices saved files by polling, which also works on WSL2's Windows drives.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tumble_base::cache::Key;
use tumble_base::error::{Error, Result};
use walkdir::WalkDir;

use super::interrupt;

const POLL: Duration = Duration::from_millis(100);
const MOST_FILES: usize = 5000;
/// Only these files in a problem's folder are watched, since it may also hold logs and binaries.
const PROBLEM_ENDINGS: [&str; 6] = ["in", "ans", "out", "toml", "input", "output"];

pub struct Watched {
    pub programs: Vec<PathBuf>,
    pub problem: PathBuf,
}

impl Watched {
    /// Returns a hash that changes when any watched file does.
    pub fn stamp(&self) -> String {
        let is_test = |path: &PathBuf| {
            let has_ending = path
                .extension()
                .is_some_and(|e| PROBLEM_ENDINGS.iter().any(|known| e == *known));
            let is_numbered_text =
                |name: &str| name.ends_with(".txt") && name.contains(|c: char| c.is_ascii_digit());
            has_ending && !path.ends_with("a.out")
                || path
                    .file_name()
                    .is_some_and(|name| is_numbered_text(&name.to_string_lossy()))
        };
        let files = self.programs.iter().flat_map(|path| files_in(path));
        let files = files.chain(files_in(&self.problem).filter(is_test));
        files
            .fold(Key::default(), |key, file| key.with_stamp_of(&file))
            .name()
    }

    /// Returns once the files differ from `stamp` and have stopped changing, since an editor may
    /// save in several steps.
    pub fn wait_for_change(&self, stamp: &str) -> Result<()> {
        let mut last = stamp.to_owned();
        while !interrupt::requested() {
            std::thread::sleep(POLL);
            let now = self.stamp();
            if now != stamp && now == last {
                return Ok(());
            }
            last = now;
        }
        Err(Error::Cancelled)
    }
}

fn files_in(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_kept = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !entry.is_hidden() && !entry.file_name().as_encoded_bytes().ends_with(b"~")
    };
    let entries = WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_kept);
    let files = entries
        .flatten()
        .take(MOST_FILES)
        .filter(|entry| !entry.file_type().is_dir());
    files.map(walkdir::DirEntry::into_path)
}
