//! `runtests init` carries the schemes inside the binary, and Cargo cannot see that by itself.

fn main() {
    println!("cargo::rerun-if-changed=schemes");
}
