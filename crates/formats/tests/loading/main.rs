//! What loading gives for each format: tests and their order, limits, notes and errors. The tests
//! that also run programs are in `judge/tests/judge/`.
#![cfg(unix)]

mod fixture;
mod icpc;
mod links;
mod native;
mod plain;
mod polygon;
