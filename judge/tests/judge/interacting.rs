//! Interactive and multi-pass problems.

use crate::place::{Place, assert_mentions, each};

/// The program guesses the input's number. `ACCEPT` and `REJECT` end it by either protocol.
const GUESSING: &str = r#"int main(int _, char **v) { int secret, guess; fscanf(fopen(v[1], "r"), "%d", &secret);
    for (int turn = 0; turn < 20; turn++) {
        if (scanf("%d", &guess) != 1) { fputs("no guess came", stderr); return REJECT; }
        if (guess < 0) { fputs("a negative guess", stderr); return REJECT; }
        puts(guess < secret ? "up" : guess > secret ? "down" : "yes"); fflush(stdout);
        if (guess == secret) return ACCEPT;
    }
    fputs("too many guesses", stderr); return REJECT; }"#;
const SEARCH: &str = r#"void search(void) { for (int low = 0, high = 1000;;) { int middle = (low + high) / 2; char word[9];
    printf("%d\n", middle); fflush(stdout); if (scanf("%s", word) != 1) abort();
    if (*word == 'y') return; if (*word == 'u') low = middle + 1; else high = middle - 1; } }"#;

pub fn guessing(place: &Place, protocol: &str) {
    let (accept, reject) = if protocol == "icpc" { (42, 43) } else { (0, 1) };
    let settings = format!(
        "name = 'Guess'\ntime_limit = 0.2\ninteractor = 'talk.c'\nchecker_protocol = '{protocol}'"
    );
    place
        .write("tests/problem.toml", settings)
        .write("tests/1.in", "750\n")
        .write_c(
            "tests/talk.c",
            &format!("#define ACCEPT {accept}\n#define REJECT {reject}\n{GUESSING}"),
        );
}

/// Each program's body, its verdict, and part of its message.
pub const PLAYERS: [(&str, &str, &str); 9] = [
    ("search();", "AC", ""),
    (
        r#"puts("-1"); fflush(stdout); for (;;) puts("5"), fflush(stdout);"#,
        "WA",
        "a negative guess",
    ),
    (
        r#"puts("-1"); fflush(stdout); if (getchar() == EOF) abort();"#,
        "WA",
        "a negative guess",
    ),
    (
        r#"puts("-1"); fflush(stdout); for (;;) pause();"#,
        "WA",
        "a negative guess",
    ),
    ("return 0;", "WA", "no guess came"),
    ("abort();", "RE", "SIGABRT"),
    (r#"puts("1"); return 3;"#, "RE", "code 3"),
    ("search(); return 4;", "RE", "code 4"),
    ("search(); burn(5);", "TLE", "CPU time"),
];

pub fn player(body: &str) -> String {
    format!("{SEARCH} int main(void) {{ {body} }}")
}

#[test]
fn whoever_fails_first_decides() {
    for protocol in ["testlib", "icpc"] {
        let place = Place::new();
        guessing(&place, protocol);
        for (body, verdict, words) in PLAYERS {
            assert_mentions(
                &place.write_c("a.c", &player(body)).expect(verdict, "a.c")["message"],
                words,
            );
        }
    }
}

#[test]
#[ignore = "needs both sandbox tiers"]
fn a_dialogue_goes_the_same_way_in_every_tier() {
    for place in Place::in_real_tiers() {
        guessing(&place, "icpc");
        for (body, verdict, _) in [PLAYERS[0], PLAYERS[2], PLAYERS[5]] {
            place.write_c("a.c", &player(body)).expect(verdict, "a.c");
        }
    }
}

#[test]
fn a_program_that_never_flushes_is_told_so() {
    let place = Place::new();
    guessing(&place, "testlib");
    place.write_c("a.c", &player(r#"puts("500"); getchar();"#));
    place
        .judge("run a.c -p tests -j 1")
        .exits(1)
        .says("TLE")
        .says("flush")
        .says("neither side wrote anything");
}

#[test]
fn a_flood_after_the_fault_does_not_hide_it() {
    let place = Place::new();
    guessing(&place, "testlib");
    place.write_c("a.c", &player(r#"for (int i = 0; i < 9; i++) puts("1"), fflush(stdout), read_line(); for (puts("-7");;) puts("5");"#));
    place
        .judge("run a.c -p tests")
        .exits(1)
        .says("judge   │ up\n  program │ -7\n  program │ 5");
}

#[test]
fn a_failure_shows_the_transcript() {
    let place = Place::new();
    guessing(&place, "testlib");
    place.write_c(
        "a.c",
        &player(r#"puts("500"); fflush(stdout); read_line(); puts("-7\033[m");"#),
    );
    place
        .judge("run a.c -p tests")
        .exits(1)
        .says("program │ 500\n  judge   │ up\n  program │ -7\\x1b[m");
    let files = place.expect("WA", "a.c")["files"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(
        place.read(format!("{files}/transcript.txt")),
        ">500\n<up\n>-7\x1b[m\n"
    );
}

fn talking(interactor: &str, program: &str) -> Place {
    let place = Place::new();
    place
        .write("tests/1.in", "1\n")
        .write_c(
            "talk.c",
            &format!("int main(int _, char **v) {{ {interactor} }}"),
        )
        .write_c("a.c", &format!("int main(void) {{ {program} }}"));
    place
}

#[test]
fn a_long_dialogue_has_a_transcript_too() {
    let ask = r#"for (int i = 1, n; i <= 5000; i++) { printf("%d\n", i); fflush(stdout); scanf("%d", &n); if (n != i) return 1; }"#;
    let echo =
        r#"for (int n; scanf("%d", &n) == 1; fflush(stdout)) printf("%d\n", n == WRONG ? 0 : n);"#;
    talking(ask, &echo.replace("WRONG", "-1")).expect("AC", "a.c --interactor talk.c");
    talking(ask, &echo.replace("WRONG", "4321"))
        .judge("run a.c -p tests --interactor talk.c")
        .exits(1)
        .says("judge   │ 4321\n  program │ 0\n")
        .says("second run");
}

#[test]
fn neither_side_blocks_or_dies_on_the_others_pipe() {
    let flood = r#"for (int i = 0; i < 1000000; i++) puts("1");"#;
    let count = "long n = 0; while (getchar() != EOF) n++;";
    for (interactor, program, verdict) in [
        (flood, "", "AC"),
        ("", flood, "AC"),
        (
            r#"puts("abc"); fclose(stdout); return getchar() != '4';"#,
            &format!(r#"{count} printf("%ld", n);"#),
            "AC",
        ),
        (
            "return getchar() == EOF;",
            "fclose(stdout); usleep(300000); abort();",
            "RE",
        ),
        ("", r#"for (;;) puts("1");"#, "OLE"),
    ] {
        talking(interactor, program).expect(verdict, "a.c --interactor talk.c --output-limit 4");
    }
}

#[test]
fn a_slow_interactor_costs_the_program_nothing() {
    talking(r#"burn(1.3); puts("go");"#, "getchar();")
        .expect("AC", "a.c --interactor talk.c --time-limit 50ms");
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    for (interactor, program) in [
        ("abort();", "getchar(); abort();"),
        ("getchar(); return 3;", "abort();"),
        ("return 99;", "for (;;) pause();"),
    ] {
        let result = talking(interactor, program).expect("JE", "a.c --interactor talk.c");
        assert_mentions(&result["message"], "the interactor talk.c failed");
    }
}

#[test]
fn a_checker_reads_what_a_testlib_interactor_wrote() {
    let place = talking(r#"fputs(read_line(), fopen(v[2], "w"));"#, r#"puts("7");"#);
    place.write_c("check.c", r#"int main(int _, char **v) { return fgetc(fopen(v[2], "r")) != fgetc(fopen(v[3], "r")); }"#);
    for (answer, verdict) in [("7", "AC"), ("8", "WA")] {
        place
            .write("tests/1.ans", answer)
            .expect(verdict, "a.c --interactor talk.c --checker check.c");
    }
}

#[test]
fn stress_shrinks_an_interactive_failure() {
    let place = Place::new();
    guessing(&place, "testlib");
    place.write_c("a.c", &player("search();"));
    let ran = place
        .judge("stress a.c -p tests --spec 'n: 0..5000' --seed 1 --json")
        .exits(1);
    assert_eq!(ran.json()["failure"]["input"], "1001\n");
    assert_mentions(&ran.json()["failure"]["transcript"], ">1000\n<up\n");
}

/// Pass 1 gets a number and pass 2 what pass 1 printed, which must give the number back.
const ROUND_TRIP: &str = r#"int main(int _, char **v) { char kind[9], path[99]; int mine, wanted; fscanf(fopen(v[1], "r"), "%s", kind);
    fscanf(fopen(v[2], "r"), "%d", &wanted); if (scanf("%d", &mine) != 1) return 43;
    sprintf(path, "%sjudgemessage.txt", v[3]); fprintf(fopen(path, "a"), "%s gave %d\n", kind, mine);
    if (*kind == 'd' && mine != -1) return mine == wanted ? 42 : 43;
    sprintf(path, "%snextpass.in", v[3]); fprintf(fopen(path, "w"), "decode %d\n", mine); return 42; }"#;

pub fn round_trip(place: &Place) {
    place
        .write(
            "tests/problem.toml",
            "name = 'Twice'\npasses = 2\nchecker = 'check.c'\nchecker_protocol = 'icpc'",
        )
        .write_c("tests/check.c", ROUND_TRIP)
        .write_test("1", "encode 5\n", "5\n");
}

pub fn coder(encode: &str, decode: &str) -> String {
    format!(
        r#"int main(void) {{ char kind[9]; int n; scanf("%s %d", kind, &n); printf("%d\n", *kind == 'e' ? {encode} : {decode}); }}"#
    )
}

#[test]
fn a_validator_asks_for_further_passes() {
    let place = Place::new();
    round_trip(&place);
    let result = place
        .write_c("a.c", &coder("n + 1", "n - 1"))
        .expect("AC", "a.c");
    assert_eq!(
        each(&result["tests"], "message"),
        ["encode gave 6 | decode gave 5"]
    );
    place.write_c("a.c", &coder("n + 1", "n"));
    place
        .judge("run a.c -p tests")
        .exits(1)
        .says("pass 2: ")
        .says("program │ 6\n  next pass\n  judge   │ decode 6");
    assert_mentions(
        &place.write_c("a.c", &coder("n", "-1")).expect("JE", "a.c")["message"],
        "allows only 2",
    );
}

#[test]
fn no_file_lasts_from_one_pass_to_the_next() {
    let place = Place::new();
    round_trip(&place);
    place
        .write_c(
            "a.c",
            &coder(r#"!fopen("note", "w")"#, r#"(fopen("note", "r") ? 5 : 0)"#),
        )
        .expect("WA", "a.c");
}

#[test]
fn without_icpcs_protocol_one_passs_output_is_the_next_ones_input() {
    let place = Place::new();
    place
        .write("tests/problem.toml", "name = 'Thrice'\npasses = 3")
        .write_test("1", "x 1\n", "x 8\n")
        .write_c(
            "a.c",
            r#"int main(void) { int n; scanf("x %d", &n); printf("x %d\n", 2 * n); }"#,
        )
        .expect("AC", "a.c");
}

#[test]
fn an_interactor_that_falls_over_a_dead_program_is_excused_only_by_testlib() {
    let place = talking("assert(getchar() != EOF);", "return 5;");
    place.expect("RE", "a.c --interactor talk.c");
    assert_mentions(
        &place.expect("JE", "a.c --interactor talk.c --checker-protocol icpc")["message"],
        "Before that, the program got RE",
    );
}

#[test]
fn an_interactors_score_stands_only_if_the_checker_accepts() {
    let place = talking(r#"fputs("points 0.5", stderr); return 7;"#, "");
    for (code, verdict, score) in [(0, "PC", 50), (1, "WA", 0)] {
        place.write_c("check.c", &format!("int main(void) {{ return {code}; }}"));
        assert_eq!(
            place.expect(verdict, "a.c --interactor talk.c --checker check.c")["score"],
            score
        );
    }
}
