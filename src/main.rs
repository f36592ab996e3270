//! The `converge` binary.

use converge_cli::{StarterContent, StarterFile};

/// With a thousand hosts, glibc's allocator takes a quarter of the controller's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Built in here, so that editing a role rebuilds no library.
const STARTER: &[StarterFile] = include!(concat!(env!("OUT_DIR"), "/starter.rs"));

fn main() -> std::process::ExitCode {
    converge_cli::main(STARTER)
}
