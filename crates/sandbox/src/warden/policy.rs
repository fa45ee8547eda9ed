//! Which system calls a program may make. Any call not named here fails with `ENOSYS`.

use libc::*;

use super::bpf::Action::{Allow, Intercept, Refuse};
use super::bpf::{Action, ArgTest, Rule};
use crate::Tier;

/// These calls affect only the program itself, or files that the tier protects.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Files and descriptors
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64,
    SYS_pwritev, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_umask, SYS_splice, SYS_tee, SYS_copy_file_range, SYS_readahead,
    // Waiting
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_futex, SYS_sched_yield, SYS_restart_syscall,
    // Connected pairs of sockets
    SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt, SYS_sendmmsg, SYS_recvmmsg,
    // Memory
    SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_madvise, SYS_msync, SYS_mincore, SYS_mlock,
    SYS_mlock2, SYS_mlockall, SYS_munlock, SYS_munlockall, SYS_membarrier, SYS_shmdt,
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
    // Queries
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget,
    SYS_getrusage, SYS_getpriority, SYS_getcpu, SYS_getrandom, SYS_uname, SYS_sysinfo,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_sched_getattr, SYS_sched_rr_get_interval,
    // With no capabilities, these only choose among identities that the program already has.
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid,
];

pub const SIGNALLING: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

/// Under Landlock, the warden makes these calls for the program.
const CHANGING_METADATA: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_utimensat];
/// Under Landlock, these report success and do nothing.
const CHANGING_OWNER: &[c_long] = &[SYS_fchown, SYS_fchownat];

/// Libraries cope with a file system that lacks these (`EOPNOTSUPP`), but not with `ENOSYS`.
#[rustfmt::skip]
const EXTENDED_ATTRIBUTES: &[c_long] = &[
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// These would burden the whole machine, and a program cannot tell that they did nothing.
const SYNCING: &[c_long] = &[SYS_sync, SYS_syncfs];

/// Newer architectures lack these calls.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub mod legacy {
    use libc::*;
    pub const HARMLESS: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe,
        SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_pause, SYS_alarm,
        SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_sendfile,
        SYS_fadvise64, SYS_signalfd, SYS_sync_file_range,
    ];
    pub const FORKING: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const OPENING: &[c_long] = &[SYS_open];
    pub const MAKING_NODES: &[c_long] = &[SYS_mknod];
    pub const MAKING_DESCRIPTORS: &[c_long] = &[SYS_creat, SYS_pipe];
    /// The calls behind the C library's `link` and `unlink`.
    pub const NAMING: &[c_long] = &[SYS_link, SYS_unlink];
    pub const CHANGING_METADATA: &[c_long] = &[SYS_chmod];
    pub const CHANGING_OWNER_OR_TIMES: &[c_long] =
        &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
}

#[cfg(target_arch = "aarch64")]
pub mod legacy {
    use libc::c_long;
    /// These are `renameat`, `sendfile`, `sync_file_range`, `getrlimit`, `setrlimit` and
    /// `fadvise64`.
    pub const HARMLESS: &[c_long] = &[38, 71, 84, 163, 164, 223];
    pub const FORKING: &[c_long] = &[];
    pub const OPENING: &[c_long] = &[];
    pub const MAKING_NODES: &[c_long] = &[];
    pub const MAKING_DESCRIPTORS: &[c_long] = &[];
    pub const NAMING: &[c_long] = &[libc::SYS_linkat, libc::SYS_unlinkat];
    pub const CHANGING_METADATA: &[c_long] = &[];
    pub const CHANGING_OWNER_OR_TIMES: &[c_long] = &[];
}

const NEW_NAMESPACES: c_int = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;

/// What the rules depend on.
pub struct Features {
    pub tier: Tier,
    /// If this is false, calls that would be intercepted are allowed or refused outright.
    pub can_intercept: bool,
    pub signals_are_confined: bool,
    pub truncating_is_guarded: bool,
    /// The machine allows few open files, so the warden must see whether a program runs out.
    pub watches_files: bool,
}

impl Features {
    fn intercept_or(&self, fallback: Action) -> Action {
        if self.can_intercept {
            Intercept
        } else {
            fallback
        }
    }

    fn landlock_or_allow(&self, action: Action) -> Action {
        match self.tier {
            Tier::Landlock => action,
            _ => Allow,
        }
    }
}

/// The filter applies to the warden too, so `key` lets it make the calls that a program may not.
pub fn rules(features: &Features, key: u64) -> Vec<Rule> {
    let intercept_or = |fallback| features.intercept_or(fallback);
    let keyed = |call, otherwise| keyed(key, call, otherwise);
    let mut rules = file_rules(features, key);
    rules.extend(descriptor_rules(features, key));

    let forking = legacy::FORKING.iter();
    rules.extend(forking.map(|&call| Rule::new(call, intercept_or(Allow))));
    let same_namespaces = [ArgTest::masked(0, NEW_NAMESPACES as u32, 0)];
    rules.push(
        // The C library's `clone` passes no sixth argument, so the key travels in an unused one.
        Rule::new(SYS_clone, Refuse(EPERM))
            .when(ArgTest::wide(3, key), Allow)
            .when(same_namespaces, intercept_or(Allow)),
    );
    let signalling = SIGNALLING.iter();
    let signal = if features.signals_are_confined {
        Allow
    } else {
        Intercept
    };
    rules.extend(signalling.map(|&call| keyed(call, signal)));
    rules.push(
        Rule::new(SYS_rt_sigaction, Allow)
            .when(ArgTest::wide(1, 0), Allow)
            .when([ArgTest::equals(0, SIGCHLD)], intercept_or(Allow)),
    );
    for call in [SYS_prlimit64, SYS_sched_setaffinity] {
        rules.push(keyed(call, intercept_or(Refuse(EPERM))).when([ArgTest::equals(0, 0)], Allow));
    }
    // A process that is not dumpable hides its memory and open files from the warden.
    rules.push(Rule::new(SYS_prctl, Allow).when([ArgTest::equals(0, PR_SET_DUMPABLE)], Refuse(0)));

    let shared = (MAP_ANONYMOUS | MAP_SHARED) as u32;
    let under_4_gib = ArgTest::wide(1, 0)[1];
    let writable = ArgTest::masked(2, PROT_WRITE as u32, PROT_WRITE as u32);
    rules.push(
        Rule::new(SYS_mmap, Allow)
            .when([ArgTest::masked(3, shared, shared)], intercept_or(Allow))
            .when([under_4_gib], Allow)
            .when([writable], intercept_or(Allow)),
    );
    for call in [SYS_memfd_create, SYS_shmget, SYS_shmat, SYS_shmctl] {
        rules.push(keyed(call, intercept_or(Refuse(ENOSYS))));
    }
    // A program that lowers its own priority would only make the judge wait.
    let itself = [ArgTest::equals(0, PRIO_PROCESS), ArgTest::equals(1, 0)];
    rules.push(keyed(SYS_setpriority, Refuse(EPERM)).when(itself, Refuse(0)));
    // Mono gives each thread the policy that it has already, and prints a warning if that fails.
    let ordinary = [ArgTest::equals(1, SCHED_OTHER)];
    rules.push(keyed(SYS_sched_setscheduler, Refuse(EPERM)).when(ordinary, Refuse(0)));
    let only_asks = [ArgTest::equals(0, u32::MAX)];
    rules.push(Rule::new(SYS_personality, Refuse(EPERM)).when(only_asks, Allow));
    let privileged = [SYS_mount, SYS_umount2, SYS_sched_setparam];
    rules.extend(privileged.map(|call| keyed(call, Refuse(EPERM))));

    for &call in HARMLESS.iter().chain(legacy::HARMLESS) {
        if rules.iter().all(|rule| rule.call != call) {
            rules.push(Rule::new(call, Allow));
        }
    }
    rules
}

fn keyed(key: u64, call: c_long, otherwise: Action) -> Rule {
    Rule::new(call, otherwise).when(ArgTest::wide(5, key), Allow)
}

fn file_rules(features: &Features, key: u64) -> Vec<Rule> {
    let mut rules = Vec::new();
    let served = |fallback| features.landlock_or_allow(features.intercept_or(fallback));
    // Landlock does not protect metadata. Linkers set modes, so these calls must not fail.
    let changing = CHANGING_METADATA.iter().chain(legacy::CHANGING_METADATA);
    rules.extend(changing.map(|&call| keyed(key, call, served(Refuse(0)))));
    let ignored = CHANGING_OWNER.iter().chain(legacy::CHANGING_OWNER_OR_TIMES);
    rules.extend(ignored.map(|&call| Rule::new(call, features.landlock_or_allow(Refuse(0)))));
    let truncate = if features.truncating_is_guarded {
        Allow
    } else {
        Refuse(EACCES)
    };
    rules.push(Rule::new(SYS_truncate, truncate));

    let opening = legacy::OPENING.iter().map(|&call| (call, 1));
    for (call, flags) in opening.chain([(SYS_openat, 2)]) {
        let has = |mode: c_int, flag: c_int| {
            [ArgTest::masked(
                flags,
                (O_ACCMODE | flag) as u32,
                (mode | flag) as u32,
            )]
        };
        let mut rule = Rule::new(call, Allow)
            .when(has(O_RDONLY, O_TRUNC), Refuse(EACCES))
            .when(has(O_ACCMODE, O_TRUNC), Refuse(EACCES))
            .when(ArgTest::wide(5, key), Allow)
            // Libraries open temporary files and shared memory with these flags.
            .when(has(O_RDWR, O_EXCL), served(Allow))
            .when(has(O_RDWR, O_NOFOLLOW), served(Allow));
        if features.watches_files {
            // Calls with `O_CLOEXEC` are skipped: the warden uses that flag, and so do the runtimes
            // that print an error when they run out of files.
            rule = rule.when(
                [ArgTest::masked(flags, O_CLOEXEC as u32, 0)],
                features.intercept_or(Allow),
            );
        }
        rules.push(rule);
    }
    for &call in legacy::NAMING {
        let removes_folder = [ArgTest::equals(2, AT_REMOVEDIR)];
        rules.push(match keyed(key, call, served(Allow)) {
            rule if call == SYS_unlinkat => rule.when(removes_folder, Allow),
            rule => rule,
        });
    }

    let making = legacy::MAKING_NODES.iter().map(|&call| (call, 1));
    for (call, mode) in making.chain([(SYS_mknodat, 2)]) {
        let allow = |rule: Rule, kind| rule.when([ArgTest::masked(mode, S_IFMT, kind)], Allow);
        let plain_or_pipe = [0, S_IFREG, S_IFIFO].into_iter();
        rules.push(plain_or_pipe.fold(Rule::new(call, Refuse(EPERM)), allow));
    }
    // `fallocate` can reserve disk space beyond the limit on a file's size. C libraries fall back
    // on writing.
    let unsupported = EXTENDED_ATTRIBUTES.iter().chain(&[SYS_fallocate]);
    rules.extend(unsupported.map(|&call| Rule::new(call, Refuse(EOPNOTSUPP))));
    rules.extend(SYNCING.iter().map(|&call| Rule::new(call, Refuse(0))));
    rules
}

fn descriptor_rules(features: &Features, key: u64) -> Vec<Rule> {
    const F_SETOWN_EX: c_int = 15;
    let plain_requests = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let ioctl = plain_requests.into_iter().fold(
        Rule::new(SYS_ioctl, Refuse(ENOTTY)).when(ArgTest::wide(5, key), Allow),
        |rule, request| rule.when([ArgTest::equals(1, request)], Allow),
    );
    // A descriptor's owner is sent signals, and a lease stalls whoever opens the file next.
    let fcntl = [F_SETOWN, F_SETOWN_EX, F_SETLEASE]
        .into_iter()
        .fold(Rule::new(SYS_fcntl, Allow), |rule, request| {
            rule.when([ArgTest::equals(1, request)], Refuse(EPERM))
        });
    // A datagram socket could send to a named one; these two kinds reach only their own pair.
    let socketpair = [SOCK_STREAM, SOCK_SEQPACKET].into_iter().fold(
        Rule::new(SYS_socketpair, Refuse(EACCES)),
        |rule, kind| {
            let pair = [
                ArgTest::equals(0, AF_UNIX),
                ArgTest::masked(1, 0xF, kind as u32),
            ];
            rule.when(pair, Allow)
        },
    );
    let socket = Rule::new(SYS_socket, Refuse(EACCES));
    // Larger buffers would be memory that is not counted.
    let options = [
        (SO_RCVTIMEO, Allow),
        (SO_SNDTIMEO, Allow),
        (SO_RCVBUF, Refuse(0)),
        (SO_SNDBUF, Refuse(0)),
    ];
    let setsockopt = options.into_iter().fold(
        Rule::new(SYS_setsockopt, Refuse(ENOPROTOOPT)),
        |rule, (option, action)| {
            rule.when(
                [ArgTest::equals(1, SOL_SOCKET), ArgTest::equals(2, option)],
                action,
            )
        },
    );
    let mut rules = vec![ioctl, fcntl, socketpair, socket, setsockopt];
    if features.watches_files {
        let watched = features.intercept_or(Allow);
        let making = legacy::MAKING_DESCRIPTORS.iter().chain(&[SYS_dup]);
        rules.extend(making.map(|&call| Rule::new(call, watched)));
        let inheritable = [ArgTest::masked(1, O_CLOEXEC as u32, 0)];
        rules.push(Rule::new(SYS_pipe2, Allow).when(inheritable, watched));
    }
    rules
}
