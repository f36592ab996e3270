//! `onlyif`, `unless` and `creates`.

use converge_contract::Result;

use converge_host::read::StatOf;
use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Map, Value};

use super::slots;
use crate::data;
use crate::states::{Shell, Work};

pub(super) fn reason_to_skip(work: &Work) -> Result<Option<String>> {
    let step = work.step;
    if step.flag("onlyif", false) && !all_hold(work, "onlyif")? {
        return Ok(Some("onlyif condition is false".into()));
    }
    if step.flag("unless", false) && all_hold(work, "unless")? {
        return Ok(Some("unless condition is true".into()));
    }
    let paths = step.texts("creates");
    if paths.is_empty()
        || work.read(Vec::from_iter(paths.iter().map(StatOf::target)))?.contains(&None)
    {
        return Ok(None);
    }
    Ok(Some(
        step.get("creates")
            .and_then(|path| Some(format!("{} exists", path.as_str()?)))
            .unwrap_or("All files in creates exist".into()),
    ))
}

pub(super) fn all_hold(work: &Work, keyword: &str) -> Result<bool> {
    for condition in work.step.get(keyword).unwrap_or_default().one_or_many() {
        let holds = match condition {
            // As in Salt, a state does not run if its guard cannot.
            Value::Str(line) => Shell::guard_holds(work, line)?.unwrap_or(keyword == "unless"),
            Value::Map(call) => answers_yes(work, call)?,
            // Salt passes over anything else. That has been warned of.
            _ => keyword != "unless",
        };
        if !holds {
            return Ok(false);
        }
    }
    Ok(true)
}

fn answers_yes(work: &Work, call: &Map) -> Result<bool> {
    let mut keywords = slots::fill_call(call, &|name, arguments| work.function(name, arguments))?;
    let name = keywords.take("fun").ok_or_else(|| {
        Diagnostic::invalid("a condition that is a mapping needs `fun`").at(&work.step.span)
    })?;
    let (positional, part) =
        (keywords.take("args").unwrap_or_default(), keywords.take("get_return"));
    let arguments = Arguments::new(positional.one_or_many().to_vec(), keywords);
    let answer = work.function(&name.to_string(), arguments)?;
    Ok(part
        .map_or(Some(&answer), |part| data::traverse(&answer, &part.to_string(), ":"))
        .is_some_and(Value::is_truthy))
}
