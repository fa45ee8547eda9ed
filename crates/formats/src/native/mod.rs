//! Tumble's own format: a folder with a `problem.toml`.

mod contest_file;
mod examples;
mod graders;
mod group;
mod loader;
mod probes;
mod settings;
mod shared;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use toml::Spanned;
use tumble_base::error::{Result, suggestion};
use tumble_base::text::quote;
use tumble_base::toml_file;
use tumble_engine::problem::{
    BareInputs, CheckerChoice, Group, Helper, InputSpec, NamedModel, Problem, Recipe, RunPolicy,
    Test, scratch_file_name,
};
use tumble_problems::BUNDLED;

pub use self::contest_file::ContestFile;
use self::loader::Loader;
use self::settings::{GroupSettings, ProblemSettings};
use super::contest::plain_name;
use super::markers::SETTINGS_FILE;
use super::testcases::TESTCASES;
use super::tree::Tree;
use super::{hardened, manifest, multiple_problems, pairs};

fn read(tree: &Tree) -> Result<(String, ProblemSettings)> {
    let place = tree.place(SETTINGS_FILE);
    let text = tree
        .get(SETTINGS_FILE)
        .map(|data| toml_file::read(&place, data));
    let text = text.transpose()?.unwrap_or_default();
    let settings = toml_file::parse(&place, &text)?;
    Ok((text, settings))
}

/// Lists the file's `[problem.NAME]` tables. Returns `None` if it defines a single problem.
pub fn declared_problems(tree: &Tree) -> Result<Option<Vec<String>>> {
    let (_, settings) = read(tree)?;
    Ok((settings.name.is_none() && settings.group.is_empty())
        .then(|| settings.problem.into_keys().collect()))
}

/// Reads `problem.toml`, and returns the files that its groups use.
pub fn load<'t>(problem: &mut Problem, tree: &'t Tree) -> Result<HashSet<&'t str>> {
    let (text, mut settings) = read(tree)?;
    let (text, tables) = (&text, std::mem::take(&mut settings.problem));
    if problem.member.is_none() && !tables.is_empty() {
        problem.report.unchecked.push(format!(
            "the [problem.NAME] tables of {}, which apply only to a source of that name, in a file without a `name`",
            tree.place(SETTINGS_FILE)
        ));
    }
    let own = tables
        .into_iter()
        .filter(|table| Some(plain_name(&table.0)) == problem.member);
    own.for_each(|table| settings.overlay(table.1));
    shared::read_from_contest(problem, tree)?;
    let mut loader = Loader {
        problem,
        tree,
        place: &tree.place(SETTINGS_FILE),
        text,
        claimed: HashSet::new(),
    };
    loader.read_rules(&settings)?;
    loader.read_shared(&settings, &tree.root)?;
    loader.read_parts(&settings)?;
    loader.add_graders(&settings)?;
    loader.add_samples(&settings)?;
    if let Some(reference) = settings
        .reference
        .as_ref()
        .filter(|_| settings.group.is_empty())
        && loader.problem.parts.source().is_some()
    {
        let usual = GroupSettings {
            name: "secret".into(),
            ..GroupSettings::default()
        };
        settings.group.push(Spanned::new(reference.span(), usual));
    }
    for group in &settings.group {
        let what = format!("group {}", quote(&group.get_ref().name));
        loader
            .add_group(group.get_ref())
            .map_err(|cause| loader.error(group, &what, cause))?;
    }
    loader.add_examples(&settings)?;
    loader.add_probes()?;
    let hardened = hardened::add_from_within(loader.problem, tree)?;
    loader.claimed.extend(hardened);
    Ok(loader.claimed)
}

impl Loader<'_, '_> {
    fn read_rules(&mut self, settings: &ProblemSettings) -> Result<()> {
        self.problem.reads = self.key("reads", &settings.reads, |name| scratch_file_name(name))?;
        self.problem.writes =
            self.key("writes", &settings.writes, |name| scratch_file_name(name))?;
        let stdin = self.key("stdin", &settings.stdin, |stdin| match self.problem.reads {
            None if !stdin => Err("programs would get no input; name its file with `reads`".into()),
            _ => Ok(*stdin),
        })?;
        self.problem.no_stdin = stdin == Some(false);
        let passes = self.key("passes", &settings.passes, |passes| match passes {
            1..=RunPolicy::MOST_PASSES => Ok(*passes),
            _ => Err(format!("it must be from 1 to {}", RunPolicy::MOST_PASSES)),
        })?;
        self.problem.policy.passes = passes.unwrap_or(1);
        self.problem.title = settings.name.clone().unwrap_or(self.problem.id.clone());
        self.problem.checker.ignore_case = settings.ignore_case.unwrap_or_default();
        self.problem.exact_bytes = settings.exact_bytes.unwrap_or_default();
        self.problem.is_lenient = settings.lenient.unwrap_or_default();
        let own = &mut self.problem.own;
        own.build.macros.is_local = settings.local.unwrap_or_default();
        own.language = settings.language.clone();
        own.sanitize = settings.sanitize.unwrap_or_default();
        Ok(())
    }

    fn read_parts(&mut self, settings: &ProblemSettings) -> Result<()> {
        let helper = |line: &String| Helper::parse(Path::new(line), self.folder());
        let model = |name: &String| match tumble_problems::model(name) {
            Some(model) => Ok(NamedModel {
                name: name.clone(),
                model,
            }),
            None => Err(format!(
                "the bundled problems are {}{}",
                BUNDLED.join(" and "),
                suggestion(name, BUNDLED)
            )),
        };
        let checker = self.key("checker", &settings.checker, |name| {
            CheckerChoice::parse(Path::new(name), self.folder())
        })?;
        self.problem.parts = tumble_engine::problem::Parts {
            model: self.key("model", &settings.model, model)?,
            spec: self.key("spec", &settings.spec, |text| InputSpec::parse(text))?,
            generator: self
                .key("generator", &settings.generator, helper)?
                .map(Helper::seeded),
            validators: Vec::from_iter(self.key("validator", &settings.validator, helper)?),
            reference: self.key("reference", &settings.reference, helper)?,
            checkers: Vec::new(),
            interactor: self.problem.parts.interactor.clone().or(self.key(
                "interactor",
                &settings.interactor,
                helper,
            )?),
            protocol: settings.checker_protocol.unwrap_or_default(),
        };
        if let Some(choice) = checker {
            self.problem.choose_checker(choice);
        }
        Ok(())
    }

    /// Takes `samples/`. Among groups, a folder `sample/` that none of them uses would run last, so it
    /// is taken too.
    fn add_samples(&mut self, settings: &ProblemSettings) -> Result<()> {
        let uses_it = |group: &Spanned<GroupSettings>| {
            let group = group.get_ref();
            group.name == "sample"
                || group
                    .tests
                    .iter()
                    .any(|pattern| pattern.contains("sample") || pattern.starts_with('*'))
        };
        let is_singular = !self.tree.has_folder("samples")
            && !settings.group.is_empty()
            && !settings.group.iter().any(uses_it);
        let folder = if is_singular { "sample/" } else { "samples/" };
        let usual = self.problem.conventions.bare_inputs;
        if self.problem.parts.can_answer() {
            self.problem.conventions.bare_inputs = BareInputs::Tests;
        }
        let samples = pairs::find(self.tree, |file| file.starts_with(folder), self.problem)?;
        self.problem.conventions.bare_inputs = usual;
        self.claimed
            .extend(self.tree.names().filter(|file| file.starts_with(folder)));
        let test = |sample: Test| match sample.stored {
            // `gen` has never written these.
            Some(_) if is_singular => sample,
            stored => {
                let recipe = stored.map(|(input, answer)| Recipe::Fixed(input, Some(answer)));
                Test::new(
                    sample.name.replacen(folder, "sample/", 1),
                    recipe.or(sample.recipe),
                    None,
                )
            }
        };
        let group = Group {
            name: "sample".into(),
            ..Group::default()
        };
        self.problem.add_group(group, samples.into_iter().map(test));
        Ok(())
    }
}

/// Attaches the files that `gen` wrote to their tests, so that they need not be generated again.
/// Any other pair of input and answer files becomes an extra test.
pub fn add_stored_tests(problem: &mut Problem, tree: &Tree, claimed: &HashSet<&str>) -> Result<()> {
    let generated = manifest::read(&tree.root.join(TESTCASES))?.unwrap_or_default();
    let tests = &mut problem.tests;
    let positions: HashMap<String, usize> = (tests.iter().enumerate())
        .map(|(at, test)| (test.name.clone(), at))
        .collect();
    let is_generated = |file: &str| {
        let name = file.strip_prefix("testcases/").unwrap_or_default();
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        generated.files.contains_key(name) || positions.contains_key(stem)
    };
    for test in tests.iter_mut() {
        let files = ["in", "ans"].map(|extension| format!("{}.{extension}", test.name));
        let [input, answer] = files
            .each_ref()
            .map(|file| tree.get(&format!("testcases/{file}")).cloned());
        if let [Some(input_key), Some(answer_key)] =
            files.each_ref().map(|file| generated.recipes.get(file))
        {
            test.stored = input.zip(answer);
            test.stored_keys = Some([input_key.clone(), answer_key.clone()]);
        }
    }
    let mut inner = multiple_problems::inner_problems(tree);
    inner.retain(|folder| !claimed.iter().any(|file| file.starts_with(folder)));
    multiple_problems::note_left_out(problem, tree, &inner);
    let is_loose = |file: &str| {
        let is_elsewhere = ["samples/", "submissions/"]
            .iter()
            .chain(&inner)
            .any(|folder| file.starts_with(folder));
        !is_elsewhere && !claimed.contains(file) && !is_generated(file)
    };
    for mut test in pairs::find(tree, is_loose, problem)? {
        test.name = test
            .name
            .strip_prefix("testcases/")
            .unwrap_or(&test.name)
            .to_owned();
        problem.tests.push(test);
    }
    Ok(())
}
