//! Writes the settings of each folder of tests, and says which tests go in it.

use serde_json::{Value, json};
use tumble_base::error::Result;
use tumble_engine::problem::Aggregation;

use crate::checkers::Checking;
use crate::format::Format;
use crate::layout::{Layout, Part, SAMPLE};
use crate::package::Package;
use crate::yaml;

/// A folder within `data/`, and the tests in it.
pub struct Folder<'a> {
    pub name: String,
    pub tests: &'a [usize],
}

struct Writer<'a, 'p> {
    package: &'a Package<'p>,
    layout: &'a Layout,
    checking: &'a Checking,
    folders: Vec<Folder<'a>>,
}

pub fn write<'a>(
    package: &'a Package,
    layout: &'a Layout,
    checking: &'a Checking,
) -> Result<Vec<Folder<'a>>> {
    let mut writer = Writer {
        package,
        layout,
        checking,
        folders: Vec::new(),
    };
    match package.format {
        Format::Icpc => writer.current()?,
        Format::IcpcLegacy | Format::Domjudge => writer.legacy()?,
    }
    // BAPCtools changes the case and spacing of answers, and expects them to pass unless this says
    // otherwise. A setter's checker promises neither.
    let flags = match checking.is_adapted {
        true => vec!["case_sensitive".into(), "space_change_sensitive".into()],
        false => checking.flags.clone(),
    };
    let is_dialogue = package.runner.rules.is_dialogue();
    if package.format == Format::Icpc && checking.is_custom && !is_dialogue && !flags.is_empty() {
        writer.settings(
            "valid_output",
            vec![("output_validator_args", json!(flags))],
        )?;
    }
    Ok(writer.folders)
}

impl<'a> Writer<'a, '_> {
    fn settings(&self, folder: &str, keys: Vec<(&str, Value)>) -> Result<()> {
        let file = if self.package.format.is_legacy() {
            "testdata.yaml"
        } else {
            "test_group.yaml"
        };
        let path = format!("data/{folder}/{file}").replace("//", "/");
        self.package.write(&path, yaml::document(keys))
    }

    /// Adds a folder of tests that have the rules of `group`. `score` is what a checker needs to know
    /// in order to score one of them.
    fn folder(
        &mut self,
        name: String,
        (group, tests): (&str, &'a [usize]),
        score: &[String],
        mut keys: Vec<(&str, Value)>,
    ) -> Result<()> {
        let input = vec!["--group".to_owned(), group.into()];
        let mut output = self.checking.flags.clone();
        if self.checking.is_adapted {
            output.extend(input.iter().chain(score).cloned());
        }
        match self.package.format.is_legacy() {
            // The legacy format has the default validator's flags in problem.yaml.
            true => keys.extend([
                ("input_validator_flags", json!(input.join(" "))),
                (
                    "output_validator_flags",
                    json!(self.checking.is_adapted.then(|| output.join(" "))),
                ),
            ]),
            false => keys.extend([
                ("input_validator_args", json!(input)),
                ("output_validator_args", json!(output)),
            ]),
        }
        self.settings(&name, keys)?;
        self.folders.push(Folder { name, tests });
        Ok(())
    }

    fn worth(part: &Part) -> f64 {
        match part.aggregation {
            Aggregation::Each => part.points / part.tests.len() as f64,
            Aggregation::All | Aggregation::Min => part.points,
        }
    }

    fn score_arguments(&self, part: &Part) -> Vec<String> {
        let mut words = vec!["--worth".to_owned(), Self::worth(part).to_string()];
        words.extend((part.aggregation != Aggregation::All).then(|| "--partial".into()));
        words.retain(|_| self.checking.gives_scores);
        words
    }

    fn current(&mut self) -> Result<()> {
        let layout = self.layout;
        if !layout.samples.is_empty() {
            self.folder(SAMPLE.into(), (SAMPLE, &layout.samples), &[], Vec::new())?;
        }
        // Only a pass-fail group can be required, so any other gets such a twin, which is worth nothing.
        let required = |part: &Part| match part.aggregation {
            Aggregation::All => layout.folder(part),
            _ => layout.folder(part) + "-passed",
        };
        for (at, part) in layout.parts.iter().enumerate() {
            let samples = part.needs_samples.then(|| SAMPLE.to_owned());
            let needs = samples.into_iter().chain(
                part.needs
                    .iter()
                    .map(|&needed| required(&layout.parts[needed])),
            );
            let aggregation = match part.aggregation {
                Aggregation::All => "pass-fail",
                Aggregation::Each => "sum",
                Aggregation::Min => "min",
            };
            let mut keys = vec![
                ("max_score", json!(part.points)),
                ("score_aggregation", json!(aggregation)),
                ("require_pass", needs.collect()),
            ];
            keys.retain(|_| layout.is_scored);
            self.folder(
                layout.folder(part),
                (&part.name, &part.tests),
                &self.score_arguments(part),
                keys,
            )?;
            if part.aggregation != Aggregation::All
                && layout.parts.iter().any(|other| other.needs.contains(&at))
            {
                self.folder(
                    required(part),
                    (&part.name, &part.tests),
                    &[],
                    vec![("max_score", json!(0))],
                )?;
            }
        }
        match layout.is_scored {
            true => self.settings("secret", vec![("max_score", json!(self.total()))]),
            false => Ok(()),
        }
    }

    fn total(&self) -> f64 {
        tumble_engine::results::rounded(self.layout.parts.iter().map(|part| part.points).sum())
    }

    fn legacy(&mut self) -> Result<()> {
        let layout = self.layout;
        // Points that are shared among tests may add up to a hair more than the whole.
        let is_exact = layout
            .parts
            .iter()
            .all(|part| (Self::worth(part) * 1024.0).fract() == 0.0);
        let grading = |on_reject: &str, flags: &str, each: Option<f64>, most: f64| {
            let most = if is_exact || most == 0.0 {
                most
            } else {
                most + 1e-6
            };
            let mut keys = vec![
                ("on_reject", json!(on_reject)),
                ("grader_flags", json!(flags)),
                ("accept_score", json!(each)),
                ("range", json!(format!("0 {most}"))),
            ];
            keys.retain(|_| layout.is_scored);
            keys
        };
        // Each of these tests is worth `points` and nothing less, so that the lowest score is the part's.
        let gate = |points: f64| grading("break", "first_error min", Some(points), points);
        let whole = |points: f64| {
            Vec::from_iter(
                ["--worth".into(), points.to_string()]
                    .into_iter()
                    .filter(|_| self.checking.gives_scores),
            )
        };
        let mut folders = Vec::new();
        if !layout.samples.is_empty() {
            let keys = grading("continue", "first_error sum", Some(0.0), 0.0);
            folders.push((
                SAMPLE.to_owned(),
                (SAMPLE, &layout.samples[..]),
                whole(0.0),
                keys,
            ));
        }
        for part in &layout.parts {
            let (mut folder, points) = (layout.folder(part), part.points);
            // The format has no dependencies, so the tests that a part needs are repeated within it.
            if part.needs_samples || !part.needs.is_empty() {
                self.settings(&folder, gate(points))?;
                let samples = part
                    .needs_samples
                    .then(|| ("0-sample".to_owned(), (SAMPLE, &layout.samples[..])));
                let others = part.needs.iter().map(|&at| &layout.parts[at]);
                for (name, tests) in samples
                    .into_iter()
                    .chain(others.map(|one| (one.name.clone(), (&one.name[..], &one.tests[..]))))
                {
                    folders.push((
                        format!("{folder}/{name}"),
                        tests,
                        whole(points),
                        gate(points),
                    ));
                }
                folder = format!("{folder}/{}", part.name);
            }
            let keys = match part.aggregation {
                Aggregation::Each => grading(
                    "continue",
                    "first_error sum accept_if_any_accepted",
                    Some(Self::worth(part)),
                    points,
                ),
                Aggregation::All | Aggregation::Min => gate(points),
            };
            folders.push((
                folder,
                (&part.name, &part.tests),
                self.score_arguments(part),
                keys,
            ));
        }
        for (name, tests, score, keys) in folders {
            self.folder(name, tests, &score, keys)?;
        }
        if layout.is_scored {
            self.settings(
                "",
                grading("continue", "first_error ignore_sample", None, self.total()),
            )?;
            self.settings(
                "secret",
                grading(
                    "continue",
                    "first_error sum accept_if_any_accepted",
                    None,
                    self.total(),
                ),
            )?;
        }
        Ok(())
    }
}
