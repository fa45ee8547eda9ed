//! However the judge ends, and however long it runs, it leaves nothing behind.

use std::fs;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::interacting::{guessing, player};
use crate::place::{Place, Ran, wait_until};
use crate::servers::Process;

const FAMILY: &str = "int main(void) { creat(\"file\", 0600); if (!bounded_fork()) { setsid(); bounded_fork(); } sleep(28); }";

pub fn signal(judge: &Child, signal: Signal) {
    kill_process(Pid::from_child(judge), signal).unwrap();
}

fn leaves_nothing_after_signals(places: Vec<Place>, family: &str) {
    for place in places {
        place
            .write_c("a.c", family)
            .write_test("1", "", "")
            .write_test("2", "", "");
        for (sent, code) in [
            (Signal::INT, Some(130)),
            (Signal::TERM, Some(130)),
            (Signal::KILL, None),
        ] {
            let judge = place
                .command("run a.c -p tests -j2 --time-limit 20")
                .spawn()
                .unwrap();
            wait_until("both families run", || place.programs_alive().len() == 6);
            signal(&judge, sent);
            assert_eq!(
                Ran::from(judge.wait_with_output().unwrap()).code,
                code,
                "{place}"
            );
            let is_clean =
                || place.programs_alive().is_empty() && place.list(".temporary") == [".keep"];
            // A judge that could react has cleaned up before it exits.
            assert!(code.is_none() || is_clean(), "{place}");
            wait_until("all is cleared away", is_clean);
        }
    }
}

#[test]
fn a_signal_leaves_nothing_without_a_sandbox() {
    leaves_nothing_after_signals(vec![Place::in_tier("none")], FAMILY);
}

/// The portable launcher promises only this much.
#[test]
fn a_signal_leaves_nothing_of_a_programs_own_session() {
    let family = FAMILY.replace("setsid();", "");
    leaves_nothing_after_signals(vec![Place::in_tier("none")], &family);
}

#[test]
#[ignore = "needs both sandbox tiers"]
fn a_signal_leaves_nothing_in_both_tiers() {
    leaves_nothing_after_signals(Place::in_real_tiers(), FAMILY);
}

/// The judge and all that descends from it.
fn family_of(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists = threads
        .map(|thread| fs::read_to_string(thread.path().join("children")).unwrap_or_default());
    let children = lists.collect::<String>();
    let below = children
        .split_whitespace()
        .flat_map(|child| family_of(child.parse().unwrap()));
    [process].into_iter().chain(below).collect()
}

/// Processes, and the most descriptors and mounts of any one of them.
fn holdings(judge: u32) -> [usize; 3] {
    let family = family_of(judge);
    let descriptors = |id: &u32| fs::read_dir(format!("/proc/{id}/fd")).map_or(0, Iterator::count);
    let mounts = |id: &u32| {
        fs::read_to_string(format!("/proc/{id}/mountinfo")).map_or(0, |m| m.lines().count())
    };
    let most = |count: &dyn Fn(&u32) -> usize| family.iter().map(count).max().unwrap_or(0);
    [family.len(), most(&descriptors), most(&mounts)]
}

#[test]
#[ignore = "a soak test; needs both sandbox tiers"]
fn soak_10000_untidy_runs_leak_nothing() {
    let untidy = r#"int main(void) { struct stat s; printf("%d\n", !stat("file", &s)); fflush(stdout);
        creat("file", 0600); memfd_create("x", 0); shmget(IPC_PRIVATE, 1, 0600); fputs("x", stderr);
        if (!bounded_fork()) { setsid(); pause(); } }"#;
    let segments = || {
        fs::read_to_string("/proc/sysvipc/shm")
            .unwrap()
            .lines()
            .count()
    };
    let own_mounts = fs::read_to_string("/proc/self/mountinfo").unwrap();
    for place in Place::in_real_tiers() {
        place
            .write_c("a.c", untidy)
            .write_test("0", "", "0")
            .expect("AC", "a.c");
        for test in 1..10_000 {
            place.write_test(&test.to_string(), "", "0");
        }
        let before = (place.list(".cache/entries"), segments());
        let mut judge = place.command("run a.c -p tests -j2").spawn().unwrap();
        let mut most = [0; 3];
        while judge.try_wait().unwrap().is_none() {
            let now = holdings(judge.id());
            most = [0, 1, 2].map(|at| most[at].max(now[at]));
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        Ran::from(judge.wait_with_output().unwrap())
            .exits(0)
            .says("10,000 tests passed");
        let [processes, descriptors, mounts] = most;
        assert!(
            (3..20).contains(&processes) && (4..40).contains(&descriptors),
            "{place}: {most:?}"
        );
        assert!(
            mounts < own_mounts.lines().count() + 60,
            "{place}: {most:?}"
        );
        assert_eq!(
            (place.list(".cache/entries"), segments()),
            before,
            "{place}"
        );
        assert_eq!(place.programs_alive(), [0; 0], "{place}");
        assert_eq!(place.list(".temporary"), [".keep"], "{place}");
        assert_eq!(
            fs::read_to_string("/proc/self/mountinfo").unwrap(),
            own_mounts
        );
    }
}

#[test]
fn a_judge_that_is_suspended_gives_no_timeout() {
    let place = Place::new();
    guessing(&place, "testlib");
    place.write_c("a.c", &player("usleep(600000); search();"));
    let judge = Process::start(|_| place.command("run a.c -p tests -j1"));
    wait_until("both sides run", || place.programs_alive().len() >= 2);
    judge.signal(Signal::STOP);
    std::thread::sleep(std::time::Duration::from_secs(4));
    judge.signal(Signal::CONT);
    judge.finish().exits(0);
}
