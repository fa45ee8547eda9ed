//! Shows one failure, shortened to fit the screen.

use tumble_base::blob::Blob;
use tumble_base::text::{clip, escape, escape_lines, escape_path, shell_word};
use tumble_compare::Difference;
use tumble_engine::results::{Evidence, Failure};
use tumble_engine::verdict::Verdict;

use super::excerpt::{self, CONTEXT_LINES};
use super::layout::{
    BOLD, FAINT, NOTABLE, TextBlock, available_width, badge, first_and_last_lines, flow, indented,
    labelled, paint, picture, screen, titled, wrapped,
};

/// The number of screen lines to leave for the caller's own text and for the shell's prompt.
const SURROUNDING_LINES: usize = 5;

pub fn failure(failure: &Failure) -> String {
    let whole = render(failure, false);
    match screen() {
        Some((_, rows)) if whole.lines().count() + SURROUNDING_LINES > rows.max(40) => {
            render(failure, true)
        }
        _ => whole,
    }
}

/// The brief form omits the lines around the difference, and the input's text if it has a picture.
fn render(failure: &Failure, is_brief: bool) -> String {
    let mut text = indented([&failure.message]);
    let explanation = failure
        .board
        .as_ref()
        .and_then(|board| board.explanation.as_ref());
    text += &indented(explanation.map(escape));
    text += &indented(failure.crash.as_ref().map(|crash| paint(NOTABLE, crash)));
    text = wrapped(&text);

    let drawn = failure
        .board
        .as_ref()
        .and_then(|board| board.picture.as_ref());
    let mut listed = input(failure);
    if is_brief && drawn.is_some() {
        listed.truncate(1);
    }
    text += &flow([listed, drawn.map(picture).unwrap_or_default()]);
    text += &flow(
        failure
            .evidence
            .transcript
            .as_ref()
            .map(|blob| transcript(blob, is_brief)),
    );
    if failure.evidence.transcript.is_none() || failure.evidence.difference.is_some() {
        text += &flow(outputs(failure, if is_brief { 0 } else { CONTEXT_LINES }));
    }
    if !failure.stderr.trim_ascii().is_empty() {
        // A sanitizer's report ends in a long table of no use here.
        let is_sanitizers = failure
            .crash
            .as_ref()
            .is_some_and(|crash| crash.cause.is_some());
        let (first, last) = if is_sanitizers { (7, 0) } else { (4, 5) };
        text += &flow([titled(
            "standard error",
            first_and_last_lines(&escape_lines(&failure.stderr), first, last),
        )]);
    }
    text += "\n";
    for hint in failure.hints.iter().map(|hint| &hint.text) {
        text += &wrapped(&labelled("hint", hint));
    }
    if let Some(folder) = &failure.kept {
        text += &labelled("files", &escape_path(folder));
    }
    if let Some(script) = &failure.debugger {
        text += &labelled("debug", &format!("bash {}", shell_word(script)));
    }
    text
}

/// The result of `judge diff`, given the answer, the output and their difference.
pub fn comparison(
    verdict: Verdict,
    message: &str,
    (answer, output, difference): (&Blob, &Blob, Option<Difference>),
    hint: Option<&str>,
) -> String {
    let Some(difference) = difference else {
        return format!("{} the output matches\n", badge(verdict));
    };
    let excerpts =
        flow(excerpt::difference(answer, output, difference, CONTEXT_LINES).unwrap_or_default());
    let hint = hint.map(|hint| format!("\n{}", labelled("hint", hint)));
    format!(
        "{} {message}\n{excerpts}{}",
        badge(verdict),
        hint.unwrap_or_default()
    )
}

fn input(failure: &Failure) -> TextBlock {
    let (title, lines) = match &failure.board {
        // With only one or two boards, all are shown, since each may matter to the failure.
        Some(board) if board.of > 2 => {
            let title = format!("input, board {} of {}", board.number, board.of);
            (title, board.lines.clone())
        }
        _ => ("input".into(), 0..usize::MAX),
    };
    titled(
        title,
        excerpt::lines(&failure.evidence.input, lines).unwrap_or_default(),
    )
}

/// Shows the start of the dialogue and its end, where the failure is. A long run of lines from one
/// side is shortened in the same way.
fn transcript(blob: &Blob, is_brief: bool) -> TextBlock {
    let text = escape_lines(blob.read(0, usize::MAX).unwrap_or_default());
    let line = |line: &str| {
        let words = clip(line.get(1..).unwrap_or_default(), available_width() - 14);
        match line.as_bytes().first() {
            Some(b'<') => format!("{} {words}", paint(FAINT, "judge   │")),
            Some(b'>') => format!("{} {}", paint(FAINT, "program │"), paint(BOLD, words)),
            Some(b'-') => paint(FAINT, "next pass"),
            _ => paint(FAINT, "…"),
        }
    };
    let (all, mut lines): (Vec<&str>, _) = (text.lines().collect(), TextBlock::new());
    for turn in all.chunk_by(|a, b| a.get(..1) == b.get(..1)) {
        match turn {
            [a, b, c, _, _, .., last] => lines.extend([a, b, c, &"…", last].map(|text| line(text))),
            _ => lines.extend(turn.iter().map(|text| line(text))),
        }
    }
    let (first, last) = if is_brief { (2, 8) } else { (4, 14) };
    if lines.len() > first + last + 1 {
        lines.splice(first..lines.len() - last, [paint(FAINT, "…")]);
    }
    if lines.is_empty() {
        lines.push(paint(FAINT, "(neither side wrote anything)"));
    }
    titled("transcript", lines)
}

fn outputs(failure: &Failure, context: usize) -> Vec<TextBlock> {
    let Evidence {
        answer,
        output,
        difference,
        ..
    } = &*failure.evidence;
    if let Some((answer, difference)) = answer.as_ref().zip(*difference) {
        return excerpt::difference(answer, output, difference, context)
            .map(Vec::from)
            .unwrap_or_default();
    }
    if failure.board.as_ref().is_some_and(|board| board.of > 2) {
        return Vec::new();
    }
    let texts = answer
        .iter()
        .map(|answer| ("expected", answer))
        .chain([("got", output)]);
    texts
        .map(|(title, blob)| {
            titled(
                title,
                excerpt::lines(blob, 0..usize::MAX).unwrap_or_default(),
            )
        })
        .collect()
}
