//! Writes a piece of a spec as a formula in TeX.

use super::error::Span;
use super::number::plain;
use super::syntax::Syntax;

const SYMBOLS: [(&str, &str); 11] = [
    ("<=", r" \le "),
    (">=", r" \ge "),
    ("==", " = "),
    ("!=", r" \ne "),
    ("&&", r" \text{ and } "),
    ("||", r" \text{ or } "),
    ("!", r"\text{not }"),
    ("*", r" \cdot "),
    ("%", r" \bmod "),
    ("<", " < "),
    (">", " > "),
];

/// Writes a number as a statement would, such as `2 \cdot 10^{5}` or `123\,456`.
pub fn number(value: i128, decimals: u32) -> String {
    let text = plain(value, decimals);
    let (sign, text) = text.split_at(usize::from(value < 0));
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let digits = whole.trim_end_matches('0');
    let zeros = whole.len() - digits.len();
    match (digits, zeros) {
        ("1", 4..) if decimals == 0 => format!("{sign}10^{{{zeros}}}"),
        (_, 5..) if decimals == 0 && digits.len() == 1 => {
            format!(r"{sign}{digits} \cdot 10^{{{zeros}}}")
        }
        _ if whole.len() < 5 => format!("{sign}{text}"),
        _ => {
            let groups = whole.as_bytes().rchunks(3).rev();
            let groups: Vec<_> = groups.map(String::from_utf8_lossy).collect();
            format!("{sign}{}{fraction}", groups.join(r"\,"))
        }
    }
}

/// Writes `n` as it is, `x1` with a subscript, and a longer name as one word.
pub fn name(name: &str) -> String {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match (stem.len(), &name[stem.len()..]) {
        (1, "") if stem != "_" => name.into(),
        (1, digits) if stem != "_" => format!("{stem}_{{{digits}}}"),
        _ => format!(r"\mathit{{{}}}", name.replace('_', r"\_")),
    }
}

pub fn of_span(syntax: &Syntax, span: &Span) -> String {
    write(syntax, span, false)
}

fn write(syntax: &Syntax, span: &Span, is_nested: bool) -> String {
    let mut writer = Writer {
        syntax,
        rest: &syntax.text[span.clone()],
        start: span.start,
        is_nested,
    };
    let mut formula = writer.sequence();
    // A span may end within parentheses.
    while let Some(rest) = writer.rest.get(1..) {
        writer.rest = rest;
        formula += &writer.sequence();
    }
    formula.split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Writer<'a> {
    syntax: &'a Syntax,
    rest: &'a str,
    /// Only the definitions before this place apply.
    start: usize,
    /// Whether the text is that of a definition.
    is_nested: bool,
}

impl<'a> Writer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, holds: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !holds(c)).unwrap_or(self.rest.len()))
    }

    /// Reads up to a closing bracket or the end.
    fn sequence(&mut self) -> String {
        let mut formula = String::new();
        while !self.rest.is_empty() && !self.rest.starts_with([')', ']']) {
            formula += &self.item();
        }
        formula
    }

    fn bracketed(&mut self) -> String {
        self.take(1);
        let inner = self.sequence();
        self.take(self.rest.len().min(1));
        inner
    }

    fn item(&mut self) -> String {
        if let Some((symbol, tex)) = SYMBOLS.iter().find(|one| self.rest.starts_with(one.0)) {
            self.take(symbol.len());
            return (*tex).into();
        }
        match self.rest.chars().next() {
            None => String::new(),
            Some('0'..='9') => self.literal(),
            Some('a'..='z' | 'A'..='Z' | '_') => self.word(),
            Some('(') => format!("({})", self.bracketed()),
            Some('[') => format!("_{{{}}}", self.bracketed()),
            Some('^') => {
                self.take(1);
                self.take_while(char::is_whitespace);
                format!("^{{{}}}", self.item())
            }
            Some('"') => {
                self.take(1);
                let text = self.take_while(|c| c != '"');
                self.take(self.rest.len().min(1));
                let escaped = text.chars().map(|c| match c {
                    '#' | '$' | '%' | '&' | '_' | '{' | '}' | ' ' => format!(r"\{c}"),
                    '\\' => r"\backslash ".into(),
                    '~' => r"\sim ".into(),
                    '^' => r"\wedge ".into(),
                    _ => c.into(),
                });
                format!(r"\mathtt{{{}}}", escaped.collect::<String>())
            }
            Some('#') => {
                self.take_while(|c| c != '\n');
                " ".into()
            }
            Some(other) => self.take(other.len_utf8()).into(),
        }
    }

    fn literal(&mut self) -> String {
        let is_digit = |c: char| c.is_ascii_digit() || c == '_';
        let mut digits = self.take_while(is_digit).replace('_', "");
        let mut exponent = 0;
        if self.rest.starts_with('.') && self.rest[1..].starts_with(is_digit) {
            self.take(1);
            let fraction = self.take_while(is_digit).replace('_', "");
            exponent -= fraction.len() as i32;
            digits += &fraction;
        }
        if self.rest.starts_with(['e', 'E']) {
            self.take(1);
            let power = [
                self.take_while(|c| "+-".contains(c)),
                self.take_while(is_digit),
            ];
            exponent += power.concat().parse().unwrap_or(0);
        }
        let scale = 10i128.saturating_pow(exponent.max(0).unsigned_abs());
        let value = digits.parse().unwrap_or(0i128).saturating_mul(scale);
        number(value, exponent.min(0).unsigned_abs())
    }

    fn word(&mut self) -> String {
        let word = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if matches!(word, "and" | "or" | "not" | "step") {
            return format!(r" \text{{ {word} }} ");
        }
        if self.rest.starts_with('(') {
            let arguments = self.bracketed();
            return match word {
                "abs" | "len" => format!(r"\lvert {arguments} \rvert "),
                "sum" if arguments.contains(['+', '-']) => format!(r"\sum ({arguments})"),
                "sum" => format!(r"\sum {arguments}"),
                "min" | "max" | "gcd" => format!(r"\{word}({arguments})"),
                "prime" => format!(r"{arguments} \text{{ is prime}}"),
                _ => format!(r"\operatorname{{{word}}}({arguments})"),
            };
        }
        let mut definitions = self.syntax.definitions.iter().rev();
        match definitions.find(|(own, term)| own == word && term.span.end <= self.start) {
            Some((_, term)) => match term.expr.constant() {
                Some(value) => number(value, term.decimals),
                // A chain of definitions could double the formula with each link.
                None if !self.is_nested => format!("({})", write(self.syntax, &term.span, true)),
                None => name(word),
            },
            None => name(word),
        }
    }
}
