//! Nothing is compiled twice, and nothing stale is used.

use crate::place::{Place, Ran, SUM};

/// A program that prints `VALUE`, for a test whose answer is 1.
fn printing_value(opening: &str) -> Place {
    let place = Place::new();
    let body = format!("{opening}\nint main(void) {{ printf(\"%d\\n\", VALUE); }}");
    place.write_c("a.c", &body).write_test("1", "", "1");
    place
}

#[test]
fn the_same_source_is_compiled_once() {
    let place = Place::new();
    // Each compilation makes a program that prints something else.
    place.configure(
        r#"[language.once]
           extensions = ["once"]
           compile = ["sh", "-c", "od -An -N8 -tx8 /dev/urandom > {out}/mark"]
           run = ["cat", "{out}/mark"]"#,
    );
    place
        .write("a.once", "")
        .write("elsewhere/a.once", "")
        .write_test("1", "", "x");
    let printed = |program| place.expect("WA", program)["message"].clone();
    let first = printed("a.once");
    assert_eq!(printed("elsewhere/a.once"), first);
    place.write("a.once", "edited");
    assert_ne!(printed("a.once"), first);
}

#[test]
fn a_changed_header_is_noticed() {
    let place = printing_value("#include \"lib/outer.h\"");
    place.write("lib/outer.h", "#include \"../inner.h\"");
    place
        .write("inner.h", "#define VALUE 1")
        .expect("AC", "a.c");
    place
        .write("inner.h", "#define VALUE 2")
        .expect("WA", "a.c");
}

#[test]
fn a_changed_system_header_is_noticed() {
    let place = printing_value("#include <value.h>");
    let folder = place.path("my library").display().to_string();
    place.write("my library/value.h", "#define VALUE 1");
    place.configure(&format!(
        "[language.c]\nfolders = ['{folder}']\noptional_flags = ['-isystem{folder}']"
    ));
    place.expect("AC", "a.c");
    place
        .write("my library/value.h", "#define VALUE 2")
        .expect("WA", "a.c");
}

#[test]
fn a_changed_flag_or_compiler_is_noticed() {
    let mut place = printing_value("");
    for (value, verdict) in [(1, "AC"), (2, "WA")] {
        place.configure(&format!(
            "[language.c]\noptional_flags = ['-DVALUE={value}']"
        ));
        place.expect(verdict, "a.c");
    }
    place.configure("");
    place.put_first_in_path("bin");
    for (value, verdict) in [(1, "AC"), (2, "WA")] {
        place.write_script(
            "bin/gcc",
            &format!("#!/bin/sh\nexec /usr/bin/cc -DVALUE={value} \"$@\"\n"),
        );
        place.expect(verdict, "a.c");
    }
}

#[test]
fn a_changed_checker_limit_answer_or_generator_is_noticed() {
    let place = Place::new();
    place.write_c(
        "a.c",
        "int main(void) { touch(malloc(40 * MIB), 40 * MIB); puts(\"1.0\"); }",
    );
    place.write_test("1", "", "1.0").expect("AC", "a.c");
    place.expect("MLE", "a.c --memory-limit 20");
    place.write_test("1", "", "1").expect("WA", "a.c");
    place.expect("AC", "a.c --checker float:1e-6");

    let inputs = [1, 2].map(|seed| {
        let group = format!("[[group]]\nname = 'g'\ncount = 1\nsize = 5\nseed = {seed}");
        place.write(
            "dice/problem.toml",
            format!("name = 'x'\nmodel = 'moving-dice'\n{group}"),
        );
        let result = place.judge("run a.c -p dice --json").exits(1).json();
        place.read(format!(
            "{}/input.txt",
            result["submissions"][0]["files"].as_str().unwrap()
        ))
    });
    assert_ne!(inputs[0], inputs[1]);
}

#[test]
fn the_cache_keeps_to_its_cap_and_spares_what_is_not_its_own() {
    let mut place = Place::new();
    place.set("TUMBLE_CACHE_LIMIT", "1M");
    place
        .write_test("1", "", "1")
        .write(".cache/entries/mine.txt", "mine");
    for edit in 0..6 {
        let body = format!(
            "volatile char ballast[500000] = {{{edit}, 1}}; int main(void) {{ puts(\"1\"); }}"
        );
        place.write_c("a.c", &body).expect("AC", "a.c");
    }
    let entries = place.list(".cache/entries");
    let is_build = |name: &&String| place.path(format!(".cache/entries/{name}/out")).exists();
    assert_eq!(entries.iter().filter(is_build).count(), 1);
    assert_eq!(place.read(".cache/entries/mine.txt"), "mine");
}

#[test]
fn judges_share_the_cache_and_it_may_be_deleted() {
    let place = Place::new();
    place.write_c("sum.c", SUM).write_test("1", "1 2", "3");
    for _ in 0..2 {
        let judges = [(); 4].map(|()| place.command("run sum.c -p tests").spawn().unwrap());
        for judge in judges {
            Ran::from(judge.wait_with_output().unwrap()).exits(0);
        }
        std::fs::remove_dir_all(place.path(".cache")).unwrap();
    }
    place
        .write(".cache", "a file")
        .judge("run sum.c -p tests")
        .exits(3)
        .says("set TUMBLE_CACHE");
}
