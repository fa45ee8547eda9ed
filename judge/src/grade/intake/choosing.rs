//! Picks a contestant's one program for each problem, or says why there is none.

use std::sync::Arc;

use super::assembling::{Source, Work, assemble};
use super::claims::{Claim, Fit, Target};
use super::files::{File, Files};
use super::folding::{extension, fold, stem};
use super::{Contestant, listed};
use crate::error::{Error, Result};
use crate::program::{Language, Languages};
use crate::store::Store;
use crate::text::escape;

/// More programs than this for one problem are not read, only named.
const MOST_CANDIDATES: usize = 20;

pub struct Chooser<'a> {
    pub targets: Vec<Target>,
    pub languages: &'a Languages,
    /// Takes the files that have its extensions.
    pub preferred: Option<&'a Arc<Language>>,
}

pub enum Choice {
    /// With what the teacher may want to know about the choice.
    One(Work, Option<String>),
    /// With the reason.
    Missing(String),
    /// The judge could not look, for this reason.
    Failed(String),
}

/// A source file, and the problems that it fits best.
struct Sorted<'a> {
    source: Source<'a>,
    claims: Vec<(usize, Claim)>,
}

/// A file that a program starts in, and the others that belong to it for certain.
struct Candidate<'a> {
    start: Source<'a>,
    parts: Vec<&'a File>,
}

impl Chooser<'_> {
    pub fn is_source(&self, name: &str) -> bool {
        self.language_of(name).is_some()
    }

    pub fn names_a_problem(&self, name: &str) -> bool {
        self.targets.iter().any(|target| target.is_named(name))
    }

    fn language_of(&self, name: &str) -> Option<&Language> {
        let usual = self.languages.for_file(name.as_ref());
        // `.c` is not C++ for being `.C` in another case.
        let is_its_own = |language: &&Arc<Language>| match usual {
            Some(usual) => language
                .source_extensions()
                .any(|own| usual.extensions.iter().any(|e| e == own)),
            None => language.is_source(name.as_ref()),
        };
        (self.preferred.filter(is_its_own).or(usual)).map(|language| &**language)
    }

    /// One for each problem.
    pub fn choose(&self, contestant: &Contestant, store: &Store) -> Result<Vec<Choice>> {
        let problems = 0..self.targets.len();
        let files = match Files::of(&contestant.handed_in, store) {
            Err(Error::Judge(cause)) => {
                return Ok(problems.map(|_| Choice::Failed(cause.clone())).collect());
            }
            files => files?,
        };
        let sorted: Vec<Sorted> = files
            .all
            .iter()
            .filter_map(|file| self.sort(file))
            .collect();
        let choose = |problem| match self.choose_for(problem, &sorted, &files) {
            Ok(choice) => choice,
            Err(Error::Usage(reason)) => Choice::Missing(reason),
            Err(error) => Choice::Failed(error.to_string()),
        };
        Ok(problems.map(choose).collect())
    }

    fn sort<'a>(&'a self, file: &'a File) -> Option<Sorted<'a>> {
        let language = self.language_of(&file.name)?;
        let claims = self.targets.iter().map(|target| target.claim(&file.name));
        let mut claims: Vec<(usize, Claim)> = (claims.enumerate())
            .filter_map(|(problem, claim)| Some((problem, claim?)))
            .collect();
        let best = claims.iter().map(|(_, claim)| (claim.fit, claim.end)).max();
        claims.retain(|(_, claim)| Some((claim.fit, claim.end)) == best);
        let source = Source { file, language };
        Some(Sorted { source, claims })
    }

    fn choose_for(&self, problem: usize, sorted: &[Sorted], files: &Files) -> Result<Choice> {
        let target = &self.targets[problem];
        let fit = |one: &Sorted| one.claim(problem).map(|claim| claim.fit);
        let is_named = |one: &Sorted| fit(one) >= Some(Fit::Pattern);
        let has_named = sorted.iter().any(is_named);
        let is_only_problem = self.targets.len() == 1;
        let (chosen, rest): (Vec<&Sorted>, Vec<&Sorted>) =
            sorted.iter().partition(|one| match () {
                _ if has_named => is_named(one),
                _ => is_only_problem || fit(one).is_some(),
            });
        if let Some(shared) = chosen.iter().find(|one| one.claims.len() > 1) {
            let names = shared
                .claims
                .iter()
                .map(|claim| &self.targets[claim.0].name);
            return Ok(Choice::Missing(format!(
                "{} fits several problems ({}); rename it",
                listed([&shared.source.file.name]),
                listed(names)
            )));
        }

        let mut units = std::collections::BTreeMap::<&str, Vec<Source>>::new();
        for one in &chosen {
            let claim = one.claim(problem).filter(|_| has_named || !is_only_problem);
            let unit = &one.source.file.name[..claim.map_or(0, |claim| claim.unit_end)];
            units.entry(unit).or_default().push(one.source);
        }
        let mut candidates: Vec<Candidate> = (units.iter())
            .flat_map(|(unit, sources)| candidates(target, sources, !unit.is_empty()))
            .collect();
        // A pattern may also fit a file that another only calls.
        if (2..=MOST_CANDIDATES).contains(&candidates.len()) {
            let mains: Vec<Source> = candidates
                .iter()
                .map(|one| one.start)
                .filter(Source::can_start)
                .collect();
            candidates.retain(|Candidate { start, .. }| {
                let calls =
                    |main: &Source| main.language.name == start.language.name && main.uses(start);
                start.can_start() || !mains.iter().any(calls)
            });
        }
        let mut works: Vec<Work> = Vec::new();
        for candidate in candidates.iter().take(MOST_CANDIDATES) {
            let work = candidate.assemble(sorted, files)?;
            // Such as a zip beside its unpacked copy.
            if !works.iter().any(|other| other.has_same_text(&work)) {
                works.push(work);
            }
        }
        let names = listed(candidates.iter().map(|one| &one.start.file.name));
        let work = match works.pop() {
            None => return Ok(Choice::Missing(self.why_none(target, files))),
            Some(work) if works.is_empty() && candidates.len() <= MOST_CANDIDATES => work,
            Some(_) => {
                return Ok(Choice::Missing(format!(
                    "several programs could be meant ({names}); keep one"
                )));
            }
        };

        let mut notes = files.troubles.clone();
        if !has_named && !is_only_problem {
            notes.push(format!(
                "took {names}, whose name is only partly the problem's"
            ));
        }
        let is_left_out = |one: &&&Sorted| {
            let is_in_work = work
                .files
                .keys()
                .any(|name| one.source.file.name.ends_with(name));
            let is_start = candidates
                .iter()
                .any(|c| std::ptr::eq(c.start.file, one.source.file));
            (is_only_problem || fit(one).is_some()) && !is_in_work && !is_start
        };
        let others = chosen.iter().chain(&rest).filter(is_left_out);
        let others = listed(others.map(|one| &one.source.file.name));
        notes.extend((!others.is_empty()).then(|| format!("judged {names}, not {others}")));
        Ok(Choice::One(
            work,
            (!notes.is_empty()).then(|| notes.join("; ")),
        ))
    }

    fn why_none(&self, target: &Target, files: &Files) -> String {
        let is_elsewhere = |file: &&File| self.sort(file).is_some_and(|one| !one.claims.is_empty());
        let unused: Vec<&File> = files
            .all
            .iter()
            .filter(|file| !is_elsewhere(file))
            .collect();
        let is_archive =
            |file: &&File| ["rar", "7z", "tar", "gz", "tgz"].contains(&&extension(&file.name)[..]);
        let names = listed(unused.iter().map(|file| &file.name));
        let problem = escape(&target.name);
        let reason = match () {
            _ if unused.iter().any(|file| self.is_source(&file.name)) => {
                format!("no source file is named for {problem}; there is {names}")
            }
            _ if unused.iter().any(is_archive) => {
                format!("only zips can be opened, so unpack the archive; there is {names}")
            }
            _ if !unused.is_empty() => {
                format!("no source file for {problem} in a known language; there is {names}")
            }
            _ if !files.troubles.is_empty() => return files.troubles.join("; "),
            _ if files.all.is_empty() => "nothing was sent".into(),
            _ => format!("nothing was sent for {problem}"),
        };
        [&[reason], &files.troubles[..]].concat().join("; ")
    }
}

impl Sorted<'_> {
    fn claim(&self, problem: usize) -> Option<Claim> {
        let own = self.claims.iter().find(|claim| claim.0 == problem);
        own.map(|claim| claim.1)
    }
}

/// The programs in a file or folder. One that `is_named` for the problem holds one by the rules.
fn candidates<'a>(target: &Target, sources: &[Source<'a>], is_named: bool) -> Vec<Candidate<'a>> {
    let (mut starts, parts): (Vec<Source>, Vec<Source>) = match sources {
        [only] => (vec![*only], Vec::new()),
        _ => sources.iter().partition(|source| source.can_start()),
    };
    let is_main = |source: &Source| {
        let mut others = sources
            .iter()
            .filter(|other| other.file.name != source.file.name);
        source.is_script()
            && fold(stem(source.base_name())) == "main"
            && others.all(|other| {
                other.language.name == source.language.name
                    && (is_named || other.base_name() == "__init__.py" || source.uses(other))
            })
    };
    let bears_name = |source: &Source| target.is_named(stem(source.base_name()));
    if starts.iter().any(bears_name) {
        starts.retain(bears_name);
    } else if starts.iter().any(is_main) {
        starts.retain(is_main);
    }
    // With no `main` anywhere, the compiler will say what is wrong.
    starts.extend(parts.first().filter(|_| starts.is_empty()));
    let candidate = |start: Source<'a>| {
        let is_part = |part: &&Source| {
            is_named
                && part.language.name == start.language.name
                && !std::ptr::eq(part.file, start.file)
        };
        let parts = parts.iter().filter(is_part).map(|part| part.file).collect();
        Candidate { start, parts }
    };
    starts.into_iter().map(candidate).collect()
}

impl Candidate<'_> {
    fn assemble(&self, sorted: &[Sorted], files: &Files) -> Result<Work> {
        let start = self.start;
        let folder = start
            .file
            .name
            .strip_suffix(start.base_name())
            .unwrap_or("");
        let is_near = |file: &File| file.name.starts_with(folder);
        let is_taken = |file: &File| {
            let mut taken = self.parts.iter().chain([&start.file]);
            taken.any(|taken| taken.name == file.name)
        };
        let is_spare = |source: &Source| {
            source.language.name == start.language.name
                && is_near(source.file)
                && !is_taken(source.file)
                && (source.is_script() || !source.can_start())
        };
        let spares = sorted.iter().map(|one| one.source).filter(is_spare);
        let spares: Vec<&File> = spares.map(|source| source.file).collect();
        let headers =
            || (files.all.iter()).filter(|file| start.language.is_header(file.name.as_ref()));
        // Another problem's folder may have a header of the same name.
        let has_nearer = |file: &File| {
            let name = file.name.rsplit('/').next();
            headers().any(|near| is_near(near) && near.name.rsplit('/').next() == name)
        };
        let headers: Vec<&File> = headers()
            .filter(|file| is_near(file) || !has_nearer(file))
            .collect();
        assemble(start, &self.parts, &spares, &headers)
    }
}
