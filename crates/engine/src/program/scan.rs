//! Finds comments, literals, includes and imports in source text, without parsing it.

use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

const LONGEST_PATH: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Code,
    Comment,
    /// A string or a character, with its quotes.
    Literal,
}

/// Splits the source of a language whose comments and literals are like those of C and Java.
pub fn pieces(mut text: &str) -> impl Iterator<Item = (Piece, &str)> {
    std::iter::from_fn(move || {
        let end_of = |mark: &str| text[2..].find(mark).map(|at| 2 + at);
        let (piece, length) = match text.as_bytes() {
            [] => return None,
            [b'/', b'/', ..] => (Piece::Comment, end_of("\n")),
            [b'/', b'*', ..] => (Piece::Comment, end_of("*/").map(|at| at + 2)),
            [b'"', b'"', b'"', ..] => (Piece::Literal, literal_length(text, "\"\"\"")),
            [b'"', ..] => (Piece::Literal, literal_length(text, "\"")),
            // Any other apostrophe separates digits, or starts one of Rust's lifetimes.
            [b'\'', next, ..] if *next == b'\\' || text.chars().nth(2) == Some('\'') => {
                (Piece::Literal, literal_length(text, "'"))
            }
            [_, rest @ ..] => {
                let next = memchr::memchr3(b'/', b'"', b'\'', rest);
                (Piece::Code, next.map(|at| at + 1))
            }
        };
        let (taken, rest) = text.split_at(length.unwrap_or(text.len()));
        text = rest;
        Some((piece, taken))
    })
}

/// Only a literal in triple quotes continues past the end of its line.
fn literal_length(text: &str, quote: &str) -> Option<usize> {
    let mut at = quote.len();
    loop {
        match text.as_bytes().get(at..)? {
            rest if rest.starts_with(quote.as_bytes()) => return Some(at + quote.len()),
            [b'\n', ..] if quote.len() == 1 => return Some(at),
            [b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}

/// Puts a blank in place of each comment.
pub fn without_comments(text: &str) -> String {
    let shown = |(piece, text)| if piece == Piece::Comment { " " } else { text };
    pieces(text).map(shown).collect()
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word_character(character))
        .filter(|word| !word.is_empty())
}

/// A header that `#include` or `__has_include` names.
#[derive(Debug, PartialEq)]
pub struct Inclusion {
    pub name: PathBuf,
    pub is_quoted: bool,
    /// Where the name is in the source, with its quotes or angle brackets.
    pub span: Range<usize>,
}

pub fn inclusions(text: &[u8]) -> Vec<Inclusion> {
    let (mut found, mut end) = (Vec::new(), 0);
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        end += line.len();
        let is_directive = line.trim_ascii_start().starts_with(b"#");
        let tests = memchr::memmem::find_iter(line, "__has_include").filter(|_| is_directive);
        let tested = tests.filter_map(|at| {
            let rest = line[at + "__has_include".len()..].trim_ascii_start();
            Some(rest.strip_prefix(b"(")?.trim_ascii_start())
        });
        for rest in included_by(line).into_iter().chain(tested) {
            let closing = match rest.first() {
                Some(b'"') => b'"',
                Some(b'<') => b'>',
                _ => continue,
            };
            let (start, after_last) = (
                end - rest.len(),
                found.last().map_or(0, |last: &Inclusion| last.span.end),
            );
            let length = rest[1..]
                .iter()
                .take(LONGEST_PATH)
                .position(|byte| *byte == closing);
            found.extend(
                length
                    .filter(|_| start >= after_last)
                    .map(|length| Inclusion {
                        name: OsStr::from_bytes(&rest[1..=length]).into(),
                        is_quoted: closing == b'"',
                        span: start..start + length + 2,
                    }),
            );
        }
    }
    found
}

/// The files named in lines of the form `#include "name"`.
pub fn quoted_includes(text: &[u8]) -> Vec<PathBuf> {
    let quoted = inclusions(text).into_iter().filter(|one| one.is_quoted);
    quoted.map(|one| one.name).collect()
}

/// Whether nothing but comments comes before the line that includes `header`.
pub(crate) fn starts_by_including(text: &[u8], header: &str) -> bool {
    let code = without_comments(&String::from_utf8_lossy(text));
    let name = included_by(code.as_bytes()).and_then(|name| name.get(1..));
    name.is_some_and(|name| name.starts_with(header.as_bytes()))
}

/// What follows `#include` on a line.
fn included_by(line: &[u8]) -> Option<&[u8]> {
    let directive = line.trim_ascii_start().strip_prefix(b"#")?;
    let name = directive.trim_ascii_start().strip_prefix(b"include")?;
    Some(name.trim_ascii_start())
}

/// Every word on the lines by which Python, JavaScript or Rust imports a module.
pub fn imported_words(text: &str) -> impl Iterator<Item = &str> {
    let imports = |line: &&str| {
        let code = line.trim_start();
        let is_keyword = |word| matches!(word, "import" | "require");
        // In Python, `mod` is a common name for a variable.
        let is_rust_module = code
            .split_once(';')
            .is_some_and(|(statement, _)| statement.split_whitespace().nth_back(1) == Some("mod"));
        let is_comment = code.starts_with(['#', '/']) && !code.starts_with("#[");
        !is_comment && (words(code).any(is_keyword) || code.starts_with("} from") || is_rust_module)
    };
    text.lines().filter(imports).flat_map(words)
}

pub fn imports(source: &[u8], module: &str) -> bool {
    imported_words(&String::from_utf8_lossy(source)).any(|word| word == module)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_import_lines_name_a_module() {
        for line in [
            "from sol import f",
            "const f = require('./sol')",
            "pub mod sol; // it",
        ] {
            assert!(imports(line.as_bytes(), "sol"), "{line}");
        }
        for line in [
            "sol = pow(a, b, mod)",
            "# import sol",
            "// mod sol;",
            "import solve",
        ] {
            assert!(!imports(line.as_bytes(), "sol"), "{line}");
        }
    }

    proptest! {
        #![proptest_config(tumble_testing::seeded(512))]
        #[test]
        fn an_inclusion_spans_its_name(
            lines in prop::collection::vec(prop::sample::select(vec![
                ("#include <a/b>", "<a/b>"), (" # include\"../骰.h\" // <c>", "\"../骰.h\""), ("// #include <a>", ""),
                ("#if __has_include(<a>) && __has_include (\"b\")", "<a> \"b\""), ("#include <a", ""), ("#include A", ""),
            ]), 0..6),
            junk in "(#include|__has_include\\(|[<>\" a\n]){0,12}",
        ) {
            let text: String = lines.iter().map(|line| format!("{}\n", line.0)).collect();
            let spans = inclusions(text.as_bytes()).into_iter().map(|one| &text[one.span]);
            prop_assert_eq!(Vec::from_iter(spans), Vec::from_iter(lines.iter().flat_map(|line| line.1.split_whitespace())));
            prop_assert!(inclusions(junk.as_bytes()).is_sorted_by(|a, b| a.span.end <= b.span.start));
        }

        #[test]
        fn only_comments_are_taken_out(
            parts in prop::collection::vec(prop::sample::select(vec![
                ("a / 骰;", "a / 骰;"), (r#"f("/* \" //");"#, r#"f("/* \" //");"#), ("'\"';", "'\"';"),
                ("/* main(\" // \n*/", " "), ("// main( /* \"\n", " \n"), ("/**/", " "),
                ("1'000;", "1'000;"), ("&'a T;", "&'a T;"), (r"'\'';", r"'\'';"),
            ]), 0..8),
            junk in "[/*\"'\\\\\n骰]{0,12}",
        ) {
            let (text, code): (String, String) = parts.into_iter().unzip();
            prop_assert_eq!(without_comments(&text), code);
            prop_assert_eq!(pieces(&junk).map(|piece| piece.1).collect::<String>(), junk.as_str());
        }
    }
}
