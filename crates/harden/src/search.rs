//! The steps of the search for new tests. What a step has confirmed is kept, however the search ends.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::{Duration, Instant};

use tumble_base::blob::Blob;
use tumble_base::error::Result;
use tumble_base::units::count;
use tumble_engine::results::Outcome;
use tumble_engine::runner::{Cancelled, ProblemRunner};
use tumble_hunt::{Explored, Explorer, InputFilter, Observation, Scale};
use tumble_inputs::{Inputs, MAX_SIZE, Request};

use crate::confirm::{Ruling, confirm};
use crate::examples::Solution;
use crate::expose::{Pursuit, Round, trial};
use crate::goals::{Goal, Size};
use crate::observe::{Observed, Observer};
use crate::pool::{Pool, Status};
use crate::suspect::Role;
use crate::traits::bulk;

/// Exploring a scale ends once this many inputs in a row, and half of all, have improved on no goal.
const SMALL_PATIENCE: usize = 400;
const ANY_PATIENCE: usize = 50;
const LARGE_PATIENCE: usize = 20;
/// No program is tried on more inputs than this.
const MOST_CANDIDATES: usize = 6000;
/// How many inputs are asked of a spec, for each of its bounds to be reached.
const TRIES_FOR_BOUNDS: u64 = 24;
const MOST_UNANSWERED: usize = 4;
const LONGEST_TURN: Duration = Duration::from_secs(2);

pub struct Search<'a> {
    pub runner: ProblemRunner<'a>,
    pub filter: &'a InputFilter<'a>,
    pub explorer: Explorer<'a>,
    pub observer: Observer<'a>,
    pub solutions: &'a [Solution],
    pub pursuits: Vec<Pursuit>,
    pub found: Findings,
}

#[derive(Default)]
pub struct Findings {
    pub pool: Pool,
    /// The failure on the smallest input for each solution that has failed, by its position.
    pub failures: BTreeMap<usize, Outcome>,
    pub near_limit: BTreeSet<usize>,
    /// Why the reference or the checker failed on legal inputs.
    pub troubles: Vec<String>,
    pub inputs: usize,
    /// The hashes of the present tests' inputs.
    known: HashSet<[u8; 32]>,
    unanswered: usize,
}

impl Search<'_> {
    /// Sees which goals the present tests meet.
    pub fn observe_tests(&mut self) -> Result<()> {
        let (runner, observer) = (self.runner, &self.observer);
        let observed = runner.executor.map(&runner.problem.tests, |test| {
            runner.progress(&|| format!("tracing the accepted programs on {}", test.name));
            let input = runner
                .open(test, true, &runner.cancelled())?
                .0
                .with_last_line_ended()?;
            let mut seen = Observation::of_input(input.len());
            let observed = observer.observe(&input, &mut seen, &runner.cancelled())?;
            let small = (Size::of(input.len()) < Size::Large).then(|| (input.clone(), seen));
            Ok((*input.hash()?.as_bytes(), input.len(), small, observed))
        })?;
        for (at, (hash, bytes, small, observed)) in observed.into_iter().enumerate() {
            if let Some((input, seen)) = small.filter(|_| !self.found.known.contains(&hash)) {
                self.explorer.add_known(&input, seen)?;
            }
            self.found.known.insert(hash);
            if let Some(Observed::Answered { mut values, .. }) = observed {
                let own = runner.problem.group_of(at).map(|group| &group.name);
                values.retain(
                    |one| !matches!(&one.0, Goal::Bound(Some(group), _) if Some(group) != own),
                );
                values.push((Goal::of_ordinary(bytes, at), 1.0));
                self.found.pool.add_test(values);
            }
        }
        Ok(())
    }

    /// Adds inputs to the pool. Returns whether there were any.
    pub fn explore(&mut self, scale: Scale, deadline: Instant) -> Result<bool> {
        let (patience, words) = match scale {
            Scale::Small => (SMALL_PATIENCE, "small"),
            Scale::Any => (ANY_PATIENCE, "random"),
            Scale::Large => (LARGE_PATIENCE, "large"),
        };
        let (mut made, mut last_gain, before) = (0, 0, self.found.pool.candidates.len());
        while made - last_gain < patience.max(made / 2)
            && Instant::now() < deadline
            && self.has_room(scale)
        {
            let tried = count(self.found.inputs, "input");
            self.runner
                .progress(&|| format!("trying {words} inputs: {tried} so far"));
            let length = match scale {
                Scale::Small => (16 + self.found.inputs / 4).min(200),
                Scale::Any => 10,
                Scale::Large => 6,
            };
            let observer = &self.observer;
            let observe = |input: &Blob, seen: &mut Observation, cancelled: Cancelled| {
                observer.observe(input, seen, cancelled)
            };
            made += length;
            for one in self.explorer.batch((scale, length), deadline, observe)? {
                if self.take(one)? {
                    last_gain = made;
                }
            }
        }
        let kept = self.found.pool.candidates.len() - before;
        tracing::debug!(words, made, kept, "explored inputs");
        Ok(kept > 0)
    }

    fn has_room(&self, scale: Scale) -> bool {
        let pool = &self.found.pool;
        !pool.is_full() && (scale != Scale::Small || pool.candidates.len() < MOST_CANDIDATES)
    }

    /// Returns whether the input improves on a goal.
    fn take(&mut self, one: Explored<Observed>) -> Result<bool> {
        let Explored {
            input,
            result,
            seems_legal,
            kind,
        } = one;
        self.found.inputs += 1;
        if !self.found.known.insert(*input.hash()?.as_bytes()) {
            return Ok(false);
        }
        let Observed::Answered {
            answer,
            time,
            mut values,
        } = result
        else {
            let is_legal = || self.filter.made_legal(&input, &self.runner.cancelled());
            if self.found.unanswered < MOST_UNANSWERED && is_legal()?.is_some() {
                self.found.unanswered += 1;
                let at = self.found.pool.add(input, (None, Duration::ZERO), None);
                self.confirm(&[at])?;
            }
            return Ok(false);
        };
        let ordinary = Goal::of_ordinary(input.len(), self.found.inputs);
        values.push(match kind {
            Some("") => (ordinary, 1.0),
            Some(kind) => (Goal::Kind(kind), bulk(&input.bytes()?)),
            // A changed input stands in where few generated ones are legal.
            None => (ordinary, 0.3),
        });
        let values = seems_legal.then_some(values);
        let improves = values
            .as_ref()
            .is_some_and(|own| self.found.pool.improves(own));
        self.found.pool.add(input, (Some(answer), time), values);
        Ok(improves)
    }

    /// Asks each spec for inputs of every kind, until all of its bounds are reached.
    pub fn reach_bounds(&mut self, seed: u64, deadline: Instant) -> Result<()> {
        let (runner, cancelled) = (self.runner, &self.runner.cancelled());
        for (group, own, bounds) in self.observer.specs.clone() {
            runner.progress(&|| "looking for inputs on the bounds".into());
            let goal = |bound: &String| (Goal::Bound(group.clone(), bound.clone()), 1.0);
            let kinds = own.spec.kinds().len() as u64;
            for index in 0..TRIES_FOR_BOUNDS {
                let is_open = self.found.pool.improves(&bounds.iter().map(goal).collect());
                // The first two kinds are the smallest and the largest input.
                if !is_open || index > 1 && Instant::now() > deadline {
                    break;
                }
                let request = Request {
                    kind: Some((index % kinds) as usize),
                    seed,
                    index,
                    size: if index < 3 || index >= kinds {
                        MAX_SIZE
                    } else {
                        30
                    },
                    length: None,
                };
                let Ok(input) = own.spec.generate(&request).map(Blob::from) else {
                    continue;
                };
                if self
                    .found
                    .pool
                    .improves(&self.observer.values_of_input(&input)?)
                    && self.filter.made_legal(&input, cancelled)?.is_some()
                    && let Some(result) =
                        self.observer
                            .observe(&input, &mut Observation::default(), cancelled)?
                {
                    self.take(Explored {
                        input,
                        result,
                        seems_legal: true,
                        kind: None,
                    })?;
                }
            }
        }
        Ok(())
    }

    fn confirm(&mut self, positions: &[usize]) -> Result<()> {
        let (runner, solutions, found) = (self.runner, self.solutions, &mut self.found);
        let mut open: Vec<usize> = positions.into();
        open.sort_unstable();
        open.dedup();
        open.retain(|at| matches!(found.pool.candidates[*at].status, Status::Open));
        // In small steps, so that Ctrl-C loses little.
        for positions in open.chunks(4 * runner.executor.workers()) {
            let first: Vec<usize> = found
                .failures
                .keys()
                .chain(&found.near_limit)
                .copied()
                .collect();
            let inputs: Vec<&Blob> = positions
                .iter()
                .map(|at| &found.pool.candidates[*at].input)
                .collect();
            runner.progress(&|| "running the accepted programs on new tests".into());
            let rule =
                |input: &&Blob| confirm(runner, (solutions, &first), input, &runner.cancelled());
            for (at, ruling) in positions.iter().zip(runner.executor.map(&inputs, rule)?) {
                let status = &mut found.pool.candidates[*at].status;
                *status = Status::Unusable;
                match ruling {
                    Ruling::Confirmed(confirmed) => *status = Status::Confirmed(confirmed),
                    Ruling::Illegal => tracing::debug!("a planned test is illegal"),
                    Ruling::Unanswered(cause) => found.troubles.push(cause),
                    Ruling::NearLimit(solution) => drop(found.near_limit.insert(solution)),
                    Ruling::Failed(solution, outcome) => {
                        let size = |outcome: &Outcome| {
                            outcome.evidence.as_ref().map(|own| own.input.len())
                        };
                        if found
                            .failures
                            .get(&solution)
                            .is_none_or(|old| size(old) > size(&outcome))
                        {
                            found.failures.insert(solution, *outcome);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Confirms candidates for the goals that `is_wanted` takes, until `most` are confirmed in all. One
    /// that cannot be used is replaced only before the deadline.
    pub fn meet(
        &mut self,
        is_wanted: fn(&Goal) -> bool,
        most: usize,
        deadline: Instant,
    ) -> Result<()> {
        loop {
            let pool = &self.found.pool;
            let confirmed = pool
                .candidates
                .iter()
                .filter(|one| one.confirmed().is_some());
            let plan = pool.plan(is_wanted, most.saturating_sub(confirmed.count()));
            self.confirm(&plan)?;
            tracing::debug!(planned = plan.len(), "checked tests for the goals");
            if plan.is_empty() || Instant::now() > deadline {
                return Ok(());
            }
        }
    }

    fn open_pursuits(&self) -> Vec<usize> {
        let has_failed = |pursuit: &Pursuit| {
            let is_own = |at: &usize| self.solutions[*at].name == pursuit.suspect.name;
            matches!(pursuit.suspect.role, Role::Accepted) && self.found.failures.keys().any(is_own)
        };
        let is_open = |at: &usize| {
            self.pursuits[*at].exposed_by.is_none() && !has_failed(&self.pursuits[*at])
        };
        (0..self.pursuits.len()).filter(is_open).collect()
    }

    pub fn has_open_pursuits(&self) -> bool {
        !self.open_pursuits().is_empty()
    }

    /// Tests come first unless they are large, since a program that fails one needs no other. The rest are
    /// in lanes by size and by whether they did something new, and each lane gets its share of the time.
    fn likeliest_first(&self) -> Vec<usize> {
        let candidates = self.found.pool.candidates.iter().enumerate();
        let (mut turns, mut spent) = (Vec::new(), [Duration::ZERO; 6]);
        // Later inputs have mostly been built up from earlier ones, and so do more.
        let mut candidates: Vec<_> = candidates
            .rev()
            .filter(|one| one.1.answer.is_some())
            .collect();
        candidates.sort_by_key(|one| one.1.confirmed().is_none());
        for (at, one) in candidates {
            let size = Size::of(one.input.len());
            let lane = &mut spent[2 * size as usize + usize::from(one.serves_goals())];
            let weight = match (size, one.serves_goals()) {
                (Size::Tiny, true) => 1,
                (Size::Medium, false) => 4,
                _ => 2,
            };
            *lane += weight * (one.time + Duration::from_millis(1));
            turns.push((one.confirmed().is_none() || size == Size::Large, *lane, at));
        }
        turns.sort_unstable();
        turns.into_iter().map(|turn| turn.2).collect()
    }

    /// Tries the pool on the programs that have passed so far, in rounds that give each the same time.
    /// Returns whether it has exposed any.
    pub fn expose(&mut self, deadline: Instant) -> Result<bool> {
        let (runner, before) = (self.runner, self.open_pursuits().len());
        let mut time = Duration::from_millis(60);
        while Instant::now() < deadline {
            let (open, order) = (self.open_pursuits(), self.likeliest_first());
            runner.progress(&|| {
                format!(
                    "looking for inputs that {} fail",
                    count(open.len(), "program")
                )
            });
            let left = deadline.saturating_duration_since(Instant::now());
            let share =
                time.min(left * runner.executor.workers() as u32 / open.len().max(1) as u32);
            let round = Round {
                runner,
                filter: self.filter,
                solutions: self.solutions,
                pool: &self.found.pool,
                order: &order,
                killers: Default::default(),
            };
            let run = |at: &usize| match Instant::now() < deadline {
                true => round.run(&self.pursuits[*at], share),
                false => Ok((Vec::new(), false)),
            };
            let results = runner.executor.map(&open, run)?;
            if results.iter().all(|(tried, _)| tried.is_empty()) {
                break;
            }
            let mut failed = Vec::new();
            for (at, (tried, has_failed)) in open.into_iter().zip(results) {
                failed.extend(tried.last().filter(|_| has_failed).map(|last| (at, *last)));
                self.pursuits[at].tried.extend(tried);
            }
            self.settle(&failed)?;
            time = LONGEST_TURN.min(2 * time);
        }
        let open = self.open_pursuits().len();
        tracing::debug!(before, open, "tried the pool on programs that had passed");
        Ok(open < before)
    }

    /// Takes pairs of a pursuit and a candidate that it failed. The failure counts once the candidate
    /// is confirmed, and the program fails it again with the reference's answer.
    fn settle(&mut self, failed: &[(usize, usize)]) -> Result<()> {
        self.confirm(&failed.iter().map(|pair| pair.1).collect::<Vec<_>>())?;
        let fails = |&(pursuit, candidate): &(usize, usize)| self.fails_test(pursuit, candidate);
        for (&(pursuit, candidate), fails) in
            failed.iter().zip(self.runner.executor.map(failed, fails)?)
        {
            self.pursuits[pursuit].exposed_by = fails.then_some(candidate);
        }
        Ok(())
    }

    /// Whether a wrong program fails a confirmed candidate.
    pub fn fails_test(&self, pursuit: usize, candidate: usize) -> Result<bool> {
        let (suspect, candidate) = (
            &self.pursuits[pursuit].suspect,
            &self.found.pool.candidates[candidate],
        );
        let trial = trial(self.runner, self.solutions, suspect, candidate);
        Ok(candidate.confirmed().is_some()
            && !matches!(suspect.role, Role::Accepted)
            && suspect.fails(self.runner, &trial, &self.runner.cancelled())?)
    }

    /// Gives each wrong example that still passes a search of its own, which follows its branches.
    pub fn hunt_examples(&mut self, deadline: Instant) -> Result<()> {
        let is_slow = |at: usize| match self.pursuits[at].suspect.role {
            Role::WrongExample { is_slow } => Some((at, is_slow)),
            _ => None,
        };
        let examples: Vec<_> = self
            .open_pursuits()
            .into_iter()
            .filter_map(is_slow)
            .collect();
        for (done, &(at, is_slow)) in examples.iter().enumerate() {
            let time =
                deadline.saturating_duration_since(Instant::now()) / (examples.len() - done) as u32;
            let suspect = &self.pursuits[at].suspect;
            let failure = self
                .explorer
                .hunt((&suspect.name, &suspect.program), is_slow, time)?;
            if let Some(evidence) = failure.and_then(|outcome| outcome.evidence) {
                let candidate =
                    self.found
                        .pool
                        .add(evidence.input, (evidence.answer, Duration::ZERO), None);
                self.settle(&[(at, candidate)])?;
            }
        }
        Ok(())
    }
}
