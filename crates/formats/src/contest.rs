//! Tells which tests belong to a source, in a folder that holds the tests of several problems.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tumble_base::error::Result;
use tumble_engine::program::Languages;

use super::multiple_problems::is_word_for_tests;
use super::pairs;
use super::tree::Tree;

const OTHER_WORDS_FOR_TESTS: [&str; 5] = ["ans", "answer", "expected", "txt", "hardened"];
/// These letters more often name a folder of tests than a problem.
const LETTERS_FOR_TESTS: [&str; 3] = ["g", "s", "t"];

/// The problems of a folder. Their names are in lower case, with `-` between words.
#[derive(Default)]
pub struct Contest {
    /// The problem of each input file that is named after one.
    owners: BTreeMap<String, String>,
    problems: BTreeSet<String>,
    /// The names of the sources, and of their folders.
    sources: BTreeSet<String>,
    /// Some test has a number beside its problem's name.
    has_series: bool,
    /// The problems that problem.toml names.
    declared: BTreeSet<String>,
}

#[derive(Debug, PartialEq)]
pub enum Membership {
    /// The folder is taken as one problem.
    Whole,
    /// The same, but the problem has a letter, so others are likely to join it.
    First(String),
    Of(String),
    /// The folder holds several problems, and the source's is not among them.
    Unknown,
}

impl Contest {
    /// `with_editor_tests` lists the sources that an editor keeps tests for.
    pub fn of(tree: &Tree, declared: &[String], with_editor_tests: &[String]) -> Result<Self> {
        let mut contest = Self {
            declared: declared.iter().map(|name| plain_name(name)).collect(),
            ..Self::default()
        };
        contest
            .problems
            .extend(with_editor_tests.iter().map(|name| plain_name(name)));
        contest.problems.extend(contest.declared.clone());
        contest.sources = contest.problems.clone();
        let languages = Languages::load(None)?;
        for source in tree
            .names()
            .map(Path::new)
            .filter(|file| languages.for_file(file).is_some())
        {
            let names = [
                source.file_stem(),
                source.parent().and_then(Path::file_name),
            ];
            contest.sources.extend(
                names
                    .into_iter()
                    .flatten()
                    .map(|name| plain_name(&name.to_string_lossy())),
            );
        }
        // Most large folders only number their tests, and need not be paired twice.
        let is_only_number = |file: &str| {
            file.rsplit_once('.')
                .is_some_and(|name| name.0.parse::<u32>().is_ok())
        };
        if contest.sources.is_empty() && tree.names().all(is_only_number) {
            return Ok(contest);
        }
        for file in pairs::inputs_and_answers(tree).into_keys() {
            if let Some((owner, is_numbered)) =
                pairs::test_name(&file).and_then(|test| contest.owner(&test))
            {
                contest.has_series |= is_numbered;
                contest.owners.insert(file, owner);
            }
        }
        contest.separate_versions();
        contest.problems.extend(contest.owners.values().cloned());
        Ok(contest)
    }

    /// `c1.in` and `c2.in` are two tests of C, unless each has a source of its name and C has none.
    fn separate_versions(&mut self) {
        let version = |file: &str| {
            let name = plain_name(pairs::test_name(file)?.rsplit('/').next()?);
            (is_letter(&name) && self.sources.contains(&name)).then_some(name)
        };
        let series: BTreeSet<String> = (self.owners.iter())
            .filter(|(file, owner)| self.sources.contains(*owner) || version(file).is_none())
            .map(|(_, owner)| owner.clone())
            .collect();
        for (file, owner) in self.owners.iter_mut().filter(|one| !series.contains(one.1)) {
            *owner = version(file).unwrap_or_default();
        }
    }

    pub fn problems(&self) -> impl Iterator<Item = &str> {
        self.problems.iter().map(String::as_str)
    }

    /// A name such as `big` or `a1-copy` more likely belongs to a stray test than to a problem.
    pub fn is_plainly_problem(&self, name: &str) -> bool {
        is_letter(name) || self.sources.contains(name)
    }

    pub fn owner_of(&self, file: &str) -> Option<&str> {
        self.owners.get(file).map(String::as_str)
    }

    /// Names such as `tree1` and `line1` may be kinds of test. So a folder is split only if its tests are
    /// named after two of its sources, or are series named by letters that start with A and B.
    pub fn membership(&self, source: &Path) -> Membership {
        let only = self
            .owners
            .values()
            .next()
            .filter(|_| self.problems.len() == 1);
        if let Some(only) = only.filter(|only| is_letter(only) && self.sources.contains(*only)) {
            return Membership::First(only.clone());
        }
        let own = names_of(source)
            .into_iter()
            .find(|name| self.problems.contains(name));
        let others_have_sources = self
            .problems
            .iter()
            .filter(|name| Some(*name) != own.as_ref() && self.sources.contains(*name))
            .count();
        let has_letters =
            self.problems.len() > 1 && self.problems.iter().all(|name| is_letter(name));
        let has_letter = |letter| self.problems.iter().any(|name| name.contains(letter));
        let is_lettered = has_letters
            && (self.has_series && has_letter('a') && has_letter('b') || others_have_sources > 1);
        match own {
            Some(own) if is_lettered || others_have_sources > 0 || self.declared.contains(&own) => {
                Membership::Of(own)
            }
            None if is_lettered || self.declared.len() > 1 => Membership::Unknown,
            _ => Membership::Whole,
        }
    }

    /// Also returns whether the test has a number or a folder of its own.
    fn owner(&self, test: &str) -> Option<(String, bool)> {
        let (folders, file) = test.rsplit_once('/').unwrap_or(("", test));
        let of_folder = |folder| {
            Some((
                words(folder)
                    .into_iter()
                    .filter(|word| !is_generic(word))
                    .collect::<Vec<_>>()
                    .join("-"),
                true,
            ))
        };
        let is_name = |name: &str| {
            name.contains(char::is_alphabetic) || name.len() > 2 && self.sources.contains(name)
        };
        let mut names: Vec<_> = folders.split('/').filter_map(of_folder).collect();
        names.extend(
            Some(file)
                .filter(|file| !file.starts_with("failure-") && !file.starts_with("input-"))
                .map(|file| self.owner_in(file)),
        );
        names.retain(|name| is_name(&name.0));
        let rank = |name: &str| {
            (
                !self.sources.contains(name),
                !is_letter(name) || LETTERS_FOR_TESTS.contains(&name),
            )
        };
        names.into_iter().min_by_key(|name| rank(&name.0))
    }

    /// Takes the test's number, and words such as `input`, out of a file's name.
    fn owner_in(&self, file: &str) -> (String, bool) {
        let (generic, mut own): (Vec<_>, Vec<_>) =
            words(file).into_iter().partition(|word| is_generic(word));
        let is_number = |word: &mut String| word.bytes().all(|byte| byte.is_ascii_digit());
        if generic
            .iter()
            .any(|word| word.ends_with(|c: char| c.is_ascii_digit()))
            || own.len() > 1 && own.pop_if(is_number).is_some()
        {
            return (own.join("-"), true);
        }
        let whole = own.join("-");
        let bare = whole.trim_end_matches(|c: char| c.is_ascii_digit());
        // Archives number their problems, as in P1001.
        match whole.len() - bare.len() {
            3.. if self.sources.contains(&whole) => (whole, false),
            digits => (bare.into(), digits > 0),
        }
    }
}

/// The problems that a source may belong to, the likeliest first: `a2_slow.cpp` gives `a2-slow`, `a2`
/// and `a`.
pub fn names_of(source: &Path) -> Vec<String> {
    let stem = words(&source.file_stem().unwrap_or_default().to_string_lossy());
    let mut names: Vec<String> = (1..=stem.len())
        .rev()
        .map(|length| stem[..length].join("-"))
        .collect();
    names.extend(
        stem.first()
            .map(|first| first.trim_end_matches(|c: char| c.is_ascii_digit()).into()),
    );
    let folder = source
        .parent()
        .and_then(Path::file_name)
        .map(|folder| plain_name(&folder.to_string_lossy()));
    // In b/a.cpp, the folder says more than the file's name.
    folder.into_iter().chain(names).collect()
}

pub fn plain_name(name: &str) -> String {
    words(name).join("-")
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn is_generic(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    word.len() > 1
        && (is_word_for_tests(word) && !word.contains(|c: char| c.is_ascii_digit())
            || OTHER_WORDS_FOR_TESTS.contains(&word))
}

/// Whether it is a name such as `a`, `c2` or `1900b`.
pub fn is_letter(name: &str) -> bool {
    matches!(
        name.trim_start_matches(|c: char| c.is_ascii_digit())
            .as_bytes(),
        [b'a'..=b'z'] | [b'a'..=b'z', b'1'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn contest(files: &[String]) -> Contest {
        Contest::of(&Tree::of_names(files), &[], &[]).unwrap()
    }

    #[test]
    fn the_tests_of_one_problem_are_not_split() {
        for files in [
            "a.cpp a.in b.in c.in",
            "a1.cpp a2.cpp a1.in a2.in a3.in",
            "tree.cpp tree1.in line1.in star1.in",
            "s.c s1.in t1.in",
            "1.cpp 2.cpp 1.in 2.in 1/1.in 2/1.in",
            "sol.cpp tree.py line.py tree1.in line1.in",
            "big.cpp small.cpp big1.in small1.in",
        ] {
            let files = Vec::from_iter(files.split(' ').map(String::from));
            assert_eq!(
                contest(&files).membership(files[0].as_ref()),
                Membership::Whole,
                "{files:?}"
            );
        }
        let files = ["a.cpp", "a2.cpp", "b.cpp", "a1.in", "a2.in", "a3.in"].map(String::from);
        assert_eq!(
            contest(&files).membership("a.cpp".as_ref()),
            Membership::First("a".into())
        );
    }

    proptest! {
        #![proptest_config(tumble_testing::seeded(64))]
        #[test]
        fn each_source_gets_exactly_its_own_tests(
            naming in prop::sample::select(vec!["@_#.in", "@_input#.txt", "@/#.in", "tests/@/sample-#.in", "t/@-#.in", "@.in.#", "sample_@_#.in"]),
            problems in prop::sample::subsequence(vec!["A", "b", "c1", "c2", "G", "1900D", "sum", "two_sum", "P1001"], 2..5),
            suffix in prop::sample::select(vec!["", "_slow"]),
        ) {
            let tests = |problem: &str| ["1", "12"].map(|number| naming.replace('@', problem).replace('#', number));
            let files = problems.iter().flat_map(|problem| tests(problem).into_iter().chain([format!("{problem}.cpp")]));
            let contest = contest(&Vec::from_iter(files));
            for problem in &problems {
                let Membership::Of(own) = contest.membership(format!("{problem}{suffix}.cpp").as_ref()) else { panic!("{problem}") };
                let owned = contest.owners.iter().filter(|one| *one.1 == own).map(|one| one.0.clone());
                prop_assert_eq!(BTreeSet::from_iter(owned), BTreeSet::from(tests(problem)));
            }
        }
    }
}
