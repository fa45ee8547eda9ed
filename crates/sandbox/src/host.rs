//! Finds the limits that this machine puts on the judge and its programs.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustix::fs::{FallocateFlags, StatVfsMountFlags, fallocate, statvfs};
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit, getuid};
use tumble_base::error::Error;
use tumble_base::text::escape_path;
use tumble_base::units;

use super::Restriction;

/// A resource limit that could make a program fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ulimit {
    Stack,
    AddressSpace,
    Data,
    FileSize,
    OpenFiles,
    Processes,
    Cpu,
    PendingSignals,
}

impl Ulimit {
    pub const ALL: [Self; 8] = [
        Self::Stack,
        Self::AddressSpace,
        Self::Data,
        Self::FileSize,
        Self::OpenFiles,
        Self::Processes,
        Self::Cpu,
        Self::PendingSignals,
    ];

    /// Returns the resource, its description, its `ulimit` flag and its name in `limits.conf`.
    fn details(self) -> (Resource, &'static str, char, &'static str) {
        match self {
            Self::Stack => (Resource::Stack, "the stack", 's', "stack"),
            Self::AddressSpace => (Resource::As, "address space", 'v', "as"),
            Self::Data => (Resource::Data, "data", 'd', "data"),
            Self::FileSize => (Resource::Fsize, "file size", 'f', "fsize"),
            Self::OpenFiles => (Resource::Nofile, "open files", 'n', "nofile"),
            Self::Processes => (Resource::Nproc, "processes", 'u', "nproc"),
            Self::Cpu => (Resource::Cpu, "CPU time", 't', "cpu"),
            Self::PendingSignals => (Resource::Sigpending, "pending signals", 'i', "sigpending"),
        }
    }

    pub fn resource(self) -> Resource {
        self.details().0
    }

    /// Returns the hard limit if it is below `wanted`.
    pub fn below(self, wanted: u64) -> Option<u64> {
        let hard = getrlimit(self.resource()).maximum;
        hard.filter(|hard| *hard < wanted)
    }

    pub fn restriction(self) -> Restriction {
        let (_, what, flag, name) = self.details();
        let value = match (self, self.below(u64::MAX).unwrap_or(u64::MAX)) {
            (Self::Cpu, seconds) => format!("{seconds} s"),
            (Self::OpenFiles | Self::Processes | Self::PendingSignals, count) => count.to_string(),
            (_, bytes) => units::size(bytes),
        };
        Restriction {
            name,
            cause: format!(
                "the judge inherited a hard limit of {value} on {what} (`ulimit -H{flag}`)"
            ),
            remedy: format!(
                "start the judge from a shell that has not run `ulimit -{flag}`, or raise `{name}` in \
                 /etc/security/limits.conf or in the settings of its service or container"
            ),
        }
    }
}

impl Restriction {
    pub(super) fn new(name: &'static str, cause: impl Into<String>, remedy: &str) -> Self {
        Self {
            name,
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }

    pub(super) fn of_scratch_disk(state: &str) -> Self {
        let folder = escape_path(std::env::temp_dir());
        let cause = format!("the disk of the scratch folders in {folder} {state}");
        Self::new(
            "scratch_disk",
            cause,
            "make room there, or set TMPDIR to another folder",
        )
    }

    pub(super) fn of_noexec(name: &'static str, path: &Path) -> Self {
        let path = escape_path(path);
        let cause =
            format!("{path} is on a noexec mount, where a script cannot start other programs");
        let remedy = "keep TUMBLE_CACHE, TMPDIR and your programs on a mount without noexec";
        Self::new(name, cause, remedy)
    }

    pub(super) fn of_cgroup_tasks(cause: impl Into<String>) -> Self {
        let remedy = "lower -j, or raise pids.max (systemd: TasksMax; Docker: --pids-limit)";
        Self::new("cgroup_pids", cause, remedy)
    }

    pub(super) fn of_memory(cause: impl Into<String>) -> Self {
        let remedy = "lower -j, free some memory, or raise the cgroup's limit (systemd: MemoryMax; Docker: --memory)";
        Self::new("memory", cause, remedy)
    }
}

/// Describes the judge's own failure to put files in a scratch folder.
pub fn cannot_fill_scratch(cause: io::Error) -> Error {
    let Restriction { cause, remedy, .. } = match Errno::from_io_error(&cause) {
        Some(Errno::NOSPC | Errno::DQUOT) => Restriction::of_scratch_disk("is full"),
        _ => return failure("cannot put files in the scratch folder", &cause.to_string()),
    };
    Error::Judge(format!("{cause}; {remedy}"))
}

/// Describes a failure of the sandbox itself, and names the limit that explains it, if any does.
pub fn failure(doing: &str, cause: &str) -> Error {
    let is = |error: Errno| cause.ends_with(&format!("(os error {})", error.raw_os_error()));
    let limit = [
        (Errno::MFILE, Ulimit::OpenFiles),
        (Errno::FBIG, Ulimit::FileSize),
        (Errno::NOMEM, Ulimit::AddressSpace),
        (Errno::NOMEM, Ulimit::Data),
    ]
    .into_iter()
    .find(|(error, limit)| is(*error) && limit.below(u64::MAX).is_some());
    let restriction = match is(Errno::AGAIN) {
        true if tasks_left(TASK_COUNT_MARGIN).is_some() => Some(Ulimit::Processes.restriction()),
        true => cgroup_tasks()
            .map(|_| Restriction::of_cgroup_tasks("the judge's cgroup limits processes")),
        false => limit.map(|(_, limit)| limit.restriction()),
    };
    let cause = cause.split(" (os error ").next().unwrap_or_default();
    let parts = [doing, cause].into_iter().filter(|part| !part.is_empty());
    let mut message = parts.collect::<Vec<_>>().join(": ");
    if let Some(Restriction { cause, remedy, .. }) = restriction {
        message += &format!(". Probably this is because {cause}; {remedy}");
    }
    Error::Judge(message)
}

/// Other runs start and end meanwhile, so a count of the user's tasks may be off by this much.
pub const TASK_COUNT_MARGIN: u64 = 16;

/// Returns how many more processes and threads the user may start, if that is below `wanted`.
pub fn tasks_left(wanted: u64) -> Option<u64> {
    let on_machine = u64::from(rustix::system::sysinfo().procs);
    let (limit, user) = (Ulimit::Processes.below(on_machine + wanted)?, getuid());
    if user.is_root() && read("/proc/self/uid_map").contains(&u32::MAX.to_string()) {
        return None;
    }
    let of_process = |entry: fs::DirEntry| {
        entry.file_name().to_str()?.parse::<u32>().ok()?;
        let status = read(entry.path().join("status"));
        let is_own = number_after(&status, "Uid:")? == u64::from(user.as_raw());
        number_after(&status, "Threads:").filter(|_| is_own)
    };
    let used: u64 = fs::read_dir("/proc")
        .ok()?
        .flatten()
        .filter_map(of_process)
        .sum();
    Some(limit.saturating_sub(used)).filter(|left| *left < wanted)
}

/// The kernel's running totals of the processes that it has killed or refused to start.
#[derive(Default, Clone, Copy)]
pub struct Denials {
    pub oom_kills: u64,
    /// How many forks the judge's cgroups have refused.
    pub forks: u64,
}

impl Denials {
    pub fn so_far() -> Self {
        static GROUPS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| match cgroup_tasks() {
            Some(_) => cgroups("pids"),
            None => Vec::new(),
        });
        let forks = |group: &PathBuf| number_after(&read(group.join("pids.events")), "max ");
        Self {
            oom_kills: number_after(&read("/proc/vmstat"), "oom_kill ").unwrap_or(0),
            forks: GROUPS.iter().filter_map(forks).sum(),
        }
    }
}

/// The most processes and threads that the judge's cgroups allow.
pub fn cgroup_tasks() -> Option<u64> {
    lowest_setting("pids", &["pids.max"])
}

/// The most memory that the machine and the judge's cgroups allow.
pub fn memory_bytes() -> u64 {
    let machine = rustix::system::sysinfo();
    let installed = machine.totalram * u64::from(machine.mem_unit);
    let allowed = lowest_setting("memory", &["memory.max", "memory.limit_in_bytes"]);
    allowed.map_or(installed, |allowed| allowed.min(installed))
}

fn lowest_setting(controller: &str, files: &[&str]) -> Option<u64> {
    let groups = cgroups(controller);
    let paths = (groups.iter()).flat_map(|group| files.iter().map(|file| group.join(file)));
    paths.filter_map(|path| number_after(&read(path), "")).min()
}

/// Returns the folders of the judge's cgroup and its ancestors, assuming the usual mount points of
/// cgroup v1 and v2.
fn cgroups(controller: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for line in read("/proc/self/cgroup").lines() {
        if let [_, name, group] = line.splitn(3, ':').collect::<Vec<_>>()[..]
            && (name.is_empty() || name == controller)
        {
            let top = Path::new("/sys/fs/cgroup").join(name);
            let groups = Path::new(group.trim_start_matches('/')).ancestors();
            folders.extend(groups.map(|group| top.join(group)));
        }
    }
    folders
}

/// Whether the disk of the scratch folders has less room than this.
pub fn scratch_disk_lacks(bytes: u64, files: u64) -> bool {
    // Some file systems give a total of 0 for what they do not count.
    statvfs(std::env::temp_dir()).is_ok_and(|disk| {
        disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < bytes
            || disk.f_files > 0 && disk.f_favail < files
    })
}

/// Whether the scratch folders' disk refuses a file of this size. A quota shows only on trying.
pub fn scratch_disk_refuses(bytes: u64) -> bool {
    let tried = tempfile::tempfile().and_then(|mut file| {
        match fallocate(&file, FallocateFlags::empty(), 0, bytes) {
            Err(Errno::OPNOTSUPP) => {
                io::Write::write_all(&mut file, &[1; 4096])?;
                file.sync_data()
            }
            reserved => Ok(reserved?),
        }
    });
    use io::ErrorKind::{QuotaExceeded, StorageFull};
    tried.is_err_and(|cause| matches!(cause.kind(), StorageFull | QuotaExceeded))
}

pub fn is_noexec(path: &Path) -> bool {
    statvfs(path).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
}

/// Returns an empty string if the file cannot be read.
fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// Returns the first number on the line that starts with `label`.
pub fn number_after(text: &str, label: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(label))?;
    value.split_whitespace().next()?.parse().ok()
}
