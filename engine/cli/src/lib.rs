//! The command line: one file for each command, and the flags that they share.

mod arguments;
mod commands;
mod context;
mod exit;
mod launch;
mod program;

use std::process::ExitCode;
use std::sync::Arc;

use converge_report::Console;

/// Deeply nested playbooks and templates recurse; untouched stack costs nothing.
const STACK_SIZE: usize = 64 << 20;

pub fn main() -> ExitCode {
    let worker = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| {
        let console = Arc::new(Console::default());
        program::run(std::env::args_os().collect(), &console)
            .unwrap_or_else(|errors| exit::report(&errors, &console))
    });
    let exit = worker.ok().and_then(|worker| worker.join().ok());
    ExitCode::from(exit.unwrap_or(exit::Exit::Bug) as u8)
}
