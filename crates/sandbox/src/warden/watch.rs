//! Supervises one run: starts it, enforces its limits, and kills all of its processes at the end.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl, fstat};
use rustix::pipe::{PipeFlags, pipe_with};

use super::calls::SyscallHandler;
use super::interval::{Headroom, USUAL_INTERVAL};
use super::meter::{Meter, Reaped};
use super::processes::{self, ProcessList};
use super::setup::Warden;
use super::shared_memory::memory_file;
use super::spawn::{self, Started};
use crate::pin::CorePin;
use crate::protocol::Observations;
use crate::stderr::StderrCapture;
use crate::{Command, Exit, Measurement, RunLimits, Stop, Tier};

/// Once a run has this little CPU time left, its threads must not be able to delay the warden.
const NEAR_CPU_LIMIT: Duration = Duration::from_millis(40);
const FULL_SAMPLE_INTERVAL_NEAR_LIMIT: Duration = Duration::from_millis(8);
const MAX_TIME_FOR_CALLS: Duration = Duration::from_millis(20);
const TRICKLE_WAIT: Duration = Duration::from_micros(250);
/// If forks cannot be intercepted, a run is stopped at this many times its limit on tasks.
const FLOOD_FACTOR: usize = 4;
/// Time spent waiting is excused up to this many times the wall-time limit.
const MAX_QUEUEING: u32 = 4;

struct Run<'a> {
    warden: &'a Warden,
    limits: RunLimits,
    /// Standard output, or `None` if that is a pipe.
    output: Option<OwnedFd>,
    started_at: Instant,
    /// How long calls of the program have waited for the warden.
    held_up: Duration,
    was_starved: bool,
    main: Started,
    exit: Option<Exit>,
    meter: Meter,
    /// The processes that the last full sample found, and when it was taken.
    last_sample: (Vec<i32>, Instant),
    calls: SyscallHandler<'a>,
    stderr: StderrCapture,
}

/// Runs the command, and also returns its standard error if there was any. The run is cancelled as
/// soon as `judge` has a message to read or is closed.
pub fn run(
    warden: &Warden,
    command: Command,
    limits: RunLimits,
    (streams, is_piped): (Vec<OwnedFd>, bool),
    judge: BorrowedFd,
    pin: &mut Option<CorePin>,
) -> io::Result<(Measurement, Observations, Option<File>)> {
    let Ok([input, output]) = <[OwnedFd; 2]>::try_from(streams) else {
        return Err(io::Error::other("a run needs an input and an output"));
    };
    let (errors, errors_writer) = pipe_with(PipeFlags::CLOEXEC)?;
    fcntl_setfl(&errors, OFlags::NONBLOCK)?;
    let streams = [&input, &output, &errors_writer].map(AsFd::as_fd);
    let main = spawn::start(warden, command, limits, streams)?;
    let started_at = main.at;
    let served_folder = (warden.tier == Tier::Landlock).then(|| warden.scratch.path());
    let mut run = Run {
        warden,
        limits,
        output: (!is_piped).then_some(output),
        started_at,
        held_up: Duration::ZERO,
        was_starved: false,
        main,
        exit: None,
        meter: Meter::default(),
        last_sample: (Vec::new(), started_at),
        calls: SyscallHandler::new(limits, served_folder, warden.low_file_limit),
        stderr: StderrCapture::new(|| memory_file().map(File::from)),
    };

    let stop = run.wait(errors.as_fd(), judge, pin);
    let wall = started_at.elapsed().saturating_sub(run.held_up);
    run.end_all_processes();
    while run.stderr.read_from(errors.as_fd()) > 0 {}
    run.meter.finish(&run.calls.shared);
    let measurement = Measurement {
        exit: run
            .exit
            .ok_or_else(|| io::Error::other("lost the program"))?,
        stop: stop?.or_else(|| run.broken_limit(&[])),
        cpu: run.meter.cpu,
        wall,
        peak_memory_bytes: run.meter.peak_memory,
        peak_stack_bytes: run.meter.peak_stack,
        impossible_allocation: run.calls.impossible_allocation,
        hit_task_limit: run.calls.tasks.hit_limit,
        stderr_bytes: run.stderr.received as u64,
        stderr: Default::default(),
    };
    let intercepts = warden.listener.is_some();
    let observed = Observations {
        peak_tasks: intercepts.then_some(run.calls.tasks.peak as u32),
        ran_out_of_files: intercepts.then_some(run.calls.ran_out_of_files),
        was_starved: run.was_starved,
    };
    Ok((measurement, observed, run.stderr.into_file()))
}

impl Run<'_> {
    /// Returns `None` when the main process ends, or else the reason to stop it.
    fn wait(
        &mut self,
        errors: BorrowedFd,
        judge: BorrowedFd,
        pin: &mut Option<CorePin>,
    ) -> io::Result<Option<Stop>> {
        let listener = self.warden.listener.as_ref();
        let mut next_sample = self.started_at + USUAL_INTERVAL;
        let mut errors_trickle = false;
        let mut time_for_calls = Duration::ZERO;
        // While calls keep coming, they are also delayed whenever the warden waits for a core.
        let (mut had_calls, mut queued_before) = (false, None);
        let own_queueing = || processes::time_queued(std::process::id() as i32);
        loop {
            let mut timeout = next_sample.saturating_duration_since(Instant::now());
            if errors_trickle {
                timeout = timeout.min(TRICKLE_WAIT);
            }
            let sources = [
                Some(self.main.handle.as_fd()),
                Some(judge),
                // Waking for each small write would cost the program more than the write does.
                Some(errors).filter(|_| !errors_trickle),
                listener.map(AsFd::as_fd),
            ];
            let [ended, cancelled, has_errors, has_call] = readable(sources, timeout)?;
            if ended {
                return Ok(None);
            }
            if cancelled {
                return Ok(Some(Stop::Cancelled));
            }
            errors_trickle = has_errors && self.stderr.read_from(errors) < 4096;
            if has_call
                && let Some(listener) = listener
                && let Some(call) = listener.next()
            {
                let asked = Instant::now();
                let answer = self.calls.decide(&call);
                self.held_up += asked.elapsed();
                listener.answer(&call, answer);
                had_calls = true;
                next_sample = next_sample.min(Instant::now() + USUAL_INTERVAL.max(time_for_calls));
            }
            let now = Instant::now();
            if now >= next_sample {
                // The run has outlasted the first interval, so let the warden move to any free
                // core.
                *pin = None;
                if let Some(before) = queued_before.filter(|_| had_calls) {
                    self.held_up += own_queueing().saturating_sub(before);
                }
                if let Some(stop) = self.sample() {
                    return Ok(Some(stop));
                }
                queued_before = std::mem::take(&mut had_calls).then(own_queueing);
                time_for_calls = Duration::ZERO;
                if readable([listener.map(AsFd::as_fd)], Duration::ZERO)? == [true] {
                    let took = now.elapsed();
                    self.held_up += took;
                    // Sampling many processes is slow, so leave time for their calls in between.
                    if !self.is_near_cpu_limit() {
                        time_for_calls = (2 * took).min(MAX_TIME_FOR_CALLS);
                    }
                }
                next_sample = Instant::now() + self.interval().max(time_for_calls);
            }
        }
    }

    fn interval(&self) -> Duration {
        let headroom = Headroom {
            cpu: self.limits.cpu.saturating_sub(self.meter.cpu),
            memory_bytes: (self.limits.memory_bytes).saturating_sub(self.meter.memory_at_most),
        };
        match self.limits.trusts_children || !self.may_have_children() {
            true => headroom.long_interval(self.started_at.elapsed()),
            false => headroom.interval(),
        }
    }

    fn may_have_children(&self) -> bool {
        self.warden.listener.is_none() || self.calls.tasks.has_forked()
    }

    fn is_near_cpu_limit(&self) -> bool {
        self.meter.cpu + NEAR_CPU_LIMIT > self.limits.cpu
    }

    fn sample(&mut self) -> Option<Stop> {
        // A full sample of many processes takes long enough for the warden to lose its core.
        let (live, when) = &self.last_sample;
        if live.len() > 1 && self.is_near_cpu_limit() {
            self.meter.sample_cpu(live);
            if self.meter.cpu > self.limits.cpu {
                return Some(Stop::Cpu);
            } else if when.elapsed() < FULL_SAMPLE_INTERVAL_NEAR_LIMIT {
                return None;
            }
        }
        let list = if self.may_have_children() {
            self.reap_ended();
            match self.warden.listener {
                Some(_) => self.calls.tasks.list(),
                None => processes::list(),
            }
        } else {
            let [processes, tasks] = [vec![self.main.id], vec![self.main.id]];
            ProcessList { processes, tasks }
        };
        let live = &list.processes;
        (self.meter).sample(live, &self.calls.shared, self.limits.memory_bytes);
        if list.tasks.len() > 1 && self.is_near_cpu_limit() {
            processes::lower_priority(self.main.id);
        }
        self.last_sample = (live.clone(), Instant::now());
        if list.tasks.len() > FLOOD_FACTOR * self.limits.tasks as usize {
            return Some(Stop::Tasks);
        }
        (self.broken_limit(live)).or_else(|| self.is_out_of_time(live).then_some(Stop::Wall))
    }

    /// Time spent waiting for a core or for the warden does not count, up to a bound.
    fn is_out_of_time(&mut self, live: &[i32]) -> bool {
        let (elapsed, limit) = (self.started_at.elapsed(), self.limits.wall);
        if self.exit.is_some() || elapsed <= limit {
            return false;
        }
        let queued = live.iter().map(|process| processes::time_queued(*process));
        let queued = queued.max().unwrap_or_default();
        let is_out = elapsed > limit + (queued + self.held_up).min(MAX_QUEUEING * limit);
        // The program's own threads can keep each other waiting only for as long as they ran.
        self.was_starved = is_out && queued.saturating_sub(self.meter.cpu) > MAX_QUEUEING * limit;
        is_out
    }

    fn broken_limit(&self, live: &[i32]) -> Option<Stop> {
        let output = self.output.as_ref().and_then(|output| fstat(output).ok());
        let written = output.map_or(0, |output| output.st_size as u64);
        if self.meter.peak_memory > self.limits.memory_bytes {
            Some(Stop::Memory)
        } else if written > self.limits.output_bytes {
            Some(Stop::Output)
        } else if self.warden.scratch.is_overfull(live) {
            Some(Stop::Scratch)
        } else {
            (self.meter.cpu > self.limits.cpu).then_some(Stop::Cpu)
        }
    }

    /// Reaps the processes that have ended, and returns whether any is left.
    fn reap_ended(&mut self) -> bool {
        loop {
            match self.reap(false) {
                Reaped::Process(..) => {}
                Reaped::NoneYet => return true,
                Reaped::NoneLeft => return false,
            }
        }
    }

    fn reap(&mut self, block: bool) -> Reaped {
        let reaped = self.meter.reap(block);
        if let Reaped::Process(id, exit) = reaped
            && id == self.main.id
        {
            self.exit.get_or_insert(exit);
        }
        reaped
    }

    fn end_all_processes(&mut self) {
        while self.reap_ended() {
            processes::kill_children();
            self.reap(true);
        }
    }
}

fn readable<const N: usize>(
    sources: [Option<BorrowedFd>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let watched = sources.iter().flatten();
    let mut polled: Vec<PollFd> = watched.map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
    let mut results = polled.iter().map(|source| !source.revents().is_empty());
    Ok(sources.map(|source| source.is_some() && results.next() == Some(true)))
}
