//! A problem, whichever format it came in.

mod conventions;
mod example;
mod growing;
mod load_report;
mod metadata;
mod parts;
mod policy;
mod scoring;
mod subset;
mod test;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::OnceLock;

pub use conventions::{BareInputs, Conventions, Tolerance};
pub use example::{ANY_FAILURE, ANY_VERDICT, Basis, Clause, Example, Expectation, Scope};
pub use load_report::LoadReport;
pub use metadata::Metadata;
pub use parts::{
    CheckerChoice, Helper, InputSource, InputSpec, NamedModel, Parts, Protocol, scratch_file_name,
};
pub use policy::{
    MOST_TASKS, OwnPrograms, ProblemLimits, RunPolicy, SourceRules, Timing, time_factor,
};
pub use scoring::{
    Aggregation, Credit, CreditRule, GraderGroup, GraderItem, GraderTree, Group, PointsScale,
    Scoring,
};
pub use test::{Extras, Probe, Recipe, Series, Test};

use tumble_base::blob::{Blob, Cleaning, Data};
use tumble_base::error::{Error, Result};
use tumble_base::text::escape;
use tumble_base::units::MIB;

use tumble_compare::Checker;

/// The size limit for an input that is validated, shrunk or drawn, since it must fit in memory.
pub const LARGEST_INPUT: u64 = 1024 * MIB;

#[derive(Default)]
pub struct Problem {
    /// The name or path that was given to `--problem`.
    pub id: String,
    pub title: String,
    /// Where the user keeps the tests. It is `None` for a bundled problem, a zip or another tool's
    /// package.
    pub folder: Option<PathBuf>,
    /// Which problem this is, if its folder holds the tests of several.
    pub member: Option<String>,
    pub conventions: Conventions,
    pub report: LoadReport,
    /// Keeps an unpacked zip in the cache.
    pub unpacked: Option<tumble_base::archive::Unpacked>,
    pub metadata: Metadata,
    pub statement: Option<Data>,
    /// The statement in any form of text, from which a search takes words and numbers.
    pub statement_sources: Vec<Data>,
    pub limits: ProblemLimits,
    pub process_limit: Option<u32>,
    /// Multipliers of the time limit, keyed by language name. A later one replaces an earlier one.
    pub time_factors: Vec<(String, f64)>,
    pub own: OwnPrograms,
    pub timing: Timing,
    pub policy: RunPolicy,
    pub source_rules: SourceRules,
    /// The built-in checker, which is used unless `parts` has a checker program.
    pub checker: Checker,
    /// Tests reach programs byte for byte, with no cleaning.
    pub exact_bytes: bool,
    /// The files that programs use beside or in place of the standard streams.
    pub reads: Option<PathBuf>,
    pub writes: Option<PathBuf>,
    /// Standard input is empty, so programs must open the file that `reads` names.
    pub no_stdin: bool,
    /// Beginners' habits that do not affect an answer are tolerated.
    pub is_lenient: bool,
    pub parts: Parts,
    pub tests: Vec<Test>,
    /// Inputs on which programs are run and shown, but not checked.
    pub unanswered: Vec<Test>,
    /// The user has picked only some of the tests.
    pub is_subset: bool,
    /// The extras for an input that is not one of the problem's tests, such as a random one.
    pub usual_extras: Extras,
    /// The groups, in test order. Tests that belong to no group come after all the others.
    pub groups: Vec<Group>,
    pub scoring: Scoring,
    /// The checker gives absolute points, which are meaningful only on the problem's own tests.
    pub checker_gives_points: bool,
    pub examples: Vec<Example>,
    pub probes: Vec<Probe>,
    text_sample: OnceLock<Vec<u8>>,
}

impl Problem {
    /// Creates a problem with no tests and the default limits.
    pub fn new(id: String, folder: Option<PathBuf>) -> Self {
        Self {
            title: id.clone(),
            id,
            folder,
            ..Self::default()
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

    /// Records what goes unchecked when programs are judged on newly generated inputs.
    pub fn note_fresh_inputs(&mut self) {
        if self.checker_gives_points {
            self.report.unchecked.push(
                "the checker's points, since a generated input has no full score to compare them with".into(),
            );
        }
    }

    pub fn replace_tests(&mut self, mut tests: Vec<Test>) {
        self.note_fresh_inputs();
        if self.conventions.dictates_checking && self.has_points() {
            for test in &mut tests {
                test.credit_rule = CreditRule::Ignored;
            }
        }
        (self.tests, self.groups, self.scoring) = (tests, Vec::new(), Scoring::Sum);
    }

    pub fn choose_checker(&mut self, choice: CheckerChoice) {
        match choice {
            CheckerChoice::BuiltIn(mode) => {
                (self.checker.mode, self.parts.checkers) = (mode, Vec::new())
            }
            CheckerChoice::Program(program) => self.parts.checkers = vec![program],
        }
    }

    /// Installs a checker that the user chose. What a package says of its own checker no longer
    /// applies.
    pub(crate) fn replace_checker(&mut self, choice: CheckerChoice) {
        self.choose_checker(choice);
        self.report.note_chosen_checker();
        if self.conventions.dictates_checking && self.parts.interactor.is_none() {
            self.parts.protocol = Protocol::default();
        }
    }

    pub fn checker_name(&self) -> String {
        let programs = self.parts.interactor.iter().chain(&self.parts.checkers);
        match programs.map(Helper::name).collect::<Vec<_>>() {
            names if names.is_empty() => self.checker.mode.to_string(),
            names => names.join(", "),
        }
    }

    /// Makes tests of the unanswered inputs if a reference or a checker can decide them. They come
    /// last, so that they hold up no other test.
    pub(crate) fn adopt_unanswered(&mut self) -> Option<String> {
        let decider = match self.parts.can_answer() {
            true => "the reference supplies one",
            false => self
                .parts
                .can_decide_alone()
                .then_some("the checker gets an empty one")?,
        };
        let note = match &self.unanswered[..] {
            [] => return None,
            [only] => format!("the input {} has no answer file, so {decider}", only.name),
            [first, others @ ..] => format!(
                "{} and {} more inputs have no answer file, so {decider}",
                first.name,
                others.len()
            ),
        };
        self.tests.append(&mut self.unanswered);
        Some(note)
    }

    pub fn group_of(&self, test: usize) -> Option<&Group> {
        self.groups
            .get(self.groups.partition_point(|group| group.tests.end <= test))
    }

    pub(crate) fn ungrouped_tests(&self) -> std::ops::Range<usize> {
        self.groups.last().map_or(0, |last| last.tests.end)..self.tests.len()
    }

    pub fn has_points(&self) -> bool {
        match &self.scoring {
            Scoring::Graded(grading) => grading.is_scored,
            _ => self.groups.iter().any(|group| group.points.is_some()),
        }
    }

    /// Lists every setter's program that judging may need.
    pub fn helpers(&self) -> impl Iterator<Item = &Helper> {
        let parts = &self.parts;
        let generators = self.tests.iter().filter_map(|test| match &test.recipe {
            Some(Recipe::Generate(InputSource::Program(generator), _)) => Some(generator),
            _ => None,
        });
        let own = [&parts.generator, &parts.reference, &parts.interactor];
        own.into_iter()
            .flatten()
            .chain(&parts.validators)
            .chain(&parts.checkers)
            .chain(generators)
            .chain(self.tests.iter().flat_map(|test| &test.validator))
    }

    /// Returns the canonical paths of the folders that hold the answers.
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
        if !self.tests.is_empty() || !self.unanswered.is_empty() {
            return Ok(());
        }
        if self.conventions.is_read_only {
            let reasons = self
                .report
                .unchecked
                .iter()
                .map(|reason| format!("\n  {reason}"));
            return Err(Error::Usage(format!(
                "the package {} holds no tests{}",
                self.place(),
                reasons.collect::<String>()
            )));
        }
        Err(Error::Usage(format!(
            "found no tests in {}; add pairs of files such as 1.in and 1.ans, or name a problem \
             with -p (`judge list` shows the bundled ones)",
            self.place()
        )))
    }

    pub fn require_no_obstacle(&self) -> Result<()> {
        match &self.report.obstacle {
            Some(obstacle) => Err(Error::Usage(format!(
                "cannot judge on {}: {obstacle}",
                self.place()
            ))),
            None => Ok(()),
        }
    }

    /// Returns the source of fresh inputs: the problem's generator, spec or model, or else a
    /// group's generator.
    pub fn source(&self) -> Result<InputSource> {
        let of_group = || {
            self.helpers()
                .find(|helper| helper.takes_seed())
                .cloned()
                .map(InputSource::Program)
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

    /// The name of the problem's folder or zip.
    pub fn short_name(&self) -> String {
        let path = PathBuf::from(&self.id);
        let path = std::path::absolute(&path)
            .ok()
            .filter(|whole| whole.file_name().is_some())
            .or_else(|| path.canonicalize().ok());
        let name = path.as_ref().and_then(|path| match self.unpacked {
            Some(_) => path.file_stem(),
            None => path.file_name(),
        });
        name.unwrap_or_default().to_string_lossy().into()
    }

    /// How a message names the problem.
    pub fn place(&self) -> String {
        match self.id.as_str() {
            "." => "the current folder".into(),
            id => escape(id),
        }
    }

    /// Returns some non-ASCII lines of the stored tests, for guessing a source file's encoding.
    pub(crate) fn text_sample(&self) -> &[u8] {
        const OF_EACH_FILE: usize = 16 << 10;
        const MOST_TESTS: usize = 200;
        self.text_sample.get_or_init(|| {
            let files = self.tests.iter().take(MOST_TESTS).flat_map(|test| {
                match (&test.stored, &test.recipe) {
                    (Some((input, answer)), _) => [Some(input), Some(answer)],
                    (_, Some(Recipe::Fixed(input, answer))) => [Some(input), answer.as_ref()],
                    _ => [None, None],
                }
            });
            let mut sample = Vec::new();
            for blob in files
                .flatten()
                .flat_map(|data| data.open(Cleaning::Encoding))
            {
                let mut start = blob.read(0, OF_EACH_FILE).unwrap_or_default();
                // The cut may have fallen within a character.
                while blob.len() > OF_EACH_FILE as u64
                    && start.pop().is_some_and(|byte| !byte.is_ascii())
                {}
                let lines = start
                    .split(|byte| *byte == b'\n')
                    .filter(|line| !line.is_ascii());
                sample.extend(lines.flat_map(|line| [line, b"\n"]).flatten());
            }
            sample
        })
    }

    pub fn input_cleaning(&self) -> Cleaning {
        if self.exact_bytes {
            Cleaning::None
        } else {
            Cleaning::Full
        }
    }

    pub fn open_answer(&self, answer: &Data) -> Result<Blob> {
        answer.open(match (self.exact_bytes, self.parts.can_decide_alone()) {
            (false, false) => self.checker.answer_cleaning(),
            _ => self.input_cleaning(),
        })
    }
}
