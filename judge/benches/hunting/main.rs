//! How many of the wrong programs in real contest packages `judge stress` exposes, and the tests of
//! `judge harden` reject. See `USAGE`.

mod copies;
mod guessing;
mod hardening;
mod hunts;
mod judge;
mod package;
mod tally;
mod verifying;

use std::path::PathBuf;
use std::process::ExitCode;

use copies::Copies;
use hardening::Strength;
use hunts::Hunts;
use judge::Judge;
use package::Package;
use tally::{Mode, Tally};

const USAGE: &str = "\
cargo bench -p tumble-judge --bench hunting -- FOLDER [MODE...] [--only SUBSTRING] [--keep DIR] [--for TIME]

FOLDER holds ICPC packages, at any depth. With no MODE, all of these run:
  spec       hunt in wrong programs, given samples, a reference, the validator and a spec
  validator  the same without a spec
  samples    the same without a spec or the validator
  alarms     as samples, in one accepted program of each problem
  slow       hunt in slow programs for 30 s, with --slow
  guess      guess a spec from all of a package's tests
  harden     make tests from the samples, validator, accepted programs and spec, and run the
             jury's programs on them and on those of a plain `gen`
The mode `verify` runs alone. It times `judge verify` beside problemtools' `verifyproblem`.

--for gives `harden` another time than its default.
--only takes the packages whose paths contain SUBSTRING. --keep writes each hunt's JSON to DIR.
TUMBLE_JUDGE names another judge to measure, and TUMBLE_CACHE the folder for its builds.
A package that states no time limit gets 2 s.";

#[derive(Default)]
struct Options {
    folder: Option<PathBuf>,
    modes: Vec<Mode>,
    hardens: bool,
    verifies: bool,
    only: String,
    keep: Option<PathBuf>,
    time: Option<String>,
}

fn options() -> Result<Options, String> {
    // Cargo starts a benchmark in the crate's folder, but the user's paths start at the shell's.
    let here = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
    let mut options = Options::default();
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or(format!("{word} needs a value"));
        match word.as_str() {
            "--only" => options.only = value()?,
            "--for" => options.time = Some(value()?),
            "--keep" => options.keep = Some(here.join(value()?)),
            "verify" if options.folder.is_some() => options.verifies = true,
            "harden" if options.folder.is_some() => options.hardens = true,
            _ if options.folder.is_some() => {
                let mode = Mode::ALL.into_iter().find(|mode| mode.name() == word);
                options.modes.push(mode.ok_or(format!("no mode {word}"))?);
            }
            _ => match here.join(&word).canonicalize() {
                Ok(folder) if word.contains('/') || !package::find(&folder).is_empty() => {
                    options.folder = Some(folder);
                }
                Err(error) if word.contains('/') => return Err(format!("{word}: {error}")),
                // Plain `cargo bench` also passes on the words that are meant for other benchmarks.
                _ => break,
            },
        }
    }
    if options.modes.is_empty() && !options.hardens {
        (options.modes, options.hardens) = (Mode::ALL.into(), true);
    }
    Ok(options)
}

fn measure(judge: &Judge, package: &Package, modes: &[Mode], tally: &mut Tally) {
    let (guesses, hunting): (Vec<Mode>, Vec<Mode>) = (modes.iter())
        .filter(|mode| mode.applies_to(package))
        .partition(|mode| **mode == Mode::Guess);
    let leave_out = |tally: &mut Tally, modes: &[Mode], why: &str| {
        for mode in modes {
            let programs = mode.wrong_programs(package).len();
            tally.leave_out(*mode, &package.name, programs.max(1), why);
        }
    };
    if guesses.is_empty() && hunting.is_empty() {
        return;
    }
    let copies = match Copies::new(judge, package) {
        Ok(copies) => copies,
        Err(why) => return leave_out(tally, &[hunting, guesses].concat(), &why),
    };
    if !hunting.is_empty() {
        match Hunts::new(judge, package, &copies) {
            Ok(hunts) => hunting.iter().for_each(|mode| hunts.run(*mode, tally)),
            Err(why) => leave_out(tally, &hunting, &why),
        }
    }
    if !guesses.is_empty() {
        tally.add(guessing::guess(judge, package, &copies));
    }
}

fn main() -> ExitCode {
    let options = match options() {
        Ok(options) => options,
        Err(message) => {
            eprintln!("{message}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    let Some(folder) = options.folder else {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    };
    let mut packages = package::find(&folder);
    packages.retain(|package| {
        package.name.contains(&options.only) && (options.verifies || !package.is_interactive())
    });
    if packages.is_empty() {
        eprintln!("{} has no package to measure", folder.display());
        return ExitCode::from(2);
    }
    let (judge, mut tally) = (Judge::new(options.keep), Tally::default());
    if options.verifies {
        verifying::measure(&judge, &packages);
        return ExitCode::SUCCESS;
    }
    let mut strength = options.hardens.then(Strength::default);
    for package in &packages {
        measure(&judge, package, &options.modes, &mut tally);
        if let Some(strength) = &mut strength {
            strength.measure(&judge, package, options.time.as_deref());
        }
    }
    for mode in options.modes {
        tally.conclude(mode);
    }
    strength.iter().for_each(Strength::conclude);
    ExitCode::SUCCESS
}
