//! Turns a failed run into something that a person can act on. It changes no verdict.

mod board;
mod context;
mod crash;
mod hints;

use std::fs::File;
use std::path::{Path, PathBuf};

pub use context::DiagnosisContext;

use tumble_base::blob::Blob;
use tumble_base::cache::Key;
use tumble_base::error::Result;

use crate::evaluate::Job;
use crate::results::{Evidence, Failure, Outcome};
use crate::verdict::Verdict;

/// Only this much is kept of an output that exceeded its limit.
const KEPT_OF_ENDLESS_OUTPUT: usize = 1 << 20;
const DEBUGGING_SCRIPT: &str = "debug.sh";

/// Returns `None` if the outcome is not a failure.
pub fn diagnose(context: DiagnosisContext, outcome: Outcome) -> Option<Failure> {
    let (verdict, mut evidence) = (outcome.verdict, outcome.evidence?);
    if verdict == Verdict::OutputLimitExceeded {
        evidence.output = evidence
            .output
            .read(0, KEPT_OF_ENDLESS_OUTPUT)
            .unwrap_or_default()
            .into();
    }
    let stderr = context
        .program
        .with_own_names(evidence.run.stderr.head_and_tail());
    let board = context
        .model
        .and_then(|model| board::find(context, model, verdict, &evidence));
    let mut hints = hints::for_run(context, verdict, &evidence);
    if context.rules.interactor.is_some() && evidence.transcript.is_none() {
        evidence.transcript = rerun_for_transcript(context, verdict, &evidence);
        hints.push(tumble_compare::Hint::for_operator(match evidence.transcript {
            Some(_) => "the transcript is of a second run, since the dialogue was too long to record while it was judged",
            None => "there is no transcript: the dialogue was too long to record while it was judged, and a second run did not give the same verdict",
        }));
    }
    if board.as_ref().is_some_and(|board| board.passes_alone) {
        hints.push("this board passes alone, so something is left over from an earlier one".into());
    }
    let (kept, debugger) = context
        .keeps_files
        .then(|| keep(context, &evidence).ok())
        .flatten()
        .unzip();
    Some(Failure {
        verdict,
        message: outcome.message,
        crash: (verdict == Verdict::RuntimeError)
            .then(|| crash::find(context.program, &stderr))
            .flatten(),
        stderr,
        board,
        hints,
        kept,
        debugger: debugger.flatten(),
        evidence,
    })
}

fn rerun_for_transcript(
    context: DiagnosisContext,
    verdict: Verdict,
    evidence: &Evidence,
) -> Option<Blob> {
    let job = Job {
        extras: context.extras,
        insists_on_transcript: true,
        ..Job::new(
            context.program,
            context.rules,
            (evidence.input.clone(), evidence.answer.clone()),
        )
    };
    let outcome = context.executor.judge_once(&job).ok()?;
    outcome
        .evidence
        .filter(|_| outcome.verdict == verdict)?
        .transcript
}

/// Returns the folder of the files, and the path of the script in it that opens a debugger.
fn keep(context: DiagnosisContext, evidence: &Evidence) -> Result<(PathBuf, Option<PathBuf>)> {
    let (nothing, rules, program) = (Blob::default(), context.rules, context.program);
    let mut files: Vec<(&str, &Blob)> = vec![
        ("input.txt", &evidence.input),
        ("answer.txt", evidence.answer.as_ref().unwrap_or(&nothing)),
        ("output.txt", &evidence.output),
        ("stderr.txt", &evidence.run.stderr),
    ];
    files.extend(
        evidence
            .transcript
            .as_ref()
            .map(|blob| ("transcript.txt", blob)),
    );
    let script = program
        .debugging_script(
            rules.limits.memory_bytes,
            rules.reads.as_deref(),
            &context.extras.arguments,
        )
        .filter(|_| !rules.is_dialogue())
        .map(Blob::from);
    files.extend(script.as_ref().map(|script| (DEBUGGING_SCRIPT, script)));
    let mut key = Key::default().with("failure");
    for (_, blob) in &files {
        key = key.with(blob.hash()?.as_bytes());
    }
    if let Some((_, hash)) = program.packed()? {
        key = key.with(hash.as_bytes());
    }
    let fill = |folder: &Path| {
        for (name, blob) in &files {
            blob.write_to(File::create(folder.join(name))?)?;
        }
        let sources = script
            .as_ref()
            .map_or(Ok(0), |_| program.write_sources(&folder.join("src")))?;
        Ok(files.len() + sources)
    };
    let cache = &context.executor.builder.cache;
    let folder = cache
        .get(&key)
        .map_or_else(|| cache.put(&key, fill), Ok)?
        .path;
    let script = script.as_ref().map(|_| folder.join(DEBUGGING_SCRIPT));
    Ok((folder, script))
}
