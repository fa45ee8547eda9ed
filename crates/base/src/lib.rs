//! Utilities that the other crates share: files, text, zips, the cache and errors.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

pub mod archive;
pub mod blob;
pub mod cache;
pub mod cancel;
pub mod error;
pub mod executable;
mod files;
pub mod mutex;
pub mod stall;
pub mod text;
pub mod toml_file;
pub mod units;
