//! Likely causes of a failure, and what to do about them.

use memchr::memmem;
use tumble_base::text::{escape_path, shell_word};
use tumble_compare::Hint;
use tumble_sandbox::{Exit, Stop};

use super::DiagnosisContext;
use crate::program::Runnable;
use crate::results::Evidence;
use crate::verdict::Verdict;

/// What a runtime's message usually means, and what a student is told if that differs.
const KNOWN_MESSAGES: [(&str, &str, Option<&str>); 6] = [
    (
        "SemLock",
        "multiprocessing needs /dev/shm, which only the namespaces sandbox has; see `judge doctor`",
        Some("multiprocessing is not available here; use one process"),
    ),
    (
        "RecursionError",
        "Python limits recursion by itself; raise the limit with sys.setrecursionlimit",
        None,
    ),
    (
        "set_int_max_str_digits",
        "Python limits numbers in text to 4,300 digits; lift that with sys.set_int_max_str_digits(0)",
        None,
    ),
    (
        "ModuleNotFoundError",
        "a module of your own must lie beside the source, or in a folder that -I or PYTHONPATH names; \
         packages must be installed in the Python that PATH names, not with --user",
        Some("it imports a module that is not installed here and was not handed in with it"),
    ),
    (
        "error while loading shared libraries",
        "the sandbox shows only the system's libraries; link statically, or give the source file",
        Some("it needs a library that is not installed here"),
    ),
    (
        "EOFError",
        "it read past the end of the input; check what marks the last case",
        None,
    ),
];

pub fn for_run(context: DiagnosisContext, verdict: Verdict, evidence: &Evidence) -> Vec<Hint> {
    let Evidence { run, output, .. } = evidence;
    let rules = context.rules;
    let checker = rules
        .checker
        .given(&context.extras.checker_arguments)
        .unwrap_or(rules.checker);
    let mut hints: Vec<Hint> = Vec::new();

    if !evidence.read_standard_input
        && let Some(name) = input_file_of(context.program)
        && rules.reads.as_ref().is_none_or(|given| *given != *name)
    {
        hints.push(match &rules.reads {
            Some(given) => format!(
                "it seems to open {name}, but the problem's input is in {}",
                escape_path(given)
            )
            .into(),
            None => Hint::with_remedies(
                &format!("it never read standard input, and seems to open {name}"),
                &format!("--reads {name} would supply it"),
                "read standard input instead",
            ),
        });
    }
    if let Some(given) = rules.reads.as_ref().filter(|_| rules.no_stdin)
        && hints.is_empty()
        && !context
            .program
            .mentions(given.as_os_str().as_encoded_bytes())
    {
        hints.push(
            format!(
                "standard input is empty in this problem; read the file {}",
                escape_path(given)
            )
            .into(),
        );
    }
    if output.is_empty()
        && let Some(name) = evidence
            .files_made
            .iter()
            .find(|f| Some(*f) != rules.writes.as_ref())
    {
        let name = shell_word(name);
        hints.push(match &rules.writes {
            Some(judged) => format!(
                "it wrote the file {name}, but the problem's output goes in {}",
                escape_path(judged)
            )
            .into(),
            None => Hint::with_remedies(
                &format!("it wrote the file {name}"),
                &format!("--writes {name} would judge that"),
                "print to standard output instead",
            ),
        });
    }
    let answer = evidence.answer.as_ref().filter(|_| !output.is_empty());
    if let Some((difference, answer)) = evidence.difference.zip(answer) {
        let hint = tumble_compare::hint(checker, answer, output, difference);
        hints.extend(hint.ok().flatten());
    }
    if hints.is_empty() && !rules.is_dialogue() && may_lose_last_line(context.program, evidence) {
        hints.push("the input's last line has no line break, and some ways of reading lines lose or cut such a line".into());
    }
    if context.program.uses_windows_format() {
        hints.push("`%I64d` works only on Windows, and takes 32 bits here; write `%lld`".into());
    }
    if run.stop == Some(Stop::Wall) && rules.interactor.is_some() {
        hints.push("it and the interactor wait for each other; flush after every line, as with fflush(stdout), endl or print(flush=True)".into());
    } else if run.stop == Some(Stop::Wall) {
        hints.push("it waits rather than computes: look for a sleep, a pause or a deadlock".into());
    }
    // Ruby reserves a large stack that it does not use.
    if run.peak_stack_bytes.min(run.peak_memory_bytes) > rules.limits.memory_bytes / 2 {
        hints.push("most of its memory was stack: look for very deep or endless recursion".into());
    }
    if run.hit_task_limit {
        let limit = rules.tasks;
        hints.push(Hint::with_remedies(
            &format!("it tried to start more than {limit} processes and threads"),
            "--process-limit raises that limit",
            "start fewer",
        ));
    }
    let said = run.stderr.head_and_tail();
    if verdict == Verdict::WrongAnswer && mentions(&said, "Exception in thread") {
        hints.push(
            "one of its threads died of an exception, though the program exited with code 0".into(),
        );
    }
    if verdict == Verdict::WrongAnswer && rules.is_lenient && run.exit != Exit::Code(0) {
        hints.push("it stopped when it tried to read past the end of the input".into());
    }
    let signs = [
        "No such file",
        "not found",
        "Could not find",
        "Permission denied",
        "annot open",
        "Cannot find module",
    ];
    if context.program.is_command() && signs.iter().any(|sign| mentions(&said, sign)) {
        hints.push("a command starts in an empty folder and sees only the files that its arguments name, as in `-- java -cp out Main`".into());
    }
    if rules.policy.forbids_files && mentions(&said, "Permission denied") {
        hints.push("this problem does not let programs write files".into());
    }
    if verdict == Verdict::RuntimeError {
        let known = KNOWN_MESSAGES
            .iter()
            .filter(|(sign, ..)| mentions(&said, sign));
        hints.extend(known.map(|(_, text, for_student)| Hint {
            text: text.to_string(),
            for_student: Some(for_student.unwrap_or(text).into()),
        }));
        let compared = answer
            .filter(|_| !rules.is_dialogue())
            .map(|answer| checker.compare(answer, output));
        if matches!(compared, Some(Ok(None))) {
            hints.push("its output is right, but a program must also exit with code 0".into());
        }
        let is_c = context
            .program
            .language
            .as_ref()
            .is_some_and(|own| own.package_code() == "c");
        if is_c && context.program.mentions(b"void main(") && matches!(run.exit, Exit::Code(_)) {
            hints.push("`void main` leaves the exit code to chance; write `int main`".into());
        }
    }
    hints
}

fn may_lose_last_line(program: &Runnable, evidence: &Evidence) -> bool {
    let signs = [
        "while read",
        "IFS=",
        "[:-1]",
        "feof(",
        ".eof(",
        "= '\\n'",
        "chop",
    ];
    let input = &evidence.input;
    let last_byte = input.read(input.len().saturating_sub(1), 1);
    last_byte.is_ok_and(|last| last != b"\n" && !last.is_empty())
        && (program.own_texts()).any(|(_, text)| signs.iter().any(|sign| mentions(&text, sign)))
}

fn mentions(text: &[u8], words: &str) -> bool {
    memmem::find(text, words.as_bytes()).is_some()
}

/// The likeliest name of an input file among the strings of a source or an executable.
fn input_file_of(program: &Runnable) -> Option<String> {
    let likelihood = |name: &str| {
        let (stem, extension) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty())?;
        match (stem.to_lowercase(), extension.to_lowercase().as_str()) {
            (_, "in" | "inp") => Some(2),
            (stem, "txt" | "dat") if stem.contains("out") => None,
            (stem, "txt" | "dat") => Some(u8::from(stem.contains("in"))),
            _ => None,
        }
    };
    let mut best: Option<(u8, String)> = None;
    for (_, text) in program.own_texts() {
        for string in text.split(|byte| b"\"'\0".contains(byte)) {
            let string = string.strip_prefix(b"./").unwrap_or(string);
            let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
            if string.len() < 64
                && string.iter().all(in_name)
                && let Ok(name) = str::from_utf8(string)
                && let Some(rank) = likelihood(name)
                && best.as_ref().is_none_or(|best| rank > best.0)
            {
                best = Some((rank, name.to_owned()));
            }
        }
    }
    best.map(|best| best.1)
}
