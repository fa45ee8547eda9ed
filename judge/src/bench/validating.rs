//! Whether an input is legal.

use tumble_problems::Inputs;

use super::{Bench, Cancelled, helpers};
use crate::blob::{Blob, Cleaning};
use crate::error::Result;
use crate::evaluate::helper::{Call, USUAL_TIME};
use crate::problem::{Extras, Helper, Test};
use crate::text::{clip, escape, escape_lines, trim_lines};

impl Bench<'_> {
    /// Those that can be run on this machine.
    pub fn validators(&self) -> impl Iterator<Item = &Helper> {
        let all = self.problem.parts.validators.iter();
        all.filter(|validator| self.hindrance(validator).is_none())
    }

    /// Each of the others, with the reason.
    pub fn missing_validators(&self) -> impl Iterator<Item = String> {
        self.problem
            .parts
            .validators
            .iter()
            .filter_map(|validator| self.hindrance(validator))
    }

    pub fn can_validate(&self) -> bool {
        self.problem.parts.structure().is_some() || self.validators().next().is_some()
    }

    /// The input, less its trailing blanks if only they are against the rules; or else its fault.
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

    /// Why the input is illegal, if it is. A test may have rules of its own.
    pub fn fault_in(
        &self,
        input: &Blob,
        test: Option<&Test>,
        cancelled: Cancelled,
    ) -> Result<Option<String>> {
        let parts = &self.problem.parts;
        let input = &self.ended(input.clone())?;
        let spec = test
            .and_then(|test| test.spec.as_ref())
            .or(parts.spec.as_ref())
            .map(|spec| &*spec.spec as &dyn Inputs);
        for inputs in spec
            .into_iter()
            .chain(parts.model().map(|model| model as &dyn Inputs))
        {
            if let Err(fault) = inputs.validate(&input.bytes()?) {
                return Ok(Some(escape(fault.to_string())));
            }
        }
        self.refusal(
            input,
            test.map_or(&self.problem.usual_extras, |test| &test.extras),
            cancelled,
        )
    }

    /// What the first validator program to refuse these very bytes says.
    pub fn refusal(
        &self,
        input: &Blob,
        extras: &Extras,
        cancelled: Cancelled,
    ) -> Result<Option<String>> {
        for validator in self.validators() {
            let program = self.build_helper(validator)?;
            let mut call = Call::new(&program, helpers::split(validator).1.into(), USUAL_TIME);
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
                _ => call.arguments.extend(extras.arguments_of(validator)),
            }
            let reply = self.executor.beside_others(|| call.run(input, cancelled))?;
            if reply.run.stop.is_some() {
                return Err(self.blame(
                    &format!("the validator {validator} failed: {}", reply.trouble()),
                    input,
                ));
            }
            let advice = match (reply.code(), validator.accepting_code) {
                (Some(0 | 42), None) => continue,
                (Some(code), Some(accepting)) if code == accepting => continue,
                (Some(0), _) => " (it exits with 0; to accept, it must exit with 42)",
                // A failed assertion is the usual way to refuse, so a crash is a refusal.
                _ => "",
            };
            let said = escape_lines([reply.output.both_ends(), reply.said].concat());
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
