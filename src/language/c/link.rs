//! Linking objects, and putting the linker's errors in the student's terms.

use std::path::Path;

use super::build::{self, Object, reworded};
use super::units;
use crate::files::{File, Tree};
use crate::language::Stop;
use crate::language::compiled::{STUB, Workshop, kit};

/// Links `objects`, what else `loadcode` names, and the suite's libraries.
pub fn link(shop: &mut Workshop, objects: &[Object], options: &str) -> Result<File, Stop> {
    let mut command = shop.command(&["-pthread", "-Wl,--as-needed"]);
    // gold links C++ in a third of the time.
    if shop.toolchain.program.with_file_name("ld.gold").exists() {
        command.push("-fuse-ld=gold".into());
    }
    let named: Vec<_> = (0..).map(|index| format!("runtests_{index}.o")).zip(objects).collect();
    command.extend(named.iter().map(|(name, _)| kit(name)));
    // An object beside its source is left over from the student's own build.
    let stem = |path: &Path| path.with_extension("");
    let is_stale = |path: &Path| {
        shop.project.listed().any(|(_, source)| !units::is_header(source) && stem(&source.path) == stem(path))
    };
    let others = shop.project.others.iter().filter(|path| build::is_linked(path) && !is_stale(path));
    command.extend(others.map(|path| format!("./{}", path.display())));
    command.extend([&build::words(options), &build::checker_flags(shop), shop.flags].concat());
    command.extend(["-lm".into(), "-o".into(), kit("program")]);
    let files = named.iter().map(|(name, object)| (name, object.file.clone())).collect();
    let job = shop.job(command, Tree::default(), files);
    shop.make(job, "program").map_err(|stop| reworded(stop, |line| plainer(line, &named)))
}

fn plainer(line: &str, named: &[(String, &Object)]) -> Option<String> {
    if line.contains("undefined reference to") && line.ends_with("main'") && !line.contains("runtests_") {
        return Some("there is no `main` function".into());
    }
    if line.starts_with("collect2:") || line.contains("linker command failed") {
        return None;
    }
    let mut line = line.to_owned();
    for ours in [format!("{STUB}.cpp:"), format!("{STUB}.c:"), format!("{}:", super::staff::COPY)] {
        line = line.replace(&ours, "");
    }
    Some(named.iter().fold(line, |line, (name, object)| line.replace(name, &object.source)))
}
