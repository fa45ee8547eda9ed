//! Decides when an input may go unvalidated for now. A validator can take far longer than the programs,
//! and only the few inputs that become tests must be legal for certain.

use std::time::Duration;

use crate::corpus::LARGEST_ENTRY;

const LEAST_LEGAL: u32 = 8;
/// A validator that takes this long on a small input would take most of the search's time.
const SLOW: Duration = Duration::from_millis(40);

/// What the validator has said about the inputs that were made in one way.
#[derive(Default, Clone, Copy)]
pub struct Trust {
    legal: u32,
    has_illegal: bool,
    least_time: Option<Duration>,
}

impl Trust {
    pub fn record(&mut self, is_legal: bool, time: Duration) {
        self.legal += u32::from(is_legal);
        self.has_illegal |= !is_legal;
        self.least_time = Some(self.least_time.map_or(time, |least| least.min(time)));
    }

    /// Whether an input of this many bytes may be taken to be legal.
    pub fn covers(&self, bytes: u64) -> bool {
        let is_costly = bytes > LARGEST_ENTRY || self.least_time >= Some(SLOW);
        is_costly && self.legal >= LEAST_LEGAL && !self.has_illegal
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_costly_checks_are_put_off_and_only_while_none_has_failed() {
        let after = |count, millis| {
            let mut trust = Trust::default();
            (0..count).for_each(|_| trust.record(true, Duration::from_millis(millis)));
            trust
        };
        let covered = |trust: Trust| [10, 1 << 20].map(|bytes| trust.covers(bytes));
        assert_eq!(covered(after(7, 500)), [false, false]);
        assert_eq!(covered(after(8, 1)), [false, true]);
        let mut trust = after(8, 500);
        assert_eq!(covered(trust), [true, true]);
        trust.record(false, SLOW);
        assert_eq!(covered(trust), [false, false]);
    }
}
