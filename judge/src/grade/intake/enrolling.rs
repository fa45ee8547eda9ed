//! Joins those who sent something to the roster. Someone else's grade is worse than none, so a
//! doubtful pair stays apart.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::folding::{fold, words};
use super::roster::{Person, Roster};
use super::senders::Sender;
use super::{Contestant, listed};
use crate::text::natural_order;

/// An id this short could be any number in a folder's name.
const SHORTEST_ID_WITHIN_NAME: usize = 4;

/// In words.
const LONGEST_NAME: usize = 5;

/// Why a sender is thought to be a person; the later the surer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Similar,
    SameText,
    SameId,
}

/// Places in the roster.
type People = BTreeSet<usize>;

struct Index<'a> {
    people: &'a [Person],
    by_text: HashMap<String, People>,
    by_name: HashMap<String, People>,
    by_id: HashMap<String, People>,
}

pub fn enrol(
    senders: Vec<Sender>,
    roster: Option<&Roster>,
    warnings: &mut Vec<String>,
) -> Vec<Contestant> {
    let people = roster.map_or(&[][..], |roster| &roster.people);
    let index = Index::of(people);
    let guesses: Vec<_> = senders.iter().map(|sender| index.look_up(sender)).collect();
    let mut claims = vec![Vec::new(); people.len()];
    for (likeness, guessed) in guesses.iter().filter(|(_, guessed)| guessed.len() == 1) {
        guessed
            .iter()
            .for_each(|person| claims[*person].push(*likeness));
    }

    let (mut contestants, mut strangers) = (Vec::new(), Vec::new());
    let (mut present, mut doubted) = (People::new(), People::new());
    for (sender, (likeness, guessed)) in senders.into_iter().zip(guesses) {
        let is_best = |person: &usize| {
            claims[*person]
                .iter()
                .filter(|rival| **rival >= likeness)
                .count()
                == 1
        };
        let place = guessed
            .first()
            .copied()
            .filter(|person| guessed.len() == 1 && is_best(person));
        let mut contestant = place.map(|at| absent(&people[at])).unwrap_or_default();
        if contestant.name.is_empty() || place.is_some_and(|at| people[at].name.is_empty()) {
            contestant.name = sender.name.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        contestant.id = sender.id.unwrap_or(contestant.id);
        contestant
            .notes
            .extend(sender.is_late.then(|| "late".into()));
        contestant.handed_in = sender.items;
        if roster.is_some() && place.is_none() {
            contestant.notes.push(match guessed.len() {
                0 => "not on the roster".into(),
                1 => "another submission fits the same row of the roster".into(),
                rows => format!("{rows} rows of the roster fit; add the id to tell them apart"),
            });
            strangers.push(contestant.name.clone());
            doubted.extend(guessed);
        }
        present.extend(place);
        contestants.push(contestant);
    }
    for (at, person) in people
        .iter()
        .enumerate()
        .filter(|(at, _)| !present.contains(at))
    {
        let mut contestant = absent(person);
        let doubt = "a submission in a row of its own may be this contestant's";
        contestant
            .notes
            .extend(doubted.contains(&at).then(|| doubt.into()));
        contestants.push(contestant);
    }
    if !strangers.is_empty() {
        warnings.push(format!(
            "no single row of the roster fits {}",
            listed(strangers)
        ));
    }
    contestants.sort_by(|a, b| {
        natural_order(&a.name.to_lowercase(), &b.name.to_lowercase())
            .then_with(|| natural_order(&a.id, &b.id))
    });
    make_ids_distinct(&mut contestants);
    contestants
}

fn absent(person: &Person) -> Contestant {
    let id = person.ids.first().cloned().unwrap_or_default();
    Contestant {
        name: if person.name.is_empty() {
            &id
        } else {
            &person.name
        }
        .clone(),
        id,
        cells: person.cells.clone(),
        ..Contestant::default()
    }
}

fn make_ids_distinct(contestants: &mut [Contestant]) {
    let mut taken = HashSet::new();
    for contestant in contestants {
        if contestant.id.is_empty() {
            contestant.id = contestant.name.clone();
        }
        let (wanted, mut number) = (contestant.id.clone(), 1);
        while !taken.insert(contestant.id.clone()) {
            number += 1;
            contestant.id = format!("{wanted} ({number})");
        }
    }
}

/// A name in each order that it may be written in, folded.
fn spellings(name: &str) -> Vec<String> {
    let mut words = words(name);
    let mut spellings = Vec::new();
    for _ in 0..words.len().min(8) {
        spellings.push(fold(&words.join(" ")));
        // Canvas leaves nothing between the words, even between numbers.
        spellings.push(words.concat());
        words.rotate_left(1);
    }
    spellings
}

impl<'a> Index<'a> {
    fn of(people: &'a [Person]) -> Self {
        let [mut by_text, mut by_name, mut by_id] = [(); 3].map(|()| HashMap::<_, People>::new());
        for (at, person) in people.iter().enumerate() {
            for text in person
                .ids
                .iter()
                .chain(&person.aliases)
                .chain([&person.name])
            {
                by_text.entry(text.to_lowercase()).or_default().insert(at);
            }
            for spelling in spellings(&person.name) {
                by_name.entry(spelling).or_default().insert(at);
            }
            for id in &person.ids {
                let mailbox = id.split('@').next().unwrap_or_default();
                by_id.entry(id_key(mailbox)).or_default().insert(at);
            }
        }
        Self {
            people,
            by_text,
            by_name,
            by_id,
        }
    }

    fn look_up(&self, sender: &Sender) -> (Likeness, People) {
        let find = |map: &HashMap<String, People>, key: String| {
            map.get(&key)
                .filter(|_| !key.is_empty())
                .cloned()
                .unwrap_or_default()
        };
        let same_text = find(&self.by_text, sender.name.to_lowercase());
        let mut similar =
            &find(&self.by_name, fold(&sender.name)) | &find(&self.by_id, id_key(&sender.name));
        let Some(id) = &sender.id else {
            let long_words = words(&sender.name).into_iter().filter(|word| {
                word.len() >= SHORTEST_ID_WITHIN_NAME && word.contains(char::is_numeric)
            });
            if similar.is_empty() {
                similar.extend(long_words.flat_map(|word| find(&self.by_id, id_key(&word))));
                // The number may be a year or a slip, if the words beside it are someone else's name.
                let (words, has_number) = (words(&sender.name), !similar.is_empty());
                let runs = (1..=LONGEST_NAME)
                    .flat_map(|length| words.windows(length))
                    .filter(|_| has_number);
                similar.extend(runs.flat_map(|run| find(&self.by_name, fold(&run.join(" ")))));
            }
            return match same_text.is_empty() {
                true => (Likeness::Similar, similar),
                false => (Likeness::SameText, same_text),
            };
        };
        // A course system's number for someone may be another's student number by chance.
        let mut same_id = find(&self.by_id, id_key(id));
        same_id.retain(|at| match &self.people[*at] {
            Person {
                system_id: Some(own),
                ..
            } => own == id,
            Person { name, .. } => {
                name.is_empty()
                    || similar.contains(at)
                    || similar.is_empty() && shares_a_word(name, &sender.name)
            }
        });
        if !same_id.is_empty() {
            return (Likeness::SameId, same_id);
        }
        let (likeness, mut named) = match same_text.is_empty() {
            true => (Likeness::Similar, similar),
            false => (Likeness::SameText, same_text),
        };
        named.retain(|at| self.people[*at].system_id.is_none());
        (likeness, named)
    }
}

/// Spreadsheets drop the zeros that a number starts with.
fn id_key(id: &str) -> String {
    fold(id).trim_start_matches('0').to_owned()
}

fn shares_a_word(name: &str, other: &str) -> bool {
    let other = fold(other);
    words(name)
        .iter()
        .any(|word| word.len() > 2 && other.contains(word))
}
