//! Tests whether two texts have the same tokens, at a speed that does not depend on their spacing.
//! It does not say where they differ.

use std::io;

use tumble_base::blob::Blob;

use super::tokens::is_blank;

const BLOCK: usize = if cfg!(test) { 64 } else { 1 << 16 };

pub fn have_same_tokens(a: &Blob, b: &Blob) -> io::Result<bool> {
    let (mut a, mut b) = (Squeezed::new(a), Squeezed::new(b));
    loop {
        let (left, right) = (a.ahead()?, b.ahead()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.unread.start += length;
        b.unread.start += length;
    }
}

/// A blob's tokens, each followed by one blank.
struct Squeezed<'a> {
    blob: &'a Blob,
    offset: u64,
    raw: Vec<u8>,
    squeezed: Vec<u8>,
    unread: std::ops::Range<usize>,
    after_blank: bool,
}

impl<'a> Squeezed<'a> {
    fn new(blob: &'a Blob) -> Self {
        Self {
            blob,
            offset: 0,
            raw: vec![0; BLOCK],
            squeezed: vec![0; BLOCK],
            unread: 0..0,
            after_blank: true,
        }
    }

    fn ahead(&mut self) -> io::Result<&[u8]> {
        while self.unread.is_empty() && self.offset <= self.blob.len() {
            let length = self.blob.read_into(self.offset, &mut self.raw)?;
            self.offset += BLOCK as u64;
            // Padding the last block also ends its last token.
            self.raw[length..].fill(b' ');
            self.squeeze();
        }
        Ok(&self.squeezed[self.unread.clone()])
    }

    /// No loop here branches on the data, and the first two become vector instructions.
    fn squeeze(&mut self) {
        let raw = &mut self.raw[..BLOCK];
        for byte in raw.iter_mut() {
            *byte = if is_blank(*byte) { b' ' } else { *byte };
        }
        let pairs = raw.iter().zip(&raw[1..]);
        let doubled = pairs.fold(false, |any, (a, b)| any | (*a == b' ') & (*b == b' '));
        if doubled {
            let (squeezed, mut length) = (&mut self.squeezed[..BLOCK], 0);
            let mut after_blank = self.after_blank;
            for &byte in raw.iter() {
                squeezed[length % BLOCK] = byte;
                length += usize::from(!(after_blank & (byte == b' ')));
                after_blank = byte == b' ';
            }
            (self.unread, self.after_blank) = (0..length, after_blank);
        } else {
            self.unread = usize::from(self.after_blank && raw[0] == b' ')..BLOCK;
            self.after_blank = raw[BLOCK - 1] == b' ';
            std::mem::swap(&mut self.raw, &mut self.squeezed);
        }
    }
}
