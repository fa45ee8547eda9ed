//! What inputs are: how to generate, validate, shrink and draw them. Pure code that starts no process.
//!
//! This library is internal to Tumble and may change in any release.

mod model;
mod picture;

pub use model::{Case, InputError, Kind, MAX_SIZE, Model, Request};
pub use picture::{Ink, Picture, Span};
