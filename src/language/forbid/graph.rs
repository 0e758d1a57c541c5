//! Which code leads to which: what a test reaches, and which calls come back round.

use std::collections::{HashMap, HashSet};

use super::facts::{Def, DefKind, Finding, What};

/// How surely one piece of code calls another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It needs the other, but does not call it.
    Needs,
    /// It calls the other or a namesake, depending on types that we do not know.
    MayCall,
    Calls,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: usize,
    pub strength: Strength,
    /// The line of a call that is made inside a function.
    pub line: Option<usize>,
    /// It leads to a method, and only if some reached code names that method's class.
    pub if_class_reached: bool,
}

impl Edge {
    pub fn new(to: usize, strength: Strength) -> Self {
        Self { to, strength, line: None, if_class_reached: false }
    }
}

/// The edges from each node. The first nodes are the definitions. Each of the rest stands for all
/// the definitions of one name, which keeps the number of edges linear.
#[derive(Debug, Default)]
pub struct Graph(pub Vec<Vec<Edge>>);

impl Graph {
    pub fn add(&mut self, edges: Vec<Edge>) -> usize {
        self.0.push(edges);
        self.0.len() - 1
    }

    /// For each node, whether `roots` lead to it.
    pub fn reach(&self, defs: &[Def], roots: Vec<usize>) -> Vec<bool> {
        let types: HashSet<_> =
            defs.iter().filter(|def| def.kind == DefKind::Type).map(|def| &def.name).collect();
        let class_of = |node: usize| defs.get(node)?.class.as_ref().filter(|class| types.contains(class));
        let mut due = roots;
        let mut waiting: HashMap<&String, Vec<usize>> = HashMap::new();
        for (node, _) in defs.iter().enumerate().filter(|(_, def)| def.implicit) {
            class_of(node).map_or(&mut due, |class| waiting.entry(class).or_default()).push(node);
        }
        let (mut reached, mut classes) = (vec![false; self.0.len()], HashSet::new());
        while let Some(node) = due.pop() {
            if std::mem::replace(&mut reached[node], true) {
                continue;
            }
            let class = match defs.get(node) {
                Some(def) if def.kind == DefKind::Type => Some(&def.name),
                Some(def) if def.kind == DefKind::Function && !def.is_static => class_of(node),
                _ => None,
            };
            if let Some(class) = class.filter(|class| classes.insert(*class)) {
                due.extend(waiting.remove(class).unwrap_or_default());
            }
            for edge in &self.0[node] {
                let awaited =
                    class_of(edge.to).filter(|class| edge.if_class_reached && !classes.contains(class));
                awaited.map_or(&mut due, |class| waiting.entry(class).or_default()).push(edge.to);
            }
        }
        reached
    }

    /// For each node, whether it leads to one of `targets`.
    pub fn leading_to(&self, mut targets: Vec<usize>) -> Vec<bool> {
        let mut into = vec![Vec::new(); self.0.len()];
        for (node, edges) in self.0.iter().enumerate() {
            edges.iter().for_each(|edge| into[edge.to].push(node));
        }
        let mut leads = vec![false; self.0.len()];
        while let Some(node) = targets.pop() {
            leads[node] = true;
            targets.append(&mut into[node]);
        }
        leads
    }

    /// Each call that is a step of a cycle.
    pub fn recursion(&self) -> Vec<Finding> {
        let (sure, possible) = (self.components(Strength::Calls), self.components(Strength::MayCall));
        let mut findings = Vec::new();
        for (def, edges) in self.0.iter().enumerate() {
            for edge in edges.iter().filter(|edge| edge.strength > Strength::Needs) {
                if let Some(line) = edge.line.filter(|_| possible[def] == possible[edge.to]) {
                    let sure = edge.strength == Strength::Calls && sure[def] == sure[edge.to];
                    findings.push(Finding { what: What::Recursion { sure }, def, line });
                }
            }
        }
        findings
    }

    /// Each node's strongly connected component, by Kosaraju's two searches.
    fn components(&self, least: Strength) -> Vec<usize> {
        let size = self.0.len();
        let (mut seen, mut finished, mut into) = (vec![false; size], Vec::new(), vec![Vec::new(); size]);
        for start in 0..size {
            let mut stack = Vec::new();
            if !std::mem::replace(&mut seen[start], true) {
                stack.push((start, self.0[start].iter()));
            }
            while let Some((node, edges)) = stack.last_mut() {
                let Some(edge) = edges.find(|edge| edge.strength >= least) else {
                    finished.push(*node);
                    stack.pop();
                    continue;
                };
                into[edge.to].push(*node);
                if !std::mem::replace(&mut seen[edge.to], true) {
                    stack.push((edge.to, self.0[edge.to].iter()));
                }
            }
        }
        let mut component = vec![usize::MAX; size];
        for leader in finished.into_iter().rev() {
            let mut stack = vec![leader];
            while let Some(node) = stack.pop() {
                if component[node] == usize::MAX {
                    component[node] = leader;
                    stack.append(&mut into[node]);
                }
            }
        }
        component
    }
}
