//! `judge verify` passes a sound problem, and names each kind of fault in an unsound one.

mod legality;

use serde_json::Value;

use crate::dice::{PROBLEMS, TWO_MAZES};
use crate::place::{Place, SUM, assert_mentions};

const RIGHT: &str = include_str!("../../../problems/dicey-maze/submissions/accepted/bfs.c");
const WRONG: &str =
    include_str!("../../../problems/dicey-maze/submissions/wrong_answer/ten_to_a_line.c");
const TWO_ANSWERS: &str = "Here\n  (1,1),(1,2),(1,1)\nNowhere\n  No Solution Possible\n";

fn sound_problem() -> Place {
    let place = Place::new();
    place.write(
        "problem.toml",
        "name = 'Mine'\nmodel = 'dicey-maze'\n[[group]]\nname = 'mix'\ncount = 2",
    );
    place
        .write("samples/1.in", TWO_MAZES)
        .write("samples/1.ans", TWO_ANSWERS);
    place
        .write("submissions/accepted/right.c", RIGHT)
        .write("submissions/wrong_answer/folder/main.c", WRONG);
    place
}

/// The one check that fails, and its first fault.
fn only_fault(place: &Place) -> (String, Value) {
    let report = place.judge("verify --json").exits(1).json();
    let failed: Vec<&Value> = report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|c| c["passed"] == false)
        .collect();
    assert_eq!(failed.len(), 1, "{failed:#?}");
    (
        failed[0]["name"].as_str().unwrap().into(),
        failed[0]["faults"][0].clone(),
    )
}

#[test]
fn a_sound_problem_gets_a_matrix_and_a_time_limit() {
    let place = sound_problem();
    let ran = place
        .judge("verify")
        .exits(0)
        .says("· ··\n")
        .says("· WW\n")
        .says("a sample  b mix");
    ran.says("time limit: 500 ms suggested, 2 s now")
        .never_says("warning");
    let report = place.judge("verify --json").exits(0).json();
    let wrong = &report["submissions"][1];
    assert_eq!(
        (&wrong["expected"][0], &wrong["as_expected"]),
        (&"WA".into(), &true.into())
    );
}

#[test]
fn each_fault_fails_its_own_check() {
    let unfair = "Two\n1 3 1 2 1 2\n-1 -1 -1\nEND\n";
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Files, &str, &str); 5] = [
        (
            &[("x.in", unfair), ("x.ans", "Two\n  (1,2),(1,3),(1,2)\n")],
            "inputs",
            "x: line",
        ),
        (
            &[("x.in", TWO_MAZES), ("x.ans", TWO_ANSWERS)],
            "duplicates",
            "x has the same input as sample/1",
        ),
        (
            &[("submissions/accepted/no.c", WRONG)],
            "submissions",
            "no.c should get AC but gets WA on mix/01",
        ),
        (
            &[("submissions/wrong_answer/yes.c", RIGHT)],
            "submissions",
            "should get WA but gets AC on every test",
        ),
        (
            &[("submissions/wrong_answer/typo.c", "oops")],
            "submissions",
            "should get WA but gets CE",
        ),
    ];
    for (files, check, words) in cases {
        let place = sound_problem();
        for (name, text) in files {
            place.write(name, text);
        }
        let (name, fault) = only_fault(&place);
        assert_eq!(name, check);
        assert_mentions(&fault, words);
    }

    let place = sound_problem();
    std::fs::remove_dir_all(place.path("submissions")).unwrap();
    place.write("samples/1.ans", TWO_ANSWERS.replace("(1,2)", "(2,1)"));
    assert_eq!(only_fault(&place).0, "answers");

    let place = sound_problem();
    place.judge("gen").exits(0);
    place.write("problem.toml", place.read("problem.toml") + "\nseed = 1");
    assert_eq!(only_fault(&place).0, "stored");
}

#[test]
fn close_calls_and_gaps_are_named() {
    let place = Place::new();
    place
        .write("problem.toml", "name = 'Sum'\ntime_limit = 0.4")
        .write_test("1", "1 2", "3");
    let after = |seconds: f64| SUM.replace("long a", &format!("burn({seconds}); long a"));
    place.write_c("submissions/accepted/slow.c", &after(0.25));
    place.write_c("submissions/time_limit_exceeded/barely.c", &after(0.45));
    place.write_c("submissions/time_limit_exceeded/clearly.c", &after(5.0));
    place
        .write("submissions/accepted/a.cobol", "")
        .write_c("submissions/misc/a.c", SUM);
    let ran = place
        .judge("verify")
        .exits(0)
        .says("should be at least 1 s, but submissions/time_limit_exceeded/barely.c")
        .never_says("suggested");
    let ran = ran
        .says("slow.c takes")
        .says("barely.c takes")
        .never_says("clearly.c takes");
    ran.says("not checked: submissions/accepted/a.cobol")
        .says("not checked: submissions/misc/a.c")
        .says("4 things not checked");
}

#[test]
#[ignore = "needs the toolchains of all nine languages"]
fn lengthy_the_bundled_tests_reject_every_wrong_solution_and_accept_every_right_one() {
    for problem in PROBLEMS {
        let report = Place::new()
            .judge(&format!("verify -p {problem} --json"))
            .exits(0)
            .json();
        assert_eq!(report["not_checked"], serde_json::json!([]));
        let submissions = report["submissions"].as_array().unwrap();
        assert!(submissions.iter().filter(|s| s["verdict"] == "WA").count() >= 15);
    }
}
