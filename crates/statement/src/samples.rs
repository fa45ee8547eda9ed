//! Gets the samples that a statement shows.

use serde::Serialize;
use tumble_base::blob::{Blob, Data};
use tumble_base::error::{Error, Result};
use tumble_base::text::escape_lines;
use tumble_base::units::MIB;
use tumble_engine::evaluate::{Job, evaluate};
use tumble_engine::problem::{Recipe, Test};
use tumble_engine::runner::ProblemRunner;

/// A longer input or answer is cut.
const MOST_SHOWN: usize = 16 << 10;

#[derive(Serialize, Default)]
pub struct Sample {
    input: String,
    answer: String,
    /// For a dialogue, each turn's speaker (`<` for the judge, `>` for the program, `-` for the end of a
    /// pass) and its lines.
    turns: Vec<(char, String)>,
}

pub fn samples(runner: ProblemRunner) -> Result<Vec<Sample>> {
    let public: Vec<&Test> = runner
        .problem
        .tests
        .iter()
        .filter(|test| test.is_public)
        .collect();
    runner.executor.map(&public, |test| {
        if runner.rules.is_dialogue() {
            let turns = turns(&shown(&transcript(runner, test)?));
            return Ok(Sample {
                turns,
                ..Sample::default()
            });
        }
        let (input, answer) = runner.open(test, true, &runner.cancelled())?;
        let answer = shown(&answer.unwrap_or_default());
        Ok(Sample {
            input: shown(&input),
            answer,
            turns: Vec::new(),
        })
    })
}

fn shown(text: &Blob) -> String {
    let mut start = text.read(0, MOST_SHOWN).unwrap_or_default();
    if text.len() > MOST_SHOWN as u64 {
        start.extend("…".bytes());
    }
    let lines = start
        .split(|byte| *byte == b'\n')
        .map(|line| escape_lines(line.strip_suffix(b"\r").unwrap_or(line)));
    lines
        .collect::<Vec<_>>()
        .join("\n")
        .trim_end_matches('\n')
        .into()
}

fn turns(transcript: &str) -> Vec<(char, String)> {
    let mut turns: Vec<(char, String)> = Vec::new();
    for line in transcript.lines() {
        let (speaker, said) = match line.strip_prefix(['<', '>']) {
            Some(said) => (if line.starts_with('<') { '<' } else { '>' }, said),
            None if line == "---" => ('-', ""),
            None => ('<', line),
        };
        match turns.last_mut().filter(|last| last.0 == speaker) {
            Some(last) => last.1.extend(["\n", said]),
            None => turns.push((speaker, said.into())),
        }
    }
    turns
}

/// Returns a sample's dialogue in the form of ICPC's `.interaction` files. It comes from such a file
/// beside the input, or else from a run of the reference.
pub fn transcript(runner: ProblemRunner, test: &Test) -> Result<Blob> {
    let own = match &test.recipe {
        Some(Recipe::Fixed(input, _)) => Some(input),
        _ => test.stored_input(),
    };
    if let Some(Data::File(input)) = own
        && let Some(file) = Some(input.with_extension("interaction")).filter(|file| file.is_file())
    {
        let (place, text) = (
            tumble_base::text::escape_path(&file),
            Data::File(file).read_text(MIB)?.text,
        );
        return match text
            .trim_end()
            .lines()
            .position(|line| !line.starts_with(['<', '>']) && line != "---")
        {
            Some(at) => Err(Error::Usage(format!(
                "{place}, line {}: start it with < for the judge or > for the program",
                at + 1
            ))),
            None => Ok(format!("{}\n", text.trim_end()).into()),
        };
    }
    let name = &test.name;
    let reference = runner.problem.parts.reference.as_ref().ok_or_else(|| {
        Error::Usage(format!("there is no dialogue to show for {name}; set `reference`, or write it in a .interaction file beside the input"))
    })?;
    let (program, cancelled) = (runner.build_helper(reference)?, &runner.cancelled());
    let job = Job {
        extras: &test.extras,
        insists_on_transcript: true,
        shows_output: true,
        ..Job::new(&program, runner.rules, runner.open(test, true, cancelled)?)
    };
    let outcome = evaluate(&job, cancelled)?;
    let transcript = outcome.evidence.and_then(|evidence| evidence.transcript);
    transcript
        .filter(|_| !outcome.verdict.is_failure())
        .ok_or_else(|| {
            Error::Judge(format!(
                "the reference {reference} gets {} on {name}: {}",
                outcome.verdict, outcome.message
            ))
        })
}
