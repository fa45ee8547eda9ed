//! Says in the format's terms what an example submission must get.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use tumble_base::error::Result;
use tumble_engine::problem::{Aggregation, Basis, Clause, Expectation};
use tumble_engine::program::Program;
use tumble_engine::results::Submission;
use tumble_engine::run::examples::plan;
use tumble_engine::run::{self, Extent, InMemoryCache};
use tumble_engine::verdict::Verdict;

use crate::layout::{Layout, Part, SAMPLE};
use crate::package::Package;

/// A set of ICPC's verdicts.
pub type Verdicts = BTreeSet<&'static str>;

pub const ALL: [&str; 4] = ["AC", "RTE", "TLE", "WA"];
/// The folder for each verdict.
pub const FOLDERS: [(&str, &str); 4] = [
    ("AC", "accepted"),
    ("WA", "wrong_answer"),
    ("TLE", "time_limit_exceeded"),
    ("RTE", "run_time_error"),
];

/// What a package says of one example.
pub struct Placement {
    pub folder: &'static str,
    pub permitted: Verdicts,
    /// Its further keys in `submissions.yaml`.
    pub keys: Map<String, Value>,
}

fn translated(verdicts: &[Verdict]) -> Verdicts {
    let each = verdicts.iter().flat_map(|verdict| match verdict {
        Verdict::Accepted => &["AC"][..],
        Verdict::WrongAnswer | Verdict::PresentationError | Verdict::PartlyCorrect => &["WA"],
        Verdict::TimeLimitExceeded => &["TLE"],
        Verdict::MemoryLimitExceeded | Verdict::RuntimeError => &["RTE"],
        // Judges differ on this one.
        Verdict::OutputLimitExceeded => &["RTE", "WA"],
        _ => &[],
    });
    each.copied().collect()
}

fn folder_of(verdicts: &Verdicts) -> Option<&'static str> {
    FOLDERS
        .iter()
        .find(|one| verdicts.iter().eq([&one.0]))
        .map(|one| one.1)
}

fn permitted_by(clause: &Clause) -> Verdicts {
    match clause.basis {
        Basis::Tests => translated(&clause.permitted),
        Basis::Overall | Basis::Either => ALL.into(),
    }
}

fn permitted_anywhere(expectation: &Expectation) -> Verdicts {
    let whole = expectation
        .clauses
        .iter()
        .filter(|clause| clause.scope.is_none());
    whole.fold(ALL.into(), |all, clause| &all & &permitted_by(clause))
}

/// Places an example in a 2025-09 package. The error says why it has no place.
pub fn current(
    package: &Package,
    layout: &Layout,
    name: &str,
    expectation: &Expectation,
) -> Result<Placement, String> {
    let (mut required, mut permitted) = (
        translated(&expectation.expected()),
        permitted_anywhere(expectation),
    );
    if required.is_empty() {
        return Err("the format has no folder for its verdict".into());
    }
    // A test that earns part of its score is accepted there.
    let may_be_partial = package.problem.parts.can_decide_alone()
        && layout
            .parts
            .iter()
            .any(|part| part.aggregation != Aggregation::All);
    let with_partial = |verdicts: &[Verdict]| {
        let is_accepted = may_be_partial && verdicts.contains(&Verdict::PartlyCorrect);
        &translated(verdicts) | &Verdicts::from_iter(is_accepted.then_some("AC"))
    };
    required.extend(with_partial(&expectation.expected()));
    permitted.insert("AC");
    let folder = folder_of(&required).unwrap_or(if required.contains("AC") {
        "mixed"
    } else {
        "rejected"
    });
    let mut keys = Map::new();
    if folder_of(&required).is_none() && required.len() < ALL.len() {
        keys.insert("required".into(), json!(required));
    }
    if let Some(score) = expectation.score().filter(|_| layout.is_scored) {
        keys.insert("score".into(), json!(score.start()));
    } else if expectation.score().is_some() && !package.problem.has_points() {
        package.lacks(format!("the score expected of {name}: no group has points"));
    }
    for (clause, scope) in expectation
        .clauses
        .iter()
        .filter_map(|clause| Some((clause, clause.scope.as_ref()?)))
    {
        let is_within = |tests: &[usize]| {
            !tests.is_empty() && tests.iter().all(|test| scope.tests.contains(test))
        };
        let parts = layout
            .parts
            .iter()
            .filter(|part| is_within(&part.tests))
            .map(|part| layout.folder(part));
        let folders = Vec::from_iter(
            is_within(&layout.samples)
                .then(|| SAMPLE.to_owned())
                .into_iter()
                .chain(parts),
        );
        let required = with_partial(&clause.wanted());
        let required = (!required.contains("AC")).then_some(required);
        let key = match &folders[..] {
            [] => continue,
            [only] => only.clone(),
            _ => format!("{{{}}}", folders.join(",")),
        };
        keys.insert(
            key,
            json!({ "permitted": permitted_by(clause), "required": required }),
        );
    }
    Ok(Placement {
        folder,
        permitted,
        keys,
    })
}

/// Places an example in a legacy package, where its folder is the verdict of the whole run. If the
/// expectation leaves that open, the example is run. `program` is `None` if it cannot be.
pub fn legacy(
    package: &Package,
    layout: &Layout,
    program: Option<&Program>,
    expectation: &Expectation,
) -> Result<Result<&'static str, String>> {
    let (required, mut failures) = (
        translated(&expectation.expected()),
        permitted_anywhere(expectation),
    );
    failures.remove("AC");
    let is_by_overall = expectation
        .clauses
        .iter()
        .all(|clause| clause.basis != Basis::Tests);
    if expectation.is_of_right_solution() {
        return Ok(Ok("accepted"));
    } else if required.is_empty()
        || required.contains("AC") && (expectation.score().is_none() || !layout.is_scored)
    {
        return Ok(Err("the format has no folder for its verdicts".into()));
    } else if let Some(folder) = folder_of(&required)
        .filter(|_| !layout.is_scored && (failures == required || is_by_overall))
    {
        return Ok(Ok(folder));
    }
    let Some(program) = program else {
        return Ok(Err(
            "its folder depends on its results, and its language is not installed".into(),
        ));
    };
    let known = InMemoryCache::default();
    let mut submission = run::judge(package.runner, program, plan(Extent::Quick), &known)?;
    if layout
        .parts
        .iter()
        .any(|part| part.aggregation == Aggregation::Each)
        && !is_accepted(layout, &submission)
    {
        submission = run::judge(package.runner, program, plan(Extent::All), &known)?;
    }
    // A scoring problem ignores the samples.
    let samples = layout.samples.iter().filter(|_| !layout.is_scored);
    let tests = samples.chain(layout.parts.iter().flat_map(|part| &part.tests));
    let first = tests
        .map(|&at| submission.tests[at].verdict)
        .find(|verdict| verdict.is_failure());
    Ok(
        match first.or(Some(submission.verdict).filter(|own| *own == Verdict::CompileError)) {
            _ if submission.has_judge_error() => {
                return Err(tumble_base::error::Error::Judge(submission.message));
            }
            None => Err("it should fail, but passes every test that counts".into()),
            Some(_) if layout.is_scored && is_accepted(layout, &submission) => {
                Ok("partially_accepted")
            }
            Some(verdict) => folder_of(&translated(&[verdict]))
                .ok_or(format!("the format has no folder for {verdict}")),
        },
    )
}

/// Whether a legacy package's graders accept some group, and so the submission.
fn is_accepted(layout: &Layout, submission: &Submission) -> bool {
    let verdict = |test: &usize| submission.tests[*test].verdict;
    let passes = |tests: &[usize]| tests.iter().all(|test| verdict(test) == Verdict::Accepted);
    let earns = |test: &usize| matches!(verdict(test), Verdict::Accepted | Verdict::PartlyCorrect);
    layout.parts.iter().any(|part: &Part| {
        let own = match part.aggregation {
            Aggregation::All => passes(&part.tests),
            Aggregation::Min => part.tests.iter().all(earns),
            Aggregation::Each => part.tests.iter().any(earns),
        };
        own && part.needs.iter().all(|&at| passes(&layout.parts[at].tests))
            && (!part.needs_samples || passes(&layout.samples))
    })
}
