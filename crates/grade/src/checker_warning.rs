//! Warns if the checker `numbers` does not suit a problem's answers.

use std::collections::HashSet;

use tumble_compare::Mode;
use tumble_engine::runner::ProblemRunner;

const BYTES_OF_EACH: usize = 4096;

pub(crate) fn of(runner: ProblemRunner) -> Option<&'static str> {
    if !matches!(runner.rules.checker.mode, Mode::Numbers(_))
        || runner.problem.parts.can_decide_alone()
    {
        return None;
    }
    let answers = runner.problem.tests.iter().filter_map(|test| {
        let answer = runner.open(test, true, &runner.cancelled()).ok()?.1?;
        answer.read(0, BYTES_OF_EACH).ok()
    });
    let mut wordings = HashSet::new();
    for answer in answers {
        let text = String::from_utf8_lossy(&answer);
        if !text.contains(|c: char| c.is_ascii_digit()) && !text.trim().is_empty() {
            return Some(
                "some answers have no number, so the checker `numbers` compares all of their text, and a prompt makes them wrong",
            );
        }
        let mut words = Vec::from_iter(
            text.split(|c: char| !c.is_alphabetic())
                .filter(|word| word.len() > 1),
        );
        words.sort_unstable();
        words.dedup();
        wordings.insert(words.join(" "));
    }
    (wordings.len() > 1).then_some("the words of the answers differ between tests, but the checker `numbers` ignores words, so it may accept a wrong answer")
}
