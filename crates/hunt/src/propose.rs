//! Makes the input that a strategy calls for. It depends only on the seed, the input's number and
//! the corpus.

use tumble_base::blob::Blob;
use tumble_base::error::{Error, Result};
use tumble_engine::runner::{Cancelled, ProblemRunner};
use tumble_inputs::mutate::{Dictionary, Hints, mutate_text};
use tumble_inputs::{Change, MAX_SIZE, Random, Request, Spec};

use crate::corpus::{Corpus, Entry, LARGEST_ENTRY};
use crate::format::InputFormat;
use crate::schedule::Strategy;
use crate::search::{Goal, InputSearch};
use crate::sizes::TINY;

/// The kinds of the large inputs, in turn. An empty name stands for a mix.
const LARGE_KINDS: [&str; 12] = [
    "largest",
    "deep",
    "",
    "most-cases",
    "extremes",
    "",
    "flat",
    "sorted",
    "uniform",
    "reversed",
    "",
    "repeats",
];
/// How many times a small input is made afresh if it has been run before.
const TRIES: u64 = 6;
/// Under a guess that no validator checks, each of the first inputs is the one most like the known
/// tests out of several. So if a bug shows on a legal input, that is likely to be found first.
const CAUTIOUS_INPUTS: u64 = 200;
const CAUTIOUS_TRIES: u64 = 24;
/// Keeps the random streams of mutations apart from those that the generator uses.
const STREAM: u64 = 1 << 62;

pub struct Proposer<'a> {
    pub runner: ProblemRunner<'a>,
    pub search: &'a InputSearch,
    pub format: &'a InputFormat,
    pub dictionary: &'a Dictionary,
    pub corpus: &'a Corpus,
    /// The largest size that the reference can manage.
    pub largest_size: &'a (dyn Fn() -> u32 + Sync),
}

pub struct Proposal {
    pub input: Blob,
    /// The size that was asked for, if the input was generated.
    pub size: Option<u32>,
    /// The kind that was asked for, if the input is just as it was generated. It is empty for a mix.
    pub kind: Option<&'static str>,
}

impl Proposer<'_> {
    /// `earlier` is how many inputs the strategy has had before. Returns `None` if the strategy has
    /// nothing to offer this time.
    pub fn propose(
        &self,
        index: u64,
        (strategy, earlier): (Strategy, u64),
        cancelled: Cancelled,
    ) -> Result<Option<Proposal>> {
        let random = &mut Random::new(self.search.seed, STREAM + index);
        let is_cautious = self.format.invariants.is_some() && index < CAUTIOUS_INPUTS;
        let mut best: Option<(usize, Proposal)> = None;
        for attempt in 0..if is_cautious { CAUTIOUS_TRIES } else { TRIES } {
            let Some(proposal) = self.make(
                index + (attempt << 40),
                (strategy, earlier),
                random,
                cancelled,
            )?
            else {
                break;
            };
            let input = &proposal.input;
            let is_repeat = input.len() < 1000
                && strategy != Strategy::Generated
                && self.corpus.has_run(&input.bytes()?);
            let penalty = match self.format.broken_by(input) {
                None => continue,
                Some(_) if is_repeat => usize::MAX,
                Some(broken) if is_cautious && input.len() <= LARGEST_ENTRY => broken.len(),
                Some(_) => 0,
            };
            best = best
                .filter(|best| best.0 <= penalty)
                .or(Some((penalty, proposal)));
            if penalty == 0 {
                break;
            }
        }
        Ok(best.map(|best| best.1))
    }

    fn make(
        &self,
        index: u64,
        (strategy, earlier): (Strategy, u64),
        random: &mut Random,
        cancelled: Cancelled,
    ) -> Result<Option<Proposal>> {
        let (largest, spec) = (
            (self.largest_size)(),
            self.format.spec.as_ref().map(|own| &*own.spec),
        );
        let fresh = |kind: &str, size: u32| {
            let kind =
                (self.format.source.as_ref()).and_then(|source| source.kind_named(kind).ok());
            // These kinds ignore the size.
            let kind = kind.filter(|_| size == MAX_SIZE || size == 1);
            let request = Request {
                kind,
                seed: self.search.seed,
                index,
                size,
                length: None,
            };
            self.generate(&request, cancelled)
        };
        let parent = match self.search.goal {
            Goal::Slowest if random.chance(70) => self.corpus.pick_hard(random),
            _ => self.corpus.pick(random),
        };
        let tiny = TINY as u32;
        let mutant = match (strategy, parent) {
            (Strategy::Generated, _) => {
                let Some(source) = &self.format.source else {
                    return Ok(None);
                };
                let request = self.search.request(source, index);
                let is_allowed = source.inputs().is_none() || request.size <= largest;
                return if is_allowed {
                    self.generate(&request, cancelled)
                } else {
                    Ok(None)
                };
            }
            (Strategy::Tiny, _) if earlier == 0 => return fresh("smallest", 1),
            (Strategy::Tiny, _) => {
                return fresh("", 1 + random.below(TINY.min(4 + 2 * earlier)) as u32);
            }
            (Strategy::Medium, _) => {
                return fresh("", largest.min(tiny + 1 + random.below(45) as u32));
            }
            (Strategy::AnySize, _) => {
                // Steps near the golden ratio spread any number of first inputs evenly.
                return fresh("", 1 + (earlier * 61 % u64::from(largest)) as u32);
            }
            (Strategy::Large, _) => {
                return fresh(LARGE_KINDS[earlier as usize % LARGE_KINDS.len()], largest);
            }
            (Strategy::WorstCase, _) => {
                let Some(Proposal { input, size, .. }) =
                    fresh(random.pick(&["largest", "largest", "deep"]), largest)?
                else {
                    return Ok(None);
                };
                let text = String::from_utf8_lossy(&input.bytes()?).into_owned();
                let shaped = self.mutate(spec, &text, &[], Change::WorstCase, random);
                return Ok(Some(Proposal {
                    input: shaped.map_or(input, Blob::from),
                    size,
                    kind: None,
                }));
            }
            (_, None) => return fresh("", 1 + random.below(TINY) as u32),
            (Strategy::Slowest, _) => self.corpus.slowest.as_ref().and_then(|(_, entry)| {
                let change = random.pick(&[Change::WorstCase, Change::Small, Change::ScaleUp]);
                self.mutate(spec, &entry.input, &[], change, random)
            }),
            (Strategy::ScaleUp, Some(_)) if largest < MAX_SIZE => None,
            (Strategy::ScaleUp, Some(parent)) => {
                self.mutate(spec, &parent.input, &[], Change::ScaleUp, random)
            }
            (_, Some(parent)) => self.change_a_little(strategy, parent, random),
        };
        Ok(mutant.map(|text| Proposal {
            input: text.into(),
            size: None,
            kind: None,
        }))
    }

    /// An entry that a validator let in may lie outside the guessed spec, so each way falls back on
    /// a looser one.
    fn change_a_little(
        &self,
        strategy: Strategy,
        parent: &Entry,
        random: &mut Random,
    ) -> Option<String> {
        let InputFormat {
            spec,
            loose,
            is_guess,
            has_validator,
            ..
        } = self.format;
        let strict = spec
            .as_ref()
            .map(|own| &*own.spec)
            .filter(|_| strategy == Strategy::Mutation);
        let loose = loose
            .as_ref()
            .filter(|_| strategy != Strategy::TextMutation);
        let mut specs = [strict, loose].into_iter();
        let mutant = specs.find_map(|spec| {
            self.mutate(
                spec,
                &parent.input,
                &parent.comparisons,
                Change::Small,
                random,
            )
        });
        let may_edit_text = spec.is_none() || *is_guess && *has_validator;
        mutant.or_else(|| {
            let hints = self.hints(&parent.comparisons, random);
            may_edit_text.then(|| mutate_text(&parent.input, &hints, !has_validator, random))
        })
    }

    fn mutate(
        &self,
        spec: Option<&Spec>,
        input: &str,
        comparisons: &[(i64, i64)],
        change: Change,
        random: &mut Random,
    ) -> Option<String> {
        let input = String::from_utf8(self.format.tidied(input.as_bytes())).ok()?;
        spec?.mutate(&input, change, &self.hints(comparisons, random), random)
    }

    fn hints<'a>(&'a self, comparisons: &'a [(i64, i64)], random: &mut Random) -> Hints<'a> {
        let donor = self.corpus.pick(random).map_or("", |entry| &entry.input);
        Hints {
            dictionary: self.dictionary,
            comparisons,
            donor,
        }
    }

    /// A spec may be unable to meet its own rules. That is an error only if there is nothing to
    /// mutate instead.
    fn generate(&self, request: &Request, cancelled: Cancelled) -> Result<Option<Proposal>> {
        let Some(source) = &self.format.source else {
            return Ok(None);
        };
        let size = source.inputs().map(|_| request.size);
        let kind = (source.inputs().zip(request.kind)).map(|(own, at)| own.kinds()[at].name);
        match self.runner.generate(source, request, cancelled) {
            Err(Error::Usage(_)) if size.is_some() && !self.corpus.is_empty() => Ok(None),
            input => Ok(Some(Proposal {
                input: input?,
                size,
                kind: Some(kind.unwrap_or_default()),
            })),
        }
    }
}
