//! What has been done by hand to the objects of a release.
//!
//! Controllers change objects too, as an autoscaler does, and are not to be fought. So a field
//! counts only if the server says that `kubectl` wrote it last.

use converge_lang::json;

use super::manifests::Manifests;
use crate::containers::json::Json;
use crate::kubernetes::object;
use crate::prelude::*;

/// These end by themselves, and are then cleared away.
const SHORT_LIVED: [&str; 2] = ["Job", "Pod"];

/// What would put the objects back, from the answer of `helm status`.
pub fn reversals(status: &Value) -> Vec<Effect> {
    let kinds = status.entries("info.resources");
    let live: Vec<_> = kinds.values().flat_map(Value::one_or_many).collect();
    let mut effects = Vec::new();
    for wanted in Manifests::parse([status.text("manifest")]).objects() {
        if object::name(wanted).is_empty() || SHORT_LIVED.contains(&wanted.text("kind")) {
            continue;
        }
        let wanted = object::encode_secret(wanted);
        match live.iter().find(|live| is_instance(live, &wanted, status.text("namespace"))) {
            // Helm silently leaves out what it could not read.
            None => effects.push(object::effect_with_remark(
                None,
                Some(&wanted),
                " (gone, or unreadable)",
            )),
            Some(live) => {
                let edited = with_edits(&wanted, live);
                if edited != wanted {
                    effects.push(object::effect(Some(&edited), Some(&wanted)));
                }
            }
        }
    }
    effects
}

fn is_instance(live: &Value, wanted: &Value, usual_namespace: &str) -> bool {
    let namespace = Some(object::namespace(wanted)).filter(|name| !name.is_empty());
    live.text("kind") == wanted.text("kind")
        && object::name(live) == object::name(wanted)
        && ["", namespace.unwrap_or(usual_namespace)].contains(&object::namespace(live))
}

fn with_edits(wanted: &Value, live: &Value) -> Value {
    let mut edited = wanted.clone();
    for entry in live.at("metadata.managedFields").one_or_many() {
        if entry.text("manager").starts_with("kubectl") {
            edited = overlay(&edited, live, &entry.entries("fieldsV1"));
        }
    }
    edited
}

/// `wanted` with the live values of the `owned` fields. Those are a tree, in which `f:NAME` is a
/// mapping's entry and `k:KEYS` a list's item.
fn overlay(wanted: &Value, live: &Value, owned: &Map) -> Value {
    if owned.is_empty() {
        return if holds(live, wanted) { wanted } else { live }.clone();
    }
    match wanted {
        Value::Map(entries) => {
            let entry = |(name, wanted): (&Value, &Value)| {
                let owned = owned.get(format!("f:{name}").as_str()).and_then(Value::as_map);
                let edited = owned.zip(live.get(&name.to_string()));
                let edited = edited.map(|(owned, live)| overlay(wanted, live, owned));
                (name.clone(), edited.unwrap_or_else(|| wanted.clone()))
            };
            entries.iter().map(entry).collect::<Map>().into()
        }
        Value::List(items) => items.iter().map(|item| overlay_item(item, live, owned)).collect(),
        _ => wanted.clone(),
    }
}

fn overlay_item(wanted: &Value, live_items: &Value, owned: &Map) -> Value {
    let edited = owned.iter().find_map(|(step, owned)| {
        let keys = json::parse(step.as_str()?.strip_prefix("k:")?).ok()?;
        let live = live_items.one_or_many().iter().find(|live| object::contains(live, &keys))?;
        // The server fills in some keys, such as a port's protocol.
        let is_meant = object::fields(&keys)
            .iter()
            .all(|(name, key)| wanted.get(&name.to_string()).is_none_or(|own| own == key));
        Some(overlay(wanted, live, owned.as_map().filter(|_| is_meant)?))
    });
    edited.unwrap_or_else(|| wanted.clone())
}

/// Whether `live` is what the server makes of `wanted`: it adds defaults, drops what is empty and
/// respells quantities.
fn holds(live: &Value, wanted: &Value) -> bool {
    match (live, wanted) {
        (_, Value::Null) => true,
        (Value::Map(live), Value::Map(wanted)) => wanted.iter().all(|(name, wanted)| {
            live.get(name).map_or(!wanted.is_truthy(), |live| holds(live, wanted))
        }),
        (Value::List(live), Value::List(wanted)) => {
            live.len() == wanted.len()
                && live.iter().zip(wanted.iter()).all(|(live, wanted)| holds(live, wanted))
        }
        _ => {
            let (live, wanted) = (live.to_string(), wanted.to_string());
            let has_unit = [&live, &wanted].iter().any(|text| text.ends_with(char::is_alphabetic));
            let amounts = quantity(&live).zip(quantity(&wanted)).filter(|_| has_unit);
            live == wanted || amounts.is_some_and(|(live, wanted)| live == wanted)
        }
    }
}

/// In thousandths.
fn quantity(text: &str) -> Option<i128> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    let power =
        |units: [&str; 5]| (0..).zip(units).find(|(_, name)| *name == unit).map(|(power, _)| power);
    let decimal = power(["", "k", "M", "G", "T"]).map(|power| 1000_f64.powi(power));
    let binary = power(["", "Ki", "Mi", "Gi", "Ti"]).map(|power| 1024_f64.powi(power));
    let factor = decimal.or(binary).or((unit == "m").then_some(0.001))?;
    Some((number.parse::<f64>().ok()? * factor * 1000.0).round() as i128)
}

#[cfg(test)]
mod tests {
    use converge_lang::yaml;

    use super::*;

    /// Whether a container's limit counts as edited, once `manager` has written it.
    fn is_edited(manager: &str, wanted: &str, live: &str) -> bool {
        let owned = r#"{"f:containers": {'k:{"name":"c"}': {"f:cpu": {}}}}"#;
        let object = |cpu: &str| {
            let text = format!(
                "{{metadata: {{managedFields: [{{manager: {manager}, fieldsV1: {owned}}}]}}, \
                 containers: [{{name: other, cpu: 9}}, {{name: c, cpu: {cpu}}}]}}"
            );
            yaml::parse_data(&text).unwrap()
        };
        with_edits(&object(wanted), &object(live)) != object(wanted)
    }

    #[test]
    fn only_another_value_from_kubectl_is_an_edit() {
        assert!(is_edited("kubectl-edit", "1", "2"));
        assert!(is_edited("kubectl-edit", "'1.10'", "'1.1'"));
        assert!(is_edited("kubectl", "1G", "1Gi"));
        assert!(!is_edited("kube-controller-manager", "1", "2"));
        assert!(!is_edited("kubectl-edit", "0.5", "500m"));
        assert!(!is_edited("kubectl-edit", "1024Mi", "1Gi"));
        assert!(!is_edited("kubectl-edit", "[{a: 1, b: []}]", "[{a: 1, c: default}]"));
    }
}
