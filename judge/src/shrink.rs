//! Reduces an input to a local minimum, given a way to tell which inputs still fail.

use std::collections::HashSet;

use tumble_problems::Inputs;

use crate::error::Result;

const FIRST_BATCH: usize = 4;
const LARGEST_BATCH: usize = 256;

/// Tries candidates in order and says which is the first that is legal and still fails.
/// Each that it names is simpler than the last, so it always knows the best so far.
pub trait FirstFailing: FnMut(&[String]) -> Result<Option<usize>> {}
impl<F: FnMut(&[String]) -> Result<Option<usize>>> FirstFailing for F {}

struct Shrinker<'a, F> {
    inputs: &'a dyn Inputs,
    best: String,
    /// Hashes of inputs known not to do.
    rejected: HashSet<blake3::Hash>,
    first_failing: F,
}

/// Ends at a local minimum: an input that no pass can simplify. The path there depends only on
/// which inputs fail, not on how many are tried at once.
pub fn shrink(inputs: &dyn Inputs, input: String, first_failing: impl FirstFailing) -> Result<()> {
    let mut shrinker = Shrinker {
        inputs,
        best: input,
        rejected: HashSet::new(),
        first_failing,
    };
    shrinker.run()
}

impl<F: FirstFailing> Shrinker<'_, F> {
    fn run(&mut self) -> Result<()> {
        loop {
            let mut progressed = false;
            for pass in 0..self.inputs.shrink_passes().len() {
                // What came before a success has mostly been tried, so carry on from there.
                let mut position = 0;
                while let Some((at, simpler)) = self.next_success(pass, position)? {
                    (self.best, position, progressed) = (simpler, at, true);
                }
            }
            if !progressed {
                return Ok(());
            }
        }
    }

    fn next_success(&mut self, pass: usize, from: usize) -> Result<Option<(usize, String)>> {
        let (inputs, best) = (self.inputs, self.best.as_bytes());
        let to_beat = inputs.complexity(best);
        let mut candidates = (inputs.simpler(best, pass).enumerate().skip(from))
            .filter(|(_, candidate)| inputs.complexity(candidate.as_bytes()) < to_beat);
        let mut batch_size = FIRST_BATCH;
        loop {
            let hash = |candidate: &String| blake3::hash(candidate.as_bytes());
            let untried = (candidates.by_ref()).filter(|(_, c)| !self.rejected.contains(&hash(c)));
            let (positions, mut batch): (Vec<usize>, Vec<String>) =
                untried.take(batch_size).unzip();
            if batch.is_empty() {
                return Ok(None);
            }
            let success = (self.first_failing)(&batch)?;
            (self.rejected).extend(batch[..success.unwrap_or(batch.len())].iter().map(hash));
            if let Some(first) = success {
                return Ok(Some((positions[first], batch.swap_remove(first))));
            }
            batch_size = LARGEST_BATCH.min(2 * batch_size);
        }
    }
}
