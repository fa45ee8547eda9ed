//! The language definitions, which are the built-in table merged with the user's config file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::Table;
use tumble_base::blob::Data;
use tumble_base::error::{Context, Error, Result, suggestion};
use tumble_base::text::{escape, escape_path, quote};
use tumble_base::toml_file;

use super::template;

/// A sanitizer may use this much memory beyond the limit for its bookkeeping.
const SANITIZER_MIB: u32 = 1024;
const BUILT_IN: &str = include_str!("languages.toml");

/// The keys are explained in `docs/languages.md`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    like: Option<String>,
    pub title: String,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub file_name: Option<String>,
    pub needs_utf8: bool,
    pub compile: Vec<String>,
    pub optional_flags: Vec<String>,
    pub fallback_flags: Vec<String>,
    pub sanitize_flags: Vec<String>,
    // Debugging has no part in a verdict, and so none in a stored result's key.
    #[serde(skip_serializing)]
    pub debug_flags: Vec<String>,
    #[serde(skip_serializing)]
    pub debug: Option<String>,
    pub precompiled_header: Option<String>,
    pub compile_time_limit: Option<f64>,
    pub run: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub memory_overhead: u32,
    pub out_of_memory: Vec<String>,
    pub toolchain_parts: Vec<String>,
    pub folders: Vec<PathBuf>,
    /// Other programs that the toolchain may call, if they are installed.
    pub may_use: Vec<String>,
    /// The language is mainly for packages, so `list` and `doctor` leave it out.
    pub unlisted: bool,
    pub install: String,
    pub hello: Option<String>,
    /// The extensions of the language that this one is `like`, if it has none of its own.
    #[serde(skip)]
    inherited_extensions: Vec<String>,
    #[serde(skip)]
    pub is_sanitized: bool,
    #[serde(skip)]
    pub(super) is_instrumented: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config<L> {
    #[serde(default = "BTreeMap::new")]
    language: BTreeMap<String, L>,
    #[serde(default)]
    locate: BTreeMap<String, Vec<String>>,
}

pub struct Languages {
    /// The user's languages come first, so that they take priority for an extension.
    all: Vec<Arc<Language>>,
    locate: BTreeMap<String, Vec<String>>,
}

impl Language {
    pub fn source_extensions(&self) -> impl Iterator<Item = &str> {
        let all = self.extensions.iter().chain(&self.inherited_extensions);
        all.map(String::as_str)
    }

    pub fn is_source(&self, path: &Path) -> bool {
        has_extension(path, self.source_extensions())
    }

    pub fn is_header(&self, path: &Path) -> bool {
        has_extension(path, self.headers.iter().map(String::as_str))
    }

    /// Returns the language's code in ICPC packages.
    pub fn package_code(&self) -> &str {
        match self.source_extensions().next() {
            Some("py2") => "python2",
            Some("py") => "python3",
            Some("rs") => "rust",
            Some("kt") => "kotlin",
            Some("js") => "javascript",
            Some("cs") => "csharp",
            Some("pas") => "pascal",
            Some("rb") => "ruby",
            Some("hs") => "haskell",
            Some("ml") => "ocaml",
            Some(same @ ("c" | "cpp" | "java" | "go")) => same,
            _ => &self.name,
        }
    }

    /// Lists the installed programs that the language needs.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        let firsts = [&self.compile, &self.run].map(|command| command.first());
        let tools = firsts.into_iter().flatten().map(String::as_str);
        tools.filter(|word| !word.contains('{'))
    }

    /// Returns the command for a second attempt to compile, if there is one.
    pub(super) fn fallback_command(&self) -> Option<Vec<String>> {
        (!self.fallback_flags.is_empty())
            .then(|| Self::with_flags(&self.compile, &self.fallback_flags))
    }

    /// Adds flags to a command. One such as `--edition=2024` replaces the command's own `--edition=`.
    pub(super) fn with_flags(command: &[String], flags: &[String]) -> Vec<String> {
        let name = |word: &String| word.split_once('=').map(|parts| parts.0.to_owned());
        let is_kept = |word: &&String| {
            name(word).is_none() || flags.iter().all(|flag| name(flag) != name(word))
        };
        command
            .iter()
            .filter(is_kept)
            .chain(flags)
            .cloned()
            .collect()
    }

    /// The same language with its sanitizers on, if it has any.
    pub(crate) fn sanitized(&self) -> Option<Self> {
        let mut language = self.clone();
        language.is_sanitized = true;
        language.title += " sanitizer";
        language.compile.extend_from_slice(&self.sanitize_flags);
        language.optional_flags.retain(|flag| flag != "-static");
        language.precompiled_header = None;
        language.memory_overhead += SANITIZER_MIB;
        let options = [
            (
                "ASAN_OPTIONS",
                "detect_leaks=0:handle_abort=1:handle_sigill=1:quarantine_size_mb=64",
            ),
            ("UBSAN_OPTIONS", "print_stacktrace=1"),
        ];
        for (name, value) in options {
            language
                .environment
                .entry(name.into())
                .or_insert(value.into());
        }
        (!self.sanitize_flags.is_empty()).then_some(language)
    }

    fn check(&self) -> Result<(), String> {
        if self.run.is_empty() {
            return Err("it needs a `run` command, or `like` naming another language".into());
        }
        if (self.compile_time_limit).is_some_and(|limit| !(0.001..=86_400.0).contains(&limit)) {
            return Err("`compile_time_limit` must be from 0.001 to 86400 seconds".into());
        }
        if let Some(missing) = self
            .folders
            .iter()
            .find(|f| !f.is_absolute() || !f.exists())
        {
            let missing = escape_path(missing);
            return Err(format!(
                "`folders` needs absolute paths that exist, unlike {missing}"
            ));
        }
        let words = self.compile.iter().chain(&self.run);
        (words.chain(self.environment.values())).try_for_each(|word| template::check(word))
    }
}

/// Strips the library from an ICPC language code such as `python3numpy`.
pub fn base_of_variant(code: &str) -> &str {
    let mut bases = ["numpy", "gmp", "algs4"]
        .iter()
        .filter_map(|library| code.strip_suffix(library));
    bases.next().unwrap_or(code)
}

fn has_extension<'a>(path: &Path, mut extensions: impl Iterator<Item = &'a str>) -> bool {
    let actual = path.extension().unwrap_or_default();
    extensions.any(|extension| actual.eq_ignore_ascii_case(extension))
}

impl Languages {
    /// `path` is that of the user's config file.
    pub fn load(path: Option<PathBuf>) -> Result<Self> {
        let mut config: Config<Table> = toml_file::parse("languages.toml", BUILT_IN)?;
        let (mut file, mut users_own) = (String::new(), Vec::new());
        if let Some(path) = path {
            file = escape_path(&path);
            let text = toml_file::read(&file, &Data::File(path))?;
            // Read with types first, while mistakes still have a line number.
            toml_file::parse::<Config<Language>>(&file, &text)?;
            let user: Config<Table> = toml_file::parse(&file, &text)?;
            config.locate.extend(user.locate);
            for (name, keys) in user.language {
                if keys.contains_key("extensions") {
                    users_own.push(name.clone());
                }
                overlay(config.language.entry(name).or_default(), keys);
            }
        }
        let mut all = Vec::new();
        for name in config.language.keys() {
            let language = assemble(name, &config.language);
            all.push(Arc::new(
                language.or_usage(|| format!("{file}: language {}", quote(name)))?,
            ));
        }
        all.sort_by_key(|language| !users_own.contains(&language.name));
        let locate = config.locate;
        Ok(Self { all, locate })
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.all
    }

    pub fn listed(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.all.iter().filter(|language| !language.unlisted)
    }

    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        let names = || self.listed().map(|language| language.name.as_str());
        let found = self.all.iter().find(|language| language.name == name);
        found.ok_or_else(|| {
            let known = names().collect::<Vec<_>>().join(", ");
            let (name, advice) = (quote(name), suggestion(name, names()));
            Error::Usage(escape(format!(
                "there is no language {name}; there are {known}{advice}"
            )))
        })
    }

    /// An exact match is tried before a lower-case one, since `.C` is C++ and `.c` is C.
    pub fn for_file(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?.to_str()?;
        [extension.to_owned(), extension.to_lowercase()]
            .iter()
            .find_map(|wanted| self.all.iter().find(|l| l.extensions.contains(wanted)))
    }

    /// The language whose programs this tool runs.
    pub(crate) fn run_by(&self, tool: &Path) -> Option<&Arc<Language>> {
        let runs = |language: &&Arc<Language>| stem(Path::new(&language.run[0])) == stem(tool);
        self.listed().filter(|l| !l.run[0].contains('{')).find(runs)
    }

    pub(crate) fn locate_arguments(&self, tool: &Path) -> Option<&[String]> {
        self.locate.get(stem(tool)).map(Vec::as_slice)
    }
}

/// A tool's name without its version: `python` for `/usr/bin/python3.11`.
pub fn stem(tool: &Path) -> &str {
    let name = tool.file_name().and_then(|name| name.to_str());
    (name.unwrap_or_default()).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// A user who sets a language's flags has chosen its standard too, so the fallback is dropped.
fn overlay(base: &mut Table, keys: Table) {
    if keys.contains_key("compile") || keys.contains_key("optional_flags") {
        base.remove("fallback_flags");
    }
    // Nor may another compiler or runtime suit the debugger.
    if keys.contains_key("compile") || keys.contains_key("run") {
        base.remove("debug");
    }
    base.extend(keys);
}

/// Fills in the keys that a language takes from the one that it is `like`.
fn assemble(name: &str, tables: &BTreeMap<String, Table>) -> Result<Language, String> {
    let (mut keys, mut inherited_extensions) = (tables[name].clone(), Vec::new());
    for _ in 0..tables.len() {
        let Some(toml::Value::String(model)) = keys.remove("like") else {
            let mut language: Language = keys.try_into().map_err(|e| e.message().to_owned())?;
            language.name = name.to_owned();
            if language.extensions.is_empty() {
                language.inherited_extensions = inherited_extensions;
            }
            if language.title.is_empty() {
                language.title = escape(name);
            }
            if cfg!(target_os = "macos") {
                // macOS links nothing statically, and gives a large stack only if the linker asks.
                for flag in language
                    .optional_flags
                    .iter_mut()
                    .filter(|flag| *flag == "-static")
                {
                    *flag = "-Wl,-stack_size,0x20000000".into();
                }
            }
            return language.check().map(|()| language);
        };
        let mut base = (tables.get(&model).cloned())
            .ok_or_else(|| format!("`like` names {}, which is no language", quote(&model)))?;
        let extensions = base
            .remove("extensions")
            .map(toml::Value::try_into::<Vec<String>>);
        inherited_extensions.extend(extensions.into_iter().flatten().flatten());
        base.remove("title");
        base.remove("unlisted");
        overlay(&mut base, keys);
        keys = base;
    }
    Err("`like` leads in a circle".into())
}
