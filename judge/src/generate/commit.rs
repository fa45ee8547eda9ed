//! Puts finished tests in place, unless that would lose something.

use std::fs;

use super::{Changes, File, Intent, fingerprint_of};
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::package::manifest::{self, Manifest};
use crate::store::write_atomically;
use crate::text::escape_path;

/// Refuses to replace anything that running `gen` again could not bring back.
pub fn refuse_losses(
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
    // A problem that turns from a spec to generator programs is still the same problem.
    let is_other_model = old.generator != new.generator
        && [old, new]
            .iter()
            .any(|m| tumble_problems::BUNDLED.contains(&&*m.generator));
    if is_other_model || old.seed.is_some() != new.seed.is_some() {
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

pub fn commit(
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
