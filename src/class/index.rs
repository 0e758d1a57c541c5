//! `index.html`: the class at a glance, for staff.

use std::cmp::Reverse;
use std::io;

use serde_json::{Value, json};

use super::overview::{Overview, Tally, status};
use super::row::shown;
use super::{attention, count, some_of};
use crate::mark;
use crate::report::Pages;

const BINS: usize = 10;
const ANSWERS_PER_TEST: usize = 3;
const NAMES_PER_ANSWER: usize = 200;

/// The page.
pub fn page(overview: &Overview) -> io::Result<String> {
    let manifest = &overview.results.manifest;
    let students = overview.rows.iter().map(|(student, row)| {
        let name = &student.person.name;
        let is_marked = row.waiting < overview.tests.len();
        json!({
            "name": name,
            "link": is_marked.then(|| format!("./{}/report.html", url_part(name))),
            "marks": row.questions.iter().chain([&row.total]).map(|mark| shown(mark.as_ref())).collect::<Vec<_>>(),
            "status": status(student, row),
        })
    });
    let tests = manifest.selected().zip(&overview.tests).map(|(test, tally)| {
        json!({
            "id": test.id,
            "desc": test.desc,
            "passed": tally.passed,
            "tried": tally.tried,
            "rate": (tally.passed * 100).checked_div(tally.tried),
        })
    });
    let mut commonest: Vec<_> = manifest.selected().zip(&overview.tests).collect();
    commonest.sort_by_key(|(_, tally)| Reverse(tally.answers.values().map(|(_, rows)| rows.len()).max()));
    let commonest = commonest.into_iter().map(
        |(test, tally)| json!({ "id": test.id, "desc": test.desc, "answers": answers(overview, tally) }),
    );
    let data = json!({
        "assignment": manifest.assignment,
        "size": count(overview.rows.len(), "student"),
        "averages": overview.averages(),
        "attention": attention::lines(overview, "RESULTS"),
    "commonest": commonest.collect::<Vec<_>>(),
        "out_of": mark::show(&overview.out_of).to_string(),
        "bins": histogram(overview),
        "suspects": overview.suspects(),
        "questions": manifest.questions(),
        "students": students.collect::<Vec<_>>(),
        "tests": tests.collect::<Vec<_>>(),
    });
    Pages::new(&[("index", include_str!("index.html"))]).render("index", &data)
}

fn histogram(overview: &Overview) -> Vec<Value> {
    let out_of = mark::to_f64(&overview.out_of);
    let mut counts = [0_usize; BINS];
    for total in overview.totals() {
        // The small addition keeps an exact boundary, such as 7/10, from rounding into the bin below.
        counts[((total * BINS as f64 / out_of + 1e-9) as usize).min(BINS - 1)] += 1;
    }
    let tallest = counts.into_iter().max().unwrap_or(0).max(1);
    let bin = |(index, count): (usize, usize)| {
        let (from, to) = (index * 100 / BINS, (index + 1) * 100 / BINS);
        json!({ "from": from, "to": if to == 100 { to } else { to - 1 }, "count": count, "height": (count * 100).div_ceil(tallest) })
    };
    counts.into_iter().enumerate().map(bin).collect()
}

/// A test's commonest wrong answers, and who gave them.
fn answers(overview: &Overview, tally: &Tally) -> Vec<Value> {
    let mut answers: Vec<_> = tally.answers.values().filter(|(words, _)| !words.is_empty()).collect();
    answers.sort_by_key(|(_, rows)| (Reverse(rows.len()), rows[0]));
    let answer = |(words, rows): &(String, Vec<u32>)| {
        let names: Vec<_> = rows.iter().map(|row| &overview.rows[*row as usize].0.person.name).collect();
        json!({ "words": words, "size": count(rows.len(), "student"), "names": some_of(&names, NAMES_PER_ANSWER) })
    };
    answers.into_iter().take(ANSWERS_PER_TEST).map(answer).collect()
}

fn url_part(name: &str) -> String {
    let encoded = |byte: u8| match byte {
        b'-' | b'_' | b'.' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    name.bytes().map(encoded).collect()
}
