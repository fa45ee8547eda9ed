//! Runs the reference solution to get an input's answer.

use std::time::Duration;

use tumble_base::blob::{Blob, Cleaning};
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::escape;

use super::{ProblemRunner, helpers};
use crate::cancel::Cancelled;
use crate::evaluate::helper::{HelperCall, HelperOutput};
use crate::evaluate::{Job, answer_by_running};
use crate::problem::{Helper, Protocol};
use crate::verdict::Verdict;

/// A reference exits with this code to say that an input is illegal, as an ICPC validator does.
pub const REFUSING_CODE: i32 = 43;

pub enum ReferenceAnswer {
    Given(Blob),
    /// There is no reference.
    Unknown,
    /// The reference ran out of time or memory. The text is the error message.
    TooHard(String),
    /// The reference exited with [`REFUSING_CODE`]. The text is the error message.
    Refused(String),
    /// The reference crashed, or failed in some other way. The text is the error message.
    Failed(String),
}

impl ProblemRunner<'_> {
    pub fn answer(
        &self,
        input: &Blob,
        time: Duration,
        cancelled: Cancelled,
    ) -> Result<ReferenceAnswer> {
        let parts = &self.problem.parts;
        let Some(reference) = &parts.reference else {
            return Ok(
                match parts
                    .model()
                    .map(|model| Ok::<_, Error>(model.solve(&input.bytes()?)))
                    .transpose()?
                {
                    Some(Ok(answer)) => ReferenceAnswer::Given(answer.into()),
                    Some(Err(fault)) => {
                        ReferenceAnswer::Failed(escape(format!("the input is illegal: {fault}")))
                    }
                    None => ReferenceAnswer::Unknown,
                },
            );
        };
        self.answer_by(reference, input, time, cancelled)
    }

    /// Runs any right solution as if it were the reference.
    pub fn answer_by(
        &self,
        reference: &Helper,
        input: &Blob,
        time: Duration,
        cancelled: Cancelled,
    ) -> Result<ReferenceAnswer> {
        if self.rules.is_dialogue() {
            return self.answer_in_dialogue(reference, input, time, cancelled);
        }
        let reply = self.call_reference(reference, input, time, cancelled)?;
        if reply.code() == Some(0) {
            let cleaning = if self.problem.exact_bytes {
                Cleaning::None
            } else {
                Cleaning::Encoding
            };
            return reply
                .output
                .cleaned(cleaning)
                .map(ReferenceAnswer::Given)
                .or_judge(|| "cannot read an answer");
        }
        let trouble = format!(
            "the reference {reference} failed: {}",
            reply.describe_failure()
        );
        Ok(if reply.is_exhausted() {
            ReferenceAnswer::TooHard(trouble)
        } else if reply.code() == Some(REFUSING_CODE) {
            ReferenceAnswer::Refused(trouble)
        } else {
            ReferenceAnswer::Failed(trouble)
        })
    }

    pub fn reference_arguments(&self, reference: &Helper) -> Vec<String> {
        [
            helpers::split(reference).1,
            &self.rules.usual_extras.arguments,
        ]
        .concat()
    }

    /// The reference gets the files and time factor that a contestant's program would.
    fn call_reference(
        &self,
        reference: &Helper,
        input: &Blob,
        time: Duration,
        cancelled: Cancelled,
    ) -> Result<HelperOutput> {
        let (program, rules) = (&self.build_helper(reference)?, self.rules);
        let language = program.language.as_ref().map(|language| &language.name[..]);
        let arguments = self.reference_arguments(reference);
        let call = HelperCall {
            files: rules
                .reads
                .iter()
                .map(|name| (name.clone(), input.clone()))
                .collect(),
            result: rules.writes.as_deref(),
            ..HelperCall::new(
                program,
                arguments,
                time.mul_f64(rules.time_factor(language)),
            )
        };
        let input = &rules.standard_input(input);
        self.executor.beside_others(|| call.run(input, cancelled))
    }

    /// Only a testlib checker reads the answer that comes from a dialogue. Otherwise it is empty.
    fn answer_in_dialogue(
        &self,
        reference: &Helper,
        input: &Blob,
        time: Duration,
        cancelled: Cancelled,
    ) -> Result<ReferenceAnswer> {
        let parts = &self.problem.parts;
        if parts.protocol == Protocol::Icpc
            || parts.interactor.is_some() && parts.checkers.is_empty()
        {
            return Ok(ReferenceAnswer::Given(Blob::default()));
        }
        let (program, rules) = (
            &self.build_helper(reference)?,
            &self.rules.with_time_limit(time),
        );
        let job = Job::new(program, rules, (input.clone(), None));
        Ok(
            match self
                .executor
                .beside_others(|| answer_by_running(&job, cancelled))?
            {
                Ok(output) => ReferenceAnswer::Given(output),
                Err(outcome) => {
                    let trouble = format!(
                        "the reference {reference} gets {}: {}",
                        outcome.verdict, outcome.message
                    );
                    match outcome.verdict {
                        Verdict::TimeLimitExceeded | Verdict::MemoryLimitExceeded => {
                            ReferenceAnswer::TooHard(trouble)
                        }
                        _ => ReferenceAnswer::Failed(trouble),
                    }
                }
            },
        )
    }
}
