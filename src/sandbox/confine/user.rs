//! Who student code runs as. Credentials belong to a thread, and these change only the caller's.

use std::io;

use rustix::process::{Gid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::sandbox::sys::During;

/// The user and group `nobody`.
pub const NOBODY: u32 = 65534;

/// Under root, a cell without namespaces runs as this plus its keeper's pid: a user of its own, so
/// that the kernel counts its processes apart from every other cell's.
pub const FIRST_CELL_USER: u32 = 0x7000_0000;

/// The ranges of ids that exist in our user namespace, as (first, count). `kind` is `uid` or `gid`.
pub fn id_ranges(kind: &str) -> Vec<(u32, u32)> {
    let Ok(map) = std::fs::read_to_string(format!("/proc/self/{kind}_map")) else {
        return vec![(0, u32::MAX)];
    };
    let numbers: Vec<u32> = map.split_whitespace().filter_map(|number| number.parse().ok()).collect();
    numbers.chunks_exact(3).map(|range| (range[0], range[2])).collect()
}

/// Whether we are root, and `id` exists for us to become.
pub fn root_can_become(id: u32) -> bool {
    let exists = |kind| id_ranges(kind).iter().any(|(first, count)| id >= *first && id - first < *count);
    rustix::process::geteuid().is_root() && exists("uid") && exists("gid")
}

/// Becomes `id`, if given, and gives up every privilege for good.
///
/// Root's toolchains are often in directories that only root may search. With `read_any`, file
/// modes stop counting, which leaves the mounts or Landlock to decide what can be reached.
pub fn drop_privileges(id: Option<u32>, read_any: bool) -> io::Result<()> {
    let held = thread::capabilities(None)?.permitted;
    let useful = [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE];
    let kept = useful.into_iter().find(|capability| read_any && id.is_some() && held.contains(*capability));
    if kept.is_some() {
        // Without this, changing user drops it, and `access` ignores it.
        thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)
            .during("keeping read access")?;
    }
    if let Some(id) = id {
        let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
        // Some user namespaces forbid this, and then the groups are not ours to drop.
        _ = thread::set_thread_groups(&[]);
        thread::set_thread_res_gid(group, group, group).during("changing group")?;
        thread::set_thread_res_uid(user, user, user).during("changing user")?;
    }
    let set = kept.unwrap_or(CapabilitySet::empty());
    thread::set_capabilities(None, CapabilitySets { effective: set, permitted: set, inheritable: set })?;
    if let Some(capability) = kept {
        thread::configure_capability_in_ambient_set(capability, true)?;
    }
    Ok(thread::set_no_new_privs(true)?)
}
