//! The verdicts that follow from a measurement alone.

use tumble_base::units;
use tumble_sandbox::{Exit, Measurement, Stop};

use super::{Job, closing_read};
use crate::program::Runnable;
use crate::verdict::Verdict;

/// Returns the failure, if any, that is known without reading the output. Limits are checked first,
/// because exceeding one often causes a crash.
pub fn run_failure(job: &Job, run: &Measurement, output_bytes: u64) -> Option<(Verdict, String)> {
    use Verdict::{MemoryLimitExceeded, OutputLimitExceeded, RuntimeError, TimeLimitExceeded};
    let limits = job.rules.limits;
    let stderr_bytes = if job.rules.policy.counts_stderr {
        run.stderr_bytes
    } else {
        0
    };
    let too_much_output = run.exit == Exit::Signal(libc::SIGXFSZ)
        || output_bytes + stderr_bytes > limits.output_bytes;
    let stop = (job.ran_past_limit(run).then_some(Stop::Cpu))
        .or(run
            .stop
            .filter(|stop| !(too_much_output && *stop == Stop::Cancelled)))
        .or(too_much_output.then_some(Stop::Output))
        .or((run.cpu > job.time_limit()).then_some(Stop::Cpu));
    let memory = || units::size(limits.memory_bytes);
    let written = || units::size(limits.output_bytes);
    Some(match stop {
        Some(Stop::Memory) => (MemoryLimitExceeded, format!("it used over {}", memory())),
        Some(Stop::Output) if stderr_bytes > output_bytes => (
            OutputLimitExceeded,
            format!(
                "it wrote over {}, with standard error, which counts here",
                written()
            ),
        ),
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
                format!("it started far more than {limit} processes and threads"),
            )
        }
        None if run.exit == Exit::Code(0) => return None,
        // A program that has printed nothing was not closing.
        None if job.rules.is_lenient
            && (output_bytes > 0 || job.rules.is_dialogue())
            && closing_read::prompt(run).is_some() =>
        {
            return None;
        }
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

/// A runtime that limits its own heap fails before it reaches the sandbox's limit.
fn says_out_of_memory(program: &Runnable, run: &Measurement) -> bool {
    let said = run.stderr.head_and_tail();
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

pub fn describe_exit(exit: Exit) -> String {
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
