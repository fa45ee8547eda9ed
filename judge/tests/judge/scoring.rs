//! Subtasks, and checkers that give part of a score.

use serde_json::{Value, json};

use crate::place::{ECHO, Place, assert_mentions, each};

/// Ends as the output's first number says, with the rest of its line on standard error.
pub const OBEDIENT: &str = r#"int main(int _, char **v) { int code; char words[99] = ""; fscanf(fopen(v[2], "r"), "%d %[^\n]", &code, words);
    fputs(words, stderr); return code; }"#;

pub fn scores(submission: &Value) -> Value {
    let groups = submission["groups"].as_array().unwrap().iter();
    groups.map(|group| group["score"].clone()).collect()
}

#[test]
fn a_testlib_checker_can_give_part_of_a_score() {
    let place = Place::new();
    place.write_c("a.c", ECHO).write_c("check.c", OBEDIENT);
    for (ending, verdict, score) in [
        ("7 points 0.25 nearly", "PC", json!(25)),
        ("7 points 60", "PC", json!(60)),
        ("7 points 1", "AC", json!(100)),
        ("7 points 0", "WA", json!(0)),
        ("1 partially correct (1) barely", "PC", json!(1)),
        ("0 partially correct (0)", "WA", json!(0)),
        ("1 syntax error in your formula", "WA", json!(0)),
        ("7 points 101", "JE", Value::Null),
        ("7 points -1", "JE", Value::Null),
        ("7 no number", "JE", Value::Null),
    ] {
        let result = place
            .write_test("1", ending, "")
            .expect(verdict, "a.c --checker check.c");
        assert_eq!(result["score"], score, "{ending}");
    }
}

pub fn subtasks(place: &Place) {
    let group = |name: &str, more: &str| {
        format!("[[group]]\nname = '{name}'\npoints = 20\ntests = ['{name}/*.in']\n{more}\n")
    };
    let groups = [
        group("all", ""),
        group("each", "scoring = 'each'"),
        group("min", "scoring = 'min'"),
        group("locked", "depends = ['min']"),
        group("free", ""),
    ];
    place.write(
        "tests/problem.toml",
        format!("name = 'Parts'\nchecker = 'check.c'\n{}", groups.concat()),
    );
    for name in ["all", "each", "min"] {
        place
            .write_test(&format!("{name}/1"), "7 points 0.5", "")
            .write_test(&format!("{name}/2"), "7 points 0.25", "");
    }
    place
        .write_test("locked/1", "0", "")
        .write_test("free/1", "0", "")
        .write_c("tests/check.c", OBEDIENT)
        .write_c("a.c", ECHO);
}

#[test]
fn each_kind_of_group_pays_in_its_own_way() {
    let place = Place::new();
    subtasks(&place);
    let result = place.expect("PC", "a.c");
    assert_eq!(
        (scores(&result), &result["score"]),
        (json!([0, 7.5, 5, 0, 20]), &json!(32.5))
    );
    assert_eq!(
        each(&result["groups"], "verdict"),
        ["PC", "PC", "PC", "SKIP", "AC"]
    );
    place
        .judge("run a.c -p tests")
        .exits(1)
        .says("7.5 / 20")
        .says("32.5 / 100");
}

#[test]
fn a_shared_test_is_run_once_and_counts_in_every_group() {
    let place = Place::in_tier("none");
    let log = place.path("runs");
    let groups = [
        ("first", "'a.in', 'b.in', 'c.in'"),
        ("second", "'a.in', 'c.in'"),
        ("third", "'c.in', 'b.in'"),
    ];
    let groups = groups.map(|(name, tests)| {
        format!("[[group]]\nname = '{name}'\npoints = 10\ntests = [{tests}]\n")
    });
    place
        .write("tests/problem.toml", format!("name = 'Shared'\n{}", groups.concat()))
        .write_test("a", "a", "a")
        .write_test("b", "b", "wrong")
        .write_test("c", "c", "c")
        .write_c("a.c", &format!(r#"int main(void) {{ int c = getchar(); putchar(c); fputc(c, fopen({log:?}, "a")); }}"#));
    let result = place.expect("WA", "a.c -j 1");
    assert_eq!(
        each(&result["tests"], "verdict"),
        ["AC", "WA", "SKIP", "AC", "AC", "AC", "WA"]
    );
    assert_eq!(
        (scores(&result), place.read("runs")),
        (json!([0, 10, 0]), "abc".into())
    );
    assert_mentions(&result["tests"][6]["message"], "expected `wrong`");
    place.judge("verify -p tests").exits(0);
}
