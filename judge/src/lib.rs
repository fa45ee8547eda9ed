//! The code of the `judge` binary. It reads flags, calls the other crates and prints their results.
//! `docs/design.md` is a map of the source.
//!
//! This library is internal to Tumble and may change in any release. Only the command line and the
//! files that it reads and writes are stable.
#![cfg(unix)]

mod cli;
mod companion;
mod report;

#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    tumble_sandbox::start_up();
    cli::main()
}
