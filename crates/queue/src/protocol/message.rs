//! What a client asks of a worker, and what it gets back.

use std::ffi::OsString;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tumble_base::error::{Context, Result};
use tumble_compare::{Checker, Difference};
use tumble_engine::origin::Origin;
use tumble_engine::problem::{Credit, ProblemLimits, Protocol, RunPolicy};
use tumble_engine::verdict::Verdict;
use tumble_sandbox::Measurement;

use super::files::FileId;

/// The payload of a job. The client's name and the job's number are separate fields of the stream
/// entry, so that a worker can reply even if it cannot decode the task.
#[derive(Debug, Serialize, Deserialize)]
pub struct Task {
    pub program: FileId,
    /// If there is no test, the program is only built.
    pub test: Option<TestTask>,
}

/// A [`Job`](tumble_engine::evaluate::Job), with its files named by hash.
#[derive(Debug, Serialize, Deserialize)]
pub struct TestTask {
    pub input: FileId,
    pub answer: Option<FileId>,
    pub files: Vec<(OsString, FileId)>,
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    pub limits: ProblemLimits,
    #[serde(rename = "conduct")]
    pub policy: RunPolicy,
    pub tasks: u32,
    pub time_factor: f64,
    #[serde(rename = "patience")]
    pub time_multiplier: f64,
    pub reads: Option<OsString>,
    pub writes: Option<OsString>,
    pub no_stdin: bool,
    pub is_lenient: bool,
    pub checker: Checker,
    pub checker_programs: Vec<CheckerTask>,
    pub interactor: Option<CheckerTask>,
    pub insists_on_transcript: bool,
    pub wants_evidence: bool,
    pub shows_output: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CheckerTask {
    pub name: String,
    pub program: FileId,
    pub arguments: Vec<String>,
    pub protocol: Protocol,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct WorkerReply {
    pub number: u64,
    pub answer: JobResult,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum JobResult {
    /// This holds the compiler's warnings if the build succeeded, or else its errors.
    Built(Origin, std::result::Result<Vec<u8>, Vec<u8>>),
    Judged(Origin, Box<Judgement>),
    /// The worker or a setter's program failed, which is a JE.
    Failed(Origin, String),
    /// This file is missing from the server, or damaged.
    Lacks(FileId),
    /// The worker is shutting down or busy, and has not judged the job.
    Returned,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub message: String,
    pub credit: Option<Credit>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    pub evidence: Option<EvidenceFiles>,
}

/// The part of the [`Evidence`](tumble_engine::results::Evidence) that the client lacks.
#[derive(Debug, Serialize, Deserialize)]
pub struct EvidenceFiles {
    pub output: FileId,
    pub stderr: FileId,
    pub transcript: Option<FileId>,
    pub run: Measurement,
    pub difference: Option<Difference>,
    pub read_standard_input: bool,
    pub files_made: Vec<OsString>,
}

pub fn encode(message: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(message).or_judge(|| "cannot write a message for the queue")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes)
        .or_judge(|| "cannot read a message from the queue; install the same Tumble everywhere")
}

#[cfg(test)]
mod tests {
    use super::*;
    use tumble_base::blob::Blob;
    use tumble_compare::{IcpcFlags, Mode};
    use tumble_sandbox::{Exit, Stop, Tier};

    #[test]
    fn the_messages_are_those_of_this_protocol_version() {
        let (file, time) = (
            FileId::of(&Blob::from("x")).unwrap(),
            Duration::from_millis(7),
        );
        let checker = CheckerTask {
            name: "c".into(),
            program: file,
            arguments: vec!["a".into()],
            protocol: Protocol::Icpc,
        };
        let test = TestTask {
            input: file,
            answer: Some(file),
            files: vec![("f".into(), file)],
            arguments: vec!["1".into()],
            checker_arguments: vec![],
            limits: ProblemLimits::default(),
            policy: RunPolicy::default(),
            tasks: 2,
            time_factor: 3.0,
            time_multiplier: 1.5,
            reads: Some("r".into()),
            writes: None,
            no_stdin: true,
            is_lenient: true,
            checker: Checker {
                mode: Mode::Icpc(IcpcFlags::default()),
                ignore_case: true,
            },
            checker_programs: vec![],
            interactor: Some(checker),
            insists_on_transcript: false,
            wants_evidence: true,
            shows_output: false,
        };
        let run = Measurement {
            exit: Exit::Signal(9),
            stop: Some(Stop::Cancelled),
            cpu: time,
            wall: 2 * time,
            peak_memory_bytes: 4,
            peak_stack_bytes: 5,
            impossible_allocation: None,
            hit_task_limit: true,
            stderr_bytes: 6,
            stderr: Blob::default(),
        };
        let difference = Some(Difference {
            answer_at: 1,
            output_at: 2,
            only_spacing: true,
        });
        let evidence = Some(EvidenceFiles {
            output: file,
            stderr: file,
            transcript: None,
            run,
            difference,
            read_standard_input: true,
            files_made: vec![],
        });
        let judgement = Judgement {
            verdict: Verdict::PartlyCorrect,
            message: "m".into(),
            credit: Some(Credit::Points(2.0)),
            cpu: time,
            wall: 3 * time,
            memory_bytes: 8,
            evidence,
        };
        let origin = Origin {
            worker: "w".into(),
            compiler: "cc".into(),
            sandbox: Tier::Landlock,
        };
        let reply = WorkerReply {
            number: 9,
            answer: JobResult::Judged(origin.clone(), Box::new(judgement)),
        };
        let other_answers = vec![
            JobResult::Built(origin.clone(), Ok(b"warning".to_vec())),
            JobResult::Built(origin.clone(), Err(b"error".to_vec())),
            JobResult::Failed(origin, "f".into()),
            JobResult::Lacks(file),
            JobResult::Returned,
        ];
        let bytes = encode(&(
            Task {
                program: file,
                test: Some(test),
            },
            reply,
            other_answers,
        ))
        .unwrap();
        assert_eq!(
            (
                crate::protocol::keys::PROTOCOL_VERSION,
                &blake3::hash(&bytes).to_hex()[..8]
            ),
            (4, "3c4500fb"),
            "a changed message needs a new version"
        );
        assert_eq!(
            encode(&decode::<(Task, WorkerReply, Vec<JobResult>)>(&bytes).unwrap()).unwrap(),
            bytes
        );
    }
}
