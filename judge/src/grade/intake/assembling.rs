//! Tells the programs among some source files, and gathers what each needs.

use std::collections::BTreeMap;

use memchr::memmem;

use super::files::File;
use super::folding::stem;
use crate::blob::Data;
use crate::error::{Error, Result};
use crate::program::Language;
use crate::store::Key;
use crate::text::escape;
use crate::units::{self, MIB};

const MOST_BYTES: u64 = 8 * MIB;

/// One program, as it will be compiled.
#[derive(Clone)]
pub struct Work {
    /// Its place in the download.
    pub path: String,
    pub language: String,
    /// The file that it starts in, unless it has several sources and is given as a folder.
    pub only_source: Option<String>,
    pub files: BTreeMap<String, Vec<u8>>,
}

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: &'a File,
    pub language: &'a Language,
}

impl Work {
    /// The same for the same text under the same names.
    pub fn key(&self) -> String {
        let add = |key: Key, (name, text)| key.with(name).with(text);
        let start = Key::default().with(&self.language);
        self.files.iter().fold(start, add).name()
    }

    pub fn has_same_text(&self, other: &Self) -> bool {
        self.language == other.language && self.files.values().eq(other.files.values())
    }
}

impl Source<'_> {
    pub fn base_name(&self) -> &str {
        base_name(self.file)
    }

    /// Any file of a scripting language can be run; a compiled one needs its `main`.
    pub fn can_start(&self) -> bool {
        self.is_script() || read(self.file).map_or(true, |text| defines_main(&text))
    }

    pub fn is_script(&self) -> bool {
        self.language.run.iter().any(|word| word.contains("{main}"))
    }

    /// Whether its text names the other file, as an import or a class would.
    pub fn uses(&self, other: &Self) -> bool {
        read(self.file).is_ok_and(|text| mentions(&text, stem(other.base_name())))
    }
}

/// `parts` are in the program for certain; `spares` and `headers` only if its text names them.
pub fn assemble(
    start: Source,
    parts: &[&File],
    spares: &[&File],
    headers: &[&File],
) -> Result<Work> {
    let mut waiting: Vec<(&File, &str)> = (spares.iter().map(|f| (*f, stem(base_name(f)))))
        .chain(headers.iter().map(|file| (*file, base_name(file))))
        .collect();
    let mut pending: Vec<&File> = parts.iter().copied().chain([start.file]).collect();
    let (mut taken, mut bytes) = (Vec::new(), 0);
    while let Some(file) = pending.pop() {
        let text = read(file)?;
        bytes += text.len() as u64;
        if bytes > MOST_BYTES {
            return Err(too_large(start.file));
        }
        let named = waiting.extract_if(.., |(_, word)| mentions(&text, word));
        pending.extend(named.map(|(file, _)| file));
        taken.push((file, text));
    }

    let is_source = |file: &&File| start.language.is_source(file.name.as_ref());
    let is_alone = taken
        .iter()
        .map(|(file, _)| *file)
        .filter(is_source)
        .count()
        == 1;
    let words = || start.language.compile.iter().chain(&start.language.run);
    let needs_main = !is_alone && words().any(|word| word.contains("{main}"));
    // What lies outside the folder that it starts in is put within, where a compiler looks.
    let folder = start
        .file
        .name
        .strip_suffix(start.base_name())
        .unwrap_or("");
    let place = |file: &File| {
        let name = file.name.strip_prefix(folder).unwrap_or(base_name(file));
        match needs_main && std::ptr::eq(file, start.file) {
            true => format!("main{}", &name[stem(name).len()..]),
            false => name.to_owned(),
        }
    };
    Ok(Work {
        path: start.file.shown.clone(),
        language: start.language.name.clone(),
        only_source: is_alone.then(|| place(start.file)),
        // The start was taken first, and must win any clash of names.
        files: (taken.into_iter().rev())
            .map(|(file, text)| (place(file), text))
            .collect(),
    })
}

fn base_name(file: &File) -> &str {
    file.name.rsplit('/').next().unwrap_or_default()
}

fn read(file: &File) -> Result<Vec<u8>> {
    let name = escape(&file.name);
    // Opening a pipe would wait for ever.
    match file.path.metadata() {
        Ok(status) if status.len() > MOST_BYTES => return Err(too_large(file)),
        Ok(status) if status.is_file() => {}
        _ => return Err(Error::Usage(format!("{name} is not a plain file"))),
    }
    let unreadable = |error| Error::Judge(format!("{error}"));
    let text = Data::File(file.path.clone())
        .read_clean(MOST_BYTES)
        .map_err(unreadable)?;
    if text.starts_with(b"\x7fELF") {
        return Err(Error::Usage(format!(
            "{name} is a compiled program, not its source"
        )));
    }
    Ok(text)
}

fn too_large(file: &File) -> Error {
    Error::Usage(format!(
        "{} is too large: a program's sources may come to {}",
        escape(&file.name),
        units::size(MOST_BYTES)
    ))
}

/// The text after each place where `word` stands alone.
fn after_each<'a>(text: &'a [u8], word: &'a str) -> impl Iterator<Item = &'a [u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    memmem::find_iter(text, word).filter_map(move |at| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let is_alone =
            !before.last().is_some_and(is_letter) && !after.first().is_some_and(is_letter);
        is_alone.then_some(after)
    })
}

fn mentions(text: &[u8], word: &str) -> bool {
    !word.is_empty() && after_each(text, word).next().is_some()
}

fn defines_main(text: &[u8]) -> bool {
    after_each(text, "main").any(|rest| rest.trim_ascii_start().starts_with(b"("))
}
