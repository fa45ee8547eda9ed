//! One submission as a page shows it. Only this module decides what a contestant may see.

use serde_json::{Value, json};
use tumble_base::error::Result;
use tumble_base::text::{escape_lines, guess_encoding, guess_in_words};
use tumble_base::units;
use tumble_engine::origin::Origin;
use tumble_engine::program::for_compile_error;
use tumble_engine::results::{GroupResult, Submission, TestResult, rounded};
use tumble_engine::verdict::Verdict;

use super::output::Reports;
use super::templates::render;
use super::wording::{points, sentence};
use crate::failure_view::FailureView;
use crate::record::shown_failure;
use crate::{ClassResults, ResultCell, ResultColumn, ResultRow};

/// A page shows at most this many bytes of each source file.
const MOST_SOURCE_BYTES: usize = 200 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Teacher,
    Contestant,
}

pub(crate) struct SubmissionView<'a> {
    column: &'a ResultColumn<'a>,
    cell: &'a ResultCell,
    submission: Submission,
    warnings: Option<String>,
    failure: Option<(usize, FailureView)>,
    counterexample: Option<FailureView>,
    sources: Vec<Value>,
}

impl<'a> SubmissionView<'a> {
    pub fn read(
        grading: &ClassResults,
        column: &'a ResultColumn,
        cell: &'a ResultCell,
    ) -> Result<Self> {
        let record = grading.record(column, cell)?;
        Ok(Self {
            column,
            cell,
            submission: record.submission,
            warnings: record.warnings,
            failure: record.failure,
            counterexample: record.counterexample,
            sources: grading.sources(cell)?.into_iter().map(source).collect(),
        })
    }

    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        self.submission.tests.iter().map(|test| test.verdict)
    }

    pub fn page(&self, audience: Audience, shows_secrets: bool) -> Value {
        let Self {
            column,
            cell,
            submission,
            ..
        } = self;
        let is_teacher = audience == Audience::Teacher;
        // A test's message and failure view can quote its input or answer. A judge error's message
        // can quote any test, or the reference solution.
        let may_see = |index: usize| {
            let is_open = shows_secrets || column.problem.tests[index].is_public;
            is_teacher || is_open && submission.tests[index].verdict != Verdict::JudgeError
        };
        let test = |(index, test): (usize, &TestResult)| {
            let was_measured = !matches!(test.verdict, Verdict::Skipped | Verdict::JudgeError);
            json!({
                "name": &test.name,
                "code": test.verdict,
                "words": test.verdict.in_words(),
                "time": was_measured.then(|| units::time(test.cpu)),
                "memory": was_measured.then(|| units::size(test.memory_bytes)),
                "message": match (is_teacher, may_see(index)) {
                    (true, _) => &test.message[..],
                    // Hints come after the cause.
                    (_, true) => test.message.split("; ").next().unwrap_or_default(),
                    _ => "",
                },
            })
        };
        let group = |group: &GroupResult| {
            json!({
                "name": &group.name,
                "code": group.verdict,
                "words": group.verdict.in_words(),
                "score": group.score.earned.map(rounded).map(points),
                "most": group.score.most.is_finite().then(|| points(rounded(group.score.most))),
            })
        };
        let first_failure = shown_failure(column.problem, submission);
        let failure = self
            .failure
            .as_ref()
            .filter(|(index, _)| may_see(*index))
            .map(|failure| &failure.1);
        let advice = match cell.verdict {
            Verdict::CompileError => Vec::from_iter(
                for_compile_error(submission.message.as_bytes(), None)
                    .and_then(|hint| hint.for_student),
            ),
            _ => failure.map_or(Vec::new(), |failure| failure.advice.clone()),
        };
        let counterexample = self.counterexample.as_ref().map(|found| {
            let mut shown = json!(found);
            if !is_teacher {
                shown["message"] = json!(
                    [std::slice::from_ref(&found.cause), &found.advice[..]]
                        .concat()
                        .join("; ")
                );
            }
            shown
        });
        let mut tests = Vec::from_iter(submission.tests.iter().enumerate());
        tests.sort_by_key(|(index, _)| !column.problem.tests[*index].is_public);
        let was_run = self.verdicts().any(|verdict| verdict != Verdict::Skipped);
        let groups = submission
            .groups
            .iter()
            .filter(|_| was_run && column.problem.has_points());
        let verdict = cell.shown_verdict();
        json!({
            "problem": column.name,
            "code": verdict,
            "words": if cell.why_unjudged.is_some() { "not judged" } else { verdict.in_words() },
            "summary": self.summary(first_failure, failure),
            "advice": Vec::from_iter(advice.iter().map(|hint| sentence(hint))),
            "score": cell.score.map(points),
            "most": column.max_score.is_finite().then(|| points(column.max_score)),
            "path": cell.path.as_ref().filter(|_| is_teacher),
            "language": submission.language,
            "encoding": submission.assumed_encoding.as_deref().map(guess_in_words),
            "note": cell.note.as_ref().filter(|_| is_teacher || cell.score.is_some() && cell.sent.is_some()),
            "said": match cell.verdict {
                Verdict::CompileError if is_teacher => Some(("The compiler said", submission.message_with_hint())),
                Verdict::CompileError => Some(("The compiler said", submission.message.clone())),
                Verdict::JudgeError if is_teacher => Some(("The judge said", submission.message.clone())),
                _ => None,
            },
            "origin": submission.origin.as_ref().filter(|_| is_teacher).map(Origin::in_words),
            "failed_test": first_failure.map(|index| &submission.tests[index].name),
            "is_secret": first_failure.is_some_and(|index| !may_see(index)),
            "failure": failure,
            "counterexample": counterexample,
            "groups": groups.map(group).collect::<Vec<_>>(),
            "passed": self.verdicts().filter(|verdict| *verdict == Verdict::Accepted).count(),
            "tests": tests.into_iter().filter(|_| was_run).map(test).collect::<Vec<_>>(),
            "warnings": self.warnings,
            "sources": self.sources,
        })
    }

    /// Tells the student in one sentence how their program did. `failure` is `None` if they may
    /// not see it.
    fn summary(&self, failed: Option<usize>, failure: Option<&FailureView>) -> String {
        let (cell, tests) = (self.cell, &self.column.problem.tests);
        let index = match (cell.shown_verdict(), failed, &cell.why_unjudged) {
            (_, _, Some(why)) => return format!("Your work could not be judged: {why}."),
            (Verdict::JudgeError, ..) => return "The judge failed. That does not count against your program, which will be judged again.".into(),
            (Verdict::Missing, ..) => return "No program of yours was found for this problem.".into(),
            (Verdict::CompileError, ..) => return "Your program did not compile.".into(),
            (_, Some(index), _) => index,
            (Verdict::Accepted, ..) => return "Your program passed every test.".into(),
            _ => return "Your program earned only part of the points.".into(),
        };
        let did = match self.submission.tests[index].verdict {
            Verdict::WrongAnswer => "gave a wrong answer",
            Verdict::PresentationError => "printed its answer in the wrong form",
            Verdict::TimeLimitExceeded => "took too long",
            Verdict::MemoryLimitExceeded => "used too much memory",
            Verdict::OutputLimitExceeded => "printed too much",
            Verdict::RuntimeError => "ended with an error",
            _ => "earned only part of the points",
        };
        let mut samples = tests
            .iter()
            .zip(self.verdicts())
            .filter(|(test, _)| test.is_public)
            .peekable();
        let (before, place) = match tests[index].is_public {
            true => ("", "a sample test"),
            false if samples.peek().is_some() && samples.all(|one| one.1 == Verdict::Accepted) => {
                ("passed the samples, but ", "a secret test")
            }
            false => ("", "a secret test"),
        };
        let cause = failure
            .filter(|failure| !failure.cause.is_empty())
            .map(|failure| format!(" ({})", failure.cause));
        format!(
            "Your program {before}{did} on {place}{}.",
            cause.unwrap_or_default()
        )
    }
}

impl Reports<'_> {
    /// Returns a contestant's feedback on each problem as plain text.
    pub fn feedback_texts(&self, row: &ResultRow) -> Result<Vec<String>> {
        let text = |(column, cell)| {
            let page = SubmissionView::read(self.grading, column, cell)?
                .page(Audience::Contestant, self.shows_secrets);
            render("feedback.txt", &page).map(escape_lines)
        };
        self.grading
            .problems
            .iter()
            .zip(&row.cells)
            .map(text)
            .collect()
    }
}

fn source((name, text): (String, Vec<u8>)) -> Value {
    let is_cut = text.len() > MOST_SOURCE_BYTES;
    let start = &text[..text.len().min(MOST_SOURCE_BYTES)];
    let end = memchr::memrchr(b'\n', start)
        .filter(|_| is_cut)
        .unwrap_or(start.len());
    let shown = escape_lines(guess_encoding(&text).decode(&start[..end]).0.as_bytes());
    let numbers: Vec<String> = (1..=shown.lines().count())
        .map(|line| line.to_string())
        .collect();
    json!({
        "name": name,
        "numbers": numbers.join("\n"),
        "text": shown,
        "remark": is_cut.then(|| format!("… {} in all", units::size(text.len() as u64))),
    })
}
