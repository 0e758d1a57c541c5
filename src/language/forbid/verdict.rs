//! Whether the code that a test reaches uses what it forbids, and how to say so.

use std::collections::{BTreeMap, HashSet};

use super::facts::{DEFAULT_EXPORT, DefKind, Finding, What};
use super::link::{Links, link};
use super::load::Program;
use super::names::Listed;
use super::start::Start;
use crate::judge;

/// How many places a message lists, and how much of each line it shows.
const SHOWN_PLACES: usize = 5;
const SHOWN_WIDTH: usize = 120;

#[derive(Clone, Debug)]
pub enum Verdict {
    Clean,
    Forbidden(String),
    /// We cannot tell, for this reason.
    Unknown(String),
}

impl Verdict {
    /// Leaves a use to a person, since it may not count.
    fn doubted(self, why: &str) -> Self {
        match self {
            Self::Forbidden(use_of) => Self::Unknown(format!("{why}: {use_of}")),
            other => other,
        }
    }
}

/// A submission, ready for any test's question.
pub struct Analysis {
    program: Program,
    links: Links,
}

impl Analysis {
    pub fn new(program: Program) -> Self {
        Self { links: link(&program), program }
    }

    pub fn verdict(&self, start: &Start, forbid: &[String], allow: &[String]) -> Verdict {
        let Some(roots) = self.roots(start) else {
            // The function is missing, or is made in a way that we cannot follow.
            return self
                .verdict(&Start::Anywhere, forbid, allow)
                .doubted("the test may or may not reach this");
        };
        let (defs, Links { graph, preparing, .. }) = (&self.program.facts.defs, &self.links);
        if *start == Start::Anywhere {
            let all: Vec<_> = defs.iter().map(|def| def.kind != DefKind::Alias).collect();
            return self.judge(&all, forbid, allow);
        }
        let reached = graph.reach(defs, roots);
        let verdict = self.judge(&reached, forbid, allow);
        let roots = preparing.roots(graph, &reached);
        if roots.is_empty() || !matches!(verdict, Verdict::Clean) {
            return verdict;
        }
        self.judge(&graph.reach(defs, roots), forbid, allow)
            .doubted("code that runs while loading may set a global which the test uses")
    }

    fn judge(&self, reached: &[bool], forbid: &[String], allow: &[String]) -> Verdict {
        let facts = &self.program.facts;
        let [forbid, allow] = [forbid, allow].map(|names| {
            names.iter().map(|name| Listed::new(name, self.program.grammar)).collect::<Vec<_>>()
        });
        let (mut sure, mut doubtful) = (BTreeMap::new(), BTreeMap::new());
        for name in &forbid {
            for finding in self.violations(name, &allow, reached) {
                // The code may use only the allowed part of a module that it imports whole.
                let is_doubtful = matches!(finding.what, What::Recursion { sure: false })
                    || (self.imports_whole(finding) && allow.iter().any(|allowed| allowed.narrows(name)));
                let places = if is_doubtful { &mut doubtful } else { &mut sure };
                places.entry((facts.defs[finding.def].file, finding.line)).or_insert((name.written, finding));
            }
        }
        match (self.describe(&sure), self.describe(&doubtful)) {
            (Some(message), _) => Verdict::Forbidden(message),
            (None, Some(message)) => Verdict::Unknown(message),
            (None, None) => Verdict::Clean,
        }
    }

    fn roots(&self, start: &Start) -> Option<Vec<usize>> {
        let (facts, links) = (&self.program.facts, &self.links);
        match start {
            Start::Anywhere => Some(Vec::new()),
            Start::Function(name) => {
                let method = name.rsplit(['.', ':']).next().unwrap_or(name);
                let top_level = links.entries.get(name).or(links.entries.get(method)).cloned();
                let member = || Some(facts.names[*facts.members.get(method)?].defs.clone());
                top_level.or_else(member).or_else(|| links.entries.get(DEFAULT_EXPORT).cloned())
            }
            Start::Script { names, members } => {
                let top_level = names.iter().filter_map(|name| links.entries.get(name)).flatten();
                Some(
                    top_level
                        .chain(members.iter().filter_map(|name| links.members.get(name)))
                        .copied()
                        .collect(),
                )
            }
        }
    }

    fn violations(&self, name: &Listed, allow: &[Listed], reached: &[bool]) -> Vec<&Finding> {
        let facts = &self.program.facts;
        let file = |finding: &Finding| facts.defs[finding.def].file;
        let is = |name: &Listed, finding: &Finding| name.matches(&finding.what, &facts.files[file(finding)]);
        let all = || facts.findings.iter().chain(&self.links.findings);
        let in_code = |finding: &Finding| facts.defs[finding.def].kind != DefKind::Alias;
        let renamed =
            all().any(|found| reached[found.def] && in_code(found) && name.is_owned_by(&found.what));
        let all = all().filter(|finding| is(name, finding) || (renamed && name.ends_in(&finding.what)));
        let (imports, mut uses): (Vec<_>, Vec<_>) =
            all.partition(|finding| matches!(finding.what, What::Import(_)));

        // A file's import goes with the code that uses it. With no such code, it goes with the file, as it
        // does if it brings in every name, since any bare name could then be the module's.
        let using: HashSet<_> = uses.iter().copied().filter(|used| in_code(used)).map(file).collect();
        let active: HashSet<_> =
            facts.defs.iter().zip(reached).filter(|pair| *pair.1).map(|pair| pair.0.file).collect();
        let exceptions: Vec<_> = allow.iter().filter(|allowed| allowed.narrows(name)).collect();
        let imports = imports.into_iter().filter(|import| {
            let of_file = facts.defs[import.def].kind == DefKind::Statement;
            let whole = self.imports_whole(import);
            let unclaimed =
                of_file && active.contains(&file(import)) && (whole || !using.contains(&file(import)));
            let excepted = name.is_any_import() && allow.iter().any(|allowed| is(allowed, import));
            !excepted && (whole || exceptions.is_empty()) && (reached[import.def] || unclaimed)
        });
        uses.retain(|finding| reached[finding.def] && !exceptions.iter().any(|allowed| is(allowed, finding)));
        imports.chain(uses).collect()
    }

    fn imports_whole(&self, finding: &Finding) -> bool {
        let facts = &self.program.facts;
        let wildcards = &facts.files[facts.defs[finding.def].file].wildcards;
        matches!(&finding.what, What::Import(module) if wildcards.contains(module))
    }

    fn describe(&self, places: &BTreeMap<(usize, usize), (&str, &Finding)>) -> Option<String> {
        let facts = &self.program.facts;
        let (&(file, line), &(name, finding)) = places.first_key_value()?;
        let function = Some(&facts.defs[finding.def].name).filter(|name| !name.is_empty());
        let function =
            function.map_or("a function".into(), |name| format!("`{}`", judge::clip(name, SHOWN_WIDTH)));
        let deed = match finding.what {
            What::Loop => "uses a loop, and this test forbids `loops`".into(),
            What::Recursion { sure: true } => {
                format!("leads back to {function}, and this test forbids `recursion`")
            }
            What::Recursion { sure: false } => {
                format!("may lead back to {function}, and this test forbids `recursion`")
            }
            What::Import(_) if Listed::new(name, self.program.grammar).is_any_import() => {
                format!("imports a module, and this test forbids `{name}`")
            }
            What::Import(_) => format!("imports `{name}`, which this test forbids"),
            _ => format!("uses `{name}`, which this test forbids"),
        };
        let mut message = format!("line {line} of {} {deed}", facts.files[file].path.display());
        for &(file, line) in places.keys().take(SHOWN_PLACES) {
            let code = self.program.texts[file].lines().nth(line.saturating_sub(1)).unwrap_or_default();
            let path = facts.files[file].path.display();
            message += &format!("\n{path}:{line}: {}", judge::clip(code.trim(), SHOWN_WIDTH));
        }
        if places.len() > SHOWN_PLACES {
            message += &format!("\nand {} more", places.len() - SHOWN_PLACES);
        }
        Some(message)
    }
}
