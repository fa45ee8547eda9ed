//! Parses lines, braces and choices.

use super::Parser;
use super::cursor::THOUSANDS_HELP;
use crate::spec::error::{ParseResult, Span, error_at, nearest};
use crate::spec::syntax::{BlockId, Choice, Chooser, Node};

const KEYWORDS: [&str; 9] = [
    "repeat", "either", "tree", "graph", "assert", "if", "let", "var", "hidden",
];

impl<'a> Parser<'a> {
    /// Reads statements up to a closing brace or the end of the spec.
    pub fn statements(&mut self) -> ParseResult<()> {
        loop {
            while self.eat("\n") || self.eat(";") {}
            if self.is_at_statement_end() {
                return Ok(());
            }
            if !self.directive()? {
                self.line_or_lines()?;
            }
            self.end_statement()?;
        }
    }

    fn end_statement(&mut self) -> ParseResult<()> {
        if self.is_at_statement_end() {
            return Ok(());
        }
        let help = match self.sees(",") {
            true => "write `;` to start a new line of input",
            false => "write `,` between the fields of a line and `;` between lines",
        };
        self.expected("the end of the line", help)
    }

    /// Returns the next word without reading it, unless it names a field.
    pub fn keyword(&mut self) -> Option<&'a str> {
        self.peek_word()
            .filter(|_| !self.after_word(|parser| parser.sees(":") || parser.sees("[")))
    }

    /// Reads a statement that describes no input, if one is next.
    fn directive(&mut self) -> ParseResult<bool> {
        let is_assignment = self.after_word(|parser| parser.sees("=") && !parser.sees("=="));
        match self.keyword() {
            Some(_) if is_assignment => self.assignment()?,
            Some("assert") => self.assert()?,
            Some("hidden") => self.hidden()?,
            Some(keyword @ ("let" | "var")) => self.definition(keyword)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn line_or_lines(&mut self) -> ParseResult<()> {
        if self.has_read_to_end {
            return error_at(
                self.next_span(),
                "nothing can follow `until eof`",
                "end the loop with a line instead, as in `until \"0\"`",
            );
        }
        match self.keyword() {
            Some("repeat") => self.repeat(false),
            Some("tree" | "graph") => self.graph(),
            Some("either") => self.either(false),
            Some("if") => self.conditional(false),
            _ if self.sees_matrix() => self.field(true),
            _ => {
                self.items()?;
                self.line_closer = None;
                self.push(Node::EndLine);
                Ok(())
            }
        }
    }

    /// Reads the comma-separated items of one input line.
    fn items(&mut self) -> ParseResult<()> {
        loop {
            if let Some((span, why)) = self.line_closer.take() {
                return error_at(
                    span,
                    format!("{why}, so it must be last on its line"),
                    "write `;` after it, or change it",
                );
            }
            self.joined_items()?;
            if self.sees_thousands() {
                let cause = "a comma here would start another field";
                return error_at(self.next_span(), cause, THOUSANDS_HELP);
            }
            if !self.eat(",") {
                return Ok(());
            }
            self.skip_line_ends();
        }
    }

    pub fn item(&mut self) -> ParseResult<()> {
        if let Some(text) = self.quoted()? {
            if !text.is_empty() {
                self.push(Node::Literal(text));
            }
            return Ok(());
        }
        let start = self.start();
        if self
            .rest()
            .trim_start_matches('-')
            .starts_with(|next: char| next.is_ascii_digit())
        {
            self.eat("-");
            self.number()?;
            let text = &self.text[start..self.at];
            if self.sees("<") || self.sees("≤") {
                return error_at(
                    start..self.next_span().end,
                    "a range is not written as an inequality",
                    "write the name and then the range, as in `n: 1..100`",
                );
            }
            if self.sees("..")
                || text.contains(['e', 'E', '_', '-']) && text.parse::<i64>().is_err()
            {
                return error_at(
                    start..self.at,
                    "this field has no name",
                    "name it, as in `n: 1..100`",
                );
            }
            self.push(Node::Literal(text.to_owned()));
            return Ok(());
        }
        match self.keyword() {
            Some("repeat") => self.repeat(true),
            Some("either") => self.either(true),
            Some("if") => self.conditional(true),
            Some(word) => self.stray_word(word),
            None if self.peek_word().is_some() => self.field(false),
            None if self.sees("//") => error_at(
                start..start + 2,
                "this is not a comment",
                "a comment starts with `#`",
            ),
            None if self.sees("/") => error_at(
                start..start + 1,
                "this field has no name",
                "name it, as in `s: /[a-z]+/`",
            ),
            None => self.expected(
                "a field",
                "write one as in `n: 1..100`, or fixed text in double quotes",
            ),
        }
    }

    fn stray_word(&mut self, word: &str) -> ParseResult<()> {
        let span = self.next_span();
        if KEYWORDS.contains(&word) {
            return error_at(
                span,
                format!("`{word}` cannot be in the middle of a line"),
                "write `;` before it",
            );
        }
        let is_alone = self.after_word(Self::is_at_statement_end);
        let help = match (word, nearest(word, KEYWORDS)) {
            ("or", _) => "`or` follows the closing brace of an `either`".into(),
            ("else", _) => "`else` follows the closing brace of an `if`".into(),
            ("for" | "while" | "loop", _) => {
                "a loop is `repeat n { … }` or `repeat i in 1..n { … }`".into()
            }
            (_, Some(near)) if word.len() > 2 => format!("did you mean `{near}`?"),
            _ if self.after_word(|parser| parser.sees(",")) => {
                format!("give each field its own range, as in `{word}: 1..100, …`")
            }
            _ if is_alone => format!(
                "give its range, as in `{word}: 1..100`, or put fixed text in double quotes"
            ),
            _ => format!("write a colon and then its range, as in `{word}: 1..100`"),
        };
        error_at(
            span,
            format!("`{word}` is neither a keyword nor followed by `:`"),
            help,
        )
    }

    /// Reads a part in braces into the current block. With `is_inline`, it is part of one line.
    pub fn braces(&mut self, is_inline: bool) -> ParseResult<Span> {
        let at = self.at;
        self.skip_line_ends();
        let open = self.next_span();
        if !self.eat("{") {
            self.at = at;
            return self.expected(
                "`{`",
                "put its body in braces, as in `repeat n { x: 1..9 }`",
            );
        }
        if is_inline {
            self.skip_line_ends();
            if !self.sees("}") {
                self.items()?;
            }
            while self.eat(";") || self.eat("\n") {
                if !self.is_at_statement_end() && !self.directive()? {
                    let help = "these braces follow a comma, so they hold part of one line; write `;` before their keyword";
                    return error_at(self.next_span(), "a new line cannot start here", help);
                }
            }
            self.end_statement()?;
        } else {
            self.statements()?;
        }
        self.added_asserts()?;
        match self.eat("}") {
            true => Ok(open.start..self.at),
            false => error_at(open, "this `{` is never closed", "add a `}`"),
        }
    }

    /// If the branch ends in something that must be last on its line, that is stored in `closer`.
    fn branch(
        &mut self,
        is_inline: bool,
        closer: &mut Option<(Span, &'static str)>,
    ) -> ParseResult<BlockId> {
        let block = self.open_block()?;
        self.braces(is_inline)?;
        self.close_block();
        *closer = self.line_closer.take().or(closer.take());
        Ok(block)
    }

    fn either(&mut self, is_inline: bool) -> ParseResult<()> {
        let (span, mut closer) = (self.next_span(), None);
        self.word();
        let mut branches = vec![self.branch(is_inline, &mut closer)?];
        while self.eat_continuation("or") {
            branches.push(self.branch(is_inline, &mut closer)?);
        }
        if branches.len() == 1 {
            return self.expected(
                "`or`",
                "give two or more forms, as in `either { … } or { … }`",
            );
        }
        let mut words: Vec<String> = Vec::new();
        for &branch in &branches {
            let mut nodes = self.syntax.blocks[branch].nodes.iter();
            if let Some(Node::Literal(text)) =
                nodes.find(|node| !matches!(node, Node::Assert(_) | Node::Feed(..)))
            {
                let word = text.split(' ').next().unwrap_or_default().to_owned();
                if !word.is_empty() && !words.contains(&word) {
                    words.push(word);
                }
            }
        }
        let by = if words.len() == branches.len() {
            Chooser::FirstWord(words)
        } else {
            Chooser::Trial
        };
        self.syntax.is_ambiguous |= matches!(by, Chooser::Trial);
        self.line_closer = closer;
        self.push(Node::Choice(Choice { branches, by, span }));
        Ok(())
    }

    fn conditional(&mut self, is_inline: bool) -> ParseResult<()> {
        self.word();
        let (condition, mut closer) = (self.condition()?, None);
        let then = self.branch(is_inline, &mut closer)?;
        let has_else = self.eat_continuation("else");
        let otherwise = match has_else && self.peek_word() != Some("if") {
            true => self.branch(is_inline, &mut closer)?,
            false => {
                let block = self.open_block()?;
                if has_else {
                    self.conditional(is_inline)?;
                }
                self.close_block();
                block
            }
        };
        self.line_closer = closer.or(self.line_closer.take());
        let by = Chooser::Condition(condition.expr);
        self.push(Node::Choice(Choice {
            branches: vec![then, otherwise],
            by,
            span: condition.span,
        }));
        Ok(())
    }
}
