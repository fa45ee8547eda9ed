//! The keys of an assignment file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};
use tumble_base::blob::Data;
use tumble_base::error::{Error, Result};
use tumble_base::text::{escape_path, quote};
use tumble_base::toml_file;

use crate::intake::FilePattern;

#[derive(Default)]
pub struct Assignment {
    pub(super) keys: Keys,
    pub(super) path: PathBuf,
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Keys {
    roster: Option<Spanned<String>>,
    pub out_of: Option<Spanned<f64>>,
    pub column: Option<Spanned<String>>,
    pub deadline: Option<Spanned<Value>>,
    pub late: Option<Spanned<LateKeys>>,
    pub problem: Vec<ProblemKeys>,
    pub contestant: BTreeMap<Spanned<String>, ContestantKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LateKeys {
    pub percent_per_day: f64,
    pub most_days: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProblemKeys {
    pub path: Spanned<String>,
    pub weight: Option<Spanned<f64>>,
    #[serde(rename = "match")]
    patterns: Option<Spanned<Value>>,
    starter: Option<Spanned<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ContestantKeys {
    pub deadline: Option<Spanned<Value>>,
    pub submitted: Option<Spanned<Value>>,
    pub grade: Option<Spanned<f64>>,
    pub comment: Option<String>,
    pub problem: BTreeMap<Spanned<String>, WorkKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WorkKeys {
    pub file: Option<Spanned<String>>,
    pub score: Option<Spanned<f64>>,
    pub comment: Option<String>,
}

impl Assignment {
    pub fn read(path: &Path) -> Result<Self> {
        let name = escape_path(path);
        let text = toml_file::read(&name, &Data::File(path.into()))?;
        Ok(Self {
            keys: toml_file::parse(&name, &text)?,
            path: path.into(),
            text,
        })
    }

    pub(super) fn place(&self, span: Range<usize>) -> String {
        let line = toml_file::line_at(&self.text, span.start);
        format!("{}, line {line}", escape_path(&self.path))
    }

    pub(super) fn fault(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        Error::Usage(format!("{}: {cause}", self.place(span)))
    }

    /// Refuses a number outside `0..=most`.
    pub(super) fn amount(&self, key: &str, number: &Spanned<f64>, most: f64) -> Result<f64> {
        let wanted = match most.is_finite() {
            true => format!("from 0 to {most}"),
            false => "that is not negative".into(),
        };
        Some(*number.get_ref())
            .filter(|number| number.is_finite() && (0.0..=most).contains(number))
            .ok_or_else(|| self.fault(number.span(), format!("`{key}` must be a number {wanted}")))
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.path.with_file_name("").join(name.replace('\\', "/"))
    }

    fn existing(&self, name: &str, span: Range<usize>) -> Result<PathBuf> {
        Some(self.beside(name))
            .filter(|path| path.exists())
            .ok_or_else(|| {
                self.fault(
                    span,
                    format!(
                        "{} does not exist; a path starts in this file's folder",
                        quote(name)
                    ),
                )
            })
    }

    pub fn roster(&self) -> Result<Option<PathBuf>> {
        let named = self.keys.roster.as_ref();
        named
            .map(|name| self.existing(name.get_ref(), name.span()))
            .transpose()
    }

    /// A name for which `is_bundled` holds needs no folder.
    pub fn problems(&self, is_bundled: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let path = |ProblemKeys { path, .. }: &ProblemKeys| match is_bundled(path.get_ref()) {
            true => Ok(path.get_ref().into()),
            false => self.existing(path.get_ref(), path.span()),
        };
        self.keys.problem.iter().map(path).collect()
    }

    /// `ids` are those of the problems, in this file's order.
    pub fn patterns(&self, ids: &[&str]) -> Result<Vec<FilePattern>> {
        let mut patterns = Vec::new();
        for (problem, id) in self.keys.problem.iter().zip(ids) {
            for (glob, span) in self.texts("match", &problem.patterns)? {
                patterns.push(FilePattern::new(id, glob).map_err(|cause| self.fault(span, cause))?);
            }
        }
        Ok(patterns)
    }

    /// Returns the files and folders of code that the class was given for a problem.
    pub fn starter(&self, problem: usize) -> Result<Vec<PathBuf>> {
        let names = self
            .keys
            .problem
            .get(problem)
            .map(|keys| self.texts("starter", &keys.starter));
        let names = names.transpose()?.into_iter().flatten();
        names
            .map(|(name, span)| self.existing(name, span))
            .collect()
    }

    fn texts<'a>(
        &self,
        key: &str,
        value: &'a Option<Spanned<Value>>,
    ) -> Result<Vec<(&'a str, Range<usize>)>> {
        let Some(value) = value else {
            return Ok(Vec::new());
        };
        let items = value
            .get_ref()
            .as_array()
            .map_or(std::slice::from_ref(value.get_ref()), Vec::as_slice);
        let texts: Option<_> = items
            .iter()
            .map(|item| Some((item.as_str()?, value.span())))
            .collect();
        texts.ok_or_else(|| {
            self.fault(
                value.span(),
                format!("`{key}` must be text in quotes, or a list of such"),
            )
        })
    }
}
