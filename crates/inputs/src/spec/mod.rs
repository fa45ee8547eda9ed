//! Input specs. A spec is a short text that defines a generator, a validator and a shrinker.
//!
//! `docs/spec.md` describes the language. [`parse`] turns it into a [`Syntax`], which [`read`],
//! [`generate`] and [`shrink`] each walk.

mod cases;
mod constraints;
mod cpp;
mod domain;
mod edit;
mod error;
mod estimator;
mod evaluate;
mod expr;
mod formula;
mod generate;
mod ids;
mod interval;
mod limits;
mod lists;
mod mutate;
mod number;
mod parse;
mod pattern;
mod prime;
mod read;
mod report;
mod shrink;
mod state;
mod syntax;
mod text_order;

use std::sync::Arc;

use generate::GenPlan;
use parse::{Addition, Narrowing, Restrictions};
use read::read;
use report::{BoundsReached, Tally};
use syntax::{ROOT, Syntax};

use crate::mutate::Hints;
use crate::{InputError, Inputs, Kind, Random, Request};

pub use constraints::Constraints;
pub use error::SpecError;
pub use mutate::Change;

/// A description of a problem's inputs.
#[derive(Debug, Clone)]
pub struct Spec {
    syntax: Arc<Syntax>,
    plan: Arc<GenPlan>,
    /// The length of the spec itself. The rest of the syntax's text is what restricts it.
    own_length: usize,
    restrictions: Restrictions,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, SpecError> {
        Self::new(text, text.len(), Restrictions::default())
    }

    /// Returns this spec with the fields called `name` also restricted to `range`. That may be
    /// `1..10`, `5`, or `n-1..n` in terms of earlier fields. For a text, it restricts the length.
    pub fn narrowed(&self, name: &str, range: &str) -> Result<Self, SpecError> {
        let (name, range) = (error::escaped(name.trim()), error::escaped(range.trim()));
        let text = format!("{}\n{name}={range}", self.syntax.text);
        let start = self.syntax.text.len() + 1;
        let narrowing = Narrowing {
            name: start..start + name.len(),
            range: text.len() - range.len()..text.len(),
        };
        let mut restrictions = self.restrictions.clone();
        restrictions.narrowings.push(narrowing);
        Self::new(&text, self.own_length, restrictions)
    }

    /// Returns this spec with a further assert. That goes in the outermost braces that know its
    /// names, so `sum(n) <= 100` is about the whole input and `n*m <= 100` about each case.
    pub fn asserting(&self, condition: &str) -> Result<Self, SpecError> {
        let condition = error::escaped(condition.trim());
        let text = format!("{}\nassert {condition}", self.syntax.text);
        let placed = |blocks: Vec<usize>| {
            let (mut all, condition) = (
                self.restrictions.clone(),
                text.len() - condition.len()..text.len(),
            );
            all.additions.push(Addition { condition, blocks });
            all
        };
        let (mut blocks, mut failure) = (Vec::new(), None::<error::Diagnostic>);
        for block in ROOT..self.syntax.blocks.len() {
            let is_array = self.syntax.owner(block).is_some_and(|owner| owner.is_array);
            if is_array
                || blocks
                    .iter()
                    .any(|&outer| self.syntax.encloses(outer, block))
            {
                continue;
            }
            let asserts = self.syntax.asserts.len();
            match parse::parse(&text, self.own_length, &placed(vec![block])) {
                // A block without braces, such as a missing `else`, reads no assert.
                Ok(syntax) => blocks.extend((syntax.asserts.len() > asserts).then_some(block)),
                Err(new) if (failure.as_ref()).is_none_or(|old| new.span.end > old.span.end) => {
                    failure = Some(new)
                }
                Err(_) => {}
            }
        }
        match failure.filter(|_| blocks.is_empty()) {
            Some(diagnostic) => Err(SpecError::new(&diagnostic, &text, self.own_length)),
            None => Self::new(&text, self.own_length, placed(blocks)),
        }
    }

    fn new(text: &str, own_length: usize, restrictions: Restrictions) -> Result<Self, SpecError> {
        let syntax = parse::parse(text, own_length, &restrictions)
            .map_err(|diagnostic| SpecError::new(&diagnostic, text, own_length))?;
        let plan = Arc::new(GenPlan::new(&syntax));
        Ok(Self {
            syntax: Arc::new(syntax),
            plan,
            own_length,
            restrictions,
        })
    }

    /// States the spec's rules for a problem's statement.
    pub fn constraints(&self) -> Constraints<'_> {
        Constraints::new(&self.syntax, self.own_length, &self.restrictions)
    }

    /// Writes a C++ program that accepts an input if it meets `problem`, and the spec of the group
    /// that its arguments name.
    pub fn standalone_validator(problem: Option<&Self>, groups: &[(&str, &Self)]) -> String {
        let groups: Vec<_> = groups.iter().map(|one| (one.0, &*one.1.syntax)).collect();
        cpp::validator(problem.map(|spec| &*spec.syntax), &groups)
    }

    /// The spec as it was written, without any narrowing.
    pub fn text(&self) -> &str {
        &self.syntax.text[..self.own_length]
    }

    /// Names the ends of the spec's ranges and asserted limits, such as "n = 2e5 (its largest)".
    pub fn bounds(&self) -> Vec<String> {
        report::bounds(&self.syntax)
            .into_iter()
            .map(|bound| bound.name)
            .collect()
    }

    /// Says which of [`Spec::bounds`] `input` reaches. An illegal input reaches none.
    pub fn bounds_reached(&self, input: &[u8]) -> Vec<bool> {
        let bounds = report::bounds(&self.syntax);
        read(&self.syntax, input, || BoundsReached::new(&bounds))
            .unwrap_or_else(|_| BoundsReached::new(&bounds))
            .reached
    }

    /// Returns a legal input that differs from `input`, or `None` if it finds none.
    pub fn mutate(
        &self,
        input: &str,
        change: Change,
        hints: &Hints,
        random: &mut Random,
    ) -> Option<String> {
        mutate::mutate(&self.syntax, &self.plan, input, change, hints, random)
    }

    /// Whether a case is a few numbers, with no list or text that grows.
    pub fn has_only_lone_numbers(&self) -> bool {
        !self.plan.has_sizes
    }

    fn tally(&self, input: &[u8]) -> Option<Tally> {
        read(&self.syntax, input, || Tally::new(&self.syntax)).ok()
    }
}

impl Inputs for Spec {
    fn version(&self) -> u32 {
        generate::VERSION
    }

    fn kinds(&self) -> &[Kind] {
        &generate::KINDS
    }

    fn generate(&self, request: &Request) -> Result<String, String> {
        match request.length {
            Some(_) => Err(
                "a spec cannot choose the length of an answer; narrow one of its ranges instead"
                    .into(),
            ),
            None => generate::generate(&self.syntax, &self.plan, request),
        }
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        read(&self.syntax, input, || ())
    }

    fn count_cases(&self, input: &[u8]) -> usize {
        match self.syntax.cases() {
            Some(_) => self.tally(input).map_or(0, |tally| tally.cases()),
            None => 1,
        }
    }

    fn summary(&self, input: &[u8]) -> String {
        let is_size = |field: usize| {
            self.plan.fields[field].is_size || self.plan.fields[field].is_index_bound
        };
        self.tally(input).map_or(String::new(), |tally| {
            tally.summary(&self.syntax, is_size, input)
        })
    }

    fn complexity(&self, input: &[u8]) -> Vec<u64> {
        shrink::complexity(&self.syntax, input)
    }

    fn shrink_passes(&self) -> &[&'static str] {
        &shrink::PASS_NAMES
    }

    fn simpler<'a>(
        &'a self,
        input: &'a [u8],
        pass: usize,
    ) -> Box<dyn Iterator<Item = String> + 'a> {
        shrink::simpler(&self.syntax, &self.plan, input, pass)
    }
}
