//! `results.json`, written a submission at a time, and the JSON of `--dry-run`.

use std::io::{self, Write};

use serde_json::{Value, json};
use tumble_base::error::Result;
use tumble_engine::results::json::{self, VERSION, points as number};

use super::attention::attention;
use super::output::Reports;
use crate::intake::{Class, Contestant, NoProgram, ProblemMatcher, ProgramChoice};
use crate::revision::REVISION;
use crate::{Change, Grade};

pub(crate) fn write(reports: &Reports, pages: &[String], file: &mut dyn Write) -> io::Result<()> {
    let grading = reports.grading;
    let sandbox = json!(reports.tier);
    write!(
        file,
        r#"{{"version":{VERSION},"sandbox":{sandbox},"tests_run":{},"#,
        grading.tests_run
    )?;
    let rejudged = grading.outdated.as_ref().map(|outdated| {
        json!({
            "from_revision": outdated.revision,
            "test_results": outdated.test_results,
            "reason": outdated.reason(),
        })
    });
    write!(
        file,
        r#""revision":{REVISION},"rejudged":{},"#,
        json!(rejudged)
    )?;
    let problems = (grading.problems.iter())
        .map(|column| Ok(json!({ "name": column.name, "problem": column.problem.id, "max_score": number(column.max_score) })));
    list(file, "problems", problems, ",")?;
    list(
        file,
        "warnings",
        grading.warnings.iter().map(|warning| Ok(json!(warning))),
        ",",
    )?;
    let contestants = grading.rows.iter().zip(pages).map(|(row, page)| {
        let columns = grading.roster_columns.iter().cloned();
        let cells = row.contestant.cells.iter().map(|cell| json!(cell));
        Ok(json!({
            "contestant": row.contestant.name,
            "contestant_id": row.contestant.id,
            "total": row.total().map(number),
            "grade": row.grade.value.map(number),
            "reasons": row.grade.reasons,
            "submitted": row.contestant.submitted,
            "notes": row.contestant.notes,
            "roster": Value::Object(columns.zip(cells).collect()),
            "feedback": format!("feedback/{page}"),
        }))
    });
    list(file, "contestants", contestants, ",")?;
    let contestant = |row: usize| grading.rows[row].contestant;
    let attention = attention(grading).into_iter().map(|one| {
        let Contestant { name, id, .. } = contestant(one.row);
        Ok(json!({ "contestant": name, "contestant_id": id, "problem": one.problem, "reason": one.reason }))
    });
    list(file, "attention", attention, ",")?;
    let similar = (1..).zip(&grading.copies.groups).map(|(page, group)| {
        let people = || group.contestants.iter().map(|row| contestant(*row));
        Ok(json!({
            "problem": grading.problems[group.problem].name,
            "contestants": Vec::from_iter(people().map(|one| &one.name)),
            "contestant_ids": Vec::from_iter(people().map(|one| &one.id)),
            "share": number(group.share),
            "page": format!("copies/{page}.html"),
        }))
    });
    list(file, "similar", similar, ",")?;
    let out_of = json!(grading.policy.highest_grade().map(number));
    write!(file, "\n\"out_of\":{out_of},")?;
    list(
        file,
        "changes",
        grading.changes.iter().flatten().map(change).map(Ok),
        ",",
    )?;
    let submissions = grading.cells().map(|(row, column, cell)| {
        let submission = grading.record(column, cell)?.submission;
        let mut entry = json::submission_value(column.problem, &submission);
        entry["contestant"] = json!(row.contestant.name);
        entry["contestant_id"] = json!(row.contestant.id);
        entry["verdict"] = json!(cell.shown_verdict());
        entry["path"] = json!(cell.path);
        entry["note"] = json!(cell.note);
        Ok(entry)
    });
    list(file, "submissions", submissions, "}\n")
}

fn list(
    file: &mut dyn Write,
    key: &str,
    items: impl Iterator<Item = Result<Value>>,
    ending: &str,
) -> io::Result<()> {
    write!(file, "\n\"{key}\":[")?;
    for (at, item) in items.enumerate() {
        file.write_all(if at == 0 { b"\n" } else { b",\n" })?;
        file.write_all(&serde_json::to_vec(&item.map_err(io::Error::other)?)?)?;
    }
    write!(file, "]{ending}")
}

fn change(change: &Change) -> Value {
    let side = |side: &Grade| json!({ "verdict": side.verdict, "score": side.score.map(number) });
    let subject = change.subject();
    json!({
        "contestant": subject.contestant,
        "contestant_id": subject.contestant_id,
        "problem": subject.problem,
        "before": change.before.as_ref().map(side),
        "after": change.after.as_ref().map(side),
    })
}

/// `choices` has a row for each contestant.
pub fn matching(
    class: &Class,
    matchers: &[ProblemMatcher],
    choices: &[Vec<ProgramChoice>],
) -> Value {
    let mut matches = Vec::new();
    for (contestant, choices) in class.contestants.iter().zip(choices) {
        for (matcher, choice) in matchers.iter().zip(choices) {
            let (bundle, note) = match choice {
                ProgramChoice::One(bundle, note) => (Some(bundle), note.as_ref()),
                ProgramChoice::Missing(NoProgram { reason, .. })
                | ProgramChoice::Failed(reason) => (None, Some(reason)),
            };
            matches.push(json!({
                "contestant": contestant.name,
                "contestant_id": contestant.id,
                "problem": matcher.name,
                "path": bundle.map(|bundle| &bundle.path),
                "language": bundle.map(|bundle| &bundle.language),
                "files": bundle.map(|bundle| bundle.files.keys().collect::<Vec<_>>()),
                "note": note,
            }));
        }
    }
    json!({ "matches": matches, "warnings": class.warnings })
}
