//! Finds the programs among some source files, and gathers the files that each one needs.

use std::collections::{BTreeMap, HashSet};

use memchr::memmem;
use tumble_base::cache::Key;
use tumble_base::error::Result;

use super::files::{LARGEST_PROGRAM, SubmittedFile, stem};
use super::problem_names::{MatchQuality, ProblemMatcher};
use super::source::SourceFile;
use super::spelling::fold;

/// The files of one program, laid out as they will be compiled.
#[derive(Clone)]
pub struct SourceBundle {
    /// This is the entry file's path in the download.
    pub path: String,
    pub language: String,
    /// This is the key in `files` of the entry file, which has `main` or is run first.
    pub start: String,
    /// The entry file is the only source, and any headers are in or below its folder.
    pub is_single: bool,
    /// Another file, which is not part of this program, may be the one that was meant.
    pub has_other_version: bool,
    pub files: BTreeMap<String, Vec<u8>>,
}

/// An entry file, and the other sources that certainly belong to its program.
pub(crate) struct Candidate<'a> {
    pub start: &'a SourceFile<'a>,
    parts: Vec<&'a SourceFile<'a>>,
}

impl SourceBundle {
    /// Hashes the language, the entry file's name, and the name and text of each file.
    pub(crate) fn key(&self) -> String {
        let add = |key: Key, (name, text)| key.with(name).with(text);
        let start = Key::default().with(&self.language).with(&self.start);
        self.files.iter().fold(start, add).name()
    }

    pub(crate) fn has_same_text(&self, other: &Self) -> bool {
        self.language == other.language && self.files.values().eq(other.files.values())
    }
}

/// Finds the programs in a file or folder. If `is_named`, it is named after the problem, and so
/// should hold only one.
pub(crate) fn candidates<'a>(
    matcher: &ProblemMatcher,
    sources: &[&'a SourceFile<'a>],
    is_named: bool,
) -> Vec<Candidate<'a>> {
    let (mut starts, parts): (Vec<&SourceFile>, Vec<&SourceFile>) =
        sources.iter().partition(|source| source.can_start());
    let is_singled_out = |source: &&SourceFile| matcher.singles_out(&source.file.name);
    let bears_name = |source: &&SourceFile| {
        let found = matcher.match_path(source.file.base_name());
        found.is_some_and(|found| found.quality >= MatchQuality::Numbered)
    };
    // Editors put a `main.py` of their own in every new project, so the name alone proves little.
    let is_main = |main: &&SourceFile| {
        let serves = |other: &&SourceFile| {
            let is_needed = || sources.iter().any(|source| source.needs(other));
            other.file.name == main.file.name
                || other.is_unit_test()
                || main.shares_language(other) && is_needed()
        };
        main.is_script()
            && fold(stem(main.file.base_name())) == "main"
            && sources.iter().all(serves)
    };
    if starts.iter().any(is_singled_out) {
        starts.retain(is_singled_out);
    } else if starts.iter().any(bears_name) {
        starts.retain(bears_name);
    } else if starts.iter().any(is_main) {
        starts.retain(is_main);
    } else if starts.is_empty() {
        // The problem may supply `main`. If it does not, the compiler will report that.
        let mut languages = HashSet::new();
        starts.extend(
            parts
                .iter()
                .filter(|part| !is_named || languages.insert(&part.language.name)),
        );
    }
    let candidate = |start: &'a SourceFile<'a>| {
        let is_part = |part: &&SourceFile| {
            is_named
                && part.shares_language(start)
                && part.file.name != start.file.name
                && !part.is_unit_test()
        };
        let mut parts: Vec<&SourceFile> = parts.iter().copied().filter(is_part).collect();
        // A scratch file beside a complete C or C++ program must not break its compilation.
        let includes_own = || {
            start.file.read().map_or(true, |text| {
                text.split(|byte| *byte == b'\n')
                    .any(|line| line.trim_ascii_start().starts_with(b"#") && line.contains(&b'"'))
            })
        };
        if !start.language.headers.is_empty()
            && start.can_start()
            && !parts.iter().any(|part| start.needs(part))
            && !includes_own()
        {
            parts.clear();
        }
        Candidate { start, parts }
    };
    starts.into_iter().map(candidate).collect()
}

impl<'a> Candidate<'a> {
    pub(crate) fn starting_in(start: &'a SourceFile<'a>) -> Self {
        let parts = Vec::new();
        Self { start, parts }
    }

    /// Returns the entry file's folder, with its trailing `/`.
    fn folder(&self) -> &str {
        let file = self.start.file;
        &file.name[..file.name.len() - file.base_name().len()]
    }

    /// Returns the entry file, its `parts`, and every other source in `all` that these need.
    pub(crate) fn sources(&self, all: &'a [SourceFile<'a>]) -> Vec<&'a SourceFile<'a>> {
        let mut taken = [&[self.start], &self.parts[..]].concat();
        let is_spare = |source: &&SourceFile| {
            source.file.name.starts_with(self.folder())
                && source.shares_language(self.start)
                && taken
                    .iter()
                    .all(|taken| taken.file.name != source.file.name)
                && (source.is_script() || !source.can_start())
        };
        let mut spares: Vec<&SourceFile> = all.iter().filter(is_spare).collect();
        let mut looked_at = 0;
        while let Some(source) = taken.get(looked_at).copied() {
            taken.extend(spares.extract_if(.., |spare| source.needs(spare)));
            looked_at += 1;
        }
        taken
    }

    pub(crate) fn assemble(
        &self,
        all: &'a [SourceFile<'a>],
        files: &'a [SubmittedFile],
    ) -> Result<SourceBundle> {
        let (start, sources) = (self.start, self.sources(all));
        let mut pending: Vec<&SubmittedFile> =
            sources.iter().rev().map(|source| source.file).collect();
        let (mut headers, mut texts, mut bytes) = (self.headers(files), Vec::new(), 0);
        while let Some(file) = pending.pop() {
            let text = file.read()?;
            bytes += text.len() as u64;
            if bytes > LARGEST_PROGRAM {
                return Err(start.file.too_large());
            }
            let is_included = |header: &mut &SubmittedFile| {
                memmem::find(&text, header.base_name().as_bytes()).is_some()
            };
            pending.extend(headers.extract_if(.., is_included));
            texts.push((file, text));
        }
        let reaches_up = texts
            .iter()
            .any(|(file, _)| !file.name.starts_with(self.folder()))
            && texts
                .iter()
                .any(|(_, text)| memmem::find(text, b"\"../").is_some());
        let folder = if reaches_up { self.folder() } else { "" };
        // A file from outside the entry file's folder is also copied into that folder, where the
        // compiler looks for it.
        let place = |file: &SubmittedFile| {
            format!(
                "{folder}{}",
                file.name
                    .strip_prefix(self.folder())
                    .unwrap_or(file.base_name())
            )
        };
        let mut placed = BTreeMap::new();
        for (file, text) in texts {
            placed.extend(reaches_up.then(|| (file.name.clone(), text.clone())));
            placed.entry(place(file)).or_insert(text);
        }
        Ok(SourceBundle {
            path: start.file.shown.clone(),
            language: start.language.name.clone(),
            start: place(start.file),
            is_single: sources.len() == 1 && !reaches_up,
            has_other_version: false,
            files: placed,
        })
    }

    /// Prefers headers in the program's own folder, since another problem's folder may have one of
    /// the same name.
    fn headers(&self, files: &'a [SubmittedFile]) -> Vec<&'a SubmittedFile> {
        let headers = files
            .iter()
            .filter(|file| self.start.language.is_header(file.name.as_ref()));
        let (mut near, far): (Vec<&SubmittedFile>, Vec<&SubmittedFile>) =
            headers.partition(|file| file.name.starts_with(self.folder()));
        let names: HashSet<&str> = near.iter().map(|file| file.base_name()).collect();
        near.extend(
            far.into_iter()
                .filter(|file| !names.contains(file.base_name())),
        );
        near
    }
}
