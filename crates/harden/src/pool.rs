//! The inputs that may become tests.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use tumble_base::blob::Blob;
use tumble_base::units::MIB;

use crate::confirm::Confirmed;
use crate::cover::{Choice, cover};
use crate::goals::{Goal, Values};

const MOST_BYTES: u64 = 400 * MIB;

pub struct Candidate {
    pub input: Blob,
    /// The first solution's answer and time. The answer is `None` if it failed.
    pub answer: Option<Blob>,
    pub time: Duration,
    pub is_legal: OnceLock<bool>,
    /// The goals that it serves, by their positions, with its value for each. This is empty for an
    /// input that did nothing new.
    values: Vec<(usize, f64)>,
    pub status: Status,
}

pub enum Status {
    Open,
    Confirmed(Confirmed),
    Unusable,
}

#[derive(Default)]
pub struct Pool {
    pub candidates: Vec<Candidate>,
    goals: Vec<Goal>,
    positions: HashMap<Goal, usize>,
    /// For each goal, the best value among the present tests, and among those and the candidates.
    of_tests: Vec<f64>,
    best: Vec<f64>,
    bytes: u64,
}

impl Candidate {
    pub fn confirmed(&self) -> Option<&Confirmed> {
        match &self.status {
            Status::Confirmed(confirmed) => Some(confirmed),
            _ => None,
        }
    }

    pub fn is_usable(&self) -> bool {
        !matches!(self.status, Status::Unusable) && self.is_legal.get() != Some(&false)
    }

    pub fn serves_goals(&self) -> bool {
        !self.values.is_empty()
    }
}

impl Pool {
    fn position(&mut self, goal: Goal) -> usize {
        *self.positions.entry(goal).or_insert_with_key(|goal| {
            self.goals.push(goal.clone());
            self.of_tests.push(0.0);
            self.best.push(0.0);
            self.goals.len() - 1
        })
    }

    pub fn add_test(&mut self, values: Values) {
        for (goal, value) in values {
            let at = self.position(goal);
            self.of_tests[at] = self.of_tests[at].max(value);
            self.best[at] = self.best[at].max(value);
        }
    }

    /// Whether these values are clearly better for some goal than any so far.
    pub fn improves(&self, values: &Values) -> bool {
        let best = |goal| self.positions.get(goal).map_or(0.0, |at| self.best[*at]);
        values.iter().any(|(goal, value)| *value > 1.1 * best(goal))
    }

    /// `values` must be given only for an input that seems legal. Returns the candidate's position.
    pub fn add(
        &mut self,
        input: Blob,
        (answer, time): (Option<Blob>, Duration),
        values: Option<Values>,
    ) -> usize {
        self.bytes += input.len() + answer.as_ref().map_or(0, Blob::len);
        let is_legal = values.as_ref().map_or_else(OnceLock::new, |_| true.into());
        let value = |(goal, value): (Goal, f64)| {
            let at = self.position(goal);
            self.best[at] = self.best[at].max(value);
            (at, value)
        };
        let values = values.into_iter().flatten().map(value).collect();
        self.candidates.push(Candidate {
            input,
            answer,
            time,
            is_legal,
            values,
            status: Status::Open,
        });
        self.candidates.len() - 1
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    pub fn goal(&self, position: usize) -> &Goal {
        &self.goals[position]
    }

    pub fn goal_count(&self) -> usize {
        self.goals.len()
    }

    /// For each candidate, the goals that it meets and that the present tests do not. Only the
    /// candidates that `is_counted` takes have any, and only they say what the best value is.
    pub fn goals_met(&self, is_counted: impl Fn(&Candidate) -> bool) -> Vec<Vec<usize>> {
        let values = |one| {
            if is_counted(one) {
                &one.values[..]
            } else {
                &[]
            }
        };
        let mut best = self.of_tests.clone();
        for &(goal, value) in self.candidates.iter().flat_map(values) {
            best[goal] = best[goal].max(value);
        }
        let is_met = |&&(goal, value): &&(usize, f64)| {
            let enough = best[goal] * self.goals[goal].tolerance();
            value >= enough && self.of_tests[goal] < enough
        };
        let met = |one| values(one).iter().filter(is_met).map(|one| one.0).collect();
        self.candidates.iter().map(met).collect()
    }

    /// Picks up to `most` open candidates for the goals that `is_wanted` takes and that no confirmed
    /// candidate meets.
    pub fn plan(&self, is_wanted: impl Fn(&Goal) -> bool, most: usize) -> Vec<usize> {
        let met = self.goals_met(Candidate::is_usable);
        let weight = |goal: &Goal| if is_wanted(goal) { goal.weight() } else { 0.0 };
        let mut weights: Vec<f64> = self.goals.iter().map(weight).collect();
        let confirmed = self
            .candidates
            .iter()
            .zip(&met)
            .filter(|one| one.0.confirmed().is_some());
        confirmed
            .flat_map(|one| one.1)
            .for_each(|goal| weights[*goal] = 0.0);
        let choice = |(one, goals): (&Candidate, _)| Choice {
            goals,
            cost: one.input.len(),
        };
        let choices: Vec<_> = self.candidates.iter().zip(met).map(choice).collect();
        cover(&choices, &weights, most)
            .into_iter()
            .map(|one| one.0)
            .collect()
    }
}
