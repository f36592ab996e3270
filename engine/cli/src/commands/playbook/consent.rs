//! A bare `converge` works on the whole fleet, which someone who wanted its help did not mean.

use std::collections::BTreeSet;
use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Result};
use converge_project::playbook::Playbook;
use converge_report::{confirm, some_of};
use converge_run::{Options, Runner};

use super::PlaybookArgs;
use crate::context::Context;

/// Asks on a terminal, unless the command line has chosen a playbook or hosts, or applies nothing unasked.
pub(super) fn ask(
    args: &PlaybookArgs,
    options: &Options,
    context: &Context,
    playbooks: &[Playbook],
    runner: &Arc<Runner>,
) -> Result<()> {
    let is_bare =
        args.playbooks.is_empty() && options.target.is_none() && options.limits.is_empty();
    if !is_bare || options.check || options.step || !context.console.is_attended() {
        return Ok(());
    }
    let plays = playbooks.iter().flat_map(|playbook| &playbook.plays);
    let previews = plays.filter_map(|play| runner.preview(play).ok());
    let hosts: BTreeSet<_> = previews.flat_map(|preview| preview.hosts).collect();
    let names: Vec<_> = playbooks.iter().map(|playbook| &*playbook.name).collect();
    let (names, count) = (names.join(", "), hosts.len());
    let whom = match count {
        0 => "the hosts that it finds".to_owned(),
        1 => some_of(&hosts),
        _ => format!("{count} hosts: {}", some_of(&hosts)),
    };
    if confirm(&format!("This applies {names} to {whom}.\nGo on?")) {
        return Ok(());
    }
    Err(Diagnostic::new(Kind::Usage, "nothing was applied").hint(format!(
        "`converge verify` shows what would change, and `converge {names}` does not ask"
    )))
}
