//! A declaration in words, for the terminal and for the reference page alike.

use std::collections::BTreeMap;

use converge_contract::{Declaration, registry};
use converge_contract::{Param, ParamKind, Signature, Treatment};

pub(super) struct Parameter {
    /// An option has its parameter's name in front, as in `healthcheck.retries`.
    pub name: String,
    /// Its type, its default and the like.
    pub traits: String,
    pub help: String,
}

/// Each family's modules, both in order of name.
pub(super) fn families() -> BTreeMap<&'static str, Vec<&'static Declaration>> {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for (family, module) in registry::all() {
        families.entry(family).or_default().push(module);
    }
    for modules in families.values_mut() {
        modules.sort_by_key(|module| module.short_name());
    }
    families
}

/// The first sentence of the help.
pub(super) fn summary(module: &Declaration) -> String {
    let first = one_line(module.about.help.split("\n\n").next().unwrap_or_default());
    first.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}

/// The help, and what else there is to know before the parameters.
pub(super) fn paragraphs(module: &Declaration) -> Vec<String> {
    let about = &module.about;
    let mut paragraphs: Vec<_> = about.help.split("\n\n").map(one_line).collect();
    let other_names = about.names.get(1..).filter(|names| !names.is_empty());
    let groups = Some(&about.groups).filter(|groups| !groups.is_empty());
    let facts = [
        other_names.map(|names| format!("Also called {}.", quoted(names))),
        about.free_form.map(|(param, _)| format!("Text after its name is taken as `{param}`.")),
        about.on_controller.then(|| "It does not connect to the host.".into()),
        about.once.then(|| "It runs for the first host only.".into()),
        about.no_check_mode.then(|| "Check mode reports it as skipped.".into()),
        groups.map(|groups| format!("Its group for `module_defaults`: {}.", quoted(groups))),
    ];
    paragraphs.push(facts.into_iter().flatten().collect::<Vec<_>>().join(" "));
    paragraphs.extend(about.stand_in.map(|what| format!("Tested in part: {}", one_line(what))));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

/// Each parameter, followed by its options.
pub(super) fn parameters(signature: &Signature) -> Vec<Parameter> {
    let mut all = Vec::new();
    for param in &signature.params {
        let options = options_of(&param.kind).unwrap_or_default();
        let help = [vec![help(param)], rules(&options)].concat().join(" ");
        all.push(Parameter { name: param.name.to_owned(), traits: traits(param), help });
        for option in parameters(&options) {
            all.push(Parameter { name: format!("{}.{}", param.name, option.name), ..option });
        }
    }
    let rest = |help| Parameter { name: "*".into(), traits: "any other name".into(), help };
    all.extend(signature.rest.map(one_line).map(rest));
    all
}

/// The rules between its parameters, and what it returns.
pub(super) fn closing_notes(module: &Declaration) -> Vec<String> {
    let mut notes = vec![rules(&module.signature).join(" ")];
    if !module.about.returns.is_empty() {
        notes.push(format!("Returns {}.", quoted(&module.about.returns)));
    }
    notes.retain(|note| !note.is_empty());
    notes
}

fn rules(signature: &Signature) -> Vec<String> {
    let mut rules = Vec::new();
    for (how_many, groups) in [
        ("At least one", &signature.one_of),
        ("At most one", &signature.exclusive),
        ("All or none", &signature.together),
    ] {
        rules.extend(groups.iter().map(|names| format!("{how_many} of {}.", quoted(names))));
    }
    rules
}

fn options_of(kind: &ParamKind) -> Option<Signature> {
    match kind {
        ParamKind::Options(signature) => Some(signature()),
        ParamKind::List(kind) => options_of(kind),
        _ => None,
    }
}

fn traits(param: &Param) -> String {
    let traits = [
        Some(type_name(&param.kind)),
        param.required.then(|| "required".into()),
        param
            .default
            .filter(|text| !text.is_empty())
            .map(|text| format!("default {}", quoted(&[text]))),
        param.secret.then(|| "secret".into()),
        (!param.aliases.is_empty()).then(|| format!("also {}", quoted(&param.aliases))),
    ];
    traits.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn type_name(kind: &ParamKind) -> String {
    match kind {
        ParamKind::Text => "text".into(),
        ParamKind::Bool => "boolean".into(),
        ParamKind::Int => "integer".into(),
        ParamKind::Float => "number".into(),
        ParamKind::Path => "path".into(),
        ParamKind::Map | ParamKind::Options(_) => "mapping".into(),
        ParamKind::Any | ParamKind::Expression => "any".into(),
        ParamKind::Choice(choices) => format!("one of {}", quoted(choices)),
        ParamKind::List(kind) => format!("list ({})", type_name(kind)),
    }
}

fn help(param: &Param) -> String {
    let verdict = match param.treatment {
        Treatment::Honoured => "",
        Treatment::Ignored => "No effect, and a warning. ",
        Treatment::Legacy => "Removed from Ansible: a warning, or an error under `--strict`. ",
        Treatment::Refused => "Not supported. ",
    };
    format!("{verdict}{}", one_line(param.help))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Line ends are shown as their escapes.
fn quoted(words: &[&str]) -> String {
    let quote = |word: &&str| format!("`{}`", word.replace('\n', "\\n").replace('\r', "\\r"));
    let mut words: Vec<_> = words.iter().map(quote).collect();
    words.dedup();
    words.join(", ")
}
