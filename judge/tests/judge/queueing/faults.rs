//! Workers, the server and the client fail in turn, and every verdict is still the local one.

use rustix::process::Signal;

use super::{Lab, SLEEPER, essence, workers_of};
use crate::place::{assert_mentions, each, wait_until};

const RUN: &str = "run a.c -p tests --all";

fn verdicts(report: &serde_json::Value) -> Vec<String> {
    each(&report["submissions"][0]["tests"], "verdict")
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_dead_workers_job_goes_to_another() {
    let lab = Lab::with_tests(&[1500, 1500]);
    let (doomed, client) = (lab.worker("doomed"), lab.client(RUN));
    lab.wait_for_long_job(&doomed);
    doomed.signal(Signal::KILL);
    let _heir = lab.worker("heir");
    let report = client.finish().exits(1).says("fallen silent").json();
    assert_eq!(workers_of(&report), ["heir", "heir"]);
    assert_eq!(
        essence(report),
        essence(lab.place.judge(&format!("{RUN} --json")).json())
    );
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_long_job_stays_with_its_worker() {
    let lab = Lab::with_tests(&[5000]);
    let (steady, client) = (lab.worker("steady"), lab.client(RUN));
    lab.wait_for_long_job(&steady);
    let idle = lab.worker("idle");
    assert_eq!(
        workers_of(&client.finish().exits(0).never_says("silent").json()),
        ["steady"]
    );
    idle.signal(Signal::TERM);
    idle.finish().exits(0).says("did 0 jobs");
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_frozen_workers_late_answer_is_not_counted() {
    let lab = Lab::with_tests(&[2500]);
    let (frozen, client) = (lab.worker("frozen"), lab.client(RUN));
    lab.wait_for_long_job(&frozen);
    frozen.signal(Signal::STOP);
    let heir = lab.worker("heir");
    lab.wait_for_long_job(&heir);
    frozen.signal(Signal::CONT);
    assert_eq!(workers_of(&client.finish().exits(0).json()), ["heir"]);
    drop(heir);
    assert_eq!(
        workers_of(
            &lab.client("run a.c -p tests --time-limit 10ms")
                .finish()
                .exits(1)
                .json()
        ),
        ["frozen"]
    );
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn sigterm_finishes_the_job_in_hand_and_ctrl_c_hands_it_back() {
    for (signal, code, first) in [(Signal::TERM, 0, "leaving"), (Signal::INT, 130, "heir")] {
        let lab = Lab::with_tests(&[1000]);
        let (leaving, client) = (lab.worker("leaving"), lab.client(RUN));
        lab.wait_for_long_job(&leaving);
        leaving.signal(signal);
        leaving.finish().exits(code);
        let _heir = lab.worker("heir");
        assert_eq!(
            workers_of(&client.finish().exits(0).never_says("silent").json()),
            [first]
        );
    }
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_job_that_keeps_killing_workers_is_a_judge_error() {
    let lab = Lab::with_tests(&[15_000]);
    let client = lab.client(RUN);
    for _ in 0..3 {
        lab.wait_for_long_job(&lab.worker("doomed"));
    }
    assert_mentions(
        &client.finish().exits(3).json()["submissions"][0]["message"],
        "3 workers in turn died",
    );
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_server_that_loses_everything_costs_only_time() {
    let mut lab = Lab::with_tests(&[400; 6]);
    let (worker, client) = (lab.worker("one"), lab.client(RUN));
    lab.wait_for_long_job(&worker);
    lab.redis.stop();
    client.wait_to_say("waiting for it to come back");
    lab.redis.start_again();
    let _newcomer = lab.worker("two");
    client.wait_to_say("is back");
    lab.wait_for_long_job(&worker);
    lab.redis.ask::<()>("FLUSHALL");
    assert_eq!(
        verdicts(&client.finish().exits(1).json()),
        ["AC", "WA", "AC", "AC", "AC", "AC"]
    );
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_grading_that_is_killed_carries_on() {
    let lab = Lab::with_tests(&[150; 4]);
    for number in 0..3 {
        lab.place.write_c(
            format!("class/team-{number}.c"),
            &format!("{SLEEPER} int team{number};"),
        );
    }
    let (_worker, client) = (lab.worker("one"), lab.client("grade class -p tests"));
    let kept = || {
        let ledger = rusqlite::Connection::open_with_flags(
            lab.place.path("results/results.sqlite"),
            rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY,
        );
        ledger
            .and_then(|ledger| {
                ledger.query_row("SELECT count(*) FROM runs", [], |row| row.get::<_, i64>(0))
            })
            .unwrap_or(0)
    };
    wait_until("some results are kept", || kept() >= 3);
    drop(client);
    let report = lab.client("grade class -p tests").finish().exits(0).json();
    assert!(
        report["tests_run"].as_u64().unwrap() <= 9 && kept() == 12,
        "{report}"
    );
    assert_eq!(
        essence(report),
        essence(
            lab.place
                .judge("grade class -p tests --out here --json")
                .json()
        )
    );
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_worker_that_cannot_write_its_cache_leaves_and_spoils_nothing() {
    let lab = Lab::with_tests(&[1]);
    let broken = lab.worker("broken");
    let cache = broken.folder.path().join("entries");
    std::fs::remove_dir_all(&cache).unwrap();
    std::fs::write(cache, "").unwrap();
    let client = lab.client(RUN);
    broken.finish().exits(3).says("cannot write the cache");
    let _heir = lab.worker("heir");
    assert_eq!(workers_of(&client.finish().exits(0).json()), ["heir"]);
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_sigterm_that_also_reaches_the_program_is_not_its_crash() {
    let lab = Lab::with_tests(&[2000]);
    let (leaving, client) = (lab.worker("leaving"), lab.client(RUN));
    let program = lab.wait_for_long_job(&leaving);
    // The harder order: the program may be dead before the worker has its signal.
    rustix::process::kill_process(program, Signal::TERM).unwrap();
    leaving.signal(Signal::TERM);
    leaving.finish().exits(0);
    let _heir = lab.worker("heir");
    assert_eq!(workers_of(&client.finish().exits(0).json()), ["heir"]);
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_full_server_costs_output_but_no_verdict() {
    let lab = Lab::with_tests(&[1]);
    let _worker = lab.worker("one");
    lab.redis.ask::<()>("CONFIG SET maxmemory 4mb");
    lab.place.write_c(
        "a.c",
        r#"int main(void) { for (int i = 0; i < 600000; i++) printf("%d\n", -i); }"#,
    );
    let report = lab.client(RUN).finish().exits(1).json();
    assert_eq!(verdicts(&report), ["WA"]);
    let files = std::path::Path::new(report["submissions"][0]["files"].as_str().unwrap());
    assert!(
        std::fs::read(files.join("output.txt"))
            .unwrap()
            .starts_with(b"0\n-1\n")
    );
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_workers_compile_error_names_it_and_does_not_outlast_it() {
    let lab = Lab::with_tests(&[1]);
    lab.place.write(
        "class/team.c",
        "#ifdef DATED\n#error too new\n#endif\n".to_owned() + &lab.place.read("a.c"),
    );
    let dated = crate::place::Place::new();
    dated.configure("[language.c]\noptional_flags = ['-DDATED']");
    let worker = crate::servers::Process::worker(
        &lab.redis.url(),
        "--name dated --languages c",
        &dated.command(""),
    );
    let grade = || {
        lab.client("grade class -p tests").finish().exits(0).json()["submissions"][0]["verdict"]
            .take()
    };
    assert_eq!(grade(), "CE");
    assert!(
        lab.place
            .read("results/details/team.html")
            .contains("on the worker dated")
    );
    lab.place
        .judge(&format!(
            "run class/team.c -p tests --queue {}",
            lab.redis.url()
        ))
        .exits(1)
        .says("on the worker dated");
    worker.signal(Signal::TERM);
    worker.finish().exits(0);
    let _mended = lab.worker("mended");
    assert_eq!(grade(), "AC");
}
