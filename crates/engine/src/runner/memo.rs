//! Keeps the results of a setter's programs in the cache, so that unchanged work is not done twice.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tumble_base::blob::{Blob, Cleaning, Data};
use tumble_base::cache::Key;
use tumble_base::error::Result;

use super::ProblemRunner;
use crate::problem::{Helper, Test};
use crate::run::keys;

const FILE: &str = "made";

impl ProblemRunner<'_> {
    /// Starts a key. Built-in generators and validators may change with the judge's own file.
    fn key(&self, kind: &str) -> Key {
        let judge = std::env::current_exe().unwrap_or_default();
        let key = Key::default().with(kind).with_stamp_of(&judge);
        key.with([u8::from(self.problem.exact_bytes)])
    }

    /// Messages name the helper, so its name counts as well as its text.
    fn with_helper(&self, key: Key, helper: &Helper) -> Result<Key> {
        let identity = self.helpers.identity(helper, &self.executor.builder)?;
        Ok(key.with(helper.to_string()).with(identity))
    }

    /// Adds everything that decides whether an input of `test` is legal.
    fn with_validators(&self, mut key: Key, test: &Test) -> Result<Key> {
        let parts = &self.problem.parts;
        for validator in self.validators().chain(&test.validator) {
            key = self.with_helper(key, validator)?;
            key = key.with(format!("{:?}", test.extras.arguments_of(validator)));
        }
        for (name, data) in &test.extras.files {
            key = key.with(name.as_os_str().as_encoded_bytes());
            key = key.with(data.open(Cleaning::None)?.hash()?.as_bytes());
        }
        let specs = [&parts.spec, &test.spec].map(|spec| spec.as_ref().map(|own| &own.identity));
        let model = parts.model.as_ref().map(|named| &named.name);
        Ok(key.with(format!("{specs:?} {model:?}")))
    }

    pub fn input_key(&self, test: &Test) -> Result<Key> {
        self.with_validators(self.key("input").with(self.input_recipe(test)?), test)
    }

    pub fn legality_key(&self, test: &Test, input: &Blob) -> Result<Key> {
        let tolerance = [self.problem.conventions.tolerance as u8];
        let key = self.key("legality").with(tolerance);
        self.with_validators(key.with(input.hash()?.as_bytes()), test)
    }

    pub(super) fn answer_key(&self, reference: &Helper, input: &Blob) -> Result<Key> {
        let key = self.with_helper(self.key("answer"), reference)?;
        let key = key.with(keys::rules(self.rules).to_string());
        let arguments = format!("{:?}", self.reference_arguments(reference));
        Ok(key.with(arguments).with(input.hash()?.as_bytes()))
    }

    pub(super) fn remembered_file(
        &self,
        key: impl FnOnce() -> Result<Key>,
        make: impl FnOnce() -> Result<Blob>,
    ) -> Result<Blob> {
        if !self.remembers {
            return make();
        }
        let (cache, key) = (&self.executor.builder.cache, key()?);
        match cache.get(&key) {
            Some(entry) => Data::File(entry.path.join(FILE)).open(Cleaning::None),
            None => {
                let made = make()?;
                cache.put_files(&key, &[(FILE, &made)]).map(|_| made)
            }
        }
    }

    /// Returns what `find` gave under this key before, or else runs it. A failure is never kept,
    /// since the machine may have caused it.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        is_success: impl FnOnce(&T) -> bool,
        find: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let cache = &self.executor.builder.cache;
        let known = self.remembers.then(|| cache.note(key)).flatten();
        if let Some(known) = known.and_then(|note| serde_json::from_slice(&note).ok()) {
            return Ok(known);
        }
        let found = find()?;
        if self.remembers && is_success(&found) {
            cache.set_note(key, &serde_json::to_vec(&found).unwrap_or_default())?;
        }
        Ok(found)
    }
}
