//! Gives files the names that their authors meant, where a course system or an editor changed them.

use std::collections::{HashMap, HashSet};

use memchr::memmem;

use super::choosing::ProgramChooser;
use super::contestant::{ChosenFile, Upload};
use super::files::{SubmittedFile, source_name, stem};
use super::labels::before_canvas_rename;
use super::problem_names::ends_with_path;

impl ProgramChooser<'_> {
    /// Gives each notebook and `.py.txt` the name of its source, unless a plain source fits its
    /// problem as well.
    pub(super) fn reveal_sources(&self, files: &mut [SubmittedFile], chosen: &[ChosenFile]) {
        let fit = |name: &str| match self.best_matches(name).first() {
            Some((problem, found)) => (*problem, Some(found.quality)),
            None => (0, None),
        };
        let mut best = HashMap::new();
        for (problem, quality) in files
            .iter()
            .filter(|file| self.is_source(&file.name))
            .map(|file| fit(&file.name))
        {
            let own = best.entry(problem).or_insert(quality);
            *own = quality.max(*own);
        }
        for file in files {
            let is_chosen = chosen
                .iter()
                .any(|chosen| ends_with_path(&file.name, &chosen.name));
            if let Some(name) = source_name(&file.name)
                .filter(|name| self.is_source(name) && !self.is_source(&file.name))
            {
                let (problem, quality) = fit(&name);
                if is_chosen || best.get(&problem).is_none_or(|plain| *plain < quality) {
                    file.name = name;
                }
            }
        }
    }

    /// Restores original file names. Canvas renames a file that the student has uploaded before,
    /// which breaks imports and includes.
    pub(super) fn as_uploaded(&self, uploads: &[Upload]) -> Vec<Upload> {
        let original = |upload: &Upload| {
            let name = before_canvas_rename(&upload.own_name).filter(|_| upload.is_from_canvas);
            name.unwrap_or_else(|| upload.own_name.clone())
        };
        let mut uses = HashMap::<String, usize>::new();
        for upload in uploads {
            *uses.entry(original(upload)).or_default() += 1;
        }
        let problems = |name: &str| -> HashSet<usize> {
            self.best_matches(name)
                .iter()
                .map(|found| found.0)
                .collect()
        };
        let is_included = |name: &str| {
            let others = uploads.iter().filter(|upload| upload.own_name != name);
            let sources = others.filter(|upload| self.is_source(&upload.own_name));
            let stem = stem(name);
            let mentions = [format!("{name}\""), format!("/{stem}")];
            (sources.flat_map(|upload| SubmittedFile::of(upload).read()))
                .any(|text| (mentions.iter()).any(|m| memmem::find(&text, m.as_bytes()).is_some()))
        };
        // The number is part of the real name in `part-1.c` beside `part-2.c`, or if the problem is
        // `q-1`.
        let restore = |upload: &Upload| {
            let (name, mut upload) = (original(upload), upload.clone());
            if name != upload.own_name
                && uses[&name] == 1
                && problems(&name).is_superset(&problems(&upload.own_name))
                && !is_included(&upload.own_name)
            {
                upload.own_name = name;
            }
            upload
        };
        uploads.iter().map(restore).collect()
    }
}
