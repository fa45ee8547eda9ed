//! Recognises a program that died only because it waited for Enter after its input had ended.

use tumble_sandbox::{Exit, Measurement};

const PYTHON_ERROR: &str = "EOFError: EOF when reading a line";
const JAVA_ERROR: &str = "Exception in thread \"main\" java.util.NoSuchElementException";

/// Returns the prompt that the last read printed, which is empty if it is not known.
pub fn prompt(run: &Measurement) -> Option<String> {
    let said = (run.exit == Exit::Code(1)).then(|| run.stderr.head_and_tail())?;
    prompt_in(&String::from_utf8_lossy(&said))
}

fn prompt_in(said: &str) -> Option<String> {
    if said.contains(JAVA_ERROR) && said.contains("at java.base/java.util.Scanner.") {
        return Some(String::new());
    }
    let mut lines = said.lines().rev();
    // PyPy gives no reason.
    lines
        .next()
        .filter(|last| [PYTHON_ERROR, "EOFError"].contains(last))?;
    // The traceback quotes the call, and may underline it.
    let call = lines.take(2).find_map(|line| line.rsplit_once("input("));
    let literal = call.and_then(|(_, rest)| {
        let quote = rest.chars().next().filter(|first| "\"'".contains(*first))?;
        Some(rest[1..].split_once(quote)?.0.replace("\\n", "\n"))
    });
    Some(literal.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prompt_comes_from_the_traceback_and_other_errors_have_none() {
        let traceback = |call: &str, error: &str| {
            prompt_in(&format!(
                "Traceback:\n  File \"a.py\", line 2\n    {call}\n    ^^^\n{error}\n"
            ))
        };
        assert_eq!(
            traceback("x = input('\\nEnter…')", PYTHON_ERROR).unwrap(),
            "\nEnter…"
        );
        assert_eq!(traceback("input(text)", PYTHON_ERROR).unwrap(), "");
        assert_eq!(traceback("int(input())", "ValueError: EOFError"), None);
        assert_eq!(
            prompt_in(&format!("{JAVA_ERROR}\n\tat java.base/java.util.ArrayList")),
            None
        );
    }
}
