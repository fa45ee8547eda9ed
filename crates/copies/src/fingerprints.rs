//! Hashes every short run of a program's tokens, in a way that renaming does not change.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use foldhash::quality::FixedState;

use crate::tokens::{self, Token};

/// Runs of this many tokens, without punctuation, survive most edits.
const SHORT_RUN: usize = 5;
/// Runs of this many, with punctuation, tell apart programs that are alike by chance.
const LONG_RUN: usize = 8;

pub struct Fingerprints {
    /// Each run's hash and lines, in the order of the hashes.
    runs: Vec<(u64, RangeInclusive<u32>)>,
    /// This is the same for programs that differ only in names, comments, strings and layout.
    pub(crate) whole: u64,
    /// This is the same for programs that differ only in white space.
    pub(crate) text: u64,
}

impl Fingerprints {
    /// `language` is a language's code in ICPC's packages.
    pub fn of(language: &str, text: &str) -> Self {
        let tokens = tokens::of(language, text);
        let mut bare = tokens.clone();
        bare.retain(|token| !matches!(token.0, Token::Punctuation(_)));
        let mut runs = Vec::new();
        for (tokens, length) in [(&bare, SHORT_RUN), (&tokens, LONG_RUN)] {
            let coded = coded(tokens);
            let windows = coded.windows(length).zip(tokens.windows(length));
            runs.extend(
                windows.map(|(run, tokens)| (hash(run), tokens[0].1..=tokens[length - 1].1)),
            );
        }
        runs.sort_unstable_by_key(|run| run.0);
        Self {
            runs,
            whole: hash(&coded(&tokens)),
            text: FixedState::default().hash_one(Vec::from_iter(text.split_whitespace())),
        }
    }

    /// Returns each hash once.
    pub(crate) fn hashes(&self) -> impl Iterator<Item = u64> {
        self.runs.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0)
    }

    pub(crate) fn has(&self, hash: u64) -> bool {
        self.runs.binary_search_by_key(&hash, |run| run.0).is_ok()
    }

    pub(crate) fn lines_with(&self, is_wanted: impl Fn(u64) -> bool) -> impl Iterator<Item = u32> {
        let wanted = self.runs.iter().filter(move |run| is_wanted(run.0));
        wanted.flat_map(|run| run.1.clone())
    }
}

/// A name is known only by how far back it was last used, which shows how values flow.
fn coded(tokens: &[(Token, u32)]) -> Vec<(u64, usize)> {
    let mut last_use = foldhash::HashMap::default();
    let coded = tokens.iter().enumerate().map(|(at, token)| match token.0 {
        Token::Name(name) => (0, last_use.insert(name, at).map_or(0, |last| at - last)),
        other => (FixedState::default().hash_one(other), 0),
    });
    coded.collect()
}

fn hash(run: &[(u64, usize)]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for (at, &(fixed, distance)) in run.iter().enumerate() {
        (fixed, if distance <= at { distance } else { 0 }).hash(&mut hasher);
    }
    hasher.finish()
}
