//! Makes the folder of a new problem.

use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::escape_path;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/template");

#[derive(Clone, Copy)]
pub enum Template {
    Plain,
    Checker,
    Interactive,
}

/// Creates a small working problem, which the setter then edits.
pub fn from_template(folder: &Path, template: Template) -> Result<()> {
    let name = folder
        .file_name()
        .unwrap_or(folder.as_os_str())
        .to_string_lossy();
    let name = toml::Value::from(&*name).to_string();
    let root = match template {
        Template::Plain => "plain",
        Template::Checker => "checker",
        Template::Interactive => "interactive",
    };
    let (mut folders, mut files) = (Vec::from_iter(TEMPLATES.get_dir(root)), Vec::new());
    while let Some(inner) = folders.pop() {
        folders.extend(inner.dirs());
        files.extend(inner.files().map(|file| {
            let path = file.path().strip_prefix(root).unwrap_or(file.path());
            let text = file.contents_utf8().unwrap_or_default();
            (
                path.to_string_lossy().into(),
                text.replace("\"NAME\"", &name),
            )
        }));
    }
    create(folder, files)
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
