//! Narrows a problem to some of its tests.

use super::{Clause, CreditRule, Group, Problem, Scoring, Test};
use crate::verdict::Verdict;

impl Problem {
    /// Points belong to whole groups, so they are dropped. So is what is expected of a wrong example,
    /// which may pass the tests that are left.
    pub fn retain_tests(&mut self, is_kept: impl Fn(&Test) -> bool) {
        let mut kept_before = vec![0];
        for test in &self.tests {
            kept_before.push(kept_before[kept_before.len() - 1] + usize::from(is_kept(test)));
        }
        let ignores_credit = self.conventions.dictates_checking && self.has_points();
        self.tests.retain(&is_kept);
        self.unanswered.retain(&is_kept);
        for test in &mut self.tests {
            test.points = None;
            if ignores_credit {
                test.credit_rule = CreditRule::Ignored;
            }
        }
        let groups = self.groups.drain(..).map(|group| Group {
            tests: kept_before[group.tests.start]..kept_before[group.tests.end],
            name: group.name,
            ..Group::default()
        });
        self.groups = groups.filter(|group| !group.tests.is_empty()).collect();
        (self.scoring, self.is_subset) = (Scoring::Sum, true);
        for expectation in self
            .examples
            .iter_mut()
            .flat_map(|example| &mut example.expectation)
        {
            expectation.clauses = vec![match expectation.expected()[..] {
                _ if expectation.is_of_right_solution() => Clause::new(&[Verdict::Accepted], &[]),
                [Verdict::CompileError] => Clause::new(&[Verdict::CompileError], &[]),
                _ => Clause::anything(),
            }];
        }
    }
}
