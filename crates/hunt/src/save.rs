//! Keeps a failing input as a test.

use std::path::{Path, PathBuf};

use tumble_base::blob::Blob;
use tumble_base::error::Result;
use tumble_base::toml_file;
use tumble_engine::problem::Problem;
use tumble_engine::results::Failure;
use tumble_engine::verdict::Verdict;
use tumble_formats::SETTINGS_FILE;
use tumble_formats::flags::{self, Keys};

pub struct SavedFailure {
    pub input: PathBuf,
    pub how_to_run: HowToRun,
}

/// How `judge run` can use a saved failure, or why it cannot.
pub enum HowToRun {
    /// It runs the test when it is given this value for `--problem`.
    WithProblem(PathBuf),
    /// The same, and the flags that it needs have been kept as these keys of that problem.toml.
    WithKeptFlags(PathBuf, Vec<&'static str>, PathBuf),
    /// It also needs the flags for these keys again, because the problem's own files are left alone.
    WithProblemAndFlags(PathBuf, Vec<&'static str>),
    /// The test was saved outside its package, and a problem.toml cannot express a package's
    /// settings.
    LacksPackage,
    /// There is no answer, so only the input was saved, and it is not a test.
    LacksAnswer,
}

/// Returns the problem's settings as they are stored, before any flag has changed them.
pub fn stored_settings(problem: &Problem) -> Keys {
    flags::keys(problem, problem.folder.as_deref().unwrap_or(".".as_ref()))
}

/// `stored` is the result of [`stored_settings`].
pub fn save(
    problem: &Problem,
    stored: &Keys,
    chosen: Option<&Path>,
    failure: &Failure,
) -> Result<SavedFailure> {
    let evidence = &failure.evidence;
    if chosen.is_none() {
        tumble_formats::require_room_for_tests(problem, "--save DIR")?;
    }
    let folder = &chosen.map_or_else(|| tumble_formats::saved_folder(problem), Path::to_owned);
    let is_new = folder
        .read_dir()
        .map_or(true, |mut entries| entries.next().is_none());
    let write = |name: String, blob: &Blob| tumble_formats::save_file(folder, &name, blob);
    // The name is a hash of the input, so saving again neither overwrites nor duplicates a test.
    let name = tumble_formats::failure_prefix(problem) + &evidence.input.hash()?.to_hex()[..8];
    // The answer is written first, because `verify` and `grade` refuse an input without one.
    let empty = problem.parts.can_decide_alone().then(Blob::default);
    let Some(answer) = evidence.answer.as_ref().or(empty.as_ref()) else {
        return Ok(SavedFailure {
            input: write(format!("{name}.txt"), &evidence.input)?,
            how_to_run: HowToRun::LacksAnswer,
        });
    };
    write(format!("{name}.ans"), answer)?;
    let input = write(format!("{name}.in"), &evidence.input)?;

    let needed = needed_flags(problem, stored, failure.verdict);
    let is_bare = problem
        .folder
        .as_ref()
        .is_some_and(|own| !own.join(SETTINGS_FILE).exists());
    let stands_alone = is_bare
        && (folder.join(SETTINGS_FILE).exists()
            || !needed.is_empty() && is_new && chosen.is_some());
    let (own_name, names) = (
        PathBuf::from(&problem.id),
        needed.iter().map(|key| key.0).collect(),
    );
    let how_to_run = match !stands_alone && is_searched(problem, folder) {
        true if needed.is_empty() => HowToRun::WithProblem(own_name),
        true => match flags::store(problem, &needed)? {
            Some(file) => HowToRun::WithKeptFlags(own_name, names, file),
            None => HowToRun::WithProblemAndFlags(own_name, names),
        },
        false if problem.conventions.is_read_only => HowToRun::LacksPackage,
        false => {
            if is_new {
                let name = ("name", format!("Failures on {}", problem.title).into());
                let keys = [name].into_iter().chain(flags::keys(problem, folder));
                write(
                    SETTINGS_FILE.into(),
                    &toml_file::lines(keys.map(|(key, value)| (key, Some(value)))).into(),
                )?;
            }
            HowToRun::WithProblem(folder.clone())
        }
    };
    Ok(SavedFailure { input, how_to_run })
}

/// Returns the settings that flags have changed. One that only makes judging stricter is left out,
/// unless the failure came from it.
fn needed_flags(problem: &Problem, stored: &Keys, verdict: Verdict) -> Keys {
    let mut keys = stored_settings(problem);
    keys.retain(|(key, value)| {
        let old = stored.iter().find(|old| old.0 == *key).map(|old| &old.1);
        let is_looser = value.as_float() > old.and_then(|old| old.as_float());
        old != Some(value)
            && match *key {
                // A package's limit may have been inferred since.
                "time_limit" if problem.conventions.is_read_only => false,
                "time_limit" => is_looser || verdict == Verdict::TimeLimitExceeded,
                "memory_limit" => is_looser || verdict == Verdict::MemoryLimitExceeded,
                "output_limit" => is_looser || verdict == Verdict::OutputLimitExceeded,
                "sanitize" => verdict == Verdict::RuntimeError,
                _ => true,
            }
    });
    keys
}

/// Whether `judge run` on the problem finds the tests in that folder.
fn is_searched(problem: &Problem, folder: &Path) -> bool {
    let searched = match &problem.folder {
        Some(own) => own.clone(),
        None if problem.conventions.is_read_only => tumble_formats::saved_folder(problem),
        None => tumble_formats::testcases_folder(problem),
    };
    let places = searched.canonicalize().ok().zip(folder.canonicalize().ok());
    places.is_some_and(|(searched, folder)| folder.starts_with(searched))
}
