//! Picks a contestant's one program for each problem, or says why there is none.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use memchr::memmem;
use tumble_base::cache::Cache;
use tumble_base::error::{Error, Result};
use tumble_base::text::{escape, quote};
use tumble_engine::program::{Language, Languages};

use super::assembling::{Candidate, SourceBundle, candidates};
use super::contestant::{ChosenFile, Contestant, Upload};
use super::files::{ContestantFiles, SubmittedFile, is_other_archive, source_name, stem};
use super::labels::before_canvas_rename;
use super::listing::listed;
use super::no_program::NoProgram;
use super::problem_names::{MatchQuality, PathMatch, ProblemMatcher, ends_with_path};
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

/// A contestant's files, sorted by problem.
struct MatchedFiles<'a> {
    files: &'a ContestantFiles,
    sources: &'a [SourceFile<'a>],
    /// For each source, this lists the problems that it matches best.
    matches: Vec<Vec<(usize, PathMatch)>>,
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

    /// Gives each notebook and `.py.txt` the name of its source, unless a plain source fits its
    /// problem as well.
    fn reveal_sources(&self, files: &mut [SubmittedFile], chosen: &[ChosenFile]) {
        let fit = |name: &str| match self.best_matches(name).first() {
            Some((problem, found)) => (*problem, Some(found.quality)),
            None => (0, None),
        };
        let mut best = HashMap::new();
        for (problem, quality) in files
            .iter()
            .filter(|file| self.is_source(&file.name))
            .map(|file| fit(&file.name))
        {
            let own = best.entry(problem).or_insert(quality);
            *own = quality.max(*own);
        }
        for file in files {
            let is_chosen = chosen
                .iter()
                .any(|chosen| ends_with_path(&file.name, &chosen.name));
            if let Some(name) = source_name(&file.name)
                .filter(|name| self.is_source(name) && !self.is_source(&file.name))
            {
                let (problem, quality) = fit(&name);
                if is_chosen || best.get(&problem).is_none_or(|plain| *plain < quality) {
                    file.name = name;
                }
            }
        }
    }

    /// Restores original file names. Canvas renames a file that the student has uploaded before,
    /// which breaks imports and includes.
    fn as_uploaded(&self, uploads: &[Upload]) -> Vec<Upload> {
        let original = |upload: &Upload| {
            let name = before_canvas_rename(&upload.own_name).filter(|_| upload.is_from_canvas);
            name.unwrap_or_else(|| upload.own_name.clone())
        };
        let mut uses = HashMap::<String, usize>::new();
        for upload in uploads {
            *uses.entry(original(upload)).or_default() += 1;
        }
        let problems = |name: &str| -> HashSet<usize> {
            self.best_matches(name)
                .iter()
                .map(|found| found.0)
                .collect()
        };
        let is_included = |name: &str| {
            let others = uploads.iter().filter(|upload| upload.own_name != name);
            let sources = others.filter(|upload| self.is_source(&upload.own_name));
            let stem = stem(name);
            let mentions = [format!("{name}\""), format!("/{stem}")];
            (sources.flat_map(|upload| SubmittedFile::of(upload).read()))
                .any(|text| (mentions.iter()).any(|m| memmem::find(&text, m.as_bytes()).is_some()))
        };
        // The number is part of the real name in `part-1.c` beside `part-2.c`, or if the problem is
        // `q-1`.
        let restore = |upload: &Upload| {
            let (name, mut upload) = (original(upload), upload.clone());
            if name != upload.own_name
                && uses[&name] == 1
                && problems(&name).is_superset(&problems(&upload.own_name))
                && !is_included(&upload.own_name)
            {
                upload.own_name = name;
            }
            upload
        };
        uploads.iter().map(restore).collect()
    }

    /// Returns the problems that a file's path matches best.
    pub(super) fn best_matches(&self, path: &str) -> Vec<(usize, PathMatch)> {
        let matches = self.matchers.iter().map(|matcher| matcher.match_path(path));
        let mut matches: Vec<(usize, PathMatch)> = (matches.enumerate())
            .filter_map(|(problem, found)| Some((problem, found?)))
            .collect();
        let best = matches
            .iter()
            .map(|(_, found)| (found.quality, found.end))
            .max();
        matches.retain(|(_, found)| Some((found.quality, found.end)) == best);
        matches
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
                "keep one, or name it as `file` in an assignment file",
                "hand in only one",
            )))
        };
        let (first, others) = match candidates.split_first() {
            None => return Ok(ProgramChoice::Missing(self.why_none(problem, matched))),
            Some(_) if candidates.len() > MOST_CANDIDATES => return several(),
            Some(both) => both,
        };
        let assemble = |one: &Candidate<'a>| one.assemble(matched.sources, &matched.files.all);
        let bundle = assemble(first)?;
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
        let unused = listed(unused.map(|(source, _)| &source.file.name));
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

    /// Only files that may be meant for this problem are mentioned.
    fn why_none(&self, problem: usize, matched: &MatchedFiles) -> NoProgram {
        let (files, name) = (matched.files, &self.matchers[problem].name);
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
            self.best_matches(name)
                .iter()
                .any(|found| found.0 == problem)
        };
        let is_nobodys = |name: &str| self.best_matches(name).is_empty();
        let in_use = Vec::from_iter(
            matched
                .sources
                .iter()
                .filter(|source| !is_nobodys(&source.file.name)),
        );
        let spare = (matched
            .sources
            .iter()
            .filter(|source| is_nobodys(&source.file.name)))
        .filter(|source| {
            !source.is_unit_test()
                && !in_use
                    .iter()
                    .take(MOST_CANDIDATES)
                    .any(|used| used.needs(source))
        });
        let sources = listed(spare.map(|source| &source.file.name));
        let archives = named(&|name| is_other_archive(name) && (is_its(name) || is_nobodys(name)));
        let others = named(&|name| is_its(name) || matched.sources.is_empty() && is_nobodys(name));
        let mut missing = if !sources.is_empty() {
            NoProgram::with_remedies(
                &format!("no source file is named for {name}; there is {sources}"),
                "if one is meant, name it as `file` in an assignment file",
                "name your file after the problem",
            )
        } else if !archives.is_empty() {
            NoProgram::with_remedies(
                &format!("{archives} is a kind of archive that cannot be opened"),
                "unpack it, or ask for a zip",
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

impl<'a> MatchedFiles<'a> {
    fn find(&self, chosen: &ChosenFile, sender: &str) -> Result<&'a SourceFile<'a>> {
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
    fn for_problem(
        &self,
        problem: usize,
    ) -> impl Iterator<Item = (&'a SourceFile<'a>, Option<PathMatch>)> {
        let own = move |matches: &Vec<(usize, PathMatch)>| {
            Some(matches.iter().find(|found| found.0 == problem)?.1)
        };
        self.sources.iter().zip(self.matches.iter().map(own))
    }

    fn has_named(&self, problem: usize) -> bool {
        let mut matches = self.for_problem(problem).filter_map(|(_, found)| found);
        matches.any(|found| found.quality >= MatchQuality::Pattern)
    }
}
