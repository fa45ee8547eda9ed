//! Hashes that say when a written test is out of date.

use tumble_base::blob::{Cleaning, Data};
use tumble_base::cache::fingerprint;
use tumble_base::error::Result;

use super::ProblemRunner;
use super::generating::seeded;
use crate::problem::{Helper, InputSource, Recipe, Test};

impl ProblemRunner<'_> {
    /// Returns text that changes whenever the test's input may have.
    pub(super) fn input_recipe(&self, test: &Test) -> Result<String> {
        let of_helper = |helper: &Helper| self.helpers.identity(helper, &self.executor.builder);
        let of_request = |r: &tumble_inputs::Request| {
            format!("{:?}", (r.kind, r.seed, r.index, r.size, r.length))
        };
        Ok(match &test.recipe {
            None => String::new(),
            Some(Recipe::Fixed(input, _)) => of_data(input)?,
            Some(Recipe::Generate(InputSource::Model(named), request)) => {
                named.name.clone() + &of_request(request)
            }
            Some(Recipe::Generate(InputSource::Spec(spec), request)) => {
                spec.identity.clone() + &of_request(request)
            }
            Some(Recipe::Generate(InputSource::Program(generator), request)) => {
                let file = generator.writes.as_ref().map(|name| name.to_string_lossy());
                of_helper(&seeded(generator, request))? + &file.unwrap_or_default()
            }
            Some(Recipe::InSeries(series, position)) => {
                format!(
                    "{} {} {}",
                    series.spec.identity,
                    of_request(&series.requested[*position]),
                    series.requested.len()
                )
            }
        })
    }

    /// Returns short hashes of everything that the input and the answer are made from. The version
    /// of a built-in generator is left out, so that an upgrade does not make written tests stale.
    pub fn keys(&self, test: &Test) -> Result<[String; 2]> {
        let (input, parts) = (self.input_recipe(test)?, &self.problem.parts);
        let answerer = match (&test.recipe, &parts.reference) {
            (Some(Recipe::Fixed(_, Some(answer))), _) => of_data(answer)?,
            (_, Some(reference)) => self.helpers.identity(reference, &self.executor.builder)?,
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

fn of_data(data: &Data) -> Result<String> {
    Ok(data.open(Cleaning::None)?.hash()?.to_string())
}
