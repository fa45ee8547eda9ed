//! The keys that results are kept under. Each is the hash of a JSON document with named parts.
//!
//! Structs go in through serde or are taken apart field by field, so a new field cannot be
//! forgotten. A changed key makes every grading run its tests again, which the golden test below
//! keeps from happening by accident.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};
use tumble_base::blob::{Blob, Cleaning};
use tumble_base::cache::Key;
use tumble_base::error::Result;

use crate::evaluate::{CheckerProgram, Rules};
use crate::problem::Extras;
use crate::program::{Language, Program};
use crate::runner::ProblemRunner;

/// Goes up when a part keeps its name and form but comes to mean something else.
const VERSION: u32 = 1;

pub fn hash(kind: &str, parts: Value) -> String {
    let mut document = json!({ "kind": kind, "version": VERSION, "parts": parts });
    document.sort_all_objects();
    Key::default().with(document.to_string()).name()
}

/// Hashes everything that a verdict on the test depends on, except the program.
pub fn test(runner: ProblemRunner, index: usize) -> Result<String> {
    let test = &runner.problem.tests[index];
    let content = match test.content_key.get() {
        Some(known) => known,
        None => {
            let (input, answer) = runner.open(test, true, &runner.cancelled())?;
            let key = content(&input, answer.as_ref(), &test.extras)?;
            test.content_key.get_or_init(|| key)
        }
    };
    Ok(test_under(content, runner.rules))
}

fn test_under(content: &str, under: &Rules) -> String {
    hash("test", json!({ "content": content, "rules": rules(under) }))
}

/// Hashes a test's bytes and arguments.
pub fn content(input: &Blob, answer: Option<&Blob>, extras: &Extras) -> Result<String> {
    let Extras {
        arguments,
        files,
        checker_arguments,
        // Validators decide whether a test is legal, but never a verdict.
        validator_arguments: _,
        own_validator_arguments: _,
    } = extras;
    let digest = |blob: &Blob| blob.hash().map(|hash| hash.to_string());
    let mut named = Vec::new();
    for (name, data) in files {
        named.push((name.to_string_lossy(), digest(&data.open(Cleaning::None)?)?));
    }
    let parts = json!({
        "input": digest(input)?,
        "answer": answer.map(digest).transpose()?,
        "files": named,
        "arguments": arguments,
        "checker_arguments": checker_arguments,
    });
    Ok(hash("content", parts))
}

pub fn rules(rules: &Rules) -> Value {
    let Rules {
        limits,
        policy,
        tasks,
        checker,
        checker_programs,
        interactor,
        reads,
        writes,
        no_stdin,
        is_lenient,
        // A program's key includes the factor for its own language.
        time_factors: _,
        // Each test's key includes its own extras.
        usual_extras: _,
    } = rules;
    let mut parts = json!({
        "limits": limits,
        "conduct": policy,
        "process_limit": tasks,
        "checker": checker,
        "checker_programs": Vec::from_iter(checker_programs.iter().map(checker_program)),
        "interactor": interactor.as_ref().map(checker_program),
        "reads": reads.as_ref().map(|name| name.to_string_lossy()),
        "writes": writes.as_ref().map(|name| name.to_string_lossy()),
    });
    // These are absent by default, so that stored results keep their keys.
    for (name, is_set) in [("no_stdin", no_stdin), ("lenient", is_lenient)] {
        if *is_set {
            parts[name] = true.into();
        }
    }
    parts
}

fn checker_program(checker: &CheckerProgram) -> Value {
    let CheckerProgram {
        name,
        identity,
        program,
        arguments,
        protocol,
    } = checker;
    json!({
        "identity": identity,
        // The identity leaves out a command's words before its last file.
        "command": program.is_command().then_some(name),
        "arguments": arguments,
        "protocol": protocol,
    })
}

/// Hashes everything about a program that affects its verdicts, such as its text, its toolchain and
/// its time factor.
pub fn program(runner: ProblemRunner, program: &Program) -> Result<String> {
    let (source_rules, own) = (&runner.problem.source_rules, program.language());
    let completed = runner.completed(program)?;
    // A missing toolchain is reported when the program is built.
    let tools = own.and_then(|language| runner.executor.builder.tools(language).ok());
    let tools = tools.into_iter().flatten().map(|tool| {
        let status = tool.metadata().ok();
        json!({ "path": tool.to_string_lossy(), "stamp": status.as_ref().map(stamp) })
    });
    let parts = json!({
        "text": completed.as_ref().unwrap_or(program).fingerprint()?,
        "language": own.map(|own| language(own)),
        "tools": Vec::from_iter(tools),
        "time_factor": runner.rules.time_factor(own.map(|language| &language.name[..])),
        "objection": source_rules.objection_to(program),
    });
    Ok(hash("program", parts))
}

fn language(language: &Language) -> Value {
    let mut settings = json!(language);
    for only_shown in ["title", "install", "unlisted"] {
        settings[only_shown].take();
    }
    json!({ "name": language.name, "sanitized": language.is_sanitized, "settings": settings })
}

/// Hashes everything that fresh inputs and their answers depend on.
pub fn input_sources(runner: ProblemRunner) -> String {
    let parts = &runner.problem.parts;
    // A helper that cannot be read is reported when it is needed.
    let identity = |helper| {
        runner
            .helpers
            .identity(helper, &runner.executor.builder)
            .ok()
    };
    let parts = json!({
        "generator": parts.generator.as_ref().map(identity),
        "reference": parts.reference.as_ref().map(identity),
        "validators": Vec::from_iter(parts.validators.iter().map(identity)),
        "spec": parts.spec.as_ref().map(|spec| &spec.identity),
    });
    hash("input sources", parts)
}

/// A file's size, inode and change time, which differ after any edit.
pub type FileStamp = (u64, u64, i64, i64);

pub fn stamp(status: &Metadata) -> FileStamp {
    (
        status.len(),
        status.ino(),
        status.ctime(),
        status.ctime_nsec(),
    )
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::problem::Protocol;
    use crate::program::{Languages, builtin_command};
    use tumble_base::blob::Data;
    use tumble_compare::{IcpcFlags, Mode};
    use tumble_sandbox::{Sandbox, Tier, native_launcher};

    #[test]
    fn the_keys_are_those_that_results_were_stored_under() {
        let extras = Extras {
            arguments: vec!["a".into()],
            files: vec![("f".into(), Data::Memory(Arc::new(b"x".into())))],
            checker_arguments: vec!["c".into()],
            ..Extras::default()
        };
        let content = content(&"1 2\n".into(), Some(&"3\n".into()), &extras).unwrap();
        let sandbox = Sandbox {
            launcher: native_launcher(),
            tier: Tier::None,
        };
        let command = builtin_command(&["true"], &sandbox, &Languages::load(None).unwrap());
        let mut rules = Rules {
            interactor: Some(CheckerProgram {
                name: "true".into(),
                identity: "i".into(),
                program: command.unwrap().into(),
                arguments: vec!["b".into()],
                protocol: Protocol::Icpc,
            }),
            reads: Some("in.txt".into()),
            ..Rules::default()
        };
        rules.checker.mode = Mode::Icpc(IcpcFlags::default());
        let own: Language = toml::from_str("run = ['sh', '{main}']").unwrap();
        assert_eq!(
            [
                test_under(&content, &rules),
                hash("language", language(&own)),
                content
            ],
            [
                "817838d0497c750808313b4e",
                "50e4eaaa13ca6636282c00bb",
                "8063684cc39bf96b87bd8ae5"
            ],
            "if you added a field, record the new keys; if you renamed one, keep its old name with \
             serde(rename):\n{}\n{}",
            super::rules(&rules),
            language(&own)
        );
    }
}
