//! Decodes and cleans users' text when it is read, and escapes it when it is shown.

mod clean;
mod decode;
mod names;
mod order;
mod show;

pub(crate) use clean::{CTRL_Z, has_plain_start};
pub use clean::{clean, end_last_line, trim_lines};
pub use decode::{Decoded, decode, guess_encoding, guess_in_words, refuse_unmarked_utf16};
pub use names::portable_name;
pub use order::natural_order;
pub(crate) use show::look_alike;
pub use show::{
    clip, escape, escape_invisible, escape_lines, escape_path, join_lines, quote, shell_word, width,
};
