//! What is surely wrong with a task's arguments, whatever its templates give.

use converge_lang::{Diagnostic, Map, Node, NodeMap, Span, Warnings};

use super::arguments::check_treatment;
use super::types::list_items;
use super::{ParamKind, ParamType, Signature, choose};

impl Signature {
    /// The keys that are no parameters, and the literal values that theirs cannot take.
    pub fn wrong_arguments(
        &self,
        module: &str,
        written: &NodeMap,
        warnings: &Warnings,
    ) -> Vec<Diagnostic> {
        let mut errors = self.unknown_keys(module, written);
        let mut given = Vec::new();
        for (key, value) in written.entries().filter(|(_, value)| !value.is_null()) {
            let Some(param) = key.as_str().and_then(|name| self.find(name)) else { continue };
            errors.extend(wrong_value(param.name, &param.kind, value, warnings));
            // A template may give `omit`.
            if value.is_literal() {
                let refusal = check_treatment(param, key, value, warnings).err();
                errors.extend(refusal.and_then(|failure| failure.diagnostic.clone()));
                given.push((param.name, &key.span));
            }
        }
        for names in &self.exclusive {
            let mut rivals = given.iter().filter(|(name, _)| names.contains(name));
            let Some((first, _)) = rivals.next() else { continue };
            errors.extend(rivals.find(|(name, _)| name != first).map(|(second, span)| {
                Diagnostic::invalid(format!("`{module}` takes `{first}` or `{second}`, not both"))
                    .at(span)
            }));
        }
        errors
    }

    /// The keys of the arguments that no parameter honours.
    pub fn lacked<'a>(&self, given: &'a NodeMap) -> Vec<&'a str> {
        let (silent, _) = Warnings::collected(converge_lang::warnings::LegacyForms::Warn);
        let is_lacked =
            |(key, value): &(&Node, &Node)| match key.as_str().and_then(|name| self.find(name)) {
                Some(param) => {
                    value.is_literal() && check_treatment(param, key, value, &silent).is_err()
                }
                None => self.rest.is_none(),
            };
        given.entries().filter(is_lacked).filter_map(|(key, _)| key.as_str()).collect()
    }

    /// What is required and not there. Only for arguments that nothing else adds to.
    pub fn missing_arguments(&self, module: &str, written: &NodeMap, at: &Span) -> Vec<Diagnostic> {
        if !written.entries().all(|(key, _)| key.is_literal()) {
            return Vec::new();
        }
        let given: Vec<_> =
            written.keys().filter_map(|key| Some(self.find(key.as_str()?)?.name)).collect();
        let required = self.params.iter().filter(|param| param.required);
        (required.map(|param| std::slice::from_ref(&param.name)))
            .chain(self.one_of.iter().copied())
            .filter(|names| !names.iter().any(|name| given.contains(name)))
            .map(|names| format!("`{module}` needs `{}`", names.join("` or `")))
            .map(|message| Diagnostic::invalid(message).at(at))
            .collect()
    }
}

fn wrong_value(name: &str, kind: &ParamKind, value: &Node, warnings: &Warnings) -> Vec<Diagnostic> {
    let error = |problem| Diagnostic::invalid(format!("`{name}` {problem}")).at(&value.span);
    let problem = match (kind, value.as_map()) {
        (ParamKind::Options(signature), Some(options)) => {
            let signature = signature();
            let missing = signature.missing_arguments(name, &options, &value.span);
            return [signature.wrong_arguments(name, &options, warnings), missing].concat();
        }
        (ParamKind::List(kind), _) if value.is_literal() || value.as_list().is_some() => {
            let wrong = |item: &Node| wrong_value(name, kind, item, warnings);
            let items = list_items(value);
            return items.iter().flat_map(wrong).map(|error| error.at(&value.span)).collect();
        }
        _ if !value.is_literal() => None,
        (ParamKind::Bool, _) => bool::convert(value).err().map(error),
        (ParamKind::Int, _) => i64::convert(value).err().map(error),
        (ParamKind::Float, _) => f64::convert(value).err().map(error),
        (ParamKind::Map, _) => Map::convert(value).err().map(error),
        (ParamKind::Choice(choices), _) => choose(value, choices)
            .err()
            .map(|problem| error(problem).suggest(&value.unrendered().to_string(), *choices)),
        _ => None,
    };
    problem.into_iter().collect()
}
