//! A setter's contest: a folder of problems, with an optional `contest.toml`.

use std::path::{Path, PathBuf};

use tumble_base::error::{Context, Error, Result, suggestion};
use tumble_base::text::{escape, escape_path, natural_order, quote};
use tumble_base::toml_file;
use tumble_problems::BUNDLED;

use crate::markers::{CONTEST_FILE, EXPORT_MARK, ICPC_FILE, has_marker_file};
use crate::native::ContestFile;

pub struct ProblemSet {
    pub name: String,
    /// What `-p` would take for each problem, in the contest's order.
    pub problems: Vec<PathBuf>,
    /// The problems in the folder that `contest.toml` does not list.
    pub left_out: Vec<String>,
}

impl ProblemSet {
    /// Returns `None` if the folder is a problem or has no problems in it. A folder with tests of its
    /// own is a problem, unless it has a `contest.toml`.
    pub(crate) fn of(folder: &Path, has_own_tests: impl FnOnce() -> bool) -> Result<Option<Self>> {
        if !folder.is_dir()
            || has_marker_file(folder)
            || BUNDLED.iter().any(|name| folder == Path::new(name))
        {
            return Ok(None);
        }
        let (file, present) = (ContestFile::of(folder)?, problems_in(folder)?);
        if file.is_none() && (present.is_empty() || has_own_tests()) {
            return Ok(None);
        }
        let within = |name: &str| folder.strip_prefix(".").unwrap_or(folder).join(name);
        // A folder with a bundled problem's name must not be taken for that problem.
        let path = |name: &str| match within(name) {
            bare if BUNDLED.contains(&name) && bare == Path::new(name) => Path::new(".").join(name),
            path => path,
        };
        let (mut problems, mut left_out) = (
            Vec::from_iter(present.iter().map(|name| path(name))),
            Vec::new(),
        );
        if let Some((file, listed)) = file
            .as_ref()
            .and_then(|file| Some((file, file.problems.as_ref()?)))
        {
            problems.clear();
            for entry in listed {
                let name = entry
                    .get_ref()
                    .trim_start_matches("./")
                    .trim_end_matches('/');
                let fault = |cause: String| {
                    let line = toml_file::line_at(&file.text, entry.span().start);
                    Error::Usage(format!("{}, line {line}: problems: {cause}", file.place))
                };
                let problem = match name {
                    _ if !name.contains('/')
                        && !name.starts_with('.')
                        && !name.is_empty()
                        && within(name).exists() =>
                    {
                        path(name)
                    }
                    _ if BUNDLED.contains(&name) => name.into(),
                    _ => {
                        let advice = suggestion(name, present.iter().map(String::as_str));
                        return Err(fault(format!(
                            "no folder or zip beside this file is called {}{advice}",
                            quote(name)
                        )));
                    }
                };
                if problems.contains(&problem) {
                    return Err(fault(format!("{} is listed twice", quote(name))));
                }
                problems.push(problem);
            }
            let unlisted = present
                .iter()
                .filter(|name| !problems.contains(&path(name)) && within(name).is_dir());
            left_out.extend(unlisted.map(|name| {
                format!(
                    "{} is left out, since {} does not list it",
                    escape(name),
                    file.place
                )
            }));
        }
        if problems.is_empty() {
            return Err(Error::Usage(format!(
                "the contest of {} has no problems; add one beside it with `judge new`",
                escape_path(within(CONTEST_FILE))
            )));
        }
        let own_name = || {
            folder
                .canonicalize()
                .ok()?
                .file_name()
                .map(|name| name.to_string_lossy().into())
        };
        let name = file
            .and_then(|file| file.name)
            .or_else(own_name)
            .unwrap_or_default();
        Ok(Some(Self {
            name,
            problems,
            left_out,
        }))
    }

    /// Returns A to Z, then AA and so on.
    pub fn label(position: usize) -> String {
        let last = char::from(b'A' + (position % 26) as u8);
        let before = (position / 26).checked_sub(1).map(Self::label);
        format!("{}{last}", before.unwrap_or_default())
    }
}

/// Lists the folders that are problems, or if there are none, the zips. An export of a problem beside
/// it does not count.
fn problems_in(folder: &Path) -> Result<Vec<String>> {
    let entries = folder
        .read_dir()
        .or_usage(|| format!("cannot list {}", escape_path(folder)))?;
    let names = entries
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut names: Vec<String> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort_by(|a, b| natural_order(a, b));
    let is_export = |name: &String| {
        let settings = std::fs::read_to_string(folder.join(name).join(ICPC_FILE));
        settings.is_ok_and(|text| text.contains(EXPORT_MARK))
    };
    let is_problem = |name: &String| has_marker_file(&folder.join(name)) && !is_export(name);
    match names.iter().any(is_problem) {
        true => names.retain(is_problem),
        false => names.retain(|name| name.ends_with(".zip") && folder.join(name).is_file()),
    }
    Ok(names)
}
