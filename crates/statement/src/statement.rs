//! Reads a statement, fills in its placeholders, and checks its formulas and images.

use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use tumble_base::blob::Data;
use tumble_base::error::{Error, Result};
use tumble_base::text::{clip, escape_path, guess_in_words, quote};
use tumble_base::units::MIB;
use tumble_engine::problem::Problem;

use crate::images::Image;
use crate::markdown::{SAMPLES, escaped, parse};
use crate::math::mathml;
use crate::placeholders::{Placeholders, as_bound};

const MOST_IMAGES: usize = 200;

pub struct Statement {
    pub title: String,
    /// This has no title and no HTML, and no placeholder but the one for the samples.
    pub markdown: String,
    pub images: Vec<Image>,
    pub notes: Vec<String>,
}

pub fn is_markdown(statement: &Data) -> bool {
    match statement {
        Data::File(path) => path.extension() == Some("md".as_ref()),
        Data::Memory(_) => true,
    }
}

/// A fault, with its offset in the text.
type Prepared<T> = Result<T, (usize, String)>;

struct Reader<'a> {
    placeholders: Placeholders<'a>,
    folder: Option<&'a Path>,
    images: Vec<Image>,
    /// The ranges of the text to replace. None overlaps another.
    edits: Vec<(Range<usize>, String)>,
}

impl Statement {
    /// Returns `None` if the problem has no statement in Markdown.
    pub fn of(problem: &Problem) -> Result<Option<Self>> {
        let Some(data) = problem.statement.as_ref().filter(|data| is_markdown(data)) else {
            return Ok(None);
        };
        let (place, folder) = match data {
            Data::File(path) => (
                escape_path(path.strip_prefix(".").unwrap_or(path)),
                path.parent(),
            ),
            Data::Memory(_) => ("statement.md".into(), None),
        };
        let decoded = data.read_text(MIB)?;
        let notes = Vec::from_iter(
            decoded
                .guessed
                .map(|one| format!("{place} {}", guess_in_words(one.name()))),
        );
        let mut reader = Reader {
            placeholders: Placeholders {
                problem,
                notes,
                has_subtasks: false,
            },
            folder,
            images: Vec::new(),
            edits: Vec::new(),
        };
        let text = &decoded.text;
        let heading = reader.take_title(text);
        let mut markdown = reader.prepare(text).map_err(|(at, cause)| {
            Error::Usage(format!(
                "{place}, line {}: {cause}",
                1 + text[..at].matches('\n').count()
            ))
        })?;
        let is_placed = reader.placeholders.has_subtasks;
        if let Some(table) = (!is_placed)
            .then(|| reader.placeholders.subtasks())
            .flatten()
        {
            let section = format!("\n\n## Subtasks\n\n{table}\n");
            markdown.insert_str(
                markdown
                    .find(&format!("\n{SAMPLES}\n"))
                    .unwrap_or(markdown.len()),
                &section,
            );
        }
        // The table has the groups' descriptions, which are Markdown too.
        if problem
            .groups
            .iter()
            .any(|group| group.description.is_some())
        {
            markdown = reader.prepare(&markdown).map_err(|(_, cause)| {
                Error::Usage(format!(
                    "the `description` of a group of {}: {cause}",
                    problem.place()
                ))
            })?;
        }
        let is_named = problem.title != problem.id && problem.title != problem.short_name();
        let title = match heading {
            _ if is_named => problem.title.clone(),
            Some(heading) => heading,
            None => problem.short_name(),
        };
        let Reader {
            placeholders,
            images,
            ..
        } = reader;
        Ok(Some(Self {
            title,
            markdown: markdown.trim_matches('\n').to_owned() + "\n",
            images,
            notes: placeholders.notes,
        }))
    }
}

impl Reader<'_> {
    /// The title is a first-level heading at the start, if there is no other.
    fn take_title(&mut self, text: &str) -> Option<String> {
        let is_first_level = |event: &Event| {
            matches!(
                event,
                Event::Start(Tag::Heading {
                    level: HeadingLevel::H1,
                    ..
                })
            )
        };
        let mut events = parse(text).into_offset_iter();
        let (_, range) = events.next().filter(|first| is_first_level(&first.0))?;
        let title = text_until(&mut events, TagEnd::Heading(HeadingLevel::H1));
        (!events.any(|other| is_first_level(&other.0)))
            .then(|| self.edits.push((range, String::new())))?;
        Some(title)
    }

    fn prepare(&mut self, text: &str) -> Prepared<String> {
        if let Some(at) = unclosed_bound(text) {
            return Err((
                at,
                "this placeholder is not closed; end it with `}}`".into(),
            ));
        }
        let start = self.edits.first().map_or(0, |title| title.0.end);
        let (mut events, mut done) = (parse(text).into_offset_iter(), start);
        while let Some((event, range)) = events.next() {
            if range.start < done {
                continue;
            }
            let written = &text[range.clone()];
            let new = match &event {
                Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => written.to_owned(),
                Event::InlineMath(tex) => self
                    .formula(tex, written, false)
                    .map_err(|cause| (range.start, cause))?,
                Event::DisplayMath(tex) => self
                    .formula(tex, written, true)
                    .map_err(|cause| (range.start, cause))?,
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let name = self.image(dest_url).map_err(|cause| (range.start, cause))?;
                    format!(
                        "![{}]({name})",
                        escaped(&text_until(&mut events, TagEnd::Image))
                    )
                }
                // A comment is the setter's own, and may give the solution away.
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    let shown = written
                        .split("<!--")
                        .enumerate()
                        .map(|(at, part)| match at {
                            0 => part,
                            _ => part.split_once("-->").map_or("", |parts| parts.1),
                        });
                    let shown: String = shown.collect();
                    if shown.contains("<img") {
                        let note = "the statement's HTML is shown as text; write an image as ![description](file.png)";
                        self.placeholders.notes.push(note.into());
                    }
                    shown
                        .split('\n')
                        .map(|line| escaped(line.trim_start()))
                        .collect::<Vec<_>>()
                        .join("\n")
                }
                _ => continue,
            };
            self.fill(text, done..range.start)?;
            done = range.end;
            self.edits.push((range, new));
        }
        self.fill(text, done..text.len())?;
        let (mut prepared, mut copied) = (String::new(), 0);
        for (range, new) in self.edits.drain(..) {
            prepared.extend([&text[copied..range.start], &new]);
            copied = range.end;
        }
        Ok(prepared + &text[copied..])
    }

    /// Replaces the placeholders in a stretch of plain text.
    fn fill(&mut self, text: &str, within: Range<usize>) -> Prepared<()> {
        for (range, name) in placeholders(&text[within.clone()]) {
            let (start, end) = (within.start + range.start, within.start + range.end);
            let new = self.placeholders.text(name).map_err(|cause| {
                (
                    start,
                    format!("{}: {cause}", quote(clip(&text[start..end], 40))),
                )
            })?;
            self.edits.push((start..end, new));
        }
        Ok(())
    }

    /// In a formula, double braces that do not quote a bound are TeX's own.
    fn with_bounds(&self, tex: &str) -> Result<String, String> {
        let (mut filled, mut copied) = (String::new(), 0);
        for (range, name) in placeholders(tex) {
            if let Some((subject, is_upper)) = as_bound(name) {
                filled.extend([
                    &tex[copied..range.start],
                    "{",
                    &self.placeholders.bound(subject, is_upper)?,
                    "}",
                ]);
                copied = range.end;
            }
        }
        Ok(filled + &tex[copied..])
    }

    fn formula(&self, tex: &str, written: &str, is_display: bool) -> Result<String, String> {
        mathml(&self.with_bounds(tex)?, is_display)
            .map_err(|cause| format!("the formula {}: {cause}", quote(clip(tex, 40))))?;
        self.with_bounds(written)
    }

    fn image(&mut self, url: &str) -> Result<String, String> {
        let is_prepared = self.placeholders.has_subtasks;
        if let Some(known) = self
            .images
            .iter()
            .find(|one| one.written == url || is_prepared && one.name == url)
        {
            return Ok(known.name.clone());
        }
        if self.images.len() == MOST_IMAGES {
            return Err(format!("a statement may have at most {MOST_IMAGES} images"));
        }
        self.images
            .push(Image::read(self.folder, url, self.images.len() + 1)?);
        Ok(self.images[self.images.len() - 1].name.clone())
    }
}

/// Finds a bound such as `{{ n.max } }`, which would be printed as it is.
fn unclosed_bound(text: &str) -> Option<usize> {
    text.match_indices("{{").map(|one| one.0).find(|&start| {
        let rest = &text[start + 2..];
        let (name, after) = rest.split_at(rest.find(['{', '}', '\n', '$']).unwrap_or(rest.len()));
        let is_bound = [".min", ".max"]
            .iter()
            .any(|end| name.trim_end().ends_with(end));
        is_bound && !after.starts_with("}}") && !text[..start].ends_with(['\\', '`'])
    })
}

/// Finds each `{{ NAME }}` whose name has no brace or line break.
fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let rest = text[start..]
            .strip_prefix("{{")
            .filter(|_| !text[..start].ends_with('\\'))?;
        let length = rest.find(['{', '}', '\n'])?;
        rest[length..]
            .starts_with("}}")
            .then(|| (start..start + length + 4, rest[..length].trim()))
    })
}

fn text_until<'a>(
    events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>,
    end: TagEnd,
) -> String {
    let inner = events
        .map(|one| one.0)
        .take_while(|event| *event != Event::End(end));
    let texts = inner.filter_map(|event| match event {
        Event::Text(text)
        | Event::Code(text)
        | Event::InlineMath(text)
        | Event::InlineHtml(text) => Some(text.into_string()),
        Event::SoftBreak => Some(" ".into()),
        _ => None,
    });
    texts.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tumble_engine::problem::InputSpec;

    use super::*;
    use crate::html::html;
    use crate::latex::latex;

    fn read(text: &str) -> Result<Statement> {
        let mut problem = Problem::new("p".into(), None);
        problem.parts.spec = Some(InputSpec::parse("n: 1..2e5").unwrap());
        problem.statement = Some(Data::Memory(text.as_bytes().to_vec().into()));
        Statement::of(&problem).map(Option::unwrap)
    }

    #[test]
    fn a_bound_is_filled_in_text_and_formulas_but_not_in_code() {
        let statement = read("# T\n\nTo {{ n.max }}, $x^{{2}} \\le {{n.min}}$ `{{ n.max }}` \\{{ n.max }}<!-- use DP -->.\n").unwrap();
        assert_eq!(statement.title, "T");
        assert_eq!(
            statement.markdown,
            "To $2 \\cdot 10^{5}$, $x^{{2}} \\le {1}$ `{{ n.max }}` \\{{ n.max }}.\n"
        );
        for (text, words) in [
            ("a\n\n{{ m.max }}", "line 3"),
            (
                "\n$n \\le {{ n.max } }$",
                "line 2: this placeholder is not closed",
            ),
            ("{{ subtask }}", "did you mean `subtasks`"),
            ("\n$\\lee$", "line 2: the formula"),
            ("![](a.png)", "no image"),
        ] {
            let error = read(text).err().unwrap().to_string();
            assert!(error.contains(words), "{error}");
        }
    }

    proptest! {
        #![proptest_config(tumble_testing::seeded(2000))]
        #[test]
        fn no_text_crashes_or_becomes_a_script(
            text in r"(# |\n|\n\n|> |- |\||<script>|<!--|-->|\[a\]\(javascript:x\)|<javascript:x>|\{\{|\}\}|n\.max|\{\{samples\}\}|\$|`|```|\\input|\\end\{verbatim\}|\[\^1\]|: |\*|é| ){0,14}",
        ) {
            if let Ok(statement) = read(&text) {
                let (page, tex) = (html(&statement).concat(), latex(&statement, true));
                prop_assert!(!page.contains("<script") && !page.contains("href=\"java"), "{}", page);
                prop_assert!(!tex.contains("\\input"), "{}", tex);
            }
        }
    }
}
