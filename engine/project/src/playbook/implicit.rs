//! The tasks that nobody writes: gathering facts, and checking argument specs.

use std::sync::Arc;

use converge_lang::{Diagnostic, Map, Node, NodeMap, Result, Span, Value};

use super::action::Written;
use super::loader::Loader;
use super::tasks::Draft;
use super::{Action, Frame, Keyword, Step, Task};

impl Loader<'_> {
    pub(super) fn gather_facts(&mut self, parent: &Arc<Frame>) -> Result<Arc<Task>> {
        let mut args = NodeMap::new();
        for keyword in [Keyword::GatherSubset, Keyword::GatherTimeout, Keyword::FactPath] {
            for value in parent.nearest_first(keyword) {
                args.set(keyword.name(), value.clone());
            }
        }
        let is_tagged = parent.nearest_first(Keyword::Tags).next().is_some();
        let mut keywords = vec![(Keyword::Name, Node::data("Gathering Facts"))];
        keywords.extend((!is_tagged).then(|| (Keyword::Tags, Node::data("always"))));
        keywords.push((Keyword::RunOnce, Node::data(false)));
        match self.implicit_task("ansible.builtin.gather_facts", args, keywords, parent)?.pop() {
            Some(Step::Task(task)) => Ok(task),
            _ => Err(Diagnostic::invalid("facts cannot be gathered")),
        }
    }

    /// The check that `validate_argspec` asks for, against `NAME.meta.yml` beside the playbook.
    pub(super) fn play_validation(
        &mut self,
        play: &Frame,
        parent: &Arc<Frame>,
    ) -> Result<Vec<Step>> {
        let Some(asked) = play.own(Keyword::ValidateArgspec) else { return Ok(Vec::new()) };
        let templar = self.early_templar(play);
        let name = match templar.render_or_omit(asked)?.unwrap_or_default() {
            Value::Null | Value::Bool(false) => return Ok(Vec::new()),
            Value::Bool(true) => {
                let name = play.own(Keyword::Name).map(|name| templar.render_or_omit(name));
                let nameless = || {
                    Diagnostic::invalid(
                        "the play needs a `name`, by which to find its argument spec",
                    )
                    .at(&asked.span)
                };
                name.transpose()?
                    .flatten()
                    .filter(Value::is_truthy)
                    .ok_or_else(nameless)?
                    .to_string()
            }
            name => name.to_string(),
        };
        let playbook = play.span.file().map(|file| file.path().to_owned()).unwrap_or_default();
        let paths = ["meta.yml", "meta.yaml"].map(|ending| playbook.with_extension(ending));
        let path = paths.iter().find(|path| path.exists()).unwrap_or(&paths[0]);
        let specs = self.project.files.vars(path).map_err(|error| error.at(&asked.span))?;
        let spec =
            specs.get("argument_specs").and_then(|specs| specs.as_map()?.get(&name).cloned());
        let absent =
            || Diagnostic::invalid(format!("`{}` has no argument spec `{name}`", path.display()));
        let context = converge_lang::map! {
            "type" => "play", "name" => &name, "argument_spec_name" => &name, "path" => &*path.to_string_lossy(),
        };
        let title = format!("Validating arguments against arg spec {name}");
        self.validation_task(
            title,
            &spec.ok_or_else(|| absent().at(&asked.span))?,
            context,
            Arc::default(),
            parent,
        )
    }

    pub(super) fn validation_task(
        &mut self,
        mut title: String,
        spec: &Node,
        context: Map,
        provided: Arc<NodeMap>,
        parent: &Arc<Frame>,
    ) -> Result<Vec<Step>> {
        let entries = spec.expect_map("an argument spec")?;
        if let Some(summary) = entries.get("short_description") {
            title = format!("{title} - {}", summary.unrendered());
        }
        let mut args = NodeMap::new();
        args.set(
            "argument_spec",
            entries.get("options").cloned().unwrap_or(Node::data(Map::new())),
        );
        args.set("provided_arguments", Node::map(NodeMap::clone(&provided), &spec.span));
        args.set("validate_args_context", Node::data(context));
        let keywords =
            vec![(Keyword::Name, Node::data(title)), (Keyword::Tags, Node::data("always"))];
        self.implicit_task("ansible.builtin.validate_argument_spec", args, keywords, parent)
    }

    fn implicit_task(
        &mut self,
        module: &str,
        args: NodeMap,
        keywords: Vec<(Keyword, Node)>,
        parent: &Arc<Frame>,
    ) -> Result<Vec<Step>> {
        let frame = self.furnish(parent.child(&parent.span), keywords)?;
        let written = Written {
            name: Node::data(module).at(&parent.span),
            args: vec![Node::map(args, &Span::default())],
        };
        let call = self.project.module_call(module, &written, &frame)?;
        Ok(Draft { frame, written, repeat: None }.into_step(Action::Module(call)))
    }
}
