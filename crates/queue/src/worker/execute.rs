//! Executes one task, with the same code that judges on a single machine.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tumble_base::blob::{Blob, Data};
use tumble_base::error::{Context, Error};
use tumble_base::text::escape_lines;
use tumble_base::units::MIB;
use tumble_engine::evaluate::{CheckerProgram, Job, Rules};
use tumble_engine::origin::Origin;
use tumble_engine::problem::Extras;
use tumble_engine::program::inner_path;
use tumble_engine::results::{Evidence, Outcome};

use super::cache::{CachedProgram, JobError};
use super::state::Worker;
use crate::protocol::files::{self, FileId};
use crate::protocol::message::{
    self, CheckerTask, EvidenceFiles, JobResult, Judgement, Task, TestTask,
};
use crate::protocol::{Connection, QueueError};

/// How many bytes are sent back of standard error, and of a failed output after its first
/// difference. The second size is used if the server has no room for the first.
const EVIDENCE_SIZES: [u64; 2] = [4 * MIB, 16 << 10];

struct Execution<'a> {
    worker: &'a Worker<'a>,
    connection: &'a mut Connection,
    origin: Origin,
}

pub fn run(
    worker: &Worker,
    task: &[u8],
    connection: &mut Connection,
    cancelled: &dyn Fn() -> bool,
) -> Result<JobResult, QueueError> {
    let origin = Origin {
        worker: worker.info.name.clone(),
        compiler: String::new(),
        sandbox: worker.info.tier,
    };
    let mut execution = Execution {
        worker,
        connection,
        origin,
    };
    // One bad job must not end the worker.
    let done = catch_unwind(AssertUnwindSafe(|| {
        execution.run(message::decode(task)?, cancelled)
    }));
    Ok(
        match done.unwrap_or_else(|_| {
            Err(Error::Judge("the judge has a bug; please report it".into()).into())
        }) {
            Ok(answer) => answer,
            Err(JobError::Lacks(file)) => JobResult::Lacks(file),
            Err(JobError::Worker(error)) => return Err(error),
            Err(JobError::Failed(Error::Cancelled)) => JobResult::Returned,
            Err(JobError::Failed(cause)) => JobResult::Failed(execution.origin, cause.to_string()),
            Err(JobError::Rejected(said, _)) => {
                let cause = "a program that compiled elsewhere does not compile here; give all machines the same toolchains";
                JobResult::Failed(
                    execution.origin,
                    format!("{cause}:\n{}", escape_lines(said)),
                )
            }
        },
    )
}

impl Execution<'_> {
    fn run(&mut self, task: Task, cancelled: &dyn Fn() -> bool) -> Result<JobResult, JobError> {
        let (program, test) = match (self.program(task.program), task.test) {
            (Err(JobError::Rejected(said, compiler)), None) => {
                self.origin.compiler = compiler;
                return Ok(JobResult::Built(self.origin.clone(), Err(said)));
            }
            (program, test) => (program?, test),
        };
        let language = program.runnable.language.as_ref();
        self.origin.compiler = language
            .map(|language| self.worker.executor.builder.version(language).into())
            .unwrap_or_default();
        let Some(test) = test else {
            return Ok(JobResult::Built(
                self.origin.clone(),
                Ok(program.runnable.warnings.clone()),
            ));
        };
        let time_factors =
            Vec::from_iter(language.map(|language| (language.name.clone(), test.time_factor)));
        let rules = Rules {
            time_factors,
            ..self.rules(&test)?
        };
        let files = (
            self.file(test.input)?,
            test.answer.map(|answer| self.file(answer)).transpose()?,
        );
        let job = Job {
            time_multiplier: test.time_multiplier,
            insists_on_transcript: test.insists_on_transcript,
            shows_output: test.shows_output,
            ..Job::new(&program.runnable, &rules, files)
        };
        let Outcome {
            verdict,
            message,
            credit,
            cpu,
            wall,
            memory_bytes,
            evidence,
            ..
        } = self
            .worker
            .executor
            .judge(&job, &program.pace, 0, cancelled)
            .map_err(|error| JobError::classify(error, language, self.worker.executor))?;
        let evidence = match evidence.filter(|_| test.wants_evidence || test.shows_output) {
            Some(evidence) => self.upload_evidence(&evidence, &program)?,
            None => None,
        };
        Ok(JobResult::Judged(
            self.origin.clone(),
            Box::new(Judgement {
                verdict,
                message,
                credit,
                cpu,
                wall,
                memory_bytes,
                evidence,
            }),
        ))
    }

    fn file(&mut self, id: FileId) -> Result<Blob, JobError> {
        self.worker
            .cache
            .file(id, &self.worker.executor.builder.cache, self.connection)
    }

    fn program(&mut self, id: FileId) -> Result<CachedProgram, JobError> {
        self.worker
            .cache
            .program(id, self.worker.executor, self.connection)
    }

    fn checker(&mut self, checker: &CheckerTask) -> Result<CheckerProgram, JobError> {
        Ok(CheckerProgram {
            name: checker.name.clone(),
            identity: checker.program.hash().to_string(),
            program: self.program(checker.program)?.runnable,
            arguments: checker.arguments.clone(),
            protocol: checker.protocol,
        })
    }

    fn rules(&mut self, test: &TestTask) -> Result<Rules, JobError> {
        let mut extras = Extras {
            arguments: test.arguments.clone(),
            checker_arguments: test.checker_arguments.clone(),
            ..Extras::default()
        };
        for (name, id) in &test.files {
            extras.files.push((
                inner_path(name.clone())?,
                Data::Memory(self.file(*id)?.to_vec()?.into()),
            ));
        }
        Ok(Rules {
            limits: test.limits,
            policy: test.policy,
            tasks: test.tasks,
            checker: test.checker,
            checker_programs: test
                .checker_programs
                .iter()
                .map(|checker| self.checker(checker))
                .collect::<Result<_, _>>()?,
            interactor: test
                .interactor
                .as_ref()
                .map(|interactor| self.checker(interactor))
                .transpose()?,
            no_stdin: test.no_stdin,
            is_lenient: test.is_lenient,
            reads: test.reads.clone().map(inner_path).transpose()?,
            writes: test.writes.clone().map(inner_path).transpose()?,
            time_factors: Vec::new(),
            usual_extras: extras,
        })
    }

    /// If the server is out of memory, this sends less evidence or none, and the verdict stands.
    fn upload_evidence(
        &mut self,
        evidence: &Evidence,
        program: &CachedProgram,
    ) -> Result<Option<EvidenceFiles>, QueueError> {
        for most in EVIDENCE_SIZES {
            match self.send_back(evidence, program, most) {
                Err(QueueError::Full(_)) => {}
                sent => return sent.map(Some),
            }
        }
        Ok(None)
    }

    fn send_back(
        &mut self,
        evidence: &Evidence,
        program: &CachedProgram,
        most: u64,
    ) -> Result<EvidenceFiles, QueueError> {
        let read = |blob: &Blob, most: u64| {
            blob.read(0, most as usize)
                .or_judge(|| "cannot read the program's output")
        };
        let mut send = |blob: &Blob| files::upload_short_lived(self.connection, blob);
        let same = evidence
            .difference
            .map_or(0, |difference| difference.output_at);
        let stderr = &evidence.run.stderr;
        let stderr = match stderr.len() <= most {
            true => read(stderr, most)?,
            false => stderr.head_and_tail(),
        };
        Ok(EvidenceFiles {
            output: send(&read(&evidence.output, same + most)?.into())?,
            stderr: send(&program.runnable.with_own_names(stderr).into())?,
            transcript: evidence.transcript.as_ref().map(send).transpose()?,
            run: evidence.run.clone(),
            difference: evidence.difference,
            read_standard_input: evidence.read_standard_input,
            files_made: evidence.files_made.iter().map(Into::into).collect(),
        })
    }
}
