//! The groups of flags that several commands take.

mod connection;
mod project;
mod reports;

use clap::{Args, Command};
pub(crate) use connection::RunArgs;
use converge_lang::{Diagnostic, Kind};
pub(crate) use project::{ProjectArgs, VaultArgs};
pub(crate) use reports::ReportArgs;

/// Another command's arguments, from its flags and its other words.
pub(crate) fn parse<A: Args>(flags: Vec<String>, others: &[String]) -> Result<A, Diagnostic> {
    let command = A::augment_args(Command::new("converge")).no_binary_name(true);
    let words = flags.into_iter().chain(["--".to_owned()]).chain(others.to_vec());
    let matches = command.args_override_self(true).try_get_matches_from(words);
    matches.and_then(|matches| A::from_arg_matches(&matches)).map_err(|error| {
        let text = error.to_string();
        Diagnostic::new(
            Kind::Usage,
            text.lines().next().unwrap_or_default().trim_start_matches("error: "),
        )
    })
}
