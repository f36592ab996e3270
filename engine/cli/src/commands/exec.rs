//! `converge exec` and `ansible`: one task, with no playbook.

use std::sync::Arc;

use clap::Args;
use converge_lang::node::has_template;
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result, SourceFile, Span, json, map, shell};
use converge_project::playbook::{Play, Playbook};
use converge_project::{HostName, paths};
use converge_report::{Format, Reporter, Tone};
use converge_run::{LedgerKind, Observer, Options, Preview, Runner};

use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch::{self, Changing};
use crate::program::{Invocation, Persona};

#[derive(Args)]
pub(crate) struct ExecArgs {
    /// The hosts to work on [default: the target]
    #[arg(required_unless_present = "target")]
    pattern: Option<String>,
    /// A command to run, word for word, instead of `--args`
    #[arg(last = true, conflicts_with_all = ["args", "module_name"])]
    command: Vec<String>,
    /// The module to call [default: command]
    #[arg(short, long, value_name = "MODULE")]
    module_name: Option<String>,
    /// The module's arguments: `key=value` words, JSON, or a command line
    #[arg(short, long, allow_hyphen_values = true)]
    args: Option<String>,
    /// Print one line for each host
    #[arg(short, long)]
    one_line: bool,
    /// Run it as a background job, for at most this long
    #[arg(short = 'B', long, value_name = "SECONDS")]
    background: Option<u32>,
    /// How often to look at a background job; 0 does not wait for it
    #[arg(short = 'P', long, value_name = "SECONDS")]
    poll: Option<u32>,
    /// Fail it after this long
    #[arg(long, value_name = "SECONDS")]
    task_timeout: Option<u32>,
    /// Where to find roles, files, `group_vars` and `host_vars` [default: here]
    #[arg(long, value_name = "FOLDER")]
    playbook_dir: Option<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

pub(crate) struct AdHoc<'a> {
    pub pattern: &'a str,
    pub tasks: Vec<Node>,
    /// `None` if it only reads.
    pub changing: Option<Changing>,
    pub format: Format,
}

/// There, `-t` names a folder for results, which we refuse rather than take for a target.
pub(crate) fn as_ansible(command: clap::Command) -> clap::Command {
    command
        .about("Runs one module on hosts. This is converge, under Ansible's name.")
        .mut_arg("target", |target| target.short(None).long("converge-target").hide(true))
}

pub(crate) fn run(args: &ExecArgs, invocation: &Invocation) -> Outcome {
    let mut context = Context::for_run(invocation, &args.run)?;
    if let Some(folder) = &args.playbook_dir {
        context.settings.playbook_dir = Some(paths::from_argument(folder));
    }
    let pattern = args.pattern.as_deref().or(args.run.target.as_deref()).unwrap_or_default();
    let format = if args.one_line { Format::OneLine } else { Format::AdHoc };
    let tasks = vec![Node::map(task(args, &context)?, &Span::default())];
    let arguments = crate::origin::flag("-m", &args.module_name);
    let changing = Some(Changing { arguments, ..Changing::new(LedgerKind::AdHoc, "exec") });
    run_tasks(AdHoc { pattern, tasks, changing, format }, &args.run, &context)
}

fn task(args: &ExecArgs, context: &Context) -> Result<NodeMap> {
    let keywords =
        map! { "async" => args.background, "poll" => args.poll, "timeout" => args.task_timeout };
    let mut task =
        NodeMap::from_data(&keywords.into_iter().filter(|(_, value)| !value.is_null()).collect());
    let module = args.module_name.as_ref().unwrap_or(&context.settings.module_name);
    let (module, arguments) = match args
        .args
        .as_deref()
        .map(|text| (text, SourceFile::new("--args", text)))
    {
        Some((text, source)) if text.starts_with('{') && json::parse(text).is_ok() => {
            (&**module, json::parse_source(&source)?)
        }
        Some((text, source)) => (&**module, Node::text(text, &Span::new(&source, 0..text.len()))),
        None if !args.command.is_empty() => {
            ("shell", Node::data(map! { "cmd" => shell::join(&args.command) }))
        }
        None if ["command", "shell", "raw"].contains(&module.as_str()) && !args.run.list_hosts => {
            return Err(Diagnostic::new(Kind::Usage, "there is no command to run")
                .hint("write `-- uptime`, or `-a uptime`"));
        }
        None => (&**module, Node::data(None::<bool>)),
    };
    if has_template(module) {
        let words = format!("{module} {}", arguments.as_str().unwrap_or_default());
        task.set("action", Node::text(words, &Span::default()));
        if arguments.as_map().is_some() {
            task.set("args", arguments);
        }
    } else {
        task.insert(Node::data(module), arguments);
    }
    Ok(task)
}

pub(crate) fn run_tasks(ad_hoc: AdHoc, args: &RunArgs, context: &Context) -> Outcome {
    let Some(Prepared { runner, play, .. }) = prepare(ad_hoc, args, context)? else {
        return Ok(Exit::Success);
    };
    launch::drive(&runner, &[Playbook { name: String::new(), plays: vec![play] }], context)
}

pub(crate) struct Prepared {
    pub runner: Arc<Runner>,
    pub play: Arc<Play>,
    pub hosts: Vec<HostName>,
}

/// `None` if the hosts were only to be listed.
pub(crate) fn prepare(
    ad_hoc: AdHoc,
    args: &RunArgs,
    context: &Context,
) -> Outcome<Option<Prepared>> {
    prepare_observed(ad_hoc, args, context, |reporter| Arc::new(reporter))
}

/// For a command that wants to see the events on their way to the reporter.
pub(crate) fn prepare_observed(
    ad_hoc: AdHoc,
    args: &RunArgs,
    context: &Context,
    observe: impl FnOnce(Reporter) -> Arc<dyn Observer>,
) -> Outcome<Option<Prepared>> {
    let mut options = Options { reports_values: true, ..context.options(args) };
    if let Some(run) = ad_hoc.changing {
        context.record_changes(&mut options, args, run)?;
    }
    if !args.list_hosts {
        context.add_passwords(&mut options)?;
    }
    let project = context.targeted_project(args)?;
    let inventory = context.inventory(&args.project, &project)?;
    launch::check_limits(args, &inventory)?;
    let nothing_matches = inventory.no_match(ad_hoc.pattern);
    let nowhere = Span::default();
    let mut play = NodeMap::from_data(&map! { "gather_facts" => false });
    play.set("hosts", Node::text(ad_hoc.pattern, &nowhere));
    play.set("tasks", Node::list(ad_hoc.tasks, &nowhere));
    let folder = context.settings.playbook_dir.clone().unwrap_or_else(|| paths::from_argument("."));
    let play = Arc::new(project.load_play(&Node::map(play, &nowhere), &folder)?);
    let mut reporter = Reporter::new(context.console.clone(), ad_hoc.format, context.display(args));
    if ad_hoc.format == Format::AdHoc && context.settings.bin_ansible_callbacks && !args.list_hosts
    {
        reporter = reporter.with_callbacks(&project, &options, &[]);
    }
    let reporter = reporter.with_profile(args.profile);
    let runner = Runner::new(project, inventory, options, observe(reporter))?;
    let Preview { hosts, has_hosts_elsewhere, .. } = runner.preview(&play)?;
    if args.list_hosts {
        let lines: String = hosts.iter().map(|host| format!("\n    {host}")).collect();
        context.console.say(Tone::Plain, &format!("  hosts ({}):{lines}", hosts.len()));
        return Ok(None);
    }
    if hosts.is_empty() && !has_hosts_elsewhere && context.persona == Persona::Converge {
        return Err(nothing_matches.into());
    }
    Ok(Some(Prepared { runner, play, hosts }))
}
