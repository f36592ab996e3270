//! `loop`, `with_*` and `loop_control`.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use converge_lang::scope::check_variable_name;
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result, Span, Value, map, secrets, yaml};
use converge_project::playbook::Loop;

use super::carried::Carried;
use super::delegation::Delegation;
use super::keywords::{real, seconds};
use super::progress::Progress;
use super::{Finished, TaskContext};
use crate::resume::item_digest;
use crate::{Event, TaskResult};

/// `loop_control`, as far as it is the same for every item.
struct Control {
    item_name: String,
    index_name: Option<String>,
    pause: f64,
    extended: bool,
    with_all_items: bool,
}

pub(super) struct Items {
    nodes: Vec<Node>,
    control: Control,
    /// For `ansible_loop.allitems`.
    all: Value,
}

impl Items {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn variables(&self, index: usize) -> NodeMap {
        self.control.variables(&self.nodes, index, &self.all)
    }
}

impl TaskContext<'_> {
    pub(super) async fn run_loop(&self, repeat: &Loop) -> Finished {
        let (mut finished, results) = match self.items(repeat) {
            Ok(items) => self.run_items(repeat, &items).await,
            Err(error) => (self.unloopable(error), Vec::new()),
        };
        if results.is_empty() {
            self.weigh_pretence(&mut finished);
            self.classify(&mut finished.result);
        }
        finished.registered = self.register(&mut finished.result, results.last());
        finished
    }

    /// A task that would be skipped anyway may loop over something undefined.
    fn unloopable(&self, error: Diagnostic) -> Finished {
        let skip = matches!(error.kind, Kind::Undefined | Kind::Unknown)
            .then(|| self.site.skip_reason(&self.templar));
        match skip {
            Some(Ok(Some(result))) => {
                let mut finished = Finished { result, ..Finished::default() };
                self.weigh_skip(&mut finished);
                finished
            }
            Some(Err(unknown)) if unknown.kind == Kind::Unknown => self.failed_by(unknown),
            _ => self.failed_by(error),
        }
    }

    pub(super) fn items(&self, repeat: &Loop) -> Result<Arc<Items>> {
        let nodes = self.render_steering(
            &self.templar,
            |templar| self.item_nodes(repeat, templar),
            |nodes| nodes.iter().map(Node::unrendered).collect(),
        )?;
        let control = Control::new(repeat, &self.templar)?;
        let all = nodes.iter().filter(|_| control.extended).map(Node::unrendered).collect();
        Ok(Arc::new(Items { nodes, control, all }))
    }

    /// The author's own strings stay theirs, so that `that: "{{ item }}"` can evaluate them.
    fn item_nodes(&self, repeat: &Loop, templar: &Templar) -> Result<Vec<Node>> {
        let is_flat = |items: &Arc<[Node]>| items.iter().all(|item| item.as_list().is_none());
        let plain =
            repeat.terms.as_list().filter(|items| repeat.terms.is_literal() && is_flat(items));
        match (repeat.lookup.as_deref(), plain) {
            (None | Some("items"), Some(items)) => Ok(items.to_vec()),
            (Some(name), _) => {
                Ok(templar.loop_lookup(name, &repeat.terms)?.into_iter().map(Node::data).collect())
            }
            (None, None) => self.list(&templar.render_loop(&repeat.terms)?, &repeat.terms.span),
        }
    }

    fn list(&self, value: &Node, span: &Span) -> Result<Vec<Node>> {
        if let Some(items) = value.as_list() {
            return Ok(items.to_vec());
        }
        let error =
            Diagnostic::invalid(format!("`loop` needs a list, not {}", value.describe())).at(span);
        let spelled = value.as_str().filter(|text| text.trim_start().starts_with('['));
        match spelled.and_then(|text| Node::data(yaml::parse_data(text).ok()?).as_list()) {
            Some(items) => {
                let form = error
                    .hint("build the list itself, not text that spells one, or add `| from_yaml`");
                self.site.runner.project.warnings().legacy(form)?;
                Ok(items.to_vec())
            }
            _ if value.as_map().is_some() => Err(error.hint("add `| dict2items`")),
            _ => Err(error.hint("for a lookup, write `query(...)`, which always gives a list")),
        }
    }

    async fn run_items(&self, repeat: &Loop, items: &Arc<Items>) -> (Finished, Vec<TaskResult>) {
        let (mut whole, mut results, mut carried) =
            (Finished::default(), Vec::new(), Carried::default());
        let control = &items.control;
        for index in 0..items.len() {
            if index > 0 && control.pause > 0.0 {
                self.site.runner.sleep(seconds(control.pause)).await;
            }
            if index > 0 && self.site.runner.is_interrupted() {
                let problem = format!("interrupted after {index} of {} items", items.len());
                whole.result =
                    TaskResult { is_summary: false, ignored: false, ..summary(&results) };
                whole.result.values.take("results");
                whole.result.fail_with(Diagnostic::invalid(problem));
                return (whole, results);
            }
            let context = match self.item_context(items, index, &carried) {
                Ok(context) => context,
                Err(error) => return (error.into(), results),
            };
            let started = Instant::now();
            self.add_marks(&mut whole);
            let mut finished = context.run_item().await;
            whole.marks.add(&finished.marks);
            finished.result.elapsed = started.elapsed();
            let goes_on = context.finish_item(repeat, &items.nodes[index], &mut finished);
            if !finished.result.failed {
                carried.add(&finished);
            }
            carried.variables.update(&context.register(&mut finished.result.clone(), None));
            if self.reads_loop_result() {
                carried.results.push(finished.result.to_value());
            }
            whole.grounds.taint = whole.grounds.taint.or(finished.grounds.taint);
            whole.updates.extend(finished.updates);
            whole.notifications.extend(finished.notifications);
            whole.inclusions.extend(finished.inclusions);
            results.push(finished.result);
            if !goes_on {
                break;
            }
        }
        whole.result = summary(&results);
        (whole, results)
    }

    pub(super) fn item_context(
        &self,
        items: &Arc<Items>,
        index: usize,
        carried: &Carried,
    ) -> Result<Self> {
        let item = items.variables(index);
        let value = self.footprint.as_ref().map(|_| item_digest(&items.nodes[index].unrendered()));
        let templar = self.templar_with(carried, &item)?;
        let (templar, delegation) = Delegation::over(templar, self.site, self.host);
        Ok(TaskContext {
            site: self.site,
            host: self.host,
            templar,
            delegation,
            choice: Default::default(),
            item,
            carried: carried.clone(),
            rest: Some((items.clone(), index + 1)),
            footprint: self.footprint.clone(),
            progress: Progress::of_item(value).into(),
            dry: None,
            looks: false,
            pretends: self.pretends.load(Ordering::Relaxed).into(),
        })
    }

    /// Labels and reports an item. Returns whether the loop goes on.
    fn finish_item(&self, repeat: &Loop, item: &Node, finished: &mut Finished) -> bool {
        let render = |label| self.seeing(finished)?.render(label);
        let label = repeat.control.get("label").map(render);
        let breaks = match self.breaks(repeat, finished) {
            // `verify` then judges the items that may follow.
            Err(error) if error.kind == Kind::Unknown => Ok(false),
            breaks => breaks,
        };
        let result = &mut finished.result;
        let label = match label {
            Some(Err(error))
                if error.kind != Kind::Unknown && !result.skipped && !result.failed =>
            {
                result.fail_with(error);
                self.classify(result);
                None
            }
            Some(Err(error)) if error.kind != Kind::Unknown => {
                let message = format!("the item has no label: {}", error.message.replace('`', "'"));
                let earlier = result.values.take("warnings").unwrap_or_default();
                result.add_warnings(
                    earlier.one_or_many().iter().cloned().chain([Value::from(&message)]),
                );
                if !result.hidden {
                    self.site
                        .runner
                        .project
                        .warnings()
                        .warn(Diagnostic::invalid(message).at(&error.span));
                }
                None
            }
            label => label.and_then(Result::ok),
        };
        let label =
            if result.hidden { Value::Null } else { label.unwrap_or_else(|| item.unrendered()) };
        result.label = Some(secrets::mask(&label.to_string()).into_owned());
        result.values.extend(self.item.unrendered());
        if let Err(error) = &breaks {
            result.fail_with(error.clone());
        }
        finished
            .inclusions
            .iter_mut()
            .for_each(|inclusion| inclusion.label.clone_from(&result.label));
        if finished.inclusions.is_empty() && !result.is_replayed && !self.site.is_unseen {
            self.site.runner.notify(Event::ItemFinished {
                task: &self.site.info,
                host: self.host,
                result,
            });
        }
        breaks.is_ok_and(|breaks| !breaks)
    }

    fn breaks(&self, repeat: &Loop, finished: &Finished) -> Result<bool> {
        let conditions =
            repeat.control.get("break_when").map(Node::one_or_many).unwrap_or_default();
        if conditions.is_empty() || finished.grounds.taint.is_some() {
            return Ok(false);
        }
        let templar = self.seeing(finished)?;
        conditions.iter().try_fold(true, |all, condition| Ok(all && templar.condition(condition)?))
    }
}

impl Control {
    fn new(repeat: &Loop, templar: &Templar) -> Result<Self> {
        let option =
            |name| repeat.control.get(name).map_or(Ok(None), |node| templar.render_or_omit(node));
        let name = |key| -> Result<Option<String>> {
            let name = option(key)?.filter(Value::is_truthy).map(|name| name.to_string());
            name.iter().try_for_each(|name| {
                check_variable_name(name).map_err(|e| e.at(&repeat.terms.span))
            })?;
            Ok(name)
        };
        Ok(Self {
            item_name: name("loop_var")?.unwrap_or_else(|| "item".into()),
            index_name: name("index_var")?,
            pause: option("pause")?.as_ref().and_then(real).unwrap_or(0.0),
            extended: option("extended")?.and_then(|flag| flag.to_flag()).unwrap_or(false),
            with_all_items: option("extended_allitems")?
                .and_then(|flag| flag.to_flag())
                .unwrap_or(true),
        })
    }

    fn variables(&self, items: &[Node], index: usize, all_items: &Value) -> NodeMap {
        let mut variables = NodeMap::from_data(&map! { "ansible_loop_var" => &self.item_name });
        variables.set(&self.item_name, items[index].clone());
        if let Some(name) = &self.index_name {
            variables.set("ansible_index_var", Node::data(name));
            variables.set(name, Node::data(index));
        }
        if self.extended {
            let left = items.len() - index;
            let mut about = map! {
                "index" => index + 1, "index0" => index, "first" => index == 0, "last" => left == 1,
                "length" => items.len(), "revindex" => left, "revindex0" => left - 1,
            };
            about.extend(self.with_all_items.then(|| ("allitems".into(), all_items.clone())));
            about.extend(items.get(index + 1).map(|next| ("nextitem".into(), next.unrendered())));
            about.extend(items[..index].last().map(|last| ("previtem".into(), last.unrendered())));
            variables.set("ansible_loop", Node::data(about));
        }
        variables
    }
}

fn summary(results: &[TaskResult]) -> TaskResult {
    let any = |test: fn(&TaskResult) -> bool| results.iter().any(test);
    let mut whole = TaskResult {
        changed: any(|result| result.changed),
        failed: any(|result| result.failed),
        unreachable: any(|result| result.unreachable),
        skipped: !any(|result| !result.skipped),
        hidden: any(|result| result.hidden),
        round_trips: results.iter().map(|result| result.round_trips).sum(),
        is_summary: !results.is_empty(),
        connection: results.iter().rev().find_map(|result| result.connection),
        is_unknown: any(|result| result.is_unknown),
        may_change: any(|result| result.may_change),
        depends_on: results.iter().find_map(|result| result.depends_on.clone()),
        python: results.iter().flat_map(|result| result.python.clone()).collect(),
        ..TaskResult::default()
    };
    whole.diagnostic = results
        .iter()
        .find(|result| !result.is_excusable())
        .and_then(|result| result.diagnostic.clone());
    whole.ignored = any(|result| result.ignored) && whole.is_excusable();
    whole.values = match (results, whole.failed, whole.skipped) {
        ([], ..) => {
            map! { "skip_reason" => "No items in the list", "skipped_reason" => "No items in the list" }
        }
        (_, true, _) => map! { "msg" => "One or more items failed" },
        (_, _, true) => map! { "msg" => "All items skipped" },
        _ => map! { "msg" => "All items completed" },
    };
    let warnings = results.iter().filter_map(|result| result.values.get("warnings"));
    whole.add_warnings(warnings.flat_map(Value::one_or_many).cloned());
    whole.values.set("results", results.iter().map(TaskResult::to_value).collect::<Value>());
    whole
}
