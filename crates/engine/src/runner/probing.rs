//! Tries the user's own checker on one small test, before any verdict rests on it.

use tumble_base::blob::Blob;
use tumble_base::error::{Error, Result};
use tumble_inputs::Request;

use super::{ProblemRunner, ReferenceAnswer};
use crate::cancel::Cancelled;
use crate::evaluate::{ProbeTest, probe};

impl ProblemRunner<'_> {
    /// Returns a warning for each checker that cannot tell a correct output from rubbish.
    pub(crate) fn probe_checkers(&self, cancelled: Cancelled) -> Result<Vec<String>> {
        // A package's format says what its checker's protocol is. After a dialogue, the interactor
        // may have done all the checking.
        let checkers = self
            .problem
            .parts
            .checkers
            .iter()
            .zip(&self.rules.checker_programs);
        let own: Vec<_> = checkers
            .filter(|(helper, _)| helper.bundle.is_none())
            .collect();
        if own.is_empty() || self.rules.interactor.is_some() {
            return Ok(Vec::new());
        }
        let test = self
            .problem
            .tests
            .iter()
            .min_by_key(|test| test.stored_bytes());
        let files = match test
            .filter(|test| test.stored_bytes() < u64::MAX || self.problem.source().is_err())
        {
            Some(test) => self
                .open(test, false, cancelled)
                .map(|files| Some((Some(test), files))),
            None => self
                .small_fresh_test(cancelled)
                .map(|files| files.map(|files| (None, files))),
        };
        let (test, (input, answer)) = match files {
            Ok(Some(found)) => found,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // Whatever is wrong with the test is reported when a program needs it.
            _ => return Ok(Vec::new()),
        };
        let sample = ProbeTest {
            name: &test.map_or("a small random input".into(), |test| {
                format!("test {}", test.name)
            }),
            extras: test.map_or(&self.rules.usual_extras, |test| &test.extras),
            input: &input,
            answer: answer.as_ref(),
        };
        let findings = own
            .into_iter()
            .map(|(_, checker)| probe(checker, self.rules, &sample, cancelled));
        findings.filter_map(Result::transpose).collect()
    }

    fn small_fresh_test(&self, cancelled: Cancelled) -> Result<Option<(Blob, Option<Blob>)>> {
        let request = Request {
            kind: None,
            seed: 1,
            index: 0,
            size: 5,
            length: None,
        };
        let input = self.generate_legal((&self.problem.source()?, &request), None, cancelled)?;
        Ok(
            match self.answer(&input, self.rules.limits.cpu, cancelled)? {
                ReferenceAnswer::Given(answer) => Some((input, Some(answer))),
                ReferenceAnswer::Unknown => Some((input, None)),
                ReferenceAnswer::TooHard(_)
                | ReferenceAnswer::Refused(_)
                | ReferenceAnswer::Failed(_) => None,
            },
        )
    }
}
