//! What `index.html` shows.

use serde_json::{Value, json};

use super::attention::{absent, attention};
use super::output::Reports;
use super::statistics::Statistics;
use super::wording::{grade_in_words, notes, percent, points};
use crate::{ClassResults, ResultCell, ResultRow};

const MOST_CHANGES: usize = 500;
const MOST_NAMES: usize = 8;

fn most_in_all(grading: &ClassResults) -> Option<String> {
    let most: f64 = grading.problems.iter().map(|column| column.max_score).sum();
    most.is_finite().then(|| points(most))
}

/// Returns what a contestant's row and the top of their pages both show.
pub(super) fn heading(grading: &ClassResults, row: &ResultRow) -> Value {
    let contestant = row.contestant;
    json!({
        "name": &contestant.name,
        "id": (contestant.id != contestant.name).then_some(&contestant.id),
        "total": row.total().map(points),
        "most": most_in_all(grading),
        "grade": row.grade.value.map(points),
        "highest_grade": grading.policy.out_of().map(points),
        "reasons": row.grade.reasons,
        "notes": contestant.notes,
        "submitted": contestant.submitted,
    })
}

pub(super) fn page(reports: &Reports, names: &[String], statistics: Vec<Statistics>) -> Value {
    let grading = reports.grading;
    let changes = grading.changes.as_deref().unwrap_or_default();
    let change = |change: &crate::Change| {
        let subject = change.subject();
        let [before, after] =
            [&change.before, &change.after].map(|side| grade_in_words(side.as_ref()));
        json!([&subject.contestant, &subject.problem, before, after])
    };
    let mut verdicts: Vec<_> = grading.cells().map(|cell| cell.2.shown_verdict()).collect();
    verdicts.sort();
    verdicts.dedup();
    let name = |row: usize| &grading.rows[row].contestant.name;
    let attention = attention(grading).into_iter().map(|one| {
        json!({ "name": name(one.row), "page": names[one.row], "problem": one.problem, "reason": one.reason })
    });
    let similar = grading.copies.groups.iter().map(|group| {
        json!({
            "problem": grading.problems[group.problem].name,
            "share": percent(group.share),
            "names": Vec::from_iter(group.contestants.iter().take(MOST_NAMES).map(|row| name(*row))),
            "count": group.contestants.len(),
        })
    });
    json!({
        "sandbox": reports.tier,
        "warnings": grading.warnings,
        "most": most_in_all(grading),
        "highest_grade": grading.policy.out_of().map(points),
        "unscored": grading.rows.iter().filter(|row| row.total().is_none()).count(),
        "attention": Vec::from_iter(attention),
        "absent": absent(grading),
        "similar": Vec::from_iter(similar),
        "similar_remarks": grading.copies.remarks,
        "rows": rows(grading, names),
        "verdicts": Vec::from_iter(verdicts.iter().map(|verdict| json!([verdict, verdict.in_words()]))),
        "problems": Vec::from_iter(statistics.into_iter().map(Statistics::into_page)),
        "rejudged": grading.outdated.as_ref().map(|outdated| outdated.reason()),
        "has_earlier_grades": grading.changes.is_some(),
        "change_count": changes.len(),
        "changes": Vec::from_iter(changes.iter().take(MOST_CHANGES).map(change)),
    })
}

fn rows(grading: &ClassResults, names: &[String]) -> Vec<Value> {
    let grade = |row: &ResultRow| row.grade.value.unwrap_or(f64::NEG_INFINITY);
    let mut ranked: Vec<(&ResultRow, &String)> = grading.rows.iter().zip(names).collect();
    ranked.sort_by(|a, b| grade(b.0).total_cmp(&grade(a.0)));
    let cell = |(cell, given): (&ResultCell, &Option<f64>)| {
        let verdict = cell.shown_verdict();
        json!({ "code": verdict, "words": verdict.in_words(), "score": cell.score.map(points), "given": given.map(points) })
    };
    let rows = ranked.iter().map(|(row, page)| {
        let mut line = heading(grading, row);
        let ahead = ranked.partition_point(|other| grade(other.0) > grade(row));
        let person = format!("{} {}", row.contestant.name, row.contestant.id);
        line["rank"] = json!(row.grade.value.map(|_| ahead + 1));
        line["page"] = json!(page);
        line["in_ascii"] =
            json!((!person.is_ascii()).then(|| crate::intake::words(&person).join(" ")));
        line["cells"] = row.cells.iter().zip(&row.grade.scores).map(cell).collect();
        line["notes"] = json!(
            [row.grade.reasons.clone(), notes(grading, row)]
                .concat()
                .join("; ")
        );
        line
    });
    rows.collect()
}
