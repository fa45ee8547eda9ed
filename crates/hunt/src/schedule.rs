//! Shares a search's time among the ways of making an input.

use crate::format::InputFormat;
use crate::search::Goal;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// The source's own sequence of inputs.
    Generated,
    Tiny,
    Medium,
    /// Inputs of all sizes in turn. A search for a failure has no use for these.
    AnySize,
    /// An input at the limits.
    Large,
    /// A small change to the values of a corpus entry.
    Mutation,
    /// Likewise, but beyond the guessed constraints.
    LooseMutation,
    TextMutation,
    /// A corpus entry whose pattern is repeated towards the limits.
    ScaleUp,
    /// A large input in a shape on which well-known algorithms are slow.
    WorstCase,
    /// A change to the slowest input so far.
    Slowest,
}

struct Account {
    strategy: Strategy,
    share: f64,
    /// How many inputs have been planned, and how many of those have been charged for.
    planned: u64,
    charged: u64,
    spent: f64,
    /// What an input is expected to cost before any has been charged for.
    first_cost: f64,
    legal: u32,
    illegal: u32,
}

/// Each strategy gets a share of the estimated cost. So large inputs come early, but few of them.
pub struct Schedule(Vec<Account>);

impl Schedule {
    pub fn new(goal: Goal, format: &InputFormat) -> Self {
        use Strategy::*;
        let has_spec = format.spec.is_some();
        let has_sizes = format
            .source
            .as_ref()
            .is_some_and(|source| source.inputs().is_some());
        let is_learning = goal != Goal::GeneratedFailure;
        let may_edit_text = match has_spec {
            true => format.is_guess && format.has_validator,
            false => format.is_guess || format.has_validator,
        };
        let is_slow = goal == Goal::Slowest;
        // The shares when looking for any failure and for the slowest input, and the first cost.
        let table = [
            (
                Generated,
                format.source.is_some() && !(is_learning && has_sizes),
                40,
                40,
                1,
            ),
            (Tiny, is_learning && has_sizes, 20, 2, 1),
            (Mutation, is_learning && has_spec, 40, 12, 1),
            (Medium, is_learning && has_sizes, 10, 3, 3),
            (Large, is_learning && has_sizes, 14, 16, 30),
            (
                LooseMutation,
                is_learning && format.loose.is_some(),
                8,
                1,
                1,
            ),
            (
                TextMutation,
                is_learning && may_edit_text,
                if has_spec { 8 } else { 40 },
                2,
                1,
            ),
            (WorstCase, is_learning && has_spec && has_sizes, 5, 40, 30),
            (ScaleUp, is_learning && has_spec, 7, 22, 20),
            (Slowest, is_slow && has_spec, 0, 8, 30),
        ];
        let account = |(strategy, _, usual, slow, first_cost): (Strategy, bool, u8, u8, u8)| {
            Account::new(strategy, if is_slow { slow } else { usual }, first_cost)
        };
        Self(table.into_iter().filter(|row| row.1).map(account).collect())
    }

    /// Gives each of these strategies the same share.
    pub fn of(strategies: &[Strategy]) -> Self {
        let account = |strategy: &Strategy| Account::new(*strategy, 1, 1);
        Self(strategies.iter().map(account).collect())
    }

    pub fn retain(&mut self, is_wanted: impl Fn(Strategy) -> bool) {
        self.0.retain(|account| is_wanted(account.strategy));
    }

    /// Picks the strategy that is furthest behind, and says how many inputs it has had before.
    pub fn next(&mut self) -> Option<(Strategy, u64)> {
        let account = self
            .0
            .iter_mut()
            .min_by(|a, b| a.debt().total_cmp(&b.debt()))?;
        account.planned += 1;
        Some((account.strategy, account.planned - 1))
    }

    pub fn charge(&mut self, strategy: Strategy, cost: u64) {
        for account in self.accounts_of(strategy) {
            account.charged += 1;
            account.spent += cost as f64;
        }
    }

    pub fn record_legality(&mut self, strategy: Strategy, is_legal: bool) {
        for account in self.accounts_of(strategy) {
            *(if is_legal {
                &mut account.legal
            } else {
                &mut account.illegal
            }) += 1;
        }
    }

    pub fn spent(&self) -> f64 {
        self.0.iter().map(|account| account.spent).sum()
    }

    fn accounts_of(&mut self, strategy: Strategy) -> impl Iterator<Item = &mut Account> {
        self.0
            .iter_mut()
            .filter(move |account| account.strategy == strategy)
    }
}

impl Account {
    fn new(strategy: Strategy, share: u8, first_cost: u8) -> Self {
        Self {
            strategy,
            share: share.into(),
            planned: 0,
            charged: 0,
            spent: 0.0,
            first_cost: first_cost.into(),
            legal: 0,
            illegal: 0,
        }
    }

    /// What it will have spent for each unit of its share. The share shrinks if its inputs are
    /// mostly illegal.
    fn debt(&self) -> f64 {
        let cost = (self.spent + self.first_cost) / (self.charged + 1) as f64;
        let legal_share = f64::from(self.legal + 2) / f64::from(self.legal + self.illegal + 2);
        // The small head start lets a few tiny inputs go first, since their failures are small already.
        let ahead = (self.planned - self.charged) as f64 + 0.05;
        (self.spent + cost * ahead) / (self.share * legal_share.max(0.15))
    }
}

#[cfg(test)]
mod tests {
    use tumble_engine::problem::{InputSource, InputSpec};

    use super::*;

    /// The strategies of the first 3,000 inputs, if a large one costs `large_cost`.
    fn planned(large_cost: u64, fresh_is_legal: bool) -> Vec<Strategy> {
        let spec = InputSpec::parse("n: 1..9").ok();
        let source = spec.clone().map(InputSource::Spec);
        let format = InputFormat {
            source,
            spec,
            loose: None,
            invariants: None,
            exclusions: Vec::new(),
            is_guess: false,
            has_validator: true,
        };
        let mut schedule = Schedule::new(Goal::AnyFailure, &format);
        let plan = |_| {
            let (strategy, _) = schedule.next().unwrap();
            schedule.charge(
                strategy,
                if strategy == Strategy::Large {
                    large_cost
                } else {
                    1
                },
            );
            schedule.record_legality(strategy, fresh_is_legal || strategy != Strategy::Tiny);
            strategy
        };
        (0..3000).map(plan).collect()
    }

    fn count(all: &[Strategy], wanted: Strategy) -> usize {
        all.iter().filter(|strategy| **strategy == wanted).count()
    }

    #[test]
    fn a_large_input_comes_early_and_then_as_its_cost_allows() {
        let (cheap, costly) = (planned(1, true), planned(200, true));
        assert!(costly[..16].contains(&Strategy::Large));
        assert!(count(&cheap, Strategy::Large) > 300 && count(&costly, Strategy::Large) < 4);
    }

    #[test]
    fn a_strategy_whose_inputs_are_illegal_gets_less_time() {
        let [legal, illegal] =
            [true, false].map(|is_legal| count(&planned(1, is_legal), Strategy::Tiny));
        assert!(illegal > 0 && 4 * illegal < legal, "{illegal} {legal}");
    }
}
