//! What a task does, from any of the ways to write it.

use std::sync::Arc;

use converge_contract::Declaration;
use converge_lang::arguments::{self, FreeForm};
use converge_lang::{Diagnostic, Node, NodeKind, NodeMap, Result, Span};

use super::{Frame, Project, RoleRequest, TasksRequest};

pub enum Action {
    Module(ModuleCall),
    /// `action: "{{ manager }} name=x"`, which becomes a [`ModuleCall`] when its name is known.
    Templated(Written),
    Meta(Meta),
    IncludeTasks(TasksRequest),
    IncludeRole(RoleRequest),
}

impl Action {
    /// Whether it runs for the first host only, whatever `run_once` says.
    pub fn runs_once(&self) -> bool {
        matches!(self, Self::Module(ModuleCall { module: Some(module), .. }) if module.about.once)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Module(call) => &call.name,
            Self::Templated(written) => written.name.as_str().unwrap_or_default(),
            Self::Meta(_) => "meta",
            Self::IncludeTasks(_) => "include_tasks",
            Self::IncludeRole(_) => "include_role",
        }
    }
}

#[derive(Clone)]
pub struct ModuleCall {
    /// As it was written.
    pub name: String,
    pub span: Span,
    /// `None` unless it is native.
    pub module: Option<&'static Declaration>,
    pub args: Arc<NodeMap>,
    /// Templates that each give a whole mapping of arguments, beneath `args`.
    pub templated_args: Vec<Node>,
    /// Words that the module has no use for. They fail the task if it is reached.
    pub stray_words: Option<Diagnostic>,
    /// The free-form words that were taken for a template of arguments, or as stray.
    words: Option<Node>,
}

impl ModuleCall {
    /// For an action plugin that turns out to take free-form words.
    #[must_use]
    pub fn with_words_as(mut self, parameter: &str) -> Self {
        let is_blank = |words: &Node| words.as_str().is_some_and(|text| text.trim().is_empty());
        if let Some(words) = self.words.take().filter(|words| !is_blank(words)) {
            match words.is_literal() {
                true => self.stray_words = None,
                false => _ = self.templated_args.pop(),
            }
            Arc::make_mut(&mut self.args).set(parameter, words);
        }
        self
    }

    /// What is wrong with the arguments, as far as that shows without variables.
    pub fn mistakes(&self) -> Vec<Diagnostic> {
        let unknown = self
            .module
            .map(|module| module.signature.unknown_keys(module.short_name(), &self.args));
        unknown.into_iter().flatten().chain(self.stray_words.clone()).collect()
    }
}

/// An action's name and arguments, before it is known what they mean.
#[derive(Clone)]
pub struct Written {
    pub name: Node,
    /// Lowest first: the `args` keyword, then what follows the name.
    pub(crate) args: Vec<Node>,
}

impl Written {
    /// From `action: copy src=a` or `action: {module: copy, src: a}`.
    pub(super) fn from_action_keyword(node: &Node) -> Result<Self> {
        let Some(mapping) = node.as_map() else { return Self::from_line(node) };
        let mut mapping = Arc::unwrap_or_clone(mapping);
        let nameless = || Diagnostic::syntax("the action needs a `module`", &node.span);
        let mut written = Self::from_line(&mapping.remove("module").ok_or_else(nameless)?)?;
        let nested = mapping.remove("args");
        written.args.insert(0, Node::map(mapping, &node.span));
        written.args.extend(nested);
        Ok(written)
    }

    fn from_line(node: &Node) -> Result<Self> {
        let line = node.expect_str("an action")?.trim();
        let from = if line.starts_with("{{") { line.find("}}").unwrap_or(0) } else { 0 };
        let end = line[from..].find(char::is_whitespace).map_or(line.len(), |end| from + end);
        let part = |text: &str| match node.kind {
            NodeKind::Text(_) => Node::text(text, &node.span.narrowed_to(text)),
            _ => Node::data(text).at(&node.span),
        };
        Ok(Self { name: part(&line[..end]), args: vec![part(line[end..].trim_start())] })
    }

    /// The named arguments, and the bare words of each part that has some.
    pub(super) fn split_args(&self, style: FreeForm) -> Result<(NodeMap, Vec<Node>)> {
        let (mut named, mut bare) = (NodeMap::new(), Vec::new());
        for part in self.args.iter().filter(|part| !part.is_null()) {
            match (&part.kind, part.as_map()) {
                (_, Some(mapping)) => named.update(&mapping),
                (NodeKind::Text(text), _) => {
                    let parsed = arguments::parse(text, &part.span, style)?;
                    named.update(&parsed.named);
                    bare.extend(parsed.rest);
                }
                (NodeKind::Vault(_), _) => bare.push(part.clone()),
                _ if part.as_str().is_some() => bare.push(part.clone()),
                _ => {
                    let what = format!("the arguments of `{}`", self.name.unrendered());
                    return Err(part
                        .mismatch(&what, "a mapping or a string")
                        .hint("quote it if it is text"));
                }
            }
        }
        Ok((named, bare))
    }
}

impl Project {
    /// Reads the arguments as the module called `name` takes them.
    pub fn module_call(&self, name: &str, written: &Written, frame: &Frame) -> Result<ModuleCall> {
        let span = written.name.span.clone();
        let module = self.find_module(name, &span, frame)?;
        let free_form = module.and_then(|module| module.about.free_form);
        let mut written = written.clone();
        let (mut templated_args, mut stray_words) = (Vec::new(), None);
        if frame.own(super::Keyword::Args).is_some_and(|args| args.as_str().is_some()) {
            templated_args.push(written.args.remove(0));
        }
        let style = free_form.map_or(FreeForm::Words, |(_, style)| style);
        let (mut args, mut bare) = match written.split_args(style) {
            // The command line of a module that is never reached, as one for Windows, need not split.
            Err(error) if module.is_none() => {
                stray_words = Some(error);
                Default::default()
            }
            split => split?,
        };
        bare.extend(args.remove("_raw_params"));
        let words = bare.last().filter(|_| free_form.is_none()).cloned();
        for words in bare {
            match free_form {
                Some((param, _)) => args.set(param, words),
                None if words.as_str().is_some_and(|text| text.trim().is_empty()) => {}
                None if words.is_literal() => stray_words = Some(no_use_for(name, &words)),
                None => templated_args.push(words),
            }
        }
        Ok(ModuleCall {
            name: name.to_owned(),
            span,
            module,
            args: Arc::new(args),
            templated_args,
            stray_words,
            words,
        })
    }
}

fn no_use_for(module: &str, words: &Node) -> Diagnostic {
    Diagnostic::syntax(
        format!("`{module}` does not support raw params, such as `{}`", words.unrendered()),
        &words.span,
    )
    .hint("write `key=value`, with quotes round a value that has spaces, or use a mapping")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meta {
    Noop,
    FlushHandlers,
    RefreshInventory,
    ResetConnection,
    ClearFacts,
    ClearHostErrors,
    EndRole,
    EndHost,
    EndBatch,
    EndPlay,
}

impl Meta {
    const NAMES: [(&str, Meta); 10] = [
        ("noop", Self::Noop),
        ("flush_handlers", Self::FlushHandlers),
        ("refresh_inventory", Self::RefreshInventory),
        ("reset_connection", Self::ResetConnection),
        ("clear_facts", Self::ClearFacts),
        ("clear_host_errors", Self::ClearHostErrors),
        ("end_role", Self::EndRole),
        ("end_host", Self::EndHost),
        ("end_batch", Self::EndBatch),
        ("end_play", Self::EndPlay),
    ];

    pub(super) fn parse(written: &Written) -> Result<Self> {
        let (named, bare) = written.split_args(FreeForm::Words)?;
        let word = bare.first().or(named.get("free_form")).unwrap_or(&written.name);
        let name = word.expect_str("a meta action")?.trim();
        let found = Self::NAMES.iter().find(|(known, _)| *known == name);
        found.map(|(_, meta)| *meta).ok_or_else(|| {
            Diagnostic::invalid(format!("there is no meta action `{name}`"))
                .at(&word.span)
                .suggest(name, Self::NAMES.map(|(name, _)| name))
        })
    }
}
