//! A setter's workflows: start a problem, generate its tests and verify it.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

pub mod generate;
pub mod scaffold;
pub mod verify;
