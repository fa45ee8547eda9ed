//! Folders that hold nothing but pairs of test files.

use tumble_problems::BUNDLED;

use super::tree::Tree;
use super::{MARKS, manifest, pairs};
use crate::error::{Error, Result};
use crate::problem::Problem;

/// Where Hydro, Luogu, Library Checker and DMOJ keep limits, checkers and subtasks.
const OTHER_JUDGES_SETTINGS: [&str; 5] = [
    "config.yaml",
    "config.yml",
    "testdata/config.yaml",
    "info.toml",
    "init.yml",
];

/// A folder that is a whole problem is another one, and its tests are not this one's.
pub fn add_tests(problem: &mut Problem, tree: &Tree) -> Result<()> {
    let holding = |mark: &'static str| tree.names().filter_map(move |name| name.strip_suffix(mark));
    // What `gen` wrote for a bundled problem is that problem's too.
    let is_bundled = |folder: &&str| {
        BUNDLED
            .iter()
            .any(|name| folder.ends_with(&format!("{name}/")))
    };
    let marked = MARKS
        .into_iter()
        .flat_map(holding)
        .filter(|folder| folder.ends_with('/'));
    let inner: Vec<&str> = marked
        .chain(holding(manifest::FILE).filter(is_bundled))
        .collect();
    let is_own = |file: &str| !inner.iter().any(|folder| file.starts_with(folder));
    problem.tests = pairs::find(tree, is_own, problem)?;
    for file in OTHER_JUDGES_SETTINGS
        .iter()
        .filter(|file| tree.get(file).is_some())
    {
        problem.unchecked.push(format!(
            "{file}: Tumble does not read it, so give its limits and checker as flags"
        ));
    }
    match inner.first() {
        Some(folder) if problem.tests.is_empty() => Err(Error::Usage(format!(
            "{} holds whole problems, such as {folder}; choose one with -p",
            problem.place()
        ))),
        Some(folder) => {
            let folder = tree.place(folder);
            problem.remarks.push(format!(
                "{folder} is a problem of its own, so its tests are left out"
            ));
            Ok(())
        }
        None => Ok(()),
    }
}
