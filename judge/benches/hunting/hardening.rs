//! How many of the jury's programs the tests of `judge harden` reject, beside those of a plain `gen`.

use std::path::{Path, PathBuf};

use crate::copies::Copies;
use crate::hunts::passes_samples;
use crate::judge::{Judge, document, text, verdict};
use crate::package::{Package, file_name, inputs, read};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Wrong,
    Slow,
    Accepted,
}

const FOLDERS: [(&str, Kind); 4] = [
    ("wrong_answer", Kind::Wrong),
    ("run_time_error", Kind::Wrong),
    ("time_limit_exceeded", Kind::Slow),
    ("accepted", Kind::Accepted),
];

struct Row {
    kind: Kind,
    fails_sample: bool,
    /// Whether the hardened tests reject it, and whether the generated ones do.
    is_rejected: [bool; 2],
}

#[derive(Default)]
pub struct Strength {
    rows: Vec<Row>,
    /// The number of tests that were added to each problem.
    added: Vec<usize>,
}

impl Strength {
    pub fn measure(&mut self, judge: &Judge, package: &Package, time: Option<&str>) {
        if FOLDERS[..3]
            .iter()
            .all(|folder| package.programs(folder.0).is_empty())
        {
            return;
        }
        if let Err(why) = self.try_to_measure(judge, package, time) {
            println!(
                "harden    left out {}: {}",
                package.name,
                why.lines().next().unwrap_or_default()
            );
        }
    }

    fn try_to_measure(
        &mut self,
        judge: &Judge,
        package: &Package,
        time: Option<&str>,
    ) -> Result<(), String> {
        let (copies, mut programs) = (Copies::new(judge, package)?, Vec::new());
        for (folder, kind) in FOLDERS {
            for original in package.programs(folder) {
                let (name, program) = (
                    format!("{folder}/{}", file_name(&original)),
                    copies.alone(&original),
                );
                match passes_samples(judge, &copies, &program) {
                    Ok(passes) if passes || kind != Kind::Accepted => {
                        programs.push((name, kind, program, passes))
                    }
                    Ok(_) => println!(
                        "harden    left out {}/{name}: it fails a sample here",
                        package.name
                    ),
                    Err(why) => println!("harden    left out {}/{name}: {why:.100}", package.name),
                }
            }
        }
        let accepted: Vec<&Path> = programs
            .iter()
            .filter(|one| one.1 == Kind::Accepted)
            .map(|one| &*one.2)
            .collect();
        let is_cpp = |program: &&&Path| {
            program
                .extension()
                .is_some_and(|end| end == "cpp" || end == "cc")
        };
        let reference = accepted.iter().find(is_cpp).or(accepted.first());
        let reference = reference.ok_or("no accepted program passes the samples here")?;
        if accepted.len() == programs.len() {
            return Err("none of its wrong programs can be run here".into());
        }
        accepted
            .iter()
            .for_each(|program| copies.add_reference(program));

        // If a command fails, it has made no tests, and the problem still counts.
        let made = [
            harden(judge, package, &copies, time),
            generate(judge, package, &copies, reference),
        ];
        let tests = made.map(|made| {
            made.inspect_err(|why| println!("harden    error {}: {why:.300}", package.name))
        });
        let tests = tests.map(Result::unwrap_or_default);
        println!(
            "harden    {}: {} hardened and {} legal generated tests",
            package.name,
            tests[0].len(),
            tests[1].len()
        );
        self.added.push(tests[0].len());
        let problems = tests.map(|tests| (!tests.is_empty()).then(|| copies.with_tests(&tests)));
        for (name, kind, program, passes) in programs {
            let run = |problem: &PathBuf| {
                let mut command = judge.judging("run", &program, problem);
                if runs_under_pypy(&program) {
                    command.args(["--language", "pypy"]);
                }
                document(&mut command).map_or("JE".into(), |run| verdict(&run).to_owned())
            };
            let generated = problems[1].as_ref().filter(|_| kind != Kind::Accepted);
            let verdicts =
                [problems[0].as_ref(), generated].map(|problem| problem.map_or("AC".into(), run));
            let sample = if passes { "" } else { "; fails a sample" };
            println!(
                "harden      {:3} (gen: {:3}) {name}{sample}",
                verdicts[0], verdicts[1]
            );
            self.rows.push(Row {
                kind,
                fails_sample: !passes,
                is_rejected: verdicts
                    .map(|verdict| verdict != "AC" && (verdict != "JE" || kind == Kind::Accepted)),
            });
        }
        Ok(())
    }

    pub fn conclude(&self) {
        let (most, sum) = (
            self.added.iter().max().unwrap_or(&0),
            self.added.iter().sum::<usize>(),
        );
        let mean = sum as f64 / self.added.len().max(1) as f64;
        println!(
            "\nharden: {} problems; {mean:.1} tests added on average, and at most {most}",
            self.added.len()
        );
        for (kind, name, target) in [
            (Kind::Wrong, "wrong", "85%"),
            (Kind::Slow, "too slow", "75%"),
            (Kind::Accepted, "accepted", "none"),
        ] {
            let rows = || self.rows.iter().filter(|row| row.kind == kind);
            let share = |is_rejected: &dyn Fn(&&Row) -> bool| {
                let (part, whole) = (rows().filter(is_rejected).count(), rows().count());
                format!(
                    "{part} of {whole} ({:.1}%)",
                    100.0 * part as f64 / whole.max(1) as f64
                )
            };
            println!(
                "  {name} programs rejected, with the target {target}; the samples alone reject {}",
                share(&|row| row.fails_sample)
            );
            for (at, maker) in ["harden", "gen"]
                .into_iter()
                .enumerate()
                .filter(|one| one.0 == 0 || kind != Kind::Accepted)
            {
                let [alone, with_samples] = [false, true]
                    .map(|counts| share(&|row| row.is_rejected[at] || counts && row.fails_sample));
                println!("    {maker}: {alone}, and with the samples {with_samples}");
            }
        }
    }
}

/// A package's own examples do, so `harden` has timed them that way.
fn runs_under_pypy(program: &Path) -> bool {
    program.extension().is_some_and(|end| end == "py") && !read(program).contains("numpy")
}

fn harden(
    judge: &Judge,
    package: &Package,
    copies: &Copies,
    time: Option<&str>,
) -> Result<Vec<PathBuf>, String> {
    let (folder, mut harden) = (copies.fresh("harden"), judge.command("harden"));
    harden.current_dir(&folder).arg("-p").arg(&copies.validated);
    harden.args(time.map(|time| format!("--for={time}")));
    harden.args(
        package
            .spec()
            .into_iter()
            .flat_map(|spec| ["--spec".into(), spec]),
    );
    let result = document(&mut harden);
    judge.keep("harden", &package.name, &result);
    result.map(|_| inputs(&folder))
}

/// The ten tests that a problem gets by default, without any that the validator refuses.
fn generate(
    judge: &Judge,
    package: &Package,
    copies: &Copies,
    reference: &Path,
) -> Result<Vec<PathBuf>, String> {
    let spec = match package.spec() {
        Some(file) => read(&file),
        None => {
            text(&document(judge.command("spec").arg("-p").arg(&copies.validated))?["spec"]).into()
        }
    };
    let mut settings = toml::Table::new();
    settings.extend([("name".into(), "x".into()), ("spec".into(), spec.into())]);
    let file = copies.file(
        "problem.toml",
        &format!("{settings}[[group]]\nname = 'secret'\n"),
    );
    let folder = file.parent().unwrap_or(&file);
    document(judge.command("gen").arg("-p").arg(folder))?;
    let all = inputs(folder);
    let validation = document(
        judge
            .command("validate")
            .arg("-p")
            .arg(&copies.validated)
            .args(&all),
    )?;
    let legal = all
        .iter()
        .enumerate()
        .filter(|(at, _)| validation["files"][at]["legal"] == true);
    // Each input gets a problem of its own, so that one which the reference fails does not spoil the rest.
    let answered = legal.filter_map(|(at, input)| {
        let mut settings = toml::Table::new();
        settings.insert("name".into(), "x".into());
        settings.insert("reference".into(), reference.to_str()?.into());
        let file = copies.file(
            "problem.toml",
            &format!("{settings}[[group]]\nname = 'g{at}'\ntests = ['input']\n"),
        );
        std::fs::copy(input, file.with_file_name("input")).ok()?;
        document(judge.command("gen").arg("-p").arg(file.parent()?)).ok()?;
        let made = inputs(file.parent()?).pop()?;
        std::fs::copy(made.with_extension("ans"), input.with_extension("ans")).ok()?;
        Some(input.clone())
    });
    Ok(answered.collect())
}
