//! The forms that a program can take, and the files that it uses.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::place::{ECHO, Place, Ran, SUM, assert_mentions};

fn with_test() -> Place {
    let place = Place::new();
    place.write_test("1", "1 2\n", "3\n");
    place
}

#[test]
fn a_program_may_be_an_executable_a_script_or_a_command() {
    let place = with_test();
    place
        .write_c("sum.c", SUM)
        .tool("cc", &["-w", "sum.c", "-o", "sum"]);
    assert!(place.expect("AC", "sum")["language"].is_null());
    place.expect("AC", "-- ./sum");
    place
        .write_script("script", "#!/usr/bin/env sh\nread a b; echo $((a + b))\n")
        .expect("AC", "script");

    place
        .write("add.sh", "read a b; echo $((a + b))")
        .write("lib/add.sh", ". \"$1\"");
    place.expect("AC", "-- sh add.sh");
    assert_mentions(
        &place.expect("RE", "-- sh -c 'sh add.sh'")["message"],
        "starts in an empty folder",
    );
    place.expect("AC", "-- sh lib/add.sh ./add.sh");
    // An argument that happens to name a file is passed as it is.
    place.expect("AC", "-- sh -c '[ $0 = sum ] && echo 3' sum");
}

#[test]
fn a_folder_is_one_program() {
    let place = with_test();
    place.write("p/lib/add.h", "long add(long, long);");
    place.write("p/lib/add.c", "long add(long a, long b) { return a + b; }");
    let main = "#include \"lib/add.h\"\nint main(void) { printf(\"%ld\\n\", add(1, 2)); }";
    place
        .write_c("p/main.c", main)
        .write("p/.backup.c", "not C")
        .expect("AC", "p");
    place
        .write("p/other.py", "")
        .judge("run p -p tests")
        .exits(2)
        .says("several languages (c, python)");
    place.expect("AC", "p --language c");
}

#[test]
fn any_path_works() {
    let place = Place::new();
    for name in [
        "a b.c",
        "it's \"x\".c",
        "骰子.c",
        "-o.c",
        "@args.c",
        "$(x);`y`.c",
        "A.c",
        "{out}.c",
    ] {
        let folder = format!("{name} tests");
        place
            .write_c(name, SUM)
            .write(format!("{folder}/{name}.in"), "1 2");
        place.write(format!("{folder}/{name}.ans"), "3");
        let mut command = place.command("run");
        command.env("TUMBLE_CACHE", place.path(format!("{name} cache")));
        Ran::of(command.args(["-p", &folder, "--", name])).exits(0);
    }
    let gbk = OsStr::from_bytes(b"\xf7\xbb\xd7\xd3");
    let file = |ending| std::path::Path::new(gbk).join(gbk).with_extension(ending);
    place
        .write_c(file("c"), SUM)
        .write(file("in"), "1 2")
        .write(file("ans"), "3");
    Ran::of(place.command("run --json -p").arg(gbk).arg(file("c"))).exits(0);
}

#[test]
fn a_compile_error_shows_the_compilers_message_under_the_users_name() {
    let place = with_test();
    place.write("my file.c", "int main(void) { return undeclared; }");
    place
        .judge("run 'my file.c' -p tests")
        .exits(1)
        .says("compile error")
        .says("my file.c:1:");
}

#[test]
fn online_judge_is_defined() {
    let body = "#ifdef ONLINE_JUDGE\nint main(void) { puts(getenv(\"ONLINE_JUDGE\") ? \"3\" : \"\"); }\n#endif";
    with_test().write_c("a.c", body).expect("AC", "a.c");
}

#[test]
fn a_program_that_opens_files_is_told_of_reads_and_writes() {
    let place = with_test();
    let body = r#"int main(void) { freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);
                  long a = 0, b = 0; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }"#;
    place
        .write_c("files.c", body)
        .write_c("sum.c", SUM)
        .write_c("echo.c", ECHO);
    place.tool("cc", &["-w", "files.c", "-o", "files"]);
    for program in ["files.c", "files"] {
        assert_mentions(&place.expect("WA", program)["message"], "--reads sum.in");
        let result = place.expect("WA", &format!("{program} --reads sum.in"));
        assert_mentions(&result["message"], "--writes sum.out");
        place.expect("AC", &format!("{program} --reads sum.in --writes sum.out"));
    }
    place.expect("AC", "sum.c --reads sum.in");
    assert_mentions(
        &place.expect("WA", "sum.c --writes sum.out")["message"],
        "no plain file named sum.out; it printed to standard output",
    );
    place.write_c(
        "local.c",
        &format!("#ifndef ONLINE_JUDGE\n\"in.txt\"\n#endif\n{ECHO}"),
    );
    place
        .judge("run local.c -p tests")
        .exits(1)
        .never_says("--reads");
}

#[test]
fn a_crash_is_explained() {
    let place = with_test();
    place.write_c("a.c", "int main(void) { raise(SIGFPE); }");
    place
        .judge("run a.c -p tests")
        .exits(1)
        .says("SIGFPE")
        .says("division");
    place.write_c("a.c", "int main(void) { puts(\"3\"); return 7; }");
    place
        .judge("run a.c -p tests")
        .exits(1)
        .says("exited with code 7")
        .says("its output is right");
}

#[test]
fn a_time_factor_applies_to_its_language_only() {
    let place = with_test();
    place.write_c("a.c", "int main(void) { burn(0.3); puts(\"3\"); }");
    place.expect("TLE", "a.c --time-limit 100ms --time-factor python=20");
    place.expect("AC", "a.c --time-limit 100ms --time-factor c=20");
}

#[test]
fn a_config_file_adds_and_changes_languages() {
    let place = with_test();
    place
        .write("a.sh", "echo $((LIMIT - 61))")
        .write_c("a.c", "int main(void) { puts(THREE); }");
    place
        .write("library/three.h", "#define THREE \"3\"")
        .expect("CE", "a.c");
    let library = place.path("library").display().to_string();
    place.configure(&format!(
        r#"
        [language.shell]
        extensions = ["sh"]
        run = ["sh", "{{main}}"]
        environment = {{ LIMIT = "{{memory_mib}}" }}
        [language.c]
        optional_flags = ["-include{library}/three.h", "--no-such-flag"]
        folders = ["{library}"]
        "#
    ));
    assert_eq!(
        place.expect("AC", "a.sh --memory-limit 64")["language"],
        "shell"
    );
    place.expect("AC", "a.c");
    place.judge("list").exits(0).says("shell");

    for (text, complaint) in [
        (
            "[language.c]\ncompiler = []",
            "line 2: unknown key `compiler`; did you mean `compile`?",
        ),
        (
            "[language.x]\nextensions = ['x']",
            "language `x`: it needs a `run` command",
        ),
        ("[language.x]\nrun = ['{mian}']", "did you mean `main`?"),
        ("[language.x]\nlike = 'x'", "leads in a circle"),
    ] {
        place
            .configure(text)
            .judge("run a.c -p tests")
            .exits(2)
            .says(complaint);
    }
}

#[test]
fn a_missing_or_broken_toolchain_is_an_error_and_no_verdict() {
    let mut place = with_test();
    place
        .write_c("sum.c", SUM)
        .write("a.go", "package main")
        .write("a.sh", "echo 3");
    place.write_script("bin/gcc", "#!/bin/sh\necho 'cannot find cc1' >&2; exit 1\n");
    place.set("PATH", place.path("bin"));
    let result = place.expect("JE", "a.go");
    assert_mentions(
        &result["message"],
        "Go needs `go`, which is not in PATH; install Go",
    );
    assert!(result["score"].is_null());
    assert_mentions(
        &place.expect("JE", "sum.c")["message"],
        "cannot compile even a correct program",
    );

    place.write_script("bin/broken", "#!/bin/sh\nexit 1\n");
    place.configure(
        "[language.x]\nextensions = ['sh']\nrun = ['broken', '{main}']\nhello = 'echo hello'",
    );
    assert_mentions(
        &place.expect("JE", "a.sh")["message"],
        "cannot run even a correct program",
    );
}
