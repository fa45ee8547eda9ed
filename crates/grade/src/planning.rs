//! Finds out what there is to judge, and how much of it has been judged before.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde_json::json;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::escape_path;
use tumble_engine::event::Event;
use tumble_engine::program::Program;
use tumble_engine::run::keys;
use tumble_engine::runner::ProblemRunner;
use tumble_engine::verdict::Verdict;
use tumble_sandbox::Tier;

use super::database::FindingKey;
use super::intake::{Contestant, NoProgram, ProgramChoice, SourceBundle};
use super::renaming::Renaming;
use super::request::GradeRequest;
use super::revision::REVISION;

/// A problem, with the keys that its results are kept under.
pub(crate) struct GradedProblem<'a> {
    pub name: &'a str,
    pub runner: ProblemRunner<'a>,
    /// The key is empty for a test that cannot be generated.
    pub test_keys: Vec<String>,
    /// This key covers all of the tests, and whatever generates counterexamples.
    pub key: String,
    /// These hashes of the secret inputs are computed when a counterexample first needs them.
    pub secrets: OnceLock<HashSet<String>>,
}

/// One program to judge on one problem. Contestants who sent the same source share a job.
pub(crate) struct GradingJob {
    pub problem: usize,
    pub sources_key: String,
    pub program_key: String,
    /// Its `files` are empty, because the database holds them.
    pub bundle: SourceBundle,
    /// This is an upper bound, since some tests may be skipped.
    tests_left: AtomicU64,
}

impl GradingJob {
    pub fn tests_left(&self) -> u64 {
        self.tests_left.load(Relaxed)
    }

    /// Subtracts up to `tests` from the tests left, and returns how many it subtracted.
    pub fn count_done(&self, tests: u64) -> u64 {
        let less = |left: u64| Some(left.saturating_sub(tests));
        let before = self.tests_left.fetch_update(Relaxed, Relaxed, less);
        before.unwrap_or(0).min(tests)
    }
}

/// What will fill one contestant's cell for one problem.
pub(crate) enum PlannedCell<J = usize> {
    /// There is nothing to judge. The verdict is MISSING or JE.
    Empty(Verdict, NoProgram),
    Filled {
        job: J,
        sent: StoredSources,
        path: String,
        note: Option<String>,
    },
}

/// One contestant's own files, as opposed to the job, which several contestants may share.
pub(crate) struct StoredSources {
    pub sources_key: String,
    pub language: String,
    pub has_other_version: bool,
    pub renaming: Option<Renaming>,
}

impl<'a> GradedProblem<'a> {
    pub fn all(request: &GradeRequest<'a>) -> Result<Vec<Self>> {
        let mut graded_problems = Vec::new();
        for (runner, matcher) in request
            .runners
            .iter()
            .copied()
            .zip(&request.chooser.matchers)
        {
            let (problem, name) = (runner.problem, &matcher.name);
            (request.events)(Event::Progress(&|| format!("reading the tests of {name}")));
            let tests: Vec<usize> = (0..problem.tests.len()).collect();
            let test_keys =
                runner
                    .executor
                    .map(&tests, |test| match keys::test(runner, *test) {
                        // Every program will get a JE that says why.
                        Err(Error::Judge(_)) => Ok(String::new()),
                        key => key,
                    })?;
            if request.seeks_counterexamples
                && problem.source().is_err()
                && !problem.parts.can_validate()
            {
                (request.events)(Event::Warning(&format!(
                    "{} has no spec, generator or validator, so its feedback has no counterexamples",
                    name
                )));
            }
            graded_problems.push(Self {
                name,
                runner,
                key: keys::hash(
                    "problem",
                    json!({ "tests": test_keys, "input_sources": keys::input_sources(runner) }),
                ),
                test_keys,
                secrets: OnceLock::new(),
            });
        }
        Ok(graded_problems)
    }
}

/// Returns each contestant's cells, and the jobs that they refer to. Jobs whose results are all
/// stored come first.
pub(crate) fn plan(
    request: &GradeRequest,
    graded_problems: &[GradedProblem],
) -> Result<(Vec<Vec<PlannedCell>>, Vec<GradingJob>)> {
    (request.events)(Event::Progress(&|| "reading the submissions".into()));
    let executor = graded_problems[0].runner.executor;
    let read = |contestant: &Contestant| {
        let choices = request
            .chooser
            .choose(contestant, &executor.builder.cache)?;
        let planned = |(problem, choice)| match choice {
            ProgramChoice::One(bundle, note) => {
                fill(request, graded_problems, problem, bundle, note)
            }
            ProgramChoice::Missing(reason) => Ok(PlannedCell::Empty(Verdict::Missing, reason)),
            ProgramChoice::Failed(reason) => Ok(PlannedCell::Empty(
                Verdict::JudgeError,
                NoProgram::absent(&reason),
            )),
        };
        choices
            .into_iter()
            .enumerate()
            .map(planned)
            .collect::<Result<Vec<_>>>()
    };
    let rows = executor.map(&request.class.contestants, read)?;
    request.class.require_intact()?;

    let is_stored = |planned: &&PlannedCell<GradingJob>| matches!(planned, PlannedCell::Filled { job, .. } if job.tests_left() == 0);
    let (stored, fresh): (Vec<_>, Vec<_>) = rows.iter().flatten().partition(is_stored);
    let mut places = HashMap::new();
    for planned in stored.into_iter().chain(fresh) {
        if let PlannedCell::Filled { job, .. } = planned {
            let next = places.len();
            places
                .entry((job.problem, job.program_key.clone()))
                .or_insert(next);
        }
    }
    let mut jobs: Vec<Option<GradingJob>> = places.iter().map(|_| None).collect();
    let mut numbered = |planned: PlannedCell<GradingJob>| match planned {
        PlannedCell::Empty(verdict, reason) => PlannedCell::Empty(verdict, reason),
        PlannedCell::Filled {
            job: own,
            sent,
            path,
            note,
        } => {
            let job = places[&(own.problem, own.program_key.clone())];
            jobs[job].get_or_insert(own);
            PlannedCell::Filled {
                job,
                sent,
                path,
                note,
            }
        }
    };
    let planned_cells = (rows.into_iter())
        .map(|row| row.into_iter().map(&mut numbered).collect())
        .collect();
    Ok((planned_cells, jobs.into_iter().flatten().collect()))
}

fn fill(
    request: &GradeRequest,
    graded_problems: &[GradedProblem],
    problem_index: usize,
    mut bundle: SourceBundle,
    note: Option<String>,
) -> Result<PlannedCell<GradingJob>> {
    let (
        database,
        GradedProblem {
            runner,
            test_keys,
            key,
            ..
        },
    ) = (request.database, &graded_problems[problem_index]);
    let mut judged = bundle.clone();
    let renaming = Renaming::apply(&mut judged, *runner);
    let program = match load(&judged, *runner) {
        Err(Error::Usage(reason)) => {
            return Ok(PlannedCell::Empty(
                Verdict::Missing,
                NoProgram::unusable(reason),
            ));
        }
        program => program_key(*runner, &judged, &program?)?,
    };
    let sources_key = bundle.key();
    database.store_sources(&sources_key, &bundle.files)?;
    bundle.files.clear();
    let tests_left: u64 = match database.finding(&program, FindingKey::Complete(key))? {
        Some(had_counterexamples) if had_counterexamples || !request.seeks_counterexamples => 0,
        _ => {
            let known = database.runs(&program)?;
            let unknown = test_keys.iter().filter(|key| !known.contains_key(*key));
            unknown.count().max(1) as u64
        }
    };
    Ok(PlannedCell::Filled {
        path: bundle.path.clone(),
        sent: StoredSources {
            sources_key: sources_key.clone(),
            language: bundle.language.clone(),
            has_other_version: bundle.has_other_version,
            renaming,
        },
        note,
        job: GradingJob {
            problem: problem_index,
            sources_key,
            program_key: program,
            bundle,
            tests_left: tests_left.into(),
        },
    })
}

/// Returns the key under which results are stored. `program` must have been loaded from `bundle`.
pub(crate) fn program_key(
    runner: ProblemRunner,
    bundle: &SourceBundle,
    program: &Program,
) -> Result<String> {
    // If one of the problem's files cannot be read, judging the program reports that as JE.
    let own = match keys::program(runner, program) {
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        own => own.ok(),
    };
    let parts = json!({
        "program": own,
        // File names are part of the key, because stored messages contain them.
        "files": bundle.key(),
        // A result obtained without a sandbox must not be reused by a sandboxed grading.
        "is_confined": runner.executor.builder.sandbox.tier != Tier::None,
        "revision": REVISION,
    });
    Ok(keys::hash("submission", parts))
}

/// Loads the program from a temporary copy of its files, so that an include cannot reach another
/// contestant's.
pub(crate) fn load(bundle: &SourceBundle, runner: ProblemRunner) -> Result<Program> {
    let cannot_copy = || "cannot copy a submission to the temporary folder";
    let folder = tempfile::tempdir().or_judge(cannot_copy)?;
    let copy_of = |name: &str| {
        let parts = Path::new(name).components();
        let parts = parts.filter(|part| matches!(part, Component::Normal(_)));
        parts.fold(folder.path().to_owned(), |path, part| path.join(part))
    };
    for (name, text) in &bundle.files {
        let path = copy_of(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, text));
        match written {
            Err(cause) if cause.kind() == std::io::ErrorKind::InvalidFilename => {
                return Err(Error::Usage(format!("the name {} is too long", name)));
            }
            written => written.or_judge(cannot_copy)?,
        }
    }
    let languages = &runner.executor.builder.languages;
    let language = languages.named(&bundle.language)?;
    let (program, path) = if bundle.is_single {
        let path = copy_of(&bundle.start);
        (Program::at(&path, Some(language), languages, None), path)
    } else {
        let (path, start) = (folder.path(), bundle.start.as_ref());
        (
            Program::starting_in(path, start, language, languages),
            path.into(),
        )
    };
    let mut program = program.map_err(|error| {
        Error::Usage(
            error
                .to_string()
                .replace(&escape_path(&path), "the program"),
        )
    })?;
    program.name = bundle.path.clone();
    Ok(program)
}
