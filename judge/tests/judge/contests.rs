//! A contestant's folder: several problems at once, editors' tests, and `--test`.

use serde_json::{Value, json};

use crate::place::{ECHO, Place, SUM, assert_mentions, each};

/// Problem A adds two numbers, and B repeats its input.
fn contest() -> Place {
    let place = Place::new();
    place.write_c("a.c", SUM).write_c("B.c", ECHO);
    for (name, input, answer) in [
        ("a1", "1 2\n", "3\n"),
        ("a2", "2 2\n", "4\n"),
        ("b_1", "7\n", "7\n"),
    ] {
        place
            .write(format!("{name}.in"), input)
            .write(format!("{name}.out"), answer);
    }
    place
}

fn tests_of(submission: &Value) -> Vec<String> {
    each(&submission["tests"], "name")
}

fn passed_tests(place: &Place, arguments: &str) -> Vec<String> {
    tests_of(
        &place
            .judge(&format!("run --json {arguments}"))
            .exits(0)
            .json()["submissions"][0],
    )
}

#[test]
fn each_source_takes_its_own_tests_and_says_what_it_left_out() {
    let place = contest();
    let ran = place.judge("run a.c").exits(0).says("2 tests passed");
    ran.says("a.c is judged without 1 test: those of b")
        .never_says("no input file");
    let both = place.judge("run a.c B.c --json").exits(0).json();
    assert_eq!(
        [0, 1].map(|at| tests_of(&both["submissions"][at]).join(" ")),
        ["a1 a2", "b_1"]
    );
    assert_eq!(
        passed_tests(place.write_c("a_slow.c", SUM), "a_slow.c"),
        ["a1", "a2"]
    );
    place
        .write_c("c.c", SUM)
        .judge("run c.c")
        .exits(2)
        .says("none are named after c.c")
        .says("--test 'a*'");
    assert_eq!(passed_tests(&place, "c.c --test 'a*'"), ["a1", "a2"]);
    place
        .write("problem.toml", "name = 'One problem'")
        .judge("run a.c")
        .exits(1)
        .says("b_1");
}

#[test]
fn a_saved_failure_and_its_flags_stay_with_their_problem() {
    let place = contest();
    let wrong = SUM.replace("a + b", "a == 5 ? 0 : a + b");
    place
        .write_c("a_wrong.c", &wrong)
        .write("problem.toml", "# Mine.\nlocal = true\n");
    let line = "stress a_wrong.c --reference a.c --spec 'a: 1..9, b: 1..9' --checker float:0.5 --time-limit 1 --save";
    place
        .judge(line)
        .exits(1)
        .says("saved/a/failure-")
        .says("problem.toml now has checker");
    assert_eq!(
        place.read("problem.toml"),
        "# Mine.\nlocal = true\n\n[problem.a]\nchecker = \"float:5e-1\"\n"
    );
    place
        .judge("run a_wrong.c")
        .exits(1)
        .says("saved/a/failure-");
    place
        .write_c("a.c", &SUM.replace("%ld\\n", "%ld.1\\n"))
        .judge("run a.c")
        .exits(0)
        .says("3 tests");
    assert_eq!(passed_tests(&place, "B.c"), ["b_1"]);
    place.write("b_1.out", "7.1\n").judge("run B.c").exits(1);
}

#[test]
fn a_source_in_a_problems_own_folder_needs_no_flag() {
    let place = Place::new();
    for (folder, source, answer) in [("a-sum", SUM, "3\n"), ("b-echo", ECHO, "1 2\n")] {
        place
            .write_c(format!("{folder}/main.c"), source)
            .write(format!("{folder}/problem.toml"), "name = 'x'");
        place
            .write(format!("{folder}/samples/1.in"), "1 2\n")
            .write(format!("{folder}/samples/1.ans"), answer);
    }
    place.judge("run a-sum/main.c b-echo/main.c").exits(0);
    place.write("old/1.in", "5 5\n").write("old/1.ans", "10\n");
    assert_eq!(passed_tests(&place, "a-sum/main.c"), ["sample/1"]);
}

#[test]
fn what_is_saved_for_the_first_problem_stays_with_it_when_others_come() {
    let place = Place::new();
    place
        .write_c("a.c", &SUM.replace("a + b", "a == 5 ? 0 : a + b"))
        .write_c("brute.c", SUM);
    place.write("a1.in", "1 2\n").write("a1.expected", "3\n");
    place.write("big.in", "9 9\n").write("big.out", "18\n");
    place
        .judge(
            "stress a.c --reference brute.c --spec 'a: 1..9, b: 1..9' --checker float:0.5 --save",
        )
        .exits(1)
        .says("`judge run a.c` uses it");
    place
        .judge("run brute.c")
        .exits(0)
        .says("3 tests passed")
        .never_says("note:");
    place
        .write_c("b.c", ECHO)
        .judge("run b.c")
        .says("no test is named after b.c, so it is judged on those of a");

    place.write("b1.in", "7\n").write("b1.out", "7.1\n");
    place.judge("run b.c").exits(1).says("on test b1");
    let result = place.judge("run a.c --json").exits(1).json();
    assert!(tests_of(&result["submissions"][0])[1].contains("saved/a/failure-"));
    assert_mentions(&result["notes"][0], "1 test: those of b");
    assert_mentions(&result["not_checked"][0], "big.in");
    for file in ["big.in", "big.out"] {
        place.write(format!("a/{file}"), place.read(file));
    }
    assert!(
        tests_of(&place.judge("run a.c --all --json").json()["submissions"][0])
            .contains(&"a/big".into())
    );
}

#[test]
fn a_problem_that_has_no_test_files_lends_its_flags_to_no_other_source() {
    let place = Place::new();
    place.write_c("a.c", SUM).write_c("b.c", ECHO);
    place.write("problem.toml", "[problem.a]\nchecker = 'float:0.5'");
    place.write("1.in", "7\n").write("1.out", "7.1\n");
    place.judge("run b.c").exits(1).never_says("those of a");
}

#[test]
fn the_easy_and_hard_versions_of_a_problem_keep_their_own_tests() {
    let place = Place::new();
    place.write_c("c1.c", SUM).write_c("c2.c", ECHO);
    for (name, answer) in [("c1", "3\n"), ("c1_2", "3\n"), ("c2", "1 2\n")] {
        place
            .write(format!("{name}.in"), "1 2\n")
            .write(format!("{name}.out"), answer);
    }
    assert_eq!(passed_tests(&place, "c1.c"), ["c1", "c1_2"]);
    assert_eq!(passed_tests(&place, "c2.c"), ["c2"]);
}

#[test]
fn test_picks_by_name_group_file_or_pattern() {
    let place = Place::new();
    let settings = "name = 'x'\n[[group]]\nname = 'big'\npoints = 100\ntests = ['hand/*.in']";
    place
        .write("problem.toml", settings)
        .write_c("submissions/accepted/a.c", SUM);
    place.write_c(
        "submissions/wrong_answer/a.c",
        &SUM.replace("a + b", "a + 2"),
    );
    for (name, input, answer) in [
        ("samples/1", "1 2", "3"),
        ("samples/10", "2 2", "4"),
        ("hand/x", "1 1", "2"),
    ] {
        place
            .write(format!("{name}.in"), input)
            .write(format!("{name}.ans"), answer);
    }
    for (flags, names) in [
        ("1", "sample/1"),
        ("sample", "sample/1 sample/10"),
        ("'1?' --test big/01", "sample/10 big/01"),
        ("./hand/x.in", "big/01"),
    ] {
        assert_eq!(
            passed_tests(&place, &format!("submissions/accepted/a.c --test {flags}")).join(" "),
            names
        );
    }
    place
        .judge("run submissions/accepted/a.c --test 7")
        .exits(2)
        .says("matches no test; the tests are sample/1,");
    place
        .judge("verify --test sample")
        .exits(0)
        .says("2 tests")
        .says("not checked: the tests that --test leaves out");
    place
        .write("samples/1.ans", "4")
        .judge("verify --test 1")
        .exits(1);
}

#[test]
fn a_lone_input_txt_is_a_test_only_if_there_is_no_other() {
    let place = Place::new();
    place
        .write_c("a.c", SUM)
        .write("input.txt", "1 2")
        .write("output.txt", "3");
    place
        .judge("run a.c")
        .exits(0)
        .says("output.txt is taken as the right answer");
    assert_eq!(
        passed_tests(place.write("1.dat", "2 2").write("1.ans", "4"), "a.c"),
        ["1"]
    );
}

#[test]
fn the_tests_that_editors_keep_are_read() {
    let place = Place::new();
    place.write_c("a.c", SUM).write_c("b.c", ECHO);
    let tests = json!([{ "id": 1, "input": "1 2\r\n", "output": "3" }, { "id": 2, "input": "5 5", "output": "" }, { "id": 3, "input": "", "output": "" }]);
    let saved = json!({ "name": "A", "timeLimit": 1500, "memoryLimit": 256, "interactive": false, "tests": tests });
    place.write(".cph/.a.c_0123abcd.prob", saved.to_string());
    place.write(
        "b.testcases",
        b"\x81\x00\x82\xa5input\xa27\n\xa6output\xa27\n",
    );
    let result = place.judge("run a.c --json").exits(0).json();
    assert_eq!(
        (tests_of(&result["submissions"][0]), &result["time_limit"]),
        (vec!["cph/1".into()], &json!(1.5))
    );
    assert_eq!(result["submissions"][0]["unanswered"][0]["output"], "10\n");
    assert_eq!(passed_tests(&place, "b.c"), ["competitest/0"]);
    assert_eq!(
        passed_tests(place.write_c("a_v2.c", SUM), "a_v2.c"),
        ["cph/1"]
    );
    place
        .write("b.testcases", b"\x81\x00")
        .judge("run b.c")
        .exits(2)
        .says("cannot read the tests in b.testcases");
    place
        .write(".cph/.a.c_0123abcd.prob", "{")
        .judge("run a.c")
        .exits(2)
        .says(".cph/.a.c_0123abcd.prob");
}
