//! Gives a row to everyone on the roster, and to each submission that matches none of them.

use std::collections::{HashMap, HashSet};

use tumble_base::text::natural_order;

use super::contestant::Contestant;
use super::download::Sender;
use super::labels::CourseSystem;
use super::listing::listed;
use super::matching::{MatchBasis, RosterMatch, RosterMatcher};
use super::people::RosterIndex;
use super::roster::sheet::Sheet;
use super::roster::{Person, RosterKind};
use super::spelling::{is_named_like_a_group, tidy};

pub(crate) fn enrol(
    senders: Vec<Sender>,
    people: &RosterIndex,
    warnings: &mut Vec<String>,
) -> Vec<Contestant> {
    let matcher = RosterMatcher::new(&senders, people);
    let matches: Vec<RosterMatch> = senders.iter().map(|sender| matcher.find(sender)).collect();
    let lacks_members = warn_of_groups(&senders, &matches, &matcher, people, warnings);

    let guessed = senders
        .iter()
        .zip(&matches)
        .filter(|(_, found)| found.basis == Some(MatchBasis::OtherColumn));
    let guessed = listed(guessed.map(|(sender, _)| &sender.name));
    if !guessed.is_empty() {
        warnings.push(format!("these submissions were matched by a column of the roster that may not hold names or ids: {guessed}; if it does, give it the heading `id`"));
    }

    // For each person, this lists the submissions that are or may be theirs.
    let mut fits = vec![Vec::new(); people.all.len()];
    for (sender, found) in matches.iter().enumerate() {
        (found.owners.iter()).for_each(|at| fits[*at].push((found.basis, sender)));
        (found.possible_owners.iter()).for_each(|at| fits[*at].push((None, sender)));
    }
    let (mut contestants, mut is_matched) = (Vec::new(), vec![false; senders.len()]);
    let mut contested = Vec::new();
    for (person, mut fits) in people.all.iter().zip(fits) {
        // The most certain match comes first.
        fits.sort_by(|a, b| b.cmp(a));
        let own = match fits[..] {
            [(best @ Some(_), sender), ..] if fits.get(1).is_none_or(|next| next.0 < best) => {
                Some(sender)
            }
            _ => None,
        };
        let mut contestant = absent(person);
        if let Some(at) = own {
            is_matched[at] = true;
            contestant.assign(&senders[at], &matches[at]);
            if let Some(roster) = people.roster {
                contestant.take_times(&roster.sheet);
            }
            // Members keep their own names and ids, rather than taking the group's.
            if matches[at].basis != Some(MatchBasis::Group) {
                contestant.id = senders[at].id.clone().unwrap_or(contestant.id);
                if person.name.is_empty() && people.kind() != RosterKind::GitHub {
                    contestant.name = tidy(&senders[at].name);
                }
            }
        }
        // Someone with a matched submission gets no note about others that only might be theirs.
        let rivals = fits[usize::from(own.is_some())..].iter();
        let rivals = rivals.filter(|fit| fit.0.is_some() || own.is_none());
        let rivals = listed(rivals.map(|fit| &senders[fit.1].name));
        if !rivals.is_empty() {
            contestant.notes.push(match own {
                Some(_) => format!("other submissions fit this row, but do not count: {rivals}"),
                None => {
                    format!("a submission may be this contestant's, but does not count: {rivals}")
                }
            });
            contestant.doubt = contestant.notes.last().cloned();
            if fits.get(1).is_some_and(|fit| fit.0.is_some()) {
                contested.push(contestant.name.clone());
            }
        }
        if own.is_none() && lacks_members {
            contestant
                .notes
                .push("may be in a group that sent work".into());
            contestant.doubt = contestant.doubt.take().or(contestant.notes.last().cloned());
        }
        contestants.extend((own.is_some() || !person.is_test_student).then_some(contestant));
    }
    if !contested.is_empty() {
        let names = listed(contested);
        warnings.push(format!(
            "several submissions fit each of these people: {names}"
        ));
    }

    let mut unmatched = Vec::new();
    for (at, sender) in senders
        .iter()
        .enumerate()
        .filter(|(at, _)| !is_matched[*at])
    {
        let id = sender.id.clone().unwrap_or_default();
        let name = Some(tidy(&sender.name)).filter(|name| !name.is_empty());
        let mut contestant = Contestant {
            name: name.unwrap_or_else(|| id.clone()),
            id,
            ..Contestant::default()
        };
        contestant.assign(sender, &matches[at]);
        if !matches[at].owners.is_empty() {
            let note = "another submission fits the same row of the roster";
            contestant.notes.push(note.into());
        }
        if people.roster.is_some() {
            let fix = "no single row of the roster fits this work, so it counts for nobody; correct the roster or the name of the folder";
            contestant.doubt = Some(fix.into());
        }
        unmatched.push(contestant);
    }
    if people.roster.is_some() && !unmatched.is_empty() {
        let names = listed(unmatched.iter().map(|contestant| &contestant.name));
        warnings.push(format!("no single row of the roster fits {names}"));
    }
    // People on the roster come first, so that they keep their ids if there is a clash.
    sort(&mut contestants);
    sort(&mut unmatched);
    contestants.extend(unmatched);
    make_ids_distinct(&mut contestants);
    sort(&mut contestants);
    contestants
}

/// Returns whether some work may be that of a group whose members are not known.
fn warn_of_groups(
    senders: &[Sender],
    matches: &[RosterMatch],
    matcher: &RosterMatcher,
    people: &RosterIndex,
    warnings: &mut Vec<String>,
) -> bool {
    let has_groups = matches
        .iter()
        .any(|one| one.basis == Some(MatchBasis::Group));
    let groups = matcher.groups.as_ref().filter(|_| has_groups);
    if let Some(groups) = groups.filter(|groups| !groups.column.is_known) {
        warnings.push(format!(
            "the submissions' names appear in the roster's column {}, so it was used as the \
             group column, and all members of a group share a grade",
            listed([&groups.column.heading])
        ));
    }
    let is_none_matched =
        people.roster.is_some() && matches.iter().all(|one| one.owners.is_empty());
    let may_be_group = |(sender, found): &(&Sender, &RosterMatch)| {
        let is_download = matches!(
            sender.system,
            Some(CourseSystem::Moodle | CourseSystem::Canvas)
        );
        let has_persons_number = !found.owners.is_empty() || !found.possible_owners.is_empty();
        let is_named_so = || found.owners.is_empty() && is_named_like_a_group(&sender.name);
        found.may_be_group && (has_persons_number || is_none_matched)
            || (is_download || is_none_matched) && is_named_so()
    };
    let unshared = senders.iter().zip(matches).filter(may_be_group);
    let names = listed(unshared.map(|(sender, _)| &sender.name));
    if !names.is_empty() {
        warnings.push(format!(
            "these may be groups' names, and the download does not say who the members are: \
             {names}; to give every member the grade, list them in a roster with a `group` column"
        ));
    }
    !names.is_empty()
}

impl Contestant {
    fn assign(&mut self, sender: &Sender, found: &RosterMatch) {
        self.late_mark = sender.is_late.then(|| "late".into());
        let notes = self
            .late_mark
            .iter()
            .chain(&sender.notes)
            .chain(&found.note);
        self.notes = notes.cloned().collect();
        self.uploads = sender.uploads.clone();
    }

    /// Moodle's status is understood only in English, as in "Submitted for grading - 2 hours late".
    fn take_times(&mut self, sheet: &Sheet) {
        let cell = |at: Option<usize>| at.map_or("", |at| &self.row[at][..]);
        let time = Some(cell(sheet.submitted)).filter(|time| time.contains(char::is_numeric));
        let status = cell(sheet.status);
        let late = status.split(" - ").find(|part| part.ends_with(" late"));
        (self.submitted, self.has_extension) =
            (time.map(Into::into), status.contains("Extension granted"));
        self.notes.extend(late.map(Into::into));
        self.late_mark = late.map(Into::into).or(self.late_mark.take());
    }
}

fn absent(person: &Person) -> Contestant {
    Contestant {
        name: person.shown().to_owned(),
        id: person.ids.first().cloned().unwrap_or_default(),
        cells: person.cells.clone(),
        row: person.row.clone(),
        ..Contestant::default()
    }
}

fn sort(contestants: &mut [Contestant]) {
    contestants.sort_by(|a, b| {
        natural_order(&a.name.to_lowercase(), &b.name.to_lowercase())
            .then_with(|| natural_order(&a.id, &b.id))
    });
}

fn make_ids_distinct(contestants: &mut [Contestant]) {
    let (mut taken, mut last_numbers) = (HashSet::new(), HashMap::new());
    for contestant in contestants {
        if contestant.id.is_empty() {
            contestant.id = contestant.name.clone();
        }
        let wanted = contestant.id.clone();
        let number = last_numbers.entry(wanted.clone()).or_insert(1);
        while !taken.insert(contestant.id.clone()) {
            *number += 1;
            contestant.id = format!("{wanted} ({number})");
        }
    }
}
