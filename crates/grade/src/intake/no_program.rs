//! Why a contestant has no program for a problem.

#[derive(Clone)]
pub struct NoProgram {
    /// This is for the teacher.
    pub reason: String,
    /// If work was sent that could not be judged, this tells the student why.
    pub for_student: Option<String>,
}

impl NoProgram {
    pub(crate) fn absent(reason: &str) -> Self {
        Self {
            reason: reason.into(),
            for_student: None,
        }
    }

    /// Both readers get the same words.
    pub(crate) fn unusable(reason: String) -> Self {
        Self {
            for_student: Some(reason.clone()),
            reason,
        }
    }

    pub(crate) fn with_remedies(cause: &str, for_teacher: &str, for_student: &str) -> Self {
        Self {
            reason: format!("{cause}; {for_teacher}"),
            for_student: Some(format!("{cause}; {for_student}")),
        }
    }
}
