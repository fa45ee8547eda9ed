//! The limits and checkers that a session judges every test with.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::problem::{Extras, Problem, ProblemLimits, Protocol, RunPolicy};
use crate::program::Runnable;
use tumble_base::blob::Blob;
use tumble_compare::Checker;

pub const DEFAULT_TASKS: u32 = 256;

/// A checker or interactor that has been built.
#[derive(Clone)]
pub struct CheckerProgram {
    pub name: String,
    /// This changes whenever the checker's behaviour may have changed.
    pub identity: String,
    pub program: Arc<Runnable>,
    /// These are passed after the protocol's own arguments.
    pub arguments: Vec<String>,
    pub protocol: Protocol,
}

/// How programs are to be run and checked.
#[derive(Clone)]
pub struct Rules {
    pub limits: ProblemLimits,
    pub policy: RunPolicy,
    pub tasks: u32,
    pub checker: Checker,
    /// If there are any, they replace `checker`.
    pub checker_programs: Vec<CheckerProgram>,
    pub interactor: Option<CheckerProgram>,
    pub reads: Option<PathBuf>,
    pub writes: Option<PathBuf>,
    pub no_stdin: bool,
    pub is_lenient: bool,
    /// Multipliers of the time limit, keyed by language name.
    pub time_factors: Vec<(String, f64)>,
    pub usual_extras: Extras,
}

impl Default for Rules {
    fn default() -> Self {
        Self::of(&Problem::new(String::new(), None))
    }
}

impl Rules {
    /// The problem's checker programs and interactor are left out, since they must be built first.
    pub fn of(problem: &Problem) -> Self {
        Self {
            limits: problem.limits,
            policy: problem.policy,
            tasks: problem.process_limit.unwrap_or(DEFAULT_TASKS),
            checker: problem.checker,
            checker_programs: Vec::new(),
            interactor: None,
            reads: problem.reads.clone(),
            writes: problem.writes.clone(),
            no_stdin: problem.no_stdin,
            is_lenient: problem.is_lenient,
            time_factors: problem.time_factors.clone(),
            usual_extras: problem.usual_extras.clone(),
        }
    }

    pub fn with_time_limit(&self, cpu: Duration) -> Self {
        Self {
            limits: ProblemLimits { cpu, ..self.limits },
            ..self.clone()
        }
    }

    pub fn time_factor(&self, language: Option<&str>) -> f64 {
        let own = self
            .time_factors
            .iter()
            .rfind(|(name, _)| Some(&name[..]) == language);
        own.map_or(1.0, |(_, factor)| *factor)
    }

    /// Returns what a program gets on standard input.
    pub(crate) fn standard_input(&self, input: &Blob) -> Blob {
        match self.no_stdin {
            true => Blob::default(),
            false => input.clone(),
        }
    }

    /// Whether a program does more than turn one input into one output.
    pub fn is_dialogue(&self) -> bool {
        self.interactor.is_some() || self.policy.passes > 1
    }
}
