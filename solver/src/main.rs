//! The `solver` command.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use tumble_solver::{InputError, dicey_maze, moving_dice};

/// Prints the reference answer to an input of either dice problem.
#[derive(Parser)]
#[command(
    name = "solver",
    version,
    arg_required_else_help = true,
    after_help = "\
Examples:
  solver dicey-maze mazes.in
  judge gen -p moving-dice --random 1 | solver moving-dice

Exit status: 0 if solved; 2 for bad usage, or an input that is illegal or unreadable."
)]
struct Arguments {
    /// The problem to solve
    problem: Problem,
    /// The input; standard input if absent or -
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Problem {
    /// A Dicey Problem: roll a die through a maze and back to its square
    DiceyMaze,
    /// Moving Dice: the fewest rolls to a square and orientation
    MovingDice,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            // Unlike `eprintln!`, this does not panic when standard error is closed.
            let _ = writeln!(io::stderr(), "error: {message}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), String> {
    let file = arguments
        .file
        .as_deref()
        .filter(|path| *path != Path::new("-"));
    let source = || file.map_or_else(|| "standard input".to_owned(), printable);
    let input = read(file).map_err(|error| format!("cannot read {}: {error}", source()))?;
    let answer = match arguments.problem {
        Problem::DiceyMaze => dicey_maze::solve(&input),
        Problem::MovingDice => moving_dice::solve(&input),
    }
    .map_err(|InputError { line, cause }| format!("{}, line {line}: {cause}", source()))?;
    match io::stdout().write_all(answer.as_bytes()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the answer: {error}"))
        }
        _ => Ok(()),
    }
}

fn read(file: Option<&Path>) -> io::Result<Vec<u8>> {
    if let Some(path) = file {
        return fs::read(path);
    }
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    Ok(input)
}

fn printable(path: &Path) -> String {
    let mut text = String::new();
    for character in path.to_string_lossy().chars() {
        if character.is_control() {
            text.extend(character.escape_debug());
        } else {
            text.push(character);
        }
    }
    text
}
