//! The command line: one file for each command, and the flags that they share.

mod arguments;
mod commands;
mod context;
mod exit;
mod launch;
mod origin;
mod process;
mod program;
mod recording;
mod supplied;

use std::process::ExitCode;

pub use commands::init::{StarterContent, StarterFile};

/// Deeply nested playbooks and templates recurse; untouched stack costs nothing.
const STACK_SIZE: usize = 64 << 20;

/// To be called before any thread is started. `starter` is what `converge init` writes.
pub fn main(starter: &'static [StarterFile]) -> ExitCode {
    let supplied = process::prepare();
    converge_contract::registry::install(converge_modules::REGISTRY);
    let worker = std::thread::Builder::new()
        .stack_size(STACK_SIZE)
        .spawn(move || program::run(std::env::args_os().collect(), supplied, starter));
    let code = worker.ok().and_then(|worker| worker.join().ok());
    ExitCode::from(code.unwrap_or(exit::Exit::Bug.code()))
}
