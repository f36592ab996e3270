//! `converge history` and `converge undo`.

use clap::Args;
use converge_lang::{Node, NodeMap, Span, map};
use converge_report::Format;

use super::exec::{self, AdHoc};
use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::Outcome;
use crate::program::Invocation;

const HISTORY: &str = "converge.journal.converge_history";
/// One run for all hosts: each host's own last one could be weeks old, and long since built upon.
const LATEST: &str =
    "{{ ansible_play_hosts | map('extract', hostvars, ['journal', 'latest']) | max }}";
const IS_KEPT: &str = "ansible_play_hosts | map('extract', hostvars, ['journal', 'runs']) | flatten \
    | selectattr('id', '==', run) | list | length > 0";

#[derive(Args)]
pub(crate) struct HistoryArgs {
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub(crate) struct UndoArgs {
    /// A run's id, as `converge history` gives it [default: the last that is not undone]
    #[arg(value_name = "RUN")]
    id: Option<String>,
    /// Also overwrite the files that have been edited since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub run: RunArgs,
}

pub(crate) fn history(args: &HistoryArgs, invocation: &Invocation) -> Outcome {
    run(vec![reading()], "History", &RunArgs { no_lock: true, ..args.run.clone() }, invocation)
}

pub(crate) fn undo(args: &UndoArgs, invocation: &Invocation) -> Outcome {
    let nowhere = Span::default();
    let text = |text: &str| Node::text(text, &nowhere);
    let mapping = |entries: Vec<(&str, Node)>| {
        Node::map(
            NodeMap::from_iter(entries.into_iter().map(|(key, value)| (Node::data(key), value))),
            &nowhere,
        )
    };
    let id = args.id.as_ref().map_or_else(|| text(LATEST), Node::data);
    let complaint = match &args.id {
        Some(id) => format!(
            "none of the hosts has a journal of the run `{id}`; `converge history` lists the runs"
        ),
        None => "there is no run to undo".into(),
    };
    let check = mapping(vec![
        ("assert", mapping(vec![("that", text(IS_KEPT)), ("fail_msg", Node::data(complaint))])),
        ("vars", mapping(vec![("run", id.clone())])),
        ("run_once", Node::data(true)),
    ]);
    let undo = mapping(vec![("run", id), ("force", Node::data(args.force))]);
    let undo =
        mapping(vec![("name", Node::data("Undo")), ("converge.journal.converge_undo", undo)]);
    run(vec![reading(), check, undo], "Undo", &args.run, invocation)
}

fn reading() -> Node {
    Node::data(map! { "name" => "History", HISTORY => None::<bool>, "register" => "journal" })
}

fn run(tasks: Vec<Node>, shown: &'static str, args: &RunArgs, invocation: &Invocation) -> Outcome {
    let ad_hoc = AdHoc {
        pattern: args.target.as_deref().unwrap_or("all"),
        tasks,
        journal_as: None,
        format: Format::Messages(shown),
    };
    exec::run_tasks(ad_hoc, args, &Context::for_run(invocation, args)?)
}
