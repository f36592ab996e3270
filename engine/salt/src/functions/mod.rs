//! Salt's functions, for templates, for `unless` and `onlyif`, and for the command line.

mod host;
mod lookups;

use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Kind, Result, Value};
pub(crate) use host::run_command;

use crate::render::Renderer;

type Function = fn(&Renderer, Arguments) -> Result<Value>;

pub(crate) fn call(renderer: &Renderer, name: &str, arguments: Arguments) -> Result<Value> {
    let found = all().find(|(known, _)| *known == name).ok_or_else(|| unknown(name))?;
    found.1(renderer, arguments).map_err(|error| match error.kind {
        Kind::Invalid if error.span.file().is_none() && !renderer.minion.is_unreachable() => {
            error.hints.iter().fold(
                Diagnostic::invalid(format!("`{name}` failed: {}", error.message)),
                Diagnostic::hint,
            )
        }
        _ => error,
    })
}

pub(crate) fn check(name: &str) -> Result<()> {
    all().any(|(known, _)| *known == name).then_some(()).ok_or_else(|| unknown(name))
}

fn all() -> impl Iterator<Item = &'static (&'static str, Function)> {
    lookups::FUNCTIONS.iter().chain(host::FUNCTIONS)
}

fn unknown(name: &str) -> Diagnostic {
    Diagnostic::new(Kind::Unsupported, format!("converge lacks Salt's function `{name}`"))
        .suggest(name, all().map(|(known, _)| known))
}

/// The only argument, as text.
fn only(arguments: Arguments, name: &'static str) -> Result<String> {
    let [argument] = arguments.bind([name])?;
    Ok(argument.required()?.to_string())
}
