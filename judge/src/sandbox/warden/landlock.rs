//! The `landlock` tier's rules for files. The warden stays outside them, which is what keeps a
//! program from tracing it or reading its memory.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use super::checked;
use super::namespaces::DEVICES;
use crate::sandbox::View;

/// The first version that keeps signals inside a program. An older kernel enforces what it can.
const WANTED: ABI = ABI::V6;

pub fn ruleset(view: &View, scratch: &Path) -> io::Result<OwnedFd> {
    build(view, scratch)
        .map_err(|cause| io::Error::other(format!("cannot use Landlock: {cause}")))?
        .ok_or_else(|| io::Error::other("this kernel has no Landlock, or it is switched off"))
}

fn build(view: &View, scratch: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    let everything = AccessFs::from_all(WANTED);
    let read_and_write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let ruleset = Ruleset::default()
        .handle_access(everything)?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(
            view.roots(),
            AccessFs::from_read(WANTED),
        ))?
        .add_rules(path_beneath_rules(DEVICES, read_and_write))?
        .add_rules(path_beneath_rules([scratch], everything))?;
    Ok(ruleset.into())
}

pub fn confines_signals() -> bool {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and makes nothing.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, ASK_VERSION) };
    checked(version).is_ok_and(|version| version >= WANTED as i64)
}
