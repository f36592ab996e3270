//! `converge resume`, and what other runs keep for it.

use std::collections::BTreeSet;

use clap::Args;
use converge_lang::{Diagnostic, Kind, Result};
use converge_run::{Runner, Saved, Store};

use crate::context::Context;
use crate::exit::Exit;

#[derive(Args)]
pub(crate) struct ResumeArgs {
    /// Forget the unfinished run, and the handlers that never ran
    #[arg(long, exclusive = true)]
    discard: bool,
    /// More flags for the run, after `--`, such as `-- -e port=8080`
    #[arg(last = true, value_name = "FLAGS")]
    more: Vec<String>,
}

/// The run to continue, with the further flags added. `None` if it was only to be forgotten.
pub(crate) fn load(args: &ResumeArgs) -> Result<Option<Saved>> {
    let nothing = || {
        Diagnostic::new(Kind::NotFound, "there is no run to resume")
            .hint("a run that fails or is interrupted can be resumed from the folder that it was started in")
    };
    let store = Store::here().ok_or_else(nothing)?;
    if args.discard {
        store.discard()?;
        return store.set_owed_handlers(&BTreeSet::new()).map(|()| None);
    }
    let mut saved = store.load()?.ok_or_else(nothing)?;
    saved.words.extend(args.more.iter().cloned());
    Ok(Some(saved))
}

pub(crate) fn warn_of_owed_handlers(context: &Context) {
    let owed = Store::here().map(|store| store.owed_handlers()).transpose();
    let owed =
        owed.map_err(|error| context.warnings.warn(error)).ok().flatten().unwrap_or_default();
    for name in BTreeSet::from_iter(owed.iter().map(|(_, name)| name)) {
        let hosts: Vec<_> =
            owed.iter().filter(|owed| owed.1 == *name).map(|(host, _)| &**host).collect();
        let warning = format!(
            "an earlier run notified the handler `{name}`, which never ran on {}",
            converge_report::some_of(hosts)
        );
        let hint = "`converge resume` runs it; if you have done so yourself, `converge resume --discard` ends this warning";
        context.warnings.warn(Diagnostic::invalid(warning).hint(hint));
    }
}

/// Stores a run that did not end well. One that did makes an earlier try at the same obsolete.
pub(crate) fn keep(
    runner: &Runner,
    exit: Exit,
    words: Vec<String>,
    is_resumed: bool,
    context: &Context,
) -> Result<()> {
    let Some(store) = Store::here() else { return Ok(()) };
    let [owed, ran] = runner.handlers();
    let before = store.owed_handlers()?;
    let now = &(&before - &ran) | &owed;
    if now != before {
        store.set_owed_handlers(&now)?;
    }
    if exit == Exit::Success {
        let is_obsolete = is_resumed || store.load()?.is_some_and(|saved| saved.words == words);
        return if is_obsolete { store.discard() } else { Ok(()) };
    }
    if let Some(saved) = runner.save(words)? {
        store.save(&saved)?;
        context.console.remark("`converge resume` continues from where each host stopped.");
    }
    Ok(())
}
