//! The functions that ask the host nothing.

use converge_lang::library::Arguments;
use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Map, Result, Value, secrets};

use super::{Function, only};
use crate::render::{self, Renderer};
use crate::{data, matching};

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("config.get", config_get),
    ("config.option", config_get),
    ("cp.list_master", |renderer, args| served(renderer, args, false)),
    ("cp.list_master_dirs", |renderer, args| served(renderer, args, true)),
    ("defaults.deepcopy", |_, args| args.bind(["source"]).and_then(|[source]| source.required())),
    ("defaults.merge", |_, args| {
        let [dest, src, lists, _] = args.bind(["dest", "src", "merge_lists", "in_place"])?;
        Ok(data::merge(
            &dest.required()?,
            &src.given().cloned().unwrap_or(Map::new().into()),
            lists.flag(false),
        ))
    }),
    ("file.basename", |_, args| Ok(only(args, "path")?.rsplit('/').next().into())),
    ("file.dirname", |_, args| Ok(crate::states::parent(&only(args, "path")?).into())),
    ("file.join", |_, mut args| {
        let path = std::path::PathBuf::from_iter(args.rest().iter().map(Value::to_string));
        Ok((&*path.to_string_lossy()).into())
    }),
    ("grains.filter_by", |renderer, args| filter_by(&renderer.minion.grains, args)),
    ("grains.get", |renderer, args| {
        let [key, default, delimiter] = args.bind(["key", "default", "delimiter"])?;
        let found = data::traverse(&renderer.minion.grains, &key.text()?, &delimiter.text_or(":")?);
        Ok(found.cloned().unwrap_or(default.or("")))
    }),
    ("grains.has_value", |renderer, args| {
        Ok(data::traverse(&renderer.minion.grains, &only(args, "key")?, ":")
            .is_some_and(Value::is_truthy)
            .into())
    }),
    ("grains.item", |renderer, args| item(&renderer.minion.grains, args)),
    ("grains.items", |renderer, args| args.none().map(|()| renderer.minion.grains.clone())),
    ("log.debug", |_, _| Ok(true.into())),
    ("log.info", |_, _| Ok(true.into())),
    ("log.warning", warn),
    ("log.error", warn),
    ("match.compound", |renderer, args| matches(renderer, "compound", args)),
    ("match.glob", |renderer, args| matches(renderer, "glob", args)),
    ("match.grain", |renderer, args| matches(renderer, "grain", args)),
    ("match.ipcidr", |renderer, args| matches(renderer, "ipcidr", args)),
    ("match.list", |renderer, args| matches(renderer, "list", args)),
    ("match.pcre", |renderer, args| matches(renderer, "pcre", args)),
    ("match.pillar", |renderer, args| matches(renderer, "pillar", args)),
    ("mine.get", crate::mine::get),
    ("network.ip_addrs", addresses),
    ("network.ipaddrs", addresses),
    ("pillar.filter_by", |renderer, mut args| {
        if let Some(key) = args.keyword("pillar").value {
            args.keywords.set("grain", key);
        }
        filter_by(&renderer.minion.pillar, args)
    }),
    ("pillar.get", pillar_get),
    ("pillar.item", |renderer, args| item(&renderer.minion.pillar, args)),
    ("pillar.items", |renderer, args| args.none().map(|()| renderer.minion.pillar.clone())),
    ("slsutil.merge", |_, args| {
        let [a, b, strategy, _, lists] =
            args.bind(["obj_a", "obj_b", "strategy", "renderer", "merge_lists"])?;
        data::merge_by(
            &strategy.text_or("smart")?,
            &a.required()?,
            &b.required()?,
            lists.flag(false),
        )
    }),
    ("slsutil.serialize", |_, mut args| {
        let options = args.other_keywords(&["serializer", "obj"]);
        let [format, value] = args.bind(["serializer", "obj"])?;
        render::serialize(&format.text()?, &value.required()?, options.keywords)
    }),
    ("slsutil.update", |_, args| {
        let [dest, upd, recursive, lists] =
            args.bind(["dest", "upd", "recursive_update", "merge_lists"])?;
        let strategy = if recursive.flag(true) { "recurse" } else { "overwrite" };
        data::merge_by(strategy, &dest.required()?, &upd.required()?, lists.flag(false))
    }),
    ("test.echo", |_, args| Ok(only(args, "text")?.into())),
];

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

/// From the settings, else the grains, else the pillar.
fn config_get(renderer: &Renderer, args: Arguments) -> Result<Value> {
    let [key, default, delimiter, merge] = args.bind(["key", "default", "delimiter", "merge"])?;
    let (key, delimiter, minion) =
        (key.required()?.to_string(), delimiter.text_or(":")?, &renderer.minion);
    let sources = [&minion.options(), &minion.grains, &minion.pillar];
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
    let [default] = args.bind(["default"])?;
    let default = default.or("");
    let entry = |key: Value| {
        (key.clone(), data::traverse(all, &key.to_string(), ":").unwrap_or(&default).clone())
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

fn matches(renderer: &Renderer, matcher: &str, args: Arguments) -> Result<Value> {
    Ok(renderer.minion.matches(matcher, &only(args, "tgt")?)?.into())
}

fn warn(renderer: &Renderer, args: Arguments) -> Result<Value> {
    renderer
        .minion
        .salt
        .warnings()
        .warn(Diagnostic::invalid(secrets::mask(&only(args, "message")?)));
    Ok(true.into())
}

fn served(renderer: &Renderer, args: Arguments, wants_folders: bool) -> Result<Value> {
    let [env, prefix] = args.bind(["saltenv", "prefix"])?;
    let (all, prefix) =
        (renderer.minion.salt.files.list(&env.text_or(&renderer.env)?, "")?, prefix.text_or("")?);
    let wanted = all
        .iter()
        .filter(|(name, path)| name.starts_with(&*prefix) && path.is_dir() == wants_folders);
    Ok(wanted.map(|(name, _)| name).collect())
}

fn addresses(renderer: &Renderer, args: Arguments) -> Result<Value> {
    let [interface, loopback, cidr] = args.bind(["interface", "include_loopback", "cidr"])?;
    let path =
        interface.optional_text()?.map_or("ipv4".into(), |name| format!("ip4_interfaces|{name}"));
    let mut found = Vec::new();
    for address in
        data::traverse(&renderer.minion.grains, &path, "|").map(data::texts).unwrap_or_default()
    {
        let is_shown = loopback.flag(false) || !address.starts_with("127.");
        if is_shown && matching::is_in_network(&address, &cidr.text_or("0.0.0.0/0")?)? {
            found.push(address);
        }
    }
    Ok(found.into())
}
