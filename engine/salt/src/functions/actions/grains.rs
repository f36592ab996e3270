//! The `grains.*` functions that write the host's `grains` file.

use converge_contract::{Failure, Result};
use converge_lang::library::Arguments;
use converge_lang::{Map, Value, map};

use super::{Action, changing};
use crate::states::{Grain, Work};

/// Names that these functions take whole.
const UNSPLIT: &str = "\0";

pub const ACTIONS: &[Action] = &[
    changing("grains.setval", |work, args| {
        let [key, value, removes] = args.bind(["key", "val", "destructive"])?;
        set_all(work, &map! { key.required()? => value.required()? }, removes.flag(false))
    }),
    changing("grains.setvals", |work, args| {
        let [grains, removes] = args.bind(["grains", "destructive"])?;
        let grains = grains.required()?;
        set_all(
            work,
            grains.as_map().ok_or_else(|| Failure::new("the grains must be a mapping"))?,
            removes.flag(false),
        )
    }),
    changing("grains.set", |work, args| {
        let [key, value, force, removes, delimiter] =
            args.bind(["key", "val", "force", "destructive", "delimiter"])?;
        let grain = Grain::new(work, &key.required()?.to_string(), &delimiter.text_or(":")?);
        set(
            &grain,
            Some(value.or("")).filter(|value| !value.is_null() || !removes.flag(false)),
            force.flag(false),
        )
    }),
    changing("grains.delval", |work, args| {
        let [key, removes, force] = args.bind(["key", "destructive", "force"])?;
        let grain = Grain::new(work, &key.required()?.to_string(), ":");
        set(&grain, (!removes.flag(false)).then_some(Value::Null), force.flag(false))
    }),
    changing("grains.delkey", |work, args| {
        let [key, force] = args.bind(["key", "force"])?;
        set(&Grain::new(work, &key.required()?.to_string(), ":"), None, force.flag(false))
    }),
    changing("grains.append", append),
    changing("grains.remove", remove),
];

fn set_all(work: &Work, grains: &Map, removes: bool) -> Result<Value> {
    for (name, value) in grains {
        Grain::new(work, &name.to_string(), UNSPLIT)
            .set(Some(value.clone()).filter(|value| !value.is_null() || !removes))?;
    }
    Ok(grains.clone().into())
}

fn set(grain: &Grain, value: Option<Value>, force: bool) -> Result<Value> {
    let answer = |result: bool, comment: &str, changes: Map| map! { "comment" => comment, "changes" => changes, "result" => result };
    if grain.get() == value {
        return Ok(answer(true, "Grain is already set", Map::new()).into());
    }
    Ok(match grain.check_replaceable(force) {
        Ok(()) => answer(true, "", grain.set(value)?).into(),
        Err(refusal) => answer(false, &refusal.message, Map::new()).into(),
    })
}

fn append(work: &Work, args: Arguments) -> Result<Value> {
    let [key, value, converts, delimiter] = args.bind(["key", "val", "convert", "delimiter"])?;
    let (key, value) = (key.required()?.to_string(), value.required()?);
    let grain = Grain::new(work, &key, &delimiter.text_or(":")?);
    let mut items = grain.items(converts.flag(false))?;
    if items.contains(&value) {
        return Ok(format!("The val {value} was already in the list {key}").into());
    }
    items.extend_from_slice(value.one_or_many());
    Ok(grain.set(Some(items.into()))?.into())
}

fn remove(work: &Work, args: Arguments) -> Result<Value> {
    let [key, value, delimiter] = args.bind(["key", "val", "delimiter"])?;
    let (key, value) = (key.required()?.to_string(), value.required()?);
    let grain = Grain::new(work, &key, &delimiter.text_or(":")?);
    let mut items = grain.items(false)?;
    let Some(place) = items.iter().position(|item| *item == value) else {
        return Ok(format!("The val {value} was not in the list {key}").into());
    };
    items.remove(place);
    Ok(grain.set(Some(items.into()))?.into())
}
