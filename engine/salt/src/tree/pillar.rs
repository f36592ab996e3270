//! A host's pillar: the files that its top file chooses, merged in order.

use std::collections::HashSet;
use std::path::Path;

use converge_lang::{Kind, Map, Node, Result, Value, secrets};

use super::{absolute, expand, top};
use crate::data;
use crate::minion::Minion;
use crate::render::Renderer;

/// `given` is the command line's `pillar=`, which the files see and which outranks them.
pub(crate) fn compile(minion: &Minion, env: Option<&str>, given: &Value) -> Result<Value> {
    let minion = &Minion::clone(minion).with_pillar(given.clone());
    let mut pillar = Value::from(Map::new());
    for (env, choices) in top::choose(minion, true, env)? {
        let renderer = Renderer { is_pillar: true, ..Renderer::new(minion, &env) };
        for choice in choices {
            let files = match expand(&renderer, &choice.sls, &choice.span) {
                Err(error) if error.kind == Kind::NotFound && choice.is_optional => continue,
                files => files?,
            };
            for (sls, path) in files {
                let more = read(&renderer, &sls, &path, Map::new(), &mut HashSet::new())?;
                pillar = merge(minion, &pillar, &more)?;
            }
        }
    }
    let pillar = data::merge(&pillar, given, false);
    secrets::hide_by_names(&pillar);
    Ok(pillar)
}

fn merge(minion: &Minion, low: &Value, high: &Value) -> Result<Value> {
    let settings = &minion.salt.settings;
    let strategy = settings.text("pillar_source_merging_strategy").unwrap_or("smart".into());
    data::merge_by(&strategy, low, high, settings.values.flag("pillar_merge_lists"))
}

fn read(
    renderer: &Renderer,
    sls: &str,
    path: &Path,
    defaults: Map,
    seen: &mut HashSet<String>,
) -> Result<Value> {
    seen.insert(sls.into());
    let file = renderer.data(path, sls, defaults)?.expect_map("a pillar file")?;
    let mut included = Value::from(Map::new());
    for entry in file.get("include").map(Node::one_or_many).unwrap_or_default().iter() {
        let written = entry.unrendered();
        let (name, options) =
            written.as_map().and_then(|map| map.first()).unwrap_or((&written, &Value::Null));
        for (name, path) in
            expand(renderer, &absolute(&name.to_string(), sls, path, &entry.span)?, &entry.span)?
        {
            if seen.contains(&name) {
                continue;
            }
            let defaults = options.get("defaults").map(data::flattened).unwrap_or_default();
            let more = read(renderer, &name, &path, defaults, seen)?;
            let more = options
                .get("key")
                .map_or(more.clone(), |key| data::nested(&key.to_string(), ":", more));
            included = merge(&renderer.minion, &included, &more)?;
        }
    }
    let mut own = file.unrendered();
    own.take("include");
    merge(&renderer.minion, &included, &own.into())
}
