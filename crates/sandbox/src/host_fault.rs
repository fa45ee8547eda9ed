//! Decides whether the machine, and not the program, may have made a run fail.

use std::cell::LazyCell;
use std::time::Duration;

use tumble_base::error::Error;
use tumble_base::units::MIB;

use super::host::{self, Denials, TASK_COUNT_MARGIN, Ulimit};
use super::protocol::{MAX_FILES, MAX_OPEN_FILES, Observations};
use super::{Exit, Measurement, Restriction, RunLimits, Stop, View};

/// A runtime needs this much address space beyond the memory that it uses.
const MAPPING_SLACK: u64 = 64 * MIB;
/// A disk with less free space than this counts as full.
const MIN_FREE_BYTES: u64 = 64 << 10;

// What runtimes and tools print when they meet each restriction, in lower case.
const STACK_SIGNS: &[&str] = &[
    "segmentation",
    "sigsegv",
    "stack overflow",
    "stack-overflow",
];
const SETRLIMIT_SIGNS: &[&str] = &["raise maximum limit", "setrlimit", "ulimit"];
const MEMORY_SIGNS: &[&str] = &[
    "cannot allocate",
    "failed to allocate",
    "could not allocate",
    "allocation failed",
    "bad_alloc",
    "memory allocation",
    "out of memory",
    "memoryerror",
    "memory exhausted",
    "insufficient memory",
    "could not reserve",
    "failed to reserve",
    "failed to map",
    "mmap failed",
];
const TASK_SIGNS: &[&str] = &[
    "temporarily unavailable",
    "start new thread",
    "native thread",
    "new os thread",
    "cannot fork",
];
const FILE_SIZE_SIGNS: &[&str] = &["file too large", "file size limit"];
const OPEN_FILES_SIGNS: &[&str] = &["too many open files"];
const DISK_SIGNS: &[&str] = &[
    "no space left",
    "quota exceeded",
    "disk is full",
    "bus error",
    "no usable temporary",
];
const NOEXEC_SIGNS: &[&str] = &["permission denied", "failed to map segment"];

/// What is known about a run apart from its measurement.
pub struct RunContext {
    pub limits: RunLimits,
    pub observed: Observations,
    /// The scratch folder's capacity, if that folder is on the machine's own disk.
    pub scratch_on_disk: Option<u64>,
    pub scratch_untouched: bool,
    /// The start of a compiler's standard output, since some compilers print their errors there.
    pub printed: Vec<u8>,
    /// The size of standard output. It is measured only if the machine limits the size of files.
    pub printed_bytes: u64,
}

pub struct HostFault {
    restriction: Restriction,
    /// Whether the run shows signs of the restriction. If not, it merely cannot be ruled out.
    pub is_evident: bool,
}

impl From<HostFault> for Error {
    fn from(fault: HostFault) -> Self {
        let Restriction { cause, remedy, .. } = fault.restriction;
        Error::Judge(format!(
            "the program failed, but this machine may be to blame: {cause}.\nTo get a verdict, {remedy}."
        ))
    }
}

struct FailedRun<'a, F> {
    run: &'a Measurement,
    context: &'a RunContext,
    output: LazyCell<String, F>,
}

/// Returns the restriction that most likely made this run fail, if any could have.
pub fn find_host_fault(
    run: &Measurement,
    context: &RunContext,
    view: &View,
    before: Denials,
) -> Option<HostFault> {
    let is_own_excess = matches!(
        run.stop,
        Some(Stop::Memory | Stop::Output | Stop::Scratch | Stop::Tasks)
    );
    if is_own_excess || run.impossible_allocation.is_some() && run.exit != Exit::Code(0) {
        return None;
    }
    let output = LazyCell::new(|| {
        String::from_utf8_lossy(&[&context.printed[..], &run.stderr.head_and_tail()].concat())
            .to_lowercase()
    });
    let failed = FailedRun {
        run,
        context,
        output,
    };
    let found = [
        failed.killed_or_refused(before),
        failed.cpu(),
        failed.file_size(),
        failed.open_files(),
        failed.processes(),
        failed.disk(),
        failed.noexec(view),
        failed.stack(),
        failed.mappings(Ulimit::AddressSpace),
        failed.mappings(Ulimit::Data),
        failed.pending_signals(),
        failed.starved(),
    ];
    let found = found.into_iter().flatten();
    found.min_by_key(|fault| !fault.is_evident)
}

fn fault_if(
    is_evident: bool,
    is_possible: bool,
    restriction: impl FnOnce() -> Restriction,
) -> Option<HostFault> {
    (is_evident || is_possible).then(|| HostFault {
        restriction: restriction(),
        is_evident,
    })
}

impl<F: FnOnce() -> String> FailedRun<'_, F> {
    fn mentions(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.output.contains(sign))
    }

    fn crashed(&self) -> bool {
        self.run.stop.is_none() && self.run.exit != Exit::Code(0)
    }

    /// A shell reports its child's signal as an exit code of 128 plus the signal.
    fn died_of(&self, signal: i32) -> bool {
        self.crashed() && [Exit::Signal(signal), Exit::Code(128 + signal)].contains(&self.run.exit)
    }

    fn may_have_forked(&self) -> bool {
        self.context.observed.peak_tasks != Some(1)
    }

    fn killed_or_refused(&self, before: Denials) -> Option<HostFault> {
        let is_killed = self.died_of(libc::SIGKILL);
        if !is_killed && !self.may_have_forked() {
            return None;
        }
        let now = Denials::so_far();
        // The totals also count what happened to other runs, so a rise alone is no evidence.
        let lost_a_process = is_killed || self.mentions(&["killed"]);
        let memory = fault_if(lost_a_process, true, || {
            Restriction::of_memory("memory ran out, and the kernel's OOM killer ended a process")
        });
        let tasks = fault_if(self.mentions(TASK_SIGNS), true, || {
            Restriction::of_cgroup_tasks("the judge's cgroup refused a new process or thread")
        });
        (memory.filter(|_| now.oom_kills > before.oom_kills))
            .or(tasks.filter(|_| now.forks > before.forks))
    }

    fn cpu(&self) -> Option<HostFault> {
        let hard = Duration::from_secs(Ulimit::Cpu.below(self.context.limits.cpu.as_secs() + 1)?);
        // The kernel checks the limit against a coarser clock than ours.
        let is_near = self.run.cpu >= hard / 2 && self.run.cpu <= self.context.limits.cpu;
        let is_killed = self.died_of(libc::SIGKILL) || self.mentions(&["killed"]);
        fault_if(
            is_near && is_killed,
            is_near && self.may_have_forked(),
            || Ulimit::Cpu.restriction(),
        )
    }

    fn file_size(&self) -> Option<HostFault> {
        let hard = Ulimit::FileSize.below(self.context.limits.output_bytes + 1)?;
        let is_cut =
            self.context.printed_bytes >= hard || self.run.stderr_bytes > self.run.stderr.len();
        let is_evident = self.died_of(libc::SIGXFSZ) || self.mentions(FILE_SIZE_SIGNS) || is_cut;
        fault_if(is_evident, !self.context.scratch_untouched, || {
            Ulimit::FileSize.restriction()
        })
    }

    fn open_files(&self) -> Option<HostFault> {
        Ulimit::OpenFiles.below(MAX_OPEN_FILES)?;
        let ran_out = self.context.observed.ran_out_of_files;
        let is_evident = ran_out == Some(true) || self.mentions(OPEN_FILES_SIGNS);
        fault_if(is_evident, ran_out.is_none(), || {
            Ulimit::OpenFiles.restriction()
        })
    }

    fn processes(&self) -> Option<HostFault> {
        let (limits, most) = (self.context.limits, self.context.observed.peak_tasks);
        if !self.may_have_forked() {
            return None;
        }
        let is_refused = !self.run.hit_task_limit && self.mentions(TASK_SIGNS);
        let wanted = most.filter(|_| !is_refused).unwrap_or(limits.tasks);
        host::tasks_left(u64::from(wanted) + TASK_COUNT_MARGIN)?;
        fault_if(is_refused, true, || Ulimit::Processes.restriction())
    }

    fn disk(&self) -> Option<HostFault> {
        let capacity = self.context.scratch_on_disk?;
        let has_signs = self.mentions(DISK_SIGNS) || self.died_of(libc::SIGBUS);
        // The program's files may be gone by now, and the disk no longer full.
        let is_short = match (has_signs, self.context.scratch_untouched) {
            (false, true) => host::scratch_disk_lacks(MIN_FREE_BYTES, 1),
            _ => {
                host::scratch_disk_lacks(capacity, MAX_FILES)
                    || host::scratch_disk_refuses(if has_signs { capacity } else { MIN_FREE_BYTES })
            }
        };
        fault_if(is_short && has_signs, is_short, || {
            Restriction::of_scratch_disk("is full, or has less room than a program may use")
        })
    }

    fn noexec(&self, view: &View) -> Option<HostFault> {
        if !self.mentions(NOEXEC_SIGNS) {
            return None;
        }
        let scratch = self.context.scratch_on_disk.map(|_| std::env::temp_dir());
        let mut paths = view.roots().chain(scratch.as_deref());
        let path = paths.find(|path| host::is_noexec(path))?;
        fault_if(true, true, || Restriction::of_noexec("noexec", path))
    }

    fn stack(&self) -> Option<HostFault> {
        let hard = Ulimit::Stack.below(u64::MAX)?;
        let is_lowered = hard < self.context.limits.stack_bytes;
        // One large local array overflows a stack without using any of it.
        let overflowed = is_lowered && (self.died_of(libc::SIGSEGV) || self.mentions(STACK_SIGNS));
        let came_near = is_lowered && self.run.peak_stack_bytes > hard / 2;
        // Many programs ask for an unlimited stack.
        fault_if(
            overflowed || self.mentions(SETRLIMIT_SIGNS),
            came_near,
            || Ulimit::Stack.restriction(),
        )
    }

    /// These limits count memory that is reserved and never used, so no size is high enough.
    fn mappings(&self, limit: Ulimit) -> Option<HostFault> {
        let hard = limit.below(u64::MAX)?;
        let is_evident = self.died_of(libc::SIGSEGV)
            || self.mentions(MEMORY_SIGNS)
            || self.mentions(TASK_SIGNS) && !self.run.hit_task_limit;
        // Each thread reserves a whole stack.
        let threads = self.context.observed.peak_tasks.unwrap_or(2) - 1;
        let stacks = u64::from(threads).saturating_mul(self.context.limits.stack_bytes);
        let is_tight =
            hard.saturating_sub(stacks) < self.context.limits.memory_bytes + MAPPING_SLACK;
        // A crash that names another cause, as a traceback does, is the program's own.
        let is_unexplained = self.crashed()
            && !self.died_of(libc::SIGFPE)
            && (self.output.trim().is_empty()
                || self.mentions(&["alloc", "mmap", "memory", "null"]));
        fault_if(is_evident, is_unexplained || is_tight, || {
            limit.restriction()
        })
    }

    fn pending_signals(&self) -> Option<HostFault> {
        Ulimit::PendingSignals.below(self.context.limits.tasks.into())?;
        fault_if(false, self.crashed(), || {
            Ulimit::PendingSignals.restriction()
        })
    }

    fn starved(&self) -> Option<HostFault> {
        fault_if(self.context.observed.was_starved, false, || {
            let cause = "other work kept the program waiting for a processor until its time was up";
            Restriction::new(
                "load",
                cause,
                "run the judge on a quieter machine, or without `nice`",
            )
        })
    }
}
