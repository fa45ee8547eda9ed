//! Programs and files as beginners hand them in, and the feedback that they get.

use serde_json::json;

use super::class::{Class, WRONG_ON_NEGATIVES};
use crate::place::{Place, SUM};

/// Grades each program, and its variant in which `+` is `-`.
fn verdicts(programs: &[(&str, &str)], flags: &str) -> Vec<String> {
    let place = Place::for_class();
    for (name, text) in programs {
        place.write(format!("class/{name}"), text).write(
            format!("class/wrong-{name}"),
            text.replace("a + b", "a - b"),
        );
    }
    let results = place.grade(&format!("class -p sum {flags}"));
    let verdict = |name: String| {
        results.of(name.split('.').next().unwrap())["verdict"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    Vec::from_iter(
        programs
            .iter()
            .map(|(name, _)| verdict(name.to_string()) + " " + &verdict(format!("wrong-{name}"))),
    )
}

#[test]
fn habits_from_windows_are_tolerated_on_request_and_wrong_stays_wrong() {
    let programs = [
        (
            "void.c",
            "#include <stdio.h>\nvoid main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", a + b); return; }",
        ),
        (
            "conio.c",
            "#include <stdio.h>\n#include <conio.h>\nint main() { int a, b; clrscr(); scanf(\"%d%d\", &a, &b); printf(\"%d\", a + b); while (_getch() != 13); }",
        ),
        (
            "studio.c",
            "#include \"stdafx.h\"\n#include <Windows.h>\nint _tmain(int n, _TCHAR *v[]) { char t[20], u[20]; __int64 a, b;\n\
             scanf_s(\"%[^ ]%*c%I64d\", t, 20, &b); strcpy_s(u, 20, t); sscanf_s(u, \"%lld\", &a); printf_s(\"%I64d\", a + b); Sleep(9000); }",
        ),
        (
            "exits.c",
            "#include <stdio.h>\n#include <stdlib.h>\nvoid main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", a + b); exit(1); }",
        ),
    ];
    assert_eq!(
        verdicts(&programs, "--lenient"),
        ["AC WA", "AC WA", "AC WA", "RE RE"]
    );
    assert_eq!(verdicts(&programs[1..3], ""), ["CE CE", "CE CE"]);
}

#[test]
#[ignore = "needs g++, Python and Java"]
fn a_closing_read_is_tolerated_on_request_and_a_crash_is_not() {
    let sum = "a, b = map(int, input().split())\nprint(a + b)\n";
    let (waits, crashes) = (
        format!("{sum}input('\\nPress Enter')"),
        format!("{sum}int('x')"),
    );
    let programs = [
        ("waits.py", &waits[..]),
        ("crashes.py", &crashes),
        (
            "early.py",
            "a = int(input().split()[0])\nb = int(input())\nprint(a + b)",
        ),
        (
            "Waits2.java",
            "public class Waits2 { public static void main(String[] v) { var s = new java.util.Scanner(System.in);\nlong a = s.nextLong(), b = s.nextLong(); System.out.println(a + b); s.nextLine(); s.nextLine(); } }",
        ),
        (
            "studio.cpp",
            "#include \"pch.h\"\n#include <iostream>\n#include <conio.h>\nvoid main() { int a, b; scanf_s(\"%d%d\", &a, &b); std::cout << a + b; system(\"pause\"); getch(); }",
        ),
    ];
    assert_eq!(
        verdicts(&programs, "--lenient"),
        ["AC WA", "RE RE", "RE RE", "AC WA", "AC WA"]
    );
    assert_eq!(verdicts(&programs[..1], ""), ["RE RE"]);
}

#[test]
fn the_numbers_checker_ignores_prompts() {
    let chatty = "#include <stdio.h>\nint main() { int a, b; printf(\"Enter num1 and num2: \"); scanf(\"%d%d\", &a, &b); printf(\"The sum is %d.\", a + b); }";
    assert_eq!(verdicts(&[("a.c", chatty)], "--checker numbers"), ["AC WA"]);
    assert_eq!(verdicts(&[("a.c", chatty)], ""), ["WA WA"]);
}

#[test]
fn leftovers_and_unit_tests_are_passed_over_and_other_forms_are_read() {
    let place = Place::for_class();
    let notebook =
        json!({ "cells": [{ "cell_type": "code", "source": ["print(3)"] }] }).to_string();
    for (name, text) in [
        ("a/sum/main.py", "print(3)"),
        ("a/sum/tempCodeRunnerFile.py", "print(a)"),
        ("b/solution.py", "print(3)"),
        ("b/check.py", "import unittest, solution"),
        ("b/test_more.py", "assert 1"),
        ("c/test.py", "print(3)"),
        ("d/sum.py.txt", "print(3)"),
        ("e/sum.ipynb", &notebook),
        ("e/scratch.py", "print(4)"),
        ("f/sum.ipynb", &notebook),
        ("f/sum.py", "print(4)"),
        ("g/sum.ipynb", "{\n{"),
        ("h.py.txt", "print(3)"),
        (
            "j/own.py",
            "import unittest, util\nprint(util.add(input()))",
        ),
        ("j/util.py", ""),
        ("i/sum/sum.py", "print(4)"),
        ("i/sum/sum_FIXED.py", "print(3)"),
    ] {
        place.write(format!("class/{name}"), text);
    }
    assert_eq!(
        place.matches("class -p sum --match sum=sum_FIXED.py"),
        [
            "a sum: class/a/sum/main.py",
            "b sum: class/b/solution.py",
            "c sum: class/c/test.py",
            "d sum: class/d/sum.py.txt",
            "e sum: class/e/sum.ipynb",
            "f sum: class/f/sum.py",
            "g sum: sum.ipynb is damaged at line 2, or not a notebook",
            "h sum: class/h.py.txt",
            "i sum: class/i/sum/sum_FIXED.py",
            "j sum: several programs could be meant (own.py, util.py); name one as `file` in an assignment file",
        ]
    );
}

#[test]
#[ignore = "needs tar and 7z"]
fn archives_from_real_tools_are_opened() {
    let place = Place::for_class();
    place
        .write_c("work/Übung/sum.c.txt", SUM)
        .write("class/.keep", "");
    for (tool, arguments) in [
        ("tar", "czf class/ann.tar.gz work"),
        ("7z", "a class/bob.7z work"),
        ("7z", "a -psecret class/cy.7z work"),
        ("7z", "a -m0=PPMd class/di.7z work"),
        ("tar", "czf class.tgz class"),
    ] {
        place
            .tool(tool, &Vec::from_iter(arguments.split(' ')))
            .exits(0);
    }
    let results = place.grade("class.tgz -p sum");
    assert_eq!(
        results.rows(),
        ["ann AC 100", "bob AC 100", "cy MISSING 0", "di MISSING 0"]
    );
    crate::place::assert_mentions(&results.of("cy")["note"], "password");
}

#[test]
fn feedback_has_only_what_a_student_can_act_on() {
    let place = Place::for_class();
    place
        .write("word/sample/1.in", "x")
        .write("word/sample/1.ans", "yes")
        .write_c("class/case/word.c", r#"int main(void) { puts("Yes"); }"#)
        .write_c(
            "class/file/word.c",
            r#"int main(void) { fputs("yes", fopen("out.txt", "w")); }"#,
        )
        .write("class/conio/word.c", "#include <conio.h>")
        .write("class/rar/word.rar", "Rar!")
        .write_c("class/two/word.c", SUM)
        .write_c("class/two/word (1).c", WRONG_ON_NEGATIVES);
    // The second grading has only stored results.
    for _ in 0..2 {
        place.grade("class -p word");
        for (name, wanted) in [
            ("case", "Only letter case differs; match the letter case"),
            ("file", "print to standard output instead."),
            ("conio", "conio.h exists only on Windows"),
            (
                "rar",
                "Your work could not be judged: word.rar is a kind of archive that cannot be opened; hand in a zip",
            ),
            ("two", "hand in only one."),
        ] {
            let page = place.read(format!("results/feedback/{name}.html"));
            let text = page.split_once("<main>").unwrap().1;
            assert!(text.contains(wanted), "{text}");
            assert!(
                ["--ig", "--wr", "unpack", "assignment file", "no submission"]
                    .iter()
                    .all(|word| !text.contains(word)),
                "{text}"
            );
        }
        assert!(
            place
                .read("results/details/case.html")
                .contains("--ignore-case")
        );
    }
}

#[test]
fn the_board_marks_the_wrong_move_and_labels_the_right_route() {
    let place = Place::for_class();
    for (route, on_board, in_words) in [
        (
            "(2,1),(1,1),(1,2),(1,3)",
            "│ 1 → 2 ✗ 5 │",
            "3: from (1,2) to (1,3)",
        ),
        ("(2,1),(2,0)", "│[1✗← 4", "1: from (2,1) to (2,0)"),
    ] {
        place.write_c(
            "mine.c",
            &format!(r#"int main(void) {{ puts("RING\n  {route}"); }}"#),
        );
        (place.judge("grade mine.c --single -p dicey-maze").exits(0))
            .says(on_board)
            .says(&format!("right route: ↑→↓←\n      ✗ wrong move {in_words}"));
    }
}
