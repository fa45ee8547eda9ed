//! Does work in parallel, and hands jobs to a backend.

mod backend;
mod local;
mod order;
mod run_lock;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use backend::{Backend, RerunHistory};
pub use local::CLEARLY_TOO_SLOW;
pub use order::{WorkItem, WorkResult};

use tumble_base::cancel::Cancel;
use tumble_base::error::{Context, Error, Result};
use tumble_sandbox::Tier;

use self::local::Local;
use crate::cancel::Cancelled;
use crate::evaluate::Job;
use crate::program::{Builder, Built, Language, Program};
use crate::results::Outcome;

/// Several sessions may share an executor. It uses the cancel token of its builder's cache.
pub struct Executor {
    /// This builds the setter's programs, which always run on this machine.
    pub builder: Arc<Builder>,
    pool: rayon::ThreadPool,
    local: Arc<Local>,
    backend: Arc<dyn Backend>,
}

impl Executor {
    /// Without a `backend`, programs are judged on the `cores` of this machine.
    pub fn new(builder: Builder, cores: usize, backend: Option<Arc<dyn Backend>>) -> Result<Self> {
        let builder = Arc::new(builder);
        let local = Arc::new(Local::new(builder.clone(), cores));
        let backend = backend.unwrap_or_else(|| local.clone());
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(backend.threads())
            .build();
        let pool = pool.or_judge(|| "cannot start the workers; try a lower -j, or raise the limits that `ulimit -Hu -Hv` shows")?;
        Ok(Self {
            builder,
            pool,
            local,
            backend,
        })
    }

    pub fn cancel(&self) -> &Cancel {
        &self.builder.cache.cancel
    }

    /// Does items `0..count` in parallel and delivers their results in order, up to the first that
    /// breaks or fails. A nested call runs as a plain loop.
    pub fn in_order<T: Send>(
        &self,
        count: u64,
        work: impl Fn(&WorkItem) -> WorkResult<T> + Sync,
        deliver: impl FnMut(T) + Send,
    ) -> Result<()> {
        order::in_order(&self.pool, self.cancel(), count, work, deliver)
    }

    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut results = Vec::new();
        let work = |item: &WorkItem| work(&items[item.index as usize]).map(ControlFlow::Continue);
        self.in_order(items.len() as u64, work, |result| results.push(result))?;
        Ok(results)
    }

    /// How many jobs can be run at once.
    pub fn workers(&self) -> usize {
        self.backend.slots().max(1)
    }

    /// The weakest sandbox that a program has been judged in.
    pub fn tier(&self) -> Tier {
        self.backend.tier().unwrap_or(self.builder.sandbox.tier)
    }

    /// Builds a program that is to be judged. `status` is called before each slow step.
    pub fn build(&self, program: &Program, status: &dyn Fn(&str)) -> Result<Built> {
        self.backend.build(program, status)
    }

    /// With a queue, a language that only this machine has is accepted too, since a worker that has
    /// it may still join.
    pub fn require_toolchain(&self, program: &Program) -> Result<()> {
        match (self.builder.require_toolchain(program), program.language()) {
            (Err(_), Some(language)) if self.has_workers() => {
                match self.has_language(&language.name)? {
                    true => Ok(()),
                    false => Err(Error::Judge(format!(
                        "neither a worker nor this machine has {}",
                        language.title
                    ))),
                }
            }
            (here, _) => here,
        }
    }

    /// Whether the language is installed where programs are judged.
    pub fn has_language(&self, name: &str) -> Result<bool> {
        self.backend.has_language(name)
    }

    pub(crate) fn has_workers(&self) -> bool {
        self.backend.is_remote()
    }

    /// When jobs wait for a worker or to run alone, the one with the lowest `rank` goes first.
    pub fn judge(
        &self,
        job: &Job,
        history: &RerunHistory,
        rank: u64,
        cancelled: Cancelled,
    ) -> Result<Outcome> {
        self.backend.judge(job, history, rank, cancelled)
    }

    /// Judges a single job, outside any parallel work.
    pub fn judge_once(&self, job: &Job) -> Result<Outcome> {
        self.judge(job, &RerunHistory::default(), 0, &self.cancel().as_fn())
    }

    /// Runs other work that occupies a core, so that it never overlaps a job that must run alone.
    pub fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        self.local.run_lock.shared(work).0
    }

    /// Builds and runs a known good program on this machine, if the language has one.
    pub fn try_language(&self, language: &Arc<Language>) -> Result<Option<Outcome>> {
        self.local.try_language(language)
    }
}
