//! Writes a spec's text into C++ source, where it must stay text.

use crate::spec::pattern::Class;

pub fn literal(bytes: &[u8]) -> String {
    let escaped = bytes.iter().map(|&byte| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        // Two question marks may start a trigraph.
        b'?' => "\\?".into(),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

pub fn comment(text: &str) -> String {
    let line = |line: &str| {
        let line: String = line
            .chars()
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        let line = line.trim_end();
        // Either ending would join the next line to the comment.
        let guard = if line.ends_with('\\') || line.ends_with("??/") {
            " ."
        } else {
            ""
        };
        format!("// {line}{guard}").trim_end().to_owned() + "\n"
    };
    text.trim_matches('\n').lines().map(line).collect()
}

/// Writes a set of letters with ranges, as in `"0-9a-z-"`. A hyphen itself comes last.
pub fn letters(class: &Class) -> String {
    let sorted: Vec<u8> = (0..128)
        .filter(|&one| one != b'-' && class.contains(one))
        .collect();
    let mut text = Vec::new();
    for run in sorted.chunk_by(|a, b| a + 1 == *b) {
        match run {
            [first, _, .., last] => text.extend([*first, b'-', *last]),
            _ => text.extend(run),
        }
    }
    text.extend(class.contains(b'-').then_some(b'-'));
    literal(&text)
}
