//! A list of contestants, as a spreadsheet or a course system saves it.

mod cells;
mod columns;
pub(super) mod sheet;
pub(super) mod times;
mod worksheet;

use std::collections::HashSet;
use std::path::Path;

use tumble_base::archive;
use tumble_base::blob::Data;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::escape_path;
use tumble_base::units::MIB;

use self::cells::{Row, is_amount, restored_id};
use self::columns::{Role, Table};
use self::sheet::{Gradebook, Sheet, Target};
use super::files::extension;
use super::listing::listed;
use super::spelling::{Vocabulary, fold, id_key, is_number, words};

const MOST_BYTES: u64 = 16 * MIB;

/// These words label a row of totals.
const SUMMARY_WORDS: Vocabulary = Vocabulary(
    "total totals subtotal average averages median minimum maximum possible summe gesamt \
     durchschnitt mittelwert moyenne promedio totale totaal gemiddelde итого всего среднее 合计 总计 \
     合計 總計 平均 平均分 합계 평균",
);
/// These words also label such rows, but each can be a person's name too.
const SUMMARY_NAMES: Vocabulary = Vocabulary("sum mean min max avg count media stdev");
const SUMMARY_FILLERS: Vocabulary =
    Vocabulary("class course grand overall of the number points score grade students");

pub struct Roster {
    /// These are the headings of the columns that are copied to the results.
    pub headings: Vec<String>,
    pub(super) kind: RosterKind,
    pub(super) people: Vec<Person>,
    pub(super) group_columns: Vec<GroupColumn>,
    pub(super) warnings: Vec<String>,
    pub(super) sheet: Sheet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RosterKind {
    MoodleWorksheet,
    CanvasGradebook,
    CanvasGroups,
    /// This is any list with a column of GitHub user names.
    GitHub,
    Other,
}

/// A column that may say who is in which group.
pub(crate) struct GroupColumn {
    /// This is an index into [`Person::row`].
    pub at: usize,
    pub heading: String,
    /// Its heading or position shows that it holds groups.
    pub is_known: bool,
}

pub(crate) struct Person {
    /// The name is empty if the roster has only ids.
    pub name: String,
    /// The ids are in order of preference, and reports show the first.
    pub ids: Vec<String>,
    pub aliases: Vec<String>,
    /// The course system's downloads identify the person by this: the number in Moodle's
    /// "Participant 40213", Canvas's ID or the GitHub user name.
    pub system_id: Option<String>,
    /// Canvas's test student gets a row only with a submission.
    pub is_test_student: bool,
    /// These are the cells under [`Roster::headings`].
    pub cells: Vec<String>,
    /// This is the whole row, including dropped columns such as old grades.
    pub row: Vec<String>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let name = escape_path(path);
        let decoded = Data::File(path.to_owned()).read_text(MOST_BYTES);
        // Some systems export plain text as `.xls`.
        let is_workbook = decoded.is_err() && extension(&name) == "xls";
        if path.is_file() && (is_workbook || archive::is_zip(path)) {
            return Err(Error::Usage(format!(
                "the roster {name} is not a text file; in the spreadsheet, save it as CSV"
            )));
        }
        let decoded = decoded?;
        let mut roster = Self::parse(&decoded.text).or_usage(|| format!("the roster {name}"))?;
        roster.warnings.extend(decoded.guessed.map(|encoding| {
            format!(
                "the roster {} is not UTF-8, so {} was assumed; if names look wrong, save it as CSV UTF-8",
                path.display(),
                encoding.name()
            )
        }));
        Ok(roster)
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (rows, spellings) = cells::rows(text)?;
        let worksheet_headings = worksheet::heading_row(&rows);
        let mut table = Table::of(rows, worksheet_headings);
        let mut group_positions = 0..0;
        let mut sheet = Sheet {
            headings: table
                .headings
                .iter()
                .map(|cell| spellings.of(cell).into())
                .collect(),
            submitted: sheet::submitted_column(&table),
            ..Sheet::default()
        };
        let (kind, system_column) = if worksheet_headings.is_some() {
            group_positions = worksheet::arrange(&mut table, &spellings, &mut sheet);
            (RosterKind::MoodleWorksheet, 0)
        } else {
            arrange(&mut table)
        };
        if kind == RosterKind::CanvasGradebook {
            sheet.target = Some(Target::Canvas(Gradebook::of(&table)));
        }
        let mut warnings = Vec::new();
        let summaries = remove_summaries(&mut table);
        if !summaries.is_empty() && kind != RosterKind::CanvasGradebook {
            warnings.push(format!(
                "skipped rows of the roster that are not people: {}",
                listed(summaries)
            ));
        }
        restore_ids(&mut table, &mut warnings);
        table.find_identifiers();

        let (mut seen, mut people, mut duplicates) = (HashSet::new(), Vec::new(), Vec::new());
        for row in &table.rows {
            let person = Person::of(row, &table.roles, kind, system_column);
            if person.ids.is_empty() && person.name.is_empty() {
                continue;
            } else if seen.insert(person.cells.clone()) {
                people.push(person);
            } else if person.ids.is_empty() {
                duplicates.push(person.name);
            }
        }
        if !duplicates.is_empty() {
            warnings.push(format!(
                "the roster repeats {}, and each is counted once; if they are different people, add ids",
                listed(duplicates)
            ));
        }
        if people.is_empty() {
            return Err("it lists nobody; it needs a row for each contestant, under headings such as `name` and `id`".into());
        }
        let has_heading = table.roles.contains(&Role::Group);
        let group_column = |(at, role): (usize, &Role)| {
            let is_known = *role == Role::Group || !has_heading && group_positions.contains(&at);
            (is_known || *role == Role::Other).then(|| GroupColumn {
                at,
                heading: table.headings[at].clone(),
                is_known,
            })
        };
        Ok(Self {
            headings: kept(&table.headings, &table.roles),
            kind,
            people,
            group_columns: (table.roles.iter().enumerate().filter_map(group_column)).collect(),
            warnings,
            sheet,
        })
    }

    /// Returns the word, such as "Participant", that an anonymous Moodle download uses for
    /// everyone.
    pub(super) fn participant_word(&self) -> Option<&str> {
        let first = worksheet::participant(&self.people[0].row[0]);
        Some(
            first
                .filter(|_| self.kind == RosterKind::MoodleWorksheet)?
                .0,
        )
    }
}

/// Recognises Canvas and GitHub exports, whose headings are never translated, and adjusts the
/// roles. Returns the kind, and the column with the ids that its downloads use.
fn arrange(table: &mut Table) -> (RosterKind, usize) {
    let is_gradebook = ["sisloginid", "sisuserid"].map(|heading| table.position(heading))
        != [None; 2]
        || (table.rows.iter().take(2)).any(|row| row[0] == "Points Possible");
    if let Some(id) = table.position("id").filter(|_| is_gradebook) {
        // Custom columns, assignments and totals follow.
        let rest = table.position("section").unwrap_or(id) + 1;
        let own = Vocabulary("student lastname firstname id sisuserid sisloginid integrationid");
        for (at, (role, heading)) in table.roles.iter_mut().zip(&table.headings).enumerate() {
            let is_kept = matches!(role, Role::Group | Role::Mail) || own.has(&fold(heading));
            if !is_kept && (at >= rest || heading.ends_with(')')) {
                *role = Role::Dropped;
            }
        }
        return (RosterKind::CanvasGradebook, id);
    }
    if let Some(id) = table.position("canvasuserid") {
        return (RosterKind::CanvasGroups, id);
    }
    let is_user_name = |heading: &String| {
        let rest = fold(heading).strip_prefix("github").map(str::to_owned);
        let names = Vocabulary("username user login handle account name");
        rest.is_some_and(|rest| rest.is_empty() || names.has(&rest))
    };
    let Some(user_name) = table.headings.iter().position(is_user_name) else {
        return (RosterKind::Other, 0);
    };
    table.roles[user_name] = Role::Id;
    // People do not know their numeric GitHub id, so it is not used as theirs.
    if let Some(at) = table.position("githubid") {
        table.roles[at] = Role::Other;
    }
    (RosterKind::GitHub, user_name)
}

/// Removes totals, averages and notes below the list, and returns their labels.
fn remove_summaries(table: &mut Table) -> Vec<String> {
    let ids = [Role::Id, Role::Mail]
        .map(|role| table.with_role(role))
        .concat();
    let names = [Role::Name, Role::FirstName, Role::LastName].map(|role| table.with_role(role));
    let names = names.concat();
    let filled = |row: &Row, columns: &[usize]| {
        let cells = columns.iter().map(|at| &row[*at]);
        cells.filter(|cell| !cell.is_empty()).count()
    };
    let last_with_id = (table.rows.iter()).rposition(|row| filled(row, &ids) > 0);
    let name_words = |row: &Row| names.iter().map(|at| words(&row[*at]).len()).sum::<usize>();
    let one_word_names =
        (table.rows.iter()).filter(|row| filled(row, &ids) > 0 && name_words(row) < 2);
    let has_long_names = one_word_names.count() == 0;
    let (mut summaries, mut at) = (Vec::new(), 0);
    table.rows.retain(|row| {
        let is_below_list = last_with_id.is_some_and(|last| at > last);
        at += 1;
        let is_text = |cell: &&String| cell.contains(char::is_alphabetic);
        let Some(label) = row.iter().find(is_text) else {
            return true;
        };
        let has_id = ids
            .iter()
            .any(|at| !row[*at].is_empty() && row[*at] != *label);
        let is_only_text = |columns: &[usize]| {
            (columns.iter()).all(|at| !is_text(&&row[*at]) || row[*at] == *label)
        };
        if !is_only_text(&ids) || !is_only_text(&names) {
            return true;
        }
        let words = words(label);
        let is_key = |word: &String| {
            SUMMARY_WORDS.has(word)
                || SUMMARY_NAMES.has(word)
                    && !has_id
                    && words.iter().filter(|word| SUMMARY_NAMES.has(word)).count() == 1
                    && row.iter().any(|cell| is_amount(cell))
        };
        let is_label = |word: &String| is_key(word) || SUMMARY_FILLERS.has(word) || is_number(word);
        let is_named_so = words.iter().all(is_label) && words.iter().any(is_key);
        // This rule works in any language: below the last id, a remark or a single word beside a
        // number is not a person.
        let looks_so = is_below_list
            && (label.contains(':')
                || label.contains(char::is_numeric) && words.len() > 3
                || has_long_names && words.len() == 1 && row.iter().any(|cell| is_amount(cell)));
        summaries.extend((is_named_so || looks_so).then(|| label.clone()));
        !is_named_so && !looks_so
    });
    summaries
}

fn restore_ids(table: &mut Table, warnings: &mut Vec<String>) {
    for at in [Role::Id, Role::Other]
        .map(|role| table.with_role(role))
        .concat()
    {
        // An unknown column may hold ids too, but `7.0` beside `7.5` is a mark.
        let is_whole = |cell: &str| restored_id(cell).is_some_and(|id| is_number(&id));
        if table.roles[at] == Role::Other && !table.filled(at).all(is_whole) {
            continue;
        }
        let mut rounded = None;
        for row in &mut table.rows {
            match restored_id(&row[at]) {
                Some(id) => row[at] = id,
                None => rounded = Some(row[at].clone()),
            }
        }
        warnings.extend(rounded.map(|cell| {
            format!(
                "a spreadsheet has rounded ids in the roster's column {}, such as {cell}, so they \
                 match nobody; export the roster again, and import that column as text",
                listed([&table.headings[at]])
            )
        }));
    }
}

impl Person {
    /// Returns their name, or their id if they have no name.
    pub fn shown(&self) -> &str {
        let id = self.ids.first().filter(|_| self.name.is_empty());
        id.unwrap_or(&self.name)
    }

    fn of(row: &Row, roles: &[Role], kind: RosterKind, system_column: usize) -> Self {
        let cells = |wanted: Role| {
            let own = row.iter().zip(roles);
            let own = own.filter(move |(cell, role)| **role == wanted && !cell.is_empty());
            own.map(|(cell, _)| cell.clone())
        };
        let halves = [Role::FirstName, Role::LastName].map(|role| cells(role).next());
        let halves: Vec<String> = halves.into_iter().flatten().collect();
        let name = cells(Role::Name).next().unwrap_or_else(|| halves.join(" "));
        let cell = &row[system_column];
        let system_id = match kind {
            RosterKind::MoodleWorksheet => {
                worksheet::participant(cell).map(|(_, id)| id.to_owned())
            }
            RosterKind::CanvasGradebook | RosterKind::CanvasGroups => {
                Some(id_key(cell)).filter(|id| is_number(id))
            }
            // People also paste their profile's address, or write `@ann`.
            RosterKind::GitHub => {
                (cell.rsplit(['/', '@']).find(|part| !part.is_empty())).map(Into::into)
            }
            RosterKind::Other => None,
        };
        let ids = cells(Role::Id).filter(|id| restored_id(id).is_some());
        let first_id = system_id.clone().filter(|_| kind != RosterKind::GitHub);
        let ids: Vec<String> = (first_id.into_iter().chain(ids).chain(cells(Role::Mail))).collect();
        // The test student's name may be translated, so it is also recognised by its login, which
        // is a hash.
        let is_hash = |id: &String| id.len() == 40 && id.bytes().all(|b| b.is_ascii_hexdigit());
        let is_test_student = kind == RosterKind::CanvasGradebook
            && ids.len() <= 3
            && (ids.iter().any(is_hash) || matches!(&name[..], "Student, Test" | "Test Student"));
        Self {
            name,
            ids,
            aliases: cells(Role::Alias).collect(),
            system_id,
            is_test_student,
            cells: kept(row, roles),
            row: row.clone(),
        }
    }
}

fn kept(row: &[String], roles: &[Role]) -> Vec<String> {
    let cells = row
        .iter()
        .zip(roles)
        .filter(|(_, role)| **role != Role::Dropped);
    cells.map(|(cell, _)| cell.clone()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]
        #[test]
        fn any_spreadsheets_csv_gives_the_same_people(
            names in prop::collection::vec("[a-z学][a-z,;\"]{0,5} [a-z]{1,4}", 1..6),
            delimiter in prop::sample::select(vec![b',', b';', b'\t']), quotes_all: bool, junk: String,
        ) {
            let style = if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).quote_style(style).from_writer(Vec::new());
            writer.write_record(["Full name", "Student ID", "Grade"]).unwrap();
            for (number, name) in names.iter().enumerate() {
                writer.write_record([name, &format!("00{number}"), "9,5"]).unwrap();
                writer.write_record(["", "", ""]).unwrap();
            }
            let roster = Roster::parse(str::from_utf8(&writer.into_inner().unwrap()).unwrap()).unwrap();
            prop_assert_eq!(roster.headings, ["Full name", "Student ID"]);
            prop_assert_eq!(&roster.people[0].ids, &["000"]);
            prop_assert_eq!(roster.people.into_iter().map(|person| person.name).collect::<Vec<_>>(), names);
            prop_assert!(Roster::parse(&junk).map_or(true, |roster| !roster.people.is_empty()));
        }
    }
}
