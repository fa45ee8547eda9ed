//! Finds the files that make up a program, starting from a source file or a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tumble_base::blob::Data;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::escape_path;
use walkdir::WalkDir;

use super::headers::natural_place;
use super::language::{Language, Languages};
use super::options::BuildOptions;
use super::scan::inclusions;
use super::sources::{MOST_BYTES, MOST_FILES, Sources, is_entry_point, too_large};

impl Sources {
    /// Reads a source file and the files that it needs. Without `options`, those are only the headers in
    /// or below its folder.
    pub fn of_file(
        path: &Path,
        language: Arc<Language>,
        options: Option<&BuildOptions>,
    ) -> Result<Self> {
        let text = Data::File(path.to_owned()).read_clean(MOST_BYTES)?;
        let mut sources = Self::of_text(path, text, language);
        let files = Vec::from_iter(sources.main.clone().map(|main| (main, path.to_owned())));
        match options {
            Some(options) => sources.apply(files, options)?,
            None if sources.language.headers.is_empty() => {}
            None => sources.add_headers(files, None)?,
        }
        Ok(sources)
    }

    /// `files` has the name of each source, and its path on disk.
    pub fn apply(
        &mut self,
        mut files: Vec<(PathBuf, PathBuf)>,
        options: &BuildOptions,
    ) -> Result<()> {
        files.retain(|file| self.files.contains_key(&file.0));
        self.macros = options.macros.clone();
        self.own_path = files.first().map(|file| file.1.clone());
        match self.language.package_code() {
            "python2" | "python3" => self.add_modules(files, options),
            _ if self.language.headers.is_empty() => Ok(()),
            _ => self.add_headers(files, Some(options)),
        }
    }

    pub fn of_folder(
        folder: &Path,
        chosen: Option<&Arc<Language>>,
        languages: &Languages,
    ) -> Result<Self> {
        let name = escape_path(folder);
        let mut files = Vec::new();
        let entries = WalkDir::new(folder).min_depth(1).into_iter();
        for entry in entries.filter_entry(|e| !e.is_hidden() && e.file_name() != "__MACOSX") {
            let entry = entry.or_usage(|| format!("cannot list {name}"))?;
            // A link could lead to anything, so only real files count.
            if entry.file_type().is_file() {
                files.push((
                    entry.relative_path().to_owned(),
                    Data::File(entry.into_path()),
                ));
            }
            if files.len() > MOST_FILES {
                return Err(too_large(folder));
            }
        }
        Self::of_files(folder, &files, chosen, languages)
    }

    /// Takes the sources and headers among a folder's files, and so never its tests.
    pub fn of_files(
        folder: &Path,
        files: &[(PathBuf, Data)],
        chosen: Option<&Arc<Language>>,
        languages: &Languages,
    ) -> Result<Self> {
        let mut found: Vec<_> = files
            .iter()
            .filter_map(|f| languages.for_file(&f.0))
            .filter(|language| !language.unlisted)
            .collect();
        found.sort_by_key(|language| &language.name);
        found.dedup_by_key(|language| &language.name);
        let complaint = |what: String| Error::Usage(format!("{} {what}", escape_path(folder)));
        let language = match (chosen, &found[..]) {
            (Some(language), _) | (None, &[language]) => language,
            (None, []) => return Err(complaint("holds no source file in a known language".into())),
            (None, several) => {
                let names: Vec<&str> = several.iter().map(|l| l.name.as_str()).collect();
                return Err(complaint(format!(
                    "holds several languages ({}); name one file, or choose with --language",
                    names.join(", ")
                )));
            }
        };
        let mut sources = Self::new(language.clone());
        for (name, data) in files {
            if language.is_source(name) || language.is_header(name) {
                sources.take(name, data)?;
                sources.check_size(folder)?;
            }
        }
        // A source that another includes would otherwise be compiled twice.
        let included = sources.files.iter().flat_map(|(name, text)| {
            let places = inclusions(text)
                .into_iter()
                .filter_map(|inner| natural_place(&inner, name));
            places.filter(move |inner| inner != name)
        });
        sources.data = included
            .filter(|name| language.is_source(name) && sources.files.contains_key(name))
            .collect();
        let count = sources.compiled().count();
        if count == 0 {
            return Err(complaint(format!("holds no {} file", language.title)));
        }
        let main = sources
            .compiled()
            .find(|path| count == 1 || is_entry_point(path));
        sources.main = main.map(Path::to_owned);
        Ok(sources)
    }

    pub fn requiring_entry_point(self, folder: &Path) -> Result<Self> {
        let mut words = self.language.compile.iter().chain(&self.language.run);
        if self.main.is_some() || !words.any(|word| word.contains("{main}")) {
            return Ok(self);
        }
        Err(Error::Usage(format!(
            "{} holds {} {} files; rename the one with the entry point to `main`, or judge one file",
            escape_path(folder),
            self.compiled().count(),
            self.language.title
        )))
    }
}
