//! From a download as it arrives to who sent which program for which problem.

mod assembling;
mod choosing;
mod claims;
mod enrolling;
mod files;
mod folding;
mod naming;
mod roster;
mod senders;
mod source;

use std::path::{Path, PathBuf};

pub use assembling::Work;
pub use choosing::{Choice, Chooser};
pub use claims::{Pattern, Target};
pub use roster::Roster;

use crate::archive::Unpacked;
use crate::error::Result;
use crate::store::Store;

/// Everyone who gets a row.
pub struct Class {
    pub contestants: Vec<Contestant>,
    /// The headings of the roster's columns that reach the results.
    pub columns: Vec<String>,
    /// What the teacher should know about how it was read.
    pub warnings: Vec<String>,
    _unpacked: Vec<Unpacked>,
}

#[derive(Default)]
pub struct Contestant {
    pub name: String,
    /// Distinct within the class.
    pub id: String,
    /// Under [`Class::columns`]; none for someone who is not on the roster.
    pub cells: Vec<String>,
    pub notes: Vec<String>,
    handed_in: Vec<Item>,
}

/// A file, folder or zip at the top of the download.
#[derive(Clone)]
struct Item {
    path: PathBuf,
    /// Its place in the download, for messages.
    shown: String,
    /// The contestant's own name for it; empty for a folder or zip that only holds their work.
    own_name: String,
}

impl Contestant {
    pub fn sent_nothing(&self) -> bool {
        self.handed_in.is_empty()
    }
}

impl Class {
    /// `others` are folders that hold no submissions, even if they lie among them.
    pub fn read(
        submissions: &Path,
        roster: Option<Roster>,
        others: &[&Path],
        chooser: &Chooser,
        store: &Store,
    ) -> Result<Self> {
        let found = senders::find(submissions, others, chooser, store)?;
        let mut warnings = found.warnings;
        let contestants = enrolling::enrol(found.senders, roster.as_ref(), &mut warnings);
        Ok(Self {
            contestants,
            columns: roster.map(|roster| roster.headings).unwrap_or_default(),
            warnings,
            _unpacked: found.unpacked,
        })
    }
}

/// The first few, as a message names them.
fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 5;
    let shown = |name: &str| crate::text::clip(&crate::text::escape(name), 80);
    let mut names = names.into_iter().map(|name| shown(name.as_ref()));
    let first = names.by_ref().take(MOST).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
