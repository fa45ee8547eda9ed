//! From tests' verdicts to points.

use crate::problem::Group;
use crate::verdict::Verdict;

/// What the tests share when no group has points.
const FULL_SCORE: f64 = 100.0;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Score {
    /// None if the judge failed.
    pub earned: Option<f64>,
    pub most: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct GroupResult {
    pub name: String,
    /// The first of its tests' that is not AC.
    pub verdict: Verdict,
    pub score: Score,
}

/// Whether every group that this one depends on, however indirectly, has passed.
pub fn is_unlocked(group: &Group, groups: &[Group], verdicts: &[Verdict]) -> bool {
    let mut is_needed = vec![false; groups.len()];
    let mut pending = group.depends.clone();
    while let Some(needed) = pending.pop() {
        if !std::mem::replace(&mut is_needed[needed], true) {
            pending.extend(&groups[needed].depends);
        }
    }
    let needed = groups
        .iter()
        .zip(is_needed)
        .filter(|(_, is_needed)| *is_needed);
    needed
        .flat_map(|(group, _)| &verdicts[group.tests.clone()])
        .all(|v| *v == Verdict::Accepted)
}

pub fn tally(
    groups: &[Group],
    verdicts: &[Verdict],
    judge_failed: bool,
) -> (Score, Vec<GroupResult>) {
    let has_points = groups.iter().any(|group| group.points.is_some());
    let passed =
        |verdicts: &[Verdict]| verdicts.iter().filter(|v| **v == Verdict::Accepted).count() as f64;
    let score = |earned: f64, most| Score {
        earned: (!judge_failed).then_some(earned),
        most,
    };
    let by_share = |own: &[Verdict]| {
        let share = |tests: f64| FULL_SCORE * tests / verdicts.len().max(1) as f64;
        score(share(passed(own)), share(own.len() as f64))
    };
    let of_group = |group: &Group| {
        let (own, points) = (&verdicts[group.tests.clone()], group.points.unwrap_or(0.0));
        let verdict = own
            .iter()
            .copied()
            .find(|verdict| *verdict != Verdict::Accepted);
        GroupResult {
            name: group.name.clone(),
            verdict: verdict.unwrap_or(Verdict::Accepted),
            score: match verdict {
                _ if !has_points => by_share(own),
                _ if !is_unlocked(group, groups, verdicts) => score(0.0, points),
                None => score(points, points),
                Some(_) if group.pays_each => {
                    score(points * passed(own) / own.len() as f64, points)
                }
                Some(_) => score(0.0, points),
            },
        }
    };
    let results: Vec<GroupResult> = groups.iter().map(of_group).collect();
    let sum = |part: fn(&Score) -> f64| results.iter().map(|group| part(&group.score)).sum();
    let total = match has_points {
        true => score(
            sum(|score| score.earned.unwrap_or(0.0)),
            sum(|score| score.most),
        ),
        false => by_share(verdicts),
    };
    (total, results)
}

/// To a millionth of a point, which hides the rounding of thirds.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(512))]
        #[test]
        fn a_chain_of_groups_pays_up_to_its_first_failure(
            shapes in prop::collection::vec((prop::collection::vec(prop::bool::weighted(0.9), 1..4), any::<bool>()), 1..6),
        ) {
            let (mut groups, mut verdicts, mut expected, mut unbroken) = (Vec::new(), Vec::new(), 0.0, true);
            for (position, (passes, pays_each)) in shapes.iter().enumerate() {
                let tests = verdicts.len()..verdicts.len() + passes.len();
                let depends = position.checked_sub(1).into_iter().collect();
                groups.push(Group { tests, points: Some(6.0), pays_each: *pays_each, depends, ..Group::default() });
                verdicts.extend(passes.iter().map(|p| if *p { Verdict::Accepted } else { Verdict::WrongAnswer }));
                let passed = passes.iter().filter(|passed| **passed).count();
                if unbroken && (*pays_each || passed == passes.len()) {
                    expected += (6 * passed / passes.len()) as f64;
                }
                unbroken &= passed == passes.len();
            }
            let most = 6.0 * groups.len() as f64;
            prop_assert_eq!(tally(&groups, &verdicts, false).0, Score { earned: Some(expected), most });
            prop_assert_eq!(tally(&groups, &verdicts, true).0, Score { earned: None, most });
        }
    }
}
