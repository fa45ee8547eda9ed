//! Runs one language's compiler in the sandbox, and keeps what it makes in the cache.

use std::ffi::OsStr;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use tumble_base::blob::{Blob, memory_file};
use tumble_base::cache::{Cache, CacheEntry, Key};
use tumble_base::cancel::Cancel;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text;
use tumble_base::units::{self, MIB};
use tumble_sandbox::{
    Exit, Measurement, RunLimits, Sandbox, Stop, Streams, Tier, View, cannot_fill_scratch,
};

use super::language::{Language, Languages};
use super::options::Macros;
use super::runnable::Template;
use super::sources::Sources;
use super::template::Values;
use super::toolchain;

const DEFAULT_SECONDS: f64 = 30.0;
const MEMORY_BYTES: u64 = 2048 * MIB;
const OUTPUT_BYTES: u64 = 512 * MIB;
/// Where a compiler writes, within its scratch folder. No source file has this name.
const OUT: &str = ".out";
/// The folders of a cache entry.
pub const SOURCES_IN_ENTRY: &str = "src";
pub const OUT_IN_ENTRY: &str = "out";
pub const WARNINGS_IN_ENTRY: &str = "warnings";
const HEADERS_IN_ENTRY: &str = "headers";

pub struct Compiler {
    pub language: Arc<Language>,
    tools: Vec<(String, PathBuf)>,
    pub view: View,
    sandbox: Sandbox,
    cancel: Cancel,
}

/// One run of the compiler.
#[derive(Clone, Copy)]
pub struct Compilation<'a> {
    pub sources: &'a Sources,
    pub words: &'a [String],
    pub flags: &'a [String],
    pub precompiled: Option<&'a CacheEntry>,
}

/// The cache entry that the compiler filled, or else its error output.
pub type CompileResult = Result<CacheEntry, CompileFailure>;

pub struct CompileFailure {
    pub said: Vec<u8>,
    /// The compiler was stopped at one of its limits.
    pub is_over_limit: bool,
}

impl Compiler {
    pub fn find(
        language: &Arc<Language>,
        languages: &Languages,
        sandbox: Sandbox,
        cancel: Cancel,
    ) -> Result<Self> {
        let (mut tools, mut view) = (Vec::<(String, PathBuf)>::new(), View::default());
        for name in &language.may_use {
            if let Ok(Some(tool)) = toolchain::find(Path::new(name), languages) {
                toolchain::expose(&mut view, &tool, None);
                tools.push((name.clone(), tool));
            }
        }
        for name in language.tools() {
            if tools.iter().any(|tool| tool.0 == name) {
                continue;
            }
            let tool = toolchain::find(Path::new(name), languages)?;
            let tool = tool.ok_or_else(|| not_installed(language, name))?;
            toolchain::expose(&mut view, &tool, Some(language));
            tools.push((name.to_owned(), tool));
        }
        for folder in &language.folders {
            view.expose(folder);
        }
        Ok(Self {
            language: language.clone(),
            tools,
            view,
            sandbox,
            cancel,
        })
    }

    pub fn tools(&self) -> impl Iterator<Item = &PathBuf> {
        self.tools.iter().map(|tool| &tool.1)
    }

    /// Returns the compiler, or the interpreter if the language has no compiler.
    pub fn main_tool(&self) -> Option<&Path> {
        let name = self.language.tools().next()?;
        self.tools
            .iter()
            .find(|tool| tool.0 == name)
            .map(|tool| &*tool.1)
    }

    pub fn template(&self, words: &[String], values: Values, macros: &Macros) -> Template {
        let mut environment = toolchain::environment(self.tools());
        macros.apply_to_environment(&mut environment);
        let tool = self
            .tools
            .iter()
            .find(|tool| Some(&tool.0) == words.first());
        Template {
            language: self.language.clone(),
            tool: tool.map(|tool| tool.1.clone()),
            words: words.iter().map(|word| macros.word(word)).collect(),
            values,
            environment,
        }
    }

    /// Returns the cached build, unless a source, flag, tool or system header has changed since.
    pub fn cached(&self, job: &Compilation, cache: &Cache) -> Option<CacheEntry> {
        let key = self.key(job);
        cache.get(&with_stamps(&key, &cache.note(&key)?))
    }

    /// Extends the key so that it changes when a tool does.
    pub fn stamp(&self, key: Key) -> Key {
        self.tools().fold(key, |key, tool| key.with_stamp_of(tool))
    }

    fn key(&self, job: &Compilation) -> Key {
        let Language {
            environment,
            folders,
            optional_flags,
            ..
        } = &*self.language;
        // The key has the requested flags, since they and the tools determine which flags work.
        let recipe = (
            job.words,
            optional_flags,
            environment,
            folders,
            &job.sources.main,
        );
        let key = Key::default()
            .with(env!("CARGO_PKG_VERSION"))
            .with(format!("{recipe:?}"));
        // An unconfined compiler may have read what a confined one could not.
        let key = key.with([u8::from(self.sandbox.tier == Tier::None)]);
        let key = self
            .stamp(key)
            .with(job.sources.macros.identity().unwrap_or_default());
        let files = job.sources.files.iter();
        files.fold(key, |key, (name, text)| {
            key.with(name.as_os_str().as_bytes()).with(text)
        })
    }

    pub fn compile(&self, job: &Compilation, cache: &Cache) -> Result<CompileResult> {
        let mut view = self.view.clone();
        let mut flags: Vec<PathBuf> = job.flags.iter().map(PathBuf::from).collect();
        let mut headers = Vec::new();
        if let Some(entry) = job.precompiled {
            view.expose(&entry.path);
            flags.extend(["-I".into(), entry.path.join(OUT_IN_ENTRY)]);
            headers = fs::read(entry.path.join(HEADERS_IN_ENTRY)).unwrap_or_default();
        }
        let jail = self.sandbox.jail(view);
        let mut lease = jail.enter(2 * OUTPUT_BYTES)?;
        let scratch = lease.scratch();
        let preparing = || "cannot give the compiler its files";
        write_sources(job.sources, &scratch).map_err(cannot_fill_scratch)?;
        let header = self
            .language
            .precompiled_header
            .as_deref()
            .unwrap_or_default();
        let deepest = Path::new(OUT).join(Path::new(header).parent().unwrap_or(Path::new("")));
        fs::create_dir_all(scratch.join(deepest)).map_err(cannot_fill_scratch)?;

        let mut said = Vec::new();
        if !job.words.is_empty() {
            let values = (Values::default().with("out", OUT).with_all("flags", flags))
                .with_all("sources", job.sources.compiled().map(as_argument))
                .with_all("main", job.sources.main.as_deref().map(as_argument));
            let macros = &job.sources.macros;
            let mut command = self
                .template(job.words, values, macros)
                .command(MEMORY_BYTES);
            command.arguments.extend(macros.flags(&self.language));
            let input = Blob::default().to_sealed_file().or_judge(preparing)?;
            let output = memory_file().or_judge(preparing)?;
            let streams = Streams {
                input: input.as_fd(),
                output: output.as_fd(),
            };
            let run = lease.run(&command, self.limits(), streams, &self.cancel.as_fn())?;
            let printed = Blob::of_file(output).unwrap_or_default();
            said = [printed.head_and_tail(), run.stderr.head_and_tail()].concat();
            if run.stop.is_some() || run.exit != Exit::Code(0) {
                return self.failure(&run, said).map(Err);
            }
        }

        let products: Vec<_> = Blob::all_untrusted(&scratch.join(OUT))
            .collect::<io::Result<_>>()
            .or_judge(|| "cannot read what the compiler made")?;
        headers.extend(system_headers(&products));
        let key = self.key(job);
        let entry = cache.put(&with_stamps(&key, &headers), |folder| {
            write_sources(job.sources, &folder.join(SOURCES_IN_ENTRY))?;
            fs::write(folder.join(HEADERS_IN_ENTRY), &headers)?;
            fs::write(folder.join(WARNINGS_IN_ENTRY), &said)?;
            copy_products(&products, &folder.join(OUT_IN_ENTRY))?;
            Ok(job.sources.files.len() + products.len() + 2)
        })?;
        cache.set_note(&key, &headers)?;
        Ok(Ok(entry))
    }

    fn limits(&self) -> RunLimits {
        let seconds = self.language.compile_time_limit.unwrap_or(DEFAULT_SECONDS);
        let cpu = Duration::from_secs_f64(seconds);
        RunLimits {
            cpu,
            wall: 2 * cpu,
            memory_bytes: MEMORY_BYTES,
            stack_bytes: 64 * MIB,
            output_bytes: OUTPUT_BYTES,
            tasks: 1024,
            trusts_children: true,
        }
    }

    fn failure(&self, run: &Measurement, said: Vec<u8>) -> Result<CompileFailure> {
        let says = |words: &str| memchr::memmem::find(&said, words.as_bytes()).is_some();
        let disk_is_full = says("No space left on device");
        // When the assembler is killed at the file size limit, GCC reports an internal error.
        let too_large = says("File size limit exceeded signal").then_some(Stop::Output);
        let excess = match run.stop.or(too_large) {
            Some(Stop::Cpu | Stop::Wall) => format!("took over {}", units::time(self.limits().cpu)),
            Some(Stop::Memory) => format!("used over {}", units::size(MEMORY_BYTES)),
            Some(Stop::Tasks) => "started too many processes".into(),
            Some(_) => format!("wrote over {}", units::size(OUTPUT_BYTES)),
            None if disk_is_full || run.exit == Exit::Signal(libc::SIGKILL) => {
                return Err(Error::Judge(format!(
                    "the compiler was killed or ran out of disk; free some memory or room\n{}",
                    text::escape_lines(said)
                )));
            }
            None => {
                return Ok(CompileFailure {
                    said,
                    is_over_limit: false,
                });
            }
        };
        Ok(CompileFailure {
            said: [format!("compiling {excess}\n").into_bytes(), said].concat(),
            is_over_limit: true,
        })
    }
}

fn not_installed(language: &Language, tool: &str) -> Error {
    let what = if language.install.is_empty() {
        tool
    } else {
        &language.install
    };
    let title = &language.title;
    Error::Judge(text::escape(format!(
        "{title} needs `{tool}`, which is not in PATH; install {what}"
    )))
}

fn with_stamps(key: &Key, headers: &[u8]) -> Key {
    let paths = headers.split(|byte| *byte == b'\n').map(OsStr::from_bytes);
    paths.fold(key.clone(), |key, path| key.with_stamp_of(Path::new(path)))
}

/// Prefixes `./` where a tool could take the name for an option or a file of options.
pub(super) fn as_argument(path: &Path) -> PathBuf {
    match path.as_os_str().as_bytes().first() {
        Some(first) if first.is_ascii_punctuation() => Path::new(".").join(path),
        _ => path.to_owned(),
    }
}

pub(super) fn write_sources(sources: &Sources, folder: &Path) -> io::Result<()> {
    for (name, text) in &sources.files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    Ok(())
}

fn copy_products(products: &[(PathBuf, Blob)], destination: &Path) -> io::Result<()> {
    fs::create_dir(destination)?;
    for (name, product) in products {
        let path = destination.join(name);
        fs::create_dir_all(path.parent().unwrap_or(destination))?;
        product.write_to(fs::File::create(&path)?)?;
        fs::set_permissions(path, fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

/// Lists the absolute paths in the `.d` files that `-MD` writes, one on each line.
fn system_headers(products: &[(PathBuf, Blob)]) -> Vec<u8> {
    let mut list = Vec::new();
    for (_, rules) in products
        .iter()
        .filter(|(name, _)| name.extension() == Some("d".as_ref()))
    {
        let rules = rules.read(0, 4 << 20).unwrap_or_default();
        // A blank within a name is escaped; NUL stands in for it while the names are split.
        let rules = super::runnable::replace(&rules, "\\ ", "\0");
        for name in rules
            .split(u8::is_ascii_whitespace)
            .filter(|name| name.starts_with(b"/"))
        {
            list.extend(
                name.iter()
                    .map(|byte| if *byte == 0 { b' ' } else { *byte }),
            );
            list.push(b'\n');
        }
    }
    list
}
