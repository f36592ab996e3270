//! What a run tells its checkpoint about handlers, and what it takes over from earlier runs.

use converge_host::journal::next_moment;
use converge_lang::secrets;
use converge_project::HostName;
use converge_project::playbook::Play;

use super::handlers::HandlerLine;
use super::{Checkpoint, OwedHandler, State};
use crate::task::Site;

impl State {
    /// The same names mean other hosts in another inventory, and other handlers in another playbook.
    fn scope(&self, play: &Play) -> String {
        let file = play.span.file().map(|file| file.path().display().to_string());
        format!("{} in {}", file.unwrap_or_default(), self.inventory)
    }

    fn owed(&self, play: &Play, host: &HostName) -> impl Iterator<Item = &OwedHandler> {
        let owed = self.owed.get(&**host);
        let scope = owed.map(|_| self.scope(play));
        owed.into_iter().flatten().filter(move |owed| owed.scope == scope)
    }
}

impl Checkpoint {
    /// Before a change that is to notify handlers. Returns a token to withdraw that by.
    pub fn notify(&self, site: &Site, host: &HostName, names: &[String]) -> u64 {
        let token = next_moment();
        let line = HandlerLine::Notified {
            token,
            host: host.to_string(),
            scope: self.state.lock().scope(site.variables.play()),
            notifier: (!site.info.is_handler).then(|| secrets::redact(&site.info.name)),
            names: names.iter().map(|name| secrets::redact(name)).collect(),
        };
        self.with_log(|log| log.add_handler_line(&line));
        token
    }

    pub fn withdraw(&self, token: u64) {
        self.with_log(|log| log.add_handler_line(&HandlerLine::Withdrawn { token }));
    }

    /// A handler's condition may rest on a result that only the earlier run had.
    pub fn skip_handler(&self, host: &HostName) {
        self.state.lock().skipping.insert(host.clone());
    }

    /// No handler that answers these notifications is due any more.
    pub fn settle_handlers(&self, play: &Play, host: &HostName, names: &[String]) {
        let mut state = self.state.lock();
        let is_owing = state.owed.contains_key(&**host);
        let Some(log) = state.log.as_ref().filter(|_| !names.is_empty()) else { return };
        let (has_lines, run) = (log.has_handler_lines(), log.run.id());
        let was_skipped = state.skipping.remove(host);
        if !has_lines && !is_owing {
            return;
        }
        let names: Vec<_> = names.iter().map(|name| secrets::redact(name)).collect();
        let scope = state.scope(play);
        if let Some(owed) = state.owed.get_mut(&**host) {
            owed.retain(|owed| !owed.is_settled_by(&names, &scope, was_skipped.then_some(&run)));
        }
        drop(state);
        let line = HandlerLine::Ran { host: host.to_string(), scope, names, was_skipped };
        self.with_log(|log| log.add_handler_line(&line));
    }

    /// What this task notified in an earlier run, which never got to the handlers. A result that is
    /// replayed brings the notifications of its own run with it.
    pub fn owed_by(&self, site: &Site, host: &HostName, is_replayed: bool) -> Vec<String> {
        let state = self.state.lock();
        let own_run = state.log.as_ref().filter(|_| is_replayed).map(|log| log.run.id());
        let is_due = |owed: &&OwedHandler| {
            owed.notifier == Some(secrets::redact(&site.info.name)) && owed.run != own_run
        };
        state.owed(site.variables.play(), host).filter(is_due).map(|it| it.name.clone()).collect()
    }

    /// What the handlers of other runs notified. Those have run, so nothing is left to wait for.
    pub fn owed_by_handlers(&self, play: &Play, host: &HostName) -> Vec<String> {
        let state = self.state.lock();
        let is_due = |owed: &&OwedHandler| {
            owed.notifier.is_none() && owed.run != state.log.as_ref().map(|log| log.run.id())
        };
        state.owed(play, host).filter(is_due).map(|owed| owed.name.clone()).collect()
    }
}
