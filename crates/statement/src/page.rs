//! Writes one problem's page, or a contest's booklet, as a self-contained HTML file.

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;
use tumble_base::error::{Context, Result};
use tumble_base::units;
use tumble_engine::problem::Problem;

use crate::html::html;
use crate::samples::Sample;
use crate::statement::Statement;

/// All that is shown of one problem.
#[derive(Serialize)]
pub struct Sheet {
    /// The problem's letter in a contest.
    pub label: Option<String>,
    title: String,
    language: String,
    time: Option<String>,
    memory: String,
    facts: Vec<(&'static str, String)>,
    /// The HTML before and after the samples.
    text: [String; 2],
    samples: Vec<Sample>,
    credits: Vec<String>,
}

impl Sheet {
    pub fn new(problem: &Problem, statement: &Statement, samples: Vec<Sample>) -> Self {
        let (limits, metadata) = (problem.limits, &problem.metadata);
        let time = (!problem.timing.is_open).then(|| units::time(limits.cpu));
        let factors = std::collections::BTreeMap::from_iter(problem.time_factors.iter().cloned());
        let others = factors.iter().map(|(language, factor)| {
            format!(
                ", {} for {language}",
                units::time(limits.cpu.mul_f64(*factor))
            )
        });
        let reads = problem.reads.as_ref().map(|name| match problem.no_stdin {
            true => name.display().to_string(),
            false => format!("{} or standard input", name.display()),
        });
        let facts = [
            (
                "Time limit",
                time.clone().map(|time| time + &String::from_iter(others)),
            ),
            ("Memory limit", Some(units::size(limits.memory_bytes))),
            ("Input", reads),
            (
                "Output",
                problem
                    .writes
                    .as_ref()
                    .map(|name| name.display().to_string()),
            ),
            (
                "Type",
                problem
                    .parts
                    .interactor
                    .as_ref()
                    .map(|_| "interactive".into()),
            ),
        ];
        let credits = [
            (!metadata.authors.is_empty()).then(|| format!("By {}", metadata.authors.join(", "))),
            metadata.source.clone(),
            metadata
                .license
                .as_ref()
                .map(|license| format!("Licence: {license}")),
        ];
        Self {
            label: None,
            title: statement.title.clone(),
            language: metadata.language.clone().unwrap_or("en".into()),
            time,
            memory: units::size(limits.memory_bytes),
            facts: facts
                .into_iter()
                .filter_map(|(name, value)| Some((name, value?)))
                .collect(),
            text: html(statement),
            samples,
            credits: credits.into_iter().flatten().collect(),
        }
    }
}

/// With a contest's name, the page is a booklet with a cover.
pub fn page(contest: Option<&str>, sheets: &[Sheet]) -> Result<String> {
    let render = || {
        let mut templates = Environment::new();
        templates.add_template("style.css", include_str!("page/style.css"))?;
        templates.add_template("page.html", include_str!("page/page.html"))?;
        templates
            .get_template("page.html")?
            .render(context! { contest, sheets => Serde(sheets) })
    };
    render().or_judge(|| "cannot make the page")
}
