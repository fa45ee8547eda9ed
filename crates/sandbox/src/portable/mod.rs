//! A launcher for any POSIX system. It enforces limits and cleans up, but isolates nothing.
//!
//! Each run has a supervisor, which is a fresh copy of this binary. A program's peak memory starts from
//! that of its parent, so the judge cannot start it. The supervisor also outlives a judge that is killed.

mod cell;
mod message;
mod scratch;
mod supervisor;
mod system;

pub use cell::PortableLauncher;

/// If this process was started as a supervisor, does that work and exits.
pub fn start_up() {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|flag| flag == message::SUPERVISOR_FLAG)
    {
        std::process::exit(supervisor::serve().is_err().into());
    }
    #[cfg(not(target_os = "linux"))]
    system::prepare_judge();
}

#[cfg(not(target_os = "linux"))]
pub fn cannot_fill_scratch(cause: std::io::Error) -> tumble_base::error::Error {
    tumble_base::error::Error::Judge(format!("cannot put files in the scratch folder: {cause}"))
}

/// No limits of the machine are known in advance.
#[cfg(not(target_os = "linux"))]
pub fn restrictions(
    _: crate::Tier,
    _: &std::path::Path,
    _: (u64, u64, u32),
) -> Vec<crate::Restriction> {
    Vec::new()
}
