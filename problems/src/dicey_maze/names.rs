//! Names for mazes.

use tumble_solver::dicey_maze::MAX_NAME_LENGTH;

use crate::Random;

/// Legal names that trip careless reading or printing.
pub const AWKWARD: [&str; 24] = [
    "END1",
    "end",
    "ENDING",
    "End",
    "EN",
    "E",
    "THEEND",
    "END.",
    "ENDENDENDENDENDENDEN",
    "ABCDEFGHIJKLMNOPQRST",
    "12345678901234567890",
    "0",
    "-1",
    "007",
    "%s",
    "100%d%%",
    "{}",
    "(1,1),",
    "a\\nb",
    "\"quoted\"",
    "#",
    "<b>&amp;",
    "No",
    "MixedCase_name",
];

pub fn plain(position: usize) -> String {
    format!("MAZE{}", position + 1)
}

/// One of [`AWKWARD`], or any visible characters.
pub fn odd(random: &mut Random) -> String {
    if random.chance(60) {
        return random.pick(&AWKWARD).to_owned();
    }
    let length = random
        .between(1, MAX_NAME_LENGTH as u8 + 5)
        .min(MAX_NAME_LENGTH as u8);
    let name: String = (0..length)
        .map(|_| char::from(random.between(b'!', b'~')))
        .collect();
    if name == "END" {
        "END!".to_owned()
    } else {
        name
    }
}
