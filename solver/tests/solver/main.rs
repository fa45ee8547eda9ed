//! Each algorithm against a naive twin, the parsers against any bytes, and the real command.

mod command;
mod dicey_maze;
mod die;
mod moving_dice;
mod naive;
mod reading;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
