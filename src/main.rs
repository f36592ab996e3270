//! The `converge` binary.

use converge_cli::{StarterContent, StarterFile};

/// Built in here, so that editing a role rebuilds no library.
const STARTER: &[StarterFile] = include!(concat!(env!("OUT_DIR"), "/starter.rs"));

fn main() -> std::process::ExitCode {
    converge_cli::main(STARTER)
}
