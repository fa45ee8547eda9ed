//! Each built-in language with its real toolchain, wherever that is installed.

use crate::place::{Place, assert_mentions, bundled, utf16};

/// Other users may not be let into the home that holds the toolchains.
fn in_both_tiers() -> [Place; 2] {
    ["namespaces", "landlock"]
        .map(Place::in_tier)
        .map(with_test)
}

fn with_test(place: Place) -> Place {
    place.write_test("1", "", "1");
    place
}

/// The right solution passes at the problem's 64 MiB.
fn prove(solution: &str, flags: &str, sources: [&str; 3]) {
    prove_verdicts(
        &format!("a.{}", solution.rsplit('.').next().unwrap()),
        flags,
        sources,
    );
    let solution = bundled(&format!("dicey-maze/submissions/accepted/{solution}"));
    for place in in_both_tiers() {
        place
            .judge(&format!(
                "run {solution} -p dicey-maze --time-limit 10 {flags}"
            ))
            .exits(0);
    }
}

fn prove_verdicts(file: &str, flags: &str, [defined, crashes, hoards]: [&str; 3]) {
    for place in in_both_tiers() {
        place.write_test("1", "500000\n", "1");
        for (source, verdict) in [
            (defined, "AC"),
            (crashes, "RE"),
            (hoards, "MLE"),
            ("}{ )", "CE"),
        ] {
            place.write(file, source).expect(
                verdict,
                &format!("{file} --memory-limit 64 --time-limit 10 {flags}"),
            );
        }
    }
}

const CPP: [&str; 3] = [
    "#include <iostream>\nint main() { std::cout << ONLINE_JUDGE; }",
    "#include <vector>\nint main() { return std::vector<int>().at(0); }",
    "#include <vector>\nint main(int n, char **) { std::vector<char> v(n * 300 << 20, 1); return v[n * 999] - 1; }",
];

const PYTHON: [&str; 3] = [
    "import os\nprint(os.environ['ONLINE_JUDGE'])",
    "print(1 // 0)",
    "kept = [b'x' * (2 ** 20 + i) for i in range(300)]\nprint(len(kept))",
];

#[test]
#[ignore = "needs g++ and both sandbox tiers"]
fn cpp() {
    prove("bfs.cpp", "", CPP);
    let place = with_test(Place::new());
    place.write(
        "old.cpp",
        "#include <iostream>\nusing namespace std;\nint move = 1;\nint main() { cout << move; }",
    );
    assert_mentions(
        &place.expect("CE", "old.cpp")["message"],
        "--language cpp98",
    );
    place.expect("AC", "old.cpp --language cpp98");
}

#[test]
#[ignore = "needs g++"]
fn the_precompiled_header_changes_no_meaning() {
    let place = with_test(Place::new());
    let headers = || {
        let entries = place.list(".cache/entries").into_iter();
        entries
            .filter(|e| {
                place
                    .path(format!(".cache/entries/{e}/out/bits/stdc++.h.gch"))
                    .exists()
            })
            .count()
    };
    let body = "#include <bits/stdc++.h>\nint main() { assert(false); std::cout << 1; }";
    place
        .write("a.cpp", format!("#define NDEBUG\n{body}"))
        .expect("AC", "a.cpp");
    assert_eq!(headers(), 0);
    for comment in ["", "// edited\n"] {
        place
            .write("a.cpp", format!("{comment}{body}"))
            .expect("RE", "a.cpp");
        assert_eq!(headers(), 1);
    }
}

#[test]
#[ignore = "needs both sandbox tiers"]
fn rust() {
    prove(
        "bfs.rs",
        "",
        [
            r#"fn main() { println!("{}", cfg!(ONLINE_JUDGE) as u8) }"#,
            "fn main() { panic!() }",
            "fn main() { std::hint::black_box(vec![1u8; 300 << 20]); }",
        ],
    );
}

#[test]
#[ignore = "needs Python and both sandbox tiers"]
fn python() {
    prove("bfs.py", "", PYTHON);
    for place in in_both_tiers() {
        place
            .write(
                "queue.py",
                utf16("import queue\r\nprint(queue.Queue(1).maxsize)"),
            )
            .expect("AC", "queue.py");
        place
            .write("p/main.py", "import helper")
            .write("p/helper.py", "print(1)")
            .expect("AC", "p");
        place.expect("AC", "-- python3 p/helper.py");
        for first_line in ["# by", "# coding: latin-1"] {
            let rest = b"\nprint(int('M\xfcller' == 'M\\xfcller'))";
            place
                .write("old.py", [first_line.as_bytes(), rest].concat())
                .expect("AC", "old.py");
        }
        place
            .write(
                "said.py",
                "import sys\nprint('MemoryError', file=sys.stderr)\n1 // 0",
            )
            .expect("RE", "said.py");
        place.write("deep.py", "def f(): f()\nf()");
        place
            .judge("run deep.py -p tests")
            .exits(1)
            .says("File \"deep.py\"")
            .says("setrecursionlimit");
        let long = place
            .write("long.py", "int('9' * 5000)")
            .expect("RE", "long.py");
        assert_mentions(&long["message"], "lift that with");
        place
            .write("endless.py", "for _ in range(9999): print('x' * 999)")
            .expect("OLE", "endless.py --output-limit 1");
    }
}

#[test]
#[ignore = "needs PyPy and both sandbox tiers"]
fn pypy() {
    prove("bfs.py", "--language pypy", PYTHON);
}

fn java_main(body: &str) -> String {
    format!(
        "public class Main {{ static int down(int n) {{ return n == 0 ? 1 : down(n - 1); }}
             public static void main(String[] a) {{ {body} }} }}"
    )
}

#[test]
#[ignore = "needs Java and both sandbox tiers"]
fn java() {
    prove(
        "Bfs.java",
        "",
        [
            &java_main(r#"System.out.println(Boolean.getBoolean("ONLINE_JUDGE") ? 1 : 0);"#),
            &java_main("throw new IllegalStateException();"),
            &java_main(
                "long[][] kept = new long[300][]; for (int i = 0; i < 300; i++) kept[i] = new long[1 << 17];",
            ),
        ],
    );
}

#[test]
#[ignore = "needs Java and both sandbox tiers"]
fn lengthy_java_classes_have_any_name_and_the_whole_limit() {
    let prints = "public static void main(String... a) { System.out.println(1); }";
    for place in Place::in_real_tiers().into_iter().map(with_test) {
        for source in [
            format!("public class Solution {{ {prints} }}"),
            format!("package a.b;\n// public class Old\npublic class Other {{ {prints} }}"),
            format!("class Reader {{ }} class Hidden {{ {prints} }}"),
            java_main(
                "byte[] all = new byte[60 << 20]; java.util.Arrays.fill(all, (byte) 1); System.out.println(all[9]);",
            ),
            java_main(
                "byte[][] last = new byte[99][]; for (int i = 0; i < 99999; i++) last[i % 99] = new byte[9999]; System.out.println(1);",
            ),
            java_main("System.out.println(down(500000));"),
        ] {
            place
                .write("my solution.java", source)
                .expect("AC", "'my solution.java' --memory-limit 64 --time-limit 10");
        }
        place.write(
            "a.java",
            java_main("System.out.println(new long[20 << 20].length);"),
        );
        place.expect("MLE", "a.java --memory-limit 64");
        let in_gbk = b"// \xc7\xf3\xba\xcd\n";
        let source = java_main("System.out.println(1);");
        place
            .write("a.java", [in_gbk, source.as_bytes()].concat())
            .expect("AC", "a.java");
        assert_mentions(
            &place.write("a.java", "class A { }").expect("CE", "a.java")["message"],
            "main",
        );
    }
}

#[test]
#[ignore = "needs Node.js and both sandbox tiers"]
fn javascript() {
    prove(
        "bfs.js",
        "",
        [
            "require('fs').readFileSync('/dev/stdin'); process.memoryUsage(); const f = n => n ? f(n - 1) : process.env.ONLINE_JUDGE; console.log(f(200000));",
            "null.field;",
            "const kept = []; for (let i = 0; i < 300; i++) kept.push(new Array(1 << 17).fill(0.5));",
        ],
    );
    for place in in_both_tiers() {
        place
            .write("p/main.js", "require('./helper')")
            .write("p/helper.js", "console.log(1)")
            .expect("AC", "p");
        place
            .write("p/helper.js", "console.log(1")
            .expect("CE", "p");
    }
}

#[test]
#[ignore = "needs Go and both sandbox tiers"]
fn go() {
    let library = with_test(Place::new());
    assert_mentions(
        &library
            .write("a.go", "package solution")
            .expect("CE", "a.go")["message"],
        "no executable",
    );
    prove(
        "bfs.go",
        "",
        [
            "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(os.Getenv(\"ONLINE_JUDGE\")) }",
            "package main\nfunc main() { panic(1) }",
            "package main\nvar all [300 << 20]byte\nfunc main() { for i := range all { all[i] = 1 } }",
        ],
    );
}

#[test]
#[ignore = "needs Kotlin and both sandbox tiers"]
fn lengthy_kotlin() {
    prove(
        "bfs.kt",
        "",
        [
            r#"fun main() { println(if (System.getProperty("ONLINE_JUDGE") != null) 1 else 0) }"#,
            r#"fun main() { error("no") }"#,
            "fun main() { println(List(300) { LongArray(1 shl 17) }.size) }",
        ],
    );
}

// In these five, the right program reads a number and recurses that deep.

#[test]
#[ignore = "needs Mono and both sandbox tiers"]
fn lengthy_csharp() {
    let main = |body: &str| {
        format!(
        "using System; using System.Linq; class A {{ static int Down(int n) => n == 0 ? 1 : Down(n - 1) * Math.Sign(n);
         static void Main() {{\n{body}\n}} }}"
    )
    };
    prove_verdicts(
        "a.cs",
        "",
        [
            &main(
                "#if ONLINE_JUDGE\nConsole.WriteLine(new System.Numerics.BigInteger(Down(int.Parse(Console.ReadLine()))));\n#endif",
            ),
            &main("throw new Exception();"),
            &main(
                "Console.WriteLine(Enumerable.Range(0, 300).Select(i => Enumerable.Repeat(1L, 1 << 17).ToArray()).ToList().Count);",
            ),
        ],
    );
}

#[test]
#[ignore = "needs Free Pascal and both sandbox tiers"]
fn lengthy_pascal() {
    prove_verdicts("a.pas", "", [
        "uses math, sysutils; var n: longint;
         function down(n: longint): longint; begin if n = 0 then down := 1 else down := down(n - 1) * sign(n) end;
         begin readln(n); {$ifdef ONLINE_JUDGE} writeln(inttostr(down(n))) {$endif} end.",
        "var p: ^longint; begin p := nil; p^ := 1 end.",
        "var all: array of byte; begin setlength(all, 300 shl 20); fillchar(all[0], length(all), 1) end.",
    ]);
}

#[test]
#[ignore = "needs Ruby and both sandbox tiers"]
fn ruby() {
    prove_verdicts(
        "a.rb",
        "",
        [
            "require 'set'\ndef down(n) = n == 0 ? ENV['ONLINE_JUDGE'] : down(n - 1)\nputs down(gets.to_i)",
            "raise 'no'",
            "puts Array.new(300) { 'x' * 2**20 }.size",
        ],
    );
    let place = Place::new();
    place.write_test("1", "1\n", "1\n").write("a.rb", "puts 4");
    place.judge("run a.rb").exits(1).never_says("recursion");
}

#[test]
#[ignore = "needs g++ 12 or later"]
fn a_typo_in_a_source_for_a_newer_standard_is_the_only_error() {
    let place = Place::new();
    let source =
        "#include <expected>\nstd::expected<int, int> one = 1;\nint main() { return typo; }";
    place.write_test("1", "1\n", "1\n").write("a.cpp", source);
    place
        .judge("run a.cpp")
        .exits(1)
        .says("was not declared")
        .never_says("std::expected");
}

#[test]
#[ignore = "needs GHC and both sandbox tiers"]
fn lengthy_haskell() {
    prove_verdicts(
        "a.hs",
        "",
        [
            "{-# LANGUAGE CPP #-}\nimport qualified Data.Map as M\nmain = readLn >>= \\n -> print (foldr (const (* M.size (M.singleton 1 1))) ONLINE_JUDGE [1 .. n :: Int])",
            "main = error \"no\"",
            "import qualified Data.ByteString as B\nmain = print (B.count 1 (B.replicate 300000000 1))",
        ],
    );
}

#[test]
#[ignore = "needs OCaml and both sandbox tiers"]
fn lengthy_ocaml() {
    prove_verdicts("a.ml", "", [
        "let rec down n = if n = 0 then int_of_string (Unix.getenv \"ONLINE_JUDGE\") else min n (down (n - 1))
         let () = Scanf.scanf \" %d\" (fun n -> print_int (down n))",
        "let () = failwith \"no\"",
        "let () = print_int (Bytes.length (Bytes.make 300_000_000 'x'))",
    ]);
}

#[test]
#[ignore = "needs Python with venv, and both sandbox tiers"]
fn a_virtual_environment_works_and_shows_nothing_beside_it() {
    for (mut place, how) in in_both_tiers().into_iter().zip(["--symlinks", "--copies"]) {
        // At its worst, the environment is the very folder that holds the tests.
        place.tool("python3", &["-m", "venv", "--without-pip", how, "."]);
        let library = place.list("lib").remove(0);
        place.write(
            format!("lib/{library}/site-packages/installed.py"),
            "ONE = 1",
        );
        place.put_first_in_path("bin");
        place
            .write("a.py", "import installed\nprint(installed.ONE)")
            .expect("AC", "a.py");
        place
            .write(
                "b.py",
                format!("print(open({:?}).read())", place.path("tests/1.ans")),
            )
            .expect("RE", "b.py");
    }
}

#[test]
#[ignore = "needs Node.js and both sandbox tiers"]
fn a_shim_is_followed_to_a_toolchain_under_home() {
    for mut place in in_both_tiers() {
        let system = place.tool("node", &["-p", "process.execPath"]).stdout;
        place
            .write(".nvm/versions/node/v1/bin/.keep", "")
            .write(".nvm/alias", "v1");
        place.tool("cp", &[system.trim(), ".nvm/versions/node/v1/bin/node"]);
        let home = place.path(".nvm").display().to_string();
        let shim =
            format!("#!/bin/sh\nexec {home}/versions/node/$(cat {home}/alias)/bin/node \"$@\"\n");
        place.write_script("shims/node", &shim);
        place.put_first_in_path("shims");
        place
            .write("a.js", "console.log(+process.execPath.includes('/.nvm/'))")
            .expect("AC", "a.js");
        place.expect("AC", "-- node a.js");
    }
}

#[test]
#[ignore = "needs Java and both sandbox tiers"]
fn a_jdk_under_home_works() {
    for mut place in in_both_tiers() {
        place.tool(
            "jlink",
            &["--add-modules", "jdk.compiler", "--output", ".jdks/own"],
        );
        place.put_first_in_path(".jdks/own/bin");
        let body =
            r#"System.out.println(System.getProperty("java.home").endsWith("/own") ? 1 : 0);"#;
        place
            .write("a.java", java_main(body))
            .expect("AC", "a.java");
    }
}
