//! Turns a package's folders of tests into groups and scoring rules.

use tumble_base::error::{Error, Result};
use tumble_base::text::quote;
use tumble_engine::problem::{
    Aggregation, CreditRule, GraderGroup, GraderItem, GraderTree, Group, Problem, Scoring,
};
use tumble_engine::score::graded;

use super::data::{DataEntry, Directory};
use super::package::{Package, Version};
use super::yaml::Yaml;

const GRADER_KEYS: [&str; 4] = ["on_reject", "grading", "grader_flags", "accept_score"];
const SCORE_KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];
const POINTS: std::ops::RangeInclusive<f64> = -1e15..=1e15;

/// The scoring settings of `secret` or one of its groups, in the 2025-09 format.
struct GroupScoring {
    max_score: Option<f64>,
    aggregation: Option<Aggregation>,
    requires: Vec<String>,
    place: String,
}

impl Package<'_> {
    pub(super) fn add_scoring(&self, problem: &mut Problem, root: &Directory) -> Result<()> {
        let (is_scored, is_legacy) = (self.is("scoring"), self.version == Version::Legacy);
        let rule = match self.is("score") {
            true => CreditRule::Required,
            false if is_scored && !is_legacy => CreditRule::Free,
            false => CreditRule::Forbidden,
        };
        problem
            .tests
            .iter_mut()
            .for_each(|test| test.credit_rule = rule);
        // Some drafts of 2025-09 still had the legacy format's graders.
        let has_graders = root.mentions(&GRADER_KEYS) || is_scored && is_legacy;
        if is_scored && !has_graders {
            return add_scored_groups(problem, root);
        }
        add_plain_groups(problem, root);
        if root.mentions(&SCORE_KEYS) {
            problem.report.unchecked.push("data: max_score, score_aggregation and require_pass apply only to a 2025-09 problem of `type: scoring`".into());
        }
        if has_graders {
            let objective = [
                self.settings.inner("grading")?,
                self.settings.inner("scoring")?,
            ]
            .iter()
            .find_map(|keys| keys.text("objective"));
            let is_lower_better = objective.is_some_and(|objective| objective == "min");
            if is_lower_better {
                problem
                    .report
                    .remarks
                    .push("in this problem, a lower score is better".into());
            }
            let (root, grader) = (
                self.folder(root)?,
                self.programs_in("graders")?.into_iter().next(),
            );
            problem.scoring = Scoring::Graded(Box::new(GraderTree {
                root,
                grader,
                is_scored,
                is_lower_better,
            }));
        }
        Ok(())
    }

    fn folder(&self, directory: &Directory) -> Result<GraderGroup> {
        let settings = &directory.settings;
        let is_second = |key, [first, second]: [&str; 2]| match settings.text(key) {
            Some(word) if word != first && word != second => {
                Err(settings.error(key, format_args!("{first} or {second}")))
            }
            word => Ok(word.is_some_and(|word| word == second)),
        };
        let has_custom_grader = is_second("grading", ["default", "custom"])?;
        let mut grader_flags = settings.words("grader_flags").unwrap_or_default();
        if !has_custom_grader
            && !grader_flags
                .iter()
                .all(|flag| graded::FLAGS.contains(&flag.as_str()))
        {
            return Err(settings.error(
                "grader_flags",
                format_args!("made of {}", graded::FLAGS.join(", ")),
            ));
        }
        // `ignore_sample` applies only at the root, though every folder inherits it.
        grader_flags.retain(|flag| flag != "ignore_sample" || directory.name.is_empty());
        let child = |item: &DataEntry| match item {
            DataEntry::Tests(tests) => Ok(GraderItem::Tests(tests.clone())),
            DataEntry::Directory(inner) => self.folder(inner).map(GraderItem::GraderGroup),
        };
        Ok(GraderGroup {
            name: if directory.name.is_empty() {
                "data".into()
            } else {
                directory.name.clone()
            },
            children: directory.items.iter().map(child).collect::<Result<_>>()?,
            stops_at_rejection: !is_second("on_reject", ["break", "continue"])?,
            accept_score: match self.is("score") {
                true => f64::INFINITY,
                false => settings.number("accept_score", POINTS)?.unwrap_or(1.0),
            },
            reject_score: settings.number("reject_score", POINTS)?.unwrap_or(0.0),
            range: settings
                .range("range")?
                .filter(|_| self.is("scoring"))
                .unwrap_or(f64::NEG_INFINITY..=f64::INFINITY),
            has_custom_grader,
            grader_flags,
        })
    }
}

fn add_plain_groups(problem: &mut Problem, directory: &Directory) {
    for item in &directory.items {
        match item {
            DataEntry::Tests(tests) => problem.groups.push(Group {
                name: directory.name.clone(),
                tests: tests.clone(),
                ..Group::default()
            }),
            DataEntry::Directory(inner) => add_plain_groups(problem, inner),
        }
    }
}

fn add_scored_groups(problem: &mut Problem, root: &Directory) -> Result<()> {
    for directory in root.inner() {
        let secret = GroupScoring::of(directory)?;
        let (max_score, aggregation) = (
            secret.max_score.unwrap_or(100.0),
            secret.aggregation.unwrap_or(Aggregation::Each),
        );
        if directory.name == "sample" {
            add_group(problem, directory, None, Aggregation::All, &secret)?;
        } else if directory.inner().all(|inner| inner.own.is_none()) {
            add_group(problem, directory, Some(max_score), aggregation, &secret)?;
        } else if directory.inner().count() < directory.items.len() {
            return Err(Error::Usage(
                "data/secret holds both groups and tests; move the tests into a group".into(),
            ));
        } else {
            for inner in directory.inner() {
                let mut scoring = GroupScoring::of(inner)?;
                scoring.requires.extend(secret.requires.clone());
                let (points, aggregation) = (
                    scoring.max_score.unwrap_or(f64::INFINITY),
                    scoring.aggregation.unwrap_or(Aggregation::All),
                );
                if points.is_infinite()
                    && (max_score.is_finite() || aggregation == Aggregation::All)
                {
                    return Err(Error::Usage(format!(
                        "the group data/{} needs a `max_score` in its test_group.yaml",
                        inner.name
                    )));
                }
                if inner.inner().any(|deeper| deeper.mentions(&SCORE_KEYS)) {
                    problem.report.unchecked.push(format!(
                        "data/{}: groups within a group are scored as its tests",
                        inner.name
                    ));
                }
                add_group(problem, inner, Some(points), aggregation, &scoring)?;
            }
            let sum: f64 = problem.groups.iter().filter_map(|group| group.points).sum();
            // In the drafts of 2025-09, the total was the sum of the groups' scores.
            let max_score = if aggregation == Aggregation::Each && secret.max_score.is_none() {
                max_score.max(sum)
            } else {
                max_score
            };
            if aggregation == Aggregation::Each && sum > max_score {
                return Err(Error::Usage(format!(
                    "{}: `max_score` is {max_score}, but the groups add up to {sum}",
                    secret.place
                )));
            }
            problem.scoring = Scoring::Secret {
                aggregation,
                most: max_score,
            };
        }
    }
    Ok(())
}

fn add_group(
    problem: &mut Problem,
    directory: &Directory,
    points: Option<f64>,
    aggregation: Aggregation,
    scoring: &GroupScoring,
) -> Result<()> {
    let position = |name: &String| {
        let found = problem
            .groups
            .iter()
            .position(|group| group.name == *name || group.name == format!("secret/{name}"));
        found.ok_or_else(|| {
            Error::Usage(format!(
                "{}: `require_pass` names {}, which is not an earlier group",
                scoring.place,
                quote(name)
            ))
        })
    };
    // A package need not have samples.
    let has_samples = problem
        .tests
        .first()
        .is_some_and(|test| test.name.starts_with("sample/"));
    let depends = scoring
        .requires
        .iter()
        .filter(|name| has_samples || *name != "sample")
        .map(position)
        .collect::<Result<_>>()?;
    for test in &mut problem.tests[directory.tests.clone()] {
        test.credit_rule = match (points, aggregation) {
            (None, _) => CreditRule::Ignored,
            (_, Aggregation::All) => CreditRule::Forbidden,
            (Some(f64::INFINITY), _) => CreditRule::Required,
            _ => CreditRule::Bounded,
        };
    }
    problem.groups.push(Group {
        description: None,
        name: directory.name.clone(),
        tests: directory.tests.clone(),
        points,
        aggregation,
        depends,
    });
    Ok(())
}

impl GroupScoring {
    /// The drafts of 2025-09 had these keys under `scoring`, and by other names.
    fn of(directory: &Directory) -> Result<Self> {
        let own = directory.own.clone().unwrap_or_default();
        let draft = own.inner("scoring")?;
        let find = |keys: &[&'static str]| -> Option<(&Yaml, &str)> {
            let places = [&own, &draft]
                .into_iter()
                .flat_map(|yaml| keys.iter().map(move |key| (yaml, *key)));
            places
                .into_iter()
                .find(|(yaml, key)| yaml.get(key).is_some())
        };
        let max_score =
            find(&["max_score", "score"]).map(|(yaml, key)| match yaml.text(key).as_deref() {
                Some("unbounded") => Ok(Some(f64::INFINITY)),
                _ => yaml.number(key, 0.0..=1e15),
            });
        let aggregation = find(&["score_aggregation", "aggregation"]).map(|(yaml, key)| match yaml
            .text(key)
            .as_deref()
        {
            Some("pass-fail") => Ok(Aggregation::All),
            Some("sum") => Ok(Aggregation::Each),
            Some("min") => Ok(Aggregation::Min),
            _ => Err(yaml.error(key, "pass-fail, sum or min")),
        });
        Ok(Self {
            max_score: max_score.transpose()?.flatten(),
            aggregation: aggregation.transpose()?,
            requires: find(&["require_pass", "require-pass"])
                .and_then(|(yaml, key)| yaml.words(key))
                .unwrap_or_default(),
            place: own.place.clone(),
        })
    }
}
