//! A task's arguments, checked against a signature and filed under their parameters' own names.

use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Kind, Map, Node, NodeMap, Span, Value, Warnings, secrets};

use super::{Failure, Param, ParamKind, ParamType, Result, Signature, Treatment};

#[derive(Clone, Default)]
pub struct Arguments {
    /// Inert data, except for parameters that are expressions.
    pub(super) declared: NodeMap,
    rest: Map,
    secrets: Vec<String>,
}

impl Arguments {
    /// Renders what a task wrote. A value that is `omit` also hides those beneath it, as in
    /// `module_defaults`.
    pub fn render(
        signature: &Signature,
        layers: &[&NodeMap],
        templar: &Templar,
    ) -> Result<NodeMap, Diagnostic> {
        let (mut rendered, mut omitted) = (NodeMap::new(), Vec::new());
        for layer in layers.iter().rev() {
            let above = rendered.clone();
            for (key, value) in layer.entries() {
                // `key=value` may have cut a template in two, which leaves no template in the key.
                let name = match templar.render(key) {
                    Err(error) if error.kind == Kind::Syntax => key.unrendered().to_string(),
                    name => name?.to_string(),
                };
                if above.contains(&name) || omitted.contains(&name) {
                    continue;
                }
                let value = match signature.find(&name).map(|param| &param.kind) {
                    Some(ParamKind::Expression) => {
                        Some(value.clone()).filter(|it| !is_omitted(it, templar))
                    }
                    _ => templar.render_or_omit(value)?.map(|v| Node::data(v).at(&value.span)),
                };
                match value {
                    Some(value) => _ = rendered.insert(Node::data(name).at(&key.span), value),
                    None => omitted.push(name),
                }
            }
        }
        Ok(rendered)
    }

    /// Checks rendered arguments, and fills in the defaults.
    pub fn bind(
        signature: &Signature,
        module: &str,
        given: &NodeMap,
        warnings: &Warnings,
    ) -> Result<Self> {
        let mut arguments = Self::default();
        let mut named = Vec::new();
        for (key, value) in given.entries() {
            signature.check_key(module, key).map_err(|error| unsupported(module, key, error))?;
            let Some(param) = key.as_str().and_then(|name| signature.find(name)) else {
                arguments.rest.set(key.unrendered(), value.unrendered());
                continue;
            };
            check_treatment(param, key, value, warnings)?;
            named.push(param.name);
            // An alias wins over the name itself, whichever comes first.
            let is_outranked =
                key.as_str() == Some(param.name) && arguments.declared.contains(param.name);
            let keeps_null = param.required || param.kind == ParamKind::Expression;
            if (keeps_null || !value.is_null()) && !is_outranked {
                arguments.declared.set(param.name, value.clone());
            }
            if param.secret {
                let secret = value.unrendered();
                secrets::hide_value(&secret);
                let texts = secrets::texts(&secret);
                arguments.secrets.extend(texts.into_iter().filter(|text| !text.is_empty()));
            }
        }
        check_rules(signature, &named, &arguments.declared)?;
        for param in &signature.params {
            if let Some(text) = param.default.filter(|_| !arguments.declared.contains(param.name)) {
                arguments.declared.set(param.name, Node::data(text));
            }
        }
        Ok(arguments)
    }

    /// The texts that secret parameters hold.
    pub fn secrets(&self) -> &[String] {
        &self.secrets
    }

    pub fn take<T: ParamType>(&mut self, name: &str) -> Result<T> {
        let Some(node) = self.declared.get(name) else {
            return T::absent().ok_or_else(|| missing(&[name]));
        };
        T::convert(node).map_err(|problem| Failure::at(format!("`{name}` {problem}"), &node.span))
    }

    pub fn take_rest(&mut self) -> Map {
        std::mem::take(&mut self.rest)
    }

    /// Where a parameter's value was written.
    pub fn span(&self, name: &str) -> Span {
        self.declared.get(name).map(|node| node.span.clone()).unwrap_or_default()
    }
}

/// The module evaluates an expression itself, so only one that names `omit` is rendered to find out.
fn is_omitted(expression: &Node, templar: &Templar) -> bool {
    expression.as_str().is_some_and(|text| text.contains("omit"))
        && matches!(templar.render_or_omit(expression), Ok(None))
}

pub(super) fn check_treatment(
    param: &Param,
    key: &Node,
    value: &Node,
    warnings: &Warnings,
) -> Result<()> {
    let about = |verdict: &str| {
        Diagnostic::invalid(format!("the parameter `{}` {verdict}", param.name))
            .at(&key.span)
            .hint(param.help)
    };
    let asks_for_something = || {
        let value = value.unrendered();
        match param.default.map(Value::from) {
            Some(default) if param.kind == ParamKind::Bool => value.to_flag() != default.to_flag(),
            Some(default) => !value.is_null() && value.to_string() != default.to_string(),
            None => value.to_flag().unwrap_or(value.is_truthy()),
        }
    };
    match param.treatment {
        Treatment::Ignored if asks_for_something() => warnings.warn(about("has no effect")),
        Treatment::Legacy => warnings.legacy(about("was removed from Ansible"))?,
        Treatment::Refused if asks_for_something() => {
            return Err(about("is not supported").into());
        }
        _ => {}
    }
    Ok(())
}

/// `named` holds every parameter that was written, and `valued` those that are not null.
fn check_rules(signature: &Signature, named: &[&str], valued: &NodeMap) -> Result<()> {
    let count = |names: &[&str]| names.iter().filter(|name| valued.contains(name)).count();
    if let Some(names) = signature.exclusive.iter().find(|names| count(names) > 1) {
        return Err(Failure::new(format!(
            "parameters are mutually exclusive: {}",
            names.join("|")
        )));
    }
    let required = signature.params.iter().filter(|param| param.required).map(|param| param.name);
    let absent: Vec<_> = required.filter(|name| !valued.contains(name)).collect();
    if !absent.is_empty() {
        return Err(missing(&absent));
    }
    if let Some(names) = signature.one_of.iter().find(|n| !n.iter().any(|n| named.contains(n))) {
        return Err(Failure::new(format!(
            "one of the following is required: {}",
            names.join(", ")
        )));
    }
    match signature.together.iter().find(|names| (1..names.len()).contains(&count(names))) {
        Some(names) => {
            Err(Failure::new(format!("parameters are required together: {}", names.join(", "))))
        }
        None => Ok(()),
    }
}

fn missing(names: &[&str]) -> Failure {
    Failure::new(format!("missing required arguments: {}", names.join(", ")))
}

/// The result has the words that playbooks search for, and the diagnostic has ours.
fn unsupported(module: &str, key: &Node, error: Diagnostic) -> Failure {
    let mut failure = Failure::from(error);
    failure.message =
        format!("Unsupported parameters for ({module}) module: {}.", key.unrendered());
    failure
}
