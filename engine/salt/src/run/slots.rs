//! Slots: `__slot__:salt:module.function(arguments).path ~ text` in an argument stands for what
//! the function returns just before the state runs.

use std::sync::Arc;

use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Map, Node, Result, Span, Value};

use crate::tree::{Step, is_requisite};
use crate::{Salt, data, functions};

const PREFIX: &str = "__slot__:";
/// Salt looks this deep: into a list, and into the mappings in that.
const DEEPEST: usize = 2;

#[derive(Debug)]
struct Slot {
    function: String,
    arguments: Arguments,
    path: String,
    suffix: Option<String>,
}

/// Calls a function.
type Call<'a> = &'a dyn Fn(&str, Arguments) -> Result<Value>;

/// The step with its slots filled in, if it has any.
pub(super) fn fill(step: &Step, call: Call) -> Result<Option<Step>> {
    let mut filled = None;
    for (key, node) in arguments(step) {
        let value = fill_value(&node.unrendered(), 0, &|text| Slot::parse(text)?.evaluate(call));
        let value = value.map_err(|error| error.at(&node.span))?;
        let step: &mut Step = filled.get_or_insert_with(|| step.clone());
        if key.as_str() == Some("name") {
            step.name = value.to_string();
        }
        Arc::make_mut(&mut step.arguments).insert(key, Node::data(value).at(&node.span));
    }
    Ok(filled)
}

/// Refuses a slot that is malformed, or whose function there is none of.
pub(crate) fn check(step: &Step, salt: &Salt) -> Result<()> {
    let check =
        |text: &str| functions::check(salt, &Slot::parse(text)?.function).map(|()| Value::Null);
    for (_, node) in arguments(step) {
        fill_value(&node.unrendered(), 0, &check).map_err(|error| error.at(&node.span))?;
    }
    Ok(())
}

/// Those that hold a slot. The name counts, wherever it came from.
fn arguments(step: &Step) -> Vec<(Node, Node)> {
    let is_other = |key: &Node| key.as_str().is_some_and(|key| key != "name" && !is_requisite(key));
    let written = step.arguments.entries().filter(|(key, _)| is_other(key));
    let mut all: Vec<_> = written
        .filter(|(_, node)| has_slot(node))
        .map(|(key, node)| (key.clone(), node.clone()))
        .collect();
    if step.name.starts_with(PREFIX) {
        let span: &Span = step.arguments.get("name").map_or(&step.span, |name| &name.span);
        all.push((Node::data("name"), Node::data(&step.name).at(span)));
    }
    all
}

fn has_slot(node: &Node) -> bool {
    node.as_str().is_some_and(|text| text.starts_with(PREFIX))
        || node.as_list().is_some_and(|items| items.iter().any(has_slot))
        || node.as_map().is_some_and(|map| map.entries().any(|(_, value)| has_slot(value)))
}

pub(super) fn fill_value(
    value: &Value,
    depth: usize,
    fill: &dyn Fn(&str) -> Result<Value>,
) -> Result<Value> {
    match value {
        Value::Str(text) if text.starts_with(PREFIX) => fill(text),
        Value::List(items) if depth < DEEPEST => {
            items.iter().map(|item| fill_value(item, depth + 1, fill)).collect()
        }
        Value::Map(map) if depth < DEEPEST => {
            let entry = |(key, value): (&Value, &Value)| {
                Ok((key.clone(), fill_value(value, DEEPEST, fill)?))
            };
            map.iter().map(entry).collect::<Result<Map>>().map(Value::from)
        }
        other => Ok(other.clone()),
    }
}

/// The slots in a guard's call.
pub(super) fn fill_call(written: &Map, call: Call) -> Result<Map> {
    let fill = |text: &str| Slot::parse(text)?.evaluate(call);
    written.iter().map(|(key, value)| Ok((key.clone(), fill_value(value, 0, &fill)?))).collect()
}

impl Slot {
    fn parse(text: &str) -> Result<Self> {
        let malformed = || {
            Diagnostic::invalid("this slot is malformed")
                .hint("write `__slot__:salt:user.info(root).home ~ /bin`")
        };
        let call = text
            .strip_prefix(PREFIX)
            .and_then(|rest| rest.strip_prefix("salt:"))
            .ok_or_else(malformed)?;
        let (function, rest) = call.split_once('(').ok_or_else(malformed)?;
        let (words, rest) = split_arguments(rest).ok_or_else(malformed)?;
        let (path, suffix) =
            rest.split_once('~').map_or((rest, None), |(path, suffix)| (path, Some(suffix)));
        let mut arguments = Arguments::default();
        for word in words {
            match word
                .split_once('=')
                .filter(|(name, _)| name.trim().chars().all(|c| c.is_alphanumeric() || c == '_'))
            {
                Some((name, value)) => arguments.keywords.set(name.trim(), unquoted(value)),
                None => arguments.positional.push(unquoted(word).into()),
            }
        }
        Ok(Self {
            function: function.trim().into(),
            arguments,
            path: path.trim().trim_start_matches('.').into(),
            suffix: suffix.map(|suffix| unquoted(suffix).into()),
        })
    }

    fn evaluate(self, call: Call) -> Result<Value> {
        let mut value = call(&self.function, self.arguments)?;
        if !self.path.is_empty() {
            // Salt goes on with nothing, and so writes an empty file or drops an owner.
            let missing = || {
                Diagnostic::invalid(format!(
                    "what `{}` returns has no `{}`",
                    self.function, self.path
                ))
            };
            value = data::traverse(&value, &self.path, ".").cloned().ok_or_else(missing)?;
        }
        Ok(match (self.suffix, value.as_str()) {
            (Some(suffix), Some(text)) => format!("{text}{suffix}").into(),
            _ => value,
        })
    }
}

/// The arguments up to the closing bracket, and what follows that.
fn split_arguments(text: &str) -> Option<(Vec<&str>, &str)> {
    let (mut words, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_usize, None);
    for (place, character) in text.char_indices() {
        match (quote, character) {
            (Some(open), _) => quote = Some(open).filter(|open| *open != character),
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ',' | ')') if depth == 0 => {
                words.extend(Some(&text[start..place]).filter(|word| !word.trim().is_empty()));
                start = place + 1;
                if character == ')' {
                    return Some((words, &text[start..]));
                }
            }
            (None, ')' | ']' | '}') => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

fn unquoted(word: &str) -> &str {
    let word = word.trim();
    ['"', '\'']
        .iter()
        .find_map(|quote| word.strip_prefix(*quote)?.strip_suffix(*quote))
        .unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(300))]

        #[test]
        fn quoted_arguments_come_back_whole(words in prop::collection::vec("[a-zé ,()\\[\\]~=']{0,8}", 0..4)) {
            let quoted: Vec<_> = words.iter().map(|word| format!("\"{word}\"")).collect();
            let slot = Slot::parse(&format!("__slot__:salt:a.b({}).c.d ~ /e", quoted.join(", ")))?;
            prop_assert_eq!(Value::from(slot.arguments.positional), Value::from(words));
            prop_assert_eq!((&*slot.path, slot.suffix.as_deref()), ("c.d", Some("/e")));
        }

        #[test]
        fn an_unclosed_call_is_refused(rest in "[a-zé ,(\\[\\]~='\"]{0,12}") {
            let text = format!("__slot__:salt:a.b({rest}");
            prop_assert!(Slot::parse(&text).is_err());
        }
    }
}
