//! Users' text on its way in and on its way out.

mod clean;
mod order;
mod show;

pub use clean::{CTRL_Z, clean, end_last_line, has_plain_start, trim_lines};
pub use order::natural_order;
pub use show::{clip, escape, escape_lines, escape_path, join_lines, quote, shell_word, width};
