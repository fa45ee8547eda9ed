//! The templates of the pages, and of feedback as plain text.

use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::Value;
use tumble_base::error::{Context, Result};

const TEMPLATES: [(&str, &str); 8] = [
    ("base.html", include_str!("pages/base.html")),
    ("parts.html", include_str!("pages/parts.html")),
    ("index.html", include_str!("pages/index.html")),
    ("contestant.html", include_str!("pages/contestant.html")),
    ("copies.html", include_str!("pages/copies.html")),
    ("feedback.txt", include_str!("pages/feedback.txt")),
    ("style.css", include_str!("pages/style.css")),
    ("scoreboard.js", include_str!("pages/scoreboard.js")),
];

pub(super) fn render(name: &str, context: &Value) -> Result<String> {
    static ALL: LazyLock<Result<Environment<'static>, minijinja::Error>> = LazyLock::new(load);
    let all = ALL.as_ref().or_judge(|| "a template is broken")?;
    let text = all
        .get_template(name)
        .and_then(|page| page.render(Serde(context)));
    text.or_judge(|| format!("cannot make {name}"))
}

fn load() -> Result<Environment<'static>, minijinja::Error> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_syntax(
        SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .build()?,
    );
    for (name, text) in TEMPLATES {
        templates.add_template(name, text)?;
    }
    Ok(templates)
}
