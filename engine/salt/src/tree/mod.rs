//! Compiles a state tree for one host.
//!
//! `top` chooses the SLS files, `sls` reads them into declarations, `steps` makes a step of each
//! name, and `order` resolves the requisites and sorts the steps.

mod order;
pub mod pillar;
pub mod sls;
mod steps;
pub mod top;

use std::path::PathBuf;

use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Kind, Result, Span};
pub(crate) use order::{Requisite, is_requisite};
pub(crate) use steps::{Step, check, compile, find_state, only};

use crate::render::Renderer;

/// `a.b` is `a/b.sls`, or else `a/b/init.sls`.
fn locate(renderer: &Renderer, sls: &str) -> Option<PathBuf> {
    let stem = sls.replace('.', "/");
    [format!("{stem}.sls"), format!("{stem}/init.sls")]
        .iter()
        .find_map(|name| renderer.roots().find(&renderer.env, name))
}

/// The files that a name, which may be a glob, stands for. There must be one.
fn expand(renderer: &Renderer, pattern: &str, span: &Span) -> Result<Vec<(String, PathBuf)>> {
    if let Some(path) = locate(renderer, pattern) {
        return Ok(vec![(pattern.into(), path)]);
    }
    let files = renderer.roots().list(&renderer.env, "")?;
    let stems = files
        .keys()
        .filter_map(|name| name.strip_suffix("/init.sls").or(name.strip_suffix(".sls")));
    let known: std::collections::BTreeSet<_> = stems.map(|stem| stem.replace('/', ".")).collect();
    let matching = known.iter().filter(|name| fnmatch(pattern, name));
    let found: Vec<_> =
        matching.filter_map(|name| Some((name.clone(), locate(renderer, name)?))).collect();
    if found.is_empty() {
        let what = if renderer.is_pillar { "pillar" } else { "SLS" };
        let message =
            format!("there is no {what} `{pattern}` in the environment `{}`", renderer.env);
        return Err(Diagnostic::new(Kind::NotFound, message).at(span).suggest(pattern, &known));
    }
    Ok(found)
}

/// A name in an `include` of `sls`. Each leading dot after the first goes up a folder.
fn absolute(name: &str, sls: &str, path: &std::path::Path, span: &Span) -> Result<String> {
    let rest = name.trim_start_matches('.');
    if rest.len() == name.len() {
        return Ok(name.into());
    }
    let mut parts: Vec<_> = sls.split(['.', '/']).collect();
    if path.ends_with("init.sls") && parts.last() != Some(&"init") {
        parts.push("init");
    }
    let outside = || Diagnostic::syntax(format!("`{name}` leads out of the tree"), span);
    parts.truncate(parts.len().checked_sub(name.len() - rest.len()).ok_or_else(outside)?);
    parts.extend((!rest.is_empty()).then_some(rest));
    Ok(parts.join("."))
}
