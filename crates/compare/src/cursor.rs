//! A position in a blob, with a window of bytes around it.

use std::io;

use tumble_base::blob::Blob;

use super::tokens::token_around;

/// Longer tokens are never taken for numbers.
const LONGEST_NUMBER: usize = 1024;
/// The window is small in unit tests, so that short texts cross many windows.
pub const WINDOW: usize = if cfg!(test) { 2100 } else { 128 << 10 };

pub struct Cursor<'a> {
    blob: &'a Blob,
    window: Vec<u8>,
    /// Where in the blob the window starts.
    start: u64,
    filled: usize,
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(blob: &'a Blob) -> Self {
        Self {
            blob,
            window: vec![0; WINDOW.min(blob.len() as usize)],
            start: 0,
            filled: 0,
            at: 0,
        }
    }

    /// Skips bytes as if the blob did not have them. Call this only at the start of the blob.
    pub fn discard(&mut self, bytes: usize) {
        (self.start, self.filled) = (bytes as u64, 0);
    }

    pub fn offset(&self) -> u64 {
        self.start + self.at as u64
    }

    /// Returns the next bytes, at least as many as the longest number unless the blob ends sooner.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.filled - self.at <= LONGEST_NUMBER
            && self.start + (self.filled as u64) < self.blob.len()
        {
            self.slide()?;
        }
        Ok(&self.window[self.at..self.filled])
    }

    #[cold]
    fn slide(&mut self) -> io::Result<()> {
        let behind = self.at.min(LONGEST_NUMBER);
        self.start = self.offset() - behind as u64;
        self.at = behind;
        self.filled = self.blob.read_into(self.start, &mut self.window)?;
        Ok(())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    pub fn previous(&self) -> Option<u8> {
        self.at.checked_sub(1).map(|at| self.window[at])
    }

    /// `bytes` must not exceed the length that [`Self::ahead`] returned.
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// Gives the first byte that is not skipped.
    #[inline]
    pub fn skip(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(byte) if skipped(byte) => self.at += 1,
                next => return Ok(next),
            }
        }
    }

    /// Parses the token at the cursor as a finite decimal number. Also returns how many of its
    /// bytes lie before and after the cursor.
    pub fn number(&mut self) -> io::Result<Option<(f64, usize, usize)>> {
        self.ahead()?;
        let span = token_around(&self.window[..self.filled], self.at);
        let token = str::from_utf8(&self.window[span.clone()]).ok();
        let value = token
            .filter(|token| token.len() < LONGEST_NUMBER)
            .and_then(|token| token.parse::<f64>().ok())
            .filter(|value| value.is_finite());
        Ok(value.map(|value| (value, self.at - span.start, span.end - self.at)))
    }
}
