//! `converge lint`: what would stop a playbook, found without a host.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use clap::Args;
use converge_lang::{Diagnostic, Kind};
use converge_project::Files;
use converge_project::lint::{self, Report};
use converge_report::{Console, Tone, place};
use parking_lot::Mutex;

use super::playbook::usual_playbook;
use crate::arguments::ProjectArgs;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct LintArgs {
    /// Playbooks, folders of playbooks, roles, or Salt's state trees and SLS files [default: playbooks/site.yaml, then site.yaml]
    #[arg(value_name = "FILE|FOLDER")]
    targets: Vec<String>,
    #[command(flatten)]
    project: ProjectArgs,
}

pub(crate) fn run(args: &LintArgs, invocation: &Invocation) -> Outcome {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let sink = warnings.clone();
    let context =
        Context::with_warnings(invocation, &args.project, move |found| sink.lock().push(found))?;
    let report = check(args, &context);
    let (console, warnings) = (&context.console, warnings.lock());
    for warning in warnings.iter() {
        console.warning(warning);
        console.remark("");
    }
    let report = report?;
    for error in report.uses.iter().filter_map(|used| used.error.as_ref()).chain(&report.errors) {
        console.error(error);
        console.remark("");
    }
    list_unread(&report, console);
    list_uses(&report, true, console);
    list_uses(&report, false, console);
    Ok(conclude(&report, warnings.len(), console))
}

fn check(args: &LintArgs, context: &Context) -> Outcome<Report> {
    let flags = &args.project;
    if flags.limit.is_some() || flags.flush_cache {
        let warning = "`--limit` and `--flush-cache` have no effect here: no host is chosen";
        context.warnings.warn(Diagnostic::invalid(warning));
    }
    let keyring = context.keyring(flags).unwrap_or_else(|error| {
        context.warnings.warn(error.hint("going on without a vault password"));
        Default::default()
    });
    let project = context.project_with(flags, keyring, Files::passing_over_secrets)?;
    let targets = match args.targets.is_empty() {
        true => vec![usual_playbook(&project)?],
        false => args.targets.clone(),
    };
    let is_salt =
        |target: &String| target.ends_with(".sls") || converge_salt::lint::is_tree(target.as_ref());
    let (mut trees, mut playbooks) = (Vec::new(), Vec::new());
    for target in targets {
        let found = lint::playbooks_in(target.as_ref());
        playbooks.extend(
            found.iter().map(|path| path.strip_prefix(".").unwrap_or(path).display().to_string()),
        );
        if is_salt(&target) {
            trees.push(target);
        } else if found.is_empty() {
            playbooks.push(target);
        }
    }
    let mut report = match playbooks.is_empty() {
        true => Report::default(),
        false => lint::check(&project, &playbooks, &context.inventory_sources(flags)),
    };
    for tree in trees {
        converge_salt::lint::check(tree.as_ref(), &project.engine, &mut report)?;
    }
    Ok(report)
}

fn list_unread(report: &Report, console: &Console) {
    if report.unread.is_empty() {
        return;
    }
    console.say(Tone::Strong, "Not read, being encrypted or a script:");
    let here = std::env::current_dir().unwrap_or_default();
    for path in &report.unread {
        let path: &Path = path.strip_prefix(&here).unwrap_or(path);
        console.say(Tone::Plain, &format!("  {}", path.display()));
    }
    console.line("");
}

fn list_uses(report: &Report, can_run: bool, console: &Console) {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for used in report.uses.iter().filter(|used| used.error.is_none() == can_run) {
        let name = used.name.trim_start_matches("ansible.builtin.");
        places.entry((used.kind, name)).or_default().push(place(&used.span));
    }
    let Some(width) = places.keys().map(|(_, name)| name.len()).max() else { return };
    console.say(Tone::Strong, if can_run { "Needs Python:" } else { "Cannot run:" });
    for ((kind, name), places) in places {
        let places = places.join(&format!("\n{:1$}", "", width + 12));
        console.say(Tone::Plain, &format!("  {kind:6}  {name:width$}  {places}"));
    }
    console.line("");
}

fn conclude(report: &Report, warnings: usize, console: &Console) -> Exit {
    let blocked = report.uses.iter().filter(|used| used.error.is_some()).count();
    let exit = match &report.errors[..] {
        [] if blocked == 0 => Exit::Success,
        errors if errors.iter().any(|e| e.kind == Kind::Syntax) => Exit::Unparsable,
        _ => Exit::Error,
    };
    let summary = format!(
        "Checked {}: {}, {} of Python, {}.",
        counted(report.tasks, "task"),
        counted(report.errors.len() + blocked, "error"),
        counted(report.uses.len() - blocked, "use"),
        counted(warnings, "warning"),
    );
    console.say(if exit == Exit::Success { Tone::Good } else { Tone::Bad }, &summary);
    exit
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
