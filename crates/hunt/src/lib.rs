//! Stress testing: searches for an input that a program fails, and shrinks it.
//!
//! `stress` holds the loop. `schedule` picks how each input is made, `propose` makes it, `tester`
//! runs it, and `corpus` keeps it if it did something new. `reduce` shrinks a failure.
//! `explore` makes inputs in the same way for a caller that runs them itself.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

mod batch;
mod conclude;
mod corpus;
mod dictionary;
mod explore;
mod features;
mod format;
mod known;
mod propose;
mod reduce;
mod reference;
mod result;
mod save;
mod schedule;
mod search;
mod servers;
mod setup;
mod shrink;
mod sizes;
mod stress;
mod tally;
mod tester;
mod trust;

pub use corpus::LARGEST_ENTRY;
pub use explore::{Explored, Explorer, InputFilter, Scale};
pub use features::{Observation, hash};
pub use format::guess_spec;
pub use known::known_inputs;
pub use result::{HuntResult, ShrinkMethod, ShrinkStatus, ShrunkFailure, Slowest};
pub use save::{HowToRun, SavedFailure, save, stored_settings};
pub use search::{Goal, InputSearch};
pub use servers::start_server;
pub use shrink::shrink;
pub use stress::stress;
