//! Turns judged scores into final grades, by the rules of an assignment file. Nothing here is
//! stored, so a change of the rules runs no test again.

mod file;
mod lateness;
mod scale;
mod terms;

pub use file::Assignment;

use tumble_base::error::Result;
use tumble_base::text::quote;

use self::lateness::{LateRules, shown};
use self::scale::Scale;
use self::terms::{Override, Terms, TermsReader};
use crate::intake::{Class, Contestant, parse_time};
use crate::points::points;

pub struct Policy {
    /// Each problem's name and highest score.
    problems: Vec<(String, f64)>,
    scale: Scale,
    late: Option<LateRules>,
    /// There is one for each contestant.
    terms: Vec<Terms>,
    has_file: bool,
}

#[derive(Default)]
pub struct FinalGrade {
    /// It is `None` if the judge failed, or if the late penalty is not known.
    pub value: Option<f64>,
    /// These say why the grade differs from the judged scores. The student sees them too.
    pub reasons: Vec<String>,
    /// This is what the teacher should settle.
    pub doubt: Option<String>,
    /// For each problem, this is the score that replaces the judged one.
    pub scores: Vec<Option<f64>>,
    /// The teacher gave the whole grade.
    pub is_given: bool,
}

impl Policy {
    /// `problems` has the name and the highest score of each. For a single hand-in, whose sender
    /// and time are unknown, only the weights and the scale apply.
    pub fn new(
        file: Option<&Assignment>,
        problems: &[(&str, f64)],
        class: &mut Class,
    ) -> Result<Self> {
        let scale = Scale::of(
            file,
            problems,
            class.sheet.target.as_ref(),
            &mut class.warnings,
        )?;
        let mut policy = Self {
            problems: problems
                .iter()
                .map(|(name, most)| (name.to_string(), *most))
                .collect(),
            late: None,
            terms: vec![Terms::default(); class.contestants.len()],
            has_file: file.is_some(),
            scale,
        };
        let Some(file) = file.filter(|_| !class.is_single) else {
            return Ok(policy);
        };
        policy.late = LateRules::of(file)?;
        let reader = TermsReader {
            file,
            problems,
            late: policy.late.as_ref(),
            out_of: policy.scale.out_of.unwrap_or(f64::INFINITY),
        };
        policy.terms = reader.read(&mut class.contestants)?;
        if let Some(late) = &policy.late {
            class
                .warnings
                .extend(doubts_on_dates(late, &class.contestants, &policy.terms));
            for (contestant, terms) in class.contestants.iter_mut().zip(&policy.terms) {
                if contestant.submitted.is_some() || terms.submitted.is_some() {
                    contestant.forget_late_mark();
                }
            }
            if class.sheet.submitted.is_none() {
                class.warnings.push(
                    "no roster says when work was handed in, so work counts as on time unless the download marks it as late, or the assignment file gives `submitted`".into(),
                );
            }
        }
        Ok(policy)
    }

    /// Returns the grade for full marks, unless the grade is simply the total.
    pub fn out_of(&self) -> Option<f64> {
        let total: f64 = self.problems.iter().map(|problem| problem.1).sum();
        self.scale
            .out_of
            .filter(|out_of| self.has_file || *out_of != total)
    }

    /// Returns `None` if a problem has no highest score, or if nothing asks for a scale.
    pub(crate) fn highest_grade(&self) -> Option<f64> {
        self.scale.out_of
    }

    pub(crate) fn canvas_column(&self) -> &str {
        &self.scale.column
    }

    /// Returns what a score on a problem adds to the grade.
    pub(crate) fn worth(&self, problem: usize, score: f64) -> f64 {
        let share = (score / self.problems[problem].1).clamp(0.0, 1.0);
        self.scale.worth(problem, share).unwrap_or(score)
    }

    /// `at` is the contestant's index in the class, and a judged score is `None` after a JE.
    pub(crate) fn grade(
        &self,
        at: usize,
        contestant: &Contestant,
        judged: &[Option<f64>],
    ) -> FinalGrade {
        let (terms, mut grade) = (&self.terms[at], FinalGrade::default());
        grade.scores = vec![None; judged.len()];
        for (problem, own) in &terms.problems {
            grade.scores[*problem] = own.value;
            let reason = own.in_words("score", judged[*problem]);
            (grade.reasons)
                .extend(reason.map(|reason| format!("{}: {reason}", self.problems[*problem].0)));
        }
        let parts = (grade.scores.iter().zip(judged).enumerate())
            .map(|(problem, (given, judged))| Some(self.worth(problem, given.or(*judged)?)));
        let earned: Option<f64> = parts.sum();
        let kept = self.part_kept(terms, contestant, &mut grade);
        grade.value = earned
            .zip(kept)
            .map(|(earned, kept)| self.rounded(earned * kept));
        grade
            .reasons
            .extend(terms.grade.in_words("grade", grade.value));
        if terms.grade.value.is_some() {
            (grade.value, grade.doubt, grade.is_given) = (terms.grade.value, None, true);
        }
        grade
    }

    /// Course systems show two decimals.
    pub(crate) fn rounded(&self, grade: f64) -> f64 {
        let grade = tumble_engine::results::rounded(grade);
        self.scale.out_of.map_or(grade, |most| {
            (tumble_engine::results::rounded(grade * 100.0).round() / 100.0).min(most)
        })
    }

    /// Returns `None` if work may be late by an unknown number of days.
    fn part_kept(
        &self,
        terms: &Terms,
        contestant: &Contestant,
        grade: &mut FinalGrade,
    ) -> Option<f64> {
        let Some(late) = &self.late else {
            return Some(1.0);
        };
        (grade.reasons).extend(
            terms
                .deadline
                .map(|time| format!("extension until {}", shown(time))),
        );
        let listed = contestant
            .submitted
            .as_deref()
            .filter(|_| !contestant.sent_nothing());
        let Some(submitted) = terms
            .submitted
            .or_else(|| late.in_zone(parse_time(listed?)?))
        else {
            let cause = match listed {
                _ if !late.has_penalty() => return Some(1.0),
                Some(cell) if parse_time(cell).is_some() => format!(
                    "the time {} has a zone and the deadline has none",
                    quote(cell)
                ),
                Some(cell) => format!("the time {} cannot be read with certainty", quote(cell)),
                None if contestant.late_mark.is_some() => {
                    "the work is marked as late, but not by how much".into()
                }
                None => return Some(1.0),
            };
            grade.doubt = Some(format!(
                "{cause}, so there is no grade yet; give `submitted` in the assignment file"
            ));
            return None;
        };
        let Some((kept, reason)) = late.penalty(submitted, terms.deadline.unwrap_or(late.deadline))
        else {
            return Some(1.0);
        };
        if kept < 1.0 && terms.deadline.is_none() && contestant.has_extension {
            grade.doubt = Some("Moodle lists an extension and the assignment file does not, so the late penalty applies".into());
        }
        grade.reasons.push(reason);
        Some(kept)
    }
}

/// A slip in a date would cost many grades.
fn doubts_on_dates(late: &LateRules, contestants: &[Contestant], terms: &[Terms]) -> Vec<String> {
    let times = contestants
        .iter()
        .filter_map(|one| late.in_zone(parse_time(one.submitted.as_ref()?)?));
    let (missed, met): (Vec<_>, Vec<_>) = times.partition(|time| *time > late.deadline);
    let most_are_late = (missed.len() > met.len().max(2)).then(|| {
        format!(
            "most of the class handed in after the deadline, {}; check its date and zone",
            shown(late.deadline)
        )
    });
    let shortened = contestants
        .iter()
        .zip(terms)
        .filter(|(_, own)| own.deadline.is_some_and(|time| time < late.deadline));
    let shortened = shortened.map(|(one, _)| {
        format!(
            "the deadline of {} is before that of the class; check its date",
            one.name
        )
    });
    most_are_late.into_iter().chain(shortened).collect()
}

impl Override {
    fn in_words(&self, what: &str, before: Option<f64>) -> Option<String> {
        let change = self.value.map(|value| {
            let before = before.map(|before| format!(" from {}", points(before)));
            format!(
                "the teacher set the {what}{} to {}",
                before.unwrap_or_default(),
                points(value)
            )
        });
        match (change, &self.comment) {
            (Some(change), Some(comment)) => Some(format!("{change} ({comment})")),
            (change, comment) => change.or(comment.clone()),
        }
    }
}
