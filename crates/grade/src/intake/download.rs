//! Reads the top level of a download, to find the senders and the files of each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tumble_base::archive::{self, UnpackLimits, Unpacked};
use tumble_base::cache::Cache;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::{self, escape_path};

use super::choosing::ProgramChooser;
use super::contestant::Upload;
use super::files::{
    assumed_for_names, extension, is_archive, is_junk, is_other_archive, name_of, source_name, stem,
};
use super::labels::{self, CourseSystem};
use super::listing::listed;
use super::people::RosterIndex;
use super::problem_names::MatchQuality;
use super::rooms::{self, ContainerKind};
use super::spelling::fold;
use crate::database::DATABASE_FILE;

const MOST_WRAPPERS: usize = 8;
/// Up to this many loose source files may all belong to one contestant.
const FEW_FILES: usize = 3;
/// Teachers and tools leave files with these extensions among the submissions.
const STRAY_EXTENSIONS: &str = "txt md csv tsv xls xlsx ods html htm json xml toml yaml yml ini \
    log in ans out h hpp o class pyc bak swp tmp sqlite db sh bat";
const STRAY_NAMES: [&str; 6] = [
    "readme",
    "statement",
    "instructions",
    "roster",
    "notes",
    "grades",
];

#[derive(Default)]
pub(crate) struct Sender {
    pub name: String,
    /// This is the course system that named their files, and `id` is their id in that system.
    pub system: Option<CourseSystem>,
    pub id: Option<String>,
    pub is_late: bool,
    pub notes: Vec<String>,
    pub uploads: Vec<Upload>,
}

#[derive(Default)]
pub(crate) struct Download {
    pub senders: Vec<Sender>,
    pub warnings: Vec<String>,
    pub unpacked: Vec<Unpacked>,
}

struct Entry {
    path: PathBuf,
    name: String,
    /// This is its parent folder, as messages show it.
    place: String,
    kind: EntryKind,
    note: Option<String>,
    /// If its name is not UTF-8, this is the encoding that was assumed.
    assumed: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryKind {
    Folder,
    Archive,
    Source,
    /// This is a file such as a PDF, which someone may have submitted by mistake.
    Other,
    Stray,
}

pub(crate) fn find(
    path: &Path,
    others: &[&Path],
    chooser: &ProgramChooser,
    people: &RosterIndex,
    cache: &Cache,
) -> Result<Download> {
    let others: Vec<PathBuf> = others.iter().flat_map(|path| path.canonicalize()).collect();
    let mut download = Download::default();
    let mut place = path.to_string_lossy().trim_end_matches('/').to_owned();
    let shown = escape_path(path);
    let status = path
        .metadata()
        .or_usage(|| format!("cannot open {shown}"))?;
    let mut entries = if status.is_dir() {
        list(path, &place, &others, chooser)?
    } else if archive::is_zip(path) || is_archive(&place) {
        download.unpacked.push(unpack(path, cache)?);
        list(&download.unpacked[0].root, &place, &others, chooser)?
    } else {
        return Err(Error::Usage(format!(
            "{shown} is neither a folder nor a zip; give the folder that holds everyone's work, \
             or add --single for one person's"
        )));
    };
    for _ in 0..MOST_WRAPPERS {
        let Some(only) = only_container(&entries) else {
            break;
        };
        let unpacked = (only.kind == EntryKind::Archive).then(|| unpack(&only.path, cache));
        let unpacked = unpacked.transpose()?;
        let root = unpacked.as_ref().map_or(&only.path, |zip| &zip.root);
        let inner = list(root, &only.shown(), &others, chooser)?;
        // A wrapper folder usually comes from zipping a folder, or from unzipping on Windows.
        let is_likely =
            !download.unpacked.is_empty() || unpacked.is_some() || place.ends_with(&only.name);
        if is_one_persons(&inner, is_likely, chooser) {
            break;
        }
        download.unpacked.extend(unpacked);
        place = only.shown();
        entries = inner;
    }
    for _ in 0..MOST_WRAPPERS {
        let before = download.warnings.len();
        entries = download.open_rooms(entries, &others, chooser, people, cache)?;
        if download.warnings.len() == before {
            break;
        }
    }
    let zips = (download.unpacked.iter()).flat_map(|zip| zip.assumed_encoding.as_deref());
    let assumed: BTreeSet<&str> = zips.chain(entries.iter().flat_map(|e| e.assumed)).collect();
    let place = path.to_string_lossy();
    let warnings = assumed
        .iter()
        .map(|encoding| assumed_for_names(&place, encoding));
    download.warnings.extend(warnings);
    download.group_by_submitter(entries, chooser);
    Ok(download)
}

/// Takes everything at `path` as one person's work.
pub(crate) fn one_sender(
    path: &Path,
    others: &[&Path],
    chooser: &ProgramChooser,
) -> Result<Sender> {
    let real = (path.canonicalize()).or_usage(|| format!("cannot open {}", escape_path(path)))?;
    let others: Vec<PathBuf> = others.iter().flat_map(|path| path.canonicalize()).collect();
    let (name, shown) = (
        name_of(real.file_name().unwrap_or_default()),
        path.to_string_lossy(),
    );
    let upload = |path, shown, own_name| Upload {
        path,
        shown,
        own_name,
        is_from_canvas: false,
    };
    let uploads = match real.is_dir() {
        true => {
            let entries = list(&real, shown.trim_end_matches('/'), &others, chooser)?.into_iter();
            let wanted = entries.filter(|entry| super::files::is_wanted(&entry.name));
            // The folder's own name may be the only sign of which problem it is for.
            let folder = if chooser.names_a_problem(&name) {
                format!("{name}/")
            } else {
                String::new()
            };
            wanted
                .map(|entry| {
                    upload(
                        entry.path.clone(),
                        entry.shown(),
                        format!("{folder}{}", entry.name),
                    )
                })
                .collect()
        }
        false => vec![upload(real.clone(), shown.into(), name.clone())],
    };
    Ok(Sender {
        name: if real.is_dir() { &name } else { stem(&name) }.into(),
        uploads,
        ..Sender::default()
    })
}

/// Unpacks without keeping symbolic links, so that one contestant's link cannot make the whole
/// download fail.
fn unpack(zip: &Path, cache: &Cache) -> Result<Unpacked> {
    let limits = UnpackLimits {
        keeps_links: false,
        ..UnpackLimits::WIDEST
    };
    archive::unpack_within(zip, &escape_path(zip), limits, cache)
}

fn list(
    folder: &Path,
    place: &str,
    others: &[PathBuf],
    chooser: &ProgramChooser,
) -> Result<Vec<Entry>> {
    let cannot_list = || format!("cannot list {}", escape_path(folder));
    let mut entries = Vec::new();
    let names = std::fs::read_dir(folder).or_usage(cannot_list)?;
    let names: std::io::Result<Vec<_>> = names.map(|entry| Ok(entry?.file_name())).collect();
    let mut names = names.or_usage(cannot_list)?;
    names.sort();
    // The encoding is guessed from all names together, because one name is too short.
    let legacy = names.iter().filter(|name| name.to_str().is_none());
    let legacy: Vec<&[u8]> = legacy.map(|name| name.as_encoded_bytes()).collect();
    let encoding = text::guess_encoding(&legacy.join(&b'\n'));
    for raw in &names {
        let path = folder.join(raw);
        let decode = || encoding.decode(raw.as_encoded_bytes()).0.into_owned();
        let name = raw.to_str().map_or_else(decode, str::to_owned);
        let assumed = raw.to_str().is_none().then(|| encoding.name());
        let is_other = path.canonicalize().is_ok_and(|real| others.contains(&real));
        if !is_junk(&name) && !is_other && !holds_only_results(&path, chooser) {
            let kind = kind_of(&path, &name, chooser);
            entries.push(Entry {
                path,
                name,
                place: place.to_owned(),
                kind,
                note: None,
                assumed,
            });
        }
    }
    Ok(entries)
}

/// Recognises an earlier grading's output folder. The folder of a contestant who has graded their
/// own work does not count.
fn holds_only_results(folder: &Path, chooser: &ProgramChooser) -> bool {
    let is_work = |entry: std::fs::DirEntry| {
        let name = name_of(&entry.file_name());
        !["copies", "details", "feedback", "upload"].contains(&&name[..])
            && matches!(
                kind_of(&entry.path(), &name, chooser),
                EntryKind::Folder | EntryKind::Archive | EntryKind::Source
            )
    };
    folder.join(DATABASE_FILE).exists()
        && !folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .any(is_work)
}

fn kind_of(path: &Path, name: &str, chooser: &ProgramChooser) -> EntryKind {
    let extension = extension(name);
    let is_stray = extension.is_empty()
        || name.ends_with('~')
        || STRAY_EXTENSIONS.split(' ').any(|stray| stray == extension)
        || STRAY_NAMES.contains(&&fold(stem(name))[..])
        || chooser.names_a_problem(stem(name));
    let is_disguised = source_name(name).is_some_and(|name| chooser.is_source(&name));
    match () {
        // A link gets a row, which says that the link was not followed.
        _ if path.is_symlink() && (path.is_dir() || is_archive(name)) => EntryKind::Source,
        _ if path.is_dir() => EntryKind::Folder,
        _ if is_archive(name) => EntryKind::Archive,
        _ if chooser.is_source(name) || is_disguised => EntryKind::Source,
        _ if is_stray => EntryKind::Stray,
        _ => EntryKind::Other,
    }
}

impl Entry {
    fn shown(&self) -> String {
        format!("{}/{}", self.place, self.name)
    }
}

fn label(entry: &Entry) -> Option<labels::Label<'_>> {
    labels::parse(&entry.name, entry.kind == EntryKind::Folder)
}

/// Returns the only folder or zip, if there is one that may wrap the whole class.
fn only_container(entries: &[Entry]) -> Option<&Entry> {
    let is_work = |entry: &&Entry| !matches!(entry.kind, EntryKind::Stray | EntryKind::Other);
    let mut work = entries.iter().filter(is_work);
    let only = work.next().filter(|_| work.next().is_none())?;
    let is_labelled = entries.iter().any(|entry| label(entry).is_some());
    (only.kind != EntryKind::Source && !is_labelled).then_some(only)
}

/// Returns whether these entries are one contestant's files rather than a whole class.
fn is_one_persons(entries: &[Entry], is_wrapper_likely: bool, chooser: &ProgramChooser) -> bool {
    if entries.iter().any(|entry| label(entry).is_some()) {
        return false;
    }
    let count = |kind| entries.iter().filter(|entry| entry.kind == kind).count();
    // Teachers often put their own `solution` among the submissions, so in a long list such a name
    // proves nothing.
    let is_crowd = is_wrapper_likely
        && count(EntryKind::Folder) + count(EntryKind::Archive) + count(EntryKind::Source) > 2;
    let is_telling = |entry: &Entry| {
        let name = match entry.kind {
            EntryKind::Folder => &entry.name,
            EntryKind::Source | EntryKind::Archive => stem(&entry.name),
            EntryKind::Other | EntryKind::Stray => return false,
        };
        chooser.names_a_problem(name)
            || !is_crowd && matches!(&fold(name)[..], "main" | "src" | "solution")
    };
    let containers = count(EntryKind::Folder) + count(EntryKind::Archive);
    let files_make_a_class = count(EntryKind::Source)
        > if is_wrapper_likely { 1 } else { FEW_FILES }
        && (chooser.matchers.len() == 1
            || entries.iter().any(|e| owner(e, chooser) != stem(&e.name)));
    match containers {
        0 => entries.iter().any(is_telling) || !files_make_a_class,
        // A contestant's folder never has a problem's name, but a stray file may.
        _ => (entries.iter())
            .any(|e| is_telling(e) && (e.kind != EntryKind::Source || containers == 1)),
    }
}

/// Returns the contestant's name for an entry without a label. With several problems, a file's name
/// also contains the problem's, which is removed.
fn owner<'a>(entry: &'a Entry, chooser: &ProgramChooser) -> &'a str {
    chooser.without_problem(match entry.kind {
        EntryKind::Folder => return &entry.name,
        EntryKind::Source
            if extension(&entry.name) == "txt" && chooser.is_source(stem(&entry.name)) =>
        {
            stem(stem(&entry.name))
        }
        _ => stem(&entry.name),
    })
}

/// Detects names such as `lab_3_20231001_x.py` that only look like Canvas labels. Reading them as
/// labels would merge the whole class into one contestant.
fn merely_look_labelled(entries: &[Entry], chooser: &ProgramChooser) -> bool {
    let sources = entries
        .iter()
        .filter(|entry| entry.kind == EntryKind::Source)
        .count();
    let owners: Vec<_> = entries
        .iter()
        .filter_map(label)
        .map(|label| (label.name, label.id))
        .collect();
    let is_moodle = entries
        .iter()
        .any(|entry| entry.name.contains("_assignsubmission_"));
    // The files may really be one person's program and its helpers.
    let matches = (entries.iter().filter_map(label))
        .filter(|label| chooser.is_source(label.file))
        .flat_map(|label| chooser.best_matches(label.file));
    let (named, partly): (Vec<_>, Vec<_>) =
        matches.partition(|found| found.1.quality >= MatchQuality::Numbered);
    let is_one_submission =
        partly.is_empty() && (1..=chooser.matchers.len()).contains(&named.len());
    !is_moodle
        && !is_one_submission
        && sources > chooser.matchers.len()
        && owners.len() > 1
        && owners.iter().all(|owner| *owner == owners[0])
}

impl Download {
    /// Replaces each folder or zip that holds several contestants with its entries, and adds a
    /// warning.
    fn open_rooms(
        &mut self,
        entries: Vec<Entry>,
        others: &[PathBuf],
        chooser: &ProgramChooser,
        people: &RosterIndex,
        cache: &Cache,
    ) -> Result<Vec<Entry>> {
        let (containers, mut entries): (Vec<Entry>, Vec<Entry>) = (entries.into_iter())
            .partition(|entry| matches!(entry.kind, EntryKind::Folder | EntryKind::Archive));
        let described = containers.iter().map(|entry| rooms::Container {
            path: &entry.path,
            name: owner(entry, chooser),
            is_labelled: label(entry).is_some(),
        });
        let kinds = rooms::classify(&described.collect::<Vec<_>>(), chooser, people);
        let mut opened = Vec::new();
        for (mut entry, kind) in containers.into_iter().zip(kinds) {
            entry.note = match kind {
                ContainerKind::OneContestant => None,
                ContainerKind::PossibleRoom(names) => Some(format!(
                    "may hold the work of several contestants ({}); if so, move them up a level",
                    listed(names)
                )),
                ContainerKind::Room => {
                    let inner = self.open(&entry, others, chooser, cache);
                    match inner {
                        // Its row will say what is wrong with it.
                        Err(Error::Usage(_)) => None,
                        inner => {
                            entries.extend(inner?);
                            opened.push(entry.name);
                            continue;
                        }
                    }
                }
            };
            entries.push(entry);
        }
        if !opened.is_empty() {
            self.warnings.push(format!(
                "the contestants seem to be one level down in {}, so each entry there gets its own row",
                listed(BTreeSet::from_iter(opened))
            ));
        }
        entries.sort_by_cached_key(Entry::shown);
        Ok(entries)
    }

    fn open(
        &mut self,
        room: &Entry,
        others: &[PathBuf],
        chooser: &ProgramChooser,
        cache: &Cache,
    ) -> Result<Vec<Entry>> {
        let unpacked = (room.kind == EntryKind::Archive).then(|| unpack(&room.path, cache));
        let unpacked = unpacked.transpose()?;
        let root = unpacked.as_ref().map_or(&room.path, |zip| &zip.root);
        let entries = list(root, &room.shown(), others, chooser)?;
        self.unpacked.extend(unpacked);
        match only_container(&entries) {
            Some(wrapper)
                if wrapper.kind == EntryKind::Folder && wrapper.name == owner(room, chooser) =>
            {
                list(&wrapper.path, &wrapper.shown(), others, chooser)
            }
            _ => Ok(entries),
        }
    }

    fn group_by_submitter(&mut self, entries: Vec<Entry>, chooser: &ProgramChooser) {
        let has_labels = !merely_look_labelled(&entries, chooser);
        let label = |entry| label(entry).filter(|_| has_labels);
        let is_file_each = (entries.iter()).any(|entry| {
            matches!(entry.kind, EntryKind::Source | EntryKind::Archive) && label(entry).is_none()
        });
        let (mut senders, mut strays) = (BTreeMap::new(), Vec::new());
        for entry in &entries {
            let mut sender = Sender {
                name: owner(entry, chooser).to_owned(),
                ..Sender::default()
            };
            let own_name = match (label(entry), entry.kind) {
                (Some(label), _) => {
                    sender.name = label.name;
                    (sender.system, sender.id) = (Some(label.system), label.id.map(Into::into));
                    sender.is_late = label.is_late;
                    label.file
                }
                (_, EntryKind::Folder) => "",
                (_, EntryKind::Archive) if sender.name == stem(&entry.name) => "",
                (_, EntryKind::Archive | EntryKind::Source) => &entry.name,
                (_, EntryKind::Other) if is_file_each || is_other_archive(&entry.name) => {
                    &entry.name
                }
                (_, EntryKind::Other | EntryKind::Stray) => {
                    strays.push(&entry.name);
                    continue;
                }
            };
            // Two entries with the same name in different rooms are different people.
            let room = sender.id.is_none().then_some(&entry.place);
            let key = (sender.name.clone(), sender.id.clone(), room);
            let sender = senders.entry(key).or_insert(sender);
            sender.notes.extend(entry.note.clone());
            sender.uploads.push(Upload {
                path: entry.path.clone(),
                shown: entry.shown(),
                own_name: own_name.to_owned(),
                is_from_canvas: sender
                    .system
                    .is_some_and(|system| system != CourseSystem::Moodle),
            });
        }
        self.senders = senders.into_values().collect();
        let doubtful = listed((entries.iter().filter(|e| e.note.is_some())).map(|e| &e.name));
        if !doubtful.is_empty() {
            self.warnings.push(format!(
                "each of these got one row, but may hold the work of several contestants: {doubtful}"
            ));
        }
        if !strays.is_empty() {
            let names = listed(strays);
            (self.warnings).push(format!(
                "skipped files that do not look like submissions: {names}"
            ));
        }
        let is_problem = |sender: &&Sender| chooser.names_a_problem(&sender.name);
        if let Some(sender) = self.senders.iter().find(is_problem) {
            self.warnings.push(format!(
                "{} is treated as a contestant, though it is a problem's name; the layout must be \
                 CONTESTANT/PROBLEM, not the other way round",
                listed([&sender.name])
            ));
        }
    }
}
