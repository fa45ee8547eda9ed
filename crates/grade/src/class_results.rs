//! The results of a grading, from which every report is made.

use tumble_base::error::{Context, Result};
use tumble_engine::problem::Problem;
use tumble_engine::program::for_compile_error;
use tumble_engine::run::unjudged;
use tumble_engine::verdict::Verdict;

use crate::changes::{Change, Grade};
use crate::database::ResultsDb;
use crate::intake::{Class, Contestant};
use crate::planning::StoredSources;
use crate::policy::{FinalGrade, Policy};
use crate::record::SubmissionRecord;
use crate::revision::Outdated;
use crate::similar::Copies;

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
    pub(crate) class: &'a Class,
    pub(crate) database: &'a ResultsDb,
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
    /// Another file, which was not judged, may be the program that was meant.
    pub has_other_version: bool,
    /// The string is the program's key in the database.
    pub(crate) sent: Option<(StoredSources, String)>,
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

    pub(crate) fn record(
        &self,
        column: &ResultColumn,
        cell: &ResultCell,
    ) -> Result<SubmissionRecord> {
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
    pub(crate) fn sources(&self, cell: &ResultCell) -> Result<Vec<(String, Vec<u8>)>> {
        (cell.sent.as_ref()).map_or(Ok(Vec::new()), |(sent, _)| {
            self.database.sources(&sent.sources_key)
        })
    }

    /// Stores the grades, which the next grading compares its own with. Call it only after the
    /// reports have been written.
    pub fn conclude(&self) -> Result<()> {
        self.database.conclude(&self.grades())
    }

    pub(crate) fn grades(&self) -> Vec<Grade> {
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
