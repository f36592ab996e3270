//! Says in readable lines how a result differs from its recording.

use serde_json::{Map, Value};
use similar::{Algorithm, ChangeTag, capture_diff_slices};

pub(crate) fn differences(expected: &Value, actual: &Value) -> Vec<String> {
    let mut found = Vec::new();
    compare("", expected, actual, &mut found);
    found
}

fn compare(place: &str, expected: &Value, actual: &Value, found: &mut Vec<String>) {
    match (expected, actual) {
        _ if expected == actual => {}
        (Value::Object(expected), Value::Object(actual)) => {
            compare_tables(place, expected, actual, found);
        }
        (Value::Array(expected), Value::Array(actual)) if expected.iter().all(Value::is_string) => {
            found.push(format!("{place}: (- expected, + actual)"));
            compare_lines(expected, actual, found);
        }
        (Value::Array(expected), Value::Array(actual)) if expected.len() == actual.len() => {
            for (number, (expected, actual)) in (1..).zip(expected.iter().zip(actual)) {
                compare(&format!("{place} {number}"), expected, actual, found);
            }
        }
        _ => found.push(format!("{place}: is {actual}, expected {expected}")),
    }
}

fn compare_tables(
    place: &str,
    expected: &Map<String, Value>,
    actual: &Map<String, Value>,
    found: &mut Vec<String>,
) {
    let inner = |key: &str| if place.is_empty() { key.into() } else { format!("{place} > {key}") };
    for (key, expected) in expected {
        match actual.get(key) {
            Some(actual) => compare(&inner(key), expected, actual, found),
            None => found.push(format!("{}: missing", inner(key))),
        }
    }
    let extra = actual.keys().filter(|key| !expected.contains_key(*key));
    found.extend(extra.map(|key| format!("{}: not expected", inner(key))));
}

fn compare_lines(expected: &[Value], actual: &[Value], found: &mut Vec<String>) {
    let quoted = |lines: &[Value]| lines.iter().map(Value::to_string).collect::<Vec<_>>();
    let (expected, actual) = (quoted(expected), quoted(actual));
    for edit in capture_diff_slices(Algorithm::Myers, &expected, &actual) {
        let changes = edit.iter_changes(&expected, &actual);
        let changes = changes.filter(|change| change.tag() != ChangeTag::Equal);
        found.extend(changes.map(|change| format!("  {} {}", change.tag(), change.value())));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_kind_of_difference_is_named() {
        let expected =
            json!({"runs": [{"exit": 0}], "out": {"a": {"lines": ["x\n", "y\n"]}, "b": {}}});
        let actual = json!({"runs": [{"exit": 2}], "out": {"a": {"lines": ["x\n", "y"]}, "c": {}}});
        assert!(differences(&expected, &expected).is_empty());
        assert_eq!(
            differences(&expected, &actual),
            [
                "runs 1 > exit: is 2, expected 0",
                "out > a > lines: (- expected, + actual)",
                r#"  - "y\n""#,
                r#"  + "y""#,
                "out > b: missing",
                "out > c: not expected",
            ]
        );
    }
}
