//! Compares an output with its answer, in the way that the checker's mode calls for.

use std::io;

use tumble_base::blob::Blob;

use super::{Checker, Difference, Mode, icpc, numbers, scan};

impl Checker {
    pub fn compare(self, answer: &Blob, output: &Blob) -> io::Result<Option<Difference>> {
        match self.mode {
            Mode::Icpc(flags) => icpc::first_difference(flags, self.ignore_case, answer, output),
            Mode::Numbers(error) => numbers::first_difference(self, error, answer, output),
            _ => scan::compare(self, answer, output),
        }
    }
}
