//! The guides' examples. A code block that names a file writes it, or adds to it after `>>`. In a
//! `console` block, each `$` line is run and must print the lines below it, where `…` is any text.

use std::path::Path;

use crate::place::{JUDGE, Place, Ran};

pub fn follow(guide: &str) {
    let mut place = Place::new();
    let own = Path::new(JUDGE).parent().unwrap().display();
    place.set("PATH", format!("{own}:{}", std::env::var("PATH").unwrap()));
    let mut checked = 0;
    for block in guide.split("```").skip(1).step_by(2) {
        let (heading, text) = block.split_once('\n').unwrap();
        match heading.split(' ').collect::<Vec<_>>()[..] {
            ["console"] => checked += commands(&place, text),
            [_, ">>", file] => drop(place.write(file, place.read(file) + text)),
            [_, file] => drop(place.write(file, text)),
            _ => panic!("a block that is neither a file nor commands: {heading}"),
        }
    }
    assert!(checked > 5);
}

/// Says how many lines of output it checked.
fn commands(place: &Place, text: &str) -> usize {
    let (mut printed, mut checked) = (String::new(), 0);
    for line in text.lines() {
        if let Some(command) = line.strip_prefix("$ ") {
            let ran = Ran::of(place.start("sh").args(["-c", command]));
            assert!(matches!(ran.code, Some(0 | 1)), "{command}: {ran:#?}");
            printed = ran.stdout + &ran.stderr;
            continue;
        }
        let matches = |actual: &str| {
            let mut pieces = line.split('…');
            let start = actual.strip_prefix(pieces.next()?)?;
            pieces
                .try_fold(start, |rest, piece| Some(rest.split_once(piece)?.1))
                .map(drop)
        };
        assert!(
            printed.lines().any(|actual| matches(actual).is_some()),
            "no {line:?} in:\n{printed}"
        );
        checked += 1;
    }
    checked
}

#[test]
#[ignore = "needs g++ with its sanitizers, and Python"]
fn the_contestants_guide() {
    follow(include_str!("../../../docs/contestant.md"));
}

#[test]
#[ignore = "needs Python"]
fn the_setters_guide() {
    follow(include_str!("../../../docs/setter.md"));
}
