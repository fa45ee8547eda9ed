//! Finds installed tools, and works out what a sandbox must show for them to run.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tumble_base::error::{Context, Error, Result};
use tumble_base::text::{escape_lines, escape_path};
use tumble_sandbox::View;

use super::language::{Language, Languages, stem};

/// The parts of a tool's installation folder that the sandbox exposes. It never exposes the whole
/// folder, which may be someone's home, or a project with its tests.
const USUAL_PARTS: [&str; 7] = [
    "bin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "pyvenv.cfg",
];
/// The system's own folders are in every view already.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// What to try if a tool is not installed under its usual name.
const OTHER_NAMES: [(&str, &str); 5] = [
    ("checktestdata", "pyctd"),
    ("gcc", "cc"),
    ("g++", "c++"),
    ("pypy3", "pypy"),
    ("node", "nodejs"),
];
/// These wrap a compiler and keep a cache in the user's home, so the search skips them.
const COMPILER_CACHES: [&str; 2] = ["ccache", "sccache"];

/// Finds the real program behind `name`, past any version manager's shim. Links are not resolved,
/// because a virtual environment or `clang++` depends on the path that it is called by.
pub fn find(name: &Path, languages: &Languages) -> Result<Option<PathBuf>> {
    let others = OTHER_NAMES
        .iter()
        .filter(|(usual, _)| name == Path::new(usual));
    let mut names = [name]
        .into_iter()
        .chain(others.map(|(_, other)| Path::new(other)));
    let Some(found) = names.find_map(search_path) else {
        return Ok(None);
    };
    match languages.locate_arguments(name) {
        Some(arguments) if may_be_shim(&found) => locate(&found, arguments).map(Some),
        _ => Ok(Some(found)),
    }
}

fn search_path(name: &Path) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
    let candidates: Vec<PathBuf> = match is_bare(name) {
        true => std::env::split_paths(&path)
            .map(|folder| folder.join(name))
            .collect(),
        false => vec![name.to_owned()],
    };
    let is_cache = |real: PathBuf| COMPILER_CACHES.contains(&stem(&real));
    let usable = |path: &PathBuf| is_executable(path) && !path.canonicalize().is_ok_and(is_cache);
    std::path::absolute(candidates.into_iter().find(usable)?).ok()
}

/// Whether a shell would look for it in PATH.
pub fn is_bare(name: &Path) -> bool {
    !name.as_os_str().as_encoded_bytes().contains(&b'/')
}

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if let Ok(file) = File::open(path) {
        let _ = file.take(256).read_to_end(&mut start);
    }
    start
}

pub fn is_machine_code(path: &Path) -> bool {
    tumble_base::executable::is_machine_code(&first_bytes(path))
}

fn may_be_shim(found: &Path) -> bool {
    let real = found.canonicalize().unwrap_or_default();
    // Some of rustup's shims are hard links, and so have the tool's own name.
    let beside_rustup = stem(found) == "rustc" && found.with_file_name("rustup").exists();
    !is_machine_code(found) || !stem(&real).starts_with(stem(found)) || beside_rustup
}

fn locate(shim: &Path, arguments: &[String]) -> Result<PathBuf> {
    let output = (Command::new(shim)
        .args(arguments)
        .stdin(Stdio::null())
        .output())
    .or_judge(|| format!("cannot run {}", escape_path(shim)))?;
    let said = [output.stdout, output.stderr].concat();
    let text = String::from_utf8_lossy(&said);
    let java_home = (text.lines()).find_map(|line| line.trim().strip_prefix("java.home = "));
    let place = Path::new(java_home.or(text.lines().next()).unwrap_or_default());
    let in_folder = place.join("bin").join(shim.file_name().unwrap_or_default());
    let real = [place, &in_folder]
        .into_iter()
        .find(|p| p.is_absolute() && is_executable(p));
    real.filter(|_| output.status.success())
        .map(Path::to_owned)
        .ok_or_else(|| {
            let (shim, said) = (escape_path(shim), escape_lines(&said));
            Error::Judge(format!(
                "{shim} does not lead to a working program. It says:\n{said}"
            ))
        })
}

/// Returns the tool's name, and its version if it reports one.
pub fn version_of(tool: &Path) -> String {
    let name = escape_path(tool.file_name().unwrap_or_default());
    let said = ["--version", "-version", "version"]
        .into_iter()
        .find_map(|flag| {
            let output = Command::new(tool)
                .arg(flag)
                .current_dir("/")
                .stdin(Stdio::null())
                .output()
                .ok()?;
            let said = escape_lines([output.stdout, output.stderr].concat());
            Some(
                said.lines()
                    .next()
                    .filter(|_| output.status.success())?
                    .to_owned(),
            )
        });
    match said {
        Some(said) if said.to_lowercase().contains(stem(tool)) => said,
        Some(said) => format!("{name} {said}"),
        None => name,
    }
}

/// Makes a tool and the rest of its installation visible in the sandbox.
pub fn expose(view: &mut View, tool: &Path, language: Option<&Language>) {
    view.expose(tool);
    let real = tool.canonicalize().unwrap_or_default();
    let base_python = prefix_of(tool).and_then(base_of_virtual_environment);
    for prefix in [tool, &real]
        .into_iter()
        .chain(base_python.as_deref())
        .filter_map(prefix_of)
    {
        for part in USUAL_PARTS {
            view.expose(&prefix.join(part));
        }
        // A cross-compiler, such as conda's GCC, keeps its headers under its target's name.
        for entry in fs::read_dir(prefix).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().ends_with("-linux-gnu") {
                view.expose(&entry.path());
            }
        }
    }
    if let Some((prefix, language)) = prefix_of(&real).zip(language) {
        for part in &language.toolchain_parts {
            view.expose(&prefix.join(part));
        }
    }
}

fn prefix_of(tool: &Path) -> Option<&Path> {
    let prefix = tool
        .parent()
        .filter(|folder| folder.ends_with("bin"))?
        .parent()?;
    Some(prefix).filter(|prefix| !SYSTEM_PREFIXES.map(Path::new).contains(prefix))
}

fn base_of_virtual_environment(prefix: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(prefix.join("pyvenv.cfg")).ok()?;
    let home = settings
        .lines()
        .find_map(|line| line.strip_prefix("home = "))?;
    Some(Path::new(home.trim()).join("python"))
}

/// Returns a program's whole environment, except for the variables that its language adds.
pub fn environment<'a>(tools: impl IntoIterator<Item = &'a PathBuf>) -> Vec<OsString> {
    let (mut path, mut conda) = (OsString::from("PATH="), None);
    for tool in tools {
        path.extend([tool.parent().unwrap_or(tool).as_os_str(), OsStr::new(":")]);
        conda = conda.or(prefix_of(tool).filter(|prefix| prefix.join("conda-meta").is_dir()));
    }
    path.push(SYSTEM_PATH);
    let mut variables = vec![path, "LANG=C.UTF-8".into(), "ONLINE_JUDGE=1".into()];
    // The leak check of a sanitized program would trace it, which the sandbox forbids.
    variables.push("ASAN_OPTIONS=detect_leaks=0".into());
    // Some of conda's launchers find the rest of their package through this.
    variables.extend(conda.map(|prefix| {
        ["CONDA_PREFIX=".as_ref(), prefix.as_os_str()]
            .into_iter()
            .collect()
    }));
    variables
}
