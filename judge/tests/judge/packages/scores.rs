//! Groups and graders.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::{FINAL, QUICK, package};
use crate::place::{ECHO, Place, assert_mentions, each};
use crate::scoring::scores;

/// Accepts, and writes the output's second word to the file that its first names.
const SCORER: &str = r#"int main(int _, char **v) { char name[99], score[99], path[199]; if (scanf("%s %s", name, score) != 2) return 42;
    sprintf(path, "%s%s.txt", v[3], name); fputs(score, fopen(path, "w")); return 42; }"#;

/// `a.c` fails the sample and the second group.
pub fn olympiad() -> Place {
    let tests = [
        ("sample/1", "0", "no"),
        ("secret/g1/1", "1", "1"),
        ("secret/g2/0", "2", "no"),
        ("secret/g3/2", "3", "3"),
    ];
    let place = package(&format!("{QUICK}type: scoring"), &tests);
    place
        .write(
            "tests/data/testdata.yaml",
            "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        )
        .write(
            "tests/data/sample/testdata.yaml",
            "range: 0 0\naccept_score: 0\ngrader_flags: first_error",
        )
        .write(
            "tests/data/secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted",
        );
    for (group, points) in [("g1", 20), ("g2", 30), ("g3", 50)] {
        let settings = format!(
            "on_reject: break\ngrader_flags: min\naccept_score: {points}\nrange: 0 {points}"
        );
        place.write(format!("tests/data/secret/{group}/testdata.yaml"), settings);
    }
    for name in ["g2/1.in", "g2/1.ans", "g3/1.in", "g3/1.ans"] {
        symlink(
            format!("../g1/{}", &name[3..]),
            place.path(format!("tests/data/secret/{name}")),
        )
        .unwrap();
    }
    place
}

#[test]
fn legacy_graders_accept_a_partial_solution_with_a_lower_score() {
    let place = olympiad();
    let result = place.expect("AC", "a.c");
    assert_eq!(
        (&result["score"], &result["max_score"], scores(&result)),
        (&json!(70), &json!(100), json!([0, 20, 0, 50]))
    );
    assert_eq!(
        each(&result["tests"], "verdict"),
        ["WA", "AC", "WA", "SKIP", "AC", "AC"]
    );
    assert_eq!(place.expect("AC", "a.c --all")["score"], 70);
    place
        .judge("run a.c -p tests")
        .exits(0)
        .says("70 / 100")
        .says("wrong answer on test sample/1");
    assert_eq!(
        place
            .write_c("b.c", "int main(void) { abort(); }")
            .expect("RE", "b.c")["score"],
        0
    );
    assert_eq!(
        place.write("b.c", "oops").expect("CE", "b.c")["max_score"],
        100
    );

    place
        .write_c("tests/submissions/partially_accepted/a.c", ECHO)
        .judge("verify -p tests")
        .exits(0);
    place
        .write_c("tests/submissions/accepted/a.c", ECHO)
        .judge("verify -p tests")
        .exits(1)
        .says("accepted/a.c should get AC on secret but gets WA");
    place
        .write_c("tests/submissions/wrong_answer/a.c", ECHO)
        .judge("verify -p tests")
        .exits(1)
        .says("wrong_answer/a.c should get WA but gets AC");
}

#[test]
fn the_default_graders_flags_and_range_count() {
    let place = package(
        &format!("{QUICK}type: scoring"),
        &[
            ("secret/1", "1", "1"),
            ("secret/2", "2", "no"),
            ("secret/3", "x", "x"),
        ],
    );
    place.write_c(
        "a.c",
        r#"int main(void) { int c = getchar(); assert(c != 'x'); putchar(c); }"#,
    );
    for (settings, verdict, score) in [
        ("", "WA", json!(0)),
        ("on_reject: continue", "RE", json!(0)),
        (
            "on_reject: continue\ngrader_flags: first_error",
            "WA",
            json!(0),
        ),
        (
            "on_reject: continue\ngrader_flags: min always_accept avg\naccept_score: 8\nreject_score: -1",
            "AC",
            json!(2),
        ),
        (
            "on_reject: continue\ngrader_flags: always_accept\nreject_score: -1",
            "AC",
            json!(-1),
        ),
        (
            "grader_flags: always_accept\naccept_score: 5\nrange: 0 4",
            "JE",
            json!(null),
        ),
    ] {
        assert_eq!(
            place
                .write("tests/data/secret/testdata.yaml", settings)
                .expect(verdict, "a.c")["score"],
            score,
            "{settings}"
        );
    }
}

#[test]
fn a_custom_grader_gets_the_validators_scores() {
    let place = package(
        &format!("{QUICK}type: scoring\nvalidation: custom score"),
        &[("secret/1", "score 2.5", ""), ("secret/2", "score 4", "")],
    );
    let product = r#"int main(int _, char **v) { double all = atof(v[1]), one; while (scanf(" AC %lf", &one) == 1) all *= one; printf("AC %f\n", all); }"#;
    place
        .write_c("tests/output_validators/scorer.c", SCORER)
        .write_c("tests/graders/product.c", product)
        .write(
            "tests/data/secret/testdata.yaml",
            "grading: custom\ngrader_flags: '3'",
        );
    let result = place.expect("AC", "a.c");
    assert_eq!(
        (&result["score"], &result["max_score"]),
        (&json!(30), &json!(null))
    );
    assert_mentions(
        &place
            .write_c("tests/graders/product.c", ECHO)
            .expect("JE", "a.c")["message"],
        "the grader printed",
    );
    assert_mentions(
        &place
            .write("tests/data/secret/2.in", "")
            .expect("JE", "a.c")["message"],
        "no score.txt",
    );
}

#[test]
fn groups_of_2025_09_aggregate_and_require_each_other() {
    let tests = [
        ("sample/1", "score 999", ""),
        ("secret/a/1", "", ""),
        ("secret/b/1", "score_multiplier 0.5", ""),
        ("secret/b/deep/2", "score 3", ""),
        ("secret/c/1", "score_multiplier 0.5", ""),
        ("secret/c/2", "", ""),
    ];
    let place = package(&format!("{FINAL}{QUICK}type: scoring"), &tests);
    place
        .write_c("tests/output_validator/scorer.c", SCORER)
        .write("tests/data/secret/a/test_group.yaml", "max_score: 10")
        .write(
            "tests/data/secret/b/test_group.yaml",
            "max_score: 40\nscore_aggregation: sum",
        )
        .write(
            "tests/data/secret/c/test_group.yaml",
            "max_score: 50\nscore_aggregation: min\nrequire_pass: [sample, secret/a]",
        );
    let result = place.expect("AC", "a.c");
    assert_eq!(
        (&result["score"], &result["max_score"], scores(&result)),
        (&json!(48), &json!(100), json!([0, 10, 13, 25]))
    );
    place.write_c("b.c", "int main(void) { int c = getchar(); assert(c != EOF); do putchar(c); while ((c = getchar()) != EOF); }");
    assert_eq!(scores(&place.expect("RE", "b.c")), json!([0, 0, 13, 0]));
    assert_eq!(
        place
            .write(
                "tests/data/secret/test_group.yaml",
                "score_aggregation: min"
            )
            .expect("AC", "a.c")["score"],
        10
    );

    for (test, output, words) in [
        ("b/1", "score 21", "worth 20"),
        ("b/1", "score_multiplier 2", "from 0 to 1"),
        ("a/1", "score 1", "does not take"),
    ] {
        assert_mentions(
            &place
                .write(format!("tests/data/secret/{test}.in"), output)
                .expect("JE", "a.c")["message"],
            words,
        );
    }
    let unbounded = package(
        &format!("{FINAL}{QUICK}type: scoring"),
        &[("secret/1", "score 1e6", "")],
    );
    unbounded
        .write_c("tests/output_validator/scorer.c", SCORER)
        .write("tests/data/secret/test_group.yaml", "max_score: unbounded");
    assert_eq!(unbounded.expect("AC", "a.c")["score"], 1_000_000);
    unbounded
        .write("tests/data/secret/1.in", "score -5")
        .expect("JE", "a.c");
    place
        .write("tests/data/secret/a/test_group.yaml", "args: []")
        .judge("run a.c -p tests")
        .exits(2)
        .says("needs a `max_score`");
}

#[test]
fn the_drafts_two_ways_of_scoring_are_read() {
    let place = olympiad();
    place.write(
        "tests/problem.yaml",
        format!("problem_format_version: 2023-07-draft\n{QUICK}type: scoring"),
    );
    assert_eq!(place.expect("AC", "a.c")["score"], 70);
    let place = package(
        &format!("{FINAL}{QUICK}type: scoring"),
        &[("secret/a/1", "1", "1"), ("secret/b/1", "1", "2")],
    );
    for (group, points) in [("a", 30), ("b", 70)] {
        place.write(
            format!("tests/data/secret/{group}/testdata.yaml"),
            format!("scoring: {{score: {points}, aggregation: min}}"),
        );
    }
    assert_eq!(place.expect("WA", "a.c")["score"], 30);
}
