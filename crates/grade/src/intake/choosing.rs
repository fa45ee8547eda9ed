//! Picks a contestant's one program for each problem, or says why there is none.

use std::collections::BTreeMap;
use std::sync::Arc;

use tumble_base::cache::Cache;
use tumble_base::error::{Error, Result};
use tumble_engine::program::{Language, Languages};

use super::assembling::{Candidate, SourceBundle, candidates};
use super::contestant::Contestant;
use super::files::{ContestantFiles, is_other_archive, source_name};
use super::listing::listed;
use super::matched_files::MatchedFiles;
use super::no_program::NoProgram;
use super::problem_names::{MatchQuality, PathMatch, ProblemMatcher, best_matches};
use super::source::SourceFile;

/// If there are more candidates than this for one problem, they are listed but not compared.
const MOST_CANDIDATES: usize = 20;

pub struct ProgramChooser<'a> {
    pub matchers: Vec<ProblemMatcher>,
    pub languages: &'a Languages,
    /// This language is used for every file that has one of its extensions.
    pub preferred: Option<&'a Arc<Language>>,
}

pub enum ProgramChoice {
    /// A program was found. The string is a note for the teacher about the choice.
    One(SourceBundle, Option<String>),
    Missing(NoProgram),
    /// The judge failed to read the files, and the string says why.
    Failed(String),
}

impl ProgramChooser<'_> {
    pub(crate) fn is_source(&self, name: &str) -> bool {
        self.language_of(name).is_some()
    }

    pub(crate) fn names_a_problem(&self, name: &str) -> bool {
        self.matchers.iter().any(|matcher| matcher.is_named(name))
    }

    /// If there are several problems, strips a problem's name, so that `ann_sum` becomes `ann`.
    pub(super) fn without_problem<'a>(&self, name: &'a str) -> &'a str {
        let matchers = self.matchers.iter().filter(|_| self.matchers.len() > 1);
        let rests = matchers.filter_map(|matcher| matcher.strip_from(name));
        rests.min_by_key(|rest| rest.len()).unwrap_or(name)
    }

    fn language_of(&self, name: &str) -> Option<&Language> {
        let usual = self.languages.for_file(name.as_ref());
        // A `.c` file must not count as C++ just because `.C` is a C++ extension.
        let is_its_own = |language: &&Arc<Language>| match usual {
            Some(usual) => language
                .source_extensions()
                .any(|own| usual.extensions.iter().any(|e| e == own)),
            None => language.is_source(name.as_ref()),
        };
        (self.preferred.filter(is_its_own).or(usual)).map(|language| &**language)
    }

    /// Returns one choice for each problem. Fails if the teacher chose a file that is not there.
    pub fn choose(&self, contestant: &Contestant, cache: &Cache) -> Result<Vec<ProgramChoice>> {
        let problems = 0..self.matchers.len();
        let mut files = match ContestantFiles::of(&self.as_uploaded(&contestant.uploads), cache) {
            Err(Error::Judge(cause)) => {
                return Ok(problems
                    .map(|_| ProgramChoice::Failed(cause.clone()))
                    .collect());
            }
            files => files?,
        };
        self.reveal_sources(&mut files.all, &contestant.chosen);
        let sources: Vec<SourceFile> = (files.all.iter())
            .filter_map(|file| Some(SourceFile::new(file, self.language_of(&file.name)?)))
            .collect();
        let matched = MatchedFiles {
            files: &files,
            matches: sources
                .iter()
                .map(|source| self.best_matches(&source.file.name))
                .collect(),
            sources: &sources,
        };
        let choose = |problem| {
            let chosen = contestant
                .chosen
                .iter()
                .find(|chosen| chosen.problem == problem);
            let chosen = chosen
                .map(|chosen| matched.find(chosen, &contestant.name))
                .transpose()?;
            Ok(match self.choose_for(problem, chosen, &matched) {
                Ok(choice) => choice,
                Err(Error::Usage(reason)) => ProgramChoice::Missing(NoProgram::unusable(reason)),
                Err(error) => ProgramChoice::Failed(error.to_string()),
            })
        };
        let choices = problems.clone().map(choose).collect::<Result<_>>();
        Ok(match files.require_intact() {
            Ok(()) => choices?,
            Err(error) => problems
                .map(|_| ProgramChoice::Failed(error.to_string()))
                .collect(),
        })
    }

    pub(super) fn best_matches(&self, path: &str) -> Vec<(usize, PathMatch)> {
        best_matches(&self.matchers, path)
    }

    /// A usage error says why the contestant's files cannot be used.
    fn choose_for<'a>(
        &self,
        problem: usize,
        chosen: Option<&'a SourceFile<'a>>,
        matched: &MatchedFiles<'a>,
    ) -> Result<ProgramChoice> {
        let candidates = match chosen {
            Some(start) => vec![Candidate::starting_in(start)],
            None => self.candidates(problem, matched)?,
        };
        let names = listed(candidates.iter().map(|one| &one.start.file.name));
        let several = || {
            Ok(ProgramChoice::Missing(NoProgram::with_remedies(
                &format!("several programs could be meant ({names})"),
                "name one as `file` in an assignment file",
                "hand in only one",
            )))
        };
        let (first, others) = match candidates.split_first() {
            None => {
                return Ok(ProgramChoice::Missing(
                    matched.why_none(problem, &self.matchers),
                ));
            }
            Some(_) if candidates.len() > MOST_CANDIDATES => return several(),
            Some(both) => both,
        };
        let assemble = |one: &Candidate<'a>| one.assemble(matched.sources, &matched.files.all);
        let mut bundle = assemble(first)?;
        // Copies count once, such as a zip beside its unpacked files.
        if !others
            .iter()
            .all(|other| assemble(other).is_ok_and(|other| other.has_same_text(&bundle)))
        {
            return several();
        }

        let (mut notes, is_only_problem) =
            (matched.files.warnings.clone(), self.matchers.len() == 1);
        let name = listed([&first.start.file.name]);
        if chosen.is_some() {
            let name = listed(bundle.path.rsplit('/').next());
            notes.push(format!("judged {name}, as the teacher chose"));
            return Ok(ProgramChoice::One(bundle, Some(notes.join("; "))));
        }
        if !is_only_problem && !matched.has_named(problem) {
            notes.push(format!(
                "chose {name}, though its name only partly matches the problem's"
            ));
        }
        let used: Vec<&SourceFile> = candidates
            .iter()
            .flat_map(|one| one.sources(matched.sources))
            .collect();
        let unused = matched.for_problem(problem).filter(|(source, found)| {
            (is_only_problem || found.is_some())
                && used.iter().all(|used| used.file.name != source.file.name)
        });
        let unused = Vec::from_iter(unused.map(|(source, _)| source));
        let unread = Vec::from_iter(matched.files.all.iter().map(|file| &file.name).filter(
            |name| {
                let found = self.best_matches(name);
                let is_its = found.iter().any(|one| one.0 == problem);
                is_other_archive(name) && (is_its || found.is_empty())
                    || (is_its || is_only_problem)
                        && source_name(name).is_some_and(|name| self.is_source(&name))
            },
        ));
        let is_version = |source: &&SourceFile| source.can_start() && !source.is_unit_test();
        bundle.has_other_version = (unused.iter().any(is_version) || !unread.is_empty())
            && !self.matchers[problem].singles_out(&first.start.file.name);
        let unused = listed(unused.iter().map(|source| &source.file.name).chain(unread));
        notes.extend((!unused.is_empty()).then(|| format!("judged {name}, not {unused}")));
        Ok(ProgramChoice::One(
            bundle,
            (!notes.is_empty()).then(|| notes.join("; ")),
        ))
    }

    fn candidates<'a>(
        &self,
        problem: usize,
        matched: &MatchedFiles<'a>,
    ) -> Result<Vec<Candidate<'a>>> {
        let has_named = matched.has_named(problem);
        // The sources are grouped by the file or folder that matches the problem. If the only
        // problem has no such match, they form one group.
        let mut units = BTreeMap::<&str, Vec<&SourceFile>>::new();
        for ((source, found), matches) in matched.for_problem(problem).zip(&matched.matches) {
            let unit_end = match found {
                _ if !has_named && self.matchers.len() == 1 => 0,
                Some(found) if !has_named || found.quality >= MatchQuality::Pattern => {
                    found.unit_end
                }
                _ => continue,
            };
            if matches.len() > 1 {
                return Err(Error::Usage(format!(
                    "{} fits several problems ({}); rename it",
                    listed([&source.file.name]),
                    listed(matches.iter().map(|found| &self.matchers[found.0].name))
                )));
            }
            units
                .entry(&source.file.name[..unit_end])
                .or_default()
                .push(source);
        }
        let mut found: Vec<Candidate> = (units.iter())
            .flat_map(|(unit, sources)| {
                candidates(&self.matchers[problem], sources, !unit.is_empty())
            })
            .collect();
        let mut prefer = |is_better: &dyn Fn(&SourceFile) -> bool| {
            if found.iter().any(|one| is_better(one.start)) {
                found.retain(|one| is_better(one.start));
            }
        };
        prefer(&|start| self.matchers[problem].singles_out(&start.file.name));
        prefer(&|start| !start.is_unit_test());
        // A pattern may also match a helper file that another candidate uses.
        let starts: Vec<&SourceFile> = found.iter().map(|one| one.start).collect();
        let is_helper = |one: &SourceFile| {
            !one.can_start()
                && starts
                    .iter()
                    .any(|main| main.can_start() && main.needs(one))
        };
        found.retain(|one| !is_helper(one.start));
        Ok(found)
    }
}
