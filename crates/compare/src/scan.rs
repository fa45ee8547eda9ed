//! Finds the first difference. It skips equal bytes in bulk, and asks the mode whether each
//! mismatch is allowed.

use std::io;

use tumble_base::blob::Blob;

use super::cursor::Cursor;
use super::squeeze::have_same_tokens;
use super::tokens::{BYTE_ORDER_MARK, is_blank};
use super::{Checker, Difference, Mode};

/// After this many allowed mismatches, try `have_same_tokens`, which spacing does not slow down.
const MANY_MISMATCHES: u64 = if cfg!(test) { 8 } else { 4096 };
/// Allows for the rounding of both numbers to binary.
const ROUNDING: f64 = 1e-15;

/// Like [`first_difference`], but a wrong token takes priority over an earlier spacing mistake.
pub fn compare(checker: Checker, answer: &Blob, output: &Blob) -> io::Result<Option<Difference>> {
    let Some(strict) = first_difference(checker, answer, output)? else {
        return Ok(None);
    };
    if !matches!(checker.mode, Mode::Lines | Mode::Exact) {
        return Ok(Some(strict));
    }
    let spacing = Difference {
        only_spacing: true,
        ..strict
    };
    let in_tokens = first_difference(checker.with(Mode::Tokens), answer, output)?;
    Ok(Some(in_tokens.unwrap_or(spacing)))
}

pub fn first_difference(
    checker: Checker,
    answer: &Blob,
    output: &Blob,
) -> io::Result<Option<Difference>> {
    let (mut wanted, mut found) = (Cursor::new(answer), Cursor::new(output));
    let mark_is_extra = !wanted.ahead()?.starts_with(BYTE_ORDER_MARK);
    if checker.mode != Mode::Exact && mark_is_extra && found.ahead()?.starts_with(BYTE_ORDER_MARK) {
        found.discard(BYTE_ORDER_MARK.len());
    }
    let mut mismatches = 0;
    loop {
        let equal = common_prefix(wanted.ahead()?, found.ahead()?);
        wanted.advance(equal);
        found.advance(equal);
        match (wanted.peek()?, found.peek()?) {
            (None, None) => return Ok(None),
            (Some(a), Some(b)) if a == b || checker.ignore_case && a.eq_ignore_ascii_case(&b) => {
                wanted.advance(1);
                found.advance(1);
                continue;
            }
            _ => {}
        }
        let difference = Difference {
            answer_at: wanted.offset(),
            output_at: found.offset(),
            only_spacing: false,
        };
        let excused = match checker.mode {
            Mode::Exact | Mode::Icpc(_) | Mode::Numbers(_) => false,
            Mode::Lines => pass_line_ends(&mut wanted, &mut found)?,
            Mode::Tokens => pass_blanks(&mut wanted, &mut found)?,
            Mode::Float(error) => {
                pass_blanks(&mut wanted, &mut found)?
                    || pass_close_numbers(&mut wanted, &mut found, error)?
            }
        };
        if !excused {
            return Ok(Some(difference));
        }
        mismatches += 1;
        if mismatches == MANY_MISMATCHES
            && checker.mode != Mode::Lines
            && have_same_tokens(answer, output)?
        {
            return Ok(None);
        }
    }
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let length = a.len().min(b.len());
    let mut equal = 0;
    // The C library compares large blocks fastest; smaller ones close in on the place.
    for block in [4096, 64] {
        while equal + block <= length && a[equal..][..block] == b[equal..][..block] {
            equal += block;
        }
    }
    let rest = a[equal..].iter().zip(&b[equal..]);
    equal + rest.take_while(|(a, b)| a == b).count()
}

/// Moves past white space, if both sides are between tokens.
fn pass_blanks(wanted: &mut Cursor, found: &mut Cursor) -> io::Result<bool> {
    let next = [wanted.peek()?, found.peek()?];
    let both_end_a_token = next.iter().all(|byte| byte.is_none_or(is_blank));
    let one_has_more_blanks = wanted.previous().is_none_or(is_blank)
        && next.iter().any(|byte| byte.is_some_and(is_blank));
    if both_end_a_token || one_has_more_blanks {
        wanted.skip(is_blank)?;
        found.skip(is_blank)?;
    }
    Ok(both_end_a_token || one_has_more_blanks)
}

/// Moves past blanks that end a line on both sides, or the text on either.
fn pass_line_ends(wanted: &mut Cursor, found: &mut Cursor) -> io::Result<bool> {
    let within_line = |byte| byte != b'\n' && is_blank(byte);
    Ok(
        match (wanted.skip(within_line)?, found.skip(within_line)?) {
            (Some(b'\n'), Some(b'\n')) => true,
            (None, _) => found.skip(is_blank)?.is_none(),
            (_, None) => wanted.skip(is_blank)?.is_none(),
            _ => false,
        },
    )
}

fn pass_close_numbers(wanted: &mut Cursor, found: &mut Cursor, error: f64) -> io::Result<bool> {
    let (Some((answer, answer_done, answer_rest)), Some((output, output_done, output_rest))) =
        (wanted.number()?, found.number()?)
    else {
        return Ok(false);
    };
    // When one text has ended, its cursor still sees the last number, which must not match twice.
    let close = answer_done == output_done
        && (answer - output).abs() <= (error + ROUNDING) * answer.abs().max(1.0);
    if close {
        wanted.advance(answer_rest);
        found.advance(output_rest);
    }
    Ok(close)
}
