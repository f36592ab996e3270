//! One call from the command line, such as `state.apply web test=True`, on one host.

use std::sync::Arc;

use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Kind, Map, Node, Result, SourceFile, Span, Value, map, yaml};
use converge_run::{Direct, TaskInfo, TaskResult};

use crate::config::BASE;
use crate::minion::{Identity, Minion};
use crate::render::Renderer;
use crate::tree::sls::High;
use crate::tree::{self, pillar, top};
use crate::{Salt, Target, functions, run};

const STATE_FUNCTIONS: [&str; 7] = [
    "state.apply",
    "state.highstate",
    "state.show_highstate",
    "state.show_sls",
    "state.show_top",
    "state.single",
    "state.sls",
];
const ONE_ID: &str = "state.sls_id";

/// Salt shows this for every value of a pillar, unless it is asked to `unmask`.
const MASK: &str = "**********";

type Outcome<T> = Result<T, Vec<Diagnostic>>;

pub struct Call {
    pub function: String,
    arguments: Arguments,
    pub is_test: bool,
    /// Whether `test=` is given, and outranks the setting.
    pub(crate) names_test: bool,
    pillar: Value,
    env: Option<String>,
    pillar_env: Option<String>,
    excluded: Vec<Value>,
}

pub enum Return {
    /// Each state's result under Salt's key for it, in the order in which they ran.
    States(Map),
    Data(Value),
    /// No state ran.
    Errors(Vec<Diagnostic>),
}

pub struct Reply {
    pub value: Return,
    pub has_failed: bool,
    pub is_unreachable: bool,
    pub was_interrupted: bool,
}

impl Call {
    /// The function, then its arguments. Each is YAML, perhaps behind `name=`.
    pub fn parse(function: &str, words: &[String]) -> Result<Self> {
        let is_state = STATE_FUNCTIONS.contains(&function) || function == ONE_ID;
        if !is_state {
            functions::check(function).map_err(|error| error.suggest(function, STATE_FUNCTIONS))?;
        }
        let mut arguments = Arguments::default();
        for word in words {
            let is_name = |name: &str| {
                !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            };
            match word
                .split_once('=')
                .filter(|(name, rest)| is_name(name) && !rest.starts_with('='))
            {
                Some((name, text)) => arguments.keywords.set(name, typed(text)),
                None if function.starts_with("cmd.") => arguments.positional.push(word.into()),
                None => arguments.positional.push(typed(word)),
            }
        }
        let mut take = |name| {
            if is_state || name == "pillarenv" { arguments.keywords.take(name) } else { None }
        };
        let (pillar, test) = (take("pillar").unwrap_or(Map::new().into()), take("test"));
        let wrong = |what: &str| Diagnostic::new(Kind::Usage, what);
        pillar.as_map().ok_or_else(|| {
            wrong("`pillar=` must be a mapping").hint(r#"write pillar='{"key": "value"}'"#)
        })?;
        Ok(Self {
            function: function.into(),
            names_test: test.is_some(),
            is_test: test
                .map_or(Some(false), |test| test.to_flag())
                .ok_or_else(|| wrong("`test=` must be True or False"))?,
            env: take("saltenv").map(|env| env.to_string()),
            pillar_env: take("pillarenv").map(|env| env.to_string()),
            excluded: take("exclude").as_ref().map(names).unwrap_or_default(),
            pillar,
            arguments,
        })
    }

    pub fn may_change(&self) -> bool {
        self.function.starts_with("cmd.") || (self.runs_states() && !self.is_test)
    }

    fn runs_states(&self) -> bool {
        self.function.starts_with("state.") && !self.function.starts_with("state.show")
    }

    /// `None` if the host turns out not to be one of the target's.
    pub fn perform(
        &self,
        salt: &Arc<Salt>,
        host: Direct,
        identity: &Identity,
        target: &Target,
    ) -> Option<Reply> {
        let mut minion = Minion::new(salt.clone(), host);
        minion.is_test = self.is_test;
        let outcome = match self.acquaint(&mut minion, identity, target) {
            Ok(false) => return None,
            Ok(true) if minion.host.is_interrupted() => {
                Err(Diagnostic::invalid("the run was interrupted").into())
            }
            Ok(true) => self.dispatch(&minion),
            Err(error) => Err(error.into()),
        };
        let (value, has_failed) = outcome.unwrap_or_else(|errors| (Return::Errors(errors), true));
        let reply = Reply {
            value,
            has_failed,
            is_unreachable: minion.is_unreachable(),
            was_interrupted: minion.host.is_interrupted(),
        };
        self.report(&minion, &reply);
        Some(reply)
    }

    /// Learns what the call and the target need, and tells whether the target takes in the host.
    fn acquaint(&self, minion: &mut Minion, identity: &Identity, target: &Target) -> Result<bool> {
        let is_simple = self.function == "test.ping";
        if is_simple && !target.needs_host() {
            return Ok(true);
        }
        minion.load_grains(identity)?;
        let has_pillar =
            !["grains.", "cmd.", "test."].iter().any(|module| self.function.starts_with(module));
        let asks_pillar = target.matcher.starts_with("pillar")
            || target.matcher == "nodegroup"
            || target.expression.contains('@');
        if has_pillar || asks_pillar {
            let env = self.pillar_env.clone().or(minion.salt.settings.text("pillarenv"));
            minion.pillar = pillar::compile(minion, env.as_deref(), &self.pillar)?;
        }
        Ok(!target.needs_host() || minion.matches(&target.matcher, &target.expression)?)
    }

    /// States report themselves. Anything else is one task.
    fn report(&self, minion: &Minion, reply: &Reply) {
        let message = match &reply.value {
            Return::States(_) => return,
            Return::Data(value) if reply.has_failed => value.to_string(),
            Return::Data(_) => String::new(),
            Return::Errors(errors) => {
                Vec::from_iter(errors.iter().map(ToString::to_string)).join("\n")
            }
        };
        let (name, action) = (self.function.clone(), self.function.clone());
        let task = Arc::new(TaskInfo {
            name,
            action,
            span: Span::default(),
            is_handler: false,
            written: None,
        });
        let (unreachable, values) = (reply.is_unreachable, map! { "msg" => message });
        let changed = self.function.starts_with("cmd.") && !unreachable;
        minion.host.start(&task);
        minion.host.finish(
            &task,
            &TaskResult {
                changed,
                failed: reply.has_failed && !unreachable,
                unreachable,
                values,
                ..TaskResult::default()
            },
        );
    }

    fn dispatch(&self, minion: &Minion) -> Outcome<(Return, bool)> {
        let env = self.env.clone().or(minion.salt.settings.text("saltenv"));
        let (env, mut arguments) = (env.as_deref(), self.arguments.clone());
        let data = |value| Ok((Return::Data(value), false));
        let (high, id) = match self.function.as_str() {
            "state.show_top" => {
                arguments.none()?;
                let chosen = top::choose(minion, false, env)?.into_iter();
                return data(
                    Map::from_iter(chosen.map(|(env, all)| {
                        (env, Value::from_iter(all.into_iter().map(|one| one.sls)))
                    }))
                    .into(),
                );
            }
            "state.single" => (single(arguments, env)?, None),
            ONE_ID => {
                let [id, mods] = arguments.bind(["id_", "mods"])?;
                (
                    self.compile(minion, env, Some(&mods.required()?))?,
                    Some(id.required()?.to_string()),
                )
            }
            "state.highstate" | "state.show_highstate" => {
                (arguments.none().and_then(|()| self.compile(minion, env, None))?, None)
            }
            name if name.starts_with("state.") => {
                let [mods] = arguments.bind(["mods"])?;
                let mods = if name == "state.apply" { mods.value } else { Some(mods.required()?) };
                (self.compile(minion, env, mods.as_ref())?, None)
            }
            "cmd.run" | "cmd.shell" => {
                let output = functions::run_command(minion, arguments, true, true)?;
                return Ok((
                    Return::Data(output.stdout_text().trim_end().into()),
                    !output.succeeded(),
                ));
            }
            name => {
                let is_masked =
                    name.starts_with("pillar.") && !arguments.keyword("unmask").flag(false);
                let value =
                    functions::call(&Renderer::new(minion, env.unwrap_or(BASE)), name, arguments)?;
                return data(if is_masked { masked(&value) } else { value });
            }
        };
        if !self.runs_states() {
            return data(high.to_value());
        }
        let steps = tree::compile(&high, minion.salt.warnings())?;
        let steps = match id {
            Some(id) => tree::only(steps, &id)?,
            None => steps,
        };
        let results = if high.includes.is_empty() && steps.is_empty() {
            no_top(minion)
        } else {
            run::apply(minion, &steps)
        };
        let has_failed = results.is_empty()
            || results.values().any(|state| state.get("result") == Some(&false.into()));
        Ok((Return::States(results), has_failed))
    }

    fn compile(&self, minion: &Minion, env: Option<&str>, mods: Option<&Value>) -> Result<High> {
        let mut high = High::default();
        for name in mods.map(names).unwrap_or_default() {
            high.add(minion, env.unwrap_or(BASE), &name.to_string(), &Span::default())?;
        }
        let top = if mods.is_none() { top::choose(minion, false, env)? } else { top::Top::new() };
        for (env, choices) in top {
            choices.iter().try_for_each(|choice| {
                high.add(minion, &env, &choice.sls, &choice.span).map(drop)
            })?;
        }
        high.finish(&self.excluded).map(|()| high)
    }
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

fn names(value: &Value) -> Vec<Value> {
    value.as_str().map_or(value.one_or_many().to_vec(), |text| {
        text.split(',').map(|name| name.trim().into()).collect()
    })
}

fn masked(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(masked).collect(),
        Value::Map(map) => {
            Map::from_iter(map.iter().map(|(key, value)| (key.clone(), masked(value)))).into()
        }
        _ if !value.is_truthy() => value.clone(),
        _ => MASK.into(),
    }
}

fn single(mut arguments: Arguments, env: Option<&str>) -> Result<High> {
    let more = arguments.other_keywords(&["fun", "name"]).keywords;
    let [function, name] = arguments.bind(["fun", "name"])?;
    let (mut high, body) = (High::default(), map! { function.text()? => vec![more] });
    high.declare(&Node::data(name.required()?), &Node::data(body), "", env.unwrap_or(BASE))
        .map(|()| high)
}

/// Salt gives this as a state that failed.
fn no_top(minion: &Minion) -> Map {
    let comment = format!("No top file has a target that matches `{}`", minion.id);
    let task = Arc::new(TaskInfo {
        name: "No States".into(),
        action: "state.highstate".into(),
        span: Span::default(),
        is_handler: false,
        written: None,
    });
    minion.host.start(&task);
    minion.host.finish(
        &task,
        &TaskResult { failed: true, values: map! { "msg" => &comment }, ..TaskResult::default() },
    );
    let entry = map! { "result" => false, "comment" => comment, "name" => "No States", "changes" => Map::new(), "__run_num__" => 0 };
    map! { "no_|-states_|-states_|-None" => entry }
}
