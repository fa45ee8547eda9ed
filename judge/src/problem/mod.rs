//! A problem, whichever format it came in.

mod example;
mod parts;
mod test;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

pub use example::{Example, Promise};
pub use parts::{
    CheckerChoice, Helper, InputSpec, NamedModel, Parts, Protocol, Source, scratch_file_name,
};
pub use test::{Recipe, Series, Test};

use crate::blob::{Blob, Cleaning, Data};
use crate::check::Checker;
use crate::error::{Error, Result};
use crate::text::escape;
use crate::units::MIB;

/// Of an input that is validated, shrunk or drawn, which needs it whole in memory.
pub const LARGEST_INPUT: u64 = 1024 * MIB;

pub struct Problem {
    /// As given to `--problem`.
    pub id: String,
    pub title: String,
    /// None for a bundled problem.
    pub folder: Option<PathBuf>,
    pub statement: Option<Data>,
    pub limits: Limits,
    /// Unless `parts` has a checker program.
    pub checker: Checker,
    /// Tests reach programs byte for byte, with no cleaning.
    pub exact_bytes: bool,
    /// The files that programs use beside or in place of the standard streams.
    pub reads: Option<PathBuf>,
    pub writes: Option<PathBuf>,
    pub parts: Parts,
    pub tests: Vec<Test>,
    /// In test order. Any tests that are in no group come last.
    pub groups: Vec<Group>,
    pub examples: Vec<Example>,
    /// What the user should know about how it was loaded.
    pub remarks: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub cpu: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu: Duration::from_secs(2),
            memory_bytes: 1024 * MIB,
            output_bytes: 256 * MIB,
        }
    }
}

impl Limits {
    pub fn replace(&mut self, cpu: Option<Duration>, memory: Option<u64>, output: Option<u64>) {
        self.cpu = cpu.unwrap_or(self.cpu);
        self.memory_bytes = memory.unwrap_or(self.memory_bytes);
        self.output_bytes = output.unwrap_or(self.output_bytes);
    }
}

#[derive(Debug, Clone, Default)]
pub struct Group {
    pub name: String,
    pub tests: Range<usize>,
    pub points: Option<f64>,
    /// Each test earns its share, where otherwise the group pays all or nothing.
    pub pays_each: bool,
    /// Earlier groups that must pass, by position.
    pub depends: Vec<usize>,
}

impl Problem {
    /// With no tests yet, and the usual limits.
    pub fn new(id: String, folder: Option<PathBuf>) -> Self {
        Self {
            title: escape(&id),
            id,
            folder,
            statement: None,
            limits: Limits::default(),
            checker: Checker::default(),
            exact_bytes: false,
            reads: None,
            writes: None,
            parts: Parts::default(),
            tests: Vec::new(),
            groups: Vec::new(),
            examples: Vec::new(),
            remarks: Vec::new(),
        }
    }

    pub fn add_group(&mut self, group: Group, tests: impl Iterator<Item = Test>) {
        let start = self.tests.len();
        self.tests.extend(tests);
        let tests = start..self.tests.len();
        if !tests.is_empty() {
            self.groups.push(Group { tests, ..group });
        }
    }

    pub fn replace_tests(&mut self, tests: Vec<Test>) {
        (self.tests, self.groups) = (tests, Vec::new());
    }

    pub fn choose_checker(&mut self, choice: Option<CheckerChoice>) {
        match choice {
            Some(CheckerChoice::BuiltIn(mode)) => {
                (self.checker.mode, self.parts.checker) = (mode, None)
            }
            Some(CheckerChoice::Program(program)) => self.parts.checker = Some(program),
            None => {}
        }
    }

    pub fn checker_name(&self) -> String {
        self.parts
            .checker
            .as_ref()
            .map_or_else(|| self.checker.mode.to_string(), Helper::name)
    }

    pub fn has_points(&self) -> bool {
        self.groups.iter().any(|group| group.points.is_some())
    }

    /// Every setter's program that it may need.
    pub fn helpers(&self) -> impl Iterator<Item = &Helper> {
        let parts = &self.parts;
        let generators = self.tests.iter().filter_map(|test| match &test.recipe {
            Some(Recipe::Generate(Source::Program(generator), _)) => Some(generator),
            _ => None,
        });
        let own = [
            &parts.generator,
            &parts.validator,
            &parts.reference,
            &parts.checker,
        ];
        own.into_iter().flatten().chain(generators)
    }

    /// The real paths of the folders that hold its answers.
    pub fn answer_folders(&self) -> Vec<PathBuf> {
        let answers = self
            .tests
            .iter()
            .filter_map(|test| match (&test.stored, &test.recipe) {
                (Some((_, Data::File(answer))), _) => answer.parent(),
                (_, Some(Recipe::Fixed(_, Some(Data::File(answer))))) => answer.parent(),
                _ => None,
            });
        let folders: BTreeSet<_> = answers.collect();
        folders
            .iter()
            .flat_map(|folder| folder.canonicalize())
            .collect()
    }

    pub fn require_tests(&self) -> Result<()> {
        if !self.tests.is_empty() {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "found no tests in {}; add pairs of files such as 1.in and 1.ans, or name a problem \
             with -p (`judge list` shows the bundled ones)",
            self.place()
        )))
    }

    /// Where fresh inputs come from: its own generator or spec, or else a group's generator.
    pub fn source(&self) -> Result<Source> {
        let of_group = || {
            self.helpers()
                .find(|helper| helper.takes_seed())
                .cloned()
                .map(Source::Program)
        };
        (self.parts.source().or_else(of_group))
            .ok_or_else(|| self.lacks("generator", "--spec or --generator"))
    }

    pub fn lacks(&self, part: &str, flags: &str) -> Error {
        Error::Usage(format!(
            "{} has no {part}; give one with {flags}, or name a problem that has one with -p",
            self.place()
        ))
    }

    /// How a message names the problem.
    pub fn place(&self) -> String {
        match self.id.as_str() {
            "." => "the current folder".into(),
            id => escape(id),
        }
    }

    pub fn input_cleaning(&self) -> Cleaning {
        if self.exact_bytes {
            Cleaning::None
        } else {
            Cleaning::Full
        }
    }

    pub fn open_answer(&self, answer: &Data) -> Result<Blob> {
        answer.open(match (self.exact_bytes, &self.parts.checker) {
            (false, None) => self.checker.answer_cleaning(),
            _ => self.input_cleaning(),
        })
    }
}
