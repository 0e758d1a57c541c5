//! One walk over a file's tree, which applies its language's rules to each node.

use std::collections::{HashMap, HashSet};

use super::facts::{Def, Facts, Manner, Scope, ScopeKind, Source, What};
use super::repair;
use super::rules::{self, Rule, Rules, among, field, fields};
use crate::language::syntax::{self, Grammar, Node, children};

/// How deeply blocks and functions may nest. Looking a name up takes a step for each.
const MAX_NESTING: usize = 500;

/// Where the walk is. A node starts from its parent's.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub scope: usize,
    /// The scope of the nearest function, or else of the file.
    pub function_scope: usize,
    pub def: usize,
    /// How far this node is below the statement that began `def`.
    pub below_statement: usize,
    /// In a pattern: the scope that its names go in, and the byte from which they are bound.
    pub pattern: Option<(usize, usize)>,
    /// Where the function's outermost open loop starts.
    pub loop_start: Option<usize>,
    /// In Racket's quasiquote.
    pub quoted: bool,
    /// Each child begins a definition.
    pub statements: bool,
}

/// What a node's ancestor has already decided about it.
#[derive(Clone, Copy)]
pub enum Mark {
    Skip,
    /// Its own rules have been dealt with, but not those of its children.
    Done,
    Expression,
    /// As [`Frame::pattern`].
    Pattern(usize, usize),
    /// It is the body of this definition.
    Body(usize),
    /// A rule to apply in place of its own.
    Instead(fn(&mut Reader, Node)),
}

/// Reads one file into [`Facts`].
pub struct Reader<'a> {
    pub facts: &'a mut Facts,
    pub grammar: Grammar,
    pub rules: &'static Rules,
    pub file: usize,
    /// The file is loaded by a test, so a part that runs only in a main program does not run.
    pub as_library: bool,
    pub at: Frame,
    /// The current node's line.
    pub line: usize,
    /// The byte at which it starts.
    pub byte: usize,
    /// The frames of the current node's ancestors.
    pub above: Vec<Frame>,
    /// Labels and Python's `global` names, by the scope of their function; macros, by the file's.
    pub declared: HashSet<(usize, String)>,
    /// Nodes that are called, with how many arguments.
    pub called: HashMap<usize, Option<usize>>,
    /// Errors in the tree that a rule has accounted for.
    pub excused: HashSet<usize>,
    source: &'a str,
    table: HashMap<&'static str, Vec<Rule>>,
    marks: HashMap<usize, Mark>,
    descend: bool,
}

/// Adds a file to `facts`. The error says why it cannot be read.
pub fn read(
    facts: &mut Facts,
    grammar: Grammar,
    path: &std::path::Path,
    source: &str,
    as_library: bool,
) -> Result<(), String> {
    let rules = Rules::of(grammar);
    let tree = (rules.parse)(grammar, source).map_err(|why| why.to_string())?;
    let repaired = repair::repaired(grammar, source, &tree);
    let (source, tree) = repaired.as_ref().map_or((source, &tree), |(source, tree)| (source, tree));
    let (file, scope, def) = (facts.files.len(), facts.scopes.len(), facts.defs.len());
    facts.files.push(Source { path: path.into(), scope, ..Source::default() });
    facts.scopes.push(Scope::default());
    facts.defs.push(Def { file, ..Def::default() });
    let mut table: HashMap<_, Vec<_>> = HashMap::new();
    for (kinds, rule) in rules.table {
        kinds.split_ascii_whitespace().for_each(|kind| table.entry(kind).or_default().push(*rule));
    }
    let mut reader = Reader {
        facts,
        grammar,
        rules,
        file,
        as_library,
        at: Frame { scope, function_scope: scope, def, ..Frame::default() },
        line: 1,
        byte: 0,
        above: Vec::new(),
        declared: HashSet::new(),
        called: HashMap::new(),
        excused: HashSet::new(),
        source,
        table,
        marks: HashMap::new(),
        descend: true,
    };
    reader.walk(tree.root_node())?;
    reader
        .first_error(tree.root_node())
        .map_or(Ok(()), |line| Err(format!("line {line} could not be parsed")))
}

impl<'a> Reader<'a> {
    fn walk(&mut self, root: Node) -> Result<(), String> {
        let mut nodes = syntax::walk(root);
        while let Some(visit) = nodes.next() {
            self.above.truncate(visit.depth);
            let parent = self.above.last().copied().unwrap_or(self.at);
            self.at = Frame { statements: false, below_statement: parent.below_statement + 1, ..parent };
            (self.descend, self.line, self.byte) = (true, line(visit.node), visit.node.start_byte());
            if parent.statements && visit.node.is_named() {
                self.begin_statement();
            }
            self.visit(visit.node);
            if self.facts.scopes[self.at.scope].nesting > MAX_NESTING {
                return Err(format!("its blocks are nested more than {MAX_NESTING} deep"));
            }
            self.above.push(self.at);
            if !self.descend {
                nodes.skip_children();
            }
        }
        Ok(())
    }

    fn first_error(&self, root: Node) -> Option<usize> {
        let mut nodes = syntax::walk(root);
        while let Some(visit) = nodes.next() {
            let node = visit.node;
            if !node.has_error() || self.excused.contains(&node.id()) {
                nodes.skip_children();
            } else if node.is_error() || !node.children(&mut node.walk()).any(|child| child.has_error()) {
                return Some(line(node));
            }
        }
        None
    }

    fn visit(&mut self, node: Node) {
        match self.marks.remove(&node.id()) {
            _ if syntax::is_comment(node) => return self.skip_children(),
            Some(Mark::Skip) => return self.skip_children(),
            Some(Mark::Done) => return self.at.pattern = None,
            Some(Mark::Instead(rule)) => return rule(self, node),
            Some(Mark::Expression) => self.at.pattern = None,
            Some(Mark::Pattern(scope, since)) => self.at.pattern = Some((scope, since)),
            Some(Mark::Body(def)) => self.at.def = def,
            None => {}
        }
        if !node.is_named() {
            if node.kind().bytes().all(|byte| byte.is_ascii_lowercase()) {
                self.found(What::Keyword(node.kind().into()), line(node));
            }
            return;
        }
        for rule in self.table.get(node.kind()).cloned().unwrap_or_default() {
            self.apply(rule, node);
        }
    }

    fn apply(&mut self, rule: Rule, node: Node) {
        match rule {
            Rule::Name if self.at.pattern.is_some() => self.bind_in_pattern(node),
            Rule::Name | Rule::Constant | Rule::Member(..) | Rule::Wraps(_) => self.use_chain(node),
            Rule::Literal => {}
            Rule::Loop => self.begin_loop(node),
            Rule::Skip => self.skip_children(),
            Rule::Skips(name) => self.mark_all(fields(node, name), Mark::Skip),
            Rule::Block => self.open(ScopeKind::Block),
            Rule::Lambda => self.open(ScopeKind::Function),
            Rule::Function(name) => match self.take_name(node, name) {
                Some(name) => self.begin_function(&name),
                None => self.open(ScopeKind::Function),
            },
            Rule::Type(name) => {
                let name = self.take_name(node, name);
                self.begin_type(name.as_deref().unwrap_or_default());
            }
            Rule::Inherits => self.facts.derived.extend(self.facts.scopes[self.at.scope].class.clone()),
            Rule::Statements => self.at.statements = true,
            Rule::Changes => self.note_change(node),
            Rule::Call(callee, arguments) => {
                let count = field(node, arguments).map(|arguments| children(arguments).len());
                self.called.extend(field(node, callee).map(|callee| (callee.id(), count)));
            }
            Rule::Binds(pattern, after) => {
                let since = field(node, after).map_or(0, |after| after.end_byte());
                self.mark_all(fields(node, pattern), Mark::Pattern(self.at.scope, since));
            }
            Rule::Evaluates(name) => self.mark_all(fields(node, name), Mark::Expression),
            Rule::Assigns(variable, value) => {
                if let Some((variable, value)) = field(node, variable).zip(field(node, value)) {
                    self.assign(variable, value);
                }
            }
            Rule::Typed(variables, declared) => {
                let words = field(node, declared).map(|node| self.type_words(node)).unwrap_or_default();
                fields(node, variables).into_iter().for_each(|variable| self.note_type(variable, &words));
            }
            Rule::Special(rule) => rule(self, node),
        }
    }

    fn note_change(&mut self, statement: Node) {
        let mut leftmost = std::iter::successors(Some(statement), |node| node.named_child(0));
        if let Some(variable) = leftmost.find(|node| self.is_name(*node)) {
            self.add_use(vec![self.name(variable)], None, Manner::Changed, variable);
        }
    }

    /// The rules for a node's kind.
    pub fn rules_of(&self, node: Node) -> &[Rule] {
        self.table.get(node.kind()).filter(|_| node.is_named()).map_or(&[], Vec::as_slice)
    }

    pub fn is_name(&self, node: Node) -> bool {
        self.rules_of(node).iter().any(|rule| matches!(rule, Rule::Name | Rule::Constant))
    }

    pub fn is_lambda(&self, node: Node) -> bool {
        self.rules_of(node).iter().any(|rule| matches!(rule, Rule::Lambda))
    }

    pub fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.source)
    }

    /// An identifier, as its language reads it.
    pub fn name(&self, node: Node) -> String {
        let text = self.text(node);
        match self.grammar {
            Grammar::Python if !text.is_ascii() => {
                unicode_normalization::UnicodeNormalization::nfkc(text).collect()
            }
            Grammar::C | Grammar::Cpp => text.trim_start_matches("__builtin_").into(),
            Grammar::Racket if text == "λ" => "lambda".into(),
            Grammar::Racket => text.replace(['|', '\\'], ""),
            Grammar::Rust => text.trim_start_matches("r#").into(),
            _ => text.into(),
        }
    }

    /// The name in a field, which is then not a use of that name.
    pub fn take_name(&mut self, node: Node, name: rules::Field) -> Option<String> {
        let name = field(node, name)?;
        self.mark(name, Mark::Skip);
        Some(self.name(name))
    }

    /// Whether a node's text is this, but for white space and the style of quotes.
    pub fn reads(&self, node: Node, wanted: &str) -> bool {
        let text = self.text(node);
        text.len() < 100 && among(wanted, &text.replace(char::is_whitespace, "").replace('\'', "\""))
    }

    /// Decides about a node that the walk has yet to reach. The first decision stands.
    pub fn mark(&mut self, node: Node, mark: Mark) {
        self.marks.entry(node.id()).or_insert(mark);
    }

    pub fn mark_all<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>, mark: Mark) {
        nodes.into_iter().for_each(|node| self.mark(node, mark));
    }

    pub fn skip_children(&mut self) {
        self.descend = false;
    }
}

/// The line that a node starts on, from 1.
pub fn line(node: Node) -> usize {
    node.start_position().row + 1
}
