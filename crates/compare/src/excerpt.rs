//! Picks the few lines of a file, of any size, that a report shows. Each report draws them itself.

use std::io;
use std::ops::Range;

use tumble_base::blob::Blob;

use super::Difference;
use super::tokens::token_around;

/// How many bytes are read on each side of a difference.
const REACH: u64 = 4096;

pub struct Line {
    /// The line's number, counted from 1.
    pub number: usize,
    /// The bytes without their line ending.
    pub text: Vec<u8>,
}

/// The line that holds a difference, and its neighbours.
pub struct Window {
    pub earlier: Vec<Line>,
    /// A very long line is cut to the part around the difference.
    pub line: Line,
    pub later: Vec<Line>,
    /// Where in `line` the first differing byte is.
    pub at: usize,
    /// The differing token in `line`, or one character if only spacing differs. It is empty at the
    /// end of the line.
    pub mark: Range<usize>,
    pub is_at_end_of_file: bool,
}

/// Gives at most `most` of the lines in `wanted`, counted from 0, and whether any were left out.
pub fn lines(blob: &Blob, wanted: Range<usize>, most: usize) -> io::Result<(Vec<Line>, bool)> {
    let reach = match wanted.start {
        0 => 64 << 10,
        _ => 16 << 20,
    };
    let text = blob.read(0, reach)?;
    let mut all = split(&text).zip(1..);
    let mut chosen = all.by_ref().take(wanted.end).skip(wanted.start);
    let lines = chosen.by_ref().take(most).map(numbered).collect();
    let is_cut = chosen.next().is_some() || all.next().is_none() && blob.len() > text.len() as u64;
    Ok((lines, is_cut))
}

pub fn lines_of(text: &[u8]) -> Vec<Line> {
    split(text).zip(1..).map(numbered).collect()
}

/// Gives the answer's window and the output's, each with `context` lines on either side.
pub fn windows(
    answer: &Blob,
    output: &Blob,
    difference: Difference,
    context: usize,
) -> io::Result<[Window; 2]> {
    let shared = match difference.only_spacing {
        true => None,
        false => Some(difference.shared_start(answer, output)? as usize),
    };
    Ok([
        window(answer, difference.answer_at, shared, context)?,
        window(output, difference.output_at, shared, context)?,
    ])
}

/// The differing token starts `shared` bytes before `offset`.
fn window(blob: &Blob, offset: u64, shared: Option<usize>, context: usize) -> io::Result<Window> {
    let from = offset.saturating_sub(REACH);
    let bytes = blob.read(from, 2 * REACH as usize)?;
    let (before, after) = bytes.split_at(((offset - from) as usize).min(bytes.len()));
    let start = memchr::memrchr(b'\n', before).map_or(0, |found| found + 1);
    let end = before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len());
    let (text, at) = (&bytes[start..end], before.len() - start);
    let mark = match shared.map(|shared| at.saturating_sub(shared)) {
        Some(token) => token..token + token_around(&text[token..], 0).end,
        None => at..at + text[at..].utf8_chunks().next().map_or(0, first_character),
    };
    // A carriage return at the end is shown only if it is the difference.
    let text = match text.strip_suffix(b"\r") {
        Some(rest) if rest.len() >= mark.end.max(at) => rest,
        _ => text,
    };
    let number = blob.line_of(offset)? + 1;
    // The first line that was read may have lost its start.
    let earlier: Vec<&[u8]> = split(&bytes[..start]).skip(usize::from(from > 0)).collect();
    let earlier = &earlier[earlier.len().saturating_sub(context)..];
    let earlier = earlier.iter().copied().zip(number - earlier.len()..);
    let later = split(bytes.get(end + 1..).unwrap_or_default()).zip(number + 1..);
    Ok(Window {
        earlier: earlier.map(numbered).collect(),
        line: Line {
            number,
            text: text.to_vec(),
        },
        later: later.take(context).map(numbered).collect(),
        at,
        mark,
        is_at_end_of_file: after.is_empty(),
    })
}

fn split(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

fn numbered((text, number): (&[u8], usize)) -> Line {
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    let text = text.strip_suffix(b"\r").unwrap_or(text).to_vec();
    Line { number, text }
}

fn first_character(chunk: std::str::Utf8Chunk) -> usize {
    chunk.valid().chars().next().map_or(1, char::len_utf8)
}
