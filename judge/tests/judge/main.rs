//! The judge, through its real binary and with real programs. One crate, so that it links once.

mod cache;
mod comparing;
mod containment;
mod dice;
mod folders;
mod generating;
mod host;
mod languages;
mod limits;
mod place;
mod programs;
mod shrinking;
mod stopping;
mod verifying;
