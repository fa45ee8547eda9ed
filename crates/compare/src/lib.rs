//! The built-in checkers. They stream, so an output of any size takes little memory.
//!
//! This library is internal to Tumble and may change in any release.

mod compare;
mod cursor;
mod difference;
pub mod excerpt;
mod hints;
mod icpc;
mod icpc_flags;
mod numbers;
mod remedy;
mod scan;
mod squeeze;
mod tokens;

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tumble_base::blob::Cleaning;
use tumble_base::error::suggestion;

pub use difference::Difference;
pub use hints::hint;
pub use icpc_flags::IcpcFlags;
pub use remedy::Hint;
pub use tokens::from_whole_character;

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub enum Mode {
    /// The same words, with any white space between them.
    #[default]
    Tokens,
    /// The same lines, but for blanks at their ends and empty lines at the end.
    Lines,
    Exact,
    /// As `Tokens`, but numbers may be off by this much, absolutely or relatively.
    Float(f64),
    Icpc(IcpcFlags),
    /// The same numbers, whatever text is between them. Those that are not whole may be off by
    /// this much.
    Numbers(f64),
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.split_once(':').unwrap_or((name, "1e-6")) {
            _ if name == "numbers" => Ok(Self::Numbers(0.0)),
            (kind @ ("float" | "numbers"), error) => (error.parse().ok())
                .filter(|error| (0.0..f64::INFINITY).contains(error))
                .map(if kind == "float" {
                    Self::Float
                } else {
                    Self::Numbers
                })
                .ok_or_else(|| format!("the error allowed must be a number, as in {kind}:1e-6")),
            _ if name == "tokens" => Ok(Self::Tokens),
            _ if name == "lines" => Ok(Self::Lines),
            _ if name == "exact" => Ok(Self::Exact),
            _ => Err(format!(
                "the built-in checkers are tokens, lines, exact, float:ERROR and numbers{}",
                suggestion(name, ["tokens", "lines", "exact", "float:1e-6", "numbers"])
            )),
        }
    }
}

impl std::fmt::Display for Mode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Tokens => write!(formatter, "tokens"),
            Self::Lines => write!(formatter, "lines"),
            Self::Exact => write!(formatter, "exact"),
            Self::Float(error) => write!(formatter, "float:{error:e}"),
            Self::Numbers(0.0) => write!(formatter, "numbers"),
            Self::Numbers(error) => write!(formatter, "numbers:{error:e}"),
            Self::Icpc(_) => write!(formatter, "ICPC's default validator"),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Checker {
    pub mode: Mode,
    pub ignore_case: bool,
}

impl Checker {
    /// Applies a test's checker arguments, which only ICPC's validator takes.
    pub fn given(self, arguments: &[String]) -> Result<Self, String> {
        Ok(match self.mode {
            Mode::Icpc(flags) => self.with(Mode::Icpc(flags.with(arguments)?)),
            _ => self,
        })
    }

    pub fn answer_cleaning(self) -> Cleaning {
        match self.mode {
            Mode::Exact | Mode::Icpc(_) => Cleaning::Full,
            _ => Cleaning::Encoding,
        }
    }

    fn with(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }
}

#[cfg(test)]
mod tests;
