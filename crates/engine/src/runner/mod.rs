//! Generates, validates and answers a problem's inputs, using whichever parts the problem has.

mod answering;
mod generating;
mod helpers;
mod keys;
mod making;
mod memo;
mod probing;
mod validating;

use std::path::PathBuf;
use std::sync::Arc;

pub use crate::cancel::Cancelled;
pub use answering::{REFUSING_CODE, ReferenceAnswer};
pub use helpers::Helpers;
pub use validating::Legality;

use tumble_base::blob::Blob;
use tumble_base::cache::Key;
use tumble_base::cancel::Cancel;
use tumble_base::error::{Error, Result};
use tumble_base::text::{clip, escape, escape_invisible, escape_path};

use crate::evaluate::helper::{HELPER_TIME_LIMIT, HelperCall};
use crate::evaluate::{CheckerProgram, Rules};
use crate::event::{Event, Events};
use crate::executor::Executor;
use crate::problem::{Helper, Problem, Scoring};
use crate::program::{Built, Program, Runnable, Standalone};

#[derive(Clone, Copy)]
pub struct ProblemRunner<'a> {
    pub executor: &'a Executor,
    pub problem: &'a Problem,
    pub rules: &'a Rules,
    pub helpers: &'a Helpers,
    pub events: Events<'a>,
    /// Generated inputs, answers and validations are kept in the cache, and taken from there.
    pub remembers: bool,
}

impl<'a> ProblemRunner<'a> {
    pub fn cancel(&self) -> &'a Cancel {
        self.executor.cancel()
    }

    /// Returns the cancellation check for work that only the session's token can cancel.
    pub fn cancelled(&self) -> impl Fn() -> bool + Sync + use<'a> {
        self.cancel().as_fn()
    }

    pub fn progress(&self, status: &dyn Fn() -> String) {
        (self.events)(Event::Progress(status));
    }

    pub fn build(&self, program: &Program) -> Result<Built> {
        let builder = &self.executor.builder;
        let status = |step: &str| self.progress(&|| format!("{step} {}", escape(&program.name)));
        if let Some(objection) = self.problem.source_rules.objection_to(program) {
            return Ok(Built::rejected(objection));
        }
        let built = self.executor.build(
            self.completed(program)?.as_ref().unwrap_or(program),
            &status,
        )?;
        if let Built::Ready(runnable) = &built
            && let Some(folder) = builder.exposes(runnable, &self.problem.answer_folders())
        {
            let name = escape(&program.name);
            (self.events)(Event::Warning(&format!(
                "{name} can read the answers, because the sandbox must show it {folder}; move them out"
            )));
        }
        Ok(built)
    }

    /// Adds the problem's files to the program, and rereads it in the code page that the tests
    /// suggest. Returns `None` if neither applies.
    pub(crate) fn completed(&self, program: &Program) -> Result<Option<Program>> {
        let included = program
            .language()
            .and_then(|language| self.problem.source_rules.includes.of(language));
        let whole = included
            .map(|files| program.including(files))
            .transpose()?
            .flatten();
        let whole = (whole.as_ref().unwrap_or(program))
            .in_encoding_of(|| self.problem.text_sample())
            .or(whole);
        let adapted = Some(whole.as_ref().unwrap_or(program)).filter(|_| self.rules.is_lenient);
        Ok(adapted.and_then(Program::without_windows_habits).or(whole))
    }

    /// Returns the encoding that the program is read in on this problem, if it is not UTF-8.
    pub fn assumed_encoding(&self, program: &Program) -> Option<String> {
        program.assumed_encoding()?;
        let completed = self.completed(program).ok()?;
        completed
            .as_ref()
            .unwrap_or(program)
            .assumed_encoding()
            .map(String::from)
    }

    /// Why a package's program cannot be run on this machine, if it cannot.
    pub fn why_unavailable(&self, helper: &Helper) -> Option<String> {
        self.helpers.why_unavailable(helper, &self.executor.builder)
    }

    /// Reads a setter's program, without building it.
    pub fn sources_of(&self, helper: &Helper) -> Result<Option<Standalone>> {
        self.helpers.standalone(helper, &self.executor.builder)
    }

    pub(crate) fn build_checker(&self, helper: &Helper) -> Result<CheckerProgram> {
        Ok(CheckerProgram {
            name: helper.to_string(),
            identity: self.helpers.identity(helper, &self.executor.builder)?,
            program: self.build_helper(helper)?,
            arguments: helpers::split(helper).1.into(),
            protocol: self.problem.parts.protocol,
        })
    }

    pub fn build_helper(&self, helper: &Helper) -> Result<Arc<Runnable>> {
        let status = |step: &str| self.progress(&|| format!("{step} {}", helper.name()));
        let builder = &self.executor.builder;
        self.helpers
            .runnable(helper, builder, self.problem, self.events, &status)
    }

    /// Saves an input in the cache, for the user to inspect.
    pub fn keep(&self, input: &Blob) -> Result<PathBuf> {
        let key = Key::default().with("input").with(input.hash()?.as_bytes());
        let entry = self
            .executor
            .builder
            .cache
            .put_files(&key, &[("input.txt", input)])?;
        Ok(entry.path.join("input.txt"))
    }

    /// Makes the error for a setter's program or spec that failed on `input`, and saves that input
    /// for the user to inspect.
    pub fn blame(&self, trouble: &str, input: &Blob) -> Error {
        let start = clip(
            &escape_invisible(input.read(0, 200).unwrap_or_default().trim_ascii_end()),
            60,
        );
        let place = self
            .keep(input)
            .map(|file| format!(", kept as {}", escape_path(file)));
        Error::Judge(format!(
            "{trouble}\nThe input is `{start}`{}",
            place.unwrap_or_default()
        ))
    }

    fn ended(&self, input: Blob) -> Result<Blob> {
        if self.problem.exact_bytes {
            Ok(input)
        } else {
            input.with_last_line_ended()
        }
    }

    /// Runs the package's own grader on `lines`, and returns what it prints.
    pub(crate) fn ask_grader(&self, flags: &[String], lines: String) -> Result<String> {
        let Scoring::Graded(grading) = &self.problem.scoring else {
            return Err(Error::Judge("the problem has no graders".into()));
        };
        let grader = grading.grader.as_ref().ok_or_else(|| {
            Error::Judge(
                "testdata.yaml says `grading: custom`, but graders/ holds no program".into(),
            )
        })?;
        let program = self.build_helper(grader)?;
        let reply = HelperCall::new(&program, flags.into(), HELPER_TIME_LIMIT)
            .run(&lines.into(), &self.cancelled())?;
        match reply.code() {
            Some(0) => Ok(String::from_utf8_lossy(&reply.output.head_and_tail()).into()),
            _ => Err(Error::Judge(format!(
                "the grader {grader} failed: {}",
                reply.describe_failure()
            ))),
        }
    }
}
