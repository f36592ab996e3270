//! Whatever a host says, independent parsers must find the same structure around it.

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value as Json, json};

use super::schema::Counters;
use super::*;
use crate::console::harmless;

const FAILED: Ending = Ending { outcome: Outcome::Failed, exit_code: 2, seconds: 1.0 };

fn hostile() -> impl Strategy<Value = String> {
    let syntax =
        r"`|```|~~~|\||\\|\n|\r|\n\n|    |# |<b>|</failure>|]]>|<!--|&amp;|&|\[a\]\(b\)|\*|'|\x22";
    let unprintable = r"\x00|\x1b|\x7f|\x{85}|\x{2028}|\x{fffe}|\x{ffff}|.";
    proptest::string::string_regex(&format!("x({syntax}|{unprintable}){{0,12}}x")).unwrap()
}

fn failure(task: usize, host: &str, text: &str) -> Record {
    Record::HostFinished(HostResult {
        task,
        name: text.into(),
        host: host.into(),
        delegate: None,
        item: None,
        status: Status::Failed,
        changed: false,
        ignored: false,
        rescued: false,
        applied: true,
        unknown: false,
        may_change: false,
        hidden: false,
        python: Vec::new(),
        depends_on: None,
        seconds: 0.0,
        values: json!({"msg": text}).as_object().cloned(),
        diffs: vec![Difference::Note { note: text.into() }],
        error: None,
    })
}

/// A run in which each text is the name of a host and of a task, and what that task says.
fn digest(texts: &[String]) -> Digest {
    let (target, command) = (texts.first().cloned(), RunKind::Apply);
    let mut digest =
        Digest::new(Run { version: "0".into(), command, check: false, target, limit: None });
    for (task, text) in texts.iter().enumerate() {
        let (name, action, hosts) = (text.clone(), String::new(), vec![text.clone()]);
        let position = Some(Position { file: text.clone(), line: 1, column: 1 });
        digest.add(Record::TaskStarted {
            task,
            play: 1,
            name,
            action,
            handler: false,
            position,
            hosts,
        });
        digest.add(failure(task, text, text));
        digest.add(Record::Warning((&Diagnostic::invalid(text)).into()));
    }
    let hosts = texts.iter().map(|host| (host.clone(), Counters::default())).collect();
    digest.add(Record::Recap { hosts });
    digest
}

/// The page as it is parsed, without what is set as code.
fn outline(page: &str) -> Vec<String> {
    let (mut outline, mut is_code) = (Vec::new(), false);
    for event in Parser::new_ext(page, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Code(_) => outline.push("code".into()),
            _ if is_code => {}
            other => outline.push(format!("{other:?}")),
        }
    }
    outline
}

proptest! {
    #![proptest_config(converge_test_support::seeded(300))]

    #[test]
    fn json_is_one_printable_line(text in hostile()) {
        let line = failure(1, "web", &text).to_line("id", "now");
        prop_assert!(!line.contains(char::is_control) && !line.contains('\u{2028}'), "{}", line);
        prop_assert_eq!(&serde_json::from_str::<Json>(&line).unwrap()["values"]["msg"], &text);
    }

    #[test]
    fn text_stays_text_in_xml(text in hostile()) {
        let xml = junit::render(&digest(std::slice::from_ref(&text)), Some(FAILED));
        let document = roxmltree::Document::parse(&xml).unwrap();
        let elements: Vec<_> = document.descendants().filter(|node| node.is_element()).collect();
        prop_assert_eq!(elements.len(), 7);
        let shown = harmless(&text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        prop_assert_eq!(elements[6].text().unwrap(), format!("{shown}\n{shown}\n"));
    }

    #[test]
    fn text_stays_text_in_markdown(text in hostile()) {
        let page = |text: &str| summary::render(&digest(&[text.into()]), FAILED);
        prop_assert_eq!(outline(&page(&text)), outline(&page("plain")), "{}", page(&text));
    }
}

#[test]
fn a_huge_run_gives_a_summary_that_github_takes() {
    let texts: Vec<_> = (0..300).map(|host| format!("{host}{}end", "é".repeat(5000))).collect();
    let page = summary::render(&digest(&texts), FAILED);
    assert!(page.len() < 300 << 10, "{} bytes", page.len());
    assert!(page.contains("200 more are left out.") && page.contains("éend\n```"));
}

#[test]
fn values_that_json_lacks_become_text() {
    let values = converge_lang::map! { "nan" => f64::NAN, "huge" => i128::MAX, "small" => -1 };
    let expected = json!({"nan": "nan", "huge": i128::MAX.to_string(), "small": -1});
    assert_eq!(Json::from(json_of(&values)), expected);
}
