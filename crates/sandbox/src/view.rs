//! The part of the file system that a program may read.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// This is not all of `/usr`, as containers keep users' work in `/usr/src` and `/usr/local/src`.
const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/var/lib/ghc",
    "/nix/store",
    "/etc/ssl/openssl.cnf",
];

/// Toolchains need the entries of `/etc` whose names start with one of these.
const SYSTEM_SETTINGS: &[&str] = &[
    "alternatives",
    "crypto-policies",
    "fpc",
    "java",
    "ld-musl",
    "ld.so.cache",
    "localtime",
    "mono",
    "pypy",
    "python",
];

/// The kernel follows at most this many symlinks in one path.
const MAX_LINKS: usize = 40;

static SYSTEM: LazyLock<View> = LazyLock::new(|| {
    let mut view = View {
        paths: BTreeSet::new(),
        links: BTreeMap::new(),
        detours: BTreeSet::new(),
    };
    for path in SYSTEM_PATHS {
        view.expose(Path::new(path));
    }
    for entry in fs::read_dir("/etc").into_iter().flatten().flatten() {
        let name = entry.file_name();
        let needed = |start: &&str| name.as_encoded_bytes().starts_with(start.as_bytes());
        if SYSTEM_SETTINGS.iter().any(needed) {
            view.expose(&entry.path());
        }
    }
    view
});

/// Files and folders that appear read-only at their usual paths. The default holds the system's
/// programs, libraries and headers.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct View {
    /// These contain no symlinks. They are not `PathBuf`s, which serde refuses unless they are
    /// UTF-8.
    paths: BTreeSet<OsString>,
    /// Maps each symlink that was followed to reach those paths to its target.
    links: BTreeMap<OsString, OsString>,
    /// The folders that were entered and then left by `..` on the way to those paths.
    detours: BTreeSet<OsString>,
}

impl Default for View {
    fn default() -> Self {
        SYSTEM.clone()
    }
}

impl View {
    /// Adds an absolute path, if it exists.
    pub fn expose(&mut self, path: &Path) {
        let mut route = Route::default();
        if let Some(real) = resolve(PathBuf::from("/"), path, &mut route) {
            self.paths.insert(real.into());
            self.links.extend(route.links);
            self.detours.extend(route.detours);
        }
    }

    /// Returns the exposed path that contains `real`, which must contain no symlinks.
    pub fn holder_of<'a>(&self, real: &'a Path) -> Option<&'a Path> {
        real.ancestors()
            .find(|path| self.paths.contains(path.as_os_str()))
    }

    /// Returns the exposed paths that are not inside another one.
    pub(super) fn roots(&self) -> impl Iterator<Item = &Path> {
        let paths = self.paths.iter().map(Path::new);
        paths.filter(|path| path.parent().and_then(|up| self.holder_of(up)).is_none())
    }

    /// Returns the folders outside the exposed paths that must exist, even if empty, so that a path
    /// with `..` in it resolves.
    pub(super) fn outer_detours(&self) -> impl Iterator<Item = &Path> {
        let detours = self.detours.iter().map(Path::new);
        detours.filter(|folder| self.holder_of(folder).is_none())
    }

    /// Returns each symlink outside the exposed paths, with its target.
    pub(super) fn outer_links(&self) -> impl Iterator<Item = (&Path, &Path)> {
        let links = self.links.iter();
        links
            .map(|(link, target)| (Path::new(link), Path::new(target)))
            .filter(|(link, _)| self.holder_of(link).is_none())
    }
}

#[derive(Default)]
struct Route {
    links: Vec<(OsString, OsString)>,
    detours: Vec<OsString>,
}

/// Follows `path` from `real` as the kernel would, noting what it passes through.
fn resolve(mut real: PathBuf, path: &Path, route: &mut Route) -> Option<PathBuf> {
    for component in path.components() {
        match component {
            Component::RootDir => real = PathBuf::from("/"),
            Component::ParentDir => {
                route.detours.push(real.clone().into());
                real.pop();
            }
            Component::CurDir | Component::Prefix(_) => {}
            Component::Normal(name) => {
                let next = real.join(name);
                if !fs::symlink_metadata(&next).ok()?.is_symlink() {
                    real = next;
                } else if route.links.len() < MAX_LINKS {
                    let target = fs::read_link(&next).ok()?;
                    route.links.push((next.into(), target.clone().into()));
                    real = resolve(real, &target, route)?;
                } else {
                    return None;
                }
            }
        }
    }
    Some(real)
}
