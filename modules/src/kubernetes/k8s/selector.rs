//! Label selectors, for definitions that the server has not seen.

use crate::prelude::*;

/// Whether the labels meet every requirement, such as `a=b`, `a notin (b, c)` or `!a`.
pub fn matches(selectors: &[String], labels: &Map) -> Result<bool> {
    let all = selectors.join(",");
    let mut is_in_list = false;
    let requirements = all.split(|character| {
        is_in_list = character == '(' || (is_in_list && character != ')');
        character == ',' && !is_in_list
    });
    requirements.map(str::trim).filter(|text| !text.is_empty()).try_fold(true, |so_far, text| {
        let wrong = || {
            Failure::new(format!(
                "`{text}` is no label selector; write `a=b`, `a!=b`, `a in (b, c)`, `a` or `!a`"
            ))
        };
        Ok(is_met(text, labels).ok_or_else(wrong)? && so_far)
    })
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_./".contains(character)
}

fn is_met(requirement: &str, labels: &Map) -> Option<bool> {
    if let Some(key) = requirement.strip_prefix('!').map(str::trim) {
        return (!key.is_empty() && key.chars().all(is_word)).then(|| !labels.contains_key(key));
    }
    let (key, rest) =
        requirement.split_at(requirement.find(|c| !is_word(c)).unwrap_or(requirement.len()));
    let (label, rest) = (labels.get(key).map(Value::to_string), rest.trim());
    if rest.is_empty() {
        return Some(label.is_some());
    }
    let operators = [("==", true), ("=", true), ("!=", false), ("in", true), ("notin", false)];
    let (operator, wanted) =
        operators.into_iter().find(|(operator, _)| rest.starts_with(operator))?;
    let operand = rest[operator.len()..].trim();
    let values = if operator.ends_with('=') {
        operand
    } else {
        operand.strip_prefix('(')?.strip_suffix(')')?
    };
    let values = Vec::from_iter(values.split(',').map(str::trim));
    let is_sound = !key.is_empty() && values.iter().all(|value| value.chars().all(is_word));
    is_sound.then(|| label.is_some_and(|label| values.contains(&label.as_str())) == wanted)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn verdict(selector: &str) -> Option<bool> {
        matches(&[selector.to_owned()], &map! { "a" => "1", "x.example/b" => "2" }).ok()
    }

    #[test]
    fn knows_every_operator() {
        for selector in
            ["", "a", "!c", "a=1", "a == 1", "c!=1", "a in (2, 1),x.example/b", "c notin (1)"]
        {
            assert_eq!(verdict(selector), Some(true), "{selector}");
        }
        for selector in ["c", "!a", "a=2", "a!=1", "c in (1)", "a notin (1,2)", "a,c"] {
            assert_eq!(verdict(selector), Some(false), "{selector}");
        }
        for selector in ["=1", "a in 1", "a > 1", "!", "c,a in (1"] {
            assert_eq!(verdict(selector), None, "{selector}");
        }
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(300))]
        #[test]
        fn a_missing_label_is_never_matched(rest in "([a1é=!(), ]|in|notin){0,8}") {
            prop_assert_ne!(verdict(&format!("c,{rest}")), Some(true));
        }
    }
}
