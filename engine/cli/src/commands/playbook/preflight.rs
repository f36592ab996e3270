//! Mistakes that can be found before any host is touched.

use std::collections::HashSet;
use std::sync::Arc;

use converge_lang::warnings::LegacyForms;
use converge_lang::{Diagnostic, Kind, Result};
use converge_project::playbook::{Action, Keyword, Play, Playbook, Project, Step, TagFilter, Task};
use converge_run::{Options, Preview, Runner};

use super::PlaybookArgs;
use super::missing::Walk;
use crate::context::Context;
use crate::exit::Outcome;
use crate::program::{Invocation, Persona};

/// In Ansible `-t` means tags, and running every task where a few were meant would be a disaster.
pub(super) fn check_target_is_no_tag(
    args: &PlaybookArgs,
    invocation: &Invocation,
    playbooks: &[Playbook],
) -> Result<()> {
    let is_spelled_out =
        invocation.words.iter().any(|word| word.to_string_lossy().starts_with("--target"));
    let Some(target) = args.run.target.as_ref().filter(|_| !is_spelled_out) else { return Ok(()) };
    let mut tags = HashSet::new();
    for section in plays(playbooks).flat_map(|play| &play.sections) {
        Step::for_each_task(section, &mut |task| {
            let written = task.frame.accumulated(Keyword::Tags);
            let names =
                written.iter().filter_map(|tag| tag.as_str()).flat_map(|text| text.split(','));
            tags.extend(names.map(|name| name.trim().to_owned()));
        });
    }
    match target.split(',').find(|name| tags.contains(name.trim())) {
        None => Ok(()),
        Some(tag) => Err(Diagnostic::new(
            Kind::Usage,
            format!("`{tag}` is a tag, and `-t` chooses hosts here"),
        )
        .hint(format!(
            "write `--tags {target}` to choose tasks, or `--target {target}` to choose hosts"
        ))),
    }
}

/// With nobody to say yes, every task would be passed over and the run would look fine.
pub(super) fn check_steps_can_be_asked(options: &Options, context: &Context) -> Result<()> {
    if options.step && !context.console.is_attended() {
        return Err(Diagnostic::new(Kind::Usage, "`--step` needs a terminal to ask on")
            .hint("choose tasks with `--tags` or `--start-at-task`"));
    }
    Ok(())
}

/// For `--syntax-check`, to which it does not matter whether a play has hosts.
pub(super) fn check_modules_exist(
    context: &Context,
    playbooks: &[Playbook],
    runner: &Arc<Runner>,
    tags: &TagFilter,
) -> Outcome<()> {
    let mut errors = Vec::new();
    for play in plays(playbooks) {
        let templar = runner.preview(play)?.templar;
        errors.extend(
            Walk::new(runner.project(), tags, &templar, refuses_early(context)).through(play),
        );
    }
    distinct(errors)
}

/// Ansible fails only when it reaches a wrong parameter or an include. `--strict` and its names
/// promise to do as it does.
fn refuses_early(context: &Context) -> bool {
    context.persona == Persona::Converge && context.warnings.legacy_forms() == LegacyForms::Warn
}

pub(super) fn check(
    args: &PlaybookArgs,
    context: &Context,
    playbooks: &[Playbook],
    runner: &Arc<Runner>,
    options: &Options,
) -> Outcome<()> {
    let (tags, refuses_early) = (&options.tags, refuses_early(context));
    let (mut errors, mut is_covered) = (Vec::new(), false);
    for play in plays(playbooks) {
        // A play whose hosts depend on earlier plays may cover anything.
        let preview = runner.preview(play).ok();
        is_covered |= preview.as_ref().is_none_or(|preview| {
            preview.is_targeted && (!preview.hosts.is_empty() || preview.has_hosts_elsewhere)
        });
        errors.extend(preview.iter().flat_map(|preview| preview.broken_by_slices(play)));
        let Some(preview) = preview.filter(|preview| !preview.hosts.is_empty()) else { continue };
        errors.extend(runner.check_variables(play, &preview.hosts));
        errors.extend(
            Walk::new(runner.project(), tags, &preview.templar, refuses_early).through(play),
        );
        for (mistake, is_certain) in wrong_parameters(play, &preview, tags, runner.project()) {
            match is_certain && refuses_early {
                true => errors.push(mistake.with_kind(Kind::Syntax)),
                false => context.warnings.warn(mistake),
            }
        }
    }
    if options.slice.is_some() {
        errors.extend(outrun_plays(playbooks, runner));
    }
    // With no host to look at, `verify` would find no drift.
    if !is_covered && (args.run.target.is_some() || options.verifies) {
        let patterns: Vec<_> = plays(playbooks)
            .filter_map(|play| runner.preview(play).ok())
            .flat_map(|p| p.patterns)
            .collect();
        let wanted = args.run.target.as_ref().map_or("any host".into(), |name| format!("`{name}`"));
        errors.push(
            Diagnostic::new(Kind::Usage, format!("no play covers {wanted}"))
                .hint(format!("the plays are for {}", patterns.join(", "))),
        );
    }
    distinct(errors)
}

fn outrun_plays(playbooks: &[Playbook], runner: &Arc<Runner>) -> Vec<Diagnostic> {
    let previews: Vec<_> =
        plays(playbooks).filter_map(|play| Some((play, runner.preview(play).ok()?))).collect();
    let mut refusals = Vec::new();
    for (index, (play, preview)) in previews.iter().enumerate() {
        let mut later = previews[index + 1..].iter();
        refusals.extend(later.find_map(|(_, later)| preview.outrun_by(later, play)));
    }
    refusals
}

fn distinct(mut errors: Vec<Diagnostic>) -> Outcome<()> {
    let mut seen = HashSet::new();
    errors.retain(|error| seen.insert(error.to_string()));
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn plays(playbooks: &[Playbook]) -> impl Iterator<Item = &Arc<Play>> {
    playbooks.iter().flat_map(|playbook| &playbook.plays)
}

/// Each with whether its task is sure to be reached and to fail its hosts.
fn wrong_parameters(
    play: &Play,
    preview: &Preview,
    tags: &TagFilter,
    project: &Project,
) -> Vec<(Diagnostic, bool)> {
    let mut found = Vec::new();
    let mut visit = |task: &Arc<Task>| {
        let Action::Module(call) = &task.action else { return };
        let is_native = |_: &Diagnostic| {
            call.module.is_some()
                && matches!(project.python().module_for(call, &call.args, &task.frame), Ok(None))
        };
        for mistake in call.mistakes().into_iter().filter(is_native) {
            let is_selected =
                task.frame.tags(|| preview.templar.clone()).is_ok_and(|own| tags.selects(&own));
            let excuses =
                [Keyword::When, Keyword::IgnoreErrors, Keyword::FailedWhen, Keyword::Rescue];
            let is_excused =
                excuses.iter().any(|keyword| task.frame.nearest_first(*keyword).next().is_some());
            found.push((mistake, is_selected && !is_excused));
        }
    };
    for section in &play.sections {
        Step::for_each_task(section, &mut visit);
    }
    for handler in &play.handlers {
        visit(handler);
    }
    found
}
