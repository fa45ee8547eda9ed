//! The dialect of Markdown that statements are written in.

use pulldown_cmark::{Options, Parser};

/// A paragraph of only this text marks the place of the samples. The spelling is ICPC's.
pub const SAMPLES: &str = "{{remainingsamples}}";

pub fn parse(text: &str) -> Parser<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH;
    Parser::new_ext(text, options)
}

/// Writes any text so that Markdown shows it as it is, on one line.
pub fn escaped(text: &str) -> String {
    let each = text.chars().map(|c| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '$' | '|' | '{' | '}' | '~' | '&'
        | '#' | '!' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    });
    each.collect()
}

/// Whether a link leads to a place on the web, and not to a script or a file.
pub fn is_web_link(url: &str) -> bool {
    let url = url.to_ascii_lowercase();
    ["https://", "http://", "mailto:"]
        .iter()
        .any(|scheme| url.starts_with(scheme))
}
