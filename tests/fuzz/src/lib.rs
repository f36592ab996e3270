//! One function for each parser. Any result is fine; a panic, a hang or a huge allocation is not.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use converge_lang::arguments::{self, FreeForm};
use converge_lang::template::{Engine, FileOptions, NoLookups, Templar};
use converge_lang::warnings::LegacyForms;
use converge_lang::{Node, SourceFile, Span, Warnings, json, shell, source, yaml};
use converge_project::ini::{Dialect, Ini};
use converge_project::{Files, Inventory, Settings};
use tempfile::TempDir;

const VARIABLES: &str = "{text: 'é a,b', number: 3, real: -1.5, list: [1, a, [b], {k: v}], \
    map: {a: 1, b: {c: []}}, nothing: null, other: '{{ text }}', cycle: '{{ cycle }}'}";
const HOSTS: &str = "a.example\n[web]\nweb[1:9]\n[db]\ndb:22\n[both:children]\nweb\ndb\n";

pub fn target(name: &str) -> fn(&[u8]) {
    match name {
        "yaml" => yaml,
        "ini" => ini,
        "pattern" => pattern,
        "arguments" => arguments,
        "template" => template,
        "reply" => converge_host::fuzzing::reply,
        "helper-reply" => converge_host::fuzzing::helper_reply,
        _ => panic!("there is no target `{name}`"),
    }
}

fn warnings() -> Warnings {
    Warnings::new(LegacyForms::Warn, drop)
}

fn decoded(input: &[u8]) -> Option<Arc<SourceFile>> {
    Some(SourceFile::new("input", source::decode(Path::new("input"), input).ok()?))
}

fn whole(file: &Arc<SourceFile>) -> Span {
    Span::new(file, 0..file.text().len())
}

fn yaml(input: &[u8]) {
    let Some(file) = decoded(input) else { return };
    match yaml::parse(&file, &warnings()) {
        Ok(node) => {
            _ = yaml::dump(&node.unrendered(), &yaml::Style::readable());
            json::dump(&node.unrendered(), &json::Style::default());
        }
        Err(error) => _ = error.to_string(),
    }
}

fn inventory(input: &[u8]) -> Option<Inventory> {
    static FOLDER: LazyLock<Option<TempDir>> = LazyLock::new(|| TempDir::new().ok());
    let path = FOLDER.as_ref().expect("a scratch folder").path().join("hosts.ini");
    std::fs::write(&path, input).expect("a scratch file");
    let (files, engine) =
        (Files::new(Arc::default(), warnings()), Engine::new(warnings(), Arc::default()));
    Inventory::load(
        &[path.display().to_string()],
        &files,
        &engine,
        &Settings::default(),
        &Default::default(),
    )
    .ok()
}

fn ini(input: &[u8]) {
    let Some(file) = decoded(input) else { return };
    _ = Ini::parse(&file, Dialect { inline_comments: true, bare_keys: true, ..Dialect::default() });
    let Some(inventory) = inventory(input) else { return };
    inventory.groups();
    for host in inventory.host_names().take(5) {
        _ = inventory.layers(host, &[]);
    }
}

fn pattern(input: &[u8]) {
    static INVENTORY: LazyLock<Inventory> =
        LazyLock::new(|| inventory(HOSTS.as_bytes()).expect("the hosts"));
    // `@` would read any file of this machine.
    if let Some(text) = str::from_utf8(input).ok().filter(|text| !text.contains('@')) {
        _ = INVENTORY.selection(text);
        INVENTORY.no_match(text);
    }
}

fn arguments(input: &[u8]) {
    let Some(file) = decoded(input) else { return };
    for form in [FreeForm::Command, FreeForm::Words] {
        _ = arguments::parse(file.text(), &whole(&file), form);
    }
    if let Ok(words) = shell::split(file.text()) {
        assert_eq!(shell::split(&shell::join(&words)), Ok(words));
    }
}

fn template(input: &[u8]) {
    let Some(file) = decoded(input) else { return };
    let variables = yaml::parse(&SourceFile::new("variables", VARIABLES), &warnings());
    let variables = variables.ok().and_then(|node| node.as_map()).expect("the variables");
    let templar =
        Templar::new(Engine::new(warnings(), Arc::default()), variables, Arc::new(NoLookups));
    let node = Node::text(file.text(), &whole(&file));
    _ = templar.render(&node);
    _ = templar.condition(&node);
    _ = templar.render_file(&file, &FileOptions::default());
}
