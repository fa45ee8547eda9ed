//! The result of `stress` or `shrink`.

use std::path::Path;

use super::failure::failure;
use super::layout::{BOLD, FAINT, GOOD, NOTABLE, badge, indented, labelled, paint};
use super::results::submission;
use crate::sandbox::Tier;
use crate::stress::{Finding, Hunt, Shrinking};
use crate::text::{escape, escape_path, shell_word};
use crate::units::{count, time};

/// What to tell the user beside the result.
pub struct Closing<'a> {
    pub program: &'a str,
    pub tier: Tier,
    /// None for `shrink`.
    pub seed: Option<u64>,
    pub replay: &'a str,
    /// The saved input, and the problem that now includes it.
    pub saved: Option<(&'a Path, &'a Path)>,
}

pub fn hunt(hunt: &Hunt, closing: &Closing) -> String {
    if let Some(rejected) = &hunt.rejected {
        return submission(rejected, closing.tier, false);
    }
    let name = paint(BOLD, escape(closing.program));
    let seed = closing
        .seed
        .map(|seed| format!("seed {seed}, "))
        .unwrap_or_default();
    let facts = paint(
        FAINT,
        format!(
            "({}, {seed}sandbox: {})",
            time(hunt.elapsed),
            closing.tier.name()
        ),
    );
    let effort = format!(
        "{} and {}",
        count(hunt.runs, "run"),
        count(hunt.cases, "board")
    );
    let Some(finding) = &hunt.finding else {
        return match closing.seed {
            Some(_) => format!(
                "{} {name}: no failure in {effort} {facts}\n",
                paint(GOOD, "OK")
            ),
            None => format!(
                "{} {name} passes this input, so there is nothing to shrink {facts}\n",
                paint(GOOD, "OK")
            ),
        };
    };
    let verdict = finding.failure.verdict;
    let when = closing
        .seed
        .map(|_| format!(" after {effort}"))
        .unwrap_or_default();
    let mut text = format!(
        "{} {name}: {}{when} {facts}\n",
        badge(verdict),
        verdict.in_words()
    );
    text += &indented([shrinking(finding)]);
    text += &failure(&finding.failure);
    if let Some((input, problem)) = closing.saved {
        let (input, problem) = (escape_path(input), shell_word(problem));
        text += &labelled(
            "saved",
            &format!("{input}; `judge run -p {problem}` uses it"),
        );
    }
    text + &labelled("again", closing.replay)
}

fn shrinking(finding: &Finding) -> String {
    let Finding { before, after, .. } = finding;
    let progress =
        match finding.failure.evidence.input.len() < finding.original_bytes || before != after {
            true => format!("shrunk from {before} to {after}"),
            false => format!("still {after}"),
        };
    match finding.shrinking {
        Shrinking::ReachedMinimum => progress,
        Shrinking::OutOfTime => {
            format!("{progress} when the time for shrinking ran out (--shrink-for)")
        }
        Shrinking::Interrupted => format!("{progress} when interrupted"),
        Shrinking::Flaky { failed, of } => format!(
            "{} it failed {failed} of {of} runs on this same input ({after}); look for \
             uninitialised memory, randomness or threads",
            paint(NOTABLE, "flaky:")
        ),
    }
}
