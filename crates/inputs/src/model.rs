//! The traits through which the judge generates, validates, shrinks and draws a problem's inputs.

use std::ops::Range;

use crate::Picture;

/// The [`Request::size`] that reaches a problem's limits.
pub const MAX_SIZE: u32 = 100;

/// Why an input is illegal.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct InputError {
    /// Lines are counted from 1.
    pub line: usize,
    /// What is wrong and what is expected, as one clause.
    pub cause: String,
}

/// A named family of generated inputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    pub name: &'static str,
    pub about: &'static str,
}

/// A request for one generated input. The input depends only on this and [`Inputs::version`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Request {
    /// This is an index into [`Inputs::kinds`]. `None` mixes all kinds within the input.
    pub kind: Option<usize>,
    pub seed: u64,
    /// A seed gives a sequence of inputs. This is the position in that sequence, from 0.
    pub index: u64,
    /// How large each case may be, from 1 to [`MAX_SIZE`].
    pub size: u32,
    /// How many moves every case's answer must have. It overrides `kind`, and boards grow beyond
    /// `size` only if a route of this length needs the room.
    pub length: Option<u32>,
}

/// One of the independent cases (boards) in an input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputCase {
    /// A whole input that holds only this case.
    pub alone: String,
    /// The case's lines in the input, counted from 0.
    pub input_lines: Range<usize>,
    /// The case's lines in the reference solution's answer, counted from 0.
    pub answer_lines: Range<usize>,
}

/// Generates, validates and shrinks a problem's inputs. Every method accepts any bytes without
/// panicking. A method that cannot return an error gives an empty result for an unreadable input.
pub trait Inputs: Send + Sync {
    /// The version must be raised whenever any [`Request`] starts to give a different input.
    fn version(&self) -> u32;

    fn kinds(&self) -> &[Kind];

    /// Returns a legal input, or a message that says why none could be generated.
    fn generate(&self, request: &Request) -> Result<String, String>;

    /// Checks the exact format and everything that the statement promises.
    fn validate(&self, input: &[u8]) -> Result<(), InputError>;

    /// Counts the cases in a legal input, more cheaply than [`Model::cases`].
    fn count_cases(&self, input: &[u8]) -> usize;

    /// Describes the input's size in a few words, such as "200 mazes" or "one maze of 1×2".
    fn summary(&self, input: &[u8]) -> String;

    /// Returns a sort key. The input with the smaller key is the simpler one.
    fn complexity(&self, input: &[u8]) -> Vec<u64>;

    /// The names of the shrinking passes, in the order to try them.
    fn shrink_passes(&self) -> &[&'static str];

    /// Returns the candidates that shrinking pass number `pass` proposes in place of `input`, with
    /// the biggest changes first. The caller drops candidates that are illegal or no simpler.
    fn simpler<'a>(&'a self, input: &'a [u8], pass: usize)
    -> Box<dyn Iterator<Item = String> + 'a>;
}

/// A built-in problem, whose inputs can also be solved, split into cases and drawn.
pub trait Model: Inputs {
    /// Returns the reference answer. It accepts some inputs that [`Inputs::validate`] rejects.
    fn solve(&self, input: &[u8]) -> Result<String, InputError>;

    fn cases(&self, input: &[u8]) -> Vec<InputCase>;

    /// Draws each case with its answer, for a terminal.
    fn draw(&self, input: &[u8]) -> Vec<Picture>;

    /// Draws a case that a program failed, with the right answer labelled and any wrong move in
    /// `output` marked. The arguments are those of [`Self::explain`].
    fn draw_failure(&self, case: &[u8], output: &str) -> Option<Picture>;

    /// Draws the same pictures as one SVG document.
    fn draw_svg(&self, input: &[u8]) -> String;

    /// Explains what is wrong with `output` in the problem's own terms. `case` is a
    /// [`InputCase::alone`]. `output` starts where that case's output should, and may continue into
    /// later cases.
    fn explain(&self, case: &[u8], output: &str) -> Option<String>;
}
