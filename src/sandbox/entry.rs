//! How this program comes to run as a keeper or as `run-student`.
//!
//! The check runs before `main`, so that it also works when `main` belongs to another program that
//! uses this crate, or to a test harness.

use std::path::Path;

/// The name that a keeper is started under.
pub const KEEPER: &str = "runtests-keeper";

/// The name of the link that staff's programs find on their PATH.
pub const RUN_STUDENT: &str = "run-student";

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = before_main;

extern "C" fn before_main() {
    let name = std::env::args_os().next().unwrap_or_default();
    match Path::new(&name).file_name().and_then(|name| name.to_str()) {
        Some(KEEPER) => super::sys::exit(super::keeper::main()),
        Some(RUN_STUDENT) => super::sys::exit(super::run_student::main()),
        _ => {}
    }
}
