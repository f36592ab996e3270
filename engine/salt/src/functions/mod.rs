//! Salt's functions, for templates, for `unless` and `onlyif`, and for the command line.

mod accounts;
pub(crate) mod addresses;
mod catalogue;
mod files;
mod hashes;
mod host;
mod lookups;
mod matches;
mod served;
mod status;
mod utilities;

use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Kind, Result, Value};
pub(crate) use host::run_command;

use crate::render::Renderer;

pub(crate) type Function = fn(&Renderer, Arguments) -> Result<Value>;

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

/// Whether a template finds a function, or a module, of this name. One that it would find in Salt
/// alone is an error, since the template would go another way than it does there.
pub(crate) fn exists(renderer: &Renderer, name: &str) -> Result<bool> {
    let is_named = |known: &str| known == name || known.split('.').next() == Some(name);
    // `dig` is only there where its program is.
    let is_own = all().any(|(known, _)| is_named(known));
    if is_own && name.split('.').next() != Some("dig") {
        return Ok(true);
    }
    match catalogue::salt_has(&renderer.minion, name)? {
        true if !is_own && name.contains('.') => Err(unknown(name)),
        verdict => Ok(verdict),
    }
}

/// Why a name that does not [exist](exists) is undefined.
pub(crate) fn absent(name: &str) -> Diagnostic {
    Diagnostic::new(Kind::Undefined, format!("there is no function `{name}` on this host"))
        .suggest(name, all().map(|(known, _)| known))
}

fn all() -> impl Iterator<Item = &'static (&'static str, Function)> {
    const TABLES: &[&[(&str, Function)]] = &[
        accounts::FUNCTIONS,
        addresses::FUNCTIONS,
        files::FUNCTIONS,
        hashes::FUNCTIONS,
        host::FUNCTIONS,
        lookups::FUNCTIONS,
        matches::FUNCTIONS,
        served::FUNCTIONS,
        status::FUNCTIONS,
        utilities::FUNCTIONS,
    ];
    TABLES.iter().copied().flatten()
}

fn unknown(name: &str) -> Diagnostic {
    Diagnostic::new(Kind::Unsupported, format!("converge lacks Salt's function `{name}`"))
        .suggest(name, all().map(|(known, _)| known))
}

/// The only argument, as text.
pub(crate) fn only(arguments: Arguments, name: &'static str) -> Result<String> {
    let [argument] = arguments.bind([name])?;
    Ok(argument.required()?.to_string())
}
