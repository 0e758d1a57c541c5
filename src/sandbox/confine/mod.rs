//! The kernel's means of confinement, a file for each.

pub mod landlock;
pub mod namespaces;
pub mod referee;
pub mod seccomp;
pub mod user;

/// The devices that a cell has.
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
