//! The work of `judge harden`: measures how strong a problem's tests are, and adds the ones they lack.
//!
//! `harden` runs the steps in order. `examples` and `mutants` run programs on the present tests.
//! `search` fills a `pool` with inputs, which `observe` measures against the `goals`. `expose` tries
//! them on the programs that have passed so far, `confirm` checks an input before it becomes a test,
//! `select` keeps the tests few, and `store` writes them.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

mod confirm;
mod cover;
mod examples;
mod expose;
mod goals;
mod groups;
mod harden;
mod mutants;
mod observe;
mod pool;
mod report;
mod search;
mod select;
mod store;
mod suspect;
mod traits;

pub use harden::{Request, harden};
pub use report::{AcceptedFailure, Added, Hardening, PassingExample, Searched, Survivor};
pub use store::update_answers;
