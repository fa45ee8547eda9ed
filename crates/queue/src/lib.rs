//! Judges on other machines. A [`client`] sends jobs through a Redis server to each [`worker`], and
//! [`protocol`] holds what they share.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

pub mod client;
pub mod protocol;
pub mod worker;
