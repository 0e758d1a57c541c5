//! JUnit tests. They are listed from staff's sources, so that no submission can change the list.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::compiler::{self, Input};
use super::source::{Source, has_modifier, is_type, name_of};
use crate::files::{self, File, Tree};
use crate::language::resident::StaffSource;
use crate::language::syntax::{self, Grammar, Node};
use crate::language::{Case, Run, Stop};
use crate::options::State;
use crate::record::Reason;
use crate::sexp::Problem;

const TESTS: [&str; 6] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"];

/// An import of one of JUnit 5's marks for a test. Its assertions alone do not count.
static JUPITER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"org\.junit\.jupiter\.(api|params)\.(\*|\w*Test(Factory|Template)?\b)")
        .expect("a fixed pattern")
});

/// A test with more invocations than this is one case.
const MAX_INVOCATIONS: usize = 1000;

/// Which JUnit a file is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Framework {
    /// JUnit 4, which runs JUnit 3's tests too.
    Four,
    /// JUnit 5.
    Five,
}

/// The data of a unit test's case.
#[derive(Debug)]
pub struct UnitTest {
    /// Its file, and then the test's other files.
    pub files: Arc<[Arc<StaffSource>]>,
    /// What runs it.
    pub framework: Framework,
    /// Its class's binary name, without the package.
    pub class: String,
    /// Its method.
    pub method: String,
    /// Which of the method's invocations it is, from 1, if the source says how many there are.
    pub invocation: Option<usize>,
}

/// Our class that runs one test, compiled against the suite's JUnit.
#[derive(Clone, Debug)]
pub struct Adapter {
    /// Its name.
    pub class: String,
    /// Its class files, below `adapter/`.
    pub kit: Arc<Tree>,
}

impl Adapter {
    /// Compiles it, once for all submissions. That shows whether the class path has JUnit.
    pub fn of(run: &mut Run, framework: Framework) -> Result<Self, Stop> {
        let (name, text, jars) = match framework {
            Framework::Four => {
                ("Junit4", include_str!("driver/Junit4.java"), "JUnit 4: junit4.jar and hamcrest.jar")
            }
            Framework::Five => (
                "Junit5",
                include_str!("driver/Junit5.java"),
                "JUnit 5: junit-platform-console-standalone.jar, or the API, the engine and the launcher",
            ),
        };
        run.shared.get((run.bare_key(), &run.settings().classpath, framework), || {
            let inputs = [Input::root(Source::new(format!("{name}.java").as_ref(), text, true))];
            let lacking = |_| Stop::new(Reason::Suite, format!("the test's `classpath` lacks {jars}"));
            let products = compiler::compile(run, &inputs, &[])?.map_err(lacking)?;
            let kit = products
                .iter()
                .map(|product| (format!("adapter/{}", product.path()), File::new(&product.bytes)));
            Ok(Self { class: format!("runtests.junit.{name}"), kit: Arc::new(kit.collect()) })
        })
    }
}

/// A class of a test file.
struct TestClass {
    file: usize,
    name: String,
    /// The simple names of its superclass and interfaces.
    parents: Vec<String>,
    is_runnable: bool,
    /// If it is an annotation, the annotations on it.
    carried: Vec<String>,
    methods: Vec<Method>,
}

struct Method {
    name: String,
    /// Its annotations, unless it is private or static and so never a test.
    marks: Vec<String>,
    /// Whether one of them is staff's own mark for a test.
    is_composed: bool,
    /// Whether JUnit 3 would run it.
    is_named_test: bool,
    is_disabled: bool,
    invocations: Option<usize>,
}

/// One case for each test of the `unit` files, and for each of `base`.
pub fn cases(state: &State, base: &[Case]) -> Result<Vec<Case>, Vec<Problem>> {
    let files = state.settings.unit.iter().map(|path| StaffSource::read(path));
    let files: Vec<_> = files.collect::<Result<_, _>>().map_err(|problem| vec![problem])?;
    let mut classes = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let tree =
            Grammar::Java.parse(&file.text).map_err(|why| vec![Problem::at(&file.path, why.to_string())])?;
        read_classes(tree.root_node(), &file.text, index, &mut classes);
    }
    let composed = composed_marks(state, &classes);
    for method in classes.iter_mut().flat_map(|class| &mut class.methods) {
        method.is_composed = method.marks.iter().any(|mark| composed.contains(mark));
    }
    let mut cases = Vec::new();
    for class in classes.iter().filter(|class| class.is_runnable) {
        let methods = tests_of(class, &classes);
        let is_jupiter =
            methods.iter().any(|(file, method)| method.is_composed || JUPITER.is_match(&files[*file].text));
        let framework = if is_jupiter { Framework::Five } else { Framework::Four };
        let mut ordered = files.clone();
        ordered[..=class.file].rotate_right(1);
        let ordered: Arc<[_]> = ordered.into();
        for (_, method) in methods {
            let numbers = method.invocations.map_or(vec![None], |count| (1..=count).map(Some).collect());
            for invocation in numbers {
                let mut name = format!("{}.{}", class.name.replace('$', "."), method.name);
                name.extend(invocation.map(|number| format!("[{number}]")));
                let (class, method) = (class.name.clone(), method.name.clone());
                let test =
                    Arc::new(UnitTest { files: ordered.clone(), framework, class, method, invocation });
                cases.extend(base.iter().map(|streams| Case {
                    name: if base.len() > 1 {
                        format!("{name}, with {}", streams.name)
                    } else {
                        name.clone()
                    },
                    output: streams.output.clone().filter(|_| streams.answer.is_none()),
                    answer: None,
                    data: Some(test.clone()),
                    ..streams.clone()
                }));
            }
        }
    }
    let problem = if cases.is_empty() {
        state.problem_with("unit", "these files have no JUnit tests").help("a test is a method marked @Test")
    } else if state.settings.classpath.is_empty() {
        let problem =
            state.problem_with("unit", "JUnit tests need JUnit's jars, and there is no `classpath`");
        problem
            .help("add, for example, (classpath \"/usr/share/java/junit-platform-console-standalone.jar\")")
    } else {
        return Ok(cases);
    };
    Err(vec![problem])
}

/// Staff's own annotations that carry a test's mark, directly or not, as JUnit 5 allows.
fn composed_marks(state: &State, classes: &[TestClass]) -> HashSet<String> {
    let mut provided = Vec::new();
    for (path, file) in &state.assignment.provided.files {
        if path.extension().is_some_and(|extension| extension == "java")
            && let text = files::decode(&file.bytes)
            && text.contains("@interface")
            && let Ok(tree) = Grammar::Java.parse(&text)
        {
            read_classes(tree.root_node(), &text, 0, &mut provided);
        }
    }
    let (mut composed, mut due) = (HashSet::new(), TESTS.map(String::from).to_vec());
    while let Some(mark) = due.pop() {
        for class in classes.iter().chain(&provided).filter(|class| class.carried.contains(&mark)) {
            let name = class.name.rsplit('$').next().unwrap_or_default();
            due.extend(composed.insert(name.to_owned()).then(|| name.to_owned()));
        }
    }
    composed
}

/// The enabled tests that a class has or inherits, each with the file where it is written.
fn tests_of<'a>(class: &'a TestClass, all: &'a [TestClass]) -> Vec<(usize, &'a Method)> {
    let mut line = vec![class];
    let mut next = 0;
    while let Some(child) = line.get(next).copied() {
        for other in all {
            let is_parent = child.parents.iter().any(|name| other.name.rsplit('$').next() == Some(name));
            if is_parent && !line.iter().any(|known| std::ptr::eq(*known, other)) {
                line.push(other);
            }
        }
        next += 1;
    }
    let is_junit3 = line.iter().any(|class| class.parents.iter().any(|name| name == "TestCase"));
    let mut seen = HashSet::new();
    let methods = line.iter().flat_map(|class| class.methods.iter().map(|method| (class.file, method)));
    methods
        .filter(|(_, method)| {
            method.is_composed
                || method.marks.iter().any(|mark| TESTS.contains(&mark.as_str()))
                || (is_junit3 && method.is_named_test)
        })
        .filter(|(_, method)| seen.insert(&method.name) && !method.is_disabled)
        .collect()
}

fn read_classes(root: Node, text: &str, file: usize, classes: &mut Vec<TestClass>) {
    let mut pending: Vec<_> =
        syntax::children(root).into_iter().rev().map(|node| (node, String::new(), false)).collect();
    while let Some((node, outer, within_disabled)) = pending.pop() {
        if !is_type(node) {
            continue;
        }
        let name = format!("{outer}{}", name_of(node, text));
        let marks = annotations(node, text);
        let is_disabled = within_disabled || is_disabled(&marks);
        let is_reachable = outer.is_empty()
            || has_modifier(node, "static")
            || marks.iter().any(|(name, _)| *name == "Nested");
        let is_concrete = node.kind() == "class_declaration" && !has_modifier(node, "abstract");
        let clauses =
            ["superclass", "interfaces"].into_iter().filter_map(|field| node.child_by_field_name(field));
        let parents = clauses.flat_map(syntax::walk).filter(|visit| visit.node.kind() == "type_identifier");
        let members = node.child_by_field_name("body").map(syntax::children).unwrap_or_default();
        let methods = members.iter().filter(|member| member.kind() == "method_declaration");
        pending.extend(members.iter().rev().map(|member| (*member, format!("{name}$"), is_disabled)));
        classes.push(TestClass {
            file,
            name,
            parents: parents.map(|visit| syntax::text(visit.node, text).into()).collect(),
            carried: names(&marks, node.kind() == "annotation_type_declaration"),
            is_runnable: is_concrete && is_reachable && !is_disabled,
            methods: methods.map(|method| read_method(*method, text)).collect(),
        });
    }
}

fn read_method(node: Node, text: &str) -> Method {
    let (name, marks) = (name_of(node, text), annotations(node, text));
    let takes_nothing =
        node.child_by_field_name("parameters").is_some_and(|list| syntax::children(list).is_empty());
    Method {
        name: name.into(),
        marks: names(&marks, !has_modifier(node, "private") && !has_modifier(node, "static")),
        is_composed: false,
        is_named_test: name.starts_with("test") && takes_nothing && has_modifier(node, "public"),
        is_disabled: is_disabled(&marks),
        invocations: invocations(&marks, text).filter(|count| (1..=MAX_INVOCATIONS).contains(count)),
    }
}

/// Each annotation of a declaration, by its simple name.
fn annotations<'t, 's>(node: Node<'t>, text: &'s str) -> Vec<(&'s str, Node<'t>)> {
    let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
    let simple = |mark| name_of(mark, text).rsplit('.').next().unwrap_or_default();
    modifiers.map(syntax::children).unwrap_or_default().into_iter().map(|mark| (simple(mark), mark)).collect()
}

fn names(marks: &[(&str, Node)], they_count: bool) -> Vec<String> {
    marks.iter().filter(|_| they_count).map(|(name, _)| name.to_string()).collect()
}

fn is_disabled(marks: &[(&str, Node)]) -> bool {
    marks.iter().any(|(name, _)| matches!(*name, "Disabled" | "Ignore"))
}

/// How many times a test runs, where its annotations say so in literals.
fn invocations(marks: &[(&str, Node)], text: &str) -> Option<usize> {
    let is_source =
        |name: &str| name.ends_with("Source") || name.ends_with("Sources") || name == "RepeatedTest";
    let sources: Vec<_> = marks.iter().filter(|(name, _)| is_source(name)).collect();
    let [(name, mark)] = sources[..] else { return None };
    let arguments = syntax::children(mark.child_by_field_name("arguments")?);
    let [argument] = arguments[..] else { return None };
    let value = argument.child_by_field_name("value").unwrap_or(argument);
    match (*name, value.kind()) {
        ("RepeatedTest", _) => syntax::text(value, text).parse().ok(),
        ("ValueSource" | "CsvSource", "element_value_array_initializer") => {
            Some(syntax::children(value).len())
        }
        _ => None,
    }
}
