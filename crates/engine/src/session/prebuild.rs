//! Builds all of a problem's programs at once, so that no core waits while one is compiled.

use std::sync::atomic::Ordering::Relaxed;

use tumble_base::error::Result;

use crate::problem::Helper;
use crate::program::Program;
use crate::run::examples::load;
use crate::runner::ProblemRunner;

/// Precompiling `<bits/stdc++.h>` takes as long as it saves on about this many programs.
const WORTH_PRECOMPILING: usize = 6;

enum Item<'a> {
    Helper(&'a Helper),
    Example(Program),
}

/// A program that cannot be built is reported when it is needed.
pub fn build_all(runner: ProblemRunner) -> Result<()> {
    let (problem, parts) = (runner.problem, &runner.problem.parts);
    let mut helpers: Vec<&Helper> = match problem.conventions.trusts_tests {
        true => parts
            .checkers
            .iter()
            .chain(&parts.interactor)
            .chain(&parts.validators)
            .collect(),
        false => problem.helpers().collect(),
    };
    helpers.dedup_by_key(|helper| &helper.program);
    let mut examples = Vec::new();
    for example in problem
        .examples
        .iter()
        .filter(|_| !runner.executor.has_workers())
    {
        examples.extend(load(runner, example)?.ok().map(|loaded| loaded.0));
    }
    let users = examples
        .iter()
        .filter(|program| program.can_use_precompiled_header());
    let has_few = users.count() < WORTH_PRECOMPILING;
    runner
        .executor
        .builder
        .has_few_programs
        .store(has_few, Relaxed);
    let items: Vec<Item> = helpers
        .into_iter()
        .map(Item::Helper)
        .chain(examples.into_iter().map(Item::Example))
        .collect();
    let build = |item: &Item| {
        match item {
            Item::Helper(helper) => drop(runner.build_helper(helper)),
            Item::Example(program) => drop(runner.build(program)),
        }
        runner.cancel().check()
    };
    runner.executor.map(&items, build).map(drop)
}
