//! The `runtests` command.

fn main() -> std::process::ExitCode {
    runtests::cli::main()
}
