//! How a class did on one problem.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tumble_engine::verdict::Verdict;

use super::wording::points;
use crate::{ResultCell, ResultColumn};

const BANDS: usize = 10;
/// The list of the hardest tests has about this many, but never ends within a tie.
const HARDEST_TESTS: usize = 8;
/// A tie that would make the list longer than this is folded into one row.
const MOST_TEST_ROWS: usize = 20;

pub(crate) struct Statistics<'a> {
    column: &'a ResultColumn<'a>,
    verdicts: BTreeMap<Verdict, usize>,
    /// Missing submissions and judge errors are left out.
    scores: Vec<f64>,
    /// Each pair counts the programs that ran on a test, and those that failed it.
    tests: Vec<(usize, usize)>,
}

impl<'a> Statistics<'a> {
    pub fn new(column: &'a ResultColumn) -> Self {
        Self {
            column,
            verdicts: BTreeMap::new(),
            scores: Vec::new(),
            tests: vec![(0, 0); column.problem.tests.len()],
        }
    }

    pub fn add(&mut self, cell: &ResultCell, tests: impl Iterator<Item = Verdict>) {
        *self.verdicts.entry(cell.shown_verdict()).or_default() += 1;
        self.scores
            .extend(cell.score.filter(|_| cell.verdict != Verdict::Missing));
        for ((ran, failed), verdict) in self.tests.iter_mut().zip(tests) {
            if !matches!(verdict, Verdict::Skipped | Verdict::JudgeError) {
                *ran += 1;
                *failed += usize::from(verdict.is_failure());
            }
        }
    }

    pub fn into_page(mut self) -> Value {
        self.scores.sort_by(f64::total_cmp);
        let (scores, column) = (&self.scores, self.column);
        let mut hardest: Vec<_> = self.tests.iter().zip(&column.problem.tests).collect();
        hardest.retain(|((_, failed), _)| *failed > 0);
        hardest.sort_by_key(|((_, failed), _)| std::cmp::Reverse(*failed));
        let least = hardest.get(HARDEST_TESTS - 1).map_or(0, |test| test.0.1);
        hardest.retain(|((_, failed), _)| *failed >= least);
        let is_folded = |failed: usize| hardest.len() > MOST_TEST_ROWS && failed == least;
        let (tied, rows): (Vec<_>, Vec<_>) = hardest
            .iter()
            .copied()
            .partition(|test| is_folded(test.0.1));
        let hardest = rows.iter().map(
            |((ran, failed), test)| json!({ "name": &test.name, "ran": ran, "failed": failed }),
        );
        let verdicts = self.verdicts.iter().map(|(verdict, count)| {
            json!({ "code": verdict, "words": verdict.in_words(), "count": count })
        });
        let middle = |at: usize| (scores[at / 2] + scores[at.div_ceil(2)]) / 2.0;
        let rough = |score: f64| points((score * 100.0).round() / 100.0);
        json!({
            "name": column.name,
            "title": column.problem.title,
            "most": column.max_score.is_finite().then(|| points(column.max_score)),
            "sent": scores.len(),
            "mean": (!scores.is_empty()).then(|| rough(scores.iter().sum::<f64>() / scores.len() as f64)),
            "median": scores.len().checked_sub(1).map(|last| rough(middle(last))),
            "verdicts": verdicts.collect::<Vec<_>>(),
            "bands": bands(scores, column.max_score),
            "hardest": hardest.collect::<Vec<_>>(),
            "tied": { "failed": least, "names": Vec::from_iter(tied.iter().map(|test| &test.1.name)) },
        })
    }
}

/// Makes a histogram of equal bands, with an extra band for the top score. `scores` must be sorted.
fn bands(scores: &[f64], most: f64) -> Vec<Value> {
    let (Some(&lowest), Some(&highest)) = (scores.first(), scores.last()) else {
        return Vec::new();
    };
    let (bottom, top) = (
        lowest.min(0.0),
        if most.is_finite() {
            most.max(highest)
        } else {
            highest
        },
    );
    let edge = |band: usize| {
        tumble_engine::results::rounded(bottom + (top - bottom) * band as f64 / BANDS as f64)
    };
    let below = |band: usize| match band {
        ..=BANDS => {
            scores.partition_point(|score| tumble_engine::results::rounded(*score) < edge(band))
        }
        _ => scores.len(),
    };
    let band = |band: usize| {
        let label = match band {
            BANDS => points(top),
            _ => format!("{} to <{}", points(edge(band)), points(edge(band + 1))),
        };
        json!({ "label": label, "count": below(band + 1) - below(band) })
    };
    let first = if top > bottom { 0 } else { BANDS };
    (first..=BANDS).rev().map(band).collect()
}
