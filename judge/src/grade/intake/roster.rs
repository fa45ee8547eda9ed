//! A list of contestants, as a spreadsheet or a course system saves it.

use std::collections::HashSet;
use std::path::Path;

use super::folding::{fold, is_number, words};
use crate::archive::{self, CodePage};
use crate::blob::Data;
use crate::error::{Context, Error, Result};
use crate::text::escape_path;
use crate::units::MIB;

const MOST_BYTES: u64 = 16 * MIB;

/// Headings, folded.
const FULL_NAME: &str = "name fullname student studentname contestant team teamname participant \
    vollstandigername nomcomplet nombrecompleto nomecompleto 姓名 氏名 名前 이름 성명 фио";
const FIRST_NAME: &str = "firstname givenname first forename vorname prenom nombre nome 名 имя";
const LAST_NAME: &str = "lastname surname familyname last nachname nom apellidos apellido \
    cognome sobrenome 姓 фамилия";
/// Words in headings.
const ID_WORDS: &str = "id identifier identifiant studentid userid number no nr matrikelnummer \
    idnumber username user login netid 学号 學號 学籍番号 학번";
const MAIL_WORDS: &str = "email mail courriel correo";
const GRADE_WORDS: &str = "grade grades score scores points total mark marks status modified \
    feedback downloaded real percentage text bewertung";

pub struct Roster {
    pub headings: Vec<String>,
    pub people: Vec<Person>,
}

#[derive(Default)]
pub struct Person {
    /// Empty if the roster has only ids.
    pub name: String,
    /// The best first.
    pub ids: Vec<String>,
    pub aliases: Vec<String>,
    /// The number in Moodle's "Participant 40213", or Canvas's ID: what their downloads use.
    pub system_id: Option<String>,
    pub cells: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Name,
    FirstName,
    LastName,
    Id,
    Mail,
    /// Old grades must not go back into the course system with the new.
    Dropped,
    /// An unknown column in which no two people are alike, such as their handles.
    Alias,
    Other,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let name = escape_path(path);
        let bytes = Data::File(path.to_owned()).read_clean(MOST_BYTES)?;
        if archive::is_zip(path) || bytes.contains(&0) {
            return Err(Error::Usage(format!(
                "the roster {name} is not a text file; in the spreadsheet, save it as CSV"
            )));
        }
        Self::parse(&CodePage::read(&bytes)).or_usage(|| format!("the roster {name}"))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut rows = rows(text)?;
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut()
            .for_each(|row| row.resize(width, String::new()));
        // A title may stand above the headings.
        let known_headings = |row: &Vec<String>| {
            let known = row
                .iter()
                .filter(|cell| !matches!(role(cell), Role::Other | Role::Dropped))
                .count();
            let is_data = row
                .iter()
                .any(|cell| cell.contains('@') || known < 2 && is_number(cell));
            if is_data { 0 } else { known }
        };
        let best = rows
            .iter()
            .take(3)
            .map(known_headings)
            .enumerate()
            .rev()
            .max_by_key(|row| row.1);
        let (headings, mut roles): (_, Vec<Role>) =
            match best.filter(|row| row.1 > 0).map(|row| row.0) {
                Some(at) => {
                    let headings = rows.drain(..=at).next_back().unwrap_or_default();
                    let roles = headings.iter().map(|heading| role(heading)).collect();
                    (headings, roles)
                }
                None => guess_columns(&mut rows, width),
            };
        let is_canvas = headings.len() > 1 && headings[0] == "Student" && headings[1] == "ID";
        if let Some(section) = headings.iter().position(|h| is_canvas && h == "Section") {
            roles[section + 1..].fill(Role::Dropped);
        }
        if !roles
            .iter()
            .any(|role| matches!(role, Role::Name | Role::FirstName | Role::LastName))
        {
            let is_name = |(role, heading): &(&mut Role, &String)| {
                **role == Role::Other && words(heading).contains(&"name".into())
            };
            if let Some((role, _)) = roles.iter_mut().zip(&headings).find(is_name) {
                *role = Role::Name;
            }
        }
        // In German, a bare "Name" beside a first name is the family name.
        if roles.contains(&Role::FirstName) && !roles.contains(&Role::LastName) {
            let names = roles.iter_mut().filter(|role| **role == Role::Name);
            names.for_each(|role| *role = Role::LastName);
        }
        for (column, role) in roles
            .iter_mut()
            .enumerate()
            .filter(|one| *one.1 == Role::Other)
        {
            let values: HashSet<&String> = rows.iter().map(|row| &row[column]).collect();
            if values.len() == rows.len() {
                *role = Role::Alias;
            }
        }
        forget_row_numbers(&rows, &mut roles);
        let is_moodle = roles.first() == Some(&Role::Id)
            && (headings[0] == "Identifier" || roles.contains(&Role::Dropped));
        let system_id = |row: &[String]| match () {
            _ if is_canvas => Some(row[1].clone()).filter(|id| is_number(id)),
            _ => participant_number(&row[0])
                .filter(|_| is_moodle)
                .map(str::to_owned),
        };
        let mut seen = HashSet::new();
        let people: Vec<Person> = (rows.iter().map(|row| person(row, &roles, system_id(row))))
            .filter(|person| !person.ids.is_empty() || !person.name.is_empty())
            .filter(|person| !(is_canvas && person.ids.is_empty()))
            .filter(|person| seen.insert(person.cells.clone()))
            .collect();
        if people.is_empty() {
            return Err("it lists nobody; it needs a row for each contestant, under headings such as `name` and `id`".into());
        }
        let headings = kept(&headings, &roles);
        Ok(Self { headings, people })
    }
}

/// Beside a real id, a column that only counts the rows says nothing of who is who.
fn forget_row_numbers(rows: &[Vec<String>], roles: &mut [Role]) {
    let counts_rows = |column: usize| {
        (1..)
            .zip(rows)
            .all(|(number, row)| row[column].trim_end_matches('.') == number.to_string())
    };
    let has_real_id =
        (0..roles.len()).any(|column| roles[column] == Role::Id && !counts_rows(column));
    for (column, role) in roles.iter_mut().enumerate() {
        if has_real_id && matches!(role, Role::Id | Role::Alias) && counts_rows(column) {
            *role = Role::Other;
        }
    }
}

/// Trimmed, and without those that are empty.
fn rows(text: &str) -> Result<Vec<Vec<String>>, String> {
    let declared = text
        .strip_prefix("sep=")
        .and_then(|rest| rest.split_once('\n'));
    let declared = declared.and_then(|(mark, rest)| Some((mark.bytes().next()?, rest)));
    let (delimiter, body) = declared.unwrap_or_else(|| (delimiter_of(text), text));
    let mut rows = Vec::new();
    for record in reader(body, delimiter).records() {
        let record = record.map_err(|fault| fault.to_string())?;
        let place = record
            .position()
            .map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let swallows_rest = record
            .iter()
            .next_back()
            .is_some_and(|cell| cell.ends_with('\n'))
            && body[place.1..].matches('"').count() % 2 == 1;
        if swallows_rest {
            let line = place.0 + u64::from(declared.is_some());
            return Err(format!(
                "line {line} opens a quotation mark that is never closed; close or remove it"
            ));
        }
        let tidy = |cell: &str| cell.split_whitespace().collect::<Vec<_>>().join(" ");
        let row: Vec<String> = record.iter().map(tidy).collect();
        rows.extend(row.iter().any(|cell| !cell.is_empty()).then_some(row));
    }
    Ok(rows)
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter);
    builder.from_reader(text.as_bytes())
}

/// The one that splits the most rows. Commas lose a tie, since names have them too.
fn delimiter_of(text: &str) -> u8 {
    let splits = |delimiter: &u8| {
        let records = reader(text, *delimiter).into_records().take(50).flatten();
        records.filter(|record| record.len() > 1).count()
    };
    let best = [b',', b';', b'\t']
        .into_iter()
        .filter(|mark| splits(mark) > 0);
    best.max_by_key(splits).unwrap_or(b',')
}

fn role(heading: &str) -> Role {
    let (folded, words) = (fold(heading), words(heading));
    let is = |names: &str| names.split(' ').any(|name| name == folded);
    let has = |names: &str| {
        names
            .split(' ')
            .any(|name| words.iter().any(|word| word == name))
    };
    match () {
        _ if is(FULL_NAME) => Role::Name,
        _ if is(FIRST_NAME) => Role::FirstName,
        _ if is(LAST_NAME) => Role::LastName,
        _ if has(GRADE_WORDS) => Role::Dropped,
        // `user-07` is somebody, not a heading.
        _ if words.iter().any(|word| is_number(word)) => Role::Other,
        _ if has(MAIL_WORDS) => Role::Mail,
        _ if has(ID_WORDS) => Role::Id,
        _ => Role::Other,
    }
}

/// Where no heading is known, a column is told by what is in it.
fn guess_columns(rows: &mut Vec<Vec<String>>, width: usize) -> (Vec<String>, Vec<Role>) {
    let has_digit = |cell: &String| cell.contains(char::is_numeric);
    let mut roles: Vec<Role> = (0..width)
        .map(|column| match rows.last().map(|row| &row[column]) {
            Some(cell) if cell.contains('@') => Role::Mail,
            Some(cell) if has_digit(cell) => Role::Id,
            _ => Role::Other,
        })
        .collect();
    if let Some(at) = roles.iter().position(|role| *role == Role::Other) {
        let is_word = |cell: &String| cell.chars().count() > 1 && !cell.contains(' ');
        match roles.get(at + 1) == Some(&Role::Other)
            && rows.iter().all(|row| row[at..=at + 1].iter().all(is_word))
        {
            true => (roles[at], roles[at + 1]) = (Role::FirstName, Role::LastName),
            false => roles[at] = Role::Name,
        }
    }
    let is_unlike_rest = |row: &Vec<String>| {
        roles
            .iter()
            .any(|role| matches!(role, Role::Id | Role::Mail))
            && width > 1
            && !row.iter().any(|cell| has_digit(cell) || cell.contains('@'))
    };
    let headings = match rows.first().is_some_and(is_unlike_rest) {
        true => rows.remove(0),
        false => (1..=width)
            .map(|column| format!("roster {column}"))
            .collect(),
    };
    (headings, roles)
}

fn person(row: &[String], roles: &[Role], system_id: Option<String>) -> Person {
    let cells = |wanted: Role| {
        let own = row
            .iter()
            .zip(roles)
            .filter(move |(_, role)| **role == wanted);
        own.map(|(cell, _)| &cell[..])
            .filter(|cell| !cell.is_empty())
    };
    let halves: Vec<&str> = [Role::FirstName, Role::LastName]
        .into_iter()
        .filter_map(|role| cells(role).next())
        .collect();
    let mut ids: Vec<String> = cells(Role::Id)
        .chain(cells(Role::Mail))
        .map(str::to_owned)
        .collect();
    ids.splice(0..0, system_id.clone());
    Person {
        name: cells(Role::Name)
            .next()
            .map_or_else(|| halves.join(" "), str::to_owned),
        system_id,
        ids,
        aliases: cells(Role::Alias).map(str::to_owned).collect(),
        cells: kept(row, roles),
    }
}

/// Moodle's grading worksheet starts each row with a word of the site's language and a number.
fn participant_number(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_word = word.ends_with(' ') || word.contains('/') || !word.is_ascii();
    Some(&cell[word.len()..]).filter(|number| is_word && is_number(number))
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
        #![proptest_config(crate::seeded(256))]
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
