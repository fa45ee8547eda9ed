//! Recognises this system's executables.

/// macOS has executables for one processor, and universal ones for several.
const STARTS: &[&[u8]] = match cfg!(target_os = "macos") {
    true => &[
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe\0\0\0\x02",
        b"\xca\xfe\xba\xbe\0\0\0\x03",
    ],
    false => &[b"\x7fELF"],
};

/// `start` must hold at least the first eight bytes of the file.
pub fn is_machine_code(start: &[u8]) -> bool {
    STARTS.iter().any(|magic| start.starts_with(magic))
}
