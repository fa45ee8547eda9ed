//! A package's tests and their groups.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use tumble_problems::{MAX_SIZE, Request};

use super::Package;
use super::xml::Element;
use crate::blob::{Cleaning, Data};
use crate::error::Result;
use crate::problem::{
    Extras, Group, Helper, Payment, Probe, Problem, Recipe, Source, Test, scratch_file_name,
};
use crate::text::{escape, quote};

const MOST_POINTS: f64 = 1e9;

/// A group, before its place in the order is known.
struct Draft<'a> {
    name: &'a str,
    element: Option<Element<'a>>,
    tests: Vec<Test>,
}

impl<'a> Package<'a> {
    pub(super) fn add_tests(&self, problem: &mut Problem) -> Result<()> {
        let listed = self.testset.all("tests/test");
        let count = match listed.len() {
            0 => self.testset.number("test-count", 0.0, 1e5)?.unwrap_or(0.0) as usize,
            count => count,
        };
        // Older versions of testlib refuse these flags, so only a checker that asks gets them.
        let sources = problem
            .parts
            .checkers
            .iter()
            .filter_map(|checker| checker.bundle.as_ref()?.files.first());
        let asks = |text: Vec<u8>| {
            ["checker.group(", "checker.testset("]
                .iter()
                .any(|call| memchr::memmem::find(&text, call.as_bytes()).is_some())
        };
        let checker_asks = sources
            .into_iter()
            .any(|file| file.1.read_clean(1 << 20).is_ok_and(asks))
            && problem.parts.interactor.is_none();
        let (mut tests, mut generators) = (Vec::new(), HashMap::new());
        for number in 1..=count {
            let element = listed.get(number - 1).copied().unwrap_or(self.testset);
            let mut test = self.test(element, number, &mut generators, problem)?;
            test.extras = self.extras(element);
            if checker_asks {
                test.extras.checker_arguments = test.extras.validator_arguments.clone();
            }
            tests.push((element.attribute("group").unwrap_or("tests"), test));
        }
        problem.usual_extras = self.extras(self.testset);
        self.add_groups(tests, problem)
    }

    fn extras(&self, test: Element) -> Extras {
        let testset = test.attribute("testset").or(self.testset.attribute("name"));
        let flags = [("--testset", testset), ("--group", test.attribute("group"))];
        let flags = flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag, value?]));
        Extras {
            validator_arguments: flags.flatten().map(String::from).collect(),
            ..Extras::default()
        }
    }

    fn test(
        &self,
        element: Element,
        number: usize,
        generators: &mut HashMap<String, Helper>,
        problem: &mut Problem,
    ) -> Result<Test> {
        let path = self.testset.path_of("input-path-pattern", number)?;
        let answer = self
            .testset
            .path_of("answer-path-pattern", number)
            .ok()
            .and_then(|path| self.tree.get(&path))
            .cloned();
        let input = self.tree.get(&path).cloned();
        if answer.is_none()
            && problem.parts.reference.is_none()
            && problem.parts.interactor.is_none()
        {
            return Err(element.mistake(format!(
                "test {number} has no answer file, and there is no main solution to make one"
            )));
        }
        let generator = element
            .attribute("cmd")
            .map(|line| self.generator(element, line, generators));
        if let (None, Some(Ok(generator))) = (&problem.parts.generator, &generator)
            && generator.writes.is_none()
        {
            // testlib takes its seed from all of the arguments, so one more gives fresh inputs.
            let arguments = [&generator.arguments[..], &["{seed}".into()]].concat();
            problem.parts.generator = Some(Helper {
                arguments,
                ..generator.clone()
            });
        }
        let (recipe, stored) = match (input, answer, generator) {
            (Some(input), Some(answer), _) => (None, Some((input, answer))),
            (Some(input), None, _) => (Some(Recipe::Fixed(input, None)), None),
            (None, _, Some(generator)) => {
                let request = Request {
                    kind: None,
                    seed: 0,
                    index: 0,
                    size: MAX_SIZE,
                    length: None,
                };
                (
                    Some(Recipe::Generate(Source::Program(generator?), request)),
                    None,
                )
            }
            (None, _, None) => {
                return Err(element.mistake(format!(
                    "the package lacks {}, the input of test {number}",
                    escape(path)
                )));
            }
        };
        Ok(Test {
            is_public: element.attribute("sample") == Some("true"),
            points: element.number("points", 0.0, MOST_POINTS)?,
            ..Test::new(escape(path), recipe, stored)
        })
    }

    fn generator(
        &self,
        test: Element,
        line: &str,
        known: &mut HashMap<String, Helper>,
    ) -> Result<Helper> {
        let mut words = shlex::split(line)
            .filter(|_| line.contains('"'))
            .unwrap_or_else(|| line.split_whitespace().map(String::from).collect());
        let name = if words.is_empty() {
            String::new()
        } else {
            words.remove(0)
        };
        if !known.contains_key(&name) {
            let is_named = |executable: &Element| {
                let path = executable
                    .first("source")
                    .and_then(|source| source.attribute("path"));
                path.and_then(|path| Path::new(path).file_stem())
                    == Some(name.trim_end_matches(".exe").as_ref())
            };
            let executable = self
                .root
                .all("files/executables/executable")
                .into_iter()
                .find(is_named);
            let executable = executable.ok_or_else(|| {
                test.mistake(format!("the package lists no generator {}", quote(&name)))
            })?;
            known.insert(name.clone(), self.helper(executable)?);
        }
        let writes = test
            .attribute("from-file")
            .map(scratch_file_name)
            .transpose();
        Ok(Helper {
            arguments: words,
            writes: writes.map_err(|cause| test.mistake(cause))?,
            ..known[&name].clone()
        })
    }

    /// With points, tests go group by group, and a group after those that it depends on.
    fn add_groups(&self, tests: Vec<(&'a str, Test)>, problem: &mut Problem) -> Result<()> {
        let elements: HashMap<_, _> = self
            .testset
            .all("groups/group")
            .into_iter()
            .filter_map(|group| Some((group.attribute("name")?, group)))
            .collect();
        let has_points = tests.iter().any(|test| test.1.points > Some(0.0))
            || elements.values().any(|group| {
                group
                    .number("points", 0.0, MOST_POINTS)
                    .is_ok_and(|points| points > Some(0.0))
            });
        let (mut drafts, mut positions) = (Vec::<Draft>::new(), HashMap::new());
        for (name, test) in tests {
            let known = positions
                .get(name)
                .copied()
                .filter(|at| has_points || at + 1 == drafts.len());
            let position = known.unwrap_or_else(|| {
                drafts.push(Draft {
                    name,
                    element: elements.get(name).copied(),
                    tests: Vec::new(),
                });
                drafts.len() - 1
            });
            positions.insert(name, position);
            drafts[position].tests.push(test);
        }
        let needs = |draft: &Draft<'a>| {
            let all = draft
                .element
                .filter(|_| has_points)
                .map(|group| group.all("dependencies/dependency"))
                .unwrap_or_default();
            all.into_iter()
                .filter_map(|needed| needed.attribute("group"))
                .filter(|name| positions.contains_key(name))
                .collect::<Vec<_>>()
        };
        let (mut placed, mut drafts) = (HashMap::new(), VecDeque::from(drafts));
        while !drafts.is_empty() {
            let ready = drafts
                .iter()
                .position(|draft| needs(draft).iter().all(|name| placed.contains_key(name)));
            let circle = || {
                self.testset
                    .mistake("its groups depend on each other in a circle".into())
            };
            let draft = ready.and_then(|at| drafts.remove(at)).ok_or_else(circle)?;
            let group = Group {
                name: escape(draft.name),
                depends: needs(&draft).iter().map(|name| placed[name]).collect(),
                ..Group::default()
            };
            placed.insert(draft.name, problem.groups.len());
            add_group(problem, group, draft, has_points)?;
        }
        Ok(())
    }

    /// The validator's and the checker's own tests.
    pub(super) fn add_probes(&self, problem: &mut Problem) -> Result<()> {
        for (path, has_outputs) in [
            ("assets/validators/validator/testset", false),
            ("assets/checker/testset", true),
        ] {
            for testset in self.root.all(path) {
                for (number, element) in (1..).zip(testset.all("tests/test")) {
                    let name = escape(testset.path_of("input-path-pattern", number)?);
                    // Polygon saves them with CRLF, and means LF.
                    let file = |pattern| {
                        let blob = self
                            .tree
                            .get(&testset.path_of(pattern, number).ok()?)?
                            .open(Cleaning::Full)
                            .ok()?;
                        Some(Data::Memory(blob.to_vec().ok()?.into()))
                    };
                    let (input, output) = (file("input-path-pattern"), file("output-path-pattern"));
                    let stored = input.zip(if has_outputs {
                        file("answer-path-pattern")
                    } else {
                        Some(Data::Memory(Default::default()))
                    });
                    match element.attribute("verdict") {
                        Some(verdict)
                            if verdict != "crashed"
                                && stored.is_some()
                                && output.is_some() == has_outputs =>
                        {
                            let test = Test {
                                extras: self.extras(element),
                                ..Test::new(name, None, stored)
                            };
                            problem.probes.push(Probe {
                                test,
                                output,
                                is_valid: ["valid", "ok"].contains(&verdict),
                            });
                        }
                        _ => problem.unchecked.push(format!(
                            "{name}: it lacks a file, or a verdict that can be checked"
                        )),
                    }
                }
            }
        }
        Ok(())
    }
}

fn add_group(
    problem: &mut Problem,
    mut group: Group,
    mut draft: Draft,
    has_points: bool,
) -> Result<()> {
    let stated = draft
        .element
        .map(|element| element.number("points", 0.0, MOST_POINTS))
        .transpose()?
        .flatten();
    let on_tests: f64 = draft.tests.iter().filter_map(|test| test.points).sum();
    if draft
        .element
        .and_then(|element| element.attribute("points-policy"))
        != Some("complete-group")
    {
        group.payment = Payment::Each;
    }
    group.points = has_points.then_some(if on_tests > 0.0 {
        on_tests
    } else {
        stated.unwrap_or(0.0)
    });
    // Where only the group has points, its tests share them.
    for test in &mut draft.tests {
        test.points = (on_tests > 0.0).then_some(test.points.unwrap_or(0.0));
    }
    problem.add_group(group, draft.tests.into_iter());
    Ok(())
}
