//! What a strong set of tests contains. An input has a value for each goal that it serves, and a
//! test meets a goal if its value is close to the best that the search has seen.

use tumble_base::units::size;
use tumble_hunt::LARGEST_ENTRY;

/// How many ordinary inputs of one length are wanted, if they are not large.
const MOST_ORDINARY: u32 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    Tiny,
    Medium,
    Large,
}

/// A block of an accepted program's code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// The position of the solution.
    pub solution: usize,
    pub line: u32,
    pub block: u32,
}

/// The more telling goals come first.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Goal {
    /// A bound of the problem's spec, or of the named group's.
    Bound(Option<String>, String),
    LargestAnswer,
    SmallestAnswer,
    LongestAnswer,
    Answer(String),
    /// The solution at this position works hard.
    Work(usize),
    Runs(Place),
    /// The generator makes an input of this kind at the limits.
    Kind(&'static str),
    Shape(&'static str),
    AnswerAtSize(String, Size),
    /// The answer's largest number has about this many bits.
    AnswerBits(u32),
    RunsOften(Place),
    RunsOnce(Place),
    Skips(Place, Size),
    /// An input as the generator makes it has about 2 to this power bytes. The second number tells
    /// several such inputs apart.
    Ordinary(u32, u32),
}

pub type Values = Vec<(Goal, f64)>;

impl Size {
    pub fn of(bytes: u64) -> Self {
        match bytes {
            ..=100 => Self::Tiny,
            101..=LARGEST_ENTRY => Self::Medium,
            _ => Self::Large,
        }
    }

    fn in_words(self) -> &'static str {
        ["short", "of medium length", "large"][self as usize]
    }
}

impl Goal {
    /// Ordinary inputs expose the bugs that no mutant resembles, and more of them expose more. Large ones
    /// are costly to keep and to judge, so they get fewer goals. `turn` counts the inputs.
    pub fn of_ordinary(bytes: u64, turn: usize) -> Self {
        let bits = bytes.max(1).ilog2();
        match Size::of(bytes) {
            Size::Large => Self::Ordinary(bits & !1, 0),
            _ => Self::Ordinary(bits, turn as u32 % MOST_ORDINARY),
        }
    }

    /// The others only add variety, which a problem with many tests has already.
    pub fn is_essential(&self) -> bool {
        *self < Self::Kind("")
    }

    /// The share of the best value that is good enough.
    pub fn tolerance(&self) -> f64 {
        match self {
            Self::LargestAnswer | Self::SmallestAnswer | Self::LongestAnswer => 0.8,
            Self::Work(_) => 0.7,
            _ => 0.4,
        }
    }

    /// What meeting it is worth when tests are chosen. There are many goals about lines.
    pub fn weight(&self) -> f64 {
        match self {
            Self::Runs(_) | Self::RunsOften(_) => 0.5,
            Self::RunsOnce(_) | Self::Skips(..) => 0.2,
            Self::Kind(_) => 2.0,
            Self::Ordinary(_, turn) => 2.0 / f64::from(1 + turn).powi(2),
            _ => 1.0,
        }
    }

    /// Says why a test that meets it is there. `names` are those of the solutions.
    pub fn in_words(&self, names: &[&str]) -> String {
        let at =
            |place: &Place| format!("code on line {} of {}", place.line, names[place.solution]);
        match self {
            Self::Bound(None, bound) => format!("reaches {bound}"),
            Self::Bound(Some(group), bound) => format!("reaches {bound} in the group {group}"),
            Self::LargestAnswer => "has the largest answer found".into(),
            Self::SmallestAnswer => "has the smallest answer found".into(),
            Self::LongestAnswer => "has the longest answer found".into(),
            Self::Answer(kind) => format!("has an answer that is {kind}"),
            Self::Work(solution) => format!("makes {} work hardest", names[*solution]),
            Self::Runs(place) => format!("runs {}", at(place)),
            Self::Kind(kind) => format!("is at the limits, and of the kind `{kind}`"),
            Self::Ordinary(bits, _) => format!("is a random input of {} or more", size(1 << bits)),
            Self::Shape(shape) => format!("is large, with {shape} values"),
            Self::AnswerAtSize(kind, size) => {
                format!("is {}, with an answer that is {kind}", size.in_words())
            }
            Self::AnswerBits(bits) => format!("has an answer of about {bits} bits"),
            Self::RunsOften(place) => format!("runs {} most often", at(place)),
            Self::RunsOnce(place) => format!("runs {} just once", at(place)),
            Self::Skips(place, size) => format!("is {}, and skips {}", size.in_words(), at(place)),
        }
    }
}
