//! What the recorded transcripts cannot show: sharing, scale, errors and additions by tasks.

use converge_lang::Warnings;
use converge_lang::warnings::LegacyForms;

use super::*;

fn load(files: &[(&str, &str)]) -> (Result<Inventory, Vec<Diagnostic>>, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let sources = [folder.path().join(files[0].0).to_str().unwrap().to_owned()];
    let (files, engine) = tools();
    (Inventory::load(&sources, &files, &engine, &Settings::default(), &Default::default()), folder)
}

fn tools() -> (Files, Arc<Engine>) {
    let warnings = Warnings::collected(LegacyForms::Warn).0;
    (Files::new(Arc::default(), warnings.clone()), Engine::new(warnings, Arc::default()))
}

pub fn from_ini(text: &str) -> Inventory {
    load(&[("hosts.ini", text)]).0.unwrap()
}

#[test]
fn layers_are_in_order_and_shared() {
    let (inventory, folder) = load(&[
        ("i/hosts", "[g]\nh[1:10000] v=7\n[g:vars]\nv=2\n[all:vars]\nv=1\n"),
        ("i/group_vars/all.yml", "v: 3"),
        ("group_vars/all/x.yml", "v: 4"),
        ("i/group_vars/g", "v: 5"),
        ("group_vars/g.json", r#"{"v": 6}"#),
        ("i/host_vars/h1.yaml", "v: 8"),
        ("host_vars/h1.yml", "v: 9"),
    ]);
    let (inventory, playbook_dirs) = (inventory.unwrap(), [folder.path().to_owned()]);
    let first = inventory.layers("h1", &playbook_dirs).unwrap();
    let values = first.iter().filter_map(|layer| layer.get("v")).map(Node::unrendered);
    assert_eq!(values.collect::<Value>(), (1..=9).collect());
    for host in inventory.host_names() {
        let layers = inventory.layers(host, &playbook_dirs).unwrap();
        assert!(layers.iter().zip(&first).all(|(a, b)| Arc::ptr_eq(a, b)));
    }
}

#[test]
fn additions_outlive_a_reload() {
    let (inventory, _folder) = load(&[("hosts", "a\nb\n")]);
    let mut inventory = inventory.unwrap();
    assert_eq!(inventory.groups().get("ungrouped"), Some(&vec!["a", "b"].into()));
    for is_first in [true, false] {
        let groups = ["new".to_owned()];
        assert_eq!(inventory.add_host("c:22", &groups, &NodeMap::new()).unwrap(), is_first);
        assert_eq!(inventory.group_by("a", "kind", &groups).unwrap(), is_first);
        assert_eq!(inventory.group_by("localhost", "here", &[]).unwrap(), is_first);
    }
    let expected = "{'all': ['c', 'b', 'a'], 'ungrouped': ['b'], 'new': ['c', 'a'], \
                    'kind': ['a'], 'here': ['localhost']}";
    assert_eq!(inventory.groups().to_string(), expected);
    assert_eq!(inventory.reload(&tools().1).unwrap().groups(), inventory.groups());
}

#[test]
fn mistakes_are_reported_with_their_line() {
    let cases = [
        ("hosts", "[a]\nh x\n", 2, "key=value"),
        ("hosts", "[a]\n[b:children]\nc\n", 3, "no section defines"),
        ("hosts", "[a]\n[b:vars]\n", 2, "no section defines"),
        ("hosts", "[a:chidren]\n", 1, "kind of section"),
        ("hosts", "[a:children]\nb\n[b:children]\na\n", 4, "contain itself"),
        ("hosts", "h[01:5]\n", 1, "equally long"),
        ("hosts", "all:\n  hosts:\n    - a\n", 3, "must be a mapping"),
        ("hosts.yml", "all:\n  hosts:\n    a: 1\n", 3, "must be a mapping"),
        ("aws.yml", "plugin: amazon.aws.aws_ec2\n", 1, "needs the collection `amazon.aws`"),
    ];
    for (name, text, line, words) in cases {
        let error = load(&[(name, text)]).0.err().unwrap().remove(0);
        assert!(error.message.contains(words), "{error}");
        assert_eq!(error.span.line_and_column().unwrap().0, line, "{error}");
    }
}
