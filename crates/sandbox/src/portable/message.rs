//! What the judge and a supervisor say to each other.
//!
//! The judge sends a [`Request`], and later one byte if it cancels the run. The supervisor sends a
//! [`Reply`], and then the program's standard error.

use std::ffi::OsString;
use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Command, Measurement, RunLimits};

/// The first argument that turns the judge's binary into a supervisor.
pub const SUPERVISOR_FLAG: &str = "--be-supervisor";

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub command: Command,
    pub limits: RunLimits,
    pub scratch: OsString,
    pub capacity: u64,
}

pub type Reply = Result<Measurement, String>;

pub fn send(mut socket: impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    socket.write_all(&[&(bytes.len() as u32).to_le_bytes(), &bytes[..]].concat())
}

pub fn receive<T: DeserializeOwned>(mut socket: impl Read) -> io::Result<T> {
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    socket.read_exact(&mut length)?;
    socket
        .take(u32::from_le_bytes(length).into())
        .read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
