//! The user's overrides of a problem's own rules. The default changes nothing.

use std::path::PathBuf;
use std::time::Duration;

use crate::evaluate::Rules;
use crate::problem::{CheckerChoice, Helper, Problem, Protocol};

#[derive(Clone, Default)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_bytes: Option<u64>,
    pub output_bytes: Option<u64>,
    /// The limit on processes and threads together.
    pub process_limit: Option<u32>,
    /// Multipliers of the time limit, keyed by language name.
    pub time_factors: Vec<(String, f64)>,
    /// The language of every judged program, whatever its extension.
    pub language: Option<String>,
    pub reads: Option<PathBuf>,
    pub writes: Option<PathBuf>,
    pub no_stdin: bool,
    pub is_lenient: bool,
    pub check: CheckSettings,
    /// A time limit that would take long to infer is estimated instead.
    pub may_estimate: bool,
}

#[derive(Clone, Default)]
pub struct CheckSettings {
    pub checker: Option<CheckerChoice>,
    pub interactor: Option<Helper>,
    pub protocol: Option<Protocol>,
    pub ignore_case: bool,
    pub exact_bytes: bool,
}

impl Settings {
    /// Returns the resulting rules, without the checker programs, which must be built first.
    pub(super) fn apply(&self, problem: &mut Problem) -> Rules {
        self.check.apply(problem);
        problem
            .limits
            .replace(self.time_limit, self.memory_bytes, self.output_bytes);
        problem.timing.is_open &= self.time_limit.is_none();
        problem.reads = self.reads.clone().or(problem.reads.take());
        problem.writes = self.writes.clone().or(problem.writes.take());
        problem.no_stdin |= self.no_stdin;
        problem.is_lenient |= self.is_lenient;
        problem.process_limit = self.process_limit.or(problem.process_limit);
        problem.time_factors.extend_from_slice(&self.time_factors);
        problem.own.language = self.language.clone().or(problem.own.language.take());
        Rules::of(problem)
    }
}

impl CheckSettings {
    pub fn apply(&self, problem: &mut Problem) {
        if let Some(choice) = self.checker.clone() {
            problem.replace_checker(choice);
        }
        problem.parts.interactor = self.interactor.clone().or(problem.parts.interactor.take());
        problem.parts.protocol = self.protocol.unwrap_or(problem.parts.protocol);
        problem.checker.ignore_case |= self.ignore_case;
        problem.exact_bytes |= self.exact_bytes;
    }
}
