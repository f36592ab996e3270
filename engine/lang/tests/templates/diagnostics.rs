//! What errors say and where they point, in a run and without variables.

use converge_lang::template::{FileOptions, Findings};
use converge_lang::warnings::LegacyForms::{Refuse, Warn};
use converge_lang::{Diagnostic, Kind, SourceFile};

use crate::support::Fixture;

/// `line:column part: message; hints`.
fn summary(error: &Diagnostic) -> String {
    let (line, column) = error.span.line_and_column().expect("a position");
    let part = &error.span.file().expect("a file").text()[error.span.range()];
    format!("{line}:{column} {part}: {}; {}", error.message, error.hints.join("; "))
}

#[test]
fn errors_point_at_their_part_of_the_file() {
    let fixture = Fixture::new(
        Refuse,
        r#"config: {port: 80}
variable: "{{ config }} {{ confg.port }}"
attribute: "{{ config.port }} {{ config.prot | int }}"
indirect: "{{ attribute }}"
sum: '{{ config.port + "1" }}'
filter: "{{ config | lenght }}"
argument: "{{ config | dictsort(revers=true) }}"
cycle: "{{ cycle }}"
"#,
    );
    let error = |name| fixture.templar.render(fixture.node(name)).unwrap_err();
    for (name, expected) in [
        ("variable", "2:28 confg: `confg` is undefined; did you mean `config`?"),
        ("attribute", "3:41 prot: `config` has no attribute `prot`; did you mean `port`?"),
        ("indirect", "3:41 prot: `config` has no attribute `prot`; did you mean `port`?"),
        ("sum", "5:10 config.port + \"1\": cannot use `+` on a whole number and a string; `~`"),
        ("filter", "6:22 lenght: unknown filter `lenght`; did you mean `length`?"),
        ("argument", "7:24 dictsort: the filter `dictsort` failed: unknown argument `revers`; did"),
        ("cycle", "8:8 \"{{ cycle }}\": a variable refers to itself"),
    ] {
        assert!(summary(&error(name)).starts_with(expected), "{}", summary(&error(name)));
    }
    assert_eq!(error("indirect").kind, Kind::Undefined);
    assert_eq!(error("indirect").notes[0].1.line_and_column(), Some((4, 11)));
}

#[test]
fn errors_in_files_point_at_the_line_of_the_right_file() {
    let fixture = Fixture::new(Refuse, r#"includes: !unsafe {part: "\n\n {{ missing }}"}"#);
    for (text, expected) in [
        ("#jinja2: trim_blocks: False\n{{ +1, 2 }}\n{{ absent }}", "main:3:4"),
        ("a\n{% if %}", "main:2:7"),
        ("\n{% include 'part' %}", "part:3:5"),
        ("\n{% include 'absent' %}", "main:2:12"),
    ] {
        let rendered =
            fixture.templar.render_file(&SourceFile::new("main", text), &FileOptions::default());
        assert_eq!(rendered.unwrap_err().span.to_string(), expected);
    }
}

#[test]
fn checks_find_mistakes_without_variables() {
    let fixture = Fixture::new(
        Warn,
        r#"task:
  a: "{{ x | map('uper') | selectattr('a', 'defind') | to_jsn }}"
  b: ["{{ lookup('fiel', '{{ x | nope }}') }}", "{{ x + }}", "{{ x is lower | d }}"]
old: result | changed
bare: x is uniqe
"#,
    );
    let engine = fixture.templar.engine();
    let parts = |findings: &Findings| {
        Vec::from_iter(
            findings
                .errors
                .iter()
                .map(|e| e.span.file().unwrap().text()[e.span.range()].to_owned()),
        )
    };
    let findings = engine.check_node(fixture.node("task"));
    assert_eq!(parts(&findings), ["'uper'", "'defind'", "to_jsn", "nope", "}}"]);
    assert_eq!(findings.errors[2].hints, ["did you mean `to_json`?"]);
    assert_eq!(findings.lookups.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["fiel"]);
    fixture.take_warnings();
    assert!(engine.check_condition(fixture.node("old")).errors.is_empty());
    assert_eq!(fixture.take_warnings(), ["`changed` is a test, not a filter"]);
    assert_eq!(parts(&engine.check_condition(fixture.node("bare"))), ["uniqe"]);
    assert_eq!(
        parts(&engine.check_file(
            &SourceFile::new("t", "{% if x %}{{ x | nope }}{% endif %}"),
            &FileOptions::default()
        )),
        ["nope"]
    );
}
