//! What an assignment file says about single contestants.

use chrono::NaiveDateTime;
use toml::Spanned;
use tumble_base::error::{Result, suggestion};
use tumble_base::text::quote;

use super::file::{Assignment, ContestantKeys};
use super::lateness::LateRules;
use crate::intake::{ChosenFile, Contestant, exact_key, fold, listed, problem_name};

#[derive(Default, Clone)]
pub(super) struct Terms {
    pub deadline: Option<NaiveDateTime>,
    pub submitted: Option<NaiveDateTime>,
    pub grade: Override,
    /// Each has the index of a problem.
    pub problems: Vec<(usize, Override)>,
}

#[derive(Default, Clone)]
pub(super) struct Override {
    pub value: Option<f64>,
    pub comment: Option<String>,
}

pub(super) struct TermsReader<'a> {
    pub file: &'a Assignment,
    pub problems: &'a [(&'a str, f64)],
    pub late: Option<&'a LateRules>,
    pub out_of: f64,
}

impl TermsReader<'_> {
    /// Returns everyone's terms, and gives each contestant the files that were chosen for them.
    pub fn read(&self, contestants: &mut [Contestant]) -> Result<Vec<Terms>> {
        let mut all = vec![Terms::default(); contestants.len()];
        let mut named: Vec<Option<&Spanned<String>>> = vec![None; contestants.len()];
        let cells = Vec::from_iter(contestants.iter().map(|one| {
            Vec::from_iter(
                [&one.name, &one.id]
                    .into_iter()
                    .chain(&one.row)
                    .map(|cell| exact_key(cell)),
            )
        }));
        for (name, keys) in &self.file.keys.contestant {
            let at = self.find(name, contestants, &cells)?;
            if let Some(other) = named[at].replace(name) {
                let names = [name, other]
                    .map(|name| quote(name.get_ref()))
                    .join(" and ");
                return Err(self.file.fault(
                    name.span(),
                    format!("{names} are the same person; join the two tables"),
                ));
            }
            all[at] = self.terms(keys, &mut contestants[at])?;
        }
        Ok(all)
    }

    fn find(
        &self,
        key: &Spanned<String>,
        contestants: &[Contestant],
        cells: &[Vec<String>],
    ) -> Result<usize> {
        let (name, everyone) = (key.get_ref(), 0..contestants.len());
        let (exact, folded) = (exact_key(name), fold(name));
        let mut found = Vec::from_iter(
            everyone
                .clone()
                .filter(|at| !exact.is_empty() && cells[*at].contains(&exact)),
        );
        if found.is_empty() {
            found.extend(everyone.filter(|at| fold(&contestants[*at].name) == folded));
        }
        let cause = match found[..] {
            [at] => return Ok(at),
            [] => {
                let known = contestants
                    .iter()
                    .flat_map(|one| [&one.name].into_iter().chain(&one.cells));
                let advice = Some(suggestion(name, known.map(String::as_str)))
                    .filter(|advice| !advice.is_empty());
                let advice =
                    advice.unwrap_or("; use a name, id or e-mail address from the roster".into());
                format!("{} matches nobody in the class{advice}", quote(name))
            }
            _ => format!(
                "{} matches several people; use one of their ids: {}",
                quote(name),
                listed(found.iter().map(|at| &contestants[*at].id))
            ),
        };
        Err(self.file.fault(key.span(), cause))
    }

    fn terms(&self, keys: &ContestantKeys, contestant: &mut Contestant) -> Result<Terms> {
        let file = self.file;
        let time = |value: &Option<_>| {
            self.late
                .zip(value.as_ref())
                .map(|(late, value)| late.read(file, value))
                .transpose()
        };
        let replacing = |key,
                         value: &Option<Spanned<f64>>,
                         most,
                         comment: &Option<String>|
         -> Result<Override> {
            Ok(Override {
                value: value
                    .as_ref()
                    .map(|value| file.amount(key, value, most))
                    .transpose()?,
                comment: comment.clone(),
            })
        };
        let mut problems: Vec<(usize, Override)> = Vec::new();
        for (name, work) in &keys.problem {
            let (wanted, names) = (name.get_ref(), || {
                self.problems.iter().map(|problem| problem.0)
            });
            let problem = names()
                .position(|own| fold(own) == fold(&problem_name(wanted)))
                .ok_or_else(|| {
                    let advice = suggestion(wanted, names());
                    file.fault(
                        name.span(),
                        format!(
                            "{} is not one of the problems, which are {}{advice}",
                            quote(wanted),
                            listed(names())
                        ),
                    )
                })?;
            if problems.iter().any(|other| other.0 == problem) {
                return Err(file.fault(
                    name.span(),
                    "this problem is named twice for one person; join the two",
                ));
            }
            contestant
                .chosen
                .extend(work.file.as_ref().map(|chosen| ChosenFile {
                    problem,
                    name: chosen.get_ref().replace('\\', "/"),
                    place: file.place(chosen.span()),
                }));
            problems.push((
                problem,
                replacing(
                    "score",
                    &work.score,
                    self.problems[problem].1,
                    &work.comment,
                )?,
            ));
        }
        problems.sort_by_key(|one| one.0);
        Ok(Terms {
            deadline: time(&keys.deadline)?,
            submitted: time(&keys.submitted)?,
            grade: replacing("grade", &keys.grade, self.out_of, &keys.comment)?,
            problems,
        })
    }
}
