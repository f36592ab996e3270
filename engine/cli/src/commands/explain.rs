//! `converge explain`: a variable's value, and where it comes from.

use std::sync::Arc;

use clap::Args;
use converge_lang::{Diagnostic, Kind, Map, Node, NodeKind, Value, json, map, secrets};
use converge_project::paths;
use converge_project::playbook::{Play, Project};
use converge_report::{Console, Format, Reporter, Tone, place};
use converge_run::{Explanation, Runner};

use super::playbook::{load, usual_playbook};
use crate::arguments::{ProjectArgs, RunArgs};
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

const LONGEST_SHOWN: usize = 100;

#[derive(Args)]
pub(crate) struct ExplainArgs {
    /// A host of the inventory
    host: String,
    /// A variable's name
    variable: String,
    /// The playbooks whose plays and roles count [default: the usual one, if there is one]
    #[arg(value_name = "PLAYBOOK")]
    playbooks: Vec<String>,
    /// Do not mask vault values and passwords
    #[arg(long)]
    show_secrets: bool,
    #[command(flatten)]
    project: ProjectArgs,
}

pub(crate) fn run(args: &ExplainArgs, invocation: &Invocation) -> Outcome {
    let (project, show_secrets) = (args.project.clone(), args.show_secrets);
    let flags =
        RunArgs { project, show_secrets, target: Some(args.host.clone()), ..RunArgs::default() };
    let context = Context::for_run(invocation, &flags)?;
    converge_lang::scope::check_variable_name(&args.variable)?;
    let project = context.targeted_project(&flags)?;
    let inventory = context.inventory(&args.project, &project)?;
    let host = inventory.resolve(&args.host).ok_or_else(|| inventory.no_match(&args.host))?;
    let reporter = Reporter::new(context.console.clone(), Format::Plain, context.display(&flags));
    let runner =
        Runner::new(project.clone(), inventory, context.options(&flags), Arc::new(reporter))?;
    let mut is_known = false;
    for (title, play) in plays(args, &project, &runner)? {
        let (views, setters) = runner.explain(&play, &host, &args.variable)?;
        for view in views.iter().filter(|view| view.value.is_some()) {
            print(&title, &args.variable, view, &context.console);
            is_known = true;
        }
        for task in setters {
            context.console.say(
                Tone::Notice,
                &format!(
                    "While {title} runs, `{}` ({}) may set it.\n",
                    task.name,
                    place(&task.span)
                ),
            );
            is_known = true;
        }
    }
    let unknown =
        Diagnostic::new(Kind::NotFound, format!("nothing defines `{}` for {host}", args.variable));
    if is_known {
        Ok(Exit::Success)
    } else {
        Err(unknown.hint("facts, and what includes bring, are known only during a run").into())
    }
}

/// Those that cover the host, each with words for it. If none does, an empty one stands in.
fn plays(
    args: &ExplainArgs,
    project: &Project,
    runner: &Arc<Runner>,
) -> Outcome<Vec<(String, Arc<Play>)>> {
    let has_playbook = !args.playbooks.is_empty() || usual_playbook(project).is_ok();
    let playbooks = if has_playbook { load(&args.playbooks, project)? } else { Vec::new() };
    let all = playbooks.iter().flat_map(|playbook| &playbook.plays);
    let covering = |play: &Arc<Play>| {
        let preview = runner.preview(play).ok().filter(|preview| !preview.hosts.is_empty())?;
        Some((format!("the play `{}`", preview.name), play.clone()))
    };
    let plays: Vec<_> = all.filter_map(covering).collect();
    if !plays.is_empty() {
        return Ok(plays);
    }
    let empty =
        project.load_play(&Node::data(map! { "hosts" => "all" }), &paths::from_argument("."))?;
    Ok(vec![("the inventory".into(), Arc::new(empty))])
}

fn print(title: &str, name: &str, view: &Explanation, console: &Console) {
    let task =
        view.task.as_ref().map(|task| format!(", for `{}` ({})", task.name, place(&task.span)));
    console.say(Tone::Faint, &format!("In {title}{}:", task.unwrap_or_default()));
    match &view.value {
        Some(Ok(value)) => console.say(
            Tone::Strong,
            &format!("{name} = {}", shown(name, value, json::Style::indented(2))),
        ),
        Some(Err(error)) => console.say(
            Tone::Notice,
            &secrets::mask(&format!("{name} has no value before a run: {}", error.message)),
        ),
        None => {}
    }
    if view.definitions.is_empty() {
        console.say(Tone::Plain, "  set by converge itself");
    }
    for (rank, node) in view.definitions.iter().enumerate() {
        let (tone, verb) =
            if rank == 0 { (Tone::Good, "set at   ") } else { (Tone::Plain, "overrides") };
        let at = Some(place(&node.span)).filter(|at| !at.is_empty()).unwrap_or("(no file)".into());
        console.say(tone, &format!("  {verb} {at}  {}", written(name, node)));
    }
    console.line("");
}

fn shown(name: &str, value: &Value, style: json::Style) -> String {
    let masked = secrets::mask_map(&Map::from_iter([(name, value.clone())]));
    json::dump(&masked[name], &json::Style { ensure_ascii: false, ..style })
}

/// A definition as it stands in its file, on one line.
fn written(name: &str, node: &Node) -> String {
    let text = shown(name, &node.unrendered(), json::Style::default());
    match text.char_indices().nth(LONGEST_SHOWN) {
        _ if matches!(node.kind, NodeKind::Vault(_)) => "(a vault value)".into(),
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
