//! How course systems name what they put in a download.

use super::folding::is_number;

#[derive(Debug, PartialEq, Eq)]
pub struct Label<'a> {
    pub name: String,
    /// Moodle's default group has none.
    pub id: Option<&'a str>,
    pub is_late: bool,
    /// What the student called the file; empty for Moodle's folders.
    pub file: &'a str,
}

pub fn parse(name: &str, is_folder: bool) -> Option<Label<'_>> {
    moodle(name).or_else(|| canvas(name).filter(|_| !is_folder))
}

/// `NAME_ID_assignsubmission_PLUGIN`, then perhaps `_`, then perhaps the file.
fn moodle(text: &str) -> Option<Label<'_>> {
    let (who, rest) = text.split_once("_assignsubmission_")?;
    let numbered = who.rsplit_once('_').filter(|(_, id)| is_number(id));
    Some(Label {
        name: numbered.map_or(who, |(name, _)| name).to_owned(),
        id: numbered.map(|(_, id)| id),
        is_late: false,
        file: rest.split_once('_').map_or("", |(_, file)| file),
    })
}

/// `NAME_LATE_USER_ATTACHMENT_FILE`, where `LATE_` is optional. Typed text and links have no
/// attachment, and anonymous grading writes `anon_CODE` for the user and leaves out the name.
fn canvas(text: &str) -> Option<Label<'_>> {
    let parts: Vec<&str> = text.split('_').collect();
    let is_id = |part: &str| is_number(part) && !part.starts_with('0');
    let is_page = |at: usize| matches!(parts[at..], ["text.html" | "link.html"]);
    let is_user_at = |&at: &usize| {
        let is_anonymous = matches!(parts[..at], ["anon"] | ["LATE", "anon"]);
        let has_file = is_id(parts[at + 1]) && at + 2 < parts.len();
        (is_anonymous || is_id(parts[at])) && (has_file || is_page(at + 1))
    };
    let user = (1..parts.len() - 1).find(is_user_at)?;
    let is_late = |part: &&str| part.eq_ignore_ascii_case("late");
    let name: Vec<&str> = match &parts[..user] {
        ["LATE", "anon"] => vec!["anon"],
        [name @ .., last] if is_late(last) && !name.is_empty() => name.to_vec(),
        name => name.to_vec(),
    };
    let skipped = user + if is_page(user + 1) { 1 } else { 2 };
    Some(Label {
        is_late: name.len() < user,
        name: name.join("_"),
        id: Some(parts[user]),
        file: text.splitn(skipped + 1, '_').last()?,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn plain_names_are_not_mistaken_for_a_course_systems() {
        for name in [
            "team_07.c",
            "team_7_8.c",
            "class_2024_01_sum.c",
            "_",
            "sum.c",
        ] {
            assert_eq!(parse(name, false), None, "{name}");
        }
        assert_eq!(parse("team_7_8_final", true), None);
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]
        #[test]
        fn every_part_is_read_back(
            name in "[b-k学]{1,6}(_[b-k]{1,3})?", id in "[1-9][0-9]{0,5}", is_late: bool,
            file in "[a-z0-9_ -]{1,12}\\.c", junk: String,
        ) {
            let label = |name: &str, is_late, file| Some(Label { name: name.into(), id: Some(&id[..]), is_late, file });
            let late = if is_late { "LATE_" } else { "" };
            let cases = [
                (format!("{name}_{late}{id}_77_{file}"), label(&name, is_late, &file[..])),
                (format!("{name}_{late}{id}_text.html"), label(&name, is_late, "text.html")),
                (format!("{late}anon_{id}_77_{file}"), label("anon", is_late, &file)),
                (format!("{name}_{id}_assignsubmission_file_{file}"), label(&name, false, &file)),
                (format!("{name}_{id}_assignsubmission_file_"), label(&name, false, "")),
                (format!("{name}_{id}_assignsubmission_file"), label(&name, false, "")),
            ];
            for (text, expected) in &cases {
                prop_assert_eq!(&parse(text, false), expected);
            }
            prop_assert!(parse(&junk, false).is_none_or(|label| junk.ends_with(label.file)));
        }
    }
}
