//! The custom statistics that `set_stats`, or any other module, returns as `ansible_stats`.

use std::collections::BTreeMap;

use converge_lang::{Map, Node, Value};
use converge_project::HostName;

#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub of_run: Map,
    pub of_hosts: BTreeMap<HostName, Map>,
}

impl Statistics {
    /// Takes them from a result's values, and from those of its loop's items.
    pub(crate) fn add(&mut self, host: &HostName, values: &Map) {
        let items = values.get("results").and_then(Value::as_list).unwrap_or_default();
        let of_items = items.iter().filter_map(|item| item.get("ansible_stats"));
        for given in values.get("ansible_stats").into_iter().chain(of_items) {
            let flag = |name| given.get(name).and_then(Value::to_flag);
            for (name, value) in given.get("data").and_then(Value::as_map).into_iter().flatten() {
                let known = match flag("per_host") {
                    Some(true) => self.of_hosts.entry(host.clone()).or_default(),
                    _ => &mut self.of_run,
                };
                let earlier = known.get(name).filter(|_| flag("aggregate") != Some(false));
                let sum = earlier.map_or(value.clone(), |earlier| sum(earlier, value));
                known.set(name.clone(), sum);
            }
        }
    }
}

/// A value of another type is left out.
fn sum(earlier: &Value, more: &Value) -> Value {
    match (earlier, more) {
        (Value::Int(a), Value::Int(b)) => Value::Int(a.saturating_add(*b)),
        (Value::Float(a), Value::Float(b)) => Value::Float(a + b),
        (Value::Str(a), Value::Str(b)) => format!("{a}{b}").into(),
        (Value::List(a), Value::List(b)) => a.iter().chain(b.iter()).cloned().collect(),
        (Value::Map(_), Value::Map(_)) => {
            Node::data(earlier.clone()).merged_with(&Node::data(more.clone())).unrendered()
        }
        _ => earlier.clone(),
    }
}
