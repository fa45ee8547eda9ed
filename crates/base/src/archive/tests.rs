use std::collections::HashSet;
use std::io::Cursor;
use std::os::unix::fs::PermissionsExt;
use std::path::Component;

use encoding_rs::{BIG5, EUC_KR, GBK, IBM866, SHIFT_JIS, WINDOWS_1250, WINDOWS_1252};
use proptest::prelude::*;
use zip::write::SimpleFileOptions;

use super::*;

const ROOMY: UnpackLimits = UnpackLimits {
    bytes: 1 << 20,
    files: 100,
    keeps_links: true,
};

/// Content that starts with `-> ` makes a link, and with `#!` an executable.
fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let mode = if content.starts_with("#!") {
            0o755
        } else {
            0o644
        };
        let options = SimpleFileOptions::default().unix_permissions(mode);
        match content.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(*name, target, options).unwrap(),
            None => {
                zip.start_file(*name, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

#[derive(Debug)]
struct Extracted(tempfile::TempDir);

impl Extracted {
    fn path(&self) -> PathBuf {
        self.0.path().join(FILES_IN_ENTRY)
    }
}

/// A zip of one empty file, with these bytes for its name.
fn named(raw: &[u8]) -> Vec<u8> {
    with_field(zipped(&[(&"x".repeat(raw.len()), "")]), [30, 46], raw)
}

fn extracted(bytes: &[u8], limits: UnpackLimits) -> Result<Extracted, String> {
    let (mut file, folder) = (tempfile::tempfile().unwrap(), tempfile::tempdir().unwrap());
    file.write_all(bytes).unwrap();
    match extract(file, limits, folder.path(), &Cancel::default()) {
        Ok(_) => Ok(Extracted(folder)),
        Err(UnpackError::Archive(words)) => Err(words),
        Err(_) => panic!("only the archive can be at fault"),
    }
}

/// Sets a field in every header, given its place in a local header and in the directory.
fn with_field(mut zip: Vec<u8>, places: [usize; 2], value: &[u8]) -> Vec<u8> {
    for (mark, place) in [b"PK\x03\x04", b"PK\x01\x02"].into_iter().zip(places) {
        for start in memchr::memmem::find_iter(&zip.clone(), mark) {
            zip[start + place..][..value.len()].copy_from_slice(value);
        }
    }
    zip
}

#[test]
fn files_links_and_modes_arrive() {
    let zip = zipped(&[
        ("top\\data\\1.in", "one"),
        ("top/run", "#!/bin/sh"),
        ("top/again", "-> data"),
        ("top/deep/2.in", "-> ../again/1.in"),
        ("../../up.txt", "up"),
        ("__MACOSX/top/._run", "litter"),
    ]);
    let folder = extracted(&zip, ROOMY).unwrap();
    let path = |name| folder.path().join(name);
    assert_eq!(fs::read(path("top/deep/2.in")).unwrap(), b"one");
    assert_eq!(fs::read(path("up.txt")).unwrap(), b"up");
    let is_executable = |name| path(name).metadata().unwrap().permissions().mode() & 0o100 != 0;
    assert!(is_executable("top/run") && !is_executable("up.txt"));
    assert!(!path("__MACOSX").exists());
    assert!(extracted(&zipped(&[]), ROOMY).is_ok());
}

#[test]
fn rarer_forms_open() {
    let mut large = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().large_file(true);
    large.start_file("a", options).unwrap();
    large.write_all(b"last").unwrap();
    let zip64 = large.finish().unwrap().into_inner();
    // So short a text is the same in both forms of Deflate.
    let deflate64 = with_field(zipped(&[("a", "last")]), [8, 10], &[9]);
    let same_name_twice = with_field(zipped(&[("a", "first"), ("b", "last")]), [30, 46], b"a");
    for zip in [zip64, deflate64, same_name_twice] {
        let folder = extracted(&zip, ROOMY).unwrap();
        assert_eq!(fs::read(folder.path().join("a")).unwrap(), b"last");
    }
}

#[test]
fn an_unusable_archive_is_refused_with_the_cause() {
    let text = "x".repeat(5000);
    let plain = zipped(&[("a", &text), ("b", "")]);
    let chain = [("a/top", "-> .."), ("b", "-> a/top/..")];
    let cases = [
        (plain[..plain.len() - 30].to_vec(), "cut off"),
        (with_field(plain.clone(), [6, 8], &[1]), "password"),
        (with_field(plain.clone(), [8, 10], &[98]), "rare method"),
        (with_field(plain.clone(), [22, 24], &[9, 0]), "damaged"),
        (
            with_field(plain.clone(), [22, 24], &[0, 0, 99]),
            "limit is 1 MiB",
        ),
        (zipped(&[("a", "-> /")]), "outside"),
        (zipped(&chain), "outside"),
        (zipped(&[("a", "-> b"), ("b", "-> a")]), "forms a loop"),
        (zipped(&[("a", "-> ."), ("a/b", "")]), "through the link"),
    ];
    for (zip, cause) in cases {
        let words = extracted(&zip, ROOMY).unwrap_err();
        assert!(words.contains(cause), "{cause}: {words}");
    }
    let words = extracted(&plain, UnpackLimits { files: 1, ..ROOMY }).unwrap_err();
    assert!(
        words.contains("2 files, and the limit is 1 file"),
        "{words}"
    );
}

#[test]
fn names_in_a_code_page_are_readable() {
    let cases = [
        (GBK, "学生一/第一题.cpp"),
        (GBK, "数据/1.in"),
        (SHIFT_JIS, "山田太郎/課題の表.c"),
        (SHIFT_JIS, "テスト/1.in"),
        (EUC_KR, "김민준/첫번째 문제.py"),
        (BIG5, "作業/第一題.c"),
        (IBM866, "Задача/тесты"),
        (WINDOWS_1250, "Łukasz Wałęsowski/suma.c"),
        (WINDOWS_1252, "Jürgen Müller/summe.c"),
    ];
    let in_code_pages =
        cases.map(|(encoding, name)| (encoding.encode(name).0.into_owned(), name, encoding.name()));
    let in_dos_code_pages = [
        (&b"L\x94sung"[..], "Lösung", "CP437"),
        (b"f\x81nf/a", "fünf/a", "CP437"),
        (
            b"S\x9bren \x8fberg/J\x81rgen",
            "Søren Åberg/Jürgen",
            "CP850",
        ),
        (b"Jo\xc6o Gon\x87alves/a", "João Gonçalves/a", "CP850"),
        (
            b"\x9dukasz Wa\x88\xa9sa/Dvo\xfd\xa0k",
            "Łukasz Wałęsa/Dvořák",
            "CP852",
        ),
        (b"Ay\x9fe Y\x8dlmaz/Do\xa7an", "Ayşe Yılmaz/Doğan", "CP857"),
    ]
    .map(|(raw, name, assumed)| (raw.to_vec(), name, assumed));
    for (raw, name, assumed) in in_code_pages.into_iter().chain(in_dos_code_pages) {
        let folder = extracted(&named(&raw), ROOMY).unwrap();
        assert_eq!(
            fs::read_to_string(folder.0.path().join(ENCODING_IN_ENTRY)).unwrap(),
            assumed,
            "{name}"
        );
        assert!(folder.path().join(name).is_file(), "{name}");
    }
}

proptest! {
    #![proptest_config(tumble_testing::seeded(256))]
    #[test]
    fn every_file_gets_a_legal_path_of_its_own(
        names in prop::collection::hash_set(r"(C:|\.\.|\.|/|\\|a|b\.c|\x00|骰{90}){0,5}z", 1..12),
    ) {
        let kind = MemberKind::File { is_executable: false };
        let members = names.iter().cloned().enumerate().map(|(index, path)| Member { index, path, kind });
        let placed = layout::assign_paths(members.collect()).unwrap();
        let paths: HashSet<&Path> = placed.iter().map(|member| Path::new(&member.path)).collect();
        prop_assert_eq!(paths.len(), names.len());
        for path in &paths {
            let is_legal = |part| matches!(part, Component::Normal(name) if name.len() <= 255);
            prop_assert!(path.components().all(is_legal));
            prop_assert!(!path.ancestors().skip(1).any(|folder| paths.contains(folder)));
        }
    }

    #[test]
    fn any_bytes_make_a_name(raw in prop::collection::vec(0x80u8.., 1..9)) {
        let folder = extracted(&named(&raw), ROOMY).unwrap();
        prop_assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn no_link_that_is_let_through_leads_outside(
        targets in prop::collection::vec(r"((\.\.|d|x|y|z)/){0,2}(\.\.|\.|d|x|y)", 3),
    ) {
        let (paths, targets) = (["x", "d/y", "d/z"], targets.iter().map(|target| format!("-> {target}")));
        let targets: Vec<String> = targets.collect();
        let entries: Vec<_> = paths.into_iter().zip(targets.iter().map(String::as_str)).collect();
        if let Ok(folder) = extracted(&zipped(&entries), ROOMY) {
            let root = folder.path().canonicalize().unwrap();
            let mut reached = paths.iter().flat_map(|path| root.join(path).canonicalize());
            prop_assert!(reached.all(|path| path.starts_with(&root)));
        }
    }
}

fn tar_gz(entries: &[(String, Vec<u8>)]) -> Vec<u8> {
    let gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut tar = tar::Builder::new(gzip);
    for (name, content) in entries {
        // The library would refuse to write a name that leads outside.
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, &content[..]).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

#[test]
fn a_tar_has_the_limits_of_a_zip() {
    let large = [
        ("a".to_owned(), vec![0; 600 << 10]),
        ("b".to_owned(), vec![0; 600 << 10]),
    ];
    let many = Vec::from_iter((0..101).map(|number| (number.to_string(), Vec::new())));
    for entries in [&large[..], &many] {
        let refusal = extracted(&tar_gz(entries), ROOMY).unwrap_err();
        assert!(refusal.contains("more than the limit"), "{refusal}");
    }
}

proptest! {
    #![proptest_config(tumble_testing::seeded(64))]
    #[test]
    fn a_tar_is_unpacked_whole_and_inside_or_refused(
        files in prop::collection::vec(("(/|\\.\\./|\\./){0,2}", prop::collection::vec(any::<u8>(), 0..900)), 1..5),
        cut: prop::sample::Index, junk: Vec<u8>,
    ) {
        let entries = Vec::from_iter(files.iter().enumerate().map(|(at, file)| (format!("{}d/{at}", file.0), file.1.clone())));
        let bytes = tar_gz(&entries);
        let folder = extracted(&bytes, ROOMY).unwrap();
        for (at, file) in files.iter().enumerate() {
            prop_assert_eq!(&fs::read(folder.path().join(format!("d/{at}"))).unwrap(), &file.1);
        }
        prop_assert!(extracted(&bytes[..cut.index(bytes.len())], ROOMY).is_err());
        prop_assert!(extracted(&[b"7z\xbc\xaf\x27\x1c\0\x04", &junk[..]].concat(), ROOMY).is_err());
    }
}
