//! Writes a problem's tests to a folder, or compares the folder with them.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempPath;

use crate::blob::{Blob, Cleaning, Data};
use crate::error::{Context, Error, Result};
use crate::event::{Event, Events};
use crate::interrupt;
use crate::package::manifest::{self, Manifest};
use crate::problem::{Problem, Test};
use crate::store::{draft_beside, write_atomically};
use crate::text::escape_path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Check,
    Write,
    /// Write, even over edited tests or those of another generator version.
    Force,
}

/// What differed between the folder and the tests. Paths are within the folder.
#[derive(Debug, Default)]
pub struct Changes {
    pub folder: PathBuf,
    pub tests: usize,
    pub missing: Vec<String>,
    pub different: Vec<String>,
    /// Files that `gen` once wrote and no longer would.
    pub outdated: Vec<String>,
    /// The folder's generator version and today's, if they differ.
    pub versions: Option<(u32, u32)>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.different.is_empty() && self.outdated.is_empty()
    }

    pub fn descriptions(&self) -> Vec<String> {
        let kinds = [
            (&self.missing, "is missing"),
            (&self.different, "differs"),
            (&self.outdated, "is no longer generated"),
        ];
        let each = kinds
            .into_iter()
            .flat_map(|(files, what)| files.iter().map(move |f| (f, what)));
        each.map(|(file, what)| format!("{} {what}", escape_path(self.folder.join(file))))
            .collect()
    }
}

struct File {
    name: String,
    fingerprint: String,
    on_disk: Option<String>,
    /// Written in full, and waiting to take its place.
    draft: Option<TempPath>,
}

/// `seed` is that of random tests. Nothing in the folder changes until every test is ready.
pub fn generate(
    problem: &Problem,
    folder: &Path,
    seed: Option<u64>,
    intent: Intent,
    events: Events,
) -> Result<Changes> {
    let tests: Vec<&Test> = problem
        .tests
        .iter()
        .filter(|test| test.recipe.is_some())
        .collect();
    if tests.is_empty() {
        let place = problem.place();
        return Err(Error::Usage(format!(
            "{place} has no tests to generate; name a problem that has with -p (`judge list` shows the bundled ones)"
        )));
    }
    let prepare = |test: &&Test| {
        if interrupt::requested() {
            return Err(Error::Stopped);
        }
        events(Event::Progress(&|| format!("generating {}", test.name)));
        let (input, answer) = problem.make(test)?;
        let file =
            |ending, blob| File::prepare(folder, format!("{}.{ending}", test.name), blob, intent);
        // The answer first, so that no input is ever in place without one.
        Ok([file("ans", answer)?, file("in", input)?])
    };
    let old = manifest::read(folder)?;
    let files = tests
        .par_iter()
        .map(prepare)
        .collect::<Result<Vec<_>>>()?
        .into_flattened();
    let new = Manifest {
        format: manifest::FORMAT,
        generator: problem
            .model
            .as_ref()
            .map(|named| named.name.clone())
            .unwrap_or_default(),
        generator_version: problem
            .model
            .as_ref()
            .map_or(0, |named| named.model.version()),
        seed,
        files: files
            .iter()
            .map(|file| (file.name.clone(), file.fingerprint.clone()))
            .collect(),
    };

    let names = |wanted: fn(&File) -> bool| {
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
        .filter(|(old, new)| old != new),
    };
    if intent != Intent::Check {
        refuse_losses(&changes, old.as_ref(), &new, intent)?;
        commit(files, &changes, old.as_ref(), &new)?;
    }
    Ok(changes)
}

impl File {
    fn prepare(folder: &Path, name: String, blob: Blob, intent: Intent) -> Result<Self> {
        let path = folder.join(&name);
        let (fingerprint, on_disk) = (manifest::fingerprint(blob.hash()?), fingerprint_of(&path)?);
        let write = || {
            // At the top, so that a refusal leaves no group's folder behind.
            let mut draft = draft_beside(&folder.join("test"))?;
            blob.write_to(&mut draft).map(|()| draft.into_temp_path())
        };
        let is_needed = intent != Intent::Check && on_disk.as_ref() != Some(&fingerprint);
        let draft = is_needed.then(write).transpose();
        Ok(Self {
            draft: draft.or_usage(|| format!("cannot write {}", escape_path(&path)))?,
            name,
            fingerprint,
            on_disk,
        })
    }
}

fn fingerprint_of(path: &Path) -> Result<Option<String>> {
    let hash = || Data::File(path.to_owned()).open(Cleaning::None)?.hash();
    path.exists()
        .then(|| hash().map(manifest::fingerprint))
        .transpose()
}

/// Refuses to replace anything that running `gen` again could not bring back.
fn refuse_losses(
    changes: &Changes,
    old: Option<&Manifest>,
    new: &Manifest,
    intent: Intent,
) -> Result<()> {
    let folder = escape_path(&changes.folder);
    let refuse = |reason: String| Err(Error::Usage(format!("{reason}. Nothing was changed")));
    let at_risk = || changes.different.iter().chain(&changes.outdated);
    let recorded = |name: &String| old.and_then(|old| old.files.get(name));
    if let Some(name) = at_risk().find(|name| recorded(name).is_none()) {
        return refuse(format!(
            "{folder}/{name} was not written by `judge gen`; move it, or choose another folder with --out"
        ));
    }
    let Some(old) = old.filter(|_| intent != Intent::Force && at_risk().next().is_some()) else {
        return Ok(());
    };
    if old.generator != new.generator || old.seed.is_some() != new.seed.is_some() {
        return refuse(format!(
            "{folder} holds other generated tests; choose another folder with --out, or pass --force to replace them"
        ));
    }
    if let Some((old, new)) = changes.versions {
        return refuse(format!(
            "{folder} holds tests from version {old} of the generator, and this is version {new}; pass --force to replace them"
        ));
    }
    for name in at_risk() {
        if fingerprint_of(&changes.folder.join(name))?.as_ref() != recorded(name) {
            let name = escape_path(name);
            return refuse(format!(
                "{folder}/{name} was edited after `judge gen` wrote it; move it, or pass --force to replace it"
            ));
        }
    }
    Ok(())
}

fn commit(
    files: Vec<File>,
    changes: &Changes,
    old: Option<&Manifest>,
    new: &Manifest,
) -> Result<()> {
    let folder = &changes.folder;
    let writing = || format!("cannot write in {}", escape_path(folder));
    for file in files {
        if let Some(draft) = file.draft {
            let path = folder.join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(folder)).or_usage(writing)?;
            draft.persist(path).or_usage(writing)?;
        }
    }
    // Backwards, so that an input goes before its answer.
    for path in changes.outdated.iter().rev().map(|name| folder.join(name)) {
        fs::remove_file(&path).or_usage(writing)?;
        // Fails, as it should, unless the group's folder is now empty.
        let _ = path
            .parent()
            .filter(|parent| parent != folder)
            .map(fs::remove_dir);
    }
    if old != Some(new) {
        let text = Blob::from(new.to_text()?);
        write_atomically(&folder.join(manifest::FILE), |file| text.write_to(file))
            .or_usage(writing)?;
    }
    Ok(())
}
