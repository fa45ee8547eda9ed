//! A test's input and answer: from its files if they are current, else from its recipe.

use super::{Answer, Bench, Cancelled};
use crate::blob::{Blob, Cleaning, Data};
use crate::error::{Error, Result};
use crate::evaluate::helper::USUAL_TIME;
use crate::package::manifest::fingerprint;
use crate::problem::{Helper, Recipe, Source, Test};

impl Bench<'_> {
    /// `keep` saves making it again for another program.
    pub fn open(
        &self,
        test: &Test,
        keep: bool,
        cancelled: Cancelled,
    ) -> Result<(Blob, Option<Blob>)> {
        if let Some((input, answer)) = &test.stored
            && !self.is_stale(test)?
        {
            let input = input.open(self.problem.input_cleaning())?;
            return Ok((input, Some(self.problem.open_answer(answer)?)));
        }
        if let Some(made) = test.made.get() {
            return Ok(made.clone());
        }
        let input = self.make_input(test, cancelled)?;
        let answer = self.make_answer(test, &input, cancelled)?;
        Ok(match keep {
            true => test.made.get_or_init(|| (input, answer)).clone(),
            false => (input, answer),
        })
    }

    /// Whether its recipe has changed since `gen` wrote it.
    pub fn is_stale(&self, test: &Test) -> Result<bool> {
        let written = test.stored_keys.as_ref();
        written.map_or(Ok(false), |written| Ok(*written != self.keys(test)?))
    }

    pub fn make_input(&self, test: &Test, cancelled: Cancelled) -> Result<Blob> {
        let spec = test.spec.as_ref();
        match &test.recipe {
            None => Ok(self.open(test, false, cancelled)?.0),
            Some(Recipe::Fixed(input, _)) => input.open(self.problem.input_cleaning()),
            Some(Recipe::Generate(source, request)) => {
                self.generate_legal((source, request), spec, cancelled)
            }
            Some(Recipe::InSeries(series, position)) => {
                let source = &Source::Spec(series.spec.clone());
                self.generate_legal((source, &series.request(*position)), spec, cancelled)
            }
        }
        .map_err(|error| in_test(test, error))
    }

    /// None if there is no reference.
    pub fn make_answer(
        &self,
        test: &Test,
        input: &Blob,
        cancelled: Cancelled,
    ) -> Result<Option<Blob>> {
        if let Some(Recipe::Fixed(_, Some(answer))) = &test.recipe {
            return self.problem.open_answer(answer).map(Some);
        }
        self.answer_at_leisure(input, cancelled)
            .map_err(|error| in_test(test, error))
    }

    /// The reference may be slow, so it gets far more than the time limit.
    pub fn answer_at_leisure(&self, input: &Blob, cancelled: Cancelled) -> Result<Option<Blob>> {
        match self.answer(input, USUAL_TIME.max(10 * self.rules.limits.cpu), cancelled)? {
            Answer::Given(answer) => Ok(Some(answer)),
            Answer::Unknown => Ok(None),
            Answer::TooHard(trouble) | Answer::Refused(trouble) => Err(self.blame(&trouble, input)),
        }
    }

    /// Short hashes of all that the input, and the answer, are made from. The version of a built-in
    /// generator is left out, so that an upgrade does not make written tests stale.
    pub fn keys(&self, test: &Test) -> Result<[String; 2]> {
        let of_helper = |helper: &Helper| self.helpers.identity(helper, &self.executor.builder);
        let of_data = |data: &Data| Ok::<_, Error>(data.open(Cleaning::None)?.hash()?.to_string());
        let of_request = |r: &tumble_problems::Request| {
            format!("{:?}", (r.kind, r.seed, r.index, r.size, r.length))
        };
        let input = match &test.recipe {
            None => String::new(),
            Some(Recipe::Fixed(input, _)) => of_data(input)?,
            Some(Recipe::Generate(Source::Model(named), request)) => {
                named.name.clone() + &of_request(request)
            }
            Some(Recipe::Generate(Source::Spec(spec), request)) => {
                spec.identity.clone() + &of_request(request)
            }
            Some(Recipe::Generate(Source::Program(generator), request)) => {
                of_helper(&super::seeded(generator, request))?
            }
            Some(Recipe::InSeries(series, position)) => {
                format!(
                    "{} {} {}",
                    series.spec.identity,
                    of_request(&series.wished[*position]),
                    series.wished.len()
                )
            }
        };
        let parts = &self.problem.parts;
        let answerer = match (&test.recipe, &parts.reference) {
            (Some(Recipe::Fixed(_, Some(answer))), _) => of_data(answer)?,
            (_, Some(reference)) => of_helper(reference)?,
            (_, None) => parts
                .model
                .as_ref()
                .map(|named| named.name.clone())
                .unwrap_or_default(),
        };
        let input = format!("{input} {}", self.problem.exact_bytes);
        let answer = format!("{input} {answerer}");
        Ok([input, answer].map(|text| fingerprint(blake3::hash(text.as_bytes()))))
    }
}

fn in_test(test: &Test, error: Error) -> Error {
    match error {
        Error::Usage(cause) => Error::Usage(format!("test {}: {cause}", test.name)),
        Error::Judge(cause) => Error::Judge(format!("test {}: {cause}", test.name)),
        Error::Stopped => error,
    }
}
