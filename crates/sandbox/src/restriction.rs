//! A limit of the machine, and how to lift it.

/// Something about the machine that can make a correct program fail.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Restriction {
    pub name: &'static str,
    pub cause: String,
    pub remedy: String,
}
