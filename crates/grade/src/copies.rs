//! Compares the programs that a class sent for one problem.

use std::collections::HashMap;
use std::path::PathBuf;

use tumble_base::blob::Data;
use tumble_base::error::Result;
use tumble_base::text::{escape_lines, guess_encoding};
use tumble_copies::{Comparison, Fingerprints};
use tumble_engine::program::Languages;
use walkdir::WalkDir;

use crate::similar::{Copies, ShownProgram, Similar};
use crate::{ClassResults, ResultCell};

/// Only this much of a program is compared.
const MOST_BYTES: usize = 64 << 10;
const LARGEST_STARTER: u64 = 8 << 20;
const MOST_GROUPS: usize = 50;
/// A page shows this many programs of a group.
const MOST_SHOWN: usize = 6;

pub(crate) fn add(
    copies: &mut Copies,
    grading: &ClassResults,
    problem: usize,
    starter: &[PathBuf],
    languages: &Languages,
) -> Result<()> {
    // The members of a team have one program between them.
    let (mut senders, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
    let mut programs = Vec::new();
    let cell = |row: usize| &grading.rows[row].cells[problem];
    for row in 0..grading.rows.len() {
        let Some((sent, _)) = &cell(row).sent else {
            continue;
        };
        let place = *places.entry(&cell(row).path).or_insert(senders.len());
        if place == senders.len() {
            let language = languages.named(&sent.language)?;
            programs.push(Fingerprints::of(
                language.package_code(),
                &text_of(grading, cell(row))?,
            ));
            senders.push(Vec::new());
        }
        senders[place].push(row);
    }
    let comparison = Comparison::of(&programs, &read_starter(starter, languages)?);
    let (findings, name) = (comparison.findings(), grading.problems[problem].name);
    copies.remarks.extend(findings.usual.map(|count| {
            format!("{name}: {count} programs are the same apart from names, but so short that this is to be expected")
        }));
    if findings.groups.len() > MOST_GROUPS {
        copies.remarks.push(format!(
            "{name}: only the {MOST_GROUPS} most alike of {} pairs and groups are listed",
            findings.groups.len()
        ));
    }
    for group in findings.groups.iter().take(MOST_GROUPS) {
        let shown = |(at, &program): (usize, &usize)| {
            let (row, beside) = (senders[program][0], group.programs[usize::from(at == 0)]);
            let (text, shared) = (
                text_of(grading, cell(row))?,
                comparison.shared_lines(program, beside),
            );
            let lines = (0..)
                .zip(text.lines())
                .map(|(at, line)| (escape_lines(line), shared.contains(&at)));
            Ok(ShownProgram {
                contestant: row,
                lines: lines.collect(),
            })
        };
        copies.groups.push(Similar {
            problem,
            contestants: group
                .programs
                .iter()
                .flat_map(|program| senders[*program].clone())
                .collect(),
            share: group.share,
            shown: group
                .programs
                .iter()
                .enumerate()
                .take(MOST_SHOWN)
                .map(shown)
                .collect::<Result<_>>()?,
        });
    }
    copies.groups.sort_by(|a, b| b.share.total_cmp(&a.share));
    Ok(())
}

fn text_of(grading: &ClassResults, cell: &ResultCell) -> Result<String> {
    let texts = grading.sources(cell)?.into_iter().flat_map(|file| file.1);
    Ok(decoded(&Vec::from_iter(texts.take(MOST_BYTES))))
}

fn decoded(bytes: &[u8]) -> String {
    guess_encoding(bytes).decode(bytes).0.into_owned()
}

fn read_starter(paths: &[PathBuf], languages: &Languages) -> Result<Vec<Fingerprints>> {
    let mut starter = Vec::new();
    for entry in paths.iter().flat_map(WalkDir::new).flatten() {
        // Headers have no language of their own, and those that have headers comment as C does.
        let language = languages
            .for_file(entry.path())
            .map_or("c", |language| language.package_code());
        if entry.path().is_file()
            && entry
                .metadata()
                .is_ok_and(|file| file.len() <= LARGEST_STARTER)
        {
            let text = Data::File(entry.path().into()).read_clean(LARGEST_STARTER)?;
            starter.push(Fingerprints::of(language, &decoded(&text)));
        }
    }
    Ok(starter)
}
