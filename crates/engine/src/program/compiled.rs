//! Turns a compiler's cache entry into a program that is ready to run.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use tumble_base::cache::CacheEntry;
use tumble_sandbox::Sandbox;

use super::bundle::SCRIPT;
use super::compiler::{Compiler, OUT_IN_ENTRY, SOURCES_IN_ENTRY, WARNINGS_IN_ENTRY};
use super::headers::OUTSIDE;
use super::runnable::{Launch, Runnable, replace};
use super::sources::Sources;
use super::template::Values;

impl Runnable {
    pub(super) fn of_entry(
        sandbox: &Sandbox,
        compiler: &Compiler,
        sources: &Sources,
        entry: CacheEntry,
    ) -> Self {
        let folder = entry.path.join(SOURCES_IN_ENTRY);
        let values = (Values::default().with("out", entry.path.join(OUT_IN_ENTRY)))
            .with_all("sources", sources.compiled().map(|file| folder.join(file)))
            .with_all("main", sources.main.iter().map(|main| folder.join(main)))
            .with_all("class", &sources.class);
        let prefix = format!("{}/", folder.to_string_lossy());
        let renamed = renaming(sources).map(|(staged, own)| (format!("{prefix}{staged}"), own));
        let mut view = compiler.view.clone();
        view.expose(&entry.path);
        let warnings = std::fs::read(entry.path.join(WARNINGS_IN_ENTRY)).unwrap_or_default();
        Self {
            jail: sandbox.jail(view),
            language: Some(sources.language.clone()),
            links: links(sources, &entry),
            own_files: sources.files.keys().map(|file| folder.join(file)).collect(),
            warnings: with_own_name(sources, warnings),
            has_long_dialogues: false.into(),
            sources: Some(sources.clone()),
            packed: Default::default(),
            launch: Launch::Compiled {
                template: compiler.template(&sources.language.run, values, &sources.macros),
                entry,
                aliases: renamed
                    .into_iter()
                    .chain([(prefix, String::new())])
                    .chain(header_names(sources))
                    .collect(),
            },
        }
    }
}

/// A program finds its data files in the folder that it runs in.
fn links(sources: &Sources, entry: &CacheEntry) -> Vec<(OsString, PathBuf)> {
    let is_script = sources.language.name == SCRIPT;
    let folder = entry.path.join(if is_script {
        OUT_IN_ENTRY
    } else {
        SOURCES_IN_ENTRY
    });
    let names: BTreeSet<OsString> = match is_script {
        true => folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.file_name())
            .collect(),
        false => sources
            .data
            .iter()
            .filter(|file| !file.starts_with(OUTSIDE) && !sources.language.is_source(file))
            .filter_map(|file| Some(file.iter().next()?.into()))
            .collect(),
    };
    names
        .into_iter()
        .map(|name| (name.clone(), folder.join(name)))
        .collect()
}

/// Returns the names that the compiler and the user have for the main file, if they differ.
fn renaming(sources: &Sources) -> Option<(String, String)> {
    let (staged, own) = sources.main.as_ref().zip(sources.original_name.as_ref())?;
    Some((
        staged.to_string_lossy().into(),
        own.to_string_lossy().into(),
    ))
}

fn header_names(sources: &Sources) -> impl Iterator<Item = (String, String)> {
    let names = sources.shown_names.iter();
    names.map(|(copy, own)| {
        (
            format!("{}:", copy.display()),
            format!("{}:", own.display()),
        )
    })
}

pub fn with_own_name(sources: &Sources, said: Vec<u8>) -> Vec<u8> {
    let said = header_names(sources).fold(said, |said, (copy, own)| replace(&said, &copy, &own));
    match renaming(sources) {
        Some((staged, own)) if !sources.needs_class() => replace(&said, &staged, &own),
        _ => said,
    }
}
