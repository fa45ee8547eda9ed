//! A problem at work: its inputs generated, validated and answered, by whichever parts it has.

mod helpers;
mod making;

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use tumble_problems::{Inputs, Request};

pub use helpers::Helpers;

use crate::blob::{Blob, Cleaning};
use crate::error::{Context, Error, Result};
use crate::evaluate::Rules;
use crate::evaluate::helper::{Call, Reply, USUAL_TIME};
use crate::event::{Event, Events};
use crate::executor::Executor;
use crate::problem::{Helper, InputSpec, Problem, Source};
use crate::program::{Built, Program, Runnable};
use crate::store::Key;
use crate::text::{clip, escape, escape_lines, escape_path, trim_lines};

/// Generators read their seed with `atoi` and the like.
const PROGRAM_SEEDS: u64 = 1 << 31;

pub type Cancelled<'a> = &'a dyn Fn() -> bool;

#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub executor: &'a Executor,
    pub problem: &'a Problem,
    pub rules: &'a Rules,
    pub helpers: &'a Helpers,
    pub events: Events<'a>,
}

pub enum Answer {
    Given(Blob),
    /// There is no reference.
    Unknown,
    /// The reference ran out of time or memory, as this says.
    TooHard(String),
    /// The reference crashed or refused the input, as this says.
    Refused(String),
}

impl Bench<'_> {
    pub fn progress(&self, status: &dyn Fn() -> String) {
        (self.events)(Event::Progress(status));
    }

    pub fn build(&self, program: &Program) -> Result<Built> {
        let builder = &self.executor.builder;
        let status = |step: &str| self.progress(&|| format!("{step} {}", escape(&program.name)));
        let built = builder.build(program, &status)?;
        if let Built::Ready(runnable) = &built
            && let Some(folder) = builder.exposes(runnable, &self.problem.answer_folders())
        {
            let name = escape(&program.name);
            (self.events)(Event::Warning(&format!(
                "{name} can read the answers, because the sandbox must show it {folder}; move them out"
            )));
        }
        Ok(built)
    }

    pub fn build_helper(&self, helper: &Helper) -> Result<Arc<Runnable>> {
        let status = |step: &str| self.progress(&|| format!("{step} {}", helper.name()));
        self.helpers
            .runnable(helper, &self.executor.builder, &status)
    }

    pub fn generate(
        &self,
        source: &Source,
        request: &Request,
        cancelled: Cancelled,
    ) -> Result<Blob> {
        let Source::Program(generator) = source else {
            let made = source.inputs().map(|inputs| inputs.generate(request));
            return made
                .unwrap_or(Ok(String::new()))
                .map(Blob::from)
                .or_usage(|| "no input fits");
        };
        let generator = &seeded(generator, request);
        let reply = self.call(generator, &Blob::default(), false, USUAL_TIME, cancelled)?;
        if reply.code() != Some(0) {
            return Err(Error::Judge(format!(
                "the generator `{generator}` failed: {}",
                reply.trouble()
            )));
        }
        let input = reply.output.cleaned(self.problem.input_cleaning());
        self.ended(input.or_judge(|| "cannot read a generated input")?)
    }

    /// A generated input that every validator accepts. One that is refused is the generator's fault.
    pub fn generate_legal(
        &self,
        (source, request): (&Source, &Request),
        spec: Option<&InputSpec>,
        cancelled: Cancelled,
    ) -> Result<Blob> {
        let input = self.generate(source, request, cancelled)?;
        let parts = &self.problem.parts;
        let (maker, needs_check) = match source {
            Source::Program(generator) => (
                format!("the generator `{}`", seeded(generator, request)),
                true,
            ),
            Source::Spec(_) => (
                "the spec".into(),
                parts.model.is_some() || parts.validator.is_some(),
            ),
            Source::Model(named) => (named.name.clone(), parts.validator.is_some()),
        };
        if !needs_check {
            return Ok(input);
        }
        let legal = self.made_legal(&input, spec, cancelled)?;
        legal
            .map_err(|fault| self.blame(&format!("{maker} made an illegal input: {fault}"), &input))
    }

    /// The input, less its trailing blanks if only they are against the rules; or else its fault.
    pub fn made_legal(
        &self,
        input: &Blob,
        spec: Option<&InputSpec>,
        cancelled: Cancelled,
    ) -> Result<Result<Blob, String>> {
        if self.fault_in(input, spec, cancelled)?.is_none() {
            return Ok(Ok(input.clone()));
        }
        let trimmed = match self.problem.exact_bytes {
            true => input.clone(),
            false => trim_lines(&input.bytes()?).into(),
        };
        Ok(self
            .fault_in(&trimmed, spec, cancelled)?
            .map_or(Ok(trimmed), Err))
    }

    /// Why the input is illegal, if it is. `spec` stands in for the problem's.
    pub fn fault_in(
        &self,
        input: &Blob,
        spec: Option<&InputSpec>,
        cancelled: Cancelled,
    ) -> Result<Option<String>> {
        let parts = &self.problem.parts;
        let input = &self.ended(input.clone())?;
        let spec = spec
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
        let Some(validator) = &parts.validator else {
            return Ok(None);
        };
        let reply = self.call(validator, input, false, USUAL_TIME, cancelled)?;
        match (reply.code(), reply.run.stop) {
            (Some(0 | 42), _) => Ok(None),
            (_, Some(_)) => Err(self.blame(
                &format!("the validator {validator} failed: {}", reply.trouble()),
                input,
            )),
            // A failed assertion is the usual way to refuse, so a crash is a refusal.
            _ => {
                let said = escape_lines([reply.output.both_ends(), reply.said].concat());
                let last = said
                    .lines()
                    .last()
                    .map(|line| format!(": {}", clip(line.trim(), 200)));
                Ok(Some(format!(
                    "{validator} refuses it{}",
                    last.unwrap_or_default()
                )))
            }
        }
    }

    pub fn answer(&self, input: &Blob, time: Duration, cancelled: Cancelled) -> Result<Answer> {
        let parts = &self.problem.parts;
        let Some(reference) = &parts.reference else {
            return Ok(
                match parts
                    .model()
                    .map(|model| Ok::<_, Error>(model.solve(&input.bytes()?)))
                    .transpose()?
                {
                    Some(Ok(answer)) => Answer::Given(answer.into()),
                    Some(Err(fault)) => {
                        Answer::Refused(escape(format!("the input is illegal: {fault}")))
                    }
                    None => Answer::Unknown,
                },
            );
        };
        let reply = self.call(reference, input, true, time, cancelled)?;
        if reply.code() == Some(0) {
            let cleaning = if self.problem.exact_bytes {
                Cleaning::None
            } else {
                Cleaning::Encoding
            };
            return reply
                .output
                .cleaned(cleaning)
                .map(Answer::Given)
                .or_judge(|| "cannot read an answer");
        }
        let trouble = format!("the reference {reference} failed: {}", reply.trouble());
        Ok(if reply.is_exhausted() {
            Answer::TooHard(trouble)
        } else {
            Answer::Refused(trouble)
        })
    }

    /// The error for a part of the problem that went wrong on an input, which is kept to look at.
    pub fn blame(&self, trouble: &str, input: &Blob) -> Error {
        let keep = || {
            let key = Key::default().with("input").with(input.hash()?.as_bytes());
            let write =
                |folder: &std::path::Path| input.write_to(File::create(folder.join("input.txt"))?);
            self.executor.builder.store.put(&key, write)
        };
        let start = clip(
            &escape(input.read(0, 200).unwrap_or_default().trim_ascii_end()),
            60,
        );
        let place = keep().map(|entry| format!(", kept as {}/input.txt", escape_path(entry.path)));
        Error::Judge(format!(
            "{trouble}\nThe input is `{start}`{}",
            place.unwrap_or_default()
        ))
    }

    fn ended(&self, input: Blob) -> Result<Blob> {
        if self.problem.exact_bytes {
            Ok(input)
        } else {
            input.with_last_line_ended()
        }
    }

    /// One that `is_solution` also gets the files and time factor that a contestant's would.
    fn call(
        &self,
        helper: &Helper,
        input: &Blob,
        is_solution: bool,
        time: Duration,
        cancelled: Cancelled,
    ) -> Result<Reply> {
        let (program, rules) = (&self.build_helper(helper)?, self.rules);
        let file = rules
            .reads
            .as_deref()
            .filter(|_| is_solution)
            .map(|name| (name, input));
        let language = program.language.as_ref().filter(|_| is_solution);
        let call = Call {
            program,
            arguments: helpers::split(helper).1,
            input,
            files: file.as_slice(),
            result: rules.writes.as_deref().filter(|_| is_solution),
            cpu: time.mul_f64(rules.time_factor(language.map(|language| &language.name[..]))),
        };
        self.executor.beside_others(|| call.run(cancelled))
    }
}

fn seeded(generator: &Helper, request: &Request) -> Helper {
    generator.with_seed(request.seed.wrapping_add(request.index) % PROGRAM_SEEDS)
}
