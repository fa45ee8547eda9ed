//! Reads the keys that both `problem.toml` and `contest.toml` may have.

use std::collections::HashSet;
use std::path::Path;

use toml::Spanned;
use tumble_base::error::Result;
use tumble_base::text::quote;
use tumble_base::units;
use tumble_engine::problem::{MOST_TASKS, Problem, time_factor};
use tumble_engine::program::macro_definition;

use super::contest_file::ContestFile;
use super::loader::Loader;
use super::settings::{ProblemSettings, value_text};
use crate::tree::Tree;

/// Applies the `contest.toml` in the folder around the problem's, if there is one.
pub fn read_from_contest(problem: &mut Problem, tree: &Tree) -> Result<()> {
    let outer = match (&problem.folder, tree.root.file_name()) {
        (None, _) => return Ok(()),
        (_, Some(_)) => Path::new(".").join(tree.root.with_file_name("")),
        (_, None) => tree.root.join(".."),
    };
    let Some(contest) = ContestFile::of(&outer)? else {
        return Ok(());
    };
    problem.own.build.include.push(outer.clone());
    let mut loader = Loader {
        problem,
        tree,
        place: &contest.place,
        text: &contest.text,
        claimed: HashSet::new(),
    };
    loader.read_shared(&contest.shared, &outer)
}

impl Loader<'_, '_> {
    /// A key that is absent leaves its setting as it is. Paths start at `folder`.
    pub(super) fn read_shared(&mut self, settings: &ProblemSettings, folder: &Path) -> Result<()> {
        self.read_limits(settings)?;
        self.read_build_options(settings, folder)?;
        self.read_metadata(settings)
    }

    fn read_limits(&mut self, settings: &ProblemSettings) -> Result<()> {
        let size = |value: &toml::Value| units::parse_size(&value_text(value));
        let cpu = self.key("time_limit", &settings.time_limit, |value| {
            units::parse_time(&value_text(value))
        })?;
        let memory = self.key("memory_limit", &settings.memory_limit, size)?;
        let output = self.key("output_limit", &settings.output_limit, size)?;
        self.problem.limits.replace(cpu, memory, output);
        let tasks = self.key(
            "process_limit",
            &settings.process_limit,
            |limit| match limit {
                1..=MOST_TASKS => Ok(*limit),
                _ => Err(format!("it must be from 1 to {MOST_TASKS}")),
            },
        )?;
        self.problem.process_limit = tasks.or(self.problem.process_limit);
        for (language, factor) in &settings.time_factor {
            let factor = time_factor(*factor.get_ref())
                .map_err(|cause| self.error(factor, "time_factor", cause))?;
            self.problem.time_factors.push((language.clone(), factor));
        }
        Ok(())
    }

    fn read_build_options(&mut self, settings: &ProblemSettings, folder: &Path) -> Result<()> {
        let included = |name: &Spanned<String>| match folder.join(name.get_ref()) {
            folder if folder.is_dir() => Ok(folder),
            _ => {
                let name_shown = quote(name.get_ref());
                let cause =
                    format!("there is no folder {name_shown}; paths start at this file's folder");
                Err(self.error(name, "include", cause))
            }
        };
        let definition = |text: &Spanned<String>| {
            macro_definition(text.get_ref()).map_err(|cause| self.error(text, "define", cause))
        };
        let include: Vec<_> = settings
            .include
            .iter()
            .flatten()
            .map(included)
            .collect::<Result<_>>()?;
        let defined: Vec<_> = settings
            .define
            .iter()
            .flatten()
            .map(definition)
            .collect::<Result<_>>()?;
        let name = |definition: &String| definition.split(['=', '(']).next().map(String::from);
        let build = &mut self.problem.own.build;
        build.include.splice(..0, include);
        (build.macros.defined).retain(|old| defined.iter().all(|new| name(new) != name(old)));
        build.macros.defined.extend(defined);
        Ok(())
    }

    fn read_metadata(&mut self, settings: &ProblemSettings) -> Result<()> {
        let has_form = |text: &str, form: &str| {
            let fits = |(own, wanted): (u8, u8)| match wanted {
                b'a' => own.is_ascii_lowercase(),
                b'A' => own.is_ascii_uppercase(),
                b'0' => own.is_ascii_hexdigit(),
                _ => own == wanted,
            };
            text.len() == form.len() && text.bytes().zip(form.bytes()).all(fits)
        };
        let uuid = self.key("uuid", &settings.uuid, |text| {
            let is_uuid = has_form(text, "00000000-0000-0000-0000-000000000000");
            is_uuid
                .then(|| text.clone())
                .ok_or("it must be a UUID, as `uuidgen` prints one".into())
        })?;
        let language = self.key("statement_language", &settings.statement_language, |text| {
            let is_code = ["aa", "aaa", "aa-AA", "aaa-AA"]
                .iter()
                .any(|form| has_form(text, form));
            is_code
                .then(|| text.clone())
                .ok_or("it must be a code such as `en` or `pt-BR`".into())
        })?;
        let metadata = &mut self.problem.metadata;
        if let Some(authors) = &settings.author {
            metadata.authors = authors.all().into();
        }
        metadata.source = settings.source.clone().or(metadata.source.take());
        metadata.license = settings.license.clone().or(metadata.license.take());
        metadata.language = language.or(metadata.language.take());
        metadata.uuid = uuid;
        Ok(())
    }
}
