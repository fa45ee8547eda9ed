//! Narrows a contestant's folder to the tests of one source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tumble_base::error::{Error, Result};
use tumble_base::text::{escape, escape_path, shell_word};
use tumble_base::units::count;
use tumble_engine::problem::Problem;

use super::contest::{Contest, Membership, is_letter, names_of, plain_name};
use super::multiple_problems::listed;
use super::tree::Tree;
use super::{editors, pairs};

/// What a folder holds for one source. Sources with equal shares can be judged together.
#[derive(PartialEq)]
pub struct Share {
    membership: Membership,
    editor_files: Vec<(String, PathBuf)>,
}

pub struct Folder {
    root: PathBuf,
    contest: Contest,
    editor_files: Vec<(String, PathBuf)>,
}

impl Folder {
    /// `declared` lists the problems that the folder's problem.toml names.
    pub fn of(tree: &Tree, declared: &[String]) -> Result<Self> {
        let editor_files = editors::files_in(tree.root.strip_prefix(".").unwrap_or(&tree.root));
        let stems = Vec::from_iter(editor_files.iter().map(|file| file.0.clone()));
        Ok(Self {
            root: tree.root.canonicalize().unwrap_or_default(),
            contest: Contest::of(tree, declared, &stems)?,
            editor_files,
        })
    }

    pub fn share_of(&self, source: &Path) -> Share {
        let folder = Path::new(".")
            .join(source)
            .with_file_name("")
            .canonicalize()
            .unwrap_or_default();
        let within = folder.strip_prefix(&self.root).ok();
        let name = within
            .unwrap_or(Path::new(""))
            .join(source.file_name().unwrap_or_default());
        let files = match within {
            Some(inner) if inner != Path::new("") => editors::files_in(&source.with_file_name("")),
            _ => self.editor_files.clone(),
        };
        let membership = self.contest.membership(&name);
        let has_files = |name: &String| files.iter().any(|file| plain_name(&file.0) == *name);
        let closest = names_of(source.file_name().unwrap_or_default().as_ref())
            .into_iter()
            .find(has_files);
        let is_own =
            |name: String| closest.as_ref() == Some(&name) || membership == Membership::Of(name);
        let editor_files = files
            .into_iter()
            .filter(|file| is_own(plain_name(&file.0)))
            .collect();
        Share {
            membership,
            editor_files,
        }
    }

    /// Takes other problems' tests out of `tree`, unless the user is about to pick tests by name.
    pub fn narrow(&self, source: &Path, problem: &mut Problem, tree: &mut Tree) -> Result<()> {
        let Share {
            membership,
            editor_files,
        } = self.share_of(source);
        for (_, file) in &editor_files {
            editors::add_tests(problem, file)?;
        }
        let own = match membership {
            Membership::Of(own) => own,
            // In these two cases nothing is left out, but what is saved stays apart from later problems.
            _ if !editor_files.is_empty() => {
                problem.member = Some(plain_name(&editor_files[0].0));
                return Ok(());
            }
            Membership::First(only) => {
                let names = names_of(source.file_name().unwrap_or_default().as_ref());
                if !names.contains(&only) && names.iter().any(|name| is_letter(name)) {
                    problem.report.remarks.push(format!(
                        "no test is named after {}, so it is judged on those of {only}",
                        escape_path(source)
                    ));
                }
                problem.member = Some(only);
                return Ok(());
            }
            Membership::Unknown if !problem.is_subset => String::new(),
            _ => return Ok(()),
        };
        problem.member = Some(own.clone()).filter(|own| !own.is_empty());
        if problem.is_subset {
            return Ok(());
        }
        let tests = pairs::inputs_and_answers(tree);
        let inputs: Vec<(String, Option<&str>)> = (tests.keys())
            .map(|file| (file.clone(), self.contest.owner_of(file)))
            .collect();
        // A test that is named after no problem is the source's only if the source has no others.
        let has_own = inputs
            .iter()
            .any(|(file, owner)| *owner == Some(&own) && !file.contains("saved/"));
        let is_left_out = |owner: Option<&str>| owner.map_or(has_own, |owner| owner != own);
        let left_out: BTreeMap<&str, Option<&str>> = inputs
            .iter()
            .filter(|one| is_left_out(one.1))
            .map(|one| (&*one.0, one.1))
            .collect();
        let (place, source) = (problem.place(), escape_path(source));
        if left_out.len() == inputs.len() && editor_files.is_empty() && own.is_empty() {
            let first = self.contest.problems().next().unwrap_or_default();
            return Err(Error::Usage(format!(
                "{place} holds the tests of {}, and none are named after {source}; add some, or pick tests as in --test {}",
                listed(self.contest.problems().map(escape).collect()),
                shell_word(format!("{first}*"))
            )));
        }
        let (of_others, strays): (Vec<_>, Vec<_>) = left_out.iter().partition(|one| {
            one.1
                .is_some_and(|owner| self.contest.is_plainly_problem(owner))
        });
        if !of_others.is_empty() {
            let owners = BTreeSet::from_iter(of_others.iter().filter_map(|one| *one.1));
            problem.report.remarks.push(format!(
                "{place} holds several problems, so {source} is judged without {}: those of {}; `run --test` picks others",
                count(of_others.len(), "test"),
                listed(owners.into_iter().map(escape).collect())
            ));
        }
        if !strays.is_empty() {
            problem.report.unchecked.push(format!(
                "{}: {place} holds several problems, and no source has that name; to judge {source} on such a test, move it into a folder named {}",
                listed(strays.iter().map(|one| tree.place(one.0)).collect()),
                escape(&own)
            ));
        }
        let answers: BTreeSet<&str> = left_out
            .keys()
            .filter_map(|file| tests[*file].as_deref())
            .collect();
        tree.retain(|file| !left_out.contains_key(file) && !answers.contains(file));
        Ok(())
    }
}
