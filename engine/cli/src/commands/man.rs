//! `converge man`: a manual page for each command, from the same declarations as `--help`.

use std::path::PathBuf;

use clap::Args;
use converge_lang::Diagnostic;

use crate::exit::{Exit, Outcome};
use crate::program;

#[derive(Args)]
pub(crate) struct ManArgs {
    /// Where to write them, such as ~/.local/share/man/man1
    folder: PathBuf,
}

pub(crate) fn run(ManArgs { folder }: &ManArgs) -> Outcome {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(program::declaration(), folder))
        .map_err(|error| Diagnostic::io("write into", folder, &error))?;
    Ok(Exit::Success)
}
