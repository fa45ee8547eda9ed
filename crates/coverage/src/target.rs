//! Builds a program as a fork server, and runs that server in the sandbox.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use tumble_base::cancel::Cancel;
use tumble_base::error::{Error, Result};
use tumble_base::text::escape_path;
use tumble_base::units::MIB;
use tumble_engine::program::{Instrumentation, Runnable};
use tumble_engine::runner::ProblemRunner;
use tumble_sandbox::{Command, Measurement, Pipes, RunLimits, cannot_fill_scratch};

const GCC: Instrumentation = Instrumentation {
    flags: &[
        "-fsanitize-coverage=trace-pc,trace-cmp",
        // Addresses serve as ids, so they must be the same in every process.
        "-no-pie",
        // The line table marks each statement where it stands, even if its code has moved.
        "-g1",
        "-gstatement-frontiers",
        // Lines that do the same thing stay apart.
        "-fno-tree-tail-merge",
        "-fno-crossjumping",
        // The spare copy of a function that was inlined everywhere would look unreached.
        "-ffunction-sections",
        "--for-linker=--gc-sections",
    ],
    runtime: include_str!("servers/runtime.c"),
};

const PYTHON_FOLDER: &str = ".tumble";
/// The first is the one to start.
const PYTHON_FILES: [(&str, &str); 2] = [
    ("tumble_server.py", include_str!("servers/tumble_server.py")),
    (
        "tumble_rewrite.py",
        include_str!("servers/tumble_rewrite.py"),
    ),
];

pub const MOST_INPUT_BYTES: u64 = 256 * MIB;
/// For the server itself, and for the input and output that it holds in memory.
const SERVER_MEMORY_BYTES: u64 = 64 * MIB;
/// The server limits each run, and the judge ends a server that does not answer.
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Gcc,
    Python,
}

impl Family {
    pub fn of(program: &Runnable) -> Option<Self> {
        // The servers use Linux's in-memory files.
        if program.is_command() || program.is_sanitized() || !cfg!(target_os = "linux") {
            return None;
        }
        match program.language.as_ref()?.package_code() {
            "c" | "cpp" => Some(Self::Gcc),
            "python3" => Some(Self::Python),
            _ => None,
        }
    }
}

pub struct Target {
    pub family: Family,
    pub program: Box<Runnable>,
    pub command: Command,
    pub limits: RunLimits,
    pub most_output: u64,
    pub cancel: Cancel,
}

impl Target {
    pub fn build(
        runner: ProblemRunner,
        original: &Runnable,
        arguments: &[OsString],
    ) -> Result<Option<Self>> {
        let rules = runner.rules;
        // A server offers only standard input and output.
        let needs_files = rules.reads.is_some() || rules.writes.is_some();
        let Some(family) = Family::of(original).filter(|_| !needs_files) else {
            return Ok(None);
        };
        let name = original
            .main_source()
            .map_or("a program".into(), |main| escape_path(main.0));
        let status = |step: &str| runner.progress(&|| format!("{step} {name} with coverage"));
        let instrumentation = (family == Family::Gcc).then_some(&GCC);
        let program = match runner
            .executor
            .builder
            .rebuild(original, instrumentation, &status)
        {
            Ok(Some(program)) => program,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            failure => {
                tracing::debug!(cause = ?failure.err(), "the instrumented build failed");
                return Ok(None);
            }
        };

        let mut command = program.command(rules.limits.memory_bytes);
        if family == Family::Python && put_server_first(&mut command, &program).is_none() {
            return Ok(None);
        }
        command.arguments.extend_from_slice(arguments);
        let memory_bytes = rules.limits.memory_bytes + program.memory_overhead();
        Ok(Some(Self {
            family,
            program,
            command,
            limits: RunLimits {
                cpu: LIFETIME,
                wall: LIFETIME,
                memory_bytes: memory_bytes + SERVER_MEMORY_BYTES,
                stack_bytes: memory_bytes.max(MIB),
                output_bytes: rules.limits.output_bytes.max(MOST_INPUT_BYTES),
                tasks: rules.tasks.saturating_add(1),
                trusts_children: true,
            },
            most_output: rules.limits.output_bytes,
            cancel: runner.cancel().clone(),
        }))
    }

    /// Returns when the server and all its children have ended.
    pub fn serve(&self, pipes: Pipes, stop: &Cancel) -> Result<Measurement> {
        let mut cell = self.program.jail.enter(2 * self.limits.output_bytes)?;
        self.furnish(&cell.scratch()).map_err(cannot_fill_scratch)?;
        let cancelled = || stop.is_requested() || self.cancel.is_requested();
        cell.run_piped(&self.command, self.limits, pipes, &cancelled)
    }

    fn furnish(&self, scratch: &Path) -> io::Result<()> {
        if self.family == Family::Python {
            let folder = scratch.join(PYTHON_FOLDER);
            fs::create_dir(&folder)?;
            for (name, text) in PYTHON_FILES {
                fs::write(folder.join(name), text)?;
            }
        }
        self.program.link_into(scratch, None)
    }
}

/// Makes the interpreter run the server, with the program as its argument.
fn put_server_first(command: &mut Command, program: &Runnable) -> Option<()> {
    let (main, _) = program.main_source()?;
    let at = command
        .arguments
        .iter()
        .position(|word| Path::new(word).ends_with(main))?;
    let server = Path::new(PYTHON_FOLDER).join(PYTHON_FILES[0].0);
    command
        .arguments
        .splice(at..at, ["-S".into(), server.into()]);
    // The order of a set of strings must be the same in every server.
    command.environment.push("PYTHONHASHSEED=0".into());
    // Otherwise each child would look up the same library functions again.
    command.environment.push("LD_BIND_NOW=1".into());
    Some(())
}
