//! The words of a call, such as `state.apply web test=True`.

use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Kind, Map, Result, SourceFile, Value, yaml};

use super::states::{self, Purpose};
use crate::{Salt, functions};

/// These tell a minion what to do about its other jobs and its copies of modules. converge locks
/// the host, and always has the tree's newest modules.
const FOR_A_MINION: [&str; 3] = ["queue", "concurrent", "sync_mods"];

#[derive(Clone)]
pub struct Call {
    pub function: String,
    pub(super) arguments: Arguments,
    pub is_test: bool,
    /// Whether `test=` is given, and outranks the setting.
    pub(crate) names_test: bool,
    pub(super) pillar: Value,
    pub env: Option<String>,
    pub(super) pillar_env: Option<String>,
    pub(super) excluded: Vec<Value>,
}

impl Call {
    /// The function, then its arguments. Each is YAML, perhaps behind `name=`.
    pub fn parse(function: &str, words: &[String]) -> Result<Self> {
        let mut arguments = arguments(function, words);
        let is_state = states::purpose(function).is_some();
        let mut take =
            |name| (is_state || name == "pillarenv").then(|| arguments.keywords.take(name))?;
        for name in FOR_A_MINION {
            take(name);
        }
        let (pillar, test) = (take("pillar").unwrap_or(Map::new().into()), take("test"));
        let wrong = |what: &str| Diagnostic::new(Kind::Usage, what);
        pillar.as_map().ok_or_else(|| {
            wrong("`pillar=` must be a mapping").hint(r#"write pillar='{"key": "value"}'"#)
        })?;
        let names_test = test.is_some();
        let is_test = test.map_or(Some(false), |test| test.to_flag());
        let is_test = is_test.ok_or_else(|| wrong("`test=` must be True or False"))?;
        Ok(Self {
            function: function.into(),
            names_test,
            is_test: is_test || function == "state.test",
            env: take("saltenv").map(|env| env.to_string()),
            pillar_env: take("pillarenv").map(|env| env.to_string()),
            excluded: take("exclude").as_ref().map(names).unwrap_or_default(),
            pillar,
            arguments,
        })
    }

    /// Refuses a function that neither converge nor the tree has.
    pub fn check(&self, salt: &Salt) -> Result<()> {
        if states::purpose(&self.function).is_some() {
            return Ok(());
        }
        functions::check(salt, &self.function)
            .map_err(|error| error.suggest(&self.function, states::names()))
    }

    /// Whether it changes hosts and, unlike a state, cannot be asked what it would do.
    pub fn acts(&self, salt: &Salt) -> bool {
        states::purpose(&self.function).is_none() && functions::may_change(salt, &self.function)
    }

    pub fn runs_states(&self) -> bool {
        states::purpose(&self.function) == Some(Purpose::Run)
    }

    pub fn may_change(&self, salt: &Salt) -> bool {
        self.acts(salt) || (self.runs_states() && !self.is_test)
    }
}

fn arguments(function: &str, words: &[String]) -> Arguments {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let mut arguments = Arguments::default();
    for word in words {
        match word.split_once('=').filter(|(name, rest)| is_name(name) && !rest.starts_with('=')) {
            Some((name, text)) => arguments.keywords.set(name, typed(text)),
            None if function.starts_with("cmd.") => arguments.positional.push(word.into()),
            None => arguments.positional.push(typed(word)),
        }
    }
    arguments
}

/// YAML, except that a mapping needs its braces and nothing is a comment.
fn typed(text: &str) -> Value {
    let parsed = yaml::parse_salt(&SourceFile::new("", text)).map(|node| node.unrendered());
    match parsed {
        Ok(value) if text.starts_with(['{', '[']) => value,
        Ok(value @ (Value::Bool(_) | Value::Int(_))) if !text.contains([':', '#', '_']) => value,
        _ if text == "None" => Value::Null,
        _ => text.into(),
    }
}

/// A list, or text with commas.
pub(crate) fn names(value: &Value) -> Vec<Value> {
    value.as_str().map_or(value.one_or_many().to_vec(), |text| {
        text.split(',').map(|name| name.trim().into()).collect()
    })
}
