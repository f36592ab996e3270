//! The functions that look into the grains, the pillar and the settings.

use converge_lang::library::Arguments;
use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Map, Result, Value, secrets};

use super::{Function, only};
use crate::data;
use crate::render::Renderer;

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("config.get", config_get),
    ("config.items", |renderer, _| Ok(renderer.minion.options())),
    ("config.manage_mode", |_, args| {
        Ok(format!("{:0>4}", only(args, "mode")?.trim_start_matches('0')).into())
    }),
    ("config.option", config_option),
    ("grains.equals", |renderer, args| {
        let [key, value] = args.bind(["key", "value"])?;
        let found = data::traverse(&renderer.minion.grains, &key.text()?, ":");
        Ok((found.map(Value::to_string).unwrap_or_default() == value.required()?.to_string())
            .into())
    }),
    ("grains.fetch", grains_get),
    ("grains.filter_by", |renderer, args| filter_by(&renderer.minion.grains, args)),
    ("grains.get", grains_get),
    ("grains.has_value", |renderer, args| {
        Ok(data::traverse(&renderer.minion.grains, &only(args, "key")?, ":").is_some().into())
    }),
    ("grains.item", |renderer, args| item(&renderer.minion.grains, args)),
    ("grains.items", |renderer, args| args.none().map(|()| renderer.minion.grains.clone())),
    ("grains.ls", |renderer, _| {
        let mut names = data::texts(&keys(&renderer.minion.grains));
        names.sort();
        Ok(names.into())
    }),
    ("log.critical", warn),
    ("log.debug", |_, _| Ok(true.into())),
    ("log.info", |_, _| Ok(true.into())),
    ("log.warning", warn),
    ("log.error", warn),
    ("mine.get", crate::mine::get),
    ("pillar.data", pillar_items),
    ("pillar.fetch", pillar_get),
    ("pillar.filter_by", |renderer, mut args| {
        if let Some(key) = args.keyword("pillar").value {
            args.keywords.set("grain", key);
        }
        filter_by(&renderer.minion.pillar, args)
    }),
    ("pillar.get", pillar_get),
    ("pillar.item", |renderer, args| item(&renderer.minion.pillar, args)),
    ("pillar.items", pillar_items),
    ("pillar.keys", |renderer, args| {
        let [key, delimiter] = args.bind(["key", "delimiter"])?;
        let key = key.text()?;
        let found = data::traverse(&renderer.minion.pillar, &key, &delimiter.text_or(":")?);
        let found = found.filter(|found| found.as_map().is_some());
        found
            .map(keys)
            .ok_or_else(|| Diagnostic::invalid(format!("the pillar has no mapping `{key}`")))
    }),
    ("pillar.ls", |renderer, _| Ok(keys(&renderer.minion.pillar))),
    ("pillar.raw", |renderer, args| {
        let ([key], pillar) = (args.bind(["key"])?, &renderer.minion.pillar);
        let found = key.given().map_or(Some(pillar), |key| pillar.as_map()?.get(key));
        Ok(found.cloned().unwrap_or(Map::new().into()))
    }),
    ("test.echo", |_, args| Ok(only(args, "text")?.into())),
];

fn keys(map: &Value) -> Value {
    map.as_map().into_iter().flat_map(|map| map.keys().cloned()).collect()
}

fn grains_get(renderer: &Renderer, args: Arguments) -> Result<Value> {
    let [key, default, delimiter, _] = args.bind(["key", "default", "delimiter", "ordered"])?;
    let key = key.required()?.to_string();
    let found = data::traverse(&renderer.minion.grains, &key, &delimiter.text_or(":")?);
    Ok(found.cloned().unwrap_or(default.or("")))
}

fn pillar_items(renderer: &Renderer, mut args: Arguments) -> Result<Value> {
    args.keyword("unmask");
    match args.positional.is_empty() {
        true => args.none().map(|()| renderer.minion.pillar.clone()),
        false => item(&renderer.minion.pillar, args),
    }
}

fn pillar_get(renderer: &Renderer, mut args: Arguments) -> Result<Value> {
    args.keyword("unmask");
    let [key, default, merge, lists, delimiter] =
        args.bind(["key", "default", "merge", "merge_nested_lists", "delimiter"])?;
    let found = data::traverse(
        &renderer.minion.pillar,
        &key.required()?.to_string(),
        &delimiter.text_or(":")?,
    );
    Ok(match (found, default.or("")) {
        (Some(found @ Value::List(_)), default) if merge.flag(false) => {
            data::merge(&default, found, true)
        }
        (Some(found), default) if merge.flag(false) => {
            data::merge(&default, found, lists.flag(false))
        }
        (found, default) => found.cloned().unwrap_or(default),
    })
}

/// The settings, the grains and the pillar, but for those that `omit_opts` and its kin leave out.
fn sources(renderer: &Renderer, args: &mut Arguments) -> Vec<Value> {
    let minion = &renderer.minion;
    args.keyword("omit_master");
    let all = [
        ("omit_opts", minion.options()),
        ("omit_grains", minion.grains.clone()),
        ("omit_pillar", minion.pillar.clone()),
    ];
    all.into_iter()
        .filter(|(omit, _)| !args.keyword(omit).flag(false))
        .map(|(_, source)| source)
        .collect()
}

/// As `config.get`, but a colon is part of the key.
fn config_option(renderer: &Renderer, mut args: Arguments) -> Result<Value> {
    let sources = sources(renderer, &mut args);
    let [key, default] = args.bind(["value", "default"])?;
    let key = key.text()?;
    Ok(sources
        .iter()
        .find_map(|source| source.get(&key))
        .or(default.given())
        .cloned()
        .unwrap_or("".into()))
}

fn config_get(renderer: &Renderer, mut args: Arguments) -> Result<Value> {
    let sources = sources(renderer, &mut args);
    let [key, default, delimiter, merge] = args.bind(["key", "default", "delimiter", "merge"])?;
    let (key, delimiter) = (key.required()?.to_string(), delimiter.text_or(":")?);
    let mut found = sources.iter().filter_map(|source| data::traverse(source, &key, &delimiter));
    let Some(first) = found.next().cloned() else { return Ok(default.or("")) };
    match merge.optional_text()? {
        Some(strategy) => {
            found.try_fold(first, |high, low| data::merge_by(&strategy, low, &high, false))
        }
        None => Ok(first),
    }
}

fn item(all: &Value, mut args: Arguments) -> Result<Value> {
    let keys = args.rest();
    args.keyword("unmask");
    let [default, delimiter] = args.bind(["default", "delimiter"])?;
    let (default, delimiter) = (default.or(""), delimiter.text_or(":")?);
    let entry = |key: Value| {
        (key.clone(), data::traverse(all, &key.to_string(), &delimiter).unwrap_or(&default).clone())
    };
    Ok(Map::from_iter(keys.into_iter().map(entry)).into())
}

fn filter_by(all: &Value, args: Arguments) -> Result<Value> {
    let [table, key, merge, default, base] =
        args.bind(["lookup_dict", "grain", "merge", "default", "base"])?;
    let table = table.required()?;
    let table = table
        .as_map()
        .ok_or_else(|| Diagnostic::invalid("the first argument must be a mapping"))?;
    let values =
        data::traverse(all, &key.text_or("os_family")?, ":").map(data::texts).unwrap_or_default();
    let matching =
        |value: &String| table.iter().find(|(pattern, _)| fnmatch(&pattern.to_string(), value));
    let found =
        values.iter().find_map(matching).map(|(_, found)| found).filter(|found| !found.is_null());
    let found =
        found.or_else(|| table.get(&default.or("default"))).filter(|found| !found.is_null());
    let layers = [
        base.given().and_then(|base| table.get(base)),
        found,
        merge.given().filter(|merge| merge.is_truthy()),
    ];
    Ok(layers.into_iter().flatten().fold(Value::Null, |low, high| data::merge(&low, high, false)))
}

fn warn(renderer: &Renderer, args: Arguments) -> Result<Value> {
    renderer
        .minion
        .salt
        .warnings()
        .warn(Diagnostic::invalid(secrets::mask(&only(args, "message")?)));
    Ok(true.into())
}
