//! Grades a class: matches its files to problems, and judges whatever has no stored result yet.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

mod changes;
mod checker_warning;
mod class_results;
mod copies;
mod counterexample;
mod database;
mod excerpt;
mod failure_view;
pub mod intake;
mod judging;
mod planning;
mod points;
mod policy;
mod progress;
mod record;
mod renaming;
pub mod report;
mod request;
mod revision;
mod scheduling;
mod schema;
mod similar;

use std::sync::atomic::Ordering::Relaxed;

pub use changes::{Change, Grade};
pub use class_results::{ClassResults, ResultCell, ResultColumn, ResultRow};
pub use database::ResultsDb;
pub use policy::{Assignment, FinalGrade, Policy};
pub use request::GradeRequest;
pub use revision::Outdated;
pub use similar::{Copies, Similar};

use tumble_base::error::Result;
use tumble_engine::event::Event;
use tumble_engine::problem::Problem;
use tumble_engine::run::unjudged;
use tumble_engine::verdict::Verdict;

use self::intake::Class;
use self::judging::Judging;
use self::planning::{GradedProblem, PlannedCell};
use self::progress::ProgressTracker;

pub fn grade<'a>(request: &GradeRequest<'a>) -> Result<ClassResults<'a>> {
    let GradeRequest {
        database, class, ..
    } = *request;
    let graded_problems = GradedProblem::all(request)?;
    let outdated = database.outdated()?;
    if let Some(outdated) = &outdated {
        let reason = outdated.reason();
        (request.events)(Event::Warning(&format!(
            "judging everything again, because {reason}"
        )));
    }
    let mut warnings = warnings(class, &graded_problems);
    for graded in &graded_problems {
        if let Some(warning) = checker_warning::of(graded.runner) {
            warnings.push(format!("{}: {warning}", graded.name));
            (request.events)(Event::Warning(&warnings[warnings.len() - 1]));
        }
    }
    if request.rejudges {
        database.begin_rejudging()?;
    }
    let (planned_cells, jobs) = planning::plan(request, &graded_problems)?;
    let progress = ProgressTracker::start(&jobs, request.events);
    let judging = Judging {
        request,
        graded_problems: &graded_problems,
        progress: &progress,
    };
    let judged = scheduling::judge_all(&judging, &jobs)?;

    let cell = |planned: PlannedCell| match planned {
        PlannedCell::Empty(verdict, missing) => ResultCell {
            verdict,
            score: (verdict == Verdict::Missing).then_some(0.0),
            note: Some(missing.reason),
            why_unjudged: missing.for_student,
            has_other_version: false,
            path: None,
            sent: None,
        },
        PlannedCell::Filled {
            job,
            sent,
            path,
            note,
        } => {
            let judge_error =
                judged[job]
                    .judge_error
                    .as_ref()
                    .map(|judge_error| match &sent.renaming {
                        Some(renaming) => renaming.undo_in(judge_error),
                        None => judge_error.clone(),
                    });
            ResultCell {
                verdict: judged[job].verdict,
                score: judged[job].score,
                note: judge_error.or(note),
                path: Some(path),
                why_unjudged: None,
                has_other_version: sent.has_other_version,
                sent: Some((sent, jobs[job].program_key.clone())),
            }
        }
    };
    let row = |(at, (contestant, planned_cells)): (_, (_, Vec<PlannedCell>))| {
        let cells = Vec::from_iter(planned_cells.into_iter().map(cell));
        let scores = Vec::from_iter(cells.iter().map(|cell| cell.score));
        ResultRow {
            contestant,
            grade: request.policy.grade(at, contestant, &scores),
            cells,
        }
    };
    let column = |graded: &GradedProblem<'a>| {
        let (name, problem) = (graded.name, graded.runner.problem);
        ResultColumn {
            name,
            problem,
            max_score: max_score(problem),
        }
    };
    let mut grading = ClassResults {
        problems: graded_problems.iter().map(column).collect(),
        rows: class
            .contestants
            .iter()
            .zip(planned_cells)
            .enumerate()
            .map(row)
            .collect(),
        roster_columns: &class.columns,
        changes: None,
        outdated,
        tests_run: progress.tests_run.load(Relaxed),
        warnings,
        copies: Copies::default(),
        policy: request.policy,
        class,
        database,
    };
    grading.warnings.extend(report::upload_warnings(&grading));
    (request.events)(Event::Progress(&|| "comparing the programs".into()));
    let mut copies = Copies::default();
    for (problem, starter) in request.starters.iter().enumerate() {
        request.runners[0].cancel().check()?;
        copies::add(
            &mut copies,
            &grading,
            problem,
            starter,
            request.chooser.languages,
        )?;
    }
    grading.copies = copies;
    let before = database.grades()?;
    grading.changes = (!before.is_empty()).then(|| changes::between(before, grading.grades()));
    Ok(grading)
}

/// The score is infinite if it has no upper bound.
pub fn max_score(problem: &Problem) -> f64 {
    unjudged(problem, Verdict::Missing, String::new())
        .score
        .most
}

fn warnings(class: &Class, graded_problems: &[GradedProblem]) -> Vec<String> {
    let of_problems = graded_problems.iter().flat_map(|graded| {
        let problem = graded.runner.problem;
        let unchecked = problem
            .report
            .unchecked
            .iter()
            .map(|feature| format!("not checked: {feature}"));
        let all = problem.report.warnings.iter().cloned().chain(unchecked);
        all.map(|warning| format!("{}: {warning}", graded.name))
    });
    class.warnings.iter().cloned().chain(of_problems).collect()
}
