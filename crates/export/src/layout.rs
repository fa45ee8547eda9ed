//! Divides a problem's tests among the folders of `data/`.

use std::collections::BTreeSet;

use tumble_base::error::{Error, Result};
use tumble_base::text::{portable_name, quote};
use tumble_engine::problem::{Aggregation, Group, Problem, Test};

use crate::format::{Format, Request};

/// A run of tests that one folder can hold, since they are validated, checked and scored alike.
pub struct Part {
    /// The folder's name, which is also what validators get after `--group`.
    pub name: String,
    /// The index of the problem's group, if the tests have one.
    pub group: Option<usize>,
    pub tests: Vec<usize>,
    pub points: f64,
    pub aggregation: Aggregation,
    /// The parts whose tests must all pass, however indirectly they are needed.
    pub needs: Vec<usize>,
    pub needs_samples: bool,
}

pub struct Layout {
    pub samples: Vec<usize>,
    pub parts: Vec<Part>,
    pub is_scored: bool,
}

pub const SAMPLE: &str = "sample";

impl Layout {
    pub fn of(problem: &Problem, request: Request) -> Result<Self> {
        let (tests, is_scored) = (
            &problem.tests,
            problem.has_points() && !request.is_pass_fail,
        );
        if is_scored
            && problem
                .groups
                .iter()
                .any(|group| group.points.is_some_and(f64::is_infinite))
        {
            return Err(Error::Usage(format!(
                "{} has no highest score, which `export` cannot express; give its tests points, or pass --pass-fail",
                problem.place()
            )));
        }
        let mut parts: Vec<Part> = Vec::new();
        let ungrouped = Group {
            name: "other".into(),
            tests: problem.groups.last().map_or(0, |last| last.tests.end)..tests.len(),
            ..Group::default()
        };
        for (index, group) in problem.groups.iter().chain([&ungrouped]).enumerate() {
            let points = group.points.filter(|_| is_scored).unwrap_or(0.0);
            // A sample that is worth points must be among the secret tests too.
            let own: Vec<usize> = group
                .tests
                .clone()
                .filter(|&at| points > 0.0 || !tests[at].is_public)
                .collect();
            let pays_each = group.aggregation == Aggregation::Each && points > 0.0;
            let is_alike = |a: &Test, b: &Test| match points > 0.0 && !pays_each {
                true => true,
                false => {
                    a.extras.validator_arguments == b.extras.validator_arguments
                        && (!pays_each || a.points == b.points)
                }
            };
            let needed = needed_groups(problem, group);
            let is_needed = |part: &Part| part.group.is_some_and(|own| needed.contains(&own));
            for run in own.chunk_by(|a, b| is_alike(&tests[*a], &tests[*b])) {
                let each = tests[run[0]].points.unwrap_or(points / own.len() as f64);
                let points = if pays_each {
                    tumble_engine::results::rounded(each * run.len() as f64)
                } else {
                    points
                };
                let is_sample = |group: &usize| {
                    tests[problem.groups[*group].tests.clone()]
                        .iter()
                        .any(|test| test.is_public)
                };
                parts.push(Part {
                    name: group.name.clone(),
                    group: (index < problem.groups.len()).then_some(index),
                    tests: run.into(),
                    points,
                    aggregation: if points > 0.0 {
                        group.aggregation
                    } else {
                        Aggregation::All
                    },
                    needs: (0..parts.len())
                        .filter(|&at| points > 0.0 && is_needed(&parts[at]))
                        .collect(),
                    needs_samples: points > 0.0
                        && needed.iter().any(|group| {
                            is_sample(group) && problem.groups[*group].points <= Some(0.0)
                        }),
                });
            }
        }
        if parts.is_empty() {
            return Err(Error::Usage(format!(
                "{} has only samples, and a package needs secret tests too",
                problem.place()
            )));
        }
        if let Some(part) = parts
            .iter()
            .find(|part| request.format == Format::Icpc && part.points.fract() != 0.0)
        {
            return Err(Error::Usage(format!(
                "the group {} has {} points, but 2025-09 allows only whole ones; change them, or export as icpc-legacy",
                quote(&part.name),
                part.points
            )));
        }
        let count = parts.len();
        for (number, part) in (1..).zip(&mut parts) {
            part.name = numbered(number, count, &part.name.replace('.', "_"));
        }
        let samples = (0..tests.len()).filter(|&at| tests[at].is_public).collect();
        Ok(Self {
            samples,
            parts,
            is_scored,
        })
    }

    /// The part's folder within `data/`.
    pub fn folder(&self, part: &Part) -> String {
        match self.parts.len() {
            1 if !self.is_scored => "secret".into(),
            _ => format!("secret/{}", part.name),
        }
    }

    /// Lists each name that validators may get after `--group`, with a test that has its rules.
    pub fn rules<'a>(&'a self, problem: &'a Problem) -> impl Iterator<Item = (&'a str, &'a Test)> {
        let parts = self
            .parts
            .iter()
            .map(|part| (&part.name[..], part.tests[0]));
        let all = self
            .samples
            .first()
            .map(|&first| (SAMPLE, first))
            .into_iter()
            .chain(parts);
        all.map(|(name, test)| (name, &problem.tests[test]))
    }
}

/// Starts a name with its number, padded so that the names sort in their order.
pub fn numbered(number: usize, count: usize, name: &str) -> String {
    let width = count.to_string().len();
    format!("{number:0width$}-{}", portable_name(name))
}

fn needed_groups(problem: &Problem, group: &Group) -> BTreeSet<usize> {
    let (mut needed, mut pending) = (BTreeSet::new(), group.depends.clone());
    while let Some(at) = pending.pop() {
        if needed.insert(at) {
            pending.extend(&problem.groups[at].depends);
        }
    }
    needed
}
