//! Copies a program's sources in a form that another judge can build without Tumble's flags.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::headers::{natural_place, redirect};
use super::language::Language;
use super::scan::inclusions;
use super::sources::Sources;

pub struct Standalone {
    pub language: Arc<Language>,
    /// A C or C++ program's files are all in one folder, and only those to compile end as sources do.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub main: Option<PathBuf>,
    /// The Java class to start.
    pub class: Option<String>,
}

impl Sources {
    pub(super) fn standalone(&self) -> Standalone {
        let (files, main) = match self.language.headers.is_empty() {
            true => (self.files.clone(), self.main.clone()),
            false => self.flattened(),
        };
        Standalone {
            language: self.language.clone(),
            files,
            main,
            class: self.class.clone(),
        }
    }

    /// Leaves out the headers that nothing includes.
    fn flattened(&self) -> (BTreeMap<PathBuf, Vec<u8>>, Option<PathBuf>) {
        let mut pending: Vec<PathBuf> = self.compiled().map(Path::to_owned).collect();
        let (mut names, mut files) = (BTreeMap::new(), BTreeMap::new());
        for source in &pending {
            names.insert(source.clone(), flat_name(source, "", &names));
        }
        while let Some(file) = pending.pop() {
            let (text, mut redirected) = (&self.files[&file], HashMap::new());
            for inclusion in inclusions(text) {
                let Some(header) =
                    natural_place(&inclusion, &file).filter(|one| self.files.contains_key(one))
                else {
                    continue;
                };
                if !names.contains_key(&header) {
                    let ending = if self.language.is_header(&header) {
                        ""
                    } else {
                        ".h"
                    };
                    names.insert(header.clone(), flat_name(&header, ending, &names));
                    pending.push(header.clone());
                }
                redirected.insert(&text[inclusion.span], names[&header].clone());
            }
            let is_compiled = self.compiled().any(|source| source == file);
            let start = if is_compiled {
                self.definitions()
            } else {
                String::new()
            };
            files.insert(
                names[&file].clone(),
                [start.into_bytes(), redirect(text, &redirected)].concat(),
            );
        }
        (
            files,
            self.main.as_ref().and_then(|main| names.remove(main)),
        )
    }

    /// Writes as source what the compiler's flags would define.
    fn definitions(&self) -> String {
        let implied = self.macros.word("ONLINE_JUDGE");
        let is_used = |name: &&str| {
            let name = name.split(['=', '(']).next().unwrap_or_default();
            let mut own = self
                .files
                .iter()
                .filter(|file| !file.0.ends_with("testlib.h"));
            own.any(|file| memchr::memmem::find(file.1, name.as_bytes()).is_some())
        };
        let all = self
            .macros
            .defined
            .iter()
            .map(String::as_str)
            .chain([&implied[..]]);
        let line = |definition: &str| {
            let (head, value) = definition.split_once('=').unwrap_or((definition, "1"));
            let name = head.split('(').next().unwrap_or_default();
            format!("#ifndef {name}\n#define {head} {value}\n#endif\n")
        };
        all.filter(is_used).map(line).collect()
    }
}

fn flat_name(file: &Path, ending: &str, taken: &BTreeMap<PathBuf, PathBuf>) -> PathBuf {
    let name =
        tumble_base::text::portable_name(&file.file_name().unwrap_or_default().to_string_lossy())
            + ending;
    let numbered = (2..).map(|number| format!("{number}_{name}"));
    let mut names = [name.clone()]
        .into_iter()
        .chain(numbered)
        .map(PathBuf::from);
    names
        .find(|name| taken.values().all(|other| other != name))
        .unwrap_or_default()
}
