//! Runs a process in isolation and reports what happened. It knows no verdicts.
//!
//! A [`Jail`] belongs to one program and holds a cell for each worker that runs it. A cell is a
//! long-lived copy of this binary, the warden, that sets isolation up once and then starts,
//! watches and clears away one run after another. `docs/sandbox.md` has the threat model.

mod cell;
mod jail;
mod pin;
mod protocol;
mod tier;
mod view;
mod warden;

pub use cell::{Pipes, Streams};
pub use jail::{Jail, Lease};
pub use protocol::{Command, Exit, Limits, Measurement, Stop};
pub use tier::Tier;
pub use view::View;
pub use warden::serve_if_asked;
