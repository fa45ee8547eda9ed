//! Lists the restrictions of this machine that can be detected before any program runs.

use std::path::Path;

use tumble_base::units;

use super::host::{self, Ulimit};
use super::protocol::{MAX_FILES, MAX_OPEN_FILES};
use super::{Restriction, Tier};

/// Returns the restrictions that could turn a run with these limits into a judge error.
pub fn restrictions(
    tier: Tier,
    cache: &Path,
    (memory_bytes, output_bytes, tasks): (u64, u64, u32),
) -> Vec<Restriction> {
    let tasks = u64::from(tasks);
    let is_low = |limit: &Ulimit| match limit {
        Ulimit::Processes => host::tasks_left(tasks).is_some(),
        Ulimit::OpenFiles => limit.below(MAX_OPEN_FILES).is_some(),
        Ulimit::PendingSignals => limit.below(tasks).is_some(),
        // These are unlimited unless someone has set them, and any value may be too low.
        _ => limit.below(u64::MAX).is_some(),
    };
    let low = Ulimit::ALL.into_iter().filter(is_low);
    let mut found: Vec<_> = low.map(Ulimit::restriction).collect();

    if let Some(most) = host::cgroup_tasks().filter(|most| *most < 2 * tasks) {
        let cause = format!("the judge's cgroup allows only {most} processes and threads in all");
        found.push(Restriction::of_cgroup_tasks(cause));
    }
    let memory = host::memory_bytes();
    if memory < 4 * memory_bytes {
        let cause = format!(
            "the judge and all its programs have only {} of memory",
            units::size(memory)
        );
        found.push(Restriction::of_memory(cause));
    }
    if host::is_noexec(cache) {
        found.push(Restriction::of_noexec("cache_noexec", cache));
    }
    if tier != Tier::Namespaces {
        let (bytes, folder) = (output_bytes, std::env::temp_dir());
        if host::scratch_disk_lacks(bytes, MAX_FILES) || host::scratch_disk_refuses(bytes) {
            let state = format!(
                "has no room for {} and {MAX_FILES} files",
                units::size(bytes)
            );
            found.push(Restriction::of_scratch_disk(&state));
        }
        if host::is_noexec(&folder) {
            found.push(Restriction::of_noexec("scratch_noexec", &folder));
        }
    }
    found
}
