//! `converge completions`.

use clap::Args;
use clap_complete::Shell;

use crate::exit::{Exit, Outcome};
use crate::program::{self, Invocation};

#[derive(Args)]
pub(crate) struct CompletionsArgs {
    /// The shell that will read the script
    shell: Shell,
}

pub(crate) fn run(args: &CompletionsArgs, invocation: &Invocation) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program::declaration(), "converge", &mut script);
    invocation.console.bytes(&script);
    Ok(Exit::Success)
}
