//! Writes `problem.yaml`, and DOMjudge's files beside it.

use serde_json::{Value, json};
use tumble_base::error::Result;
use tumble_base::text::{escape_path, quote};
use tumble_base::units::{self, MIB};
use tumble_engine::problem::Problem;

use crate::checkers::Checking;
use crate::format::Format;
use crate::layout::Layout;
use crate::package::Package;
use crate::statements::language_of;
use crate::yaml;

/// The licences that ICPC's formats know, each with its other spellings.
const LICENSES: [(&str, &[&str]); 7] = [
    ("public domain", &[]),
    ("cc0", &["cc0 1.0"]),
    ("cc by", &["cc by 4.0"]),
    ("cc by-sa", &["cc by sa", "cc by sa 4.0"]),
    ("educational", &[]),
    ("permission", &[]),
    ("unknown", &[]),
];

pub fn write(package: &Package, layout: &Layout, title: &str, checking: &Checking) -> Result<()> {
    let (problem, format, metadata) = (package.problem, package.format, &package.problem.metadata);
    let (is_interactive, has_passes) = (
        problem.parts.interactor.is_some(),
        problem.policy.passes > 1,
    );
    let those = |words: &[(bool, &'static str)]| {
        Vec::from_iter(words.iter().filter(|one| one.0).map(|one| one.1))
    };
    let mut keys = match format {
        Format::Icpc => vec![
            ("problem_format_version", json!("2025-09")),
            (
                "type",
                json!(those(&[
                    (!layout.is_scored, "pass-fail"),
                    (layout.is_scored, "scoring"),
                    (is_interactive, "interactive"),
                    (has_passes, "multi-pass")
                ])),
            ),
            ("name", json!({ language_of(problem): title })),
            (
                "credits",
                json!(
                    (!metadata.authors.is_empty()).then(|| json!({ "authors": metadata.authors }))
                ),
            ),
        ],
        _ => {
            let validation = those(&[
                (checking.is_custom, "custom"),
                (is_interactive, "interactive"),
                (has_passes, "multi-pass"),
                (checking.gives_scores, "score"),
            ]);
            let words = |words: String| json!(Some(words).filter(|words| !words.is_empty()));
            vec![
                ("type", json!(layout.is_scored.then_some("scoring"))),
                ("name", json!(title)),
                ("author", words(metadata.authors.join(", "))),
                ("validation", words(validation.join(" "))),
                ("validator_flags", words(checking.flags.join(" "))),
                (
                    "grading",
                    json!(
                        layout
                            .is_scored
                            .then(|| json!({ "show_test_data_groups": true }))
                    ),
                ),
            ]
        }
    };
    keys.extend([
        ("uuid", json!(uuid(problem))),
        ("source", json!(metadata.source)),
        ("license", json!(license(package))),
        ("limits", limits(package, checking)),
    ]);
    package.write("problem.yaml", yaml::document(keys))?;
    let seconds = problem.limits.cpu.as_secs_f64();
    match format {
        Format::Icpc => {}
        Format::IcpcLegacy => {
            package.write(".timelimit", format!("{seconds}\n"))?;
            package.lacks(format!(
                "the time limit of {}, except in .timelimit: Kattis infers its own from the accepted submissions",
                units::time(problem.limits.cpu)
            ));
        }
        Format::Domjudge => {
            package.write("domjudge-problem.ini", format!("timelimit = '{seconds}'\n"))?
        }
    }
    if format == Format::Domjudge && layout.is_scored {
        package.lacks("the points, on a DOMjudge that has no scoring problems: there a program must pass every test");
    }
    note_other_rules(package);
    note_statement(package, layout);
    Ok(())
}

fn limits(package: &Package, checking: &Checking) -> Value {
    let (problem, limits) = (package.problem, package.problem.limits);
    let (seconds, output) = (limits.cpu.as_secs_f64(), limits.output_bytes.div_ceil(MIB));
    let mut keys = json!({ "memory": limits.memory_bytes.div_ceil(MIB), "output": output });
    // The adapter copies the output to its feedback folder, which counts as its own output.
    keys["validation_output"] = json!(checking.is_adapted.then_some(output + 8));
    keys["validation_passes"] = json!(Some(problem.policy.passes).filter(|passes| *passes > 1));
    match package.format {
        Format::Icpc => {
            keys["time_limit"] = json!(seconds);
            keys["time_resolution"] = json!((seconds.fract() != 0.0).then_some(seconds));
        }
        Format::IcpcLegacy | Format::Domjudge => {
            keys["time_multiplier"] = json!(problem.timing.multiplier);
            keys["time_safety_margin"] = json!(problem.timing.margin);
        }
    }
    keys
}

fn license(package: &Package) -> Option<&'static str> {
    let metadata = &package.problem.metadata;
    let written = metadata.license.as_ref()?;
    let plain = written.trim().to_lowercase().replace('-', " ");
    let Some((name, _)) = LICENSES
        .iter()
        .find(|(name, others)| *name == plain || others.contains(&&*plain))
    else {
        let known = LICENSES.map(|one| one.0).join(", ");
        package.lacks(format!(
            "the licence {}: the format knows only {known}",
            quote(written)
        ));
        return None;
    };
    if metadata.authors.is_empty()
        && metadata.source.is_none()
        && !["public domain", "unknown"].contains(name)
    {
        package.lacks(format!(
            "the licence {}, which needs an owner; set `author` or `source`",
            quote(written)
        ));
        return None;
    }
    Some(name)
}

/// Unless the problem has one, its UUID comes from its source and name, so that every export has the same.
fn uuid(problem: &Problem) -> String {
    problem.metadata.uuid.clone().unwrap_or_else(|| {
        let title = Some(&problem.title).filter(|title| **title != problem.id);
        let hash = blake3::hash(
            format!(
                "{:?} {:?}",
                problem.metadata.source,
                title.unwrap_or(&problem.short_name())
            )
            .as_bytes(),
        )
        .to_hex();
        // Version 8 is the one for UUIDs that an application derives in its own way.
        format!(
            "{}-{}-8{}-8{}-{}",
            &hash[..8],
            &hash[8..12],
            &hash[12..15],
            &hash[15..18],
            &hash[18..30]
        )
    })
}

/// The statement is exported as it is, also where the package has other rules.
fn note_statement(package: &Package, layout: &Layout) {
    let problem = package.problem;
    let differences = [
        ("the points", problem.has_points() && !layout.is_scored),
        ("the output file", problem.writes.is_some()),
        (
            "the input file",
            problem.reads.is_some() && package.format != Format::Icpc,
        ),
        ("the time factors", !problem.time_factors.is_empty()),
    ];
    let dropped = Vec::from_iter(differences.iter().filter(|one| one.1).map(|one| one.0));
    if problem.statement.is_some() && !dropped.is_empty() {
        package.lacks(format!(
            "a statement that fits the package: it may still mention {}, so edit it",
            dropped.join(" and ")
        ));
    }
    if (problem.folder.as_ref()).is_some_and(|folder| folder.join("attachments").is_dir()) {
        package.lacks("the folder attachments/; copy it into the package");
    }
}

fn note_other_rules(package: &Package) {
    let problem = package.problem;
    if let Some(name) = problem.reads.as_ref().map(escape_path) {
        match package.format {
            Format::Icpc if problem.no_stdin => package.lacks(format!("the empty standard input: programs get the input there as well as in {name}")),
            Format::Icpc => {}
            _ => package.lacks(format!("the input file {name}: programs must read standard input, and examples that open the file will fail")),
        }
    }
    if let Some(name) = problem.writes.as_ref().map(escape_path) {
        package.lacks(format!("the output file {name}: programs must print to standard output, and examples that write the file will fail"));
    }
    if !problem.time_factors.is_empty() {
        package.lacks("`time_factor`: every language gets the same time limit, unless the judge has factors of its own");
    }
    if problem.is_lenient {
        package.lacks("`lenient`: a program must build and exit as the judge requires");
    }
    if problem.process_limit.is_some() {
        package.lacks("`process_limit`: the judge applies its own");
    }
}
