//! Which tests are run, and how much is found out about a failure.

#[derive(Clone, Copy)]
pub struct RunPlan {
    pub extent: Extent,
    /// See [`Job::time_multiplier`](crate::evaluate::Job::time_multiplier).
    pub time_multiplier: f64,
    pub diagnosis: Diagnosis,
}

/// Which tests are run after a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Only the tests that can still earn points are run.
    Needed,
    /// Every test is run, except for the rest of a group after a TLE, where each would be slow.
    Quick,
    All,
}

/// How much is done to explain the first failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Diagnosis {
    None,
    Brief,
    /// The failure is explained, and its files are kept in the cache.
    Kept,
    /// Like `Kept`, and the result of each test has its standard error.
    Verbose,
}
