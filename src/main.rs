//! The `converge` binary.

fn main() -> std::process::ExitCode {
    converge_cli::main()
}
