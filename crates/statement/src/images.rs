//! Reads the images that a statement shows.

use std::path::Path;

use base64::Engine;
use tumble_base::blob::Data;
use tumble_base::text::quote;
use tumble_base::units::MIB;

const LARGEST: u64 = 16 * MIB;
/// How each kind of file starts, with its extension and media type.
const KINDS: [(&[u8], &str, &str); 4] = [
    (b"\x89PNG", "png", "png"),
    (b"\xff\xd8\xff", "jpg", "jpeg"),
    (b"GIF8", "gif", "gif"),
    (b"RIFF", "webp", "webp"),
];

pub struct Image {
    /// The name by which the prepared Markdown refers to it.
    pub name: String,
    /// The name that the setter wrote.
    pub written: String,
    pub bytes: Vec<u8>,
    media: &'static str,
}

impl Image {
    pub(crate) fn read(folder: Option<&Path>, url: &str, number: usize) -> Result<Self, String> {
        if url.contains("://") || url.starts_with("data:") {
            return Err(format!(
                "the image {} is not a file; save it beside the statement",
                quote(url)
            ));
        }
        let decoded = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
        let mut paths = [url, &decoded]
            .into_iter()
            .filter_map(|name| Some(folder?.join(name)));
        let path = paths.find(|path| path.is_file()).ok_or_else(|| {
            format!(
                "there is no image {}; paths start at the statement's folder",
                quote(url)
            )
        })?;
        let bytes = Data::File(path)
            .read_whole(LARGEST)
            .map_err(|cause| cause.to_string())?;
        let is_svg = || String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).contains("<svg");
        let (extension, media) = match KINDS.iter().find(|kind| bytes.starts_with(kind.0)) {
            Some(kind) => (kind.1, kind.2),
            None if is_svg() => ("svg", "svg+xml"),
            None => {
                return Err(format!(
                    "{} is not a PNG, JPEG, SVG, GIF or WebP image; convert it",
                    quote(url)
                ));
            }
        };
        Ok(Self {
            name: format!("image{number}.{extension}"),
            written: url.into(),
            bytes,
            media,
        })
    }

    pub fn is_one_of(&self, extensions: &[&str]) -> bool {
        extensions
            .iter()
            .any(|extension| self.name.ends_with(extension))
    }

    pub(crate) fn data_url(&self) -> String {
        let encoded = base64::engine::general_purpose::STANDARD.encode(&self.bytes);
        format!("data:image/{};base64,{encoded}", self.media)
    }
}
