//! From findings to marks: hand marks, prerequisites and exact totals.

use std::collections::HashMap;

use serde::{Serialize, Serializer};

use super::gates::{self, Gate};
use super::{CaseResult, Finding, Findings, Reason, Status, TestResult, Visibility};
use crate::mark::{self, Exact};

/// The version of the JSON record.
const VERSION: u32 = 1;

/// One submission's marks. Every report is rendered from this.
#[derive(Clone, Debug, Serialize)]
pub struct Record {
    /// The version of this format.
    pub version: u32,
    /// The submission's name.
    pub submission: String,
    /// The marks known to be earned.
    #[serde(serialize_with = "number")]
    pub earned: Exact,
    /// The marks on offer.
    #[serde(serialize_with = "number")]
    pub possible: Exact,
    /// Whether every test has a mark.
    pub complete: bool,
    /// Repairs made to the submission, and other remarks.
    pub notes: Vec<String>,
    /// Totals by question, in suite order.
    pub questions: Vec<Question>,
    /// The tests, in suite order.
    pub tests: Vec<TestRecord>,
}

/// The total of one top-level directory.
#[derive(Clone, Debug, Serialize)]
pub struct Question {
    /// Its name.
    pub id: String,
    /// What it is about.
    pub desc: String,
    /// The marks known to be earned.
    #[serde(serialize_with = "number")]
    pub earned: Exact,
    /// The marks on offer.
    #[serde(serialize_with = "number")]
    pub possible: Exact,
    /// Whether each of its tests has a mark.
    pub complete: bool,
}

/// One test's mark.
#[derive(Clone, Debug, Serialize)]
pub struct TestRecord {
    /// Its path in the hierarchy.
    pub id: String,
    /// What it checks.
    pub desc: String,
    /// The marks on offer.
    #[serde(serialize_with = "number")]
    pub value: Exact,
    /// The marks earned, if known.
    #[serde(serialize_with = "number_or_null")]
    pub earned: Option<Exact>,
    /// The percentage earned, if known.
    #[serde(serialize_with = "number_or_null")]
    pub percent: Option<Exact>,
    /// How it came out.
    pub status: Status,
    /// Why it lost marks.
    pub reason: Option<Reason>,
    /// What happened.
    pub message: String,
    /// The suite's advice, when marks were lost.
    pub hint: Option<String>,
    /// What students may see.
    pub visibility: Visibility,
    /// Whether a person gave the mark.
    pub hand_marked: bool,
    /// The prerequisite that kept it from counting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
    /// Each case, as the machine found it.
    pub cases: Vec<CaseResult>,
}

impl TestRecord {
    /// The first level of the id.
    pub fn question(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }
}

impl Record {
    /// Works out the marks.
    pub fn new(findings: Findings) -> Self {
        let gates = gates::of(&findings.tests);
        let infos =
            findings.tests.iter().map(|test| &test.info).filter(|info| !info.question_desc.is_empty());
        let descs: HashMap<_, _> =
            infos.map(|info| (info.question().to_owned(), info.question_desc.clone())).collect();
        let tests: Vec<_> = (findings.tests.into_iter().zip(gates))
            .filter(|(finding, _)| finding.info.selected)
            .map(|(finding, gate)| score(finding, gate))
            .collect();
        let total = |id: &str, tests: &[TestRecord]| Question {
            id: id.to_owned(),
            desc: descs.get(id).cloned().unwrap_or_default(),
            earned: tests.iter().filter_map(|test| test.earned.as_ref()).sum(),
            possible: tests.iter().map(|test| &test.value).sum(),
            complete: tests.iter().all(|test| test.earned.is_some()),
        };
        let questions: Vec<_> = (tests.chunk_by(|a, b| a.question() == b.question()))
            .map(|tests| total(tests[0].question(), tests))
            .collect();
        Self {
            version: VERSION,
            submission: findings.submission,
            earned: questions.iter().map(|question| &question.earned).sum(),
            possible: questions.iter().map(|question| &question.possible).sum(),
            complete: questions.iter().all(|question| question.complete),
            notes: findings.notes,
            questions,
            tests,
        }
    }
}

impl Findings {
    /// For each test, whether it is known to be skipped for want of a prerequisite.
    pub fn skipped(&self) -> Vec<bool> {
        let gates = gates::of(&self.tests).into_iter();
        gates.map(|gate| gate.is_some_and(|(status, _)| status == Status::Skipped)).collect()
    }
}

fn score(Finding { info, result, hand }: Finding, gate: Gate) -> TestRecord {
    let mut result = result.unwrap_or_else(|| TestResult {
        reason: Some(Reason::System),
        message: "this test has not been run".into(),
        ..TestResult::default()
    });
    let hand_marked = hand.is_some();
    let mut blocked_by = None;
    if let Some(hand) = hand {
        result.status = Status::of(&hand.percent);
        let machine = result.reason.filter(|reason| !matches!(reason, Reason::Suite | Reason::System));
        result.reason = machine.filter(|_| result.status != Status::Passed);
        result.percent = hand.percent;
        result.message = hand.comment;
    } else if let Some((status, id)) = gate {
        let message = match status {
            Status::Skipped => format!("skipped, because {id} did not earn full marks"),
            _ => format!("this needs full marks on {id}, which has no mark yet"),
        };
        result = TestResult { status, reason: Some(Reason::Prerequisite), message, ..TestResult::default() };
        blocked_by = Some(id);
    }
    let percent = result.status.is_marked().then_some(result.percent);
    let lost = matches!(result.status, Status::Failed | Status::Partial);
    TestRecord {
        earned: percent.as_ref().map(|percent| match result.status {
            Status::Passed => info.value.clone(),
            _ => &info.value * percent / mark::full(),
        }),
        percent,
        id: info.id,
        desc: info.desc,
        value: info.value,
        status: result.status,
        reason: result.reason,
        message: result.message,
        hint: Some(info.hint).filter(|hint| lost && !hint.is_empty()),
        visibility: info.visibility,
        hand_marked,
        blocked_by,
        cases: result.cases,
    }
}

fn number<S: Serializer>(mark: &Exact, to: S) -> Result<S::Ok, S::Error> {
    match i64::try_from(mark.numer()) {
        Ok(whole) if mark.is_integer() => to.serialize_i64(whole),
        _ => to.serialize_f64(mark::to_f64(mark)),
    }
}

fn number_or_null<S: Serializer>(mark: &Option<Exact>, to: S) -> Result<S::Ok, S::Error> {
    match mark {
        Some(mark) => number(mark, to),
        None => to.serialize_none(),
    }
}
