//! Finds the boundaries of tokens and characters in raw bytes.

pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Drops the rest of a character that was cut off.
pub fn from_whole_character(bytes: &[u8]) -> &[u8] {
    let continuing = bytes.iter().take(3).take_while(|byte| *byte & 0xC0 == 0x80);
    &bytes[continuing.count()..]
}

pub fn token_around(bytes: &[u8], at: usize) -> std::ops::Range<usize> {
    let start = bytes[..at].iter().rposition(|byte| is_blank(*byte));
    let length = bytes[at..].iter().position(|byte| is_blank(*byte));
    start.map_or(0, |blank| blank + 1)..length.map_or(bytes.len(), |length| at + length)
}

/// Whether the byte is white space according to C's `isspace`.
pub fn is_blank(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}
