//! Turns a `[[group]]` into tests.

use std::path::Path;
use std::sync::Arc;

use tumble_base::error::suggestion;
use tumble_base::text::{natural_order, quote};
use tumble_engine::problem::{Group, Helper, InputSource, InputSpec, Recipe, Series, Test};
use tumble_inputs::{MAX_SIZE, Request};

use super::loader::Loader;
use super::settings::{GroupSettings, Texts, value_text};
use crate::pairs::AnswerIndex;

const DEFAULT_COUNT: u64 = 10;
const MAX_TESTS: u64 = 100_000;

impl Loader<'_, '_> {
    pub(super) fn add_group(&mut self, settings: &GroupSettings) -> Result<(), String> {
        let group = self.describe(settings)?;
        let spec = self.spec_of(settings)?;
        let validator = settings
            .validator
            .as_ref()
            .map(|line| Helper::parse(line.as_ref(), self.folder()))
            .transpose()?;
        let own_folder = format!("{}/*.in", settings.name);
        let says_nothing =
            settings.tests.is_empty() && settings.generators.is_empty() && settings.count.is_none();
        let recipes = match spec.is_some() || self.problem.parts.source().is_some() {
            false if says_nothing => self
                .fixed_tests(std::slice::from_ref(&own_folder))
                .or_else(|cause| {
                    match self
                        .tree
                        .under(&settings.name)
                        .any(|file| file.0.ends_with(".in"))
                    {
                        true => Err(cause),
                        false => Ok(Vec::new()),
                    }
                })?,
            _ => {
                let mut recipes = self.fixed_tests(&settings.tests)?;
                recipes.extend(self.generated_tests(settings, spec.as_ref())?);
                recipes
            }
        };
        if recipes.is_empty() {
            return Err(format!(
                "it has no tests; name them as in tests = [\"{own_folder}\"], or give it `count` or `generators`"
            ));
        }
        let tests = recipes.into_iter().enumerate().map(|(index, recipe)| Test {
            spec: spec.clone(),
            validator: validator.clone(),
            ..Test::new(
                format!("{}/{:02}", settings.name, index + 1),
                Some(recipe),
                None,
            )
        });
        self.problem.add_group(group, tests);
        Ok(())
    }

    fn describe(&self, settings: &GroupSettings) -> Result<Group, String> {
        let (name, earlier) = (&settings.name, &self.problem.groups);
        if name.is_empty()
            || !name
                .chars()
                .all(|c| c.is_alphanumeric() || "-_".contains(c))
        {
            return Err("a name may hold only letters, digits, `-` and `_`".into());
        }
        if name == "saved" || earlier.iter().any(|group| group.name == *name) {
            return Err(
                "that name is already used by another group, the samples or saved failures".into(),
            );
        }
        if settings
            .points
            .is_some_and(|points| !(0.0..=1e9).contains(&points))
        {
            return Err("`points` must be from 0 to 1e9".into());
        }
        let position = |needed: &String| {
            earlier
                .iter()
                .position(|group| group.name == *needed)
                .ok_or_else(|| {
                    let advice =
                        suggestion(needed, earlier.iter().map(|group| group.name.as_str()));
                    format!(
                        "it depends on {}, which is not an earlier group{advice}",
                        quote(needed)
                    )
                })
        };
        Ok(Group {
            name: name.clone(),
            description: settings.description.clone(),
            tests: 0..0,
            points: settings.points,
            aggregation: settings.scoring,
            depends: settings
                .depends
                .iter()
                .map(position)
                .collect::<Result<_, _>>()?,
        })
    }

    /// Returns the group's own spec, or `None` if it just uses the problem's.
    fn spec_of(&self, settings: &GroupSettings) -> Result<Option<InputSpec>, String> {
        let mut spec = settings.spec.as_deref().map(InputSpec::parse).transpose()?;
        for (name, range) in &settings.set {
            let wide = spec.as_ref().or(self.problem.parts.spec.as_ref());
            spec = Some(
                wide.ok_or("`set` needs a `spec` to narrow")?
                    .narrowed(name, &value_text(range))?,
            );
        }
        for condition in settings.assert.iter().flat_map(Texts::all) {
            let wide = spec.as_ref().or(self.problem.parts.spec.as_ref());
            spec = Some(
                wide.ok_or("`assert` needs a `spec` to add to")?
                    .asserting(condition)?,
            );
        }
        Ok(spec)
    }

    fn fixed_tests(&mut self, patterns: &[String]) -> Result<Vec<Recipe>, String> {
        let (tree, mut recipes) = (self.tree, Vec::new());
        let options = glob::MatchOptions {
            require_literal_separator: true,
            ..glob::MatchOptions::new()
        };
        let parts = &self.problem.parts;
        for text in patterns {
            let pattern = glob::Pattern::new(text.trim_start_matches("./"));
            let pattern = pattern.map_err(|cause| format!("{}: {cause}", quote(text)))?;
            let mut inputs: Vec<_> = tree
                .files()
                .filter(|f| pattern.matches_with(f.0, options))
                .collect();
            if inputs.is_empty() {
                return Err(format!("no file matches {}", quote(text)));
            }
            let answer_index = AnswerIndex::new(tree);
            // A pattern such as `hand/*` also matches the answer files, which are not inputs.
            let answers: std::collections::HashSet<_> = inputs
                .iter()
                .filter_map(|f| answer_index.answer_to(f.0))
                .collect();
            inputs.retain(|file| !answers.contains(file.0));
            inputs.sort_by(|a, b| natural_order(a.0, b.0));
            for (file, input) in inputs {
                let answer = answer_index.answer_to(file);
                if answer.is_none() && !parts.can_answer() && !parts.can_decide_alone() {
                    return Err(format!(
                        "the input {file} has no answer file; add one, or set `reference`"
                    ));
                }
                self.claimed.extend([file].into_iter().chain(answer));
                let answer = answer.and_then(|answer| tree.get(answer)).cloned();
                recipes.push(Recipe::Fixed(input.clone(), answer));
            }
        }
        Ok(recipes)
    }

    fn generated_tests(
        &self,
        settings: &GroupSettings,
        spec: Option<&InputSpec>,
    ) -> Result<Vec<Recipe>, String> {
        let generator = |line: &String| Helper::parse(Path::new(line), self.folder());
        let generators = settings
            .generators
            .iter()
            .map(generator)
            .collect::<Result<Vec<_>, _>>()?;
        let count = settings
            .count
            .unwrap_or(match (generators.len(), settings.tests.len()) {
                (0, 0) => DEFAULT_COUNT,
                (commands, _) => commands as u64,
            });
        let size = settings.size.unwrap_or(MAX_SIZE);
        if !(1..=MAX_SIZE).contains(&size) || count > MAX_TESTS {
            return Err(format!(
                "`size` must be from 1 to {MAX_SIZE}, and `count` at most {MAX_TESTS}"
            ));
        }
        if count == 0 {
            return Ok(Vec::new());
        }
        let first = Request {
            kind: None,
            seed: settings.seed.unwrap_or_else(|| seed_of(&settings.name)),
            index: 0,
            size,
            length: settings.length,
        };
        if !generators.is_empty() {
            return from_commands(generators, count, first);
        }
        let source = spec
            .cloned()
            .map(InputSource::Spec)
            .or_else(|| self.problem.parts.source());
        let source = source.ok_or("`count` needs a generator; set `spec` or `generators`")?;
        let kind = settings
            .kind
            .as_deref()
            .map(|kind| source.kind_named(kind))
            .transpose()?;
        let mut requests: Vec<Request> = (0..count)
            .map(|index| Request {
                kind,
                index,
                ..first
            })
            .collect();
        let InputSource::Spec(spec) = &source else {
            return Ok(requests
                .into_iter()
                .map(|request| Recipe::Generate(source.clone(), request))
                .collect());
        };
        if kind.is_none() && settings.size.is_none() {
            spread(&mut requests, &source)?;
        }
        let series = Arc::new(Series::new(spec.clone(), requests));
        Ok((0..count as usize)
            .map(|position| Recipe::InSeries(series.clone(), position))
            .collect())
    }
}

/// Derives a group's seed from its name, so that adding or moving a group does not change the tests
/// of another.
fn seed_of(name: &str) -> u64 {
    let hash = blake3::hash(name.as_bytes());
    hash.as_bytes()[..6]
        .iter()
        .fold(0, |seed, byte| seed << 8 | u64::from(*byte))
}

/// Each command runs once. Those that take a seed then take turns until there are `count` tests.
fn from_commands(commands: Vec<Helper>, count: u64, first: Request) -> Result<Vec<Recipe>, String> {
    let seeded = commands.iter().filter(|command| command.takes_seed());
    let turns: Vec<&Helper> = commands
        .iter()
        .chain(seeded.cycle())
        .take(count as usize)
        .collect();
    if turns.len() < count as usize {
        return Err(
            "`count` is more than the number of `generators`, and none has `{seed}` to vary it"
                .into(),
        );
    }
    if turns.len() < commands.len() {
        return Err(
            "`count` is less than the number of `generators`; it is the total for all of them"
                .into(),
        );
    }
    let recipe = |(index, command): (u64, &Helper)| {
        Recipe::Generate(
            InputSource::Program(command.clone()),
            Request { index, ..first },
        )
    };
    Ok((0..).zip(turns).map(recipe).collect())
}

/// Varies the sizes of a group's tests. The first is the smallest input, the next ones grow, and
/// the second half are of full size. The last two are the one with the most cases and the largest.
fn spread(requests: &mut [Request], source: &InputSource) -> Result<(), String> {
    let half = requests.len().div_ceil(2) as u64;
    for request in requests.iter_mut() {
        request.size =
            (u64::from(MAX_SIZE) * request.index / half).clamp(1, MAX_SIZE.into()) as u32;
    }
    if let Some(first) = requests.first_mut() {
        first.kind = Some(source.kind_named("smallest")?);
    }
    if let [_, _, .., many_cases, _] = requests {
        many_cases.kind = Some(source.kind_named("most-cases")?);
    }
    if let Some(last) = requests.last_mut() {
        (last.kind, last.size) = (Some(source.kind_named("largest")?), MAX_SIZE);
    }
    Ok(())
}
