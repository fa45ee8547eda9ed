//! Judges for other machines.

mod hand;
mod shelf;
mod slot;
mod work;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use self::hand::Hand;
use self::shelf::Shelf;
use self::slot::Slot;
use crate::error::{Error, Result};
use crate::event::{Event, Events};
use crate::executor::Executor;
use crate::interrupt;
use crate::mutex::lock;
use crate::queue::roster::{self, Card};
use crate::queue::{Address, BEAT, Link, Trouble, keys};

pub struct Worker<'a> {
    executor: &'a Executor,
    address: Address,
    card: Card,
    events: Events<'a>,
    /// It finishes the jobs in hand, and takes no more.
    is_leaving: Arc<AtomicBool>,
    is_cut_off: AtomicBool,
    failure: Mutex<Option<Error>>,
    hand: Hand,
    shelf: Shelf,
    jobs_done: AtomicU64,
}

impl<'a> Worker<'a> {
    pub fn join(
        executor: &'a Executor,
        address: Address,
        card: Card,
        is_leaving: Arc<AtomicBool>,
        events: Events<'a>,
    ) -> Result<Self> {
        let worker = Self {
            executor,
            address,
            events,
            is_leaving,
            is_cut_off: false.into(),
            failure: Mutex::default(),
            hand: Hand::default(),
            shelf: Shelf::for_slots(card.slots),
            jobs_done: 0.into(),
            card,
        };
        worker.show_presence(&mut worker.address.link())?;
        Ok(worker)
    }

    /// Gives the number of jobs done.
    pub fn work(&self) -> Result<u64> {
        std::thread::scope(|scope| {
            let slot = || Slot::new(self).work();
            let slots: Vec<_> = (0..self.card.slots).map(|_| scope.spawn(slot)).collect();
            let (mut link, mut last_beat, mut beats, mut has_left) =
                (self.address.link(), Instant::now(), 0, false);
            while !slots.iter().all(|slot| slot.is_finished()) {
                std::thread::sleep(BEAT / 10);
                if self.is_ending() && !has_left {
                    has_left = self.survive(self.leave(&mut link)).is_some();
                }
                if last_beat.elapsed() >= BEAT {
                    (last_beat, beats) = (Instant::now(), beats + 1);
                    if !self.is_ending() && (beats % 2 == 0 || self.is_cut_off.load(Relaxed)) {
                        self.survive(self.show_presence(&mut link));
                    }
                    self.survive(self.hand.renew(&mut link, &self.card.name));
                }
            }
            let _ = self
                .leave(&mut link)
                .and_then(|()| self.clear_away(&mut link));
        });
        lock(&self.failure)
            .take()
            .map_or(Ok(self.jobs_done.load(Relaxed)), Err)
    }

    fn is_ending(&self) -> bool {
        self.is_leaving.load(Relaxed) || interrupt::requested()
    }

    fn show_presence(&self, link: &mut Link) -> Result<(), Trouble> {
        link.agree()?;
        let mut commands = redis::pipe();
        self.card.show(&mut commands);
        roster::open_stream(&mut commands, &keys::inbox(&self.card.name));
        roster::enlist(&mut commands, keys::WORKERS, &self.card.name);
        link.tell(&mut commands)?;
        if self.is_cut_off.swap(false, Relaxed) {
            (self.events)(Event::Warning(&format!("{} is back", self.address)));
        }
        Ok(())
    }

    /// Clients then send the jobs in its inbox elsewhere.
    fn leave(&self, link: &mut Link) -> Result<(), Trouble> {
        link.tell(
            redis::pipe()
                .cmd("DEL")
                .arg(keys::worker(&self.card.name))
                .cmd("SREM")
                .arg(keys::WORKERS)
                .arg(&self.card.name),
        )
    }

    fn clear_away(&self, link: &mut Link) -> Result<(), Trouble> {
        link.tell(redis::pipe().cmd("DEL").arg(keys::inbox(&self.card.name)))
    }

    /// A worker outlasts a server that is down or full, but not one that will not have it.
    fn survive<T>(&self, result: Result<T, Trouble>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(Trouble::Unreachable(cause) | Trouble::Full(cause))
                if !self.is_cut_off.swap(true, Relaxed) =>
            {
                (self.events)(Event::Warning(&format!(
                    "{cause}; waiting for it to come back"
                )));
            }
            Err(Trouble::Unreachable(_) | Trouble::Full(_)) => {}
            Err(Trouble::Failed(error)) => {
                lock(&self.failure).get_or_insert(error);
                self.is_leaving.store(true, Relaxed);
            }
        }
        None
    }
}
