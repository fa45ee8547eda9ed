//! The limits and rules that a problem sets for submissions.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tumble_base::units::{self, MIB};

use super::PointsScale;
use crate::program::{BuildOptions, Includes, Program, base_of_variant};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ProblemLimits {
    pub cpu: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl Default for ProblemLimits {
    fn default() -> Self {
        Self {
            cpu: Duration::from_secs(2),
            memory_bytes: 1024 * MIB,
            output_bytes: 256 * MIB,
        }
    }
}

impl ProblemLimits {
    pub fn replace(&mut self, cpu: Option<Duration>, memory: Option<u64>, output: Option<u64>) {
        self.cpu = cpu.unwrap_or(self.cpu);
        self.memory_bytes = memory.unwrap_or(self.memory_bytes);
        self.output_bytes = output.unwrap_or(self.output_bytes);
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct RunPolicy {
    /// The most times that a program may be run on one test.
    pub passes: u32,
    pub scale: PointsScale,
    /// The CPU time limit for a checker or interactor.
    pub checking_time: Duration,
    pub forbids_files: bool,
    /// Whether standard error counts towards the output limit.
    pub counts_stderr: bool,
    /// The width, in columns, to which a checker's message is cut.
    pub longest_message: usize,
}

impl RunPolicy {
    pub const MOST_PASSES: u32 = 1000;
}

impl Default for RunPolicy {
    fn default() -> Self {
        Self {
            passes: 1,
            scale: PointsScale::default(),
            checking_time: Duration::from_secs(30),
            forbids_files: false,
            counts_stderr: false,
            longest_message: 1000,
        }
    }
}

/// How a package relates its time limit to its example submissions. The `Debug` text of this type
/// is part of the inferred limit's cache key.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    /// The package gives no time limit, and none has been inferred yet.
    pub is_open: bool,
    /// The time limit is at least this multiple of the slowest correct solution's time.
    pub multiplier: f64,
    /// An inferred limit is rounded up to a multiple of this many seconds.
    pub resolution: f64,
    /// A solution that should be too slow must take at least this multiple of the limit.
    pub margin: f64,
}

impl Timing {
    pub fn limit_for(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution).ceil();
        Duration::from_secs_f64(steps.max(1.0) * self.resolution)
    }
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            is_open: false,
            multiplier: 2.0,
            resolution: 0.5,
            margin: 1.5,
        }
    }
}

/// How the user's own programs are built. None of this applies to the submissions of a class.
#[derive(Clone, Default, PartialEq)]
pub struct OwnPrograms {
    /// This applies to the problem's helpers too.
    pub build: BuildOptions,
    /// The language of the sources that have one of its extensions.
    pub language: Option<String>,
    /// C and C++ are built with sanitizers.
    pub sanitize: bool,
}

pub const MOST_TASKS: u32 = 4096;

pub fn time_factor(factor: f64) -> Result<f64, String> {
    let factor = Some(factor).filter(|factor| (0.01..=1000.0).contains(factor));
    factor.ok_or("the factor must be a number from 0.01 to 1000".into())
}

/// What a package requires of a submission's source, and the files that it adds. Languages are
/// named by their ICPC codes.
#[derive(Default)]
pub struct SourceRules {
    pub languages: Option<Vec<String>>,
    pub code_bytes: Option<u64>,
    pub includes: Includes,
}

impl SourceRules {
    pub(crate) fn objection_to(&self, program: &Program) -> Option<String> {
        let code = program.language()?.package_code();
        if let Some(allowed) = &self.languages
            && !allowed
                .iter()
                .any(|allowed| base_of_variant(allowed) == code)
        {
            return Some(format!("this problem takes only {}", allowed.join(", ")));
        }
        let most = self
            .code_bytes
            .filter(|most| program.source_bytes() > *most)?;
        Some(format!(
            "the source is over this problem's limit of {}",
            units::size(most)
        ))
    }
}
