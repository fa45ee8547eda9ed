//! Undoes what editors and shells do to a text file.

use std::borrow::Cow;

const CTRL_Z: u8 = 0x1a;

/// `input` as UTF-8, without a byte order mark or a closing Ctrl-Z. Bytes that are not text stay,
/// so that the parser can report their line.
pub(crate) fn decode(input: &[u8]) -> Cow<'_, [u8]> {
    match input {
        [0xef, 0xbb, 0xbf, rest @ ..] => Cow::Borrowed(without_ctrl_z(rest)),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        // No legal input holds a zero byte, and in UTF-16 every digit and blank does.
        _ => match input.iter().take(64).position(|&byte| byte == 0) {
            Some(at) if at % 2 == 1 && is_mostly_ascii_pairs(input, 1) => {
                from_utf16(input, u16::from_le_bytes)
            }
            Some(_) if is_mostly_ascii_pairs(input, 0) => from_utf16(input, u16::from_be_bytes),
            _ => Cow::Borrowed(without_ctrl_z(input)),
        },
    }
}

fn is_mostly_ascii_pairs(input: &[u8], high_byte: usize) -> bool {
    let zeros = input.iter().skip(high_byte).step_by(2);
    zeros.filter(|&&byte| byte == 0).count() > input.len() / 8
}

fn from_utf16(input: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, [u8]> {
    let (pairs, odd_byte) = input.as_chunks();
    let mut text: String = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect();
    if !without_ctrl_z(odd_byte).is_empty() {
        text.push(char::REPLACEMENT_CHARACTER);
    }
    Cow::Owned(without_ctrl_z(text.as_bytes()).to_vec())
}

fn without_ctrl_z(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., CTRL_Z] = text.trim_ascii_end() {
        text = rest;
    }
    text
}
