//! Passes that move values towards zero, and letters towards the first of their pattern.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Edits;
use super::draft::Draft;
use super::remove::pairs_below;
use super::tape::{Cell, CellId, Kind, Tape};

/// How many values are lowered one by one. An input with more is not one to read anyway.
const MOST_VALUES: usize = 96;

impl Cell {
    pub fn simplest(&self) -> i64 {
        0.clamp(self.low, self.high)
    }

    fn distance(&self) -> u64 {
        self.value.abs_diff(self.simplest())
    }
}

/// Offers `step` with falling powers of `2^bits` up to `distance`. The engine repeats a step that
/// works, so this bisects.
fn descend(
    edits: &mut Edits,
    distance: u64,
    bits: usize,
    step: impl Fn(&mut Draft, u64) + 'static,
) {
    let step = Rc::new(step);
    for amount in (0..64).step_by(bits).rev().map(|shift| 1u64 << shift) {
        let step = step.clone();
        edits.add_if(amount <= distance, move |draft| step(draft, amount));
    }
}

/// All amounts together, then each field's values or letters.
fn groups(tape: &Tape) -> Vec<Rc<[CellId]>> {
    let amounts: Vec<CellId> = tape.values().filter(|&cell| tape.is_amount(cell)).collect();
    let columns = tape
        .columns
        .iter()
        .filter(|column| column.len() > 1 && **column != amounts);
    let groups = std::iter::once(&amounts)
        .chain(columns)
        .filter(|group| !group.is_empty());
    groups.map(|group| group[..].into()).collect()
}

/// Each value becomes its rank, counted from zero, which keeps order, equality and sign.
fn compress(draft: &mut Draft, cells: &[CellId]) {
    let mut values: Vec<i64> = cells
        .iter()
        .map(|&cell| draft.values[cell])
        .chain([0])
        .collect();
    values.sort_unstable();
    values.dedup();
    let rank = |value: i64| values.partition_point(|&other| other < value) as i64;
    let floor = cells
        .iter()
        .map(|&cell| draft.tape.cells[cell].low)
        .min()
        .unwrap_or(0)
        .max(1)
        - 1;
    for &cell in cells {
        draft.values[cell] = (rank(draft.values[cell]) - rank(0)).saturating_add(floor);
    }
}

/// Rids the input early of values that do not matter, which makes many later candidates alike.
pub fn whole_fields(tape: &Tape, edits: &mut Edits) {
    for group in groups(tape) {
        let cells = group.clone();
        edits.add(move |draft| cells.iter().for_each(|&cell| draft.values[cell] = 0));
        edits.add(move |draft| compress(draft, &group));
    }
}

/// Scales or shifts many values at once, which keeps their ratios or their differences.
pub fn all_together(tape: &Tape, edits: &mut Edits) {
    for group in groups(tape).into_iter().filter(|group| group.len() > 1) {
        let largest = group
            .iter()
            .map(|&cell| tape.cells[cell].distance())
            .max()
            .unwrap_or(0);
        for divisor in [1 << 16, 1 << 4, 10, 3, 2] {
            let cells = group.clone();
            edits.add_if(largest >= divisor as u64, move |draft| {
                cells.iter().for_each(|&cell| draft.values[cell] /= divisor)
            });
        }
        for modulus in [2, 4, 12] {
            let cells = group.clone();
            edits.add_if(largest > modulus as u64, move |draft| {
                for &cell in cells.iter() {
                    let simplest = draft.tape.cells[cell].simplest();
                    draft.values[cell] = simplest + (draft.values[cell] - simplest) % modulus;
                }
            });
        }
        let moving: Vec<CellId> = group
            .iter()
            .copied()
            .filter(|&cell| tape.cells[cell].distance() > 0)
            .collect();
        let nearest = moving
            .iter()
            .map(|&cell| tape.cells[cell].distance())
            .min()
            .filter(|_| moving.len() > 1);
        descend(edits, nearest.unwrap_or(0), 3, move |draft, amount| {
            moving.iter().for_each(|&cell| draft.lower(cell, amount))
        });
    }
}

/// Gives runs of a field's values the simplest value.
pub fn runs(tape: &Tape, edits: &mut Edits) {
    for (field, column) in tape
        .columns
        .iter()
        .enumerate()
        .filter(|(_, column)| column.len() >= 8)
    {
        let n = column.len();
        for size in (2..n.ilog2() + 1)
            .rev()
            .map(|bits| 1 << bits)
            .take_while(|size| n / size <= 32)
        {
            for run in (0..n).step_by(size).map(|start| start..n.min(start + size)) {
                let is_useful = column[run.clone()]
                    .iter()
                    .any(|&cell| tape.cells[cell].distance() > 0);
                edits.add_if(is_useful, move |draft| {
                    draft.tape.columns[field][run.clone()]
                        .iter()
                        .for_each(|&cell| draft.values[cell] = 0);
                });
            }
        }
    }
}

/// The simplest few values first, then ever smaller steps down.
fn lower_alike(tape: &Tape, edits: &mut Edits, cells: Rc<[CellId]>) {
    let Some(cell) = cells
        .iter()
        .map(|&cell| &tape.cells[cell])
        .min_by_key(|cell| cell.distance())
    else {
        return;
    };
    let (value, distance, simplest) = (cell.value, cell.distance(), cell.simplest());
    let mut set = |is_useful: bool, new: i64| {
        let cells = cells.clone();
        edits.add_if(is_useful, move |draft| {
            cells.iter().for_each(|&cell| draft.values[cell] = new)
        });
    };
    for offset in [0, 1, 2, 3] {
        set(
            offset < distance,
            simplest.saturating_add(value.signum() * offset as i64),
        );
    }
    set(value < 0 && cell.high > 0, value.saturating_neg());
    set(value > 1 && cell.low < 0, -1);
    for divisor in [1 << 16, 1 << 4, 2] {
        set(distance > 8 * divisor, value / divisor as i64);
    }
    let step = tape.step_of(cells[0]);
    descend(edits, distance / step, 2, move |draft, amount| {
        cells
            .iter()
            .for_each(|&cell| draft.lower(cell, amount * step));
    });
}

/// The values that are equal to each other, in the order in which they first occur.
pub fn equal_sets(tape: &Tape) -> Vec<Vec<CellId>> {
    let mut sets: BTreeMap<(u8, i64), Vec<CellId>> = BTreeMap::new();
    for cell in tape.values().take(100_000) {
        let Cell { kind, value, .. } = tape.cells[cell];
        let sort = if matches!(kind, Kind::Letter(_)) {
            0
        } else {
            1 + u8::from(tape.is_amount(cell))
        };
        sets.entry((sort, value)).or_default().push(cell);
    }
    let mut sets: Vec<_> = sets.into_values().collect();
    sets.sort_unstable_by_key(|set| set[0]);
    sets
}

pub fn equal_values(tape: &Tape, edits: &mut Edits) {
    for set in equal_sets(tape)
        .into_iter()
        .filter(|set| set.len() > 1)
        .take(MOST_VALUES)
    {
        lower_alike(tape, edits, set.into());
    }
}

pub fn each(tape: &Tape, edits: &mut Edits) {
    let is_short = tape.values().nth(MOST_VALUES).is_none();
    for cell in tape
        .values()
        .filter(|&cell| is_short || tape.cells[cell].distance() > 0)
        .take(MOST_VALUES)
    {
        lower_alike(tape, edits, [cell].into());
    }
    let branches = tape
        .cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| cell.kind == Kind::Branch);
    for (id, cell) in branches.take(MOST_VALUES) {
        for other in (0..=cell.high).filter(|&other| other != cell.value) {
            edits.add(move |draft| draft.values[id] = other);
        }
    }
}

/// Lowers two values by the same amount, or moves an amount from one to a later one.
pub fn pairs(tape: &Tape, edits: &mut Edits) {
    let amounts: Vec<CellId> = tape
        .values()
        .filter(|&cell| tape.is_amount(cell))
        .take(MOST_VALUES)
        .collect();
    let reach = if amounts.len() <= 8 { 8 } else { 2 };
    for (a, b) in pairs_below(amounts.len())
        .filter(|(a, b)| b - a <= reach)
        .map(|(a, b)| (amounts[a], amounts[b]))
    {
        let (first, second) = (&tape.cells[a], &tape.cells[b]);
        // The second's own lower bound may be the first.
        let both = first.distance().min(second.value.unsigned_abs());
        let sign = i128::from(first.value.signum());
        let room = second
            .value
            .abs_diff(if sign > 0 { second.high } else { second.low });
        let movable = first.distance().min(room);
        let shift = move |draft: &mut Draft, amount: u64| {
            draft.lower(a, amount);
            draft.add(b, sign * i128::from(amount));
        };
        let lower = move |draft: &mut Draft, amount: u64| {
            [a, b]
                .into_iter()
                .for_each(|cell| draft.lower(cell, amount))
        };
        edits.add_if(both > 0, move |draft| lower(draft, both));
        descend(
            edits,
            if second.distance() > 0 || second.low >= first.value {
                both
            } else {
                0
            },
            4,
            lower,
        );
        edits.add_if(movable > 0, move |draft| shift(draft, movable));
    }
}
