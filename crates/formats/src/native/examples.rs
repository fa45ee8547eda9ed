//! Loads a problem's example submissions, and what `[expect]` says of them.

use std::path::Path;

use tumble_base::error::{Result, suggestion};
use tumble_base::text::{escape, quote};
use tumble_engine::problem::{ANY_VERDICT, Clause, Example, Expectation, Scope};
use tumble_engine::verdict::Verdict;

use super::loader::Loader;
use super::settings::{Expected, ProblemSettings};

impl Loader<'_, '_> {
    pub(super) fn add_examples(&mut self, settings: &ProblemSettings) -> Result<()> {
        let example = |(folder, bundle)| Example {
            bundle,
            expectation: Clause::of_folder(folder)
                .map(Expectation::from)
                .ok_or(Expectation::NONE.into()),
        };
        let mut examples: Vec<Example> = self.tree.submissions().map(example).collect();
        for (path, expected) in &settings.expect {
            let wanted = path.get_ref();
            let Some(example) = examples
                .iter_mut()
                .find(|one| one.bundle.path == Path::new(wanted))
            else {
                let advice = suggestion(
                    wanted,
                    examples.iter().filter_map(|e| e.bundle.path.to_str()),
                );
                let cause = format!("there is no submission {}{advice}", escape(wanted));
                return Err(self.error(path, "expect", cause));
            };
            let clauses = self
                .clauses(expected)
                .map_err(|cause| self.error(path, "expect", cause))?;
            let mut expectation = example.expectation.clone().unwrap_or_default();
            expectation.clauses.extend(clauses);
            example.expectation = Ok(expectation);
        }
        self.problem.examples = examples;
        Ok(())
    }

    fn clauses(&self, expected: &Expected) -> Result<Vec<Clause>, String> {
        let mut clauses = Vec::from_iter(expected.score.map(|score| Clause {
            score: Some(score..=score),
            permitted: Verdict::ALL.into(),
            required: Verdict::ALL.into(),
            ..Clause::anything()
        }));
        let groups = &self.problem.groups;
        for (name, codes) in &expected.groups {
            let group = groups
                .iter()
                .find(|group| group.name == *name)
                .ok_or_else(|| {
                    let advice = suggestion(name, groups.iter().map(|group| &group.name[..]));
                    format!("there is no group {}{advice}", quote(name))
                })?;
            let verdicts: Vec<_> = codes
                .all()
                .iter()
                .map(|code| verdict(code))
                .collect::<Result<_, _>>()?;
            if verdicts.is_empty() {
                return Err(format!(
                    "give the group {} at least one verdict",
                    quote(name)
                ));
            }
            let scope = Some(Scope {
                name: format!("group {name}"),
                tests: group.tests.clone().collect(),
                groups: Vec::new(),
            });
            clauses.push(Clause {
                scope,
                ..Clause::new(&verdicts, &[])
            });
        }
        match clauses.is_empty() {
            true => {
                Err("give it a `score`, or verdicts as in `groups = { small = \"AC\" }`".into())
            }
            false => Ok(clauses),
        }
    }
}

fn verdict(code: &str) -> Result<Verdict, String> {
    let known = Verdict::from_code(&code.to_ascii_uppercase().replace("RTE", "RE"));
    known
        .filter(|verdict| ANY_VERDICT.contains(verdict))
        .ok_or_else(|| {
            let codes = Vec::from_iter(ANY_VERDICT.iter().map(|verdict| verdict.code()));
            format!(
                "{} is not one of the verdicts {}",
                quote(code),
                codes.join(", ")
            )
        })
}
