//! One program and one input to judge.

use std::time::Duration;

use tumble_base::blob::Blob;
use tumble_base::units::MIB;
use tumble_sandbox::Measurement;

use super::Rules;
use crate::problem::Extras;
use crate::program::Runnable;

const SANITIZER_SLOWDOWN: f64 = 5.0;

#[derive(Clone)]
pub struct Job<'a> {
    pub program: &'a Runnable,
    pub rules: &'a Rules,
    pub extras: &'a Extras,
    /// Further variables for the program, each as `NAME=VALUE`. They do not reach a worker.
    pub environment: &'a [String],
    pub input: Blob,
    /// Without an answer, only a checker program can reject the output.
    pub answer: Option<Blob>,
    /// The program is stopped at this multiple of its time limit. A value above 1 shows how far
    /// over the limit it goes. Below 1, a TLE only means that the caller would not wait longer.
    pub time_multiplier: f64,
    /// Keep a transcript even if that slows the program.
    pub insists_on_transcript: bool,
    /// If this is false, a worker need not send the evidence of a failure.
    pub wants_evidence: bool,
    /// The outcome has evidence even if the program passes.
    pub shows_output: bool,
}

impl<'a> Job<'a> {
    pub fn new(
        program: &'a Runnable,
        rules: &'a Rules,
        (input, answer): (Blob, Option<Blob>),
    ) -> Self {
        Self {
            program,
            rules,
            extras: &rules.usual_extras,
            environment: &[],
            input,
            answer,
            time_multiplier: 1.0,
            insists_on_transcript: false,
            wants_evidence: true,
            shows_output: false,
        }
    }

    pub fn time_limit(&self) -> Duration {
        let language = self.program.language.as_ref().map(|l| l.name.as_str());
        let slowdown = if self.program.is_sanitized() {
            SANITIZER_SLOWDOWN
        } else {
            1.0
        };
        self.rules
            .limits
            .cpu
            .mul_f64(self.rules.time_factor(language) * slowdown)
    }

    /// Whether only the time multiplier kept the program running. What it did after its limit does
    /// not count.
    pub(super) fn ran_past_limit(&self, run: &Measurement) -> bool {
        self.time_multiplier > 1.0 && run.cpu > self.time_limit()
    }

    pub(super) fn command(&self) -> tumble_sandbox::Command {
        let mut command = self.program.command(self.rules.limits.memory_bytes);
        command
            .arguments
            .extend(self.extras.arguments.iter().map(Into::into));
        (command.environment).extend(self.environment.iter().map(Into::into));
        command
    }

    pub(super) fn sandbox_limits(&self) -> tumble_sandbox::RunLimits {
        let limits = self.rules.limits;
        let cpu = self.time_limit().mul_f64(self.time_multiplier);
        let memory_bytes = limits.memory_bytes + self.program.memory_overhead();
        tumble_sandbox::RunLimits {
            cpu,
            wall: 2 * cpu.min(self.time_limit()) + Duration::from_secs(1),
            memory_bytes,
            // Below this, a process cannot even be started.
            stack_bytes: memory_bytes.max(MIB),
            output_bytes: limits.output_bytes,
            tasks: self.rules.tasks,
            trusts_children: false,
        }
    }
}
