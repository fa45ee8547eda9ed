//! Flags that a folder keeps in its `problem.toml`.

use crate::place::{Place, SUM};

#[test]
fn a_time_factor_holds_for_every_command_until_a_flag_replaces_it() {
    let place = Place::new();
    place
        .write_test("1", "", "3")
        .write(
            "tests/problem.toml",
            "time_limit = '100ms'\ntime_factor = { c = 30 }",
        )
        .write_c(
            "tests/submissions/accepted/a.c",
            "int main(void) { burn(0.2); puts(\"3\"); }",
        );
    place.expect("AC", "tests/submissions/accepted/a.c");
    place.expect("TLE", "tests/submissions/accepted/a.c --time-factor c=1");
    place.judge("verify -p tests").exits(0);
    for (text, complaint) in [
        (
            "time_factor = { c = 0 }",
            "line 1: time_factor: the factor must be",
        ),
        ("time_factor = { pyhton = 2 }", "did you mean `python`?"),
        ("process_limit = 0", "line 1: process_limit: it must be"),
        ("define = ['-O3']", "line 1: define: write it as"),
    ] {
        place
            .write("tests/problem.toml", text)
            .judge("verify -p tests")
            .exits(2)
            .says(complaint);
    }
}

#[test]
fn a_language_applies_only_to_the_sources_that_it_takes() {
    let place = Place::new();
    place
        .configure("[language.shell]\nextensions = ['sh']\nrun = ['sh', '{main}']")
        .write_test("1", "1 2", "3")
        .write("tests/problem.toml", "language = 'c23'");
    assert_eq!(
        place.write_c("a.c", SUM).expect("AC", "a.c")["language"],
        "c23"
    );
    assert_eq!(
        place.write("a.sh", "echo 3").expect("AC", "a.sh")["language"],
        "shell"
    );
}

#[test]
fn a_named_problems_file_is_never_changed_by_saving() {
    let place = Place::new();
    place
        .write("problem.toml", "name = 'Sum'\n")
        .write_c("sum.c", SUM)
        .write_c("a.c", "int main(void) {}");
    let line = "stress a.c --reference sum.c --spec 'a: 1..9, b: 1..9' --ignore-case --save";
    place
        .judge(line)
        .exits(1)
        .says("needs the same flags for ignore_case");
    assert_eq!(place.read("problem.toml"), "name = 'Sum'\n");
}
