//! A program's results on a whole problem.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Failure, Outcome, Trial};
use crate::origin::Origin;
use crate::problem::Credit;
use crate::verdict::Verdict;

/// A program's result on a problem.
#[derive(Serialize, Deserialize)]
pub struct Submission {
    pub name: String,
    pub language: Option<String>,
    /// The encoding that the source was read in, if it is not UTF-8.
    #[serde(default)]
    pub assumed_encoding: Option<String>,
    /// The verdict of the first failed test, unless a package's graders decide otherwise.
    pub verdict: Verdict,
    /// The compiler's output for CE, the cause of a JE, or else the first failed test's message.
    pub message: String,
    #[serde(skip)]
    pub hint: Option<String>,
    pub score: Score,
    pub groups: Vec<GroupResult>,
    /// There is one result for each of the problem's tests, even if it was skipped.
    pub tests: Vec<TestResult>,
    /// The diagnosis of the first failed test, if one was asked for.
    #[serde(skip)]
    pub failure: Option<Failure>,
    /// The folder that holds the first failed test's files.
    #[serde(skip)]
    pub kept: Option<PathBuf>,
    /// The runs on inputs that have no answer.
    #[serde(skip)]
    pub trials: Vec<Trial>,
    /// The worker that gave a CE. Each test records its own worker.
    pub origin: Option<Origin>,
}

/// The grading database stores this type, so a new field needs a default.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// The start and end of standard error, if the plan asked for it.
    #[serde(skip)]
    pub stderr: Vec<u8>,
}

impl TestResult {
    pub fn skipped(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            verdict: Verdict::Skipped,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory_bytes: 0,
            message: String::new(),
            credit: None,
            origin: None,
            stderr: Vec::new(),
        }
    }

    pub fn record(&mut self, outcome: &Outcome) {
        (self.verdict, self.message) = (outcome.verdict, outcome.message.clone());
        (self.cpu, self.wall) = (outcome.cpu, outcome.wall);
        (self.memory_bytes, self.credit) = (outcome.memory_bytes, outcome.credit);
        self.origin = outcome.origin.clone();
    }
}

impl Submission {
    pub fn first_failure(&self) -> Option<&TestResult> {
        self.tests.iter().find(|test| test.verdict.is_failure())
    }

    pub fn message_with_hint(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{}\nhint: {hint}", self.message),
            None => self.message.clone(),
        }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict == verdict)
            .count()
    }

    pub fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::JudgeError || self.count(Verdict::JudgeError) > 0
    }

    pub(crate) fn void_scores_if_judge_failed(&mut self) {
        if self.has_judge_error() {
            let of_groups = self.groups.iter_mut().map(|group| &mut group.score);
            of_groups
                .chain([&mut self.score])
                .for_each(|score| score.earned = None);
        }
    }

    pub fn most_cpu(&self) -> Duration {
        self.tests
            .iter()
            .map(|test| test.cpu)
            .max()
            .unwrap_or_default()
    }

    pub fn most_memory(&self) -> u64 {
        self.tests
            .iter()
            .map(|test| test.memory_bytes)
            .max()
            .unwrap_or_default()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// This is `None` after a judge error.
    pub earned: Option<f64>,
    /// The maximum score, which is infinite if there is no bound.
    #[serde(deserialize_with = "infinite_if_null")]
    pub most: f64,
}

/// JSON has no infinity, and serde writes it as null.
fn infinite_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f64::INFINITY))
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    /// The first verdict in the group that is not AC, unless a package's grader decides otherwise.
    pub verdict: Verdict,
    pub score: Score,
}

/// Rounds to a millionth of a point, which hides floating-point error in sums of thirds.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}
