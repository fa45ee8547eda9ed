//! Notices when a folder holds more than one problem.

use std::collections::{BTreeMap, BTreeSet};

use tumble_base::error::{Error, Result};
use tumble_engine::problem::Problem;
use tumble_problems::BUNDLED;

use super::markers::MARKER_FILES;
use super::tree::Tree;
use super::{manifest, other_judges};

const MAX_LISTED: usize = 4;
const ADVICE: &str =
    "give each problem its own -p or, if they are one, add a problem.toml with its `name`";

/// Words for the folders that a problem keeps its tests in.
const TEST_FOLDER_WORDS: &str = "sample samples example examples secret hidden public private test tests \
    testcase testcases testdata testset data case cases pretest pretests";
/// A folder with such a name is part of one problem, whatever its subfolders are called.
const SUBTASK_WORDS: &str = "secret hidden subtask subtasks sub st group groups batch";
/// Words for kinds of tests.
const TEST_KIND_WORDS: &str = "set g s t tc in input inputs out output outputs tiny small medium mid big \
    large huge min max easy hard simple basic edge corner special tricky random rand manual hand \
    handmade custom own extra additional more generated gen saved stress hack hacks anti system \
    final main full official open visible old new all bonus perf performance misc";

/// Returns the subfolders that are complete problems, each with a trailing slash.
pub fn inner_problems(tree: &Tree) -> Vec<&str> {
    let holding = |marker: &'static str| {
        tree.names()
            .filter_map(move |name| name.strip_suffix(marker))
    };
    // A folder that `gen` wrote for a bundled problem also counts as a separate problem.
    let is_bundled = |folder: &&str| {
        BUNDLED
            .iter()
            .any(|name| folder.ends_with(&format!("{name}/")))
    };
    let marked = MARKER_FILES
        .into_iter()
        .flat_map(holding)
        .filter(|folder| folder.ends_with('/'));
    let all: BTreeSet<&str> = marked
        .chain(holding(manifest::FILE).filter(is_bundled))
        .collect();
    all.into_iter().collect()
}

pub fn note_left_out(problem: &mut Problem, tree: &Tree, inner: &[&str]) {
    let folders = list_folders(tree, inner);
    problem.report.remarks.extend(match inner.len() {
        0 => None,
        1 => Some(format!(
            "{folders} is a problem of its own, so its tests are left out"
        )),
        _ => Some(format!(
            "{folders} are problems of their own, so their tests are left out"
        )),
    });
}

/// Fails if several subfolders are each laid out as a problem. It only warns if the sole evidence
/// is that their names do not look like groups of tests.
pub fn check(problem: &mut Problem, tree: &Tree) -> Result<()> {
    if problem.member.is_some() || problem.is_subset {
        return Ok(());
    }
    let shared = shared_folder(problem);
    // The value says whether the folder has its own settings or its own folders of tests.
    let mut candidates: BTreeMap<&str, bool> = BTreeMap::new();
    for test in &problem.tests {
        if let Some(folder) = candidate(&test.name, shared) {
            let inner = test.name[folder.len()..].split_once('/');
            *candidates.entry(folder).or_default() |=
                inner.is_some_and(|(inner, _)| is_test_folder(inner));
        }
    }
    for (folder, is_whole) in &mut candidates {
        let files = tree.entries(folder.trim_end_matches('/'));
        *is_whole |= files.into_iter().any(other_judges::is_settings);
    }
    // A folder named only by a number is a subtask or a test, unless it is laid out as a problem.
    let has_word = |folder: &str| {
        words(folder.rsplit('/').nth(1).unwrap_or_default())
            .next()
            .is_some()
    };
    candidates.retain(|folder, is_whole| *is_whole || has_word(folder));
    if candidates.len() < 2 {
        check_file_names(problem);
        return Ok(());
    }
    let whole = candidates
        .iter()
        .filter(|(folder, is_whole)| **is_whole && has_word(folder));
    let folders: Vec<&str> = candidates.keys().copied().collect();
    let (place, names) = (problem.place(), list_folders(tree, &folders));

    if whole.count() > 1 {
        return Err(Error::Usage(format!(
            "{place} seems to hold several problems, in {names}; {ADVICE}"
        )));
    }
    problem.report.unchecked.push(format!(
        "whether {place} holds several problems: the tests in {names} are taken as one problem's; {ADVICE}"
    ));
    Ok(())
}

/// Warns if one folder has two series of names, such as `sum1`, `sum2`, `mul1` and `mul2`.
fn check_file_names(problem: &mut Problem) {
    let shared = shared_folder(problem);
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for name in problem
        .tests
        .iter()
        .map(|test| &test.name[shared..])
        .filter(|name| !name.contains('/'))
    {
        let word = name
            .split(|c: char| !c.is_alphabetic())
            .next()
            .unwrap_or_default();
        if !word.is_empty() && !is_word_for_tests(word) {
            *counts.entry(word).or_default() += 1;
        }
    }
    let mut series = counts.into_iter().filter(|(_, count)| *count > 1);
    if let (Some((one, _)), Some((other, _))) = (series.next(), series.next()) {
        let doubt = format!(
            "whether {} holds several problems: the tests {one}* and {other}* are taken as one problem's; {ADVICE}",
            problem.place()
        );
        problem.report.unchecked.push(doubt);
    }
}

/// The length of the path of the deepest folder that holds every test.
fn shared_folder(problem: &Problem) -> usize {
    let first = problem.tests.first().map_or("", |test| &test.name);
    let mut ends = first.rmatch_indices('/').map(|(slash, _)| slash + 1);
    let holds_all = |end: &usize| {
        problem
            .tests
            .iter()
            .all(|test| test.name.starts_with(&first[..*end]))
    };
    ends.find(holds_all).unwrap_or(0)
}

/// Returns the outermost folder in a test's path that may be a separate problem. Folders within the
/// first `shared` bytes hold every test, so they do not qualify.
fn candidate(test: &str, shared: usize) -> Option<&str> {
    let mut start = 0;
    for (slash, _) in test.match_indices('/') {
        let name = &test[std::mem::replace(&mut start, slash + 1)..slash];
        if is_made_of(name, &[SUBTASK_WORDS]) {
            return None;
        }
        if slash >= shared && !is_word_for_tests(name) {
            return Some(&test[..=slash]);
        }
    }
    None
}

/// `test/` is a folder of tests, while `test01/` holds a single test.
fn is_test_folder(name: &str) -> bool {
    is_made_of(name, &[TEST_FOLDER_WORDS]) && !name.contains(|c: char| c.is_ascii_digit())
}

/// Whether a word names a kind or a group of tests, rather than a problem.
pub fn is_word_for_tests(word: &str) -> bool {
    is_made_of(word, &[TEST_FOLDER_WORDS, SUBTASK_WORDS, TEST_KIND_WORDS])
}

fn is_made_of(name: &str, lists: &[&str]) -> bool {
    let is_known = |word: &str| {
        let mut known = lists.iter().flat_map(|list| list.split(' '));
        known.any(|known| known.eq_ignore_ascii_case(word))
    };
    words(name).next().is_some() && words(name).all(is_known)
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
}

fn list_folders(tree: &Tree, folders: &[&str]) -> String {
    listed(folders.iter().map(|folder| tree.place(folder)).collect())
}

pub fn listed(mut names: Vec<String>) -> String {
    if names.len() > MAX_LISTED {
        let more = format!("{} more", names.len() - MAX_LISTED);
        names.splice(MAX_LISTED.., [more]);
    }
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
