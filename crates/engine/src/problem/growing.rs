//! Adds a test to a group of a problem that is loaded already.

use super::{Aggregation, GraderGroup, GraderItem, Group, Problem, Scoring, Test};

impl Problem {
    /// Whether another test would leave the group's full score as it is.
    pub fn can_grow(&self, group: &Group) -> bool {
        let shares_points = || {
            let mut tests = self.tests[group.tests.clone()].iter();
            tests.all(|test| test.points.is_none()) && group.points.is_some_and(f64::is_finite)
        };
        match &self.scoring {
            _ if !self.has_points() => true,
            _ if self.checker_gives_points => false,
            Scoring::Graded(grading) => grading.root.named(&group.name).is_some_and(|folder| {
                let ways = ["sum", "avg", "min", "max"];
                let mut flags = folder.grader_flags.iter().map(String::as_str);
                let way = flags.rfind(|flag| ways.contains(flag));
                !folder.has_custom_grader
                    && folder.accept_score.is_finite()
                    && matches!(way, Some("min" | "avg"))
            }),
            _ => group.aggregation != Aggregation::Each || shares_points(),
        }
    }

    /// Puts the test at the end of a group. It is given what the group's other tests are given.
    pub fn add_to_group(&mut self, group: usize, test: Test) {
        let old = self.groups[group].tests.clone();
        let (at, last) = (old.end, &self.tests[old.end - 1]);
        let test = Test {
            spec: last.spec.clone(),
            validator: last.validator.clone(),
            extras: last.extras.clone(),
            credit_rule: last.credit_rule,
            ..test
        };
        self.tests.insert(at, test);
        let shift = |index: &mut usize| *index += usize::from(*index >= at);
        for group in &mut self.groups {
            shift(&mut group.tests.start);
            shift(&mut group.tests.end);
        }
        if let Scoring::Graded(grading) = &mut self.scoring {
            grading.root.shift(&shift);
        }
        let expectations = self.examples.iter_mut().flat_map(|e| &mut e.expectation);
        let clauses = expectations.flat_map(|expectation| &mut expectation.clauses);
        for scope in clauses.flat_map(|clause| &mut clause.scope) {
            let has_group =
                scope.tests.iter().filter(|test| old.contains(test)).count() == old.len();
            scope.tests.iter_mut().for_each(shift);
            scope.tests.extend(has_group.then_some(at));
            scope.tests.sort_unstable();
        }
    }
}

impl GraderGroup {
    fn named(&self, name: &str) -> Option<&Self> {
        let mut inner = self.children.iter().filter_map(|child| match child {
            GraderItem::GraderGroup(inner) => inner.named(name),
            GraderItem::Tests(_) => None,
        });
        Some(self).filter(|own| own.name == name).or(inner.next())
    }

    fn shift(&mut self, shift: &dyn Fn(&mut usize)) {
        for child in &mut self.children {
            match child {
                GraderItem::GraderGroup(inner) => inner.shift(shift),
                GraderItem::Tests(tests) => {
                    shift(&mut tests.start);
                    shift(&mut tests.end);
                }
            }
        }
    }
}
