//! Talking to `scripts/tree_session.py`. While it works on a request it may ask back, to any depth.

use std::sync::Arc;

use converge_contract::{Failure, Result};
use converge_host::{Answer, HostError, Output};
use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Kind, Map, Value, json, map};
use converge_python::Interpreter;
use converge_run::Resident;
use parking_lot::Mutex;

use super::wire;
use crate::minion::Minion;
use crate::render::Renderer;
use crate::states::Work;
use crate::{data, functions};

const SERVE: &str = include_str!("scripts/tree_session.py");
const LIBRARY: [(&str, &str); 2] = [
    ("loader.py", include_str!("scripts/loader.py")),
    ("salt_library.py", include_str!("scripts/salt_library.py")),
];

/// One host's Python, which is started when it is first needed.
#[derive(Default)]
pub(crate) struct Session {
    resident: Mutex<Option<Arc<Resident>>>,
    /// The grains, pillar and settings that it was last told.
    told: Mutex<Map>,
}

/// Sends a request, answers what Python asks meanwhile, and returns its answer.
pub(super) fn request(work: &Work, mut message: Map) -> Result<Value> {
    work.in_earnest()?;
    let minion = work.minion.for_host_code();
    let work = &work.for_minion(&minion);
    let (resident, is_new) = minion.python.resident(&minion)?;
    if is_new {
        let mut files = minion.salt.extensions.sources();
        files.extend(LIBRARY.map(|(name, source)| (name.into(), source.into())));
        message.set("files", files);
    }
    message.set("test", work.is_test);
    loop {
        message.extend(minion.python.news(work));
        let mut reply = minion.python.exchange(&minion, &resident, message)?;
        message = match reply.take("ask") {
            Some(question) => answer(work, &question.to_string(), &reply)?,
            None => return conclude(reply),
        };
    }
}

impl Session {
    fn resident(&self, minion: &Minion) -> Result<(Arc<Resident>, bool)> {
        let mut held = self.resident.lock();
        if let Some(resident) = &*held {
            return Ok((resident.clone(), false));
        }
        Ok((held.insert(Arc::new(minion.host.resident(SERVE)?)).clone(), true))
    }

    fn news(&self, work: &Work) -> Map {
        let minion = work.minion.current();
        let mut options = data::flattened(&minion.options());
        options.retain(|name, _| !["grains", "pillar"].contains(&&*name.to_string()));
        let now = map! { "grains" => minion.grains, "pillar" => minion.pillar, "opts" => options };
        let before = std::mem::replace(&mut *self.told.lock(), now.clone());
        now.into_iter().filter(|(name, value)| before.get(name) != Some(value)).collect()
    }

    /// After a failure the next request starts Python afresh.
    fn exchange(&self, minion: &Minion, resident: &Resident, message: Map) -> Result<Map> {
        let line = json::dump(&wire::tagged(&message.into()), &json::Style::default());
        let reply = minion.host.converse(resident, &line).and_then(|answer| match answer {
            Answer::NotStarted(refusal) => Err(not_started(minion, &refusal).into()),
            Answer::Sections(sections) => {
                let parsed =
                    sections.first().and_then(|section| json::parse(&section.stdout_text()).ok());
                parsed
                    .and_then(|reply| wire::untagged(&reply).as_map().cloned())
                    .ok_or_else(|| HostError::garbled("the tree's Python").into())
            }
        });
        if reply.is_err() {
            (*self.resident.lock(), *self.told.lock()) = Default::default();
        }
        reply
    }
}

fn not_started(minion: &Minion, refusal: &Output) -> Diagnostic {
    let needs = format!("the tree's own Python files need Python 3 on {}", minion.id);
    let message = match Interpreter::is_missing(refusal) {
        true => format!("{needs}, which has none"),
        false => format!("{needs}, which did not start: {}", refusal.complaint()),
    };
    Diagnostic::new(Kind::Unsupported, message).hint("install `python3` there")
}

fn conclude(mut reply: Map) -> Result<Value> {
    if let Some(what) = reply.take("refused") {
        return Err(Diagnostic::new(Kind::Unsupported, what.to_string()).into());
    }
    match reply.take("error") {
        Some(error) => Err(Failure::new(error.to_string())),
        None => Ok(reply.take("value").unwrap_or_default()),
    }
}

/// What converge lacks ends the whole request, so that no `except` turns it into a default.
fn answer(work: &Work, question: &str, details: &Map) -> Result<Map> {
    let part = |name| details.get(name).cloned().unwrap_or_default();
    let (name, mut keywords) = (part("name").to_string(), data::flattened(&part("keywords")));
    let positional = part("arguments").as_list().unwrap_or_default().to_vec();
    let outcome = match question {
        "function" => work.function(&name, Arguments::new(positional, keywords)),
        "exists" => {
            functions::exists(&Renderer::new(work.minion, &work.step.env), &name).map(Value::from)
        }
        "state" => {
            let subject = keywords
                .take("name")
                .or(positional.first().cloned())
                .unwrap_or_default()
                .to_string();
            let verdict = work
                .state(&name, &subject, keywords)
                .map_err(|failure| work.minion.explain(&failure));
            verdict.map(|verdict| verdict.to_value(&subject))
        }
        _ => return Err(HostError::garbled("the tree's Python").into()),
    };
    Ok(match outcome {
        Ok(value) => map! { "value" => value },
        Err(error) if error.kind == Kind::Unsupported || work.minion.is_unreachable() => {
            map! { "refused" => &error.message }
        }
        Err(error) => map! { "error" => &error.message },
    })
}
