//! Grades a class: matches its files to problems, and judges what the ledger does not know yet.

mod changes;
mod clock;
mod counterexample;
mod excerpt;
mod exhibit;
pub mod intake;
mod judging;
mod ledger;
mod planning;
mod scheduling;

use std::sync::atomic::Ordering::Relaxed;

use serde_json::Value;

pub use changes::{Change, Standing};
pub use exhibit::Exhibit;
pub use ledger::{LEDGER_FILE, Ledger};

use self::clock::Clock;
use self::intake::{Chooser, Class, Contestant};
use self::judging::Judging;
use self::ledger::Topic;
use self::planning::{Paper, Slot};
use crate::bench::Bench;
use crate::error::{Error, Result};
use crate::event::{Events, Submission};
use crate::problem::Problem;
use crate::run::unjudged;
use crate::verdict::Verdict;

/// A submission as `results.json` gives it. The ledger keeps that, so that memory need not.
pub type Describe = fn(&Problem, &Submission) -> Value;

pub struct Order<'a> {
    /// One for each of the chooser's problems, and at least one.
    pub benches: &'a [Bench<'a>],
    pub chooser: &'a Chooser<'a>,
    pub class: &'a Class,
    pub ledger: &'a Ledger,
    pub events: Events<'a>,
    pub describe: Describe,
    pub rejudges: bool,
    pub seeks_counterexamples: bool,
}

pub struct Grading<'a> {
    pub problems: Vec<Column<'a>>,
    pub rows: Vec<Row<'a>>,
    /// The headings of the contestants' cells from the roster.
    pub roster_columns: &'a [String],
    /// Since the last grading that finished; None if this is the first.
    pub changes: Option<Vec<Change>>,
    pub tests_run: u64,
    ledger: &'a Ledger,
}

pub struct Column<'a> {
    pub name: &'a str,
    pub problem: &'a Problem,
    /// May be infinite.
    pub most: f64,
    /// The entries of a missing submission and of one that the judge failed on.
    blanks: [Value; 2],
}

pub struct Row<'a> {
    pub contestant: &'a Contestant,
    pub cells: Vec<Cell>,
}

/// One contestant's result on one problem.
pub struct Cell {
    pub verdict: Verdict,
    /// None if the judge failed.
    pub score: Option<f64>,
    /// Why it is missing or was not judged, or a remark on the choice of file.
    pub note: Option<String>,
    pub path: Option<String>,
    /// The ledger's keys for its text and its program.
    keys: Option<(String, String)>,
}

/// What the ledger keeps of a judged program.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Record {
    pub entry: Value,
    /// The compiler's, if it succeeded.
    pub warnings: Option<String>,
    /// Of the first test that failed, whose place among the tests is given.
    pub failure: Option<(usize, Exhibit)>,
    pub counterexample: Option<Exhibit>,
}

pub fn grade<'a>(order: &Order<'a>) -> Result<Grading<'a>> {
    let Order { ledger, class, .. } = *order;
    let papers = Paper::all(order)?;
    if order.rejudges {
        ledger.begin_rejudging()?;
    }
    let (slots, jobs) = planning::plan(order, &papers)?;
    let clock = Clock::start(&jobs, order.events);
    let judging = Judging {
        order,
        papers: &papers,
        clock: &clock,
    };
    let judged = scheduling::judge_all(&judging, &jobs)?;

    let cell = |slot: Slot| match slot {
        Slot::Empty(verdict, reason) => Cell {
            verdict,
            score: (verdict == Verdict::Missing).then_some(0.0),
            note: Some(reason),
            path: None,
            keys: None,
        },
        Slot::Filled { job, path, note } => Cell {
            verdict: judged[job].verdict,
            score: judged[job].score,
            note: judged[job].trouble.clone().or(note),
            path: Some(path),
            keys: Some((jobs[job].text.clone(), jobs[job].program.clone())),
        },
    };
    let row = |(contestant, slots): (_, Vec<Slot>)| Row {
        contestant,
        cells: slots.into_iter().map(cell).collect(),
    };
    let column = |paper: &Paper<'a>| {
        let (name, problem) = (paper.name, paper.bench.problem);
        let blanks = [Verdict::Missing, Verdict::JudgeError];
        let blanks = blanks.map(|verdict| unjudged(problem, verdict, String::new()));
        Column {
            name,
            problem,
            most: blanks[0].score.most,
            blanks: blanks.map(|blank| (order.describe)(problem, &blank)),
        }
    };
    let mut grading = Grading {
        problems: papers.iter().map(column).collect(),
        rows: class.contestants.iter().zip(slots).map(row).collect(),
        roster_columns: &class.columns,
        changes: None,
        tests_run: clock.tests_run.load(Relaxed),
        ledger,
    };
    let before = ledger.standings()?;
    grading.changes = (!before.is_empty()).then(|| changes::between(before, grading.standings()));
    Ok(grading)
}

impl Cell {
    /// JE wherever the judge failed, even if the program had failed an earlier test by itself.
    pub fn shown_verdict(&self) -> Verdict {
        self.score.map_or(Verdict::JudgeError, |_| self.verdict)
    }
}

impl Row<'_> {
    /// None while the judge has failed on any problem, so that it cannot pass for a low grade.
    pub fn total(&self) -> Option<f64> {
        self.cells.iter().map(|cell| cell.score).sum()
    }
}

impl Grading<'_> {
    pub fn cells(&self) -> impl Iterator<Item = (&Row<'_>, &Column<'_>, &Cell)> {
        self.rows.iter().flat_map(|row| {
            (self.problems.iter().zip(&row.cells)).map(move |(column, cell)| (row, column, cell))
        })
    }

    pub fn has_judge_error(&self) -> bool {
        self.rows.iter().any(|row| row.total().is_none())
    }

    pub fn record(&self, column: &Column, cell: &Cell) -> Result<Record> {
        if let Some((_, program)) = &cell.keys {
            let record = self.ledger.finding(program, Topic::Record(column.name))?;
            let lost = || {
                Error::Judge(format!(
                    "{LEDGER_FILE} was changed while grading; grade again"
                ))
            };
            return record.ok_or_else(lost);
        }
        let mut entry = column.blanks[usize::from(cell.score.is_none())].clone();
        entry["message"] = cell.note.clone().into();
        Ok(Record {
            entry,
            warnings: None,
            failure: None,
            counterexample: None,
        })
    }

    /// Each file's name and text.
    pub fn sources(&self, cell: &Cell) -> Result<Vec<(String, Vec<u8>)>> {
        (cell.keys.as_ref()).map_or(Ok(Vec::new()), |(text, _)| self.ledger.sources(text))
    }

    /// Call it once the results have been reported. The next grading lists what differs from them.
    pub fn conclude(&self) -> Result<()> {
        self.ledger.conclude(&self.standings())
    }

    fn standings(&self) -> Vec<Standing> {
        let standing = |(row, column, cell): (&Row, &Column, &Cell)| Standing {
            contestant_id: row.contestant.id.clone(),
            contestant: row.contestant.name.clone(),
            problem: column.name.to_owned(),
            verdict: cell.shown_verdict(),
            score: cell.score.map(crate::score::rounded),
        };
        self.cells().map(standing).collect()
    }
}
