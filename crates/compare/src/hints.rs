//! Likely causes of a wrong answer that can be read from the two texts.

use std::io;

use similar::{Algorithm, DiffOp};
use tumble_base::blob::Blob;
use tumble_base::text::{Decoded, decode, quote};

use super::tokens::{is_blank, token_around};
use super::{Checker, Difference, Hint, Mode};

/// How much of each text is searched for stray words.
const SEARCHED_BYTES: usize = 4096;
const DECODED_BYTES: usize = 64 << 10;

pub fn hint(
    checker: Checker,
    answer: &Blob,
    output: &Blob,
    difference: Difference,
) -> io::Result<Option<Hint>> {
    let passes = |other: Checker| Ok::<_, io::Error>(other.compare(answer, output)?.is_none());
    if difference.only_spacing {
        return Ok(Some(Hint::with_remedies(
            "the words are right and their layout is not",
            "--checker tokens would accept it",
            "print the blanks and line breaks exactly as expected",
        )));
    }
    let tokens = checker.with(Mode::Tokens);
    let any_case = Checker {
        ignore_case: true,
        ..tokens
    };
    if passes(any_case)? && !passes(tokens)? {
        return Ok(Some(Hint::with_remedies(
            "only letter case differs",
            "if the problem allows any, pass --ignore-case",
            "match the letter case of the expected output",
        )));
    }
    let has_digit = |blob: &Blob| {
        Ok::<_, io::Error>(blob.read(0, SEARCHED_BYTES)?.iter().any(u8::is_ascii_digit))
    };
    if matches!(checker.mode, Mode::Numbers(_)) && has_digit(answer)? && has_digit(output)? {
        return Ok(Some(
            "every number in the output counts, also one in a prompt or a label".into(),
        ));
    }
    if let Some(hint) = other_encoding(checker, answer, output)? {
        return Ok(Some(hint.into()));
    }
    let behind = difference.shared_start(answer, output)?;
    let wanted = answer.read(difference.answer_at - behind, SEARCHED_BYTES)?;
    let found = output.read(difference.output_at - behind, SEARCHED_BYTES)?;
    // Two large integers can be within a relative error too, but that is a real mistake.
    let is_real = |text: &[u8]| {
        text[token_around(text, 0)]
            .iter()
            .any(|b| b".eE".contains(b))
    };
    if is_real(&wanted) || is_real(&found) {
        for error in [1e-9, 1e-6, 1e-4] {
            if passes(checker.with(Mode::Float(error)))? {
                let mode = Mode::Float(error);
                return Ok(Some(Hint::with_remedies(
                    "the numbers are equal or close",
                    &format!("if the problem allows an error, pass --checker {mode}"),
                    "print them with the same digits as the expected output",
                )));
            }
        }
    }
    let whole = wanted.len() < SEARCHED_BYTES && found.len() < SEARCHED_BYTES;
    if whole && words(&wanted).concat() == words(&found).concat() {
        let hint = "only white space differs: a blank or line break is missing, or splits a word";
        return Ok(Some(hint.into()));
    }
    Ok(stray_text(&wanted, &found, whole).map(|stray| {
        format!(
            "the output is right but for extra text such as {}; print no prompts or labels, and \
             send debugging to standard error",
            quote(stray)
        )
        .into()
    }))
}

/// Returns a hint if one text is UTF-8 and the other is the same text in a code page.
fn other_encoding(checker: Checker, answer: &Blob, output: &Blob) -> io::Result<Option<String>> {
    for (name, odd, plain) in [("answer", answer, output), ("output", output, answer)] {
        let (odd, plain) = (odd.read(0, DECODED_BYTES)?, plain.read(0, DECODED_BYTES)?);
        if let Ok(Decoded {
            text,
            guessed: Some(encoding),
        }) = decode(&odd)
            && checker.compare(&text.into(), &plain.into())?.is_none()
        {
            let encoding = encoding.name();
            return Ok(Some(format!(
                "the text is right, but the {name} seems to be in {encoding} and the other in UTF-8; use UTF-8 for both"
            )));
        }
    }
    Ok(None)
}

/// Splits at white space, and also after the signs that end a prompt, since the answer often
/// follows a prompt directly.
fn words(text: &[u8]) -> Vec<&[u8]> {
    let tokens = text.split(|byte| is_blank(*byte));
    tokens
        .flat_map(|token| token.split_inclusive(|byte| b":=>?".contains(byte)))
        .collect()
}

/// If the output is the answer plus extra words, returns the first of those, provided that they
/// hold a letter.
fn stray_text(wanted: &[u8], found: &[u8], whole: bool) -> Option<Vec<u8>> {
    let (mut wanted, found) = (words(wanted), words(found));
    if !whole {
        // The output's window covers less of the answer than the answer's does.
        wanted.truncate(found.len() / 8);
    }
    let changes = similar::capture_diff_slices(Algorithm::Myers, &wanted, &found);
    let only_adds =
        |change: &DiffOp| matches!(change, DiffOp::Equal { .. } | DiffOp::Insert { .. });
    let first_added = changes
        .iter()
        .find(|c| matches!(c, DiffOp::Insert { .. }))?;
    let stray = found[first_added.new_range()].join(&b' ');
    let has_letter = stray
        .iter()
        .any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    (changes.iter().all(only_adds) && has_letter && !wanted.is_empty()).then_some(stray)
}
