//! A grading's summary, and the matching that `--dry-run` shows.

use std::collections::BTreeMap;
use std::path::Path;

use tumble_base::text::{clip, escape, escape_path};
use tumble_base::units::count;
use tumble_engine::verdict::Verdict;
use tumble_grade::intake::{Class, Contestant, NoProgram, ProblemMatcher, ProgramChoice};
use tumble_grade::report::{attention, grade_in_words, notes, percent, points};
use tumble_grade::{Change, ClassResults};
use tumble_sandbox::Tier;

use super::layout::{BAD, BOLD, FAINT, NOTABLE, badge, indented, labelled, paint, table};

/// Longer lists appear in full only in the report files.
const MOST_ROWS: usize = 40;
const NAME_COLUMNS: usize = 36;

pub fn grading(grading: &ClassResults, tier: Tier, folder: &Path, uploads: &[&str]) -> String {
    let attention = attention(grading);
    let items = attention.iter().map(|one| {
        let problem = one
            .problem
            .filter(|_| grading.problems.len() > 1)
            .map(|name| format!("{name}: "));
        vec![
            name(grading.rows[one.row].contestant),
            escape(problem.unwrap_or_default() + one.reason),
        ]
    });
    let mut text = section("Needs attention", items.collect(), "index.html");
    if !text.is_empty() {
        text = format!("{}\n", text.trim_start());
    }
    if grading.rows.len() <= MOST_ROWS {
        text += &(indented(table(&scoreboard(grading))) + "\n");
    }
    let tallies = grading.problems.iter().enumerate().map(|(at, column)| {
        let mut counts = BTreeMap::<Verdict, usize>::new();
        for row in &grading.rows {
            *counts.entry(row.cells[at].shown_verdict()).or_default() += 1;
        }
        let counts = counts
            .iter()
            .map(|(verdict, count)| format!("{count} {}", badge(*verdict)));
        vec![escape(column.name), counts.collect::<Vec<_>>().join(", ")]
    });
    text += &indented(table(&tallies.collect::<Vec<_>>()));

    let remarks = grading.rows.iter().enumerate().flat_map(|(at, row)| {
        let own = &attention[attention.partition_point(|one| one.row < at)
            ..attention.partition_point(|one| one.row <= at)];
        let notes = notes(grading, row)
            .into_iter()
            .filter(|note| !own.iter().any(|one| note.ends_with(one.reason)));
        (row.grade.reasons.iter().cloned().chain(notes))
            .map(|note| vec![name(row.contestant), escape(note)])
    });
    text += &section("Notes", remarks.collect(), "results.csv");
    text += &similar(grading);
    if grading.outdated.is_some() {
        text += "\nEverything was judged again, since an earlier version of Tumble had stored the results.\n";
    }
    if let Some(changes) = &grading.changes {
        let title = format!("{} since the last grading", count(changes.len(), "change"));
        text += &section(&title, changes.iter().map(change).collect(), "results.json");
        if changes.is_empty() {
            text += "\nNo verdict or score changed since the last grading.\n";
        }
    }
    text += &format!(
        "\nGraded {}; ran {} {}\n",
        count(grading.rows.len(), "contestant"),
        count(grading.tests_run, "test"),
        paint(FAINT, format!("(sandbox: {})", tier.name()))
    );
    let paths = [
        ("scoreboard", "index.html"),
        ("grades", "results.csv"),
        ("to hand out", "feedback/"),
    ];
    text.extend(paths.map(|(label, file)| labelled(label, &escape_path(folder.join(file)))));
    text.extend(
        uploads
            .iter()
            .map(|file| labelled("to upload", &escape_path(folder.join(file)))),
    );
    let unscored = grading
        .cells()
        .filter(|cell| cell.2.score.is_none())
        .count();
    if unscored > 0 {
        text += &format!(
            "{} the judge failed on {}, left without a score. Fix the cause and run this again.\n",
            paint(NOTABLE, "JE:"),
            count(unscored, "submission")
        );
    }
    text
}

/// Shows one person's feedback. `texts` has that of each problem.
pub fn hand_in(
    grading: &ClassResults,
    texts: &[String],
    folder: &Path,
    uploads: &[&str],
) -> String {
    let (row, mut text) = (&grading.rows[0], String::new());
    let out_of = |score: Option<f64>, most: f64| match score.map(points) {
        Some(score) if most.is_finite() => format!("{score} of {}", points(most)),
        score => score.unwrap_or("no score".into()),
    };
    for ((column, cell), feedback) in grading.problems.iter().zip(&row.cells).zip(texts) {
        let (name, verdict) = (
            paint(BOLD, escape(column.name)),
            badge(cell.shown_verdict()),
        );
        text += &format!(
            "{name}  {verdict} {}\n",
            out_of(cell.score, column.max_score)
        );
        let cause = cell
            .note
            .as_ref()
            .filter(|_| cell.score.is_none())
            .map(escape);
        text += &(indented(feedback.lines().map(String::from).chain(cause)) + "\n");
    }
    let total = grading.problems.iter().map(|column| column.max_score).sum();
    text += &format!(
        "Grade on these tests: {}\n",
        out_of(row.grade.value, grading.policy.out_of().unwrap_or(total))
    );
    text += &labelled("as a page", &escape_path(folder.join("feedback/")));
    text.extend(
        uploads
            .iter()
            .map(|file| labelled("Gradescope", &escape_path(folder.join(file)))),
    );
    text
}

fn similar(grading: &ClassResults) -> String {
    const MOST_GROUPS: usize = 10;
    const MOST_NAMES: usize = 4;
    let groups = &grading.copies.groups;
    let rows = groups.iter().take(MOST_GROUPS).map(|group| {
        let names = group
            .contestants
            .iter()
            .map(|row| clip(&escape(&grading.rows[*row].contestant.name), NAME_COLUMNS));
        let mut names = Vec::from_iter(names.take(MOST_NAMES)).join("; ");
        if group.contestants.len() > MOST_NAMES {
            names += &format!(" and {} more", group.contestants.len() - MOST_NAMES);
        }
        vec![
            escape(grading.problems[group.problem].name),
            percent(group.share),
            names,
        ]
    });
    let rest = (groups.len() > MOST_GROUPS)
        .then(|| format!("… and {} more, in index.html", groups.len() - MOST_GROUPS));
    let lines = table(&Vec::from_iter(rows))
        .into_iter()
        .chain(rest)
        .chain(grading.copies.remarks.iter().map(escape));
    match indented(lines) {
        lines if lines.is_empty() => lines,
        lines => format!(
            "\n{} {}\n{lines}",
            paint(BOLD, "Programs that are alike"),
            paint(FAINT, "(this changes no grade)")
        ),
    }
}

fn scoreboard(grading: &ClassResults) -> Vec<Vec<String>> {
    let names = grading.problems.iter().map(|column| escape(column.name));
    let headings = ["contestant".into()]
        .into_iter()
        .chain(names)
        .chain(["total".into()])
        .chain(
            grading
                .policy
                .out_of()
                .map(|most| format!("grade of {}", points(most))),
        );
    let mut lines = vec![headings.map(|heading| paint(BOLD, heading)).collect()];
    for row in &grading.rows {
        let mut line = vec![name(row.contestant)];
        line.extend(
            row.cells
                .iter()
                .zip(&row.grade.scores)
                .map(|(cell, given)| {
                    let score = cell.score.filter(|_| cell.verdict != Verdict::Missing);
                    let given =
                        given.map_or(String::new(), |given| format!(" → {}", points(given)));
                    format!(
                        "{} {}{given}",
                        badge(cell.shown_verdict()),
                        score.map(points).unwrap_or_default()
                    )
                }),
        );
        line.push(row.total().map_or("?".into(), points));
        line.extend(
            grading
                .policy
                .out_of()
                .map(|_| row.grade.value.map_or("?".into(), points)),
        );
        lines.push(line);
    }
    lines
}

fn section(title: &str, mut rows: Vec<Vec<String>>, file: &str) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let left_out = rows.len().saturating_sub(MOST_ROWS);
    rows.truncate(MOST_ROWS);
    let rest = (left_out > 0).then(|| paint(FAINT, format!("… and {left_out} more, in {file}")));
    format!(
        "\n{}\n{}{}",
        paint(BOLD, title),
        indented(table(&rows)),
        indented(rest)
    )
}

fn change(change: &Change) -> Vec<String> {
    let subject = change.subject();
    let [before, after] = [&change.before, &change.after].map(|side| grade_in_words(side.as_ref()));
    let name = name_and_id(&subject.contestant, &subject.contestant_id);
    vec![
        name,
        escape(&subject.problem),
        format!("{before} → {after}"),
    ]
}

fn name(contestant: &Contestant) -> String {
    name_and_id(&contestant.name, &contestant.id)
}

fn name_and_id(name: &str, id: &str) -> String {
    let shown = |text: &str| clip(&escape(text), NAME_COLUMNS);
    match name == id {
        true => shown(name),
        false => format!(
            "{} {}",
            shown(name),
            paint(FAINT, format!("({})", shown(id)))
        ),
    }
}

/// `choices` has a row for each contestant.
pub fn matching(
    class: &Class,
    matchers: &[ProblemMatcher],
    choices: &[Vec<ProgramChoice>],
) -> String {
    let (mut text, mut matched) = (String::new(), 0);
    for (contestant, choices) in class.contestants.iter().zip(choices) {
        let mut lines = Vec::new();
        for (matcher, choice) in matchers.iter().zip(choices) {
            let mut add = |first: String, second| lines.push(vec![first, second]);
            match choice {
                ProgramChoice::One(work, note) => {
                    let about = match work.files.len() {
                        1 => format!("({})", work.language),
                        files => format!("({}, {files} files)", work.language),
                    };
                    add(
                        escape(&matcher.name),
                        format!("{} {}", escape(&work.path), paint(FAINT, about)),
                    );
                    note.iter()
                        .for_each(|note| add(String::new(), paint(NOTABLE, escape(note))));
                    matched += 1;
                }
                ProgramChoice::Missing(NoProgram { reason, .. }) => add(
                    escape(&matcher.name),
                    format!("{} {}", paint(BAD, "MISSING"), escape(reason)),
                ),
                ProgramChoice::Failed(reason) => add(
                    escape(&matcher.name),
                    format!("{} {}", paint(NOTABLE, "JE"), escape(reason)),
                ),
            }
        }
        let notes = contestant
            .notes
            .iter()
            .map(|note| format!("  {}", paint(NOTABLE, escape(note))));
        text += &format!(
            "{}{}\n{}",
            name(contestant),
            notes.collect::<String>(),
            indented(table(&lines))
        );
    }
    let missing = class.contestants.len() * matchers.len() - matched;
    let contestants = count(class.contestants.len(), "contestant");
    text + &format!(
        "\n{contestants}: {} matched, {missing} missing. Nothing was run.\n",
        count(matched, "submission")
    )
}
