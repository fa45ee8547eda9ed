//! What full marks are worth, and where in a course system they go.

use tumble_base::error::{Result, suggestion};
use tumble_base::text::quote;

use super::file::Assignment;
use crate::intake::{Gradebook, GradebookColumn, Target, fold, listed};

const USUAL_OUT_OF: f64 = 100.0;

pub(super) struct Scale {
    /// It is `None` if the grade is simply the total.
    pub out_of: Option<f64>,
    pub weights: Vec<f64>,
    /// This is the heading under which Canvas gets the grades.
    pub column: String,
}

impl Scale {
    /// `problems` has the name and the highest score of each.
    pub fn of(
        file: Option<&Assignment>,
        problems: &[(&str, f64)],
        target: Option<&Target>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let names = Vec::from_iter(problems.iter().map(|problem| problem.0));
        let column = match target {
            Some(Target::Canvas(gradebook)) => canvas_column(file, gradebook, &names, warnings)?,
            _ => None,
        };
        let maximum = match target {
            Some(Target::Moodle(worksheet)) => worksheet.maximum,
            _ => column.and_then(|column| column.points),
        };
        let mut scale = Self {
            out_of: Some(maximum.unwrap_or(USUAL_OUT_OF)),
            weights: problems.iter().map(|problem| problem.1).collect(),
            column: column.map_or_else(|| new_heading(&names), |column| column.heading.clone()),
        };
        let unbounded = problems.iter().find(|problem| !problem.1.is_normal());
        let Some(file) = file else {
            scale.out_of = scale
                .out_of
                .filter(|_| target.is_some() && unbounded.is_none());
            return Ok(scale);
        };
        if let Some((name, _)) = unbounded {
            return Err(file.fault(
                0..0,
                format!(
                    "the problem {name} has no highest score above 0, so it cannot be weighted"
                ),
            ));
        }
        scale.weights.fill(1.0);
        for (weight, keys) in scale.weights.iter_mut().zip(&file.keys.problem) {
            if let Some(own) = &keys.weight {
                *weight = file.amount("weight", own, f64::INFINITY)?;
            }
        }
        if !scale.weights.iter().sum::<f64>().is_normal() {
            return Err(file.fault(
                file.keys.problem[0].path.span(),
                "at least one problem needs a `weight` above 0",
            ));
        }
        if let Some(key) = &file.keys.out_of {
            let out_of = file.amount("out_of", key, f64::INFINITY)?;
            let differs =
                |most| format!("`out_of` is {out_of}, but the roster's highest grade is {most}");
            match maximum {
                _ if out_of == 0.0 => {
                    return Err(file.fault(key.span(), "`out_of` must be above 0"));
                }
                // Moodle skips a grade above its maximum without a word.
                Some(most) if out_of > most => {
                    return Err(file.fault(
                        key.span(),
                        differs(most) + "; change one of them, or remove `out_of`",
                    ));
                }
                Some(most) if out_of < most => {
                    warnings.push(differs(most) + ", which nobody can get")
                }
                _ => {}
            }
            scale.out_of = Some(out_of);
        }
        Ok(scale)
    }

    /// Returns what a share of a problem's highest score adds to the grade.
    pub fn worth(&self, problem: usize, share: f64) -> Option<f64> {
        Some(self.out_of? * share * self.weights[problem] / self.weights.iter().sum::<f64>())
    }
}

/// Canvas asks the teacher which assignment an unknown heading means.
fn new_heading(problems: &[&str]) -> String {
    format!("Tumble: {}", listed(problems))
}

/// Never picks a column that has grades, unless it is named.
fn canvas_column<'a>(
    file: Option<&Assignment>,
    gradebook: &'a Gradebook,
    problems: &[&str],
    warnings: &mut Vec<String>,
) -> Result<Option<&'a GradebookColumn>> {
    let all = || gradebook.assignments.iter();
    let only = |fits: &dyn Fn(&GradebookColumn) -> bool| {
        let mut fitting = all().filter(|column| fits(column));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let named = |name: &str| {
        only(&|column| {
            [&column.title, &column.heading]
                .iter()
                .any(|own| fold(own) == fold(name))
        })
    };
    if let Some((file, key)) = file.and_then(|file| Some((file, file.keys.column.as_ref()?))) {
        let (name, headings) = (key.get_ref(), listed(all().map(|column| &column.heading)));
        let advice = suggestion(name, all().map(|column| &column.title[..]));
        let fault = format!(
            "{} is not one assignment of the gradebook, which has {headings}{advice}",
            quote(name)
        );
        return named(name)
            .map(Some)
            .ok_or_else(|| file.fault(key.span(), fault));
    }
    let own_name = file.and_then(|file| file.path.file_stem()?.to_str());
    let guess = (own_name.and_then(named))
        .or_else(|| named(&problems.join(" ")))
        .or_else(|| only(&|column| !column.has_grades));
    warnings.push(match guess {
        Some(column) => format!("the grades for Canvas go under {}, which is a guess; `column` in an assignment file settles it", quote(&column.heading)),
        None => "Canvas will ask which assignment the grades are for; `column` in an assignment file settles it".into(),
    });
    Ok(guess)
}
