//! One failure, cut to fit a screen.

use super::excerpt;
use super::layout::{Block, badge, ends_of, flow, indented, labelled, picture, titled};
use crate::blob::Blob;
use crate::check::Difference;
use crate::diagnose::Failure;
use crate::text::{escape, escape_lines, escape_path};
use crate::verdict::Verdict;

pub fn failure(failure: &Failure) -> String {
    let mut text = indented([&failure.message]);
    let explanation = failure
        .board
        .as_ref()
        .and_then(|board| board.explanation.as_ref());
    text += &indented(explanation.map(escape));

    let drawn = failure
        .board
        .as_ref()
        .and_then(|board| board.picture.as_ref());
    text += &flow([input(failure), drawn.map(picture).unwrap_or_default()]);
    text += &flow(outputs(failure));
    if !failure.stderr.trim_ascii().is_empty() {
        text += &flow([titled(
            "standard error",
            ends_of(&escape_lines(&failure.stderr), 4, 5),
        )]);
    }
    text += "\n";
    for hint in &failure.hints {
        text += &labelled("hint", hint);
    }
    if let Some(folder) = &failure.kept {
        text += &labelled("files", &escape_path(folder));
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
    let excerpts = flow(excerpt::difference(answer, output, difference).unwrap_or_default());
    let hint = hint.map(|hint| format!("\n{}", labelled("hint", hint)));
    format!(
        "{} {message}\n{excerpts}{}",
        badge(verdict),
        hint.unwrap_or_default()
    )
}

fn input(failure: &Failure) -> Block {
    let (title, lines) = match &failure.board {
        // With so few boards, the others matter as much as the one that failed.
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

fn outputs(failure: &Failure) -> Vec<Block> {
    let evidence = &failure.evidence;
    match evidence.difference {
        Some(difference) => excerpt::difference(&evidence.answer, &evidence.output, difference)
            .map(Vec::from)
            .unwrap_or_default(),
        None if failure.board.as_ref().is_some_and(|board| board.of > 2) => Vec::new(),
        None => [("expected", &evidence.answer), ("got", &evidence.output)]
            .map(|(title, blob)| {
                titled(
                    title,
                    excerpt::lines(blob, 0..usize::MAX).unwrap_or_default(),
                )
            })
            .into(),
    }
}
