//! Writes a statement as the body of a LaTeX document, for ICPC's formats.

use std::collections::HashMap;

use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};

use crate::markdown::{SAMPLES, is_web_link, parse};
use crate::statement::Statement;

/// The kinds of image that LaTeX takes.
const IMAGES: [&str; 2] = ["png", "jpg"];

/// Writes any text so that LaTeX shows it as it is.
pub fn latex_text(text: &str) -> String {
    let each = text.chars().map(|c| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        // After `\\` or `\item`, a bracket would start an option.
        '[' => "{[}".into(),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    });
    each.collect()
}

/// Unless it `can_place_samples`, the judge puts the samples at the end.
pub fn latex(statement: &Statement, can_place_samples: bool) -> String {
    let (mut body, mut notes, mut open) = (Vec::new(), HashMap::<_, Vec<_>>::new(), None);
    for event in parse(&statement.markdown) {
        match (event, &open) {
            (Event::Start(Tag::FootnoteDefinition(name)), _) => open = Some(name.to_string()),
            (Event::End(TagEnd::FootnoteDefinition), _) => open = None,
            (event, Some(name)) => notes.entry(name.clone()).or_default().push(event),
            (Event::Text(text), None) if *text == *SAMPLES && !can_place_samples => {}
            (event, None) => body.push(event),
        }
    }
    let notes = notes
        .into_iter()
        .map(|(name, events)| (name, write(events, &HashMap::new())));
    let text = write(body, &notes.collect());
    format!(
        "\\problemname{{{}}}\n\n{}\n",
        latex_text(&statement.title),
        text.trim()
    )
}

fn write(events: Vec<Event>, notes: &HashMap<String, String>) -> String {
    let (mut tex, mut endings, mut events) =
        (String::new(), Vec::<String>::new(), events.into_iter());
    let mut starts_row = false;
    while let Some(event) = events.next() {
        match event {
            Event::Text(text) if *text == *SAMPLES => tex += r"\remainingsamples",
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                tex += &latex_text(&text)
            }
            Event::Code(text) => tex += &code(&text),
            Event::InlineMath(formula) => tex += &format!("${}$", in_latex(&formula)),
            Event::DisplayMath(formula) => tex += &format!("\\[{}\\]", in_latex(&formula)),
            Event::SoftBreak => tex += "\n",
            Event::HardBreak => tex += "\\newline\n",
            Event::Rule | Event::TaskListMarker(_) => tex += "\n\\medskip\n\n",
            Event::FootnoteReference(name) => {
                tex += &notes.get(&*name).map_or(String::new(), |note| {
                    format!("\\footnote{{{}}}", note.trim())
                })
            }
            Event::Start(Tag::CodeBlock(_)) => {
                let inner = events.by_ref().map_while(|event| match event {
                    Event::Text(text) => Some(text.into_string()),
                    _ => None,
                });
                tex += &code_block(&inner.collect::<String>());
            }
            Event::Start(Tag::Image { dest_url, .. })
                if IMAGES.iter().any(|kind| dest_url.ends_with(kind)) =>
            {
                events
                    .by_ref()
                    .find(|event| *event == Event::End(TagEnd::Image));
                tex += &format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}");
            }
            Event::Start(Tag::TableCell) => {
                tex += if std::mem::take(&mut starts_row) {
                    ""
                } else {
                    " & "
                };
                endings.push(String::new());
            }
            Event::Start(tag) => {
                starts_row = matches!(tag, Tag::TableHead | Tag::TableRow);
                let (start, end) = around(&tag);
                tex += &start;
                endings.push(end.into());
            }
            Event::End(_) => tex.extend(endings.pop()),
        }
    }
    tex
}

/// Rewrites what a browser's mathematics allows and LaTeX does not.
fn in_latex(formula: &str) -> String {
    let mut tex = String::new();
    for (at, piece) in formula.split('\\').enumerate() {
        let name = piece
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        match name {
            _ if at == 0 => tex += piece,
            "lt" => tex.extend(["<", &piece[2..]]),
            "gt" => tex.extend([">", &piece[2..]]),
            _ => tex.extend(["\\", piece]),
        }
    }
    for (outer, inner) in [("align", "aligned"), ("gather", "gathered")] {
        for star in ["", "*"] {
            tex = tex.replace(&format!("{{{outer}{star}}}"), &format!("{{{inner}}}"));
        }
    }
    tex
}

fn around(tag: &Tag) -> (String, &'static str) {
    let (start, end) = match tag {
        Tag::Paragraph | Tag::HtmlBlock => ("", "\n\n"),
        Tag::Heading {
            level: HeadingLevel::H1 | HeadingLevel::H2,
            ..
        } => (r"\section*{", "}\n\n"),
        Tag::Heading { .. } => (r"\subsection*{", "}\n\n"),
        Tag::BlockQuote(_) => ("\\begin{quote}\n", "\\end{quote}\n\n"),
        Tag::List(None) => ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
        Tag::List(Some(first @ 2..)) => {
            let start = format!(
                "\\begin{{enumerate}}\n\\setcounter{{enumi}}{{{}}}\n",
                first - 1
            );
            return (start, "\\end{enumerate}\n\n");
        }
        Tag::List(Some(_)) => ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
        Tag::Item => (r"\item ", "\n"),
        Tag::Emphasis => (r"\emph{", "}"),
        Tag::Strong => (r"\textbf{", "}"),
        Tag::Strikethrough => (r"\sout{", "}"),
        Tag::TableHead => ("", " \\\\ \\hline\n"),
        Tag::TableRow => ("", " \\\\\n"),
        Tag::Table(columns) => {
            let letters = columns.iter().map(|column| match column {
                Alignment::Right => 'r',
                Alignment::Center => 'c',
                Alignment::Left | Alignment::None => 'l',
            });
            let start = format!(
                "\\begin{{center}}\n\\begin{{tabular}}{{{}}}\n\\hline\n",
                String::from_iter(letters)
            );
            return (start, "\\hline\n\\end{tabular}\n\\end{center}\n\n");
        }
        Tag::Link { dest_url, .. } if is_web_link(dest_url) => {
            let plain = dest_url
                .replace('\\', "%5C")
                .replace('{', "%7B")
                .replace('}', "%7D")
                .replace('^', "%5E");
            return (
                format!(
                    "\\href{{{}}}{{",
                    plain.replace('%', "\\%").replace('#', "\\#")
                ),
                "}",
            );
        }
        _ => ("", ""),
    };
    (start.into(), end)
}

fn code(text: &str) -> String {
    format!(
        "\\texttt{{{}}}",
        latex_text(text).replace("--", "-{}-").replace(' ', "~")
    )
}

fn code_block(text: &str) -> String {
    // A backslash could end `verbatim`.
    if !text.contains('\\') {
        return format!(
            "\\begin{{verbatim}}\n{}\n\\end{{verbatim}}\n\n",
            text.trim_end()
        );
    }
    let lines: Vec<_> = text
        .lines()
        .map(|line| format!("\\mbox{{{}}}", code(line)))
        .collect();
    format!(
        "\\begin{{quote}}\n{}\n\\end{{quote}}\n\n",
        lines.join("\\\\\n")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_is_rewritten_for_latex() {
        assert_eq!(
            in_latex(r"\begin{align*}a \lt b \\ \ltimes\end{align*}"),
            r"\begin{aligned}a < b \\ \ltimes\end{aligned}"
        );
    }
}
