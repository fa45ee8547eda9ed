//! The default output validator of ICPC packages.

use std::io;

use tumble_base::blob::Blob;

use super::cursor::Cursor;
use super::tokens::{BYTE_ORDER_MARK, is_blank};
use super::{Checker, Difference, IcpcFlags, Mode, scan};

pub fn first_difference(
    flags: IcpcFlags,
    ignore_case: bool,
    answer: &Blob,
    output: &Blob,
) -> io::Result<Option<Difference>> {
    let ignore_case = ignore_case || !flags.is_case_sensitive;
    let is_marked = |blob: &Blob| Ok::<_, io::Error>(blob.read(0, 3)? == BYTE_ORDER_MARK);
    if is_marked(output)? && !is_marked(answer)? {
        return Ok(Some(Difference {
            answer_at: 0,
            output_at: 0,
            only_spacing: false,
        }));
    }
    let mode = if flags.is_space_sensitive {
        Mode::Exact
    } else {
        Mode::Tokens
    };
    let as_text = Checker { mode, ignore_case };
    if flags.absolute.or(flags.relative).is_none() {
        return scan::compare(as_text, answer, output);
    }
    if scan::first_difference(as_text, answer, output)?.is_none() {
        return Ok(None);
    }
    let mut sides = [answer, output].map(|blob| (Cursor::new(blob), Vec::new()));
    for only_spacing in [true, false].into_iter().cycle() {
        let [answer_at, output_at] = sides.each_ref().map(|side| side.0.offset());
        for (cursor, piece) in &mut sides {
            take(cursor, piece, |byte| is_blank(byte) == only_spacing)?;
        }
        let [(_, wanted), (_, found)] = &sides;
        let is_right = match only_spacing {
            true => !flags.is_space_sensitive || wanted == found,
            false if wanted.is_empty() && found.is_empty() => break,
            false => wanted == found || flags.accepts(wanted, found, ignore_case),
        };
        if !is_right {
            let same = wanted
                .iter()
                .zip(found)
                .take_while(|(a, b)| only_spacing && a == b)
                .count() as u64;
            return Ok(Some(Difference {
                answer_at: answer_at + same,
                output_at: output_at + same,
                only_spacing,
            }));
        }
    }
    Ok(None)
}

/// Replaces `piece` with the next run of bytes that satisfy `belongs`.
fn take(cursor: &mut Cursor, piece: &mut Vec<u8>, belongs: impl Fn(u8) -> bool) -> io::Result<()> {
    piece.clear();
    loop {
        let ahead = cursor.ahead()?;
        let length = ahead.iter().take_while(|byte| belongs(**byte)).count();
        let is_last = length < ahead.len() || length == 0;
        piece.extend(&ahead[..length]);
        cursor.advance(length);
        if is_last {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each word with its value as a decimal, and as a hexadecimal number.
    const WORDS: [(&str, Option<f64>, Option<f64>); 12] = [
        ("a", None, None),
        ("A", None, None),
        ("inf", None, None),
        ("NaN", None, None),
        ("1e999", None, None),
        ("0", Some(0.0), None),
        ("-.25", Some(-0.25), None),
        ("4.", Some(4.0), None),
        ("+5", Some(5.0), None),
        ("4.25E0", Some(4.25), None),
        ("0x1.2p2", None, Some(4.5)),
        ("4,0", None, None),
    ];

    proptest! {
        #![proptest_config(tumble_testing::seeded(4000))]
        #[test]
        fn it_agrees_with_the_specification_read_word_by_word(
            pieces in prop::collection::vec((0..12usize, 0..12usize, any::<bool>(), "[ \n]", "[ \r\n\x0b]{1,2}", 0..8), 1..4),
            opening in prop_oneof![Just(0), 530..545usize],
            (is_legacy, is_case_sensitive, is_space_sensitive) in any::<(bool, bool, bool)>(),
            absolute in prop::option::of(Just(0.25)),
            relative in prop::option::of(Just(0.2)),
        ) {
            let flags = IcpcFlags { is_legacy, is_case_sensitive, is_space_sensitive, absolute, relative };
            let (mut answer, mut output, mut is_right) = ("x ".repeat(opening), "x ".repeat(opening), true);
            for (wanted, found, is_kept, gap, other_gap, gap_kept) in &pieces {
                let (wanted, found) = (WORDS[*wanted], WORDS[if *is_kept { *wanted } else { *found }]);
                let other_gap = if *gap_kept > 0 { gap } else { other_gap };
                answer += &format!("{}{gap}", wanted.0);
                output += &format!("{}{other_gap}", found.0);
                let value = |word: (&str, Option<f64>, Option<f64>)| word.1.or(word.2.filter(|_| is_legacy));
                is_right &= (!is_space_sensitive || gap == other_gap) && match absolute.or(relative).and(value(wanted)) {
                    Some(a) => value(found).is_some_and(|b| (a - b).abs() <= absolute.unwrap_or(0.0).max(relative.unwrap_or(0.0) * a.abs())),
                    None if is_case_sensitive => wanted.0 == found.0,
                    None => wanted.0.eq_ignore_ascii_case(found.0),
                };
            }
            let (answer, output) = (Blob::from(answer), Blob::from(output));
            let difference = first_difference(flags, false, &answer, &output).unwrap();
            prop_assert_eq!(difference.is_none(), is_right);
            prop_assert!(difference.is_none_or(|found| found.describe(&answer, &output).is_ok()));
        }
    }
}
