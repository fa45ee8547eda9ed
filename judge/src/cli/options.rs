//! Flags that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use tumble_base::blob::Data;
use tumble_base::error::{Context, Result};
use tumble_base::units::{parse_size, parse_time};
use tumble_engine::problem::{
    CheckerChoice, Helper, LARGEST_INPUT, MOST_TASKS, Problem, Protocol, scratch_file_name,
    time_factor,
};
use tumble_engine::session::{CheckSettings, Settings};
use tumble_formats::SourceRequest;
use tumble_queue::protocol::Address;
use tumble_sandbox::Tier;

use super::environment::open_cache;

#[derive(Args)]
pub struct ProblemOption {
    /// A bundled problem's name, or a folder or zip that holds a problem.toml, an ICPC or Polygon package, or just tests [default: .]
    #[arg(short, long, value_name = "PROBLEM", allow_hyphen_values = true)]
    pub problem: Option<PathBuf>,
}

impl ProblemOption {
    pub fn of(path: &Path) -> Self {
        Self {
            problem: Some(path.into()),
        }
    }

    pub fn path(&self) -> &Path {
        self.problem.as_deref().unwrap_or(".".as_ref())
    }

    pub fn load(&self) -> Result<Problem> {
        tumble_formats::load(self.path(), &open_cache)
    }

    pub fn load_inputs(&self) -> Result<Problem> {
        tumble_formats::load_inputs(self.path(), &open_cache)
    }

    pub fn load_recipes(&self) -> Result<Problem> {
        tumble_formats::load_recipes(self.path(), &open_cache)
    }

    /// Loads the tests of one source. Without `-p`, a source in a problem's own folder is judged on that
    /// problem if it is below the current folder, or if the current folder has no tests.
    pub fn load_for_source(&self, request: SourceRequest) -> Result<Problem> {
        let load = |place| tumble_formats::load_for_source(place, request.clone(), &open_cache);
        let beside = (request.source.filter(|_| self.problem.is_none()))
            .and_then(tumble_formats::problem_beside);
        let Some(beside) = beside else {
            return load(self.path());
        };
        let real = |path: &Path| path.canonicalize().unwrap_or_default();
        let (own, current) = (real(beside), real(self.path()));
        if own == current {
            return load(self.path());
        }
        let has_tests = |problem: &Problem| problem.require_tests().is_ok();
        let here = || load(self.path()).ok().filter(has_tests);
        if !own.starts_with(current) {
            return here().map_or_else(|| load(beside), Ok);
        }
        let problem = load(beside)?;
        Ok(
            match has_tests(&problem) || !problem.unanswered.is_empty() {
                true => problem,
                false => here().unwrap_or(problem),
            },
        )
    }

    /// Whether all these sources would get the same tests.
    pub fn is_shared_by(&self, sources: &[PathBuf]) -> Result<bool> {
        let beside =
            |source| tumble_formats::problem_beside(source).filter(|_| self.problem.is_none());
        Ok(sources
            .windows(2)
            .all(|pair| beside(&pair[0]) == beside(&pair[1]))
            && tumble_formats::share_tests(self.path(), sources, &open_cache)?)
    }

    /// With an interactor, inputs need no answer files.
    pub fn load_for(&self, options: &JudgeOptions) -> Result<Problem> {
        tumble_formats::load_interactive(self.path(), options.check.interactor()?, &open_cache)
    }
}

#[derive(Args)]
pub struct TestOption {
    /// Use only the tests with this name, group or file, in which * matches any text; may be repeated
    #[arg(long = "test", value_name = "PATTERN")]
    pub patterns: Vec<String>,
}

/// Locates an input that the user named. `-` means standard input.
pub fn input_data(path: &Path) -> Data {
    match path == Path::new("-") {
        true => Data::File("/dev/stdin".into()),
        false => Data::File(path.to_owned()),
    }
}

pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    input_data(path).read_clean(LARGEST_INPUT)
}

#[derive(Args)]
#[command(next_help_heading = "Checking")]
pub struct CheckOptions {
    /// tokens, lines, exact, float:1e-6, numbers or a program [default: the problem's, else tokens]
    #[arg(long, value_name = "CHECKER")]
    checker: Option<PathBuf>,
    /// A program that talks with the one being judged
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<PathBuf>,
    /// How a checker or interactor is called [default: testlib]
    #[arg(long, value_name = "PROTOCOL", value_parser = protocol_parser())]
    checker_protocol: Option<Protocol>,
    /// Accept any letter case
    #[arg(long)]
    ignore_case: bool,
    /// Take test files as they are, without converting CRLF, byte-order marks or UTF-16
    #[arg(long)]
    exact_bytes: bool,
}

impl CheckOptions {
    pub fn interactor(&self) -> Result<Option<Helper>> {
        let parse = |line: &PathBuf| Helper::parse(line, Path::new("")).or_usage(|| "--interactor");
        self.interactor.as_ref().map(parse).transpose()
    }

    pub fn settings(&self) -> Result<CheckSettings> {
        let choice = self
            .checker
            .as_ref()
            .map(|name| CheckerChoice::parse(name, Path::new("")));
        Ok(CheckSettings {
            checker: choice.transpose().or_usage(|| "--checker")?,
            interactor: self.interactor()?,
            protocol: self.checker_protocol,
            ignore_case: self.ignore_case,
            exact_bytes: self.exact_bytes,
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct JudgeOptions {
    /// CPU seconds for each test, or a time such as 500ms [default: the problem's, else 2]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// Memory in MiB, or a size such as 1G [default: the problem's, else 1024]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// MiB that a program may write, as output or in files [default: the problem's, else 256]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub output_limit: Option<u64>,
    /// The most processes and threads that a program may have at once [default: the problem's, else 256]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_TASKS)))]
    pub process_limit: Option<u32>,
    /// Multiply the time limit for a language, as in python=3; may be repeated
    #[arg(long, value_name = "LANGUAGE=FACTOR", value_delimiter = ',', value_parser = parse_factor)]
    pub time_factor: Vec<(String, f64)>,
    /// The program's language [default: by its extension]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// Also give the input as this file in the program's folder
    #[arg(long, value_name = "FILE", value_parser = scratch_file_name)]
    pub reads: Option<PathBuf>,
    /// Judge this file in place of standard output
    #[arg(long, value_name = "FILE", value_parser = scratch_file_name)]
    pub writes: Option<PathBuf>,
    /// Leave standard input empty, so that the program must open the file of --reads
    #[arg(long)]
    pub no_stdin: bool,
    /// Tolerate beginners' habits: a closing input() or getch(), void main, and Visual Studio's headers and scanf_s
    #[arg(long)]
    pub lenient: bool,
    #[command(flatten)]
    pub machine: MachineOptions,
    #[command(flatten)]
    pub check: CheckOptions,
}

impl JudgeOptions {
    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            time_limit: self.time_limit,
            memory_bytes: self.memory_limit,
            output_bytes: self.output_limit,
            process_limit: self.process_limit,
            time_factors: self.time_factor.clone(),
            language: self.language.clone(),
            reads: self.reads.clone(),
            writes: self.writes.clone(),
            no_stdin: self.no_stdin,
            is_lenient: self.lenient,
            check: self.check.settings()?,
            may_estimate: false,
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct QueueOption {
    /// The Redis server that passes jobs to workers, as in redis://HOST [default: TUMBLE_QUEUE]
    #[arg(long, value_name = "URL")]
    queue: Option<OsString>,
}

impl QueueOption {
    /// The URL is parsed here and not by clap, whose messages and help would show its password.
    pub fn address(&self) -> Result<Option<Address>> {
        let url = self
            .queue
            .clone()
            .or_else(|| std::env::var_os("TUMBLE_QUEUE"));
        url.filter(|url| !url.is_empty())
            .map(|url| Address::parse(&url.to_string_lossy()))
            .transpose()
    }
}

#[derive(Args)]
pub struct MachineOptions {
    /// How programs are isolated; auto takes the best tier that works
    #[arg(long, value_name = "TIER", default_value = "auto")]
    sandbox: SandboxChoice,
    /// How many jobs to run in parallel [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl MachineOptions {
    /// `None` means the best tier that works.
    pub fn tier(&self) -> Option<Tier> {
        match self.sandbox {
            SandboxChoice::Auto => None,
            SandboxChoice::Namespaces => Some(Tier::Namespaces),
            SandboxChoice::Landlock => Some(Tier::Landlock),
            SandboxChoice::None => Some(Tier::None),
        }
    }

    pub fn workers(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or_else(cores, usize::from)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum SandboxChoice {
    Auto,
    Namespaces,
    Landlock,
    None,
}

fn protocol_parser() -> impl TypedValueParser<Value = Protocol> {
    let names = PossibleValuesParser::new(["testlib", "icpc", "cms", "lemon", "polygon"]);
    names.try_map(|name| serde_json::from_value(name.into()))
}

fn parse_factor(text: &str) -> Result<(String, f64), String> {
    let (language, factor) = text.split_once('=').ok_or("write it as in python=3")?;
    Ok((
        language.into(),
        time_factor(factor.parse().unwrap_or(f64::NAN))?,
    ))
}
