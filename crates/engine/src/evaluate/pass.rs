//! One run of the program that is being judged.

use std::fs::{self, File, Permissions};
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tumble_base::blob::{Blob, Cleaning, memory_file};
use tumble_base::error::{Context, Result};
use tumble_base::text::escape_path;
use tumble_sandbox::{Lease, Measurement, Streams, cannot_fill_scratch};

use super::helper::place;
use super::limits::run_failure;
use super::{CheckResult, Job};
use crate::cancel::Cancelled;
use crate::verdict::Verdict;

const PAGE: u64 = 64 << 10;

pub struct Pass<'a> {
    pub lease: Lease<'a>,
    pub run: Measurement,
    /// The output that a checker will read.
    pub output: Blob,
    /// A result that is known without a checker, from a failed run or from the interactor.
    pub checked: Option<CheckResult>,
    /// The program's standard input, if that was a file.
    pub input: Option<File>,
}

impl<'a> Pass<'a> {
    pub fn on_files(job: &Job<'a>, input: &Blob, cancelled: Cancelled) -> Result<Self> {
        let mut lease = enter(job, job.rules.reads.as_deref().map(|name| (name, input)))?;
        let input = job
            .rules
            .standard_input(input)
            .to_sealed_file()
            .or_judge(preparing)?;
        let printed = memory_file().or_judge(preparing)?;
        let streams = Streams {
            input: input.as_fd(),
            output: printed.as_fd(),
        };
        let run = lease.run(&job.command(), job.sandbox_limits(), streams, cancelled)?;
        if job.rules.is_lenient
            && let Some(prompt) = super::closing_read::prompt(&run)
        {
            remove_ending(&printed, prompt.as_bytes())
                .or_judge(|| "cannot read the program's output")?;
        }
        let has_printed =
            job.rules.writes.is_some() && printed.metadata().is_ok_and(|printed| printed.len() > 0);
        let output = match &job.rules.writes {
            Some(name) => Blob::of_untrusted(&lease.scratch().join(name))
                .or_judge(|| "cannot read the program's output")?
                .ok_or(name),
            None => Ok(Blob::of_file(printed).or_judge(|| "cannot read the program's output")?),
        };
        let failure = run_failure(job, &run, output.as_ref().map_or(0, Blob::len)).or_else(|| {
            let name = escape_path(output.as_ref().err()?);
            let instead = match has_printed {
                true => "; it printed to standard output, which is not judged here",
                false => "",
            };
            Some((
                Verdict::WrongAnswer,
                format!("it left no plain file named {name}{instead}"),
            ))
        });
        Ok(Self {
            lease,
            run,
            output: output.unwrap_or_default(),
            checked: failure.map(CheckResult::of),
            input: Some(input),
        })
    }

    pub fn read_standard_input(&mut self) -> bool {
        self.input
            .as_mut()
            .is_none_or(|input| input.stream_position().is_ok_and(|offset| offset > 0))
    }

    pub fn files_made(&mut self, job: &Job) -> Vec<PathBuf> {
        if self.lease.scratch_is_untouched() {
            return Vec::new();
        }
        let entries = fs::read_dir(self.lease.scratch())
            .into_iter()
            .flatten()
            .flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        let names = files.map(|entry| PathBuf::from(entry.file_name()));
        let is_given = |name: &PathBuf| {
            Some(name) == job.rules.reads.as_ref()
                || job.extras.files.iter().any(|file| file.0 == *name)
        };
        names.filter(|name| !is_given(name)).take(8).collect()
    }
}

fn remove_ending(file: &File, ending: &[u8]) -> std::io::Result<()> {
    let start = file.metadata()?.len().saturating_sub(ending.len() as u64);
    let mut last = vec![0; ending.len()];
    match file.read_at(&mut last, start)? == ending.len() && last == ending {
        true => file.set_len(start),
        false => Ok(()),
    }
}

/// Leases a sandbox and fills its scratch folder with the files that the program is given.
pub fn enter<'a>(job: &Job<'a>, input: Option<(&Path, &Blob)>) -> Result<Lease<'a>> {
    let rules = job.rules;
    let mut files: Vec<_> = input
        .map(|(name, blob)| (name, blob.clone()))
        .into_iter()
        .collect();
    for (name, data) in &job.extras.files {
        files.push((name, data.open(Cleaning::None)?));
    }
    let sizes = files
        .iter()
        .map(|file| file.1.len())
        .chain([rules.limits.output_bytes]);
    let mut lease = job
        .program
        .jail
        .enter(sizes.map(|bytes| bytes.next_multiple_of(PAGE)).sum())?;
    let is_closed = rules.policy.forbids_files && rules.writes.is_none();
    if !files.is_empty() || !job.program.links.is_empty() || is_closed {
        fill_scratch(&lease.scratch(), job, &files, is_closed).map_err(cannot_fill_scratch)?;
    }
    Ok(lease)
}

fn fill_scratch(
    scratch: &Path,
    job: &Job,
    files: &[(&Path, Blob)],
    is_closed: bool,
) -> io::Result<()> {
    files
        .iter()
        .try_for_each(|(name, blob)| place(scratch, name, blob))?;
    job.program
        .link_into(scratch, job.rules.writes.as_deref())?;
    match is_closed {
        true => fs::set_permissions(scratch, Permissions::from_mode(0o500)),
        false => Ok(()),
    }
}

fn preparing() -> &'static str {
    "cannot give the program its input"
}
