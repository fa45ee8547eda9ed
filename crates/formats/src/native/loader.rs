//! The state of loading one `problem.toml`, and errors that point to a line of it.

use std::collections::HashSet;
use std::path::Path;

use toml::Spanned;
use tumble_base::error::{Error, Result};
use tumble_base::toml_file;
use tumble_engine::problem::Problem;

use crate::tree::Tree;

pub struct Loader<'a, 't> {
    pub problem: &'a mut Problem,
    pub tree: &'t Tree,
    /// The name and the text of the file that is being read.
    pub place: &'a str,
    pub text: &'a str,
    /// The files that a group uses, which must not become loose tests as well.
    pub claimed: HashSet<&'t str>,
}

impl Loader<'_, '_> {
    pub fn folder(&self) -> &Path {
        &self.tree.root
    }

    pub fn error<T>(&self, value: &Spanned<T>, what: &str, cause: String) -> Error {
        let line = toml_file::line_at(self.text, value.span().start);
        Error::Usage(format!("{}, line {line}: {what}: {cause}", self.place))
    }

    pub fn key<V, T>(
        &self,
        key: &str,
        value: &Option<Spanned<V>>,
        read: impl Fn(&V) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let read = |value: &Spanned<V>| {
            read(value.get_ref()).map_err(|cause| self.error(value, key, cause))
        };
        value.as_ref().map(read).transpose()
    }
}
