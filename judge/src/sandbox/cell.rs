//! The judge's handle on one warden.

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{self, Child, Stdio};
use std::time::Duration;

use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType, shutdown, socketpair};

use super::pin::Pin;
use super::protocol::{Channel, Reply, Request, Setup, WARDEN_FLAG};
use super::{Command, Limits, Measurement, Stop, Tier, View};
use crate::blob::Blob;
use crate::error::{Context, Error, Result};

/// How soon a run that is no longer wanted ends.
const CANCEL_CHECK: Duration = Duration::from_millis(10);

pub struct Streams<'a> {
    pub input: BorrowedFd<'a>,
    pub output: BorrowedFd<'a>,
}

/// Ends of pipes, which the program gets for good.
pub struct Pipes {
    pub input: OwnedFd,
    pub output: OwnedFd,
}

pub struct Cell {
    warden: Child,
    channel: Channel,
    scratch: Option<OwnedFd>,
    /// The scratch folder's capacity, while it is known to be as new.
    empty_capacity: Option<u64>,
    pub vets_calls: bool,
    pub broken: bool,
}

impl Cell {
    pub fn open(tier: Tier, view: &View) -> Result<Self> {
        let mut cell = Self::start_warden().or_judge(|| "cannot start the sandbox")?;
        let setup = Setup {
            tier,
            view: view.clone(),
            temporary_folder: std::env::temp_dir().into(),
        };
        match cell.ask(&setup)? {
            (Reply::Ready { vets_calls }, _) => cell.vets_calls = vets_calls,
            _ => return Err(out_of_turn()),
        }
        Ok(cell)
    }

    fn start_warden() -> io::Result<Self> {
        let (family, kind) = (AddressFamily::UNIX, SocketType::SEQPACKET);
        let (ours, theirs) = socketpair(family, kind, SocketFlags::CLOEXEC, None)?;
        set_socket_timeout(&ours, Timeout::Recv, Some(CANCEL_CHECK))?;
        let warden = process::Command::new("/proc/self/exe")
            .arg0("tumble-warden")
            .arg(WARDEN_FLAG)
            .env_clear()
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self {
            warden,
            channel: Channel::new(ours),
            scratch: None,
            empty_capacity: None,
            vets_calls: false,
            broken: false,
        })
    }

    pub fn empty_scratch(&mut self, capacity: u64) -> Result<()> {
        if self.empty_capacity != Some(capacity) {
            let (_, mut files) = self.ask(&Request::Reset(capacity))?;
            self.scratch = Some(files.pop().ok_or_else(out_of_turn)?);
            self.empty_capacity = Some(capacity);
        }
        Ok(())
    }

    /// The scratch folder as the judge reaches it. Links in it are the program's: never follow one.
    pub fn scratch(&mut self) -> PathBuf {
        self.empty_capacity = None;
        let descriptor = self.scratch.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        PathBuf::from(format!("/proc/self/fd/{descriptor}/."))
    }

    pub fn scratch_is_untouched(&self) -> bool {
        self.empty_capacity.is_some()
    }

    pub fn run(
        &mut self,
        command: &Command,
        limits: Limits,
        streams: Streams,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Measurement> {
        let pin = Pin::here();
        let request = run_request(command, limits, &pin, false);
        self.send(&request, &[streams.input, streams.output])?;
        match self.measurement(cancelled)? {
            run if run.stop == Some(Stop::Cancelled) => Err(Error::Stopped),
            run => Ok(run),
        }
    }

    /// Unlike [`Self::run`], it also measures a run that is cancelled.
    pub fn run_piped(
        &mut self,
        command: &Command,
        limits: Limits,
        pipes: Pipes,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Measurement> {
        let request = run_request(command, limits, &Pin::here(), true);
        self.send(&request, &[pipes.input.as_fd(), pipes.output.as_fd()])?;
        drop(pipes);
        self.measurement(cancelled)
    }

    fn measurement(&mut self, cancelled: &dyn Fn() -> bool) -> Result<Measurement> {
        let (reply, mut files) = self.receive(cancelled)?;
        let Reply::Ran {
            mut measurement,
            scratch_untouched,
        } = reply
        else {
            return Err(out_of_turn());
        };
        if let Some(errors) = files.pop() {
            let errors = Blob::of_file(errors.into());
            measurement.stderr = errors.or_judge(|| "cannot read the program's standard error")?;
        }
        if !scratch_untouched {
            self.empty_capacity = None;
        }
        Ok(measurement)
    }

    fn ask(&mut self, request: &impl serde::Serialize) -> Result<(Reply, Vec<OwnedFd>)> {
        self.send(request, &[])?;
        self.receive(&|| false)
    }

    fn send(&mut self, request: &impl serde::Serialize, files: &[BorrowedFd]) -> Result<()> {
        self.broken = true;
        self.channel.send(request, files).or_judge(lost)
    }

    fn receive(&mut self, cancelled: &dyn Fn() -> bool) -> Result<(Reply, Vec<OwnedFd>)> {
        let mut cancel_sent = false;
        let answer = loop {
            let received = self.channel.receive();
            match received.as_ref().map_err(io::Error::kind) {
                Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                _ => break received.or_judge(lost)?,
            }
            if !cancel_sent && cancelled() {
                self.channel.send(&Request::Cancel, &[]).or_judge(lost)?;
                cancel_sent = true;
            }
        };
        if let Reply::Failed(cause) = answer.0 {
            return Err(Error::Judge(cause));
        }
        self.broken = false;
        Ok(answer)
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        // At the end of its socket a warden clears everything away and exits.
        let _ = shutdown(&self.channel, Shutdown::Both);
        let _ = self.warden.wait();
    }
}

fn run_request(command: &Command, limits: Limits, pin: &Pin, is_piped: bool) -> Request {
    Request::Run {
        command: command.clone(),
        limits,
        workers_core: pin.core,
        is_piped,
    }
}

fn lost() -> &'static str {
    "the sandbox's warden was lost"
}

fn out_of_turn() -> Error {
    Error::Judge("the sandbox's warden answered out of turn".into())
}
