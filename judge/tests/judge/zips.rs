//! Problems in zips.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::place::{ECHO, Place, each};

/// A text that starts with `->` makes a link. `@@@@` in a name becomes two characters in GBK.
fn zipped(files: &[(&str, &str)]) -> Place {
    let (mut writer, options) = (
        ZipWriter::new(Cursor::new(Vec::new())),
        SimpleFileOptions::default(),
    );
    for (name, text) in files {
        match text.strip_prefix("->") {
            Some(target) => writer.add_symlink(*name, target, options).unwrap(),
            None => writer
                .start_file(*name, options)
                .map(|()| writer.write_all(text.as_bytes()).unwrap())
                .unwrap(),
        }
    }
    let mut bytes = writer.finish().unwrap().into_inner();
    while let Some(at) = bytes.windows(4).position(|window| window == b"@@@@") {
        bytes[at..at + 4].copy_from_slice(b"\xB2\xE2\xCA\xD4");
    }
    let place = Place::new();
    place.write("p.zip", bytes).write_c("a.c", ECHO);
    place
}

fn test_names(place: &Place) -> Vec<String> {
    each(
        &place.judge("run a.c -p p.zip --json").exits(0).json()["submissions"][0]["tests"],
        "name",
    )
}

#[test]
fn tests_open_as_people_zip_them() {
    let place = zipped(&[
        ("@@@@/data/@@@@10.IN", "1\r\n"),
        ("@@@@/data/@@@@10.OUT", "1\r\n"),
        ("@@@@\\data\\@@@@2.in", "2"),
        ("@@@@\\data\\@@@@2.ans", "2"),
        ("@@@@/.DS_Store", "x"),
        ("__MACOSX/@@@@/data/._@@@@2.in", "x"),
    ]);
    assert_eq!(test_names(&place), ["测试2", "测试10"]);
    assert_eq!(place.list("."), [".cache", ".temporary", "a.c", "p.zip"]);
}

#[test]
fn packages_open_with_their_links_and_programs() {
    let place = zipped(&[
        ("README", "beside the wrapping"),
        ("p/problem.yaml", "validation: custom"),
        ("p/.timelimit", "1"),
        ("p/output_validators/v.c", "int main(void) { return 42; }"),
        ("p/data/sample/1.in", "1"),
        ("p/data/sample/1.ans", "2"),
        ("p/data/secret/1.in", "->../sample/1.in"),
        ("p/data/secret/1.ans", "->../sample/1.ans"),
        ("p/data/secret/again", "->../sample"),
    ]);
    assert_eq!(
        test_names(&place),
        ["sample/1", "secret/1", "secret/again/1"]
    );
    let own = "name = 'Own'\nspec = 'n: 1..9'\nreference = 'r.c'\n[[group]]\nname = 'g'\ncount = 2";
    let place = zipped(&[
        ("own/problem.toml", own),
        ("own/r.c", &format!("#include <stdio.h>\n{ECHO}")),
    ]);
    assert_eq!(test_names(&place), ["g/01", "g/02"]);
}

#[test]
fn a_link_cannot_reach_outside_the_zip() {
    for target in ["->../../../../secret", "->/proc/self/cwd/secret"] {
        let place = zipped(&[("1.in", target), ("1.ans", "x")]);
        place
            .write("secret", "hidden words")
            .judge("run a.c -p p.zip")
            .exits(2)
            .says("p.zip")
            .says("1.in")
            .never_says("hidden words");
    }
}

#[test]
fn a_zip_that_is_no_problem_says_what_it_is() {
    zipped(&[("a/problem.yaml", ""), ("b/problem.xml", "")])
        .judge("run a.c -p p.zip")
        .exits(2)
        .says("holds whole problems");
    zipped(&[("x/1.in", "")])
        .judge("verify -p p.zip")
        .exits(2)
        .says("p.zip/1.in has no answer file");
    let place = zipped(&[("1.in", "1"), ("1.out", "1"), ("config.yaml", "time: 1s")]);
    place
        .judge("run a.c -p p.zip")
        .exits(0)
        .says("not checked: config.yaml");
    let bytes = std::fs::read(place.path("p.zip")).unwrap();
    place
        .write("p.zip", &bytes[..bytes.len() / 2])
        .judge("run a.c -p p.zip")
        .exits(2)
        .says("p.zip");
    place.judge("run a.c -p a.c").exits(2).says("not a zip");
}
