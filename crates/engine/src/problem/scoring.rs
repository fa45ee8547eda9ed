//! Groups of tests, and the rules that say what they are worth.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::Helper;

#[derive(Debug, Clone, Default)]
pub struct Group {
    pub name: String,
    /// The group's rules in Markdown, for the statement.
    pub description: Option<String>,
    pub tests: Range<usize>,
    /// The group's full score. It is infinite if the checker may give any number of points.
    pub points: Option<f64>,
    pub aggregation: Aggregation,
    /// The indices of the earlier groups that must pass for this one to score.
    pub depends: Vec<usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    /// The full score is given if every part passes, and nothing otherwise.
    #[default]
    All,
    /// The parts' scores are added up.
    Each,
    /// The lowest of the parts' scores counts.
    Min,
}

/// How a submission's score follows from its groups.
#[derive(Default)]
pub enum Scoring {
    /// The sum of the groups' scores.
    #[default]
    Sum,
    /// The `secret` group of an ICPC 2025-09 package combines the groups' scores.
    Secret { aggregation: Aggregation, most: f64 },
    /// Each folder of a legacy ICPC package has a grader, which gives its verdict and its score.
    Graded(Box<GraderTree>),
}

pub struct GraderTree {
    pub root: GraderGroup,
    pub grader: Option<Helper>,
    /// If this is false, only verdicts count.
    pub is_scored: bool,
    pub is_lower_better: bool,
}

#[derive(Debug, Clone)]
pub struct GraderGroup {
    pub name: String,
    pub children: Vec<GraderItem>,
    pub stops_at_rejection: bool,
    pub accept_score: f64,
    pub reject_score: f64,
    pub range: RangeInclusive<f64>,
    pub has_custom_grader: bool,
    pub grader_flags: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum GraderItem {
    Tests(Range<usize>),
    GraderGroup(GraderGroup),
}

/// A score that a checker gave for one test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// A fraction of what the test is worth.
    Share(f64),
    Points(f64),
}

/// How a test's group treats a score that the checker gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CreditRule {
    /// A score below the test's worth gives PC, and a score above it earns nothing extra.
    #[default]
    Partial,
    /// Any score, or none, is passed on to a grader.
    Free,
    Ignored,
    Forbidden,
    /// The test stays AC. A score below zero or above the test's worth is a judge error.
    Bounded,
    Required,
}

/// What the number in testlib's `points X` means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PointsScale {
    /// A number up to 1 is a fraction, and a larger one is a percentage.
    #[default]
    ShareOrPercent,
    Percent,
    Points,
}

impl Credit {
    pub(crate) fn out_of(self, worth: f64) -> f64 {
        match self {
            Self::Share(share) => share * worth,
            Self::Points(points) => points,
        }
    }
}
