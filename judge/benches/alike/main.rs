//! Measures how well copies are found, beside compare50. docs/benchmarks.md describes the folder.
//!
//!     cargo bench --bench alike -- FOLDER

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tumble_copies::{Comparison, Fingerprints};

/// Each class has all independent programs of a task and this many copies, so that copies stay rare.
const COPIES_IN_A_CLASS: usize = 3;

/// Two programs, by their places in the class, and how alike a tool finds them.
type Scored = (usize, usize, f64);

fn main() {
    let Some(folder) = std::env::args().skip(1).find(|word| !word.starts_with('-')) else {
        return println!("give a folder of tasks; see docs/benchmarks.md");
    };
    println!("| task | programs | copies | found by Tumble | by compare50 | Tumble | compare50 |");
    for task in entries(folder.as_ref()) {
        let (copies, own): (Vec<_>, Vec<_>) =
            entries(&task).into_iter().partition(|file| is_copy(file));
        // Neighbours in the list are often disguised alike, so they go to different classes.
        let count = copies.len().div_ceil(COPIES_IN_A_CLASS).max(1);
        let class = |at: usize| {
            Vec::from_iter(
                own.iter()
                    .chain(copies.iter().skip(at).step_by(count))
                    .cloned(),
            )
        };
        let classes = Vec::from_iter((0..count).map(class));
        let [(ours, our_time), (theirs, their_time)] = [tumble, compare50].map(|tool| {
            let start = Instant::now();
            let scores = tool(&classes);
            let found = classes
                .iter()
                .zip(scores)
                .map(|(class, scores)| found(class, &scores));
            (found.sum::<usize>(), start.elapsed().as_secs_f64())
        });
        let (name, own, copies) = (task.file_name().unwrap().display(), own.len(), copies.len());
        println!(
            "| {name} | {own} | {copies} | {ours} | {theirs} | {our_time:.2} s | {their_time:.2} s |"
        );
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(
        folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    );
    paths.sort();
    paths
}

fn is_copy(file: &Path) -> bool {
    file.file_stem().unwrap() != author(file)
}

/// `ann~2.c` is a copy of `ann.c`.
fn author(file: &Path) -> &str {
    let name = file.file_stem().unwrap().to_str().unwrap();
    name.split('~').next().unwrap()
}

/// Counts the copies that are more like their original than any two independent programs are.
fn found(class: &[PathBuf], scores: &[Scored]) -> usize {
    let (related, independent): (Vec<&Scored>, Vec<&Scored>) = scores
        .iter()
        .partition(|(a, b, _)| author(&class[*a]) == author(&class[*b]));
    let highest = independent.iter().map(|pair| pair.2).fold(0.0, f64::max);
    let is_found =
        |(a, b, score): &&&Scored| is_copy(&class[*a]) != is_copy(&class[*b]) && *score > highest;
    related.iter().filter(is_found).count()
}

fn tumble(classes: &[Vec<PathBuf>]) -> Vec<Vec<Scored>> {
    let read = |file: &PathBuf| {
        let language = if file.extension().unwrap() == "py" {
            "python3"
        } else {
            "c"
        };
        Fingerprints::of(
            language,
            &String::from_utf8_lossy(&std::fs::read(file).unwrap()),
        )
    };
    let scores = |class: &Vec<PathBuf>| {
        let programs = Vec::from_iter(class.iter().map(read));
        let comparison = Comparison::of(&programs, &[]);
        let mut scores = HashMap::new();
        let mut add = |first: &[usize], second: &[usize], share: f64| {
            for (a, b) in first
                .iter()
                .flat_map(|a| second.iter().map(move |b| (*a, *b)))
            {
                scores.extend((a != b).then_some(((a.min(b), a.max(b)), share)));
            }
        };
        for pair in &comparison.pairs {
            let [first, second] = pair.versions.map(|version| &comparison.versions[version]);
            add(first, second, pair.share);
        }
        for (at, version) in comparison.versions.iter().enumerate() {
            add(version, version, comparison.share_within(at));
        }
        // A short program is also listed if others have its very text.
        for group in comparison
            .findings()
            .groups
            .iter()
            .filter(|group| group.share == 1.0)
        {
            add(&group.programs, &group.programs, 1.0);
        }
        scores
            .into_iter()
            .map(|((a, b), share)| (a, b, share))
            .collect()
    };
    classes.iter().map(scores).collect()
}

fn compare50(classes: &[Vec<PathBuf>]) -> Vec<Vec<Scored>> {
    let mut python = Command::new(std::env::var_os("COMPARE50_PYTHON").unwrap_or("python3".into()));
    // Its fingerprints are Python's hashes, which otherwise differ from run to run.
    python.env("PYTHONHASHSEED", "0");
    python.args(["-c", include_str!("compare50_scores.py")]);
    let mut child = python
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    (child
        .stdin
        .take()
        .unwrap()
        .write_all(&serde_json::to_vec(classes).unwrap()))
    .unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout)
        .expect("Python needs compare50")
}
