//! Making one result from those of a model's variants.

use crate::judge;
use crate::mark::{self, Exact};
use crate::options::{Accept, Scoring, Settings};
use crate::record::{CaseResult, Reason, Status};

/// One program that the model wrote, and how it did.
#[derive(Clone)]
pub struct Variant {
    pub code: String,
    cases: Vec<CaseResult>,
    /// None if it could not be judged.
    percent: Option<Exact>,
}

impl Variant {
    pub fn new(code: String, mut cases: Vec<CaseResult>, scoring: Scoring) -> Self {
        for case in &mut cases {
            // Words have no syntax errors: code that cannot be called says nothing about the answer.
            if matches!(case.reason, Some(Reason::CompileError | Reason::MissingFunction)) {
                case.message = format!("the model wrote code that cannot be run: {}", case.message);
                (case.status, case.reason) = (Status::Error, Some(Reason::System));
            }
        }
        let test = judge::test(cases, scoring);
        Self { code, percent: test.status.is_marked().then_some(test.percent), cases: test.cases }
    }

    /// Whether it earned anything.
    pub fn earns(&self) -> bool {
        self.percent.as_ref().is_some_and(|percent| *percent > Exact::default())
    }

    /// Its cases, with its code shown beside the one that best explains its result.
    fn shown(mut self, label: &str) -> Vec<CaseResult> {
        let first = |test: fn(Status) -> bool| self.cases.iter().position(|case| test(case.status));
        let lost = first(|status| status == Status::Error).or(first(|status| status != Status::Passed));
        let code =
            format!("the code written from the answer{label}:\n{}", judge::excerpt(self.code.as_bytes()));
        match self.cases.get_mut(lost.unwrap_or(0)) {
            Some(case) if lost.is_some() => case.message += &format!("\n{code}"),
            Some(case) => case.notes.push(code),
            None => {}
        }
        self.cases
    }
}

/// The cases to report: those of the variant that decides the mark, or for `mean` those of all.
pub fn combine(mut variants: Vec<Variant>, settings: &Settings) -> Vec<CaseResult> {
    let count = variants.len();
    let passing = variants.iter().filter(|variant| variant.percent == Some(mark::full())).count();
    let label = |at: usize| match count {
        1 => String::new(),
        _ => format!(" (variant {} of {count}; {passing} passed)", at + 1),
    };
    let rank = match settings.accept {
        Accept::Any => 0,
        Accept::Majority => count / 2,
        Accept::All => count - 1,
        Accept::Mean => {
            let each = variants.into_iter().enumerate();
            return each
                .flat_map(|(at, variant)| share(variant.shown(&label(at)), at, settings.scoring))
                .collect();
        }
    };
    // The mark is the one that `rank + 1` variants reach. An unjudged variant matters only if it
    // could change that.
    let ranked = |unknown: Exact| {
        let percent = |at: usize| variants[at].percent.clone().unwrap_or(unknown.clone());
        let mut order: Vec<_> = (0..count).map(percent).collect();
        order.sort_by(|a, b| b.cmp(a));
        order.swap_remove(rank)
    };
    let (least, most) = (ranked(Exact::default()), ranked(mark::full()));
    let settled = (least == most).then_some(least);
    let deciding = variants.iter().position(|variant| variant.percent == settled).unwrap_or(0);
    variants.swap_remove(deciding).shown(&label(deciding))
}

/// One variant's part of a mean. Under `(scoring all)` a single case stands for it.
fn share(mut cases: Vec<CaseResult>, at: usize, scoring: Scoring) -> Vec<CaseResult> {
    if scoring == Scoring::All {
        cases.sort_by_key(|case| (case.status != Status::Error, case.status == Status::Passed));
        cases.truncate(1);
    }
    cases.iter_mut().for_each(|case| case.name = format!("{}, variant {}", case.name, at + 1));
    cases
}
