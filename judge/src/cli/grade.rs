//! `judge grade`

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tumble_base::cache::Cache;
use tumble_base::error::{Error, Result};
use tumble_base::mutex::lock;
use tumble_base::text::escape_path;
use tumble_engine::event::Event;
use tumble_engine::problem::Problem;
use tumble_grade::intake::{
    Class, FilePattern, ProblemMatcher, ProgramChoice, ProgramChooser, Roster,
};
use tumble_grade::report::{Reports, upload_warnings};
use tumble_grade::{Assignment, GradeRequest, Policy, ResultsDb, max_score};

use super::context::CommandContext;
use super::destination::Destination;
use super::options::{JudgeOptions, QueueOption};
use super::status::Status;
use super::{environment, interrupt};
use crate::report;
use crate::report::terminal::{self, Progress};

const MOST_WARNINGS: usize = 20;

/// Grade a class or contest, and write a scoreboard, grades and feedback
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge grade submissions/ -p dicey-maze -p moving-dice --out results/
  judge grade moodle.zip -p week1/ --roster class.csv --dry-run
  judge grade moodle.zip --assignment week1.toml
  judge grade mine.zip --single -p week1/
  judge grade handins/ -p q1 -p q2 --match 'q1=*1*' --match 'q2=*2*'

After a late submission, a corrected test or an interruption, run the same command again.
It judges only what is new or has changed.")]
pub struct Args {
    /// A folder or archive that holds a folder or archive for each contestant; with only one problem, a source file for each will do
    submissions: PathBuf,
    /// A bundled problem's name, a folder or a zip; may be repeated [default: .]
    #[arg(short, long, value_name = "PROBLEM", allow_hyphen_values = true)]
    problem: Vec<PathBuf>,
    /// A TOML file with the problems, roster, weights, deadline, extensions and overrides
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// SUBMISSIONS is one person's hand-in: print their feedback, and write a file for Gradescope
    #[arg(long, conflicts_with = "roster")]
    single: bool,
    /// Where the results and reports go
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// A CSV file of everyone who should be graded; its id columns are copied to results.csv
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Also count files or folders that match the pattern as submissions to the problem, as in 'q1=*1*'; may be repeated
    #[arg(long = "match", value_name = "PROBLEM=PATTERN", value_parser = FilePattern::parse)]
    patterns: Vec<FilePattern>,
    /// Show which file would be judged for whom, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Run everything again, ignoring stored results
    #[arg(long)]
    rejudge: bool,
    /// In feedback, show a shrunk failing input in place of a secret test
    #[arg(long)]
    counterexamples: bool,
    /// In feedback, show the data of secret tests too
    #[arg(long)]
    show_secret_tests: bool,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    queue: QueueOption,
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    let assignment = args
        .assignment
        .as_deref()
        .map(Assignment::read)
        .transpose()?;
    let file = assignment.as_ref();
    let problems = args
        .problem_paths(file)?
        .iter()
        .map(|path| {
            tumble_formats::load_interactive(
                path,
                args.judging.check.interactor()?,
                &environment::open_cache,
            )
        })
        .collect::<Result<Vec<_>>>()?;
    for problem in &problems {
        problem.require_tests()?;
        if problem.own != Default::default() {
            Progress::quiet().note(&format!(
                "in the problem.toml of {}, `include`, `define`, `local`, `language` and `sanitize` do not apply to submissions",
                problem.place()
            ));
        }
    }
    let ids: Vec<&str> = problems.iter().map(|problem| &problem.id[..]).collect();
    let (languages, cache) = (environment::languages()?, environment::open_cache()?);
    let preferred = args
        .judging
        .language
        .as_deref()
        .map(|name| languages.named(name));
    let mut patterns = file.map_or(Ok(Vec::new()), |file| file.patterns(&ids))?;
    patterns.extend_from_slice(&args.patterns);
    let chooser = ProgramChooser {
        matchers: ProblemMatcher::all(&ids, &patterns)?,
        languages: &languages,
        preferred: preferred.transpose()?,
    };
    let starters =
        (0..problems.len()).map(|at| file.map_or(Ok(Vec::new()), |file| file.starter(at)));
    let starters = starters.collect::<Result<Vec<_>>>()?;
    let roster = match &args.roster {
        None if !args.single => file.map_or(Ok(None), Assignment::roster)?,
        given => given.clone(),
    };
    let others = starters
        .iter()
        .flatten()
        .chain(&args.assignment)
        .cloned()
        .collect();
    let mut class = args.read_class(&problems, roster, others, &chooser, &cache)?;
    let scores = (chooser.matchers.iter().zip(&problems))
        .map(|(matcher, problem)| (&matcher.name[..], max_score(problem)));
    let policy = Policy::new(file, &Vec::from_iter(scores), &mut class)?;
    for warning in &class.warnings {
        Progress::quiet().on(Event::Warning(warning));
    }
    if args.dry_run {
        return show_matching(&class, &chooser, &cache, as_json);
    }

    let contexts = args.open_contexts(problems)?;
    let database = ResultsDb::open(&args.out)?;
    let graded = args.grade(
        &contexts,
        &chooser,
        (&class, &policy, &starters),
        &database,
        as_json,
    );
    if graded.is_err() && interrupt::requested() {
        contexts[0]
            .progress
            .note("the results so far are kept; the same command carries on");
    }
    graded
}

impl Args {
    fn problem_paths(&self, file: Option<&Assignment>) -> Result<Vec<PathBuf>> {
        let is_bundled = |name: &str| tumble_problems::BUNDLED.contains(&name);
        let listed = file.map_or(Ok(Vec::new()), |file| file.problems(is_bundled))?;
        match (listed.is_empty(), self.problem.is_empty()) {
            (true, true) => Ok(vec![".".into()]),
            (true, false) => Ok(self.problem.clone()),
            (false, true) => Ok(listed),
            (false, false) => Err(Error::Usage(
                "the assignment file lists the problems, so leave out -p".into(),
            )),
        }
    }

    /// `others` are the teacher's own files, which are no submissions wherever they lie.
    fn read_class(
        &self,
        problems: &[Problem],
        roster: Option<PathBuf>,
        mut others: Vec<PathBuf>,
        chooser: &ProgramChooser,
        cache: &Cache,
    ) -> Result<Class> {
        let name = escape_path(&self.submissions);
        let real = |path: &Path| path.canonicalize().ok();
        let place = real(&self.submissions);
        if place.is_some() && real(&self.out) == place {
            return Err(Error::Usage(format!(
                "{name} holds the submissions, so the reports need another folder; change --out"
            )));
        }
        others.extend(roster.iter().chain([&self.out]).cloned());
        for problem in problems {
            let (folder, answers) = (
                problem.folder.as_deref().and_then(real),
                problem.answer_folders(),
            );
            let is_among_submissions =
                |path: &PathBuf| place.as_ref().is_some_and(|place| path.starts_with(place));
            if let Some(theirs) = answers.iter().find(|path| is_among_submissions(path))
                && !folder.as_ref().is_some_and(is_among_submissions)
            {
                return Err(Error::Usage(format!(
                    "files in {} would count as tests, because {name} lies within the problem's folder; \
                     move it out, or name the tests' own folder with -p",
                    escape_path(theirs)
                )));
            }
            others.extend(folder.into_iter().chain(answers));
        }
        let others: Vec<&Path> = others.iter().map(PathBuf::as_path).collect();
        if self.single {
            return Class::of_one(&self.submissions, &others, chooser);
        }
        let roster = roster.as_deref().map(Roster::read).transpose()?;
        let class = Class::read(&self.submissions, roster, &others, chooser, cache)?;
        if class.contestants.is_empty() {
            (class.warnings.iter())
                .for_each(|warning| Progress::quiet().on(Event::Warning(warning)));
            return Err(Error::Usage(format!(
                "found no submissions in {name}; it needs a folder or zip for each contestant or, \
                 for one problem, a source file each"
            )));
        }
        Ok(class)
    }

    fn open_contexts(&self, problems: Vec<Problem>) -> Result<Vec<CommandContext>> {
        let mut contexts: Vec<CommandContext> = Vec::new();
        for problem in problems {
            contexts.push(match contexts.first() {
                Some(first) => first.for_another_problem(problem, &self.judging)?,
                None => CommandContext::open(
                    problem,
                    &self.judging,
                    Destination {
                        is_untrusted: true,
                        ..Destination::of(&self.queue)?
                    },
                )?,
            });
        }
        Ok(contexts)
    }

    fn grade(
        &self,
        contexts: &[CommandContext],
        chooser: &ProgramChooser,
        (class, policy, starters): (&Class, &Policy, &[Vec<PathBuf>]),
        database: &ResultsDb,
        as_json: bool,
    ) -> Result<Status> {
        let progress = &contexts[0].progress;
        let events = |event: Event| progress.on_long_job(event);
        // Progress for single programs is dropped, as it would flicker. Each warning is shown once.
        let warned = Mutex::new(HashSet::new());
        let is_new = |warning: &str| {
            let mut warned = lock(&warned);
            warned.len() < MOST_WARNINGS && warned.insert(warning.to_owned())
        };
        let warnings = |event: Event| match event {
            Event::Warning(warning) if is_new(warning) => progress.on(event),
            _ => {}
        };
        let runners = contexts.iter().map(|context| context.runner(&warnings));
        let runners = runners.collect::<Result<Vec<_>>>()?;
        let grading = tumble_grade::grade(&GradeRequest {
            runners: &runners,
            chooser,
            class,
            policy,
            starters,
            database,
            events: &events,
            rejudges: self.rejudge,
            seeks_counterexamples: self.counterexamples,
        })?;
        events(Event::Progress(&|| "writing the reports".into()));
        let tier = contexts[0].tier();
        let reports = Reports {
            grading: &grading,
            folder: &self.out,
            tier,
            shows_secrets: self.show_secret_tests,
            cancel: &interrupt::token(),
        };
        let uploads = reports.write()?;
        grading.conclude()?;
        progress.finish();
        for warning in upload_warnings(&grading) {
            progress.on(Event::Warning(&warning));
        }
        match as_json {
            true => reports.read_results(report::print_data)?,
            false if self.single => {
                let texts = reports.feedback_texts(&grading.rows[0])?;
                report::print(&terminal::hand_in(&grading, &texts, &self.out, &uploads))?;
            }
            false => report::print(&terminal::grading(&grading, tier, &self.out, &uploads))?,
        }
        Ok(match grading.has_judge_error() {
            true => Status::JudgeError,
            false => Status::Passed,
        })
    }
}

fn show_matching(
    class: &Class,
    chooser: &ProgramChooser,
    cache: &Cache,
    as_json: bool,
) -> Result<Status> {
    let mut choices = Vec::new();
    for contestant in &class.contestants {
        let mut row = chooser.choose(contestant, cache)?;
        for choice in &mut row {
            if let ProgramChoice::One(work, _) = choice {
                work.files.values_mut().for_each(|text| *text = Vec::new());
            }
        }
        choices.push(row);
    }
    class.require_intact()?;
    match as_json {
        true => report::json::print(tumble_grade::report::matching(
            class,
            &chooser.matchers,
            &choices,
        ))?,
        false => report::print(&terminal::matching(class, &chooser.matchers, &choices))?,
    }
    Ok(Status::Passed)
}
