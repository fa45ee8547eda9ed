//! What builds by hand builds here: headers, modules and macros.

use std::os::unix::fs::symlink;

use crate::place::{Place, SUM, assert_mentions};

fn with_test() -> Place {
    let place = Place::new();
    place.write_test("1", "1 2\n", "3\n");
    place
}

fn printing_three(includes: &str) -> String {
    format!("{includes}\nint main(void) {{ printf(\"%d\\n\", THREE); }}")
}

#[test]
fn headers_are_found_above_the_source_behind_links_and_by_absolute_paths() {
    let place = with_test();
    place
        .write(
            "lib/math/three.h",
            "#pragma once\r\n#include \"../one.h\"\r\nenum { THREE = ONE + 2 };\r\n",
        )
        .write("lib/one.h", "#define ONE 1")
        .write("other/one.h", "#define OTHER_ONE 1")
        .write("contest/.keep", "");
    symlink("../lib/math", place.path("contest/linked")).unwrap();
    let absolute = place.path("lib/math/three.h").display().to_string();
    for includes in [
        "#include \"../lib/math/three.h\"",
        "#include \"linked/three.h\"",
        &format!(
            "#include \"linked/three.h\"\n#include <{absolute}>\n#include \"../lib/./math/three.h\""
        ),
        "#include \"../other/one.h\"\n#include \"../lib/one.h\"\n#define THREE OTHER_ONE + ONE + 1",
    ] {
        place
            .write_c("contest/a.c", &printing_three(includes))
            .expect("AC", "contest/a.c");
    }
    place
        .write("lib/one.h", "#define ONE 2")
        .expect("WA", "contest/a.c");
    let broken = place
        .write("lib/one.h", "int broken = ;")
        .expect("CE", "contest/a.c");
    assert_mentions(&broken["message"], "contest/../lib/one.h:1:");
}

#[test]
fn a_library_is_found_by_a_flag_a_variable_or_problem_toml() {
    let mut place = with_test();
    let includes =
        "#if __has_include(<lib/all>)\n#include <lib/all>\n#else\n#include <lib/three.h>\n#endif";
    place
        .write("vendor/lib/all", "// Everything.\n#include <lib/three.h>")
        .write("vendor/lib/three.h", "#define THREE 3")
        .write_c("a.c", &printing_three(includes));
    assert_mentions(
        &place.expect("CE", "a.c")["message"],
        "is in vendor; add -I vendor",
    );
    place.expect("AC", "a.c -I vendor");
    place
        .judge("stress a.c --reference a.c --spec 'n: 1..2' --runs 2 -Ivendor")
        .exits(0);
    place
        .write("tests/problem.toml", "include = ['../vendor']")
        .expect("AC", "a.c");
    place.write("tests/problem.toml", "\ninclude = ['vendor']");
    place
        .judge("run a.c -p tests")
        .exits(2)
        .says("line 2: include: there is no folder `vendor`");
    place.write("tests/problem.toml", "");
    place.set(
        "C_INCLUDE_PATH",
        format!("/usr/include:{}", place.path("vendor").display()),
    );
    place.expect("AC", "a.c");
    place
        .write("vendor/lib/all", "/* No directive. */ enum { THREE = 3 };")
        .expect("AC", "a.c");
}

#[test]
#[ignore = "needs both sandbox tiers"]
fn no_test_or_other_file_can_be_included() {
    for place in Place::in_real_tiers() {
        place
            .write_test("1", "1 2\n", "3\n")
            .write("03", "3\n")
            .write("04", "int\n")
            .write("three.txt", "3\n");
        symlink("tests/1.ans", place.path("answer.h")).unwrap();
        for name in [
            "\"tests/1.ans\"",
            "<1.ans>",
            "\"answer.h\"",
            "\"03\"",
            "\"04\"",
            "\"three.txt\"",
        ] {
            place.write_c(
                "a.c",
                &printing_three(&format!("int THREE =\n#include {name}\n;")),
            );
            assert_mentions(
                &place.expect("CE", "a.c -I tests")["message"],
                "does not look like a source file",
            );
        }
    }
}

#[test]
#[ignore = "needs a sandbox tier"]
fn a_submission_sees_only_its_own_files_while_the_checker_sees_more() {
    let mut place = with_test();
    let header = place.path("lib/three.h").display().to_string();
    place
        .write("lib/three.h", "#define THREE 3")
        .write("tests/problem.toml", "include = ['../lib']\ndefine = ['THREE=3']\nchecker = '../check.c'")
        .write_c("check.c", "#include <three.h>\nint main(int n, char **a) { int x = 0; fscanf(fopen(a[2], \"r\"), \"%d\", &x); return x != THREE; }")
        .write_c("class/absolute/a.c", &printing_three(&format!("#include \"{header}\"")))
        .write_c("class/by-macro/a.c", &printing_three(""))
        .write_c("class/by-path/a.c", &printing_three("#include <three.h>"))
        .write_c("class/honest/a.c", SUM);
    place.set("CPATH", place.path("lib"));
    place
        .judge("grade class -p tests")
        .says("do not apply to submissions");
    let results = place.read("results/results.csv");
    assert_eq!(
        (
            results.matches(",CE,").count(),
            results.matches(",AC,").count()
        ),
        (3, 1),
        "{results}"
    );
}

#[test]
fn macros_are_defined_and_local_replaces_online_judge() {
    let place = with_test();
    let includes = "#if defined LOCAL && !defined ONLINE_JUDGE\n#define THREE !getenv(\"ONLINE_JUDGE\") + !!getenv(\"LOCAL\") + 1\n\
                    #elif !defined THREE\n#define THREE 0\n#endif";
    place.write_c("a.c", &printing_three(includes));
    for (verdict, flags) in [
        ("WA", ""),
        ("AC", "--local"),
        ("AC", "-D THREE=3"),
        ("WA", "-DTHREE"),
        ("AC", "-D 'THREE=(int){3}'"),
        ("WA", ""),
    ] {
        place.expect(verdict, &format!("a.c {flags}"));
    }
    place
        .write("tests/problem.toml", "local = true")
        .expect("AC", "a.c");
    place.judge("run a.c -D =3").exits(2).says("NAME=VALUE");
}

#[test]
fn a_missing_header_gets_a_cure_of_its_own() {
    let place = with_test();
    for (header, cure) in [
        ("<conio.h>", "exists only on Windows"),
        ("<sys\\types.h>", "write sys/types.h"),
        ("\"testlib.h\"", "put it beside this source"),
        ("<atcoder/all>", "ac-library"),
        ("\"absent.h\"", "check its spelling"),
    ] {
        place.write("deep/er/still/a.c", format!("#include {header}\n"));
        assert_mentions(&place.expect("CE", "deep/er/still/a.c")["message"], cure);
    }
    place
        .write_c("sum.c", SUM)
        .write("deep/er/still/check.c", "#include \"testlib.h\"\n");
    place
        .judge("run sum.c -p tests --checker deep/er/still/check.c")
        .exits(3)
        .says("hint: testlib.h does not come");
}

#[test]
fn an_unknown_extension_points_to_the_config_file() {
    with_test()
        .write("a.zig", "")
        .judge("run a.zig -p tests")
        .exits(2)
        .says("config.toml");
}

#[test]
#[ignore = "needs Python"]
fn python_finds_modules_and_packages_beside_the_source() {
    let mut place = with_test();
    place
        .write("s/one.py", "ONE = 1")
        .write("s/main.py", "ZERO = 0")
        .write("s/lib/__init__.py", "from .deep.two import TWO")
        .write("s/lib/deep/two.py", "from one import ONE\nTWO = ONE + 1")
        .write("s/unused.py", "this is not Python")
        .write("far/away.py", "THREE = 3")
        .write(
            "s/a.py",
            "import one, main\nfrom lib import (\n  TWO,\n)\nprint(one.ONE + TWO + main.ZERO)",
        )
        .expect("AC", "s/a.py");
    place
        .judge("stress s/a.py --reference s/a.py --generator s/a.py --runs 2")
        .exits(0);
    place.write("s/b.py", "import away\nprint(away.THREE)");
    assert_mentions(&place.expect("RE", "s/b.py")["message"], "-I or PYTHONPATH");
    place.expect("AC", "s/b.py -I far");
    place.set("PYTHONPATH", place.path("far"));
    place.expect("AC", "s/b.py");
}

#[test]
fn a_rust_source_that_needs_the_2024_edition_gets_it() {
    let place = with_test();
    let source = "fn main() { if let Some(x) = Some(3) && x > 0 { println!(\"{x}\"); } }";
    place.write("a.rs", source).expect("AC", "a.rs");
    place.write("a.rs", source.replace("x > 0", "y > 0"));
    let ran = place.judge("run a.rs -p tests").exits(1);
    ran.says("cannot find value `y`").never_says("2024");

    // A user who chooses the flags gets no second try.
    place.configure("[language.rust]\noptional_flags = ['--edition=2021']");
    place.write("a.rs", source);
    assert_mentions(
        &place.expect("CE", "a.rs")["message"],
        "--language rust2024",
    );
}
