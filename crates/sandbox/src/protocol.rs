//! What the judge and a warden say to each other.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tumble_base::blob::Blob;

use super::{Tier, View};

/// The first argument that turns the judge's binary into a warden.
pub const WARDEN_FLAG: &str = "--be-warden";

/// A scratch folder may hold this many files.
pub const MAX_FILES: u64 = 10_000;
/// Each process may have this many files open.
pub const MAX_OPEN_FILES: u64 = 1024;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Command {
    /// The first argument is the executable's absolute path.
    pub arguments: Vec<OsString>,
    /// Each entry has the form `NAME=value`. The warden adds `HOME` and `TMPDIR`.
    pub environment: Vec<OsString>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct RunLimits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    /// This limits standard output, and also each file that the program writes.
    pub output_bytes: u64,
    /// This limits processes and threads together.
    pub tasks: u32,
    /// Whether child processes can be trusted not to hide their CPU time, as a compiler's can. The
    /// warden then samples them less often.
    pub trusts_children: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

/// Why the warden ended a run, or which limit the run broke before it ended by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    Tasks,
    Cancelled,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Measurement {
    pub exit: Exit,
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory_bytes: u64,
    pub peak_stack_bytes: u64,
    /// The size of an allocation that the program asked for and that exceeds this machine's memory.
    pub impossible_allocation: Option<u64>,
    /// Whether the limit on tasks kept the program from starting a process or thread.
    pub hit_task_limit: bool,
    pub stderr_bytes: u64,
    /// The middle is left out if it was very long. The warden sends it as a file descriptor.
    #[serde(skip)]
    pub stderr: Blob,
}

/// What the warden saw that helps to tell whether the machine made a run fail. A field is `None` if
/// the warden could not intercept system calls.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Observations {
    /// An upper bound on how many processes and threads were alive at once.
    pub peak_tasks: Option<u32>,
    /// This is tracked only if the limit on open files is lower than usual.
    pub ran_out_of_files: Option<bool>,
    /// Whether the run hit its wall-time limit because it spent that time waiting for a core.
    pub was_starved: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct WardenSetup {
    pub tier: Tier,
    pub view: View,
    /// Where to make a scratch folder, in the tiers that cannot mount one.
    pub temporary_folder: OsString,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum WardenRequest {
    /// Empties the scratch folder and sets its capacity in bytes.
    Reset(u64),
    /// The descriptors of standard input and output are attached to this message.
    Run {
        command: Command,
        limits: RunLimits,
        judge_core: usize,
        /// Whether standard output is a pipe. The warden then closes its copy, so that the reader
        /// can see the end of the output.
        is_piped: bool,
    },
    Cancel,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum WardenReply {
    Ready {
        intercepts_calls: bool,
    },
    /// The scratch folder's descriptor is attached to this message.
    Emptied,
    /// A file with the program's standard error is attached, if the program wrote any.
    Ran {
        measurement: Measurement,
        observed: Observations,
        scratch_untouched: bool,
    },
    Failed(String),
}
