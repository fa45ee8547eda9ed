//! Writes the example submissions, and the graders that are built with every submission.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tumble_base::error::Result;
use tumble_base::text::{escape_path, portable_name};
use tumble_base::units::MIB;
use tumble_engine::problem::Example;
use tumble_engine::program::{Included, Program, Standalone, scan::imports};

use crate::expectations::{self, ALL, FOLDERS, Placement, Verdicts};
use crate::format::Format;
use crate::layout::Layout;
use crate::package::Package;
use crate::yaml;

/// The file with which a Python program of several starts.
const PYTHON_MAIN: &str = "__main__.py";

/// problemtools and BAPCtools limit address space, not memory in use. These languages' runtimes
/// (PyPy and Node.js) reserve so much of it that they need about this many MiB to run at all.
const LEAST_MEMORY: [(&str, u64); 2] = [("python3", 128), ("javascript", 1024)];

/// Returns how many examples were written.
pub fn write(package: &Package, layout: &Layout) -> Result<usize> {
    let (module, mut taken, mut placed) = (write_graders(package)?, BTreeSet::new(), Vec::new());
    for example in &package.problem.examples {
        let name = escape_path(&example.bundle.path);
        package.runner.progress(&|| format!("exporting {name}"));
        match place(package, layout, example)? {
            Ok((program, placement)) => {
                let path = write_program(
                    package,
                    (example, program),
                    placement.folder,
                    module.as_deref(),
                    &mut taken,
                )?;
                placed.push((path, placement));
            }
            Err(reason) => package.lacks(format!("the example {name}: {reason}")),
        }
    }
    if placed.iter().all(|one| one.1.folder != "accepted") {
        package.lacks(
            "an accepted submission, which the format requires; put one in submissions/accepted",
        );
    }
    let count = placed.len();
    if package.format == Format::Icpc {
        write_settings(package, placed)?;
    }
    Ok(count)
}

fn place(
    package: &Package,
    layout: &Layout,
    example: &Example,
) -> Result<Result<(Standalone, Placement), String>> {
    let (problem, executor) = (package.problem, package.runner.executor);
    let options = Some(&problem.own.build).filter(|_| !problem.conventions.is_read_only);
    let program = Program::of_bundle(&example.bundle, &executor.builder.languages, false, options)
        .map_err(|cause| cause.to_string());
    let (program, expectation) = match (program, &example.expectation) {
        (Ok(program), Ok(expectation)) => (program, expectation),
        (Err(reason), _) => return Ok(Err(reason)),
        (_, Err(reason)) => return Ok(Err(reason.clone())),
    };
    let Some(sources) = program
        .standalone()
        .filter(|one| one.language.name != "script")
    else {
        return Ok(Err("it is not source in a language that judges know".into()));
    };
    let memory = package.problem.limits.memory_bytes.div_ceil(MIB);
    let least = LEAST_MEMORY
        .iter()
        .find(|(code, least)| *code == sources.language.package_code() && memory < *least);
    if let Some((_, least)) = least.filter(|_| package.format != Format::Domjudge) {
        return Ok(Err(format!(
            "ICPC's tools limit address space, so this language would crash there under a memory limit of {memory} MiB; it needs {least} MiB"
        )));
    }
    let placement = match package.format {
        Format::Icpc => expectations::current(
            package,
            layout,
            &escape_path(&example.bundle.path),
            expectation,
        ),
        Format::IcpcLegacy | Format::Domjudge => {
            if expectation
                .clauses
                .iter()
                .any(|clause| clause.scope.is_some() || clause.score.is_some())
            {
                package.lacks("the scores, and the verdicts by group, that examples must get: the format has only their folders");
            }
            let runnable = executor
                .require_toolchain(&program)
                .is_ok()
                .then_some(&program);
            let folder = expectations::legacy(package, layout, runnable, expectation)?;
            folder.map(|folder| Placement {
                folder,
                permitted: Verdicts::new(),
                keys: Default::default(),
            })
        }
    };
    Ok(placement.map(|placement| (sources, placement)))
}

/// Returns the program's path within `submissions/`. A Python grader imports it as `module`.
fn write_program(
    package: &Package,
    (example, program): (&Example, Standalone),
    folder: &str,
    module: Option<&str>,
    taken: &mut BTreeSet<String>,
) -> Result<String> {
    let Standalone {
        language,
        mut files,
        main,
        ..
    } = program;
    let (is_python, own) = (
        language.package_code().starts_with("python"),
        &example.bundle.path,
    );
    let graders = package
        .problem
        .source_rules
        .includes
        .of(&language)
        .into_iter()
        .flat_map(|one| &one.files);
    let graders = Vec::from_iter(graders.map(|file| &file.0));
    files.retain(|name, _| main.as_ref() == Some(name) || !graders.contains(&name));
    let entry = module
        .filter(|_| is_python)
        .map(|name| format!("{name}.py"))
        .or((is_python && files.len() > 1).then(|| PYTHON_MAIN.into()));
    if let Some((entry, text)) = entry
        .as_ref()
        .and_then(|entry| Some((entry, files.remove(main.as_ref()?)?)))
    {
        files.insert(entry.into(), text);
    }
    // Java's files are named after their classes, so one that had to be renamed needs a folder.
    let only = files
        .keys()
        .next()
        .filter(|_| files.len() == 1 && entry.is_none());
    let only = only.filter(|name| {
        language.package_code() != "java" || own.file_name() == Some(name.as_os_str())
    });
    let stem =
        portable_name(&own.file_stem().unwrap_or_default().to_string_lossy()).replace('.', "_");
    let ending = only
        .and_then(|name| name.extension())
        .map(|ending| format!(".{}", portable_name(&ending.to_string_lossy())));
    // Names must differ even without their extensions.
    let code = language.package_code();
    let others = (2..).map(|number| format!("{stem}_{code}{number}"));
    let mut names = [stem.clone(), format!("{stem}_{code}")]
        .into_iter()
        .chain(others);
    let free = names
        .find(|name| taken.insert(format!("{folder}/{name}").to_lowercase()))
        .unwrap_or_default();
    let ending = ending.filter(|_| code != "java" || free == stem);
    let path = format!("{folder}/{free}{}", ending.as_deref().unwrap_or_default());
    for (name, text) in files {
        let inner = ending
            .as_ref()
            .map_or(format!("/{}", name.display()), |_| String::new());
        package.write(&format!("submissions/{path}{inner}"), text)?;
    }
    Ok(path)
}

fn write_settings(package: &Package, placed: Vec<(String, Placement)>) -> Result<()> {
    // A folder permits what any example in it may get, and an example's own entry narrows that.
    let usual = |folder: &str| match FOLDERS.iter().find(|one| one.1 == folder) {
        Some((verdict, _)) => Verdicts::from(["AC", verdict]),
        None => ALL.into(),
    };
    let mut folders: BTreeMap<&str, Verdicts> = BTreeMap::new();
    for (
        _,
        Placement {
            folder, permitted, ..
        },
    ) in &placed
    {
        folders
            .entry(folder)
            .or_insert_with(|| usual(folder))
            .extend(permitted);
    }
    let mut entries: Vec<(String, Value)> = Vec::new();
    for (folder, permitted) in folders
        .iter()
        .filter(|one| *one.1 != usual(one.0) || *one.0 == "mixed")
    {
        entries.push((folder.to_string(), json!({ "permitted": permitted })));
    }
    for (
        path,
        Placement {
            folder,
            permitted,
            mut keys,
        },
    ) in placed
    {
        if permitted != folders[folder] {
            keys.insert("permitted".into(), json!(permitted));
        }
        entries.extend((!keys.is_empty()).then(|| (path, keys.into())));
    }
    match entries.is_empty() {
        true => Ok(()),
        false => package.write(
            "submissions/submissions.yaml",
            yaml::document(entries.iter().map(|one| (&one.0[..], one.1.clone()))),
        ),
    }
}

/// Returns the name by which a Python grader imports the submission, if there is such a grader.
fn write_graders(package: &Package) -> Result<Option<String>> {
    let (includes, mut module) = (&package.problem.source_rules.includes.0, None);
    if !includes.is_empty() && package.format == Format::Domjudge {
        package.lacks("the graders, except in include/: DOMjudge does not read that, so add them to its compile scripts");
    }
    for (
        code,
        Included {
            files,
            module_names,
        },
    ) in includes
    {
        for (name, data) in files {
            let (text, mut name) = (data.read_clean(16 * MIB)?, PathBuf::from(name));
            let mut names = module_names
                .iter()
                .flatten()
                .filter(|_| code == "python3" && module.is_none());
            if let Some(imported) = names.find(|imported| imports(&text, imported)) {
                package.lacks(format!("free names for Python submissions: the grader imports one only if it is called {imported}.py"));
                (module, name) = (Some(imported.clone()), PYTHON_MAIN.into());
            }
            package.write(
                &format!("include/{}/{}", portable_name(code), name.display()),
                text,
            )?;
        }
        let has_main = files.iter().any(|file| {
            file.0
                .with_extension("")
                .as_os_str()
                .eq_ignore_ascii_case(Path::new("main"))
        });
        if !has_main && !["c", "cpp", "python3", "default"].contains(&&code[..]) {
            package.lacks(format!("the start of the grader for {code}: judges start it only if its file is called Main or main"));
        }
    }
    Ok(module)
}
