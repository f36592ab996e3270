//! Forms that ansible-core 2.15 to 2.18 ran and 2.21 refuses, and text that is never run.

use converge_lang::warnings::LegacyForms::{Refuse, Warn};
use converge_lang::{Result, Value};

use crate::support::{Fixture, text};

const VARIABLES: &str = r#"
n: 1
word: hello
name: word
words: [a, b]
empty: ""
test: n == {{ n }}
quiet: "{% if false %}x{% endif %}"
result: {changed: true}
checks: [n == 1, n == 2]
reply: !unsafe "lookup('items', true)"
replies: !unsafe [" ~ lookup('items', 'a') ~ "]
nested: !unsafe "{{ n }}"
"#;

/// The old result, with one warning; and an error when legacy forms are refused.
fn assert_legacy(form: &str, expected: &str, run: impl Fn(&Fixture) -> Result<Value>) {
    let lenient = Fixture::new(Warn, VARIABLES);
    for _ in 0..2 {
        assert_eq!(
            run(&lenient).map(|value| format!("{value:?}")).map_err(|e| e.to_string()),
            Ok(expected.into()),
            "{form}"
        );
    }
    assert_eq!(lenient.take_warnings().len(), 1, "{form}");
    assert!(run(&Fixture::new(Refuse, VARIABLES)).is_err(), "{form}");
}

#[test]
fn old_conditions_run_with_one_warning() {
    for (condition, expected) in [
        ("word", "True"),
        ("empty", "False"),
        ("words and n", "True"),
        ("", "True"),
        ("{{ n }} == 1", "True"),
        ("{{ n }} == {{ n + 1 }}", "False"),
        ("{{ name }} is defined", "True"),
        ("'a' in {{ words }}", "True"),
        ("{{ test }}", "True"),
        ("{{ 'n == ' ~ 2 }}", "False"),
        ("result | changed", "True"),
        ("absent is string", "False"),
        ("absent is not mapping", "True"),
        ("absent is sameas false", "False"),
        ("quiet | length > 0", "False"),
    ] {
        assert_legacy(condition, expected, |fixture| {
            fixture.templar.condition(&text(condition)).map(Value::from)
        });
    }
}

#[test]
fn old_templates_run_with_one_warning() {
    for (template, expected) in [
        ("{{ range(2) }}", "[0, 1]"),
        ("{{ 'x' if false }}", "''"),
        ("{{ 'a' + quiet }}", "'a'"),
        ("{{ quiet.split(',') }}", "['']"),
        ("{{ words.__len__() }}", "2"),
        ("{{ result.__setitem__('a', 1) }}{{ result.a }}", "1"),
        ("{{ query('first_found', [absent, 'a']) }}", "['a']"),
        ("#jinja2: lstrip_blocks: 'True'\n {% if n %}x{% endif %}", "'x'"),
    ] {
        assert_legacy(template, expected, |fixture| fixture.render(template));
    }
    assert_legacy("var", "['a', 'b']", |fixture| fixture.templar.evaluate(&text("{{ words }}")));
}

#[test]
fn text_from_a_host_is_never_an_expression() {
    let fixture = Fixture::new(Warn, VARIABLES);
    for condition in [
        "{{ reply }}",
        "{{ reply | trim }}",
        "{{ reply }} == true",
        "{{ 'not ' ~ reply }}",
        "{% set x %}{{ reply }} {% endset %}{{ x }}",
        "'{{ replies }}' != {{ n }}",
        "{{ checks[0] and reply }}",
        "{{ nested }}",
    ] {
        for outcome in [
            fixture.templar.condition(&text(condition)).map(drop),
            fixture.templar.evaluate(&text(condition)).map(drop),
        ] {
            assert!(outcome.is_err_and(|error| error.message.contains("never run")), "{condition}");
        }
    }
    assert!(fixture.templar.condition(fixture.node("reply")).is_err());
    assert!(fixture.templar.condition(&text("'{{ reply }}' == reply")).unwrap());
    assert!(fixture.templar.condition(&text("'{{ nested }}' != 1")).unwrap());
}

#[test]
fn a_list_of_conditions_keeps_its_authors() {
    let fixture = Fixture::new(Warn, VARIABLES);
    let outcomes = |that| {
        let conditions = fixture.templar.assertions(&text(that)).unwrap();
        Vec::from_iter(conditions.iter().map(|entry| fixture.templar.condition(entry).ok()))
    };
    assert_eq!(outcomes("{{ checks }}"), [Some(true), Some(false)]);
    assert_eq!(
        outcomes("{{ [checks[0], reply, nested, n > 1] }}"),
        [Some(true), None, None, Some(false)]
    );
    assert_eq!(outcomes("{{ checks[1] }}"), [Some(false)]);
}
