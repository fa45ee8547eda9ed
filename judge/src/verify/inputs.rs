//! The checks of a problem's tests.

use std::collections::HashMap;

use super::Verification;
use crate::bench::Bench;
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::evaluate::judge_text;
use crate::generate::{Intent, generate};
use crate::interrupt;
use crate::package::{self, manifest};
use crate::problem::{InputSpec, Problem, Recipe, Test};

#[derive(Default)]
struct Findings {
    /// Of the input; none if the test cannot be made.
    hash: Option<blake3::Hash>,
    illegal: Option<String>,
    unsteady: Option<String>,
    wrong_answer: Option<String>,
    bounds_reached: Vec<bool>,
}

/// Says whether every test can be made.
pub fn check_tests(bench: Bench, verification: &mut Verification) -> Result<bool> {
    let (problem, parts) = (bench.problem, &bench.problem.parts);
    // One that does not compile is reported once, and not for each test.
    problem
        .helpers()
        .try_for_each(|helper| bench.build_helper(helper).map(drop))?;
    let findings = bench
        .executor
        .map(&problem.tests, |test| examine(bench, test))?;
    let faults = |pick: fn(&Findings) -> &Option<String>| {
        findings.iter().filter_map(move |found| pick(found).clone())
    };
    let all_made = findings.iter().all(|found| found.hash.is_some());

    let validates = |test: &Test| parts.can_validate() || test.spec.is_some();
    if problem.tests.iter().any(validates) || !all_made {
        verification.add("inputs", "every input is legal", faults(|f| &f.illegal));
    }
    if !problem.tests.iter().all(validates) {
        verification
            .not_checked
            .push("inputs: the problem has no spec or validator".into());
    }
    if problem.tests.iter().any(Test::is_generated) {
        verification.add(
            "generation",
            "generation is deterministic",
            faults(|f| &f.unsteady),
        );
    }
    if parts.can_answer() {
        verification.add(
            "answers",
            "answers match the reference",
            faults(|f| &f.wrong_answer),
        );
    } else {
        verification
            .not_checked
            .push("answers: the problem has no reference".into());
    }
    verification.add(
        "duplicates",
        "no test is a duplicate",
        duplicates(problem, &findings),
    );
    if all_made {
        verification
            .warnings
            .extend(unreached_bounds(problem, &findings));
    }

    let folder = package::testcases_folder(problem);
    if all_made && manifest::read(&folder)?.is_some_and(|stored| stored.seed.is_none()) {
        let changes = generate(bench, &folder, None, Intent::Check)?;
        verification.add(
            "stored",
            "the written tests are up to date",
            changes.descriptions(),
        );
    }
    Ok(all_made)
}

/// The spec whose bounds the test should help to reach.
fn widest_spec<'a>(problem: &'a Problem, test: &'a Test) -> Option<&'a InputSpec> {
    problem.parts.spec.as_ref().or(test.spec.as_ref())
}

fn examine(bench: Bench, test: &Test) -> Result<Findings> {
    bench.progress(&|| format!("checking {}", test.name));
    let cancelled = &interrupt::requested;
    let named = |fault: String| format!("{}: {fault}", test.name);
    let mut findings = Findings::default();
    let (input, answer) = match bench.open(test, true, cancelled) {
        Ok(files) => files,
        Err(Error::Stopped) => return Err(Error::Stopped),
        Err(cause) => {
            return Ok(Findings {
                illegal: Some(cause.to_string()),
                ..findings
            });
        }
    };
    findings.hash = Some(input.hash()?);
    findings.illegal = bench
        .fault_in(&input, test.spec.as_ref(), cancelled)?
        .map(named);
    if let Some(spec) = widest_spec(bench.problem, test) {
        findings.bounds_reached = spec
            .spec
            .bounds_reached(&input.clone().with_last_line_ended()?.bytes()?);
    }
    let is_fresh = test.made.get().is_some();
    if test.is_generated() {
        let make = || bench.make_input(test, cancelled)?.hash();
        let first = if is_fresh { input.hash()? } else { make()? };
        findings.unsteady =
            (first != make()?).then(|| named("generating it twice gives two inputs".into()));
    }
    let is_references_own = is_fresh && !matches!(test.recipe, Some(Recipe::Fixed(_, Some(_))));
    if let Some(answer) = answer.filter(|_| !is_references_own && findings.illegal.is_none()) {
        findings.wrong_answer = disagreement(bench, &input, &answer)?.map(named);
    }
    Ok(findings)
}

/// Judges the reference's output against the stored answer.
fn disagreement(bench: Bench, input: &Blob, answer: &Blob) -> Result<Option<String>> {
    let cancelled = &interrupt::requested;
    let output = &match bench.answer_at_leisure(input, cancelled) {
        Ok(Some(output)) => output,
        Ok(None) => return Ok(None),
        Err(Error::Judge(trouble)) => return Ok(Some(trouble)),
        Err(other) => return Err(other),
    };
    let (verdict, message) = match &bench.rules.checker_program {
        Some(checker) => checker.check(input, Some(answer), output, cancelled)?,
        None => (bench.rules.checker.compare(answer, output))
            .and_then(|difference| judge_text(difference, answer, output))
            .or_judge(|| "cannot read an answer")?,
    };
    Ok(verdict
        .is_failure()
        .then(|| format!("the reference gets {verdict} against it: {message}")))
}

/// Each group from a spec must hold its own extremes, so those may recur outside it.
fn duplicates(problem: &Problem, findings: &[Findings]) -> Vec<String> {
    let mut seen = HashMap::new();
    let duplicate = |(test, found): (&Test, &Findings)| {
        let scope = match &test.recipe {
            Some(Recipe::InSeries(series, _)) => Some(std::sync::Arc::as_ptr(series)),
            _ => None,
        };
        let first = seen
            .entry((scope, found.hash?))
            .or_insert(test.name.clone());
        let advice = if scope.is_some() {
            "; the spec allows too few inputs for this `count`"
        } else {
            ""
        };
        (*first != test.name)
            .then(|| format!("{} has the same input as {first}{advice}", test.name))
    };
    problem
        .tests
        .iter()
        .zip(findings)
        .filter_map(duplicate)
        .collect()
}

fn unreached_bounds(problem: &Problem, findings: &[Findings]) -> Vec<String> {
    let mut specs: Vec<(&InputSpec, Vec<bool>)> = Vec::new();
    for (test, found) in problem.tests.iter().zip(findings) {
        let Some(spec) = widest_spec(problem, test) else {
            continue;
        };
        match specs
            .iter_mut()
            .find(|known| known.0.identity == spec.identity)
        {
            Some((_, reached)) => reached
                .iter_mut()
                .zip(&found.bounds_reached)
                .for_each(|(all, one)| *all |= one),
            None => {
                let mut reached = found.bounds_reached.clone();
                reached.resize(spec.spec.bounds().len(), false);
                specs.push((spec, reached));
            }
        }
    }
    let bounds = specs
        .into_iter()
        .flat_map(|(spec, reached)| spec.spec.bounds().into_iter().zip(reached));
    bounds
        .filter(|(_, reached)| !reached)
        .map(|(bound, _)| format!("no test reaches {bound}"))
        .collect()
}
