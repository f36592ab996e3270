//! JUnit XML: a suite for each host with a case for each task, and one suite for the run itself.

use std::collections::{BTreeMap, HashMap};
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::digest::{Case, Digest, Ending, Task, Verdict};
use super::{Outcome, RunKind};
use crate::console::harmless;

/// Readers refuse huge texts, and a report is no place for a whole log.
const LONGEST_TEXT: usize = 64 << 10;
const LONGEST_ATTRIBUTE: usize = 500;

type Xml = Writer<Vec<u8>>;

#[derive(Default)]
struct TestCase {
    attributes: Vec<(&'static str, String)>,
    seconds: f64,
    mark: Option<Mark>,
    text: String,
}

/// Why a case did not pass.
struct Mark {
    element: &'static str,
    kind: &'static str,
    message: String,
}

/// Without an `ending`, this is the report that a killed run leaves.
pub(super) fn render(digest: &Digest, ending: Option<Ending>) -> String {
    let mut by_host: BTreeMap<&str, Vec<TestCase>> = BTreeMap::new();
    let mut seen = HashMap::new();
    for (task, case) in digest.cases() {
        // Some readers keep only one of the cases that share a name.
        let count = seen.entry((&case.host, &task.play, &task.name)).or_insert(0);
        *count += 1;
        by_host.entry(&case.host).or_default().push(of_task(digest, task, case, *count));
    }
    let mut suites = vec![("converge", vec![of_run(digest, ending)])];
    suites.extend(by_host);
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    let seconds = ending.map_or(0.0, |ending| ending.seconds);
    // Writing to memory cannot fail.
    let _ = write_all(&mut xml, digest.title(), seconds, &suites);
    format!("{}\n", String::from_utf8_lossy(&xml.into_inner()))
}

fn of_task(digest: &Digest, task: &Task, case: &Case, count: usize) -> TestCase {
    let is_verify = digest.run.command == RunKind::Verify;
    let reason = case.details.lines().find(|line| !line.starts_with("item: ")).unwrap_or("failed");
    let mark = |element, kind, message: &str| Some(Mark { element, kind, message: message.into() });
    let (lead, mark) = match case.verdict {
        Verdict::Ok => ("", None),
        Verdict::Changed if is_verify => ("", mark("failure", "drift", "would change")),
        Verdict::Changed => (if digest.run.check { "would change\n" } else { "changed\n" }, None),
        Verdict::Excused => ("failed, and was ignored or rescued\n", None),
        Verdict::Skipped => ("", mark("skipped", "skipped", "skipped")),
        Verdict::Unknown => ("", mark("skipped", "unknown", "a dry run cannot tell")),
        Verdict::Failed => ("", mark("failure", "failed", reason)),
        Verdict::Unreachable => ("", mark("error", "unreachable", reason)),
        Verdict::Unfinished => ("", mark("error", "unfinished", "the run ended before the result")),
    };
    let name = if count == 1 { task.name.clone() } else { format!("{} ({count})", task.name) };
    let mut attributes =
        vec![("name", name), ("classname", format!("{}.{}", case.host, task.play))];
    if let Some(position) = &task.position {
        attributes.extend([("file", position.file.clone()), ("line", position.line.to_string())]);
    }
    let text = format!("{lead}{}{}", case.details, case.diff);
    TestCase { attributes, seconds: case.seconds, mark, text }
}

/// It passes only if the run did, whatever the hosts' cases say.
fn of_run(digest: &Digest, ending: Option<Ending>) -> TestCase {
    let mark = match ending.map(|ending| ending.outcome) {
        Some(Outcome::Succeeded) => None,
        Some(outcome @ (Outcome::Drift | Outcome::Unknown | Outcome::Failed)) => {
            Some(("failure", outcome.in_words()))
        }
        Some(outcome) => Some(("error", outcome.in_words())),
        None => Some(("error", "still running, or killed")),
    };
    let errors = digest.errors.iter().map(|error| format!("error: {error}\n"));
    let halts = digest.halts.iter().map(|reason| format!("halted: {reason}\n"));
    let warnings = digest.warnings.iter().map(|warning| format!("warning: {warning}\n"));
    TestCase {
        attributes: vec![("name", digest.title().into()), ("classname", "converge".into())],
        seconds: 0.0,
        mark: mark.map(|(element, words)| Mark { element, kind: "run", message: words.into() }),
        text: errors.chain(halts).chain(warnings).collect(),
    }
}

fn write_all(
    xml: &mut Xml,
    title: &str,
    seconds: f64,
    suites: &[(&str, Vec<TestCase>)],
) -> io::Result<()> {
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all: Vec<_> = suites.iter().flat_map(|(_, cases)| cases).collect();
    element(xml, "testsuites", &totals(title, seconds, &all)).write_inner_content(|xml| {
        for (name, cases) in suites {
            let cases: Vec<_> = cases.iter().collect();
            let seconds = cases.iter().map(|case| case.seconds).sum();
            element(xml, "testsuite", &totals(name, seconds, &cases)).write_inner_content(
                |xml| cases.iter().try_for_each(|case| write_case(xml, case)),
            )?;
        }
        Ok(())
    })?;
    Ok(())
}

fn totals(name: &str, seconds: f64, cases: &[&TestCase]) -> [(&'static str, String); 6] {
    let marks = || cases.iter().filter_map(|case| case.mark.as_ref());
    let count = |element| marks().filter(|mark| mark.element == element).count().to_string();
    [
        ("name", name.to_owned()),
        ("tests", cases.len().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
        ("time", format!("{seconds:.3}")),
    ]
}

fn write_case(xml: &mut Xml, case: &TestCase) -> io::Result<()> {
    let attributes = [&case.attributes[..], &[("time", format!("{:.3}", case.seconds))]].concat();
    let (name, marks) = match &case.mark {
        Some(mark) => {
            (mark.element, vec![("type", mark.kind.into()), ("message", mark.message.clone())])
        }
        None if case.text.is_empty() => {
            return element(xml, "testcase", &attributes).write_empty().map(drop);
        }
        None => ("system-out", Vec::new()),
    };
    let text = legal(&case.text, LONGEST_TEXT);
    element(xml, "testcase", &attributes)
        .write_inner_content(|xml| {
            element(xml, name, &marks).write_text_content(BytesText::new(&text)).map(drop)
        })
        .map(drop)
}

fn element<'a>(
    xml: &'a mut Xml,
    name: &'a str,
    attributes: &[(&str, String)],
) -> quick_xml::ElementWriter<'a, Vec<u8>> {
    attributes.iter().fold(xml.create_element(name), |element, (key, value)| {
        element.with_attribute((*key, legal(value, LONGEST_ATTRIBUTE).as_str()))
    })
}

/// XML has no way to write most control characters, or these two.
fn legal(text: &str, longest: usize) -> String {
    super::abridged(&harmless(text), longest).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
