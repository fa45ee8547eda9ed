//! Finds the board that failed, in a test that holds many.

use std::time::{Duration, Instant};

use tumble_inputs::{InputCase, Model};

use super::DiagnosisContext;
use crate::evaluate::Job;
use crate::problem::LARGEST_INPUT;
use crate::results::{Evidence, FailedBoard, Outcome};
use crate::verdict::Verdict;

/// How long the user may be kept waiting while a crash is tracked down.
const SEARCH_TIME: Duration = Duration::from_secs(2);

struct Search<'a> {
    context: DiagnosisContext<'a>,
    model: &'a dyn Model,
    input: &'a [u8],
    cases: &'a [InputCase],
}

pub fn find(
    context: DiagnosisContext,
    model: &dyn Model,
    verdict: Verdict,
    evidence: &Evidence,
) -> Option<FailedBoard> {
    let input = &evidence.input.read(0, LARGEST_INPUT as usize).ok()?;
    let cases = &model.cases(input);
    let search = Search {
        context,
        model,
        input,
        cases,
    };
    let (index, alone) = match (cases.len(), evidence.difference) {
        (0, _) => return None,
        (1, _) => (0, None),
        (_, Some(difference)) => search.at_line(
            evidence
                .answer
                .as_ref()?
                .line_of(difference.answer_at)
                .ok()?,
        ),
        // Each try would take the whole time limit.
        _ if verdict == Verdict::TimeLimitExceeded => return None,
        _ => {
            let index = search.first_to_give(verdict)?;
            (index, search.run(cases[index].alone.as_bytes()))
        }
    };
    let case = &cases[index];
    let (alone_text, output) = (case.alone.as_bytes(), output_of(case, evidence));
    Some(FailedBoard {
        number: index + 1,
        of: cases.len(),
        lines: case.input_lines.clone(),
        picture: model.draw_failure(alone_text, output.as_deref().unwrap_or_default()),
        explanation: output.and_then(|output| model.explain(alone_text, &output)),
        passes_alone: alone == Some(Verdict::Accepted),
    })
}

/// Returns the output from where this case's part should start, judging by the line of the first
/// difference.
fn output_of(case: &InputCase, evidence: &Evidence) -> Option<String> {
    let difference = evidence
        .difference
        .filter(|_| !evidence.output.is_empty())?;
    let into_case = evidence
        .answer
        .as_ref()?
        .line_of(difference.answer_at)
        .ok()?
        - case.answer_lines.start;
    let start = evidence
        .output
        .line_of(difference.output_at)
        .ok()?
        .saturating_sub(into_case);
    let output = evidence
        .output
        .read(0, difference.output_at as usize + (64 << 10))
        .ok()?;
    let lines = output.split_inclusive(|byte| *byte == b'\n').skip(start);
    Some(String::from_utf8_lossy(&lines.collect::<Vec<_>>().concat()).into_owned())
}

impl Search<'_> {
    /// Finds the case whose answer holds the line, and its verdict when run alone.
    fn at_line(&self, line: usize) -> (usize, Option<Verdict>) {
        let holding = self
            .cases
            .partition_point(|case| case.answer_lines.end <= line);
        let index = holding.min(self.cases.len() - 1);
        let alone = |index: usize| self.run(self.cases[index].alone.as_bytes());
        // Too much output for one board shows as a difference at the start of the next.
        if index > 0 && line == self.cases[index].answer_lines.start {
            let earlier = alone(index - 1);
            if earlier.is_some_and(Verdict::is_failure) {
                return (index - 1, earlier);
            }
        }
        (index, alone(index))
    }

    /// Output is buffered, so it does not show where a crash was. This bisects on the number of
    /// cases.
    fn first_to_give(&self, verdict: Verdict) -> Option<usize> {
        let deadline = Instant::now() + SEARCH_TIME;
        let lines: Vec<&[u8]> = self.input.split_inclusive(|byte| *byte == b'\n').collect();
        let ending = lines.get(self.cases.last()?.input_lines.end..)?;
        let (mut low, mut high) = (0, self.cases.len() - 1);
        while low < high {
            let middle = (low + high) / 2;
            let opening = lines.get(..self.cases[middle].input_lines.end)?;
            match self.run(&[opening, ending].concat().concat())? {
                _ if Instant::now() > deadline => return None,
                same if same == verdict => high = middle,
                _ => low = middle + 1,
            }
        }
        Some(low)
    }

    fn run(&self, input: &[u8]) -> Option<Verdict> {
        let answer = self.model.solve(input).ok()?;
        let DiagnosisContext { program, rules, .. } = self.context;
        let job = Job::new(program, rules, (input.into(), Some(answer.into())));
        let outcome: Outcome = self.context.executor.judge_once(&job).ok()?;
        Some(outcome.verdict)
    }
}
