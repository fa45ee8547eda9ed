//! Opens a session from flags, together with the terminal line that shows its progress.

use std::sync::Arc;

use tumble_base::error::Result;
use tumble_engine::event::Events;
use tumble_engine::executor::Executor;
use tumble_engine::problem::Problem;
use tumble_engine::results::Submission;
use tumble_engine::runner::ProblemRunner;
use tumble_engine::session::{Session, Settings};
use tumble_sandbox::Tier;

use super::destination::Destination;
use super::interrupt;
use super::options::{JudgeOptions, MachineOptions};
use crate::report::terminal::Progress;

pub struct CommandContext {
    pub session: Session,
    pub progress: Arc<Progress>,
}

impl CommandContext {
    pub fn open(
        problem: Problem,
        options: &JudgeOptions,
        destination: Destination,
    ) -> Result<Self> {
        let (executor, progress) = start(options.machine.tier(), &options.machine, destination)?;
        Self::with_executor(executor, progress, problem, &options.settings()?)
    }

    /// Like [`Self::open`], for a user who should not wait long for a time limit to be inferred.
    pub fn for_contestant(
        problem: Problem,
        options: &JudgeOptions,
        destination: Destination,
    ) -> Result<Self> {
        let (executor, progress) = start(options.machine.tier(), &options.machine, destination)?;
        let settings = Settings {
            may_estimate: true,
            ..options.settings()?
        };
        Self::with_executor(executor, progress, problem, &settings)
    }

    /// Opens a session for another problem, which shares this one's executor and progress line.
    pub fn for_another_problem(&self, problem: Problem, options: &JudgeOptions) -> Result<Self> {
        Self::with_executor(
            self.session.executor.clone(),
            self.progress.clone(),
            problem,
            &options.settings()?,
        )
    }

    fn with_executor(
        executor: Arc<Executor>,
        progress: Arc<Progress>,
        problem: Problem,
        settings: &Settings,
    ) -> Result<Self> {
        // In these cases opening the session runs programs, which Ctrl-C must stop cleanly.
        if problem.parts.can_decide_alone()
            || problem.timing.is_open
            || settings.check.checker.is_some()
            || settings.check.interactor.is_some()
        {
            interrupt::catch()?;
        }
        let session = Session::open(problem, settings, executor, &|event| {
            progress.on_long_job(event)
        })?;
        Ok(Self { session, progress })
    }

    /// Also returns the results of any example submissions that were run to infer the time limit.
    pub fn for_verifying(
        problem: Problem,
        options: &JudgeOptions,
        destination: Destination,
    ) -> Result<(Self, Vec<Submission>)> {
        let (executor, progress) = start(options.machine.tier(), &options.machine, destination)?;
        interrupt::catch()?;
        let (session, timed) =
            Session::for_verifying(problem, &options.settings()?, executor, &|event| {
                progress.on_long_job(event)
            })?;
        Ok((Self { session, progress }, timed))
    }

    /// Opens a session for a command that judges nothing. It needs a sandbox only if the problem
    /// has helper programs, such as a generator or validator.
    pub fn for_setting(problem: Problem, options: &MachineOptions) -> Result<Self> {
        let tier = problem
            .helpers()
            .next()
            .map_or(Some(Tier::None), |_| options.tier());
        let (executor, progress) = start(tier, options, Destination::default())?;
        interrupt::catch()?;
        let session = Session::for_setting(problem, executor, &|event| progress.on(event))?;
        Ok(Self { session, progress })
    }

    /// Opens a session with the problem's own rules, which builds and tries its checker.
    pub fn for_exporting(mut problem: Problem, options: &MachineOptions) -> Result<Self> {
        let (executor, progress) = start(options.tier(), options, Destination::default())?;
        // The export's own report names these.
        let unchecked = std::mem::take(&mut problem.report.unchecked);
        let mut context = Self::with_executor(executor, progress, problem, &Settings::default())?;
        context.session.problem.report.unchecked = unchecked;
        Ok(context)
    }

    pub fn tier(&self) -> Tier {
        self.session.executor.tier()
    }

    /// Call this only after the programs have been read. From here on Ctrl-C only sets the cancel
    /// token, so it would not interrupt a blocked read.
    pub fn runner<'a>(&'a self, events: Events<'a>) -> Result<ProblemRunner<'a>> {
        interrupt::catch()?;
        Ok(self.session.runner(events))
    }
}

fn start(
    tier: Option<Tier>,
    options: &MachineOptions,
    destination: Destination,
) -> Result<(Arc<Executor>, Arc<Progress>)> {
    let progress = Arc::new(Progress::start());
    Ok((
        destination.executor(tier, options, &progress)?.into(),
        progress,
    ))
}
