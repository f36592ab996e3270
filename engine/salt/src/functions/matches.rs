//! The `match` functions, which try a target on the host itself.

use converge_lang::library::{Argument, Arguments};
use converge_lang::{Diagnostic, Result, Value};

use super::Function;
use crate::data;
use crate::minion::Minion;
use crate::render::Renderer;

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("match.compound", |renderer, args| by_name(renderer, "compound", args)),
    ("match.filter_by", filter_by),
    ("match.glob", |renderer, args| by_name(renderer, "glob", args)),
    ("match.grain", |renderer, args| by_data(renderer, "grain", args)),
    ("match.grain_pcre", |renderer, args| by_data(renderer, "grain_pcre", args)),
    ("match.ifelse", if_else),
    ("match.ipcidr", |renderer, args| by_name(renderer, "ipcidr", args)),
    ("match.list", |renderer, args| by_name(renderer, "list", args)),
    ("match.pcre", |renderer, args| by_name(renderer, "pcre", args)),
    ("match.pillar", |renderer, args| by_data(renderer, "pillar", args)),
    ("match.pillar_pcre", |renderer, args| by_data(renderer, "pillar_pcre", args)),
    ("match.search_by", search_by),
];

fn subject(renderer: &Renderer, id: &Argument) -> Minion {
    let mut minion = renderer.minion.clone();
    minion.id = id.given().map_or(minion.id, Value::to_string);
    minion
}

fn by_name(renderer: &Renderer, matcher: &str, args: Arguments) -> Result<Value> {
    let [target, id] = args.bind(["tgt", "minion_id"])?;
    let target = data::texts(&target.required()?).join(if matcher == "list" { "," } else { " " });
    Ok(subject(renderer, &id).matches(matcher, &target)?.into())
}

fn by_data(renderer: &Renderer, matcher: &str, args: Arguments) -> Result<Value> {
    let [target, delimiter] = args.bind(["tgt", "delimiter"])?;
    Ok(renderer.minion.matches_with(matcher, &target.text()?, &delimiter.text_or(":")?)?.into())
}

fn filter_by(renderer: &Renderer, args: Arguments) -> Result<Value> {
    let [table, matcher, id, merge, lists, default] =
        args.bind(["lookup", "tgt_type", "minion_id", "merge", "merge_lists", "default"])?;
    let (table, minion) = (data::flattened(&table.required()?), subject(renderer, &id));
    for (target, found) in &table {
        if minion.matches(&matcher.text_or("compound")?, &target.to_string())? {
            let over = merge.given().filter(|over| over.is_truthy());
            return Ok(
                over.map_or(found.clone(), |over| data::merge(found, over, lists.flag(false)))
            );
        }
    }
    Ok(table.get(&default.or("default")).cloned().into())
}

fn search_by(renderer: &Renderer, args: Arguments) -> Result<Value> {
    let [table, matcher, id] = args.bind(["lookup", "tgt_type", "minion_id"])?;
    let (minion, matcher, mut found) =
        (subject(renderer, &id), matcher.text_or("compound")?, Vec::new());
    for (key, targets) in data::flattened(&table.required()?) {
        for target in data::texts(&targets) {
            found.extend(minion.matches(&matcher, &target)?.then(|| key.clone()));
        }
    }
    Ok((!found.is_empty()).then_some(found).into())
}

/// Targets and their values in turn, and last the value for any other host.
fn if_else(renderer: &Renderer, mut args: Arguments) -> Result<Value> {
    let all = args.rest();
    let [matcher, id] = args.bind(["tgt_type", "minion_id"])?;
    let (pairs, [otherwise]) = all.as_chunks() else {
        return Err(Diagnostic::invalid("expected an odd number of arguments"));
    };
    for [target, value] in pairs {
        if subject(renderer, &id).matches(&matcher.text_or("compound")?, &target.to_string())? {
            return Ok(value.clone());
        }
    }
    Ok(otherwise.clone())
}
