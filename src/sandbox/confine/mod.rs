//! The kernel's means of confinement, a file for each.

pub mod landlock;
pub mod namespaces;
pub mod referee;
pub mod seccomp;
mod stand_in;
pub mod user;

/// The devices that a cell has.
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// The other names of a cell's temporary directory.
const TMP_NAMES: [&str; 3] = ["/tmp", "/var/tmp", "/dev/shm"];
