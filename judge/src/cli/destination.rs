//! Chooses a sandbox and creates an executor, which judges either locally or through a queue.

use std::sync::Arc;

use tumble_base::error::Result;
use tumble_engine::executor::Executor;
use tumble_engine::program::Builder;
use tumble_engine::session::{REAL_TIERS, choose_sandbox};
use tumble_queue::client::QueueClient;
use tumble_queue::protocol::Address;
use tumble_sandbox::Tier;

use super::options::{MachineOptions, QueueOption};
use super::{environment, interrupt};
use crate::report::terminal::Progress;

/// Where programs are to be judged.
#[derive(Default)]
pub struct Destination {
    pub queue: Option<Address>,
    /// If this is set, `--sandbox auto` must not fall back to running without a sandbox.
    pub is_untrusted: bool,
}

impl Destination {
    pub fn of(option: &QueueOption) -> Result<Self> {
        Ok(Self {
            queue: option.address()?,
            is_untrusted: false,
        })
    }

    /// If `tier` is `None`, the best tier that works is used.
    pub fn executor(
        self,
        tier: Option<Tier>,
        options: &MachineOptions,
        progress: &Arc<Progress>,
    ) -> Result<Executor> {
        let (languages, cache) = (environment::languages()?, environment::open_cache()?);
        let sandbox = |tier, is_untrusted| {
            choose_sandbox(environment::launcher()?, tier, is_untrusted, &|event| {
                progress.on(event)
            })
        };
        let Some(address) = self.queue else {
            let builder = Builder::new(sandbox(tier, self.is_untrusted)?, cache, languages);
            return Executor::new(builder, options.workers(), None);
        };
        // A named tier applies to the workers. This machine runs only the setter's programs.
        let (tiers, own) = match tier {
            Some(real @ (Tier::Namespaces | Tier::Landlock)) => (vec![real], None),
            None if self.is_untrusted => (REAL_TIERS.into(), None),
            _ => (Tier::BEST_FIRST.into(), tier),
        };
        let builder = Builder::new(sandbox(own, false)?, cache, languages);
        let progress = progress.clone();
        let notify = Arc::new(move |news: &str| progress.note(news));
        let remote = QueueClient::open(
            address,
            tiers,
            environment::worker_timeout()?,
            notify,
            interrupt::token(),
        )?;
        Executor::new(builder, options.workers(), Some(Arc::new(remote)))
    }
}
