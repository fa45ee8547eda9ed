//! Writes YAML as JSON's values, one key to a line, so that any text stays text.

use serde_json::Value;

/// Leaves out the keys whose value is null or an empty list.
pub fn document<'a>(keys: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    let mut text = String::new();
    keys.into_iter()
        .for_each(|(key, value)| write(&mut text, 0, key, &value));
    text
}

fn write(text: &mut String, depth: usize, key: &str, value: &Value) {
    let start = format!("{}{}:", "  ".repeat(depth), scalar(&key.into()));
    match value {
        Value::Null => {}
        Value::Array(items) if items.is_empty() => {}
        Value::Array(items) => {
            *text += &format!(
                "{start} [{}]\n",
                Vec::from_iter(items.iter().map(scalar)).join(", ")
            )
        }
        Value::Object(keys) => {
            *text += &format!("{start}\n");
            keys.iter()
                .for_each(|(key, value)| write(text, depth + 1, key, value));
        }
        _ => *text += &format!("{start} {}\n", scalar(value)),
    }
}

pub fn scalar(value: &Value) -> String {
    let is_plain = |text: &str| {
        let is_keyword = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"]
            .contains(&&*text.to_ascii_lowercase());
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && !is_keyword
            && text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
    };
    match value {
        Value::String(text) if is_plain(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        _ => {
            // YAML forbids some characters that JSON allows, and takes others for line breaks.
            let is_odd =
                |c: char| c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c);
            let escaped = |c: char| {
                if is_odd(c) {
                    format!("\\u{:04x}", u32::from(c))
                } else {
                    c.into()
                }
            };
            value.to_string().chars().map(escaped).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    proptest! {
        #![proptest_config(tumble_testing::seeded(512))]
        #[test]
        fn any_text_is_read_back(text in "(?s).{0,8}|no|[a-z:# '\"1.-]{0,6}") {
            let value = json!({ "list": [text, 1.5], "text": text });
            let read: Value = serde_saphyr::from_str(&super::document([("key", value.clone())])).unwrap();
            prop_assert_eq!(&read["key"], &value);
        }
    }
}
