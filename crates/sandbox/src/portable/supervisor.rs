//! Starts one program, enforces its limits, and ends its process group.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process_group, test_kill_process_group, waitid,
};
use rustix::stdio::{dup2_stdin, dup2_stdout};
use tumble_base::text::escape_path;

use super::message::{self, Reply, Request};
use super::{scratch, system};
use crate::stderr::StderrCapture;
use crate::{Exit, Measurement, Stop};

const SHORTEST_WAIT: Duration = Duration::from_millis(1);
const LONGEST_WAIT: Duration = Duration::from_millis(5);
/// Each sample starts `ps`, so they are far apart.
const BETWEEN_SAMPLES: Duration = Duration::from_millis(100);
/// A run is stopped at this many times its limit on tasks.
const FLOOD_FACTOR: usize = 4;

struct Run<'a> {
    request: &'a Request,
    program: Child,
    errors: OwnedFd,
    /// Standard output, unless that is a pipe.
    output: Option<File>,
    stderr: StderrCapture,
    started_at: Instant,
    peak_memory: u64,
}

/// The supervisor's standard input and output are the program's, and its standard error is the socket.
pub fn serve() -> io::Result<()> {
    let mut socket = UnixStream::from(io::stderr().as_fd().try_clone_to_owned()?);
    let request: Request = message::receive(&socket)?;
    let (reply, errors): (Reply, _) = match Run::start(&request).and_then(|run| run.finish(&socket))
    {
        Ok((measurement, errors)) => (Ok(measurement), errors),
        Err(cause) => (Err(cause.to_string()), None),
    };
    if let Err(cause) = message::send(&socket, &reply) {
        // The judge is gone, and cannot clean up.
        return scratch::remove(request.scratch.as_ref()).and(Err(cause));
    }
    if let Some(mut errors) = errors {
        errors.rewind()?;
        io::copy(&mut errors, &mut socket)?;
    }
    Ok(())
}

impl<'a> Run<'a> {
    fn start(request: &'a Request) -> io::Result<Self> {
        let (executable, arguments) = request
            .command
            .arguments
            .split_first()
            .ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = std::process::Command::new(executable);
        command
            .args(arguments)
            .current_dir(&request.scratch)
            .stderr(Stdio::piped())
            .env_clear();
        for variable in &request.command.environment {
            let mut parts = variable
                .as_bytes()
                .splitn(2, |byte| *byte == b'=')
                .map(std::ffi::OsStr::from_bytes);
            command.env(
                parts.next().unwrap_or_default(),
                parts.next().unwrap_or_default(),
            );
        }
        command.envs(["HOME", "TMPDIR"].map(|name| (name, &request.scratch)));
        system::limit(&mut command, request.limits);
        let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        let output =
            Some(output).filter(|file| file.metadata().is_ok_and(|status| status.is_file()));
        let (null, started_at) = (File::open("/dev/null")?, Instant::now());
        let mut program = command.spawn().map_err(|cause| {
            io::Error::other(format!("cannot run {}: {cause}", escape_path(executable)))
        })?;
        // The other end of a pipe must see the program close its own.
        let _ = (dup2_stdin(&null), dup2_stdout(&null));
        let errors = program.stderr.take().map_or(null.into(), OwnedFd::from);
        let _ = fcntl_setfl(&errors, OFlags::NONBLOCK);
        let stderr = StderrCapture::new(tempfile::tempfile);
        Ok(Self {
            request,
            program,
            errors,
            output,
            stderr,
            started_at,
            peak_memory: 0,
        })
    }

    fn finish(mut self, judge: &UnixStream) -> io::Result<(Measurement, Option<File>)> {
        let (stop, wall) = (self.wait(judge), self.started_at.elapsed());
        // The program has not been waited for, so no other group can have its id.
        let _ = kill_process_group(Pid::from_child(&self.program), Signal::KILL);
        let (before, status) = (system::usage_of_children(), self.program.wait()?);
        let after = system::usage_of_children();
        self.wait_for_group();
        let deadline = Instant::now() + BETWEEN_SAMPLES;
        while Instant::now() < deadline && self.stderr.read_from(self.errors.as_fd()) > 0 {}
        self.peak_memory = self.peak_memory.max(after.peak_memory_bytes);
        let (cpu, limit) = (
            after.cpu.saturating_sub(before.cpu),
            self.request.limits.cpu,
        );
        let is_slow = cpu > limit || status.signal() == Some(libc::SIGPROF) && cpu > limit / 2;
        let stop = match stop?.or(self.broken_limit()) {
            // `ps` can miss memory that the final count includes.
            Some(Stop::Wall) if self.peak_memory > self.request.limits.memory_bytes => {
                Some(Stop::Memory)
            }
            None | Some(Stop::Wall) if is_slow => Some(Stop::Cpu),
            stop => stop,
        };
        let measurement = Measurement {
            exit: status
                .signal()
                .map_or(Exit::Code(status.code().unwrap_or_default()), Exit::Signal),
            stop,
            cpu,
            wall,
            peak_memory_bytes: self.peak_memory,
            peak_stack_bytes: 0,
            impossible_allocation: None,
            hit_task_limit: false,
            stderr_bytes: self.stderr.received as u64,
            stderr: Default::default(),
        };
        Ok((measurement, self.stderr.into_file()))
    }

    /// Killed processes take a moment to end, and could write to the scratch folder meanwhile.
    fn wait_for_group(&self) {
        let (id, deadline) = (
            Pid::from_child(&self.program),
            Instant::now() + BETWEEN_SAMPLES,
        );
        while test_kill_process_group(id).is_ok() && Instant::now() < deadline {
            std::thread::sleep(SHORTEST_WAIT);
        }
    }

    /// Returns `None` when the program ends, or else the reason to stop it.
    fn wait(&mut self, mut judge: &UnixStream) -> io::Result<Option<Stop>> {
        let (id, limits) = (Pid::from_child(&self.program), self.request.limits);
        let (mut next_sample, mut has_errors) = (self.started_at + BETWEEN_SAMPLES, true);
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        while waitid(WaitId::Pid(id), options)?.is_none_or(|status| status.stopped()) {
            let wait = (self.started_at.elapsed() / 16).clamp(SHORTEST_WAIT, LONGEST_WAIT);
            let mut sources = [
                PollFd::new(judge, PollFlags::IN),
                PollFd::new(&self.errors, PollFlags::IN),
            ];
            let timeout = Timespec::try_from(wait).map_err(io::Error::other)?;
            rustix::io::retry_on_intr(|| {
                poll(&mut sources[..1 + usize::from(has_errors)], Some(&timeout))
            })?;
            let [is_cancelled, is_readable] = sources.map(|source| !source.revents().is_empty());
            if is_cancelled {
                let _ = judge.read(&mut [0]);
                return Ok(Some(Stop::Cancelled));
            } else if is_readable {
                has_errors = self.stderr.read_from(self.errors.as_fd()) > 0;
            }
            if Instant::now() > next_sample {
                let processes = system::memory_of_group(id.as_raw_nonzero().get());
                // A sum would count the pages that processes share several times.
                self.peak_memory = processes.iter().copied().fold(self.peak_memory, u64::max);
                let is_flood = processes.len() > FLOOD_FACTOR * limits.tasks as usize;
                if let Some(stop) = self.broken_limit().or(is_flood.then_some(Stop::Tasks)) {
                    return Ok(Some(stop));
                }
                next_sample = Instant::now() + BETWEEN_SAMPLES;
            }
            if self.started_at.elapsed() > limits.wall {
                return Ok(Some(Stop::Wall));
            }
        }
        Ok(None)
    }

    fn broken_limit(&self) -> Option<Stop> {
        let (limits, output) = (
            self.request.limits,
            self.output.as_ref().and_then(|file| file.metadata().ok()),
        );
        if self.peak_memory > limits.memory_bytes {
            Some(Stop::Memory)
        } else if output.is_some_and(|output| output.len() > limits.output_bytes) {
            Some(Stop::Output)
        } else {
            let size = scratch::size(Path::new(&self.request.scratch));
            size.is_none_or(|size| size > self.request.capacity)
                .then_some(Stop::Scratch)
        }
    }
}
