//! File names that every system and judge accepts.

const LONGEST: usize = 100;

/// Keeps ASCII letters, digits, `_`, `.` and `-`, spells other letters in ASCII, and puts `_` for the
/// rest. The result starts with none of `.` and `-`, and keeps its ending if it is cut.
pub fn portable_name(name: &str) -> String {
    let keep = |c: char| match c {
        '+' => 'p',
        _ if c.is_ascii_alphanumeric() || "_.-".contains(c) => c,
        _ => '_',
    };
    let name: String = deunicode::deunicode(name).chars().map(keep).collect();
    match name[name.len().saturating_sub(LONGEST)..].trim_start_matches(['.', '-']) {
        "" => "_".into(),
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]
        #[test]
        fn a_name_is_portable_and_keeps_its_extension(stem in "\\PC{1,120}") {
            let name = super::portable_name(&format!("x{stem}.c++"));
            prop_assert!(name.ends_with("cpp") && name.len() <= 100 && !name.starts_with(['.', '-']));
            prop_assert!(name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte)));
        }
    }
}
