//! Generates an input from a model, a spec or a generator program.

use std::path::Path;

use tumble_base::blob::Blob;
use tumble_base::error::{Context, Error, Result};
use tumble_inputs::Request;

use super::{ProblemRunner, helpers};
use crate::cancel::Cancelled;
use crate::evaluate::helper::{HELPER_TIME_LIMIT, HelperCall};
use crate::problem::{Helper, InputSource, Recipe, Test};

/// Generators read their seed with `atoi` and the like.
const PROGRAM_SEEDS: u64 = 1 << 31;

impl ProblemRunner<'_> {
    pub fn generate(
        &self,
        source: &InputSource,
        request: &Request,
        cancelled: Cancelled,
    ) -> Result<Blob> {
        let InputSource::Program(generator) = source else {
            let made = source.inputs().map(|inputs| inputs.generate(request));
            return made
                .unwrap_or(Ok(String::new()))
                .map(Blob::from)
                .or_usage(|| "no input fits");
        };
        let generator = &seeded(generator, request);
        let program = self.build_helper(generator)?;
        let call = HelperCall {
            result: generator.writes.as_deref(),
            ..HelperCall::new(
                &program,
                helpers::split(generator).1.into(),
                HELPER_TIME_LIMIT,
            )
        };
        let reply = self
            .executor
            .beside_others(|| call.run(&Blob::default(), cancelled))?;
        if reply.code() != Some(0) {
            return Err(Error::Judge(format!(
                "the generator `{generator}` failed: {}",
                reply.describe_failure()
            )));
        }
        let input = reply.output.cleaned(self.problem.input_cleaning());
        self.ended(input.or_judge(|| "cannot read a generated input")?)
    }

    /// Generates an input and validates it. An illegal input is reported as the generator's fault.
    pub fn generate_legal(
        &self,
        (source, request): (&InputSource, &Request),
        test: Option<&Test>,
        cancelled: Cancelled,
    ) -> Result<Blob> {
        let input = self.generate(source, request, cancelled)?;
        let parts = &self.problem.parts;
        let (maker, needs_check) = match source {
            InputSource::Program(generator) => (
                format!("the generator `{}`", seeded(generator, request)),
                true,
            ),
            InputSource::Spec(spec) => {
                let is_apart = |wide| !spec.narrows(wide);
                let has_others = parts.model.is_some() || !parts.validators.is_empty();
                (
                    match test.is_some_and(|test| test.spec.is_some()) {
                        true => "the group's spec".into(),
                        false => "the spec".into(),
                    },
                    has_others || parts.spec.as_ref().is_some_and(is_apart),
                )
            }
            InputSource::Model(named) => (named.name.clone(), !parts.validators.is_empty()),
        };
        if !needs_check && test.is_none_or(|test| test.validator.is_none()) {
            return Ok(input);
        }
        let legal = self.made_legal(&input, test, cancelled)?;
        legal
            .map_err(|fault| self.blame(&format!("{maker} made an illegal input: {fault}"), &input))
    }

    /// Says how a generated test is made. For a generator program, that is the command to run in the
    /// problem's folder.
    pub fn command_of(&self, test: &Test) -> Option<String> {
        let (source, request) = match test.recipe.as_ref()? {
            Recipe::Generate(source, request) => (source.clone(), *request),
            Recipe::InSeries(series, at) => (
                InputSource::Spec(series.spec.clone()),
                series.requested[*at],
            ),
            Recipe::Fixed(..) => return None,
        };
        let maker = match &source {
            InputSource::Program(generator) => {
                let folder = self
                    .problem
                    .folder
                    .as_deref()
                    .unwrap_or(self.problem.id.as_ref());
                let within = |path: &Path| {
                    let inner = path.strip_prefix(folder.strip_prefix(".").unwrap_or(folder));
                    inner.unwrap_or(path).to_owned()
                };
                let mut command = seeded(generator, &request);
                command.program = within(&command.program);
                for word in command
                    .arguments
                    .iter_mut()
                    .filter(|_| generator.is_command())
                {
                    *word = within(word.as_ref()).to_string_lossy().into();
                }
                return Some(command.to_string());
            }
            InputSource::Spec(_) => "the spec",
            InputSource::Model(named) => &named.name,
        };
        let kind = request
            .kind
            .and_then(|kind| Some(source.inputs()?.kinds().get(kind)?.name));
        let kind = kind
            .map(|kind| format!("kind {kind}, "))
            .unwrap_or_default();
        let length = request
            .length
            .map(|length| format!("length {length}, "))
            .unwrap_or_default();
        let Request {
            size, seed, index, ..
        } = request;
        Some(format!(
            "from {maker}: {kind}{length}size {size}, seed {seed}, input {}",
            index + 1
        ))
    }
}

pub fn seeded(generator: &Helper, request: &Request) -> Helper {
    generator.with_seed(request.seed.wrapping_add(request.index) % PROGRAM_SEEDS)
}
