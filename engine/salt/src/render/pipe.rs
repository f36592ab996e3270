//! A file's `#!` line: the renderers that it passes through on its way to data.

use converge_lang::template::{FileOptions, Findings};
use std::path::Path;
use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Map, Node, Result, SourceFile, Span, json, secrets, yaml};

use super::{Renderer, filters, source};
use crate::{Salt, Settings, python};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Jinja,
    Yaml,
    Json,
    Gpg,
    Python,
}

const STAGES: [(&str, Stage); 5] = [
    ("jinja", Stage::Jinja),
    ("yaml", Stage::Yaml),
    ("json", Stage::Json),
    ("gpg", Stage::Gpg),
    ("py", Stage::Python),
];

/// A file's renderers, and its text without the line that names them.
pub(crate) struct Pipe {
    pub stages: Vec<Stage>,
    pub file: Arc<SourceFile>,
    pub span: Span,
}

/// What one renderer hands to the next.
enum Product {
    Text(Arc<SourceFile>),
    Data(Node),
}

impl Pipe {
    /// `usual` counts for a file without a `#!` line, and the setting `renderer` without that.
    pub fn of(file: Arc<SourceFile>, usual: Option<&str>, settings: &Settings) -> Result<Self> {
        let first = file.text().lines().next().unwrap_or_default();
        if let Some(names) = first.strip_prefix("#!").filter(|names| !names.starts_with('/')) {
            let span = Span::new(&file, 0..first.len());
            let rest = SourceFile::new(file.path(), &file.text()[first.len()..]);
            return Ok(Self { stages: stages(names, &span)?, file: rest, span });
        }
        let setting =
            usual.map(Node::data).or(settings.node("renderer")).unwrap_or(Node::data("jinja|yaml"));
        let stages = stages(setting.expect_str("`renderer`")?, &setting.span)?;
        Ok(Self { stages, file, span: setting.span })
    }
}

/// What is wrong with a template, whatever its variables.
pub(crate) fn check(salt: &Salt, file: &Arc<SourceFile>) -> Vec<Diagnostic> {
    let Findings { mut errors, mut unknown_filters, .. } =
        salt.engine.check_file(file, &FileOptions::default());
    unknown_filters.retain(|(name, _)| filters::exists(name));
    errors.retain(|error| {
        let is_cause = |(name, span): &(String, Span)| {
            span.range() == error.span.range() && error.message.contains(&**name)
        };
        !unknown_filters.iter().any(is_cause)
    });
    errors
}

fn stages(names: &str, span: &Span) -> Result<Vec<Stage>> {
    let names = match names.trim() {
        "yaml_jinja" => "jinja|yaml",
        "json_jinja" => "jinja|json",
        names => names,
    };
    let stage = |name: &str| {
        let known = STAGES.iter().find(|(known, _)| *known == name);
        known.map(|(_, stage)| *stage).ok_or_else(|| {
            Diagnostic::new(Kind::Unsupported, format!("converge lacks the renderer `{name}`"))
                .at(span)
                .hint("there are `jinja`, `yaml`, `json`, `gpg` and `py`")
        })
    };
    names.split('|').map(str::trim).map(stage).collect()
}

impl Renderer {
    /// Jinja and then YAML, unless the file's `#!` line or the settings name other renderers.
    pub fn data(&self, path: &Path, sls: &str, mut variables: Map) -> Result<Node> {
        variables.extend(self.place(path, sls));
        self.through(Pipe::of(source(path)?, None, &self.minion.salt.settings)?, &variables)
    }

    pub fn through(&self, pipe: Pipe, variables: &Map) -> Result<Node> {
        let mut product = Product::Text(pipe.file);
        for stage in pipe.stages {
            product = self.pass(stage, product, variables, &pipe.span)?;
        }
        Ok(match product {
            Product::Text(file) => Node::data(file.text()).at(&pipe.span),
            Product::Data(data) => data,
        })
    }

    fn pass(&self, stage: Stage, input: Product, variables: &Map, span: &Span) -> Result<Product> {
        let (gpg, is_remote) = (&self.minion.salt.gpg, !self.minion.salt.settings.is_local);
        let refuse = |message: &str| Err(Diagnostic::new(Kind::Unsupported, message).at(span));
        Ok(match (stage, input) {
            (Stage::Gpg, _) if self.minion.is_untrusted => {
                return refuse("code on a host cannot have anything decrypted");
            }
            (Stage::Gpg, Product::Data(data)) => Product::Data(gpg.in_data(&data)?),
            (Stage::Gpg, Product::Text(file)) => {
                let plain = gpg.in_text(file.text(), span)?;
                Product::Text(SourceFile::secret(file.path(), plain))
            }
            (_, Product::Data(_)) => {
                return refuse("only `gpg` can follow a renderer that gives data");
            }
            (Stage::Jinja, Product::Text(file)) => Product::Text(self.with_jinja(file, variables)?),
            (Stage::Yaml, Product::Text(file)) => {
                Product::Data(hidden_if_secret(&file, yaml::parse_salt(&file)?))
            }
            (Stage::Json, Product::Text(file)) => {
                Product::Data(hidden_if_secret(&file, json::parse_source(&file)?))
            }
            (Stage::Python, _) if self.is_pillar && is_remote => {
                return refuse(
                    "a pillar in Python would have to be sent to the host, with what it holds for others",
                );
            }
            (Stage::Python, Product::Text(file)) => {
                let data =
                    python::render(self, &file, variables).map_err(|error| error.at(span))?;
                Product::Data(Node::data(data).at(span))
            }
        })
    }

    fn with_jinja(&self, file: Arc<SourceFile>, variables: &Map) -> Result<Arc<SourceFile>> {
        let text = self.text(&file, variables.clone())?;
        if text == file.text() {
            return Ok(file);
        }
        // Positions are now in text that nobody has seen, and that may hold the pillar.
        let name = format!("{} (rendered)", file.path().display());
        Ok(if file.is_secret() {
            SourceFile::secret(name, text)
        } else {
            SourceFile::new(name, text)
        })
    }
}

/// In a file that was encrypted as a whole, each value is a secret.
fn hidden_if_secret(file: &SourceFile, data: Node) -> Node {
    if file.is_secret() {
        secrets::hide_value(&data.unrendered());
    }
    data
}
