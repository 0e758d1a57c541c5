//! JUnit XML: a suite for each question, with marks as properties.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::wording::{self, name_of};
use super::{detail, harmless_line};
use crate::mark::{self, Exact};
use crate::record::{Record, Status, TestRecord};

pub fn write(record: &Record, verbosity: u8, out: &mut dyn Write) -> io::Result<()> {
    let mut report = Report::new(harmless_line(&record.submission));
    let mut notes = record.notes.iter();
    for (question, tests) in wording::by_question(record) {
        let mut suite = TestSuite::new(harmless_line(&question.id));
        suite.add_properties(question.complete.then(|| marks("earned", &question.earned)));
        suite.add_property(marks("possible", &question.possible));
        // Only a suite can hold properties, so the first holds the submission's notes.
        suite.add_properties(notes.by_ref().map(|note| Property::new("note", harmless_line(note))));
        suite.add_test_cases(tests.iter().map(|test| case(test, verbosity)));
        report.add_test_suite(suite);
    }
    report.serialize(out).map_err(io::Error::other)
}

fn marks(name: &str, marks: &Exact) -> Property {
    Property::new(name, mark::to_f64(marks).to_string())
}

fn case(test: &TestRecord, verbosity: u8) -> TestCase {
    let mut status = match test.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Partial | Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        Status::Skipped | Status::Deferred => TestCaseStatus::skipped(),
    };
    status.set_message(harmless_line(test.message.lines().next().unwrap_or(&name_of(test.status))));
    status.set_description(detail::plain(test, verbosity));
    if test.status != Status::Deferred && test.status != Status::Skipped && test.reason.is_some() {
        status.set_type(name_of(test.reason));
    }
    let mut case = TestCase::new(harmless_line(&test.id), status);
    case.set_classname(harmless_line(test.question()));
    let seconds = test.cases.iter().map(|case| case.seconds).sum();
    case.set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
    case.add_properties(test.earned.as_ref().map(|earned| marks("earned", earned)));
    case.add_properties([marks("possible", &test.value), Property::new("status", name_of(test.status))]);
    case.add_properties((!test.desc.is_empty()).then(|| Property::new("desc", harmless_line(&test.desc))));
    case
}
