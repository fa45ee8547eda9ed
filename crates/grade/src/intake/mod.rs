//! Works out who sent which program for which problem.
//!
//! The *download* is the folder or zip that holds the whole class's submissions. `download` finds
//! the senders in it, `enrolling` matches them to the roster, and `choosing` picks each
//! contestant's program for each problem.

mod assembling;
mod choosing;
mod contestant;
mod download;
mod enrolling;
mod files;
mod groups;
mod labels;
mod listing;
mod matched_files;
mod matching;
mod no_program;
mod notebook;
mod own_names;
mod people;
mod problem_names;
mod rooms;
mod roster;
mod source;
mod spelling;

use std::path::Path;

pub use assembling::SourceBundle;
pub use choosing::{ProgramChoice, ProgramChooser};
pub(crate) use contestant::ChosenFile;
pub use contestant::Contestant;
pub(crate) use listing::listed;
pub use no_program::NoProgram;
pub(crate) use problem_names::problem_name;
pub use problem_names::{FilePattern, ProblemMatcher};
pub use roster::Roster;
pub(crate) use roster::sheet::{Gradebook, GradebookColumn, Sheet, Target, Worksheet};
pub(crate) use roster::times::{WrittenTime, parse as parse_time};
pub(crate) use spelling::{exact_key, fold, words};

use tumble_base::archive::Unpacked;
use tumble_base::cache::Cache;
use tumble_base::error::Result;

/// Everyone who gets a row in the results.
pub struct Class {
    pub contestants: Vec<Contestant>,
    /// These are the headings of the roster columns that are copied to the results.
    pub columns: Vec<String>,
    /// These tell the teacher what was guessed or skipped in the download and the roster.
    pub warnings: Vec<String>,
    /// This is one person's hand-in, not a download of a class.
    pub is_single: bool,
    pub(crate) sheet: Sheet,
    unpacked: Vec<Unpacked>,
}

impl Class {
    /// `others` are paths to ignore if they lie among the submissions, such as the output folder.
    pub fn read(
        submissions: &Path,
        roster: Option<Roster>,
        others: &[&Path],
        chooser: &ProgramChooser,
        cache: &Cache,
    ) -> Result<Self> {
        let people = people::RosterIndex::of(roster.as_ref());
        let download = download::find(submissions, others, chooser, &people, cache)?;
        let mut warnings = roster.as_ref().map_or(Vec::new(), |r| r.warnings.clone());
        warnings.extend(download.warnings);
        let contestants = enrolling::enrol(download.senders, &people, &mut warnings);
        let (columns, sheet) = roster
            .map(|roster| (roster.headings, roster.sheet))
            .unwrap_or_default();
        let class = Self {
            contestants,
            columns,
            sheet,
            is_single: false,
            warnings,
            unpacked: download.unpacked,
        };
        class.require_intact()?;
        Ok(class)
    }

    /// Reads a folder, archive or file as the work of one contestant.
    pub fn of_one(hand_in: &Path, others: &[&Path], chooser: &ProgramChooser) -> Result<Self> {
        let (sender, people) = (
            download::one_sender(hand_in, others, chooser)?,
            Default::default(),
        );
        let mut warnings = Vec::new();
        Ok(Self {
            contestants: enrolling::enrol(vec![sender], &people, &mut warnings),
            columns: Vec::new(),
            warnings,
            is_single: true,
            sheet: Sheet::default(),
            unpacked: Vec::new(),
        })
    }

    /// Fails if an unpacked file has gone from the cache, since it would look as if it was never
    /// sent. This checks the whole download, so call it once, after choosing all programs.
    pub fn require_intact(&self) -> Result<()> {
        self.unpacked.iter().try_for_each(Unpacked::require_intact)
    }
}
