//! Compares only the numbers of two texts, so that prompts and prose do not count.

use std::io;

use tumble_base::blob::Blob;

use super::cursor::Cursor;
use super::{Checker, Difference, Mode, scan};

/// The minus sign and the en dash, which come with text that is pasted from a document.
const LONG_MINUS: [&[u8]; 2] = ["−".as_bytes(), "–".as_bytes()];

/// Digits right after a letter may be a name, as in `num1`. If only numbers follow on their line,
/// they may also be an answer after a prompt.
#[derive(Clone, Copy, PartialEq)]
enum AfterLetter {
    Number,
    Name,
}

struct Numbers<'a> {
    cursor: Cursor<'a>,
    after_letter: AfterLetter,
    /// The text of the number that was read last. It is empty at the end.
    text: Vec<u8>,
}

pub fn first_difference(
    checker: Checker,
    error: f64,
    answer: &Blob,
    output: &Blob,
) -> io::Result<Option<Difference>> {
    // Any text at all would match an answer such as `IMPOSSIBLE`.
    if Numbers::of(answer, AfterLetter::Name).advance()? == answer.len() {
        return scan::compare(checker.with(Mode::Tokens), answer, output);
    }
    let compare = |reading| compare(error, [answer, output].map(|one| Numbers::of(one, reading)));
    let Some(first) = compare(AfterLetter::Number)? else {
        return Ok(None);
    };
    let later = |second: Difference| match second.answer_at >= first.answer_at {
        true if second.output_at < output.len() || second.answer_at > first.answer_at => second,
        _ => first,
    };
    if has_names(answer)? {
        return Ok(Some(first));
    }
    Ok(compare(AfterLetter::Name)?.map(later))
}

/// In an answer such as `e4`, the digits matter.
fn has_names(answer: &Blob) -> io::Result<bool> {
    let readings = [AfterLetter::Number, AfterLetter::Name];
    Ok(compare(0.0, readings.map(|reading| Numbers::of(answer, reading)))?.is_some())
}

fn compare(error: f64, [mut wanted, mut found]: [Numbers; 2]) -> io::Result<Option<Difference>> {
    loop {
        let (answer_at, output_at) = (wanted.advance()?, found.advance()?);
        if wanted.text.is_empty() && found.text.is_empty() {
            return Ok(None);
        }
        if wanted.text != found.text && !are_close(error, &wanted.text, &found.text) {
            return Ok(Some(Difference {
                answer_at,
                output_at,
                only_spacing: false,
            }));
        }
    }
}

/// Two whole numbers must be equal, however large they are.
fn are_close(error: f64, wanted: &[u8], found: &[u8]) -> bool {
    let texts = [wanted, found].map(|text| str::from_utf8(text).unwrap_or_default());
    let [Ok(a), Ok(b)] = texts.map(str::parse::<f64>) else {
        return false;
    };
    let has = |marks: &[char]| texts.iter().any(|text| text.contains(marks));
    match has(&['e', 'E']) || error > 0.0 && has(&['.']) {
        true => {
            a.is_finite() && (a - b).abs() <= (error + 1e-15) * a.abs().max(f64::from(error > 0.0))
        }
        false => digits_of(texts[0]) == digits_of(texts[1]),
    }
}

/// Returns the sign, and the digits on each side of the point without the zeros that add nothing.
fn digits_of(number: &str) -> (bool, &str, &str) {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let (whole, fraction) = (
        whole.trim_start_matches(['-', '0']),
        fraction.trim_end_matches('0'),
    );
    let is_zero = whole.is_empty() && fraction.is_empty();
    (number.starts_with('-') && !is_zero, whole, fraction)
}

impl<'a> Numbers<'a> {
    fn of(blob: &'a Blob, after_letter: AfterLetter) -> Self {
        Self {
            cursor: Cursor::new(blob),
            after_letter,
            text: Vec::new(),
        }
    }

    /// Reads the next number, and returns its offset or the length of the text.
    fn advance(&mut self) -> io::Result<u64> {
        self.text.clear();
        loop {
            (self.cursor).skip(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'.' | 0xe2))?;
            let (start, before) = (self.cursor.offset(), self.cursor.previous().unwrap_or(b' '));
            let is_in_word = before.is_ascii_alphabetic() || before == b'_';
            let ahead = self.cursor.ahead()?;
            let is_name = || {
                let mut line = ahead.iter().take(200).take_while(|byte| **byte != b'\n');
                self.after_letter == AfterLetter::Name
                    || !line.all(|byte| b"0123456789+-.e \t\r".contains(byte))
            };
            match *ahead {
                [] => return Ok(start),
                [_, _, _, b'0'..=b'9', ..]
                    if LONG_MINUS.contains(&&ahead[..3]) && !before.is_ascii_digit() =>
                {
                    self.text.push(b'-');
                    self.cursor.advance(3);
                }
                [b'0'..=b'9', ..] if is_in_word && is_name() => {
                    self.cursor.skip(|byte| byte.is_ascii_digit())?;
                    continue;
                }
                [b'0'..=b'9', ..] => {}
                // After a digit it is a hyphen, as in `1-10`.
                [b'-', b'0'..=b'9', ..] | [b'-', b'.', b'0'..=b'9', ..]
                    if !before.is_ascii_digit() =>
                {
                    self.take(1)?
                }
                // A prompt may end in dots.
                [b'.', b'0'..=b'9', ..] if !before.is_ascii_alphanumeric() && before != b'.' => {}
                _ => {
                    self.cursor.advance(1);
                    continue;
                }
            }
            self.take_digits()?;
            if let [b'.', b'0'..=b'9', ..] = self.cursor.ahead()? {
                self.take(1)?;
                self.take_digits()?;
            }
            let mark = match self.cursor.ahead()? {
                [b'e' | b'E', b'0'..=b'9', ..] => 1,
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2,
                _ => return Ok(start),
            };
            self.take(mark)?;
            return self.take_digits().map(|()| start);
        }
    }

    fn take(&mut self, bytes: usize) -> io::Result<()> {
        self.text.extend(&self.cursor.ahead()?[..bytes]);
        self.cursor.advance(bytes);
        Ok(())
    }

    fn take_digits(&mut self) -> io::Result<()> {
        while self
            .cursor
            .peek()?
            .is_some_and(|byte| byte.is_ascii_digit())
        {
            self.take(1)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn accepts(mode: &str, answer: &str, output: &str) -> bool {
        let checker = Checker {
            mode: mode.parse().unwrap(),
            ignore_case: false,
        };
        let found = checker.compare(&answer.into(), &output.into()).unwrap();
        found.is_none()
    }

    #[test]
    fn prose_is_ignored_and_every_wrong_number_counts() {
        for (answer, output) in [
            ("3\n", "Enter a: Enter b: The sum is 3.\n"),
            ("3\n", "Enter num1: Enter num2: 3"),
            ("3\n", "Enter a numberEnter a number3"),
            ("3\n", "Wait...3"),
            ("3\n", "结果是3.0"),
            ("-0.5 0", "x=-.50, y=-0"),
            ("1 10", "range 1-10"),
            ("1 10 -2", "1–10 and −2"),
            ("1200", "1.2e+03"),
            ("NO\n", "NO"),
        ] {
            assert!(accepts("numbers", answer, output), "{output}");
        }
        for (answer, output) in [
            ("3\n", "The sum is -3"),
            ("3\n", "The sum is 33"),
            ("3\n", "The sum is 3.5"),
            ("3\n", "1 + 2 = 3"),
            ("3\n", "3 4"),
            ("3\n", "no idea"),
            ("2\n", "Enter num2: The result is None"),
            ("1 2\n", "Enter num1: Enter num2: "),
            ("3\n", "−3"),
            ("3\n", ""),
            ("5\n", "it is .5"),
            ("1 2", "2 1"),
            ("0.5", "0.5000001"),
            ("1e-20", "2e-20"),
            ("9007199254740993", "9007199254740992.0"),
            ("NO\n", "YES"),
            ("NO\n", ""),
            ("e4", "d4"),
            ("1 e4", "1 e5"),
        ] {
            assert!(!accepts("numbers", answer, output), "{output}");
        }
        assert!(accepts(
            "numbers:1e-6",
            "0.5 2",
            "about 0.5000001 and 1.9999999"
        ));
        assert!(!accepts("numbers:1e-6", "0.5", "0.50001"));
        assert!(!accepts("numbers:1e-6", "4000000000", "4000000001"));
    }

    proptest! {
        #![proptest_config(tumble_testing::seeded(128))]
        #[test]
        fn only_the_numbers_decide(
            items in prop::collection::vec((any::<i64>(), "[a-zé!?,]{0,40}[ :=\n]"), 1..120),
            changed: prop::sample::Index, junk in "[-0-9.e+a ]{0,30}",
        ) {
            let answer: String = items.iter().map(|item| format!("{}\n", item.0)).collect();
            let output = |wrong: Option<usize>| -> String {
                let numbered = items.iter().enumerate();
                numbered.map(|(at, (number, prose))| format!("{prose}{} ", number ^ i64::from(wrong == Some(at)))).collect()
            };
            prop_assert!(accepts("numbers:1e-6", &answer, &output(None)));
            prop_assert!(!accepts("numbers:1e-6", &answer, &output(Some(changed.index(items.len())))));
            prop_assert!(accepts("numbers", &junk, &junk));
        }
    }
}
