//! The judge, through its real binary and with real programs. One crate, so that it links once.

mod cache;
mod checking;
mod comparing;
mod containment;
mod dice;
mod folders;
mod generating;
mod guides;
mod host;
mod languages;
mod limits;
mod looping;
mod place;
mod programs;
mod setting;
mod shrinking;
mod specs;
mod stopping;
mod verifying;
