//! The result of `stress` or `shrink`.

use std::ops::RangeInclusive;
use std::path::Path;

use tumble_base::text::{clip, escape, escape_lines, escape_path, shell_word};
use tumble_base::units::{count, time};
use tumble_hunt::{HowToRun, HuntResult, SavedFailure, ShrinkMethod, ShrinkStatus, ShrunkFailure};
use tumble_sandbox::Tier;

use super::excerpt;
use super::failure::failure;
use super::layout::{
    BOLD, FAINT, GOOD, NOTABLE, badge, flow, indented, labelled, paint, titled, wrapped,
};
use super::results::{Detail, submission};

/// The facts that the report shows beside the result itself.
pub struct HuntDetails<'a> {
    pub program: &'a str,
    /// This is `None` for a command.
    pub path: Option<&'a Path>,
    pub tier: Tier,
    /// What one of the many cases in an input is called.
    pub case_noun: &'a str,
    /// This is `None` for `shrink`.
    pub seed: Option<u64>,
    pub replay: &'a str,
    pub saved: Option<&'a SavedFailure>,
}

pub fn hunt(hunt: &HuntResult, details: &HuntDetails) -> String {
    if let Some(rejected) = &hunt.rejected {
        return submission(rejected, details.tier, Detail::default());
    }
    let name = paint(BOLD, escape(details.program));
    let seed = details
        .seed
        .map(|seed| format!("seed {seed}, "))
        .unwrap_or_default();
    let facts = paint(
        FAINT,
        format!(
            "({}, {seed}sandbox: {})",
            time(hunt.elapsed),
            details.tier.name()
        ),
    );
    let mut effort = count(hunt.runs, "run");
    if hunt.cases > hunt.runs {
        effort += &format!(" and {}", count(hunt.cases, details.case_noun));
    }
    let Some(finding) = &hunt.finding else {
        let result = match details.seed {
            _ if hunt.was_interrupted => format!("interrupted, with no failure in {effort}"),
            Some(_) => format!("no failure in {effort}"),
            None => "it passes this input, so there is nothing to shrink".into(),
        };
        let notes = wrapped(&indented(
            details.seed.iter().flat_map(|_| coverage_notes(hunt)),
        ));
        return format!(
            "{} {name}: {result} {facts}\n{notes}{}{}",
            paint(GOOD, "OK"),
            slowest(hunt),
            guess(hunt)
        );
    };
    let verdict = finding.failure.verdict;
    let when = details
        .seed
        .map(|_| format!(" after {effort}"))
        .unwrap_or_default();
    let mut text = format!(
        "{} {name}: {}{when} {facts}\n",
        badge(verdict),
        verdict.in_words()
    );
    let origin =
        (hunt.failed_test.as_ref()).map(|test| format!("it fails the known test {}", escape(test)));
    text = wrapped(
        &(text
            + &indented(
                origin
                    .into_iter()
                    .chain([shrinking(finding, hunt.has_validator)]),
            )),
    );
    text += &failure(&finding.failure);
    if hunt.failed_test.is_none() || !finding.is_original {
        text += &guess(hunt);
    }
    if let Some(SavedFailure { input, how_to_run }) = details.saved {
        let used_by = |problem: &Path| {
            let program = details.path.map_or("PROGRAM".into(), shell_word);
            match problem == Path::new(".") {
                true => format!("`judge run {program}` uses it"),
                false => format!("`judge run {program} -p {}` uses it", shell_word(problem)),
            }
        };
        let advice = match how_to_run {
            HowToRun::WithProblem(problem) => used_by(problem),
            HowToRun::WithKeptFlags(problem, keys, file) => format!("{}, and {} now has {}", used_by(problem), escape_path(file), keys.join(", ")),
            HowToRun::WithProblemAndFlags(problem, keys) => format!("{}, and needs the same flags for {}", used_by(problem), keys.join(", ")),
            HowToRun::LacksPackage => {
                "it lacks the package's limits and checker there, so use --save without a folder to keep it as a test".into()
            }
            HowToRun::LacksAnswer => "with a --reference it would be kept as a test".into(),
        };
        text += &labelled("saved", &format!("{}; {advice}", escape_path(input)));
    }
    text + &labelled("again", details.replay)
}

/// Says how far a search that found no failure reached.
fn coverage_notes(hunt: &HuntResult) -> Vec<String> {
    let largest = hunt.largest.as_deref().map(escape).unwrap_or_default();
    let note = |text: String| format!("{} {text}", paint(NOTABLE, "note:"));
    let mut notes = vec![
        match (hunt.checks_output && hunt.slowest.is_none(), hunt.too_hard) {
            _ if hunt.runs == 0 => return Vec::new(),
            (false, _) if hunt.slowest.is_some() => {
                note("outputs were not checked, since --slow only measures time".into())
            }
            (false, _) => note(format!(
                "outputs were not checked, as there is no --reference or checker program; \
             it ran on inputs up to {largest}"
            )),
            (true, 0) => format!("the largest input: {largest}"),
            (true, inputs) => note(format!(
                "compared only up to {largest}: the reference ran out of time or memory on {}; --set narrows a spec's counts or values",
                count(inputs, "input")
            )),
        },
    ];
    if hunt.refused > 0 {
        let unchecked = match hunt.has_validator {
            true => {
                "; an input that passes is seldom validated, so some of those may be illegal too"
            }
            false => "",
        };
        notes.push(format!(
            "refused as illegal: {}{unchecked}",
            count(hunt.refused, "input")
        ));
    }
    let range = |lines: &RangeInclusive<u32>| match lines.start() == lines.end() {
        true => lines.start().to_string(),
        false => format!("{}-{}", lines.start(), lines.end()),
    };
    let unreached: Vec<String> = hunt.unreached_lines.iter().map(range).collect();
    if !unreached.is_empty() {
        notes.push(format!(
            "lines that no small input ran: {}",
            clip(&unreached.join(", "), 200)
        ));
    }
    notes
}

fn slowest(hunt: &HuntResult) -> String {
    let Some(slowest) = &hunt.slowest else {
        return String::new();
    };
    let (used, limit, summary) = (
        time(slowest.cpu),
        time(slowest.time_limit),
        escape(&slowest.summary),
    );
    let start = excerpt::lines(&slowest.input, 0..usize::MAX).unwrap_or_default();
    let file = slowest
        .file
        .as_ref()
        .map(|file| labelled("kept as", &escape_path(file)));
    labelled("slowest", &format!("{used} of {limit}, on {summary}"))
        + &flow([titled("input", start)])
        + "\n"
        + &file.unwrap_or_default()
}

/// Says that the format was guessed, and shows the spec in a form that can be edited.
fn guess(hunt: &HuntResult) -> String {
    let caution = match (hunt.is_guess, hunt.finding.is_some(), hunt.has_validator) {
        (false, ..) => return String::new(),
        (_, true, true) => "the input's format was guessed, and the validator accepts this input",
        (_, true, false) => {
            "this rests on a guess of the input's format, so check the input against the statement"
        }
        (_, false, true) => {
            "the input's format was guessed, and widened as far as the validator allowed"
        }
        (_, false, false) => {
            let untried = ["larger inputs than the known tests suggest"]
                .iter()
                .chain(&hunt.exclusions);
            let untried: Vec<&str> = untried.copied().collect();
            &format!(
                "the input's format was guessed, so these were never tried: {}",
                untried.join(", ")
            )
        }
    };
    let Some(spec) = &hunt.spec else {
        return wrapped(&labelled(
            "guess",
            &format!("{caution}; no spec fitted, so the text was edited"),
        ));
    };
    let advice = format!("{caution}. To change the guess, edit this spec and give it with --spec:");
    wrapped(&labelled("guess", &advice))
        + &indented(escape_lines(spec).lines().map(|line| format!("  {line}")))
}

fn shrinking(finding: &ShrunkFailure, has_validator: bool) -> String {
    let [before, after] = [&finding.before, &finding.after].map(escape);
    let method = match finding.method {
        ShrinkMethod::Values => "",
        ShrinkMethod::Seeds => {
            ", by trying more seeds; with a --validator or --spec it could be edited too"
        }
        ShrinkMethod::Text if !has_validator => ", by editing its text",
        ShrinkMethod::Text => ", by editing its text as the validator allows",
        ShrinkMethod::SeedsAndText => {
            ", by trying more seeds and then editing its text as the validator allows"
        }
    };
    let progress = match (finding.is_original, before == after) {
        (true, _) => format!("found none smaller than {after}{method}"),
        (false, true) => format!("simplified, but still {after}{method}"),
        (false, false) => format!("shrunk from {before} to {after}{method}"),
    };
    match finding.shrinking {
        ShrinkStatus::Finished => progress,
        ShrinkStatus::Skipped => {
            "it is shown as it is; `judge shrink` would shrink it, on a guess of its format".into()
        }
        ShrinkStatus::OutOfTime => {
            format!("{progress}; then the time for shrinking ran out (--shrink-for)")
        }
        ShrinkStatus::Interrupted => format!("{progress}; then it was interrupted"),
        ShrinkStatus::Flaky { failed, of } => format!(
            "{} it failed {failed} of {of} runs on this same input ({after}); look for \
             uninitialised memory, randomness or threads",
            paint(NOTABLE, "flaky:")
        ),
    }
}
