//! Builds programs, and tells a program's fault from a toolchain's by trying a known good one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use memchr::memmem;
use tumble_base::cache::{Cache, CacheEntry};
use tumble_base::error::{Error, Result};
use tumble_base::stall;
use tumble_base::text::{escape_lines, escape_path};
use tumble_sandbox::{Sandbox, Tier};

use super::compiled::with_own_name;
use super::compiler::{Compilation, CompileFailure, CompileResult, Compiler, OUT_IN_ENTRY};
use super::language::{Language, Languages};
use super::runnable::Runnable;
use super::sources::Sources;
use super::toolchain::{first_bytes, is_machine_code, version_of};
use super::{Program, ProgramKind};
use crate::origin::Origin;

/// GCC passes the rest of a word that starts with this to the linker.
pub(super) const LINKER_INPUT: &str = "--for-linker=";

pub enum Built {
    Ready(Box<Runnable>),
    /// The program does not compile. This holds the compiler's message, and the worker that ran it.
    Rejected(Vec<u8>, Option<Origin>),
}

impl Built {
    pub fn rejected(said: impl Into<Vec<u8>>) -> Self {
        Self::Rejected(said.into(), None)
    }
}

pub struct Builder {
    pub sandbox: Sandbox,
    pub cache: Cache,
    pub languages: Languages,
    /// Too few programs are to be built for precompiling a header to pay.
    pub(crate) has_few_programs: AtomicBool,
    /// The key is the language's name, whether it is sanitized and whether it is instrumented.
    toolchains: HashMap<(String, bool, bool), Toolchain>,
}

/// Facts about a language that are worked out once, when first needed.
#[derive(Default)]
struct Toolchain {
    compiler: OnceLock<Result<Compiler>>,
    working_flags: OnceLock<Result<Vec<String>>>,
    precompiled_header: OnceLock<Option<CacheEntry>>,
    is_precompiling: AtomicBool,
    version: OnceLock<String>,
}

impl Builder {
    pub fn new(sandbox: Sandbox, cache: Cache, languages: Languages) -> Self {
        let names = languages.all().iter().map(|language| language.name.clone());
        let variants = [(false, false), (true, false), (false, true)];
        Self {
            sandbox,
            cache,
            toolchains: names
                .flat_map(|name| {
                    variants
                        .map(|(sanitized, instrumented)| (name.clone(), sanitized, instrumented))
                })
                .map(|key| (key, Toolchain::default()))
                .collect(),
            languages,
            has_few_programs: false.into(),
        }
    }

    /// `status` is called before each slow step.
    pub fn build(&self, program: &Program, status: &dyn Fn(&str)) -> Result<Built> {
        match &program.kind {
            ProgramKind::Source(sources) => self.build_sources(sources, status),
            ProgramKind::Command(resolved) => {
                Ok(Built::Ready(Box::new(resolved.runnable(&self.sandbox))))
            }
        }
    }

    /// If the program can read one of `folders`, returns the exposed folder that contains it.
    pub(crate) fn exposes(&self, program: &Runnable, folders: &[PathBuf]) -> Option<String> {
        let holder = folders
            .iter()
            .find_map(|folder| program.jail.view().holder_of(folder));
        holder
            .filter(|_| self.sandbox.tier != Tier::None)
            .map(escape_path)
    }

    /// Compiles a known good program afresh, whatever the cache holds.
    pub(crate) fn try_compiler(&self, language: &Arc<Language>) -> Result<()> {
        self.working_flags(self.compiler(language)?).map(drop)
    }

    /// Builds the language's program that prints `hello`, if it has one.
    pub fn hello(&self, language: &Arc<Language>) -> Result<Option<Box<Runnable>>> {
        match hello(language)
            .map(|hello| self.build_sources(&hello, &|_| {}))
            .transpose()?
        {
            Some(Built::Ready(runnable)) => Ok(Some(runnable)),
            Some(Built::Rejected(said, _)) => Err(broken(language, &said)),
            None => Ok(None),
        }
    }

    /// Returns the tools that the language uses, or an error that says what to install.
    pub fn tools(&self, language: &Arc<Language>) -> Result<Vec<PathBuf>> {
        Ok(self.compiler(language)?.tools().cloned().collect())
    }

    /// Returns text such as "gcc (Debian 12.2.0-14) 12.2.0".
    pub fn version(&self, language: &Arc<Language>) -> &str {
        self.toolchain(language).version.get_or_init(|| {
            let tool = self.compiler(language).ok().and_then(Compiler::main_tool);
            tool.map(version_of).unwrap_or_default()
        })
    }

    pub fn has_language(&self, name: &str) -> bool {
        self.languages
            .named(name)
            .is_ok_and(|language| self.compiler(language).is_ok())
    }

    pub(crate) fn require_toolchain(&self, program: &Program) -> Result<()> {
        match &program.kind {
            ProgramKind::Source(sources) => self.compiler(&sources.language).map(drop),
            ProgramKind::Command(_) => Ok(()),
        }
    }

    fn toolchain(&self, language: &Language) -> &Toolchain {
        let name = language.name.clone();
        &self.toolchains[&(name, language.is_sanitized, language.is_instrumented)]
    }

    pub(super) fn compiler(&self, language: &Arc<Language>) -> Result<&Compiler> {
        let compiler = &self.toolchain(language).compiler;
        let found = compiler.get_or_init(|| {
            Compiler::find(
                language,
                &self.languages,
                self.sandbox.clone(),
                self.cache.cancel.clone(),
            )
        });
        found.as_ref().map_err(Error::clone)
    }

    pub(super) fn build_sources(&self, sources: &Sources, status: &dyn Fn(&str)) -> Result<Built> {
        let language = &sources.language;
        let compiler = self.compiler(language)?;
        let mut job = Compilation {
            sources,
            words: &language.compile,
            flags: &language.optional_flags,
            precompiled: None,
        };
        let words = language.fallback_command();
        let fallback = words.as_ref().map(|words| Compilation { words, ..job });
        let cached = |job: &Compilation| compiler.cached(job, &self.cache);
        let outcome = match cached(&job).or_else(|| cached(fallback.as_ref()?)) {
            Some(entry) => {
                tracing::debug!(main = ?sources.main, entry = ?entry.path, "compiled already");
                Ok(entry)
            }
            None => {
                tracing::debug!(main = ?sources.main, language = language.name, "compiling, since the cache has no such build");
                job.precompiled = self
                    .precompiled_header(compiler, sources, status)
                    .filter(|entry| entry.require_intact().is_ok());
                status("compiling");
                match (self.compile(compiler, job)?, fallback) {
                    (Err(first), Some(fallback)) if !first.is_over_limit => {
                        let flags = self.working_flags(compiler)?;
                        compiler
                            .compile(&Compilation { flags, ..fallback }, &self.cache)?
                            .map_err(|second| clearer(sources, first, second))
                    }
                    (outcome, _) => outcome,
                }
            }
        };
        Ok(match outcome {
            Ok(_) if sources.needs_class() && sources.class.is_none() => {
                Built::rejected("no class has a method `public static void main(String[])`")
            }
            Ok(entry) if lacks_executable(language, &entry) => {
                entry.require_intact()?;
                Built::rejected(
                    "compiling made no executable; is the `main` function or package missing?",
                )
            }
            Ok(entry) => Built::Ready(Box::new(Runnable::of_entry(
                &self.sandbox,
                compiler,
                sources,
                entry,
            ))),
            Err(failure) => Built::rejected(with_own_name(sources, failure.said)),
        })
    }

    fn compile(&self, compiler: &Compiler, job: Compilation) -> Result<CompileResult> {
        let attempt = |job: &Compilation| {
            stall::retrying(
                || compiler.compile(job, &self.cache),
                |outcome| matches!(outcome, Ok(Err(_))),
            )
        };
        let outcome = attempt(&job)?;
        if outcome.is_ok() {
            return Ok(outcome);
        }
        let flags = self.working_flags(compiler)?;
        let has_lost_header = job
            .precompiled
            .is_some_and(|entry| entry.require_intact().is_err());
        if flags == job.flags && !has_lost_header {
            return Ok(outcome);
        }
        let plain = Compilation {
            flags,
            precompiled: None,
            ..job
        };
        attempt(&plain)
    }

    fn working_flags(&self, compiler: &Compiler) -> Result<&[String]> {
        let known = &self.toolchain(&compiler.language).working_flags;
        let flags = known.get_or_init(|| self.find_working_flags(compiler));
        flags.as_deref().map_err(Error::clone)
    }

    /// Finds the optional flags with which a known good program compiles. It is an error if that
    /// program does not compile even without them.
    fn find_working_flags(&self, compiler: &Compiler) -> Result<Vec<String>> {
        let language = &compiler.language;
        let requested = &language.optional_flags;
        let Some(sources) = &hello(language) else {
            return Ok(requested.clone());
        };
        let attempt = |flags: &[String]| {
            let (words, precompiled) = (&language.compile[..], None);
            let job = Compilation {
                sources,
                words,
                flags,
                precompiled,
            };
            compiler.compile(&job, &self.cache)
        };
        if attempt(requested)?.is_ok() {
            return Ok(requested.clone());
        }
        attempt(&[])?.map_err(|failure| broken(language, &failure.said))?;
        let mut working = Vec::new();
        for flag in requested {
            working.push(flag.clone());
            if attempt(&working)?.is_err() {
                working.pop();
            }
        }
        Ok(working)
    }

    /// If the header cannot be built, programs merely compile more slowly.
    fn precompiled_header(
        &self,
        compiler: &Compiler,
        sources: &Sources,
        status: &dyn Fn(&str),
    ) -> Option<&CacheEntry> {
        let language = &compiler.language;
        let header = language.precompiled_header.as_ref()?;
        if !sources.can_use_precompiled_header() {
            return None;
        }
        let toolchain = self.toolchain(language);
        // This is the usual command, changed to make a header in place of a program.
        let as_header = |word: &String| match word.as_str() {
            "c++" => "c++-header".into(),
            "{out}/main" => format!("{{out}}/{header}.gch"),
            _ => word.clone(),
        };
        // GCC refuses a header that was made with a macro which `--local` leaves undefined.
        let kept = language
            .compile
            .iter()
            .filter(|word| !word.starts_with(LINKER_INPUT) && *word != "-DONLINE_JUDGE");
        let words: Vec<String> = kept.map(as_header).collect();
        let text = format!("#include <{header}>\n").into_bytes();
        let job = Compilation {
            sources: &Sources::of_text(Path::new(""), text, language.clone()),
            words: &words,
            flags: &language.optional_flags,
            precompiled: None,
        };
        let can_precompile = language.compile.iter().any(|word| word == "c++");
        let known = &toolchain.precompiled_header;
        if let Some(entry) = known.get() {
            return entry.as_ref();
        }
        let cached = can_precompile.then(|| compiler.cached(&job, &self.cache))?;
        // While another thread makes the header, compiling without it is quicker than waiting.
        if cached.is_none()
            && (self.has_few_programs.load(Relaxed)
                || toolchain.is_precompiling.swap(true, Relaxed))
        {
            return None;
        }
        let build = || {
            status(&format!("precompiling <{header}>, once, for"));
            compiler.compile(&job, &self.cache).ok()?.ok()
        };
        known.get_or_init(|| cached.or_else(build)).as_ref()
    }
}

/// Chooses between the errors under two standards. A compiler that does not know the second standard
/// complains only of its flag, and names no source.
fn clearer(sources: &Sources, first: CompileFailure, second: CompileFailure) -> CompileFailure {
    let count =
        |failure: &CompileFailure, text: &[u8]| memmem::find_iter(&failure.said, text).count();
    let mut names = sources.files.keys();
    let names_source = names.any(|name| count(&second, name.as_os_str().as_encoded_bytes()) > 0);
    match names_source && count(&second, b"error") < count(&first, b"error") {
        true => second,
        false => first,
    }
}

/// Some compilers silently make a library from a source that has no entry point.
fn lacks_executable(language: &Language, entry: &CacheEntry) -> bool {
    language.run[0].strip_prefix("{out}/").is_some_and(|name| {
        let path = entry.path.join(OUT_IN_ENTRY).join(name);
        !is_machine_code(&path) && !first_bytes(&path).starts_with(b"#!")
    })
}

fn hello(language: &Arc<Language>) -> Option<Sources> {
    let text = language.hello.clone()?.into_bytes();
    Some(Sources::of_text(Path::new(""), text, language.clone()))
}

fn broken(language: &Language, said: &[u8]) -> Error {
    Error::Judge(format!(
        "the {} toolchain cannot compile even a correct program; run `judge doctor`. It says:\n{}",
        language.title,
        escape_lines(said)
    ))
}
