//! The folder of a package while it is being written.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tumble_base::blob::Blob;
use tumble_base::error::{Context, Result};
use tumble_base::mutex::lock;
use tumble_engine::problem::Problem;
use tumble_engine::runner::ProblemRunner;

use crate::format::Format;

pub struct Package<'a> {
    pub runner: ProblemRunner<'a>,
    pub problem: &'a Problem,
    pub format: Format,
    folder: &'a Path,
    not_exported: Mutex<Vec<String>>,
}

impl<'a> Package<'a> {
    pub fn new(runner: ProblemRunner<'a>, format: Format, folder: &'a Path) -> Self {
        Self {
            runner,
            problem: runner.problem,
            format,
            folder,
            not_exported: Mutex::default(),
        }
    }

    fn create(&self, name: &str, make: impl FnOnce(PathBuf) -> io::Result<()>) -> Result<()> {
        let path = self.folder.join(name);
        let made = fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| make(path));
        made.or_usage(|| format!("cannot write the package's {name}"))
    }

    /// No file may be written twice, since one of the two would be lost.
    pub fn write(&self, name: &str, content: impl Into<Blob>) -> Result<()> {
        self.create(name, |path| {
            content.into().write_to(File::create_new(path)?)
        })
    }

    pub fn write_script(&self, name: &str, text: String) -> Result<()> {
        self.write(name, text)?;
        self.create(name, |path| {
            fs::set_permissions(path, Permissions::from_mode(0o755))
        })
    }

    /// Both names start at the package's folder.
    pub fn link(&self, name: &str, target: &str) -> Result<()> {
        self.create(name, |path| {
            symlink("../".repeat(name.matches('/').count()) + target, path)
        })
    }

    /// Records something that the package cannot express, or lacks.
    pub fn lacks(&self, what: impl Into<String>) {
        let (mut all, what) = (lock(&self.not_exported), what.into());
        if !all.contains(&what) {
            all.push(what);
        }
    }

    pub fn not_exported(&self) -> Vec<String> {
        lock(&self.not_exported).clone()
    }
}
