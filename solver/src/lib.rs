//! Reference solutions for two dice-rolling problems.
