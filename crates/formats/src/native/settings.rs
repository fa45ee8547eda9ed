//! The keys of `problem.toml`, which `docs/problems.md` explains.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};
use tumble_engine::problem::{Aggregation, Protocol};

type OptionalString = Option<Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemSettings {
    pub name: Option<String>,
    pub author: Option<Texts>,
    pub source: Option<String>,
    #[serde(alias = "licence")]
    pub license: Option<String>,
    pub uuid: OptionalString,
    pub statement_language: OptionalString,
    pub time_limit: Option<Spanned<Value>>,
    pub memory_limit: Option<Spanned<Value>>,
    pub output_limit: Option<Spanned<Value>>,
    pub process_limit: Option<Spanned<u32>>,
    #[serde(default)]
    pub time_factor: BTreeMap<String, Spanned<f64>>,
    pub checker: OptionalString,
    pub checker_protocol: Option<Protocol>,
    pub ignore_case: Option<bool>,
    pub exact_bytes: Option<bool>,
    pub lenient: Option<bool>,
    pub include: Option<Vec<Spanned<String>>>,
    pub define: Option<Vec<Spanned<String>>>,
    pub local: Option<bool>,
    pub language: Option<String>,
    pub sanitize: Option<bool>,
    pub reads: OptionalString,
    pub writes: OptionalString,
    pub stdin: Option<Spanned<bool>>,
    pub grader: Option<Spanned<Texts>>,
    pub model: OptionalString,
    pub spec: OptionalString,
    pub generator: OptionalString,
    pub validator: OptionalString,
    pub reference: OptionalString,
    pub interactor: OptionalString,
    pub passes: Option<Spanned<u32>>,
    #[serde(default)]
    pub group: Vec<Spanned<GroupSettings>>,
    #[serde(default)]
    pub expect: BTreeMap<Spanned<String>, Expected>,
    /// The settings of single problems, in a folder that holds several.
    #[serde(default)]
    pub problem: BTreeMap<String, ProblemSettings>,
}

impl ProblemSettings {
    /// Replaces each key that `own` has.
    pub fn overlay(&mut self, own: Self) {
        macro_rules! take {
            ($($key:ident),*) => {
                let Self { $($key,)* time_factor, group, expect, problem: _ } = own;
                $(self.$key = $key.or(self.$key.take());)*
                self.time_factor.extend(time_factor);
                self.group.extend(group);
                self.expect.extend(expect);
            };
        }
        take!(
            name,
            author,
            source,
            license,
            uuid,
            statement_language,
            stdin,
            grader,
            time_limit,
            memory_limit,
            output_limit,
            process_limit,
            checker,
            checker_protocol,
            ignore_case,
            exact_bytes,
            lenient,
            include,
            define,
            local,
            language,
            sanitize,
            reads,
            writes,
            model,
            spec,
            generator,
            validator,
            reference,
            interactor,
            passes
        );
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSettings {
    pub name: String,
    pub description: Option<String>,
    pub points: Option<f64>,
    #[serde(default)]
    pub scoring: Aggregation,
    #[serde(default)]
    pub depends: Vec<String>,
    #[serde(default)]
    pub tests: Vec<String>,
    #[serde(default)]
    pub generators: Vec<String>,
    pub spec: Option<String>,
    #[serde(default)]
    pub set: BTreeMap<String, Value>,
    pub assert: Option<Texts>,
    pub validator: Option<String>,
    pub count: Option<u64>,
    pub kind: Option<String>,
    pub size: Option<u32>,
    pub length: Option<u32>,
    pub seed: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    pub score: Option<f64>,
    /// The verdicts that each group may get.
    #[serde(default)]
    pub groups: BTreeMap<String, Texts>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "it must be a string or a list of strings")]
pub enum Texts {
    One(String),
    Several(Vec<String>),
}

impl Texts {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Several(texts) => texts,
        }
    }
}

/// A string's text, or any other value as it is written.
pub fn value_text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}
