//! A program that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use tumble_base::blob::{Blob, Cleaning, Data};
use tumble_base::cache::CacheEntry;
use tumble_base::error::Result;
use tumble_base::units::MIB;
use tumble_sandbox::{Command, Jail};

use super::language::Language;
use super::sources::Sources;
use super::template::Values;

pub struct Runnable {
    pub jail: Jail,
    pub language: Option<Arc<Language>>,
    /// Links to put in the scratch folder before each run.
    pub links: Vec<(OsString, PathBuf)>,
    /// What the compiler said although it succeeded.
    pub warnings: Vec<u8>,
    /// The program exchanges so many messages with an interactor that recording would slow it.
    pub has_long_dialogues: AtomicBool,
    /// This is `None` for a command.
    pub(super) sources: Option<Sources>,
    pub(super) launch: Launch,
    /// The program's sources, or its executable and the files that its arguments name.
    pub(super) own_files: Vec<PathBuf>,
    pub(super) packed: OnceLock<(Blob, blake3::Hash)>,
}

pub(super) enum Launch {
    Fixed(Command),
    /// Only workers run it.
    Elsewhere,
    /// The command depends on the memory limit.
    Compiled {
        template: Template,
        entry: CacheEntry,
        /// Paths in the cache, and what the user calls them.
        aliases: Vec<(String, String)>,
    },
}

/// One of a language's commands, with everything filled in but the memory limit.
pub(super) struct Template {
    pub language: Arc<Language>,
    /// The tool's full path, which replaces the first word.
    pub tool: Option<PathBuf>,
    pub words: Vec<String>,
    pub values: Values,
    pub environment: Vec<OsString>,
}

impl Template {
    pub fn command(&self, memory_bytes: u64) -> Command {
        let mut arguments = self.values.expand(&self.words, memory_bytes);
        if let Some(tool) = &self.tool {
            arguments[0] = tool.into();
        }
        let mut environment = Vec::new();
        for (name, value) in &self.language.environment {
            let mut variable = OsString::from(format!("{name}="));
            variable.push(self.values.expand_word(value, memory_bytes));
            environment.push(variable);
        }
        let is_replaced = |usual: &OsString| {
            let usual = usual.to_string_lossy();
            (usual.split('=').next()).is_some_and(|n| self.language.environment.contains_key(n))
        };
        environment.extend(self.environment.iter().filter(|v| !is_replaced(v)).cloned());
        Command {
            arguments,
            environment,
        }
    }
}

impl Runnable {
    pub(crate) fn mentions(&self, text: &[u8]) -> bool {
        (self.submitted_files()).any(|file| memchr::memmem::find(file.1, text).is_some())
    }

    pub(super) fn elsewhere(sources: &Sources) -> Self {
        Self {
            jail: Jail::default(),
            language: Some(sources.language.clone()),
            links: Vec::new(),
            warnings: Vec::new(),
            has_long_dialogues: false.into(),
            sources: Some(sources.clone()),
            launch: Launch::Elsewhere,
            own_files: Vec::new(),
            packed: OnceLock::new(),
        }
    }

    /// Returns the sources, serialised for [`Program::unpack`](super::Program::unpack), and their
    /// hash. Returns `None` for a command.
    pub fn packed(&self) -> Result<Option<&(Blob, blake3::Hash)>> {
        let (Some(sources), known) = (&self.sources, &self.packed) else {
            return Ok(None);
        };
        if known.get().is_none() {
            let blob = Blob::from(sources.pack()?);
            let _ = known.set((blob.clone(), blob.hash()?));
        }
        Ok(known.get())
    }

    pub fn command(&self, memory_bytes: u64) -> Command {
        match &self.launch {
            Launch::Fixed(command) => command.clone(),
            // The sandbox refuses an empty command, so running this by mistake gives an error.
            Launch::Elsewhere => Command {
                arguments: Vec::new(),
                environment: Vec::new(),
            },
            Launch::Compiled { template, .. } => template.command(memory_bytes),
        }
    }

    /// Puts the program's links in a scratch folder, except for `spared` and names that are taken.
    pub fn link_into(&self, scratch: &Path, spared: Option<&Path>) -> std::io::Result<()> {
        for (name, target) in self
            .links
            .iter()
            .filter(|link| Some(link.0.as_ref()) != spared)
        {
            match std::os::unix::fs::symlink(target, scratch.join(name)) {
                Err(taken) if taken.kind() == std::io::ErrorKind::AlreadyExists => {}
                linked => linked?,
            }
        }
        Ok(())
    }

    /// Returns how many bytes the runtime may use beyond the memory limit.
    pub fn memory_overhead(&self) -> u64 {
        self.language
            .as_ref()
            .map_or(0, |l| u64::from(l.memory_overhead) * MIB)
    }

    /// Returns the file that the program starts in: its name for the compiler, and its text.
    pub fn main_source(&self) -> Option<(&Path, &[u8])> {
        let sources = self.sources.as_ref()?;
        let (name, text) = sources.files.get_key_value(sources.main.as_ref()?)?;
        Some((name, text))
    }

    pub fn is_command(&self) -> bool {
        matches!(self.launch, Launch::Fixed(_))
    }

    pub fn is_sanitized(&self) -> bool {
        self.language
            .as_ref()
            .is_some_and(|language| language.is_sanitized)
    }

    /// Whether the program needs an installed runtime, which could be the cause of a crash.
    pub(crate) fn has_runtime(&self) -> bool {
        matches!(&self.launch, Launch::Compiled { template, .. } if template.tool.is_some())
            || self.is_sanitized()
    }

    /// Fails if someone has deleted or changed the program's files in the cache.
    pub fn require_intact(&self) -> Result<()> {
        match &self.launch {
            Launch::Fixed(_) | Launch::Elsewhere => Ok(()),
            Launch::Compiled { entry, .. } => entry.require_intact(),
        }
    }

    /// Replaces cache paths in a message with the user's names for the program's files.
    pub fn with_own_names(&self, mut message: Vec<u8>) -> Vec<u8> {
        if let Launch::Compiled { aliases, .. } = &self.launch {
            for (cached, own) in aliases {
                message = replace(&message, cached, own);
            }
        }
        message
    }

    /// Lists the sources and the files that the problem added, under their original names.
    pub fn submitted_files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.sources.iter().flat_map(|sources| {
            sources.files.iter().map(|(name, text)| {
                let own = sources.original_name.as_ref().filter(|own| {
                    Some(name) == sources.main.as_ref() && !sources.files.contains_key(*own)
                });
                (own.unwrap_or(name).as_path(), &text[..])
            })
        })
    }

    pub fn assumed_encoding(&self) -> Option<&'static str> {
        Some(self.sources.as_ref()?.assumed_encoding?.name())
    }

    /// Whether the source uses a `scanf` or `printf` format that works only on Windows.
    pub(crate) fn uses_windows_format(&self) -> bool {
        self.sources
            .as_ref()
            .is_some_and(Sources::uses_windows_format)
    }

    /// Returns the name and text of each of the program's files, for hints to search. A command's
    /// files are cut at 8 MiB.
    pub(crate) fn own_texts(&self) -> impl Iterator<Item = (&Path, Vec<u8>)> {
        let sources = self.sources.iter().flat_map(|sources| &sources.files);
        let sources =
            sources.filter_map(|(name, text)| Some((Path::new(name.file_name()?), text.clone())));
        let files = self
            .own_files
            .iter()
            .filter(|file| self.is_command() && file.is_file())
            .filter_map(|file| {
                let text = Data::File(file.clone())
                    .open(Cleaning::None)
                    .ok()?
                    .read(0, 8 << 20)
                    .ok()?;
                Some((Path::new(file.file_name()?), text))
            });
        sources.chain(files)
    }
}

pub(super) fn replace(text: &[u8], from: &str, to: &str) -> Vec<u8> {
    let (mut replaced, mut done) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(text, from) {
        replaced.extend([&text[done..at], to.as_bytes()].concat());
        done = at + from.len();
    }
    replaced.extend(&text[done..]);
    replaced
}
