//! Tumble's own format: a folder with a `problem.toml`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use tumble_problems::{BUNDLED, MAX_SIZE, Request};

use super::pairs::{self, Finder};
use super::tree::Tree;
use super::{manifest, testcases_folder};
use crate::blob::Data;
use crate::error::{Error, Result, suggestion};
use crate::problem::{Example, NamedModel, Problem, Promise, Recipe, Test, kind_named};
use crate::text::{escape, natural_order, quote};
use crate::{toml_file, units};

pub const SETTINGS_FILE: &str = "problem.toml";
const MOST_TESTS_IN_GROUP: u64 = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    name: String,
    model: Option<Spanned<String>>,
    time_limit: Option<Spanned<toml::Value>>,
    memory_limit: Option<Spanned<toml::Value>>,
    output_limit: Option<Spanned<toml::Value>>,
    checker: Option<Spanned<String>>,
    #[serde(default)]
    ignore_case: bool,
    #[serde(default)]
    exact_bytes: bool,
    #[serde(default)]
    group: Vec<Spanned<Group>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    name: String,
    #[serde(default)]
    tests: Vec<String>,
    #[serde(default)]
    count: u64,
    kind: Option<String>,
    size: Option<u32>,
    length: Option<u32>,
    seed: Option<u64>,
}

struct Loader<'a, 't> {
    problem: &'a mut Problem,
    tree: &'t Tree,
    text: &'a str,
    /// Files that a group has taken.
    claimed: HashSet<&'t str>,
}

/// Gives the files that groups have taken.
pub fn load<'t>(problem: &mut Problem, tree: &'t Tree) -> Result<HashSet<&'t str>> {
    let place = tree.place(SETTINGS_FILE);
    let text = tree
        .get(SETTINGS_FILE)
        .map(|data| toml_file::read(&place, data));
    let text = &text.transpose()?.unwrap_or_default();
    let settings: Settings = toml_file::parse(&place, text)?;
    let mut loader = Loader {
        problem,
        tree,
        text,
        claimed: HashSet::new(),
    };
    loader.apply(&settings)?;
    loader.add_samples()?;
    let mut names = HashSet::from(["sample"]);
    for group in &settings.group {
        let added = match names.insert(&group.get_ref().name) {
            true => loader.add_group(group.get_ref()),
            false => Err("another group, or the samples, have that name".into()),
        };
        let name = quote(&group.get_ref().name);
        added.map_err(|cause| loader.mistake(group, &format!("group {name}"), cause))?;
    }
    loader.add_examples();
    Ok(loader.claimed)
}

impl Loader<'_, '_> {
    fn mistake<T>(&self, value: &Spanned<T>, what: &str, cause: String) -> Error {
        let line = toml_file::line_at(self.text, value.span().start);
        Error::Usage(format!(
            "{}, line {line}: {what}: {cause}",
            self.tree.place(SETTINGS_FILE)
        ))
    }

    /// A number, or a string with a unit.
    fn limit<T>(
        &self,
        key: &str,
        value: &Option<Spanned<toml::Value>>,
        parse: fn(&str) -> Result<T, String>,
        default: T,
    ) -> Result<T> {
        let Some(value) = value else {
            return Ok(default);
        };
        let text = value
            .get_ref()
            .as_str()
            .map_or_else(|| value.get_ref().to_string(), String::from);
        parse(&text).map_err(|cause| self.mistake(value, key, cause))
    }

    fn apply(&mut self, settings: &Settings) -> Result<()> {
        let mut limits = self.problem.limits;
        limits.cpu = self.limit(
            "time_limit",
            &settings.time_limit,
            units::parse_time,
            limits.cpu,
        )?;
        for (key, value, bytes) in [
            (
                "memory_limit",
                &settings.memory_limit,
                &mut limits.memory_bytes,
            ),
            (
                "output_limit",
                &settings.output_limit,
                &mut limits.output_bytes,
            ),
        ] {
            *bytes = self.limit(key, value, units::parse_size, *bytes)?;
        }
        if let Some(checker) = &settings.checker {
            let mode = checker.get_ref().parse();
            self.problem.checker.mode = mode.map_err(|c| self.mistake(checker, "checker", c))?;
        }
        if let Some(spanned) = &settings.model {
            let name = spanned.get_ref().clone();
            let model = tumble_problems::model(&name).ok_or_else(|| {
                let advice = suggestion(&name, BUNDLED);
                self.mistake(
                    spanned,
                    "model",
                    format!("there are {}{advice}", BUNDLED.join(" and ")),
                )
            })?;
            self.problem.model = Some(NamedModel { name, model });
        }
        self.problem.title = escape(&settings.name);
        self.problem.limits = limits;
        self.problem.checker.ignore_case = settings.ignore_case;
        self.problem.exact_bytes = settings.exact_bytes;
        Ok(())
    }

    fn add_samples(&mut self) -> Result<()> {
        let is_sample = |file: &str| file.starts_with("samples/");
        let samples = pairs::find(self.tree, is_sample, &mut self.problem.remarks)?;
        let test = |sample: Test| {
            let name = sample.name.replacen("samples/", "sample/", 1);
            let recipe = sample
                .stored
                .map(|(input, answer)| Recipe::Fixed(input, Some(answer)));
            Test::new(name, recipe, None)
        };
        self.problem
            .add_group("sample", samples.into_iter().map(test));
        Ok(())
    }

    fn add_group(&mut self, group: &Group) -> Result<(), String> {
        let in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
        if group.name.is_empty() || !group.name.chars().all(in_name) {
            return Err("a name may hold only letters, digits, `-` and `_`".into());
        }
        let mut recipes = self.fixed_tests(group)?;
        if group.count > 0 {
            recipes.extend(self.generated_tests(group)?);
        }
        if recipes.is_empty() {
            return Err("it has no tests; give it `count` or `tests`".into());
        }
        let tests = recipes.into_iter().enumerate().map(|(index, recipe)| {
            Test::new(
                format!("{}/{:02}", group.name, index + 1),
                Some(recipe),
                None,
            )
        });
        self.problem.add_group(&group.name, tests);
        Ok(())
    }

    fn fixed_tests(&mut self, group: &Group) -> Result<Vec<Recipe>, String> {
        let (tree, mut recipes) = (self.tree, Vec::new());
        let options = glob::MatchOptions {
            require_literal_separator: true,
            ..glob::MatchOptions::new()
        };
        for text in &group.tests {
            let pattern = glob::Pattern::new(text).map_err(|e| format!("{}: {e}", quote(text)))?;
            let mut inputs: Vec<_> = tree
                .files()
                .filter(|f| pattern.matches_with(f.0, options))
                .collect();
            if inputs.is_empty() {
                return Err(format!("no file matches {}", quote(text)));
            }
            inputs.sort_by(|a, b| natural_order(a.0, b.0));
            let finder = Finder::new(tree);
            for (file, input) in inputs {
                let answer = finder.answer_to(file);
                if answer.is_none() && self.problem.model.is_none() {
                    return Err(format!(
                        "the input {file} has no answer file; add one beside it"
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
        group: &Group,
    ) -> Result<impl Iterator<Item = Recipe> + use<>, String> {
        let named = self.problem.model.as_ref();
        let model = named.ok_or("`count` needs a generator; set `model`")?.model;
        let kind = group
            .kind
            .as_deref()
            .map(|kind| kind_named(model, kind))
            .transpose()?;
        let (size, length) = (group.size.unwrap_or(MAX_SIZE), group.length);
        if !(1..=MAX_SIZE).contains(&size) || group.count > MOST_TESTS_IN_GROUP {
            return Err(format!(
                "`size` must be from 1 to {MAX_SIZE}, and `count` at most {MOST_TESTS_IN_GROUP}"
            ));
        }
        // From the name, so that adding or moving a group changes no other group's tests.
        let hash = blake3::hash(group.name.as_bytes());
        let of_name = hash.as_bytes()[..6]
            .iter()
            .fold(0, |seed, b| seed << 8 | u64::from(*b));
        let seed = group.seed.unwrap_or(of_name);
        Ok((0..group.count).map(move |index| {
            let request = Request {
                kind,
                seed,
                index,
                size,
                length,
            };
            Recipe::Generate(request)
        }))
    }

    fn add_examples(&mut self) {
        let mut programs: BTreeMap<(&str, &str), Vec<(PathBuf, Data)>> = BTreeMap::new();
        for (name, data) in self.tree.files() {
            let parts: Vec<&str> = name.splitn(4, '/').collect();
            if let ["submissions", folder, program, ref inner @ ..] = parts[..] {
                let files = programs.entry((folder, program)).or_default();
                files.push((inner.concat().into(), data.clone()));
            }
        }
        for ((folder, program), files) in programs {
            self.problem.examples.push(Example {
                path: Path::new("submissions").join(folder).join(program),
                files,
                promise: Promise::of_folder(folder),
            });
        }
    }
}

/// What `gen` wrote stands in for the recipes, and any other pair of files is one more test.
pub fn add_stored_tests(problem: &mut Problem, tree: &Tree, claimed: &HashSet<&str>) -> Result<()> {
    let generated = manifest::read(&testcases_folder(problem))?.unwrap_or_default();
    let is_loose = |file: &str| {
        !["samples/", "submissions/"]
            .iter()
            .any(|folder| file.starts_with(folder))
            && !claimed.contains(file)
    };
    let tests = &mut problem.tests;
    let positions: HashMap<String, usize> = tests
        .iter()
        .enumerate()
        .map(|(at, test)| (test.name.clone(), at))
        .collect();
    for mut test in pairs::find(tree, is_loose, &mut problem.remarks)? {
        let name = test.name.strip_prefix("testcases/").map(String::from);
        match name.as_ref().map(|name| positions.get(name)) {
            // A file that the setter wrote counts before `gen`'s copy of it.
            Some(Some(&at)) if matches!(tests[at].recipe, Some(Recipe::Fixed(..))) => {}
            Some(Some(&at)) => tests[at].stored = test.stored,
            _ if name
                .as_ref()
                .is_some_and(|n| generated.files.contains_key(&format!("{n}.in"))) => {}
            _ => {
                test.name = name.unwrap_or(test.name);
                tests.push(test);
            }
        }
    }
    Ok(())
}
