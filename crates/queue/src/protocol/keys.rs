//! The names and lifetimes of the keys in Redis, and the protocol's other constants.

use std::time::Duration;

/// Increase this whenever the keys or the messages change, or older workers would give wrong
/// verdicts.
pub const PROTOCOL_VERSION: u32 = 4;
/// How often clients and workers show that they are alive.
pub const HEARTBEAT: Duration = Duration::from_millis(500);

/// The protocol version of the clients and workers that use this server.
pub const PROTOCOL: &str = "tumble:protocol";
/// A set of the workers' names.
pub const WORKERS: &str = "tumble:workers";
/// A set of the kinds of job that clients have.
pub const KINDS: &str = "tumble:kinds";
/// Every stream's one consumer group.
pub const GROUP: &str = "workers";

/// The lifetime of a heartbeat's key, and of a key that is read at once.
pub const PRESENCE_SECONDS: u64 = 60;
/// The lifetime of every other key.
pub const KEPT_SECONDS: u64 = 600;

/// The stream that is read by every worker that can run this kind of job.
pub fn jobs(kind: &str) -> String {
    format!("tumble:jobs:{kind}")
}

/// The stream of jobs whose program this worker has built already.
pub fn inbox(worker: &str) -> String {
    format!("tumble:inbox:{worker}")
}

pub fn worker(name: &str) -> String {
    format!("tumble:worker:{name}")
}

pub fn client(name: &str) -> String {
    format!("tumble:client:{name}")
}

pub fn replies(client: &str) -> String {
    format!("tumble:replies:{client}")
}

pub fn chunk(hash: &blake3::Hash, number: u64) -> String {
    format!("tumble:file:{hash}:{number}")
}
