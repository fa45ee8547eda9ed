//! A problem's own programs, each read and built once, when first needed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::{Arc, Mutex, OnceLock};

use tumble_base::error::{Error, Result};
use tumble_base::mutex::lock;
use tumble_base::text::{escape_lines, guess_in_words};

use crate::event::{Event, Events};
use crate::problem::{Helper, Problem};
use crate::program::{
    BuildOptions, Builder, Built, Program, Runnable, Standalone, for_compile_error,
};

pub struct Helpers {
    options: Arc<BuildOptions>,
    slots: Mutex<HashMap<Vec<OsString>, Arc<LazyHelper>>>,
}

#[derive(Default)]
struct LazyHelper {
    options: Arc<BuildOptions>,
    program: OnceLock<Result<Program>>,
    runnable: OnceLock<Result<Arc<Runnable>>>,
}

/// Splits a helper into the words that start it and the arguments for each run. A command's words
/// run up to its last file, so that the sandbox exposes that file.
pub fn split(helper: &Helper) -> (Vec<OsString>, &[String]) {
    let files = helper
        .arguments
        .iter()
        .rposition(|word| std::path::Path::new(word).is_file());
    let fixed = files
        .filter(|_| helper.is_command())
        .map_or(0, |last| last + 1);
    let (fixed, rest) = helper.arguments.split_at(fixed);
    (
        [helper.program.clone().into()]
            .into_iter()
            .chain(fixed.iter().map(Into::into))
            .collect(),
        rest,
    )
}

impl Helpers {
    pub fn new(options: &BuildOptions) -> Self {
        Self {
            options: options.clone().into(),
            slots: Mutex::default(),
        }
    }

    pub fn runnable(
        &self,
        helper: &Helper,
        builder: &Builder,
        problem: &Problem,
        events: Events,
        status: &dyn Fn(&str),
    ) -> Result<Arc<Runnable>> {
        let slot = self.slot(helper);
        let build = || {
            let program = slot.program(helper, builder)?;
            let reread = program.in_encoding_of(|| problem.text_sample());
            match builder.build(reread.as_ref().unwrap_or(program), status)? {
                Built::Ready(runnable) => {
                    for warning in portability_warnings(helper, &runnable) {
                        events(Event::Warning(&warning));
                    }
                    Ok(Arc::from(runnable))
                }
                Built::Rejected(said, _) => {
                    let hint = for_compile_error(&said, Some(program))
                        .map(|hint| format!("hint: {}", hint.text));
                    let said = escape_lines(said);
                    let start: Vec<&str> = said.lines().take(20).chain(hint.as_deref()).collect();
                    Err(Error::Judge(format!(
                        "{} does not compile:\n{}",
                        helper.name(),
                        start.join("\n")
                    )))
                }
            }
        };
        slot.runnable.get_or_init(build).clone()
    }

    /// Why a package's program cannot be run on this machine, if it cannot.
    pub fn why_unavailable(&self, helper: &Helper, builder: &Builder) -> Option<String> {
        helper.bundle.as_ref()?;
        let slot = self.slot(helper);
        let usable = slot
            .program(helper, builder)
            .and_then(|program| builder.require_toolchain(program));
        usable
            .err()
            .map(|cause| format!("{}: {cause}", helper.name()))
    }

    /// Returns text that changes whenever the helper's behaviour may have, and is the same on every
    /// machine.
    pub fn identity(&self, helper: &Helper, builder: &Builder) -> Result<String> {
        let slot = self.slot(helper);
        Ok(format!(
            "{} {:?}",
            slot.program(helper, builder)?.fingerprint()?,
            split(helper).1
        ))
    }

    pub fn standalone(&self, helper: &Helper, builder: &Builder) -> Result<Option<Standalone>> {
        Ok(self.slot(helper).program(helper, builder)?.standalone())
    }

    fn slot(&self, helper: &Helper) -> Arc<LazyHelper> {
        let new = || {
            Arc::new(LazyHelper {
                options: self.options.clone(),
                ..LazyHelper::default()
            })
        };
        lock(&self.slots)
            .entry(split(helper).0)
            .or_insert_with(new)
            .clone()
    }
}

/// Warns of anything that could make a helper behave differently here than it did for its author.
fn portability_warnings(helper: &Helper, runnable: &Runnable) -> impl Iterator<Item = String> {
    let name = helper.name();
    let encoding = runnable
        .assumed_encoding()
        .map(|encoding| format!("{name} {}", guess_in_words(encoding)));
    let format = runnable.uses_windows_format().then(|| {
        format!(
            "{name} uses `%I64d`, which works only on Windows and takes 32 bits here; write `%lld`"
        )
    });
    encoding.into_iter().chain(format)
}

impl LazyHelper {
    fn program(&self, helper: &Helper, builder: &Builder) -> Result<&Program> {
        let options = Some(&*self.options);
        let read = || match &helper.bundle {
            Some(bundle) => Program::of_bundle(
                bundle,
                &builder.languages,
                bundle.prefers_pypy && builder.has_language("pypy"),
                options,
            ),
            None if helper.is_command() => {
                Program::command(&split(helper).0, None, &builder.languages, options)
            }
            None => Program::at(&helper.program, None, &builder.languages, options),
        };
        self.program
            .get_or_init(read)
            .as_ref()
            .map_err(Error::clone)
    }
}
