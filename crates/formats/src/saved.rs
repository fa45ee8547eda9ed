//! Loads a user's own tests for a bundled problem, a zip or a package. Such a problem has no folder
//! to keep them in, so they are under `./testcases/NAME/`, beside the tests that `gen` writes.

use std::path::{Path, PathBuf};

use tumble_base::blob::Blob;
use tumble_base::cache::write_atomically;
use tumble_base::error::{Context, Result};
use tumble_base::text::escape_path;
use tumble_base::units::count;
use tumble_engine::problem::{CreditRule, Problem, Test};

use super::testcases::testcases_folder;
use super::tree::Tree;
use super::{manifest, pairs};

/// Returns the folder where failing inputs are saved unless the user chooses another.
pub fn saved_folder(problem: &Problem) -> PathBuf {
    let mut folder = testcases_folder(problem).join("saved");
    folder.extend(&problem.member);
    folder
}

/// Returns the start of a saved failure's file name. Many contests have a problem `a`, so for a
/// package it includes a hash of the title, which tells their failures apart.
pub fn failure_prefix(problem: &Problem) -> String {
    let owner = blake3::hash(problem.title.as_bytes()).to_hex();
    match problem.conventions.is_read_only {
        true => format!("failure-{}-", &owner[..6]),
        false => "failure-".into(),
    }
}

/// Writes one file of a saved test, and returns its path.
pub fn save_file(folder: &Path, name: &str, blob: &Blob) -> Result<PathBuf> {
    let path = folder.join(name);
    write_atomically(&path, |file| blob.write_to(file))
        .or_usage(|| format!("cannot save {}", escape_path(&path)))?;
    Ok(path)
}

/// Adds the user's own tests to a bundled or zipped problem, skipping files that `gen` wrote and
/// those that are `claimed` as tests already.
pub fn add_own_tests(problem: &mut Problem, claimed: &[String]) -> Result<()> {
    let folder = testcases_folder(problem);
    if folder.is_dir() {
        let generated = manifest::read(&folder)?.unwrap_or_default();
        let is_loose = |file: &str| {
            !generated.files.contains_key(file) && !claimed.iter().any(|own| own == file)
        };
        let remark = add(problem, is_loose)?;
        problem.report.remarks.extend(remark);
    }
    Ok(())
}

/// Adds saved failures to a package, which is otherwise judged only on its authors' tests. Returns
/// a remark for the user if there are any.
pub fn add_saved_failures(problem: &mut Problem) -> Result<Option<String>> {
    if !problem.conventions.is_read_only || !saved_folder(problem).is_dir() {
        return Ok(None);
    }
    let (start, first) = (
        format!("saved/{}", failure_prefix(problem)),
        problem.tests.len(),
    );
    let remark = add(problem, |file| file.starts_with(&start))?;
    for test in &mut problem.tests[first..] {
        (test.extras, test.credit_rule) = (problem.usual_extras.clone(), CreditRule::Ignored);
    }
    Ok(remark)
}

fn add(problem: &mut Problem, wanted: impl Fn(&str) -> bool) -> Result<Option<String>> {
    let folder = testcases_folder(problem);
    let tree = Tree::of_folder(&folder, &folder)?;
    problem.report.remarks.extend(tree.check_complete(false)?);
    let mut saved = pairs::find(&tree, wanted, problem)?;
    let is_known = |saved: &Test| problem.tests.iter().any(|test| test.name == saved.name);
    saved.retain(|test| !is_known(test));
    let remark = (!saved.is_empty()).then(|| {
        let (count, folder) = (count(saved.len(), "test"), escape_path(folder));
        format!("also using {count} of your own from {folder}")
    });
    problem.tests.extend(saved);
    Ok(remark)
}
