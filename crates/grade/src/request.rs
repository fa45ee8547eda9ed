//! What to grade, and with which options.

use std::path::PathBuf;

use tumble_engine::event::Events;
use tumble_engine::runner::ProblemRunner;

use super::database::ResultsDb;
use super::intake::{Class, ProgramChooser};
use super::policy::Policy;

pub struct GradeRequest<'a> {
    /// There must be one runner for each of the chooser's problems, and at least one.
    pub runners: &'a [ProblemRunner<'a>],
    pub chooser: &'a ProgramChooser<'a>,
    pub class: &'a Class,
    pub policy: &'a Policy,
    /// For each problem, these are the files and folders of code that the class was given.
    pub starters: &'a [Vec<PathBuf>],
    pub database: &'a ResultsDb,
    pub events: Events<'a>,
    pub rejudges: bool,
    pub seeks_counterexamples: bool,
}
