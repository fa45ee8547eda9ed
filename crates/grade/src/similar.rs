//! The programs that a grading found to be alike.

#[derive(Default)]
pub struct Copies {
    /// The most alike come first.
    pub groups: Vec<Similar>,
    /// These say what was left out, and why.
    pub remarks: Vec<String>,
}

pub struct Similar {
    pub problem: usize,
    /// These are indices of rows.
    pub contestants: Vec<usize>,
    pub share: f64,
    pub(crate) shown: Vec<ShownProgram>,
}

pub(crate) struct ShownProgram {
    pub contestant: usize,
    /// Each line says whether it agrees with the program beside it.
    pub lines: Vec<(String, bool)>,
}
