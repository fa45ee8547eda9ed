//! A worker's threads, which take jobs from the streams, run them and send the results.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use redis::streams::StreamReadReply;
use tumble_base::units::count;
use tumble_engine::event::Event;
use tumble_engine::verdict::Verdict;

use super::execute;
use super::leases::ClaimedJob;
use super::state::Worker;
use crate::protocol::message::{self, JobResult, WorkerReply};
use crate::protocol::registry::{self, JobKind};
use crate::protocol::{Connection, QueueError, keys};

/// How long an idle worker waits for a job before it looks for new kinds of job.
const IDLE_WAIT: Duration = Duration::from_millis(250);
/// How much later than a program the worker may notice a signal that was sent to both.
const SIGNAL_DELAY: Duration = Duration::from_millis(300);

/// One of a worker's threads. It runs one job at a time.
pub struct WorkerThread<'a> {
    worker: &'a Worker<'a>,
    connection: Connection,
    /// The streams whose jobs this worker can run. They are rotated, so that each gets a turn.
    streams: Vec<String>,
    refreshed_at: Option<Instant>,
}

impl<'a> WorkerThread<'a> {
    pub fn new(worker: &'a Worker<'a>) -> Self {
        Self {
            worker,
            connection: worker.address.connection(),
            streams: Vec::new(),
            refreshed_at: None,
        }
    }

    pub fn work(mut self) {
        let worker = self.worker;
        while !worker.is_ending() {
            if worker.heartbeat_failed.load(Relaxed) {
                std::thread::sleep(IDLE_WAIT / 5);
                continue;
            }
            match worker.handle_error(self.take()) {
                Some(Some(job)) => self.process(job),
                Some(None) => {}
                None => std::thread::sleep(IDLE_WAIT),
            }
        }
    }

    /// Takes the next job. The worker's inbox comes first, since those programs are already built.
    fn take(&mut self) -> Result<Option<ClaimedJob>, QueueError> {
        if self
            .refreshed_at
            .is_none_or(|when| when.elapsed() >= IDLE_WAIT)
        {
            self.find_streams()?;
        }
        let inbox = keys::inbox(&self.worker.info.name);
        if !self.streams.is_empty() {
            self.streams.rotate_left(1);
        }
        let streams = [&[inbox][..], &self.streams].concat();
        for stream in &streams {
            if let Some(job) = self.read(std::slice::from_ref(stream), None)?.pop() {
                return Ok(Some(job));
            }
        }
        let started = Instant::now();
        let mut jobs = self.read(&streams, Some(IDLE_WAIT))?.into_iter();
        let first = jobs.next();
        // Redis returns a job from each stream. Hand the rest back, since other workers may be
        // idle.
        jobs.try_for_each(|extra| self.send(&extra, &reply(&extra, JobResult::Returned)?))?;
        if first.is_none() {
            // Redis returns at once if a stream is gone, so sleep to avoid a busy loop.
            std::thread::sleep((IDLE_WAIT / 2).saturating_sub(started.elapsed()));
            self.refreshed_at = None;
        }
        Ok(first)
    }

    fn find_streams(&mut self) -> Result<(), QueueError> {
        let (kinds,): (Vec<String>,) =
            self.connection.query(redis::pipe().smembers(keys::KINDS))?;
        let runnable = kinds.iter().filter(|name| {
            JobKind::named(name).is_some_and(|kind| self.worker.info.can_run(&kind))
        });
        let mut streams = Vec::new();
        for name in runnable {
            match self
                .connection
                .query(redis::pipe().exists(keys::jobs(name)))?
            {
                (true,) => streams.push(keys::jobs(name)),
                (false,) => self
                    .connection
                    .execute(redis::pipe().srem(keys::KINDS, name))?,
            }
        }
        // Streams that were already known keep their order.
        streams.sort_by_key(|stream| self.streams.iter().position(|known| known == stream));
        (self.streams, self.refreshed_at) = (streams, Some(Instant::now()));
        Ok(())
    }

    fn read(
        &mut self,
        streams: &[String],
        wait: Option<Duration>,
    ) -> Result<Vec<ClaimedJob>, QueueError> {
        let mut commands = redis::pipe();
        commands
            .cmd("XREADGROUP")
            .arg("GROUP")
            .arg(keys::GROUP)
            .arg(&self.worker.info.name)
            .arg("COUNT")
            .arg(1);
        if let Some(wait) = wait {
            commands.arg("BLOCK").arg(wait.as_millis() as u64);
        }
        let (reply,): (Option<StreamReadReply>,) = self.connection.query(
            commands
                .arg("STREAMS")
                .arg(streams)
                .arg(vec![">"; streams.len()]),
        )?;
        let found = reply.into_iter().flat_map(|reply| reply.keys);
        Ok(found
            .flat_map(|stream| {
                stream
                    .ids
                    .into_iter()
                    .map(move |entry| ClaimedJob::of(&stream.key, &entry))
            })
            .collect())
    }

    fn process(&mut self, job: ClaimedJob) {
        let worker = self.worker;
        let lease = worker.leases.hold(&job);
        let cancelled = &|| lease.is_withdrawn() || worker.executor.cancel().is_requested();
        let answer = match self
            .connection
            .query(redis::pipe().exists(keys::client(&job.client)))
        {
            Ok((true,)) if !worker.is_ending() => worker.handle_error(execute::run(
                worker,
                &job.task,
                &mut self.connection,
                cancelled,
            )),
            _ => None,
        };
        // A service manager signals every process of the worker, programs and compilers included.
        if matches!(&answer, Some(JobResult::Judged(_, run)) if run.message.contains("SIGTERM")) {
            std::thread::sleep(SIGNAL_DELAY);
        }
        let answer = answer.filter(|answer| !(worker.is_ending() && may_be_from_signal(answer)));
        if matches!(
            answer,
            Some(JobResult::Built(..) | JobResult::Judged(..) | JobResult::Failed(..))
        ) {
            let done = worker.jobs_done.fetch_add(1, Relaxed) + 1;
            (worker.events)(Event::Progress(&|| format!("{} done", count(done, "job"))));
        }
        // If this fails, the job's lease is no longer renewed, and so its client sends it again.
        let reply = reply(&job, answer.unwrap_or(JobResult::Returned));
        worker.handle_error(reply.and_then(|reply| self.deliver(&job, &reply)));
    }

    /// Retries until an outage is over, so that the job need not be run again.
    fn deliver(&mut self, job: &ClaimedJob, reply: &[u8]) -> Result<(), QueueError> {
        loop {
            match self.send(job, reply) {
                sent @ Err(QueueError::Unavailable(..)) if !self.worker.is_ending() => {
                    self.worker.handle_error(sent);
                    std::thread::sleep(IDLE_WAIT);
                }
                sent => return sent,
            }
        }
    }

    fn send(&mut self, job: &ClaimedJob, reply: &[u8]) -> Result<(), QueueError> {
        let list = keys::replies(&job.client);
        let mut commands = redis::pipe();
        commands
            .rpush(&list, reply)
            .expire(&list, keys::PRESENCE_SECONDS as i64);
        registry::remove_job(&mut commands, &job.stream, &job.entry);
        self.connection.execute(&mut commands)
    }
}

fn reply(job: &ClaimedJob, answer: JobResult) -> Result<Vec<u8>, QueueError> {
    let number = job.number;
    Ok(message::encode(&WorkerReply { number, answer })?)
}

fn may_be_from_signal(answer: &JobResult) -> bool {
    match answer {
        JobResult::Judged(_, judgement) => matches!(
            judgement.verdict,
            Verdict::RuntimeError | Verdict::JudgeError
        ),
        JobResult::Built(_, said) => said.is_err(),
        JobResult::Failed(..) => true,
        JobResult::Lacks(_) | JobResult::Returned => false,
    }
}
