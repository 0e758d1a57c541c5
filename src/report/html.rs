//! One submission's report as a page that needs nothing but itself.

use std::io::{self, Write};
use std::sync::LazyLock;

use serde_json::json;

use super::Pages;
use super::detail::{Explainer, Told};
use super::wording::{self, out_of};
use crate::record::Record;

static PAGES: LazyLock<Pages> = LazyLock::new(|| Pages::new(&[("report", include_str!("report.html"))]));

pub fn write(record: &Record, verbosity: u8, out: &mut dyn Write) -> io::Result<()> {
    let (mut explainer, mut told) = (Explainer::new(verbosity), Told::default());
    let mut questions = Vec::new();
    for (question, tests) in wording::by_question(record) {
        let entries = tests.iter().map(|test| {
            json!({
                "id": test.id,
                "desc": wording::own_desc(test, question),
                "status": test.status,
                "symbol": wording::symbol(test.status),
                "marks": out_of(test.earned.as_ref(), &test.value),
                "unmarked": wording::unmarked(test.status),
                "lines": explainer.explain(test, told.before(test)),
            })
        });
        questions.push(json!({
            "id": question.id,
            "desc": question.desc,
            "marks": wording::question_marks(question, tests),
            "tests": entries.collect::<Vec<_>>(),
        }));
    }
    let page = json!({
        "submission": record.submission,
        "total": wording::total(record),
        "notices": wording::remarks(record).chain(record.notes.clone()).collect::<Vec<_>>(),
        "questions": questions,
    });
    writeln!(out, "{}", PAGES.render("report", &page)?)
}
