//! Confinement by Landlock, for machines that refuse user namespaces.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
};

use super::DEVICES;
use crate::sandbox::job::Area;
use crate::sandbox::protocol::View;
use crate::sandbox::sys;

/// The first version that stops `truncate`.
pub const TRUNCATE: u8 = 3;

/// The first version that stops signals, and the newest whose features we use.
pub const SIGNALS: u8 = 6;

/// The version to use, or 0 if the kernel has none. `RUNTESTS_LANDLOCK` lowers it, so that what
/// stands in for newer features on older kernels can be tested on any.
pub fn version() -> u8 {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the null pointer is not read.
    let kernel = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    let asked = std::env::var("RUNTESTS_LANDLOCK").ok().and_then(|version| version.parse().ok());
    (kernel.clamp(0, SIGNALS.into()) as u8).min(asked.unwrap_or(SIGNALS))
}

/// Rules that allow reading `view`, and anything in the `areas` under `root`.
pub fn rules(version: u8, view: &View, root: &Path, areas: &[Area]) -> io::Result<OwnedFd> {
    let build = || {
        let abi = ABI::from(i32::from(version));
        let all = AccessFs::from_all(abi);
        let mut rules =
            Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(all)?;
        if version >= SIGNALS {
            rules = rules.scope(Scope::from_all(abi))?;
        }
        let readable = view.paths.iter().map(PathBuf::from).chain(["/proc".into(), root.join("bin")]);
        let writable = areas.iter().map(|area| root.join(area.name())).chain(DEVICES.map(PathBuf::from));
        // Importers list the directory above the working one. The right to list it covers every area.
        let listable = (areas == Area::ALL).then_some(root);
        rules
            .create()?
            .add_rules(landlock::path_beneath_rules(listable, AccessFs::ReadDir))?
            .add_rules(landlock::path_beneath_rules(readable, AccessFs::from_read(abi)))?
            .add_rules(landlock::path_beneath_rules(writable, all))
    };
    let missing = || io::Error::other("this kernel has no Landlock");
    if version == 0 {
        return Err(missing());
    }
    Option::<OwnedFd>::from(build().map_err(io::Error::other)?).ok_or_else(missing)
}

/// Confines the calling thread, inside any confinement that it has. It allocates nothing.
pub fn restrict(rules: BorrowedFd) -> io::Result<()> {
    // SAFETY: it takes no pointer.
    sys::check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) }).map(drop)
}
