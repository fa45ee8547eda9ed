use std::fs;
use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

const MAZE: &str = "M\n1 2 1 1 1 2\n-1 1\n";
const ROUTE: &str = "M\n  (1,1),(1,2),(1,1)\n";
const TRIP: &str = "1 2\n1 1 1 6 4 3 2 5\n1 2 4 3 6 1 2 5\n";

fn spawn(arguments: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_solver"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The exit code, standard output and standard error.
fn finish(mut child: Child, input: &str) -> (Option<i32>, String, String) {
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let Output {
        status,
        stdout,
        stderr,
    } = child.wait_with_output().unwrap();
    (
        status.code(),
        String::from_utf8(stdout).unwrap(),
        String::from_utf8(stderr).unwrap(),
    )
}

fn solved(answer: &str) -> (Option<i32>, String, String) {
    (Some(0), answer.to_owned(), String::new())
}

#[test]
fn solves_standard_input_or_a_file() {
    assert_eq!(
        finish(spawn(&["dicey-maze"]), &format!("{MAZE}END\n")),
        solved(ROUTE)
    );
    assert_eq!(finish(spawn(&["moving-dice", "-"]), TRIP), solved("1\n"));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a trip.in");
    fs::write(&file, TRIP).unwrap();
    assert_eq!(
        finish(spawn(&["moving-dice", file.to_str().unwrap()]), ""),
        solved("1\n")
    );
}

#[test]
fn takes_any_number_of_cases() {
    let many = 50_000;
    assert!(
        finish(spawn(&["dicey-maze"]), &(MAZE.repeat(many) + "END")) == solved(&ROUTE.repeat(many))
    );
    assert!(finish(spawn(&["moving-dice"]), &TRIP.repeat(many)) == solved(&"1\n".repeat(many)));
}

#[test]
fn illegal_input_names_the_file_and_line_and_prints_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cut\x1b.in");
    fs::write(&file, MAZE).unwrap();
    let (code, output, errors) = finish(spawn(&["dicey-maze", file.to_str().unwrap()]), "");
    assert_eq!((code, output.as_str()), (Some(2), ""));
    assert!(
        errors.contains("cut\\u{1b}.in, line 3: the input is cut off"),
        "{errors}"
    );

    let mirrored = TRIP.to_owned() + &TRIP.replace("1 6 4 3", "1 6 3 4");
    let (code, output, errors) = finish(spawn(&["moving-dice"]), &mirrored);
    assert_eq!((code, output.as_str()), (Some(2), ""));
    assert!(
        errors.starts_with("error: standard input, line 5: the start die is a mirror"),
        "{errors}"
    );
}

#[test]
fn bad_usage_exits_with_2() {
    for (arguments, words) in [
        (&[][..], "Usage"),
        (&["dicey"], "dicey-maze"),
        (&["dicey-maze", "no-such-file"], "cannot read no-such-file"),
    ] {
        let (code, _, errors) = finish(spawn(arguments), "");
        assert_eq!(code, Some(2));
        assert!(errors.contains(words), "{errors}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = spawn(&["moving-dice"]);
    drop(child.stdout.take());
    assert_eq!(finish(child, &TRIP.repeat(50_000)), solved(""));
}
