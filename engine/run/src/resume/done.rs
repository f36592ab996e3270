//! As much of a result as later tasks can notice.

use converge_contract::Update;
use converge_lang::{Map, NodeMap, Span, Value, map};
use converge_project::HostName;

use crate::TaskResult;
use crate::task::Finished;

/// With the host that gets it instead.
type Addressed = (Option<HostName>, Update);

#[derive(Clone)]
pub(crate) struct Done(pub(super) Value);

impl Done {
    /// Of the values, only a failure's are read again, by a `rescue`, and those of `fetch`, by the journal.
    pub fn of(finished: &Finished) -> Self {
        let values = &finished.result.values;
        let mut items = values.get("results").into_iter().flat_map(Value::one_or_many);
        let has_fetched = values.contains_key("remote_checksum")
            || items.any(|item| item.get("remote_checksum").is_some());
        Self::new(finished, finished.result.failed || has_fetched)
    }

    /// A loop's result is made of its items' values.
    pub fn of_item(finished: &Finished) -> Self {
        Self::new(finished, true)
    }

    fn new(finished: &Finished, keeps_values: bool) -> Self {
        let Finished { result, registered, updates, notifications, .. } = finished;
        let update = |(host, update): &Addressed| match update {
            Update::Facts(facts) => Some(map! { "host" => host.clone(), "facts" => facts.clone() }),
            Update::Variables { values, cacheable } => Some(
                map! { "host" => host.clone(), "variables" => values.clone(), "cacheable" => *cacheable },
            ),
            _ => None,
        };
        let mut done = map! {
            "changed" => result.changed,
            "failed" => result.failed,
            "skipped" => result.skipped,
            "unreachable" => result.unreachable,
            "ignored" => result.ignored,
            "hidden" => result.hidden,
            "values" => keeps_values.then(|| result.values.clone()),
            "registered" => registered.unrendered(),
            "updates" => lasting(updates).filter_map(update).collect::<Value>(),
            "notifications" => notifications.iter().map(|(name, _)| name).collect::<Value>(),
        };
        done.retain(|_, value| value.is_truthy());
        Self(done.into())
    }

    pub fn into_finished(self) -> Finished {
        let done = self.0;
        let flag = |name| done.get(name).is_some_and(Value::is_truthy);
        let list = |name| done.get(name).into_iter().flat_map(Value::one_or_many);
        let update = |update: &Value| {
            let host = update.get("host").and_then(Value::as_shared_str).cloned();
            let cacheable = update.get("cacheable").is_some_and(Value::is_truthy);
            match update.get("facts") {
                Some(_) => (host, Update::Facts(part(update, "facts"))),
                None => (host, Update::Variables { values: part(update, "variables"), cacheable }),
            }
        };
        let result = TaskResult {
            changed: flag("changed"),
            failed: flag("failed"),
            skipped: flag("skipped"),
            unreachable: flag("unreachable"),
            ignored: flag("ignored"),
            hidden: flag("hidden"),
            values: part(&done, "values"),
            is_replayed: true,
            ..TaskResult::default()
        };
        Finished {
            result,
            registered: NodeMap::from_data(&part(&done, "registered")),
            updates: list("updates").map(update).collect(),
            notifications: list("notifications")
                .map(|name| (name.to_string(), Span::default()))
                .collect(),
            ..Finished::default()
        }
    }
}

/// Without those that the next one overwrites, as in a loop that grows a list.
fn lasting(updates: &[Addressed]) -> impl Iterator<Item = &Addressed> {
    let is_overwritten = |place: usize| match updates.get(place..place + 2) {
        Some(
            [
                (host, Update::Variables { values, cacheable }),
                (next_host, Update::Variables { values: next, cacheable: next_cacheable }),
            ],
        ) => (host, cacheable) == (next_host, next_cacheable) && values.keys().eq(next.keys()),
        _ => false,
    };
    updates.iter().enumerate().filter(move |(place, _)| !is_overwritten(*place)).map(|(_, it)| it)
}

fn part(value: &Value, name: &str) -> Map {
    value.get(name).and_then(Value::as_map).cloned().unwrap_or_default()
}
