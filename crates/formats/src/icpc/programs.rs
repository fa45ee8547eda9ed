//! Loads a package's validators, and the files that it includes in every submission.

use tumble_base::error::Result;
use tumble_compare::{IcpcFlags, Mode};
use tumble_engine::problem::{Helper, LoadReport, Problem, Protocol};
use tumble_engine::program::{Bundle, Files, Included};

use super::package::{Package, Version};
use crate::markers::ICPC_FILE;

impl Package<'_> {
    pub(super) fn add_programs(&self, problem: &mut Problem) -> Result<()> {
        for language in self.tree.entries("include") {
            let files = self
                .constants
                .fill_files(self.tree.files_under(&format!("include/{language}")))?;
            problem.source_rules.includes.0.push((
                language.into(),
                Included {
                    files,
                    module_names: None,
                },
            ));
        }
        let parts = &mut problem.parts;
        for folder in ["input_validators", "input_format_validators"] {
            for mut validator in self.programs_in(folder)? {
                let is_grammar = validator
                    .program
                    .extension()
                    .is_some_and(|extension| extension == "ctd" || extension == "viva");
                validator.accepting_code = Some(42).filter(|_| !is_grammar);
                parts.validators.push(validator);
            }
        }
        parts.protocol = Protocol::Icpc;
        problem.checker.mode = Mode::Icpc(IcpcFlags {
            is_legacy: self.version != Version::Final,
            ..IcpcFlags::default()
        });

        let mut checkers = self.programs_in("output_validators")?;
        if self
            .tree
            .under("output_validator")
            .any(|(name, _)| !name.contains('/'))
        {
            checkers = vec![self.program("output_validator", &Files::new())?];
        } else {
            // The drafts of 2025-09 kept the validator one folder deeper.
            checkers.extend(self.programs_in("output_validator")?);
        }
        let needs_one = ["custom", "interactive", "multi-pass"]
            .iter()
            .any(|kind| self.is(kind));
        if checkers.is_empty() && needs_one {
            problem.report.obstacle = Some(LoadReport::LACKS_CHECKER.into());
        } else if self.version == Version::Legacy && !needs_one && !checkers.is_empty() {
            problem.report.unchecked.push(format!(
                "{}: not used, since {ICPC_FILE} does not say `validation: custom`",
                checkers[0].name()
            ));
        } else if self.is("interactive") {
            let extra = checkers.split_off(1).into_iter();
            problem.report.unchecked.extend(
                extra.map(|unused| {
                    format!("{}: only the first validator can interact", unused.name())
                }),
            );
            parts.interactor = checkers.pop();
        } else {
            parts.checkers = checkers;
        }
        Ok(())
    }

    /// Returns the programs in a folder. Notes are skipped, and headers are shared by all of the
    /// programs.
    pub(super) fn programs_in(&self, folder: &str) -> Result<Vec<Helper>> {
        let paths = self
            .tree
            .entries(folder)
            .into_iter()
            .map(|name| (name, format!("{folder}/{name}")));
        let (mut headers, mut programs) = (Files::new(), Vec::new());
        for (name, path) in paths {
            match (self.tree.get(&path), name.rsplit('.').next()) {
                (Some(data), Some("h" | "hpp")) => headers.push((name.into(), data.clone())),
                (Some(_), Some("md" | "txt" | "README" | "Makefile" | "pyc")) => {}
                _ => programs.push(path),
            }
        }
        let headers = self.constants.fill_files(headers)?;
        programs
            .iter()
            .map(|path| self.program(path, &headers))
            .collect()
    }

    fn program(&self, path: &str, headers: &Files) -> Result<Helper> {
        let bundle = self.bundle(self.tree.bundle(path))?;
        let is_lacking = |header: &&(_, _)| bundle.files.iter().all(|file| file.0 != header.0);
        let shared = headers.iter().filter(is_lacking).cloned().collect();
        Ok(Helper::of_bundle(Bundle {
            shared,
            may_have_scripts: true,
            ..bundle
        }))
    }
}
