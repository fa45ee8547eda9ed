//! Loads whatever `--problem` names into one [`Problem`].
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

mod contest;
mod editors;
pub mod flags;
mod for_source;
pub mod hardened;
mod icpc;
mod listing;
pub mod manifest;
mod markers;
mod multiple_problems;
mod native;
mod other_judges;
mod pairs;
mod picking;
mod plain;
mod polygon;
mod problem_set;
mod reference;
mod saved;
mod testcases;
mod tree;

use std::path::{Path, PathBuf};

use tumble_problems::BUNDLED;

pub use markers::{CONTEST_FILE, EXPORT_MARK, SETTINGS_FILE, has_marker_file};
pub use picking::pick_tests;
pub use problem_set::ProblemSet;
pub use reference::choose_reference;
pub use saved::{add_saved_failures, failure_prefix, save_file, saved_folder};
pub use testcases::{TESTCASES, require_room_for_tests, testcases_folder};

use tumble_base::archive;
use tumble_base::cache::Cache;
use tumble_base::error::{Error, Result, suggestion};
use tumble_base::text::escape_path;
use tumble_engine::problem::{BareInputs, Conventions, Helper, Problem, Tolerance};

use self::for_source::Folder;
use self::markers::{DOMJUDGE_FILE, ICPC_FILE, MARKER_FILES, POLYGON_FILE};
use self::tree::Tree;

#[derive(Debug, PartialEq, Eq)]
enum Format {
    Native,
    Icpc,
    Polygon,
    Plain,
}

/// Opens the cache, which only a zip needs.
pub type OpenCache<'a> = &'a dyn Fn() -> Result<Cache>;

/// Loads a bundled problem, a folder or a zip. A bundled name takes precedence over a folder of the
/// same name, which can be written `./NAME`.
pub fn load(name: &Path, cache: OpenCache) -> Result<Problem> {
    load_interactive(name, None, cache)
}

/// Returns the contest that `name` is, or `None` if it is not one.
pub fn load_contest(name: &Path, cache: OpenCache) -> Result<Option<ProblemSet>> {
    ProblemSet::of(name, || {
        load_inputs(name, cache).is_ok_and(|problem| problem.require_tests().is_ok())
    })
}

/// Like [`load`], but `interactor`, if given, replaces the problem's own.
pub fn load_interactive(
    name: &Path,
    interactor: Option<Helper>,
    cache: OpenCache,
) -> Result<Problem> {
    let (mut problem, tree) = open(name, cache)?;
    problem.parts.interactor = interactor;
    fill(problem, tree)
}

/// Like [`load`], but an input needs no answer file.
pub fn load_inputs(name: &Path, cache: OpenCache) -> Result<Problem> {
    let (mut problem, tree) = open(name, cache)?;
    problem.conventions.bare_inputs = BareInputs::Tests;
    fill(problem, tree)
}

/// What a contestant's command needs of a problem.
#[derive(Clone)]
pub struct SourceRequest<'a> {
    /// In a folder that holds several problems, this chooses among them.
    pub source: Option<&'a Path>,
    pub interactor: Option<Helper>,
    pub bare_inputs: BareInputs,
    /// The user picks tests by name, so none are left out here.
    pub picks_tests: bool,
}

/// Like [`load`], but takes only the tests of one source, together with those that an editor keeps for it.
pub fn load_for_source(name: &Path, request: SourceRequest, cache: OpenCache) -> Result<Problem> {
    let (mut problem, mut tree) = open(name, cache)?;
    problem.parts.interactor = request.interactor;
    (problem.conventions.bare_inputs, problem.is_subset) =
        (request.bare_inputs, request.picks_tests);
    if let Some(source) = request.source
        && let Some(folder) = contestants_folder(&problem, &tree)?
    {
        folder.narrow(source, &mut problem, &mut tree)?;
    }
    fill(problem, tree)
}

/// Whether [`load_for_source`] would give all these sources the same problem.
pub fn share_tests(name: &Path, sources: &[PathBuf], cache: OpenCache) -> Result<bool> {
    if sources.len() < 2 || !name.is_dir() {
        return Ok(true);
    }
    let (problem, tree) = open(name, cache)?;
    Ok(contestants_folder(&problem, &tree)?.is_none_or(|folder| {
        let first = folder.share_of(&sources[0]);
        sources
            .iter()
            .all(|source| folder.share_of(source) == first)
    }))
}

/// Returns the folder of a source if that is a problem of its own, as each that `new --listen` makes is.
pub fn problem_beside(source: &Path) -> Option<&Path> {
    source
        .parent()
        .filter(|folder| *folder != Path::new("") && has_marker_file(folder))
}

/// Returns `None` for a package, or a folder whose problem.toml says that it is one problem.
fn contestants_folder(problem: &Problem, tree: &Tree) -> Result<Option<Folder>> {
    let declared = match format_of(tree) {
        _ if problem.folder.is_none() => None,
        Format::Plain => Some(Vec::new()),
        Format::Native => native::declared_problems(tree)?,
        Format::Icpc | Format::Polygon => None,
    };
    declared
        .map(|declared| Folder::of(tree, &declared))
        .transpose()
}

fn fill(mut problem: Problem, tree: Tree) -> Result<Problem> {
    let format = format_of(&tree);
    tracing::debug!(place = problem.place(), ?format, "loading a problem");
    problem
        .report
        .unchecked
        .extend(ignored_marker_files(&tree, &format));
    problem
        .report
        .remarks
        .extend(tree.check_complete(format != Format::Plain)?);
    match format {
        Format::Native => {
            // An editor's tests belong to no group, so they must come after those that do.
            let of_editor = std::mem::take(&mut problem.tests);
            let claimed = native::load(&mut problem, &tree)?;
            problem.tests.extend(of_editor);
            if tree.root != Path::new("") {
                native::add_stored_tests(&mut problem, &tree, &claimed)?;
            }
            if native::declared_problems(&tree)?.is_some() && problem.groups.is_empty() {
                multiple_problems::check(&mut problem, &tree)?;
            }
        }
        Format::Plain => plain::add_tests(&mut problem, &tree)?,
        format => return import(problem, &tree, format),
    }
    if problem.folder.is_none() {
        let claimed = hardened::add_from_beside(&mut problem)?;
        saved::add_own_tests(&mut problem, &claimed)?;
    }
    Ok(problem)
}

/// Like [`load`], but does not look for loose or generated test files. It is for commands that must
/// work even while one of those files is incomplete.
pub fn load_recipes(name: &Path, cache: OpenCache) -> Result<Problem> {
    let id = name.to_string_lossy();
    if name.is_dir() && !BUNDLED.contains(&&*id) && !has_marker_file(name) {
        return Ok(Problem::new(id.into(), Some(name.to_owned())));
    }
    let (mut problem, tree) = open(name, cache)?;
    match format_of(&tree) {
        Format::Native => native::load(&mut problem, &tree).map(|_| problem),
        Format::Plain => Ok(problem),
        format => import(problem, &tree, format),
    }
}

fn import(mut problem: Problem, tree: &Tree, format: Format) -> Result<Problem> {
    problem.folder = None;
    let bare_inputs = problem.conventions.bare_inputs;
    problem.conventions = Conventions::of_package(match format {
        Format::Icpc => Tolerance::None,
        _ => Tolerance::Crlf,
    });
    let given = problem.parts.interactor.take();
    match format {
        Format::Icpc => icpc::load(&mut problem, tree)?,
        Format::Polygon => polygon::load(&mut problem, tree)?,
        Format::Native | Format::Plain => unreachable!("only packages are imported"),
    }
    problem.conventions.bare_inputs = bare_inputs;
    problem.parts.interactor = given.or(problem.parts.interactor);
    hardened::add_from_beside(&mut problem)?;
    Ok(problem)
}

fn format_of(tree: &Tree) -> Format {
    let has = |file| tree.get(file).is_some();
    // Hydro's exports have a problem.yaml too, but it is not in ICPC's format.
    let is_hydro = tree.has_folder("testdata") && !tree.has_folder("data");
    if has(SETTINGS_FILE) {
        Format::Native
    } else if has(POLYGON_FILE) {
        Format::Polygon
    } else if !is_hydro && (has(ICPC_FILE) || has(DOMJUDGE_FILE) && tree.has_folder("data")) {
        Format::Icpc
    } else {
        Format::Plain
    }
}

/// A folder may hold several formats at once. This returns a note for each one that is not read.
fn ignored_marker_files(tree: &Tree, format: &Format) -> Vec<String> {
    let (read, others) = match format {
        Format::Native => (SETTINGS_FILE, &MARKER_FILES[1..]),
        Format::Polygon => (POLYGON_FILE, &MARKER_FILES[2..]),
        Format::Icpc | Format::Plain => return Vec::new(),
    };
    let present = others.iter().filter(|file| tree.get(file).is_some());
    present
        .map(|file| {
            format!(
                "{}: it is not read, because {read} takes precedence",
                tree.place(file)
            )
        })
        .collect()
}

fn open(name: &Path, cache: OpenCache) -> Result<(Problem, Tree)> {
    let (id, shown) = (name.to_string_lossy().into_owned(), escape_path(name));
    let mut problem = Problem::new(id, None);
    let tree = if let Some(files) = tumble_problems::bundled_files(&problem.id) {
        Tree::of_bundled(files)
    } else if name.is_dir() {
        problem.folder = Some(name.to_owned());
        Tree::of_folder(name, name)?
    } else if archive::is_zip(name) {
        let unpacked = problem.unpacked.insert(archive::unpack(name, &cache()?)?);
        let tree = Tree::of_folder(&skip_wrapper_folders(unpacked.root.clone()), name);
        unpacked.require_intact()?;
        let guess = |encoding| {
            format!("the file names in {shown} are not UTF-8, so {encoding} was assumed")
        };
        problem
            .report
            .remarks
            .extend(unpacked.assumed_encoding.as_ref().map(guess));
        tree?
    } else if name.exists() {
        return Err(Error::Usage(format!(
            "{shown} is not a zip; -p takes a folder, a zip or a bundled name, and `run` takes one test with --test or --input"
        )));
    } else {
        return Err(Error::Usage(format!(
            "there is no folder or bundled problem {shown}; the bundled ones are {}{}",
            BUNDLED.join(" and "),
            suggestion(&shown, BUNDLED)
        )));
    };
    problem.statement = tree.get("statement.md").cloned();
    let is_statement = |name: &str| {
        let is_text = [".tex", ".md", ".html", ".txt"]
            .iter()
            .any(|ending| name.ends_with(ending));
        is_text && name.contains("statement")
    };
    let statements = tree.files().filter(|file| is_statement(file.0));
    problem.statement_sources = statements.map(|file| file.1.clone()).take(8).collect();
    Ok((problem, tree))
}

/// Descends to the problem's own folder, since people zip that as often as its contents.
fn skip_wrapper_folders(mut folder: PathBuf) -> PathBuf {
    while !has_marker_file(&folder) {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries
            .filter(|entry| {
                !matches!(
                    entry.file_name().as_encoded_bytes(),
                    [b'.', ..] | b"__MACOSX"
                )
            })
            .collect();
        if entries.len() > 1 {
            entries.retain(|entry| has_marker_file(&entry.path()));
        }
        match &entries[..] {
            [only] if only.file_type().is_ok_and(|kind| kind.is_dir()) => folder = only.path(),
            _ => break,
        }
    }
    folder
}
