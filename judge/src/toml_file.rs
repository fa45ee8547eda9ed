//! Reads and writes TOML, with errors that name the line and suggest the nearest key.

use serde::de::DeserializeOwned;

use crate::blob::Data;
use crate::error::{Context, Error, Result, suggestion};
use crate::text::escape;
use crate::units::MIB;

/// `name` is what messages call the file.
pub fn read(name: &str, data: &Data) -> Result<String> {
    String::from_utf8(data.read_clean(MIB)?).or_usage(|| format!("{name} must be saved as UTF-8"))
}

pub fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        Error::Usage(format!("{name}, line {line}: {}", reword(error.message())))
    })
}

/// A line for each key that has a value, in order.
pub fn lines(keys: impl IntoIterator<Item = (&'static str, Option<toml::Value>)>) -> String {
    keys.into_iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)))
        .collect()
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
}

fn reword(message: &str) -> String {
    let Some(rest) = message.strip_prefix("unknown field ") else {
        return escape(
            message
                .trim_end()
                .replace('\n', "; ")
                .replace("field `", "key `"),
        );
    };
    let mut names = rest.split('`').skip(1).step_by(2);
    let unknown = names.next().unwrap_or_default();
    let known: Vec<&str> = names.collect();
    let mut advice = suggestion(unknown, known.iter().copied());
    if advice.is_empty() {
        advice = format!("; the keys here are {}", known.join(", "));
    }
    escape(format!("unknown key `{unknown}`{advice}"))
}
