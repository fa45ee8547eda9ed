//! Runs a process in isolation and reports what happened. It decides no verdicts, but it returns an
//! error when the machine may have caused a run to fail.
//!
//! A [`Jail`] belongs to one program and holds a cell for each thread that runs it. Behind each
//! cell is a warden: a long-lived copy of this binary that sets isolation up once, and then starts,
//! watches and cleans up one run after another. `docs/sandbox.md` has the threat model. Wardens need
//! Linux; on other systems, the [`PortableLauncher`] enforces limits with no isolation.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

#[cfg(target_os = "linux")]
mod cell;
#[cfg(target_os = "linux")]
mod channel;
#[cfg(target_os = "linux")]
mod host;
#[cfg(target_os = "linux")]
mod host_fault;
mod jail;
mod launcher;
#[cfg(target_os = "linux")]
mod pin;
mod portable;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod protocol;
mod restriction;
#[cfg(target_os = "linux")]
mod restrictions;
mod stderr;
mod tier;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod view;
mod walk;
#[cfg(target_os = "linux")]
mod warden;

use std::sync::Arc;

pub use jail::{Jail, Lease, Sandbox};
pub use launcher::{Launcher, Pipes, Streams};
pub use portable::PortableLauncher;
#[cfg(not(target_os = "linux"))]
pub use portable::{cannot_fill_scratch, restrictions};
pub use protocol::{Command, Exit, Measurement, RunLimits, Stop};
pub use restriction::Restriction;
pub use tier::Tier;
pub use view::View;
#[cfg(target_os = "linux")]
pub use {cell::LinuxLauncher, host::cannot_fill_scratch, restrictions::restrictions};

/// Returns the best launcher for this system. The running program must have called [`start_up`].
pub fn native_launcher() -> Arc<dyn Launcher> {
    #[cfg(target_os = "linux")]
    return Arc::new(LinuxLauncher::default());
    #[cfg(not(target_os = "linux"))]
    Arc::new(PortableLauncher)
}

/// If a launcher started this process as its helper, does that work and exits. Otherwise it prepares the
/// process to start programs. No other thread may be running.
pub fn start_up() {
    portable::start_up();
    #[cfg(target_os = "linux")]
    warden::start_up();
}
