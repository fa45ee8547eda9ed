//! Runs a program on one test. This is the only place that decides a test's verdict.

mod checker;
pub mod helper;

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use checker::CheckerProgram;

use crate::blob::{Blob, memory_file};
use crate::check::{Checker, Difference};
use crate::error::{Context, Result};
use crate::problem::{Limits, Problem};
use crate::program::Runnable;
use crate::sandbox::{self, Exit, Lease, Measurement, Stop, Streams};
use crate::text::escape_path;
use crate::units::{self, MIB};
use crate::verdict::Verdict;

pub const DEFAULT_TASKS: u32 = 256;
const SANITIZER_SLOWDOWN: f64 = 5.0;
const PAGE: u64 = 64 << 10;

/// How programs are to be run and checked.
pub struct Rules {
    pub limits: Limits,
    pub tasks: u32,
    pub checker: Checker,
    /// Counts in place of `checker`.
    pub checker_program: Option<CheckerProgram>,
    pub reads: Option<PathBuf>,
    pub writes: Option<PathBuf>,
    /// By language name.
    pub time_factors: Vec<(String, f64)>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            tasks: DEFAULT_TASKS,
            checker: Checker::default(),
            checker_program: None,
            reads: None,
            writes: None,
            time_factors: Vec::new(),
        }
    }
}

impl Rules {
    /// Without the problem's programs, which must be built first.
    pub fn of(problem: &Problem) -> Self {
        Self {
            limits: problem.limits,
            checker: problem.checker,
            reads: problem.reads.clone(),
            writes: problem.writes.clone(),
            ..Self::default()
        }
    }

    pub fn time_factor(&self, language: Option<&str>) -> f64 {
        let own = self
            .time_factors
            .iter()
            .rfind(|(name, _)| Some(&name[..]) == language);
        own.map_or(1.0, |(_, factor)| *factor)
    }
}

#[derive(Clone)]
pub struct Job<'a> {
    pub program: &'a Runnable,
    pub rules: &'a Rules,
    pub input: Blob,
    /// Without one, only a checker program can find the output wrong.
    pub answer: Option<Blob>,
    /// The program is stopped at this multiple of its time limit. Above 1, that shows how far over
    /// it goes; below 1, a TLE only means that the caller will not wait.
    pub patience: f64,
}

#[derive(Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    pub message: String,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    /// Only for a failure.
    pub evidence: Option<Box<Evidence>>,
}

/// All that is needed to show and explain a failure.
#[derive(Clone)]
pub struct Evidence {
    pub input: Blob,
    pub answer: Option<Blob>,
    pub output: Blob,
    pub run: Measurement,
    pub difference: Option<Difference>,
    pub read_standard_input: bool,
    /// Names at the top of the scratch folder that the judge did not put there.
    pub files_made: Vec<PathBuf>,
}

impl Outcome {
    pub fn of_judge_error(message: String) -> Self {
        Self {
            verdict: Verdict::JudgeError,
            message,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory_bytes: 0,
            evidence: None,
        }
    }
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
            input,
            answer,
            patience: 1.0,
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

    fn sandbox_limits(&self) -> sandbox::Limits {
        let limits = self.rules.limits;
        let cpu = self.time_limit().mul_f64(self.patience);
        let memory_bytes = limits.memory_bytes + self.program.memory_overhead();
        sandbox::Limits {
            cpu,
            wall: 2 * cpu + Duration::from_secs(1),
            memory_bytes,
            // Below this, a process cannot even be started.
            stack_bytes: memory_bytes.max(MIB),
            output_bytes: limits.output_bytes,
            tasks: self.rules.tasks,
        }
    }

    fn scratch_bytes(&self) -> u64 {
        let given = self.rules.reads.as_ref().map_or(0, |_| self.input.len());
        self.rules.limits.output_bytes.next_multiple_of(PAGE) + given.next_multiple_of(PAGE)
    }
}

pub fn evaluate(job: &Job, cancelled: &dyn Fn() -> bool) -> Result<Outcome> {
    let preparing = || "cannot give the program its input";
    let mut cell = job.program.jail.enter(job.scratch_bytes())?;
    furnish(&mut cell, job).or_judge(preparing)?;
    let mut input = job.input.to_sealed_file().or_judge(preparing)?;
    let printed = memory_file().or_judge(preparing)?;
    let streams = Streams {
        input: input.as_fd(),
        output: printed.as_fd(),
    };
    let command = job.program.command(job.rules.limits.memory_bytes);
    let run = cell.run(&command, job.sandbox_limits(), streams, cancelled)?;

    let checking = || "cannot check the program's output";
    let output = match &job.rules.writes {
        Some(name) => Blob::of_untrusted(&cell.scratch().join(name)),
        None => Some(Blob::of_file(printed).or_judge(checking)?),
    };
    let mut difference = None;
    let (verdict, message) = match (broken_rule(job, &run, output.as_ref()), &output) {
        (Some(failure), _) => failure,
        (None, None) => {
            let name = escape_path(job.rules.writes.as_deref().unwrap_or(Path::new("")));
            (
                Verdict::WrongAnswer,
                format!("it left no plain file named {name}"),
            )
        }
        (None, Some(output)) => match (&job.rules.checker_program, &job.answer) {
            (Some(checker), answer) => {
                checker.check(&job.input, answer.as_ref(), output, cancelled)?
            }
            (None, Some(answer)) => {
                difference = job
                    .rules
                    .checker
                    .compare(answer, output)
                    .or_judge(checking)?;
                judge_text(difference, answer, output).or_judge(checking)?
            }
            (None, None) => (Verdict::Accepted, String::new()),
        },
    };
    Ok(Outcome {
        verdict,
        message,
        cpu: run.cpu,
        wall: run.wall,
        memory_bytes: run.peak_memory_bytes,
        evidence: verdict.is_failure().then(|| {
            Box::new(Evidence {
                input: job.input.clone(),
                answer: job.answer.clone(),
                output: output.unwrap_or_default(),
                run,
                difference,
                read_standard_input: input.stream_position().is_ok_and(|offset| offset > 0),
                files_made: files_made(&mut cell, job),
            })
        }),
    })
}

fn furnish(cell: &mut Lease, job: &Job) -> io::Result<()> {
    for (name, target) in &job.program.links {
        let is_taken = [&job.rules.reads, &job.rules.writes]
            .into_iter()
            .flatten()
            .any(|f| f == name);
        if !is_taken {
            std::os::unix::fs::symlink(target, cell.scratch().join(name))?;
        }
    }
    match &job.rules.reads {
        Some(name) => job
            .input
            .write_to(File::create_new(cell.scratch().join(name))?),
        None => Ok(()),
    }
}

fn files_made(cell: &mut Lease, job: &Job) -> Vec<PathBuf> {
    if cell.scratch_is_untouched() {
        return Vec::new();
    }
    let entries = fs::read_dir(cell.scratch()).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let names = files.map(|entry| PathBuf::from(entry.file_name()));
    names
        .filter(|name| Some(name) != job.rules.reads.as_ref())
        .take(8)
        .collect()
}

pub fn judge_text(
    difference: Option<Difference>,
    answer: &Blob,
    output: &Blob,
) -> io::Result<(Verdict, String)> {
    let Some(difference) = difference else {
        return Ok((Verdict::Accepted, String::new()));
    };
    let verdict = match difference.only_spacing {
        true => Verdict::PresentationError,
        false => Verdict::WrongAnswer,
    };
    Ok((verdict, difference.describe(answer, output)?))
}

/// Any failure that comes before a look at the output. A broken limit explains the crash that
/// often follows it, so limits come first.
fn broken_rule(job: &Job, run: &Measurement, output: Option<&Blob>) -> Option<(Verdict, String)> {
    use Verdict::{MemoryLimitExceeded, OutputLimitExceeded, RuntimeError, TimeLimitExceeded};
    let limits = job.rules.limits;
    let too_much_output = run.exit == Exit::Signal(libc::SIGXFSZ)
        || output.is_some_and(|output| output.len() > limits.output_bytes);
    let stop = (run.stop)
        .or(too_much_output.then_some(Stop::Output))
        .or((run.cpu > job.time_limit()).then_some(Stop::Cpu));
    let memory = || units::size(limits.memory_bytes);
    let written = || units::size(limits.output_bytes);
    Some(match stop {
        Some(Stop::Memory) => (MemoryLimitExceeded, format!("it used over {}", memory())),
        Some(Stop::Output) => (OutputLimitExceeded, format!("it wrote over {}", written())),
        Some(Stop::Scratch) => {
            let message = format!("its files took over {}, or were too many", written());
            (OutputLimitExceeded, message)
        }
        Some(Stop::Cpu) => {
            let limit = units::time(job.time_limit());
            (
                TimeLimitExceeded,
                format!("it used over {limit} of CPU time"),
            )
        }
        Some(Stop::Wall | Stop::Cancelled) => {
            let (wall, cpu) = (units::time(run.wall), units::time(run.cpu));
            let message = format!("it had not ended after {wall}, and used only {cpu} of CPU time");
            (TimeLimitExceeded, message)
        }
        Some(Stop::Tasks) => {
            let limit = job.rules.tasks;
            (
                RuntimeError,
                format!("it started far over {limit} processes and threads"),
            )
        }
        None if run.exit == Exit::Code(0) => return None,
        None => match run.impossible_allocation {
            Some(bytes) => {
                let message = format!("it asked for {} at once", units::size(bytes));
                (MemoryLimitExceeded, message)
            }
            None if says_out_of_memory(job.program, run) => (
                MemoryLimitExceeded,
                format!("it ran out of its {}", memory()),
            ),
            None => (RuntimeError, describe_exit(run.exit)),
        },
    })
}

/// A runtime that bounds its own heap gives up before the sandbox sees too much.
fn says_out_of_memory(program: &Runnable, run: &Measurement) -> bool {
    let said = run.stderr.both_ends();
    let mut signs = program
        .language
        .iter()
        .flat_map(|language| &language.out_of_memory);
    !run.hit_task_limit
        && signs.any(|sign| match sign.strip_suffix('$') {
            Some(last_words) => said.trim_ascii_end().ends_with(last_words.as_bytes()),
            None => memchr::memmem::find(&said, sign.as_bytes()).is_some(),
        })
}

fn describe_exit(exit: Exit) -> String {
    let signal = match exit {
        Exit::Code(code) => return format!("it exited with code {code}"),
        Exit::Signal(signal) => signal,
    };
    let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
    let meaning = match signal {
        libc::SIGSEGV => {
            ": usually an index out of range, a bad pointer, or a stack too small for a local array or a recursion"
        }
        libc::SIGBUS => ": usually a bad pointer, or an index far out of range",
        libc::SIGFPE => ": usually an integer division or remainder by zero",
        libc::SIGABRT => ": usually a failed assert, an uncaught exception or a corrupted heap",
        libc::SIGILL | libc::SIGTRAP => {
            ": usually a function that ends without returning its value, or other undefined behaviour"
        }
        _ => "",
    };
    format!("it was killed by {name} ({signal}){meaning}")
}
