//! A templar with a few lookups, over variables written in YAML.

use std::path::Path;
use std::sync::Arc;

use converge_lang::scope::Scope;
use converge_lang::template::{Engine, LookupCall, Lookups, Templar};
use converge_lang::warnings::LegacyForms;
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result, SourceFile, Value, Warnings, yaml};

/// `items` and `vars`, and the files that the variable `includes` holds.
pub struct TestLookups(pub Option<Value>);

impl Lookups for TestLookups {
    fn lookup(&self, call: LookupCall, templar: &Templar) -> Result<Vec<Value>> {
        let variable = |term: &Value| {
            let name = term.as_str().ok_or_else(|| Diagnostic::invalid("not a name"))?;
            let value = templar.variable(name)?.or_else(|| call.options.get("default").cloned());
            value.ok_or_else(|| Diagnostic::new(Kind::Undefined, "no such variable"))
        };
        let spread =
            |term: &Value| term.as_list().map_or_else(|| vec![term.clone()], <[Value]>::to_vec);
        match call.name.trim_start_matches("ansible.builtin.") {
            "items" | "first_found" | "dict" => Ok(call.terms.iter().flat_map(spread).collect()),
            "vars" => call.terms.iter().map(variable).collect(),
            name => Err(Diagnostic::new(Kind::NotFound, format!("there is no lookup `{name}`"))),
        }
    }

    fn check_name(&self, name: &str) -> Result<()> {
        if name == "vars" { Ok(()) } else { Err(Diagnostic::invalid("there is no such lookup")) }
    }

    fn find_template(&self, name: &str, _: Option<&Path>) -> Result<Option<Arc<SourceFile>>> {
        let text = self.0.as_ref().and_then(|files| files.get(name));
        Ok(text.map(|text| SourceFile::new(name, text.to_string())))
    }
}

pub fn parse(name: &str, text: &str) -> Node {
    let warnings = Warnings::new(LegacyForms::Refuse, |warning| panic!("{warning}"));
    yaml::parse(&SourceFile::new(name, text), &warnings).expect("valid YAML")
}

pub fn variables(name: &str, text: &str) -> Arc<NodeMap> {
    parse(name, text).expect_map(name).expect("a mapping")
}

pub fn templar(variables: Arc<NodeMap>, warnings: Warnings) -> Templar {
    let lookups = Arc::new(TestLookups(variables.get("includes").map(Node::unrendered)));
    Templar::new(Engine::new(warnings, Arc::default()), variables as Arc<dyn Scope>, lookups)
}

/// A YAML file whose entries are both the variables and the nodes to render.
pub struct Fixture {
    pub templar: Templar,
    nodes: Arc<NodeMap>,
    warnings: Arc<parking_lot::Mutex<Vec<Diagnostic>>>,
}

impl Fixture {
    pub fn new(legacy_forms: LegacyForms, text: &str) -> Self {
        let (nodes, (sink, warnings)) =
            (variables("vars.yaml", text), Warnings::collected(legacy_forms));
        Self { templar: templar(nodes.clone(), sink), nodes, warnings }
    }

    pub fn node(&self, name: &str) -> &Node {
        self.nodes.get(name).expect("a variable of the fixture")
    }

    pub fn render(&self, template: &str) -> Result<Value> {
        self.templar.render(&text(template))
    }

    /// The messages since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.lock().drain(..).map(|warning| warning.message.clone()).collect()
    }
}

pub fn text(text: &str) -> Node {
    Node::text(text, &converge_lang::Span::default())
}
