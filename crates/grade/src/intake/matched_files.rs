//! A contestant's files, sorted by problem.

use tumble_base::error::{Error, Result};
use tumble_base::text::{escape, quote};

use super::contestant::ChosenFile;
use super::files::{ContestantFiles, SubmittedFile, is_other_archive};
use super::listing::listed;
use super::no_program::NoProgram;
use super::problem_names::{MatchQuality, PathMatch, ProblemMatcher, best_matches, ends_with_path};
use super::source::SourceFile;

/// Only this many programs are searched for the helpers that they use.
const MOST_COMPARED: usize = 20;

pub(super) struct MatchedFiles<'a> {
    pub files: &'a ContestantFiles,
    pub sources: &'a [SourceFile<'a>],
    /// For each source, this lists the problems that it matches best.
    pub matches: Vec<Vec<(usize, PathMatch)>>,
}

impl<'a> MatchedFiles<'a> {
    pub fn find(&self, chosen: &ChosenFile, sender: &str) -> Result<&'a SourceFile<'a>> {
        let fitting = |fits: &dyn Fn(&SubmittedFile) -> bool| {
            Vec::from_iter(self.sources.iter().filter(|source| fits(source.file)))
        };
        let mut found =
            fitting(&|file| file.name == chosen.name && file.shown.ends_with(file.base_name()));
        if found.is_empty() {
            found = fitting(&|file| {
                [&file.name, &file.shown]
                    .iter()
                    .any(|path| ends_with_path(path, &chosen.name))
            });
        }
        let (place, name, sender) = (&chosen.place, quote(&chosen.name), escape(sender));
        let names = |sources: Vec<&SourceFile>| {
            escape(listed(sources.iter().map(|source| &source.file.name)))
        };
        Err(Error::Usage(match found[..] {
            [only] => return Ok(only),
            [] if self.sources.is_empty() => {
                format!("{place}: {sender} sent no source file that can be read, so remove {name}")
            }
            [] => format!(
                "{place}: {sender} sent no source named {name}; there is {}",
                names(fitting(&|_| true))
            ),
            _ => format!(
                "{place}: {sender} sent several files named {name}; write one of {}",
                names(found)
            ),
        }))
    }

    /// Pairs every source with its match for this problem, if it has one.
    pub fn for_problem(
        &self,
        problem: usize,
    ) -> impl Iterator<Item = (&'a SourceFile<'a>, Option<PathMatch>)> {
        let own = move |matches: &Vec<(usize, PathMatch)>| {
            Some(matches.iter().find(|found| found.0 == problem)?.1)
        };
        self.sources.iter().zip(self.matches.iter().map(own))
    }

    pub fn has_named(&self, problem: usize) -> bool {
        let mut matches = self.for_problem(problem).filter_map(|(_, found)| found);
        matches.any(|found| found.quality >= MatchQuality::Pattern)
    }

    /// Only files that may be meant for this problem are mentioned.
    pub fn why_none(&self, problem: usize, matchers: &[ProblemMatcher]) -> NoProgram {
        let (files, name) = (self.files, &matchers[problem].name);
        let named = |is_wanted: &dyn Fn(&str) -> bool| {
            listed(
                files
                    .all
                    .iter()
                    .map(|file| &file.name)
                    .filter(|name| is_wanted(name)),
            )
        };
        let is_its = |name: &str| {
            best_matches(matchers, name)
                .iter()
                .any(|found| found.0 == problem)
        };
        let is_nobodys = |name: &str| best_matches(matchers, name).is_empty();
        let in_use = Vec::from_iter(
            self.sources
                .iter()
                .filter(|source| !is_nobodys(&source.file.name)),
        );
        let spare = (self
            .sources
            .iter()
            .filter(|source| is_nobodys(&source.file.name)))
        .filter(|source| {
            !source.is_unit_test()
                && !in_use
                    .iter()
                    .take(MOST_COMPARED)
                    .any(|used| used.needs(source))
        });
        let sources = listed(spare.map(|source| &source.file.name));
        let archives = named(&|name| is_other_archive(name) && (is_its(name) || is_nobodys(name)));
        let others = named(&|name| is_its(name) || self.sources.is_empty() && is_nobodys(name));
        let mut missing = if !sources.is_empty() {
            NoProgram::with_remedies(
                &format!("no source file is named for {name}; there is {sources}"),
                "if one is meant, name it as `file` in an assignment file",
                "name your file after the problem",
            )
        } else if !archives.is_empty() {
            NoProgram::with_remedies(
                &format!("{archives} is a kind of archive that cannot be opened"),
                "ask for a zip, or unpack it and give a `score` in an assignment file",
                "hand in a zip instead",
            )
        } else if !others.is_empty() {
            NoProgram::unusable(format!(
                "no source file for {name} in a known language; there is {others}"
            ))
        } else if !files.warnings.is_empty() {
            return NoProgram::unusable(files.warnings.join("; "));
        } else if files.all.is_empty() {
            NoProgram::absent("nothing was sent")
        } else {
            NoProgram::absent("nothing was sent for this problem")
        };
        missing.reason = [&[missing.reason], &files.warnings[..]].concat().join("; ");
        missing
    }
}
