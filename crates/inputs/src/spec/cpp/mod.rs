//! Turns specs into one C++ program that validates an input as [`read`](super::read) does.

mod expression;
mod function;
mod names;
mod text;

use self::function::function;
use self::text::{comment, literal};
use super::syntax::Syntax;

const RUNTIME: &str = include_str!("runtime.hpp");
/// The runtime's parts start with this. One is left out if the program uses none of the names after it.
const PART: &str = "// part:";

const HEADING: &str = "\
// An input validator that Tumble wrote from the problem's spec. It needs only C++17, with GCC or Clang.
//
//     validator [--group NAME] < INPUT
//
// It exits with 42 if the input is legal, and otherwise with 43 and the reason on standard error.
// The problem's own rules are at the end of this file.
";

pub fn validator(problem: Option<&Syntax>, groups: &[(&str, &Syntax)]) -> String {
    let (mut rules, mut table) = (String::new(), String::new());
    if let Some(syntax) = problem {
        rules += &format!("{}{}\n", comment(&syntax.text), function("problem", syntax));
    }
    for (number, (name, syntax)) in (1..).zip(groups) {
        let added = problem.and_then(|wide| syntax.text.strip_prefix(&wide.text));
        let added = added.filter(|added| added.starts_with('\n'));
        let heading = match added {
            Some(added) => format!("The group {name}, which adds:{added}"),
            None => format!("The group {name}:\n{}", syntax.text),
        };
        let function_name = format!("group{number}");
        rules += &format!(
            "{}{}\n",
            comment(&heading),
            function(&function_name, syntax)
        );
        table += &format!(
            "        {{{}, rules::{function_name}}},\n",
            literal(name.as_bytes())
        );
    }
    let problem = problem.map_or("nullptr", |_| "rules::problem");
    format!(
        "{HEADING}\n{}\n{rules}}}  // namespace rules\n\nint main(int count, char **arguments) {{\n    \
         return rules::validate(count, arguments, {problem}, {{\n{table}    }});\n}}\n",
        runtime_for(&rules).trim_end().to_owned() + "\n"
    )
}

fn runtime_for(rules: &str) -> String {
    let mut parts = RUNTIME.split(PART);
    let common = parts.next().unwrap_or_default();
    let parts: Vec<_> = parts.filter_map(|part| part.split_once('\n')).collect();
    // A part may use those before it.
    let (mut kept, mut users) = (Vec::new(), rules.to_owned());
    for (names, code) in parts.into_iter().rev() {
        if names.split_whitespace().any(|name| users.contains(name)) {
            users += code;
            kept.push(code);
        }
    }
    kept.push(common);
    kept.into_iter().rev().collect()
}
