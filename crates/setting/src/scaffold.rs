//! Makes the folder of a new problem.

use std::fs;
use std::path::Path;

use tumble_base::error::{Context, Error, Result};
use tumble_base::text::escape_path;

macro_rules! template {
    ($($file:literal),*) => {
        [$(($file, include_str!(concat!("../template/", $file)))),*]
    };
}

const TEMPLATE: [(&str, &str); 7] = template![
    "problem.toml",
    "statement.md",
    "samples/1.in",
    "samples/1.ans",
    "submissions/accepted/kadane.c",
    "submissions/wrong_answer/overflow.c",
    "submissions/time_limit_exceeded/quadratic.c"
];

/// Creates a small working problem, which the setter then edits.
pub fn from_template(folder: &Path) -> Result<()> {
    let name = folder
        .file_name()
        .unwrap_or(folder.as_os_str())
        .to_string_lossy();
    let name = toml::Value::from(&*name).to_string();
    create(
        folder,
        TEMPLATE.map(|(file, text)| (file.into(), text.replace("\"NAME\"", &name))),
    )
}

/// Creates the folder atomically. It fails if the path exists and is not an empty folder.
pub fn create(
    folder: &Path,
    files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>,
) -> Result<()> {
    let shown = escape_path(folder);
    if folder
        .read_dir()
        .map_or(folder.exists(), |mut entries| entries.next().is_some())
    {
        return Err(Error::Usage(format!(
            "{shown} exists already; choose another name"
        )));
    }
    let write = || {
        let parent = Path::new(".").join(folder.parent().unwrap_or(folder));
        fs::create_dir_all(&parent)?;
        let draft = tempfile::Builder::new()
            .prefix(".new-")
            .tempdir_in(parent)?;
        for (name, text) in files {
            let path = draft.path().join("problem").join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, text)?;
        }
        fs::rename(draft.path().join("problem"), folder)
    };
    write().or_usage(|| format!("cannot make {shown}"))
}
