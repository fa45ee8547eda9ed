//! Finding the contestants in a download, and their programs.

use crate::folder::{Folder, zipped};

const PROGRAM: &[u8] = b"int main(void) {}";

/// Each file is a program with a text of its own.
fn with_files(names: &[&str]) -> Folder {
    let place = Folder::new();
    for (number, name) in names.iter().enumerate() {
        place.write(
            format!("class/{name}"),
            format!("int main(void) {{ return {number}; }}"),
        );
    }
    place
}

#[test]
fn unit_tests_are_no_part_of_a_program() {
    let place = Folder::new();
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
    let listing = place.dry_run();
    assert_eq!(
        [0, 1].map(|at| listing.matches[at]["files"].as_array().unwrap().len()),
        [2, 1]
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
        place.dry_run().rows(),
        [
            "team-1 sum: class/team-1.c",
            "team-2 sum: no source file for sum in a known language; there is team-2.docx",
            "team-3 sum: class/team-3.c.txt",
            "team-10 sum: class/team-10.py",
        ]
    );
    let place = with_files(&["team-1_sum.c", "dicey_maze-team-1.c"]);
    assert_eq!(
        place
            .read_class("class", &["sum", "dicey-maze"], None)
            .rows(),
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
        let matches = with_files(files).dry_run().rows();
        let names: Vec<_> = matches
            .iter()
            .flat_map(|line| line.split(' ').next())
            .collect();
        assert_eq!(names, expected, "{files:?}");
    }
}

#[test]
fn moodles_downloads_keep_namesakes_apart() {
    let place = Folder::new();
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
        place.read_class("m.zip", &["sum"], None).rows(),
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
        place.dry_run().rows(),
        [
            "link sum: sum.c is a link, and links are not followed",
            "nested sum: class/nested.zip/in.zip/in.zip/sum.c",
            "rar sum: sum.rar is a kind of archive that cannot be opened; ask for a zip, or unpack it and give a `score` in an assignment file",
            "too-deep sum: in.zip was not opened: the limits are 30 archives, 3 deep",
            "twice sum: class/twice/all.zip/sum.c",
        ]
    );
}
