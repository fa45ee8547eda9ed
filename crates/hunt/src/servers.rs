//! The fork servers of a search's programs. What they report is only a hint, except that a
//! validator's refusal is believed.

use std::ffi::OsString;
use std::sync::OnceLock;
use std::time::Duration;

use tumble_base::blob::Blob;
use tumble_base::error::Result;
use tumble_coverage::{Ending, ForkServer};
use tumble_engine::program::Runnable;
use tumble_engine::runner::{Cancelled, ProblemRunner};

/// A validator that takes longer than these two together is taken to refuse the input.
const VALIDATOR_TIME: Duration = Duration::from_millis(1500);
const VALIDATOR_TIME_PER_KIB: Duration = Duration::from_millis(4);

pub struct Server {
    pub fork: ForkServer,
    /// An instrumented build is slower than the ordinary one, so it is only used for tracing.
    pub is_compiled: bool,
}

/// Each is unset until it has been tried, and `None` if the program cannot have one.
#[derive(Default)]
pub struct Servers {
    pub program: OnceLock<Option<Server>>,
    pub reference: OnceLock<Option<Server>>,
    /// One for each validator, or none unless all of them are interpreted.
    validators: OnceLock<Vec<ForkServer>>,
}

/// A server gives a program nothing but its standard input and output.
fn can_serve(runner: ProblemRunner) -> bool {
    let rules = runner.rules;
    !rules.is_dialogue()
        && rules.reads.is_none()
        && rules.writes.is_none()
        && rules.usual_extras.files.is_empty()
}

pub fn start_server(
    runner: ProblemRunner,
    program: &Runnable,
    arguments: &[String],
) -> Result<Option<ForkServer>> {
    let arguments: Vec<OsString> = arguments.iter().map(Into::into).collect();
    match can_serve(runner) {
        true => ForkServer::start(runner, program, &arguments),
        false => Ok(None),
    }
}

impl Servers {
    /// Starts those that are not started yet. Unless `may_compile`, it leaves out C and C++.
    pub fn start(
        &self,
        runner: ProblemRunner,
        program: &Runnable,
        with_reference: bool,
        may_compile: bool,
    ) -> Result<()> {
        let helper = runner
            .problem
            .parts
            .reference
            .as_ref()
            .filter(|_| with_reference);
        let reference = helper
            .map(|helper| runner.build_helper(helper))
            .transpose()?;
        let mut wanted = vec![(
            &self.program,
            program,
            runner.rules.usual_extras.arguments.clone(),
        )];
        if let Some((helper, reference)) = helper.zip(reference.as_deref()) {
            wanted.push((
                &self.reference,
                reference,
                runner.reference_arguments(helper),
            ));
        }
        wanted.retain(|one| {
            one.0.get().is_none() && (may_compile || !ForkServer::needs_compiling(one.1))
        });
        let started = runner.executor.map(&wanted, |(slot, program, arguments)| {
            let is_compiled = ForkServer::needs_compiling(program);
            let server =
                start_server(runner, program, arguments)?.map(|fork| Server { fork, is_compiled });
            slot.get_or_init(|| server);
            Ok(())
        });
        started.map(drop)
    }

    pub fn start_validators(&self, runner: ProblemRunner) -> Result<()> {
        let mut servers = Vec::new();
        for validator in runner.validators() {
            let program = runner.build_helper(validator)?;
            let arguments = runner.validator_arguments(validator, &runner.problem.usual_extras);
            let server = (!ForkServer::needs_compiling(&program))
                .then(|| start_server(runner, &program, &arguments));
            let Some(server) = server.transpose()?.flatten() else {
                return Ok(());
            };
            servers.push(server);
        }
        self.validators.get_or_init(|| servers);
        Ok(())
    }

    /// Returns the input if it is legal, without any trailing blanks that are all that is wrong.
    pub fn made_legal(
        &self,
        runner: ProblemRunner,
        input: &Blob,
        cancelled: Cancelled,
    ) -> Result<Option<Blob>> {
        if runner.problem.parts.generator.is_some() || runner.problem.parts.model.is_some() {
            return Ok(runner.made_legal(input, None, cancelled)?.ok());
        }
        let bytes = input.bytes()?;
        let fits =
            (runner.problem.parts.structure()).is_none_or(|spec| spec.validate(&bytes).is_ok());
        let is_legal = fits && self.validators_accept(runner, input, cancelled)?;
        Ok(is_legal.then(|| input.clone()))
    }

    /// Asks the validator programs, and not the spec.
    pub fn validators_accept(
        &self,
        runner: ProblemRunner,
        input: &Blob,
        cancelled: Cancelled,
    ) -> Result<bool> {
        let limit = VALIDATOR_TIME + VALIDATOR_TIME_PER_KIB * (input.len() >> 10) as u32;
        let ordinary = || runner.accepts_within(input, limit, cancelled);
        let Some(servers) = self.validators.get() else {
            return ordinary();
        };
        for (server, validator) in servers.iter().zip(runner.validators()) {
            match server.run(input, limit, false, cancelled)?.ending {
                Ending::Exited(code) if validator.accepts_with(code) => {}
                Ending::Exited(_) | Ending::Crashed | Ending::OutOfTime => return Ok(false),
                Ending::Lost => return ordinary(),
            }
        }
        Ok(true)
    }
}
