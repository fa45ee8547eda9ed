//! Adds to a C or C++ program the headers that it includes.
//!
//! A compiler sees only copies. A header that does not lie where the copy of its includer would find it
//! gets a place under `.include`, and the directive is changed to name that. So the compiler needs no
//! search path, and a worker builds the same program from the same files.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use tumble_base::blob::Data;
use tumble_base::error::Result;

use super::options::BuildOptions;
use super::scan::{Inclusion, inclusions, without_comments};
use super::sources::{MOST_BYTES, Sources};
use super::toolchain::is_bare;

pub(super) const OUTSIDE: &str = ".include";
const EXTENSIONS: [&str; 15] = [
    "c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc",
    "tpp",
];
#[rustfmt::skip]
const DECLARATION_STARTS: [&str; 20] = [
    "auto", "bool", "char", "class", "const", "constexpr", "double", "enum", "extern", "inline", "int",
    "long", "namespace", "static", "struct", "template", "typedef", "unsigned", "using", "void",
];
/// A header without an extension must have its first code within this many bytes.
const LONGEST_OPENING_COMMENT: usize = 16 << 10;

struct HeaderSearch<'a> {
    sources: &'a mut Sources,
    folders: Vec<PathBuf>,
    /// If this is set, no file outside it is taken.
    boundary: Option<PathBuf>,
    /// The name of each copy, by the real path of its original.
    copies: HashMap<PathBuf, PathBuf>,
    /// The copies whose directives are yet to be followed, each with the path that it was found by.
    pending: Vec<(PathBuf, PathBuf)>,
}

impl Sources {
    /// `files` has the name of each source, and its path on disk. Without `options`, only headers in or
    /// below the first one's folder are taken.
    pub(super) fn add_headers(
        &mut self,
        files: Vec<(PathBuf, PathBuf)>,
        options: Option<&BuildOptions>,
    ) -> Result<()> {
        let Some(program) = files.first().map(|file| file.1.clone()) else {
            return Ok(());
        };
        let own_variable = match self.language.package_code() {
            "c" => "C_INCLUDE_PATH",
            _ => "CPLUS_INCLUDE_PATH",
        };
        let mut folders =
            options.map_or(Vec::new(), |own| own.search_path(&["CPATH", own_variable]));
        // A standard library works only in its own place, where the compiler finds it.
        folders.retain(|folder| {
            !["stdio.h", "cstdio"]
                .iter()
                .any(|name| folder.join(name).is_file())
        });
        let real = |path: &Path| path.canonicalize().unwrap_or_default();
        let mut search = HeaderSearch {
            sources: self,
            folders,
            boundary: options.is_none().then(|| real(&program).with_file_name("")),
            copies: files
                .iter()
                .map(|(name, path)| (real(path), name.clone()))
                .collect(),
            pending: files,
        };
        while let Some((name, path)) = search.pending.pop() {
            search.follow(&name, &path)?;
            search.sources.check_size(&program)?;
        }
        Ok(())
    }
}

impl HeaderSearch<'_> {
    fn follow(&mut self, includer: &Path, path: &Path) -> Result<()> {
        let text = self.sources.files[includer].clone();
        let mut redirected = HashMap::new();
        for inclusion in inclusions(&text) {
            let Some(copy) = self.copy_of(&inclusion, includer, path)? else {
                continue;
            };
            if natural_place(&inclusion, includer).as_ref() != Some(&copy) {
                let up: PathBuf = includer.iter().skip(1).map(|_| "..").collect();
                redirected.insert(&text[inclusion.span], up.join(copy));
            }
        }
        for texts in [&mut self.sources.files, &mut self.sources.as_saved] {
            if let Some(text) = texts.get_mut(includer) {
                *text = redirect(text, &redirected);
            }
        }
        Ok(())
    }

    /// Returns `None` if the header is left for the compiler to find.
    fn copy_of(
        &mut self,
        inclusion: &Inclusion,
        includer: &Path,
        path: &Path,
    ) -> Result<Option<PathBuf>> {
        let beside = [path.to_owned(), path.canonicalize().unwrap_or_default()]
            .map(|path| path.with_file_name(""));
        let beside = beside
            .iter()
            .filter(|_| inclusion.is_quoted || inclusion.name.is_absolute());
        let mut found = None;
        for folder in beside.chain(&self.folders) {
            let candidate = folder.join(&inclusion.name);
            self.sources.origins.push(candidate.clone());
            if candidate.is_file() {
                found = candidate.canonicalize().ok().map(|real| (candidate, real));
                break;
            }
        }
        let Some((found, real)) = found else {
            return Ok(None);
        };
        if let Some(copy) = self.copies.get(&real) {
            return Ok(Some(copy.clone()));
        }
        let is_within = self
            .boundary
            .as_ref()
            .is_none_or(|own| real.starts_with(own));
        if !is_within || !self.is_source(&real) {
            return Ok(None);
        }
        let name = self.free_name(inclusion, includer);
        self.sources.add_reached(
            name.clone(),
            Data::File(real.clone()).read_clean(MOST_BYTES)?,
        );
        if name.starts_with(OUTSIDE) {
            self.sources.shown_names.push((name.clone(), found.clone()));
        }
        self.copies.insert(real, name.clone());
        self.pending.push((name.clone(), found));
        Ok(Some(name))
    }

    /// Tests, answers and the user's other files must stay out of the sandbox.
    fn is_source(&self, real: &Path) -> bool {
        let language = &self.sources.language;
        match real.extension() {
            Some(own) => {
                language.is_source(real)
                    || language.is_header(real)
                    || EXTENSIONS
                        .iter()
                        .any(|known| own.eq_ignore_ascii_case(known))
            }
            None => starts_as_code(real),
        }
    }

    fn free_name(&self, inclusion: &Inclusion, includer: &Path) -> PathBuf {
        let is_plain = |part: &Component| matches!(part, Component::Normal(_));
        let tail: PathBuf = match inclusion.name.is_absolute() {
            true => inclusion.name.file_name().unwrap_or_default().into(),
            false => inclusion.name.components().filter(is_plain).collect(),
        };
        let files = &self.sources.files;
        let is_free = |name: &PathBuf| {
            let next = files.range(name.clone()..).next();
            !name.ancestors().any(|folder| files.contains_key(folder))
                && next.is_none_or(|next| !next.0.starts_with(name))
        };
        let numbered = (2..).map(|number| Path::new(&format!("{OUTSIDE}/{number}")).join(&tail));
        let mut names = (natural_place(inclusion, includer).into_iter())
            .chain([Path::new(OUTSIDE).join(&tail)])
            .chain(numbered);
        names.find(is_free).unwrap_or_default()
    }
}

/// Libraries such as AtCoder's have headers without an extension, but so do some tests.
fn starts_as_code(path: &Path) -> bool {
    let blob = Data::File(path.into()).open(tumble_base::blob::Cleaning::Encoding);
    let start = blob
        .ok()
        .and_then(|blob| blob.read(0, LONGEST_OPENING_COMMENT).ok());
    let code = without_comments(&String::from_utf8_lossy(&start.unwrap_or_default()));
    let word = (code.trim_start().strip_prefix('#')).and_then(|rest| {
        rest.trim_start_matches([' ', '\t'])
            .split([' ', '\t', '<', '"'])
            .next()
    });
    let is_hidden = path
        .file_name()
        .is_some_and(|name| name.as_bytes().starts_with(b"."));
    let is_directive = matches!(
        word,
        Some("include" | "ifndef" | "ifdef" | "if" | "pragma" | "define")
    );
    let first_word = code.trim_start().split([' ', '\t', '\n', '<']).next();
    let is_declaration =
        first_word.is_some_and(|word| DECLARATION_STARTS.contains(&word)) && code.contains(';');
    !is_hidden && (is_directive || is_declaration)
}

/// Where the compiler would look among the copies, if that is within their folder.
pub(super) fn natural_place(inclusion: &Inclusion, includer: &Path) -> Option<PathBuf> {
    let (mut place, mut has_descended) = (includer.with_file_name(""), false);
    for part in inclusion.name.components() {
        match part {
            Component::Normal(name) => {
                has_descended = true;
                place.push(name);
            }
            // A folder that is only passed through has no copy.
            Component::ParentDir if !has_descended && place.pop() => {}
            Component::CurDir => {}
            _ => return None,
        }
    }
    inclusion.is_quoted.then_some(place)
}

/// `names` is keyed by each name as it is written, with its quotes or angle brackets.
pub(super) fn redirect(text: &[u8], names: &HashMap<&[u8], PathBuf>) -> Vec<u8> {
    let (mut changed, mut done) = (Vec::new(), 0);
    for Inclusion { span, .. } in inclusions(text) {
        if let Some(name) = names.get(&text[span.clone()]) {
            changed.extend(
                [
                    &text[done..span.start],
                    b"\"",
                    name.as_os_str().as_bytes(),
                    b"\"",
                ]
                .concat(),
            );
            done = span.end;
        }
    }
    changed.extend(&text[done..]);
    changed
}

/// Looks near a source for a folder that holds a header or module which was not found.
pub(super) fn folder_with(source: &Path, name: &Path) -> Option<PathBuf> {
    let own = source
        .parent()
        .filter(|_| !is_bare(source))
        .unwrap_or(Path::new("."));
    let up = |folder: &Path| match folder.file_name() {
        Some(_) => Some(folder.with_file_name(""))
            .filter(|up| up != OsStr::new(""))
            .unwrap_or(".".into()),
        None => folder.strip_prefix(".").unwrap_or(folder).join(".."),
    };
    let near = [own.to_owned(), up(own), up(&up(own))]
        .into_iter()
        .flat_map(|folder| {
            let entries = folder.read_dir().into_iter().flatten().flatten().take(500);
            let mut inner: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
            inner.sort();
            [folder].into_iter().chain(inner)
        });
    near.into_iter()
        .find(|folder| name.is_relative() && folder.join(name).exists())
}
