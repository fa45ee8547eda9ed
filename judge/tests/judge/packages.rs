//! ICPC packages. Each test builds the smallest package that shows the behaviour.

mod expectations;
mod languages;
pub mod scores;
mod validators;

use crate::place::{ECHO, Place, Ran, assert_mentions, each};

pub const FINAL: &str = "problem_format_version: 2025-09\n";
pub const QUICK: &str = "limits:\n  time_limit: 0.2\n";

/// The package is the folder `tests`, and `a.c` prints its input.
pub fn package(settings: &str, tests: &[(&str, &str, &str)]) -> Place {
    let place = Place::new();
    place
        .write("tests/problem.yaml", settings)
        .write_c("a.c", ECHO);
    for (name, input, answer) in tests {
        place.write_test(&format!("data/{name}"), input, answer);
    }
    place
}

#[test]
fn the_default_validator_takes_its_flags_to_the_letter() {
    for (flags, output, answer, verdict) in [
        ("", "yes\n\n1", "YES 1\n", "AC"),
        ("", "1.0", "1", "WA"),
        ("case_sensitive", "yes", "YES", "WA"),
        ("space_change_sensitive", "a b", "a b\n", "WA"),
        ("space_change_sensitive", "A b\n", "a b\n", "AC"),
        ("float_relative_tolerance 0.1", "0.001", "0", "WA"),
        ("float_relative_tolerance 0.1", "109", "100", "AC"),
        ("float_absolute_tolerance 0.1", "101", "100", "WA"),
        ("float_tolerance 1e-2", "0.001 1001 INF", "0 1e3 inf", "AC"),
        ("float_tolerance 1", "nan", "1", "WA"),
        ("float_tolerance 9 float_tolerance 0", "0x10", "16", "AC"),
        ("float_tolerance", "1", "1", "JE"),
        ("sloppy", "1", "1", "JE"),
    ] {
        package(
            &format!("{QUICK}validator_flags: {flags}"),
            &[("secret/1", output, answer)],
        )
        .expect(verdict, "a.c");
    }
}

#[test]
fn arguments_and_files_are_handed_down_to_each_test() {
    let place = package(
        &format!("{FINAL}{QUICK}"),
        &[
            ("secret/1", "", "1.05 data"),
            ("secret/2", "", "2 DATA"),
            ("secret/3", "", "1.05 data"),
        ],
    );
    place
        .write("tests/data/secret/test_group.yaml", "args: ['1']\noutput_validator_args: [float_tolerance, 0.1]")
        .write("tests/data/secret/2.yaml", "args: ['2']")
        .write("tests/data/secret/3.yaml", "output_validator_args: []")
        .write_c("a.c", r#"int main(int _, char **v) { char word[9]; fscanf(fopen("in/x.in", "r"), "%s", word); printf("%s %s", v[1], word); }"#);
    for test in 1..=3 {
        place.write(format!("tests/data/secret/{test}.files/in/x.in"), "data");
    }
    assert_eq!(
        each(&place.expect("WA", "a.c")["tests"], "verdict"),
        ["AC", "AC", "WA"]
    );
}

#[test]
fn the_time_limit_is_the_packages_or_else_ten_seconds() {
    let place = package("limits: {memory: 100}", &[("secret/1", "1", "1")]);
    let limit = || place.judge("run a.c -p tests --json").exits(0).json()["time_limit"].clone();
    assert_eq!(limit(), 10.0);
    place.write("tests/.timelimit", "1.5\r\n");
    assert_eq!(limit(), 1.5);
}

#[test]
fn a_missing_time_limit_is_inferred_from_the_slowest_right_solution() {
    for (settings, limit) in [
        ("limits: {time_multiplier: 11}".into(), 2.0),
        (
            format!(
                "{FINAL}limits: {{time_resolution: 0.75, time_multipliers: {{ac_to_time_limit: 8}}}}"
            ),
            1.5,
        ),
    ] {
        let place = package(&settings, &[("secret/1", "1", "1")]);
        place
            .write_c("tests/submissions/accepted/fast.c", ECHO)
            .write_c(
                "tests/submissions/accepted/slow.c",
                r#"int main(void) { burn(0.1); puts("1"); }"#,
            );
        for command in ["verify", "run a.c"] {
            let ran = place
                .judge(&format!("{command} -p tests --json"))
                .exits(0)
                .says("inferred from submissions/accepted/slow.c");
            assert_eq!(ran.json()["time_limit"], limit);
        }
        place
            .judge("run a.c -p tests --time-limit 1")
            .exits(0)
            .never_says("inferred");
    }
}

#[test]
fn included_files_join_every_submission_and_win_a_clash() {
    let place = package(&format!("{FINAL}{QUICK}"), &[("secret/1", "", "6 x")]);
    place
        .write_c("tests/include/c/main.c", r#"int twice(int); int main(void) { printf("%d %c", twice(3), fgetc(fopen("data.txt", "r"))); }"#)
        .write("tests/include/c/data.txt", "x")
        .write("tests/include/default/data.txt", "y")
        .write("a.c", "int twice(int n) { return 2 * n; }")
        .write("tests/submissions/accepted/two/main.c", "not C")
        .write("tests/submissions/accepted/two/twice.c", "#include \"two.h\"\nint twice(int n) { return TWO * n; }")
        .write("tests/submissions/accepted/two/two.h", "#define TWO 2")
        .expect("AC", "a.c");
    assert_eq!(
        each(
            &place.judge("verify -p tests --json").exits(0).json()["submissions"],
            "verdict"
        ),
        ["AC"]
    );
}

#[test]
#[ignore = "needs Python and Java"]
fn a_driver_or_an_entry_point_starts_a_program_of_several_files() {
    let place = package(
        &format!("{FINAL}limits: {{time_limit: 5}}"),
        &[("secret/1", "", "6")],
    );
    let java = |class: &str, number| {
        format!(
            "public class {class} {{ public static void main(String[] a) {{ System.out.println({number}); }} }}"
        )
    };
    place
        .write(
            "tests/submissions/submissions.yaml",
            "accepted/py: {entrypoint: z.py}\naccepted/java: {entrypoint: Z}",
        )
        .write("tests/submissions/accepted/py/a.py", "six = 6")
        .write(
            "tests/submissions/accepted/py/z.py",
            "import a; print(a.six)",
        )
        .write("tests/submissions/accepted/java/Main.java", java("Main", 5))
        .write("tests/submissions/accepted/java/Z.java", java("Z", 6));
    assert_eq!(
        each(
            &place.judge("verify -p tests --json").exits(0).json()["submissions"],
            "verdict"
        ),
        ["AC", "AC"]
    );
    place
        .write(
            "tests/include/python3/main.py",
            "import solution; print(solution.six)",
        )
        .write("solution.py", "six = 6")
        .expect("AC", "solution.py");
}

#[test]
fn a_packages_rules_of_admission_and_output_hold() {
    let noisy = "int main(void) { static char noise[MIB + 1]; fwrite(noise, 1, MIB + 1, stderr); puts(\"1\"); }";
    for (settings, program, verdict) in [
        (
            "languages: [cpp, java]\nlimits: {time_limit: 1}",
            ECHO,
            "CE",
        ),
        ("limits: {time_limit: 1, code: 1}", ECHO, "CE"),
        ("limits: {time_limit: 1, output: 1}", noisy, "OLE"),
        ("limits: {time_limit: 1, output: 2}", noisy, "AC"),
    ] {
        package(&format!("{FINAL}{settings}"), &[("secret/1", "1", "1")])
            .write_c("a.c", program)
            .expect(verdict, "a.c");
    }
}

#[test]
#[ignore = "needs both sandbox tiers"]
fn files_can_be_written_only_where_the_package_allows_it() {
    for place in Place::in_real_tiers() {
        place.write_c(
            "a.c",
            r#"int main(void) { puts(fopen("x", "w") ? "1" : "0"); }"#,
        );
        for (allowed, answer) in [("false", "0"), ("true", "1")] {
            place.write(
                "tests/problem.yaml",
                format!("{FINAL}{QUICK}allow_file_writing: {allowed}"),
            );
            place
                .write_test("data/secret/1", "1", answer)
                .write_test("data/secret/2", "2", answer)
                .expect("AC", "a.c -j 1");
        }
    }
}

#[test]
fn what_is_not_supported_is_named_and_does_not_stop_the_rest() {
    let place = package(
        &format!("{FINAL}{QUICK}novelty: 1"),
        &[("secret/1", "1", "1")],
    );
    place
        .configure("[language.checktestdata]\nrun = ['no-such-ctd', '{main}']\n[language.viva]\nrun = ['no-such-viva', '{main}']")
        .write("tests/input_validators/a.ctd", "INT(1,1)")
        .write("tests/input_validators/b.viva", "<n>")
        .write("tests/static_validator/run", "")
        .write("tests/submissions/accepted/a.apl", "")
        .write_c("tests/submissions/accepted/a.c", ECHO);
    let report = place.judge("verify -p tests --json").exits(0).json();
    assert_eq!(each(&report["submissions"], "verdict"), ["AC"]);
    for (at, words) in ["`novelty`", "static_validator", "a.ctd", "b.viva", "a.apl"]
        .iter()
        .enumerate()
    {
        assert_mentions(&report["not_checked"][at], words);
    }
    place
        .judge("run a.c -p tests")
        .exits(0)
        .says("not checked: static_validator");
}

#[test]
fn a_package_without_the_validator_it_needs_gives_no_verdict() {
    let place = package(
        &format!("{QUICK}validation: custom"),
        &[("secret/1", "1", "1")],
    );
    place
        .write_c("tests/submissions/accepted/a.c", ECHO)
        .judge("run a.c -p tests")
        .exits(2)
        .says("custom output validator");
    place
        .judge("verify -p tests")
        .exits(0)
        .says("not checked: 1 example submission");
    place.expect("AC", "a.c --checker tokens");
    place
        .write("tests/problem.yaml", QUICK)
        .write("tests/domjudge-problem.ini", "special_compare = 'theirs'");
    place
        .judge("run a.c -p tests")
        .exits(2)
        .says("special_compare");
    place
        .write("tests/problem.yaml", "type: submit-answer")
        .judge("run a.c -p tests")
        .exits(2)
        .says("submit-answer");
}

#[test]
fn a_mistake_in_a_package_is_named() {
    package("limits: {memory: lots}", &[("secret/1", "1", "1")])
        .judge("run a.c -p tests")
        .exits(2)
        .says("tests/problem.yaml: limits: `memory` is `lots`");
}

#[test]
fn stress_takes_the_reference_and_validator_from_the_package() {
    let place = package(
        &format!("{QUICK}validator_flags: float_tolerance 0.5"),
        &[("secret/1", "1", "1")],
    );
    place
        .write_c("tests/submissions/accepted/echo.c", ECHO)
        .write_c(
            "a.c",
            r#"int main(void) { int n; scanf("%d", &n); printf("%.1f", n > 40 ? 0 : n + 0.1); }"#,
        );
    let ran = place
        .judge("stress a.c -p tests --spec 'n: 1..99' --json --save")
        .exits(1);
    assert_eq!(ran.json()["failure"]["input"], "41\n");
    let line = "stress a.c -p tests --spec 'n: 1..99' --save";
    place
        .judge(line)
        .exits(1)
        .says("saved: testcases/tests/saved/failure-")
        .says("`judge run a.c -p tests` uses it");
    place
        .judge("run a.c -p tests")
        .exits(1)
        .says("also using 1 test of your own")
        .says("wrong answer on test saved/failure-");
    let near = r#"int main(void) { int n; scanf("%d", &n); printf("%.1f", n + 0.1); }"#;
    let result = place.write_c("near.c", near).expect("AC", "near.c");
    assert_eq!(each(&result["tests"], "verdict"), ["AC", "AC"]);
    place.judge("verify -p tests").never_says("of your own");
    place
        .judge(&format!("{line} elsewhere"))
        .says("lacks the package's limits and checker");
    let settings = place.read("tests/problem.yaml");
    place
        .write("tests/problem.yaml", format!("name: Namesake\n{settings}"))
        .expect("AC", "a.c");
    let mut from_inside = place.command(&line.replace("a.c -p tests", "../a.c"));
    Ran::of(from_inside.current_dir(place.path("tests")))
        .exits(2)
        .says("--save DIR");
    assert_eq!(place.list("tests"), ["data", "problem.yaml", "submissions"]);
}
