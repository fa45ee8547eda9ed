//! Decides which problem a file is meant for, from its name and its folders' names.

use std::path::Path;

use glob::MatchOptions;
use tumble_base::error::{Error, Result, suggestion};
use tumble_base::text::quote;

use super::files::{extension, is_archive, stem};
use super::listing::listed;
use super::spelling::{fold, is_number, words};

/// Matches file paths against one problem's name and its `--match` patterns.
pub struct ProblemMatcher {
    pub name: String,
    folded: String,
    patterns: Vec<glob::Pattern>,
}

/// The value of one `--match` flag.
#[derive(Clone)]
pub struct FilePattern {
    problem: String,
    glob: glob::Pattern,
}

/// How well a name matches a problem. Later variants are better matches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MatchQuality {
    /// The name contains the problem's name among other words. The number is the length of the
    /// problem's name, so that a longer one wins.
    Partly(usize),
    Pattern,
    /// The name is the problem's, plus the number that a browser or Canvas gives to a second copy.
    Numbered,
    Exactly,
}

/// How a path matches one problem.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PathMatch {
    pub quality: MatchQuality,
    /// This is the offset in the path at which the innermost component of that quality ends.
    pub end: usize,
    /// This is the offset at which the outermost component named after the problem ends. If there
    /// is none, it equals `end`.
    pub unit_end: usize,
}

/// Returns the name that a problem has in file names and reports.
pub(crate) fn problem_name(id: &str) -> String {
    let path = Path::new(id);
    let real = path.canonicalize().unwrap_or_default();
    let name = path.file_name().or(real.file_name());
    let name = name.map_or(id.into(), |name| name.to_string_lossy());
    match &extension(&name)[..] {
        "zip" | "kpp" => stem(&name).to_owned(),
        _ => name.into_owned(),
    }
}

impl FilePattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(_, glob)| !glob.is_empty());
        let (problem, glob) = parts.ok_or("write PROBLEM=PATTERN, as in 'q1=*1*'")?;
        Self::new(problem, glob)
    }

    pub(crate) fn new(problem: &str, glob: &str) -> Result<Self, String> {
        Ok(Self {
            problem: problem.to_owned(),
            glob: glob::Pattern::new(glob).map_err(|fault| fault.msg.to_owned())?,
        })
    }
}

impl ProblemMatcher {
    pub fn all(ids: &[&str], patterns: &[FilePattern]) -> Result<Vec<Self>> {
        let mut matchers: Vec<Self> = Vec::new();
        for id in ids {
            let name = problem_name(id);
            let folded = fold(&name);
            if let Some(twin) = matchers.iter().position(|other| other.folded == folded) {
                return Err(Error::Usage(format!(
                    "the problems {} and {} have the same name, so files cannot be matched to them; \
                     rename one, or give it once",
                    ids[twin], id
                )));
            }
            let patterns = Vec::new();
            matchers.push(Self {
                name,
                folded,
                patterns,
            });
        }
        for FilePattern { problem, glob } in patterns {
            let wanted = fold(&problem_name(problem));
            let Some(found) = matchers.iter().position(|matcher| matcher.folded == wanted) else {
                let names = || matchers.iter().map(|matcher| &matcher.name[..]);
                return Err(Error::Usage(format!(
                    "--match names the problem {}, but the problems are {}{}",
                    quote(problem),
                    listed(names()),
                    suggestion(problem, names())
                )));
            };
            matchers[found].patterns.push(glob.clone());
        }
        Ok(matchers)
    }

    pub(crate) fn is_named(&self, name: &str) -> bool {
        fold(name) == self.folded
    }

    /// Returns whether a pattern without wildcards names this very file.
    pub(crate) fn singles_out(&self, path: &str) -> bool {
        self.patterns
            .iter()
            .any(|glob| ends_with_path(&path.to_lowercase(), &glob.as_str().to_lowercase()))
    }

    /// `path` must be a file's path, with `/` between its components.
    pub(crate) fn match_path(&self, path: &str) -> Option<PathMatch> {
        let ends = path.match_indices('/').map(|(at, _)| at);
        let qualities: Vec<(MatchQuality, usize)> = (ends.chain([path.len()]))
            .filter_map(|end| Some((self.quality(&path[..end], end == path.len())?, end)))
            .collect();
        let &(quality, end) = qualities.iter().max()?;
        let named = qualities
            .iter()
            .find(|(quality, _)| *quality >= MatchQuality::Numbered);
        Some(PathMatch {
            quality,
            end,
            unit_end: named.map_or(end, |(_, end)| *end),
        })
    }

    /// Rates only the last component of `path`.
    fn quality(&self, path: &str, is_file: bool) -> Option<MatchQuality> {
        let name = path.rsplit('/').next()?;
        let bare = match is_file || is_archive(name) {
            true => stem(name),
            false => name,
        };
        let options = MatchOptions {
            case_sensitive: false,
            ..MatchOptions::new()
        };
        let matches = |glob: &glob::Pattern| match glob.as_str().contains('/') {
            true => is_file && glob.matches_with(path, options),
            false => glob.matches_with(name, options) || glob.matches_with(bare, options),
        };
        if self.is_named(bare) {
            Some(MatchQuality::Exactly)
        } else if without_copy_number(bare).is_some_and(|bare| self.is_named(bare)) {
            Some(MatchQuality::Numbered)
        } else if self.patterns.iter().any(matches) {
            Some(MatchQuality::Pattern)
        } else {
            self.is_within(bare)
                .then_some(MatchQuality::Partly(self.folded.len()))
        }
    }

    fn is_within(&self, name: &str) -> bool {
        let words = words(name);
        let runs = (1..=words.len().min(8)).flat_map(|length| words.windows(length));
        runs.into_iter().any(|run| self.is_named(&run.join(" ")))
    }

    /// Removes this problem's name from either end, so that `team-07_sum` and `sum_team-07` both
    /// become `team-07`.
    pub(crate) fn strip_from<'a>(&self, name: &'a str) -> Option<&'a str> {
        let gaps = name.match_indices(['_', '-', ' ', '.']);
        let halves = gaps.map(|(at, _)| (&name[..at], &name[at + 1..]));
        let rests = halves.flat_map(|(before, after)| [(before, after), (after, before)]);
        let rests = rests.filter(|(_, taken)| self.is_named(taken));
        let rests = rests.map(|(rest, _)| rest.trim_matches(['_', '-', ' ', '.']));
        rests.into_iter().find(|rest| !rest.is_empty())
    }
}

/// Returns the problems that a file's path matches best.
pub(crate) fn best_matches(matchers: &[ProblemMatcher], path: &str) -> Vec<(usize, PathMatch)> {
    let matches = matchers.iter().map(|matcher| matcher.match_path(path));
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

pub(crate) fn ends_with_path(path: &str, ending: &str) -> bool {
    let rest = path.strip_suffix(ending);
    rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

fn without_copy_number(name: &str) -> Option<&str> {
    let (bare, number) = match name.strip_suffix(')') {
        Some(open) => open.rsplit_once('(')?,
        None => name.rsplit_once('-')?,
    };
    (is_number(number) && number.len() <= 2).then_some(bare)
}
