//! Names the C++ variables that hold a spec's fields and registers.

use crate::spec::syntax::Syntax;

pub struct Names {
    pub fields: Vec<String>,
    pub registers: Vec<String>,
}

impl Names {
    pub fn of(syntax: &Syntax) -> Self {
        let mut taken = Vec::new();
        let mut name = |text: &str, otherwise: &str| {
            let words = text.split(|c: char| !c.is_ascii_alphanumeric());
            let mut stem = words
                .filter(|word| !word.is_empty())
                .take(4)
                .collect::<Vec<_>>()
                .join("_");
            if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
                stem = otherwise.into();
            }
            // No keyword, macro or name of the runtime is a letter with digits, or ends in `_`.
            let is_short = stem[1..].bytes().all(|byte| byte.is_ascii_digit());
            let first = if is_short {
                stem.clone()
            } else {
                format!("{stem}_")
            };
            let others = (2..).map(|number| format!("{stem}_{number}_"));
            let mut candidates = [first].into_iter().chain(others);
            let free = candidates
                .find(|name| !taken.contains(name))
                .unwrap_or_default();
            taken.push(free.clone());
            free
        };
        let fields = syntax
            .fields
            .iter()
            .map(|field| name(&field.name, "count"))
            .collect();
        let texts = syntax
            .registers
            .iter()
            .map(|one| &syntax.text[one.span.clone()]);
        let registers = texts.map(|text| name(text, "total")).collect();
        Self { fields, registers }
    }

    /// Names the list of the values that a field has had in the current loop.
    pub fn list(&self, field: usize) -> String {
        format!("{}_list", self.fields[field]).replace("__", "_")
    }
}
