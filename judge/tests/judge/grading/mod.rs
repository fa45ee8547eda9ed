//! `judge grade`: who gets which row, and what is run again.

mod beginners;
pub mod class;
mod copying;
mod gathering;
mod identities;
mod matching;
mod policy;
mod resuming;
mod rosters;
mod storing;
mod uploading;

use class::{Class, NEVER_COMPILES, WRONG_ON_NEGATIVES};

use crate::host::restricted;
use crate::place::{JUDGE, Place, Ran, SUM, assert_mentions};

#[test]
fn everyone_gets_a_row_and_one_bad_submission_stops_nobody() {
    let place = Place::for_class();
    place
        .write_c("class/right/sum.c", SUM)
        .write_c("class/wrong/sum.c", WRONG_ON_NEGATIVES)
        .write_c("class/crash/sum.c", "int main(void) { abort(); }")
        .write_c("class/slow/sum.c", "int main(void) { burn(9); }")
        .write("class/broken/sum.c", NEVER_COMPILES)
        .write("class/binary/sum.c", "\x7fELF\0\0")
        .write("class/huge/sum.c", vec![b' '; 9 << 20])
        .write("class/bad-zip.zip", "PK\x03\x04 and no more")
        .write("class/empty/.keep", "");
    let results = place.grade("class -p sum --time-limit 0.1");
    assert_eq!(
        results.rows(),
        [
            "bad-zip MISSING 0",
            "binary MISSING 0",
            "broken CE 0",
            "crash RE 0",
            "empty MISSING 0",
            "huge MISSING 0",
            "right AC 100",
            "slow TLE 0",
            "wrong WA 75"
        ]
    );
    for (name, reason) in [
        ("bad-zip", "bad-zip.zip is cut off"),
        ("binary", "compiled program"),
        ("broken", "undeclared"),
        ("empty", "nothing was sent"),
        ("huge", "8 MiB"),
    ] {
        assert_mentions(&results.of(name)["message"], reason);
    }
    assert_eq!(results.of("right")["path"], "class/right/sum.c");
    assert_eq!(
        results.0,
        serde_json::from_str::<serde_json::Value>(&place.read("results/results.json")).unwrap()
    );
}

#[test]
fn a_judge_error_has_no_score_and_is_tried_again() {
    let place = Place::for_class();
    let checker = r#"int main(int n, char **files) { long got = 0, wanted;
        fscanf(fopen(files[2], "r"), "%ld", &got); fscanf(fopen(files[3], "r"), "%ld", &wanted);
        if (got == 7) abort(); return got != wanted; }"#;
    place
        .write_c("check.c", checker)
        .write_c("class/right.c", SUM)
        .write_c("class/unlucky.c", r#"int main(void) { puts("7"); }"#)
        .write("class/exotic.zz", "")
        .configure("[language.zz]\nextensions = ['zz']\nrun = ['no-such-tool', '{main}']");
    for _ in 0..2 {
        let ran = place.judge("grade class -p sum --checker check.c").exits(3);
        ran.says("the judge failed on 2 submissions")
            .says("no-such-tool");
        assert_eq!(
            place.results().rows(),
            ["exotic JE null", "right AC 100", "unlucky JE null"]
        );
        assert!(
            place
                .read("results/results.csv")
                .contains("unlucky,unlucky,,,JE,")
        );
    }
    let remembered: i64 = place.query("SELECT count(*) FROM runs WHERE verdict = 'JE'");
    assert_eq!(remembered, 0);
}

#[test]
fn the_last_slow_program_spreads_over_the_idle_workers() {
    let place = Place::for_class();
    let [other_ended, last_began] = ["other-ended", "last-began"].map(|name| place.path(name));
    let with = |steps: String| SUM.replace("printf", &format!("{steps} printf"));
    let quick = with(format!("if (b == 5) creat({other_ended:?}, 0600);"));
    // It passes its third test only if the fourth runs beside that.
    let slow = with(format!(
        "while (access({other_ended:?}, F_OK)) usleep(9000);
         if (b < 5) usleep(500000);
         if (b == 5) creat({last_began:?}, 0600);
         while (b == 9 && access({last_began:?}, F_OK)) usleep(9000);"
    ));
    place
        .write_c("class/quick.c", &quick)
        .write_c("class/slow.c", &slow);
    let results = place.grade("class -p sum -j2 --time-limit 5");
    assert_eq!(results.rows(), ["quick AC 100", "slow AC 100"]);
    assert_eq!(results.tests_run(), 8);
}

#[test]
fn an_imported_interactive_problem_shows_its_dialogue_to_the_teacher_only() {
    let place = Place::in_tier("none");
    let interactor = r#"#include <stdio.h>
        int main(int n, char **files) { long a, got = 0; fscanf(fopen(files[1], "r"), "%ld", &a);
        printf("%ld\n", a); fflush(stdout); scanf("%ld", &got); return got == 2 * a ? 42 : 43; }"#;
    let package = class::zipped(&[
        ("problem.yaml", b"validation: custom interactive\n"),
        ("output_validators/ask/ask.c", interactor.as_bytes()),
        ("data/sample/1.in", b"2\n"),
        ("data/sample/1.ans", b""),
        ("data/secret/1.in", b"840004\n"),
        ("data/secret/1.ans", b""),
    ]);
    let program = |reply| {
        format!(r#"int main(void) {{ long a; scanf("%ld", &a); printf("%ld\n", {reply}); }}"#)
    };
    place
        .write("twice.zip", package)
        .write_c("class/right/Twice.c", &program("a + a"))
        .write_c("class/wrong/twice.c", &program("a * a"));
    assert_eq!(
        place.grade("class -p twice.zip").rows(),
        ["right AC 100", "wrong WA 50"]
    );
    assert!(place.read("results/details/wrong.html").contains("840004"));
    assert!(!place.read("results/feedback/wrong.html").contains("840004"));
}

#[test]
#[ignore = "needs `script`, for a terminal"]
fn progress_tells_the_time_left() {
    let place = Place::for_class();
    place.write_c(
        "class/a.c",
        &SUM.replace("printf", "usleep(600000); printf"),
    );
    let line = format!(
        "{} grade class -p sum -j1 --sandbox none",
        shlex::try_quote(JUDGE).unwrap()
    );
    let ran = Ran::of(
        place
            .start("script")
            .args(["-qec", &line, "/dev/null"])
            .env("TERM", "xterm"),
    );
    ran.exits(0)
        .says("graded 0 of 1 program, about ")
        .says(" s left");
}

#[test]
fn groups_pay_their_points() {
    let place = Place::for_class();
    let settings = "name = 'Sum'\n[[group]]\nname = 'easy'\npoints = 30\ntests = ['secret/1.in']\n\
        [[group]]\nname = 'hard'\npoints = 12.5\ntests = ['secret/[23].in']";
    place
        .write("sum/problem.toml", settings)
        .write_c("class/right.c", SUM)
        .write_c("class/wrong.c", WRONG_ON_NEGATIVES)
        .write("class/essay.pdf", "%PDF");
    let results = place.grade("class -p sum");
    assert_eq!(
        results.rows(),
        ["essay MISSING 0", "right AC 42.5", "wrong WA 30"]
    );
    assert_eq!(results.of("essay")["max_score"], 42.5);
}

#[test]
fn grading_refuses_to_run_without_a_sandbox_unless_told_to() {
    let place = Place::for_class();
    place.write_c("class/right.c", SUM);
    let refusal = restricted(&place, "ul", "grade class -p sum").exits(3);
    refusal.says("--sandbox none").says("judge doctor");
    assert!(!place.path("results").exists());
    restricted(&place, "ul", "grade class -p sum --dry-run").exits(0);
    restricted(&place, "ul", "grade class -p sum --sandbox none").exits(0);
}

#[test]
#[ignore = "needs both sandbox tiers"]
fn a_submission_reaches_neither_the_answers_nor_a_neighbour() {
    for place in Place::in_real_tiers() {
        place.add_sum("sum");
        let peek = format!(
            r#"int main(void) {{ return fopen({:?}, "r") || fopen({:?}, "r") ? 0 : 1; }}"#,
            place.path("sum/secret/1.ans"),
            place.path("class/right.c")
        );
        place
            .write_c("class/right.c", SUM)
            .write_c("class/shared.h", SUM)
            .write("class/borrows.c", "#include \"shared.h\"")
            .write_c("class/peeks.c", &peek);
        let results = place.grade("class -p sum");
        assert_eq!(
            results.rows(),
            ["borrows CE 0", "peeks RE 0", "right AC 100"],
            "{place}"
        );
        assert_eq!(results.0["sandbox"], place.tier);
    }
}

#[test]
fn bad_usage_names_the_cause_and_writes_nothing() {
    let place = Place::for_class();
    place
        .write_c("class/right.c", SUM)
        .write("none/notes.txt", "")
        .add_sum("other/sum");
    for (arguments, cause) in [
        ("nowhere -p sum", "cannot open nowhere"),
        ("class/right.c -p sum", "neither a folder nor a zip"),
        ("none -p sum", "found no submissions in none"),
        ("class -p none", "found no tests"),
        ("class -p sum -p other/sum", "have the same name"),
        ("class -p sum --match summ=*1*", "did you mean `sum`"),
        ("class -p sum --match *1*", "PROBLEM=PATTERN"),
        ("class -p sum --out class", "need another folder"),
        (
            "class -p sum --out none/notes.txt",
            "cannot write in the output folder",
        ),
        ("class -p sum --roster nobody.csv", "nobody.csv"),
    ] {
        place
            .judge(&format!("grade {arguments}"))
            .exits(2)
            .says(cause);
    }
    assert!(!place.path("results").exists());
}

#[test]
#[ignore = "needs a sandbox tier"]
fn the_teachers_guide() {
    crate::guides::follow(include_str!("../../../../docs/teacher.md"));
}
