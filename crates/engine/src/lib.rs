//! Builds programs, runs them on a problem's tests and decides their verdicts. It never prints.
//!
//! Start at [`session::Session`]. Only [`evaluate`] decides a verdict.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

mod cancel;
pub mod diagnose;
pub mod doctor;
pub mod evaluate;
pub mod event;
pub mod executor;
pub mod origin;
pub mod problem;
pub mod program;
pub mod results;
pub mod run;
pub mod runner;
pub mod score;
pub mod session;
pub mod verdict;
