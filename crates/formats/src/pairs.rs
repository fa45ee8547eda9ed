//! Pairs inputs with answers, under the naming conventions that judges use.

use std::collections::{BTreeMap, HashMap, HashSet};

use tumble_base::blob::{Cleaning, Data};
use tumble_base::error::{Error, Result};
use tumble_base::executable::is_machine_code;
use tumble_base::text::natural_order;
use tumble_engine::problem::{BareInputs, Problem, Recipe, Test};

use super::tree::Tree;

/// Build tools' templates also end in `.in`.
const NOT_TESTS: [&str; 4] = ["makefile", "config.h", "manifest", "requirements"];

/// What can be derived from the name of a file that looks like an input.
struct InputName {
    test: String,
    /// The paths that its answer may have, in lower case and in order of preference.
    answers: Vec<String>,
    certainty: Certainty,
}

/// How surely a name is that of an input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    Sure,
    /// Without an answer, the file is no error, but `run` still shows the output for it.
    Likely,
    /// Many other files have such names, so it is a test only if it has an answer.
    IfAnswered,
    /// Programs also use `input.txt` and `output.txt` as their own files, so these are a test only if
    /// there is no other.
    LastResort,
}

/// Returns the tests among the files that `wanted` accepts, in natural order.
pub fn find(
    tree: &Tree,
    wanted: impl Fn(&str) -> bool,
    problem: &mut Problem,
) -> Result<Vec<Test>> {
    let answer_index = AnswerIndex::new(tree);
    let (mut tests, mut used, mut names) = (Vec::new(), HashSet::new(), HashSet::new());
    let mut unpaired = Vec::new();
    let named = |(file, input)| Some((file, input, input_name(file)?));
    let mut inputs: Vec<_> = tree
        .files()
        .filter(|file| wanted(file.0))
        .filter_map(named)
        .collect();
    inputs.sort_by_key(|input| input.2.certainty);
    let mut needs_last_resort = None;
    for (file, input, input_name) in inputs {
        let (certainty, bare_inputs) = (input_name.certainty, problem.conventions.bare_inputs);
        let is_first =
            tests.is_empty() && problem.tests.is_empty() && problem.unanswered.is_empty();
        if certainty == Certainty::LastResort && !*needs_last_resort.get_or_insert(is_first) {
            continue;
        }
        match answer_index
            .answer(file, &input_name)
            .and_then(|name| Some((name, tree.get(name)?)))
        {
            Some((answer_file, _))
                if certainty != Certainty::Sure && used.contains(answer_file) => {}
            Some((answer_file, answer)) => {
                if certainty == Certainty::LastResort && is_first {
                    problem.report.remarks.push(format!(
                        "{} is taken as the right answer to {}, and not as a program's own output",
                        tree.place(answer_file),
                        tree.place(file)
                    ));
                }
                used.insert(answer_file);
                let name = if names.insert(input_name.test.clone()) {
                    input_name.test
                } else {
                    file.into()
                };
                tests.push(Test::new(name, None, Some((input.clone(), answer.clone()))));
            }
            // An interactor usually has all that it needs in the input.
            None if certainty == Certainty::Sure && problem.parts.interactor.is_some() => {
                let files = (input.clone(), Data::Memory(Default::default()));
                tests.push(Test::new(input_name.test, None, Some(files)));
            }
            None if certainty == Certainty::Sure && bare_inputs == BareInputs::Refused => {
                unpaired.push((file, input_name))
            }
            None if certainty != Certainty::IfAnswered && bare_inputs != BareInputs::Refused => {
                let test = Test::new(
                    input_name.test,
                    Some(Recipe::Fixed(input.clone(), None)),
                    None,
                );
                match bare_inputs {
                    BareInputs::Apart => problem.unanswered.push(test),
                    _ => tests.push(test),
                }
            }
            None => {}
        }
    }
    problem
        .unanswered
        .sort_by(|a, b| natural_order(&a.name, &b.name));
    if let Some((file, input_name)) = unpaired.iter().min_by(|a, b| natural_order(a.0, b.0)) {
        let names = input_name
            .answers
            .iter()
            .take(2)
            .filter_map(|name| name.rsplit('/').next());
        let others = match unpaired.len() - 1 {
            0 => String::new(),
            more => format!(
                " (the same goes for {})",
                tumble_base::units::count(more, "other input")
            ),
        };
        return Err(Error::Usage(format!(
            "the input {} has no answer file{others}; add {}, or remove the input",
            tree.place(file),
            names.collect::<Vec<_>>().join(" or ")
        )));
    }
    let has_no_input = |file: &&str| {
        let stem = file.strip_suffix(".ans").or(file.strip_suffix(".out"));
        stem.is_some_and(|stem| !names.contains(stem) && stem.rsplit('/').next() != Some("a"))
    };
    if let Some(file) = tree
        .names()
        .filter(|f| wanted(f) && !used.contains(f))
        .find(has_no_input)
    {
        problem.report.remarks.push(format!(
            "{} has no input file, so it is not a test",
            tree.place(file)
        ));
    }
    tests.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(tests)
}

/// Finds an input's answer file, ignoring letter case.
pub struct AnswerIndex<'a>(HashMap<String, Vec<&'a str>>);

impl<'a> AnswerIndex<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut by_lower_case: HashMap<String, Vec<&str>> = HashMap::new();
        // A compiled a.out must not be taken for the answer to a.in.
        let is_executable = |data: &Data| {
            data.open(Cleaning::None)
                .is_ok_and(|b| b.read(0, 8).is_ok_and(|start| is_machine_code(&start)))
        };
        let files = tree
            .files()
            .filter(|(name, data)| !(name.ends_with("a.out") && is_executable(data)));
        for (name, _) in files {
            by_lower_case
                .entry(name.to_ascii_lowercase())
                .or_default()
                .push(name);
        }
        Self(by_lower_case)
    }

    pub fn answer_to(&self, input: &str) -> Option<&'a str> {
        self.answer(input, &input_name(input)?)
    }

    /// If both `a.in` and `A.in` exist, they are two tests, and each answer must match in letter
    /// case.
    fn answer(&self, input: &str, input_name: &InputName) -> Option<&'a str> {
        let has_case_variant = self
            .0
            .get(&input.to_ascii_lowercase())
            .is_some_and(|all| all.len() > 1);
        let files = input_name
            .answers
            .iter()
            .filter_map(|name| self.0.get(name))
            .flatten();
        files
            .copied()
            .find(|file| !has_case_variant || file.starts_with(&input_name.test))
    }
}

/// Lists the files that are plainly inputs, each with its answer file if it has one.
pub fn inputs_and_answers(tree: &Tree) -> BTreeMap<String, Option<String>> {
    let index = AnswerIndex::new(tree);
    let pair = |file: &str| {
        let input = input_name(file).filter(|input| input.certainty != Certainty::LastResort)?;
        let answer = index.answer(file, &input).map(String::from);
        (answer.is_some() || input.certainty != Certainty::IfAnswered)
            .then(|| (file.into(), answer))
    };
    tree.names().filter_map(pair).collect()
}

pub fn test_name(input: &str) -> Option<String> {
    input_name(input).map(|input| input.test)
}

fn input_name(path: &str) -> Option<InputName> {
    let lower = path.to_ascii_lowercase();
    let start = path.rfind('/').map_or(0, |slash| slash + 1);
    let (folder, file) = lower.split_at(start);
    let in_file = parse_file_name(file);
    // Some judges keep inputs and answers in two folders.
    let twin_folders = [
        ("input/", "output/"),
        ("inputs/", "outputs/"),
        ("in/", "out/"),
    ];
    let twin = twin_folders.into_iter().find_map(|(inputs, answers)| {
        let above = folder
            .strip_suffix(inputs)
            .filter(|a| a.is_empty() || a.ends_with('/'))?;
        Some((above.len(), format!("{above}{answers}")))
    });
    let certainty = match (&twin, &in_file) {
        (Some(_), _) if file.contains(|c: char| c.is_ascii_digit()) => Certainty::Sure,
        (Some(_), Some(found)) => found.2.min(Certainty::IfAnswered),
        (None, Some(found)) => found.2,
        (_, None) => Certainty::IfAnswered,
    };
    let (cut, answer_files, _) = match (in_file, &twin) {
        (Some(found), _) => found,
        (None, Some(_)) => (
            file.rfind('.').unwrap_or(file.len())..file.len(),
            Vec::new(),
            certainty,
        ),
        (None, None) => return None,
    };
    let mut answers: Vec<String> = answer_files
        .iter()
        .map(|a| format!("{folder}{a}"))
        .collect();
    if let Some((_, twin)) = &twin {
        let files = answer_files.iter().map(String::as_str).chain([file]);
        answers.extend(files.map(|answer| format!("{twin}{answer}")));
    }
    let (above, file) = (&path[..twin.map_or(start, |twin| twin.0)], &path[start..]);
    Some(InputName {
        test: format!("{above}{}{}", &file[..cut.start], &file[cut.end..]),
        answers,
        certainty,
    })
}

/// If the name looks like an input's, returns the range to cut out of it to get the test's name,
/// the names that its answer may have, and how surely it is an input.
fn parse_file_name(file: &str) -> Option<(std::ops::Range<usize>, Vec<String>, Certainty)> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if let Some((stem, rest)) = file.rsplit_once(".in") {
        // NAME.in, NAME.inp, NAME.in3, NAME.in.3a, and NAME.in.txt as Windows' editors save it.
        let numbered = is_number(rest) || rest.strip_prefix('.').is_some_and(starts_with_digit);
        if NOT_TESTS.contains(&stem) {
            return None;
        }
        let rest = if rest == "p" { "" } else { rest };
        if rest.is_empty() || rest == ".txt" || numbered {
            let extensions = ["ans", "out", "ou", "ok", "sol", "a", "exp", "expected"];
            let answers = extensions.map(|extension| format!("{stem}.{extension}{rest}"));
            let end = if numbered { stem.len() + 3 } else { file.len() };
            return Some((stem.len()..end, answers.into(), Certainty::Sure));
        }
    }
    for (input, answers) in [("input", ["output", "answer"]), ("in", ["out", "ans"])] {
        let stem = file.strip_suffix(".txt").unwrap_or(file);
        let rest = stem
            .strip_prefix(input)
            .map(|rest| rest.trim_start_matches(['_', '-', '.']));
        if rest.is_some_and(|rest| starts_with_digit(rest) && !rest.contains('.')) {
            let answers = answers.map(|answer| format!("{answer}{}", &file[input.len()..]));
            return Some((stem.len()..file.len(), answers.into(), Certainty::Sure));
        }
    }
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let (whole, has_number) = (
        stem.len()..file.len(),
        stem.contains(|c: char| c.is_ascii_digit()),
    );
    let certainty = match stem {
        "in" | "input" => Certainty::LastResort,
        _ if has_number && extension != "dat" => Certainty::Likely,
        _ => Certainty::IfAnswered,
    };
    let with_extensions =
        |extensions: &[&str]| Vec::from_iter(extensions.iter().map(|own| format!("{stem}.{own}")));
    match extension {
        "txt" => {
            let is_apart = |text: Option<char>| !text.is_some_and(char::is_alphabetic);
            let word = stem.rmatch_indices("in").find(|(at, _)| {
                is_apart(stem[..*at].chars().next_back()) && is_apart(stem[at + 2..].chars().next())
            });
            let (at, word) = stem.match_indices("input").next().or(word)?;
            let answer = |answer| format!("{}{answer}{}", &file[..at], &file[at + word.len()..]);
            Some((
                whole,
                ["answer", "ans", "expected", "output", "out"]
                    .map(answer)
                    .into(),
                certainty,
            ))
        }
        "input" => Some((
            whole,
            with_extensions(&["answer", "ans", "expected", "output", "out"]),
            certainty,
        )),
        "dat" => Some((
            whole,
            with_extensions(&["ans", "out"]),
            certainty.max(Certainty::IfAnswered),
        )),
        number if stem == "i" && is_number(number) => {
            Some((0..2, vec![format!("o.{number}")], Certainty::Sure))
        }
        _ => match extension
            .strip_prefix('i')
            .filter(|number| is_number(number))
        {
            Some(number) => Some((
                stem.len()..stem.len() + 2,
                vec![format!("{stem}.o{number}")],
                Certainty::IfAnswered,
            )),
            None => {
                is_number(file).then(|| (0..0, vec![format!("{file}.a")], Certainty::IfAnswered))
            }
        },
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NAMINGS: [(&str, &str); 20] = [
        ("sample_in_#.txt", "sample_out_#.txt"),
        ("#_in.txt", "#_out.txt"),
        ("#.input", "#.output"),
        ("sum.i#", "sum.o#"),
        ("#.dat", "#.ans"),
        ("main_input#.txt", "main_output#.txt"),
        ("t#.inp", "t#.out"),
        ("sample_input_#.txt", "sample_output_#.txt"),
        ("t#.in", "t#.out"),
        ("t#.in", "t#.ans"),
        ("T#.IN", "T#.OUT"),
        ("sample-#.in", "sample-#.out"),
        ("input#.txt", "output#.txt"),
        ("a.in#", "a.out#"),
        ("a.in#", "a.ou#"),
        ("a.in.#", "a.out.#"),
        ("I.#", "O.#"),
        ("#", "#.a"),
        ("in/#.txt", "out/#.txt"),
        ("input/input#.txt", "output/output#.txt"),
    ];

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]
        #[test]
        fn each_input_meets_its_own_answer_in_numeric_order(
            (input, answer) in prop::sample::select(&NAMINGS[..]),
            folder in "([a-z 骰]{1,3}x/)?",
            numbers in prop::collection::btree_set(0..200u32, 1..12),
        ) {
            let file = |pattern: &str, n: u32| format!("{folder}{}", pattern.replace('#', &n.to_string()));
            let expected: Vec<_> = numbers.iter().map(|n| [file(input, *n), file(answer, *n)]).collect();
            let clutter = ["a.out", "main.cpp", "input.txt", "output.txt", "index.ini", "Makefile.in"].map(String::from);
            let tree = Tree::of_names(expected.iter().flatten().chain(&clutter));
            let mut problem = Problem::new(String::new(), None);
            let found: Vec<_> = find(&tree, |_| true, &mut problem).unwrap().into_iter().map(|test| {
                let Some((Data::File(input), Data::File(answer))) = test.stored else { panic!() };
                [input, answer].map(|path| path.to_str().unwrap().to_owned())
            }).collect();
            prop_assert_eq!(found, expected);
            prop_assert!(problem.report.remarks.is_empty());
        }
    }
}
