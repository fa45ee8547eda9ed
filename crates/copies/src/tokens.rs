//! Splits a source into tokens, without what a copier can change at no risk: comments, layout,
//! imports, and the text of strings.

/// The words that shape a program, in any of the languages. Every other word counts as a name.
const KEYWORDS: &str = "and as begin break case catch class continue def default del delete do elif else elsif end \
    enum except false False finally fn for func fun function goto if impl in is lambda loop match new nil None not \
    null NULL nullptr of or pass procedure raise range repeat return self sizeof struct switch then this throw true \
    True try typedef until when where while with yield";
/// These can often be swapped for each other.
const TYPES: &str = "int long short unsigned signed float double char bool boolean void auto var let size_t string String";
/// These can be added or removed without changing what a program does.
const IGNORED: &str = "const static final public private protected inline register std mut";
const IMPORTS: [&str; 7] = [
    "#include",
    "# include",
    "import ",
    "from ",
    "using namespace",
    "package ",
    "use ",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Token<'a> {
    Name(&'a str),
    /// A keyword, a number or a sign.
    Fixed(&'a str),
    /// A brace or semicolon, which can often be added or left out.
    Punctuation(char),
}

/// The start and end of each kind of comment, by a language's code in ICPC's packages.
fn comments(language: &str) -> &'static [(&'static str, &'static str)] {
    match language {
        "python2" | "python3" | "ruby" => &[("#", "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''")],
        "haskell" => &[("--", "\n"), ("{-", "-}")],
        "ocaml" => &[("(*", "*)")],
        "pascal" => &[("//", "\n"), ("{", "}"), ("(*", "*)")],
        _ => &[("//", "\n"), ("/*", "*/")],
    }
}

/// Returns each token with its line, counted from 0.
pub fn of<'a>(language: &str, text: &'a str) -> Vec<(Token<'a>, u32)> {
    let set = |list: &'static str| foldhash::HashSet::from_iter(list.split_whitespace());
    let (keywords, types, ignored) = (set(KEYWORDS), set(TYPES), set(IGNORED));
    let comments = comments(language);
    let (mut tokens, mut rest, mut line, mut starts_line) = (Vec::new(), text, 0, true);
    while let Some(first) = rest.chars().next() {
        let up_to = |skipped: usize, end: &str| {
            rest[skipped..]
                .find(end)
                .map_or(rest.len(), |at| skipped + at + end.len())
        };
        let (token, length) = if first.is_whitespace() {
            (None, first.len_utf8())
        } else if let Some((start, end)) = comments.iter().find(|one| rest.starts_with(one.0)) {
            (None, up_to(start.len(), end))
        } else if starts_line && IMPORTS.iter().any(|start| rest.starts_with(start)) {
            (None, rest.find([';', '\n']).map_or(rest.len(), |at| at + 1))
        } else if let Some(length) = literal_length(rest) {
            (Some(Token::Fixed("\"")), length)
        } else if first.is_alphanumeric() || first == '_' {
            let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_');
            let word = &rest[..end.unwrap_or(rest.len())];
            let token = match word {
                _ if ignored.contains(word) => None,
                // `long long` is one type.
                _ if types.contains(word) => Some(Token::Fixed("int")).filter(|own| {
                    tokens
                        .last()
                        .is_none_or(|last: &(Token, u32)| last.0 != *own)
                }),
                _ if keywords.contains(word) || first.is_ascii_digit() => Some(Token::Fixed(word)),
                _ => Some(Token::Name(word)),
            };
            (token, word.len())
        } else if "{};".contains(first) {
            (Some(Token::Punctuation(first)), 1)
        } else if first == '>' {
            // A comparison can be turned round.
            (Some(Token::Fixed("<")), 1)
        } else if rest.starts_with("::") {
            (None, 2)
        } else {
            (
                Some(Token::Fixed(&rest[..first.len_utf8()])),
                first.len_utf8(),
            )
        };
        let taken;
        (taken, rest) = rest.split_at(length);
        tokens.extend(token.map(|token| (token, line)));
        line += taken.bytes().filter(|byte| *byte == b'\n').count() as u32;
        starts_line = taken.ends_with('\n') || starts_line && token.is_none();
    }
    tokens
}

/// A quote that is not closed soon, on its own line, starts no literal. It may be one of Rust's lifetimes.
fn literal_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 500;
    let quote = text.bytes().next().filter(|first| b"\"'".contains(first))?;
    let mut bytes = text.bytes().enumerate().skip(1).take(LONGEST);
    loop {
        match bytes.next()? {
            (_, b'\n') => return None,
            (_, b'\\') => drop(bytes.next()),
            (at, byte) if byte == quote => return Some(at + 1),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]
        #[test]
        fn comments_and_layout_change_no_token(
            words in prop::collection::vec(prop::sample::select(vec!["a", "骰", "if", "7", "+", "\"/* \\\" x\""]), 0..20),
            gap in prop::sample::select(vec![" /* a\n'b */ ", " // \"\n", "\n#include <a>\n", "\t\r\n"]),
            junk in "[\"'\\\\/*#{(骰a\n-]{0,20}",
        ) {
            let (plain, varied) = (words.join(" "), words.join(gap));
            let tokens = |text| Vec::from_iter(of("c", text).into_iter().map(|token| token.0));
            prop_assert_eq!(tokens(&plain).len(), words.len());
            prop_assert_eq!(tokens(&plain), tokens(&varied));
            for language in ["c", "python3", "pascal", "haskell"] {
                prop_assert!(of(language, &junk).iter().all(|token| (token.1 as usize) < junk.lines().count()));
            }
        }
    }
}
