//! A program that comes with a problem.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tumble_base::blob::{Cleaning, Data};
use tumble_base::error::{Error, Result};
use tumble_base::text::{escape_path, quote};

use super::includes::{Files, Includes};
use super::language::{Language, Languages};
use super::options::BuildOptions;
use super::sources::Sources;
use super::{command, toolchain};

/// The language of programs that bring their own way to be built and run.
pub const SCRIPT: &str = "script";
/// How much of a source is searched for the libraries that it imports.
const SEARCHED_BYTES: usize = 1 << 16;

#[derive(Debug, Clone, Default)]
pub struct Bundle {
    /// The program's path within the problem's folder.
    pub path: PathBuf,
    /// One file with an empty name, or a folder's files by their paths within it.
    pub files: Files,
    /// Headers and the like that the package keeps elsewhere.
    pub shared: Files,
    /// What the problem adds to every solution.
    pub includes: Includes,
    /// A language name that overrides the files' extensions.
    pub language: Option<String>,
    /// The file or class to start.
    pub entry: Option<String>,
    /// A setter's program may have `build` and `run` scripts; a submission may not.
    pub may_have_scripts: bool,
    /// ICPC's tools run Python with PyPy, so authors' expectations assume it.
    pub prefers_pypy: bool,
}

impl Bundle {
    pub(super) fn sources(
        &self,
        languages: &Languages,
        has_pypy: bool,
        options: Option<&BuildOptions>,
    ) -> Result<Sources> {
        let chosen = self.language.as_ref().map(|name| {
            let unknown = |_| Error::Usage(format!("its language, {}, is unknown", quote(name)));
            languages.named(name).map_err(unknown)
        });
        let chosen = chosen.transpose()?;
        let has = |script: &str| self.files.iter().any(|file| file.0 == Path::new(script));
        let mut sources = match &self.files[..] {
            _ if self
                .path
                .extension()
                .is_some_and(|ending| ending == "disabled") =>
            {
                return Err(Error::Usage("it is disabled".into()));
            }
            [] => return Err(Error::Usage("the package lacks that file".into())),
            _ if self.may_have_scripts && (has("build") || has("run")) => {
                self.script(&self.files, languages)?
            }
            [(name, data)] if name.as_os_str().is_empty() => {
                match (chosen.or(languages.for_file(&self.path)), data) {
                    (Some(language), Data::File(file)) => {
                        Sources::of_file(file, language.clone(), options)?
                    }
                    (Some(language), Data::Memory(text)) => Sources::of_text(
                        &self.path,
                        tumble_base::text::clean(text.to_vec()),
                        language.clone(),
                    ),
                    (None, _) => self.lone_script(data, languages)?,
                }
            }
            _ => self.folder(chosen, languages, options)?,
        };
        sources.include(&self.shared, &self.path)?;
        if sources.language.name == "python" {
            sources.language = languages
                .named(self.kind_of_python(&sources, has_pypy))?
                .clone();
        }
        if let Some(included) = self.includes.of(&sources.language) {
            sources.complete(included, &self.path)?;
        }
        Ok(sources)
    }

    fn folder(
        &self,
        chosen: Option<&Arc<Language>>,
        languages: &Languages,
        options: Option<&BuildOptions>,
    ) -> Result<Sources> {
        let mut sources = Sources::of_files(&self.path, &self.files, chosen, languages)?;
        if let Some(options) = options {
            let on_disk = self.files.iter().filter_map(|(name, data)| match data {
                Data::File(path) => Some((name.clone(), path.clone())),
                Data::Memory(_) => None,
            });
            sources.apply(on_disk.collect(), options)?;
        }
        let language = sources.language.clone();
        let is_data =
            |file: &&(PathBuf, Data)| !language.is_source(&file.0) && !language.is_header(&file.0);
        let data: Files = self.files.iter().filter(is_data).cloned().collect();
        sources.include(&data, &self.path)?;
        match &self.entry {
            Some(class) if sources.needs_class() => sources.class = Some(class.clone()),
            Some(file) if sources.files.contains_key(Path::new(file)) => {
                sources.main = Some(file.into())
            }
            // problemtools also starts the first file.
            _ if sources.main.is_none() => {
                let first = sources.compiled().next().map(Path::to_owned);
                sources.main = first;
            }
            _ => {}
        }
        Ok(sources)
    }

    fn script(&self, files: &Files, languages: &Languages) -> Result<Sources> {
        let mut sources = Sources::new(languages.named(SCRIPT)?.clone());
        sources.include(files, &self.path).map(|()| sources)
    }

    fn lone_script(&self, data: &Data, languages: &Languages) -> Result<Sources> {
        let start = data.open(Cleaning::Full)?.read(0, 256).unwrap_or_default();
        match command::interpreter_in(&start) {
            Some((interpreter, _)) if toolchain::find(&interpreter, languages)?.is_none() => {
                Err(Error::Usage(format!(
                    "it needs {}, which is not installed",
                    escape_path(interpreter)
                )))
            }
            None if self.path.extension().is_none_or(|ending| ending != "sh") => {
                Err(Error::Usage("its language is unknown".into()))
            }
            _ => self.script(&vec![("run".into(), data.clone())], languages),
        }
    }

    fn kind_of_python(&self, sources: &Sources, has_pypy: bool) -> &'static str {
        let mentions = |text: &[u8], word: &str| {
            memchr::memmem::find(&text[..text.len().min(SEARCHED_BYTES)], word.as_bytes()).is_some()
        };
        let main = sources
            .main
            .as_ref()
            .and_then(|main| sources.files.get(main));
        let first_line = main.and_then(|text| text.split(|byte| *byte == b'\n').next());
        let needs_cpython = || sources.files.values().any(|text| mentions(text, "numpy"));
        match first_line {
            Some(line)
                if line.starts_with(b"#!")
                    && (mentions(line, "python2") || mentions(line, "pypy2")) =>
            {
                "python2"
            }
            _ if self.prefers_pypy && has_pypy && !needs_cpython() => "pypy",
            _ => "python",
        }
    }
}
