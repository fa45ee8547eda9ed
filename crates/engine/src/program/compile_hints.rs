//! Likely causes of a compile error, and what to do about them.

use tumble_base::text::{escape, shell_word};

use tumble_compare::Hint;

use super::headers::folder_with;
use super::sources::Sources;

const WINDOWS_HEADERS: [&str; 10] = [
    "conio.h",
    "windows.h",
    "tchar.h",
    "io.h",
    "direct.h",
    "process.h",
    "dos.h",
    "intrin.h",
    "stdafx.h",
    "pch.h",
];
/// Standard headers, and the version of GCC that first had each.
const NEW_HEADERS: [(&str, u32); 9] = [
    ("expected", 12),
    ("format", 13),
    ("stdfloat", 13),
    ("print", 14),
    ("generator", 14),
    ("stdbit.h", 14),
    ("stdckdint.h", 14),
    ("flat_map", 15),
    ("flat_set", 15),
];
/// What compilers say of a feature from a newer standard, and the language that has it.
const NEWER_STANDARDS: [(&[&str], &str, &str); 4] = [
    (&["-std=c++2c", "-std=c++26"], "C++26", "cpp26"),
    (
        &["-std=c++2b", "-std=c++23", "C++23 onwards"],
        "C++23",
        "cpp23",
    ),
    (
        &["-std=c23", "-std=c2x", "before C23", "before C2X"],
        "C23",
        "c23",
    ),
    (
        &["Rust 2024", "edition 2024", "--edition 2024"],
        "Rust's 2024 edition",
        "rust2024",
    ),
];

pub(super) fn hint(said: &[u8], own: Option<&Sources>) -> Option<Hint> {
    let said = String::from_utf8_lossy(said);
    if let Some(header) = missing_header(&said) {
        return Some(for_missing_header(header, own).into());
    }
    let is_needed = |signs: &[&str]| {
        let mut lines = said.lines().filter(|line| !line.contains("warning"));
        lines.any(|line| signs.iter().any(|sign| line.contains(sign)))
    };
    if let Some((_, standard, name)) = NEWER_STANDARDS.iter().find(|one| is_needed(one.0)) {
        return Some(Hint::with_remedies(
            &format!("it seems to need {standard}"),
            &format!("--language {name} compiles it so, if the compiler is new enough"),
            "that is not used here, so do without that feature",
        ));
    }
    let hint = if said.contains("is ambiguous") && said.contains("std::") {
        return Some(Hint::with_remedies(
            "a name clashes with one in std",
            "rename it, or for an old program try --language cpp98",
            "rename it",
        ));
    } else if said.contains("'::main' must return 'int'") || said.contains("‘::main’ must return")
    {
        "write `int main` in place of `void main`"
    } else if said.contains("scanf_s") {
        "only Visual Studio has scanf_s; use scanf, and leave out the sizes of buffers"
    } else if said.contains("relocation truncated to fit") {
        "its global arrays come to over 2 GiB; make them smaller"
    } else if said.contains("unmappable character") || said.contains("codec can't decode") {
        "save the source as UTF-8"
    } else if said.contains("file not found for module") {
        return Some(Hint {
            for_student: Some("a module's file is missing; hand it in beside this one".into()),
            ..Hint::from(
                "to use other Rust files, name this one main.rs and give its folder as the program",
            )
        });
    } else {
        return None;
    };
    Some(hint.into())
}

/// Reads GCC's and Clang's messages.
fn missing_header(said: &str) -> Option<&str> {
    said.lines().find_map(|line| {
        let rest = line.split_once("fatal error: ")?.1;
        let endings = [
            ": No such file or directory",
            ": Permission denied",
            "' file not found",
        ];
        let name = endings
            .iter()
            .find_map(|ending| rest.strip_suffix(ending))?;
        Some(name.trim_start_matches('\''))
    })
}

fn for_missing_header(header: &str, own: Option<&Sources>) -> String {
    let name = escape(header);
    if header.contains('\\') {
        let fixed = escape(header.replace("\\\\", "/").replace('\\', "/"));
        return format!("a backslash in a header's name works only on Windows; write {fixed}");
    } else if WINDOWS_HEADERS.contains(&&*header.to_lowercase()) {
        return format!(
            "{name} exists only on Windows, and judges lack it too; remove it, and the calls that need it, such as getch()"
        );
    } else if let Some((_, version)) = NEW_HEADERS.iter().find(|new| new.0 == header) {
        return format!("<{name}> is newer than this compiler; it needs GCC {version} or later");
    }
    let Some((program, path)) = own.and_then(|own| Some((own, own.own_path.as_ref()?))) else {
        return "a submission may include only the system's headers and those that were sent with it".into();
    };
    let in_settings = "or list that folder under `include` in problem.toml";
    match (folder_with(path, header.as_ref()), header) {
        _ if program.origins.iter().any(|path| path.ends_with(header) && path.is_file()) => format!(
            "{name} does not look like a source file, and the sandbox shows no other kind; give it an extension such as .h or .inc"
        ),
        (Some(folder), _) if !header.starts_with("..") => {
            let folder = shell_word(folder.strip_prefix(".").ok().filter(|rest| rest.iter().count() > 0).unwrap_or(&folder));
            format!("{name} is in {folder}; add -I {folder}, {in_settings}")
        }
        (_, "testlib.h") => "testlib.h does not come with Tumble; download it from github.com/MikeMirzayanov/testlib, and put it beside this source".into(),
        (_, "bits/stdc++.h") => "only GCC has bits/stdc++.h; install GCC and put its g++ first in PATH, or include the standard headers one by one".into(),
        _ if header.starts_with("atcoder/") => format!(
            "this is AtCoder's library; download github.com/atcoder/ac-library, and add -I with its folder, {in_settings}"
        ),
        _ => format!("no {name} was found; check its spelling, add -I with the folder that holds it, {in_settings}"),
    }
}
