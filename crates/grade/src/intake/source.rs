//! Scans a source file roughly, to see whether it can be an entry file and which others it uses.

use std::collections::HashSet;

use tumble_base::text;
use tumble_engine::program::Language;
use tumble_engine::program::scan::{self, is_word_character, words};

use super::files::{SubmittedFile, stem};

/// These words may come before `(` at the start of a line without defining a function.
const KEYWORDS: [&str; 7] = ["if", "for", "while", "switch", "return", "import", "func"];
const DECLARING: [&str; 5] = ["class", "interface", "enum", "record", "object"];
const SCRIPT_TEST_LIBRARIES: [&str; 5] = ["unittest", "pytest", "jest", "mocha", "vitest"];
const TEST_LIBRARIES: [&str; 7] = [
    "junit",
    "testng",
    "kotlin.test",
    "gtest",
    "catch2",
    "doctest",
    "\"testing\"",
];
/// A file with one of these names is imported by its folder's name.
const FOLDER_MODULES: [&str; 3] = ["__init__", "index", "mod"];

pub(crate) struct SourceFile<'a> {
    pub file: &'a SubmittedFile,
    pub language: &'a Language,
    summary: std::cell::OnceCell<SourceSummary>,
}

#[derive(Default)]
struct SourceSummary {
    has_main: bool,
    imports_tests: bool,
    /// This is known only of scripts.
    reads_input: bool,
    asserts: bool,
    /// These words in the file may be the names of other files.
    modules: HashSet<String>,
    /// These are the functions that it defines at its top level.
    defines: HashSet<String>,
    calls: HashSet<String>,
}

impl<'a> SourceFile<'a> {
    pub fn new(file: &'a SubmittedFile, language: &'a Language) -> Self {
        let summary = Default::default();
        Self {
            file,
            language,
            summary,
        }
    }

    pub fn is_script(&self) -> bool {
        self.language.run.iter().any(|word| word.contains("{main}"))
    }

    pub fn shares_language(&self, other: &Self) -> bool {
        self.language.name == other.language.name
    }

    /// Any file of a scripting language can be run; a compiled one needs its `main`.
    pub fn can_start(&self) -> bool {
        self.is_script() || self.summary().has_main
    }

    /// Courses often ask for unit tests, which need libraries that the judge does not have.
    pub fn is_unit_test(&self) -> bool {
        // Beginners also give their one program such a name.
        let name = super::spelling::words(stem(self.file.base_name()));
        let is_named_so = name.iter().any(|word| word == "test" || word == "tests");
        let own = self.summary();
        // A program may carry its own tests.
        own.imports_tests && (is_named_so || !own.reads_input) || is_named_so && own.asserts
    }

    /// Returns whether this file imports the other, or calls a function that only the other
    /// defines.
    pub fn needs(&self, other: &Self) -> bool {
        let mut names = other.file.name.rsplit('/');
        let module = match names.next().map(stem) {
            Some(own) if FOLDER_MODULES.contains(&own) => names.next().unwrap_or(own),
            own => own.unwrap_or_default(),
        };
        let own = self.summary();
        let is_wanted = |name: &String| own.calls.contains(name) && !own.defines.contains(name);
        let is_imported = match own.modules.contains(module) {
            // A script may be imported from a file such as `my-math.js`.
            false if self.is_script() => {
                !is_word(module) && words(module).all(|word| own.modules.contains(word))
            }
            is_named => is_named,
        };
        self.shares_language(other)
            && self.file.name != other.file.name
            && (is_imported || !self.is_script() && other.summary().defines.iter().any(is_wanted))
    }

    fn summary(&self) -> &SourceSummary {
        let read = || Some(text::decode(&self.file.read().ok()?).ok()?.text);
        self.summary.get_or_init(|| match read() {
            Some(text) if self.is_script() => SourceSummary::of_script(&text),
            Some(text) => SourceSummary::of(&scan::without_comments(&text), self.language),
            // An unreadable file stays a candidate, so that the error from reading it is reported.
            None => SourceSummary {
                has_main: true,
                ..SourceSummary::default()
            },
        })
    }
}

impl SourceSummary {
    fn of_script(text: &str) -> Self {
        Self {
            reads_input: ["input(", "stdin"].iter().any(|sign| text.contains(sign)),
            imports_tests: scan::imported_words(text)
                .any(|word| SCRIPT_TEST_LIBRARIES.contains(&word)),
            asserts: text.contains("assert"),
            modules: scan::imported_words(text).map(str::to_owned).collect(),
            ..Self::default()
        }
    }

    fn of(code: &str, language: &Language) -> Self {
        let includes = scan::quoted_includes(code.as_bytes());
        let mut modules: HashSet<&str> = match language.headers.is_empty() {
            true => words(code).collect(),
            false => includes
                .iter()
                .filter_map(|name| name.to_str())
                .flat_map(words)
                .collect(),
        };
        for (keyword, name) in words(code).zip(words(code).skip(1)) {
            if DECLARING.contains(&keyword) {
                modules.remove(name);
            }
        }
        let is_definition =
            |line: &&str| line.starts_with(is_word_character) && !line.trim_end().ends_with(';');
        let defines = code
            .lines()
            .filter(is_definition)
            .filter_map(|line| called(line).next());
        let calls: HashSet<String> = called(code).collect();
        Self {
            has_main: calls.contains("main"),
            reads_input: false,
            imports_tests: code.lines().any(imports_test_library),
            asserts: code.contains("assert"),
            modules: modules.into_iter().map(str::to_owned).collect(),
            defines: defines.collect(),
            calls,
        }
    }
}

fn imports_test_library(line: &str) -> bool {
    // Go lists its imports one to a line, with no keyword.
    let starts = ["import", "#include", "\"testing\""];
    starts
        .iter()
        .any(|start| line.trim_start().starts_with(start))
        && TEST_LIBRARIES.iter().any(|library| line.contains(library))
}

fn is_word(text: &str) -> bool {
    text.chars().all(is_word_character)
}

/// Returns the names that come before `(`.
fn called(code: &str) -> impl Iterator<Item = String> {
    let before = code
        .split_inclusive('(')
        .filter_map(|piece| piece.strip_suffix('('));
    let names =
        before.filter_map(|piece| piece.trim_end().rsplit(|c| !is_word_character(c)).next());
    names
        .filter(|name| !name.is_empty() && !KEYWORDS.contains(name))
        .map(str::to_owned)
}
