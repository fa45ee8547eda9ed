//! Loads a problem's graders: the files that are built together with every submission.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tumble_base::blob::Data;
use tumble_base::error::Result;
use tumble_base::text::{escape_path, quote};
use tumble_engine::program::{Bundle, Files, Included, Includes, Languages};

use super::loader::Loader;
use super::settings::{ProblemSettings, Texts};

impl Loader<'_, '_> {
    pub(super) fn add_graders(&mut self, settings: &ProblemSettings) -> Result<()> {
        let Some(files) = self.key("grader", &settings.grader, |names| self.grader_files(names))?
        else {
            return Ok(());
        };
        let languages = Languages::load(None)?;
        let of_sources = files.iter().filter_map(|file| languages.for_file(&file.0));
        let (mut includes, mut codes) = (Includes::default(), BTreeSet::new());
        let module_names = Some(vec!["solution".into(), self.problem.short_name()]);
        for language in of_sources.filter(|language| codes.insert(language.package_code())) {
            // A header goes with the languages that have headers.
            let is_own = |file: &&(PathBuf, Data)| {
                language.is_source(&file.0) || language.is_header(&file.0)
            };
            let files = files.iter().filter(is_own).cloned().collect();
            let included = Included {
                files,
                module_names: module_names.clone(),
            };
            includes.0.push((language.package_code().into(), included));
        }
        let mut used = includes
            .0
            .iter()
            .flat_map(|entry| &entry.1.files)
            .map(|file| &file.0)
            .collect::<BTreeSet<_>>();
        if let Some((unused, key)) = files
            .iter()
            .find(|file| used.insert(&file.0))
            .zip(settings.grader.as_ref())
        {
            let cause = format!(
                "{} is neither a source nor the header of one that is listed",
                escape_path(&unused.0)
            );
            return Err(self.error(key, "grader", cause));
        }
        if let Some(reference) = &mut self.problem.parts.reference {
            let within = reference
                .program
                .strip_prefix(&self.tree.root)
                .unwrap_or(&reference.program);
            let own = match reference.program.is_file() {
                true => Bundle {
                    path: reference.program.clone(),
                    files: vec![(PathBuf::new(), Data::File(reference.program.clone()))],
                    ..Bundle::default()
                },
                false => self.tree.bundle(&escape_path(within)),
            };
            let bundle = Bundle {
                includes: includes.clone(),
                ..own
            };
            reference.bundle = Some(Arc::new(bundle)).filter(|bundle| !bundle.files.is_empty());
        }
        self.problem.source_rules.includes = includes;
        Ok(())
    }

    fn grader_files(&self, names: &Texts) -> Result<Files, String> {
        let file = |name: &String| match (self.folder().join(name), Path::new(name).file_name()) {
            (path, Some(own)) if path.is_file() => Ok((own.into(), Data::File(path))),
            _ => Err(format!(
                "there is no file {}; list each source and header",
                quote(name)
            )),
        };
        names.all().iter().map(file).collect()
    }
}
