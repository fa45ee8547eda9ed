//! Asks a checker or interactor for a verdict.

use std::path::{Path, PathBuf};

use tumble_base::blob::Blob;
use tumble_base::error::{Error, Result};
use tumble_base::text::{clip, join_lines};

use super::helper::{HelperCall, HelperOutput};
use super::{CheckResult, CheckerProgram, Rules, protocol};
use crate::cancel::Cancelled;
use crate::problem::{Extras, Protocol};
use crate::program::Runnable;

/// Everything that a checker is given for one test, except the output.
#[derive(Clone, Copy)]
pub struct CheckerCase<'a> {
    pub rules: &'a Rules,
    pub extras: &'a Extras,
    pub input: &'a Blob,
    /// If there is no answer, the checker gets an empty file.
    pub answer: Option<&'a Blob>,
    /// The program whose output is being checked.
    pub program: Option<&'a Runnable>,
    /// The files that the checker left in its feedback folder in earlier passes.
    pub feedback: &'a [(PathBuf, Blob)],
}

/// Whether a checker or an interactor crashed or broke its protocol. An error from a worker arrives as
/// text, so this goes by the message that `read_result` writes.
pub fn is_checkers_failure(error: &Error) -> bool {
    let starts = ["the checker ", "the interactor "];
    matches!(error, Error::Judge(cause) if starts.iter().any(|start| cause.starts_with(start)))
}

impl CheckerProgram {
    /// A failure of the checker itself is returned as an error.
    pub(super) fn check(
        &self,
        case: &CheckerCase,
        output: &Blob,
        cancelled: Cancelled,
    ) -> Result<CheckResult> {
        let reply = self.ask(case, output, cancelled)?;
        self.read_result("checker", case, &reply, &reply.output)
    }

    pub(super) fn ask(
        &self,
        case: &CheckerCase,
        output: &Blob,
        cancelled: Cancelled,
    ) -> Result<HelperOutput> {
        let mut call = self.call(case);
        if self.protocol == Protocol::Icpc {
            return call.run(output, cancelled);
        }
        call.files.push(("output".into(), output.clone()));
        let reply = call.run(&Blob::default(), cancelled)?;
        let Some(report) = protocol::report_file(self.protocol, &reply) else {
            return Ok(reply);
        };
        call.arguments
            .insert(protocol::arguments(self.protocol).len(), report.into());
        call.feedback = Path::new(report).parent();
        let second = call.run(&Blob::default(), cancelled)?;
        // A checker that only imitates testlib may not expect the extra argument.
        let feedback = if second.code() == reply.code() {
            second.feedback
        } else {
            Vec::new()
        };
        Ok(HelperOutput { feedback, ..reply })
    }

    pub(super) fn call(&self, case: &CheckerCase) -> HelperCall<'_> {
        let (is_icpc, words) = (
            self.protocol == Protocol::Icpc,
            protocol::arguments(self.protocol),
        );
        // ICPC's flags would be taken by testlib for the name of a report file.
        let flags = &case.extras.checker_arguments[..];
        let is_meant = is_icpc || flags.first().is_some_and(|word| word.starts_with("--"));
        let arguments = words
            .iter()
            .map(|word| word.to_string())
            .chain(self.arguments.clone());
        let arguments = arguments.chain(flags.iter().filter(|_| is_meant).cloned());
        let feedback = protocol::feedback_folder(self.protocol).map(Path::new);
        let mut files = if is_icpc {
            self.submitted_files(case)
        } else {
            Vec::new()
        };
        for word in words {
            if word.ends_with("input") {
                files.push((word.into(), case.input.clone()));
            } else if word.ends_with("answer") {
                files.push((word.into(), case.answer.cloned().unwrap_or_default()));
            }
        }
        if let Some(folder) = feedback {
            files.extend(
                case.feedback
                    .iter()
                    .map(|(name, blob)| (folder.join(name), blob.clone())),
            );
        }
        HelperCall {
            files,
            feedback,
            ..HelperCall::new(
                &self.program,
                arguments.collect(),
                case.rules.policy.checking_time,
            )
        }
    }

    /// ICPC's format puts the submitted files in the validator's working folder. They must not
    /// replace the judge's files, whose names start with a dot, or the validator's own.
    fn submitted_files(&self, case: &CheckerCase) -> Vec<(PathBuf, Blob)> {
        let is_free = |name: &Path| {
            !name.as_os_str().as_encoded_bytes().starts_with(b".")
                && !self
                    .program
                    .links
                    .iter()
                    .any(|link| name.starts_with(&link.0))
        };
        let files = case.program.into_iter().flat_map(Runnable::submitted_files);
        files
            .filter(|(name, _)| is_free(name))
            .map(|(name, text)| (name.to_owned(), text.into()))
            .collect()
    }

    /// `printed` is the checker's standard output. It is empty for an interactor.
    pub(super) fn read_result(
        &self,
        role: &str,
        case: &CheckerCase,
        reply: &HelperOutput,
        printed: &Blob,
    ) -> Result<CheckResult> {
        let longest = case.rules.policy.longest_message;
        let notes = one_line(&protocol::notes(reply), longest);
        let mut checked =
            protocol::read(self.protocol, reply, case.rules.policy.scale).map_err(|fault| {
                let cause = fault.unwrap_or_else(|| reply.describe_failure());
                let notes = if notes.is_empty() {
                    String::new()
                } else {
                    format!("\n  {notes}")
                };
                Error::Judge(format!(
                    "the {role} {} failed: {cause}{notes}{}",
                    self.name,
                    self.advice(case, reply)
                ))
            })?;
        if checked.message.is_empty() {
            // What a CMS checker prints is its score.
            let printed = if self.protocol == Protocol::Cms {
                Vec::new()
            } else {
                printed.head_and_tail()
            };
            checked.message = if notes.is_empty() {
                one_line(&[&printed[..], &reply.stderr].concat(), longest)
            } else {
                notes
            };
        }
        if checked.message.is_empty() && checked.is_rejection() {
            checked.message = format!("the {role} rejects it, and gives no reason");
        } else if checked.message.is_empty() && checked.verdict.is_failure() {
            checked.message = format!("the {role} gives it part of the score");
        }
        Ok(checked)
    }

    fn advice(&self, case: &CheckerCase, reply: &HelperOutput) -> &'static str {
        match (reply.code(), self.protocol) {
            (Some(0), Protocol::Icpc) => {
                "\nBy ICPC's protocol, it must exit with 42 to accept and 43 to reject."
            }
            (Some(42 | 43), protocol) if protocol != Protocol::Icpc => {
                "\nThat is ICPC's protocol; pass --checker-protocol icpc."
            }
            _ if case.answer.is_none() => {
                "\nIt was given an empty answer; if it needs one, pass --reference."
            }
            _ => "",
        }
    }
}

/// A long message keeps its end as well as its start, since a checker that logs gives its reason
/// last.
fn one_line(said: &[u8], longest: usize) -> String {
    let line = join_lines(said);
    match line
        .char_indices()
        .nth_back(longest / 2)
        .filter(|_| line.chars().count() > longest)
    {
        Some((end, _)) => format!("{} {}", clip(&line[..end], longest / 2), &line[end..]),
        None => line,
    }
}
