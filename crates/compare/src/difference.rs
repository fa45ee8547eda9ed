//! Where an output differs from its answer, and how a message says so.

use std::io;

use serde::{Deserialize, Serialize};
use tumble_base::blob::Blob;
use tumble_base::text;

use super::tokens::{BYTE_ORDER_MARK, from_whole_character, is_blank, token_around};

/// The offsets at which an output first differs from its answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub answer_at: u64,
    pub output_at: u64,
    pub only_spacing: bool,
}

impl Difference {
    /// How many bytes the two differing tokens have in common, up to a few hundred.
    pub(super) fn shared_start(self, answer: &Blob, output: &Blob) -> io::Result<u64> {
        let behind = |blob: &Blob, offset: u64| {
            let before = blob.read(offset.saturating_sub(512), offset.min(512) as usize)?;
            Ok::<_, io::Error>(token_around(&before, before.len()).len() as u64)
        };
        Ok(behind(answer, self.answer_at)?.min(behind(output, self.output_at)?))
    }

    /// Returns a message such as "line 3: expected `5`, got `6`".
    pub fn describe(self, answer: &Blob, output: &Blob) -> io::Result<String> {
        if output.is_empty() {
            return Ok("the output is empty".into());
        }
        let line = output.line_of(self.output_at)? + 1;
        if self.only_spacing {
            let wanted = name_of_spacing(answer, self.answer_at)?;
            let found = name_of_spacing(output, self.output_at)?;
            return Ok(format!(
                "line {line}: only white space differs: expected {wanted}, got {found}"
            ));
        }
        let behind = self.shared_start(answer, output)?;
        let wanted = quote_token(answer, self.answer_at, behind)?;
        Ok(
            match (wanted, quote_token(output, self.output_at, behind)?) {
                (Some(wanted), Some(found)) => {
                    format!("line {line}: expected {wanted}, got {found}")
                }
                (Some(wanted), None) => {
                    format!("line {line}: expected {wanted}, but the output ends")
                }
                (None, found) => format!(
                    "line {line}: expected the output to end, got {}",
                    found.unwrap_or_default()
                ),
            },
        )
    }
}

fn name_of_spacing(blob: &Blob, offset: u64) -> io::Result<&'static str> {
    Ok(match &blob.read(offset, BYTE_ORDER_MARK.len())?[..] {
        [] => "the end of the output",
        [b'\n', ..] => "a line break",
        [b'\r', ..] => "a carriage return",
        [b'\t', ..] => "a tab",
        [byte, ..] if is_blank(*byte) => "a blank",
        BYTE_ORDER_MARK => "a byte-order mark",
        _ => "text",
    })
}

/// Quotes the token that starts `behind` bytes before `offset`. A long one is cut to the part
/// around `offset`.
fn quote_token(blob: &Blob, offset: u64, behind: u64) -> io::Result<Option<String>> {
    const SHOWN_BEHIND: u64 = 24;
    let window = blob.read(offset - behind.min(SHOWN_BEHIND), 256)?;
    let token = &window[token_around(&window, 0)];
    Ok((!token.is_empty()).then(|| match behind > SHOWN_BEHIND {
        true => text::quote(["…".as_bytes(), from_whole_character(token)].concat()),
        false => text::quote(token),
    }))
}
