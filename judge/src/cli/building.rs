//! Flags for how the user's own programs are built.

use std::path::PathBuf;

use tumble_engine::problem::Problem;
use tumble_engine::program::macro_definition;

#[derive(clap::Args)]
#[command(next_help_heading = "Building")]
pub struct BuildFlags {
    /// Look for headers and Python modules in this folder too; may be repeated
    #[arg(short = 'I', long, value_name = "DIR", value_parser = existing_folder)]
    include: Vec<PathBuf>,
    /// Define a macro in C and C++; may be repeated
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", value_parser = macro_definition)]
    define: Vec<String>,
    /// Define LOCAL, and not ONLINE_JUDGE
    #[arg(long)]
    local: bool,
    /// Build C or C++ with the address and undefined-behaviour sanitizers, and show the faulting line
    #[arg(long)]
    pub sanitize: bool,
}

impl BuildFlags {
    pub fn apply(&self, problem: &mut Problem) {
        let own = &mut problem.own;
        own.build.include.splice(..0, self.include.iter().cloned());
        own.build.macros.defined.extend_from_slice(&self.define);
        own.build.macros.is_local |= self.local;
        own.sanitize |= self.sanitize;
    }
}

fn existing_folder(text: &str) -> Result<PathBuf, String> {
    let folder = Some(PathBuf::from(text)).filter(|folder| folder.is_dir());
    folder.ok_or("there is no such folder".into())
}
