//! What must run before what: `requires`, and tests that share state in a sequence.

use std::collections::{HashMap, HashSet};

use super::walk::{Found, Walked};
use super::{Test, lineage};
use crate::options::State;
use crate::sexp::Problem;

/// Suggesting an id scans them all, so it is done only for this many unknown ones.
const MOST_SUGGESTIONS: usize = 50;

/// What each node comes after. The tests are the first nodes. Each required id is one more, between
/// its members and the tests that require it, which keeps the number of edges linear.
pub struct Graph {
    after: Vec<Vec<usize>>,
}

/// Checks every `requires`, and gives each test its stage.
pub fn resolve(walked: &mut Walked) -> Graph {
    walked.tests.iter_mut().for_each(exempt_own_prerequisites);
    let tests = &walked.tests;
    let mut after = vec![Vec::new(); tests.len()];
    let mut groups = HashMap::new();
    let mut last_in_sequence = HashMap::new();
    for (index, test) in tests.iter().enumerate() {
        for id in &test.info.requires {
            let group = *groups.entry(id.as_str()).or_insert_with(|| {
                after.push(Vec::new());
                after.len() - 1
            });
            after[index].push(group);
        }
        for sequence in test.cases.iter().filter_map(|case| case.sequence.as_ref()) {
            after[index].extend(last_in_sequence.insert(sequence, index).filter(|last| *last != index));
        }
    }
    for (index, test) in tests.iter().enumerate() {
        for group in lineage(&test.info.id).filter(|id| !id.is_empty()).filter_map(|id| groups.get(id)) {
            after[*group].push(index);
        }
    }

    let graph = Graph { after };
    let stages = graph.stages(tests.len());
    let mut problems = graph.cycles(tests, &stages);
    let mut unknown = HashSet::new();
    for test in tests {
        for id in test.info.requires.iter().filter(|id| graph.after[groups[id.as_str()]].is_empty()) {
            let known =
                if unknown.insert(id) && unknown.len() <= MOST_SUGGESTIONS { &tests[..] } else { &[] };
            problems.push((test, unknown_id(test, id, known)));
        }
    }
    let found = |(test, problem): (&Test, _)| Found { id: test.info.id.clone(), unbalances: None, problem };
    walked.problems.extend(problems.into_iter().map(found));
    for (test, stage) in walked.tests.iter_mut().zip(stages) {
        test.stage = stage.unwrap_or_default();
    }
    graph
}

/// `(requires q1/basic)` in `q1` is about the rest of `q1`: `basic` does not wait for itself.
fn exempt_own_prerequisites(test: &mut Test) {
    let Some(form) = test.state.form("requires") else { return };
    let top = &test.state.assignment.hierarchy;
    let is_below = |id: &String| top.join(id).parent().is_some_and(|dir| dir.starts_with(form.dir()));
    if test.info.requires.iter().any(|id| test.info.is_within(id) && is_below(id)) {
        test.info.requires.retain(|id| !is_below(id));
    }
}

fn problem_at_id(state: &State, id: &str, message: String) -> Problem {
    let mut values = state.forms.get("requires").into_iter().flatten().flat_map(|form| &form.values);
    match values.find(|value| value.text().is_some_and(|text| text.trim_end_matches('/') == id)) {
        Some(value) => value.problem(message),
        None => state.problem_with("requires", message),
    }
}

fn unknown_id(test: &Test, id: &str, known: &[Test]) -> Problem {
    let problem = problem_at_id(&test.state, id, format!("there is no test or directory `{id}`"));
    let ids = || known.iter().flat_map(|test| lineage(&test.info.id)).filter(|id| !id.is_empty());
    let tail = id.trim_start_matches(['.', '/']).trim_start_matches("in/");
    let relative =
        lineage(&test.info.id).map(|dir| format!("{dir}/{tail}").trim_start_matches('/').to_owned());
    match relative.into_iter().find(|guess| ids().any(|id| id == guess)) {
        Some(meant) => problem.help(format!("did you mean `{meant}`?")),
        None => problem.help("an id is a path from the top of the hierarchy").suggest(id, ids()),
    }
}

impl Graph {
    /// Each node's stage; none for one that is in a cycle or waits on one.
    fn stages(&self, tests: usize) -> Vec<Option<usize>> {
        let mut waiting: Vec<_> = self.after.iter().map(Vec::len).collect();
        let mut followers = vec![Vec::new(); waiting.len()];
        for (node, earlier) in self.after.iter().enumerate() {
            earlier.iter().for_each(|earlier| followers[*earlier].push(node));
        }
        let mut stages = vec![None; waiting.len()];
        let mut ready: Vec<_> = (0..waiting.len()).filter(|node| waiting[*node] == 0).collect();
        while let Some(node) = ready.pop() {
            let latest = self.after[node].iter().filter_map(|earlier| stages[*earlier]).max();
            stages[node] = Some(latest.unwrap_or(0) + usize::from(node >= tests));
            for &follower in &followers[node] {
                waiting[follower] -= 1;
                if waiting[follower] == 0 {
                    ready.push(follower);
                }
            }
        }
        stages
    }

    /// A problem for each cycle, with a test that is in it.
    fn cycles<'a>(&self, tests: &'a [Test], stages: &[Option<usize>]) -> Vec<(&'a Test, Problem)> {
        let stuck = |node: &usize| stages[*node].is_none();
        let (mut seen, mut problems) = (HashSet::new(), Vec::new());
        for start in (0..tests.len()).filter(stuck) {
            let (mut trail, mut node) = (Vec::new(), start);
            while seen.insert(node) {
                trail.push(node);
                node = self.after[node].iter().copied().find(stuck).unwrap_or(node);
            }
            let cycle: Vec<_> = trail
                .iter()
                .skip_while(|other| **other != node)
                .filter_map(|node| tests.get(*node))
                .collect();
            if let Some(&blamed) = cycle.iter().find(|test| !test.info.requires.is_empty()) {
                let ids: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|test| test.info.id.as_str()).collect();
                let message = format!("`requires` makes a cycle: {}", ids.join(" waits for "));
                problems.push((
                    blamed,
                    blamed.state.problem_with("requires", message).help("remove one step of it"),
                ));
            }
        }
        problems
    }

    /// For each test, whether it is selected or must run before one that is.
    pub fn needed(&self, tests: &[Test]) -> Vec<bool> {
        let mut needed = vec![false; self.after.len()];
        let mut pending: Vec<_> = (0..tests.len()).filter(|index| tests[*index].info.selected).collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut needed[node], true) {
                pending.extend(&self.after[node]);
            }
        }
        needed.truncate(tests.len());
        needed
    }
}
