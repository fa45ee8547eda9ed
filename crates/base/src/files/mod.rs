//! The files through which the judge and a program exchange data. Linux has safer means than POSIX.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
mod posix;

#[cfg(target_os = "linux")]
pub use linux::{memory_file, open_untrusted, sealed};
#[cfg(not(target_os = "linux"))]
pub use posix::{memory_file, open_untrusted, sealed};
