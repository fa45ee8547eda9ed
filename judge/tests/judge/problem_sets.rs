//! A setter's contest as a whole, and the keys of a problem that contests need.

use crate::place::{Place, SUM, each};

const SPEC: &str = "reference = 'submissions/accepted/sum.c'\nspec = 'a: 1..9, b: 1..9'\n";
const ZERO: &str = r#"int main(void) { puts("0"); }"#;

fn with_problems(names: &[&str]) -> Place {
    let place = Place::new();
    for name in names {
        place.write(
            format!("{name}/problem.toml"),
            format!("name = '{name}'\n{SPEC}"),
        );
        place.write_c(format!("{name}/submissions/accepted/sum.c"), SUM);
    }
    place
}

#[test]
fn gen_verify_and_harden_take_every_problem_and_an_error_in_one_stops_no_other() {
    let place = with_problems(&["p10", "p2"]);
    place
        .judge("gen")
        .exits(0)
        .says("p2/testcases: 10 tests")
        .says("p10/testcases");
    place.judge("gen --check").exits(0);
    let hardened = place.judge("harden --check --for 1s --json").json();
    assert_eq!(each(&hardened["problems"], "problem"), ["p2", "p10"]);
    assert!(hardened["problems"][1]["mutants"].as_u64() > Some(0));
    place
        .write("p1/problem.toml", "nme = 1")
        .write_c("p10/submissions/accepted/zero.c", ZERO);
    let table = place.judge("verify").exits(2).says("2 of 3 failed").stdout;
    let rows: Vec<Vec<&str>> = table
        .lines()
        .rev()
        .skip(1)
        .take(3)
        .map(|row| row.split_whitespace().collect())
        .collect();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| (row[1], row[row.len() - 1]))),
        [("p10", "failed"), ("p2", "passed"), ("p1", "error")]
    );
    assert_eq!(rows[1][..5], ["B", "p2", "10", "1", "c"]);
}

#[test]
fn the_contest_file_gives_the_order_and_settings_that_a_problem_may_replace() {
    let place = with_problems(&["c/a", "c/b", "c/spare"]);
    place
        .write("c/contest.toml", "\u{feff}name = 'Cup'\r\nproblems = ['b', 'a']\r\ntime_limit = 3\r\ndefine = ['PLUS=+']\r\n")
        .write("c/shared.h", "#define ADD(a, b) ((a) PLUS (b))\n")
        .write("c/a/problem.toml", format!("time_limit = 5\n{SPEC}"))
        .write_c("c/a/submissions/accepted/sum.c", &format!("#include \"shared.h\"\n{}", SUM.replace("a + b", "ADD(a, b)")));
    let report = place
        .judge("verify -p c --json")
        .exits(0)
        .says("spare is left out")
        .json();
    assert_eq!(
        (&report["contest"], each(&report["problems"], "label")),
        (&"Cup".into(), vec!["A".to_owned(), "B".into()])
    );
    assert_eq!(
        [0, 1].map(|at| report["problems"][at]["time_limit"].as_f64().unwrap()),
        [3.0, 5.0]
    );
    let within = crate::place::Ran::of(
        place
            .command("verify --json")
            .current_dir(place.path("c/b")),
    );
    assert_eq!(within.exits(0).json()["time_limit"], 3.0);
    for (text, words) in [
        ("problems = ['a', 'spar']", "did you mean `spare`"),
        ("problems = ['a', 'a']", "twice"),
        ("\ntime_limit = 'soon'", "c/contest.toml, line 2"),
    ] {
        place.write("c/contest.toml", text);
        place.judge("verify -p c").exits(2).says(words);
    }
}

#[test]
fn strict_fails_on_a_warning_and_on_what_was_not_checked() {
    let place = with_problems(&["p"]);
    place.judge("verify -p p --strict").exits(0);
    for (file, words) in [
        ("p/statement.md", "1 warning"),
        ("p/submissions/accepted/a.unknown", "1 thing not checked"),
    ] {
        place.write(file, "{{ c.max }}");
        place.judge("verify -p p").exits(0);
        place.judge("verify --strict").exits(1).says(words);
    }
}

#[test]
fn one_submission_is_verified_alone_with_its_verdicts_by_group() {
    let place = with_problems(&["p"]);
    let settings = |large: &str| {
        let groups = "[[group]]\nname = 'small'\nassert = 'a + b < 5'\ncount = 3\n[[group]]\nname = 'large'\n";
        format!(
            "{SPEC}{groups}[expect]\n'submissions/wrong_answer/cap.c' = {{ groups = {{ small = 'AC', large = {large} }} }}"
        )
    };
    place
        .write("p/problem.toml", settings("['TLE', 'WA']"))
        .write_c(
            "p/submissions/wrong_answer/cap.c",
            &SUM.replace("a + b", "(a + b) % 5"),
        )
        .write_c("p/submissions/accepted/bad.c", ZERO);
    for arguments in [
        "p/submissions/wrong_answer/cap.c",
        "cap.c -p p",
        "wrong_answer -p p --strict",
    ] {
        let report = place
            .judge(&format!("verify {arguments} --json"))
            .exits(0)
            .json();
        assert_eq!(
            each(&report["submissions"], "path"),
            ["submissions/wrong_answer/cap.c"]
        );
    }
    place
        .judge("verify p/submissions/accepted")
        .exits(1)
        .says("bad.c should get AC");
    place.judge("verify p").exits(2).says("-p p");
    for (large, code, words) in [
        ("'AC'", 1, "should get AC on group large"),
        ("'wrong'", 2, "not one of the verdicts"),
    ] {
        place.write("p/problem.toml", settings(large));
        place.judge("verify cap.c -p p").exits(code).says(words);
    }
}

#[test]
fn a_groups_assert_and_validator_bind_only_its_own_tests() {
    let place = with_problems(&["p"]);
    place
        .write("p/hand/1.in", "3 4\n")
        .write("p/samples/1.in", "9 9\n");
    place.write_c(
        "p/even.c",
        r#"int main(void) { int a; scanf("%d", &a); puts("odd"); return a % 2; }"#,
    );
    for (rule, code, words) in [
        ("assert = ['a < b', 'a*b > 9']", 0, "passed"),
        ("assert = 'a > b'", 1, "`a > b` must hold"),
        ("validator = 'even.c'", 1, "even.c refuses it: odd"),
    ] {
        place.write(
            "p/problem.toml",
            format!("{SPEC}[[group]]\nname = 'g'\ntests = ['hand/*.in']\n{rule}"),
        );
        place
            .judge("verify -p p")
            .exits(code)
            .says(words)
            .never_says("sample/1:");
    }
}

#[test]
fn the_reference_answers_a_sample_and_each_command_is_on_record() {
    let place = with_problems(&["p"]);
    place
        .write(
            "p/problem.toml",
            format!("{SPEC}[[group]]\nname = 'g'\nseed = 7\ngenerators = ['g.c {{seed}} \"a b\"']"),
        )
        .write("p/samples/1.in", "4 5\n")
        .write_c(
            "p/g.c",
            r#"int main(int n, char **v) { printf("%s 1\n", v[1]); }"#,
        );
    place
        .judge(&format!("gen -p {}", place.path("p").display()))
        .exits(0);
    assert_eq!(place.read("p/testcases/sample/1.ans"), "9\n");
    assert!(
        place
            .read("p/testcases/generated.toml")
            .ends_with("[commands]\n\"g/01\" = \"g.c 7 'a b'\"\n")
    );
    place
        .judge("show p/samples/1.in -p p")
        .exits(2)
        .says("--input")
        .never_says("-p");
}

#[test]
fn without_standard_input_a_program_must_open_the_file() {
    let place = with_problems(&["p"]);
    place
        .write("p/problem.toml", format!("{SPEC}reads = 'sum.in'\nstdin = false"))
        .write_c("p/submissions/accepted/sum.c", &SUM.replace("scanf(", "fscanf(fopen(\"sum.in\", \"r\"), "))
        .write_c("plain.c", r#"int main(void) { long a = 0, b = 0; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }"#);
    place.judge("verify -p p").exits(0);
    place
        .judge("run plain.c -p p")
        .exits(1)
        .says("standard input is empty in this problem; read the file sum.in");
    place.write("p/problem.toml", "stdin = false");
    place
        .judge("verify -p p")
        .exits(2)
        .says("name its file with `reads`");
}

#[test]
fn a_second_verify_runs_no_generator_validator_or_reference_until_one_changes() {
    let mut place = with_problems(&["p"]);
    place.set("TUMBLE_LOG", "tumble_sandbox=debug");
    place
        .write("p/problem.toml", "reference = 'r.c mark-r'\nvalidator = 'v.c mark-v'\n[[group]]\nname = 'g'\ngenerators = ['g.c mark-g']")
        .write_c("p/r.c", SUM)
        .write_c("p/v.c", "int main(void) {}")
        .write_c("p/g.c", r#"int main(void) { puts("1 2"); }"#);
    let ran = |code: i32| {
        let log = place.judge("verify -p p").exits(code).stderr;
        String::from_iter(
            ["g", "v", "r"]
                .into_iter()
                .filter(|role| log.contains(&format!("mark-{role}"))),
        )
    };
    assert_eq!([ran(0), ran(0)], ["gvr", ""]);
    place.judge("gen -p p").exits(0);
    assert_eq!(ran(0), "");
    place.write_c("p/r.c", ZERO);
    // A test that a program fails is always validated.
    assert_eq!(ran(1), "vr");
    place
        .write_c("p/r.c", SUM)
        .write_c("p/v.c", "int main(void) { return 1; }");
    assert!(ran(3).contains('v') && ran(3).contains('v'));
}

#[test]
fn every_template_passes_a_strict_verify() {
    let place = Place::new();
    for line in ["new a", "new b --checker", "new c --interactive"] {
        place.judge(line).exits(0);
    }
    place.judge("verify --strict").exits(0).says("3 problems");
}
