//! Colours, and blocks of text set side by side.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use tumble_base::text::{clip, escape_lines, width};
use tumble_engine::verdict::Verdict;
use tumble_inputs::{Highlight, Picture};

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();

const INDENT: &str = "  ";
const GAP: usize = 4;

pub type TextBlock = Vec<String>;

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Skipped => FAINT,
        Verdict::JudgeError => NOTABLE,
        _ => BAD,
    }
}

pub fn badge(verdict: Verdict) -> String {
    paint(style_of(verdict), verdict)
}

pub fn error(message: impl Display) -> String {
    format!(
        "{} {}\n",
        paint(BAD, "error:"),
        escape_lines(message.to_string())
    )
}

/// The number of columns that an indented block may fill.
pub fn available_width() -> usize {
    screen().map_or(100, |(columns, _)| columns).clamp(40, 160) - INDENT.len()
}

/// Returns the columns and rows of standard output, if it is a terminal.
pub fn screen() -> Option<(usize, usize)> {
    let size = rustix::termios::tcgetwinsize(std::io::stdout()).ok()?;
    (size.ws_col > 0).then_some((size.ws_col.into(), size.ws_row.into()))
}

/// Wraps prose between words, since a terminal would break within a word. Do not use it on a
/// command or path that the user may copy.
pub fn wrapped(text: &str) -> String {
    let Some((columns, _)) = screen() else {
        return text.to_owned();
    };
    let indent = INDENT.repeat(2);
    let options = textwrap::Options::new(columns)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    text.lines()
        .map(|line| textwrap::fill(line, &options) + "\n")
        .collect()
}

pub fn visible_width(line: &str) -> usize {
    width(&anstream::adapter::strip_str(line).to_string())
}

pub fn pad(text: &str, columns: usize) -> String {
    format!(
        "{text}{}",
        " ".repeat(columns.saturating_sub(visible_width(text)))
    )
}

pub fn titled(title: impl Display, lines: TextBlock) -> TextBlock {
    [vec![paint(BOLD, title)], lines].concat()
}

/// Sets blocks side by side for as long as they fit, with an empty line before each row.
pub fn flow(blocks: impl IntoIterator<Item = TextBlock>) -> String {
    let widest = |block: &TextBlock| {
        block
            .iter()
            .map(|line| visible_width(line))
            .max()
            .unwrap_or(0)
    };
    let mut rows: Vec<TextBlock> = Vec::new();
    for block in blocks.into_iter().filter(|block| !block.is_empty()) {
        match rows
            .last_mut()
            .filter(|row| widest(row) + GAP + widest(&block) <= available_width())
        {
            Some(row) => {
                let column = widest(row) + GAP;
                row.resize(row.len().max(block.len()), String::new());
                for (left, right) in row.iter_mut().zip(block) {
                    *left = pad(left, column) + &right;
                }
            }
            None => rows.push(block),
        }
    }
    rows.iter()
        .map(|row| format!("\n{}", indented(row)))
        .collect()
}

pub fn indented(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let line = |line: &str| format!("{INDENT}{line}").trim_end().to_owned() + "\n";
    lines.into_iter().map(|text| line(text.as_ref())).collect()
}

/// Formats a line such as "hint: …", and aligns any further lines under the first.
pub fn labelled(label: &str, text: &str) -> String {
    let margin = format!("\n{}", " ".repeat(INDENT.len() + label.len() + 2));
    indented([format!(
        "{} {}",
        paint(BOLD, format!("{label}:")),
        text.replace('\n', &margin)
    )])
}

/// Keeps the first and last lines of a message, which must already be escaped.
pub fn first_and_last_lines(message: &str, first: usize, last: usize) -> TextBlock {
    let mut lines: TextBlock = message
        .lines()
        .map(|line| clip(line, 2 * available_width()))
        .collect();
    if lines.len() > first + last + 1 {
        let left_out = lines.len() - first - last;
        lines.splice(first..first + left_out, [paint(FAINT, "…")]);
    }
    lines
}

/// Aligns rows of cells, making each column as wide as its widest cell.
pub fn table(rows: &[Vec<String>]) -> TextBlock {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |at: usize| {
        rows.iter()
            .filter_map(|r| r.get(at))
            .map(|c| visible_width(c))
            .max()
    };
    let widths: Vec<usize> = (0..columns).filter_map(widest).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, w)| pad(cell, w + 2))
            .collect()
    };
    rows.iter().map(line).collect()
}

pub fn picture(picture: &Picture) -> TextBlock {
    let style = |highlight| match highlight {
        Highlight::Plain => Style::new(),
        Highlight::Faint => FAINT,
        Highlight::Start => NOTABLE,
        Highlight::Target => AnsiColor::Magenta.on_default().bold(),
        Highlight::Mistake => AnsiColor::Red.on_default().bold(),
        Highlight::Route => AnsiColor::Cyan.on_default().bold(),
    };
    let lines = picture.lines.iter();
    lines
        .map(|spans| {
            spans
                .iter()
                .map(|span| paint(style(span.highlight), &span.text))
                .collect()
        })
        .collect()
}
