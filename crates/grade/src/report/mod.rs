//! The files that a grading leaves in its output folder.

mod attention;
mod html;
mod junit;
mod names;
mod output;
mod results;
mod scoreboard;
mod spreadsheet;
mod statistics;
mod submission_view;
mod templates;
mod upload;
mod wording;

pub use attention::{Attention, absent, attention};
pub use output::Reports;
pub use results::matching;
pub use upload::warnings as upload_warnings;
pub use wording::{grade_in_words, notes, percent, points};

use tumble_base::error::Result;

use self::output::{RESULTS_FILE, remove_temporary_files};

impl Reports<'_> {
    /// Returns the names of the files for a course system, within the output folder.
    pub fn write(&self) -> Result<Vec<&'static str>> {
        remove_temporary_files(self.folder);
        upload::remove(self);
        let names = names::of_pages(&self.grading.rows);
        self.file("results.csv", |file| spreadsheet::write(self.grading, file))?;
        self.file(RESULTS_FILE, |file| results::write(self, &names, file))?;
        self.file("junit.xml", |file| junit::write(self.grading, file))?;
        html::write(self, &names)?;
        upload::write(self, &names)
    }
}
