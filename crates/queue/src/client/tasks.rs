//! Implements the engine's `Backend`: turns its jobs into tasks, and workers' results into
//! outcomes.

use tumble_base::blob::{Blob, Cleaning};
use tumble_base::error::{Error, Result};
use tumble_base::text::escape_lines;
use tumble_engine::evaluate::{CheckerProgram, Job};
use tumble_engine::executor::{Backend, RerunHistory};
use tumble_engine::program::{Built, Program, Runnable, only_here};
use tumble_engine::results::{Evidence, Outcome};
use tumble_sandbox::Tier;

use super::retry::{JobRequest, QueueClient};
use crate::protocol::files::{self, FileId};
use crate::protocol::message::{CheckerTask, EvidenceFiles, JobResult, Judgement, Task, TestTask};
use crate::protocol::registry::JobKind;
use crate::protocol::{Connection, QueueError};

/// Gathers the files that a task names, and the languages that it needs.
struct RequestBuilder {
    files: Vec<(FileId, Blob)>,
    kind: JobKind,
}

impl Backend for QueueClient {
    fn slots(&self) -> usize {
        self.shared.dispatcher.slots()
    }

    /// Each job needs a thread to wait for it. The extra threads are for workers that join later.
    fn threads(&self) -> usize {
        (4 * self.slots()).clamp(128, 4096)
    }

    fn tier(&self) -> Option<Tier> {
        self.shared.dispatcher.weakest_tier()
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn has_language(&self, name: &str) -> Result<bool> {
        self.any_worker_has(name)
    }

    fn build(&self, program: &Program, status: &dyn Fn(&str)) -> Result<Built> {
        status("waiting for a worker to compile");
        let (mut runnable, mut builder) = (program.elsewhere()?, self.builder());
        let task = Task {
            program: builder.program(&runnable, &program.name)?,
            test: None,
        };
        // Builds rank last, so that programs that are already being tested finish first.
        let request = builder.request(task, u64::MAX);
        let (origin, said) =
            self.perform(&request, &self.cancel.as_fn(), |answer, _| match answer {
                JobResult::Built(origin, said) => Ok(Some((origin, said))),
                other => Err(failure(other).into()),
            })?;
        Ok(match said {
            Err(complaint) => Built::Rejected(complaint, Some(origin)),
            Ok(warnings) => {
                runnable.warnings = warnings;
                Built::Ready(Box::new(runnable))
            }
        })
    }

    fn judge(
        &self,
        job: &Job,
        _: &RerunHistory,
        rank: u64,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Outcome> {
        let mut builder = self.builder();
        let task = Task {
            program: builder.program(job.program, "the program")?,
            test: Some(builder.test(job)?),
        };
        self.perform(
            &builder.request(task, rank),
            cancelled,
            |answer, connection| {
                let JobResult::Judged(origin, judgement) = answer else {
                    return Err(failure(answer).into());
                };
                let Judgement {
                    verdict,
                    message,
                    credit,
                    cpu,
                    wall,
                    memory_bytes,
                    evidence,
                } = *judgement;
                if let Some(shown) = &evidence {
                    self.note_files(
                        [shown.output, shown.stderr]
                            .into_iter()
                            .chain(shown.transcript),
                    );
                }
                let evidence = match evidence
                    .map(|evidence| fetch(job, evidence, connection))
                    .transpose()?
                {
                    Some(None) => return Ok(None),
                    evidence => evidence.flatten().map(Box::new),
                };
                Ok(Some(Outcome {
                    verdict,
                    message: printable(message),
                    credit,
                    cpu,
                    wall,
                    memory_bytes,
                    evidence,
                    origin: Some(origin),
                }))
            },
        )
    }
}

impl QueueClient {
    fn builder(&self) -> RequestBuilder {
        RequestBuilder {
            files: Vec::new(),
            kind: JobKind {
                languages: Default::default(),
                tiers: self.tiers.clone(),
            },
        }
    }
}

impl RequestBuilder {
    fn file(&mut self, blob: &Blob) -> Result<FileId> {
        let id = FileId::of(blob)?;
        self.files.push((id, blob.clone()));
        Ok(id)
    }

    fn program(&mut self, program: &Runnable, name: &str) -> Result<FileId> {
        let (blob, hash) = program.packed()?.ok_or_else(|| only_here(name))?;
        let id = FileId::known(blob, *hash);
        self.files.push((id, blob.clone()));
        self.kind.languages.extend(
            program
                .language
                .iter()
                .map(|language| language.name.clone()),
        );
        Ok(id)
    }

    fn checker(&mut self, checker: &CheckerProgram) -> Result<CheckerTask> {
        Ok(CheckerTask {
            name: checker.name.clone(),
            program: self.program(&checker.program, &checker.name)?,
            arguments: checker.arguments.clone(),
            protocol: checker.protocol,
        })
    }

    fn test(&mut self, job: &Job) -> Result<TestTask> {
        let (rules, extras) = (job.rules, job.extras);
        let files = extras
            .files
            .iter()
            .map(|(name, data)| Ok((name.into(), self.file(&data.open(Cleaning::None)?)?)));
        Ok(TestTask {
            files: files.collect::<Result<_>>()?,
            input: self.file(&job.input)?,
            answer: job
                .answer
                .as_ref()
                .map(|answer| self.file(answer))
                .transpose()?,
            arguments: extras.arguments.clone(),
            checker_arguments: extras.checker_arguments.clone(),
            limits: rules.limits,
            policy: rules.policy,
            tasks: rules.tasks,
            time_factor: rules.time_factor(
                job.program
                    .language
                    .as_ref()
                    .map(|language| &language.name[..]),
            ),
            time_multiplier: job.time_multiplier,
            no_stdin: rules.no_stdin,
            is_lenient: rules.is_lenient,
            reads: rules.reads.clone().map(Into::into),
            writes: rules.writes.clone().map(Into::into),
            checker: rules.checker,
            checker_programs: rules
                .checker_programs
                .iter()
                .map(|checker| self.checker(checker))
                .collect::<Result<_>>()?,
            interactor: rules
                .interactor
                .as_ref()
                .map(|interactor| self.checker(interactor))
                .transpose()?,
            insists_on_transcript: job.insists_on_transcript,
            wants_evidence: job.wants_evidence,
            shows_output: job.shows_output,
        })
    }

    fn request(self, task: Task, rank: u64) -> JobRequest {
        JobRequest {
            task,
            files: self.files,
            kind: self.kind,
            rank,
        }
    }
}

/// Downloads the evidence. Returns `None` if one of its files is gone from the server.
fn fetch(
    job: &Job,
    mut evidence: EvidenceFiles,
    connection: &mut Connection,
) -> Result<Option<Evidence>, QueueError> {
    let (Some(output), Some(stderr)) = (
        files::download(connection, evidence.output)?,
        files::download(connection, evidence.stderr)?,
    ) else {
        return Ok(None);
    };
    let transcript = match evidence
        .transcript
        .map(|id| files::download(connection, id))
        .transpose()?
    {
        Some(None) => return Ok(None),
        transcript => transcript.flatten(),
    };
    evidence.run.stderr = stderr;
    Ok(Some(Evidence {
        input: job.input.clone(),
        answer: job.answer.clone(),
        output,
        transcript,
        run: evidence.run,
        difference: evidence.difference,
        read_standard_input: evidence.read_standard_input,
        files_made: evidence.files_made.into_iter().map(Into::into).collect(),
    }))
}

fn failure(answer: JobResult) -> Error {
    Error::Judge(match answer {
        JobResult::Failed(origin, cause) => {
            printable(format!("{cause}\n(on the worker {})", origin.worker))
        }
        _ => "a worker answered another kind of job".into(),
    })
}

/// Escapes control characters. A well-behaved worker has already done so.
fn printable(message: String) -> String {
    match message.contains(|c: char| c.is_control() && c != '\n') {
        true => escape_lines(message),
        false => message,
    }
}
