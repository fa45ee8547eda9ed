//! The JSON form of a submission. Scripts depend on it, so add fields but never rename one.

use std::borrow::Cow;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Submission, TestResult, Trial, rounded};
use crate::origin::Origin;
use crate::problem::{Expectation, Problem};
use crate::verdict::Verdict;

pub const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct SubmissionJson<'a> {
    problem: &'a str,
    path: &'a str,
    language: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    assumed_encoding: Option<&'a str>,
    verdict: Verdict,
    score: Option<Value>,
    max_score: Value,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Vec<Verdict>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    as_expected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected_score: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<String>,
    #[serde(flatten)]
    origin: Option<&'a Origin>,
    groups: Vec<GroupJson<'a>>,
    tests: Vec<TestJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unanswered: Vec<Value>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    name: &'a str,
    verdict: Verdict,
    score: Option<Value>,
    max_score: Value,
}

#[derive(Serialize)]
struct TestJson<'a> {
    name: &'a str,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    stderr: Cow<'a, str>,
    #[serde(flatten)]
    origin: Option<&'a Origin>,
}

/// Returns one entry of the `submissions` array.
pub fn submission_value(problem: &Problem, one: &Submission) -> Value {
    json!(submission(problem, one, None))
}

/// `example` is what was expected of an example submission, and whether it met that.
pub fn submission<'a>(
    problem: &'a Problem,
    submission: &'a Submission,
    example: Option<(&Expectation, bool)>,
) -> SubmissionJson<'a> {
    let test = |test: &'a TestResult| TestJson {
        name: &test.name,
        verdict: test.verdict,
        cpu_ms: milliseconds(test.cpu),
        wall_ms: milliseconds(test.wall),
        memory_kib: test.memory_bytes / 1024,
        message: &test.message,
        stderr: String::from_utf8_lossy(&test.stderr),
        origin: test.origin.as_ref(),
    };
    let groups = submission.groups.iter().map(|group| GroupJson {
        name: &group.name,
        verdict: group.verdict,
        score: group.score.earned.map(points),
        max_score: points(group.score.most),
    });
    SubmissionJson {
        problem: &problem.id,
        path: &submission.name,
        language: submission.language.as_deref(),
        assumed_encoding: submission.assumed_encoding.as_deref(),
        verdict: submission.verdict,
        score: submission.score.earned.map(points),
        max_score: points(submission.score.most),
        message: submission.message_with_hint(),
        expected: example.map(|example| example.0.expected()),
        as_expected: example.map(|example| example.1),
        expected_score: example.and_then(|example| example.0.score()).map(|range| {
            match range.start() == range.end() {
                true => points(*range.start()),
                false => json!([points(*range.start()), points(*range.end())]),
            }
        }),
        files: submission
            .kept
            .as_ref()
            .map(|folder| folder.to_string_lossy().into()),
        origin: submission.origin.as_ref(),
        groups: groups.collect(),
        tests: submission.tests.iter().map(test).collect(),
        unanswered: submission.trials.iter().map(trial).collect(),
    }
}

pub fn trial(trial: &Trial) -> Value {
    json!({
        "name": trial.name,
        "verdict": trial.failure.as_ref().map(|failure| failure.verdict),
        "output": String::from_utf8_lossy(&trial.output.read(0, usize::MAX).unwrap_or_default()),
        "stderr": String::from_utf8_lossy(&trial.stderr),
        "cpu_ms": milliseconds(trial.cpu),
        "memory_kib": trial.memory_bytes / 1024,
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// A whole score is written without a decimal point, so that it parses as an integer. An unbounded
/// score is null.
pub fn points(score: f64) -> Value {
    let rounded = rounded(score);
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 {
        json!(rounded as i64)
    } else {
        json!(rounded)
    }
}
