//! A tree's own grains, functions and states. They run on the host's Python, without Salt, and
//! converge answers their `__salt__` and `__states__`.

mod extensions;
mod session;
mod wire;

use converge_contract::{Failure, Result};
use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Map, SourceFile, Value, map};
pub(crate) use extensions::Extensions;
pub(crate) use session::Session;

use crate::config::BASE;
use crate::data;
use crate::minion::Minion;
use crate::render::Renderer;
use crate::states::{Verdict, Work};

pub(crate) fn call(work: &Work, name: &str, arguments: Arguments) -> Result<Value> {
    let Arguments { positional, keywords } = arguments;
    session::request(
        work,
        map! { "do" => "function", "name" => name, "arguments" => positional, "keywords" => keywords },
    )
}

/// Whether the module has loaded on this host, which its `__virtual__` decides.
pub(crate) fn has_loaded(renderer: &Renderer, name: &str) -> Result<bool, Diagnostic> {
    Ok(outside(renderer, name, map! { "do" => "exists", "name" => name })?.is_truthy())
}

/// Those that the files in `_grains` find, given the minion's present ones.
pub(crate) fn grains(minion: &Minion) -> Result<Map, Diagnostic> {
    if minion.salt.extensions.grain_files().next().is_none() {
        return Ok(Map::new());
    }
    Ok(data::flattened(&outside(
        &Renderer::new(minion, BASE),
        extensions::GRAINS,
        map! { "do" => "grains" },
    )?))
}

/// What the `run` of a `#!py` file returns.
pub(crate) fn render(
    renderer: &Renderer,
    file: &SourceFile,
    variables: &Map,
) -> Result<Value, Diagnostic> {
    let name = renderer.roots().name_of(&renderer.env, file.path()).unwrap_or_default();
    let mut context = variables.clone();
    context.set("saltenv", &renderer.env);
    outside(
        renderer,
        &name,
        map! { "do" => "render", "name" => &name, "source" => file.text(), "context" => context },
    )
}

fn outside(renderer: &Renderer, name: &str, request: Map) -> Result<Value, Diagnostic> {
    Work::outside(renderer, name, |work| session::request(work, request))
        .map_err(|failure| renderer.minion.explain(&failure))
}

fn state(work: &Work) -> Result<Verdict> {
    perform(work, work.step.state.name, Map::new())
}

fn reaction(work: &Work) -> Result<Verdict> {
    let function = work.step.state.name.rsplit('.').next();
    perform(work, &format!("{}.mod_watch", work.step.module()), map! { "sfun" => function })
}

fn perform(work: &Work, function: &str, more: Map) -> Result<Verdict> {
    let step = work.step;
    let mut offered = step.arguments.unrendered();
    offered.extend(map! { "name" => &step.name, "__id__" => &step.id, "__sls__" => &step.sls, "__env__" => &step.env });
    offered.extend(more);
    let own = Value::from_iter(step.own_arguments().keys().cloned());
    let returned = session::request(
        work,
        map! { "do" => "state", "name" => function, "keywords" => offered, "own" => own },
    )?;
    let verdict = verdict(&returned).ok_or_else(|| {
        Failure::new(format!(
            "`{function}` must return a mapping with `result`, `changes` and `comment`"
        ))
    })?;
    if verdict.result.is_none() || !verdict.changes.is_empty() {
        work.note_unplanned(format!("runs `{function}` with Python"))?;
    }
    Ok(verdict)
}

fn verdict(returned: &Value) -> Option<Verdict> {
    let result = returned.get("result")?;
    Some(Verdict {
        result: if result.is_null() { None } else { Some(result.as_bool()?) },
        changes: returned.get("changes")?.as_map()?.clone(),
        comment: data::texts(returned.get("comment")?).join("\n"),
        ..Verdict::default()
    })
}
