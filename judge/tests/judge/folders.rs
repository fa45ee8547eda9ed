//! Folders of tests, `problem.toml`, and the shape of results.

mod links;
mod other_files;

use serde_json::json;

use crate::place::{ECHO, Place, SUM, each};

fn with_sum() -> Place {
    let place = Place::new();
    place.write_c("sum.c", SUM);
    place
}

#[test]
fn tests_run_in_natural_order() {
    let (place, numbers) = (with_sum(), ["1", "2", "10"]);
    for number in numbers {
        place.write_test(number, format!("{number} 0"), number);
    }
    assert_eq!(each(&place.expect("AC", "sum.c")["tests"], "name"), numbers);
}

#[test]
fn missing_tests_and_answers_are_errors_that_name_them() {
    let place = with_sum();
    place
        .judge("run sum.c")
        .exits(2)
        .says("found no tests in the current folder");
    place.write_test("1", "1 2", "3").write("tests/2.in", "1 1");
    let ran = place.judge("verify -p tests --json").exits(2);
    assert_eq!(ran.json()["version"], 1);
    ran.says("the input tests/2.in has no answer file; add 2.ans or 2.out");

    std::os::unix::fs::symlink("nowhere", place.path("tests/2.ans")).unwrap();
    place
        .judge("run sum.c -p tests")
        .exits(2)
        .says("cannot read tests/2.ans");
}

#[test]
fn the_problem_is_the_current_folder_by_default() {
    let place = with_sum();
    place
        .write("1.in", "1 2")
        .write("1.ans", "3")
        .write("2.ans", "4");
    place
        .judge("run sum.c")
        .exits(0)
        .says("1 test passed")
        .says("2.ans has no input file");
}

#[test]
fn the_verdict_is_the_first_failures_whatever_finishes_first() {
    let place = Place::new();
    let body = r#"int main(void) { int n; scanf("%d", &n); if (n == 2) { usleep(200000); n = 0; }
                  if (n == 3) abort(); printf("%d\n", n); }"#;
    place.write_c("a.c", body);
    for number in ["1", "2", "3", "4"] {
        place.write_test(number, number, number);
    }
    for workers in [1, 4] {
        let result = place.expect("WA", &format!("a.c -j{workers}"));
        assert_eq!(
            each(&result["tests"], "verdict"),
            ["AC", "WA", "SKIP", "SKIP"]
        );
        assert_eq!(
            (&result["score"], &result["max_score"]),
            (&json!(25), &json!(100))
        );
        let result = place.expect("WA", &format!("a.c -j{workers} --all"));
        assert_eq!(each(&result["tests"], "verdict"), ["AC", "WA", "RE", "AC"]);
        assert_eq!(result["score"], 50);
    }
}

#[test]
fn json_has_the_documented_fields_for_each_program() {
    let place = with_sum();
    place
        .write_test("1", "1 2", "3")
        .write_c("echo.c", ECHO)
        .write("bad.c", "int main( {");
    let document = place
        .judge("run sum.c echo.c bad.c -p tests --json")
        .exits(1)
        .json();
    assert_eq!(document["version"], 1);
    assert!(["namespaces", "landlock", "none"].contains(&document["sandbox"].as_str().unwrap()));
    assert_eq!(
        each(&document["submissions"], "verdict"),
        ["AC", "WA", "CE"]
    );
    let first = &document["submissions"][0];
    for (field, value) in [
        ("problem", "tests"),
        ("path", "sum.c"),
        ("language", "c"),
        ("message", ""),
    ] {
        assert_eq!(first[field], value);
    }
    assert_eq!(first["groups"], json!([]));
    for field in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(first["tests"][0][field].as_f64().unwrap() > 0.0, "{field}");
    }
    assert_eq!(document["submissions"][2]["score"], 0);
}

#[test]
fn problem_toml_sets_limits_and_groups_and_flags_override_it() {
    let place = Place::new();
    let settings = "\u{feff}name = 'Reals'\r\ntime_limit = '1500ms'\r\nmemory_limit = 32\r\n\
                    checker = 'float:0.1'\r\n[[group]]\r\nname = 'own'\r\ntests = ['hand/*.in']\r\n";
    place
        .write("tests/problem.toml", settings)
        .write_c("echo.c", ECHO);
    place
        .write_test("samples/1", "1.05", "1")
        .write_test("hand/x", "2", "2")
        .write_test("loose", "3", "3");
    let result = place.expect("AC", "echo.c");
    assert_eq!(
        each(&result["tests"], "name"),
        ["sample/1", "own/01", "loose"]
    );
    assert_eq!(each(&result["groups"], "name"), ["sample", "own"]);
    place.expect("WA", "echo.c --checker tokens");
    place
        .judge("show -p tests")
        .exits(0)
        .says("1.5 s of CPU time, 32 MiB of memory");
}

#[test]
fn a_mistake_in_problem_toml_gets_its_line_and_a_fix() {
    with_sum()
        .write("tests/problem.toml", "name = 'x'\ntime_limt = 1")
        .judge("run sum.c -p tests")
        .exits(2)
        .says("line 2: unknown key `time_limt`; did you mean `time_limit`?");
}

#[test]
fn bad_flags_are_usage_errors() {
    let place = with_sum();
    place.write_test("1", "1 2", "3");
    for (flags, complaint) in [
        ("sum.c --time-limit soon", "such as 1.5 or 500ms"),
        ("sum.c --memory-limit 0", "a size must be"),
        ("sum.c --time-factor pyhton=3", "did you mean `python`?"),
        ("sum.c --reads ../x", "with no folder"),
        ("sum.c --random 2", "has no generator"),
        ("sum.c --seed 1", "need --random"),
        ("sum.c --random 1 --seed 9007199254740992", "--seed"),
        ("absent.c", "cannot open absent.c"),
        ("tests/1.in", "cannot tell the language"),
        ("-- no-such-command", "there is no command no-such-command"),
        ("", "there is no program to judge"),
    ] {
        place
            .judge(&format!("run -p tests {flags}"))
            .exits(2)
            .says(complaint);
    }
}
