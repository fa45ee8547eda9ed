//! Loads whatever `--problem` names into one [`Problem`].

pub mod manifest;
mod native;
mod pairs;
mod tree;

use std::path::{Path, PathBuf};

use tumble_problems::BUNDLED;

pub use native::SETTINGS_FILE;

use self::tree::Tree;
use crate::error::{Error, Result, suggestion};
use crate::problem::{Problem, Test};
use crate::text::escape_path;

/// Where `gen` writes, within a problem's folder or the current one.
pub const TESTCASES: &str = "testcases";

/// Judging these as plain tests would ignore their checkers and limits, and so give wrong verdicts.
const UNSUPPORTED: [(&str, &str); 2] = [("problem.yaml", "ICPC"), ("problem.xml", "Polygon")];

/// A bundled name counts before a folder of that name, which can be written `./NAME`.
pub fn load(name: &Path) -> Result<Problem> {
    let (mut problem, tree) = open(name)?;
    if problem.folder.is_none() {
        native::load(&mut problem, &tree)?;
        add_saved_tests(&mut problem)?;
    } else if tree.get(SETTINGS_FILE).is_some() {
        let claimed = native::load(&mut problem, &tree)?;
        native::add_stored_tests(&mut problem, &tree, &claimed)?;
    } else {
        add_plain_tests(&mut problem, &tree)?;
    }
    Ok(problem)
}

/// Without the loose and written test files, for commands that a half-finished one must not stop.
pub fn load_recipes(name: &Path) -> Result<Problem> {
    let id = name.to_string_lossy();
    if name.is_dir() && !BUNDLED.contains(&&*id) && !name.join(SETTINGS_FILE).exists() {
        return Ok(Problem::new(id.into(), Some(name.to_owned())));
    }
    let (mut problem, tree) = open(name)?;
    native::load(&mut problem, &tree)?;
    Ok(problem)
}

fn open(name: &Path) -> Result<(Problem, Tree)> {
    let id = name.to_string_lossy().into_owned();
    let (mut problem, tree) = match tumble_problems::bundled_files(&id) {
        Some(files) => (Problem::new(id, None), Tree::of_bundled(files)),
        None => (Problem::new(id, Some(name.to_owned())), list_folder(name)?),
    };
    problem.statement = tree.get("statement.md").cloned();
    if tree.get(SETTINGS_FILE).is_none() {
        refuse_other_formats(&problem, &tree)?;
    }
    Ok((problem, tree))
}

fn list_folder(name: &Path) -> Result<Tree> {
    let shown = escape_path(name);
    if !name.is_dir() {
        return Err(Error::Usage(match name.exists() {
            true => format!(
                "{shown} is a file; -p takes a folder (unpack a zip first) or a bundled name"
            ),
            false => format!(
                "there is no folder or bundled problem {shown}; the bundled ones are {}{}",
                BUNDLED.join(" and "),
                suggestion(&shown, BUNDLED)
            ),
        }));
    }
    Tree::of_folder(name)
}

fn refuse_other_formats(problem: &Problem, tree: &Tree) -> Result<()> {
    if let Some((file, format)) = UNSUPPORTED
        .iter()
        .find(|(file, _)| tree.get(file).is_some())
    {
        return Err(Error::Usage(format!(
            "{} holds {file}, and this version cannot read {format} packages; to judge its tests \
             with a built-in checker, point -p at the folder that holds them",
            problem.place()
        )));
    }
    Ok(())
}

/// A folder with a `problem.toml` is another problem, and its tests are not this one's.
fn add_plain_tests(problem: &mut Problem, tree: &Tree) -> Result<()> {
    let marks = [SETTINGS_FILE, manifest::FILE];
    let marked = tree
        .names()
        .flat_map(|name| marks.map(|mark| name.strip_suffix(mark)))
        .flatten();
    // What `gen` wrote for a bundled problem is that problem's too.
    let is_other = |folder: &&str| match tree.get(&format!("{folder}{SETTINGS_FILE}")) {
        Some(_) => folder.ends_with('/'),
        None => BUNDLED
            .iter()
            .any(|name| folder.ends_with(&format!("{name}/"))),
    };
    let inner: Vec<&str> = marked.filter(is_other).collect();
    let is_own = |file: &str| !inner.iter().any(|folder| file.starts_with(folder));
    problem.tests = pairs::find(tree, is_own, &mut problem.remarks)?;
    match inner.first() {
        Some(folder) if problem.tests.is_empty() => Err(Error::Usage(format!(
            "{} holds whole problems, such as {folder}; choose one with -p",
            problem.place()
        ))),
        Some(folder) => {
            problem.remarks.push(format!(
                "{} is a problem of its own, so its tests are left out",
                tree.place(folder)
            ));
            Ok(())
        }
        None => Ok(()),
    }
}

/// Where the problem's generated tests are written.
pub fn testcases_folder(problem: &Problem) -> PathBuf {
    match &problem.folder {
        Some(folder) => folder.join(TESTCASES),
        None => Path::new(TESTCASES).join(&problem.id),
    }
}

/// A bundled problem has no folder to keep a user's own tests in, so they go beside `gen`'s.
fn add_saved_tests(problem: &mut Problem) -> Result<()> {
    let folder = testcases_folder(problem);
    if !folder.is_dir() {
        return Ok(());
    }
    let generated = manifest::read(&folder)?.unwrap_or_default();
    let tree = Tree::of_folder(&folder)?;
    let is_saved = |file: &str| !generated.files.contains_key(file);
    let mut saved = pairs::find(&tree, is_saved, &mut problem.remarks)?;
    let is_bundled = |saved: &Test| problem.tests.iter().any(|test| test.name == saved.name);
    saved.retain(|test| !is_bundled(test));
    if !saved.is_empty() {
        let (count, folder) = (
            crate::units::count(saved.len(), "test"),
            escape_path(folder),
        );
        problem
            .remarks
            .push(format!("also using {count} of your own from {folder}"));
    }
    problem.tests.extend(saved);
    Ok(())
}
