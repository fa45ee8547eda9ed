//! The documents that `--json` prints. Scripts depend on them: add fields, never rename one.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::event::{Submission, TestResult};
use crate::problem::{Problem, Promise};
use crate::sandbox::Tier;
use crate::stress::{Hunt, Shrinking};
use crate::verdict::Verdict;
use crate::verify::{Verification, keeps_promise};

const VERSION: u32 = 1;
/// Of a program's output.
const MOST_TEXT: usize = 1 << 20;

#[derive(Serialize)]
struct Document<T> {
    version: u32,
    #[serde(flatten)]
    body: T,
}

/// `body` must be an object.
pub fn print(body: impl Serialize) -> Result<()> {
    let version = VERSION;
    let text = serde_json::to_string(&Document { version, body });
    super::print_data((text.or_judge(|| "cannot write JSON")? + "\n").as_bytes())
}

#[derive(Serialize)]
struct Results<'a> {
    sandbox: Tier,
    submissions: Vec<SubmissionJson<'a>>,
    #[serde(flatten)]
    more: Value,
}

#[derive(Serialize)]
struct SubmissionJson<'a> {
    problem: &'a str,
    path: &'a str,
    language: Option<&'a str>,
    verdict: Verdict,
    score: Option<Value>,
    max_score: Value,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<&'a [Verdict]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    as_expected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected_score: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<String>,
    groups: Vec<GroupJson<'a>>,
    tests: Vec<TestJson<'a>>,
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
}

pub fn run(problem: &Problem, tier: Tier, seed: Option<u64>, all: &[Submission]) -> Result<()> {
    print(Results {
        sandbox: tier,
        submissions: all
            .iter()
            .map(|one| submission(problem, one, None))
            .collect(),
        more: seed.map_or(json!({}), |seed| json!({ "seed": seed })),
    })
}

pub fn verification(problem: &Problem, tier: Tier, verification: &Verification) -> Result<()> {
    let checks = (verification.checks.iter())
        .map(|c| json!({ "name": c.name, "passed": c.faults.is_empty(), "faults": c.faults }));
    let examples = verification.examples.iter();
    print(Results {
        sandbox: tier,
        submissions: examples
            .map(|(one, promise)| submission(problem, one, Some(*promise)))
            .collect(),
        more: json!({
            "passed": verification.passed(),
            "checks": checks.collect::<Vec<_>>(),
            "not_checked": verification.not_checked,
            "warnings": verification.warnings,
            "suggested_time_limit": verification.time_limit.as_ref().map(|s| s.limit.as_secs_f64()),
        }),
    })
}

fn submission<'a>(
    problem: &'a Problem,
    submission: &'a Submission,
    promise: Option<Promise>,
) -> SubmissionJson<'a> {
    let test = |test: &'a TestResult| TestJson {
        name: &test.name,
        verdict: test.verdict,
        cpu_ms: milliseconds(test.cpu),
        wall_ms: milliseconds(test.wall),
        memory_kib: test.memory_bytes / 1024,
        message: &test.message,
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
        verdict: submission.verdict,
        score: submission.score.earned.map(points),
        max_score: points(submission.score.most),
        message: with_hint(submission),
        expected: promise.map(|promise| promise.required),
        as_expected: promise.map(|promise| keeps_promise(submission, promise)),
        expected_score: promise.and_then(|promise| promise.score).map(points),
        files: submission
            .kept
            .as_ref()
            .map(|folder| folder.to_string_lossy().into()),
        groups: groups.collect(),
        tests: submission.tests.iter().map(test).collect(),
    }
}

pub fn hunt(
    hunt: &Hunt,
    tier: Tier,
    seed: Option<u64>,
    replay: &str,
    saved: Option<&Path>,
) -> Result<()> {
    let text = |blob: &Blob, most| {
        String::from_utf8_lossy(&blob.read(0, most).unwrap_or_default()).into_owned()
    };
    let failure = match (&hunt.finding, &hunt.rejected) {
        (Some(finding), _) => {
            let (failure, evidence) = (&finding.failure, &finding.failure.evidence);
            json!({
                "verdict": failure.verdict,
                "message": failure.in_full(),
                "input": text(&evidence.input, usize::MAX),
                "answer": text(&evidence.answer.clone().unwrap_or_default(), usize::MAX),
                "output": text(&evidence.output, MOST_TEXT),
                "original_bytes": finding.original_bytes,
                "replay": replay,
                "flaky": matches!(finding.shrinking, Shrinking::Flaky { .. }),
                "minimal": finding.is_minimal(),
                "shrunk_by": finding.method,
                "files": failure.kept.as_ref().map(|folder| folder.to_string_lossy()),
                "saved": saved.map(Path::to_string_lossy),
            })
        }
        (None, Some(rejected)) => json!({
            "verdict": rejected.verdict,
            "message": with_hint(rejected),
            "input": "", "answer": "", "output": "", "original_bytes": 0,
            "replay": replay,
        }),
        (None, None) => Value::Null,
    };
    print(json!({
        "sandbox": tier,
        "seed": seed,
        "runs": hunt.runs,
        "cases": hunt.cases,
        "elapsed_ms": hunt.elapsed.as_millis() as u64,
        "checks_output": hunt.checks_output,
        "too_hard": hunt.too_hard,
        "largest": hunt.largest,
        "failure": failure,
    }))
}

fn with_hint(submission: &Submission) -> String {
    match submission.hint {
        Some(hint) => format!("{}\nhint: {hint}", submission.message),
        None => submission.message.clone(),
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// A whole score is written without a point, so that it reads as an integer.
fn points(score: f64) -> Value {
    let rounded = crate::score::rounded(score);
    if rounded.fract() == 0.0 {
        json!(rounded as u64)
    } else {
        json!(rounded)
    }
}
