//! A program's source files. A compiler sees these copies and nothing else of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use tumble_base::blob::Data;
use tumble_base::error::{Error, Result};
use tumble_base::text::{self, escape_path};
use tumble_base::units::{self, MIB};

use super::java;
use super::language::Language;
use super::options::Macros;
use super::scan::starts_by_including;
use super::windows::with_portable_formats;

pub const MOST_BYTES: u64 = 64 * MIB;
pub const MOST_FILES: usize = 2000;

#[derive(Clone)]
pub struct Sources {
    pub language: Arc<Language>,
    /// Cleaned text, by the relative path that the compiler sees.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The files that are not given to the compiler, other than headers.
    pub data: BTreeSet<PathBuf>,
    /// The file that holds the entry point, if it is known.
    pub main: Option<PathBuf>,
    /// The Java class to start, if any has a `main` method.
    pub class: Option<String>,
    /// The user's name for the `main` file, if it has been renamed.
    pub original_name: Option<PathBuf>,
    /// The paths, on the user's disk, at which headers and modules were looked for.
    pub origins: Vec<PathBuf>,
    /// The user's path for each header whose copy has another name.
    pub shown_names: Vec<(PathBuf, PathBuf)>,
    pub macros: Macros,
    /// The path of a source on disk, unless the program is a submission.
    pub own_path: Option<PathBuf>,
    /// The encoding that was assumed for files that are not UTF-8.
    pub assumed_encoding: Option<&'static Encoding>,
    /// The original bytes of the files that were converted to UTF-8.
    pub as_saved: BTreeMap<PathBuf, Vec<u8>>,
}

impl Sources {
    pub fn of_text(name: &Path, text: Vec<u8>, language: Arc<Language>) -> Self {
        let mut sources = Self::new(language);
        let main = sources.add(name, text, true);
        sources.original_name = name
            .file_name()
            .filter(|own| *own != main)
            .map(PathBuf::from);
        sources.main = Some(main);
        sources
    }

    /// Adds files that come with the problem. They replace any files with the same names.
    pub fn include(&mut self, files: &[(PathBuf, Data)], program: &Path) -> Result<()> {
        for (name, data) in files {
            self.files.remove(name);
            self.as_saved.remove(name);
            self.take(name, data)?;
            self.check_size(program)?;
        }
        Ok(())
    }

    pub fn take(&mut self, name: &Path, data: &Data) -> Result<()> {
        if self.language.is_source(name) {
            self.add(name, data.read_clean(MOST_BYTES)?, false);
        } else if self.language.is_header(name) {
            let text = data.read_clean(MOST_BYTES)?;
            let converted = self.convert(&text);
            self.insert(name.to_owned(), text, converted);
        } else {
            let text = data
                .read_clean(MOST_BYTES)
                .ok()
                .filter(|text| text.starts_with(b"#!"));
            let bytes = match text {
                Some(script) => script,
                None => data.read_whole(MOST_BYTES)?,
            };
            self.data.insert(name.to_owned());
            self.files.insert(name.to_owned(), bytes);
        }
        Ok(())
    }

    /// Adds a header or module, which the compiler reads only when a source names it.
    pub fn add_reached(&mut self, name: PathBuf, text: Vec<u8>) {
        if !self.language.is_header(&name) {
            self.data.insert(name.clone());
        }
        let converted = self.convert(&text);
        self.insert(name, text, converted);
    }

    /// Converts the text to UTF-8. Returns `None` if it is UTF-8 already or declares its own
    /// encoding.
    pub fn convert(&mut self, text: &[u8]) -> Option<Vec<u8>> {
        let decoded = text::decode(text)
            .ok()
            .filter(|_| !(self.language.needs_utf8 && names_encoding(text)))?;
        self.assumed_encoding = Some(decoded.guessed?);
        Some(decoded.text.into_bytes())
    }

    pub fn insert(&mut self, name: PathBuf, text: Vec<u8>, converted: Option<Vec<u8>>) {
        let Some(converted) = converted else {
            return drop(self.files.insert(name, text));
        };
        self.as_saved.insert(name.clone(), text);
        self.files.insert(name, converted);
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        for texts in [&mut self.files, &mut self.as_saved] {
            if let Some(text) = texts.remove(from) {
                texts.insert(to.to_owned(), text);
            }
        }
    }

    /// A source that mentions `WIN32` or `WIN64` is assumed to handle both systems.
    pub fn uses_windows_format(&self) -> bool {
        let has = |text: &[u8], word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
        let mut texts = self.compiled().map(|name| &self.files[name]);
        texts.any(|text| {
            with_portable_formats(text).is_some() && !has(text, "WIN32") && !has(text, "WIN64")
        })
    }

    /// The program must include the header first, so that no macro can change its meaning.
    pub(super) fn can_use_precompiled_header(&self) -> bool {
        let header = self.language.precompiled_header.as_ref();
        header.is_some_and(|header| {
            self.compiled()
                .all(|file| starts_by_including(&self.files[file], header))
        })
    }

    pub fn bytes(&self) -> u64 {
        self.files.values().map(|text| text.len() as u64).sum()
    }

    pub fn new(language: Arc<Language>) -> Self {
        Self {
            language,
            files: BTreeMap::new(),
            data: BTreeSet::new(),
            main: None,
            class: None,
            original_name: None,
            origins: Vec::new(),
            shown_names: Vec::new(),
            macros: Macros::default(),
            own_path: None,
            assumed_encoding: None,
            as_saved: BTreeMap::new(),
        }
    }

    /// Adds a source file under a name that its compiler accepts.
    fn add(&mut self, name: &Path, text: Vec<u8>, is_alone: bool) -> PathBuf {
        let converted = self.convert(&text);
        let mut path = if is_alone {
            self.name_when_alone(name)
        } else {
            name.to_owned()
        };
        if self.needs_class() {
            let outline = java::outline(converted.as_ref().unwrap_or(&text));
            let public = outline.public_type.as_deref();
            let is_named = |class: &&String, name: &str| class.rsplit('.').next() == Some(name);
            let best = (["Main"].into_iter().chain(public))
                .find_map(|name| {
                    outline
                        .main_classes
                        .iter()
                        .find(|class| is_named(class, name))
                })
                .or(outline.main_classes.first());
            if self.class.is_none() || best.is_some_and(|best| is_named(&best, "Main")) {
                self.class = best.cloned();
            }
            // An invented file name could clash with a driver's, so the first type's name is used.
            // An unnamed class takes its name from its file.
            let is_main = best.is_some_and(|best| is_named(&best, "Main"));
            let first = outline
                .first_type
                .as_deref()
                .filter(|_| is_alone && !is_main);
            match public
                .or(first)
                .filter(|name| name.len() < 200 && name.chars().any(char::is_alphabetic))
            {
                Some(public) => path.set_file_name(format!("{public}.java")),
                None if is_alone => path.set_file_name("Main.java"),
                None => {}
            }
        }
        if self.files.contains_key(&path) {
            // Two files declare one public class. The compiler will say so.
            path = Path::new(&self.files.len().to_string()).join(path);
        }
        self.insert(path.clone(), text, converted);
        path
    }

    /// Keeps the file's own name, which compilers' messages show, unless it might confuse a tool.
    fn name_when_alone(&self, path: &Path) -> PathBuf {
        if let Some(fixed) = &self.language.file_name {
            return fixed.into();
        }
        let name = path.file_name().and_then(OsStr::to_str).unwrap_or_default();
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "._-+".contains(c));
        let mut extensions = self.language.source_extensions().peekable();
        let usual = extensions.peek().copied().unwrap_or("txt");
        match extensions.find(|known| path.extension() == Some(OsStr::new(known))) {
            Some(_) if is_plain => name.into(),
            own => format!("main.{}", own.unwrap_or(usual)).into(),
        }
    }

    pub fn needs_class(&self) -> bool {
        self.language
            .run
            .iter()
            .any(|word| word.contains("{class}"))
    }

    /// Lists the files to give to the compiler, which are all but headers and data.
    pub fn compiled(&self) -> impl Iterator<Item = &Path> {
        let paths = self.files.keys().map(PathBuf::as_path);
        paths.filter(|path| !self.language.is_header(path) && !self.data.contains(*path))
    }

    pub fn check_size(&self, program: &Path) -> Result<()> {
        match self.bytes() > MOST_BYTES || self.files.len() > MOST_FILES {
            true => Err(too_large(program)),
            false => Ok(()),
        }
    }
}

/// Whether one of the first two lines is a comment that declares an encoding, as in Python.
fn names_encoding(text: &[u8]) -> bool {
    let names_it = |line: &[u8]| {
        let says = |words: &[u8]| memchr::memmem::find(line, words).is_some();
        line.trim_ascii_start().starts_with(b"#") && (says(b"coding:") || says(b"coding="))
    };
    text.split(|byte| *byte == b'\n').take(2).any(names_it)
}

pub fn is_entry_point(path: &Path) -> bool {
    let stem = path.with_extension("");
    ["main", "__main__", "src/main"]
        .iter()
        .any(|start| stem.as_os_str().eq_ignore_ascii_case(start))
}

pub fn too_large(program: &Path) -> Error {
    Error::Usage(format!(
        "{} is too large for one program: the limits are {} and {}",
        escape_path(program),
        units::count(MOST_FILES, "file"),
        units::size(MOST_BYTES)
    ))
}
