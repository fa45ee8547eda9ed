//! Finds the programs in a class that are most alike, by fingerprints of their tokens.
//!
//! This library is internal to Tumble and may change in any release.

mod comparison;
mod fingerprints;
mod groups;
#[cfg(test)]
mod tests;
mod tokens;

pub use comparison::{Comparison, Pair};
pub use fingerprints::Fingerprints;
pub use groups::{Findings, Group};
