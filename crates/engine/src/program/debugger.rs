//! Writes a bash script that builds a program for debugging, and opens it on an input.

use std::io;
use std::path::Path;

use tumble_base::text::shell_word;

use super::compiler::{as_argument, write_sources};
use super::language::Language;
use super::runnable::Runnable;
use super::template::Values;

impl Runnable {
    /// The script expects the folder `src` and the file `input.txt` beside it. Returns `None` if the
    /// language has no debugger.
    pub(crate) fn debugging_script(
        &self,
        memory_bytes: u64,
        reads: Option<&Path>,
        arguments: &[String],
    ) -> Option<String> {
        let sources = self.sources.as_ref()?;
        let (language, macros) = (&sources.language, &sources.macros);
        let debugger = language.debug.as_ref()?;
        let flags = language
            .optional_flags
            .iter()
            .filter(|flag| *flag != "-static");
        let values = (Values::default().with("out", ".").with_all("flags", flags))
            .with_all("sources", sources.compiled().map(as_argument))
            .with_all("main", sources.main.as_deref().map(as_argument))
            .with_all("class", &sources.class);
        let line = |words: &[String], more: &[String]| {
            let words: Vec<String> = words.iter().map(|word| macros.word(word)).collect();
            let mut words = values.expand(&words, memory_bytes);
            words.extend(more.iter().map(Into::into));
            Vec::from_iter(words.iter().map(shell_word)).join(" ")
        };
        let defined = Vec::from_iter(
            macros
                .flags(language)
                .map(|flag| flag.to_string_lossy().into()),
        );
        let attempts = [Some(language.compile.clone()), language.fallback_command()];
        let attempts = attempts.into_iter().flatten().map(|words| {
            line(
                &Language::with_flags(&words, &language.debug_flags),
                &defined,
            )
        });
        let mut lines = vec![
            "#!/usr/bin/env bash\n# This runs the program with no sandbox and no limits.\nset -e".into(),
            r#"kept=$(cd "$(dirname "$0")" && pwd) work=$(mktemp -d)"#.into(),
            r#"trap 'rm -rf "$work"' EXIT; trap : INT; cd "$work""#.into(),
            r#"cp -R "$kept/src/." . && cp "$kept/input.txt" .input"#.into(),
            macros.word("export ONLINE_JUDGE=1 ASAN_OPTIONS=abort_on_error=1:detect_leaks=0 UBSAN_OPTIONS=abort_on_error=1"),
            format!("ulimit -s {} 2>/dev/null || true", memory_bytes / 1024),
        ];
        lines.extend(reads.map(|name| format!("cp .input {}", shell_word(as_argument(name)))));
        lines.push(Vec::from_iter(attempts).join(" ||\n  "));
        let start = if sources.needs_class() {
            "{class}"
        } else {
            "{main}"
        };
        lines.push(format!("start={}", line(&[start.into()], &[])));
        lines.push(format!("set -- {}", line(&[], arguments)));
        lines.push(macros.word(debugger));
        Some(lines.join("\n"))
    }

    /// Returns how many files it wrote.
    pub(crate) fn write_sources(&self, folder: &Path) -> io::Result<usize> {
        let Some(sources) = &self.sources else {
            return Ok(0);
        };
        write_sources(sources, folder).map(|()| sources.files.len())
    }
}
