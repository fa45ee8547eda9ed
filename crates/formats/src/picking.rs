//! Picks a problem's tests by the patterns of `--test`.

use std::path::Path;

use glob::{MatchOptions, Pattern};
use tumble_base::blob::Data;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::quote;
use tumble_base::units::count;
use tumble_engine::problem::{Problem, Test};

use super::multiple_problems::listed;

/// Returns a note that says how many tests are left.
pub fn pick_tests(problem: &mut Problem, patterns: &[String]) -> Result<String> {
    let all = || problem.tests.iter().chain(&problem.unanswered);
    let (total, mut parsed) = (all().count(), Vec::new());
    for text in patterns {
        // A test's own name is taken as it is, even if it has brackets.
        let is_name = all().any(|test| test.name == *text) || Path::new(text).is_file();
        let plain = text.trim_start_matches("./").trim_end_matches('/');
        let pattern = Pattern::new(&if is_name {
            Pattern::escape(plain)
        } else {
            plain.into()
        });
        let pattern = pattern.or_usage(|| format!("--test {}", quote(text)))?;
        if !all().any(|test| matches(&pattern, test)) {
            problem.require_tests()?;
            return Err(Error::Usage(format!(
                "--test {} matches no test; the tests are {}",
                quote(text),
                listed(all().map(|test| test.name.clone()).collect())
            )));
        }
        parsed.push(pattern);
    }
    problem.retain_tests(|test| parsed.iter().any(|pattern| matches(pattern, test)));
    let left = problem.tests.len() + problem.unanswered.len();
    Ok(format!("--test picks {left} of {}", count(total, "test")))
}

/// A pattern may match the input file's path, or whole parts of the test's name, such as its group.
fn matches(pattern: &Pattern, test: &Test) -> bool {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        ..MatchOptions::new()
    };
    let parts: Vec<&str> = test.name.split('/').collect();
    let mut ranges =
        (0..parts.len()).flat_map(|start| (start..parts.len()).map(move |last| start..=last));
    let is_file = |path: &Path| {
        let paths = [
            path.strip_prefix(".").unwrap_or(path),
            path.file_name().unwrap_or_default().as_ref(),
        ];
        paths
            .iter()
            .any(|path| pattern.matches_path_with(path, options))
    };
    ranges.any(|range| pattern.matches_with(&parts[range].join("/"), options))
        || matches!(test.stored_input(), Some(Data::File(path)) if is_file(path))
}
