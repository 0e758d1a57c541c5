//! Finding each student's row of a gradebook. Where there is doubt there is no match.

use std::collections::HashMap;

use super::layout::{Layout, participant};
use super::{Gradebook, number_in};
use crate::class::handins::Person;
use crate::class::table::Table;
use crate::submission::fold;

/// Something that a student is known by, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum By {
    Number,
    Login,
    /// A login less leading zeros, which spreadsheets drop, or an address less its domain.
    LooseLogin,
    Name,
}

/// Each person's row, if just one is theirs and no one has a better or equal claim to it.
pub fn pair(people: &[&Person], table: &Table, layout: &Layout) -> Vec<Option<usize>> {
    let mut index = HashMap::<_, Vec<_>>::new();
    for &row in &layout.students {
        let line = &table.rows[row];
        let number = layout
            .number
            .map(|column| line.get(column))
            .map(|cell| participant(cell).filter(|_| layout.system == Gradebook::Moodle).unwrap_or(cell));
        let logins = layout.logins.iter().map(|column| line.get(*column));
        let keys = (number.iter().map(|number| (By::Number, id(number))))
            .chain(logins.clone().map(|login| (By::Login, id(login))))
            .chain(logins.chain(number).map(|login| (By::LooseLogin, loose(login))))
            .chain([(By::Name, name(&layout.name(line)))]);
        for key in keys.filter(|(_, text)| !text.is_empty()) {
            let rows = index.entry(key).or_default();
            rows.extend((rows.last() != Some(&row)).then_some(row));
        }
    }
    let claim = |person: &&Person| {
        keys(person, layout.system).into_iter().find_map(|key| {
            // Brightspace's downloads number students by an id of its own, which may be another's OrgDefinedId.
            let is_contradicted = |row: usize| {
                let theirs = name(&layout.name(&table.rows[row]));
                layout.system == Gradebook::Brightspace
                    && person.number.is_some()
                    && !theirs.is_empty()
                    && theirs != name(&person.full_name)
            };
            match index.get(&key)?[..] {
                [row] if !is_contradicted(row) => Some((row, key.0)),
                _ => None,
            }
        })
    };
    let claims: Vec<_> = people.iter().map(claim).collect();
    let mut rivals = HashMap::<_, Vec<_>>::new();
    claims.iter().flatten().for_each(|(row, by)| rivals.entry(*row).or_default().push(*by));
    let is_best = |(row, by): &(usize, By)| rivals[row].iter().filter(|other| *other <= by).count() == 1;
    claims.into_iter().map(|claim| claim.filter(is_best).map(|(row, _)| row)).collect()
}

fn keys(person: &Person, system: Gradebook) -> Vec<(By, String)> {
    let number = number_in(person, system);
    let mut keys: Vec<_> = number.iter().map(|number| (By::Number, id(number))).collect();
    // Here the download's number is the gradebook's, so a namesake with another is someone else.
    if number.is_some() && system != Gradebook::Brightspace {
        return keys;
    }
    keys.extend(person.logins.iter().map(|login| (By::Login, id(login))));
    keys.extend(person.logins.iter().map(|login| (By::LooseLogin, loose(login))));
    keys.push((By::Name, name(if person.full_name.is_empty() { &person.name } else { &person.full_name })));
    keys
}

fn id(text: &str) -> String {
    fold(text.trim().trim_start_matches('#'))
}

fn loose(login: &str) -> String {
    let id = id(login);
    let user = id.split('@').next().unwrap_or_default();
    if user.bytes().all(|byte| byte.is_ascii_digit()) { user.trim_start_matches('0') } else { user }
        .to_owned()
}

/// A name's words in a fixed order, so that `Doe, Jo` is `Jo Doe`.
fn name(text: &str) -> String {
    let text = fold(text);
    let mut words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.join(" ")
}
