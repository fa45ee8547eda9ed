//! Runs the steps of `judge harden`, and shares its time among them.

use std::time::{Duration, Instant};

use tumble_base::error::{Error, Result};
use tumble_base::units::count;
use tumble_engine::runner::ProblemRunner;
use tumble_engine::verdict::Verdict;
use tumble_formats::hardened::{self, Record};
use tumble_hunt::{Explorer, InputFilter, Scale};

use crate::examples::{self, Examples};
use crate::expose::Pursuit;
use crate::goals::Goal;
use crate::groups;
use crate::mutants::{self, Extent};
use crate::observe::Observer;
use crate::report::{AcceptedFailure, Hardening, PassingExample, Searched, Survivor};
use crate::search::Search;
use crate::select::{MOST_ADDED, select};
use crate::store::{self, NewTest, State};
use crate::suspect::{Role, Suspect};

const SHRINKING_TIME: Duration = Duration::from_secs(5);
/// Tests that only add variety are chosen until the problem has this many.
const ENOUGH_TESTS: usize = 34;

pub struct Request {
    /// Only measure, and write nothing.
    pub is_check: bool,
    pub time: Duration,
    pub seed: u64,
}

/// The time that is left. A step that ends early leaves more for those after it.
#[derive(Clone, Copy)]
struct Budget(Instant);

impl Budget {
    /// The deadline of a step that may use this share of it.
    fn share(self, share: f64) -> Instant {
        let now = Instant::now();
        now + self.0.saturating_duration_since(now).mul_f64(share)
    }
}

pub fn harden(runner: ProblemRunner, request: &Request) -> Result<Hardening> {
    let (problem, started) = (runner.problem, Instant::now());
    let record = Record::of(problem)?;
    if !request.is_check {
        store::require_room(runner, &record)?;
    }
    let mut report = Hardening {
        tests_before: problem.tests.len(),
        folder: hardened::folder(problem),
        not_checked: runner.missing_validators().collect(),
        ..Hardening::default()
    };
    let examples = examples::examine(runner, &mut report)?;
    let mut state = State::of(runner, &examples.fingerprints)?;
    let earlier = record.search.filter(|old| {
        old.problem == state.hash()
            && old.seed == request.seed
            && old.seconds >= request.time.as_secs_f64()
    });

    let budget = Budget(Instant::now() + request.time);
    let extent = (earlier.as_ref()).map_or(Extent::Until(budget.share(0.3)), |old| {
        Extent::First(old.mutants)
    });
    let measurement = mutants::measure(runner, &examples.solutions, extent, &mut report)?;
    let mut pursuits = pursuits(&examples, measurement.survivors);
    let adds_tests = !request.is_check && earlier.is_none();
    let mut tests = Vec::new();
    // A failure of an accepted program is not on record, so it must be found again.
    if earlier.as_ref().is_none_or(|old| old.found_failure) {
        let plan = (request.seed, budget, adds_tests);
        match search(runner, &examples, &mut pursuits, plan, &mut report) {
            Err(Error::Cancelled) => {}
            found => tests = found?,
        }
    }
    if runner.cancel().is_requested() {
        report.searched = Searched::Interrupted;
    } else if earlier.is_some() {
        report.searched = Searched::Already;
    }
    if adds_tests && (report.searched == Searched::Yes || !tests.is_empty()) {
        tests.iter().try_for_each(|test| state.add(test))?;
        let search = (report.searched == Searched::Yes).then(|| hardened::Search {
            problem: state.hash(),
            seed: request.seed,
            seconds: request.time.as_secs_f64(),
            mutants: measurement.taken,
            found_failure: report.failures.iter().any(|one| one.test.is_none()),
        });
        store::write(runner, &tests, search)?;
        report.added = tests.into_iter().map(|test| test.description).collect();
    }
    conclude(pursuits, adds_tests, &mut report);
    report.elapsed = started.elapsed();
    Ok(report)
}

/// The first solution answers the inputs, so it cannot disagree with them.
fn pursuits(examples: &Examples, survivors: Vec<Suspect>) -> Vec<Pursuit> {
    let suspect = |name: &String, program: &_, role| Suspect {
        name: name.clone(),
        program: std::sync::Arc::clone(program),
        environment: Vec::new(),
        role,
    };
    let wrong = (examples.passing.iter()).map(|one| {
        suspect(
            &one.name,
            &one.program,
            Role::WrongExample {
                is_slow: one.is_slow,
            },
        )
    });
    let right = (examples.solutions[1..].iter())
        .map(|one| suspect(&one.name, &one.program, Role::Accepted));
    let pursuit = |suspect| Pursuit {
        suspect,
        tried: Default::default(),
        exposed_by: None,
    };
    wrong.chain(right).chain(survivors).map(pursuit).collect()
}

fn search(
    runner: ProblemRunner,
    examples: &Examples,
    pursuits: &mut Vec<Pursuit>,
    (seed, budget, adds_tests): (u64, Budget, bool),
    report: &mut Hardening,
) -> Result<Vec<NewTest>> {
    let (solutions, filter, preparing) = (
        &examples.solutions[..],
        &InputFilter::new(runner)?,
        Instant::now(),
    );
    let Some(explorer) = Explorer::new(filter, &solutions[0].program, seed)? else {
        report.searched = Searched::Cannot;
        return Ok(Vec::new());
    };
    let is_guess = runner.problem.parts.structure().is_none();
    report.guessed_spec = explorer
        .spec()
        .filter(|_| is_guess)
        .map(|own| own.spec.text().into());
    let mut search = Search {
        runner,
        filter,
        observer: Observer::new(runner, solutions, explorer.spec())?,
        explorer,
        solutions,
        pursuits: std::mem::take(pursuits),
        found: Default::default(),
    };
    let ending = search.observe_tests().and_then(|()| {
        let budget = Budget(budget.0 + preparing.elapsed());
        steps(&mut search, seed, budget, adds_tests)
    });
    match ending {
        Err(Error::Cancelled) => {}
        ending => ending?,
    }
    let tests = select(&search)?;
    add_findings(&mut search, adds_tests, report)?;
    *pursuits = search.pursuits;
    Ok(tests)
}

fn steps(search: &mut Search, seed: u64, mut budget: Budget, adds_tests: bool) -> Result<()> {
    search.explore(Scale::Small, budget.share(0.15))?;
    search.explore(Scale::Any, budget.share(0.15))?;
    search.explore(Scale::Large, budget.share(0.3))?;
    search.reach_bounds(seed, budget.share(0.1))?;
    if adds_tests {
        let (present, started) = (search.runner.problem.tests.len(), Instant::now());
        search.meet(Goal::is_essential, MOST_ADDED - 8, budget.share(0.2))?;
        search.meet(
            |_| true,
            ENOUGH_TESTS.saturating_sub(present),
            budget.share(0.3),
        )?;
        // Slow accepted programs must not leave the survivors without time.
        budget.0 += started.elapsed() / 2;
    }
    search.expose(budget.share(0.5))?;
    search.hunt_examples(budget.share(0.7))?;
    let mut is_fruitful = true;
    while is_fruitful && search.has_open_pursuits() {
        search.explore(Scale::Small, budget.share(0.2))?;
        is_fruitful = search.expose(budget.share(0.8))?;
    }
    Ok(())
}

fn add_findings(search: &mut Search, adds_tests: bool, report: &mut Hardening) -> Result<()> {
    let (found, problem) = (&mut search.found, search.runner.problem);
    report.inputs = found.inputs;
    for (at, outcome) in std::mem::take(&mut found.failures) {
        let solution = &search.solutions[at];
        // The program may be the reference, which can answer no input that it crashes on.
        let needs_answer = !matches!(
            outcome.verdict,
            Verdict::RuntimeError | Verdict::TimeLimitExceeded | Verdict::MemoryLimitExceeded
        );
        let shrunk =
            search
                .explorer
                .shrink(&solution.program, outcome, needs_answer, SHRINKING_TIME)?;
        report.failures.push(AcceptedFailure {
            path: solution.name.clone(),
            test: None,
            failure: shrunk.failure,
        });
    }
    report.not_checked.extend(found.near_limit.iter().map(|at| {
        let name = &search.solutions[*at].name;
        format!("some inputs on which {name} comes close to the time limit were not added")
    }));
    report
        .not_checked
        .extend(found.troubles.first().map(|first| {
            format!(
                "{} could not be used, such as this: {first}",
                count(found.troubles.len(), "legal input")
            )
        }));
    let closed: Vec<&str> = groups::open_and_closed(problem)
        .1
        .iter()
        .map(|group| &*group.name)
        .collect();
    if adds_tests && !closed.is_empty() {
        report.not_checked.push(format!(
            "these groups get no new tests, since their own rules are not stated (as by `set`) or their tests have fixed points: {}",
            closed.join(", ")
        ));
    }
    Ok(())
}

fn conclude(pursuits: Vec<Pursuit>, has_added: bool, report: &mut Hardening) {
    report.killed = report.killed_before;
    for Pursuit {
        suspect,
        exposed_by,
        ..
    } in pursuits
    {
        let (path, is_exposed) = (suspect.name, exposed_by.is_some());
        match suspect.role {
            Role::Accepted => {}
            Role::WrongExample { .. } => report
                .passing_examples
                .push(PassingExample { path, is_exposed }),
            Role::Mutant(_) if is_exposed && has_added => report.killed += 1,
            Role::Mutant(change) => report.survivors.push(Survivor {
                path,
                line: change.line,
                before: change.before,
                after: change.after,
                slip: change.slip,
                is_exposed,
            }),
        }
    }
    (report.survivors)
        .sort_by(|a, b| (!a.is_exposed, &a.path, a.line).cmp(&(!b.is_exposed, &b.path, b.line)));
}
