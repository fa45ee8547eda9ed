//! Loads a plain folder, which has pairs of test files and no settings.

use tumble_base::error::{Error, Result};
use tumble_engine::problem::Problem;

use super::tree::Tree;
use super::{multiple_problems, other_judges, pairs};

pub fn add_tests(problem: &mut Problem, tree: &Tree) -> Result<()> {
    let inner = multiple_problems::inner_problems(tree);
    let is_own = |file: &str| !inner.iter().any(|folder| file.starts_with(folder));
    let tests = pairs::find(tree, is_own, problem)?;
    problem.tests.extend(tests);
    if let Some(folder) = inner.first().filter(|_| problem.require_tests().is_err()) {
        return Err(Error::Usage(format!(
            "{} holds whole problems, such as {folder}; choose one with -p",
            problem.place()
        )));
    }
    multiple_problems::note_left_out(problem, tree, &inner);
    multiple_problems::check(problem, tree)?;
    other_judges::note_unused(problem, tree);
    Ok(())
}
