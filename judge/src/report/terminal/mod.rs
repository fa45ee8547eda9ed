//! Formats reports for the terminal. The text has colour codes, which [`print`](super::print)
//! strips where they are not wanted.

mod contest;
mod excerpt;
mod failure;
mod grading;
mod hardening;
mod hunt;
mod info;
mod layout;
mod progress;
mod results;
mod trials;

pub use contest::{ContestRow, contest_section, contest_table};
pub use failure::comparison;
pub use grading::{grading, hand_in, matching};
pub use hardening::hardening;
pub use hunt::{HuntDetails, hunt};
pub use info::{doctor, list, pictures, statement};
pub use layout::error;
pub use progress::Progress;
pub use results::{Detail, submission, verification};
pub use trials::{lines, usage};
