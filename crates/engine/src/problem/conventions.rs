//! The ways in which formats differ beyond their data. A loader sets these, so that no other code
//! needs to know which format a problem came in. The defaults are those of Tumble's own folders.

#[derive(Clone, Copy, Default)]
pub struct Conventions {
    pub tolerance: Tolerance,
    /// Tumble never writes in the problem's folder. Tests that it makes go in the cache, and saved
    /// failures go in the current folder.
    pub is_read_only: bool,
    /// The stored tests are taken as they are. Their answers are not compared with a reference's,
    /// and a failure on an illegal input is still a verdict.
    pub trusts_tests: bool,
    /// The same test may appear in several groups, even if they give no points.
    pub groups_share_tests: bool,
    /// The format chose the checker's protocol and the meaning of its scores, so these do not carry
    /// over to the user's own checker or to fresh inputs.
    pub dictates_checking: bool,
    pub bare_inputs: BareInputs,
}

/// What becomes of an input file that has no answer file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BareInputs {
    #[default]
    Refused,
    /// It is a test too, and a reference is to answer it.
    Tests,
    /// It goes in the problem's list of unanswered inputs.
    Apart,
}

/// Which differences are excused when a stored input is legal only after cleaning.
#[derive(Clone, Copy, Default)]
pub enum Tolerance {
    /// The format's own judges give the file to programs as it is.
    None,
    /// The format writes CRLF for Windows, and means LF.
    Crlf,
    /// Tumble is the format's own judge, and cleans every input before use.
    #[default]
    Cleaning,
}

impl Conventions {
    /// Returns the conventions of a package that was made for another judge.
    pub fn of_package(tolerance: Tolerance) -> Self {
        Self {
            tolerance,
            is_read_only: true,
            trusts_tests: true,
            groups_share_tests: true,
            dictates_checking: true,
            bare_inputs: BareInputs::Refused,
        }
    }
}
