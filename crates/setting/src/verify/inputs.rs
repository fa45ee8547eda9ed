//! Checks a problem's tests: their inputs, their answers and how they are generated.

use std::collections::HashMap;

use tumble_base::blob::{Blob, Cleaning};
use tumble_base::error::{Error, Result};
use tumble_engine::evaluate::{self, CheckResult};
use tumble_engine::problem::{Helper, Problem, Recipe, Test};
use tumble_engine::runner::{Legality, ProblemRunner};
use tumble_formats::manifest;

use super::answers::{self, AnswerSummary};
use super::bounds::{self, BoundsReached};
use super::report::Verification;
use crate::generate::{GenerateMode, generate};

#[derive(Default)]
struct TestFindings {
    /// The input's hash, or `None` if the test cannot be made.
    hash: Option<blake3::Hash>,
    illegal: Option<String>,
    /// Why the input is illegal as stored, if cleaning makes it legal.
    unclean: Option<String>,
    nondeterministic: Option<String>,
    wrong_answer: Option<String>,
    bounds_reached: BoundsReached,
    answer: Option<AnswerSummary>,
}

/// Returns whether every test can be made.
pub fn check_tests(runner: ProblemRunner, verification: &mut Verification) -> Result<bool> {
    let (problem, parts) = (runner.problem, &runner.problem.parts);
    // Programs are built first, so that a compile error is reported once and not for each test.
    let helpers: Vec<&Helper> = match problem.conventions.trusts_tests {
        true => runner.validators().collect(),
        false => problem.helpers().collect(),
    };
    let builds = runner
        .executor
        .map(&helpers, |helper| Ok(runner.build_helper(helper).err()))?;
    let unbuilt = builds.into_iter().flatten().next();
    verification.not_checked.extend(runner.missing_validators());
    match &unbuilt {
        Some(cause) if !problem.conventions.trusts_tests => return Err(cause.clone()),
        Some(cause) => verification.add("inputs", "every input is legal", [cause.to_string()]),
        None => {}
    }
    let findings = runner.executor.map(&problem.tests, |test| {
        examine(runner, test, unbuilt.is_none())
    })?;
    let faults = |pick: fn(&TestFindings) -> &Option<String>| {
        findings.iter().filter_map(move |found| pick(found).clone())
    };
    let all_made = findings.iter().all(|found| found.hash.is_some());

    let validates =
        |test: &Test| runner.can_validate() || test.spec.is_some() || test.validator.is_some();
    if unbuilt.is_none() && (problem.tests.iter().any(validates) || !all_made) {
        let unclean: Vec<String> = faults(|f| &f.unclean).collect();
        let claim = match unclean.is_empty() {
            true => "every input is legal",
            false => "every input is legal once cleaned",
        };
        verification.add("inputs", claim, faults(|f| &f.illegal));
        verification.warnings.extend(unclean.first().map(|first| {
            let count = tumble_base::units::count(unclean.len(), "input");
            format!("{count} would be illegal as stored, such as {first}; save each as UTF-8 with no byte-order mark and an LF after every line")
        }));
    }
    if !problem.tests.iter().all(validates) && parts.validators.is_empty() {
        verification
            .not_checked
            .push("inputs: the problem has no spec or validator".into());
    }
    if problem.tests.iter().any(Test::is_generated) {
        verification.add(
            "generation",
            "generation is deterministic",
            faults(|f| &f.nondeterministic),
        );
    }
    if compares_answers(runner) && parts.can_answer() {
        verification.add(
            "answers",
            "answers match the reference",
            faults(|f| &f.wrong_answer),
        );
    } else if compares_answers(runner) {
        verification
            .not_checked
            .push("answers: the problem has no reference".into());
    }
    match duplicates(problem, &findings) {
        found if !problem.conventions.trusts_tests => {
            verification.add("duplicates", "no test is a duplicate", found)
        }
        found if found.len() > 1 => verification.warnings.push(format!(
            "{} (and {} more like it)",
            found[0],
            found.len() - 1
        )),
        found => verification.warnings.extend(found),
    }
    if all_made && !problem.is_subset {
        let reached = findings.iter().map(|found| &found.bounds_reached);
        (verification.warnings).extend(bounds::unreached(problem, reached));
        let answers = findings
            .iter()
            .flat_map(|found| found.hash.zip(found.answer.as_ref()));
        verification.warnings.extend(answers::sameness(answers));
    }

    let folder = tumble_formats::testcases_folder(problem);
    if all_made
        && !problem.conventions.is_read_only
        && manifest::read(&folder)?.is_some_and(|stored| stored.seed.is_none())
    {
        let changes = generate(runner, &folder, None, GenerateMode::Check)?;
        verification.add(
            "stored",
            "the written tests are up to date",
            changes.descriptions(),
        );
    }
    Ok(all_made)
}

/// Whether stored answers are compared with the reference's output. Even if they are not, the
/// correct examples are still judged against them.
fn compares_answers(runner: ProblemRunner) -> bool {
    !runner.problem.conventions.trusts_tests && !runner.rules.is_dialogue()
}

/// Groups often share tests, which are then validated only once too.
fn legality(runner: ProblemRunner, test: &Test, input: &Blob) -> Result<Legality> {
    let stored = runner
        .input_file(test)?
        .map(|file| file.open(Cleaning::None));
    let input = &stored.transpose()?.unwrap_or_else(|| input.clone());
    runner.remembered(
        &runner.legality_key(test, input)?,
        |found| !matches!(found, Legality::Illegal(_)),
        || runner.legality(input, Some(test), &runner.cancelled()),
    )
}

fn is_deterministic(runner: ProblemRunner, test: &Test) -> Result<bool> {
    let cancelled = &runner.cancelled();
    runner.remembered(
        &runner.input_key(test)?.with("twice"),
        |is_same| *is_same,
        || {
            Ok(runner.make_input(test, cancelled)?.hash()?
                == runner.make_input_afresh(test, cancelled)?.hash()?)
        },
    )
}

/// Runs every check on one test.
fn examine(runner: ProblemRunner, test: &Test, validates: bool) -> Result<TestFindings> {
    runner.progress(&|| format!("checking {}", test.name));
    let cancelled = &runner.cancelled();
    let named = |fault: String| format!("{}: {fault}", test.name);
    let mut findings = TestFindings::default();
    let (input, answer) = match runner.open(test, true, cancelled) {
        Ok(files) => files,
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(cause) => {
            return Ok(TestFindings {
                illegal: Some(cause.to_string()),
                ..findings
            });
        }
    };
    findings.hash = Some(input.hash()?);
    if validates {
        match legality(runner, test, &input)? {
            Legality::Legal => {}
            Legality::OnceCleaned(fault) => findings.unclean = Some(named(fault)),
            Legality::Illegal(fault) => findings.illegal = Some(named(fault)),
        }
    }
    findings.bounds_reached = bounds::reached(runner.problem, test, &input)?;
    if let Some(answer) = answer.as_ref().filter(|_| !runner.rules.is_dialogue()) {
        findings.answer = AnswerSummary::of(answer)?;
    }
    let is_fresh = test.made.get().is_some();
    if test.is_generated() && !is_deterministic(runner, test)? {
        findings.nondeterministic = Some(named("generating it twice gives two inputs".into()));
    }
    let is_references_own = is_fresh && !matches!(test.recipe, Some(Recipe::Fixed(_, Some(_))));
    if let Some(answer) = answer
        .filter(|_| compares_answers(runner) && !is_references_own && findings.illegal.is_none())
    {
        findings.wrong_answer = answer_mismatch(runner, &input, &answer)?.map(named);
    }
    Ok(findings)
}

/// Judges the reference's output against the stored answer.
fn answer_mismatch(runner: ProblemRunner, input: &Blob, answer: &Blob) -> Result<Option<String>> {
    let cancelled = &runner.cancelled();
    let output = &match runner.answer_with_long_limit(input, cancelled) {
        Ok(Some(output)) => output,
        Ok(None) => return Ok(None),
        Err(Error::Judge(trouble)) => return Ok(Some(trouble)),
        Err(other) => return Err(other),
    };
    let CheckResult {
        verdict, message, ..
    } = evaluate::check(
        runner.rules,
        &runner.rules.usual_extras,
        (input, answer),
        output,
        cancelled,
    )?;
    Ok(verdict
        .is_failure()
        .then(|| format!("the reference gets {verdict} against it: {message}")))
}

/// Returns a fault for each test that repeats an earlier one. Subtasks share tests, and each group
/// from a spec has its own smallest and largest inputs, so such tests are compared only within
/// their group.
fn duplicates(problem: &Problem, findings: &[TestFindings]) -> Vec<String> {
    let mut seen = HashMap::new();
    let duplicate = |(index, (test, found)): (usize, (&Test, &TestFindings))| {
        let is_subtask = problem.has_points() && !test.is_generated()
            || test.is_hardened
            || problem.conventions.groups_share_tests;
        let group = is_subtask.then(|| problem.group_of(index).map(|group| group.tests.start));
        let scope = match &test.recipe {
            Some(Recipe::InSeries(series, _)) => Some(std::sync::Arc::as_ptr(series)),
            _ => None,
        };
        let first = seen
            .entry((scope, group, format!("{:?}", test.extras), found.hash?))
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
        .enumerate()
        .filter_map(duplicate)
        .collect()
}
