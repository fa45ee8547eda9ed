//! Writes a problem as a package for another judge.
//!
//! This library is internal to Tumble and may change in any release.
#![cfg(unix)]

mod checkers;
mod data;
mod destination;
mod examples;
mod expectations;
mod format;
mod layout;
mod metadata;
mod package;
mod polygon;
mod programs;
mod scoring;
mod statements;
mod validators;
mod yaml;

use std::path::Path;

use tumble_base::error::{Error, Result};
use tumble_engine::problem::{Problem, Tolerance};
use tumble_engine::runner::ProblemRunner;

pub use self::destination::{ContestProblem, Draft};
pub use self::format::{Format, Request, package_name};
use self::layout::Layout;
use self::package::Package;

pub struct Exported {
    pub title: String,
    pub tests: usize,
    pub examples: usize,
    /// What the package cannot express, or lacks.
    pub not_exported: Vec<String>,
}

/// Fails if the problem is not one that can be exported.
pub fn require_exportable(problem: &Problem) -> Result<()> {
    problem.require_tests()?;
    match problem.conventions.tolerance {
        Tolerance::None => Err(Error::Usage(format!(
            "{} is an ICPC package already; `export` takes a problem.toml, a Polygon package or a folder of tests",
            problem.place()
        ))),
        _ => Ok(()),
    }
}

/// Writes the problem's package into `folder`, which must not exist yet.
pub fn export(runner: ProblemRunner, request: Request, folder: &Path) -> Result<Exported> {
    let runner = ProblemRunner {
        remembers: true,
        ..runner
    };
    let (package, layout) = (
        &Package::new(runner, request.format, folder),
        &Layout::of(runner.problem, request)?,
    );
    runner
        .problem
        .report
        .unchecked
        .iter()
        .for_each(|feature| package.lacks(feature.clone()));
    if runner.problem.has_points() && !layout.is_scored {
        package
            .lacks("the points and the scores expected of examples, since --pass-fail was given");
    }
    let title = statements::write(package)?;
    let checking = checkers::write(package, layout)?;
    validators::write(package, layout)?;
    data::write(package, &scoring::write(package, layout, &checking)?)?;
    metadata::write(package, layout, &title, &checking)?;
    let examples = examples::write(package, layout)?;
    Ok(Exported {
        title,
        tests: runner.problem.tests.len(),
        examples,
        not_exported: package.not_exported(),
    })
}
