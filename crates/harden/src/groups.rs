//! Decides which groups a new test belongs to. A subtask whose rules are written only in the statement
//! must not get a test that breaks them, so a group without rules of its own is mostly left alone.

use tumble_base::blob::Blob;
use tumble_base::error::Result;
use tumble_engine::problem::{Group, Problem, Recipe, Test};
use tumble_engine::runner::{Cancelled, ProblemRunner};
use tumble_inputs::MAX_SIZE;

/// The groups that may take new tests, and those with points that may not.
pub fn open_and_closed(problem: &Problem) -> (Vec<&Group>, Vec<&Group>) {
    let tests = |group: &Group| &problem.tests[group.tests.clone()];
    let is_sample = |group: &&Group| tests(group)[0].name.starts_with("sample/");
    let all: Vec<&Group> = problem
        .groups
        .iter()
        .filter(|group| !is_sample(group))
        .collect();
    let rules = |group: &Group| {
        let Test {
            spec,
            validator,
            extras,
            ..
        } = &problem.tests[group.tests.end - 1];
        let arguments = (&extras.validator_arguments, &extras.own_validator_arguments);
        let has_any = spec.is_some()
            || validator.is_some()
            || !arguments.0.is_empty()
            || !arguments.1.is_empty();
        has_any.then(|| {
            format!(
                "{:?} {arguments:?} {validator:?}",
                spec.as_ref().map(|own| &own.identity)
            )
        })
    };
    // Such a group's tests are any that its spec allows.
    let is_drawn_freely = |group: &Group| {
        tests(group).iter().any(|test| match &test.recipe {
            Some(Recipe::InSeries(series, at)) => {
                series.requested[*at].kind.is_none() && series.requested[*at].size == MAX_SIZE
            }
            _ => false,
        })
    };
    let is_open = |(at, group): &(usize, &Group)| {
        let later = &all[at + 1..];
        // Groups with the same rules must differ in some way that the rules do not say.
        let has_own_rules = match rules(group) {
            // If every other group states its rules, the last one is the whole problem.
            None => {
                let is_wanted = problem.has_points() || group.name == "secret";
                is_wanted
                    && later.is_empty()
                    && all[..*at].iter().all(|other| rules(other).is_some())
            }
            own => later.iter().all(|other| rules(other) != own),
        };
        problem.can_grow(group) && (has_own_rules || is_drawn_freely(group))
    };
    let (open, closed): (Vec<_>, Vec<_>) = all.iter().copied().enumerate().partition(is_open);
    let closed = closed.into_iter().filter(|_| problem.has_points());
    (
        open.into_iter().map(|one| one.1).collect(),
        closed.map(|one| one.1).collect(),
    )
}

/// Lists the groups whose rules the input meets, or returns `None` if it is illegal. Groups with neither
/// points nor a spec do not need a copy each.
pub fn place(
    runner: ProblemRunner,
    input: &Blob,
    cancelled: Cancelled,
) -> Result<Option<Vec<String>>> {
    let (problem, mut names, mut is_legal) = (runner.problem, Vec::new(), false);
    for group in open_and_closed(problem).0 {
        let test = &problem.tests[group.tests.end - 1];
        let (own, usual) = (&test.extras, &problem.usual_extras);
        // The answer was made without what a package attaches to one group.
        let is_usual = own.files.len() == usual.files.len() && own.arguments == usual.arguments;
        if is_usual
            && (names.is_empty()
                || problem.has_points()
                || test.spec.is_some()
                || test.validator.is_some())
            && runner.fault_in(input, Some(test), cancelled)?.is_none()
        {
            names.push(group.name.clone());
            is_legal = true;
        }
    }
    Ok((is_legal || runner.fault_in(input, None, cancelled)?.is_none()).then_some(names))
}
