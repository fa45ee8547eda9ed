//! The judge's side of the portable launcher.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::time::Duration;

use tumble_base::error::{Context, Error, Result};

use super::message::{self, Reply, Request, SUPERVISOR_FLAG};
use super::scratch;
use crate::launcher::{Cell, Launcher, Pipes, Streams};
use crate::{Command, Measurement, RunLimits, Stop, Tier, View};

const CANCEL_CHECK: Duration = Duration::from_millis(10);

/// The running program must have called [`start_up`](crate::start_up).
pub struct PortableLauncher;

impl Launcher for PortableLauncher {
    fn open(&self, tier: Tier, _: &View) -> Result<Box<dyn Cell>> {
        match tier {
            Tier::None => Ok(Box::new(PortableCell::default())),
            _ => Err(Error::Judge(
                "only the launcher for Linux has this tier".into(),
            )),
        }
    }
}

#[derive(Default)]
struct PortableCell {
    scratch: Option<PathBuf>,
    capacity: u64,
}

impl PortableCell {
    fn supervise(
        &mut self,
        command: &Command,
        limits: RunLimits,
        pipes: Pipes,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Reply> {
        tracing::debug!(arguments = ?command.arguments, ?limits, "running under a supervisor");
        let (mut socket, theirs) = UnixStream::pair()?;
        let mut supervisor = std::process::Command::new(std::env::current_exe()?)
            .arg(SUPERVISOR_FLAG)
            // So Ctrl-C reaches only the judge, which then cancels the run.
            .process_group(0)
            .stdin(pipes.input)
            .stdout(pipes.output)
            .stderr(OwnedFd::from(theirs))
            .spawn()?;
        let request = Request {
            command: command.clone(),
            limits,
            scratch: self.scratch().into(),
            capacity: self.capacity,
        };
        // macOS refuses to set this once the other end is closed.
        let received = (socket.set_read_timeout(Some(CANCEL_CHECK)))
            .and_then(|()| message::send(&socket, &request))
            .and_then(|()| read_to_end(&mut socket, cancelled));
        drop(socket);
        supervisor.wait()?;
        let received = received?;
        let mut rest = &received[..];
        let reply: Reply = message::receive(&mut rest)?;
        Ok(reply.map(|run| Measurement {
            stderr: rest.into(),
            ..run
        }))
    }
}

fn read_to_end(socket: &mut UnixStream, cancelled: &dyn Fn() -> bool) -> io::Result<Vec<u8>> {
    let (mut received, mut has_cancelled) = (Vec::new(), false);
    loop {
        match socket
            .read_to_end(&mut received)
            .map_err(|cause| (cause.kind(), cause))
        {
            // A supervisor that ends without reading the byte that cancels it resets the connection.
            Ok(_) | Err((ErrorKind::ConnectionReset, _)) => return Ok(received),
            Err((ErrorKind::WouldBlock | ErrorKind::TimedOut, _))
                if !has_cancelled && cancelled() =>
            {
                has_cancelled = true;
                let _ = socket.write_all(&[0]);
            }
            Err((ErrorKind::WouldBlock | ErrorKind::TimedOut, _)) => {}
            Err((_, cause)) => return Err(cause),
        }
    }
}

impl Cell for PortableCell {
    fn empty_scratch(&mut self, capacity: u64) -> Result<()> {
        if let Some(old) = self.scratch.take() {
            scratch::remove(&old).or_judge(|| "cannot empty the scratch folder")?;
        }
        let made = tempfile::Builder::new().prefix("tumble-").tempdir();
        let made = made.or_judge(
            || "cannot make a scratch folder; set TMPDIR to a folder that you can write",
        )?;
        (self.scratch, self.capacity) = (Some(made.keep()), capacity);
        Ok(())
    }

    fn scratch(&mut self) -> PathBuf {
        self.scratch.clone().unwrap_or_default()
    }

    fn scratch_is_untouched(&self) -> bool {
        false
    }

    fn run(
        &mut self,
        command: &Command,
        limits: RunLimits,
        streams: Streams,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Measurement> {
        let [input, output] = [streams.input, streams.output].map(|stream| {
            stream
                .try_clone_to_owned()
                .or_judge(|| "cannot start a program")
        });
        match self.run_piped(
            command,
            limits,
            Pipes {
                input: input?,
                output: output?,
            },
            cancelled,
        )? {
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
        let reply = self.supervise(command, limits, pipes, cancelled);
        reply
            .or_judge(|| "the process that watches the program was lost")?
            .map_err(Error::Judge)
    }

    fn rule_out_host(&mut self, _: &Measurement) -> Result<()> {
        Ok(())
    }

    fn intercepts_calls(&self) -> bool {
        false
    }

    fn is_broken(&self) -> bool {
        false
    }
}

impl Drop for PortableCell {
    fn drop(&mut self) {
        let _ = self.scratch.as_deref().map(scratch::remove);
    }
}
