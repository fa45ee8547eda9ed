//! The launcher for Linux, and the judge's handle on one of its wardens.

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::fs::fstat;
use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType, shutdown, socketpair};
use tumble_base::blob::Blob;
use tumble_base::error::{Context, Error, Result};

use super::channel::Channel;
use super::host::{self, Denials, Ulimit};
use super::host_fault::{HostFault, RunContext, find_host_fault};
use super::launcher::{Cell, Launcher, Pipes, Streams};
use super::pin::CorePin;
use super::protocol::{WARDEN_FLAG, WardenReply, WardenRequest, WardenSetup};
use super::{Command, Exit, Measurement, RunLimits, Stop, Tier, View};

/// How often the judge checks for cancellation while it waits for a warden.
const CANCEL_CHECK: Duration = Duration::from_millis(10);

pub struct LinuxLauncher {
    /// This program must call [`start_up`](super::start_up) first, as the `judge` binary does.
    pub warden: PathBuf,
}

impl Default for LinuxLauncher {
    /// Wardens are copies of the running program.
    fn default() -> Self {
        Self {
            warden: "/proc/self/exe".into(),
        }
    }
}

impl Launcher for LinuxLauncher {
    fn open(&self, tier: Tier, view: &View) -> Result<Box<dyn Cell>> {
        Ok(Box::new(WardenCell::open(&self.warden, tier, view)?))
    }
}

struct WardenCell {
    warden: Child,
    channel: Channel,
    tier: Tier,
    view: View,
    /// The kernel's totals from before any run whose failure has yet to be examined.
    denials: Denials,
    last_run: Option<RunContext>,
    capacity: u64,
    file_size_limit: Option<u64>,
    scratch: Option<OwnedFd>,
    /// The scratch folder's capacity, or `None` if the folder may have changed since it was
    /// emptied.
    empty_capacity: Option<u64>,
    intercepts_calls: bool,
    broken: bool,
}

impl WardenCell {
    fn open(program: &Path, tier: Tier, view: &View) -> Result<Self> {
        let mut cell = Self::start_warden(program, tier, view)
            .map_err(|cause| host::failure("cannot start the sandbox", &cause.to_string()))?;
        let setup = WardenSetup {
            tier,
            view: view.clone(),
            temporary_folder: std::env::temp_dir().into(),
        };
        cell.send(&setup, &[])?;
        // Reading these here overlaps with the warden's own set-up.
        cell.denials = Denials::so_far();
        match cell.receive(&|| false)? {
            (WardenReply::Ready { intercepts_calls }, _) => {
                cell.intercepts_calls = intercepts_calls
            }
            _ => return Err(unexpected_reply()),
        }
        Ok(cell)
    }

    fn start_warden(program: &Path, tier: Tier, view: &View) -> io::Result<Self> {
        let (family, kind) = (AddressFamily::UNIX, SocketType::SEQPACKET);
        let (ours, theirs) = socketpair(family, kind, SocketFlags::CLOEXEC, None)?;
        set_socket_timeout(&ours, Timeout::Recv, Some(CANCEL_CHECK))?;
        let warden = process::Command::new(program)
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
            tier,
            view: view.clone(),
            denials: Denials::default(),
            last_run: None,
            capacity: 0,
            file_size_limit: Ulimit::FileSize.below(u64::MAX),
            scratch: None,
            empty_capacity: None,
            intercepts_calls: false,
            broken: false,
        })
    }

    fn measurement(
        &mut self,
        limits: RunLimits,
        output: Option<BorrowedFd>,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Measurement> {
        let (reply, mut files) = self.receive(cancelled)?;
        let WardenReply::Ran {
            mut measurement,
            observed,
            scratch_untouched,
        } = reply
        else {
            return Err(unexpected_reply());
        };
        if let Some(errors) = files.pop() {
            let errors = Blob::of_file(errors.into());
            measurement.stderr = errors.or_judge(|| "cannot read the program's standard error")?;
        }
        tracing::debug!(exit = ?measurement.exit, stop = ?measurement.stop, cpu = ?measurement.cpu, "it ended");
        if !scratch_untouched {
            self.empty_capacity = None;
        }
        let mut context = RunContext {
            limits,
            observed,
            scratch_on_disk: (self.tier != Tier::Namespaces).then_some(self.capacity),
            scratch_untouched,
            printed: Vec::new(),
            printed_bytes: 0,
        };
        let mut has_failed = match measurement.stop {
            None => measurement.exit != Exit::Code(0),
            Some(stop) => stop == Stop::Wall,
        };
        if let Some((output, hard)) = output.zip(self.file_size_limit) {
            context.printed_bytes = fstat(output).map_or(0, |file| file.st_size as u64);
            has_failed |= context.printed_bytes >= hard;
        }
        if let Some(output) = output.filter(|_| has_failed && limits.trusts_children) {
            context.printed.reserve(4096);
            let _ = rustix::io::pread(output, spare_capacity(&mut context.printed), 0);
        }
        self.last_run = Some(context);
        match has_failed.then(|| self.host_fault(&measurement)).flatten() {
            Some(fault) if fault.is_evident => Err(self.report_fault(fault)),
            _ => Ok(measurement),
        }
    }

    /// Also reads the kernel's totals afresh, so that the same OOM kill or refused fork is not
    /// taken to explain later failures too.
    fn report_fault(&mut self, fault: HostFault) -> Error {
        self.denials = Denials::so_far();
        fault.into()
    }

    fn host_fault(&self, run: &Measurement) -> Option<HostFault> {
        find_host_fault(run, self.last_run.as_ref()?, &self.view, self.denials)
    }

    fn ask(&mut self, request: &impl serde::Serialize) -> Result<(WardenReply, Vec<OwnedFd>)> {
        self.send(request, &[])?;
        self.receive(&|| false)
    }

    fn send(&mut self, request: &impl serde::Serialize, files: &[BorrowedFd]) -> Result<()> {
        self.broken = true;
        self.channel.send(request, files).or_judge(warden_lost)
    }

    fn receive(&mut self, cancelled: &dyn Fn() -> bool) -> Result<(WardenReply, Vec<OwnedFd>)> {
        let mut cancel_sent = false;
        let answer = loop {
            let received = self.channel.receive();
            match received.as_ref().map_err(io::Error::kind) {
                Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                _ => break received.or_judge(warden_lost)?,
            }
            if !cancel_sent && cancelled() {
                self.channel
                    .send(&WardenRequest::Cancel, &[])
                    .or_judge(warden_lost)?;
                cancel_sent = true;
            }
        };
        if let WardenReply::Failed(cause) = answer.0 {
            return Err(host::failure("", &cause));
        }
        self.broken = false;
        Ok(answer)
    }
}

impl Cell for WardenCell {
    fn empty_scratch(&mut self, capacity: u64) -> Result<()> {
        if self.empty_capacity != Some(capacity) {
            let (_, mut files) = self.ask(&WardenRequest::Reset(capacity))?;
            self.capacity = capacity;
            self.scratch = Some(files.pop().ok_or_else(unexpected_reply)?);
            self.empty_capacity = Some(capacity);
        }
        Ok(())
    }

    fn scratch(&mut self) -> PathBuf {
        self.empty_capacity = None;
        let descriptor = self.scratch.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        PathBuf::from(format!("/proc/self/fd/{descriptor}/."))
    }

    fn scratch_is_untouched(&self) -> bool {
        self.empty_capacity.is_some()
    }

    fn run(
        &mut self,
        command: &Command,
        limits: RunLimits,
        streams: Streams,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Measurement> {
        tracing::debug!(tier = self.tier.name(), arguments = ?command.arguments, ?limits, "running");
        let pin = CorePin::here();
        let request = run_request(command, limits, &pin, false);
        self.send(&request, &[streams.input, streams.output])?;
        match self.measurement(limits, Some(streams.output), cancelled)? {
            run if run.stop == Some(Stop::Cancelled) => Err(Error::Cancelled),
            run => Ok(run),
        }
    }

    fn run_piped(
        &mut self,
        command: &Command,
        limits: RunLimits,
        pipes: Pipes,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Measurement> {
        tracing::debug!(tier = self.tier.name(), arguments = ?command.arguments, ?limits, "running on pipes");
        let request = run_request(command, limits, &CorePin::here(), true);
        self.send(&request, &[pipes.input.as_fd(), pipes.output.as_fd()])?;
        drop(pipes);
        self.measurement(limits, None, cancelled)
    }

    fn rule_out_host(&mut self, run: &Measurement) -> Result<()> {
        let Some(fault) = self.host_fault(run) else {
            return Ok(());
        };
        Err(self.report_fault(fault))
    }

    fn intercepts_calls(&self) -> bool {
        self.intercepts_calls
    }

    fn is_broken(&self) -> bool {
        self.broken
    }
}

impl Drop for WardenCell {
    fn drop(&mut self) {
        // When its socket closes, a warden cleans up and exits.
        let _ = shutdown(&self.channel, Shutdown::Both);
        let _ = self.warden.wait();
    }
}

fn run_request(
    command: &Command,
    limits: RunLimits,
    pin: &CorePin,
    is_piped: bool,
) -> WardenRequest {
    WardenRequest::Run {
        command: command.clone(),
        limits,
        judge_core: pin.core,
        is_piped,
    }
}

fn warden_lost() -> &'static str {
    "the sandbox's warden was lost (`judge doctor` lists the limits that may have ended it)"
}

fn unexpected_reply() -> Error {
    Error::Judge("the sandbox's warden sent an unexpected reply".into())
}
