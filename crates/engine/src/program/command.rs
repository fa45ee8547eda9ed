//! Programs that need no compiling: an executable, or a command with arguments.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tumble_base::error::{Error, Result};
use tumble_base::text::{escape_path, quote};
use tumble_sandbox::{Command, Sandbox, View};

use super::language::{Language, Languages};
use super::runnable::{Launch, Runnable};
use super::toolchain;

pub struct Resolved {
    pub command: Command,
    pub view: View,
    /// The language whose runtime the command starts, if any.
    pub language: Option<Arc<Language>>,
    /// The arguments that name something in the user's current folder, each with its absolute path.
    /// They become links in the scratch folder rather than being rewritten, because a word such as
    /// `fast` may not be meant as a path.
    pub links: Vec<(OsString, PathBuf)>,
    pub own_files: Vec<PathBuf>,
}

impl Resolved {
    pub fn runnable(&self, sandbox: &Sandbox) -> Runnable {
        Runnable {
            jail: sandbox.jail(self.view.clone()),
            language: self.language.clone(),
            links: self.links.clone(),
            warnings: Vec::new(),
            has_long_dialogues: false.into(),
            sources: None,
            packed: Default::default(),
            launch: Launch::Fixed(self.command.clone()),
            own_files: self.own_files.clone(),
        }
    }
}

pub fn resolve(
    words: &[OsString],
    chosen: Option<&Arc<Language>>,
    languages: &Languages,
) -> Result<Resolved> {
    let name = Path::new(&words[0]);
    let found = find(name, languages)?;
    let (mut view, mut own_files) = (View::default(), Vec::new());
    let is_toolchain = languages.locate_arguments(name).is_some();

    let mut arguments = vec![found.clone().into_os_string()];
    let mut tool = is_toolchain.then(|| found.clone());
    if !is_toolchain {
        view.expose(&found);
        own_files.push(found.clone());
    }
    if !toolchain::is_machine_code(&found) {
        let (interpreter, options) = interpreter_of(&found)?;
        let interpreter = find(&interpreter, languages)?;
        arguments.splice(..0, [interpreter.clone().into()].into_iter().chain(options));
        tool = Some(interpreter);
    }
    let language = chosen.or_else(|| languages.run_by(tool.as_ref()?)).cloned();
    if let Some(tool) = &tool {
        toolchain::expose(&mut view, tool, language.as_deref());
    }

    let mut links = Vec::new();
    for word in &words[1..] {
        let Some(path) = existing(Path::new(word)) else {
            arguments.push(word.clone());
            continue;
        };
        view.expose(&path);
        own_files.push(path.clone());
        if Path::new(word).file_name() == Some(word) {
            links.push((word.clone(), path));
            arguments.push(word.clone());
        } else {
            arguments.push(path.into());
        }
    }
    links.sort();
    links.dedup();
    let environment = toolchain::environment(&tool);
    Ok(Resolved {
        command: Command {
            arguments,
            environment,
        },
        view,
        language,
        links,
        own_files,
    })
}

fn find(name: &Path, languages: &Languages) -> Result<PathBuf> {
    toolchain::find(name, languages)?.ok_or_else(|| {
        let shown = escape_path(name);
        Error::Usage(match (toolchain::is_bare(name), name.is_file()) {
            (true, true) => format!("there is no command {shown}; for the file, write ./{shown}"),
            (true, false) => format!("there is no command {shown}; install it, or give its path"),
            (false, true) => format!("{shown} is not executable; run `chmod +x` on it"),
            (false, false) => format!("there is no program {shown}"),
        })
    })
}

/// Returns the absolute path of the file or folder that an argument names. A lone `/` is taken as
/// an operator, and paths in `/dev` and `/proc` refer to the sandbox's own.
fn existing(path: &Path) -> Option<PathBuf> {
    let is_special = path.starts_with("/proc") || path.parent() == Some(Path::new("/dev"));
    let exists = path.is_file() || path.is_dir() && path.canonicalize().ok()?.parent().is_some();
    (exists && !is_special).then(|| std::path::absolute(path).ok())?
}

fn interpreter_of(script: &Path) -> Result<(PathBuf, Vec<OsString>)> {
    let start = toolchain::first_bytes(script);
    interpreter_in(&start).ok_or_else(|| {
        let line = start
            .split(|byte| *byte == b'\n')
            .next()
            .unwrap_or_default();
        Error::Usage(format!(
            "{} starts with {}, so it is neither an executable for this system nor a script with a #! line; \
             give its source file, with --language if need be",
            escape_path(script),
            quote(&line[..line.len().min(8)])
        ))
    })
}

/// Reads a script's `#!` line. `env` is skipped, since PATH differs in the sandbox.
pub fn interpreter_in(script: &[u8]) -> Option<(PathBuf, Vec<OsString>)> {
    let line = script
        .strip_prefix(b"#!")?
        .split(|byte| *byte == b'\n')
        .next()?;
    let words = line.split(u8::is_ascii_whitespace);
    let mut words = (words.filter(|word| !word.is_empty()).map(OsStr::from_bytes))
        .skip_while(|word| Path::new(word).ends_with("env") || *word == "-S");
    Some((words.next()?.into(), words.map(OsString::from).collect()))
}
