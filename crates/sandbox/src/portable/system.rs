//! The POSIX calls that limit and measure a program.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{self, Resource, Rlimit};

use crate::RunLimits;
use crate::protocol::MAX_OPEN_FILES;

/// The timer's clock is coarser than the one that times are reported from.
const TIMER_SLACK: Duration = Duration::from_millis(10);
/// The unit of `ru_maxrss`.
const BYTES_PER_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// What the children that have been waited for have used.
pub struct Usage {
    pub cpu: Duration,
    /// The peak of the largest single process.
    pub peak_memory_bytes: u64,
}

pub fn usage_of_children() -> Usage {
    // SAFETY: all zeros is a valid `rusage`, and the pointer outlives the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    Usage {
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_memory_bytes: usage.ru_maxrss as u64 * BYTES_PER_UNIT,
    }
}

/// Lists the resident memory of each process in a group. POSIX has no call for this, so it asks `ps`.
/// The list is empty if that fails.
pub fn memory_of_group(group: i32) -> Vec<u64> {
    let mut ps = Command::new("ps");
    let listed = ps
        .args(["-A", "-o", "pgid=", "-o", "rss="])
        .stdin(Stdio::null())
        .output();
    let text = listed.map_or(String::new(), |listed| {
        String::from_utf8_lossy(&listed.stdout).into()
    });
    let memory = |line: &str| {
        let (own, kib) = line.trim().split_once(' ')?;
        Some(kib.trim().parse::<u64>().ok()? * 1024).filter(|_| own.parse() == Ok(group))
    };
    text.lines().filter_map(memory).collect()
}

/// Makes the command start a session of its own, under these limits.
pub fn limit(command: &mut Command, limits: RunLimits) {
    let cpu = limits.cpu + TIMER_SLACK;
    let resources = [
        // This stops a child process, or a program that ignores the timer.
        (Resource::Cpu, cpu.as_secs() + 2),
        (Resource::Stack, limits.stack_bytes),
        // One extra byte shows that the program went over the limit.
        (Resource::Fsize, limits.output_bytes + 1),
        (Resource::Nofile, MAX_OPEN_FILES),
        (Resource::Core, 0),
    ];
    let timer = libc::itimerval {
        it_interval: libc::timeval {
            tv_sec: 0,
            tv_usec: 0,
        },
        it_value: libc::timeval {
            tv_sec: cpu.as_secs() as _,
            tv_usec: cpu.subsec_micros() as _,
        },
    };
    let prepare = move || {
        process::setsid()?;
        for (resource, wanted) in resources {
            let most = process::getrlimit(resource).maximum;
            let current = Some(most.map_or(wanted, |most| most.min(wanted)));
            // Programs often raise their own stack limit.
            let maximum = if resource == Resource::Stack {
                most
            } else {
                current
            };
            let result = process::setrlimit(resource, Rlimit { current, maximum });
            // macOS refuses some sizes of stack, and the program then has the usual one.
            result.or_else(|cause| {
                if resource == Resource::Stack {
                    Ok(())
                } else {
                    Err(cause)
                }
            })?;
        }
        // SAFETY: default actions run none of our code, and the timer outlives the call.
        let result = unsafe {
            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
            libc::signal(libc::SIGPROF, libc::SIG_DFL);
            libc::setitimer(libc::ITIMER_PROF, &timer, std::ptr::null_mut())
        };
        if result == 0 {
            Ok(())
        } else {
            Err(io::Error::last_os_error())
        }
    };
    // SAFETY: the supervisor has one thread, and the closure only makes system calls.
    unsafe { command.pre_exec(prepare) };
}

/// macOS allows only 256 open files at first.
#[cfg(not(target_os = "linux"))]
pub fn prepare_judge() {
    const OPEN_MAX: u64 = 10_240;
    let maximum = process::getrlimit(Resource::Nofile).maximum;
    let current = Some(maximum.map_or(OPEN_MAX, |most| most.min(OPEN_MAX)));
    let _ = process::setrlimit(Resource::Nofile, Rlimit { current, maximum });
}
