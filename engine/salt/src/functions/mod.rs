//! Salt's functions, for templates, slots, guards, `module.run` and the command line.

mod accounts;
mod actions;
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
use crate::states::Work;
use crate::{Salt, python};

pub(crate) type Function = fn(&Renderer, Arguments) -> Result<Value>;

/// The tree's own function outranks converge's.
pub(crate) fn call(renderer: &Renderer, name: &str, arguments: Arguments) -> Result<Value> {
    if renderer.minion.salt.extensions.has_function(name) || actions::find(name).is_some() {
        return Work::outside(renderer, name, |work| call_within(work, name, arguments));
    }
    let found = all().find(|(known, _)| *known == name).ok_or_else(|| unknown(name))?;
    found.1(renderer, arguments).map_err(|error| blame(name, error, &renderer.minion))
}

/// What it changes is reported and journaled as part of the work's step.
pub(crate) fn call_within(work: &Work, name: &str, arguments: Arguments) -> Result<Value> {
    let outcome = match actions::find(name) {
        _ if work.minion.salt.extensions.has_function(name) => python::call(work, name, arguments),
        Some(action) => (action.run)(work, arguments),
        None => return call(&Renderer::new(work.minion, &work.step.env), name, arguments),
    };
    outcome.map_err(|failure| blame(name, work.minion.explain(&failure), work.minion))
}

fn blame(name: &str, error: Diagnostic, minion: &crate::minion::Minion) -> Diagnostic {
    match error.kind == Kind::Invalid && error.span.file().is_none() && !minion.is_unreachable() {
        true => introduced(&format!("`{name}` failed"), &error),
        false => error,
    }
}

/// The same error, with these words before its message.
pub(crate) fn introduced(words: &str, error: &Diagnostic) -> Diagnostic {
    let introduced =
        Diagnostic::new(error.kind, format!("{words}: {}", error.message)).at(&error.span);
    error.hints.iter().fold(introduced, Diagnostic::hint)
}

pub(crate) fn check(salt: &Salt, name: &str) -> Result<()> {
    let is_known = salt.extensions.has_function(name) || names().any(|known| known == name);
    is_known.then_some(()).ok_or_else(|| unknown(name))
}

/// Whether its purpose is to change a host.
pub(crate) fn is_action(name: &str) -> bool {
    actions::find(name).is_some_and(|action| action.changes)
}

/// Whether it may change a host in ways that no plan describes.
pub(crate) fn is_opaque(salt: &Salt, name: &str) -> bool {
    let only_looks = ["cmd.which", "cmd.which_bin", "cmd.has_exec"].contains(&name);
    salt.extensions.has_function(name) || (name.starts_with("cmd.") && !only_looks)
}

pub(crate) fn may_change(salt: &Salt, name: &str) -> bool {
    is_action(name) || is_opaque(salt, name)
}

/// Whether a template finds a function, or a module, of this name. One that it would find in Salt
/// alone is an error, since the template would go another way than it does there.
pub(crate) fn exists(renderer: &Renderer, name: &str) -> Result<bool> {
    let extensions = &renderer.minion.salt.extensions;
    if extensions.has_function(name) {
        return python::has_loaded(renderer, name);
    }
    let is_named = |known: &str| known == name || known.split('.').next() == Some(name);
    // `dig` is only there where its program is.
    let is_own = extensions.has_module(name) || names().any(is_named);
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
        .suggest(name, names())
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

fn names() -> impl Iterator<Item = &'static str> {
    all().map(|(name, _)| *name).chain(actions::all().map(|action| action.name))
}

fn unknown(name: &str) -> Diagnostic {
    Diagnostic::new(Kind::Unsupported, format!("converge lacks Salt's function `{name}`"))
        .suggest(name, names())
}

/// The only argument, as text.
pub(crate) fn only(arguments: Arguments, name: &'static str) -> Result<String> {
    let [argument] = arguments.bind([name])?;
    Ok(argument.required()?.to_string())
}
