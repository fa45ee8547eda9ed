//! Times `judge verify` from an empty cache, beside problemtools' `verifyproblem`.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::judge::Judge;
use crate::package::Package;

const TARGET: f64 = 0.5;

fn seconds(command: &mut Command) -> (f64, Option<i32>) {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    (
        start.elapsed().as_secs_f64(),
        status.expect("a program in PATH").code(),
    )
}

pub fn measure(judge: &Judge, packages: &[Package]) {
    let cores = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .to_string();
    let (mut sums, mut ratios) = ([0.0; 4], Vec::new());
    println!(
        "seconds and exit code of: verify, verify again, verifyproblem, verifyproblem -j {cores}"
    );
    for package in packages {
        let cache = tempfile::tempdir().expect("a temporary folder");
        let ours = || {
            seconds(
                judge
                    .command("verify")
                    .arg("-p")
                    .arg(&package.path)
                    .env("TUMBLE_CACHE", cache.path()),
            )
        };
        let theirs =
            |flags: &[&str]| seconds(Command::new("verifyproblem").args(flags).arg(&package.path));
        let runs = [ours(), ours(), theirs(&[]), theirs(&["-j", &cores])];
        let shown = runs.map(|(time, code)| format!("{time:.1} ({})", code.unwrap_or(-1)));
        println!("  {}: {}", package.name, shown.join(", "));
        sums.iter_mut()
            .zip(runs)
            .for_each(|(sum, run)| *sum += run.0);
        ratios.push(runs[0].0 / runs[2].0);
    }
    ratios.sort_by(f64::total_cmp);
    println!(
        "verify takes {:.2} of verifyproblem's time in all (target {TARGET}), from {:.2} to {:.2}, median {:.2}; {:.2} of its time with -j",
        sums[0] / sums[2],
        ratios[0],
        ratios[ratios.len() - 1],
        ratios[ratios.len() / 2],
        sums[0] / sums[3]
    );
}
