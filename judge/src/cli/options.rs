//! Flags that several commands share.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use tumble_problems::{MAX_SIZE, Model, Request};

use crate::blob::Data;
use crate::check::Mode;
use crate::error::{Error, Result};
use crate::evaluate::DEFAULT_TASKS;
use crate::package;
use crate::problem::{LARGEST_MODEL_INPUT, Problem, Recipe, Test, kind_named};
use crate::units::{parse_size, parse_time};

/// Larger whole numbers do not survive JSON.
const SEED_LIMIT: u64 = 1 << 53;
const MOST_RANDOM_TESTS: u64 = 100_000;

#[derive(Args)]
pub struct ProblemOption {
    /// A bundled problem's name, or a folder with a problem.toml or just tests [default: .]
    #[arg(short, long, value_name = "PROBLEM", allow_hyphen_values = true)]
    pub problem: Option<PathBuf>,
}

impl ProblemOption {
    pub fn path(&self) -> &Path {
        self.problem.as_deref().unwrap_or(".".as_ref())
    }

    pub fn load(&self) -> Result<Problem> {
        package::load(self.path())
    }
}

/// The clean text of an input that the user names; `-` is standard input.
pub fn input_file(path: &Path) -> Result<Vec<u8>> {
    let path = if path == Path::new("-") {
        Path::new("/dev/stdin")
    } else {
        path
    };
    Data::File(path.to_owned()).read_clean(LARGEST_MODEL_INPUT)
}

#[derive(Args)]
#[command(next_help_heading = "Checking")]
pub struct CheckOptions {
    /// tokens, lines, exact or float:1e-6 [default: the problem's, else tokens]
    #[arg(long, value_name = "CHECKER")]
    checker: Option<Mode>,
    /// Accept any letter case
    #[arg(long)]
    ignore_case: bool,
    /// Take test files as they are, without undoing CRLF, byte-order marks or UTF-16
    #[arg(long)]
    exact_bytes: bool,
}

impl CheckOptions {
    pub fn apply(&self, problem: &mut Problem) {
        problem.checker.mode = self.checker.unwrap_or(problem.checker.mode);
        problem.checker.ignore_case |= self.ignore_case;
        problem.exact_bytes |= self.exact_bytes;
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct JudgeOptions {
    /// CPU seconds for each test, or a time such as 500ms [default: the problem's, else 2]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// MiB, or a size such as 1G [default: the problem's, else 1024]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// MiB of output, and of files [default: the problem's, else 256]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub output_limit: Option<u64>,
    /// Processes and threads together
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TASKS, value_parser = value_parser!(u32).range(1..=4096))]
    pub process_limit: u32,
    /// More time for a language, as in python=3; may be repeated
    #[arg(long, value_name = "LANGUAGE=FACTOR", value_delimiter = ',', value_parser = parse_factor)]
    pub time_factor: Vec<(String, f64)>,
    /// The program's language [default: by its extension]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// Also give the input as this file in the program's folder
    #[arg(long, value_name = "FILE", value_parser = parse_file_name)]
    pub reads: Option<PathBuf>,
    /// Judge this file in place of standard output
    #[arg(long, value_name = "FILE", value_parser = parse_file_name)]
    pub writes: Option<PathBuf>,
    #[command(flatten)]
    pub machine: MachineOptions,
    #[command(flatten)]
    pub check: CheckOptions,
}

#[derive(Args)]
pub struct MachineOptions {
    /// How programs are isolated; auto takes the best tier that works
    #[arg(long, value_name = "TIER", default_value = "auto")]
    pub sandbox: SandboxChoice,
    #[command(flatten)]
    pub jobs: JobsOption,
}

#[derive(Args)]
pub struct JobsOption {
    /// How much to do at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl JobsOption {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or_else(cores, usize::from)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SandboxChoice {
    Auto,
    Namespaces,
    Landlock,
    None,
}

#[derive(Args)]
#[command(next_help_heading = "Random boards")]
pub struct BoardOptions {
    /// Repeats the boards of an earlier run [default: a fresh one]
    #[arg(long, value_name = "S", value_parser = value_parser!(u64).range(..SEED_LIMIT))]
    seed: Option<u64>,
    /// Only this kind of board; may be repeated (`judge show` lists the kinds) [default: a mix]
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// How large boards may be, as a percentage of the limits [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_SIZE)))]
    size: Option<u32>,
    /// Only boards whose answer is a route of exactly this many moves
    #[arg(long, value_name = "MOVES", conflicts_with = "kind")]
    pub length: Option<u32>,
}

impl BoardOptions {
    pub fn seed_or_fresh(&self) -> u64 {
        // Nine digits are easy to copy, and plenty.
        let fresh =
            || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) % 1_000_000_000;
        self.seed.unwrap_or_else(fresh)
    }

    pub fn size(&self) -> u32 {
        self.size.unwrap_or(MAX_SIZE)
    }

    pub fn kinds(&self, model: &dyn Model) -> Result<Vec<usize>> {
        self.kind
            .iter()
            .map(|name| kind_named(model, name).map_err(Error::Usage))
            .collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Random boards")]
pub struct RandomOptions {
    /// Use N fresh random tests in place of the problem's own
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_RANDOM_TESTS))]
    pub random: Option<u64>,
    #[command(flatten)]
    boards: BoardOptions,
}

impl RandomOptions {
    /// Puts random tests in the problem if they were asked for, and gives their seed.
    pub fn apply(
        &self,
        problem: &mut Problem,
        name: impl Fn(u64) -> String,
    ) -> Result<Option<u64>> {
        let boards = &self.boards;
        let Some(count) = self.random else {
            let is_unused = boards.seed.is_some() || boards.size.or(boards.length).is_some();
            return match is_unused || !boards.kind.is_empty() {
                true => Err(Error::Usage(
                    "--seed, --kind, --size and --length need --random N".into(),
                )),
                false => Ok(None),
            };
        };
        let (seed, kinds) = (
            boards.seed_or_fresh(),
            boards.kinds(problem.model("make random tests")?)?,
        );
        let test = |index: u64| {
            let request = Request {
                kind: kinds.get(index as usize % kinds.len().max(1)).copied(),
                seed,
                index,
                size: boards.size(),
                length: boards.length,
            };
            Test::new(name(index + 1), Some(Recipe::Generate(request)), None)
        };
        problem.replace_tests((0..count).map(test).collect());
        Ok(Some(seed))
    }
}

fn parse_factor(text: &str) -> Result<(String, f64), String> {
    let (language, factor) = text.split_once('=').ok_or("write it as in python=3")?;
    let factor = factor
        .parse()
        .ok()
        .filter(|factor| (0.01..=1000.0).contains(factor));
    Ok((
        language.into(),
        factor.ok_or("the factor must be a number from 0.01 to 1000")?,
    ))
}

fn parse_file_name(text: &str) -> Result<PathBuf, String> {
    let name = text.strip_prefix("./").unwrap_or(text);
    match PathBuf::from(name).file_name() == Some(OsStr::new(name)) {
        true => Ok(name.into()),
        false => Err("give the name that the program opens, with no folder, as in in.txt".into()),
    }
}
