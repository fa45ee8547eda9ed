//! Checkers, interactors and graders must do under ICPC's protocol what they did before.

use super::{SECRET, with_sum};
use crate::place::Place;

/// Prints the sum plus `N`.
fn off_by(place: &Place, n: i32) -> String {
    let body =
        r#"int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b + N); }"#;
    place.write_c(format!("by{n}.c"), &body.replace('N', &n.to_string()));
    format!("by{n}.c")
}

fn result(place: &Place, problem: &str, program: &str) -> (String, Option<f64>) {
    let submission = &place
        .judge(&format!("run {program} -p {problem} --time-limit 5 --json"))
        .json()["submissions"][0];
    let tests = submission["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["verdict"].as_str().unwrap());
    let failure = tests
        .into_iter()
        .find(|verdict| !["AC", "PC", "SKIP"].contains(verdict));
    (
        failure.unwrap_or("AC").replace("PE", "WA"),
        submission["score"].as_f64(),
    )
}

#[test]
fn every_protocol_keeps_its_verdicts_and_partial_scores() {
    // An output that is 1 too high earns a quarter, and one that is 3 too high breaks the checker.
    let read = r#"long get(FILE *f) { long x = -99; fscanf(f, "%ld", &x); return x; }
        long at(char *name) { return get(fopen(name, "r")); }"#;
    let checkers = [
        (
            "testlib",
            r#"long d = at(v[2]) - at(v[3]); if (d == 1) { fputs("points 0.25\n", stderr); return 7; } return d == 3 ? 3 : d != 0;"#,
        ),
        (
            "polygon",
            r#"long d = at(v[2]) - at(v[3]); if (d == 1) { fputs("partially correct (50) \n", stderr); return 50; } return d == 3 ? 3 : 2 * (d != 0);"#,
        ),
        (
            "cms",
            r#"long d = at(v[3]) - at(v[2]); puts(d == 0 ? "1.0" : d == 1 ? "0.25" : d == 3 ? "oops" : "0"); return 0;"#,
        ),
        (
            "lemon",
            r#"long d = at(v[2]) - at(v[3]); fprintf(fopen(v[5], "w"), d == 0 ? "100" : d == 1 ? "25" : "0"); return d == 3;"#,
        ),
        (
            "icpc",
            r#"long d = get(stdin) - at(v[2]); char p[999]; sprintf(p, "%sscore_multiplier.txt", v[3]);
            if (d == 1) fputs("0.25", fopen(p, "w")); return d == 3 ? 0 : d <= 1 ? 42 : 43;"#,
        ),
    ];
    for (protocol, body) in checkers {
        let groups = "[[group]]\nname = 'whole'\npoints = 60\ntests = ['secret/*.in']\n[[group]]\nname = 'part'\npoints = 40\nscoring = 'min'\ntests = ['secret/*.in']";
        let place = with_sum(&format!(
            "checker = 'c.c \"a b\"'\nchecker_protocol = '{protocol}'\n{groups}"
        ));
        let has_argument = r#"int found = 0; for (int i = 4; i < n; i++) found |= !strcmp(v[i], "a b"); if (!found) abort();"#;
        place.write_c(
            "p/c.c",
            &format!("{read} int main(int n, char **v) {{ {has_argument} {body} }}"),
        );
        for format in ["icpc", "icpc-legacy"] {
            place
                .judge(&format!("export -p p --format {format} --out out"))
                .exits(0);
            let results = [0, 1, 2, 3].map(|n| result(&place, "out", &off_by(&place, n)));
            let wanted = [
                ("AC", Some(100.0)),
                ("WA", Some(10.0)),
                ("WA", Some(0.0)),
                ("JE", None),
            ];
            assert_eq!(
                results,
                wanted.map(|(verdict, score)| (verdict.to_owned(), score)),
                "{protocol} {format}"
            );
        }
        assert_eq!(result(&place, "p", "by1.c").1, Some(10.0));
    }
}

#[test]
#[ignore = "needs g++"]
fn the_built_in_checkers_accept_the_same_outputs() {
    let outputs = [
        "Ab 1.5\\n2\\n",
        "Ab 1.5  \\r\\n2\\n\\n",
        "Ab\\n1.5 2",
        "ab 1.5\\n2\\n",
        "Ab 1.5001\\n2\\n",
        "Ab 1.5\\n2\\n3\\n",
        " Ab 1.5\\n2\\n",
        "",
    ];
    for settings in [
        "'tokens'",
        "'lines'",
        "'exact'",
        "'float:1e-3'",
        "'lines'\nignore_case = true",
        "'tokens'\nignore_case = true",
    ] {
        let place = with_sum(&format!("checker = {settings}\n{SECRET}"));
        place
            .write("p/samples/1.ans", "Ab 1.5\n2\n")
            .write("p/secret/1.ans", "Ab 1.5\r\n2\r\n");
        place.judge("export -p p --format icpc --out out").exits(0);
        for output in outputs {
            place.write_c(
                "a.c",
                &format!("int main(void) {{ fputs(\"{output}\", stdout); }}"),
            );
            assert_eq!(
                result(&place, "out", "a.c").0,
                result(&place, "p", "a.c").0,
                "{settings} {output}"
            );
        }
    }
}

#[test]
fn an_interactor_passes_its_result_to_the_checker_over_several_passes() {
    let place = with_sum(&format!(
        "interactor = 'i.c'\nchecker = 'c.c'\npasses = 2\n{SECRET}"
    ));
    place
        .write_c("p/i.c", r#"int main(int n, char **v) { long a, b, sum; fscanf(fopen(v[1], "r"), "%ld %ld", &a, &b);
            printf("%ld %ld\n", a, b); fflush(stdout); if (scanf("%ld", &sum) != 1) return 1; fprintf(fopen(v[2], "w"), "%ld %ld\n", sum, b); return 0; }"#)
        .write_c("p/c.c", r#"int main(int n, char **v) { long a, b, got; fscanf(fopen(v[1], "r"), "%ld %ld", &a, &b);
            fscanf(fopen(v[2], "r"), "%ld", &got); return got != a + 2 * b; }"#)
        .write_c("silent.c", "int main(void) {}");
    place.judge("export -p p --format icpc --out out").exits(0);
    let verdicts = [off_by(&place, 0), off_by(&place, 1), "silent.c".into()]
        .map(|program| result(&place, "out", &program).0);
    assert_eq!(verdicts, ["AC", "WA", "WA"]);
    assert_eq!(
        place.read("out/data/sample/1.interaction"),
        "<1 2\n>3\n---\n<3 2\n>5\n"
    );
}

#[test]
#[ignore = "needs Python"]
fn graders_are_built_with_every_submission_here_and_in_the_export() {
    let place = with_sum(&format!(
        "grader = ['g/grader.c', 'g/sum.h', 'g/grader.py']\n{SECRET}"
    ));
    place
        .write("p/g/sum.h", "long sum(long a, long b);\n")
        .write("p/g/grader.c", "#include <stdio.h>\n#include \"sum.h\"\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", sum(a, b)); }")
        .write("p/g/grader.py", "from solution import total\nprint(total(*map(int, input().split())))\n")
        .write("p/submissions/accepted/sum.c", "#include \"sum.h\"\nlong sum(long a, long b) { return a + b; }")
        .write("p/submissions/accepted/mine.py", "def total(a, b):\n    return a + b\n")
        .write("p/submissions/wrong_answer/first.c", "long sum(long a, long b) { return a; }");
    place.judge("verify -p p").exits(0).says("3 submissions");
    for format in ["icpc", "icpc-legacy"] {
        place
            .judge(&format!("export -p p --format {format} --out out"))
            .exits(0)
            .says("solution.py");
        place.judge("verify -p out").exits(0).says("3 submissions");
    }
    place.write("p/problem.toml", "grader = ['g/sum.h']");
    place
        .judge("verify -p p")
        .exits(2)
        .says("line 1: grader: sum.h is neither");
}

#[test]
fn a_polygon_package_keeps_its_groups_points_and_statement() {
    let place = with_sum("");
    let xml = r#"<problem short-name="sum"><names><name language="russian" value="Сумма"/></names>
      <statements><statement language="russian" path="statements/russian/problem.tex" type="application/x-tex"/></statements>
      <judging><testset name="tests"><time-limit>1500</time-limit><input-path-pattern>tests/%02d</input-path-pattern>
      <tests><test sample="true" group="s" points="0"/><test group="a b" points="10"/><test group="a b" points="20"/><test group="c" points="70"/></tests>
      <groups><group name="s" points-policy="complete-group"/><group name="a b" points-policy="each-test"/>
      <group name="c" points-policy="complete-group"><dependencies><dependency group="s"/><dependency group="a b"/></dependencies></group></groups></testset></judging>
      <assets><validators><validator><source path="v.c"/></validator></validators>
      <solutions><solution tag="main"><source path="sum.c"/></solution><solution tag="wrong-answer"><source path="small.c"/></solution></solutions></assets></problem>"#;
    place
        .write("g/problem.xml", xml)
        .write("g/statements/russian/problem.tex", "\\begin{problem}{Сумма}{in}{out}{1}{2}\nText\n\\InputFile\nTwo\n\\end{problem}\n")
        .write_c("g/v.c", r#"int main(int n, char **v) { int a; scanf("%d", &a); return n == 5 && !strcmp(v[4], "a b") ? a > 3 : a > 1 && a < 4; }"#)
        .write_c("g/sum.c", crate::place::SUM)
        .write_c("g/small.c", r#"int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a == 2 ? 0 : a + b); }"#);
    for test in 1..=4 {
        place.write(format!("g/tests/0{test}"), format!("{test} 1\r\n"));
    }
    for format in super::FORMATS {
        place
            .judge(&format!("export -p g --format {format} --out out"))
            .exits(0);
        place
            .judge("verify -p out")
            .exits(0)
            .says("Сумма")
            .says("ok   every input is legal");
        assert_eq!(
            ["g", "out"].map(|problem| result(&place, problem, "g/small.c").1),
            [Some(20.0); 2],
            "{format}"
        );
    }
    assert_eq!(
        place.read("out/problem_statement/problem.ru.tex"),
        "\\problemname{Сумма}\nText\n\\section*{Input}\nTwo\n"
    );
    assert_eq!(
        place.read("out/domjudge-problem.ini"),
        "timelimit = '1.5'\n"
    );
}
