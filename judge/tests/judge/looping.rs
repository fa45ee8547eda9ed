//! The contestant's loop: receiving a problem, judging on save, and finding the faulting line.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::place::{Place, SUM, assert_mentions, wait_until};
use crate::stopping::signal;

/// Ends the judge even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn watch_judges_again_when_a_source_header_or_test_is_saved() {
    let place = Place::new();
    place.write_test("1", "", "1").write_c(
        "a.c",
        "#include \"value.h\"\nint main(void) { puts(VALUE); }",
    );
    let log = std::fs::File::create(place.path("log")).unwrap();
    let mut command = place.command("run a.c -p tests --watch");
    let mut judge = Running(
        command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    let mut seen = 0;
    let mut next = |words: &str| {
        let is_shown = |log: String| {
            log[seen..]
                .split_once(words)
                .is_some_and(|(_, rest)| rest.contains("watching"))
        };
        wait_until(words, || is_shown(place.read("log")));
        seen = place.read("log").len();
    };
    next("CE a.c");
    place.write("value.h", "#define VALUE \"2\"");
    next("WA a.c");
    place.write("tests/1.ans", "2");
    next("AC a.c");
    std::fs::remove_file(place.path("a.c")).unwrap();
    next("cannot open a.c");
    place.write_c("a.c", "int main(void) { abort(); }");
    next("RE a.c");
    signal(&judge.0, Signal::INT);
    assert_eq!(judge.0.wait().unwrap().code(), Some(130));
}

#[test]
#[ignore = "needs g++ with its sanitizers, and both sandbox tiers"]
fn sanitize_shows_the_faulting_line() {
    for place in Place::in_real_tiers() {
        place.write_test("1", "3", "0").write("a.py", "");
        for (file, fault, cause) in [
            (
                "a.c",
                "int *p = calloc(n, sizeof *p); n = p[n];",
                "heap-buffer-overflow",
            ),
            ("a.c", "n *= 1000000000;", "signed integer overflow"),
            (
                "a.cpp",
                "std::vector<int> v(n); v.pop_back(); n = v[2];",
                "standard library",
            ),
        ] {
            let opening = if file == "a.c" {
                "#include <stdlib.h>"
            } else {
                "#include <vector>"
            };
            let source = format!(
                "#include <stdio.h>\n{opening}\nint main() {{ int n; scanf(\"%d\", &n);\n{fault}\nprintf(\"%d\", n == 77); }}"
            );
            place.write(file, source).expect("AC", file);
            let result = place.expect("RE", &format!("{file} --sanitize --memory-limit 16"));
            assert_mentions(&result["message"], cause);
            assert_mentions(&result["message"], &format!("at {file}:4: {fault}"));
        }
        place
            .write(
                "a.c",
                "#include <stdlib.h>\nint main() { return !malloc(9); }",
            )
            .write_test("1", "", "")
            .expect("AC", "a.c --sanitize");
        place
            .judge("run a.py -p tests --sanitize")
            .exits(2)
            .says("needs C or C++");
    }
}

fn listen(place: &Place, name: &str) -> (Running, String) {
    let mut judge = Running(
        place
            .command(&format!("new {name} --listen --port 0"))
            .spawn()
            .unwrap(),
    );
    let mut note = String::new();
    BufReader::new(judge.0.stderr.as_mut().unwrap())
        .read_line(&mut note)
        .unwrap();
    let address = note
        .split("listening on ")
        .nth(1)
        .unwrap()
        .split(';')
        .next()
        .unwrap()
        .to_owned();
    assert!(address.starts_with("127.0.0.1:"));
    (judge, address)
}

/// Gives the status code.
fn post(address: &str, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!(
        "POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = [0; 12];
    stream.read_exact(&mut reply).unwrap();
    String::from_utf8_lossy(&reply[9..]).into()
}

fn task(name: &str, batch_size: usize) -> Value {
    json!({
        "name": name, "group": "Judge - Round 1", "url": "", "timeLimit": 1500, "memoryLimit": 256,
        "tests": [{ "input": "1 2\n", "output": "3\n" }, { "input": "2 2\n", "output": "4\n" }],
        "testType": "single", "input": { "type": "stdin" }, "output": { "type": "stdout" },
        "batch": { "id": "one", "size": batch_size },
    })
}

#[test]
fn each_received_problem_starts_from_the_users_template() {
    let place = Place::new();
    place
        .write_c(".config/tumble/template.c", SUM)
        .write("other.py", "# Mine.\n");
    for arguments in ["usual", "chosen --template other.py"] {
        let (mut judge, address) = listen(&place, arguments);
        assert_eq!(post(&address, "", &task("Add", 1).to_string()), "200");
        assert!(judge.0.wait().unwrap().success());
    }
    place
        .judge("run usual/main.c")
        .exits(0)
        .says("2 tests passed");
    assert_eq!(
        place.list("chosen"),
        ["main.py", "problem.toml", "samples", "statement.md"]
    );
    assert_eq!(place.read("chosen/main.py"), "# Mine.\n");
}

#[test]
fn a_pattern_for_the_input_file_becomes_a_name() {
    let with_files = r#"int main(void) { int a, b; fscanf(fopen("add_input.txt", "r"), "%d %d", &a, &b); fprintf(fopen("add_output.txt", "w"), "%d", a + b); }"#;
    for (pattern, program) in [("add_.*input[.]txt", with_files), ("(a|b)+", SUM)] {
        let place = Place::new();
        let (mut judge, address) = listen(&place, "tests");
        let mut task = task("Add", 1);
        task["input"] = json!({ "type": "regex", "pattern": pattern });
        task["output"] = json!({ "type": "file", "fileName": "add_output.txt" });
        assert_eq!(post(&address, "", &task.to_string()), "200");
        assert!(judge.0.wait().unwrap().success());
        place.write_c("a.c", program).expect("AC", "a.c");
    }
}

#[test]
fn a_contest_from_the_browser_becomes_problem_folders() {
    let place = Place::new();
    place.write("a-sum/mine.txt", "mine").write_c("sum.c", SUM);
    let (mut judge, address) = listen(&place, "");
    let _silent = TcpStream::connect(&address).unwrap();
    assert_eq!(post(&address, "", "{"), "400");
    assert_eq!(
        post(
            &address,
            "Origin: https://page.example\r\n",
            &task("Planted", 1).to_string()
        ),
        "400"
    );
    let mut with_files = task("../../B \"骰子\"", 2);
    with_files["input"] = json!({ "type": "file", "fileName": "b.in" });
    for problem in [task("A. Sum", 2), with_files] {
        assert_eq!(
            post(
                &address,
                "Origin: moz-extension://1\r\n",
                &problem.to_string()
            ),
            "200"
        );
    }
    wait_until("the judge has the whole contest", || {
        judge.0.try_wait().unwrap().is_some()
    });
    assert_eq!(judge.0.wait().unwrap().code(), Some(0));
    assert_eq!(
        place.list(""),
        [".temporary", "a-sum", "a-sum-2", "b-骰子", "sum.c"]
    );
    place
        .judge("run sum.c -p a-sum-2")
        .exits(0)
        .says("2 tests passed");
    place
        .judge("show -p b-骰子")
        .exits(0)
        .says("1.5 s of CPU time, 256 MiB of memory");
    assert!(
        place
            .read("b-骰子/problem.toml")
            .contains("reads = \"b.in\"")
    );
}

#[test]
fn a_lone_problem_takes_the_name_given() {
    let place = Place::new();
    let (mut judge, address) = listen(&place, "mine");
    assert_eq!(post(&address, "", &task("A", 1).to_string()), "200");
    wait_until("the judge has the problem", || {
        judge.0.try_wait().unwrap().is_some()
    });
    assert_eq!(place.read("mine/samples/2.ans"), "4\n");
}
