//! Writes the output validator, or picks the flags with which ICPC's default one does the job.

use tumble_base::error::{Error, Result};
use tumble_compare::Mode;
use tumble_engine::problem::{Aggregation, Helper, PointsScale, Problem, Protocol};

use crate::format::Format;
use crate::layout::Layout;
use crate::package::Package;
use crate::programs::{Scripted, arguments_by_group, word};

const ADAPTER: &str = include_str!("support/adapter.sh");
const COMPARISON: &str = include_str!("support/compare.cpp");

#[derive(Default)]
pub struct Checking {
    /// The flags for a built-in checker.
    pub flags: Vec<String>,
    pub is_custom: bool,
    /// The validator is the adapter, which takes a group's name and worth.
    pub is_adapted: bool,
    /// The validator may give a test part of its score.
    pub gives_scores: bool,
}

/// Returns `None` if the default validator cannot check this problem.
pub fn default_flags(problem: &Problem) -> Option<Vec<String>> {
    let mut flags =
        Vec::from_iter((!problem.checker.ignore_case).then(|| "case_sensitive".to_owned()));
    match problem.checker.mode {
        _ if problem.parts.can_decide_alone() || problem.policy.passes > 1 => return None,
        Mode::Tokens => {}
        Mode::Exact => flags.push("space_change_sensitive".into()),
        Mode::Float(error) => flags.extend(["float_tolerance".into(), format!("{error:e}")]),
        _ => return None,
    }
    Some(flags)
}

pub fn write(package: &Package, layout: &Layout) -> Result<Checking> {
    let (problem, parts, format) = (package.problem, &package.problem.parts, package.format);
    if let Some(flags) = default_flags(problem) {
        return Ok(Checking {
            flags,
            ..Checking::default()
        });
    }
    if matches!(problem.checker.mode, Mode::Numbers(_)) && !parts.can_decide_alone() {
        return Err(Error::Usage(format!(
            "{} uses the checker `numbers`, which other judges do not have; give --checker tokens or --checker float",
            problem.place()
        )));
    }
    let passes = problem.policy.passes;
    if passes > 1
        && (format == Format::IcpcLegacy
            || format == Format::Domjudge && parts.interactor.is_some())
    {
        return Err(Error::Usage(format!(
            "{} has several passes, which {} cannot express; export it as icpc",
            problem.place(),
            format.name()
        )));
    }
    let folder = if format.is_legacy() {
        "output_validators/validator"
    } else {
        "output_validator"
    };
    let is_built_in = !parts.can_decide_alone();
    if is_built_in {
        package.write(&format!("{folder}/compare.cpp"), comparison(problem))?;
        if passes == 1 {
            // The program ignores these flags. They tell BAPCtools which changes to an answer matter.
            let flags = [
                ("case_sensitive", !problem.checker.ignore_case),
                (
                    "space_change_sensitive",
                    problem.checker.mode == Mode::Lines,
                ),
            ];
            return Ok(Checking {
                flags: Vec::from_iter(flags.iter().filter(|one| one.1).map(|one| one.0.into())),
                is_custom: true,
                ..Checking::default()
            });
        }
    }
    let shares_points = layout
        .parts
        .iter()
        .any(|part| part.aggregation != Aggregation::All);
    if shares_points && !is_built_in && format == Format::Domjudge {
        package.lacks(
            "partial scores from the checker, if it gives any: on DOMjudge such a test gets WA",
        );
    }
    let gives_scores = shares_points && !is_built_in && format != Format::Domjudge;
    let mut scripted = Scripted::new(package, folder.into());
    let mut function = |role: &str, helper: Option<&Helper>| {
        // The adapter gives the protocol's arguments, which come before the setter's own.
        let start = helper.map(|helper| {
            let bare = Helper {
                arguments: Vec::new(),
                ..helper.clone()
            };
            let start = scripted.add(
                role,
                if helper.program.exists() || helper.bundle.is_some() {
                    &bare
                } else {
                    helper
                },
            )?;
            Ok::<_, Error>(format!(
                "{start} \"$@\"{}",
                crate::programs::words(&helper.arguments)
            ))
        });
        Ok::<_, Error>(
            start
                .transpose()?
                .map(|start| format!("{role}() {{ {start}; }}\n")),
        )
    };
    // Under ICPC's protocol, an interactor's verdict is final.
    let checker = parts
        .checkers
        .first()
        .filter(|_| parts.protocol != Protocol::Icpc || parts.interactor.is_none());
    let (interactor, mut checker) = (
        function("interactor", parts.interactor.as_ref())?,
        function("checker", checker)?,
    );
    if is_built_in {
        scripted.compile("c++ -O2 -o compare compare.cpp");
        checker = Some("checker() { \"$here\"/compare \"$@\"; }\n".into());
    }
    let (protocol, whole) = match parts.protocol {
        _ if is_built_in => ("icpc", 100),
        Protocol::Testlib => ("testlib", 100),
        Protocol::Polygon => ("testlib", 200),
        Protocol::Icpc => ("icpc", 100),
        Protocol::Cms => ("cms", 100),
        Protocol::Lemon => ("lemon", 100),
    };
    let points = match problem.policy.scale {
        PointsScale::ShareOrPercent => "share-or-percent",
        PointsScale::Percent => "percent",
        PointsScale::Points => "points",
    };
    let score_file = match format {
        _ if !gives_scores => "",
        Format::Icpc => "score_multiplier.txt",
        _ => "score.txt",
    };
    let is_chain = parts.protocol != Protocol::Icpc || is_built_in;
    let groups = layout
        .rules(problem)
        .map(|(name, test)| (name, &test.extras.checker_arguments[..]));
    let settings = format!(
        "protocol={protocol} whole={whole} points={points} score_file={}\npasses={} has_interactor={} has_checker={}\n{}{}\
         with_group_arguments() {{\n    first=$1 second=$2 third=$3\n    {}\n    checker \"$first\" \"$second\" \"$third\" \"$@\"\n}}",
        word(score_file),
        if is_chain { passes } else { 1 },
        interactor.is_some(),
        checker.is_some(),
        interactor.unwrap_or_default(),
        checker.unwrap_or_default(),
        arguments_by_group(groups, &[]).replace('\n', "\n    "),
    );
    scripted.finish(ADAPTER.replace("# SETTINGS", &settings))?;
    Ok(Checking {
        flags: Vec::new(),
        is_custom: true,
        is_adapted: true,
        gives_scores,
    })
}

/// Writes the C++ program for a built-in checker.
fn comparison(problem: &Problem) -> String {
    let (mode, error) = match problem.checker.mode {
        Mode::Tokens | Mode::Icpc(_) | Mode::Numbers(_) => ("TOKENS", 0.0),
        Mode::Lines => ("LINES", 0.0),
        Mode::Exact => ("EXACT", 0.0),
        Mode::Float(error) => ("FLOAT", error),
    };
    let settings = format!(
        "MODE = {mode};\nconst double ERROR = {error:e};\nconst bool IGNORES_CASE = {};",
        problem.checker.ignore_case
    );
    COMPARISON.replace(
        "MODE = LINES;\nconst double ERROR = 0;\nconst bool IGNORES_CASE = false;",
        &settings,
    )
}
