//! Matching files to problems, through the binary. More cases are in `crates/grade/tests/intake/`.

use super::class::{Class, zipped};
use crate::place::{Place, SUM, assert_mentions};

/// Each file is a program with a text of its own.
fn with_files(names: &[&str]) -> Place {
    let place = Place::for_class();
    for (number, name) in names.iter().enumerate() {
        place.write(
            format!("class/{name}"),
            format!("int main(void) {{ return {number}; }}"),
        );
    }
    place
}

#[test]
fn names_match_despite_case_separators_and_stray_files() {
    let place = with_files(&[
        "a/Dicey_Maze.CPP",
        "a/dicey-maze.cpp.bak",
        "a/._dicey-maze.cpp",
        "a/notes.txt",
        "a/MovingDice.java",
        "b/hw/dicey maze/main.c",
        "b/hw/dicey maze/cmake-build-debug/id.c",
        "b/b_moving-dice_final.py",
        "c/dicey-maze (1).c",
        "c/second.c",
        "README.md",
        ".DS_Store",
    ]);
    assert_eq!(
        place.matches("class -p dicey-maze -p moving-dice"),
        [
            "a dicey-maze: class/a/Dicey_Maze.CPP",
            "a moving-dice: class/a/MovingDice.java",
            "b dicey-maze: class/b/hw/dicey maze/main.c",
            "b moving-dice: class/b/b_moving-dice_final.py",
            "c dicey-maze: class/c/dicey-maze (1).c",
            "c moving-dice: no source file is named for moving-dice; there is second.c; if one is meant, name it as `file` in an assignment file",
        ]
    );
    let ran = place
        .judge("grade class -p dicey-maze -p moving-dice --dry-run")
        .exits(0);
    ran.says("5 submissions matched, 1 missing")
        .says("README.md")
        .says("only partly");
    assert!(!place.path("results").exists());
}

#[test]
fn two_candidates_are_never_guessed_between() {
    let place = with_files(&[
        "a/sum.c",
        "a/sum.py",
        "b/sum.c",
        "b/sum-1.c",
        "c/first.c",
        "c/second.c",
        "d/sum/main.c",
        "d/sum/brute.c",
        "e/main.py",
        "e/answer.py",
        "f.c",
        "f.cpp",
        "g/old/sum.c",
        "g/new/sum.c",
        "h/sum/main.py",
        "h/sum/answer.py",
    ]);
    let matches = place.matches("class -p sum");
    assert_eq!(matches.len(), 8);
    assert!(
        matches.iter().all(|line| line.contains("several programs")),
        "{matches:#?}"
    );
    let results = place.grade("class -p sum");
    assert_eq!(results.of("a")["verdict"], "MISSING");
    assert_mentions(&results.of("a")["message"], "sum.c, sum.py");
    assert!(place.read("results/results.csv").contains("sum.c, sum.py"));
}

#[test]
fn a_pattern_adds_names_and_a_file_that_fits_twice_is_reported() {
    let place = with_files(&[
        "a/Task1.c",
        "a/task2.c",
        "b/task12.c",
        "c/hw1/q1.c",
        "c/hw1/q2.c",
    ]);
    place.add_sum("q1");
    place.add_sum("q2");
    assert_eq!(
        place.matches("class -p q1 -p q2 --match q1=*1* --match q2=*2*"),
        [
            "a q1: class/a/Task1.c",
            "a q2: class/a/task2.c",
            "b q1: task12.c fits several problems (q1, q2); rename it",
            "b q2: task12.c fits several problems (q1, q2); rename it",
            "c q1: class/c/hw1/q1.c",
            "c q2: class/c/hw1/q2.c",
        ]
    );
}

#[test]
fn a_wrapper_rooms_and_nested_zips_are_opened_and_unit_tests_left_out() {
    let place = with_files(&["all/r1/ann/sum.c", "all/r1/bob/sum.c", "all/r2/cy/sum.c"]);
    let inner = zipped(&[
        ("sum/sum.go", b"package main\nfunc main() {}"),
        ("sum/sum_test.go", b"package main\nimport \"testing\""),
    ]);
    place.write("class/all/r2/dee.zip", zipped(&[("in.zip", &inner)]));
    assert_eq!(
        place.matches("class -p sum"),
        [
            "ann sum: class/all/r1/ann/sum.c",
            "bob sum: class/all/r1/bob/sum.c",
            "cy sum: class/all/r2/cy/sum.c",
            "dee sum: class/all/r2/dee.zip/in.zip/sum/sum.go",
        ]
    );
    let ran = place.judge("grade class -p sum --dry-run").exits(0);
    ran.says("one level down in r1, r2")
        .says("not in.zip/sum/sum_test.go");
}

#[test]
fn a_link_in_the_class_zip_stops_nobody_and_reaches_nobody() {
    let place = with_files(&["a.c"]);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(place.path("all.zip")).unwrap());
    let options = zip::write::SimpleFileOptions::default();
    zip.start_file("a/sum.c", options).unwrap();
    zip.add_symlink("a/env/python", "../../../outside", options)
        .unwrap();
    zip.add_symlink("b.c", "a/sum.c", options).unwrap();
    zip.finish().unwrap();
    let unfollowed = "b sum: b.c is a link, and links are not followed";
    assert_eq!(
        place.matches("all.zip -p sum"),
        ["a sum: all.zip/a/sum.c", unfollowed]
    );
    std::os::unix::fs::symlink("a.c", place.path("class/b.c")).unwrap();
    assert_eq!(place.matches("class -p sum")[1], unfollowed);
}

#[test]
fn the_problem_and_the_results_may_lie_among_the_submissions() {
    let place = Place::for_class();
    place.write_c("a.c", SUM).write_c("b/sum.c", SUM);
    place.grade(". -p sum --out earlier");
    // A contestant may have graded their own work.
    place.write("b/results.sqlite", "");
    assert_eq!(place.grade(". -p sum/").rows(), ["a AC 100", "b AC 100"]);
}

#[test]
fn a_contestants_files_never_become_tests() {
    let place = Place::for_class();
    place
        .write_c("sum/class/a/sum.c", SUM)
        .write("sum/class/a/1.in", "1 1")
        .write("sum/class/a/1.ans", "3");
    place
        .judge("grade sum/class -p sum")
        .exits(2)
        .says("class/a would count as tests");
}
