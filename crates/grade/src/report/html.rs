//! The HTML pages: a scoreboard, programs that are alike, and for each contestant a details page
//! for the teacher and a feedback page to hand out. Each page is a self-contained file.

use std::collections::HashSet;
use std::fs;
use std::io::Read;

use serde_json::{Value, json};
use tumble_base::error::Result;

use super::output::{Reports, remove_temporary_files};
use super::scoreboard::{self, heading};
use super::statistics::Statistics;
use super::submission_view::{Audience, SubmissionView};
use super::templates::render;
use super::wording::percent;
use crate::{ClassResults, Similar};

const COPIES_FOLDER: &str = "copies";
const FOLDERS: [(&str, Audience); 2] = [
    ("details", Audience::Teacher),
    ("feedback", Audience::Contestant),
];
/// Every page has this near its top, which distinguishes it from a teacher's own files.
const MARK: &[u8] = br#"<meta name="generator" content="Tumble">"#;

pub(crate) fn write(reports: &Reports, names: &[String]) -> Result<()> {
    let grading = reports.grading;
    let page = |file: &str, template: &str, context: Value| {
        let text = render(template, &context)?;
        reports.file(file, |file| file.write_all(text.as_bytes()))
    };
    let mut statistics: Vec<Statistics> = grading.problems.iter().map(Statistics::new).collect();
    for (row, name) in grading.rows.iter().zip(names) {
        let mut views = Vec::new();
        for ((column, cell), statistics) in
            grading.problems.iter().zip(&row.cells).zip(&mut statistics)
        {
            let view = SubmissionView::read(grading, column, cell)?;
            statistics.add(cell, view.verdicts());
            views.push(view);
        }
        for (folder, audience) in FOLDERS {
            let views = views
                .iter()
                .map(|view| view.page(audience, reports.shows_secrets));
            let mut context = heading(grading, row);
            context["is_for_teacher"] = json!(audience == Audience::Teacher);
            context["page"] = json!(name);
            context["sheets"] = views.collect();
            page(&format!("{folder}/{name}"), "contestant.html", context)?;
        }
    }
    let mut numbered = Vec::new();
    for (number, group) in (1..).zip(&grading.copies.groups) {
        page(
            &format!("{COPIES_FOLDER}/{number}.html"),
            "copies.html",
            side_by_side(grading, group, names),
        )?;
        numbered.push(format!("{number}.html"));
    }
    remove_stale_pages(reports, COPIES_FOLDER, &numbered);
    for (folder, _) in FOLDERS {
        remove_stale_pages(reports, folder, names);
    }
    page(
        "index.html",
        "index.html",
        scoreboard::page(reports, names, statistics),
    )
}

fn side_by_side(grading: &ClassResults, group: &Similar, names: &[String]) -> Value {
    let name = |row: usize| &grading.rows[row].contestant.name;
    let people = group
        .contestants
        .iter()
        .map(|row| json!({ "name": name(*row), "page": names[*row] }));
    let programs = group.shown.iter().map(|shown| {
        let path = &grading.rows[shown.contestant].cells[group.problem].path;
        json!({ "name": name(shown.contestant), "path": path, "lines": shown.lines })
    });
    json!({
        "problem": grading.problems[group.problem].name,
        "share": percent(group.share),
        "people": Vec::from_iter(people),
        "programs": Vec::from_iter(programs),
    })
}

/// Removes the pages of people who have left the class, which could show an old grade or secret
/// tests.
fn remove_stale_pages(reports: &Reports, folder: &str, names: &[String]) {
    let current: HashSet<&str> = names.iter().map(String::as_str).collect();
    let folder = reports.folder.join(folder);
    remove_temporary_files(&folder);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, mut start) = (entry.file_name().to_string_lossy().into_owned(), Vec::new());
        if name.ends_with(".html")
            && !current.contains(&name[..])
            && (fs::File::open(entry.path())
                .and_then(|file| file.take(512).read_to_end(&mut start)))
            .is_ok()
            && memchr::memmem::find(&start, MARK).is_some()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
