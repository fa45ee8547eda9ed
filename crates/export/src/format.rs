//! The formats that a problem can be exported in.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Version 2025-09 of ICPC's format.
    Icpc,
    IcpcLegacy,
    /// The legacy format, with DOMjudge's additions.
    Domjudge,
}

/// What the user asks of an export.
#[derive(Clone, Copy)]
pub struct Request {
    pub format: Format,
    /// The groups' points are left out, so that a program must pass every test.
    pub is_pass_fail: bool,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Icpc, Self::IcpcLegacy, Self::Domjudge];

    pub fn name(self) -> &'static str {
        match self {
            Self::Icpc => "icpc",
            Self::IcpcLegacy => "icpc-legacy",
            Self::Domjudge => "domjudge",
        }
    }

    pub(crate) fn is_legacy(self) -> bool {
        self != Self::Icpc
    }
}

/// Returns a name that ICPC's formats allow for a package: lower-case letters and digits.
pub fn package_name(name: &str) -> String {
    let mut name = tumble_base::text::portable_name(name).to_ascii_lowercase();
    name.retain(|c| c.is_ascii_alphanumeric());
    if name.is_empty() {
        "problem".into()
    } else {
        name
    }
}
