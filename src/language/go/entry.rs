//! Where a Go program starts, and how its files must change for it to start there.

use super::library::DRIVER;
use super::source::{self, declared, definition, imports, rename_main};
use crate::language::compiled::{Edits, Project, Source};

/// Predeclared names that a student could redefine so that a staff main's checks never fail.
const TRUSTED: [&str; 6] = ["panic", "recover", "len", "true", "false", "nil"];

/// What goes into package `main`.
pub struct Entry<'p> {
    /// A file under test. The others of its package come with it.
    pub anchor: &'p Source,
    /// The staff main.
    pub staff: Option<&'p Source>,
    /// A file whose `main` replaces the student's.
    pub stub: Option<String>,
    /// Whether a file may leave out its imports of common packages.
    pub implies_imports: bool,
    /// Ends the name of the exit that only the staff's file may use.
    secret: String,
}

impl<'p> Entry<'p> {
    /// The student's own `main`.
    pub fn program(project: &'p Project) -> Self {
        let has_main = project.listed().find(|(_, source)| definition(source, "main").is_some());
        let anchor = &project.files[has_main.map_or(0, |(file, _)| file)];
        Self { anchor, staff: None, stub: None, implies_imports: false, secret: String::new() }
    }

    /// A stub that calls functions of `anchor`'s package.
    pub fn functions(anchor: &'p Source, stub: String) -> Self {
        Self { anchor, staff: None, stub: Some(stub), implies_imports: true, secret: String::new() }
    }

    /// The `main` of a staff file.
    pub fn staff(project: &'p Project, main: &'p Source) -> Self {
        // No file can hold its own hash, and unlike a random word it keeps reports repeatable.
        let secret = project.tree.digest().to_hex()[..32].to_owned();
        let stub = format!(
            "package main\nimport runtestsDriver {DRIVER:?}\n\
             func exit{secret}(func(int)) func(int) {{ return runtestsDriver.Exit }}\n\
             func main() {{ main_staff(); runtestsDriver.Exit(0) }}\n"
        );
        let is_code = |(_, source): &(usize, &Source)| !source.stem().ends_with("_test");
        let anchor = &project.files[project.listed().find(is_code).map_or(0, |(file, _)| file)];
        Self { anchor, staff: Some(main), stub: Some(stub), implies_imports: false, secret }
    }

    /// Whether the staff main imports the student's package, rather than joining it.
    pub fn is_imported(&self, project: &Project) -> bool {
        let dir = self.anchor.dir();
        let leads_there = |import| source::locate(project, dir, import).is_some_and(|found| found == dir);
        self.staff.is_some_and(|staff| imports(staff).into_iter().any(leads_there))
    }

    /// The changes to one file of package `main`, which holds the student's `files`.
    pub fn edits(&self, source: &Source, files: &[&Source]) -> Edits {
        let secret = &self.secret;
        match self.staff {
            Some(staff) if staff.path == source.path => {
                let exits = source.redirect_calls(&["os.Exit"], &format!("exit{secret}(os.Exit)"));
                [exits, rename_main(source, "main_staff")].concat()
            }
            Some(staff) => [rename_main(source, "_   "), rename_clashes(source, files, staff)].concat(),
            // A blank function is still checked, and still uses the file's imports.
            None if self.stub.is_some() => rename_main(source, "_   "),
            None => Vec::new(),
        }
    }
}

/// Edits that move the student's names out of the way of those that the staff's file relies on.
fn rename_clashes(source: &Source, files: &[&Source], staff: &Source) -> Edits {
    fn names(source: &Source) -> impl Iterator<Item = &str> {
        let plain = declared(source).into_iter().filter(|(_, node)| node.kind() != "method_declaration");
        plain.map(|(name, _)| name).filter(|name| !matches!(*name, "main" | "init" | "_"))
    }
    let packages = imports(staff).into_iter().filter_map(|import| import.rsplit('/').next());
    let taken: Vec<_> = names(staff).chain(packages).chain(TRUSTED).collect();
    let mut clashes: Vec<_> =
        files.iter().flat_map(|file| names(file)).filter(|name| taken.contains(name)).collect();
    clashes.sort_unstable();
    let uses = source.nodes().map(|at| at.node).filter(|node| {
        matches!(node.kind(), "identifier" | "type_identifier" | "true" | "false" | "nil")
            && clashes.binary_search(&source.of(*node)).is_ok()
    });
    uses.map(|node| (node.byte_range(), format!("{}_student", source.of(node)))).collect()
}
