//! Turns a path or command that the user names into something that a sandbox can run.

mod builder;
mod bundle;
mod code_page;
mod command;
mod compile_hints;
mod compiled;
mod compiler;
mod debugger;
mod edited;
mod gather;
mod headers;
mod includes;
mod instrumented;
mod java;
mod language;
mod modules;
mod options;
mod packing;
mod runnable;
pub mod scan;
mod sources;
mod standalone;
mod template;
mod toolchain;
mod windows;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use builder::{Builder, Built};
pub use bundle::Bundle;
pub use includes::{Files, Included, Includes};
pub use instrumented::Instrumentation;
pub use language::{Language, Languages, base_of_variant};
pub use options::{BuildOptions, Macros, macro_definition};
pub use packing::inner_path;
pub use runnable::Runnable;
pub use standalone::Standalone;
pub use windows::with_portable_formats;

use tumble_base::blob::{Cleaning, Data};
use tumble_base::cache::Key;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::{escape_path, shell_word};
use tumble_sandbox::Sandbox;

use self::sources::Sources;

pub struct Program {
    /// The program's path or command, as the user wrote it.
    pub name: String,
    kind: ProgramKind,
}

enum ProgramKind {
    Source(Box<Sources>),
    Command(Box<command::Resolved>),
}

impl Program {
    /// Reads a source file, an executable, or a folder that holds one program's files. `options` is
    /// `None` for a submission, which may use no file from outside its own folder.
    pub fn at(
        path: &Path,
        chosen: Option<&Arc<Language>>,
        languages: &Languages,
        options: Option<&BuildOptions>,
    ) -> Result<Self> {
        let status = path
            .metadata()
            .or_usage(|| format!("cannot open {}", escape_path(path)))?;
        let is_built = status.is_file() && toolchain::is_machine_code(path);
        let kind = match chosen.or(languages.for_file(path)) {
            _ if status.is_dir() => {
                let mut sources =
                    Sources::of_folder(path, chosen, languages)?.requiring_entry_point(path)?;
                if let Some(options) = options {
                    let files = sources
                        .files
                        .keys()
                        .map(|name| (name.clone(), path.join(name)));
                    sources.apply(files.collect(), options)?;
                }
                ProgramKind::Source(sources.into())
            }
            Some(language) if !is_built => {
                ProgramKind::Source(Sources::of_file(path, language.clone(), options)?.into())
            }
            _ if is_built || toolchain::is_executable(path) => {
                let words = [Path::new(".").join(path).into()];
                Self::command(&words, chosen, languages, options)?.kind
            }
            _ => return Err(unknown_language(path)),
        };
        let name = path.to_string_lossy().into_owned();
        Ok(Self { name, kind })
    }

    /// Reads a folder's program, whose entry point is known to be `start`.
    pub fn starting_in(
        folder: &Path,
        start: &Path,
        language: &Arc<Language>,
        languages: &Languages,
    ) -> Result<Self> {
        let mut sources = Sources::of_folder(folder, Some(language), languages)?;
        sources.main = Some(start.to_owned())
            .filter(|start| sources.files.contains_key(start))
            .or(sources.main);
        Ok(Self {
            name: folder.to_string_lossy().into_owned(),
            kind: ProgramKind::Source(sources.requiring_entry_point(folder)?.into()),
        })
    }

    /// `words` must not be empty.
    pub fn command(
        words: &[OsString],
        chosen: Option<&Arc<Language>>,
        languages: &Languages,
        options: Option<&BuildOptions>,
    ) -> Result<Self> {
        let mut resolved = command::resolve(words, chosen, languages)?;
        if let Some(options) = options {
            options
                .macros
                .apply_to_environment(&mut resolved.command.environment);
        }
        Ok(Self {
            name: words.iter().map(shell_word).collect::<Vec<_>>().join(" "),
            kind: ProgramKind::Command(resolved.into()),
        })
    }

    pub fn of_bundle(
        bundle: &Bundle,
        languages: &Languages,
        has_pypy: bool,
        options: Option<&BuildOptions>,
    ) -> Result<Self> {
        Ok(Self {
            name: bundle.path.to_string_lossy().into_owned(),
            kind: ProgramKind::Source(bundle.sources(languages, has_pypy, options)?.into()),
        })
    }

    /// Adds the files that the problem gives every submission. Returns `None` for an executable or
    /// a command.
    pub(crate) fn including(&self, included: &Included) -> Result<Option<Self>> {
        let ProgramKind::Source(sources) = &self.kind else {
            return Ok(None);
        };
        let mut sources = sources.clone();
        sources.complete(included, self.name.as_ref())?;
        Ok(Some(Self {
            name: self.name.clone(),
            kind: ProgramKind::Source(sources),
        }))
    }

    /// Returns the encoding that the source was read in, if it is not UTF-8.
    pub fn assumed_encoding(&self) -> Option<&'static str> {
        match &self.kind {
            ProgramKind::Source(sources) => Some(sources.assumed_encoding?.name()),
            ProgramKind::Command(_) => None,
        }
    }

    /// Rereads any source that is not UTF-8 in the encoding that the tests' text suggests. Returns
    /// `None` if that changes nothing.
    pub(crate) fn in_encoding_of<'a>(&self, tests: impl FnOnce() -> &'a [u8]) -> Option<Self> {
        let ProgramKind::Source(sources) = &self.kind else {
            return None;
        };
        sources.assumed_encoding?;
        Some(Self {
            name: self.name.clone(),
            kind: ProgramKind::Source(sources.in_encoding_of(tests())?.into()),
        })
    }

    /// Returns `None` if the program needs no change to build here.
    pub(crate) fn without_windows_habits(&self) -> Option<Self> {
        let ProgramKind::Source(sources) = &self.kind else {
            return None;
        };
        Some(Self {
            name: self.name.clone(),
            kind: ProgramKind::Source(sources.without_windows_habits()?.into()),
        })
    }

    /// Reads a program that [`Runnable::packed`] serialised on another machine.
    pub fn unpack(bytes: &[u8], languages: &Languages) -> Result<Self> {
        Ok(Self {
            name: "a job's program".into(),
            kind: ProgramKind::Source(Sources::unpack(bytes, languages)?.into()),
        })
    }

    /// Returns a placeholder for a program that workers will build. It cannot be run here.
    pub fn elsewhere(&self) -> Result<Runnable> {
        match &self.kind {
            ProgramKind::Source(sources) => Ok(Runnable::elsewhere(sources)),
            ProgramKind::Command(_) => Err(only_here(&self.name)),
        }
    }

    /// Returns `None` for an executable or a command.
    pub fn standalone(&self) -> Option<Standalone> {
        match &self.kind {
            ProgramKind::Source(sources) => Some(sources.standalone()),
            ProgramKind::Command(_) => None,
        }
    }

    pub(crate) fn can_use_precompiled_header(&self) -> bool {
        matches!(&self.kind, ProgramKind::Source(sources) if sources.can_use_precompiled_header())
    }

    pub(crate) fn source_bytes(&self) -> u64 {
        match &self.kind {
            ProgramKind::Source(sources) => sources.bytes(),
            ProgramKind::Command(_) => 0,
        }
    }

    /// Hashes the program's files. The hash is the same on every machine.
    pub fn fingerprint(&self) -> Result<String> {
        let mut key = Key::default();
        match &self.kind {
            ProgramKind::Source(sources) => {
                for (name, text) in &sources.files {
                    key = key.with(name.as_os_str().as_encoded_bytes()).with(text);
                }
                key = sources.macros.identity().into_iter().fold(key, Key::with);
            }
            ProgramKind::Command(resolved) => {
                for file in resolved.own_files.iter().filter(|file| file.is_file()) {
                    key = key.with(
                        Data::File(file.clone())
                            .open(Cleaning::None)?
                            .hash()?
                            .as_bytes(),
                    );
                }
            }
        }
        Ok(key.name())
    }

    /// Lists the user's files that the program depends on, including headers that do not exist yet.
    pub fn origins(&self) -> &[PathBuf] {
        match &self.kind {
            ProgramKind::Source(sources) => &sources.origins,
            ProgramKind::Command(resolved) => &resolved.own_files,
        }
    }

    /// Makes the program build with its language's sanitizers.
    pub fn sanitize(&mut self) -> Result<()> {
        if let ProgramKind::Source(sources) = &mut self.kind
            && let Some(sanitized) = sources.language.sanitized()
        {
            sources.language = Arc::new(sanitized);
            return Ok(());
        }
        let name = escape_path(&self.name);
        Err(Error::Usage(format!(
            "--sanitize needs C or C++ source, and {name} is not"
        )))
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        match &self.kind {
            ProgramKind::Source(sources) => Some(&sources.language),
            ProgramKind::Command(resolved) => resolved.language.as_ref(),
        }
    }
}

/// Prepares a command that the judge itself wants to run, in the given sandbox.
pub(crate) fn builtin_command(
    words: &[&str],
    sandbox: &Sandbox,
    languages: &Languages,
) -> Result<Runnable> {
    let words: Vec<OsString> = words.iter().map(OsString::from).collect();
    Ok(command::resolve(&words, None, languages)?.runnable(sandbox))
}

/// Returns the likely cause of a compiler's message, and its cure.
pub fn for_compile_error(said: &[u8], program: Option<&Program>) -> Option<tumble_compare::Hint> {
    match program.map(|program| &program.kind) {
        Some(ProgramKind::Source(sources)) => compile_hints::hint(said, Some(sources)),
        _ => compile_hints::hint(said, None),
    }
}

pub fn only_here(name: &str) -> Error {
    Error::Usage(format!(
        "{} is an executable or a command, which runs on this machine only; give its source, or judge here with --queue ''",
        escape_path(name)
    ))
}

fn unknown_language(path: &Path) -> Error {
    Error::Usage(format!(
        "cannot tell the language of {}; name it with --language (`judge list` shows them), \
         or add it in the config file, ~/.config/tumble/config.toml (see docs/languages.md)",
        escape_path(path)
    ))
}
