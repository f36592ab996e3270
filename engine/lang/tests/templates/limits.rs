//! No template panics, overflows the stack or fills the memory.

use converge_lang::SourceFile;
use converge_lang::template::FileOptions;
use converge_lang::warnings::LegacyForms::Warn;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Fixture, text};

const VARIABLES: &str = r#"
l: [1, é, [2], {a: 1}]
d: {a: 1, b: "{{ absent }}"}
t: 2020-02-29 13:04:05+02:00
tree: {left: "{{ tree }}", right: "{{ tree }}"}
includes: !unsafe {again: "{% include 'again' %}", heir: "{% extends 'heir' %}", x: "{{ x }}"}
"#;

const PIECES: &str = "{{ }} {% %} {# #} - + {%- -%} if elif else endif for endfor in set endset with \
    endwith macro endmacro call endcall filter endfilter block endblock raw endraw break continue do \
    include import from as extends recursive loop caller super self not is and or ( ) [ ] { } , : . \
    = == | ~ * ** % \\ ' \" \n \r é \u{a0} x l d 0 1.5 'x' upper defined #jinja2:";

const TAGS: &str = "if l|else|endif|for x in l|for x, y in d.items() if x recursive|endfor|set x|endset|\
    set x = loop|set x.a, y = l|with x = 1|endwith|macro x(a, b=1)|endmacro|call x(1)|endcall|\
    filter upper|endfilter|block b|endblock|break|continue|do x(caller)|do loop(l)|do super()|\
    do self.b()|include 'x'|import 'x' as x|from 'x' import y|extends 'x'|raw|endraw";

const OPERANDS: &str = "l d t t.time() t-t x none omit true 0 1 -1 3 0.5 -1e308 1e999 2**126 \
    -2**126*2 '' 'é' 'a-b\tc\n' '%s%5.2d%' '%' '{}{0[a]:é^5}' '{:05,.1}{' '%-Y%é' [] (1,2) {} \
    range(2) 'é'.encode() (1)if(0)";

const OPERATORS: &str = "+ - * / // % ** ~ == < in and";

const FILTERS: &str = "abs attr batch capitalize center combine default dict2items dictsort e extract \
    filesizeformat first flatten float format groupby indent int items items2dict join last length \
    list map max pprint replace reverse round select selectattr slice sort striptags subelements sum \
    ternary title to_datetime tojson trim truncate unique urlencode urlize wordwrap xmlattr";

const METHODS: &str = "append center count decode encode expandtabs extend find format format_map \
    fromtimestamp fromisoformat get index insert isoformat join maketrans partition pop remove replace \
    rsplit setdefault sort splitlines startswith strftime strptime title translate update zfill astimezone";

fn word(words: &'static str) -> impl Strategy<Value = &'static str> {
    select(Vec::from_iter(words.split(' ')))
}

fn expression() -> impl Strategy<Value = String> {
    word(OPERANDS).prop_map(|operand| format!("({operand})")).prop_recursive(2, 6, 3, |inner| {
        let arguments =
            || prop::collection::vec(word(OPERANDS), 0..3).prop_map(|all| all.join(","));
        prop_oneof![
            (inner.clone(), word(OPERATORS), inner.clone())
                .prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            (inner.clone(), word(FILTERS), arguments())
                .prop_map(|(a, name, b)| format!("({a}|{name}({b}))")),
            (inner.clone(), word(METHODS), arguments())
                .prop_map(|(a, name, b)| format!("{a}.{name}({b})")),
            (inner, arguments()).prop_map(|(a, b)| format!("{a}[{}]", b.replace(',', "::"))),
        ]
    })
}

fn try_every_way(template: &str) {
    let fixture = Fixture::new(Warn, VARIABLES);
    let _ = fixture.render(template);
    let _ = fixture.templar.condition(&text(template));
    let _ = fixture.templar.render_file(&SourceFile::new("t", template), &FileOptions::default());
}

proptest! {
    #![proptest_config(converge_test_support::seeded(256))]

    #[test]
    fn no_text_panics(pieces in prop::collection::vec((word(PIECES), select(&["", " "][..])), 0..16)) {
        try_every_way(&pieces.iter().flat_map(|(piece, gap)| [*piece, gap]).collect::<String>());
    }

    #[test]
    fn no_statements_panic(tags in prop::collection::vec(select(Vec::from_iter(TAGS.split('|'))), 0..8)) {
        try_every_way(&(tags.iter().map(|tag| format!("{{% {tag} %}}{{{{ l }}}}")).collect::<String>() + &closers(&tags)));
    }

    #[test]
    fn no_expression_panics(expressions in prop::collection::vec(expression(), 8)) {
        let fixture = Fixture::new(Warn, VARIABLES);
        for expression in expressions {
            let _ = fixture.render(&format!("{{{{ {expression} }}}}."));
        }
    }
}

/// The tags that end the blocks which are still open, so that more of the texts can run.
fn closers(tags: &[&str]) -> String {
    let mut open = vec![];
    for tag in tags {
        let name = tag.split(' ').next().unwrap_or(tag);
        if name.starts_with("end") {
            open.pop();
        } else if TAGS.contains(&format!("end{name}")) && !(name == "set" && tag.contains('=')) {
            open.push(name);
        }
    }
    open.iter().rev().map(|name| format!("{{% end{name} %}}")).collect()
}

#[test]
fn what_has_no_end_is_an_error() {
    let fixture = Fixture::new(Warn, VARIABLES);
    let nested = "{% set n = namespace(l=[]) %}{% for i in range(20000) %}{% set n.l = [{'a': n.l}] %}{% endfor %}";
    for template in [
        "{{ tree }}".to_owned(),
        "{% include 'again' %}".into(),
        "{% extends 'heir' %}".into(),
        "{% block b %}{{ self.b() }}{% endblock %}".into(),
        "{{ 'a' * 10 ** 12 }}".into(),
        "{{ range(10 ** 12) | length }}".into(),
        format!("{nested}{{{{ n.l }}}}"),
        format!("{{{{ {}1 }}}}", "not ".repeat(50_000)),
        format!("{{{{ {}1{} }}}}", "[".repeat(500), "]".repeat(500)),
    ] {
        assert!(fixture.render(&template).is_err(), "{template:.80}");
    }
}

#[test]
fn what_is_merely_long_works() {
    let chain: String = (0..150).map(|n| format!("v{n}: '{{{{ v{} }}}}'\n", n + 1)).collect();
    let fixture = Fixture::new(Warn, &(chain + "v150: 1"));
    for template in [
        "{{ v0 }}".to_owned(),
        format!("{{{{ {}1 }}}}", "0 + ".repeat(3000)),
        format!("{{{{ {}1 }}}}", "0 or ".repeat(3000)),
        format!("{{{{ {}1 }}}}", "0 if false else ".repeat(1000)),
        format!("{{{{ [{}1] | last }}}}", "0, ".repeat(5000)),
        format!(
            "{{% if false %}}{}{{% else %}}{{{{ 1 }}}}{{% endif %}}",
            "{% elif false %}".repeat(1000)
        ),
    ] {
        assert_eq!(
            fixture.render(&template).map_err(|e| e.to_string()),
            Ok(1.into()),
            "{template:.80}"
        );
    }
}
