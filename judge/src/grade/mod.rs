//! Grades a class or contest.
