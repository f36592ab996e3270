//! Keeps track of secrets as a template works on them. See [`secrets::follow`].

use std::sync::Arc;

use super::object::{Args, Object, Outcome};
use crate::{Value, secrets, warnings};

/// Does an operation that has no side effects, and files what it makes of any secret.
pub fn watch(
    input: Object,
    args: Args,
    operation: impl Fn(Object, Args) -> Outcome<Object>,
) -> Outcome<Object> {
    if !secrets::are_known() {
        return operation(input, args);
    }
    let result = operation(input.clone(), args.clone())?;
    follow(&input, args, &result, |input, args| operation(input, args).ok());
    Ok(result)
}

/// `result` was made from `input` and `args`. `again` makes it from others, if it can.
pub fn follow(
    input: &Object,
    args: Args,
    result: &Object,
    again: impl FnOnce(Object, Args) -> Option<Object>,
) {
    if !secrets::are_known() || !has_new_text(result, input) {
        return;
    }
    let operands: Option<Vec<_>> = [input].into_iter().chain(args.all()).map(known_value).collect();
    let (Some(operands), Some(result)) = (operands, known_value(result)) else { return };
    secrets::follow(&operands.into(), &result, |disguised| {
        let mut operands = disguised.as_list()?.iter().cloned().map(Object::from);
        let input = operands.next()?;
        let positional = operands.by_ref().take(args.positional.len()).collect();
        let keywords = args.keywords.into_iter().map(|(name, _)| name).zip(operands).collect();
        known_value(&warnings::muted(|| again(input, Args { positional, keywords }))?)
    });
}

/// Files what a template from a vault has made.
pub fn hide(result: &Object) {
    if let Some(value) = known_value(result) {
        secrets::hide_value(&value);
    }
}

/// Most operations only pick and arrange texts, which are then shared with their input.
fn has_new_text(result: &Object, input: &Object) -> bool {
    match result {
        Object::Str(text) | Object::Markup(text) => Arc::strong_count(text) == 1,
        Object::Bytes(bytes) => Arc::strong_count(bytes) == 1,
        Object::List(_) | Object::Dict(_) => {
            matches!(input, Object::Str(_) | Object::Markup(_) | Object::Bytes(_))
        }
        _ => false,
    }
}

/// `None` if a part is still unread: nothing was made of that, and reading it may have an effect.
fn known_value(object: &Object) -> Option<Value> {
    if object.is_read().ok()? { object.plain().ok() } else { None }
}
