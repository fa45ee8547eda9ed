//! A package's tests of its own validators and checker.

use super::Verification;
use crate::bench::Bench;
use crate::blob::Cleaning;
use crate::error::{Error, Result};
use crate::evaluate;
use crate::interrupt;
use crate::problem::Probe;

pub fn check(bench: Bench, verification: &mut Verification) -> Result<()> {
    let mut probes = Vec::new();
    for probe in &bench.problem.probes {
        let hindrance = match probe.output {
            // The one that is missing may be the one that would refuse it.
            None if bench.missing_validators().next().is_some() => {
                Some("a validator cannot be run")
            }
            Some(_) if bench.rules.is_dialogue() && bench.rules.checker_programs.is_empty() => {
                Some("there is no checker to give it to")
            }
            Some(_) => bench.problem.obstacle.as_deref(),
            None => None,
        };
        match hindrance {
            Some(reason) => verification
                .not_checked
                .push(format!("{}: {reason}", probe.test.name)),
            None => probes.push(probe),
        }
    }
    if !probes.is_empty() {
        let faults = bench
            .executor
            .map(&probes, |probe| match fault(bench, probe) {
                Err(Error::Judge(cause)) => Ok(Some(format!("{}: {cause}", probe.test.name))),
                found => Ok(found?.map(|fault| format!("{}: {fault}", probe.test.name))),
            })?;
        verification.add(
            "validators",
            "the validators pass their own tests",
            faults.into_iter().flatten(),
        );
    }
    Ok(())
}

fn fault(bench: Bench, probe: &Probe) -> Result<Option<String>> {
    let (cancelled, test) = (&interrupt::requested, &probe.test);
    let refusal = match (&probe.output, &test.stored) {
        (None, Some((input, _))) => {
            bench.refusal(&input.open(Cleaning::None)?, &test.extras, cancelled)?
        }
        (Some(output), _) => {
            let (input, answer) = bench.open(test, false, cancelled)?;
            let files = (&input, &answer.unwrap_or_default());
            let ruling = evaluate::check(
                bench.rules,
                &test.extras,
                files,
                &output.open(Cleaning::None)?,
                cancelled,
            )?;
            ruling.verdict.is_failure().then_some(ruling.message)
        }
        (None, None) => None,
    };
    Ok(match (refusal, probe.is_valid) {
        (Some(refusal), true) => Some(format!("it should be accepted, but: {refusal}")),
        (None, false) => Some("it should be refused, but is accepted".into()),
        _ => None,
    })
}
