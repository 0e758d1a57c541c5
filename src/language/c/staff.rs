//! Building a staff main with the student's files, in place of their own `main`.

use std::sync::LazyLock;

use regex::Regex;

use super::build::{self, Unit, reworded, words};
use super::link::link;
use super::{Dialect, outline, own_main, prototypes, units};
use crate::files::{File, Tree};
use crate::language::compiled::{Source, Workshop, is_rejection, kit};
use crate::language::syntax::Node;
use crate::language::{Stop, token};

/// The name of the changed copy of the staff's file.
pub const COPY: &str = "runtests_main";

static EXIT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[^\w.>:])((std)?::)?exit\s*\(").expect("the pattern is valid"));

pub fn build(dialect: Dialect, shop: &mut Workshop, main: &Source) -> Result<File, Stop> {
    let project = shop.project.clone();
    let included = units::reached(&project, main);
    // A test framework's `main` comes from a library, and would lose even to a weak one.
    let has_main = !outline::mains(main).is_empty();
    let (mut objects, mut broken) = (Vec::new(), None);
    let mut files = units::compiled(&project);
    files.retain(|file| !included.contains(file));
    for &file in &files {
        let object = shop.once(("tested", file, has_main), |shop| {
            let source = &project.files[file];
            let mut unit = Unit::of(dialect, shop, source);
            unit.kit.insert("runtests_weak.h", File::new(own_main::WEAK));
            unit.arguments.extend(["-include".into(), kit("runtests_weak.h")]);
            let edits = if has_main {
                own_main::where_needed(dialect, shop, source)
            } else {
                own_main::renamed(source)
            };
            unit.edit(source, edits);
            unit.compile_for_driver(dialect, shop)
        });
        // The student's own program stands aside, so its errors matter only if the test needs that file.
        let is_aside = || files.len() > 1 && !outline::mains(&project.files[file]).is_empty();
        match object {
            Err(stop) if is_rejection(&stop) && is_aside() => broken = broken.or(Some(stop)),
            object => objects.push(object?),
        }
    }
    // The way to pass has a name that no student could have written.
    let (exit, entry) = shop.once("staff entry", |shop| {
        let exit = format!("runtests_exit_{}", token()?);
        let mut unit = Unit::ours("runtests_staff.c", include_str!("driver/runtests_staff.c"));
        unit.arguments =
            [words(&format!("-fPIC -w -DSTAFF_EXIT={exit}")), build::machine_flags(shop)].concat();
        Ok::<_, Stop>((exit, unit.compile_as(Dialect::C, shop)?))
    })?;
    let mut unit = guarded(dialect, shop, main, &exit);
    for file in included.into_iter().filter(|_| !renames_main(main)) {
        unit.edit(&project.files[file], own_main::renamed(&project.files[file]));
    }
    let compiled = unit.compile_for_driver(dialect, shop);
    objects
        .extend([compiled.map_err(|stop| reworded(stop, |line| Some(line.replace(&exit, "exit"))))?, entry]);
    prototypes::check(&project, main, &files)?;
    link(shop, &objects, "-Wl,--gc-sections,--wrap=main")
        .map_err(|stop| broken.filter(|_| is_rejection(&stop)).unwrap_or(stop))
}

/// The staff's file, with its own `exit` made a way to finish, and with what a student's header may
/// have done to `assert` and `main` undone. Errors quote the original, which keeps its path.
fn guarded(dialect: Dialect, shop: &mut Workshop, main: &Source, exit: &str) -> Unit {
    let mut edits = main.redirect_calls(&["exit", "::exit", "std::exit"], exit);
    for text in main.nodes().map(|at| at.node).filter(|node| node.kind() == "preproc_arg") {
        edits.push((text.byte_range(), EXIT.replace_all(main.of(text), format!("${{1}}{exit}(")).into()));
    }
    let asserts = ["<assert.h>", "<cassert>"].iter().any(|header| main.text.contains(header));
    let mut undo = String::from(if renames_main(main) { "\n" } else { "\n#undef main\n" });
    if asserts && !main.mentions("NDEBUG") && !main.text.contains("define assert") {
        undo += "#undef NDEBUG\n#undef assert\n#include <assert.h>\n";
    }
    let is_outermost = |node: &Node| node.parent().is_some_and(|parent| parent.parent().is_none());
    for include in units::local_includes(main).map(|(node, _)| node).filter(is_outermost) {
        let line = include.start_position().row + 1 + main.of(include).matches('\n').count();
        edits.push((include.end_byte()..include.end_byte(), format!("{undo}#line {line}\n")));
    }
    let text = format!(
        "{} void {exit}(int) __attribute__((noreturn));\n#line 1 {:?}\n{}\n",
        dialect.pick("extern", "extern \"C\""),
        main.path,
        main.edited(edits)
    );
    let mut unit = Unit::of(dialect, shop, main);
    let copy = main.path.with_file_name(COPY);
    unit.path = format!("./{}", copy.display());
    unit.changed = Tree::from_iter([(copy, File::new(text)), (main.path.clone(), File::new(&main.bytes))]);
    // The compiler would answer for a student's `abs` or `strlen` itself.
    unit.arguments.push("-fno-builtin".into());
    unit
}

/// Whether the staff's file gives the student's `main` another name, in order to call it.
fn renames_main(main: &Source) -> bool {
    main.nodes().any(|at| at.node.kind() == "preproc_def" && main.field(at.node, "name") == "main")
}

/// Whether the staff's file fails to compile whatever the student wrote.
pub fn is_broken(dialect: Dialect, shop: &mut Workshop, main: &Source, errors: &str) -> bool {
    let place = format!("{}:", main.path.display());
    if !errors.lines().any(|line| line.contains(&place) && line.contains("error: ")) {
        return false;
    }
    if let Some(absent) = errors.lines().find(|line| line.contains(&place) && line.contains("fatal error: "))
    {
        // A header in angle brackets is the machine's to have.
        return !units::local_includes(main).any(|(_, name)| absent.contains(name));
    }
    let project = shop.project.clone();
    let mut alone = shop.without_student(&main.path.to_string_lossy(), File::new(&main.bytes));
    let unit = Unit { path: main.argument(), ..Unit::default() };
    match unit.compile(dialect, &mut alone) {
        // It needs a header of the student's, so only its own syntax can be judged.
        Err(stop) if stop.0.message.contains("fatal error: ") => {
            let is_sound = |source: &Source| source.tree().is_some_and(|tree| !tree.root_node().has_error());
            let mut headers = units::reached(&project, main).into_iter();
            !is_sound(main)
                && errors.contains("error: expected")
                && headers.all(|file| is_sound(&project.files[file]))
        }
        Err(stop) => is_rejection(&stop),
        Ok(_) => false,
    }
}
