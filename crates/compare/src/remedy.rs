//! A likely cause of a failure, worded for each kind of reader.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hint {
    /// This is for whoever runs the judge, and may suggest flags.
    pub text: String,
    /// This is for a student, who can change only their program. It is `None` if they can do nothing.
    pub for_student: Option<String>,
}

impl Hint {
    /// Gives the same cause with a different remedy for each reader.
    pub fn with_remedies(cause: &str, for_operator: &str, for_student: &str) -> Self {
        Self {
            text: format!("{cause}; {for_operator}"),
            for_student: Some(format!("{cause}; {for_student}")),
        }
    }

    pub fn for_operator(text: &str) -> Self {
        Self {
            text: text.into(),
            for_student: None,
        }
    }
}

impl From<String> for Hint {
    fn from(text: String) -> Self {
        Self {
            for_student: Some(text.clone()),
            text,
        }
    }
}

impl From<&str> for Hint {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
