//! The `key=value` shorthand, against what Ansible did with the same texts. See `record.yaml`.

use std::sync::Arc;

use converge_lang::arguments::{self, FreeForm};
use converge_lang::template::{Engine, NoLookups, Templar};
use converge_lang::warnings::LegacyForms;
use converge_lang::{Node, NodeMap, Result, Span, Value, Warnings, json};

/// The arguments as `set_fact` reports them, or the command line as `shell` does.
fn answer(text: &str, free_form: FreeForm) -> Result<Value> {
    let engine = Engine::new(Warnings::collected(LegacyForms::Refuse).0, Arc::default());
    let templar = Templar::new(engine, Arc::new(NodeMap::new()), Arc::new(NoLookups));
    let arguments::Parsed { mut named, rest } =
        arguments::parse(text, &Span::default(), free_form)?;
    match rest {
        Some(rest) if free_form == FreeForm::Command => return templar.render(&rest),
        Some(rest) => named.set("_raw_params", rest),
        None => {}
    }
    templar.render(&Node::map(named, &Span::default()))
}

#[test]
fn splits_as_ansible_does() {
    let answers = json::parse(include_str!("answers.json")).unwrap();
    for (section, free_form) in [("words", FreeForm::Words), ("commands", FreeForm::Command)] {
        for (text, recorded) in answers.get(section).and_then(Value::as_map).unwrap() {
            assert_eq!(&answer(&text.to_string(), free_form).unwrap(), recorded, "{text:?}");
        }
    }
}
