//! Answers the system calls that the filter leaves to the warden.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::processes;
use super::seccomp::{Answer, Call, keyed};
use super::shared_memory::SharedMemory;
use crate::sandbox::Limits;

/// How long a thread that was allowed to fork may take to do it.
const FORK_DELAY: Duration = Duration::from_millis(100);

/// What one run has asked for.
pub struct Calls {
    limits: Limits,
    /// Never below the number of live tasks, so that most forks need no count.
    tasks_at_most: u32,
    last_fork: BTreeMap<i32, Instant>,
    pub hit_task_limit: bool,
    pub impossible_allocation: Option<u64>,
    pub shared: SharedMemory,
}

impl Calls {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            tasks_at_most: 1,
            last_fork: BTreeMap::new(),
            hit_task_limit: false,
            impossible_allocation: None,
            shared: SharedMemory::default(),
        }
    }

    pub fn has_forked(&self) -> bool {
        !self.last_fork.is_empty()
    }

    pub fn decide(&mut self, call: &Call) -> Answer<'_> {
        let [first, second, third, fourth, ..] = call.arguments;
        match call.number {
            libc::SYS_kill
            | libc::SYS_tkill
            | libc::SYS_tgkill
            | libc::SYS_rt_sigqueueinfo
            | libc::SYS_rt_tgsigqueueinfo => signal(call.thread, first as i32),
            libc::SYS_rt_sigaction => {
                keep_children_accountable(call.thread, second);
                Answer::Proceed
            }
            libc::SYS_mmap => self.map(second, fourth as i32),
            libc::SYS_memfd_create => self.shared.new_file(),
            libc::SYS_shmget => self.shared.segment(first as i32, second, third as i32),
            libc::SYS_shmat => self.shared.attach(first as i32),
            libc::SYS_shmctl => self.shared.control(first as i32, second as i32),
            // The filter sends nothing else but the ways to fork.
            _ => self.fork(call.thread),
        }
    }

    /// `RLIMIT_NPROC` cannot do this: it spares root, and counts all of a user's processes.
    fn fork(&mut self, thread: i32) -> Answer<'static> {
        if !self.has_forked() {
            limit_cpu_of_descendants(thread, self.limits.cpu);
        }
        if self.tasks_at_most >= self.limits.tasks {
            let may_be_under_way =
                |other: i32, when: Instant| other != thread && when.elapsed() < FORK_DELAY;
            let forks = self.last_fork.iter();
            let under_way = forks.filter(|fork| may_be_under_way(*fork.0, *fork.1));
            self.tasks_at_most = (under_way.count() + processes::census().tasks) as u32;
        }
        if self.tasks_at_most >= self.limits.tasks {
            self.hit_task_limit = true;
            return Answer::Fail(libc::EAGAIN);
        }
        self.tasks_at_most += 1;
        self.last_fork.insert(thread, Instant::now());
        Answer::Proceed
    }

    fn map(&mut self, length: u64, flags: i32) -> Answer<'static> {
        let machine = rustix::system::sysinfo();
        let installed = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
        if length > installed && flags & libc::MAP_NORESERVE == 0 {
            self.impossible_allocation = Some(length);
        } else if flags & libc::MAP_SHARED != 0 {
            self.shared.note_mapping(length);
        }
        Answer::Proceed
    }
}

/// Lets a signal through only to the program's own processes.
fn signal(sender: i32, target: i32) -> Answer<'static> {
    let process = match target {
        -1 => return Answer::Fail(libc::EPERM),
        0 => processes::group_of(sender),
        _ => target.checked_abs(),
    };
    match process {
        Some(process) if processes::is_descendant(process) => Answer::Proceed,
        // A group outlives its leader, and can only be joined from within its session.
        Some(group) if target <= 0 && processes::has_group(group) => Answer::Proceed,
        _ => Answer::Fail(libc::ESRCH),
    }
}

/// Edits a new action for `SIGCHLD` before the kernel reads it. Children of a process that ignores
/// the signal vanish with their CPU time. And without `SA_RESTART`, a child's end would make a
/// fork that is waiting for the warden fail with `EINTR`, which no caller expects.
fn keep_children_accountable(thread: i32, action_address: u64) {
    // The kernel's `struct sigaction` starts with the handler and the flags.
    let mut action = [0_u64; 2];
    let span = |start: *mut libc::c_void| libc::iovec {
        iov_base: start,
        iov_len: size_of::<[u64; 2]>(),
    };
    let theirs = span(action_address as _);
    let ours = span(action.as_mut_ptr().cast());
    // SAFETY: `ours` covers exactly `action`; the kernel checks the other process's address.
    if unsafe { libc::process_vm_readv(thread, &ours, 1, &theirs, 1, 0) } < 0 {
        return;
    }
    let [handler, flags] = action;
    let ignored = handler == libc::SIG_IGN as u64;
    let mut edited = [
        if ignored { 0 } else { handler },
        flags & !(libc::SA_NOCLDWAIT as u64) | libc::SA_RESTART as u64,
    ];
    // SAFETY: as above, for `edited`.
    unsafe { libc::process_vm_writev(thread, &span(edited.as_mut_ptr().cast()), 1, &theirs, 1, 0) };
}

/// A backstop for children, should the warden itself be killed. It is set only once there are any,
/// because it coarsens the program's own `clock()`.
fn limit_cpu_of_descendants(thread: i32, limit: Duration) {
    let seconds = [limit.as_secs() + 2; 2];
    let (resource, new_limit) = (libc::RLIMIT_CPU as usize, seconds.as_ptr() as usize);
    // SAFETY: `seconds` has the layout of `struct rlimit64` and outlives the call.
    let _ = unsafe { keyed(libc::SYS_prlimit64, [thread as usize, resource, new_limit]) };
}
