//! A failure, cut down to what a page shows, so that thousands can be kept.

use serde::{Deserialize, Serialize};
use tumble_base::blob::Blob;
use tumble_engine::results::Failure;
use tumble_engine::verdict::Verdict;
use tumble_inputs::{Highlight, Picture};

use super::excerpt::Excerpt;

const LINES: usize = 14;
/// A counterexample is useful only if all of it is shown.
const LINES_OF_SMALL: usize = 2048;

/// Every field may reveal the test's data, so none may be shown for a secret test.
#[derive(Serialize, Deserialize)]
pub(crate) struct FailureView {
    verdict: Verdict,
    /// This is for the teacher, and includes every hint.
    pub message: String,
    /// This says what is wrong, with no hints.
    pub cause: String,
    /// These are the hints that a student can act on.
    pub advice: Vec<String>,
    input: Excerpt,
    /// Each line is a list of spans, and each span is a CSS class and its text.
    picture: Vec<Vec<(String, String)>>,
    outputs: Vec<Excerpt>,
}

impl FailureView {
    pub fn of(failure: &Failure) -> Self {
        let input = &failure.evidence.input;
        let input = match &failure.board {
            Some(board) if board.of > 2 => {
                let title = format!("Input, board {} of {}", board.number, board.of);
                Excerpt::lines(&title, input, board.lines.clone(), LINES)
            }
            _ => Excerpt::start("Input", input, LINES),
        };
        Self::with_input(failure, input)
    }

    pub fn of_small(failure: &Failure) -> Self {
        Self::with_input(
            failure,
            Excerpt::whole("Input", &failure.evidence.input, LINES_OF_SMALL),
        )
    }

    fn with_input(failure: &Failure, input: Excerpt) -> Self {
        let evidence = &failure.evidence;
        let (answer, output) = (evidence.answer.as_ref(), &evidence.output);
        let mut outputs = match (&evidence.transcript, answer.zip(evidence.difference)) {
            (Some(transcript), _) => {
                let title = "Dialogue (< to the program, > from it)";
                vec![Excerpt::ends(title, transcript, 2 * LINES)]
            }
            (_, Some((answer, difference))) => Excerpt::difference(answer, output, difference),
            // The start of the outputs would not show the board that failed, which comes later.
            _ if failure.board.as_ref().is_some_and(|board| board.of > 2) => Vec::new(),
            _ => (answer
                .map(|answer| Excerpt::start("Expected", answer, LINES))
                .into_iter())
            .chain([Excerpt::start("Got", output, LINES)])
            .collect(),
        };
        if !failure.stderr.trim_ascii().is_empty() {
            let said = Blob::from(&failure.stderr[..]);
            outputs.push(Excerpt::ends("Standard error", &said, LINES));
        }
        let picture = failure
            .board
            .as_ref()
            .and_then(|board| board.picture.as_ref());
        Self {
            verdict: failure.verdict,
            message: failure.in_full(),
            cause: (failure
                .board
                .as_ref()
                .and_then(|board| board.explanation.clone()))
            .unwrap_or_else(|| failure.message.clone()),
            advice: (failure.crash.iter().map(ToString::to_string))
                .chain(
                    failure
                        .hints
                        .iter()
                        .filter_map(|hint| hint.for_student.clone()),
                )
                .collect(),
            input,
            picture: picture.map(spans).unwrap_or_default(),
            outputs,
        }
    }
}

fn spans(picture: &Picture) -> Vec<Vec<(String, String)>> {
    let name = |highlight| match highlight {
        Highlight::Plain => "plain",
        Highlight::Faint => "faint",
        Highlight::Start => "start",
        Highlight::Target => "target",
        Highlight::Route => "route",
        Highlight::Mistake => "mistake",
    };
    let line = |spans: &Vec<tumble_inputs::PictureSpan>| {
        let spans = spans
            .iter()
            .map(|span| (name(span.highlight).to_owned(), span.text.clone()));
        spans.collect()
    };
    picture.lines.iter().map(line).collect()
}
