//! Describes an answer or a large input by a few traits that need no knowledge of the problem.

use std::collections::{BTreeSet, HashSet};

const MOST_LINES: usize = 2000;
/// A trait of an input must hold for this share of its values.
const NEARLY_ALL: f64 = 0.9;

/// Names the kinds of value that the answer's lines start with. A word has a kind of its own only if
/// `source` prints it, since an answer may hold any text.
pub fn kinds_of_answer(answer: &str, source: &str) -> BTreeSet<String> {
    let firsts = answer
        .lines()
        .take(MOST_LINES)
        .filter_map(|line| line.split_whitespace().next());
    let firsts: HashSet<&str> = firsts.collect();
    let is_printed = |word: &str| {
        word.chars().all(char::is_alphabetic)
            && ['"', '\'']
                .iter()
                .any(|quote| source.contains(&format!("{quote}{word}")))
    };
    let kind = |token: &str| match token.parse::<f64>().ok().filter(|value| value.is_finite()) {
        Some(value @ (0.0 | 1.0 | -1.0)) => format!("{}", value as i8),
        Some(value) if value.abs() >= 2f64.powi(31) => "a number beyond 32 bits".into(),
        Some(value) if value.fract() != 0.0 => "a fraction".into(),
        Some(..0.0) => "a negative number".into(),
        Some(_) => "a positive number".into(),
        None if token.len() <= 20 && is_printed(token) => format!("`{token}`"),
        None => "text".into(),
    };
    match firsts.is_empty() {
        true => ["empty".into()].into(),
        false => firsts.into_iter().map(kind).collect(),
    }
}

/// The least and the greatest number in a text.
pub fn range_of_numbers(text: &str) -> Option<(f64, f64)> {
    let numbers = text
        .split_whitespace()
        .filter_map(|token| token.parse::<f64>().ok());
    let ranges = numbers
        .filter(|value| value.is_finite())
        .map(|value| (value, value));
    ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// A measure of an input's size in which short values do not count as a much smaller input.
pub fn bulk(input: &[u8]) -> f64 {
    let tokens = input.iter().filter(|byte| byte.is_ascii_whitespace());
    (input.len() + 20 * tokens.count()) as f64
}

/// Says how the values run in a piece from the middle of a large input. The values are the tokens of
/// a long line, the first tokens of short lines, or the letters of long tokens.
pub fn shape_of_input(piece: &str) -> &'static str {
    let value = |token: &str| {
        token
            .parse::<f64>()
            .unwrap_or_else(|_| token.bytes().fold(0.0, |sum, b| sum / 7.0 + f64::from(b)))
    };
    let (lines, tokens) = (piece.lines().count(), piece.split_whitespace().count());
    let values: Vec<f64> = match piece.len() / tokens.max(1) {
        20.. => piece
            .bytes()
            .filter(u8::is_ascii_graphic)
            .map(f64::from)
            .collect(),
        _ if tokens > 8 * lines => piece.split_whitespace().map(value).collect(),
        _ => (piece
            .lines()
            .filter_map(|line| line.split_whitespace().next())
            .map(value))
        .collect(),
    };
    let holds = |lag: usize, test: fn(&f64, &f64) -> bool| {
        let pairs = values.iter().zip(values.iter().skip(lag));
        pairs.filter(|(a, b)| test(a, b)).count() as f64 >= NEARLY_ALL * values.len() as f64
    };
    let distinct: HashSet<u64> = values.iter().map(|value| value.to_bits()).collect();
    match () {
        _ if holds(1, f64::eq) => "equal",
        _ if holds(1, f64::le) => "rising",
        _ if holds(1, f64::ge) => "falling",
        _ if (2..=4).any(|lag| holds(lag, f64::eq)) => "periodic",
        _ if distinct.len() <= 4 => "very few different",
        _ if distinct.len() * 8 <= values.len() => "often repeated",
        _ => "varied",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_has_the_kinds_of_its_lines() {
        let kinds = kinds_of_answer("NO\n-1\n0.0 7\nxyz\n3000000000\n12\n", r#"puts("NO");"#);
        let wanted = [
            "-1",
            "0",
            "`NO`",
            "a number beyond 32 bits",
            "a positive number",
            "text",
        ];
        assert_eq!(Vec::from_iter(kinds), wanted);
        assert_eq!(range_of_numbers("nan 3 -2.5 x inf"), Some((-2.5, 3.0)));
    }

    #[test]
    fn a_shape_is_seen_in_a_line_a_column_and_a_text() {
        let joined = |value: fn(u32) -> u32, gap| {
            (0..500)
                .map(|at| format!("{}{gap}", value(at)))
                .collect::<String>()
        };
        assert_eq!(shape_of_input(&joined(|at| at, " ")), "rising");
        assert_eq!(shape_of_input(&joined(|at| 900 - at, " 1 5\n")), "falling");
        assert_eq!(
            shape_of_input(&joined(|at| at * at * at % 1009, " ")),
            "varied"
        );
        assert_eq!(shape_of_input(&"ab".repeat(300)), "periodic");
        assert_eq!(shape_of_input(&"7 ".repeat(300)), "equal");
    }
}
