//! The documents that `--json` prints. Scripts depend on them: add fields, never rename one.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use tumble_base::blob::Blob;
use tumble_base::error::{Context, Result};
use tumble_engine::problem::Problem;
use tumble_engine::results::Submission;
use tumble_engine::results::json::{SubmissionJson, VERSION, submission, trial};
use tumble_harden::{Hardening, Searched};
use tumble_hunt::{HuntResult, ShrinkStatus};
use tumble_sandbox::Tier;
use tumble_setting::verify::Verification;

/// A document holds at most this many bytes of a program's output.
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

/// `results` has each problem with its submissions, and is not empty. `tried` is given for `--input`, and
/// holds the file in which the input was saved.
pub fn run(
    results: &[(&Problem, &[Submission])],
    tier: Tier,
    seed: Option<u64>,
    tried: Option<Option<&Path>>,
) -> Result<()> {
    let reports = || results.iter().map(|one| &one.0.report);
    let mut more = json!({
        "time_limit": results[0].0.limits.cpu.as_secs_f64(),
        "not_checked": Vec::from_iter(reports().flat_map(|report| &report.unchecked)),
        "notes": Vec::from_iter(reports().flat_map(|report| &report.remarks)),
        "warnings": Vec::from_iter(reports().flat_map(|report| &report.warnings)),
    });
    if let Some(seed) = seed {
        more["seed"] = seed.into();
    }
    if let Some(saved) = tried {
        let mut first = results[0]
            .1
            .first()
            .and_then(|one| one.trials.first())
            .map_or(json!({}), trial);
        for field in ["output", "stderr", "cpu_ms", "memory_kib"] {
            more[field] = first[field].take();
        }
        more["saved"] = json!(saved.map(Path::to_string_lossy));
    }
    let all = results
        .iter()
        .flat_map(|(problem, all)| all.iter().map(|one| submission(problem, one, None)));
    print(Results {
        sandbox: tier,
        submissions: all.collect(),
        more,
    })
}

pub fn verification(problem: &Problem, tier: Tier, verification: &Verification) -> Result<Value> {
    let checks = (verification.checks.iter())
        .map(|c| json!({ "name": c.name, "passed": c.faults.is_empty(), "faults": c.faults }));
    let examples = verification.examples.iter();
    let document = serde_json::to_value(Results {
        sandbox: tier,
        submissions: examples
            .map(|one| {
                submission(
                    problem,
                    &one.submission,
                    Some((&one.expectation, one.mismatch.is_none())),
                )
            })
            .collect(),
        more: json!({
            "passed": verification.passed(),
            "time_limit": problem.limits.cpu.as_secs_f64(),
            "checks": checks.collect::<Vec<_>>(),
            "not_checked": verification.not_checked,
            "warnings": verification.warnings,
            "suggested_time_limit": verification.time_limit.as_ref().map(|s| s.limit.as_secs_f64()),
            "tests": problem.tests.len(),
            "languages": verification.languages(),
            "time_margin": verification.time_margin,
            "statement": verification.statement.name(),
        }),
    });
    document.or_judge(|| "cannot write JSON")
}

fn text(blob: &Blob, most: usize) -> String {
    String::from_utf8_lossy(&blob.read(0, most).unwrap_or_default()).into_owned()
}

pub fn hardening(problem: &Problem, tier: Tier, hardening: &Hardening) -> Value {
    let survivors = hardening.survivors.iter().map(|one| {
        json!({
            "path": one.path, "line": one.line, "before": one.before, "after": one.after,
            "slip": one.slip.in_words(), "exposed": one.is_exposed,
        })
    });
    let added = hardening.added.iter().map(|test| {
        let input = hardening.folder.join(format!("{}.in", test.name));
        json!({ "name": test.name, "why": test.why.join("; "), "groups": test.groups, "input": input.to_string_lossy() })
    });
    let failures = hardening.failures.iter().map(|one| {
        let evidence = &one.failure.evidence;
        json!({
            "path": one.path, "test": one.test, "verdict": one.failure.verdict,
            "message": one.failure.in_full(),
            "input": text(&evidence.input, usize::MAX),
            "answer": text(&evidence.answer.clone().unwrap_or_default(), usize::MAX),
            "output": text(&evidence.output, MOST_TEXT),
        })
    });
    let examples = hardening.passing_examples.iter();
    let examples = examples.map(|one| json!({ "path": one.path, "exposed": one.is_exposed }));
    json!({
        "sandbox": tier,
        "mutants": hardening.mutants,
        "killed_before": hardening.killed_before,
        "killed": hardening.killed,
        "untried": hardening.untried,
        "survivors": Vec::from_iter(survivors),
        "added": Vec::from_iter(added),
        "accepted_failures": Vec::from_iter(failures),
        "passing_examples": Vec::from_iter(examples),
        "inputs": hardening.inputs,
        "search": match hardening.searched {
            Searched::Yes => "done",
            Searched::Already => "unchanged",
            Searched::Cannot => "impossible",
            Searched::Interrupted => "interrupted",
        },
        "guessed_spec": hardening.guessed_spec,
        "elapsed_ms": hardening.elapsed.as_millis() as u64,
        "not_checked": ([&problem.report.unchecked[..], &hardening.not_checked].concat()),
        "warnings": problem.report.warnings,
    })
}

pub fn hunt(
    problem: &Problem,
    hunt: &HuntResult,
    tier: Tier,
    seed: Option<u64>,
    replay: &str,
    saved: Option<&Path>,
) -> Result<()> {
    let failure = match (&hunt.finding, &hunt.rejected) {
        (Some(finding), _) => {
            let (failure, evidence) = (&finding.failure, &finding.failure.evidence);
            json!({
                "verdict": failure.verdict,
                "message": failure.in_full(),
                "input": text(&evidence.input, usize::MAX),
                "answer": text(&evidence.answer.clone().unwrap_or_default(), usize::MAX),
                "output": text(&evidence.output, MOST_TEXT),
                "transcript": evidence.transcript.as_ref().map(|blob| text(blob, usize::MAX)),
                "original_bytes": finding.original_bytes,
                "replay": replay,
                "flaky": matches!(finding.shrinking, ShrinkStatus::Flaky { .. }),
                "minimal": finding.is_minimal(),
                "shrunk_by": finding.method,
                "files": failure.kept.as_ref().map(|folder| folder.to_string_lossy()),
                "saved": saved.map(Path::to_string_lossy),
            })
        }
        (None, Some(rejected)) => json!({
            "verdict": rejected.verdict,
            "message": rejected.message_with_hint(),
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
        "rejected": hunt.refused,
        "spec": hunt.spec,
        "spec_guessed": hunt.is_guess,
        "failed_test": hunt.failed_test,
        "unreached_lines": hunt.unreached_lines.iter().map(|lines| [lines.start(), lines.end()]).collect::<Vec<_>>(),
        "slowest": hunt.slowest.as_ref().map(|slowest| json!({
            "input": text(&slowest.input, usize::MAX),
            "cpu_ms": slowest.cpu.as_secs_f64() * 1000.0,
        })),
        "failure": failure,
        "not_checked": problem.report.unchecked,
        "warnings": problem.report.warnings,
        "assumed_encoding": hunt.assumed_encoding,
    }))
}
