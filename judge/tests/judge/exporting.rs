//! `judge export`. Each export must give the verdicts and scores of the problem that it came from.

mod adapting;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::place::{Place, SUM, each};

const FORMATS: [&str; 3] = ["icpc", "icpc-legacy", "domjudge"];

/// Copies the test contest to `contest/`, and adds its two problems that come from templates.
pub fn with_contest() -> Place {
    let place = Place::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/contest");
    place.tool("cp", &["-r", source, "contest"]);
    place.judge("new contest/pair --checker").exits(0);
    place.judge("new contest/guess --interactive").exits(0);
    place
}

/// A problem `p` that adds two numbers, with more settings.
fn with_sum(settings: &str) -> Place {
    let place = Place::new();
    place
        .write(
            "p/problem.toml",
            format!("name = 'Sum'\nreference = 'submissions/accepted/sum.c'\n{settings}"),
        )
        .write("p/statement.md", "Add $a$ and $b$.\n")
        .write("p/samples/1.in", "1 2\n")
        .write("p/secret/1.in", "5 6\n")
        .write_c("p/submissions/accepted/sum.c", SUM);
    place
}

const SECRET: &str = "[[group]]\nname = 'secret'\n";

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files
        .map(|file| {
            (
                file.path()
                    .strip_prefix(folder)
                    .unwrap()
                    .display()
                    .to_string(),
                std::fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

fn not_exported(report: &Value) -> String {
    report["problems"][0]["not_exported"].to_string()
}

#[test]
#[ignore = "needs g++ and Python"]
fn a_contest_passes_verify_in_every_format_with_the_same_scores() {
    let place = with_contest();
    let scores = |report: Value| {
        let mut all = Vec::from_iter(
            report["submissions"]
                .as_array()
                .unwrap()
                .iter()
                .map(|one| one["score"].as_f64().unwrap() as u32),
        );
        all.sort();
        all
    };
    for format in FORMATS {
        let report = place
            .judge(&format!(
                "export -p contest --format {format} --out {format} --json"
            ))
            .exits(0)
            .json();
        assert_eq!(
            each(&report["problems"], "name"),
            ["ranges", "pair", "fence", "guess"]
        );
        let verified = place
            .judge(&format!("verify -p {format} --json"))
            .exits(0)
            .json();
        let ranges = verified["problems"]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["problem"].as_str().unwrap().contains("ranges"));
        assert_eq!(
            scores(ranges.unwrap().clone()),
            [0, 30, 50, 100],
            "{format}"
        );
    }
    assert_eq!(
        place.list("domjudge"),
        [
            "fence.zip",
            "guess.zip",
            "pair.zip",
            "problems.yaml",
            "ranges.zip"
        ]
    );
    assert!(
        place
            .read("icpc/fence/problem.yaml")
            .contains("license: \"cc by\"\n")
    );
    assert_eq!(
        place.read("icpc-legacy/ranges/data/secret/3-large/3-large/1.desc"),
        "wide.py 200000\n"
    );
    assert!(
        place
            .read("icpc/guess/data/sample/1.interaction")
            .starts_with("<10\n>5\n<higher\n")
    );
    // The exported validators know each group's rules, and run the setter's own.
    place
        .write(
            "icpc/ranges/data/secret/1-small/9.in",
            "1\n1 1\n1001\n1 1\n",
        )
        .write("icpc/ranges/data/secret/1-small/9.ans", "1001\n");
    place
        .judge("verify -p icpc/ranges --test secret/1-small/9")
        .exits(1)
        .says("a must be in -1000..1000 in this group");
}

#[test]
fn an_export_is_reproducible_and_has_no_path_of_this_machine() {
    let place = with_sum(
        "spec = 'a: 1..9, b: 1..9'\n[[group]]\nname = 'all'\npoints = 7\ncount = 3\ntests = ['secret/*.in']",
    );
    place.write_c(
        "p/submissions/wrong_answer/zero.c",
        r#"int main(void) { puts("0"); }"#,
    );
    place.tool("cp", &["-r", "p", "q"]);
    for (format, out) in FORMATS.into_iter().zip(["sum", "sum.zip", "sum.zip"]) {
        place
            .judge(&format!("export -p p --format {format} --out one/{out}"))
            .exits(0);
        std::fs::remove_dir_all(place.path(".cache")).unwrap();
        place
            .judge(&format!(
                "export -p {} --format {format} --out two/{out} -j 1",
                place.path("q").display()
            ))
            .exits(0);
        assert!(
            files(&place.path("one")) == files(&place.path("two")),
            "{format}"
        );
    }
    assert!(
        place
            .read("one/sum/data/secret/1-all/2.yaml")
            .contains("from the spec: kind smallest")
    );
}

#[test]
fn a_failed_export_changes_nothing_and_only_an_unchanged_export_is_replaced() {
    let place = with_sum(&format!("validator = 'v.c'\n{SECRET}"));
    place.write_c(
        "p/v.c",
        r#"int main(void) { int a; scanf("%d", &a); return a > 9; }"#,
    );
    let export = |out: &str| place.judge(&format!("export -p p --format icpc --out {out}"));
    export("out").exits(0);
    export("out").exits(0);
    let (before, listed) = (files(&place.path("out")), place.list("."));
    place.write("p/secret/2.in", "10 1\n");
    export("out").exits(2).says("test secret/02 is illegal");
    export("new.zip").exits(2);
    assert!(files(&place.path("out")) == before && place.list(".") == listed);

    place
        .write("p/secret/2.in", "9 1\n")
        .write("out/notes.txt", "mine")
        .write("other/file", "")
        .write("other.zip", "");
    export("out")
        .exits(2)
        .says("has been changed")
        .says("--force");
    for out in ["other", "other.zip", "p --force", ". --force"] {
        export(out).exits(2);
    }
    export("out --force").exits(0);
    assert_eq!(place.read("out/data/secret/2.ans"), "10\n");
    place
        .judge("export -p out --format domjudge --out again")
        .exits(2)
        .says("is an ICPC package already");
}

#[test]
fn what_a_format_cannot_express_is_named() {
    let rules = "time_factor = { python = 3 }\nprocess_limit = 9\nreads = 'in.txt'\nstdin = false\nwrites = 'out.txt'\nlicense = 'MIT'\n";
    let place = with_sum(&format!("{rules}{SECRET}"));
    place
        .write("p/samples/1.ans", "3\n")
        .write("p/secret/1.ans", "11\n")
        .write("p/submissions/compile_error/no.c", "no")
        .write("p/attachments/tool.py", "")
        .write("p/invalid_input/empty.in", "");
    let said = not_exported(
        &place
            .judge("export -p p --format icpc-legacy --out out --json")
            .exits(0)
            .json(),
    );
    for words in [
        "time_factor",
        "process_limit",
        "in.txt",
        "out.txt",
        "`MIT`",
        "no.c",
        "attachments/",
        "it may still mention the output file and the input file and the time factors",
        "an input validator",
        "1 test of the validator",
        "the time limit",
    ] {
        assert!(said.contains(words), "{words}: {said}");
    }
    place
        .judge("export -p p --format icpc --out out")
        .exits(0)
        .says("not exported: the empty standard input");
    assert_eq!(place.read("out/data/secret/1.files/in.txt"), "5 6\n");

    let place = with_sum(&format!("passes = 2\n{SECRET}points = 0.5"));
    place
        .judge("export -p p --format icpc --out out")
        .exits(2)
        .says("only whole ones");
    place
        .judge("export -p p --format icpc-legacy --out out")
        .exits(2)
        .says("several passes");
}

#[test]
fn an_example_that_cannot_start_in_the_address_space_is_named() {
    let place = with_sum(&format!("memory_limit = 64\n{SECRET}"));
    place.write(
        "p/submissions/accepted/add.py",
        "print(sum(map(int, input().split())))\n",
    );
    place
        .judge("export -p p --format icpc --out out")
        .exits(0)
        .says("under a memory limit of 64 MiB; it needs 128 MiB");
    assert!(!files(&place.path("out")).contains_key("submissions/accepted/add.py"));
    place
        .judge("export -p p --format domjudge --out out")
        .exits(0);
    assert!(files(&place.path("out")).contains_key("submissions/accepted/add.py"));
}

#[test]
fn odd_names_and_text_stay_text() {
    let place = with_sum(
        "author = ['O\"Neil: #1', 'Åsa']\n[[group]]\nname = 'små'\npoints = 1\ntests = ['secret/*.in']",
    );
    let title = "$(touch x) \\input{a} 100% & \"q\": #";
    let settings = place
        .read("p/problem.toml")
        .replace("'Sum'", &format!("'{title}'"));
    place
        .write("p/problem.toml", settings)
        .write_c("p/submissions/accepted/my sol (ü).c", SUM);
    for format in FORMATS {
        place
            .judge(&format!("export -p p --format {format} --out out"))
            .exits(0);
        let is_portable = |name: &String| {
            name.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte))
        };
        assert!(files(&place.path("out")).keys().all(is_portable));
        place
            .judge("verify -p out")
            .exits(0)
            .says(title)
            .says("2 submissions");
    }
    assert!(
        place
            .read("out/problem_statement/problem.en.tex")
            .starts_with(
                r#"\problemname{\$(touch x) \textbackslash{}input\{a\} 100\% \& "q": \#}"#
            )
    );
}

#[test]
#[ignore = "needs g++"]
fn the_dice_validators_agree_with_the_models() {
    use tumble_inputs::{Random, Request};
    let place = Place::new();
    for name in tumble_problems::BUNDLED {
        place
            .judge(&format!("export -p {name} --format icpc --out out"))
            .exits(0);
        place.tool(
            "g++",
            &[
                "-O1",
                "-Wall",
                "-Wextra",
                "-Werror",
                "out/input_validators/dice.cpp",
                "-o",
                "validator",
            ],
        );
        let (model, mut random, mut counts) = (
            tumble_problems::model(name).unwrap(),
            Random::new(1, 1),
            [0; 2],
        );
        for index in 0..600 {
            let request = Request {
                kind: None,
                seed: 1,
                index,
                size: 1 + index as u32 % 60,
                length: None,
            };
            let mut input = model.cases(model.generate(&request).unwrap().as_bytes())[0]
                .alone
                .clone()
                .into_bytes();
            for _ in 0..index % 3 {
                let at = random.index(input.len());
                match random.below(6) {
                    0 => input.insert(at, random.pick(b" \n\r0-+")),
                    1 => drop(input.remove(at)),
                    _ if input[at].is_ascii_digit() => input[at] = random.between(b'0', b'7'),
                    _ => {}
                }
            }
            place.write("input", &input);
            let status = place
                .start("./validator")
                .stdin(std::fs::File::open(place.path("input")).unwrap())
                .output()
                .unwrap()
                .status;
            let is_legal = model.validate(&input).is_ok();
            assert_eq!(
                status.code(),
                Some(if is_legal { 42 } else { 43 }),
                "{}",
                String::from_utf8_lossy(&input)
            );
            counts[usize::from(is_legal)] += 1;
        }
        assert!(counts.iter().all(|count| *count > 100), "{counts:?}");
    }
    place
        .judge("export -p dicey-maze --format icpc --out out")
        .exits(0);
    place
        .write("out/data/sample/9.in", "two\n1 3 1 2 1 2\n-1 -1 -1\nEND\n")
        .write("out/data/sample/9.ans", "");
    place
        .judge("validate out/data/sample/9.in -p out")
        .exits(1)
        .says("at most one route");
}
