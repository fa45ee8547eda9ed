//! Adapts C and C++ that was written for Windows, so that it builds here and does the same.
//!
//! No edit moves a line, so a compiler's messages still fit the contestant's own file.

mod printf;

use std::path::{Path, PathBuf};

pub use printf::with_portable_formats;

use super::scan::{self, Piece, is_word_character, words};
use super::sources::Sources;

const TCHAR: &str = include_str!("tchar.h");
/// Headers that only Windows or a Visual Studio project has, with what replaces each.
const HEADERS: [(&str, &str); 7] = [
    ("conio.h", include_str!("conio.h")),
    ("windows.h", include_str!("windows.h")),
    ("tchar.h", TCHAR),
    ("stdafx.h", TCHAR),
    ("pch.h", ""),
    ("targetver.h", ""),
    ("sdkddkver.h", ""),
];
const SECURE: &str = include_str!("secure.h");
const RENAMED_MAIN: &str = "main_";

impl Sources {
    /// Returns `None` if the program needs no change.
    pub fn without_windows_habits(&self) -> Option<Self> {
        let language = &self.language;
        if !["c", "cpp"].contains(&language.package_code()) {
            return None;
        }
        let mut adapted = self.clone();
        for (name, text) in &self.files {
            let Ok(text) = str::from_utf8(text) else {
                continue;
            };
            if language.is_source(name) || language.is_header(name) {
                let text = adapted.replace_headers(name, text);
                let text = with_int_main(&text).unwrap_or(text).into_bytes();
                let portable = with_portable_formats(&text).unwrap_or(text);
                adapted.files.insert(name.clone(), portable);
            }
        }
        (adapted.files != self.files).then_some(adapted)
    }

    /// Points includes at headers that it adds beside the file. The first one also gets the
    /// secure functions, if the file uses any.
    fn replace_headers(&mut self, file: &Path, text: &str) -> String {
        let code = scan::without_comments(text);
        let defined = |text: &str, word: &str| text.contains(&format!("#define {word}"));
        let mut needs_secure = words(&code).any(|word| {
            (word.ends_with("_s") || ["__int64", "_countof"].contains(&word))
                && word.len() > 4
                && defined(SECURE, word)
                && !defined(&code, word)
        });
        let (mut adapted, mut done) = (String::new(), 0);
        for inclusion in scan::inclusions(text.as_bytes()) {
            let was_sent = self
                .files
                .contains_key(&file.with_file_name(&inclusion.name));
            let name = inclusion.name.to_string_lossy().to_lowercase();
            let own = HEADERS.iter().find(|own| own.0 == name && !was_sent);
            let mut header = match own {
                Some((name, text)) => guarded(name, text),
                None if needs_secure => format!("#include {}\n", &text[inclusion.span.clone()]),
                None => continue,
            };
            if std::mem::take(&mut needs_secure) {
                header += &guarded("secure.h", SECURE);
            }
            let name = PathBuf::from(format!("windows_{}.h", self.files.len()));
            adapted += &format!("{}{name:?}", &text[done..inclusion.span.start]);
            done = inclusion.span.end;
            self.files.insert(file.with_file_name(name), header.into());
        }
        adapted + &text[done..]
    }
}

fn guarded(name: &str, text: &str) -> String {
    let guard = format!("TUMBLE_{}", name.replace('.', "_").to_uppercase());
    format!("#ifndef {guard}\n#define {guard}\n{text}#endif\n")
}

/// Renames a `void main`, and adds a `main` that calls it and returns 0. A crash or a call of
/// `exit` still counts.
fn with_int_main(text: &str) -> Option<String> {
    let blanked = |(piece, text): (Piece, &str)| match piece {
        Piece::Code => text.to_owned(),
        _ => " ".repeat(text.len()),
    };
    let code: String = scan::pieces(text).map(blanked).collect();
    let (at, parameters) = code.match_indices("main").find_map(|(at, _)| {
        let before = code[..at].strip_suffix(char::is_whitespace)?.trim_end();
        let is_void = !before.strip_suffix("void")?.ends_with(is_word_character);
        let after = code[at + "main".len()..].trim_start().strip_prefix('(')?;
        let (parameters, body) = after.split_once(')').filter(|_| is_void)?;
        body.trim_start()
            .starts_with('{')
            .then_some((at, parameters))
    })?;
    let names = parameters.split(',').filter_map(|one| words(one).last());
    let names = Vec::from_iter(names.filter(|name| *name != "void")).join(", ");
    Some(format!(
        "{}{RENAMED_MAIN}{}\nint main({parameters}) {{ {RENAMED_MAIN}({names}); return 0; }}\n",
        &text[..at],
        &text[at + "main".len()..]
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]
        #[test]
        fn only_the_definition_of_a_void_main_changes(
            before in prop::collection::vec(prop::sample::select(vec![
                "// void main() {\n", "char *s = \"void main() {骰\";\n", "void domain() {}\n", "avoid main() {}\n", "void main();\n",
            ]), 0..5),
            junk in "(void|main|[ (){\"/骰,])*",
        ) {
            let before = before.concat();
            prop_assert_eq!(with_int_main(&format!("{before}int main() {{}}")), None);
            prop_assert_eq!(
                with_int_main(&format!("{before}void\tmain (int n, char *v[])\n{{}}")).unwrap(),
                format!("{before}void\tmain_ (int n, char *v[])\n{{}}\nint main(int n, char *v[]) {{ main_(n, v); return 0; }}\n")
            );
            prop_assert!(with_int_main(&junk).is_none_or(|text| text.len() > junk.len()));
        }
    }
}
