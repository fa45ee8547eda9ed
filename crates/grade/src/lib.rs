//! Grades a class: matches its files to problems, and judges whatever has no stored result yet.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

mod changes;
mod copies;
mod counterexample;
mod database;
mod excerpt;
mod failure_view;
pub mod intake;
mod judging;
mod planning;
mod policy;
mod progress;
mod record;
mod renaming;
pub mod report;
mod request;
mod revision;
mod scheduling;
mod schema;

use std::sync::atomic::Ordering::Relaxed;

pub use changes::{Change, Grade};
pub use copies::{Copies, Similar};
pub use database::ResultsDb;
pub use policy::{Assignment, FinalGrade, Policy};
pub use request::GradeRequest;
pub use revision::Outdated;

use tumble_base::error::{Context, Result};
use tumble_engine::event::Event;
use tumble_engine::problem::Problem;
use tumble_engine::program::for_compile_error;
use tumble_engine::run::unjudged;
use tumble_engine::verdict::Verdict;

use self::intake::{Class, Contestant};
use self::judging::Judging;
use self::planning::{GradedProblem, PlannedCell, StoredSources};
use self::progress::ProgressTracker;
use self::record::SubmissionRecord;

pub struct ClassResults<'a> {
    pub problems: Vec<ResultColumn<'a>>,
    pub rows: Vec<ResultRow<'a>>,
    /// These are the headings of the roster columns that are copied to the results.
    pub roster_columns: &'a [String],
    /// These grades differ from the last finished grading. It is `None` if there was none.
    pub changes: Option<Vec<Change>>,
    /// These stored results were judged again, because an earlier revision produced them.
    pub outdated: Option<Outdated>,
    pub tests_run: u64,
    /// Each warning is a reason to doubt the grades, and concerns the class or a problem.
    pub warnings: Vec<String>,
    pub copies: Copies,
    pub policy: &'a Policy,
    class: &'a Class,
    database: &'a ResultsDb,
}

pub struct ResultColumn<'a> {
    pub name: &'a str,
    pub problem: &'a Problem,
    /// This is infinite if the problem's score has no upper bound.
    pub max_score: f64,
}

pub struct ResultRow<'a> {
    pub contestant: &'a Contestant,
    pub cells: Vec<ResultCell>,
    pub grade: FinalGrade,
}

/// One contestant's result on one problem.
pub struct ResultCell {
    pub verdict: Verdict,
    /// The score is `None` if the judge failed.
    pub score: Option<f64>,
    /// The note says why nothing was judged, or remarks on the choice of file.
    pub note: Option<String>,
    pub path: Option<String>,
    /// If work was sent that could not be judged, this tells the student why.
    pub why_unjudged: Option<String>,
    /// The string is the program's key in the database.
    sent: Option<(StoredSources, String)>,
}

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
        warnings: warnings(class, &graded_problems),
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
        copies.add(&grading, problem, starter, request.chooser.languages)?;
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

impl ResultCell {
    /// Returns JE whenever the judge failed, even if the program had already failed an earlier
    /// test.
    pub fn shown_verdict(&self) -> Verdict {
        self.score.map_or(Verdict::JudgeError, |_| self.verdict)
    }
}

impl ResultRow<'_> {
    /// Returns `None` if the judge failed on any problem, since a partial sum would look like a low
    /// grade.
    pub fn total(&self) -> Option<f64> {
        self.cells.iter().map(|cell| cell.score).sum()
    }
}

impl ClassResults<'_> {
    pub fn cells(&self) -> impl Iterator<Item = (&ResultRow<'_>, &ResultColumn<'_>, &ResultCell)> {
        self.rows.iter().flat_map(|row| {
            (self.problems.iter().zip(&row.cells)).map(move |(column, cell)| (row, column, cell))
        })
    }

    pub fn has_judge_error(&self) -> bool {
        self.rows.iter().any(|row| row.total().is_none())
    }

    fn record(&self, column: &ResultColumn, cell: &ResultCell) -> Result<SubmissionRecord> {
        let Some((sent, program)) = &cell.sent else {
            let note = cell.note.clone().unwrap_or_default();
            return Ok(SubmissionRecord {
                submission: unjudged(column.problem, cell.verdict, note),
                warnings: None,
                failure: None,
                counterexample: None,
            });
        };
        let mut text = self.database.record(column.name, program)?;
        if let Some(renaming) = &sent.renaming {
            text = renaming.undo_in_json(&text);
        }
        let mut record: SubmissionRecord =
            serde_json::from_str(&text).or_judge(|| "cannot read a result")?;
        let submission = &mut record.submission;
        if submission.verdict == Verdict::CompileError {
            submission.hint =
                for_compile_error(submission.message.as_bytes(), None).map(|hint| hint.text);
        }
        Ok(record)
    }

    /// Returns the name and text of each source file.
    fn sources(&self, cell: &ResultCell) -> Result<Vec<(String, Vec<u8>)>> {
        (cell.sent.as_ref()).map_or(Ok(Vec::new()), |(sent, _)| {
            self.database.sources(&sent.sources_key)
        })
    }

    /// Stores the grades, which the next grading compares its own with. Call it only after the
    /// reports have been written.
    pub fn conclude(&self) -> Result<()> {
        self.database.conclude(&self.grades())
    }

    fn grades(&self) -> Vec<Grade> {
        let grade = |(row, column, cell): (&ResultRow, &ResultColumn, &ResultCell)| Grade {
            contestant_id: row.contestant.id.clone(),
            contestant: row.contestant.name.clone(),
            problem: column.name.to_owned(),
            verdict: cell.shown_verdict(),
            score: cell.score.map(tumble_engine::results::rounded),
        };
        self.cells().map(grade).collect()
    }
}
