//! What a grading writes, and the help that the judge gives.

pub mod browser;
mod browsing;
mod help;

use crate::grading::class::{Class, NEVER_COMPILES, WRONG_ON_NEGATIVES, spreadsheet};
use crate::place::{Place, SUM};

/// What `secret/2` and the wrong program's run on it hold.
const SECRETS: [&str; 3] = ["620002", "619993", "620011"];

#[test]
fn names_stay_text_in_every_report() {
    let place = Place::for_class();
    let names = [
        "=1+1",
        "@x;-2",
        "<img src=x onerror=alert(1)>",
        "a\x1b[31m\u{ffff}",
        "学生 一",
    ];
    for name in names {
        place.write(
            format!("class/{name}/sum.c"),
            "#error </pre><script>alert(2)</script> ]]>",
        );
    }
    place
        .judge("grade class -p sum")
        .exits(0)
        .never_says("\x1b");
    let rows = spreadsheet(&place);
    assert_eq!(
        rows[0],
        [
            "contestant",
            "contestant_id",
            "sum",
            "total",
            "sum verdict",
            "notes"
        ]
    );
    let shown: Vec<&str> = rows[1..].iter().map(|row| &row[0][..]).collect();
    assert_eq!(
        shown,
        [names[2], "'=1+1", "'@x;'-2", "a [31m\u{ffff}", names[4]]
    );

    let pages = ["details", "feedback"].into_iter().flat_map(|folder| {
        let names = place.list(&format!("results/{folder}"));
        assert_eq!(names.len(), 5);
        names
            .into_iter()
            .map(move |name| format!("{folder}/{name}"))
    });
    for page in pages.chain(["index.html".into()]) {
        let text = place.read(format!("results/{page}"));
        assert!(
            !text.contains("<img") && !text.contains("<script>alert"),
            "{page}"
        );
    }
    let xml = place.read("results/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert!(
        document
            .descendants()
            .any(|node| node.attribute("name") == Some(names[2]))
    );
}

#[test]
fn junit_has_a_case_for_each_submission() {
    let place = Place::for_class();
    place
        .write_c("class/right/sum.c", SUM)
        .write_c("class/wrong/sum.c", WRONG_ON_NEGATIVES)
        .write("class/absent/.keep", "");
    place.grade("class -p sum");
    let xml = place.read("results/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let named = |tag| {
        document
            .descendants()
            .filter(move |node| node.has_tag_name(tag))
    };
    let suite = named("testsuite").next().unwrap();
    assert_eq!(
        ["name", "tests", "failures"].map(|key| suite.attribute(key).unwrap()),
        ["sum", "3", "2"]
    );
    let kinds: Vec<_> = named("failure")
        .flat_map(|node| node.attribute("type"))
        .collect();
    assert_eq!(kinds, ["MISSING", "WA"]);
}

#[test]
fn feedback_holds_no_secret_and_nobody_elses_work_unless_asked() {
    let place = Place::for_class();
    place
        .write_c("class/team-01.c", WRONG_ON_NEGATIVES)
        .write_c(
            "class/team-02.c",
            r#"int main(void) { puts("44"); /* by the second team */ }"#,
        )
        .write("class/team-03.c", NEVER_COMPILES);
    let secrets_in = |page: &str| {
        let text = place.read(format!("results/{page}.html"));
        SECRETS
            .iter()
            .filter(|secret| text.contains(*secret))
            .count()
    };
    place.grade("class -p sum --show-secret-tests");
    assert_eq!(secrets_in("feedback/team-01"), 3);
    place.grade("class -p sum");
    assert_eq!(
        [
            secrets_in("feedback/team-01"),
            secrets_in("feedback/team-02")
        ],
        [0, 0]
    );
    assert_eq!(secrets_in("details/team-01"), 3);

    let page = place.read("results/feedback/team-01.html");
    assert!(page.contains("labs(a)") && page.contains("That test is secret"));
    assert!(!page.contains("team-02") && !page.contains("second team") && !page.contains("href"));
    assert!(
        place
            .read("results/feedback/team-02.html")
            .contains("<mark>44</mark>")
    );
    assert!(
        place
            .read("results/feedback/team-03.html")
            .contains("undeclared")
    );
}

#[test]
fn a_counterexample_stands_in_for_a_secret_test() {
    let place = Place::for_class();
    // No fresh input will meet this one's fault, and its smallest is the secret itself.
    let unlucky = SUM.replace("a + b", "a + b + (a == -620002 && b == 9)");
    place
        .write_c("class/wrong.c", WRONG_ON_NEGATIVES)
        .write_c("class/unlucky.c", &unlucky);
    let ran = place.judge("grade class -p sum --counterexamples").exits(0);
    ran.says("sum has no spec, generator or validator");

    let settings = "name = 'Sum'\nreference = 'sum.c'\nspec = 'a: -1e6..1e6, b: 0..9'";
    place
        .write("sum/problem.toml", settings)
        .write_c("sum/sum.c", SUM);
    place.grade("class -p sum --counterexamples");
    let pages =
        ["wrong", "unlucky"].map(|name| place.read(format!("results/feedback/{name}.html")));
    assert!(
        pages[0].contains("A small input") && pages[0].contains("<span>-1 0</span>"),
        "{}",
        pages[0]
    );
    assert!(!pages[1].contains("A small input"));
    assert!(SECRETS.iter().all(|secret| !pages[0].contains(secret)));

    // A fresh input may happen to be a secret one.
    place
        .write("sum/secret/4.in", "-1 0\n")
        .write("sum/secret/4.ans", "-1\n");
    place.grade("class -p sum --counterexamples");
    assert!(!place.read("results/feedback/wrong.html").contains("-1 0"));
}

#[test]
fn a_compilers_warnings_reach_both_pages_and_outlast_the_cache() {
    let place = Place::for_class();
    place.write_c("class/warned.c", &format!("#warning <mind this>\n{SUM}"));
    for tests_run in [4, 0] {
        assert_eq!(place.grade("class -p sum").tests_run(), tests_run);
        for folder in ["details", "feedback"] {
            let page = place.read(format!("results/{folder}/warned.html"));
            assert!(
                page.contains("warning: #warning &lt;mind this&gt;"),
                "{page}"
            );
        }
        std::fs::remove_dir_all(place.path(".cache")).unwrap();
    }
}
