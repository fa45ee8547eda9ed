//! Supplies a test's input and answer, from its files if they are current and otherwise from its
//! recipe.

use tumble_base::blob::{Blob, Cleaning, Data};
use tumble_base::cache::Key;
use tumble_base::error::{Context, Error, Result};

use super::{ProblemRunner, ReferenceAnswer};
use crate::cancel::Cancelled;
use crate::evaluate::helper::HELPER_TIME_LIMIT;
use crate::problem::{InputSource, Recipe, Test};

impl ProblemRunner<'_> {
    /// If `keep` is set, a generated test stays in memory for the next program.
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
        if self.problem.conventions.is_read_only {
            return self.make_once(test, cancelled);
        }
        let input = self.make_input(test, cancelled)?;
        let answer = self.make_answer(test, &input, cancelled)?;
        Ok(match keep {
            true => test.made.get_or_init(|| (input, answer)).clone(),
            false => (input, answer),
        })
    }

    /// A package's folder is never written to, so the tests that it lacks are kept in the cache.
    fn make_once(&self, test: &Test, cancelled: Cancelled) -> Result<(Blob, Option<Blob>)> {
        let cache = &self.executor.builder.cache;
        let programs = self
            .rules
            .interactor
            .iter()
            .map(|interactor| &interactor.identity);
        let key = Key::default().with(format!(
            "test {:?}",
            (
                self.keys(test)?,
                programs.collect::<Vec<_>>(),
                self.rules.policy.passes
            )
        ));
        let entry = match cache.get(&key) {
            Some(entry) => entry,
            None => {
                let input = self.make_input(test, cancelled)?;
                let Some(answer) = self.make_answer(test, &input, cancelled)? else {
                    return Ok((input, None));
                };
                cache.put_files(&key, &[("input", &input), ("answer", &answer)])?
            }
        };
        let open = |name: &str| Data::File(entry.path.join(name)).open(Cleaning::None);
        Ok((open("input")?, Some(open("answer")?)))
    }

    /// The file that holds the test's input, unless it has to be generated.
    pub fn input_file<'t>(&self, test: &'t Test) -> Result<Option<&'t Data>> {
        Ok(match (&test.stored, &test.recipe) {
            (Some((input, _)), _) if !self.is_stale(test)? => Some(input),
            (_, Some(Recipe::Fixed(input, _))) => Some(input),
            _ => None,
        })
    }

    /// Whether the test's recipe has changed since `gen` wrote its files.
    pub fn is_stale(&self, test: &Test) -> Result<bool> {
        let written = test.stored_keys.as_ref();
        written.map_or(Ok(false), |written| Ok(*written != self.keys(test)?))
    }

    pub fn make_input(&self, test: &Test, cancelled: Cancelled) -> Result<Blob> {
        let make = || self.make_input_afresh(test, cancelled);
        match test.is_generated() {
            true => self.remembered_file(|| self.input_key(test), make),
            false => make(),
        }
    }

    pub fn make_input_afresh(&self, test: &Test, cancelled: Cancelled) -> Result<Blob> {
        match &test.recipe {
            None => Ok(self.open(test, false, cancelled)?.0),
            Some(Recipe::Fixed(input, _)) => input.open(self.problem.input_cleaning()),
            Some(Recipe::Generate(source, request)) => {
                self.generate_legal((source, request), Some(test), cancelled)
            }
            Some(Recipe::InSeries(series, position)) => {
                let source = &InputSource::Spec(series.spec.clone());
                let request = series.request(*position).or_usage(|| "no input fits");
                request.and_then(|request| {
                    self.generate_legal((source, &request), Some(test), cancelled)
                })
            }
        }
        .map_err(|error| in_test(test, error))
    }

    /// Returns `None` if the test has no given answer and there is no reference.
    pub fn make_answer(
        &self,
        test: &Test,
        input: &Blob,
        cancelled: Cancelled,
    ) -> Result<Option<Blob>> {
        if let Some(Recipe::Fixed(_, Some(answer))) = &test.recipe {
            return self.problem.open_answer(answer).map(Some);
        }
        self.answer_with_long_limit(input, cancelled)
            .map_err(|error| in_test(test, error))
    }

    /// The reference may be slow, so it gets far more than the time limit.
    pub fn answer_with_long_limit(
        &self,
        input: &Blob,
        cancelled: Cancelled,
    ) -> Result<Option<Blob>> {
        let find = || self.answer_afresh(input, cancelled);
        match &self.problem.parts.reference {
            Some(reference) => {
                let find = || Ok(find()?.unwrap_or_default());
                self.remembered_file(|| self.answer_key(reference, input), find)
                    .map(Some)
            }
            None => find(),
        }
    }

    fn answer_afresh(&self, input: &Blob, cancelled: Cancelled) -> Result<Option<Blob>> {
        match self.answer(
            input,
            HELPER_TIME_LIMIT.max(10 * self.rules.limits.cpu),
            cancelled,
        )? {
            ReferenceAnswer::Given(answer) => Ok(Some(answer)),
            ReferenceAnswer::Unknown => Ok(None),
            ReferenceAnswer::TooHard(trouble)
            | ReferenceAnswer::Refused(trouble)
            | ReferenceAnswer::Failed(trouble) => Err(self.blame(&trouble, input)),
        }
    }
}

fn in_test(test: &Test, error: Error) -> Error {
    match error {
        Error::Usage(cause) => Error::Usage(format!("test {}: {cause}", test.name)),
        Error::Judge(cause) => Error::Judge(format!("test {}: {cause}", test.name)),
        Error::Cancelled => error,
    }
}
