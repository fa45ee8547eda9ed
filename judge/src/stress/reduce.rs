//! From a failing run to the smallest input that fails the same way, every time.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tumble_problems::{InputError, Model};

use crate::diagnose::{Failure, diagnose};
use crate::error::{Context, Error, Result};
use crate::evaluate::{Job, Outcome};
use crate::executor::{Pace, Turn};
use crate::program::Runnable;
use crate::run::Bench;
use crate::verdict::Verdict;
use crate::{interrupt, shrink};

/// For failures where each try is slow.
const DEFAULT_BUDGET: Duration = Duration::from_secs(10);
/// A failure is repeated for about this long, to see whether it always happens.
const REPEATING_TIME: Duration = Duration::from_millis(500);
const MOST_REPEATS: u64 = 12;
/// A run that takes this long on a small input is probably in an endless loop.
const SUSPICIOUSLY_SLOW: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shrinking {
    ReachedMinimum,
    OutOfTime,
    Interrupted,
    /// The same input passed too, so shrinking would follow luck.
    Flaky {
        failed: u64,
        of: u64,
    },
}

pub struct Finding {
    pub failure: Failure,
    pub shrinking: Shrinking,
    pub original_bytes: u64,
    /// The sizes in the problem's terms.
    pub before: String,
    pub after: String,
}

pub struct Reducer<'a> {
    pub bench: Bench<'a>,
    pub model: &'a dyn Model,
    pub program: &'a Runnable,
}

impl Reducer<'_> {
    pub fn job(&self, input: Vec<u8>) -> Result<Job<'_>, InputError> {
        let answer = self.model.solve(&input)?;
        Ok(Job::new(
            self.program,
            self.bench.rules,
            (input.into(), answer.into()),
        ))
    }

    pub fn reduce(&self, mut best: Outcome, budget: Option<Duration>) -> Result<Finding> {
        let original = input_of(&best)?;
        let shrinking = match self.settle(&mut best, budget) {
            Err(Error::Stopped) if interrupt::requested() => Shrinking::Interrupted,
            Err(Error::Stopped) => Shrinking::OutOfTime,
            shrinking => shrinking?,
        };
        Ok(Finding {
            shrinking,
            original_bytes: original.len() as u64,
            before: self.model.summary(&original),
            after: self.model.summary(&input_of(&best)?),
            failure: diagnose(self.bench.subject(self.program), best).ok_or_else(no_evidence)?,
        })
    }

    fn settle(&self, best: &mut Outcome, budget: Option<Duration>) -> Result<Shrinking> {
        use Verdict::{MemoryLimitExceeded, OutputLimitExceeded, TimeLimitExceeded};
        let is_slow = matches!(
            best.verdict,
            TimeLimitExceeded | MemoryLimitExceeded | OutputLimitExceeded
        );
        let budget = budget.or(is_slow.then_some(DEFAULT_BUDGET));
        if best.verdict == TimeLimitExceeded {
            return self
                .shrink_slowness(best, budget)
                .map(|()| Shrinking::ReachedMinimum);
        }
        if let Some(flaky) = self.repeat(best)? {
            return Ok(flaky);
        }
        // A candidate that hangs is of no use, so there is no need to wait for its whole limit.
        let worth_waiting = 10 * best.cpu + 2 * SUSPICIOUSLY_SLOW;
        self.shrink(
            best,
            worth_waiting,
            budget.map(|budget| Instant::now() + budget),
        )?;
        Ok(self.repeat(best)?.unwrap_or(Shrinking::ReachedMinimum))
    }

    /// First bets on an endless loop, which a short wait reveals as well as a long one.
    fn shrink_slowness(&self, best: &mut Outcome, budget: Option<Duration>) -> Result<()> {
        let (started, mut guess) = (Instant::now(), best.clone());
        let ending = self.shrink(
            &mut guess,
            SUSPICIOUSLY_SLOW,
            budget.map(|b| started + b / 2),
        );
        if input_of(&guess)? != input_of(best)? {
            let job = self
                .job(input_of(&guess)?)
                .or_judge(|| "the reference changed its mind")?;
            let outcome = self.bench.executor.judge_once(&job)?;
            if outcome.verdict == Verdict::TimeLimitExceeded {
                *best = outcome;
                return ending;
            }
        }
        self.shrink(best, Duration::MAX, budget.map(|budget| started + budget))
    }

    /// Gives [`Error::Stopped`] if it ends short of a local minimum; `best` is kept up to date.
    fn shrink(&self, best: &mut Outcome, wait: Duration, deadline: Option<Instant>) -> Result<()> {
        let (executor, verdict, pace) = (self.bench.executor, best.verdict, Pace::default());
        let input = String::from_utf8_lossy(&input_of(best)?).into_owned();
        let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
        self.bench
            .progress(&|| format!("shrinking {}", self.model.summary(input.as_bytes())));
        shrink::shrink(self.model, input, |candidates: &[String]| {
            let work = |turn: &Turn| {
                let candidate = candidates[turn.index as usize].as_bytes();
                let legal = self
                    .model
                    .validate(candidate)
                    .and_then(|()| self.job(candidate.into()));
                let Ok(mut job) = legal else {
                    return Ok(ControlFlow::Continue(None));
                };
                job.patience = wait.div_duration_f64(job.time_limit()).min(1.0);
                let cancelled = || turn.is_cancelled() || is_late();
                let outcome = executor.judge(&job, &pace, turn.index, &cancelled)?;
                Ok(match outcome.verdict == verdict {
                    true => ControlFlow::Break(Some((turn.index as usize, outcome))),
                    false => ControlFlow::Continue(None),
                })
            };
            let mut success = None;
            executor.in_order(candidates.len() as u64, work, |result| success = result)?;
            Ok(success.map(|(index, outcome)| {
                let summary = || self.model.summary(candidates[index].as_bytes());
                self.bench
                    .progress(&|| format!("shrinking: down to {}", summary()));
                *best = outcome;
                index
            }))
        })
    }

    fn repeat(&self, failure: &Outcome) -> Result<Option<Shrinking>> {
        let job = self
            .job(input_of(failure)?)
            .or_judge(|| "the reference changed its mind")?;
        let times = (REPEATING_TIME.div_duration_f64(failure.wall) as u64).clamp(2, MOST_REPEATS);
        let executor = self.bench.executor;
        let verdicts = executor.map(&vec![job; times as usize], |job| {
            Ok(executor.judge_once(job)?.verdict)
        })?;
        let failed = 1 + verdicts
            .iter()
            .filter(|verdict| verdict.is_failure())
            .count() as u64;
        let of = 1 + times;
        Ok((failed < of).then_some(Shrinking::Flaky { failed, of }))
    }
}

fn input_of(failure: &Outcome) -> Result<Vec<u8>> {
    failure
        .evidence
        .as_ref()
        .ok_or_else(no_evidence)?
        .input
        .to_vec()
}

fn no_evidence() -> Error {
    Error::Judge("a failure came without its input".into())
}
