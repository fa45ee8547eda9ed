//! What a problem's inputs are: how to generate, validate, shrink and draw them. [`Inputs`] is the
//! interface, and [`Spec`] implements it from a short description. This crate starts no process.
//!
//! This library is internal to Tumble and may change in any release.

mod model;
pub mod mutate;
mod picture;
mod random;
pub mod shrink;
mod spec;
pub mod wording;

pub use model::{InputCase, InputError, Inputs, Kind, MAX_SIZE, Model, Request};
pub use picture::{Highlight, Picture, PictureSpan};
pub use random::Random;
pub use spec::{Change, Constraints, Spec, SpecError};
