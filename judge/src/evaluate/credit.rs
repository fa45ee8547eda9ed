//! What a checker's score means for one test. Groups that share a test may differ in that.

use crate::event::TestResult;
use crate::problem::{Credit, CreditRule};
use crate::score::rounded;
use crate::verdict::Verdict;

pub fn settle(result: &mut TestResult, rule: CreditRule, worth: f64) {
    if result.verdict != Verdict::Accepted {
        return;
    }
    let fault = match (rule, result.credit) {
        (CreditRule::Ignored, _) => return result.credit = None,
        (CreditRule::Partial, Some(credit)) => {
            let (earned, full) = match credit {
                Credit::Share(share) => (share, 1.0),
                Credit::Points(points) => (points, worth),
            };
            if rounded(earned) < rounded(full) {
                result.verdict = if earned > 0.0 {
                    Verdict::PartlyCorrect
                } else {
                    Verdict::WrongAnswer
                };
                if result.message.is_empty() {
                    result.message = format!("the checker gives it {earned} of {}", rounded(full));
                }
            }
            return;
        }
        (CreditRule::Forbidden, Some(_)) => "wrote a score, which this test does not take".into(),
        (CreditRule::Required, None | Some(Credit::Share(_))) => {
            "accepts, but wrote no score.txt".into()
        }
        (CreditRule::Bounded, Some(Credit::Points(points)))
            if !(0.0..=rounded(worth)).contains(&rounded(points)) =>
        {
            format!(
                "gives {points} points, but the test is worth {}",
                rounded(worth)
            )
        }
        _ => return,
    };
    (result.verdict, result.credit) = (Verdict::JudgeError, None);
    result.message = format!("the output validator {fault}");
}
