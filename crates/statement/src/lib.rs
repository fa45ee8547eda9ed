//! Turns a problem's `statement.md` into a page, a PDF, or what a package holds.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

mod html;
mod images;
mod latex;
mod markdown;
mod math;
mod page;
mod pdf;
mod placeholders;
mod samples;
mod statement;

pub use images::Image;
pub use latex::{latex, latex_text};
pub use page::{Sheet, page};
pub use pdf::Browser;
pub use samples::{Sample, samples, transcript};
pub use statement::{Statement, is_markdown};
