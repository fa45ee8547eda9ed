//! Copies a setter's programs into a package, with scripts that build and start them.

use std::path::{Path, PathBuf};

use tumble_base::blob::Data;
use tumble_base::error::{Error, Result};
use tumble_base::text::portable_name;
use tumble_base::units::MIB;
use tumble_engine::problem::Helper;
use tumble_engine::program::Standalone;

use crate::package::Package;

/// Quotes a word for a POSIX shell.
pub fn word(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', ""))
        .unwrap_or_default()
        .into()
}

pub fn words(all: &[String]) -> String {
    all.iter().map(|one| format!(" {}", word(one))).collect()
}

/// Writes the arms of a shell `case` that sets the arguments for each group.
pub fn arguments_by_group<'a>(
    groups: impl Iterator<Item = (&'a str, &'a [String])>,
    otherwise: &[String],
) -> String {
    let arms = groups.filter(|group| group.1 != otherwise);
    let arms = arms.map(|(name, own)| format!("    {name}) set --{} ;;\n", words(own)));
    match String::from_iter(arms) {
        arms if arms.is_empty() => format!("set --{}", words(otherwise)),
        arms => format!(
            "case $group in\n{arms}    *) set --{} ;;\nesac",
            words(otherwise)
        ),
    }
}

/// A folder with the scripts `build` and `run`. It has no subfolders, since DOMjudge drops those.
pub struct Scripted<'a, 'p> {
    package: &'a Package<'p>,
    folder: String,
    build: String,
}

impl<'a, 'p> Scripted<'a, 'p> {
    pub fn new(package: &'a Package<'p>, folder: String) -> Self {
        Self {
            package,
            folder,
            build: "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n".into(),
        }
    }

    /// Adds a program, and returns the shell's words that start it. They need `$here` to be the folder.
    pub fn add(&mut self, role: &str, helper: &Helper) -> Result<String> {
        let Some(program) = self.package.runner.sources_of(helper)? else {
            return self.add_script(role, helper);
        };
        self.build += &format!("\nmkdir -p {role}\n");
        for (number, (name, text)) in (1..).zip(&program.files) {
            let shown = name.to_string_lossy();
            let stored = match portable_name(&shown) {
                same if same == shown => format!("{role}-{same}"),
                other => format!("{role}-{number}-{other}"),
            };
            self.package
                .write(&format!("{}/{stored}", self.folder), text.clone())?;
            let path = Path::new(role).join(name);
            if let Some(inner) = path.parent().filter(|inner| *inner != Path::new(role)) {
                self.build += &format!("mkdir -p {}\n", word(&inner.to_string_lossy()));
            }
            self.build += &format!("cp {stored} {}\n", word(&path.to_string_lossy()));
        }
        let (compile, start) = self.commands(role, helper, &program)?;
        self.build
            .extend(compile.map(|compile| format!("(cd {role} && {compile})\n")));
        Ok(start + &words(&helper.arguments))
    }

    fn add_script(&mut self, role: &str, helper: &Helper) -> Result<String> {
        let text = Data::File(helper.program.clone()).read_clean(MIB).ok();
        let text = text.filter(|text| text.starts_with(b"#!")).ok_or_else(|| {
            Error::Usage(format!("the {role} `{helper}` is a command or an executable, which another judge cannot build; name its source file instead"))
        })?;
        let interpreter = String::from_utf8_lossy(&text[2..])
            .lines()
            .next()
            .unwrap_or_default()
            .trim()
            .to_owned();
        if interpreter != "/bin/sh" {
            self.needs(helper, &tumble_base::text::escape(interpreter));
        }
        self.package
            .write(&format!("{}/{role}", self.folder), text)?;
        self.build += &format!("chmod +x {role}\n");
        Ok(format!("\"$here\"/{role}{}", words(&helper.arguments)))
    }

    fn needs(&self, helper: &Helper, tool: &str) {
        let name = helper.name();
        self.package.lacks(format!("a way to run {name} everywhere: it needs {tool}, and a judge promises only C, C++ and Python 3"));
    }

    /// Returns the commands that compile the program in its folder, and that start it.
    fn commands(
        &self,
        role: &str,
        helper: &Helper,
        program: &Standalone,
    ) -> Result<(Option<String>, String)> {
        let (language, within) = (&program.language, |name: &str| {
            format!("\"$here\"/{role}/{}", word(name))
        });
        let name = |file: &PathBuf| file.to_string_lossy().into_owned();
        let sources = words(&Vec::from_iter(
            program
                .files
                .keys()
                .filter(|file| language.is_source(file))
                .map(name),
        ));
        let main = program.main.as_ref().map(name).unwrap_or_default();
        let standard = language
            .optional_flags
            .iter()
            .find(|flag| flag.starts_with("-std="));
        let standard = words(standard.map_or(&[], std::slice::from_ref));
        let code = language.package_code();
        if !["c", "cpp", "python3"].contains(&code) {
            self.needs(helper, &language.title);
        }
        Ok(match code {
            "c" => (
                Some(format!("cc -O2{standard} -o program{sources} -lm")),
                within("program"),
            ),
            "cpp" => (
                Some(format!("c++ -O2{standard} -o program{sources}")),
                within("program"),
            ),
            "rust" => (
                Some(format!(
                    "rustc --edition=2021 -O -o program {}",
                    word(&main)
                )),
                within("program"),
            ),
            "go" => (
                Some(format!("go build -o program{sources}")),
                within("program"),
            ),
            "pascal" => (
                Some(format!("fpc -O2 -oprogram {}", word(&main))),
                within("program"),
            ),
            "java" => {
                let class = word(program.class.as_deref().unwrap_or("Main"));
                (
                    Some(format!("javac -encoding UTF-8 -d .{sources}")),
                    format!("java -Xss64m -cp \"$here\"/{role} {class}"),
                )
            }
            "python3" | "python2" => (None, format!("{code} -B {}", within(&main))),
            "javascript" => (None, format!("node {}", within(&main))),
            "ruby" => (None, format!("ruby {}", within(&main))),
            _ => {
                return Err(Error::Usage(format!(
                    "the {role} {} is in {}, which `export` cannot write a build script for; use C, C++ or Python",
                    helper.name(),
                    language.title
                )));
            }
        })
    }

    pub fn compile(&mut self, command: &str) {
        self.build += &format!("{command}\n");
    }

    pub fn finish(self, run: String) -> Result<()> {
        self.package
            .write_script(&format!("{}/build", self.folder), self.build)?;
        self.package
            .write_script(&format!("{}/run", self.folder), run)
    }
}
