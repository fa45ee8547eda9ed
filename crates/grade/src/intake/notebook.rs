//! Turns a Jupyter notebook into the Python program that its code cells make up.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    source: Value,
}

/// The error completes a sentence that starts with the file's name.
pub(crate) fn program(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let notebook: Notebook = serde_json::from_slice(bytes)
        .map_err(|cause| format!("damaged at line {}, or not a notebook", cause.line()))?;
    let language = ["/kernelspec/language", "/language_info/name"].into_iter();
    let mut language = language.filter_map(|key| notebook.metadata.pointer(key)?.as_str());
    if language.any(|name| !name.to_lowercase().starts_with("python")) {
        return Err("a notebook that is not in Python".into());
    }
    let mut program = String::new();
    for cell in notebook
        .cells
        .iter()
        .filter(|cell| cell.cell_type == "code")
    {
        let text: String = match &cell.source {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            text => text.as_str().unwrap_or_default().into(),
        };
        // Such a cell is in another language, or is written to a file.
        if text.starts_with("%%") && !text.starts_with("%%time") {
            continue;
        }
        for line in text.lines() {
            // Python may continue a line with `% 7` or `!= 0`, which are not Jupyter's commands.
            let command = line
                .strip_prefix(['%', '!'])
                .map(|rest| rest.trim_start_matches('%'));
            let is_command = command.is_some_and(|rest| rest.starts_with(char::is_alphabetic));
            program.extend([if is_command { "# " } else { "" }, line, "\n"]);
        }
    }
    Ok(program.into_bytes())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(128))]
        #[test]
        fn only_python_is_kept(lines in prop::collection::vec("([a-z\"骰 ]{1,9}|% 7|!= 0)\n", 0..5), junk: Vec<u8>) {
            let cell = |kind, source| json!({ "cell_type": kind, "source": source });
            let cells = [
                cell("markdown", json!(lines)),
                cell("code", json!("%%bash\nls")),
                cell("code", json!("%%time\n!pip install a")),
                cell("code", json!(lines)),
            ];
            let read = program(json!({ "cells": cells }).to_string().as_bytes()).unwrap();
            prop_assert_eq!(String::from_utf8(read).unwrap(), format!("# %%time\n# !pip install a\n{}", lines.concat()));
            prop_assert!(program(&junk).is_err());
        }
    }
}
