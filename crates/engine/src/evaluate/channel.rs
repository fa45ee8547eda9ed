//! A pipe that carries one direction of a dialogue, with the judge's handles on both its ends.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A writer that lives this long after closing its end has closed it on purpose.
const CLOSED_ON_PURPOSE: Duration = Duration::from_millis(100);
/// Only Linux can lock a pipe. Elsewhere, a reader sees the end of its input when the writer ends.
const SEES_CLOSING: bool = cfg!(target_os = "linux");
const CHUNK: usize = 64 << 10;

pub struct Channel {
    pub write_end: OwnedFd,
    pub read_end: OwnedFd,
    pub guard: WriteEndGuard,
    pub drain: Drain,
    pub relay: Option<Relay>,
}

/// Holds the writing end open, so that the reader cannot see the writer's death, and react to it,
/// before the judge has noted who ended first.
pub struct WriteEndGuard {
    end: RefCell<Option<File>>,
    closed_at: Cell<Option<Instant>>,
}

/// Holds the reading end open, so that the writer neither dies nor blocks when the reader is gone.
pub struct Drain(File);

/// The judge copies from the first pipe to the second, and records what passes.
pub struct Relay(File, File);

impl Channel {
    pub fn new(is_recorded: bool) -> io::Result<Self> {
        let (mut read_end, write_end) = pipe()?;
        let end = if SEES_CLOSING {
            // The lock is released when the writer closes its end, which is the only way to see that.
            write_end.lock()?;
            // This is opened afresh, since a duplicate of the descriptor would share the lock.
            File::options()
                .write(true)
                .open(format!("/proc/self/fd/{}", write_end.as_raw_fd()))?
        } else {
            write_end.try_clone()?
        };
        let mut relay = None;
        if is_recorded {
            let (far_read_end, far_write_end) = pipe()?;
            relay = Some(Relay(
                std::mem::replace(&mut read_end, far_read_end),
                far_write_end,
            ));
        }
        Ok(Self {
            write_end: write_end.into(),
            drain: Drain(read_end.try_clone()?),
            read_end: read_end.into(),
            guard: WriteEndGuard {
                end: Some(end).into(),
                closed_at: None.into(),
            },
            relay,
        })
    }
}

fn pipe() -> io::Result<(File, File)> {
    let (read_end, write_end) = io::pipe()?;
    Ok((
        OwnedFd::from(read_end).into(),
        OwnedFd::from(write_end).into(),
    ))
}

impl WriteEndGuard {
    /// Closes the guard's end too if the writer closed its own on purpose. Call this often while
    /// the writer runs.
    pub fn pass_on_closing(&self) {
        let mut end = self.end.borrow_mut();
        match self.closed_at.get() {
            Some(when) if when.elapsed() > CLOSED_ON_PURPOSE => *end = None,
            None if SEES_CLOSING && end.as_ref().is_some_and(|end| end.try_lock().is_ok()) => {
                self.closed_at.set(Some(Instant::now()))
            }
            _ => {}
        }
    }
}

impl Drain {
    /// Discards what arrives within `wait`. Returns its length, or `None` at the end of the pipe.
    pub fn discard(&self, wait: Duration) -> Option<usize> {
        let timeout = Timespec::try_from(wait).ok()?;
        match poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&timeout)) {
            Ok(1) => (&self.0)
                .read(&mut [0; CHUNK])
                .ok()
                .filter(|length| *length > 0),
            _ => Some(0),
        }
    }
}

impl Relay {
    pub fn carry(mut self, mut listen: impl FnMut(&[u8])) {
        let mut buffer = vec![0; CHUNK];
        loop {
            match self.0.read(&mut buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return,
                Ok(length) => {
                    listen(&buffer[..length]);
                    if self.1.write_all(&buffer[..length]).is_err() {
                        return;
                    }
                }
            }
        }
    }
}
