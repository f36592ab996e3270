//! The objects that a task names: from its parameters, a file, a URL or templates.

use converge_host::read::Content;

use converge_lang::{Node, yaml};
use sha2::{Digest, Sha256};

use crate::containers::json::Json;
use crate::files::TemplateSyntax;
use crate::kubernetes::{object, tool};
use crate::network::{HttpOptions, download, is_url};
use crate::prelude::*;
use converge_contract::ParamType;

#[derive(Params)]
#[params(exclusive("resource_definition", "src", "template"), exclusive("name", "generate_name"))]
#[params(one_of("resource_definition", "src", "template", "kind"))]
pub struct Definitions {
    /// The object, a list of objects, or their YAML as text.
    #[param(alias = "definition", alias = "inline")]
    resource_definition: Option<Value>,
    /// A file of objects on the host, or its URL.
    src: Option<String>,
    /// Templates of objects, in `templates/`: each a path, or a mapping of `path` and the options of `template`.
    template: Option<Value>,
    /// The kind, for an object that gives none.
    kind: Option<String>,
    /// The group and version, likewise.
    #[param(alias = "api", alias = "version", default = "v1")]
    api_version: String,
    /// The name, likewise.
    name: Option<String>,
    /// The namespace, likewise.
    namespace: Option<String>,
    /// The start of a name that the server completes. Each run then makes another object.
    generate_name: Option<String>,
    /// End the name of a ConfigMap or a Secret with a hash of its content.
    append_hash: bool,
}

#[derive(Params)]
struct TemplateFile {
    /// The template.
    path: String,
    #[param(flatten)]
    syntax: TemplateSyntax,
    /// YAML reads all line ends alike.
    _newline_sequence: Option<String>,
}

impl Definitions {
    /// Whether the task gives only a kind, and so may mean many objects.
    pub fn is_only_a_kind(&self) -> bool {
        let sources = (&self.resource_definition, &self.src, &self.template, &self.name);
        matches!(sources, (None, None, None, None))
    }

    pub async fn load(&self, task: &Task) -> Result<Vec<Value>> {
        let mut objects = Vec::new();
        for document in &self.documents(task).await? {
            unpack(document, &mut objects);
        }
        for object in &objects {
            object::hide_secret(object);
        }
        if objects.is_empty() {
            return Err(Failure::at("the definition holds no object", &task.span));
        }
        let completed = objects.iter().enumerate().map(|(index, object)| {
            let wrong = |problem| format!("object {} of the definition {problem}", index + 1);
            self.complete(object).map_err(|problem| Failure::at(wrong(problem), &task.span))
        });
        completed.collect()
    }

    async fn documents(&self, task: &Task) -> Result<Vec<Value>> {
        match (&self.resource_definition, &self.src, &self.template) {
            (Some(Value::Str(text)), ..) => parse("the definition", text),
            (Some(definition), ..) => {
                let documents = definition.one_or_many().iter().map(|item| match item.as_str() {
                    Some(text) => parse("the definition", text).map(Value::from),
                    None => Ok(item.clone()),
                });
                documents.collect()
            }
            (_, Some(src), _) => parse(src, &String::from_utf8_lossy(&read(task, src).await?)),
            (.., Some(templates)) => {
                templates.one_or_many().iter().map(|one| render(task, one)).collect()
            }
            _ => Ok(vec![Map::new().into()]),
        }
    }

    fn complete(&self, given: &Value) -> Result<Value, String> {
        if given.as_map().is_none() {
            return Err(format!("is {}, not a mapping", given.describe()));
        }
        let mut object = given.clone();
        let defaults = [
            ("apiVersion", Some(&self.api_version)),
            ("kind", self.kind.as_ref()),
            ("metadata.name", self.name.as_ref()),
            ("metadata.namespace", self.namespace.as_ref()),
            (
                "metadata.generateName",
                self.generate_name.as_ref().filter(|_| object::name(given).is_empty()),
            ),
        ];
        for (path, default) in defaults {
            match (object.at(path), default) {
                (Value::Null, Some(default)) => object = object::with(&object, path, default),
                (Value::Null | Value::Str(_), _) => {}
                (other, _) => {
                    return Err(format!(
                        "has {} as its `{path}`; put it in quotes",
                        other.describe()
                    ));
                }
            }
        }
        if object.text("kind").is_empty() {
            return Err("has no `kind`".to_owned());
        }
        // As in Ansible, whose names are in clusters already, the hash does not cover `stringData`.
        let object =
            object::encode_secret(&if self.append_hash { with_hash(&object) } else { object });
        object::hide_secret(&object);
        Ok(object)
    }
}

fn parse(origin: &str, text: &str) -> Result<Vec<Value>> {
    yaml::parse_all_data(text)
        .map_err(|error| Failure::new(format!("cannot read {origin}: {}", error.message)))
}

async fn read(task: &Task, src: &str) -> Result<Vec<u8>> {
    if is_url(src) {
        return download(&task.host, src, HttpOptions::default()).await?.bytes();
    }
    let content = task.host.read(Content(tool::on_host(task, src).await?)).await?;
    let hint = "for a file on the controller, use `template` or the `file` lookup";
    content.ok_or_else(|| Failure::at(format!("`{src}` is not on the host; {hint}"), &task.span))
}

fn render(task: &Task, given: &Value) -> Result<Value> {
    let options = if given.as_map().is_some() {
        given.clone()
    } else {
        map! { "path" => given.clone() }.into()
    };
    let file = TemplateFile::convert(&Node::data(options))
        .map_err(|problem| Failure::at(format!("`template` {problem}"), &task.span))?;
    let path = task.controller.find("templates", &file.path)?;
    let variables = task.controller.template_variables(&file.path, &path, "");
    let text = task.render(&path, variables, &file.syntax.options())?;
    parse(&format!("the result of {}", file.path), &text).map(Value::from)
}

/// Opens lists, and objects such as a `ConfigMapList`. An empty document is nothing.
fn unpack(document: &Value, objects: &mut Vec<Value>) {
    let listed_kind =
        document.text("kind").strip_suffix("List").filter(|_| document.get("items").is_some());
    match (document, listed_kind) {
        (Value::Null, _) => {}
        (Value::List(items), _) => {
            for item in items.iter() {
                unpack(item, objects);
            }
        }
        (_, Some("")) => unpack(document.at("items"), objects),
        (_, Some(kind)) => objects.extend(document.at("items").one_or_many().iter().map(|item| {
            let mut typed =
                map! { "apiVersion" => document.at("apiVersion").clone(), "kind" => kind };
            typed.extend(object::fields(item));
            typed.into()
        })),
        (_, None) => objects.push(document.clone()),
    }
}

/// The name gets ten digits of a hash, some turned into letters so that they spell no word.
fn with_hash(object: &Value) -> Value {
    let (kind, name) = (object.text("kind"), object::name(object));
    let data = object.get("data").cloned().unwrap_or_else(|| "".into());
    let mut hashed = map! { "data" => data, "kind" => kind, "name" => name };
    match kind {
        "ConfigMap" => {}
        "Secret" => hashed.set("type", object.text("type")),
        _ => return object.clone(),
    }
    let digits = hex::encode(Sha256::digest(object::canonical(&hashed.into())));
    let letter = |digit| {
        "013ae"
            .chars()
            .zip("ghkmt".chars())
            .find(|pair| pair.0 == digit)
            .map_or(digit, |pair| pair.1)
    };
    let suffix = String::from_iter(digits.chars().take(10).map(letter));
    object::with(object, "metadata.name", format!("{name}-{suffix}"))
}
