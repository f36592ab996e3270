//! `hidden_fields`: paths such as `spec.containers[0].env` or `metadata.annotations[a.example/b]`.

use crate::prelude::*;

pub fn without(object: &Value, paths: &[String]) -> Value {
    paths.iter().fold(object.clone(), |object, path| remove(&object, &steps(path)))
}

/// Drops the fields from a diff, whose lines are named by such paths.
pub fn from_effect(mut effect: Effect, paths: &[String]) -> Effect {
    let dotted = |path: &str| steps(path).join(".") + ".";
    if let Effect::State(change) = &mut effect {
        for lines in change.before.iter_mut().chain(&mut change.after) {
            lines.retain(|line, _| {
                !paths.iter().any(|path| dotted(&line.to_string()).starts_with(&dotted(path)))
            });
        }
    }
    effect
}

fn steps(mut path: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    while !path.is_empty() {
        let (step, rest) = match path.strip_prefix('[') {
            Some(inner) => inner.split_once(']').unwrap_or((inner, "")),
            None => path.split_at(path.find(['.', '[']).unwrap_or(path.len())),
        };
        steps.push(step);
        path = rest.strip_prefix('.').unwrap_or(rest);
    }
    steps
}

fn remove(value: &Value, steps: &[&str]) -> Value {
    let Some((step, rest)) = steps.split_first() else { return value.clone() };
    let kept = |is_on_path: bool, inner: &Value| match is_on_path {
        true => (!rest.is_empty()).then(|| remove(inner, rest)),
        false => Some(inner.clone()),
    };
    match value {
        Value::Map(map) => (map.iter())
            .filter_map(|(key, inner)| {
                Some((key.clone(), kept(key.as_str() == Some(step), inner)?))
            })
            .collect::<Map>()
            .into(),
        Value::List(items) => items
            .iter()
            .enumerate()
            .filter_map(|(at, item)| kept(step.parse() == Ok(at), item))
            .collect(),
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use converge_lang::yaml::parse_data;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn follows_keys_and_indexes() {
        let object = parse_data("{a: [{b: 1, c: 2}, 3], d: {e.f: 4, e: 5}}").unwrap();
        let paths = ["a[0].b", "a[1]", "d[e.f]", "d.none.x"].map(String::from);
        assert_eq!(without(&object, &paths), parse_data("{a: [{c: 2}], d: {e: 5}}").unwrap());
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(300))]
        #[test]
        fn any_path_ends_and_spares_other_fields(path in "[a0é.\\[\\]]{0,8}") {
            let object = parse_data("{a: [{a: 1}], kept: 1}").unwrap();
            prop_assert!(without(&object, &[path]).get("kept").is_some());
        }
    }
}
