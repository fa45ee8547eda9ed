//! Asks a checker program for a verdict.

use std::path::Path;

use super::helper::{Call, Reply, USUAL_TIME};
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::problem::{Helper, Protocol};
use crate::program::Runnable;
use crate::text::{clip, escape};
use crate::verdict::Verdict;

/// A runtime that dies of an exception exits with a code that testlib gives a meaning.
const SIGNS_OF_A_CRASH: [&str; 5] = [
    "Traceback (most recent call last)",
    "Exception in thread \"",
    "\nNode.js v",
    "\n    at Object.<anonymous>",
    "\ngoroutine ",
];

pub struct CheckerProgram {
    pub helper: Helper,
    pub program: std::sync::Arc<Runnable>,
    pub protocol: Protocol,
}

impl CheckerProgram {
    /// With no answer, the checker gets an empty file. Its own failure is an error.
    pub fn check(
        &self,
        input: &Blob,
        answer: Option<&Blob>,
        output: &Blob,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<(Verdict, String)> {
        let empty = &Blob::default();
        let files = [
            ("input", input),
            ("answer", answer.unwrap_or(empty)),
            ("output", output),
        ];
        let files = files.map(|(name, blob)| (Path::new(name), blob));
        let (words, files, input, result) = match self.protocol {
            Protocol::Testlib => (["input", "output", "answer"], &files[..], empty, None),
            Protocol::Icpc => {
                let message = Path::new("feedback/judgemessage.txt");
                (
                    ["input", "answer", "feedback/"],
                    &files[..2],
                    output,
                    Some(message),
                )
            }
        };
        let own = if self.helper.is_command() {
            &[][..]
        } else {
            &self.helper.arguments
        };
        let call = Call {
            program: &self.program,
            arguments: &[&words.map(String::from)[..], own].concat(),
            input,
            files,
            result,
            cpu: USUAL_TIME,
        };
        let reply = call.run(cancelled)?;
        let Some(verdict) = self.verdict(&reply) else {
            let advice = match (reply.code(), self.protocol) {
                (Some(42 | 43), Protocol::Testlib) => {
                    "\nThat is ICPC's protocol; pass --checker-protocol icpc."
                }
                (Some(7), Protocol::Testlib) => {
                    "\nThis version cannot take part of a score from a checker."
                }
                _ if answer.is_none() => {
                    "\nIt was given an empty answer; if it needs one, pass --reference."
                }
                _ => "",
            };
            return Err(Error::Judge(format!(
                "the checker {} failed: {}{advice}",
                self.helper,
                reply.trouble()
            )));
        };
        let said = [reply.output.both_ends(), reply.said].concat();
        let message = match said.trim_ascii() {
            [] if verdict.is_failure() => "the checker rejects it, and says no more".into(),
            said => clip(&escape(said).replace("\\n", " "), 300),
        };
        Ok((verdict, message))
    }

    fn verdict(&self, reply: &Reply) -> Option<Verdict> {
        let mentions = |sign: &&str| memchr::memmem::find(&reply.said, sign.as_bytes()).is_some();
        let is_partial = reply.said.starts_with(b"partially correct");
        match (self.protocol, reply.code()?) {
            (Protocol::Testlib, _) if is_partial => None,
            (Protocol::Testlib, 0) | (Protocol::Icpc, 42) => Some(Verdict::Accepted),
            // A checker may quote the output, which a contestant could fill with such a sign.
            (Protocol::Testlib, 1) if reply.said.starts_with(b"wrong answer") => {
                Some(Verdict::WrongAnswer)
            }
            (Protocol::Testlib, 2) if reply.said.starts_with(b"wrong output") => {
                Some(Verdict::PresentationError)
            }
            (Protocol::Testlib, _) if SIGNS_OF_A_CRASH.iter().any(mentions) => None,
            (Protocol::Testlib, 1) | (Protocol::Icpc, 43) => Some(Verdict::WrongAnswer),
            (Protocol::Testlib, 2 | 4 | 8) => Some(Verdict::PresentationError),
            _ => None,
        }
    }
}
