//! Building a crate with rustc. Our code follows the student's, so their lines keep their numbers.

use std::path::Path;

use super::DRIVER;
use crate::files::{self, File, Tree};
use crate::language::Stop;
use crate::language::compiled::{Edits, Project, Source, Workshop, kit, refuse_mention};
use crate::language::syntax::Node;
use crate::sandbox::Job;

/// Macros that a student could redefine so that a staff main's checks never fail.
const TRUSTED: [&str; 6] = ["assert", "assert_eq", "assert_ne", "matches", "panic", "unreachable"];

/// The item of this kind and name at the top of a file.
fn item<'s>(source: &'s Source, kind: &str, name: &str) -> Option<Node<'s>> {
    source.top().into_iter().find(|node| node.kind() == kind && source.field(*node, "name") == name)
}

/// The name of the module that a file would be, and the directory that is searched for it.
fn as_module(source: &Source) -> (String, &Path) {
    match (source.stem(), source.dir().file_name().zip(source.dir().parent())) {
        (stem, Some((name, above))) if stem == "mod" => (name.to_string_lossy().into(), above),
        (stem, _) => (stem, source.dir()),
    }
}

fn declares(parent: &Source, child: &Source) -> bool {
    let (name, dir) = as_module(child);
    (parent.dir() == dir || parent.path.with_extension("") == dir)
        && parent.path != child.path
        && item(parent, "mod_item", &name).is_some_and(|node| node.child_by_field_name("body").is_none())
}

fn rename_main(source: &Source, new: &str) -> Edits {
    let uses = source
        .nodes()
        .map(|at| at.node)
        .filter(|node| node.kind() == "identifier" && source.of(*node) == "main");
    let is_own = |node: &Node| node.prev_sibling().is_none_or(|before| before.kind() != "::");
    uses.filter(is_own).map(|node| (node.byte_range(), new.into())).collect()
}

/// Its text with `main` renamed but still in use, so that no lint finds anything newly dead.
fn without_main(source: &Source) -> String {
    match item(source, "function_item", "main") {
        Some(_) => source.edited(rename_main(source, "main_")) + "\nconst _: () = { let _ = main_; };",
        None => source.text.clone(),
    }
}

/// The student's own program.
pub fn program(shop: &mut Workshop, project: &Project) -> Result<File, Stop> {
    let with_main = project.listed().filter(|(_, source)| item(source, "function_item", "main").is_some());
    let root = with_main.min_by_key(|(_, source)| source.stem() != "main").map_or(0, |(file, _)| file);
    unchanged(shop, project, &project.files[root])
}

fn unchanged(shop: &mut Workshop, project: &Project, root: &Source) -> Result<File, Stop> {
    let job = job(shop, command(shop, project, root), project.recoded())?;
    shop.make(job, "program")
}

/// A program whose `main` is in `addition`, which is in the scope of `source`.
pub fn within(
    shop: &mut Workshop,
    project: &Project,
    source: &Source,
    addition: &str,
    mut changed: Tree,
) -> Result<File, Stop> {
    let (mut source, mut addition, mut is_rooted) = (source, addition.to_owned(), false);
    // A file that can stand alone is its own crate, so a fault elsewhere costs it nothing.
    loop {
        changed.insert(&source.path, File::new(format!("{}\n{addition}", without_main(source))));
        is_rooted |= source.text.contains("crate::")
            || source.text.contains("super::") && !source.text.contains("cfg(test)");
        let is_parent = |parent: &&Source| declares(parent, source) && changed.get(&parent.path).is_none();
        let Some(parent) = project.files.iter().filter(|_| is_rooted).find(is_parent) else { break };
        addition = forward_to(&as_module(source).0);
        source = parent;
    }
    with_driver(shop, project, source, changed).map_err(|stop| {
        // That error points at the end of the file, where our code is.
        let is_unclosed = |stop: &Stop| stop.0.message.contains("unclosed delimiter");
        let own = is_unclosed(&stop).then(|| unchanged(shop, project, source).err()).flatten();
        own.filter(is_unclosed).unwrap_or(stop)
    })
}

fn forward_to(module: &str) -> String {
    format!("pub fn main() -> ::std::process::ExitCode {{ {module}::main() }}\n")
}

/// A program that runs a staff main: as the crate's root if it brings the student's files in
/// itself, and otherwise as a module that sees all that they define.
pub fn staff_main(shop: &mut Workshop, project: &Project, main: &Source) -> Result<File, Stop> {
    let mut edits = rename_main(main, "staff_main");
    edits.extend(
        main.redirect_calls(&["std::process::exit", "process::exit", "exit"], &format!("::{DRIVER}::exit")),
    );
    let macros = main.nodes().filter(|at| at.field == Some("macro") && TRUSTED.contains(&main.of(at.node)));
    edits.extend(macros.map(|at| (at.node.byte_range(), format!("::std::{}", main.of(at.node)))));
    let text = format!(
        "{}\npub fn main() -> ::std::process::ExitCode {{ ::{DRIVER}::staff(staff_main) }}\n",
        main.edited(edits)
    );

    let is_included = |source: &Source| {
        main.text.contains(&format!("{}\"", source.path.file_name().unwrap_or_default().display()))
    };
    if project.listed().any(|(_, source)| declares(main, source) || is_included(source)) {
        let included = project.listed().filter(|(_, source)| is_included(source));
        let mut changed: Tree =
            included.map(|(_, source)| (&source.path, File::new(without_main(source)))).collect();
        changed.insert(&main.path, File::new(text));
        return with_driver(shop, project, main, changed);
    }
    let is_root = |source: &&Source| !project.listed().any(|(_, parent)| declares(parent, source));
    let root = project.listed().map(|(_, source)| source).find(is_root).unwrap_or(&project.files[0]);
    let path = root.path.with_file_name(main.path.file_name().unwrap_or_default());
    let changed = Tree::from_iter([(&path, File::new(text + "use super::*;\n"))]);
    let addition = format!(
        "#[path = {:?}]\nmod runtests_staff;\n{}",
        path.file_name().unwrap_or_default(),
        forward_to("runtests_staff")
    );
    within(shop, project, root, &addition, changed)
}

fn with_driver(shop: &mut Workshop, project: &Project, root: &Source, changed: Tree) -> Result<File, Stop> {
    refuse_mention(&project.files, DRIVER)?;
    let recipe =
        shop.command(&["--edition=2021", "--crate-type=rlib", "--crate-name", DRIVER, "-O", "driver.rs"]);
    let driver = shop.prebuilt("rust-driver", &[("driver.rs", include_str!("driver.rs"))], vec![recipe])?;
    let mut command = command(shop, project, root);
    // A file with no `main` need not use all that it defines, and a staff main's `exit` is replaced.
    command.extend(["-Adead_code", "-Aunused_imports", "--extern"].map(String::from));
    command.push(format!("{DRIVER}={}/lib{DRIVER}.rlib", driver.dir_from_work()));
    let mut laid = project.recoded();
    laid.overlay(&changed);
    let mut job = job(shop, command, laid)?;
    driver.attach(&mut job);
    shop.make(job, "program")
}

/// Runs `command` with the hash seed fixed.
fn job(shop: &mut Workshop, mut command: Vec<String>, changed: Tree) -> Result<Job, Stop> {
    let recipe = shop.command(&["--edition=2021", "--crate-type=lib", "--emit=obj", "-O", "hash_seed.rs"]);
    let seed = shop.prebuilt("rust-seed", &[("hash_seed.rs", include_str!("hash_seed.rs"))], vec![recipe])?;
    command.push(format!("-Clink-arg={}/hash_seed.o", seed.dir_from_work()));
    let mut job = shop.job(command, changed, Tree::default());
    seed.attach(&mut job);
    Ok(job)
}

fn command(shop: &Workshop, project: &Project, root: &Source) -> Vec<String> {
    let mut command =
        shop.command(&["--crate-name=program", "-Cstrip=symbols", "-o", &kit("program"), &root.argument()]);
    if !shop.flags.iter().any(|flag| flag.starts_with("--edition")) {
        command.push(format!("--edition={}", edition(project, root).unwrap_or(2021)));
    }
    if shop.flags.is_empty() {
        // Warnings would crowd the errors out of a report.
        command.push("-Awarnings".into());
    }
    [&command, shop.flags].concat()
}

/// The edition that the nearest `Cargo.toml` asks for.
fn edition(project: &Project, root: &Source) -> Option<u32> {
    let manifest = root.dir().ancestors().find_map(|dir| project.tree.get(dir.join("Cargo.toml")))?;
    let text = files::decode(&manifest.bytes);
    let line = text.lines().find(|line| line.trim_start().starts_with("edition"))?;
    line.split(['"', '\'']).nth(1)?.parse().ok().filter(|year| *year >= 2018)
}
