//! Runs whose output nothing checks, standard error, and the debugger.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::place::{Place, Ran, SUM, assert_mentions, each};

const NOISY: &str = r#"int main(void) { long a, b; scanf("%ld %ld", &a, &b); fprintf(stderr, "a is %ld\n", a);
    if (a == 9) abort();
    printf("%ld\n", a + b); }"#;

fn with_input(mut command: std::process::Command, input: &str) -> Ran {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn an_input_is_run_under_the_limits_and_its_output_is_shown() {
    let place = Place::new();
    place
        .write_c("a.c", NOISY)
        .write("mine.txt", "\u{feff}1 2\r\n");
    let ran = place
        .judge("run a.c --input mine.txt")
        .exits(0)
        .says("a is 1")
        .says("not checked");
    assert_eq!(ran.stdout, "3\n");
    let result = with_input(place.command("run a.c --input - --json"), "4 4")
        .exits(0)
        .json();
    assert_eq!(
        (&result["output"], &result["stderr"]),
        (&json!("8\n"), &json!("a is 4\n"))
    );
    assert!(result["cpu_ms"].as_f64().unwrap() > 0.0 && result["memory_kib"].as_u64().unwrap() > 0);
    assert_eq!(result["submissions"][0]["verdict"], "SKIP");
    with_input(place.command("run a.c --input -"), "9 1")
        .exits(1)
        .says("run-time error on standard input")
        .says("a is 9");
    place
        .write("problem.toml", "time_limit = '100ms'")
        .write_c("slow.c", "int main(void) { burn(1); }");
    place
        .judge("run slow.c --input mine.txt")
        .exits(1)
        .says("over 100 ms");
}

#[test]
fn a_kept_input_gets_the_references_answer_and_never_the_programs_own() {
    let place = Place::new();
    place
        .write_c("a.c", &SUM.replace("a + b", "a * b"))
        .write_c("sum.c", SUM)
        .write("mine", "1 2\n");
    place
        .judge("run a.c --input mine --save")
        .exits(0)
        .says("write its answer in");
    assert_eq!(place.list("testcases/saved").len(), 1);
    place
        .judge("run a.c")
        .exits(2)
        .says("nothing was checked")
        .never_says("passed");
    place.write("problem.toml", "reference = 'sum.c'");
    place
        .judge("run a.c --input mine --save")
        .exits(0)
        .says("with its answer");
    place
        .write("problem.toml", "")
        .judge("run a.c")
        .exits(1)
        .says("expected `3`, got `2`");
}

#[test]
fn an_input_without_an_answer_blocks_nothing_and_never_passes_unchecked() {
    let place = Place::new();
    place
        .write_c("a.c", NOISY)
        .write_test("2", "1 2", "3")
        .write("tests/1.in", "20 22");
    let ran = place
        .judge("run a.c -p tests")
        .exits(0)
        .says("1 test passed, and 1 input not checked");
    ran.says("1 has no answer file").says("42").says("a is 20");
    let result = place.expect("AC", "a.c");
    assert_eq!(
        (
            each(&result["tests"], "name"),
            &result["unanswered"][0]["verdict"]
        ),
        (vec!["2".into()], &Value::Null)
    );
    place.write("tests/1.in", "9 9").expect("RE", "a.c");

    let check = r#"int main(int n, char **files) { long a, b, c; fscanf(fopen(files[1], "r"), "%ld %ld", &a, &b);
        return fscanf(fopen(files[2], "r"), "%ld", &c) != 1 || c != a + b; }"#;
    place.write_c("check.c", check).write("tests/1.in", "20 22");
    assert_eq!(
        each(
            &place.expect("AC", "a.c --checker check.c")["tests"],
            "name"
        ),
        ["2", "1"]
    );
    place
        .write_c("three.c", "int main(void) { puts(\"3\"); }")
        .expect("WA", "three.c --checker check.c");
}

#[test]
fn verbose_shows_standard_error_on_a_passed_test() {
    let place = Place::new();
    place.write_c("a.c", NOISY).write_test("1", "1 2", "3");
    place
        .judge("run a.c -p tests")
        .exits(0)
        .never_says("a is 1");
    place
        .judge("run a.c -p tests -v")
        .exits(0)
        .says("standard error on 1")
        .says("a is 1");
    assert_mentions(
        &place.expect("AC", "a.c -v")["tests"][0]["stderr"],
        "a is 1",
    );
}

#[test]
fn hints_fit_the_problems_own_files_and_an_unended_last_line() {
    let place = Place::new();
    let files = r#"int main(void) { freopen("add.in", "r", stdin); freopen("add.out", "w", stdout); puts("3"); }"#;
    place.write_c("a.c", files).write_test("1", "1 2\n", "3");
    let message = &place.expect("WA", "a.c --reads sum.in --writes sum.out")["message"];
    assert_mentions(
        message,
        "open add.in, but the problem's input is in sum.in; it wrote the file add.out, but",
    );
    place
        .write_script(
            "a.sh",
            "#!/bin/sh\ns=0; while read x; do s=$((s + x)); done; echo $s",
        )
        .write_test("1", "1\n2", "3");
    assert_mentions(
        &place.expect("WA", "./a.sh")["message"],
        "has no line break",
    );
}

#[test]
#[ignore = "needs gdb, Python and Java"]
fn a_failure_prints_a_command_that_opens_it_in_a_debugger() {
    let place = Place::new();
    let java = "class A { public static void main(String[] words) {\nint a = new java.util.Scanner(System.in).nextInt();\nif (a == 9) throw new Error(); } }";
    place
        .write("tests/1.in", "9 1\n")
        .write("tests/1.ans", "10\n")
        .write("lib/nine.h", "#define NINE 9");
    place
        .write_c(
            "s/it's.c",
            &format!("#include \"../lib/nine.h\"\n{}", NOISY.replace('9', "NINE")),
        )
        .write(
            "a.py",
            "a, b = map(int, open(0).read().split())\nassert a != 9",
        )
        .write("A.java", java);
    for (program, commands, sign) in [
        (
            "\"s/it's.c\"",
            "frame function main\nprint a + b\n",
            "$1 = 10",
        ),
        ("a.py", "continue\np a + b\n", "(Pdb) 10"),
        ("A.java", "exit\n", "Initializing jdb"),
    ] {
        let report = place
            .judge(&format!("run {program} -p tests"))
            .exits(1)
            .stdout;
        let line = report
            .lines()
            .find_map(|line| line.trim().strip_prefix("debug: "))
            .unwrap();
        let mut shell = place.start("timeout");
        shell.args(["60", "sh", "-c", line]);
        with_input(shell, commands).says(sign);
    }
}
