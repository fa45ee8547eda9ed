//! `judge stress` and `judge shrink`.

use rustix::process::Signal;
use serde_json::Value;

use crate::dice::{PROBLEMS, TWO_MAZES, submission};
use crate::place::{Place, Ran, assert_mentions, each, wait_until};
use crate::stopping::signal;

fn failure(place: &Place, line: &str) -> Value {
    place.judge(&format!("{line} --json")).exits(1).json()["failure"].clone()
}

fn input(failure: &Value) -> &str {
    failure["input"].as_str().unwrap()
}

/// The right moving-dice program, with `fault` run before it on the whole input as `text`.
fn faulty(place: &Place, fault: &str) {
    let right = include_str!("../../../problems/moving-dice/submissions/accepted/bfs.c");
    let body = format!(
        "__attribute__((constructor)) void fault(void) {{ static char text[MIB]; pread(0, text, MIB - 1, 0); {fault}; }}"
    );
    place.write_c("p/fault.c", &body).write("p/main.c", right);
}

#[test]
fn a_right_program_survives_and_the_effort_is_counted() {
    let place = Place::new();
    for problem in PROBLEMS {
        let stress = format!(
            "stress {} -p {problem}",
            submission(problem, "accepted/bfs.c")
        );
        let hunt = place
            .judge(&format!("{stress} --runs 30 --seed 5 --json"))
            .exits(0)
            .json();
        assert_eq!(
            (&hunt["seed"], &hunt["runs"], &hunt["failure"]),
            (&5.into(), &30.into(), &Value::Null)
        );
        assert!(hunt["cases"].as_u64().unwrap() > 1000 && hunt["elapsed_ms"].is_u64());
        place
            .judge(&format!("{stress} --for 100ms"))
            .exits(0)
            .says("no failure");
    }
}

#[test]
fn the_result_depends_on_the_seed_alone_and_the_replay_repeats_it() {
    let place = Place::new();
    let stress = format!(
        "stress {} -p dicey-maze",
        submission("dicey-maze", "wrong_answer/square_visited_once.c")
    );
    let first = failure(&place, &format!("{stress} --seed 3 -j1 --for=1m"));
    assert_eq!(
        input(&failure(&place, &format!("{stress} --seed 3 -j4"))),
        input(&first)
    );
    let replay = first["replay"]
        .as_str()
        .unwrap()
        .strip_prefix("judge ")
        .unwrap();
    assert!(
        !replay.contains("--for") && !replay.contains("--json"),
        "{replay}"
    );
    assert_eq!(input(&failure(&place, replay)), input(&first));

    assert!(first["original_bytes"].as_u64().unwrap() > 10 * input(&first).len() as u64);
    assert_ne!(first["answer"], first["output"]);
    place
        .write("small.in", input(&first))
        .judge("validate small.in -p dicey-maze")
        .exits(0)
        .says("one maze");
    // A local minimum stays where it is.
    assert_eq!(
        input(&failure(
            &place,
            &format!("{} small.in", stress.replacen("stress", "shrink", 1))
        )),
        input(&first)
    );
}

#[test]
fn each_kind_of_failure_shrinks_to_its_known_minimum() {
    let place = Place::new();
    for (problem, file, verdict, size) in [
        (
            "dicey-maze",
            "wrong_answer/end_as_prefix.c",
            "WA",
            "one maze of 1×1",
        ),
        (
            "dicey-maze",
            "wrong_answer/top_after_roll.c",
            "WA",
            "one maze of 1×2",
        ),
        (
            "dicey-maze",
            "wrong_answer/stale_squares.c",
            "WA",
            "two mazes",
        ),
        (
            "dicey-maze",
            "presentation_error/no_indent_after_wrap.c",
            "PE",
            "one maze",
        ),
        (
            "moving-dice",
            "wrong_answer/misses_zero_rolls.c",
            "WA",
            "1×1",
        ),
        (
            "moving-dice",
            "run_time_error/assumes_reachable.c",
            "RE",
            "2×2",
        ),
    ] {
        let found = failure(
            &place,
            &format!(
                "stress {} -p {problem} --seed 1 --runs 999",
                submission(problem, file)
            ),
        );
        assert_eq!(
            (&found["verdict"], &found["minimal"]),
            (&verdict.into(), &true.into()),
            "{file}"
        );
        place
            .write("small.in", input(&found))
            .judge(&format!("validate small.in -p {problem}"))
            .exits(0)
            .says(size);
    }
}

#[test]
fn a_failure_is_drawn_and_explained() {
    let program = submission("dicey-maze", "wrong_answer/empty_start_is_wild.c");
    let ran = Place::new()
        .judge(&format!("stress {program} -p dicey-maze --seed 1"))
        .exits(1);
    let ran = ran
        .says("shrunk from 200 mazes to one maze of 1×2")
        .says("move 2 ")
        .says("┌");
    assert!(ran.says("--seed 1 --runs ").stdout.lines().count() < 30);
}

#[test]
fn an_endless_loop_and_a_memory_hog_are_shrunk_too() {
    let place = Place::new();
    faulty(&place, r#"while (!strncmp(text, "2 ", 2)) {}"#);
    let found = failure(
        &place,
        "stress p -p moving-dice --seed 1 --time-limit 300ms --runs 999 --shrink-for 1m",
    );
    assert_eq!(
        (&found["verdict"], input(&found).lines().count()),
        (&"TLE".into(), 3)
    );

    faulty(&place, "touch(malloc(100 * MIB), 100 * MIB)");
    let found = failure(&place, "stress p -p moving-dice --seed 1 --shrink-for 1ms");
    assert_eq!(
        (&found["verdict"], &found["minimal"]),
        (&"MLE".into(), &false.into())
    );
    assert_eq!(
        failure(&place, "stress p -p moving-dice --seed 1")["minimal"],
        true
    );
}

#[test]
fn a_program_that_fails_only_sometimes_is_flaky() {
    let place = Place::in_tier("none");
    let counter = place.path("count");
    faulty(
        &place,
        &format!(
            "int f = open({counter:?}, O_CREAT | O_RDWR | O_APPEND, 0600); write(f, \"x\", 1); if (lseek(f, 0, SEEK_CUR) % 2) abort()"
        ),
    );
    assert_eq!(
        failure(&place, "stress p -p moving-dice -j1")["flaky"],
        true
    );
    place
        .judge("stress p -p moving-dice -j1")
        .exits(1)
        .says("flaky: it failed");
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let place = Place::in_tier("none");
    let [one_left, mark] = ["one left", "hanging"].map(|name| place.path(name));
    // Wrong on the largest boards. It hangs at the first try after all but one have been dropped.
    let fault = format!(
        r#"if (!access({one_left:?}, F_OK)) {{ creat({mark:?}, 0600); sleep(25); }}
           if (strstr(text, "100 100")) {{ if (strlen(text) < 60) creat({one_left:?}, 0600); exit(0); }}"#
    );
    faulty(&place, &fault);
    let case = |side: u32| format!("{side} {side}\n{side} 1 1 6 4 3 2 5\n1 {side} 1 6 4 3 2 5\n");
    place.write("big.in", case(100).repeat(9));
    let judge = place
        .command("shrink p big.in -p moving-dice --json -j1 --save kept")
        .spawn()
        .unwrap();
    wait_until("the shrinking is under way", || mark.exists());
    signal(&judge, Signal::INT);
    let found = &Ran::from(judge.wait_with_output().unwrap()).exits(1).json()["failure"];
    assert_eq!(
        (&found["minimal"], input(found).lines().count()),
        (&false.into(), 3)
    );
    assert_eq!(place.read(found["saved"].as_str().unwrap()), input(found));
}

#[test]
fn a_saved_failure_is_a_test_for_run() {
    let place = Place::new();
    let wrong = submission("dicey-maze", "presentation_error/no_indent_after_wrap.c");
    let stress = format!("stress {wrong} -p dicey-maze --seed 1");
    for _ in 0..2 {
        place
            .judge(&format!("{stress} --save mine"))
            .exits(1)
            .says("no_indent_after_wrap.c -p mine` uses it");
    }
    assert_eq!(place.list("mine").len(), 3);
    place
        .judge(&format!("run {wrong} -p mine"))
        .exits(1)
        .says("presentation error on test failure-");

    place
        .judge(&format!("{stress} --save"))
        .exits(1)
        .says("no_indent_after_wrap.c -p dicey-maze` uses it");
    place.judge("gen -p dicey-maze").exits(0);
    let result = place
        .judge(&format!("run {wrong} -p dicey-maze --all --json"))
        .exits(1)
        .says("also using 1 test")
        .json();
    let tests = &result["submissions"][0]["tests"];
    assert!(
        each(tests, "name")
            .last()
            .unwrap()
            .starts_with("saved/failure-")
    );
    assert_eq!(each(tests, "verdict").last().unwrap(), "PE");
}

#[test]
fn shrink_wants_a_legal_failing_input_and_a_program_that_compiles() {
    let (place, right) = (Place::new(), submission("dicey-maze", "accepted/bfs.c"));
    place
        .write("two.in", TWO_MAZES)
        .write("cut.in", &TWO_MAZES[..20])
        .write("bad.c", "oops");
    place
        .judge(&format!("shrink {right} two.in -p dicey-maze"))
        .exits(0)
        .says("nothing to shrink");
    place
        .judge(&format!("shrink {right} cut.in -p dicey-maze"))
        .exits(2)
        .says("cut.in is not a legal input");
    assert_eq!(
        failure(&place, "shrink bad.c two.in -p dicey-maze")["verdict"],
        "CE"
    );
    let found = &place
        .judge("shrink two.in -p dicey-maze --json -- cat")
        .exits(1)
        .json()["failure"];
    assert_mentions(&found["replay"], "-p dicey-maze -- cat");
}
