//! Measures how much each program has in common with the others.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use crate::Fingerprints;

/// A fingerprint that more versions have than this, or than half of them, is left out.
const MOST_HOLDERS: usize = 100;
/// In a small class, this many may still be one ring of copiers.
const FEW_HOLDERS: usize = 4;
/// A share is of at least this much weight, because a little code is often alike by chance.
const LEAST_WEIGHT: f64 = 120.0;
/// Only this many of each version's closest matches are kept, which bounds the memory.
const MOST_MATCHES: usize = 50;

pub struct Comparison<'a> {
    pub(crate) programs: &'a [Fingerprints],
    /// Each version lists the programs that have the same tokens, apart from names.
    pub versions: Vec<Vec<usize>>,
    /// The most alike come first.
    pub pairs: Vec<Pair>,
    pub(crate) starter: HashSet<u64>,
    /// For each fingerprint that is not starter code, the versions that have it.
    holders: HashMap<u64, Vec<u32>>,
}

pub struct Pair {
    /// These are indices into [`Comparison::versions`].
    pub versions: [usize; 2],
    /// This is the part of their own code that the two share, from 0 to 1.
    pub share: f64,
}

impl<'a> Comparison<'a> {
    pub fn of(programs: &'a [Fingerprints], starter: &[Fingerprints]) -> Self {
        let (mut versions, mut places) = (Vec::<Vec<usize>>::new(), HashMap::default());
        for (at, program) in programs.iter().enumerate() {
            let place = *places.entry(program.whole).or_insert(versions.len());
            versions.resize(versions.len().max(place + 1), Vec::new());
            versions[place].push(at);
        }
        let starter = HashSet::from_iter(starter.iter().flat_map(Fingerprints::hashes));
        let mut holders = HashMap::<u64, Vec<u32>>::default();
        for (at, version) in versions.iter().enumerate() {
            for hash in programs[version[0]]
                .hashes()
                .filter(|hash| !starter.contains(hash))
            {
                holders.entry(hash).or_default().push(at as u32);
            }
        }
        let mut comparison = Self {
            programs,
            versions,
            pairs: Vec::new(),
            starter,
            holders,
        };
        comparison.pairs = comparison.find_pairs();
        comparison
    }

    /// Returns `None` for starter code, and for what most of the class has.
    fn holders_of(&self, hash: u64) -> Option<&[u32]> {
        let most = (self.versions.len() / 2).clamp(FEW_HOLDERS, MOST_HOLDERS);
        Some(
            &self
                .holders
                .get(&hash)
                .filter(|holders| holders.len() <= most)?[..],
        )
    }

    /// The fewer have a fingerprint, the more it says. One that only a pair has weighs 1.
    fn weighed(&self, version: usize) -> impl Iterator<Item = (&[u32], f64)> {
        let weight =
            |holders: usize| (1.0 + self.versions.len() as f64 / holders.max(2) as f64).ln();
        let hashes = self.programs[self.versions[version][0]].hashes();
        (hashes.filter_map(|hash| self.holders_of(hash)))
            .map(move |holders| (holders, weight(holders.len()) / weight(2)))
    }

    fn weight(&self, version: usize) -> f64 {
        self.weighed(version).map(|one| one.1).sum()
    }

    /// Returns the share of any two programs of this version, which is 1 unless little in it is rare.
    pub fn share_within(&self, version: usize) -> f64 {
        (self.weight(version) / LEAST_WEIGHT).min(1.0)
    }

    fn find_pairs(&self) -> Vec<Pair> {
        let total = |version| self.weight(version);
        let totals = Vec::from_iter((0..self.versions.len()).map(total));
        let (mut pairs, mut shared) = (Vec::new(), vec![0.0; totals.len()]);
        let most_alike_first = |a: &Pair, b: &Pair| {
            b.share
                .total_cmp(&a.share)
                .then(a.versions.cmp(&b.versions))
        };
        for version in 0..totals.len() {
            let mut others = Vec::new();
            for (holders, weight) in self.weighed(version) {
                for other in holders
                    .iter()
                    .map(|other| *other as usize)
                    .take_while(|other| *other < version)
                {
                    others.extend((shared[other] == 0.0).then_some(other));
                    shared[other] += weight;
                }
            }
            let pair = |other: usize| Pair {
                versions: [other, version],
                share: std::mem::take(&mut shared[other])
                    / (totals[other] * totals[version]).sqrt().max(LEAST_WEIGHT),
            };
            let mut own = Vec::from_iter(others.into_iter().map(pair));
            own.sort_unstable_by(most_alike_first);
            pairs.extend(own.into_iter().take(MOST_MATCHES));
        }
        pairs.sort_unstable_by(most_alike_first);
        pairs
    }

    /// Returns the lines of `program`, counted from 0, on which it agrees with `other`.
    pub fn shared_lines(&self, program: usize, other: usize) -> BTreeSet<u32> {
        let (program, other) = (&self.programs[program], &self.programs[other]);
        let counts = |hash| match program.whole == other.whole {
            true => !self.starter.contains(&hash),
            false => other.has(hash) && self.holders_of(hash).is_some(),
        };
        program.lines_with(counts).collect()
    }
}
