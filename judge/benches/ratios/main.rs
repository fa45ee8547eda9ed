//! Checks every speed target against a baseline that is measured in the same run:
//!
//!     cargo bench -p tumble-judge [-- SECTION...]
//!
//! `docs/benchmarks.md` has the method and the current figures.

mod bench;
mod comparing;
mod compiling;
mod grading;
mod hardening;
mod interactive;
mod queueing;
mod searching;
mod solver;
mod spawning;
mod specs;
mod stressing;

use std::process::ExitCode;

use bench::Bench;

type Section = fn(&mut Bench);

const SECTIONS: [(&str, Section); 21] = [
    ("solver", solver::against_published),
    ("spawn", spawning::against_bare_spawn),
    ("rivals", spawning::against_rivals),
    ("scale", spawning::at_scale),
    ("limit", spawning::cpu_limit),
    ("calls", spawning::intercepted_calls),
    ("compare", comparing::against_cmp),
    ("compile", compiling::against_plain_gcc),
    ("stress", stressing::dice),
    ("loop", specs::against_shell_loop),
    ("python", searching::python_against_shell_loop),
    ("shrink", searching::large_failure),
    ("slow", searching::slow_inputs),
    ("long", searching::long_search),
    ("harden", hardening::shortest_paths),
    ("spec", specs::against_printf),
    ("dialogue", interactive::against_bare_pipes),
    ("grade", grading::against_plain_work),
    ("class", grading::at_scale),
    ("queue", queueing::against_one_machine),
    ("workers", queueing::at_scale),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    if let Some(unknown) = wanted
        .iter()
        .find(|name| SECTIONS.iter().all(|section| section.0 != *name))
    {
        eprintln!(
            "no section {unknown}; there are {:?}",
            SECTIONS.map(|section| section.0)
        );
        return ExitCode::from(2);
    }
    let mut bench = Bench::new();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("{name}");
            section(&mut bench);
            bench.empty_folder();
        }
    }
    bench.conclude()
}
