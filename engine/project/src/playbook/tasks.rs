//! Lists of tasks and blocks.

use std::path::Path;
use std::sync::Arc;

use converge_lang::diagnostic::nearest;
use converge_lang::scope::check_variable_name;
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result};

use super::action::Written;
use super::catalogue::{BUILT_IN, core_name};
use super::keywords::{self, Level};
use super::loader::Loader;
use super::{Action, Block, Frame, Keyword, Loop, Meta, Step, Task};

const LOOP_CONTROL: [&str; 7] =
    ["loop_var", "index_var", "label", "pause", "extended", "extended_allitems", "break_when"];

/// A task whose keywords are sorted out, and whose action is not yet understood.
pub(super) struct Draft {
    pub frame: Frame,
    pub written: Written,
    pub repeat: Option<Loop>,
}

impl Draft {
    pub fn into_step(self, action: Action) -> Vec<Step> {
        let span = self.frame.span.clone();
        let task = Task { span, frame: Arc::new(self.frame), action, repeat: self.repeat };
        vec![Step::Task(Arc::new(task))]
    }
}

impl Loader<'_> {
    pub fn tasks_file(&mut self, path: &Path, parent: &Arc<Frame>) -> Result<Vec<Step>> {
        let node = self.yaml_below(path, parent)?;
        Ok(self.steps(Some(&node), "a file of tasks", parent))
    }

    /// Reads a file whose tasks inherit from `parent`. Under `no_log` not even its mistakes quote it.
    pub fn yaml_below(&self, path: &Path, parent: &Frame) -> Result<Node> {
        if parent.may_be_hidden(self.project.settings.no_log) {
            self.project.files.source(path)?.forbid_quoting();
        }
        self.project.files.yaml(path)
    }

    pub fn steps(&mut self, list: Option<&Node>, what: &str, parent: &Arc<Frame>) -> Vec<Step> {
        let items = list.and_then(|list| self.noting(list.expect_list(what))).unwrap_or_default();
        let mut steps = Vec::new();
        for item in items.iter() {
            if parent.may_be_hidden(self.project.settings.no_log) {
                item.forbid_quoting();
            }
            let loaded = self.step(item, parent);
            steps.extend(self.noting(loaded).into_iter().flatten());
        }
        steps
    }

    /// Loads handlers, and adds them to the play's. Blocks only lend them keywords.
    pub fn add_handlers(&mut self, list: Option<&Node>, parent: &Arc<Frame>) {
        let outer = std::mem::replace(&mut self.in_handlers, true);
        let steps = self.steps(list, "`handlers`", parent);
        self.in_handlers = outer;
        collect_handlers(&steps, &mut self.handlers, self.project.warnings());
    }

    fn step(&mut self, node: &Node, parent: &Arc<Frame>) -> Result<Vec<Step>> {
        let entries = node.as_map().ok_or_else(|| node.mismatch("a task", "a mapping"))?;
        if ["block", "rescue", "always"].iter().any(|key| entries.contains(key)) {
            return self.block(node, &entries, parent);
        }
        let draft = self.draft(node, &entries, parent)?;
        let name = draft.written.name.expect_str("a module's name")?.to_owned();
        let action = match core_name(&name) {
            "meta" => Action::Meta(self.meta(&draft)?),
            "import_playbook" => {
                let error =
                    Diagnostic::syntax("`import_playbook` is not a task", &draft.written.name.span);
                return Err(error.hint("put it at the top level, between plays"));
            }
            short if BUILT_IN.contains(&short) => {
                return self.import_or_include(short, draft, &entries);
            }
            _ if !draft.written.name.is_literal() => Action::Templated(draft.written.clone()),
            _ => Action::Module(self.project.module_call(&name, &draft.written, &draft.frame)?),
        };
        Ok(draft.into_step(action))
    }

    fn block(&mut self, node: &Node, entries: &NodeMap, parent: &Arc<Frame>) -> Result<Vec<Step>> {
        let (keywords, others) = keywords::split(entries, Level::BLOCK);
        self.errors.extend(others.entries().map(|(key, _)| keywords::misplaced(key, Level::BLOCK)));
        let frame = Arc::new(self.furnish(parent.child(&node.span), keywords)?);
        let [body, rescue, always] = [Keyword::Block, Keyword::Rescue, Keyword::Always]
            .map(|part| self.steps(frame.own(part), &format!("`{}`", part.name()), &frame));
        if frame.own(Keyword::Block).is_none() && !(rescue.is_empty() && always.is_empty()) {
            return Err(Diagnostic::syntax("`rescue` and `always` need a `block`", &node.span)
                .hint("write them at the same indentation as `block`, with no dash of their own"));
        }
        Ok(vec![Step::Block(Arc::new(Block { body, rescue, always }))])
    }

    fn draft(&mut self, node: &Node, entries: &NodeMap, parent: &Arc<Frame>) -> Result<Draft> {
        let level = if self.in_handlers { Level::HANDLER } else { Level::TASK };
        let (keywords, mut others) = keywords::split(entries, level);
        let mut frame = self.furnish(parent.child(&node.span), keywords)?;
        let repeat = take_loop(&frame, &mut others)?;
        let mut written = self.written_action(&frame, &others, level)?;
        written.args.splice(0..0, frame.own(Keyword::Args).cloned());
        if frame.own(Keyword::LocalAction).is_some() {
            frame.keywords.push((Keyword::DelegateTo, Node::data("localhost")));
        }
        if let Some(name) = frame.own(Keyword::Register).filter(|name| name.as_map().is_none()) {
            let named = check_variable_name(&name.unrendered().to_string());
            named.map_err(|error| error.with_kind(Kind::Syntax).at(&name.span))?;
        }
        Ok(Draft { frame, written, repeat })
    }

    fn written_action(&mut self, frame: &Frame, others: &NodeMap, level: Level) -> Result<Written> {
        let keyword = frame.own(Keyword::Action).or(frame.own(Keyword::LocalAction));
        let is_module = |key: &Node| {
            let name = key.as_str().unwrap_or_default();
            BUILT_IN.contains(&core_name(name))
                || self.project.find_module(name, &key.span, frame).is_ok()
        };
        let is_near_keyword = |key: &Node| {
            !nearest(key.as_str().unwrap_or_default(), Keyword::at(level).map(Keyword::name))
                .is_empty()
        };
        // Of several keys that are no keywords, the likeliest is taken as the module.
        let rank = |key: &Node| (others.len() > 1).then(|| (!is_module(key), is_near_keyword(key)));
        let chosen =
            others.entries().filter(|_| keyword.is_none()).min_by_key(|(key, _)| rank(key));
        let written = match (keyword, chosen) {
            (Some(action), _) => Written::from_action_keyword(action)?,
            (None, Some((key, args))) => Written { name: key.clone(), args: vec![args.clone()] },
            (None, None) => {
                let error = Diagnostic::syntax("the task calls no module", &frame.span);
                return Err(
                    error.hint("check that the module's line lines up with `name` and has no dash")
                );
            }
        };
        let strays =
            others.entries().filter(|(key, _)| chosen.is_none_or(|c| !std::ptr::eq(c.0, *key)));
        let errors: Vec<_> =
            strays.map(|(key, _)| stray_key(key, &written, is_module(key), level)).collect();
        self.errors.extend(errors);
        Ok(written)
    }

    fn meta(&self, draft: &Draft) -> Result<Meta> {
        let meta = Meta::parse(&draft.written)?;
        let refusal = match meta {
            Meta::FlushHandlers | Meta::EndRole if self.in_handlers => {
                "this meta action cannot be a handler"
            }
            Meta::EndRole if draft.frame.role().is_none() => "`end_role` is outside a role",
            _ => return Ok(meta),
        };
        Err(Diagnostic::syntax(refusal, &draft.frame.span))
    }
}

fn stray_key(key: &Node, action: &Written, is_module: bool, level: Level) -> Diagnostic {
    let (name, module) = (key.unrendered().to_string(), action.name.unrendered().to_string());
    let declared = converge_contract::registry::find(&module);
    if declared.is_some_and(|module| module.signature.find(&name).is_some()) {
        return keywords::misplaced(key, level)
            .hint(format!("it is a parameter: indent it under `{module}`"));
    }
    if is_module {
        return Diagnostic::syntax(
            format!("the task calls both `{module}` and `{name}`"),
            &key.span,
        )
        .hint("start a new task with a dash");
    }
    keywords::misplaced(key, level)
}

/// The task's loop. A `with_NAME` key is taken out of `others`.
fn take_loop(frame: &Frame, others: &mut NodeMap) -> Result<Option<Loop>> {
    let names = others.keys().filter_map(|key| key.as_str()?.strip_prefix("with_"));
    let lookups: Vec<_> = names.map(str::to_owned).collect();
    let mut loops: Vec<_> =
        frame.own(Keyword::Loop).map(|terms| (None, terms.clone())).into_iter().collect();
    for lookup in lookups {
        loops.extend(others.remove(&format!("with_{lookup}")).map(|terms| (Some(lookup), terms)));
    }
    if let [_, (_, second), ..] = &loops[..] {
        return Err(Diagnostic::syntax("the task has two loops", &second.span));
    }
    let control =
        frame.own(Keyword::LoopControl).map(|control| control.expect_map("`loop_control`"));
    let control = control.transpose()?.unwrap_or_default();
    super::includes::check_keys(&control, "`loop_control`", &LOOP_CONTROL)?;
    Ok(loops.pop().map(|(lookup, terms)| Loop { lookup, terms, control }))
}

fn collect_handlers(
    steps: &[Step],
    handlers: &mut Vec<Arc<Task>>,
    warnings: &converge_lang::Warnings,
) {
    for step in steps {
        match step {
            Step::Task(task) => handlers.push(task.clone()),
            Step::Role(_, steps) => collect_handlers(steps, handlers, warnings),
            Step::Block(block) => {
                collect_handlers(&block.body, handlers, warnings);
                for part in [&block.rescue, &block.always] {
                    Step::for_each_task(part, &mut |task| {
                        let warning =
                            Diagnostic::invalid("`rescue` and `always` never run among handlers");
                        warnings.warn(
                            warning.at(&task.span).hint("put the block in a file and include that"),
                        );
                    });
                }
            }
        }
    }
}
