//! The results of `judge verify`.

use std::collections::BTreeSet;
use std::time::Duration;

use tumble_engine::problem::Expectation;
use tumble_engine::results::Submission;

#[derive(Default)]
pub struct Verification {
    pub checks: Vec<Check>,
    pub examples: Vec<CheckedExample>,
    /// What could not be checked, and why.
    pub not_checked: Vec<String>,
    pub warnings: Vec<String>,
    pub time_limit: Option<TimeLimitSuggestion>,
    /// The time limit divided by what the slowest correct solution needs.
    pub time_margin: Option<f64>,
    pub statement: StatementState,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub enum StatementState {
    #[default]
    Missing,
    /// It is not in Markdown, so Tumble cannot check it.
    Other,
    Broken,
    Sound,
}

impl StatementState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing => "none",
            Self::Other => "unchecked",
            Self::Broken => "broken",
            Self::Sound => "ok",
        }
    }
}

pub struct Check {
    pub name: &'static str,
    /// What is true if the check passes, such as "every input is legal".
    pub claim: &'static str,
    pub faults: Vec<String>,
}

pub struct CheckedExample {
    pub submission: Submission,
    pub expectation: Expectation,
    /// How the submission fails to meet the expectation, if it does.
    pub mismatch: Option<String>,
}

pub struct TimeLimitSuggestion {
    pub limit: Duration,
    /// The name of the slowest correct solution.
    pub slowest: String,
    /// The CPU time of `slowest`, divided by its language's time factor.
    pub needs: Duration,
}

impl Verification {
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.faults.is_empty())
    }

    /// Makes every warning, and everything that was not checked, a fault.
    pub fn be_strict(&mut self) {
        let counts = [
            (self.warnings.len(), "warning", ""),
            (self.not_checked.len(), "thing", " not checked"),
        ];
        let faults = counts.into_iter().filter(|one| one.0 > 0);
        let faults =
            faults.map(|(number, noun, rest)| tumble_base::units::count(number, noun) + rest);
        self.add(
            "strict",
            "there is no warning, and everything was checked",
            faults,
        );
    }

    /// Lists the languages of the correct solutions that were run.
    pub fn languages(&self) -> BTreeSet<&str> {
        let right = self
            .examples
            .iter()
            .filter(|one| one.expectation.is_of_right_solution());
        right
            .filter_map(|one| one.submission.language.as_deref())
            .collect()
    }

    pub(super) fn add(
        &mut self,
        name: &'static str,
        claim: &'static str,
        faults: impl IntoIterator<Item = String>,
    ) {
        let faults = faults.into_iter().collect();
        self.checks.push(Check {
            name,
            claim,
            faults,
        });
    }
}
