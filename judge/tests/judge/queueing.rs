//! Tests workers through a real Redis on loopback. `.ci/run` also sends other tests through a
//! queue; see `Place`.

mod access;
mod faults;
mod outages;

use rustix::process::{Pid, Signal};
use serde_json::Value;

use crate::place::{ECHO, Place, each, wait_until};
use crate::servers::{Process, Redis};

/// Sleeps for the input's milliseconds and prints them.
const SLEEPER: &str =
    r#"int main(void) { int n; scanf("%d", &n); usleep(1000 * n); printf("%d\n", n); }"#;

struct Lab {
    place: Place,
    redis: Redis,
}

impl Lab {
    /// `a.c` sleeps for each test's time, and fails the second.
    fn with_tests(milliseconds: &[u32]) -> Self {
        Self::with_server(milliseconds, &[])
    }

    fn with_server(milliseconds: &[u32], arguments: &[&str]) -> Self {
        let (mut place, redis) = (Place::new(), Redis::start(arguments));
        place.set("TUMBLE_QUEUE_PATIENCE", "2");
        place
            .write_c("a.c", SLEEPER)
            .write("tests/problem.toml", "name = 'Sleep'\ntime_limit = 20");
        for (number, time) in (1..).zip(milliseconds) {
            place.write_test(
                &format!("{number}"),
                format!("{time} {number}\n"),
                if number == 2 {
                    "no".into()
                } else {
                    time.to_string()
                },
            );
        }
        Self { place, redis }
    }

    fn worker(&self, name: &str) -> Process {
        self.worker_with(&format!("--name {name} -j 1 --languages c"))
    }

    fn worker_with(&self, flags: &str) -> Process {
        Process::worker(&self.redis.url(), flags, &self.place.command(""))
    }

    fn client(&self, line: &str) -> Process {
        Process::start(|_| {
            self.place
                .command(&format!("{line} --json --queue {}", self.redis.url()))
        })
    }

    /// Waits until a worker is running a test. All of the tests must be slow, since jobs come in any order.
    fn wait_for_long_job(&self, worker: &Process) -> Pid {
        let folder = worker.folder.path().canonicalize().unwrap();
        let is_running = |entry: &std::fs::DirEntry| {
            std::fs::read(entry.path().join("cmdline"))
                .is_ok_and(|line| line.starts_with(folder.as_os_str().as_encoded_bytes()))
        };
        let mut found = None;
        wait_until("a test is running", || {
            found = std::fs::read_dir("/proc")
                .unwrap()
                .flatten()
                .find(is_running);
            found.is_some()
        });
        Pid::from_raw(
            found
                .unwrap()
                .file_name()
                .to_str()
                .unwrap()
                .parse()
                .unwrap(),
        )
        .unwrap()
    }
}

/// Strips a report of its measurements, and of everything that tells where it was made.
fn essence(mut report: Value) -> Value {
    for submission in report["submissions"].as_array_mut().unwrap() {
        submission
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["worker", "compiler", "sandbox"].contains(&key.as_str()));
        for test in submission["tests"].as_array_mut().unwrap() {
            let keeps = |key: &String| ["name", "verdict", "message"].contains(&key.as_str());
            test.as_object_mut().unwrap().retain(|key, _| keeps(key));
        }
    }
    report["submissions"].take()
}

fn workers_of(report: &Value) -> Vec<String> {
    let names = each(&report["submissions"][0]["tests"], "worker");
    names
        .iter()
        .map(|name| name.split('-').next().unwrap().into())
        .collect()
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn workers_give_the_report_that_one_machine_does() {
    let lab = Lab::with_tests(&[]);
    let _workers = [lab.worker("one"), lab.worker("two")];
    let wrong = ["wrong_answer/mirrored_die.c", "accepted/bfs.c"]
        .map(|file| crate::place::bundled(&format!("dicey-maze/submissions/{file}")));
    lab.place
        .write("ce.c", "oops")
        .write_c("re.c", "int main(void) { assert(getchar() == 0); }");
    let line = format!("run {} ce.c re.c -p dicey-maze", wrong.join(" "));
    let (here, there) = (
        lab.place.judge(&format!("{line} --json")).exits(1).json(),
        lab.client(&line).finish().exits(1).json(),
    );
    assert_eq!(
        each(&there["submissions"], "verdict"),
        ["WA", "AC", "CE", "RE"]
    );
    for result in [
        &there["submissions"][1]["tests"][0],
        &there["submissions"][2],
    ] {
        assert!(
            result["compiler"].as_str().unwrap().contains("cc") && result["worker"].is_string(),
            "{result}"
        );
    }
    assert_eq!(essence(there), essence(here));
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_large_file_goes_in_chunks_once_and_every_key_expires() {
    let lab = Lab::with_tests(&[]);
    let (worker, large) = (lab.worker("one"), "123456789\n".repeat(350_000));
    lab.place
        .write_c("a.c", ECHO)
        .write_test("1", &large, &large);
    lab.client("run a.c -p tests").finish().exits(0);
    let keys: Vec<String> = lab.redis.ask("KEYS *");
    assert_eq!(
        keys.iter()
            .filter(|key| key.starts_with("tumble:file:"))
            .count(),
        4 + 1,
        "{keys:?}"
    );
    for key in keys {
        assert!(
            matches!(lab.redis.ask::<i64>(&format!("TTL {key}")), -2 | 0..=600),
            "{key}"
        );
    }
    let traffic = || {
        let stats: redis::InfoDict = lab.redis.ask("INFO stats");
        ["total_net_input_bytes", "total_net_output_bytes"]
            .map(|name| stats.get::<u64>(name).unwrap())
            .iter()
            .sum::<u64>()
    };
    let before = traffic();
    lab.client("run a.c -p tests").finish().exits(0);
    assert!(traffic() - before < 100_000);
    worker.signal(Signal::TERM);
    worker.finish().exits(0).says("did 4 jobs");
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_damaged_file_is_never_judged_on() {
    let (lab, large) = (Lab::with_tests(&[]), "1\n".repeat(5000));
    lab.place
        .write_c("a.c", ECHO)
        .write_test("1", &large, large.replace('\n', " "));
    let key = format!("tumble:file:{}:0", blake3::hash(large.as_bytes()));
    lab.redis.ask::<()>(&format!("SET {key} 2"));
    let _worker = lab.worker("one");
    lab.client("run a.c -p tests").finish().exits(0);
    assert_eq!(lab.redis.ask::<String>(&format!("GET {key}")), large);
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_client_says_which_worker_it_waits_for() {
    let lab = Lab::with_tests(&[1]);
    lab.place.configure("[language.other]\nlike = 'c'");
    let client = lab.client("run a.c -p tests --language other");
    client.wait_to_say("waiting for a worker with other (none is connected)");
    let _unfit = lab.worker("unfit");
    lab.client("run a.c -p tests").finish().exits(0);
    let _fit = lab.worker_with("--name fit --languages other");
    assert_eq!(workers_of(&client.finish().exits(0).json()), ["fit"]);
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn gradings_share_a_queue_and_use_only_sandboxed_workers() {
    let lab = Lab::with_tests(&[20, 20, 20]);
    for number in 0..4 {
        lab.place.write_c(
            format!("class/team-{number}.c"),
            &format!("{SLEEPER} int team{number};"),
        );
    }
    let _bare = lab.worker_with("--name bare --sandbox none --languages c");
    let clients = ["a", "b"].map(|out| lab.client(&format!("grade class -p tests --out {out}")));
    clients[0].wait_to_say("waiting for a worker with c and a sandbox");
    let bare = lab
        .client("run a.c -p tests")
        .finish()
        .exits(1)
        .says("has no sandbox");
    assert_eq!(bare.json()["sandbox"], "none");
    let _workers = [lab.worker("one"), lab.worker("two")];
    let here = essence(
        lab.place
            .judge("grade class -p tests --json")
            .exits(0)
            .json(),
    );
    for client in clients {
        let report = client.finish().exits(0).never_says("bare-").json();
        assert_eq!(essence(report), here);
    }
}

#[test]
#[ignore = "needs Redis"]
fn a_command_cannot_go_to_a_worker() {
    let lab = Lab::with_tests(&[1]);
    lab.place
        .judge(&format!("run -p tests --queue {} -- cat", lab.redis.url()))
        .exits(2)
        .says("this machine only")
        .says("--queue ''");
}

#[test]
#[ignore = "needs Redis and a sandbox tier"]
fn a_client_without_a_compiler_verifies_once_a_worker_has_joined() {
    let lab = Lab::with_tests(&[1]);
    lab.place.write_c("tests/submissions/accepted/a.c", SLEEPER);
    let client = Process::start(|_| {
        let mut command = lab.place.command(&format!(
            "verify -p tests --json --queue {}",
            lab.redis.url()
        ));
        command.env("PATH", lab.place.path("nothing"));
        command
    });
    client.wait_to_say("waiting for a worker");
    let _worker = lab.worker("late");
    assert_eq!(workers_of(&client.finish().exits(0).json()), ["late"]);
}
