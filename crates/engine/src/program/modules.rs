//! Adds to a Python program the modules that it imports from beside it, or from the search path.

use std::path::{Path, PathBuf};

use tumble_base::blob::Data;
use tumble_base::error::Result;

use super::options::BuildOptions;
use super::sources::{MOST_BYTES, Sources};

impl Sources {
    /// `files` has the name of each source, and its path on disk.
    pub(super) fn add_modules(
        &mut self,
        files: Vec<(PathBuf, PathBuf)>,
        options: &BuildOptions,
    ) -> Result<()> {
        let Some((name, program)) = files.first().cloned() else {
            return Ok(());
        };
        let itself = program.canonicalize().unwrap_or_default();
        let own = itself
            .ancestors()
            .nth(name.iter().count())
            .map(Path::to_owned);
        let roots: Vec<PathBuf> = own
            .into_iter()
            .chain(options.search_path(&["PYTHONPATH"]))
            .collect();
        let mut pending: Vec<PathBuf> = files.into_iter().map(|file| file.0).collect();
        while let Some(importer) = pending.pop() {
            for module in
                imported_modules(&String::from_utf8_lossy(&self.files[&importer]), &importer)
            {
                for (name, path) in self.files_of(&module, &roots) {
                    let real = path.canonicalize().unwrap_or_default();
                    // A solution named queue.py means the library when it imports `queue`.
                    if real == itself || !self.language.is_source(&real) || !real.is_file() {
                        continue;
                    }
                    if self.main.as_ref() == Some(&name) && self.original_name.is_some() {
                        let other = PathBuf::from("__main__.py");
                        self.rename(&name, &other);
                        self.main = Some(other);
                    }
                    if !self.files.contains_key(&name) {
                        self.add_reached(name.clone(), Data::File(real).read_clean(MOST_BYTES)?);
                        self.check_size(&program)?;
                        pending.push(name);
                    }
                }
            }
        }
        Ok(())
    }

    /// Lists the files that Python may run to import a module, by their names and their paths on disk.
    fn files_of(&mut self, module: &Path, roots: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
        let top = Path::new(module.iter().next().unwrap_or_default());
        let starts = |root: &PathBuf| {
            [
                root.join(top).with_extension("py"),
                root.join(top).join("__init__.py"),
            ]
        };
        self.origins.extend(roots.iter().flat_map(starts));
        // A folder without __init__.py counts only if no root has a module or package of its name.
        let first = roots
            .iter()
            .position(|root| starts(root).iter().any(|file| file.is_file()));
        let mut files = Vec::new();
        for root in first.map_or(roots, |first| &roots[first..=first]) {
            let mut names = Vec::new();
            for part in module.ancestors().filter(|part| part.file_name().is_some()) {
                names.extend([part.with_extension("py"), part.join("__init__.py")]);
            }
            if module.ends_with("*") {
                let entries = root.join(module).with_file_name("").read_dir();
                let entries = entries.into_iter().flatten().flatten();
                names.extend(entries.map(|entry| module.with_file_name(entry.file_name())));
            }
            let paths = names
                .into_iter()
                .map(|name| (name.clone(), root.join(name)));
            files.extend(paths.filter(|file| file.1.is_file()));
        }
        self.origins.extend(files.iter().map(|file| file.1.clone()));
        files
    }
}

/// Lists what the import statements of `importer` may name, as paths such as `lib/graph`. A name after
/// `from` may be a module or not, so it is listed too.
fn imported_modules(text: &str, importer: &Path) -> Vec<PathBuf> {
    let text = text.replace("\\\n", " ");
    let mut lines = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default());
    let mut modules = Vec::new();
    while let Some(line) = lines.next() {
        for statement in line
            .split([';', ':'])
            .filter(|part| part.contains("import"))
        {
            let mut statement = statement
                .replace("import*", "import *")
                .replace("import(", "import (");
            if statement.trim_start().starts_with("from ") {
                while statement.contains('(')
                    && !statement
                        .rsplit('\n')
                        .next()
                        .is_some_and(|last| last.contains(')'))
                {
                    let Some(next) = lines.next() else { break };
                    statement.extend(["\n", next]);
                }
            }
            let words: Vec<&str> = statement
                .split([' ', '\t', '\n', ',', '(', ')'])
                .filter(|word| !word.is_empty())
                .collect();
            let (package, names) = match &words[..] {
                ["import", names @ ..] => ("", names),
                ["from", package, "import", names @ ..] => (*package, names),
                _ => continue,
            };
            let dots = package.len() - package.trim_start_matches('.').len();
            let start = importer
                .ancestors()
                .nth(dots)
                .filter(|_| dots > 0)
                .unwrap_or(Path::new(""));
            for name in names
                .split(|word| *word == "as")
                .enumerate()
                .flat_map(|(at, names)| names.iter().skip(at.min(1)))
            {
                let parts = || {
                    package
                        .split('.')
                        .chain(name.split('.'))
                        .filter(|part| !part.is_empty())
                };
                let is_name =
                    |part: &str| part == "*" || part.chars().all(super::scan::is_word_character);
                let module: PathBuf = start.iter().chain(parts().map(AsRef::as_ref)).collect();
                modules
                    .extend((parts().all(is_name) && module != Path::new("*")).then_some(module));
            }
        }
    }
    modules
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]
        #[test]
        fn every_form_of_import_is_found_and_none_leaves_the_folder(
            statements in prop::collection::vec(prop::sample::select(vec![
                ("import a", "a"), ("import a.b as c, d", "a/b d"), ("try: import a; import b", "a b"),
                ("from a.b import c as d, e  # import f", "a/b/c a/b/e"), ("from a import*", "a/*"),
                ("from a import (\n b, # )\n c,\n)", "a/b a/c"), ("from a import \\\n b", "a/b"),
                ("from . import a", "p/q/a"), ("from ..a import b", "p/a/b"),
                ("# import a", ""), ("important = f(1,\n2)", ""), ("import a/b", ""),
            ]), 0..6),
            junk in "(from |import |[a./*(), \n]){0,14}",
        ) {
            let text: String = statements.iter().map(|one| format!("{}\n", one.0)).collect();
            let expected = statements.iter().flat_map(|one| one.1.split_whitespace()).map(PathBuf::from);
            prop_assert_eq!(imported_modules(&text, "p/q/m.py".as_ref()), Vec::from_iter(expected));
            for module in imported_modules(&junk, "m.py".as_ref()) {
                prop_assert!(module.is_relative() && module.iter().all(|part| part != ".."));
            }
        }
    }
}
