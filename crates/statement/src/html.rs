//! Writes a statement's text as HTML.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};

use crate::markdown::{SAMPLES, is_web_link, parse};
use crate::math::mathml;
use crate::statement::Statement;

/// Returns the parts before and after the samples.
pub fn html(statement: &Statement) -> [String; 2] {
    // The page's only first-level heading is the title.
    let lowered = |level| {
        if level == HeadingLevel::H1 {
            HeadingLevel::H2
        } else {
            level
        }
    };
    // In a booklet, each problem's footnotes need names of their own.
    let footnote = |name: &str| format!("{} {name}", statement.title).into();
    let mut is_link = Vec::new();
    let events =
        parse(&statement.markdown).filter_map(|event| {
            Some(match event {
                Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
                Event::InlineMath(tex) => mathml(&tex, false)
                    .map_or(Event::Code(tex), |math| Event::InlineHtml(math.into())),
                Event::DisplayMath(tex) => mathml(&tex, true)
                    .map_or(Event::Code(tex), |math| Event::InlineHtml(math.into())),
                Event::Start(Tag::Image {
                    link_type,
                    dest_url,
                    title,
                    id,
                }) => {
                    let image = statement
                        .images
                        .iter()
                        .find(|image| image.name == *dest_url);
                    let dest_url = image
                        .map(|image| image.data_url())
                        .unwrap_or_default()
                        .into();
                    Event::Start(Tag::Image {
                        link_type,
                        dest_url,
                        title,
                        id,
                    })
                }
                Event::Start(Tag::Link {
                    ref dest_url,
                    link_type,
                    ..
                }) => {
                    is_link.push(link_type == LinkType::Email || is_web_link(dest_url));
                    is_link.ends_with(&[true]).then_some(event)?
                }
                Event::End(TagEnd::Link) => is_link.pop()?.then_some(event)?,
                Event::Start(Tag::Heading {
                    level,
                    id,
                    classes,
                    attrs,
                }) => Event::Start(Tag::Heading {
                    level: lowered(level),
                    id,
                    classes,
                    attrs,
                }),
                Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lowered(level))),
                Event::FootnoteReference(name) => Event::FootnoteReference(footnote(&name)),
                Event::Start(Tag::FootnoteDefinition(name)) => {
                    Event::Start(Tag::FootnoteDefinition(footnote(&name)))
                }
                other => other,
            })
        });
    let mut written = String::new();
    pulldown_cmark::html::push_html(&mut written, events);
    let mark = format!("<p>{SAMPLES}</p>");
    let (before, after) = written.split_once(&mark).unwrap_or((&written, ""));
    [before.into(), after.replace(&mark, "")]
}
