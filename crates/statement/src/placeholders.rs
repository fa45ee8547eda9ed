//! Gives the text for a placeholder such as `{{ n.max }}` or `{{ subtasks }}`.

use tumble_base::error::suggestion;
use tumble_base::text::quote;
use tumble_base::units;
use tumble_engine::problem::{Aggregation, Group, InputSpec, Problem};
use tumble_engine::results::rounded;

use crate::markdown::{SAMPLES, escaped};

const NAMES: [&str; 5] = [
    "constraints",
    "subtasks",
    "samples",
    "time_limit",
    "memory_limit",
];

pub struct Placeholders<'a> {
    pub problem: &'a Problem,
    /// What the setter should put in words, since no placeholder can state it.
    pub notes: Vec<String>,
    pub has_subtasks: bool,
}

/// Splits `n.max` into its subject and whether it is the upper bound.
pub fn as_bound(name: &str) -> Option<(&str, bool)> {
    let (subject, end) = name.rsplit_once('.')?;
    ["min", "max"]
        .contains(&end)
        .then_some((subject, end == "max"))
}

impl Placeholders<'_> {
    /// Returns a bound in TeX. Its subject may start with a group, as in `small.n`.
    pub fn bound(&self, subject: &str, is_upper: bool) -> Result<String, String> {
        let (problem, mut subject) = (self.problem, subject);
        let mut spec = problem.parts.spec.as_ref();
        let is_name = |name: &str| {
            name.chars()
                .all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        if let Some((name, rest)) = subject.split_once('.').filter(|parts| is_name(parts.0)) {
            let names = problem.groups.iter().map(|group| &group.name[..]);
            let group = problem.groups.iter().find(|group| group.name == name);
            let group = group.ok_or_else(|| {
                format!(
                    "there is no group {}{}",
                    quote(name),
                    suggestion(name, names)
                )
            })?;
            (spec, subject) = (self.spec_of(group).or(spec), rest);
        }
        let spec =
            spec.ok_or("the problem has no spec to take a bound from; add `spec` to problem.toml")?;
        spec.spec.constraints().bound(subject, is_upper)
    }

    /// Returns Markdown.
    pub fn text(&mut self, name: &str) -> Result<String, String> {
        let limits = self.problem.limits;
        Ok(match (as_bound(name), name) {
            (Some((subject, is_upper)), _) => format!("${}$", self.bound(subject, is_upper)?),
            (_, "time_limit") => units::time(limits.cpu),
            (_, "memory_limit") => units::size(limits.memory_bytes),
            (_, "samples" | "remainingsamples") => format!("\n\n{SAMPLES}\n\n"),
            // ICPC's statements may place each sample. Here they stay together.
            (_, "nextsample") => String::new(),
            (_, "constraints") => format!("\n\n{}\n", self.constraints()?),
            (_, "subtasks") => {
                let table = self
                    .subtasks()
                    .ok_or("no group has points, so there are no subtasks")?;
                format!("\n\n{table}\n")
            }
            _ => {
                let (known, advice) = (NAMES.join(", "), suggestion(name, NAMES));
                return Err(format!(
                    "the placeholders are {known}, and bounds such as n.min and n.max{advice}"
                ));
            }
        })
    }

    fn spec_of(&self, group: &Group) -> Option<&InputSpec> {
        self.problem.tests[group.tests.start].spec.as_ref()
    }

    fn constraints(&mut self) -> Result<String, String> {
        let spec = self.problem.parts.spec.as_ref();
        let constraints = spec
            .ok_or("the problem has no spec; add `spec` to problem.toml")?
            .spec
            .constraints();
        let unlisted = constraints.unlisted().into_iter();
        (self.notes).extend(
            unlisted.map(|rule| {
                format!("the constraints leave out `assert {rule}`, so say it in words")
            }),
        );
        Ok(constraints
            .all()
            .iter()
            .map(|rule| format!("- {rule}\n"))
            .collect())
    }

    /// Returns `None` if no group has points. A description may still have placeholders.
    pub fn subtasks(&mut self) -> Option<String> {
        let (problem, mut rows) = (self.problem, String::new());
        let groups = problem.groups.iter().enumerate();
        let paid: Vec<_> = groups.filter(|one| one.1.points > Some(0.0)).collect();
        for (number, (_, group)) in (1..).zip(&paid) {
            let mut rules = self
                .rules_of(group)
                .replace('|', "\\|")
                .replace(['\r', '\n'], " ");
            let position = |needed: &usize| paid.iter().position(|one| one.0 == *needed);
            let needed: Vec<_> = group
                .depends
                .iter()
                .filter_map(position)
                .map(|at| (at + 1).to_string())
                .collect();
            let remarks = [
                (group.aggregation == Aggregation::Each)
                    .then(|| "Each test scores by itself.".to_owned()),
                (!needed.is_empty()).then(|| match &needed[..] {
                    [only] => format!("Subtask {only} must pass."),
                    _ => format!(
                        "Subtasks {} and {} must pass.",
                        needed[..needed.len() - 1].join(", "),
                        needed[needed.len() - 1]
                    ),
                }),
            ];
            for remark in remarks.into_iter().flatten() {
                rules = format!("{}. {remark}", rules.trim_end().trim_end_matches('.'));
            }
            rows += &format!("| {number} | {} | {rules} |\n", rounded(group.points?));
        }
        self.has_subtasks = true;
        (!rows.is_empty())
            .then(|| format!("| Subtask | Points | Constraints |\n| ---: | ---: | :--- |\n{rows}"))
    }

    fn rules_of(&mut self, group: &Group) -> String {
        if let Some(description) = &group.description {
            return description.clone();
        }
        let (test, wide) = (
            &self.problem.tests[group.tests.start],
            self.problem.parts.spec.as_ref(),
        );
        let is_apart =
            |own: &InputSpec| wide.is_none_or(|wide| wide.spec.text() != own.spec.text());
        let added = test
            .spec
            .as_ref()
            .map(|own| own.spec.constraints().added())
            .unwrap_or_default();
        // A group without rules is the whole problem, unless a later one is too.
        let mut later = self
            .problem
            .groups
            .iter()
            .filter(|other| other.tests.start > group.tests.start);
        let has_twin = added.is_empty()
            && later.any(|other| {
                other.points > Some(0.0)
                    && self.spec_of(other).is_none()
                    && other.description.is_none()
            });
        if test.validator.is_some() || test.spec.as_ref().is_some_and(is_apart) || has_twin {
            self.notes.push(format!(
                "the subtask table cannot tell the rules of the group {}; give it a `description`",
                group.name
            ));
            return [vec![escaped(&group.name)], added].concat().join(", ");
        }
        match added.is_empty() {
            true => "No further constraints".into(),
            false => added.join(", "),
        }
    }
}
