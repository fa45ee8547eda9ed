//! Assignment files: weights, deadlines, extensions and overrides.

use serde_json::json;

use super::class::{Class, Results, WRONG_ON_NEGATIVES, spreadsheet};
use crate::place::{Place, SUM, assert_mentions, each};

pub const WORKSHEET: &str = "\u{feff}Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\
    \"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"\r
Participant 7,Ann Ash,ann@uni.example,Submitted for grading - 2 days late,,50.00,Yes,\"Sunday, 4 October 2026, 11:59 PM\",-,\r
Participant 8,Bob_B Birch,bob@uni.example,Submitted for grading - 1 min late,,50.00,Yes,\"Saturday, 3 October 2026, 12:00 AM\",-,\r
Participant 9,Cy Cedar,cy@uni.example,Submitted for grading,12.00,50.00,Yes,\"Friday, 2 October 2026, 11:59 PM\",\"Monday, 5 October 2026, 9:00 AM\",Well done\r
Participant 10,Di Dunn,di@uni.example,No submission,,50.00,Yes,-,-,\r\n";
const RULES: &str = "roster = 'worksheet.csv'\ndeadline = 2026-10-02T23:59:00+02:00\n\
    late = { percent_per_day = 10, most_days = 3 }\n\
    [[problem]]\npath = '../sum'\nweight = 3\n[[problem]]\npath = '../add'\nmatch = 'task2*'\n";
const GRADE: &str = "class --assignment week/a.toml";

/// Everyone's `sum` is right but Cy's, and only Ann sent `add`.
pub fn moodle_class() -> Place {
    let place = Place::for_class();
    place.add_sum("add");
    place
        .write("week/worksheet.csv", WORKSHEET)
        .write("week/a.toml", RULES)
        .write_c("class/Ann Ash_7_assignsubmission_file/sum.c", SUM)
        .write_c("class/Ann Ash_7_assignsubmission_file/task2.c", SUM)
        .write_c("class/Bob_B Birch_8_assignsubmission_file/sum.c", SUM)
        .write_c(
            "class/Cy Cedar_9_assignsubmission_file/sum.c",
            WRONG_ON_NEGATIVES,
        );
    place
}

fn regrade(place: &Place, more: &str) -> Results {
    place.write("week/a.toml", format!("{RULES}{more}"));
    place.grade(GRADE)
}

fn grades(results: &Results) -> Vec<Option<f64>> {
    let all = results.0["contestants"].as_array().unwrap().iter();
    all.map(|one| one["grade"].as_f64()).collect()
}

#[test]
fn the_rules_turn_scores_into_grades_and_run_no_test_again() {
    let place = moodle_class();
    let first = place.grade(GRADE);
    assert_eq!(grades(&first), [40.0, 33.75, 28.13, 0.0].map(Some));
    assert_eq!(first.0["contestants"][0]["total"], 200);
    assert_eq!(
        first.0["contestants"][0]["reasons"],
        json!(["handed in 2026-10-04 23:59, which is 2 days late: 20% off"])
    );

    let changes = "[contestant.'ANN@uni.example']\ndeadline = 2026-10-04T21:59:00Z\n\
        [contestant.'Cy Cedar']\nproblem.sum = { score = 80, comment = '<i>sign slip' }\n\
        [contestant.'Participant 8']\nsubmitted = 2026-10-06T00:00:00\n\
        [contestant.10]\ngrade = 25\ncomment = '=on paper'";
    for _ in 0..2 {
        let results = regrade(&place, changes);
        assert_eq!(results.tests_run(), 0);
        assert_eq!(grades(&results), [50.0, 0.0, 30.0, 25.0].map(Some));
        assert_eq!(results.of("Cy Cedar")["score"], 75);
    }
    let rows = spreadsheet(&place);
    assert_eq!(rows[0][rows[0].len() - 2..], ["grade", "reason"]);
    assert!(
        rows[2]
            .concat()
            .contains("4 days late, and work earns nothing after 3 days")
    );
    for page in [
        "index.html",
        "details/Cy-Cedar_9.html",
        "feedback/Cy-Cedar_9.html",
    ] {
        let page = place.read(format!("results/{page}"));
        assert!(page.contains("sum: the teacher set the score from 75 to 80 (&lt;i&gt;sign slip)"));
    }
}

#[test]
fn a_chosen_file_settles_what_needs_attention() {
    let place = moodle_class();
    let folder = "class/Cy Cedar_9_assignsubmission_file";
    place
        .write_c(format!("{folder}/sum (1).c"), SUM)
        .write(format!("{folder}/add.rar"), "Rar!");
    let said = place.judge(&format!("grade {GRADE}")).exits(0).stdout;
    assert!(
        said.starts_with("Needs attention\n  Cy Cedar (9)  sum: several programs"),
        "{said}"
    );
    assert_eq!(
        each(&place.results().0["attention"], "problem"),
        ["sum", "add"]
    );
    let page = place.read("results/index.html");
    assert!(page.find("Needs attention: 2") < page.find("Sent nothing: 1"));

    let results = regrade(
        &place,
        "[contestant.'Cy Cedar'.problem]\nsum.file = 'sum (1).c'\nadd.score = 0",
    );
    assert_eq!(results.0["attention"], json!([]));
    assert_eq!(grades(&results)[2], Some(37.5));
}

#[test]
fn a_grade_waits_while_its_lateness_is_unknown() {
    let place = moodle_class();
    let resaved = WORKSHEET.replace("\"Sunday, 4 October 2026, 11:59 PM\"", "4/10/2026 23:59");
    place.write(
        "week/worksheet.csv",
        resaved.replace("1 min late", "Extension granted until: soon"),
    );
    let results = place.grade(GRADE);
    assert_eq!(grades(&results)[..2], [None, Some(33.75)]);
    assert_mentions(
        &results.0["attention"][0]["reason"],
        "cannot be read with certainty",
    );
    assert_mentions(
        &results.0["attention"][1]["reason"],
        "Moodle lists an extension",
    );

    place
        .write_c("canvas/ann_LATE_7_70_sum.c", SUM)
        .write_c("canvas/bob_8_80_sum.c", SUM)
        .write("a.toml", "deadline = 2026-10-02\nlate.percent_per_day = 50");
    let results = place.grade("canvas -p sum --assignment a.toml");
    assert_eq!(grades(&results), [None, Some(100.0)]);
    assert_mentions(&results.0["warnings"][0], "no roster says when");
}

#[test]
fn moodles_own_word_for_late_is_kept_without_an_assignment_file() {
    let results = moodle_class().grade("class -p sum --roster week/worksheet.csv");
    let ann = &results.0["contestants"][0];
    assert_eq!(
        (&ann["notes"], &ann["grade"]),
        (&json!(["2 days late"]), &json!(50))
    );
    assert_eq!(ann["submitted"], "Sunday, 4 October 2026, 11:59 PM");
}

#[test]
fn each_mistake_in_the_file_is_named_with_its_line() {
    let place = moodle_class();
    for (more, cause) in [
        (
            "[contestant.'an@uni.example']",
            "line 10: `an@uni.example` matches nobody in the class; did you mean `ann@uni.example`?",
        ),
        ("[contestant.Yes]", "matches several people"),
        (
            "[contestant.7]\n[contestant.'Ann Ash']",
            "are the same person",
        ),
        (
            "[contestant.7]\nproblem.summ.score = 1",
            "line 11: `summ` is not one of the problems",
        ),
        (
            "[contestant.7]\nproblem.sum.score = 101",
            "`score` must be a number from 0 to 100",
        ),
        ("[contestant.7]\ngrade = 51", "from 0 to 50"),
        (
            "[contestant.7]\nproblem.sum.file = 'um.c'",
            "line 11: Ann Ash sent no source named `um.c`; there is sum.c, task2.c",
        ),
        (
            "[contestant.7]\ndeadline = 'Monday'",
            "must be a date and time",
        ),
        ("[contestant.7]\ndedline = 1", "did you mean `deadline`"),
        ("weight = nan", "`weight` must be a number"),
        ("starter = 'given.c'", "line 10: `given.c` does not exist"),
    ] {
        place.write("week/a.toml", format!("{RULES}{more}"));
        place
            .judge(&format!("grade {GRADE} --dry-run"))
            .exits(2)
            .says(cause);
    }
    place.write("week/a.toml", format!("out_of = 100\n{RULES}"));
    (place.judge(&format!("grade {GRADE}")).exits(2)).says("the roster's highest grade is 50");
    place.write("week/a.toml", "late.percent_per_day = 1");
    (place.judge(&format!("grade {GRADE} -p sum")).exits(2)).says("needs the class's deadline");
    assert!(!place.path("results").exists());
}

#[test]
fn a_failed_program_beside_another_version_needs_attention() {
    let place = Place::for_class();
    for (name, other) in [
        ("a", "sum_FIXED.c"),
        ("b", "corrected.rar"),
        ("c", "sum.ipynb"),
        ("d", "essay.pdf"),
    ] {
        place
            .write_c(format!("class/{name}/sum.c"), WRONG_ON_NEGATIVES)
            .write_c(format!("class/{name}/{other}"), SUM);
    }
    place
        .write_c("class/e/sum.c", SUM)
        .write("class/e/old.rar", "");
    let attention = &place.grade("class -p sum").0["attention"];
    assert_eq!(
        each(attention, "reason"),
        ["sum_FIXED.c", "corrected.rar", "sum.ipynb"]
            .map(|other| format!("judged sum.c, not {other}"))
    );
}

#[test]
fn a_slip_in_a_date_or_a_checker_that_does_not_suit_gets_a_warning() {
    let place = moodle_class();
    let slipped = RULES.replace("2026", "2025") + "[contestant.7]\ndeadline = 2025-09-01";
    place
        .write("week/a.toml", slipped)
        .write("sum/sample/1.ans", "3 is prime")
        .write("add/sample/1.ans", "yes");
    (place
        .judge(&format!("grade {GRADE} --checker numbers"))
        .exits(0))
    .says("most of the class handed in after the deadline, 2025-10-02 23:59")
    .says("the deadline of Ann Ash is before")
    .says("sum: the words of the answers differ")
    .says("add: some answers have no number");
}
