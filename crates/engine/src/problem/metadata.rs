//! What a problem says about itself, for its statement and for packages.

#[derive(Debug, Clone, Default)]
pub struct Metadata {
    pub authors: Vec<String>,
    /// The contest or course that the problem was made for.
    pub source: Option<String>,
    pub license: Option<String>,
    pub uuid: Option<String>,
    /// The statement's language, as a code such as `en` or `pt-BR`.
    pub language: Option<String>,
}
