//! Shows runs whose output nothing has checked.

use tumble_base::text::{escape, escape_lines};
use tumble_base::units::{count, size, time};
use tumble_engine::results::{Submission, Trial};
use tumble_sandbox::Tier;

use super::excerpt;
use super::failure::failure;
use super::layout::{FAINT, NOTABLE, first_and_last_lines, flow, indented, paint, titled};

const MOST_SHOWN: usize = 10;

/// Escapes a program's text, and ends its last line.
pub fn lines(text: &[u8]) -> String {
    escape_lines(text)
        .lines()
        .flat_map(|line| [line, "\n"])
        .collect()
}

pub fn usage(submission: &Submission, trial: &Trial, tier: Tier) -> String {
    let (cpu, memory) = (time(trial.cpu), size(trial.memory_bytes));
    let text = format!(
        "{} ran; its output was not checked ({cpu}, {memory}, sandbox: {})",
        escape(&submission.name),
        tier.name()
    );
    paint(FAINT, text) + "\n"
}

pub fn trials(trials: &[Trial]) -> String {
    let (mut text, ended) = (
        String::new(),
        trials.iter().filter(|trial| trial.failure.is_none()),
    );
    for trial in ended.clone().take(MOST_SHOWN) {
        let usage = paint(
            FAINT,
            format!("({}, {})", time(trial.cpu), size(trial.memory_bytes)),
        );
        text += &format!(
            "\n{}",
            indented([format!(
                "{} {} has no answer file {usage}",
                paint(NOTABLE, "not checked:"),
                escape(&trial.name)
            )])
        );
        let output = titled(
            "output",
            excerpt::lines(&trial.output, 0..usize::MAX).unwrap_or_default(),
        );
        text += &flow(
            [output]
                .into_iter()
                .chain(standard_error("standard error", &trial.stderr)),
        );
    }
    if let Some(more) = ended
        .count()
        .checked_sub(MOST_SHOWN)
        .filter(|more| *more > 0)
    {
        text += &format!(
            "\n{}",
            indented([format!(
                "… and {} without an answer; --test shows one",
                count(more, "more input")
            )])
        );
    }
    text
}

/// Shows the failure of the last trial, if it failed.
pub fn failed(trials: &[Trial]) -> String {
    trials
        .last()
        .and_then(|trial| trial.failure.as_ref())
        .map(failure)
        .unwrap_or_default()
}

pub fn standard_error(title: &str, text: &[u8]) -> Option<Vec<String>> {
    (!text.trim_ascii().is_empty())
        .then(|| titled(title, first_and_last_lines(&escape_lines(text), 30, 10)))
}
