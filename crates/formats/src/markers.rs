//! The files that mark a folder as a complete problem, and tell which format it has.

use std::path::Path;

pub const SETTINGS_FILE: &str = "problem.toml";
pub const CONTEST_FILE: &str = "contest.toml";
/// `judge export` starts the last line of a folder's settings with this.
pub const EXPORT_MARK: &str = "# Written by `judge export`";
pub const POLYGON_FILE: &str = "problem.xml";
pub const ICPC_FILE: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
/// If a folder has several of these, the first one decides its format.
pub const MARKER_FILES: [&str; 4] = [SETTINGS_FILE, POLYGON_FILE, ICPC_FILE, DOMJUDGE_FILE];

pub fn has_marker_file(folder: &Path) -> bool {
    MARKER_FILES.iter().any(|name| folder.join(name).is_file())
}
