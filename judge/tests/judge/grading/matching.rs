//! Submissions as they arrive.

use super::class::{Class, zipped};
use crate::place::{Place, SUM, assert_mentions};

const PROGRAM: &[u8] = b"int main(void) {}";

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
            "c moving-dice: no source file is named for moving-dice; there is second.c",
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
fn unit_tests_are_no_part_of_a_program() {
    let place = Place::for_class();
    for (name, text) in [
        (
            "a/sum/src/main/Sum.java",
            "class Sum { static void main(String[] a) {} }",
        ),
        ("a/sum/src/main/Spare.java", "class Spare {}"),
        (
            "a/sum/src/test/SumTest.java",
            "import org.junit.Test;\nclass SumTest {}",
        ),
        ("b/sum/sum.go", "package main\nfunc main() {}"),
        (
            "b/sum/sum_test.go",
            "package main\nimport (\n\t\"testing\"\n)",
        ),
    ] {
        place.write(format!("class/{name}"), text);
    }
    let listing = place
        .judge("grade class -p sum --dry-run --json")
        .exits(0)
        .json();
    assert_eq!(
        [0, 1].map(|at| listing["matches"][at]["files"].as_array().unwrap().len()),
        [2, 1]
    );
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
fn loose_files_give_a_row_each() {
    let place = with_files(&[
        "team-1.c",
        "team-10.py",
        "team-2.docx",
        "team-3.c.txt",
        "statement.pdf",
    ]);
    assert_eq!(
        place.matches("class -p sum"),
        [
            "team-1 sum: class/team-1.c",
            "team-2 sum: no source file for sum in a known language; there is team-2.docx",
            "team-3 sum: no source file for sum in a known language; there is team-3.c.txt",
            "team-10 sum: class/team-10.py",
        ]
    );
    let place = with_files(&["team-1_sum.c", "dicey_maze-team-1.c"]);
    assert_eq!(
        place.matches("class -p sum -p dicey-maze"),
        [
            "team-1 sum: class/team-1_sum.c",
            "team-1 dicey-maze: class/dicey_maze-team-1.c"
        ]
    );
}

#[test]
fn a_wrapping_folder_is_told_from_an_only_contestant() {
    for (files, expected) in [
        (&["all/a/sum.c", "all/b/sum.c"][..], &["a", "b"][..]),
        (&["class/a.c", "class/b.c", "list.txt"], &["a", "b"]),
        (
            &["all/a.c", "all/b.c", "all/c.c", "all/d.c"],
            &["a", "b", "c", "d"],
        ),
        (
            &["class/a/sum.c", "class/b/sum.c", "class/Solution/sum.c"],
            &["a", "b", "Solution"],
        ),
        (
            &["lab_3_20231001_a.c", "lab_3_20231001_b.c"],
            &["lab_3_20231001_a", "lab_3_20231001_b"],
        ),
        (&["a/first.c", "a/second.c"], &["a"]),
        (&["all/week/a/sum.c"], &["a"]),
        (&["a/sum/main.c"], &["a"]),
        (&["a/mine.c"], &["a"]),
        (&["a/main.c", "a/util.c"], &["a"]),
    ] {
        let matches = with_files(files).matches("class -p sum");
        let names: Vec<_> = matches
            .iter()
            .flat_map(|line| line.split(' ').next())
            .collect();
        assert_eq!(names, expected, "{files:?}");
    }
}

#[test]
fn moodles_downloads_keep_namesakes_apart() {
    let place = Place::for_class();
    let inner = zipped(&[("work\\Sum.c", PROGRAM), ("__MACOSX/work/._Sum.c", b"")]);
    let download = zipped(&[
        ("Student A_40213_assignsubmission_file_/sum.c", PROGRAM),
        (
            "Student A_40213_assignsubmission_onlinetext_/onlinetext.html",
            b"",
        ),
        ("Student A_40214_assignsubmission_file/work.zip", &inner),
        ("学生乙_7_assignsubmission_file_my_sum.c", PROGRAM),
    ]);
    place.write("m.zip", download);
    assert_eq!(
        place.matches("m.zip -p sum"),
        [
            "Student A #40213 sum: m.zip/Student A_40213_assignsubmission_file_/sum.c",
            "Student A #40214 sum: m.zip/Student A_40214_assignsubmission_file/work.zip/work/Sum.c",
            "学生乙 #7 sum: m.zip/学生乙_7_assignsubmission_file_my_sum.c",
        ]
    );
}

#[test]
fn zips_are_opened_within_limits_and_links_are_not_followed() {
    let place = with_files(&["twice/sum.c"]);
    let nest = |depth| {
        (0..depth).fold(zipped(&[("sum.c", PROGRAM)]), |zip, _| {
            zipped(&[("in.zip", &zip)])
        })
    };
    let copy = zipped(&[("sum.c", place.read("class/twice/sum.c").as_bytes())]);
    place
        .write("class/twice/all.zip", copy)
        .write("class/nested.zip", nest(2))
        .write("class/too-deep.zip", nest(3))
        .write("class/rar/sum.rar", "")
        .write("class/link/.keep", "");
    std::os::unix::fs::symlink("../twice/sum.c", place.path("class/link/sum.c")).unwrap();
    assert_eq!(
        place.matches("class -p sum"),
        [
            "link sum: sum.c is a link, and links are not followed",
            "nested sum: class/nested.zip/in.zip/in.zip/sum.c",
            "rar sum: only zips can be opened, so unpack the archive; there is sum.rar",
            "too-deep sum: in.zip was not opened: the limits are 30 zips, 3 deep",
            "twice sum: class/twice/all.zip/sum.c",
        ]
    );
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
