//! The files for Moodle, Canvas and Gradescope.

use std::io::Read;

use serde_json::{Value, json};

use super::class::{Class, WRONG_ON_NEGATIVES, zipped};
use super::policy::moodle_class;
use crate::place::{Place, SUM, assert_mentions};

const NO_TOOLCHAIN: &str = "[language.zz]\nextensions = ['zz']\nrun = ['no-such-tool', '{main}']";

#[test]
fn moodle_gets_its_own_columns_and_no_grade_after_a_judge_error() {
    let place = moodle_class();
    place
        .write("class/Ann Ash_7_assignsubmission_file/add.zz", "")
        .configure(NO_TOOLCHAIN);
    (place
        .judge("grade class -p sum -p add --roster week/worksheet.csv")
        .exits(3))
    .says("the upload has no grade for these, who need attention first: Ann Ash");
    assert_eq!(
        place.read("results/upload/moodle-worksheet.csv"),
        "Identifier,Full name,Grade,Last modified (grade)\nParticipant 7,Ann Ash,,-\nParticipant 8,Bob_B Birch,25.00,-\n\
         Participant 9,Cy Cedar,18.75,\"Monday, 5 October 2026, 9:00 AM\"\nParticipant 10,Di Dunn,0.00,-\n"
    );
    let zip = std::fs::File::open(place.path("results/upload/moodle-feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(zip).unwrap();
    let mut page = String::new();
    let mut file = zip
        .by_name("Bob B Birch_8_assignsubmission_file_feedback.html")
        .unwrap();
    file.read_to_string(&mut page).unwrap();
    drop(file);
    assert_eq!(
        (page, zip.len()),
        (place.read("results/feedback/Bob_B-Birch_8.html"), 3)
    );

    place.grade("class -p sum");
    assert_eq!(place.list("results/upload"), [""; 0]);
}

#[test]
fn a_worksheet_in_another_language_keeps_its_exact_words() {
    let place = Place::for_class();
    let headings = "Identifiant;Nom complet;Statut;Note;Note maximale;Modifiable;Dernière\u{a0}modification (travail remis);Dernière\u{a0}modification (note)";
    let row = |number, name, time| {
        format!("Participant\u{a0}{number};{name};Remis pour évaluation;;20,00;Oui;{time};-\n")
    };
    let rows = row(3, "Zoé Roy", "samedi 3 octobre 2026, 01:59") + &row(4, "=Luc", "-");
    place
        .write("r.csv", format!("{headings}\n{rows}"))
        .write(
            "a.toml",
            "roster = 'r.csv'\ndeadline = 2026-10-02\nlate.percent_per_day = 12.5",
        )
        .write_c("class/Zoé Roy_3_assignsubmission_file_sum.c", SUM);
    place.grade("class -p sum --assignment a.toml");
    assert_eq!(
        place.read("results/upload/moodle-worksheet.csv"),
        "Identifiant,Nom complet,Note,Dernière\u{a0}modification (note)\nParticipant\u{a0}4,'=Luc,0.00,-\nParticipant\u{a0}3,Zoé Roy,17.50,-\n"
    );
}

#[test]
fn canvas_gets_one_column_and_no_row_after_a_judge_error() {
    let place = Place::for_class();
    let people = "Student,ID,SIS User ID,SIS Login ID,Section";
    let gradebook = format!(
        "{people},Week 1 (11),Week 2 (12),Current Score\n,,,,,Manual Posting,,\n    Points Possible,,,,,10.00,8.00,(read only)\n\
         \"Ash, Ann\",7,007,ann,A,9.00,,90\n\"Birch, Bob\",8,008,bob,A,5.00,,50\n"
    );
    place
        .write("g.csv", gradebook)
        .write_c("class/ashann_7_70_sum.c", WRONG_ON_NEGATIVES)
        .write("class/birchbob_8_80_sum.zz", "")
        .configure(NO_TOOLCHAIN);
    place
        .judge("grade class -p sum --roster g.csv")
        .exits(3)
        .says("`Week 2 (12)`, which is a guess");
    let upload = || place.read("results/upload/canvas.csv");
    assert_eq!(
        upload(),
        format!("{people},Week 2 (12)\nPoints Possible,,,,,8.00\n\"Ash, Ann\",7,007,ann,A,6.00\n")
    );

    place.write(
        "a.toml",
        "roster = 'g.csv'\ncolumn = 'week 1'\ncontestant.bob.problem.sum.score = 50",
    );
    place
        .judge("grade class -p sum --assignment a.toml")
        .exits(3)
        .never_says("guess");
    assert!(
        upload().contains("Week 1 (11)\n")
            && upload().ends_with("7.50\n\"Birch, Bob\",8,008,bob,A,5.00\n")
    );
}

#[test]
fn one_hand_in_gets_feedback_and_a_file_for_gradescope() {
    let place = Place::for_class();
    place.add_sum("add");
    let source = |body: &str| format!("#include <stdio.h>\n#include <stdlib.h>\n{body}");
    let (right, wrong) = (source(SUM), source(WRONG_ON_NEGATIVES));
    place
        .write("mine.zip", zipped(&[("hw/sum.c", right.as_bytes()), ("hw/add.c", wrong.as_bytes())]))
        .write("a.toml", "out_of = 10\nroster = 'absent.csv'\n[[problem]]\npath = 'sum'\n[[problem]]\npath = 'add'\nweight = 4\n[contestant.ann]\ngrade = 1");
    (place
        .judge("grade mine.zip --single --assignment a.toml")
        .exits(0))
    .says("Your program passed the samples, but gave a wrong answer on a secret test.")
    .says("Grade on these tests: 8 of 10")
    .never_says("620");
    let text = place.read("results/upload/gradescope.json");
    let results: Value = serde_json::from_str(&text).unwrap();
    let parts = |at: usize| {
        json!(["name", "score", "max_score", "status"].map(|key| &results["tests"][at][key]))
    };
    assert_eq!(
        [parts(0), parts(1)],
        [
            json!(["sum", 2.0, 2.0, "passed"]),
            json!(["add", 6.0, 8.0, "failed"])
        ]
    );
    assert_mentions(&results["tests"][1]["output"], "It passed 3 of 4 tests.");
    assert!(results["score"] == 8.0 && !text.contains("620"));

    place.write_c("own/sum.c", r#"int main(void) { puts("4"); }"#);
    (place.judge("grade own/sum.c --single -p sum").exits(0))
        .says("(line 1: expected `3`, got `4`).\n  Input:\n      1 2\n");
    place.write("broken/sum.zz", "").configure(NO_TOOLCHAIN);
    place
        .judge("grade broken --single -p sum")
        .exits(3)
        .says("no-such-tool");
    assert!(!place.path("results/upload/gradescope.json").exists());
}
