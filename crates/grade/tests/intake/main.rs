//! Who is matched to which file, as `judge grade --dry-run` shows it. No test here starts a process.
#![cfg(unix)]

mod folder;
mod identities;
mod matching;
mod rosters;
