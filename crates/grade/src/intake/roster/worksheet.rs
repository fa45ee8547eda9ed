//! Moodle's grading worksheet. Its headings and cells are in the teacher's language, but its
//! columns always come in one order, of which those in brackets depend on the settings:
//!
//! identifier, [name, [e-mail and other ids]], status, [three dates], [group], [marker], grade,
//! [maximum or scale], [workflow], can be changed, [submitted at, [text]], graded at, [feedback]

use std::ops::Range;

use super::cells::{Row, Spellings, is_amount};
use super::columns::{Role, Table, is_address, role};
use super::sheet::{Sheet, Target, Worksheet, amount};
use crate::intake::spelling::{fold, is_number};

/// Splits `Participant 7`, `Teilnehmer/in7` or `参加者7` into the word and the number.
pub(crate) fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_word = (word.len() >= 5 || !word.is_ascii())
        && word.starts_with(|first: char| !first.is_lowercase())
        && !word.contains(|character: char| character.is_numeric() || character == '@');
    Some((word, &cell[word.len()..])).filter(|(_, number)| is_word && is_number(number))
}

/// Returns `None` unless the rows are a worksheet's. The first column alone does not prove that,
/// since any list may have cells such as `Team 7`.
pub(crate) fn heading_row(rows: &[Row]) -> Option<usize> {
    let (word, _) = rows.iter().rev().find_map(|row| participant(&row[0]))?;
    let has_word = |row: &&Row| participant(&row[0]).is_some_and(|own| own.0 == word);
    let at = rows.iter().position(|row| has_word(&row))?.checked_sub(1)?;
    let headings = &rows[at];
    let people: Vec<&Row> = rows[at + 1..].iter().filter(has_word).collect();
    let has_grades = role(&headings[0]) == Role::Id
        && !word.ends_with(|last: char| last.is_ascii_alphabetic() || "-_".contains(last))
        && headings.iter().any(|cell| role(cell) == Role::Dropped);
    let has_decimals = |at: usize| people[0][at].contains(['.', ',']) && is_maximum(&people, at);
    let is_telling = |at: usize| is_modified_time(headings, &people, at) || has_decimals(at);
    let is_worksheet = people.len() * 2 >= rows.len() - at - 1
        && (fold(word).starts_with("particip")
            || has_grades
            || (3..headings.len()).any(is_telling));
    is_worksheet.then_some(at)
}

/// Assigns roles to the columns by position, and fills in `sheet`. Returns the range of columns
/// that may hold the group.
pub(crate) fn arrange(table: &mut Table, spellings: &Spellings, sheet: &mut Sheet) -> Range<usize> {
    table.roles[0] = Role::Id;
    let people = table.rows.iter();
    let people: Vec<&Row> = people
        .filter(|row| participant(&row[0]).is_some())
        .collect();
    let width = table.headings.len();
    let time = (3..width).find(|at| is_modified_time(&table.headings, &people, *at));
    let before_time = || (3..time.unwrap_or(width)).rev();
    let maximum = (before_time().find(|at| is_maximum(&people, *at)))
        .or_else(|| before_time().find(|at| is_scale(&people, *at)));
    let grade = (table.position("grade").filter(|at| *at > 0))
        .or(maximum.map(|at| at - 1))
        .or(time.map(|at| (at - 2).max(2)))
        .unwrap_or(width);

    let has_address = |at: usize| people.iter().any(|row| is_address(&row[at]));
    let mail = (1..grade).rfind(|at| has_address(*at));
    // With anonymous marking, the status comes second. Many people share a status.
    let has_names = grade > 1
        && match table.roles[1] {
            Role::Dropped | Role::Group => false,
            Role::Other | Role::Id if grade == width || grade > 2 => {
                mail.is_some_and(|at| at > 1)
                    || mail.is_none()
                        && table.distinct(1) * 2 > people.len()
                        && (grade == 2 || table.distinct(1) >= table.distinct(2))
            }
            role => matches!(role, Role::Name | Role::FirstName | Role::LastName),
        };
    let is_prose = |cell: &String| {
        cell.contains(char::is_alphabetic)
            && (cell.contains(' ') || !cell.contains(char::is_numeric))
    };
    let after_person = mail.unwrap_or(usize::from(has_names)) + 1;
    let status = (table
        .with_role(Role::Dropped)
        .into_iter()
        .find(|at| *at < grade))
    .or_else(|| {
        let is_status = |at: &usize| {
            table.roles[*at] == Role::Other && people.iter().all(|row| is_prose(&row[*at]))
        };
        // User names, which also are words, differ for everyone.
        let is_shared = |at: &usize| table.distinct(*at) < people.len();
        let mut columns = (after_person..grade).filter(is_status);
        (columns.clone().find(is_shared).or(columns.next())).filter(|_| grade < width)
    });
    let times =
        Vec::from_iter((grade..width).filter(|at| is_modified_time(&table.headings, &people, *at)));
    let graded_at = times
        .last()
        .copied()
        .filter(|at| times.len() > 1 || !fold(&table.headings[*at]).contains("submission"));
    let prefix = people
        .first()
        .and_then(|row| participant(spellings.of(&row[0])));
    sheet.status = status;
    sheet.submitted = times.first().copied().filter(|at| Some(*at) != graded_at);
    sheet.target = Some(Target::Moodle(Worksheet {
        name: has_names.then_some(1),
        grade: Some(grade).filter(|at| *at < width),
        graded_at,
        maximum: maximum.and_then(|at| amount(&people[0][at])),
        has_scale: maximum.is_some_and(|at| at > grade && !is_amount(&people[0][at])),
        prefix: prefix.map_or("", |own| own.0).into(),
    }));
    for at in 1..width {
        let is_date = |row: &&Row| is_time(&row[at]);
        if table.roles[at] == Role::Group {
            // The teacher may have added it anywhere.
        } else if at >= grade || Some(at) == status || people.iter().all(is_date) {
            table.roles[at] = Role::Dropped;
        } else if has_address(at) {
            table.roles[at] = Role::Mail;
        } else if at == 1 && has_names && !table.roles[2..].contains(&Role::LastName) {
            table.roles[at] = Role::Name;
        }
    }
    after_person.max(grade.saturating_sub(2))..grade
}

/// The two "Last modified (…)" headings keep their brackets in every translation.
fn is_modified_time(headings: &Row, people: &[&Row], at: usize) -> bool {
    headings[at].contains(['(', '（']) && people.iter().all(|row| is_time(&row[at]))
}

fn is_time(cell: &str) -> bool {
    let is_clock = |text: &[u8]| matches!(text, [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9']);
    let is_year = |word: &str| word.len() == 4 && word.starts_with("20");
    let mut numbers = cell.split(|character: char| !character.is_ascii_digit());
    matches!(cell, "-" | "'-")
        || cell.as_bytes().windows(4).any(is_clock)
        || cell.split(' ').count() > 3 && numbers.any(is_year)
}

/// The maximum grade is the same number for everyone, and follows the column of grades.
fn is_maximum(people: &[&Row], at: usize) -> bool {
    is_amount(&people[0][at])
        && people.iter().all(|row| {
            row[at] == people[0][at] && (row[at - 1].is_empty() || is_amount(&row[at - 1]))
        })
}

/// A scale is the same list for everyone, and follows a column of values from that list.
fn is_scale(people: &[&Row], at: usize) -> bool {
    people[0][at].contains(' ')
        && (people.iter()).all(|row| row[at] == people[0][at] && row[at].contains(&row[at - 1]))
}
