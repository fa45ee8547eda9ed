//! The reports of `judge run` and `judge verify`.

use tumble_base::text::{clip, escape, escape_lines, guess_in_words, width};
use tumble_base::units::{count, size, time};
use tumble_engine::problem::Problem;
use tumble_engine::results::{Score, Submission, TestResult, rounded};
use tumble_engine::verdict::Verdict;
use tumble_sandbox::Tier;
use tumble_setting::verify::{CheckedExample, Verification};

use super::failure::failure;
use super::layout::{
    BAD, BOLD, FAINT, GOOD, NOTABLE, TextBlock, available_width, badge, first_and_last_lines, flow,
    indented, labelled, pad, paint, style_of, table, wrapped,
};
use super::trials;

const MOST_LISTED: usize = 10;
const MOST_COMPILER_LINES: usize = 24;

/// What to show beside the verdict.
#[derive(Default, Clone, Copy)]
pub struct Detail {
    pub scores: bool,
    pub every_test: bool,
}

pub fn submission(submission: &Submission, tier: Tier, detail: Detail) -> String {
    let mut text = wrapped(&headline(submission, tier));
    if let Some(shown) = &submission.failure {
        text += &failure(shown);
    } else if submission
        .trials
        .last()
        .is_some_and(|trial| trial.failure.is_some())
    {
        text += &trials::failed(&submission.trials);
    } else if submission.verdict == Verdict::CompileError {
        text += &flow([first_and_last_lines(
            &submission.message,
            MOST_COMPILER_LINES,
            2,
        )]);
        if let Some(origin) = &submission.origin {
            text += &format!("\n{}", labelled("compiler", &origin.in_words()));
        }
    } else {
        text += &indented(submission.message.lines().map(escape));
    }
    if let Some(hint) = &submission.hint {
        text += &format!("\n{}", labelled("hint", hint));
    }
    if let Some(encoding) = &submission.assumed_encoding {
        text += &wrapped(&labelled(
            "note",
            &format!("the source {}", guess_in_words(encoding)),
        ));
    }
    let failed: Vec<&TestResult> = submission
        .tests
        .iter()
        .filter(|t| t.verdict.is_failure())
        .collect();
    if detail.every_test {
        text += &flow([list(submission.tests.iter())]);
        for test in &submission.tests {
            text += &flow(trials::standard_error(
                &format!("standard error on {}", escape(&test.name)),
                &test.stderr,
            ));
        }
    } else if failed.len() > 1 {
        let mut lines = list(failed.iter().copied().take(MOST_LISTED));
        if failed.len() > MOST_LISTED {
            lines.push(format!(
                "… and {} more; --verbose lists all",
                failed.len() - MOST_LISTED
            ));
        }
        text += &flow([lines]);
    }
    if detail.scores {
        let groups = submission
            .groups
            .iter()
            .map(|g| vec![escape(&g.name), badge(g.verdict), points(&g.score)]);
        let total = vec![
            paint(BOLD, "score"),
            String::new(),
            paint(BOLD, points(&submission.score)),
        ];
        text += &flow([table(&groups.chain([total]).collect::<Vec<_>>())]);
    }
    text + &trials::trials(&submission.trials)
}

fn points(score: &Score) -> String {
    let short = |points: f64| rounded((points * 100.0).round() / 100.0).to_string();
    let earned = score.earned.map_or("?".into(), short);
    match score.most.is_finite() {
        true => format!("{earned} / {}", short(score.most)),
        false => earned,
    }
}

fn headline(submission: &Submission, tier: Tier) -> String {
    let (verdict, total) = (submission.verdict, submission.tests.len());
    let start = format!(
        "{} {}",
        badge(verdict),
        paint(BOLD, escape(&submission.name))
    );
    let (what, cpu, memory) = match submission.first_failure() {
        Some(test) => {
            let passed = submission.count(Verdict::Accepted);
            let tally = match submission.count(Verdict::Skipped) {
                0 => format!("{passed} of {total} passed"),
                _ => {
                    let before = submission
                        .tests
                        .iter()
                        .take_while(|test| !test.verdict.is_failure());
                    format!("number {} of {total}", before.count() + 1)
                }
            };
            let mut what = format!(
                "{} on test {}, {tally}",
                test.verdict.in_words(),
                escape(&test.name)
            );
            if verdict != test.verdict {
                what = format!("{} by the package's graders; {what}", verdict.in_words());
            }
            (what, test.cpu, test.memory_bytes)
        }
        None if verdict == Verdict::Accepted => {
            let mut what = format!("{} passed", count(total, "test"));
            if !submission.trials.is_empty() {
                what += &format!(", and {} not checked", count(submission.trials.len(), "input"));
            }
            (what, submission.most_cpu(), submission.most_memory())
        }
        None => match submission.trials.last() {
            Some(trial) if trial.failure.is_some() => {
                let passed = if total > 0 { format!(", after {} passed", count(total, "test")) } else { String::new() };
                (format!("{} on {}{passed}", verdict.in_words(), escape(&trial.name)), trial.cpu, trial.memory_bytes)
            }
            Some(_) if verdict == Verdict::Skipped => {
                ("nothing was checked, since no input has an answer file, as 1.in would have in 1.ans".into(), Default::default(), 0)
            }
            _ => (verdict.in_words().into(), Default::default(), 0),
        },
    };
    let usage = if memory > 0 {
        format!("{}, {}, ", time(cpu), size(memory))
    } else {
        String::new()
    };
    format!(
        "{start}: {what} {}\n",
        paint(FAINT, format!("({usage}sandbox: {})", tier.name()))
    )
}

fn list<'a>(tests: impl Iterator<Item = &'a TestResult>) -> TextBlock {
    let row = |test: &TestResult| {
        let mut cells = vec![badge(test.verdict), escape(&test.name)];
        if test.verdict != Verdict::Skipped {
            let message = clip(
                &escape(test.message.lines().next().unwrap_or_default()),
                available_width() / 2,
            );
            cells.extend([time(test.cpu), size(test.memory_bytes), message]);
        }
        cells
    };
    table(&tests.map(row).collect::<Vec<_>>())
}

pub fn verification(problem: &Problem, tier: Tier, verification: &Verification) -> String {
    let mut text = format!(
        "{}: {}, {} {}\n",
        paint(BOLD, escape(&problem.title)),
        count(problem.tests.len(), "test"),
        count(verification.examples.len(), "submission"),
        paint(FAINT, format!("(sandbox: {})", tier.name()))
    );
    if !verification.examples.is_empty() {
        text += &matrix(problem, verification);
    }
    text += "\n";
    for check in &verification.checks {
        let mark = if check.faults.is_empty() {
            paint(GOOD, "ok  ")
        } else {
            paint(BAD, "FAIL")
        };
        text += &indented([format!("{mark} {}", check.claim)]);
        let faults =
            first_and_last_lines(&escape_lines(check.faults.join("\n")), 2 * MOST_LISTED, 0);
        text += &indented(faults.iter().map(|fault| format!("       {fault}")));
    }
    text += "\n";
    if let Some(suggestion) = &verification.time_limit {
        let (limit, needs, slowest) = (
            time(suggestion.limit),
            time(suggestion.needs),
            &suggestion.slowest,
        );
        let current = time(problem.limits.cpu);
        let advice = format!("{limit} suggested, {current} now; {slowest} needs {needs}");
        text += &labelled("time limit", &advice);
    }
    for warning in &verification.warnings {
        text += &indented([format!(
            "{} {}",
            paint(NOTABLE, "warning:"),
            escape_lines(warning)
        )]);
    }
    for reason in &verification.not_checked {
        text += &indented([format!(
            "{} {}",
            paint(NOTABLE, "not checked:"),
            escape_lines(reason)
        )]);
    }
    let ending = match (verification.passed(), verification.not_checked.len()) {
        (false, _) => paint(BAD, "failed"),
        (true, 0) => paint(GOOD, "passed"),
        (true, left) => format!(
            "{}, with {} not checked",
            paint(GOOD, "passed"),
            count(left, "thing")
        ),
    };
    format!("{}\n{ending}\n", text.trim_end())
}

/// Draws a row for each submission and a column for each test, with a gap between groups.
fn matrix(problem: &Problem, verification: &Verification) -> String {
    let starts_group = |at: usize| {
        problem
            .groups
            .iter()
            .any(|group| group.tests.start == at || group.tests.end == at)
    };
    let strip = |cell: &dyn Fn(usize) -> String| -> String {
        let gap = |at| if at > 0 && starts_group(at) { " " } else { "" };
        (0..problem.tests.len())
            .map(|at| format!("{}{}", gap(at), cell(at)))
            .collect()
    };
    let key = |group: usize| char::from(b'a' + (group % 26) as u8);
    let heading = strip(&|at| {
        let group = problem
            .groups
            .iter()
            .position(|group| group.tests.contains(&at));
        group.map_or('+', key).into()
    });
    let mut rows = vec![vec![
        String::new(),
        String::new(),
        String::new(),
        paint(FAINT, heading),
    ]];
    for CheckedExample {
        submission,
        mismatch,
        ..
    } in &verification.examples
    {
        let cells = strip(&|at| match submission.tests[at].verdict {
            Verdict::Accepted => paint(FAINT, "·"),
            Verdict::Skipped => paint(FAINT, "-"),
            Verdict::PartlyCorrect => paint(BAD, "%"),
            verdict => paint(style_of(verdict), &verdict.code()[..1]),
        });
        let verdict = match mismatch.is_none() {
            true => paint(GOOD, submission.verdict),
            false => paint(BAD, format!("{} !", submission.verdict)),
        };
        let name = submission
            .name
            .strip_prefix("submissions/")
            .unwrap_or(&submission.name);
        let verdict = match problem.has_points() {
            true => format!("{}{}", pad(&verdict, 6), points(&submission.score)),
            false => verdict,
        };
        let cpu = time(submission.most_cpu());
        rows.push(vec![
            escape(name),
            verdict,
            pad("", 7usize.saturating_sub(width(&cpu))) + &cpu,
            cells,
        ]);
    }
    let mut legend = vec![
        String::from(
            "· passed  - not run  % partly correct  W, P, T, M, O, R: the verdict's first letter",
        ),
        String::new(),
    ];
    let groups = problem
        .groups
        .iter()
        .enumerate()
        .map(|(at, group)| format!("{} {}  ", key(at), escape(&group.name)));
    for entry in groups {
        match legend
            .last_mut()
            .filter(|line| width(line) + width(&entry) <= available_width())
        {
            Some(line) => *line += &entry,
            None => legend.push(entry),
        }
    }
    let legend = legend
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| paint(FAINT, line.trim_end()));
    flow([table(&rows)]) + &flow([legend.collect()])
}
