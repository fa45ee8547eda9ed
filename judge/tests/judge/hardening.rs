//! `judge harden`: the score, the tests that it adds, and the commands that then use them.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::place::{Place, assert_mentions, each};

/// Prints the sum of the positive numbers, or -1 if there are none.
const RIGHT: &str = r#"#include <stdio.h>
int main(void) {
    int n, x;
    long sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        if (x > 0) sum += x;
    }
    printf("%ld\n", sum ? sum : -1);
}
"#;
const SPEC: &str = "n: 1..50; a[n]: -1e9..1e9";
const ACCEPTED: &str = "p/submissions/accepted/a.c";

/// A problem whose only test is a sample.
fn weak(settings: &str) -> Place {
    let place = Place::new();
    let settings = format!("name = 'Sum'\nspec = '{SPEC}'\n{settings}");
    place
        .write("p/problem.toml", settings)
        .write(ACCEPTED, RIGHT);
    place
        .write("p/samples/1.in", "2\n3 4\n")
        .write("p/samples/1.ans", "7\n");
    place
}

fn harden(place: &Place, flags: &str, code: i32) -> Value {
    place
        .judge(&format!("harden -p p --json {flags}"))
        .exits(code)
        .json()
}

fn judged(place: &Place, program: &str) -> Value {
    place.judge(&format!("run {program} -p p --json")).json()["submissions"][0].take()
}

fn number(report: &Value, field: &str) -> usize {
    report[field].as_u64().unwrap() as usize
}

fn inputs(place: &Place, report: &Value) -> Vec<String> {
    each(&report["added"], "input")
        .iter()
        .map(|file| place.read(file))
        .collect()
}

#[test]
fn weak_tests_are_measured_then_hardened_and_a_second_run_adds_nothing() {
    let place = weak("");
    let overflow = RIGHT.replace("long sum", "int sum").replace("%ld", "%d");
    place.write("p/submissions/wrong_answer/overflow.c", overflow);
    place.judge("verify -p p").exits(1);

    let check = harden(&place, "--check", 1);
    assert_eq!(
        (&check["killed"], &check["added"]),
        (&check["killed_before"], &json!([]))
    );
    let survivors = check["survivors"].as_array().unwrap();
    let survivor = |after: &str| survivors.iter().find(|one| one["after"] == after).unwrap();
    let narrow = json!({
        "path": "submissions/accepted/a.c", "line": 4, "before": "long sum = 0;",
        "after": "int sum = 0;", "slip": "a narrower type", "exposed": true,
    });
    assert_eq!(*survivor("int sum = 0;"), narrow);
    assert_eq!(survivor("if (x >= 0) sum += x;")["exposed"], false);
    assert!(!place.path("p/hardened").exists());

    let first = harden(&place, "", 0);
    let left = each(&first["survivors"], "after");
    assert_eq!(left, ["if (x >= 0) sum += x;"], "{first}");
    assert_eq!(number(&first, "killed") + 1, number(&first, "mutants"));
    assert!(number(&first, "killed_before") < number(&first, "killed"));
    let (added, why) = (
        inputs(&place, &first),
        each(&first["added"], "why").join("; "),
    );
    let is_for_variety = |why: &&String| why.starts_with("is ");
    let reasons = each(&first["added"], "why");
    let needed = added.len() - reasons.iter().filter(is_for_variety).count();
    assert!((2..=15).contains(&needed) && added.len() < 34, "{first}");
    assert!(added.iter().any(|input| input.starts_with("50\n")));
    assert!(
        why.contains("rejects submissions/wrong_answer/overflow.c"),
        "{why}"
    );
    assert!(
        place
            .read("p/hardened/hardened.toml")
            .contains("overflow.c")
    );
    let verified = place
        .judge("verify -p p")
        .exits(0)
        .never_says("no test reaches");
    verified.says(&format!("{} tests", added.len() + 1));
    assert_eq!(
        judged(&place, "p/submissions/wrong_answer/overflow.c")["verdict"],
        "WA"
    );

    let files = (
        place.list("p/hardened"),
        place.read("p/hardened/hardened.toml"),
    );
    let second = harden(&place, "", 0);
    assert_eq!(
        (&second["added"], &second["killed_before"]),
        (&json!([]), &first["killed"])
    );
    assert_eq!(
        files,
        (
            place.list("p/hardened"),
            place.read("p/hardened/hardened.toml")
        )
    );
    let report = place.judge("harden -p p --check").exits(0);
    report
        .says("a.c:8  if (x [->-]{+>=+} 0) sum += x;")
        .says("may be right programs")
        .says("(100%)");
}

#[test]
fn a_problem_with_many_tests_gets_only_what_they_lack() {
    let place = weak("");
    for n in 2..=40 {
        place.write(format!("p/samples/{n}.in"), format!("1\n{n}\n"));
        place.write(format!("p/samples/{n}.ans"), format!("{n}\n"));
    }
    let report = harden(&place, "", 0);
    let why = each(&report["added"], "why");
    assert!((2..=10).contains(&why.len()), "{report}");
    assert!(!why.iter().any(|why| why.starts_with("is ")), "{report}");
}

#[test]
fn a_test_joins_the_groups_whose_rules_it_meets_and_follows_the_reference() {
    let groups = "reference = 'submissions/accepted/a.c'\n\
        [[group]]\nname = 'unstated'\npoints = 10\ntests = ['hand.in']\n\
        [[group]]\nname = 'small'\npoints = 30\nset = { n = '1..3' }\ntests = ['hand.in']\n\
        [[group]]\nname = 'big'\npoints = 60\nset = { n = '1..50' }\ntests = ['hand.in']\n";
    let place = weak(groups);
    place
        .write("p/hand.in", "2\n1 1\n")
        .judge("gen -p p")
        .exits(0);
    let report = harden(&place, "", 0);
    assert_mentions(
        &report["not_checked"][0],
        "no new tests, since their own rules are not stated",
    );
    let added = report["added"]
        .as_array()
        .unwrap()
        .iter()
        .zip(inputs(&place, &report));
    let mut counts = Vec::new();
    for (test, input) in added {
        let count: u32 = input.lines().next().unwrap().parse().unwrap();
        let groups = if count <= 3 {
            json!(["small", "big"])
        } else {
            json!(["big"])
        };
        assert_eq!(test["groups"], groups, "{input}");
        counts.push(count);
    }
    assert!(counts.contains(&3) && counts.contains(&50), "{counts:?}");
    place.judge("gen -p p --check").exits(0);
    place
        .judge("verify -p p")
        .exits(0)
        .never_says("no test of the group");
    place.write("class/ann/p.c", RIGHT.replace("i < n", "i < n && i < 9"));
    place.judge("grade class -p p").exits(0);
    assert!(place.read("results/results.csv").contains("ann,ann,40,"));

    place.write(ACCEPTED, RIGHT.replace("-1);", "-2);"));
    assert_eq!(judged(&place, ACCEPTED)["verdict"], "AC");
    place.judge("gen -p p").exits(0);
    let answers = each(&report["added"], "input").into_iter();
    let answers: Vec<_> = answers
        .map(|file| place.read(file.replace(".in", ".ans")))
        .collect();
    assert!(answers.contains(&"-2\n".into()) && !answers.contains(&"-1\n".into()));
}

#[test]
fn a_last_subtask_whose_rule_is_only_in_the_statement_keeps_its_meaning() {
    let place = weak(
        "reference = 'submissions/accepted/a.c'\n\
        [[group]]\nname = 'any'\npoints = 70\ntests = ['any.in']\n\
        [[group]]\nname = 'positive'\npoints = 30\ntests = ['positive.in']\n",
    );
    place
        .write("p/any.in", "2\n-1 2\n")
        .write("p/positive.in", "2\n1 2\n");
    place.write("positive.c", RIGHT.replace("if (x > 0) ", ""));
    place
        .judge("harden -p p")
        .exits(0)
        .says("no group, so no points")
        .says(": any, positive");
    assert_eq!(judged(&place, "positive.c")["score"], 30.0);
}

#[test]
fn an_accepted_program_that_fails_is_reported_first_and_shrunk() {
    let place = weak("");
    let other = "p/submissions/accepted/b.c";
    place.write(other, RIGHT.replace("x > 0", "x > 0 && i != 4"));
    let report = place.judge("harden -p p").exits(1);
    let start = "WA submissions/accepted/b.c: this accepted program fails a legal input";
    assert!(report.stdout.starts_with(start), "{report:?}");
    assert_eq!(judged(&place, other)["verdict"], "AC");
    let again = harden(&place, "", 1);
    assert_eq!(again["added"], json!([]));
    let input = again["accepted_failures"][0]["input"].as_str().unwrap();
    assert_eq!(input, "5\n0 0 0 0 1\n");
}

#[test]
fn a_packages_tests_are_written_beside_it_and_join_its_groups() {
    let place = Place::new();
    let validator = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int count, char **words) { int n, x;
            if (scanf("%d", &n) != 1 || n < 1 || n > atoi(words[1])) return 43;
            while (n--) if (scanf("%d", &x) != 1 || x < -100 || x > 100) return 43;
            return scanf("%d", &x) == EOF ? 42 : 43; }"#;
    place
        .write("p/problem.yaml", "name: Sum\ntype: scoring\n")
        .write("p/.timelimit", "1\n");
    place
        .write("p/input_validators/v.c", validator)
        .write(ACCEPTED, RIGHT);
    place.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample accept_if_any_accepted\n",
    );
    for (folder, most, points, input) in [
        ("sample", 20, 0, "2\n3 4"),
        ("secret/g1", 3, 30, "3\n1 2 4"),
        ("secret/g2", 20, 70, "4\n1 1 2 3"),
    ] {
        let settings = format!(
            "input_validator_flags: '{most}'\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n"
        );
        place.write(format!("p/data/{folder}/testdata.yaml"), settings);
        place.write(format!("p/data/{folder}/1.in"), format!("{input}\n"));
        place.write(format!("p/data/{folder}/1.ans"), "7\n");
    }
    place.write("few.c", RIGHT.replace("i < n", "i < n && i < 4"));
    assert_eq!(judged(&place, "few.c")["score"], 100.0);
    let before = place.list("p");

    let report = harden(&place, "", 0);
    assert_mentions(&report["guessed_spec"], "-100..100");
    assert_mentions(&report["added"][0]["input"], "testcases/p/hardened/");
    assert_eq!(place.list("p"), before);
    assert_eq!(judged(&place, "few.c")["score"], 30.0);
    assert_eq!(judged(&place, ACCEPTED)["score"], 100.0);
    place
        .judge("verify -p p")
        .exits(0)
        .says("hardened tests from testcases/p/hardened");

    place.write("p/problem.yaml", "name: Another\ntype: scoring\n");
    assert_eq!(judged(&place, "few.c")["score"], 100.0);
    place
        .judge("harden -p p")
        .exits(2)
        .says("were made for another problem, `Sum`");

    // Two packages without titles are told apart by their first tests.
    std::fs::remove_dir_all(place.path("testcases")).unwrap();
    place.write("p/problem.yaml", "type: scoring\n");
    harden(&place, "", 0);
    assert_eq!(judged(&place, "few.c")["score"], 30.0);
    place.write("p/data/sample/1.in", "2\n4 3\n");
    assert_eq!(judged(&place, "few.c")["score"], 100.0);
}

#[test]
fn a_source_that_cannot_be_parsed_is_named_and_the_other_searches_run() {
    let place = weak("");
    let macros = "#include <stdio.h>\n#define BEGIN {\n#define END }\n";
    let body = r#"int main(void) BEGIN long n, x, s = 0; scanf("%ld", &n);
        while (n--) BEGIN scanf("%ld", &x); s += x; END printf("%ld\n", s); END"#;
    place.write(ACCEPTED, format!("{macros}{body}\n"));
    let report = harden(&place, "", 0);
    assert_mentions(
        &report["not_checked"][0],
        "submissions/accepted/a.c: the code near line",
    );
    assert!(
        each(&report["added"], "why")
            .join("")
            .contains("the largest answer")
    );
}

#[test]
fn without_rules_for_the_input_it_only_measures_and_without_a_program_it_says_so() {
    let place = weak("");
    place.write("p/problem.toml", "name = 'Sum'\n");
    place
        .judge("harden -p p")
        .exits(0)
        .says("nothing says which inputs are legal");
    assert!(!place.path("p/hardened").exists());
    place.write(ACCEPTED, RIGHT.replace("x > 0", "x > 3"));
    place
        .judge("harden -p p")
        .exits(2)
        .says("a.c gets WA on sample/1, so mend that first");
}

#[test]
fn a_damaged_record_is_named_and_a_deleted_test_is_forgotten() {
    let place = weak("");
    let record = "format = 1\n[[test]]\nname = 'gone'\n[[test]]\nname = 'kept'\ngroups = ['old']\n";
    place.write(
        "p/hardened/hardened.toml",
        format!("\u{feff}{}", record.replace('\n', "\r\n")),
    );
    place
        .write("p/hardened/kept.in", "1\r\n5\r\n")
        .write("p/hardened/kept.ans", "5\r\n");
    let verified = place.judge("verify -p p").exits(0).says("2 tests");
    verified.says("puts the test kept in old, which is no longer a group");
    for (old, new, message) in [
        ("'gone'", "'../x'", "may hold only letters"),
        ("groups", "group", "did you mean `groups`"),
        ("= 1", "= 2", "from a newer Tumble"),
        ("= 1", "=", "hardened.toml, line 1"),
    ] {
        place.write("p/hardened/hardened.toml", record.replace(old, new));
        place.judge("verify -p p").exits(2).says(message);
    }
}

#[test]
fn what_was_found_is_kept_after_ctrl_c() {
    use std::io::{BufRead, BufReader};
    let place = weak("");
    // No input exposes this, so the search goes on until it is stopped.
    place.write("p/submissions/wrong_answer/right.c", RIGHT);
    let mut command = place.command("harden -p p --for 1m");
    command.env("TUMBLE_LOG", "tumble_hunt=debug");
    let mut judge = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(judge.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("a batch of inputs ended")));
    let id = rustix::process::Pid::from_child(&judge);
    rustix::process::kill_process(id, rustix::process::Signal::INT).unwrap();
    log.count();
    let output = judge.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains("has kept the tests found so far"));
    place.write(
        "narrow.c",
        RIGHT.replace("long sum", "int sum").replace("%ld", "%d"),
    );
    assert_eq!(judged(&place, "narrow.c")["verdict"], "WA");
    assert!(!place.read("p/hardened/hardened.toml").contains("[search]"));
}

#[test]
#[ignore = "needs g++, Python and Java"]
fn programs_in_cpp_python_and_java_are_mutated() {
    let cpp = "#include <cstdio>\n#define rep(i, a, b) for (int i = a; i < (b); ++i)\nint main() {\nint n, x, s = 0; scanf(\"%d\", &n);\n\
        rep(i, 0, n) { scanf(\"%d\", &x);\nif (x % 2) s++; }\nprintf(\"%d\\n\", s); }\n";
    let python =
        "input()\ns = 0\nfor x in input().split():\n    if int(x) % 2:\n        s += 1\nprint(s)\n";
    let java = "public class A { public static void main(String[] a) {\njava.util.Scanner in = new java.util.Scanner(System.in);\n\
        int s = 0, n = in.nextInt();\nwhile (n-- > 0)\nif (in.nextInt() % 2 != 0) s++;\nSystem.out.println(s); } }\n";
    let place = Place::new();
    place.write(
        "p/problem.toml",
        "name = 'Odd'\nspec = 'n: 1..3; a[n]: 1..2'\n",
    );
    place
        .write("p/samples/1.in", "2\n1 1\n")
        .write("p/samples/1.ans", "2\n");
    for (name, text) in [("a.cpp", cpp), ("a.py", python), ("A.java", java)] {
        place.write(format!("p/submissions/accepted/{name}"), text);
    }
    let report = harden(&place, "--check --for 10m", 1);
    let exposed = report["survivors"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|one| one["exposed"] == true);
    let changes = each(&exposed.cloned().collect(), "after");
    for wanted in ["if (x) s++; }", "if int(x):", "if (in.nextInt() != 0) s++;"] {
        assert!(changes.iter().any(|change| change == wanted), "{report}");
    }
}
