//! `judge new`

use std::path::PathBuf;

use serde_json::json;
use tumble_base::blob::Data;
use tumble_base::error::{Context, Result};
use tumble_base::text::{escape, escape_path, shell_word};
use tumble_base::units::{MIB, count};
use tumble_setting::scaffold::{self, Template};

use super::status::Status;
use super::{environment, interrupt};
use crate::companion;
use crate::report::terminal::Progress;
use crate::report::{self, json};

/// Start a problem folder, from a small working example or from your browser
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new subarray      make a problem that passes `judge verify`
  judge new --listen      then click Competitive Companion on a problem or contest page")]
pub struct Args {
    /// The folder to make
    #[arg(required_unless_present = "listen")]
    name: Option<PathBuf>,
    /// Start from a problem with several right outputs, which a checker program judges
    #[arg(long, conflicts_with_all = ["listen", "interactive"])]
    checker: bool,
    /// Start from an interactive problem
    #[arg(long, conflicts_with = "listen")]
    interactive: bool,
    /// Receive samples and limits from the Competitive Companion browser extension
    #[arg(long)]
    listen: bool,
    /// The port to listen on [default: the first free one that the extension posts to]
    #[arg(long, requires = "listen")]
    port: Option<u16>,
    /// Start each problem's source from this file [default: template.cpp and the like, in ~/.config/tumble]
    #[arg(long, value_name = "FILE", requires = "listen")]
    template: Vec<PathBuf>,
}

/// Returns the name and text of each source that a new problem starts with.
fn first_sources(mut templates: Vec<PathBuf>) -> Result<Vec<(String, Vec<u8>)>> {
    if templates.is_empty() {
        let entries = environment::config_folder()
            .into_iter()
            .flat_map(|folder| folder.read_dir())
            .flatten()
            .flatten();
        let languages = environment::languages()?;
        let is_template = |path: &PathBuf| {
            path.file_stem() == Some("template".as_ref()) && languages.for_file(path).is_some()
        };
        templates = entries
            .map(|entry| entry.path())
            .filter(is_template)
            .collect();
        templates.sort();
    }
    let source = |template: PathBuf| {
        // A public class must have its file's name.
        let stem = if template.extension() == Some("java".as_ref()) {
            "Main"
        } else {
            "main"
        };
        let name = PathBuf::from(stem).with_extension(template.extension().unwrap_or_default());
        Ok((
            name.to_string_lossy().into(),
            Data::File(template).read_whole(MIB)?,
        ))
    };
    templates.into_iter().map(source).collect()
}

pub fn run(args: Args, as_json: bool) -> Result<Status> {
    let mut folders = Vec::new();
    let mut made = |folder: PathBuf, words: String| {
        folders.push(folder.to_string_lossy().into_owned());
        if as_json {
            Ok(())
        } else {
            report::print(&format!("made {}{words}\n", escape_path(folder)))
        }
    };
    match args.name {
        Some(folder) if !args.listen => {
            let template = match (args.checker, args.interactive) {
                (true, _) => Template::Checker,
                (_, true) => Template::Interactive,
                _ => Template::Plain,
            };
            scaffold::from_template(&folder, template)?;
            let words = format!(
                "; edit it, and check it with `judge verify -p {}`",
                shell_word(&folder)
            );
            made(folder, words)?;
        }
        name => {
            let sources = first_sources(args.template)?;
            let (listener, progress) = (companion::bind(args.port)?, Progress::start());
            interrupt::catch()?;
            let address = listener.local_addr().or_judge(|| "cannot listen")?;
            progress.note(&format!(
                "listening on {address}; click Competitive Companion in your browser"
            ));
            companion::receive(
                listener,
                (name.as_deref(), &sources),
                &|event| progress.on(event),
                &interrupt::token(),
                |received| {
                    let words = format!(
                        ": {}, {}{}",
                        escape(received.name),
                        count(received.samples, "sample"),
                        String::from_iter(
                            sources
                                .iter()
                                .map(|source| format!(", {}", escape(&source.0)))
                        )
                    );
                    progress.suspend(|| made(received.folder, words))
                },
            )?;
        }
    }
    if as_json {
        json::print(json!({ "folders": folders }))?;
    }
    Ok(Status::Passed)
}
