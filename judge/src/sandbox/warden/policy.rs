//! Which system calls a program may make. Any call not named here fails with `ENOSYS`.

use libc::*;

use super::bpf::Action::{Allow, Refuse, Vet};
use super::bpf::{Action, Rule, Test};
use crate::sandbox::Tier;

/// Calls that reach only the program itself, or files that the tier guards.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Files and descriptors
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64,
    SYS_pwritev, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_umask, SYS_splice, SYS_copy_file_range,
    // Waiting
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_futex, SYS_sched_yield, SYS_restart_syscall,
    // Connected pairs of sockets
    SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt,
    // Memory
    SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_madvise, SYS_msync, SYS_mincore, SYS_mlock,
    SYS_munlock, SYS_membarrier, SYS_shmdt,
    // Both tiers stop these at the program's own processes.
    SYS_process_vm_readv, SYS_process_vm_writev,
    // Processes
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_setsid, SYS_setpgid,
    // These can only take access away.
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
    // Signals
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4,
    // Time
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_delete, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime,
    // Questions
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget,
    SYS_getrusage, SYS_getpriority, SYS_getcpu, SYS_getrandom, SYS_uname, SYS_sysinfo,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max,
    // With no capabilities, these only choose among identities that the program already has.
    SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid,
];

const SIGNALLING: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

const CHANGING_METADATA: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
];

/// Calls that newer architectures lack.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod legacy {
    use libc::*;
    pub const HARMLESS: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe,
        SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_pause, SYS_alarm,
        SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_sendfile,
        SYS_fadvise64,
    ];
    pub const FORKING: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const OPENING: &[c_long] = &[SYS_open];
    pub const CHANGING_METADATA: &[c_long] =
        &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes];
}

#[cfg(target_arch = "aarch64")]
mod legacy {
    use libc::c_long;
    /// `renameat`, `getrlimit` and `setrlimit`.
    pub const HARMLESS: &[c_long] = &[38, 163, 164];
    pub const FORKING: &[c_long] = &[];
    pub const OPENING: &[c_long] = &[];
    pub const CHANGING_METADATA: &[c_long] = &[];
}

const NEW_NAMESPACES: c_int = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;

/// `key` lets the warden, which carries the filter too, make the calls that a program may not.
/// Without `can_vet`, calls that would be vetted are allowed or refused outright.
pub fn rules(tier: Tier, key: u64, can_vet: bool) -> Vec<Rule> {
    let vet_or = |fallback: Action| if can_vet { Vet } else { fallback };
    let keyed = |call, otherwise| Rule::new(call, otherwise).when(Test::wide(5, key), Allow);
    let landlock_or_allow = |action| match tier {
        Tier::Landlock => action,
        _ => Allow,
    };
    let mut rules = Vec::new();

    let harmless = HARMLESS.iter().chain(legacy::HARMLESS);
    rules.extend(harmless.map(|&call| Rule::new(call, Allow)));
    rules.extend(descriptor_rules(key));

    // Landlock does not guard metadata. Linkers set modes, so claim success and do nothing.
    let changing = CHANGING_METADATA.iter().chain(legacy::CHANGING_METADATA);
    rules.extend(changing.map(|&call| keyed(call, landlock_or_allow(Refuse(0)))));
    // Before Linux 6.2 it does not guard truncating either.
    rules.push(Rule::new(SYS_truncate, landlock_or_allow(Refuse(EACCES))));
    let opening = legacy::OPENING.iter().map(|&call| (call, 1));
    for (call, flags) in opening.chain([(SYS_openat, 2)]) {
        let access = |mode: c_int| {
            let mask = (O_ACCMODE | O_TRUNC) as u32;
            [Test::masked(flags, mask, (mode | O_TRUNC) as u32)]
        };
        let rule = Rule::new(call, Allow).when(access(O_RDONLY), Refuse(EACCES));
        rules.push(rule.when(access(O_ACCMODE), Refuse(EACCES)));
    }
    // It can reserve disk beyond the limit on a file's size. C libraries fall back on writing.
    rules.push(Rule::new(SYS_fallocate, Refuse(EOPNOTSUPP)));

    let forking = legacy::FORKING.iter();
    rules.extend(forking.map(|&call| Rule::new(call, vet_or(Allow))));
    let same_namespaces = [Test::masked(0, NEW_NAMESPACES as u32, 0)];
    rules.push(
        // The C library's `clone` passes no sixth argument, so the key travels in an unused one.
        Rule::new(SYS_clone, Refuse(EPERM))
            .when(Test::wide(3, key), Allow)
            .when(same_namespaces, vet_or(Allow)),
    );
    let signalling = SIGNALLING.iter();
    rules.extend(signalling.map(|&call| keyed(call, landlock_or_allow(vet_or(Allow)))));
    rules.push(
        Rule::new(SYS_rt_sigaction, Allow)
            .when(Test::wide(1, 0), Allow)
            .when([Test::equals(0, SIGCHLD)], vet_or(Allow)),
    );
    for call in [SYS_prlimit64, SYS_sched_setaffinity] {
        rules.push(keyed(call, Refuse(EPERM)).when([Test::equals(0, 0)], Allow));
    }
    // A process that is not dumpable hides its memory and open files from the warden.
    rules.push(Rule::new(SYS_prctl, Allow).when([Test::equals(0, PR_SET_DUMPABLE)], Refuse(0)));

    let shared = (MAP_ANONYMOUS | MAP_SHARED) as u32;
    let under_4_gib = Test::wide(1, 0)[1];
    let writable = Test::masked(2, PROT_WRITE as u32, PROT_WRITE as u32);
    rules.push(
        Rule::new(SYS_mmap, Allow)
            .when([Test::masked(3, shared, shared)], vet_or(Allow))
            .when([under_4_gib], Allow)
            .when([writable], vet_or(Allow)),
    );
    for call in [SYS_memfd_create, SYS_shmget, SYS_shmat, SYS_shmctl] {
        rules.push(keyed(call, vet_or(Refuse(ENOSYS))));
    }
    rules.extend([SYS_mount, SYS_umount2, SYS_setpriority].map(|call| keyed(call, Refuse(EPERM))));
    rules
}

fn descriptor_rules(key: u64) -> [Rule; 4] {
    const F_SETOWN_EX: c_int = 15;
    let plain_requests = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let ioctl = plain_requests.into_iter().fold(
        Rule::new(SYS_ioctl, Refuse(ENOTTY)).when(Test::wide(5, key), Allow),
        |rule, request| rule.when([Test::equals(1, request)], Allow),
    );
    // An owner gets signals, and a lease stalls whoever opens the file next.
    let fcntl = [F_SETOWN, F_SETOWN_EX, F_SETLEASE]
        .into_iter()
        .fold(Rule::new(SYS_fcntl, Allow), |rule, request| {
            rule.when([Test::equals(1, request)], Refuse(EPERM))
        });
    // A datagram socket could send to a named one; these two kinds reach only their own pair.
    let socketpair = [SOCK_STREAM, SOCK_SEQPACKET].into_iter().fold(
        Rule::new(SYS_socketpair, Refuse(EACCES)),
        |rule, kind| {
            let pair = [Test::equals(0, AF_UNIX), Test::masked(1, 0xF, kind as u32)];
            rule.when(pair, Allow)
        },
    );
    let socket = Rule::new(SYS_socket, Refuse(EACCES));
    [ioctl, fcntl, socketpair, socket]
}
