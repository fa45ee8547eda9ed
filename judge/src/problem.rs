//! A problem, whichever format it came in.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use tumble_problems::{Inputs, Model, Request};

use crate::blob::{Blob, Cleaning, Data};
use crate::check::Checker;
use crate::error::{Context, Error, Result};
use crate::units::MIB;
use crate::verdict::Verdict;

/// Far more than any model's inputs need.
pub const LARGEST_MODEL_INPUT: u64 = 64 * MIB;

pub struct Problem {
    /// As given to `--problem`.
    pub id: String,
    pub title: String,
    /// None for a bundled problem.
    pub folder: Option<PathBuf>,
    pub statement: Option<Data>,
    pub limits: Limits,
    pub checker: Checker,
    /// Tests reach programs byte for byte, with no cleaning.
    pub exact_bytes: bool,
    pub model: Option<NamedModel>,
    pub tests: Vec<Test>,
    /// Each group's name and its place among the tests. A test need not be in one.
    pub groups: Vec<(String, Range<usize>)>,
    pub examples: Vec<Example>,
    /// What the user should know about how it was loaded.
    pub remarks: Vec<String>,
}

#[derive(Clone)]
pub struct NamedModel {
    pub name: String,
    pub model: &'static dyn Model,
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

pub struct Test {
    pub name: String,
    /// How `gen` makes it, if it does.
    pub recipe: Option<Recipe>,
    /// Its input and answer on disk, which count before the recipe.
    pub stored: Option<(Data, Data)>,
    made: OnceLock<(Blob, Blob)>,
}

pub enum Recipe {
    Generate(Request),
    /// A fixed input, which the reference answers unless an answer is given.
    Fixed(Data, Option<Data>),
}

impl Test {
    pub fn new(name: String, recipe: Option<Recipe>, stored: Option<(Data, Data)>) -> Self {
        let made = OnceLock::new();
        Self {
            name,
            recipe,
            stored,
            made,
        }
    }
}

/// A submission that comes with the problem, and what its folder promises.
pub struct Example {
    /// Within the problem's folder.
    pub path: PathBuf,
    /// One file with an empty name, or a folder's files by their paths within it.
    pub files: Vec<(PathBuf, Data)>,
    /// None if its folder's name promises nothing.
    pub promise: Option<Promise>,
}

#[derive(Debug, Clone, Copy)]
pub struct Promise {
    /// Some test must get one of these.
    pub required: &'static [Verdict],
    /// What other tests may get, beside those and AC.
    pub tolerated: &'static [Verdict],
}

impl Promise {
    pub fn of_folder(name: &str) -> Option<Self> {
        use Verdict::*;
        const ANY_FAILURE: &[Verdict] = &[
            WrongAnswer,
            PresentationError,
            TimeLimitExceeded,
            MemoryLimitExceeded,
            OutputLimitExceeded,
            RuntimeError,
        ];
        let (required, tolerated): (&[Verdict], &[Verdict]) = match name {
            "accepted" => (&[Accepted], &[]),
            "wrong_answer" => (&[WrongAnswer], &[PresentationError]),
            "presentation_error" => (&[PresentationError], &[]),
            "time_limit_exceeded" => (&[TimeLimitExceeded], &[]),
            "memory_limit_exceeded" => (&[MemoryLimitExceeded], &[]),
            "output_limit_exceeded" => (&[OutputLimitExceeded], &[]),
            // A program that crashes on one test may do anything on another.
            "run_time_error" => (&[RuntimeError], ANY_FAILURE),
            "compile_error" => (&[CompileError], &[]),
            "rejected" => (ANY_FAILURE, &[]),
            _ => return None,
        };
        Some(Self {
            required,
            tolerated,
        })
    }

    pub fn allows(self, verdict: Verdict) -> bool {
        !verdict.is_failure()
            || self.required.contains(&verdict)
            || self.tolerated.contains(&verdict)
    }

    pub fn is_kept_by(self, verdicts: &[Verdict]) -> bool {
        verdicts.iter().all(|verdict| self.allows(*verdict))
            && verdicts.iter().any(|v| self.required.contains(v))
    }
}

impl Problem {
    /// With no tests yet, and the usual limits.
    pub fn new(id: String, folder: Option<PathBuf>) -> Self {
        Self {
            title: crate::text::escape(&id),
            id,
            folder,
            statement: None,
            limits: Limits::default(),
            checker: Checker::default(),
            exact_bytes: false,
            model: None,
            tests: Vec::new(),
            groups: Vec::new(),
            examples: Vec::new(),
            remarks: Vec::new(),
        }
    }

    pub fn add_group(&mut self, name: &str, tests: impl Iterator<Item = Test>) {
        let start = self.tests.len();
        self.tests.extend(tests);
        if self.tests.len() > start {
            self.groups.push((name.to_owned(), start..self.tests.len()));
        }
    }

    pub fn replace_tests(&mut self, tests: Vec<Test>) {
        (self.tests, self.groups) = (tests, Vec::new());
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

    /// `purpose` completes "so it cannot …".
    pub fn model(&self, purpose: &str) -> Result<&'static dyn Model> {
        let model = self.model.as_ref().map(|named| named.model);
        model.ok_or_else(|| {
            Error::Usage(format!(
                "{} has no generator, validator or reference, so it cannot {purpose}; \
                 name a problem that has with -p (`judge list` shows the bundled ones)",
                self.place()
            ))
        })
    }

    /// How a message names the problem.
    pub fn place(&self) -> String {
        match self.id.as_str() {
            "." => "the current folder".into(),
            id => crate::text::escape(id),
        }
    }

    /// The test's input and answer. `keep` saves generating it again for another program.
    pub fn open(&self, test: &Test, keep: bool) -> Result<(Blob, Blob)> {
        if let Some((input, answer)) = &test.stored {
            return Ok((self.open_input(input)?, self.open_answer(answer)?));
        }
        if let Some(made) = test.made.get() {
            return Ok(made.clone());
        }
        let made = self.make(test)?;
        Ok(match keep {
            true => test.made.get_or_init(|| made).clone(),
            false => made,
        })
    }

    /// The test as its recipe gives it today.
    pub fn make(&self, test: &Test) -> Result<(Blob, Blob)> {
        let input = match &test.recipe {
            None => return self.open(test, false),
            Some(Recipe::Fixed(input, Some(answer))) => {
                return Ok((self.open_input(input)?, self.open_answer(answer)?));
            }
            Some(Recipe::Fixed(input, None)) => input.read_clean(LARGEST_MODEL_INPUT)?,
            Some(Recipe::Generate(request)) => {
                generate(self.model("generate tests")?, request)?.into_bytes()
            }
        };
        let answer = (self.model("answer tests")?.solve(&input))
            .or_usage(|| format!("the input of test {} is illegal", test.name))?;
        Ok((input.into(), answer.into()))
    }

    fn open_input(&self, input: &Data) -> Result<Blob> {
        input.open(self.unless_exact(Cleaning::Full))
    }

    pub fn open_answer(&self, answer: &Data) -> Result<Blob> {
        answer.open(self.unless_exact(self.checker.answer_cleaning()))
    }

    fn unless_exact(&self, cleaning: Cleaning) -> Cleaning {
        if self.exact_bytes {
            Cleaning::None
        } else {
            cleaning
        }
    }
}

pub fn generate(inputs: &dyn Inputs, request: &Request) -> Result<String> {
    inputs.generate(request).or_usage(|| match request.length {
        Some(moves) => format!("cannot make routes of length {moves}"),
        None => "cannot generate an input".into(),
    })
}

/// The position of a kind of input in the model's list.
pub fn kind_named(model: &dyn Model, name: &str) -> Result<usize, String> {
    let names: Vec<&str> = model.kinds().iter().map(|kind| kind.name).collect();
    names
        .iter()
        .position(|known| *known == name)
        .ok_or_else(|| {
            format!(
                "there is no kind {}; the kinds are {}{}",
                crate::text::quote(name),
                names.join(", "),
                crate::error::suggestion(name, names.iter().copied())
            )
        })
}
