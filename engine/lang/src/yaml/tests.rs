//! Positions, errors, limits and round trips. Recorded cases are in the crate's `tests` folder.

use proptest::prelude::*;

use super::*;
use crate::warnings::LegacyForms;
use crate::{NodeKind, testing};

fn load(text: &str) -> Result<Node> {
    parse(&SourceFile::new("play.yml", text), &Warnings::collected(LegacyForms::Warn).0)
}

#[test]
fn spans_are_exact_bytes() {
    let yaml = "\u{feff}é: ☃\r\nlist:\r\n  - 'one'\r\n  - [2]\r\n\r\n# end\r\n";
    let json = r#"{"é": "☃", "list": ["one", [2]]}"#;
    for (text, expected) in [
        (yaml, ["list", "- 'one'\r\n  - [2]", "[2]"]),
        (json, [r#""list""#, r#"["one", [2]]"#, "[2]"]),
    ] {
        let map = load(text).unwrap().as_map().unwrap();
        let list = map.get("list").unwrap();
        let nodes = [map.key("list").unwrap(), list, &list.as_list().unwrap()[1]];
        assert_eq!(nodes.map(|node| &text[node.span.range()]), expected);
    }
}

#[test]
fn tags_decide_what_is_evaluated() {
    let text = "- '{{ a }}'\n- !unsafe ['{{ a }}']\n- !vault x\n- !unsafe ['{{ a }}', !vault x]";
    let items = load(text).unwrap().as_list().unwrap();
    assert!(matches!(items[0].kind, NodeKind::Text(_)));
    assert!(matches!(items[1].kind, NodeKind::Data(_)));
    assert!(matches!(items[2].kind, NodeKind::Vault(_)));
    let mixed = items[3].as_list().unwrap();
    assert!(matches!((&mixed[0].kind, &mixed[1].kind), (NodeKind::Data(_), NodeKind::Vault(_))));
    assert!(load(r#"{"a": {"__ansible_unsafe": "{{ a }}"}}"#).unwrap().is_literal());
}

#[test]
fn repeated_keys_warn_but_merged_ones_do_not() {
    let (warnings, list) = Warnings::collected(LegacyForms::Warn);
    let file = SourceFile::new("vars.yml", "a: &x {k: 1}\nb: {<<: *x, k: 2}\na: 3");
    assert_eq!(
        parse(&file, &warnings).unwrap().unrendered().to_string(),
        "{'a': 3, 'b': {'k': 2}}"
    );
    let lines: Vec<_> = list.lock().iter().map(|w| w.span.line_and_column()).collect();
    assert_eq!(lines, [Some((3, 1))]);
}

#[test]
fn common_mistakes_get_a_position_and_a_hint() {
    for (text, line, hint) in [
        ("a: 1\nb: {{ name }}\n", 2, "starts with a template"),
        ("a: 1\nb: {{ name }}/file\n", 2, "starts with a template"),
        ("a:\n  - {{ name | default('x') }}\n", 2, "starts with a template"),
        ("a: {% if x %}y{% endif %}\n", 1, "starts with a template"),
        ("a:\n\tb: 1\n", 2, "tab"),
        ("a: 1\nname: step: one\n", 2, "holds `: `"),
        ("a: 1\n  b: 2\n", 2, "indented more"),
        ("- a:\n    b: 1\n   c: 2\n", 3, "indentation"),
        ("a: 1\nb:2\nc: 3\n", 2, "space after the colon"),
        ("when: 'a' in b\n", 1, "quote the whole"),
        ("a: \"\\d+\"\n", 1, "backslash"),
        ("a: 'open\n", 2, "never closed"),
        ("a: *.conf\n", 1, "must be in quotes"),
        ("a: !unsave x\n", 1, "`!unsafe`"),
        ("a: 1\n---\nb: 2\n", 2, "top of the file"),
    ] {
        let error = load(text).unwrap_err();
        assert_eq!(error.span.line_and_column().unwrap().0, line, "{text}");
        assert!(error.hints.iter().any(|given| given.contains(hint)), "{text}: {error:?}");
    }
}

#[test]
fn depth_and_alias_expansion_are_limited() {
    let chain = |item: fn(usize) -> String, length| {
        format!("- &a0 x\n{}", (1..length).map(item).collect::<String>())
    };
    let wide = chain(|n| format!("- &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)), 12);
    let deep = chain(|n| format!("- &a{n} [*a{}]\n", n - 1), 400);
    assert!(load(&wide).unwrap_err().message.contains("aliases expand"));
    assert!(load(&deep).unwrap_err().message.contains("nested"));
    assert!(load(&"[".repeat(5000)).unwrap_err().message.contains("nested"));
    assert!(load("&a [*a]").is_err());
}

proptest! {
    #![proptest_config(converge_test_support::seeded(300))]

    #[test]
    fn no_text_panics(text in "([-:?,#&*!|>'\"%@{}\\[\\]<=. \t\n0-9a-cé\\\\]|<<: |!!int |---){0,30}") {
        if let Err(error) = load(&text) {
            prop_assert!(error.span.line_and_column().is_some());
        }
    }

    #[test]
    fn reads_back_what_it_writes(value in testing::any_value(), is_readable: bool) {
        let style = if is_readable { Style::readable() } else { Style::default() };
        prop_assert_eq!(parse_data(&dump(&value, &style).unwrap()).unwrap(), value);
    }
}
