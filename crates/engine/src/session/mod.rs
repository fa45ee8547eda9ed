//! A problem that is ready to be judged on. This is where a caller of the engine starts.

mod estimate;
mod machine;
mod prebuild;
mod settings;
mod time_limit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use machine::{REAL_TIERS, choose_sandbox};
pub use settings::{CheckSettings, Settings};

use tumble_base::error::{Error, Result};
use tumble_base::units;

use self::time_limit::{Effort, Inference, infer_time_limit};
use crate::evaluate::Rules;
use crate::event::{Event, Events};
use crate::executor::Executor;
use crate::problem::{Problem, Protocol};
use crate::program::Program;
use crate::results::Submission;
use crate::runner::{Helpers, ProblemRunner};

/// This is DOMjudge's default.
const LIMIT_WITHOUT_EXAMPLES: Duration = Duration::from_secs(10);

/// A session shares nothing with other sessions, unless they are given the same executor.
pub struct Session {
    pub problem: Problem,
    pub rules: Rules,
    pub executor: Arc<Executor>,
    helpers: Helpers,
    language: Option<String>,
}

impl Session {
    /// Applies the settings, builds and tries the checkers, and infers a time limit if need be.
    pub fn open(
        problem: Problem,
        settings: &Settings,
        executor: Arc<Executor>,
        events: Events,
    ) -> Result<Self> {
        let mut session = Self::new(problem, executor, events);
        session.apply(settings, events)?;
        for feature in &session.problem.report.unchecked {
            events(Event::Warning(&format!("not checked: {feature}")));
        }
        for warning in &session.problem.report.warnings {
            events(Event::Warning(warning));
        }
        session.problem.require_no_obstacle()?;
        let effort = if settings.may_estimate {
            Effort::Brief
        } else {
            Effort::Whole
        };
        session.resolve_time_limit(effort, events).map(|_| session)
    }

    /// Opens a session for checking the problem itself, even if no program can be judged on it.
    /// Also returns the results of the examples that were run to infer the time limit.
    pub fn for_verifying(
        problem: Problem,
        settings: &Settings,
        executor: Arc<Executor>,
        events: Events,
    ) -> Result<(Self, Vec<Submission>)> {
        let mut session = Self::new(problem, executor, events);
        session.rules = settings.apply(&mut session.problem);
        prebuild::build_all(session.runner(events))?;
        session.prepare(settings, events)?;
        let timed = session.resolve_time_limit(Effort::Afresh, events)?;
        Ok((session, timed))
    }

    /// Opens a session for generating, validating and answering inputs, with no program to judge.
    pub fn for_setting(problem: Problem, executor: Arc<Executor>, events: Events) -> Result<Self> {
        let mut session = Self::new(problem, executor, events);
        // An answer may come from the reference's dialogue with the interactor, or from its passes.
        if session.problem.parts.interactor.is_some() || session.problem.policy.passes > 1 {
            session.build_checkers(events)?;
        }
        Ok(session)
    }

    /// Returns the handle that `run`, `stress`, `verify` and the other commands work through.
    pub fn runner<'a>(&'a self, events: Events<'a>) -> ProblemRunner<'a> {
        ProblemRunner {
            executor: &self.executor,
            problem: &self.problem,
            rules: &self.rules,
            helpers: &self.helpers,
            events,
            remembers: false,
        }
    }

    /// Reads the programs at `paths`, and then `command` if it has any words.
    pub fn programs(
        &self,
        paths: &[PathBuf],
        command: &[OsString],
        sanitize: bool,
    ) -> Result<Vec<Program>> {
        let languages = &self.executor.builder.languages;
        let chosen = self
            .language
            .as_deref()
            .map(|name| languages.named(name))
            .transpose()?;
        let (own, options) = (&self.problem.own, Some(&self.problem.own.build));
        let usual = own
            .language
            .as_deref()
            .map(|name| languages.named(name))
            .transpose()?;
        let at = |path: &Path| {
            let usual = usual.filter(|language| language.is_source(path));
            Program::at(path, chosen.or(usual), languages, options)
        };
        let mut programs = paths
            .iter()
            .map(|path| at(path))
            .collect::<Result<Vec<_>>>()?;
        match command {
            [] => {}
            // `--` is also the usual way to name a file that starts with `-`.
            [only]
                if Path::new(only).is_file()
                    && chosen.or(languages.for_file(only.as_ref())).is_some() =>
            {
                programs.push(at(only.as_ref())?);
            }
            _ => programs.push(Program::command(command, chosen, languages, options)?),
        }
        if programs.is_empty() {
            let advice =
                "name a source file, an executable or a folder, or give a command after --";
            return Err(Error::Usage(format!(
                "there is no program to judge; {advice}"
            )));
        }
        if sanitize {
            programs.iter_mut().try_for_each(Program::sanitize)?;
        } else if own.sanitize {
            // A folder may hold programs in languages that have no sanitizers.
            programs
                .iter_mut()
                .for_each(|program| drop(program.sanitize()));
        }
        Ok(programs)
    }

    fn new(problem: Problem, executor: Arc<Executor>, events: Events) -> Self {
        problem
            .report
            .remarks
            .iter()
            .for_each(|remark| events(Event::Note(remark)));
        Self {
            rules: Rules::of(&problem),
            helpers: Helpers::new(&problem.own.build),
            problem,
            executor,
            language: None,
        }
    }

    fn apply(&mut self, settings: &Settings, events: Events) -> Result<()> {
        self.rules = settings.apply(&mut self.problem);
        self.prepare(settings, events)
    }

    fn prepare(&mut self, settings: &Settings, events: Events) -> Result<()> {
        if self.rules.no_stdin && self.rules.reads.is_none() {
            let advice = "--no-stdin leaves programs with no input; name its file with --reads";
            return Err(Error::Usage(advice.into()));
        }
        self.language = settings.language.clone();
        let factors = self.problem.time_factors.iter().map(|factor| &factor.0);
        for name in factors.chain(&self.problem.own.language) {
            self.executor.builder.languages.named(name)?;
        }
        if let Some(note) = self.problem.adopt_unanswered() {
            events(Event::Note(&note));
        }
        self.build_checkers(events)?;
        let runner = self.runner(events);
        let warnings = runner.probe_checkers(&runner.cancelled())?;
        self.problem.report.warnings = warnings;
        Ok(())
    }

    fn build_checkers(&mut self, events: Events) -> Result<()> {
        let parts = &self.problem.parts;
        let helpers: Vec<_> = parts.checkers.iter().chain(&parts.interactor).collect();
        if helpers.is_empty() {
            return Ok(());
        }
        if parts.interactor.is_some() && matches!(parts.protocol, Protocol::Cms | Protocol::Lemon) {
            return Err(Error::Usage(
                "that checker protocol has no interactors; an interactor needs testlib or icpc"
                    .into(),
            ));
        }
        let runner = self.runner(events);
        if let Some(why_unavailable) = helpers
            .iter()
            .find_map(|helper| runner.why_unavailable(helper))
        {
            self.problem.report.obstacle = Some(why_unavailable);
            return Ok(());
        }
        let mut programs = self
            .executor
            .map(&helpers, |helper| runner.build_checker(helper))?;
        self.rules.interactor = programs.pop_if(|_| parts.interactor.is_some());
        self.rules.checker_programs = programs;
        Ok(())
    }

    fn resolve_time_limit(&mut self, effort: Effort, events: Events) -> Result<Vec<Submission>> {
        let problem = &self.problem;
        if !problem.timing.is_open || problem.report.obstacle.is_some() || problem.tests.is_empty()
        {
            return Ok(Vec::new());
        }
        let labelled = |event: Event| match event {
            Event::Progress(status) => events(Event::Progress(&|| {
                format!("inferring the time limit: {}", status())
            })),
            event => events(event),
        };
        let Inference {
            limit,
            timed,
            left_out,
            is_estimate,
        } = infer_time_limit(self.runner(&labelled), effort)?;
        let (limit, reason) = match limit {
            Some((limit, slowest)) => (
                limit,
                format!(
                    "inferred from {slowest}{}",
                    match &left_out[..] {
                        [] => String::new(),
                        [only] => format!(" ({only} cannot be run here)"),
                        [first, others @ ..] =>
                            format!(" ({first} and {} more cannot be run here)", others.len()),
                    }
                ),
            ),
            None => (
                LIMIT_WITHOUT_EXAMPLES,
                "since no accepted submission gives a time to infer one from".into(),
            ),
        };
        let (place, shown) = (problem.place(), units::time(limit));
        if is_estimate {
            let doubt = format!(
                "the time limit of {place}: {shown} is a guess from its largest tests, and may be too low; \
                 `judge verify` infers it in full and remembers it, and --time-limit sets another"
            );
            events(Event::Warning(&format!("not checked: {doubt}")));
            self.problem.report.unchecked.push(doubt);
        } else {
            events(Event::Note(&format!(
                "the time limit of {place} is {shown}, {reason}; --time-limit sets another"
            )));
        }
        (
            self.problem.limits.cpu,
            self.rules.limits.cpu,
            self.problem.timing.is_open,
        ) = (limit, limit, false);
        Ok(timed)
    }
}
