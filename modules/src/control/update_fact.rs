use std::sync::Arc;

use crate::prelude::*;

/// Returns copies of variables with some of their parts replaced. It sets no variable itself.
#[derive(Params)]
#[module(name = "ansible.utils.update_fact", on_controller)]
#[module(prefetchable)]
pub struct UpdateFact {
    /// The replacements, in order. The result has each variable that they name.
    #[param(required)]
    updates: Vec<Replacement>,
}

#[derive(Params)]
struct Replacement {
    /// A variable and the way into it, as in `a.b.0` or `a['b.c'][0]`.
    path: String,
    /// What to put there.
    value: Value,
}

impl Module for UpdateFact {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let mut outcome = Outcome::default();
        for Replacement { path, value } in self.updates {
            let steps = steps(&path);
            let Some((name, steps)) = steps.split_first() else { continue };
            let known =
                outcome.values.get(name).cloned().or(task.templar.variable(&name.to_string())?);
            let mut variable = known.ok_or_else(|| {
                Failure::new(format!("'{name}' was not found in the current facts."))
            })?;
            let before = variable.clone();
            replace(&mut variable, steps, value)
                .ok_or_else(|| Failure::new(format!("`{path}` leads nowhere")))?;
            outcome.changed |= variable != before;
            outcome.values.set(name.clone(), variable);
        }
        outcome.drafts = outcome.values.clone();
        Ok(outcome.into())
    }
}

/// A number in quotes is text.
fn steps(path: &str) -> Vec<Value> {
    let (mut steps, mut rest) = (Vec::new(), path);
    while let Some(start) = rest.find(|c| !".[]".contains(c)) {
        rest = &rest[start..];
        let quoted =
            ['"', '\''].iter().find_map(|quote| rest.strip_prefix(*quote)?.split_once(*quote));
        let (step, after) = quoted
            .unwrap_or_else(|| rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len())));
        steps.push(step.parse().ok().filter(|_| quoted.is_none()).map_or(step.into(), Value::Int));
        rest = after;
    }
    steps
}

/// Only the last step may be new, and in a list only at its end.
fn replace(place: &mut Value, steps: &[Value], value: Value) -> Option<()> {
    let Some((step, rest)) = steps.split_first() else {
        *place = value;
        return Some(());
    };
    let inner = match place {
        Value::Map(map) if rest.is_empty() => Arc::make_mut(map).entry(step.clone()).or_default(),
        Value::Map(map) => Arc::make_mut(map).get_mut(step)?,
        Value::List(items) => {
            let (mut items, index) = (items.to_vec(), step.as_int()?);
            items.extend((rest.is_empty() && index == items.len() as i128).then_some(Value::Null));
            let index = if index < 0 { index + items.len() as i128 } else { index };
            replace(items.get_mut(usize::try_from(index).ok()?)?, rest, value)?;
            *place = items.into();
            return Some(());
        }
        _ => return None,
    };
    replace(inner, rest, value)
}
