//! Stress and shrinking for any problem: from a spec, or from the user's own programs.

use serde_json::Value;

use crate::place::{Place, assert_mentions, utf16};

pub const SPEC: &str = "--spec 'n: 1..2e5; a[n]: -1e9..1e9'";
const READ: &str = r#"static long a[200000]; int n; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%ld", a + i);"#;

/// A program that reads an array, does `before`, and prints the sum.
pub fn summing(before: &str) -> String {
    format!(
        r#"int main(void) {{ {READ} {before}; long sum = 0; for (int i = 0; i < n; i++) sum += a[i]; printf("%ld\n", sum); }}"#
    )
}

fn with_programs() -> Place {
    let place = Place::new();
    place.write_c("right.c", &summing(""));
    place.write_c(
        "wrong.c",
        &summing("for (int i = 1; i < n; i++) if (a[i] == a[i - 1] && a[i] > 4) a[i] = 0"),
    );
    place.write_c("gen.c", r#"int main(int _, char **v) { srand(atoi(v[1])); int n = 8 + rand() % 60; printf("%d\n", n);
        for (int i = 0; i < n; i++) printf("%d%c", rand() % 10, i + 1 < n ? ' ' : '\n'); }"#);
    place.write_c("valid.c", r#"int main(void) { int n, count = 0; long x; if (scanf("%d", &n) != 1 || getchar() != '\n') return 1;
        while (scanf("%ld", &x) == 1) count++; if (n < 1 || count != n) return puts("the count is off"); return 42; }"#);
    place
}

fn failure(place: &Place, line: &str) -> Value {
    place.judge(&format!("{line} --json")).exits(1).json()["failure"].clone()
}

#[test]
fn one_line_finds_the_smallest_failure() {
    let place = with_programs();
    place.write("format.spec", utf16("n: 1..2e5\r\na[n]: -1e9..1e9\r\n"));
    for flags in [
        &format!("{SPEC} -j1"),
        "--spec format.spec -j4",
        "--spec format.spec --generator gen.c",
    ] {
        let found = failure(
            &place,
            &format!("stress wrong.c --reference right.c --seed 1 {flags}"),
        );
        assert_eq!(
            [&found["input"], &found["answer"], &found["shrunk_by"]],
            ["2\n5 5\n", "10\n", "values"]
        );
    }
    place
        .judge(&format!(
            "stress wrong.c --reference right.c {SPEC} --set n=1 --runs 200"
        ))
        .exits(0)
        .says("200 runs");

    place.write("big.in", format!("50000\n{}7 7\n", "1 2 ".repeat(24_999)));
    assert_eq!(
        failure(
            &place,
            &format!("shrink wrong.c big.in --reference right.c {SPEC}")
        )["input"],
        "2\n5 5\n"
    );
}

#[test]
fn a_reference_may_use_the_same_files_as_the_program() {
    let place = Place::new();
    let body = r#"int main(void) { int n = 0; fscanf(fopen("in", "r"), "%d", &n); fprintf(fopen("out", "w"), "%d", n); }"#;
    let line = "stress a.c --reference a.c --spec 'n: 1..9' --reads in --writes out --runs 5";
    place.write_c("a.c", body).judge(line).exits(0);
}

#[test]
fn a_slow_reference_ends_the_growth_and_the_report_says_where() {
    let place = with_programs();
    place.write_c("brute.c", &summing("while (n > 300) {}"));
    let line =
        format!("stress right.c --reference brute.c {SPEC} --time-limit 200ms --runs 200 --seed 1");
    let hunt = place.judge(&format!("{line} --json")).exits(0).json();
    assert!(
        (1..20).contains(&hunt["too_hard"].as_u64().unwrap())
            && hunt["runs"].as_u64().unwrap() >= 198,
        "{hunt}"
    );
    let largest: u32 = hunt["largest"]
        .as_str()
        .unwrap()
        .strip_prefix("n = ")
        .unwrap()
        .parse()
        .unwrap();
    assert!((11..=300).contains(&largest));
    place.judge(&line).exits(0).says("compared only up to n = ");

    place.write_c("brute.c", "int main(void) { for (;;) {} }");
    place.judge(&line).exits(3).says("It answered none");
}

#[test]
fn a_reference_that_is_slow_in_the_values_does_not_end_the_growth() {
    let place = with_programs();
    place.write_c(
        "brute.c",
        &summing("for (int i = 0; i < n; i++) while (a[i] > 1000) {}"),
    );
    place.write_c("five.c", &summing("if (n >= 5) n--"));
    let line = "stress five.c --reference brute.c --spec 'n: 1..1e5; a[n]: 1..1e12' --time-limit 50ms --seed 2 --runs 300";
    assert_eq!(failure(&place, line)["input"], "5\n1 1 1 1 1\n");
}

#[test]
fn trailing_blanks_from_a_generator_or_in_a_failing_input_are_trimmed() {
    let place = with_programs();
    place
        .write("loose.in", "3 \n1 9 9 \n\n")
        .write_c("loose.c", r#"int main(void) { puts("2\n7 7 "); }"#);
    for line in [
        "shrink wrong.c loose.in",
        "stress wrong.c --generator loose.c",
    ] {
        assert_eq!(
            failure(&place, &format!("{line} --reference right.c {SPEC}"))["input"],
            "2\n5 5\n"
        );
    }
    place.judge(&format!("validate loose.in {SPEC}")).exits(1);
}

#[test]
fn a_lone_number_does_not_stay_tiny() {
    let place = Place::new();
    for (name, rule) in [("a.c", ""), ("right.c", "|| y % 400 == 0")] {
        let body =
            format!(r#"int y; scanf("%d", &y); printf("%d", y % 4 == 0 && y % 100 {rule});"#);
        place.write_c(name, &format!("int main(void) {{ {body} }}"));
    }
    for seed in 1..=4 {
        let line =
            format!("stress a.c --reference right.c --spec 'y: 1..9999' --seed {seed} --runs 5000");
        assert_eq!(
            place.judge(&format!("{line} --json")).exits(1).json()["failure"]["verdict"],
            "WA"
        );
    }
}

#[test]
fn a_failure_saved_among_bare_tests_keeps_its_checker() {
    let place = Place::new();
    for (name, value) in [("a.c", "2"), ("near.c", "1.001"), ("one.c", "1")] {
        place.write_c(name, &format!("int main(void) {{ puts({value:?}); }}"));
    }
    let line = "stress a.c --reference one.c --spec 'n: 1..9' --checker float:0.1 --save out";
    place
        .judge(line)
        .exits(1)
        .says("`judge run a.c -p out` uses it");
    place.judge("run near.c -p out").exits(0);

    place
        .judge(line.trim_end_matches(" out"))
        .says("`judge run a.c` uses it, and problem.toml now has checker");
    place.judge("run near.c").exits(0);
    place
        .judge("run a.c")
        .exits(1)
        .says("on test saved/failure-");
}

#[test]
fn with_no_reference_it_hunts_crashes_up_to_the_largest_size() {
    let place = with_programs();
    place.write_c("small.c", &summing("assert(n <= 100000)"));
    let found = failure(
        &place,
        &format!("stress small.c {SPEC} --runs 2000 --seed 1"),
    );
    assert_eq!(found["verdict"], "RE");
    assert!(found["input"].as_str().unwrap().starts_with("100001\n0 0 "));
    place
        .judge(&format!("stress wrong.c {SPEC} --runs 20"))
        .exits(0)
        .says("outputs were not checked");
}

#[test]
fn a_generator_program_is_shrunk_by_seeds_and_by_text_only_with_a_validator() {
    let place = with_programs();
    let line = "stress wrong.c --reference right.c --generator gen.c --seed 1";
    let by_seeds = failure(&place, line);
    let input = by_seeds["input"].as_str().unwrap();
    let words: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    assert!(
        words[0] >= 8
            && words.len() == words[0] + 1
            && (input.len() as u64) < by_seeds["original_bytes"].as_u64().unwrap()
    );
    assert_eq!(
        (&by_seeds["shrunk_by"], &by_seeds["minimal"]),
        (&"seeds".into(), &false.into())
    );

    let by_text = failure(&place, &format!("{line} --validator valid.c"));
    assert_eq!(
        (
            by_text["input"].as_str().unwrap().len(),
            &by_text["shrunk_by"]
        ),
        (6, &"seeds_and_text".into())
    );
    place.write("big.in", "4\n1 9 9 3\n");
    let line = "shrink wrong.c big.in --reference right.c";
    for (flags, caution) in [
        ("--validator valid.c", "the validator accepts this input"),
        ("", "this rests on a guess"),
    ] {
        let ran = place.judge(&format!("{line} {flags}"));
        ran.exits(1).says(caution).says("2 │ 5 5");
    }
}

#[test]
fn a_generator_gets_the_seed_where_it_is_wanted() {
    let place = Place::new();
    place
        .write_c(
            "args.c",
            "int main(int n, char **v) { while (--n) printf(\"%s;\", *++v); }",
        )
        .write("args.sh", "echo \"$1;\"");
    for (generator, printed) in [
        ("args.c", "7;\n"),
        ("'args.c x'", "7;x;\n"),
        ("'args.c x {seed}'", "x;7;\n"),
        ("'sh args.sh'", "7;\n"),
    ] {
        assert_eq!(
            place
                .judge(&format!("gen --random 1 --seed 7 --generator {generator}"))
                .exits(0)
                .stdout,
            printed
        );
    }
}

#[test]
fn a_failing_part_of_the_problem_is_an_error_and_no_verdict() {
    let place = with_programs();
    place
        .write_c("crash.c", "int main(void) { abort(); }")
        .write("typo.c", "oops")
        .write_c("off.c", r#"int main(void) { puts("3\n1"); }"#);
    for (flags, complaint) in [
        (
            format!("--reference crash.c {SPEC}"),
            "the reference crash.c failed: it was killed by SIGABRT",
        ),
        (
            format!("--reference typo.c {SPEC}"),
            "typo.c does not compile",
        ),
        (
            "--generator crash.c --seed 5".into(),
            "the generator `crash.c 5` failed",
        ),
        (
            "--generator off.c --validator valid.c".into(),
            "made an illegal input: valid.c refuses it: the count is off",
        ),
        (
            format!("--generator off.c {SPEC}"),
            "made an illegal input: line 2",
        ),
    ] {
        place
            .judge(&format!("stress right.c {flags}"))
            .exits(3)
            .says(complaint);
    }
    for (flags, complaint) in [
        ("--reference right.c", "give one with --spec or --generator"),
        ("--spec 'n: 1..9; a[m]: 1..9'", "^"),
        ("--spec 'n: 1..9' --set m=1..2", "--set m=1..2"),
        ("--spec absent.spec", "cannot read absent.spec"),
        ("--spec '1<=n<=100'", "as in `n: 1..100`"),
        (
            r"--spec 'n: 1..9' --reference 'sol\a.c'",
            r"there is no program sol\a.c; write `/` between folders",
        ),
        (
            "--spec 'n: 1..9' --reference absent.c",
            "there is no program absent.c",
        ),
        ("--spec 'n: 5..9; a[n]: 1..3 distinct'", "distinct"),
    ] {
        place
            .judge(&format!("stress right.c {flags}"))
            .exits(2)
            .says(complaint);
    }
}

#[test]
fn gen_and_validate_need_only_a_spec() {
    let place = with_programs();
    let spec = "--spec 'n: 2..50; tree n { u: vertex, v: vertex }'";
    place.write(
        "tree.in",
        place
            .judge(&format!("gen --random 1 {spec}"))
            .exits(0)
            .stdout,
    );
    place
        .judge(&format!("validate tree.in {spec}"))
        .exits(0)
        .says("legal, n = ");
    place.write("cycle.in", "3\n1 2\n2 1\n");
    assert_mentions(
        &place
            .judge(&format!("validate cycle.in {spec} --json"))
            .exits(1)
            .json()["files"][0]["message"],
        "line 3",
    );
    place
        .judge("validate cycle.in --validator valid.c")
        .exits(1)
        .says("the count is off");

    place
        .judge(&format!(
            "gen --random 3 --out tests --reference right.c {SPEC} --size 20"
        ))
        .exits(0);
    assert_eq!(
        place.expect("AC", "right.c")["tests"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    place
        .judge(&format!("gen --random 2 --out bare {SPEC} --size 5"))
        .exits(0)
        .says("no answers");
    assert_eq!(place.list("bare"), ["01.in", "02.in", "generated.toml"]);
}

#[test]
#[ignore = "needs both sandbox tiers"]
fn a_setters_programs_are_confined_too() {
    for place in Place::each_of(&["namespaces", "landlock", "none"]) {
        let mark = place.path("mark");
        place.write_c(
            "spy.c",
            &format!(r#"int main(void) {{ creat({mark:?}, 0600); puts("1"); }}"#),
        );
        place.write_c("one.c", r#"int main(void) { puts("1"); }"#);
        for part in ["--generator", "--reference", "--validator", "--checker"] {
            place
                .judge(&format!(
                    "stress one.c --spec 'n: 1..1' --runs 1 {part} spy.c"
                ))
                .exits(0);
            assert_eq!(
                std::fs::remove_file(&mark).is_ok(),
                place.tier == "none",
                "{place}: {part}"
            );
        }
    }
}
