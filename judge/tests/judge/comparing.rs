//! Text as people save it, the checkers, and what a failure shows.

mod encodings;

use crate::place::{ECHO, Place, SUM, assert_mentions, utf16};

/// A place whose program prints `output`, exactly, for a test with this answer.
fn printing(output: impl AsRef<[u8]>, answer: &str) -> Place {
    let place = Place::new();
    let bytes: String = output
        .as_ref()
        .iter()
        .map(|byte| format!("\\{byte:03o}"))
        .collect();
    let body = format!(
        "int main(void) {{ write(1, \"{bytes}\", {}); }}",
        output.as_ref().len()
    );
    place.write_c("a.c", &body).write_test("1", "", answer);
    place
}

#[test]
fn line_ends_and_trailing_blanks_do_not_count() {
    let clean = "1 2\n3\n";
    for messy in [
        "1 2\r\n3\r\n",
        "1 2  \n3\t\n\n",
        "1 2\n3",
        "\u{feff}1 2\n3\n",
    ] {
        for place in [printing(messy, clean), printing(clean, messy)] {
            place.expect("AC", "a.c --checker tokens");
            place.expect("AC", "a.c --checker lines");
        }
        printing(messy, clean).expect("PE", "a.c --checker exact");
    }
}

#[test]
fn test_files_reach_the_program_clean_unless_exact_bytes_are_wanted() {
    let place = Place::new();
    place.write_c("echo.c", ECHO);
    let clean = "é 1\n2\n";
    let saved = [
        utf16("é 1\r\n2\r\n"),
        "\u{feff}é 1\n2\n".into(),
        "é 1\r\n2\r\n".into(),
        "é 1\r\n2\r\n\x1a".into(),
        "é 1\r2\r".into(),
    ];
    for bytes in saved {
        place
            .write_test("1", clean, &bytes)
            .expect("AC", "echo.c --checker exact");
        place
            .write_test("1", &bytes, clean)
            .expect("AC", "echo.c --checker exact");
        assert_ne!(
            place.run("echo.c --checker exact --exact-bytes")["verdict"],
            "AC"
        );
    }
    place.write(
        "tests/problem.toml",
        "name = 'Bytes'\nchecker = 'exact'\nexact_bytes = true",
    );
    place
        .write_test("1", "a\r\n", "a\r\n")
        .expect("AC", "echo.c");
    place.write_test("1", "a\r\n", "a\n").expect("PE", "echo.c");
}

#[test]
fn exact_takes_an_open_last_line_as_it_is() {
    printing("3", "3").expect("AC", "a.c --checker exact");
    printing("3\n", "3").expect("PE", "a.c --checker exact");
}

#[test]
fn large_test_files_are_cleaned_too() {
    let place = Place::new();
    let clean = "12345\n".repeat(400_000);
    let late_return = format!("{}\r\n", clean.trim_end());
    place.write_c("echo.c", ECHO);
    place
        .write_test("1", late_return, &clean)
        .write_test("2", &clean, utf16(&clean));
    place.expect("AC", "echo.c --checker exact");
}

#[test]
fn a_source_compiles_however_it_was_saved() {
    let place = Place::new();
    place.write_test("1", "1 2", "3");
    let source = format!("#include <stdio.h>\r\n{SUM}\r\n");
    for bytes in [
        utf16(&source),
        format!("\u{feff}{source}").into(),
        format!("{source}\x1a").into(),
    ] {
        place.write("a.c", bytes).expect("AC", "a.c");
    }
}

#[test]
fn broken_text_gets_a_verdict_and_a_readable_excerpt() {
    let place = printing(b"ab\xff\xfe\0c\n", "abc\n");
    place
        .judge("run a.c -p tests")
        .exits(1)
        .says(r"ab\xff\xfe\x00c");
    assert_mentions(&place.expect("WA", "a.c")["message"], r"ab\xff");

    // Excerpts and the ends of standard error are cut at byte counts that fall within characters.
    let wide = "骰".repeat(3000);
    let place = printing(format!("{wide}子"), &format!("{wide}骰"));
    place
        .judge("run a.c -p tests")
        .exits(1)
        .says("骰骰子")
        .never_says(r"\x");
    let chatter =
        r#"int main(void) { for (int i = 0; i < 50000; i++) fputs("骰", stderr); return 1; }"#;
    place
        .write_c("b.c", chatter)
        .judge("run b.c -p tests")
        .exits(1)
        .says("骰骰骰");
}

#[test]
fn escape_codes_are_shown_and_not_obeyed() {
    let place = Place::new();
    let body = r#"int main(void) { puts("\033[2Jx\u202e"); fputs("\033]0;title\a", stderr); }"#;
    place
        .write_c("a\x1b[31m.c", body)
        .write_test("\x1b[1m", "\x1b[5m", "x");
    // With colour forced, nothing is stripped on the way out.
    let ran = crate::place::Ran::of(
        place
            .command("run a\x1b[31m.c -p tests")
            .env("CLICOLOR_FORCE", "1"),
    );
    let ran = ran
        .exits(1)
        .says(r"\x1b[2Jx\u{202e}")
        .says(r"\x1b]0;title\x07");
    let ran = ran
        .says(r"a\x1b[31m.c")
        .says(r"test \x1b[1m")
        .says(r"\x1b[5m");
    ran.never_says("\x1b[2J")
        .never_says("\x1b]")
        .never_says("\x1b[5m");
}

#[test]
fn layout_counts_only_under_lines() {
    let place = printing("1\n2\n", "1 2\n");
    place.expect("AC", "a.c");
    let result = place.expect("PE", "a.c --checker lines");
    assert_mentions(
        &result["message"],
        "only white space differs: expected a blank, got a line break",
    );
}

#[test]
fn reals_need_the_float_checker() {
    let place = printing("2.0\n", "2\n");
    assert_mentions(&place.expect("WA", "a.c")["message"], "--checker float:");
    place.expect("AC", "a.c --checker float:1e-6");

    printing("1000000.5", "1000000").expect("AC", "a.c --checker float:1e-6");
    printing("0.000001", "0").expect("AC", "a.c --checker float:1e-6");
    printing("0.0000011", "0").expect("WA", "a.c --checker float:1e-6");
    for not_a_number in ["nan", "inf", "-inf", "1e999", "0x2"] {
        printing(not_a_number, "2").expect("WA", "a.c --checker float:1e300");
    }
    let off_by_one = printing("1000000001", "1000000000").expect("WA", "a.c");
    assert_eq!(
        off_by_one["message"],
        "line 1: expected `1000000000`, got `1000000001`"
    );
}

#[test]
fn letter_case_and_prompts_are_named() {
    let place = printing("Yes\n", "YES\n");
    assert_mentions(&place.expect("WA", "a.c")["message"], "--ignore-case");
    place.expect("AC", "a.c --ignore-case");
    for output in ["Enter n: 42\n", "Enter n:42\n", "Enter n:\n42\n"] {
        assert_mentions(
            &printing(output, "42\n").expect("WA", "a.c")["message"],
            "`Enter n:`; print no prompts",
        );
    }
    assert_mentions(
        &printing("12\n", "1 2\n").expect("WA", "a.c")["message"],
        "only white space differs",
    );
}

#[test]
fn a_failure_marks_the_token_and_keeps_the_files() {
    let place = Place::new();
    let body = r#"int main(void) { puts("1\n2\n3\n4 50 6\n7"); fputs("trace\n", stderr); }"#;
    place
        .write_c("a.c", body)
        .write_test("1", "the input\n".repeat(100), "1\n2\n3\n4 5 6\n7\n");
    let ran = place
        .judge("run a.c -p tests")
        .exits(1)
        .says("line 4: expected `5`, got `50`");
    let ran = ran
        .says("12 │ the input")
        .never_says("13 │")
        .says("standard error\n  trace");
    let ran = ran.says("  4 │ 4 5 6    4 │ 4 50 6\n        ^            ^^\n");
    let kept = ran
        .stdout
        .split("files: ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    assert_eq!(
        place.read(format!("{kept}/input.txt")),
        "the input\n".repeat(100)
    );
    assert_eq!(
        place.read(format!("{kept}/output.txt")),
        "1\n2\n3\n4 50 6\n7\n"
    );
    assert_eq!(place.read(format!("{kept}/stderr.txt")), "trace\n");
}

#[test]
fn a_difference_in_a_huge_output_takes_little_memory_and_one_screen() {
    let place = Place::new();
    let measure = r#"#include <sys/resource.h>
        #include <sys/wait.h>
        int main(int _, char **v) { int status; struct rusage used; if (!fork()) return execv(v[1], v + 1);
        wait4(-1, &status, 0, &used); fprintf(fopen("peak", "w"), "%ld", used.ru_maxrss); return WEXITSTATUS(status); }"#;
    place
        .write_c("measure.c", measure)
        .tool("cc", &["-w", "measure.c", "-o", "measure"]);
    for (piece, times) in [("123456789\n", 10_000_000), ("xxxxxxxxxx", 5_000_000)] {
        let body = format!(
            "int main(void) {{ for (int i = 0; i < {times}; i++) fputs_unlocked({piece:?}, stdout); puts(\"B\"); }}"
        );
        place
            .write_c("a.c", &body)
            .write_test("1", "", piece.repeat(times) + "A\n");
        place.tool("cc", &["-O2", "-w", "a.c", "-o", "a"]);
        let line = [
            crate::place::JUDGE,
            "run",
            "./a",
            "-p",
            "tests",
            "-j1",
            "--time-limit",
            "20",
        ];
        let ran = crate::place::Ran::of(place.start(place.path("measure")).args(line));
        let peak_kib: u64 = place.read("peak").parse().unwrap();
        assert!(peak_kib < 48 << 10, "{peak_kib} KiB");
        let ran = ran.exits(1).says("A`, got `").says("B`");
        assert!(
            ran.stdout.len() < 3000 && ran.stdout.lines().count() < 30,
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn diff_compares_two_files() {
    let place = Place::new();
    place
        .write("answer", "1 2\n")
        .write("same", utf16("1\r\n2"))
        .write("other", "1 3\n");
    place.judge("diff answer same").exits(0);
    assert_eq!(
        place
            .judge("diff answer same --checker lines --json")
            .exits(1)
            .json()["verdict"],
        "PE"
    );
    place
        .judge("diff answer other")
        .exits(1)
        .says("expected `2`, got `3`");
    place
        .judge("diff answer absent")
        .exits(2)
        .says("cannot read absent");
}
