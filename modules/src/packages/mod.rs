//! Packages, their repositories and their keys.

mod apk;
mod apt;
mod apt_key;
mod apt_repository;
mod deb822_repository;
mod debconf;
pub(crate) mod debian;
mod dnf;
mod dpkg_selections;
mod openpgp;
mod package;
mod package_facts;
mod pacman;
mod pip;
mod rpm;
mod rpm_key;
mod snap;
pub mod versions;
mod yum_repository;

use converge_host::Command;
use converge_lang::shell;

use crate::prelude::*;
use converge_contract::Subject;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<apk::Apk>(),
        declare::<apt::Apt>(),
        declare::<apt_key::AptKey>(),
        declare::<apt_repository::AptRepository>(),
        declare::<deb822_repository::Deb822Repository>(),
        declare::<debconf::Debconf>(),
        declare::<dnf::Dnf>(),
        declare::<dpkg_selections::DpkgSelections>(),
        declare::<package::Package>(),
        declare::<package_facts::PackageFacts>(),
        declare::<pacman::Pacman>(),
        declare::<pip::Pip>(),
        declare::<rpm_key::RpmKey>(),
        declare::<snap::Snap>(),
        declare::<yum_repository::YumRepository>(),
    ]
}

/// Whether a repository or key should exist.
#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Presence {
    Absent,
    Present,
}

/// What should become of a package, as dnf, apk and pacman spell it.
#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Goal {
    #[choice("absent", "removed")]
    Absent,
    Latest,
    #[choice("present", "installed")]
    Present,
}

/// Plans a command that must succeed, and whose output becomes the result's.
fn run_and_report(plan: &mut Plan, effects: Vec<Effect>, command: Command, complaint: String) {
    plan.predicted.changed = true;
    let run = Run::new(command.untranslated(), move |output, outcome| {
        if !output.succeeded() {
            return Err(Failure::new(complaint).with_output(output));
        }
        Ok(outcome.with("stdout", &*output.stdout_text()).with("stderr", &*output.stderr_text()))
    });
    plan.add(effects, run);
}

/// A package goes from one version to another. `None` is not installed.
fn version_change(name: &str, before: Option<&str>, after: Option<&str>) -> Effect {
    let state = |version: &str| map! { "version" => version };
    Effect::state(Subject::Package, name, before.map(state), after.map(state))
}

/// The words of a parameter that holds part of a command line.
fn words_of(parameter: &str, line: Option<&str>) -> Result<Vec<String>> {
    shell::split(line.unwrap_or_default())
        .map_err(|problem| Failure::new(format!("cannot read `{parameter}`: {problem}")))
}

/// For a task that wants the newest versions: old lists cannot tell whether those are installed.
fn unknown_if_lists_are_old(mut plan: Plan, task: &Task, refreshes: bool) -> Plan {
    if (refreshes || task.has_planned_refresh()) && !plan.predicted.changed {
        plan.add_unknown(task, "upgrades to what fresh package lists offer");
    }
    plan
}
