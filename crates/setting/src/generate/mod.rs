//! Writes a problem's tests to a folder, or compares the folder with them.

mod changes;
mod commit;
mod journal;
mod lock;
mod swap;

use std::path::Path;

use tumble_base::blob::{Blob, Cleaning, Data};
use tumble_base::error::{Error, Result};
use tumble_base::text::escape_path;
use tumble_engine::event::Event;
use tumble_engine::problem::{InputSource, Recipe, Test};
use tumble_engine::runner::ProblemRunner;
use tumble_formats::manifest::{self, Manifest};

pub use self::changes::{Changes, GenerateMode};
use self::changes::{GeneratedFile, fingerprint_of};
use self::commit::{commit, refuse_data_loss};
use self::lock::FolderLock;

struct Writer<'a> {
    runner: ProblemRunner<'a>,
    folder: &'a Path,
    mode: GenerateMode,
    /// The folder's manifest, if the files that it lists may be reused without generating them
    /// again.
    trusted: Option<&'a Manifest>,
}

/// `seed` is given only for `gen --random`. Nothing in the folder changes until every test is
/// ready.
pub fn generate(
    runner: ProblemRunner,
    folder: &Path,
    seed: Option<u64>,
    mode: GenerateMode,
) -> Result<Changes> {
    let problem = runner.problem;
    let tests: Vec<&Test> = problem
        .tests
        .iter()
        .filter(|test| test.recipe.is_some())
        .collect();
    if tests.is_empty() && problem.conventions.is_read_only {
        let place = problem.place();
        return Err(Error::Usage(format!(
            "the package {place} holds all of its tests; for fresh ones, give --random N and --spec or --generator"
        )));
    } else if tests.is_empty() {
        return Err(problem.lacks(
            "group of tests to generate",
            "[[group]] in problem.toml, or ask for --random N",
        ));
    }
    let waiting = || {
        let note = format!("waiting for another `judge gen` in {}", escape_path(folder));
        (runner.events)(Event::Warning(&note));
    };
    let _lock = match mode {
        GenerateMode::Check => FolderLock::for_reading(folder, &waiting, runner.cancel())?,
        _ => Some(FolderLock::for_writing(folder, &waiting, runner.cancel())?),
    };
    match mode {
        GenerateMode::Check if folder.join(manifest::JOURNAL).exists() => {
            return Err(manifest::half_written(&escape_path(folder)));
        }
        GenerateMode::Check => {}
        _ => commit::recover(folder)?,
    }
    let old = manifest::read(folder)?;
    let (generator, generator_version) = tests
        .iter()
        .find_map(|test| built_in_generator(test))
        .unwrap_or_default();
    let is_trusted =
        |old: &&Manifest| mode == GenerateMode::Write && old.generator_version == generator_version;
    let writer = Writer {
        runner,
        folder,
        mode,
        trusted: old.as_ref().filter(is_trusted),
    };
    let files = runner.executor.map(&tests, |test| writer.prepare(test))?;
    let files: Vec<GeneratedFile> = files.into_iter().flatten().collect();
    let by_name = |pick: fn(&GeneratedFile) -> &String| {
        files
            .iter()
            .map(|f| (f.name.clone(), pick(f).clone()))
            .collect()
    };
    let mut new = Manifest {
        format: manifest::FORMAT,
        generator,
        generator_version,
        seed,
        files: by_name(|file| &file.fingerprint),
        recipes: by_name(|file| &file.recipe),
        commands: (tests
            .iter()
            .filter_map(|test| Some((test.name.clone(), runner.command_of(test)?))))
        .collect(),
    };

    // A manifest from before commands were recorded stays as it is, until a test changes.
    if old
        .as_ref()
        .is_some_and(|old| old.commands.is_empty() && old.files == new.files)
    {
        new.commands.clear();
    }

    let names = |wanted: fn(&GeneratedFile) -> bool| {
        files
            .iter()
            .filter(|f| wanted(f))
            .map(|f| f.name.clone())
            .collect()
    };
    let old_files = old.iter().flat_map(|old| old.files.keys());
    let changes = Changes {
        folder: folder.to_owned(),
        tests: tests.len(),
        missing: names(|file| file.on_disk.is_none()),
        different: names(|file| {
            file.on_disk
                .as_ref()
                .is_some_and(|f| *f != file.fingerprint)
        }),
        outdated: (old_files.filter(|name| !new.files.contains_key(*name)))
            .filter(|name| folder.join(name).exists())
            .cloned()
            .collect(),
        versions: (old
            .as_ref()
            .map(|old| (old.generator_version, new.generator_version)))
        .filter(|(old, new)| old != new && old.min(new) > &0),
    };
    if mode != GenerateMode::Check {
        refuse_data_loss(&changes, old.as_ref(), &new, mode)?;
        commit(files, &changes, old.as_ref(), &new)?;
    }
    Ok(changes)
}

/// The name and version of the part of Tumble that makes the test's input, if one does.
fn built_in_generator(test: &Test) -> Option<(String, u32)> {
    use tumble_inputs::Inputs;
    match test.recipe.as_ref()? {
        Recipe::Generate(InputSource::Model(named), _) => {
            Some((named.name.clone(), named.model.version()))
        }
        Recipe::Generate(InputSource::Spec(spec), _) => Some(("spec".into(), spec.spec.version())),
        Recipe::InSeries(series, _) => Some(("spec".into(), series.spec.spec.version())),
        _ => None,
    }
}

impl Writer<'_> {
    fn prepare(&self, test: &Test) -> Result<Vec<GeneratedFile>> {
        let (runner, cancelled) = (self.runner, &self.runner.cancelled());
        runner.progress(&|| format!("generating {}", test.name));
        let [input_recipe, answer_recipe] = runner.keys(test)?;
        let mut input = self.find(format!("{}.in", test.name), input_recipe)?;
        let mut answer = self.find(format!("{}.ans", test.name), answer_recipe)?;
        let text = match (self.is_current(&input), self.is_current(&answer)) {
            (true, true) => return Ok(vec![answer, input]),
            (true, false) => Data::File(self.folder.join(&input.name)).open(Cleaning::None)?,
            (false, _) => runner.make_input(test, cancelled)?,
        };
        if !test.is_generated() && self.mode != GenerateMode::Check {
            runner.require_legal(&text, test, cancelled)?;
        }
        self.fill(&mut input, &text)?;
        // If the checker needs no answer, the test gets an empty answer file.
        let empty = runner.problem.parts.can_decide_alone().then(Blob::default);
        match runner.make_answer(test, &text, cancelled)?.or(empty) {
            Some(text) => self.fill(&mut answer, &text).map(|()| vec![answer, input]),
            None => Ok(vec![input]),
        }
    }

    fn find(&self, name: String, recipe: String) -> Result<GeneratedFile> {
        let on_disk = fingerprint_of(&self.folder.join(&name))?;
        Ok(GeneratedFile {
            name,
            recipe,
            fingerprint: on_disk.clone().unwrap_or_default(),
            on_disk,
            draft: None,
        })
    }

    /// Whether the file was made from the current recipe, and has not been edited since.
    fn is_current(&self, file: &GeneratedFile) -> bool {
        self.trusted.is_some_and(|old| {
            old.recipes.get(&file.name) == Some(&file.recipe)
                && old.files.get(&file.name) == Some(&file.fingerprint)
        })
    }

    fn fill(&self, file: &mut GeneratedFile, text: &Blob) -> Result<()> {
        file.fingerprint = tumble_base::cache::fingerprint(text.hash()?);
        if self.mode != GenerateMode::Check && file.on_disk.as_ref() != Some(&file.fingerprint) {
            file.draft = Some(commit::draft(self.folder, text)?);
        }
        Ok(())
    }
}
