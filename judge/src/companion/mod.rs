//! Receives problems from the Competitive Companion browser extension.

mod http;

use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use serde::Deserialize;
use tumble_base::cancel::Cancel;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::{escape, quote};
use tumble_engine::event::{Event, Events};
use tumble_engine::problem::scratch_file_name;
use tumble_formats::SETTINGS_FILE;
use tumble_setting::scaffold;

/// The extension posts to each of these, so any that is free will do.
const USUAL_PORTS: [u16; 7] = [10043, 10045, 27121, 10042, 6174, 4244, 1327];
const INTERRUPT_CHECK: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PostedProblem {
    name: String,
    url: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    tests: Vec<PostedSample>,
    input: Option<PostedStream>,
    output: Option<PostedStream>,
    batch: Option<Batch>,
}

#[derive(Deserialize)]
struct PostedSample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PostedStream {
    file_name: Option<String>,
    /// Some sites give a regular expression in place of a file name.
    pattern: Option<String>,
}

#[derive(Deserialize)]
struct Batch {
    id: String,
    size: usize,
}

pub struct Received {
    pub folder: PathBuf,
    pub name: String,
    pub samples: usize,
}

/// Listens on the loopback address only.
pub fn bind(port: Option<u16>) -> Result<TcpListener> {
    let ports = port.as_ref().map_or(&USUAL_PORTS[..], std::slice::from_ref);
    let addresses: Vec<_> = ports
        .iter()
        .map(|port| (Ipv4Addr::LOCALHOST, *port).into())
        .collect();
    TcpListener::bind(&addresses[..])
        .or_usage(|| "cannot listen; close the editor that has the port, or pass --port")
}

/// Returns once a single problem, or every problem of a contest, has arrived. `name` is the folder
/// for a single problem, or the parent folder for a contest's problems. Each folder also gets `sources`.
pub fn receive(
    listener: TcpListener,
    (name, sources): (Option<&Path>, &[(String, Vec<u8>)]),
    events: Events,
    cancel: &Cancel,
    mut on_received: impl FnMut(Received) -> Result<()>,
) -> Result<()> {
    let (sender, problems) = mpsc::channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            // The extension gives up in half a second, so a slow client must not hold up the next.
            let sender = sender.clone();
            let _ = std::thread::Builder::new().spawn(move || {
                let problem = http::read_post(&mut stream).and_then(|body| {
                    serde_json::from_slice::<PostedProblem>(&body)
                        .map_err(|cause| format!("it is not a problem: {cause}"))
                });
                http::reply(stream, problem.is_ok());
                let _ = sender.send(problem);
            });
        }
    });
    let mut arrived: HashMap<String, usize> = HashMap::new();
    while !cancel.is_requested() {
        let problem = match problems.recv_timeout(INTERRUPT_CHECK) {
            Ok(Ok(problem)) => problem,
            Ok(Err(cause)) => {
                events(Event::Warning(&format!(
                    "ignored a request: {}",
                    escape(cause)
                )));
                continue;
            }
            Err(_) => continue,
        };
        let (id, size) = problem
            .batch
            .as_ref()
            .map_or(("", 1), |batch| (&batch.id, batch.size));
        let count = arrived.entry(id.to_owned()).or_default();
        *count += 1;
        let preferred = match name {
            Some(name) if size <= 1 => name.to_owned(),
            _ => name
                .unwrap_or(Path::new(""))
                .join(folder_name(&problem.name)),
        };
        on_received(save(&problem, free_name(preferred), sources, events)?)?;
        if *count >= size {
            return Ok(());
        }
    }
    Err(Error::Cancelled)
}

/// A title may hold anything, so only its letters and digits are used.
fn folder_name(title: &str) -> String {
    let words = title
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let name: String = words
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase()
        .chars()
        .take(60)
        .collect();
    if name.is_empty() {
        "problem".into()
    } else {
        name
    }
}

fn free_name(preferred: PathBuf) -> PathBuf {
    let numbered = (2..).map(|number| {
        let mut name = preferred.components().as_path().as_os_str().to_owned();
        name.push(format!("-{number}"));
        PathBuf::from(name)
    });
    let mut names = [preferred.clone()].into_iter().chain(numbered);
    names
        .find(|name| name.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// Returns the names of the files that programs read and write. If either name is unusable, it
/// returns neither, so programs use standard input and output.
fn files_of(problem: &PostedProblem, events: Events) -> [Option<String>; 2] {
    let mut names = [None, None];
    for (name, stream) in names.iter_mut().zip([&problem.input, &problem.output]) {
        let Some(PostedStream { file_name, pattern }) = stream else {
            continue;
        };
        let Some(given) = file_name.as_ref().or(pattern.as_ref()) else {
            continue;
        };
        *name = file_name
            .clone()
            .or_else(|| name_matching(given))
            .filter(|name| scratch_file_name(name).is_ok());
        let (title, given) = (quote(&problem.name), quote(given));
        match name {
            None => {
                events(Event::Warning(&format!(
                    "{title} names the file {given}, which cannot be used, so programs are judged on standard input and output"
                )));
                return [None, None];
            }
            Some(name) if file_name.is_none() => events(Event::Warning(&format!(
                "{title} takes any file that matches {given}, and programs get {}; for one that uses standard input and output, delete `reads` and `writes` from {SETTINGS_FILE}",
                quote(name)
            ))),
            Some(_) => {}
        }
    }
    names
}

/// The shortest name that fits a pattern such as `add_.*input[.]txt`.
fn name_matching(pattern: &str) -> Option<String> {
    let name = pattern.trim_start_matches('^').trim_end_matches('$');
    let name = name
        .replace("[.]", "\0")
        .replace("\\.", "\0")
        .replace(".*", "")
        .replace('\0', ".");
    (!name.contains(|c| "\\[](){}*+?|^$".contains(c))).then_some(name)
}

fn save(
    problem: &PostedProblem,
    folder: PathBuf,
    sources: &[(String, Vec<u8>)],
    events: Events,
) -> Result<Received> {
    let [reads, writes] = files_of(problem, events).map(|name| name.map(toml::Value::from));
    let keys: [(&str, Option<toml::Value>); 5] = [
        ("name", Some(problem.name.clone().into())),
        (
            "time_limit",
            problem
                .time_limit
                .filter(|ms| (1.0..1e9).contains(ms))
                .map(|ms| (ms / 1e3).into()),
        ),
        (
            "memory_limit",
            problem
                .memory_limit
                .filter(|mb| (1.0..1e6).contains(mb))
                .map(|mb| (mb as i64).into()),
        ),
        ("reads", reads),
        ("writes", writes),
    ];
    let statement = format!(
        "# {}\n\n{}\n",
        problem.name,
        problem.url.as_deref().unwrap_or_default()
    );
    let mut files = vec![
        (SETTINGS_FILE.into(), tumble_base::toml_file::lines(keys)),
        ("statement.md".into(), statement),
    ];
    let mut samples = &problem.tests[..];
    if problem.interactive == Some(true) {
        samples = &[];
        let name = quote(&problem.name);
        events(Event::Warning(&format!(
            "{name} is interactive, so its samples cannot be used as tests and are left out"
        )));
    }
    for (number, sample) in (1..).zip(samples) {
        files.push((format!("samples/{number}.in"), sample.input.clone()));
        files.push((format!("samples/{number}.ans"), sample.output.clone()));
    }
    let files = files
        .into_iter()
        .map(|(name, text)| (name, text.into_bytes()));
    scaffold::create(&folder, files.chain(sources.iter().cloned()))?;
    Ok(Received {
        folder,
        name: problem.name.clone(),
        samples: samples.len(),
    })
}
