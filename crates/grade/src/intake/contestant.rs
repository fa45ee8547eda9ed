//! A person or team that gets a row in the results, and what they uploaded.

use std::path::PathBuf;

#[derive(Default)]
pub struct Contestant {
    pub name: String,
    /// The id is unique within the class.
    pub id: String,
    /// These are the cells under [`super::Class::columns`]. Someone who is not on the roster has
    /// none.
    pub cells: Vec<String>,
    pub notes: Vec<String>,
    /// This is their whole row of the roster, which is empty if they are not on it.
    pub(crate) row: Vec<String>,
    /// This is the roster's cell that says when they handed in.
    pub(crate) submitted: Option<String>,
    /// If the course system calls their work late, this is the note that says so.
    pub(crate) late_mark: Option<String>,
    /// The course system says that they have more time.
    pub(crate) has_extension: bool,
    /// This says why their work may be in another row, or may be someone else's.
    pub(crate) doubt: Option<String>,
    pub(crate) chosen: Vec<ChosenFile>,
    pub(super) uploads: Vec<Upload>,
}

/// A file that the teacher has picked as a contestant's program.
pub(crate) struct ChosenFile {
    pub problem: usize,
    pub name: String,
    /// This is the line of the assignment file, as messages show it.
    pub place: String,
}

/// A file, folder or zip at the top of the download.
#[derive(Clone)]
pub(crate) struct Upload {
    pub path: PathBuf,
    /// This is its path as messages show it.
    pub shown: String,
    /// This is the name that the contestant gave it. It is empty for a folder or zip that only
    /// wraps their work.
    pub own_name: String,
    pub is_from_canvas: bool,
}

impl Contestant {
    pub fn sent_nothing(&self) -> bool {
        self.uploads.is_empty()
    }

    /// The assignment's own deadline replaces the course system's.
    pub(crate) fn forget_late_mark(&mut self) {
        let mark = self.late_mark.take();
        self.notes.retain(|note| Some(note) != mark.as_ref());
    }
}
