//! `judge manual`

use roff::{Roff, roman};
use tumble_base::error::Result;

use super::status::Status;
use crate::report::{self, json};

pub fn run(cli: clap::Command, as_json: bool) -> Result<Status> {
    let page = render(cli);
    match as_json {
        true => json::print(serde_json::json!({ "page": page }))?,
        false => report::print_data(page.as_bytes())?,
    }
    Ok(Status::Passed)
}

/// One page holds every command, so that there is one file to install.
fn render(cli: clap::Command) -> String {
    let mut cli = cli.disable_help_subcommand(true).term_width(72);
    cli.build();
    let (mut text, version) = (Roff::new(), concat!("Tumble ", env!("CARGO_PKG_VERSION")));
    text.control("TH", ["JUDGE", "1", "\"\"", version])
        .control("SH", ["NAME"]);
    text.text([roman("judge - a local judge for competitive programming")]);
    let commands = cli.get_subcommands().map(|command| {
        (
            format!("JUDGE {}", command.get_name().to_uppercase()),
            command,
        )
    });
    for (title, command) in [("DESCRIPTION".into(), &cli)].into_iter().chain(commands) {
        text.control("SH", [&*title]).control("nf", []);
        for line in command.clone().render_help().to_string().lines() {
            text.text([roman(line)]);
        }
        text.control("fi", []);
    }
    text.render()
}
