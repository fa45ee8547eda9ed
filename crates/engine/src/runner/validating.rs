//! Decides whether an input is legal.

use std::time::Duration;

use tumble_base::blob::{Blob, Cleaning};
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::{clip, escape, escape_lines, trim_lines};
use tumble_inputs::Inputs;

use super::{ProblemRunner, helpers};
use crate::cancel::Cancelled;
use crate::evaluate::helper::{HELPER_TIME_LIMIT, HelperCall, HelperOutput};
use crate::problem::{Extras, Helper, Test, Tolerance};

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub enum Legality {
    Legal,
    /// The input is legal only after cleaning. The text says what is wrong with the stored file.
    OnceCleaned(String),
    Illegal(String),
}

impl ProblemRunner<'_> {
    /// Lists the validators that can be run on this machine.
    pub fn validators(&self) -> impl Iterator<Item = &Helper> {
        let all = self.problem.parts.validators.iter();
        all.filter(|validator| self.why_unavailable(validator).is_none())
    }

    /// Names each validator that cannot be run on this machine, with the reason.
    pub fn missing_validators(&self) -> impl Iterator<Item = String> {
        self.problem
            .parts
            .validators
            .iter()
            .filter_map(|validator| self.why_unavailable(validator))
    }

    pub fn can_validate(&self) -> bool {
        self.problem.parts.structure().is_some() || self.validators().next().is_some()
    }

    /// Returns the input if it is legal, without its trailing blanks if only they make it illegal.
    /// Otherwise returns what is wrong with it.
    pub fn made_legal(
        &self,
        input: &Blob,
        test: Option<&Test>,
        cancelled: Cancelled,
    ) -> Result<Result<Blob, String>> {
        if self.fault_in(input, test, cancelled)?.is_none() {
            return Ok(Ok(input.clone()));
        }
        let trimmed = match self.problem.exact_bytes {
            true => input.clone(),
            false => trim_lines(&input.bytes()?).into(),
        };
        Ok(self
            .fault_in(&trimmed, test, cancelled)?
            .map_or(Ok(trimmed), Err))
    }

    /// A failure on an illegal test must not count, so this is called after one. Tests that a
    /// person or an earlier `gen` wrote, and the largest from a spec, are not validated before they
    /// are run.
    pub fn require_legal(&self, input: &Blob, test: &Test, cancelled: Cancelled) -> Result<()> {
        if test.is_generated() && test.stored.is_none() {
            return self.require_legal_fresh(input, Some(test));
        }
        if !self.problem.conventions.trusts_tests
            && let Err(fault) = self.made_legal(input, Some(test), cancelled)?
        {
            return Err(Error::Judge(format!(
                "test {} is illegal, so mend or remove it: {fault}",
                test.name
            )));
        }
        Ok(())
    }

    /// Does the same for an input that was just generated. The validator programs have already seen
    /// it, so only the specs and the model are asked.
    pub fn require_legal_fresh(&self, input: &Blob, test: Option<&Test>) -> Result<()> {
        match self.format_fault(input, test)? {
            Some(fault) => {
                Err(self.blame(&format!("a generated input is illegal: {fault}"), input))
            }
            None => Ok(()),
        }
    }

    /// Validates a file's stored bytes, which may differ from the cleaned ones that a program gets.
    pub fn legality(
        &self,
        stored: &Blob,
        test: Option<&Test>,
        cancelled: Cancelled,
    ) -> Result<Legality> {
        let as_stored = || self.fault_as_it_is(stored, test, cancelled);
        let clean = stored.clone().cleaned(self.problem.input_cleaning());
        let clean = self.ended(clean.or_usage(|| "cannot read an input")?)?;
        // Cleaning gives the very same blob if there is nothing to clean.
        let is_changed = match (&clean, stored) {
            (Blob::File(..), Blob::File(..)) => false,
            _ => clean.bytes()? != stored.bytes()?,
        };
        let is_excused = is_changed
            && match self.problem.conventions.tolerance {
                Tolerance::None => false,
                Tolerance::Crlf => {
                    let bytes = stored.bytes()?;
                    let kept = bytes.iter().filter(|byte| **byte != b'\r');
                    kept.eq(clean.bytes()?.iter())
                }
                Tolerance::Cleaning => true,
            };
        if !is_excused {
            return Ok(as_stored()?.map_or(Legality::Legal, Legality::Illegal));
        }
        Ok(match self.fault_as_it_is(&clean, test, cancelled)? {
            Some(fault) => Legality::Illegal(fault),
            None => as_stored()?.map_or(Legality::Legal, Legality::OnceCleaned),
        })
    }

    /// Says why the input is illegal, if it is. A missing final line break is added first.
    pub fn fault_in(
        &self,
        input: &Blob,
        test: Option<&Test>,
        cancelled: Cancelled,
    ) -> Result<Option<String>> {
        self.fault_as_it_is(&self.ended(input.clone())?, test, cancelled)
    }

    fn fault_as_it_is(
        &self,
        input: &Blob,
        test: Option<&Test>,
        cancelled: Cancelled,
    ) -> Result<Option<String>> {
        let extras = test.map_or(&self.problem.usual_extras, |test| &test.extras);
        match self.format_fault(input, test)? {
            None => {
                let own = test.and_then(|test| test.validator.as_ref());
                self.refusal_among(self.validators().chain(own), (input, extras), cancelled)
            }
            fault => Ok(fault),
        }
    }

    /// Says why the group's spec, the problem's spec or its model rejects the input, if one does.
    fn format_fault(&self, input: &Blob, test: Option<&Test>) -> Result<Option<String>> {
        let parts = &self.problem.parts;
        let own = test.and_then(|test| test.spec.as_ref());
        let problems =
            (parts.spec.as_ref()).filter(|wide| !own.is_some_and(|own| own.narrows(wide)));
        let whose = own.map_or(
            "",
            |_| " (by the problem's spec, which every group must meet)",
        );
        let judges = [
            own.map(|spec| (&*spec.spec as &dyn Inputs, "")),
            problems.map(|spec| (&*spec.spec as &dyn Inputs, whose)),
            parts.model().map(|model| (model as &dyn Inputs, "")),
        ];
        for (inputs, whose) in judges.into_iter().flatten() {
            if let Err(fault) = inputs.validate(&input.bytes()?) {
                return Ok(Some(escape(format!("{fault}{whose}"))));
            }
        }
        Ok(None)
    }

    pub fn validator_arguments(&self, validator: &Helper, extras: &Extras) -> Vec<String> {
        [helpers::split(validator).1, &extras.arguments_of(validator)].concat()
    }

    /// Says whether every validator program accepts the input in time. A validator may loop on an
    /// illegal input, and a search cannot wait for that.
    pub fn accepts_within(
        &self,
        input: &Blob,
        limit: Duration,
        cancelled: Cancelled,
    ) -> Result<bool> {
        for validator in self.validators() {
            let reply = self.call_validator(
                validator,
                (input, &self.problem.usual_extras),
                limit,
                cancelled,
            )?;
            if reply.run.stop.is_some()
                || !reply
                    .code()
                    .is_some_and(|code| validator.accepts_with(code))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn call_validator(
        &self,
        validator: &Helper,
        (input, extras): (&Blob, &Extras),
        limit: Duration,
        cancelled: Cancelled,
    ) -> Result<HelperOutput> {
        let program = self.build_helper(validator)?;
        let mut call = HelperCall::new(&program, helpers::split(validator).1.into(), limit);
        for (name, data) in &extras.files {
            call.files.push((name.clone(), data.open(Cleaning::None)?));
        }
        // Grammars take no flags, and VIVA reads no standard input.
        match program.language.as_ref().map(|language| &language.name[..]) {
            Some("checktestdata") => {}
            Some("viva") => {
                call.arguments.push("input".into());
                call.files.push(("input".into(), input.clone()));
            }
            _ => call.arguments = self.validator_arguments(validator, extras),
        }
        self.executor.beside_others(|| call.run(input, cancelled))
    }

    /// Returns the message of the first validator program that rejects these exact bytes.
    pub fn refusal(
        &self,
        input: &Blob,
        extras: &Extras,
        cancelled: Cancelled,
    ) -> Result<Option<String>> {
        self.refusal_among(self.validators(), (input, extras), cancelled)
    }

    fn refusal_among<'h>(
        &self,
        validators: impl Iterator<Item = &'h Helper>,
        (input, extras): (&Blob, &Extras),
        cancelled: Cancelled,
    ) -> Result<Option<String>> {
        for validator in validators {
            let reply =
                self.call_validator(validator, (input, extras), HELPER_TIME_LIMIT, cancelled)?;
            if reply.run.stop.is_some() {
                return Err(self.blame(
                    &format!(
                        "the validator {validator} failed: {}",
                        reply.describe_failure()
                    ),
                    input,
                ));
            }
            let advice = match reply.code() {
                Some(code) if validator.accepts_with(code) => continue,
                Some(0) => " (it exits with 0; to accept, it must exit with 42)",
                // A failed assertion is the usual way to refuse, so a crash is a refusal.
                _ => "",
            };
            let said = escape_lines([reply.output.head_and_tail(), reply.stderr].concat());
            let last = said
                .lines()
                .last()
                .map(|line| format!(": {}", clip(line.trim(), 200)));
            return Ok(Some(format!(
                "{validator} refuses it{advice}{}",
                last.unwrap_or_default()
            )));
        }
        Ok(None)
    }
}
