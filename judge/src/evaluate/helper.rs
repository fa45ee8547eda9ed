//! Runs a setter's program: a generator, validator, reference or checker. It is confined like any
//! other, with limits of its own.

use std::fs::{self, File};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use crate::blob::{Blob, memory_file};
use crate::error::{Context, Result};
use crate::program::Runnable;
use crate::sandbox::{Exit, Limits, Measurement, Stop, Streams};
use crate::text::escape_lines;
use crate::units::{self, MIB};

pub const USUAL_TIME: Duration = Duration::from_secs(30);
const MEMORY_BYTES: u64 = 2048 * MIB;
const OUTPUT_BYTES: u64 = 1024 * MIB;
const SHOWN_LINES: usize = 12;

pub struct Call<'a> {
    pub program: &'a Runnable,
    pub arguments: &'a [String],
    pub input: &'a Blob,
    /// To put in its scratch folder.
    pub files: &'a [(&'a Path, &'a Blob)],
    /// A file that, if the program leaves it, counts in place of standard output.
    pub result: Option<&'a Path>,
    pub cpu: Duration,
}

pub struct Reply {
    pub run: Measurement,
    pub output: Blob,
    /// Its standard error, with the user's names for its files.
    pub said: Vec<u8>,
}

impl Call<'_> {
    pub fn run(&self, cancelled: &dyn Fn() -> bool) -> Result<Reply> {
        let preparing = || "cannot give a setter's program its files";
        let given: u64 = self.files.iter().map(|file| file.1.len()).sum();
        // In whole steps, so that most runs can have the scratch folder as it is.
        let mut cell = self
            .program
            .jail
            .enter(OUTPUT_BYTES + given.next_multiple_of(OUTPUT_BYTES))?;
        for (name, target) in &self.program.links {
            std::os::unix::fs::symlink(target, cell.scratch().join(name)).or_judge(preparing)?;
        }
        for (name, blob) in self.files {
            let file = File::create_new(cell.scratch().join(name));
            file.and_then(|file| blob.write_to(file))
                .or_judge(preparing)?;
        }
        if let Some(folder) = self.result.and_then(Path::parent) {
            fs::create_dir_all(cell.scratch().join(folder)).or_judge(preparing)?;
        }
        let input = self.input.to_sealed_file().or_judge(preparing)?;
        let printed = memory_file().or_judge(preparing)?;
        let streams = Streams {
            input: input.as_fd(),
            output: printed.as_fd(),
        };
        let mut command = self.program.command(MEMORY_BYTES);
        command
            .arguments
            .extend(self.arguments.iter().map(Into::into));
        let limits = Limits {
            cpu: self.cpu,
            wall: 2 * self.cpu + Duration::from_secs(1),
            memory_bytes: MEMORY_BYTES + self.program.memory_overhead(),
            stack_bytes: MEMORY_BYTES / 2,
            output_bytes: OUTPUT_BYTES,
            tasks: super::DEFAULT_TASKS,
        };
        let run = cell.run(&command, limits, streams, cancelled)?;
        let mut left = |name: &Path| {
            let scratch = cell.scratch();
            let folder = name
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty());
            let is_behind_link = folder.is_some_and(|folder| scratch.join(folder).is_symlink());
            Blob::of_untrusted(&scratch.join(name)).filter(|_| !is_behind_link)
        };
        let output = match self.result.and_then(&mut left) {
            Some(file) => file,
            None => {
                Blob::of_file(printed).or_judge(|| "cannot read a setter's program's output")?
            }
        };
        let said = self.program.with_own_names(run.stderr.both_ends());
        Ok(Reply { run, output, said })
    }
}

impl Reply {
    /// None if it broke a limit or was killed.
    pub fn code(&self) -> Option<i32> {
        match (self.run.stop, self.run.exit) {
            (None, Exit::Code(code)) => Some(code),
            _ => None,
        }
    }

    /// Out of time or memory, as a brute force is on a large input.
    pub fn is_exhausted(&self) -> bool {
        matches!(self.run.stop, Some(Stop::Cpu | Stop::Wall | Stop::Memory))
    }

    /// How it ended, and the last that it said.
    pub fn trouble(&self) -> String {
        let ending = match self.run.stop {
            Some(Stop::Cpu | Stop::Wall) => {
                format!("it was stopped after {}", units::time(self.run.wall))
            }
            Some(Stop::Memory) => format!("it used over {}", units::size(MEMORY_BYTES)),
            Some(Stop::Tasks) => "it started too many processes".into(),
            Some(_) => format!("it wrote over {}", units::size(OUTPUT_BYTES)),
            None => super::describe_exit(self.run.exit),
        };
        let said = escape_lines(&self.said);
        let lines: Vec<&str> = said.lines().collect();
        let last = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter();
        last.fold(ending, |text, line| {
            format!("{text}\n  {}", crate::text::clip(line, 200))
        })
    }
}
