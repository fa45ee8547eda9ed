//! The results of submissions that no test has been run for.

use tumble_base::text::escape_lines;

use crate::problem::{Problem, Scoring};
use crate::program::{Program, for_compile_error};
use crate::results::{Score, Submission, TestResult};
use crate::score::{self, graded};
use crate::verdict::Verdict;

pub fn rejected(problem: &Problem, program: &Program, said: &[u8]) -> Submission {
    Submission {
        hint: for_compile_error(said, Some(program)).map(|hint| hint.text),
        ..not_run(problem, program, Verdict::CompileError, escape_lines(said))
    }
}

pub fn not_run(
    problem: &Problem,
    program: &Program,
    verdict: Verdict,
    message: String,
) -> Submission {
    Submission {
        name: program.name.clone(),
        language: program.language().map(|language| language.name.clone()),
        ..unjudged(problem, verdict, message)
    }
}

/// Returns a submission with no name and every test skipped, scored accordingly.
pub fn unjudged(problem: &Problem, verdict: Verdict, message: String) -> Submission {
    let tests: Vec<_> = problem
        .tests
        .iter()
        .map(|test| TestResult::skipped(&test.name))
        .collect();
    let (score, groups) = match &problem.scoring {
        Scoring::Graded(grading) if grading.is_scored => {
            let mut groups = Vec::new();
            graded::list_as_skipped(&grading.root, &mut groups);
            (
                Score {
                    earned: Some(0.0),
                    most: graded::most(&grading.root),
                },
                groups,
            )
        }
        _ => score::tally(problem, &tests),
    };
    let mut submission = Submission {
        name: String::new(),
        language: None,
        assumed_encoding: None,
        verdict,
        message,
        hint: None,
        score,
        groups,
        tests,
        failure: None,
        kept: None,
        trials: Vec::new(),
        origin: None,
    };
    submission.void_scores_if_judge_failed();
    submission
}
