//! One test: where it is kept, and how it is made.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use tumble_base::blob::{Blob, Data};
use tumble_inputs::{Inputs, Request};

use super::{CreditRule, Helper, InputSource, InputSpec};
use crate::program::Files;

/// How many times a spec is asked for an input that its group does not have yet.
const TRIES_FOR_NEW_INPUT: u64 = 20;

pub struct Test {
    pub name: String,
    /// Contestants may see its data.
    pub is_public: bool,
    /// `judge harden` added it, so it has no say in an inferred time limit.
    pub is_hardened: bool,
    /// How `gen` makes this test, if it does.
    pub recipe: Option<Recipe>,
    /// The input and answer on disk. They are used in place of the recipe unless it has changed.
    pub stored: Option<(Data, Data)>,
    /// The hashes of the recipe that `gen` recorded when it wrote the stored files.
    pub stored_keys: Option<[String; 2]>,
    /// The group's spec, which the input must satisfy as well as the problem's.
    pub spec: Option<InputSpec>,
    /// The group's validator, which must accept the input as well as the problem's.
    pub validator: Option<Helper>,
    pub extras: Extras,
    /// The test's own points, which replace its share of the group's.
    pub points: Option<f64>,
    pub credit_rule: CreditRule,
    pub made: OnceLock<(Blob, Option<Blob>)>,
    /// The hash of its input, answer and extras.
    pub content_key: OnceLock<String>,
}

/// What a package may attach to a test.
#[derive(Debug, Clone, Default)]
pub struct Extras {
    /// Command-line arguments for the submission.
    pub arguments: Vec<String>,
    /// Files that are put in the submission's scratch folder.
    pub files: Files,
    pub checker_arguments: Vec<String>,
    pub validator_arguments: Vec<String>,
    /// Replacements for `validator_arguments`, keyed by the validator's name.
    pub own_validator_arguments: BTreeMap<String, Vec<String>>,
}

/// A test of the setter's own validator or checker.
pub struct Probe {
    pub test: Test,
    /// The output to give the checker. If it is `None`, the probe tests the validator.
    pub output: Option<Data>,
    pub is_valid: bool,
}

impl Extras {
    pub(crate) fn arguments_of(&self, validator: &Helper) -> Vec<String> {
        let names = [validator.program.file_stem(), validator.program.file_name()];
        let own = names
            .into_iter()
            .find_map(|name| self.own_validator_arguments.get(name?.to_str()?));
        [
            &own.unwrap_or(&self.validator_arguments)[..],
            &self.arguments,
        ]
        .concat()
    }
}

pub enum Recipe {
    Generate(InputSource, Request),
    /// One of a group's inputs from a spec.
    InSeries(Arc<Series>, usize),
    /// A fixed input, which the reference answers unless an answer is given.
    Fixed(Data, Option<Data>),
}

/// A group's requests to one spec. They are chosen together, because a spec may allow so few inputs
/// that two requests would give the same one.
pub struct Series {
    pub spec: InputSpec,
    pub requested: Vec<Request>,
    distinct: OnceLock<Vec<Result<Request, String>>>,
}

impl Test {
    pub fn new(name: String, recipe: Option<Recipe>, stored: Option<(Data, Data)>) -> Self {
        Self {
            is_public: name.starts_with("sample/"),
            is_hardened: false,
            name,
            recipe,
            stored,
            stored_keys: None,
            spec: None,
            validator: None,
            extras: Extras::default(),
            points: None,
            credit_rule: CreditRule::default(),
            content_key: OnceLock::new(),
            made: OnceLock::new(),
        }
    }

    /// Returns the size of the input, or `u64::MAX` if it has to be generated.
    pub(crate) fn stored_bytes(&self) -> u64 {
        match self.stored_input() {
            Some(Data::Memory(bytes)) => bytes.len() as u64,
            Some(Data::File(path)) => path.metadata().map_or(u64::MAX, |status| status.len()),
            None => u64::MAX,
        }
    }

    pub fn stored_input(&self) -> Option<&Data> {
        match (&self.stored, &self.recipe) {
            (Some((input, _)), _) | (_, Some(Recipe::Fixed(input, _))) => Some(input),
            _ => None,
        }
    }

    pub fn is_generated(&self) -> bool {
        matches!(
            self.recipe,
            Some(Recipe::Generate(..) | Recipe::InSeries(..))
        )
    }
}

impl Series {
    pub fn new(spec: InputSpec, requested: Vec<Request>) -> Self {
        let distinct = OnceLock::new();
        Self {
            spec,
            requested,
            distinct,
        }
    }

    /// Returns a request whose input differs from the others', if the spec allows that.
    pub fn request(&self, position: usize) -> Result<Request, String> {
        self.distinct.get_or_init(|| self.choose())[position].clone()
    }

    /// A failing search is slow, so its error is reused for all the requests after it.
    fn choose(&self) -> Vec<Result<Request, String>> {
        let mut chosen: Vec<_> = self.requested.iter().copied().map(Ok).collect();
        let mut order: Vec<usize> = (0..chosen.len()).collect();
        // Requests for a particular kind go first, since they have fewer inputs to choose from.
        order.sort_by_key(|&position| self.requested[position].kind.is_none());
        let (mut seen, mut failure) = (HashSet::new(), None);
        for position in order {
            chosen[position] = match failure {
                Some(cause) => Err(cause),
                None => self.vary(self.requested[position], &mut seen),
            };
            failure = chosen[position].clone().err();
        }
        chosen
    }

    fn vary(
        &self,
        requested: Request,
        seen: &mut HashSet<blake3::Hash>,
    ) -> Result<Request, String> {
        for turn in 0..TRIES_FOR_NEW_INPUT {
            let request = Request {
                // If the kind keeps giving inputs that are taken, any kind will do.
                kind: requested.kind.filter(|_| turn < TRIES_FOR_NEW_INPUT / 2),
                index: requested.index + (turn << 32),
                size: (requested.size + 5 * turn as u32).min(tumble_inputs::MAX_SIZE),
                ..requested
            };
            if seen.insert(blake3::hash(self.spec.spec.generate(&request)?.as_bytes())) {
                return Ok(request);
            }
        }
        Ok(requested)
    }
}
