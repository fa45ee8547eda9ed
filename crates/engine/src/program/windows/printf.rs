//! Handles `%I64d`, which reads or prints 64 bits on Windows. On Linux it compiles too, but takes
//! 32.

/// Replaces `I64` with `ll` in each format specifier. Returns `None` if there is none to replace.
pub fn with_portable_formats(source: &[u8]) -> Option<Vec<u8>> {
    let (mut portable, mut done) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(source, "I64") {
        let mut before = source[..at]
            .iter()
            .rev()
            .skip_while(|byte| b"-+#.*0123456789".contains(byte));
        if before.next() == Some(&b'%')
            && source
                .get(at + 3)
                .is_some_and(|byte| b"diuoxX".contains(byte))
        {
            portable.extend([&source[done..at], b"ll"].concat());
            done = at + 3;
        }
    }
    (done > 0).then(|| [&portable, &source[done..]].concat())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]

        #[test]
        fn only_formats_change(pieces in prop::collection::vec((r#"( |"|I64 x;|n % I64;|%d)"#, "%-?[0-9]{0,2}", "[dux]"), 1..4)) {
            let with = |size: &str| pieces.iter().map(|(other, start, end)| format!("{other}{start}{size}{end}")).collect::<String>();
            prop_assert_eq!(with_portable_formats(with("I64").as_bytes()), Some(with("ll").into_bytes()));
            prop_assert_eq!(with_portable_formats(with("ll").as_bytes()), None);
        }
    }
}
