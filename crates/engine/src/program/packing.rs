//! Serialises a program's sources, so that another machine can build it.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tumble_base::error::{Context, Error, Result};

use super::language::Languages;
use super::options::Macros;
use super::sources::Sources;

/// Paths are `OsString`s, because serde refuses a `PathBuf` that is not UTF-8.
#[derive(Serialize, Deserialize)]
struct PackedSources {
    language: String,
    is_sanitized: bool,
    /// Each file's name and text, and whether it is a data file.
    files: Vec<(OsString, Vec<u8>, bool)>,
    main: Option<OsString>,
    class: Option<String>,
    original_name: Option<OsString>,
    macros: Macros,
}

impl Sources {
    pub fn pack(&self) -> Result<Vec<u8>> {
        let files = self
            .files
            .iter()
            .map(|(name, text)| (name.into(), text.clone(), self.data.contains(name)));
        let packed = PackedSources {
            language: self.language.name.clone(),
            is_sanitized: self.language.is_sanitized,
            files: files.collect(),
            main: self.main.clone().map(Into::into),
            class: self.class.clone(),
            original_name: self.original_name.clone().map(Into::into),
            macros: self.macros.clone(),
        };
        postcard::to_stdvec(&packed).or_judge(|| "cannot pack a program")
    }

    /// Only the language's name is sent. Its commands come from this machine's configuration.
    pub fn unpack(bytes: &[u8], languages: &Languages) -> Result<Self> {
        let packed: PackedSources =
            postcard::from_bytes(bytes).or_judge(|| "cannot read a program from the queue")?;
        let language = languages.named(&packed.language)?;
        let mut sources = Self::new(match packed.is_sanitized {
            true => Arc::new(
                language
                    .sanitized()
                    .ok_or_else(|| Error::Judge("its language has no sanitizers here".into()))?,
            ),
            false => language.clone(),
        });
        for (name, text, is_data) in packed.files {
            let name = inner_path(name)?;
            sources.data.extend(is_data.then(|| name.clone()));
            sources.files.insert(name, text);
        }
        sources.main = packed.main.map(inner_path).transpose()?;
        (sources.class, sources.original_name) =
            (packed.class, packed.original_name.map(Into::into));
        sources.macros = packed.macros;
        Ok(sources)
    }
}

/// Checks that a path from another machine cannot leave the folder that it is meant for.
pub fn inner_path(name: OsString) -> Result<PathBuf> {
    let is_inside = Path::new(&name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    match is_inside && !name.is_empty() {
        true => Ok(name.into()),
        false => Err(Error::Judge("a job names a file outside its folder".into())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]
        #[test]
        fn sources_come_back_whole_unless_a_name_leaves_their_folder(
            files in prop::collection::btree_map("/?((a|骰|\\.\\.)/){0,2}[b-d]", prop::collection::vec(any::<u8>(), 0..9), 1..4),
            cut in 1..9usize,
        ) {
            let languages = Languages::load(None).unwrap();
            let mut sources = Sources::new(languages.named("c").unwrap().clone());
            sources.files = files.iter().map(|(name, text)| (name.into(), text.clone())).collect();
            sources.data.extend(sources.files.keys().next().cloned());
            let packed = sources.pack().unwrap();
            let is_inside = files.keys().all(|name| !name.starts_with('/') && !name.contains(".."));
            let back = Sources::unpack(&packed, &languages).ok().map(|back| (back.files, back.data));
            prop_assert_eq!(back, is_inside.then_some((sources.files, sources.data)));
            prop_assert!(Sources::unpack(&packed[..packed.len() - cut], &languages).is_err());
        }
    }
}
