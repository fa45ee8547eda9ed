//! Fast runs that report the branches and comparisons of a C, C++ or Python program.
//!
//! A [`ForkServer`] starts the program once inside the sandbox and forks it for each input. Its
//! results are only hints for a search: the build is instrumented, the runs share a scratch folder,
//! and the program could forge what is reported. An ordinary run must confirm any failure.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

mod disassembly;
mod lines;
mod pool;
mod protocol;
mod server;
mod target;
mod trace;

pub use pool::ForkServer;
pub use trace::{Comparison, Ending, Trace};
