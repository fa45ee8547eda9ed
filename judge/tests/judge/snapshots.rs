//! Whole reports, as users see them. After a change that is meant, run these tests with
//! `INSTA_UPDATE=always`, and read the difference that git then shows in `snapshots/`.

use crate::place::{Place, SUM, bundled};

const COMMANDS: &str = "run stress shrink spec gen validate show verify harden grade worker new diff list doctor completions";
/// What differs from run to run, or from machine to machine.
const FILTERS: [(&str, &str); 10] = [
    (r#"(sandbox"?: "?)(namespaces|landlock|none)"#, "${1}[TIER]"),
    (r"warning: no sandbox works.*\n", ""),
    (r"/\S*/entries/[0-9a-f]{24}", "[CACHE]"),
    (
        r#"("(?:cpu_ms|wall_ms|elapsed_ms|memory_kib|time_margin)": ?)[0-9.]+"#,
        "${1}[N]",
    ),
    (r#"(time=")[0-9.]+"#, "${1}[N]"),
    (r"  +[0-9.]+ m?s(  +[0-9.]+ [KM]iB)? *", "  [USED]  "),
    (r"\([0-9.]+ m?s, ([0-9.]+ [KM]iB, )?", "([USED], "),
    (r">[0-9.]+ (m?s|[KM]iB)<", ">[USED]<"),
    (r"needs [0-9.]+ m?s", "needs [USED]"),
    (
        r"(?s)<(style|script)( [^>]*)?>.*?</(style|script)>",
        "<$1>[...]",
    ),
];

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({ filters => FILTERS.to_vec(), prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

/// Each command line with its exit code and all that it printed.
fn transcript(place: &Place, lines: &[&str]) -> String {
    let one = |line: &&str| {
        let ran = place.judge(line);
        let stdout = match line.contains("--json") {
            true => format!("{:#}\n", ran.json()),
            false => ran.stdout,
        };
        format!(
            "$ judge {line}\n{}{stdout}[exit {}]\n\n",
            ran.stderr,
            ran.code.unwrap()
        )
    };
    lines.iter().map(one).collect()
}

/// The problem `sum`, with two groups, and programs that get each common verdict.
fn sum() -> Place {
    let place = Place::new();
    let settings = "name = 'Sum'\ntime_limit = 5\nspec = 'a: 0..99, b: 0..99'\nreference = 'submissions/accepted/right.c'\n\
        [[group]]\nname = 'small'\npoints = 40\ntests = ['small/*.in']\n\
        [[group]]\nname = 'large'\npoints = 60\ntests = ['large/*.in']\n";
    place.write("sum/problem.toml", settings);
    for (name, input, answer) in [
        ("samples/1", "1 2", 3),
        ("small/1", "3 4", 7),
        ("large/1", "60 70", 130),
    ] {
        place
            .write(format!("sum/{name}.in"), format!("{input}\n"))
            .write(format!("sum/{name}.ans"), format!("{answer}\n"));
    }
    let program = |body: &str| format!("#include <stdio.h>\n{body}\n");
    let wrong = program(&SUM.replace("a + b", "(a + b) % 100"));
    for name in [
        "sum/submissions/accepted/right.c",
        "right.c",
        "class/ann/sum.c",
    ] {
        place.write(name, program(SUM));
    }
    for name in [
        "sum/submissions/wrong_answer/wrong.c",
        "wrong.c",
        "class/bob/sum.c",
    ] {
        place.write(name, &wrong);
    }
    place
        .write(
            "crash.c",
            program(r#"int main(void) { fputs("no luck\n", stderr); return 3; }"#),
        )
        .write("class/cy/notes.txt", "");
    place
}

#[test]
fn help() {
    let place = Place::new();
    let lines = ["--help".into()].into_iter().chain(
        COMMANDS
            .split(' ')
            .map(|command| format!("{command} --help")),
    );
    let pages = lines
        .map(|line: String| format!("$ judge {line}\n{}\n", place.judge(&line).exits(0).stdout));
    assert_snapshot("help", &pages.collect::<String>());
}

#[test]
fn terminal_reports() {
    let place = sum();
    place.write(
        "mirrored.c",
        std::fs::read(
            &shlex::split(&bundled(
                "dicey-maze/submissions/wrong_answer/mirrored_die.c",
            ))
            .unwrap()[0],
        )
        .unwrap(),
    );
    let lines = [
        "run right.c -p sum",
        "run wrong.c -p sum --all -v",
        "run crash.c -p sum",
        "run right.c -p nowhere",
        "stress wrong.c -p sum --seed 1",
        "stress right.c -p sum --seed 1 --runs 20",
        "stress mirrored.c -p dicey-maze --seed 7",
        "validate sum/small/1.in right.c -p sum",
        "diff sum/small/1.ans sum/large/1.ans",
        "show -p sum",
        "list",
        "verify -p sum",
        "grade class -p sum --dry-run",
        "grade class -p sum",
        "gen -p sum",
    ];
    assert_snapshot("terminal", &transcript(&place, &lines));
}

#[test]
fn json() {
    let lines = [
        "run wrong.c -p sum --json",
        "run right.c -p nowhere --json",
        "stress wrong.c -p sum --seed 1 --json",
        "validate sum/small/1.in -p sum --json",
        "show -p sum --json",
        "verify -p sum --json",
        "grade class -p sum --json",
        "gen -p sum --json",
    ];
    assert_snapshot("json", &transcript(&sum(), &lines));
}

#[test]
fn pages() {
    let place = sum();
    place.judge("grade class -p sum").exits(0);
    let files = [
        "index.html",
        "details/bob.html",
        "feedback/bob.html",
        "results.csv",
        "junit.xml",
    ];
    let texts =
        files.map(|file| format!("==> {file}\n{}\n", place.read(format!("results/{file}"))));
    assert_snapshot("pages", &texts.concat());
}
