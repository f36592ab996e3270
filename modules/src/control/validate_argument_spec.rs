use converge_lang::template::Templar;
use converge_lang::{Node, NodeMap};

use crate::prelude::*;
use converge_contract::ParamType;

/// Checks variables against an argument spec. Roles that have one run this first.
#[derive(Params)]
#[module(name = "ansible.builtin.validate_argument_spec", on_controller)]
#[module(prefetchable)]
#[module(returns("argument_errors", "argument_spec_data", "validate_args_context"))]
pub struct ValidateArgumentSpec {
    /// The options, each with its `type`, `required`, `choices`, `elements` and nested `options`.
    argument_spec: Node,
    /// Values to check, over the variables of the same names.
    provided_arguments: Map,
    /// Anything to repeat in the result.
    validate_args_context: Map,
}

impl Module for ValidateArgumentSpec {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let spec = spec(&self.argument_spec, &task.templar)?;
        let mut given = Map::new();
        for name in spec.keys() {
            given.extend(
                task.templar.variable(&name.to_string())?.map(|value| (name.clone(), value)),
            );
        }
        given.extend(self.provided_arguments);
        let errors = check_options(&spec, &given, "");
        let context = map! { "validate_args_context" => self.validate_args_context };
        if errors.is_empty() {
            return Ok(Outcome::new(context).with("msg", "The arg spec validation passed").into());
        }
        Err(Failure::new(format!("Validation of arguments failed:\n{}", errors.join("\n")))
            .with_outcome(Outcome::new(context))
            .with("argument_errors", errors)
            .with("argument_spec_data", spec))
    }
}

/// Descriptions often show templates as examples, so what cannot be rendered stays as written.
fn spec(node: &Node, templar: &Templar) -> Result<Map> {
    fn lenient(node: &Node, templar: &Templar) -> Value {
        match node.as_map() {
            Some(map) => {
                let entry = |(key, value): (&Node, _)| (key.unrendered(), lenient(value, templar));
                map.entries().map(entry).collect::<Map>().into()
            }
            None => templar.render(node).unwrap_or_else(|_| node.unrendered()),
        }
    }
    let rendered = Node::data(lenient(node, templar)).at(&node.span);
    Ok(NodeMap::unrendered(&*rendered.expect_map("`argument_spec`")?))
}

/// `place` says where nested options are, for the messages.
fn check_options(spec: &Map, given: &Map, place: &str) -> Vec<String> {
    let (mut errors, mut missing, mut unknown) = (Vec::new(), Vec::new(), given.clone());
    for (name, option) in spec {
        let aliases = items(option.get("aliases"));
        let values: Vec<_> =
            aliases.iter().chain([name]).filter_map(|name| unknown.shift_remove(name)).collect();
        let is_required = option.get("required").and_then(Value::to_flag) == Some(true);
        let has_default = option.get("default").is_some_and(|default| !default.is_null());
        match values.first() {
            None if is_required => missing.push(name.to_string()),
            Some(value) if !value.is_null() || is_required || has_default => {
                errors.extend(check_value(&format!("{place}{name}"), option, value));
            }
            _ => {}
        }
    }
    if !missing.is_empty() {
        errors.insert(0, format!("missing required arguments: {place}{}", missing.join(", ")));
    }
    errors.extend(unknown.keys().map(|name| format!("`{place}{name}` is not an option")));
    errors
}

fn check_value(name: &str, option: &Value, value: &Value) -> Vec<String> {
    let type_of = |key| option.get(key).map(Value::to_string);
    let converted = match convert(type_of("type").as_deref().unwrap_or("str"), value) {
        Ok(Value::List(list)) if type_of("elements").is_some() => list
            .iter()
            .map(|item| convert(&type_of("elements").unwrap_or_default(), item))
            .collect(),
        converted => converted,
    };
    let values = match converted {
        Ok(converted) => items(Some(&converted)),
        Err(problem) => return vec![format!("`{name}` {problem}")],
    };
    let mut errors = Vec::new();
    if let Some(choices) = option.get("choices").and_then(Value::as_list) {
        let spells = |choice: &Value, text: &Value| {
            ["True", "False"].contains(&&*text.to_string()) && choice.to_flag() == text.to_flag()
        };
        let is_allowed =
            |value: &&Value| choices.iter().any(|choice| choice == *value || spells(choice, value));
        let wrong = values.iter().find(|value| !is_allowed(value));
        errors.extend(
            wrong.map(|value| format!("`{name}` must be one of {:?}, not {value:?}", choices)),
        );
    }
    if let Some(nested) = option.get("options").and_then(Value::as_map) {
        for given in values.iter().filter_map(Value::as_map) {
            errors.extend(check_options(nested, given, &format!("{name}.")));
            errors
                .extend(broken_rules(option, given).map(|rule| format!("`{name}` breaks {rule}")));
        }
    }
    errors
}

/// The value as a module's parameter of that type would get it.
fn convert(type_name: &str, value: &Value) -> Result<Value, String> {
    let node = Node::data(value.clone());
    let wrong = || format!("must be of the type `{type_name}`, not {}", value.describe());
    match type_name {
        "raw" => Ok(value.clone()),
        "str" | "path" => String::convert(&node).map(Value::from),
        "bool" => bool::convert(&node).map(Value::from),
        "int" => i64::convert(&node).map(Value::from),
        "float" => f64::convert(&node).map(Value::from),
        "dict" => Map::convert(&node).map(Value::from),
        "list" if value.is_null() || value.as_map().is_some() => Err(wrong()),
        "list" => Vec::<Value>::convert(&node).map(Value::from),
        "json" | "jsonarg" if value.is_null() || value.as_float().is_some() => Err(wrong()),
        "json" | "jsonarg" => Ok(value.to_string().into()),
        "bytes" | "bits" if value.to_string().starts_with(|c: char| c.is_ascii_digit()) => {
            Ok(value.clone())
        }
        _ => Err(wrong()),
    }
}

/// The rules between an option's own options that `given` does not keep.
fn broken_rules<'a>(option: &'a Value, given: &'a Map) -> impl Iterator<Item = String> + 'a {
    let count = |names: &[Value]| names.iter().filter(|name| given.contains_key(*name)).count();
    let is_broken = move |kind: &str, rule: &[Value]| match (kind, rule) {
        ("mutually_exclusive", _) => count(rule) > 1,
        ("required_together", _) => (1..rule.len()).contains(&count(rule)),
        ("required_one_of", _) => count(rule) == 0,
        ("required_if", [name, value, needed, any @ ..]) if given.get(name) == Some(value) => {
            let needed = items(Some(needed));
            count(&needed)
                < if any.first().is_some_and(Value::is_truthy) { 1 } else { needed.len() }
        }
        ("required_by", [name, needed]) if given.contains_key(name) => {
            let needed = items(Some(needed));
            count(&needed) < needed.len()
        }
        _ => false,
    };
    let kinds = [
        "mutually_exclusive",
        "required_together",
        "required_one_of",
        "required_if",
        "required_by",
    ];
    kinds.into_iter().flat_map(move |kind| {
        let rules = match option.get(kind) {
            Some(Value::Map(pairs)) => {
                pairs.iter().map(|(k, v)| vec![k.clone(), v.clone()].into()).collect()
            }
            listed => items(listed),
        };
        let broken = rules.into_iter().filter(move |rule| is_broken(kind, &items(Some(rule))));
        broken.map(move |rule| format!("the rule {kind}: {rule}"))
    })
}

/// A list's items, or anything else but null as the only item.
fn items(value: Option<&Value>) -> Vec<Value> {
    value.map(|value| value.one_or_many().to_vec()).unwrap_or_default()
}
