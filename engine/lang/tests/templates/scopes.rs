//! Other hosts' variables, vault values and the terms of loops.

use std::sync::Arc;

use converge_lang::scope::{Binding, Scope, Scopes};
use converge_lang::template::{Engine, NoLookups, Templar};
use converge_lang::vault::{self, Keyring};
use converge_lang::warnings::LegacyForms::Refuse;
use converge_lang::{Kind, Node, NodeKind, NodeMap, Span, Warnings};

use crate::support::{Fixture, text, variables};

const HOSTS: &str = r#"
a: {name: a, label: "{{ name }}!", broken: "{{ absent }}", peer: "{{ hostvars.b.peer }}"}
b: {name: b, label: "{{ name }}?", peer: "{{ hostvars.a.peer }}"}
localhost: {name: unlisted}
"#;

/// Makes a new scope whenever it is asked, as the runner may.
#[derive(Clone)]
struct Hosts(Arc<NodeMap>);

struct Host(Hosts, Arc<NodeMap>);

impl Scopes for Hosts {
    fn scope(&self, name: &str) -> Option<Arc<dyn Scope>> {
        Some(Arc::new(Host(self.clone(), self.0.get(name)?.as_map()?)))
    }

    fn names(&self) -> Vec<Arc<str>> {
        vec!["a".into(), "b".into()]
    }
}

impl Scope for Host {
    fn get(&self, name: &str) -> Option<Binding> {
        if name == "hostvars" {
            Some(Binding::Scopes(Arc::new(self.0.clone())))
        } else {
            Scope::get(&*self.1, name)
        }
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.1.names()
    }
}

fn templar(scope: Arc<dyn Scope>, keyring: Keyring) -> Templar {
    Templar::new(
        Engine::new(Warnings::new(Refuse, drop), Arc::new(keyring)),
        scope,
        Arc::new(NoLookups),
    )
}

#[test]
fn each_hosts_variables_are_rendered_in_its_own_scope() {
    let templar = templar(Hosts(variables("hosts", HOSTS)).scope("a").unwrap(), Keyring::default());
    for (template, expected) in [
        ("{{ hostvars.b.label }} {{ label }}", "b? a!"),
        ("{{ ['a', 'b'] | map('extract', hostvars, 'label') | join }}", "a!b?"),
        ("{{ hostvars.values() | selectattr('broken', 'undefined') | length }}", "2"),
        ("{{ hostvars | dict2items | map(attribute='value.name') | join }}", "ab"),
        ("{{ hostvars.localhost.name }} {{ hostvars | list }}", "unlisted ['a', 'b']"),
        (
            "{{ hostvars | length }} {{ 'localhost' in hostvars }} {{ hostvars.c is defined }}",
            "2 True False",
        ),
    ] {
        assert_eq!(templar.render(&text(template)).unwrap().to_string(), expected);
    }
    assert!(templar.variable("peer").unwrap_err().message.contains("too deeply"));
    assert_eq!(templar.variable("broken").unwrap_err().kind, Kind::Undefined);
    assert_eq!(templar.variable("absent").unwrap(), None);
}

#[test]
fn a_vault_value_is_decrypted_when_read_and_never_rendered() {
    let armoured = vault::encrypt(b"{{ 1 }}", b"key", None).unwrap();
    let mut scope = NodeMap::new();
    scope.set("secret", Node { kind: NodeKind::Vault(armoured.into()), span: Span::default() });
    let (scope, mut keyring) = (Arc::new(scope), Keyring::default());
    let locked = templar(scope.clone(), keyring.clone());
    assert_eq!(locked.render(&text("{{ 1 if true else secret }}")).unwrap(), 1.into());
    assert!(locked.render(&text("{{ secret | default('') }}")).is_err());
    keyring.add("default", "key");
    assert_eq!(
        templar(scope, keyring).render(&text("<{{ secret }}>")).unwrap(),
        "<{{ 1 }}>".into()
    );
}

#[test]
fn loops_drop_undefined_files_and_render_keys() {
    let fixture =
        Fixture::new(Refuse, "{word: a, files: ['{{ absent }}', b], keyed: {'{{ word }}': 1}}");
    let items =
        |name, terms| fixture.templar.loop_lookup(name, terms).map(|items| format!("{items:?}"));
    assert_eq!(items("first_found", fixture.node("files")).unwrap(), "['b']");
    assert_eq!(items("items", fixture.node("files")).unwrap_err().kind, Kind::Undefined);
    assert_eq!(items("dict", fixture.node("keyed")).unwrap(), "[{'a': 1}]");
    let entries = fixture.templar.render_loop(&text("{{ keyed | dict2items }}")).unwrap();
    assert_eq!(entries.unrendered().to_string(), "[{'key': 'a', 'value': 1}]");
}
