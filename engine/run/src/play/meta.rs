//! `meta` tasks, which steer the run and are not counted in the recap.

use std::sync::Arc;

use converge_lang::{Diagnostic, Kind};
use converge_project::HostName;
use converge_project::playbook::Meta;

use super::Stop;
use super::batch::{Batch, Standing};
use super::flow::Within;
use crate::runner::Flow;
use crate::task::Site;
use crate::{Event, TaskResult};

impl Batch {
    pub async fn run_meta(
        self: &Arc<Self>,
        meta: Meta,
        site: &Site,
        hosts: &[HostName],
        within: Within,
    ) -> Flow {
        let runner = self.runner();
        let chosen = self.chosen(meta, site, hosts)?;
        if chosen.is_empty() {
            return Ok(());
        }
        match meta {
            Meta::Noop => {}
            Meta::FlushHandlers => self.flush_handlers(&chosen, within).await?,
            Meta::RefreshInventory => {
                let fresh = runner.inventory.read().reload(&runner.project.engine)?;
                *runner.inventory.write() = fresh;
            }
            Meta::ResetConnection => runner.connections.reset(&chosen).await,
            Meta::ClearFacts => {
                for host in &self.hosts {
                    runner.keep_cached_facts(host);
                    runner.memory.clear_facts(host);
                }
            }
            Meta::ClearHostErrors => {
                let cleared = self.clear_errors();
                // The tasks that those hosts missed were never judged.
                if runner.options.verifies && cleared > 0 {
                    let result = self.unknown_meta(meta, site, &[], None);
                    let (task, host) = (&site.info, &chosen[0]);
                    runner.notify(Event::HostFinished { task, host, result: &result });
                }
            }
            Meta::EndRole => drop(self.shift(&chosen, Standing::Active, Standing::LeavingRole)),
            Meta::EndHost => {
                self.shift(&chosen, Standing::Active, Standing::Out);
                self.variables.hosts.lock().ended.extend(chosen);
            }
            Meta::EndBatch => self.end(None),
            Meta::EndPlay => self.end(Some(Stop::Play)),
        }
        Ok(())
    }

    /// The hosts whose `when` holds. For an action on the whole batch only the first is asked.
    fn chosen(&self, meta: Meta, site: &Site, hosts: &[HostName]) -> Flow<Vec<HostName>> {
        let is_per_host = matches!(
            meta,
            Meta::FlushHandlers | Meta::ResetConnection | Meta::EndRole | Meta::EndHost
        );
        let asked = if is_per_host { hosts } else { &hosts[..hosts.len().min(1)] };
        let (runner, task) = (self.runner(), &site.info);
        runner.notify(Event::TaskStarted { task, hosts: asked });
        let mut chosen = Vec::new();
        for host in asked {
            let notifier = runner.unknowns.of(host).notifier.take();
            let templar = site.variables.templar(Some(host))?;
            let concerned = if is_per_host { std::slice::from_ref(host) } else { hosts };
            let skip = match notifier.map_or_else(|| site.skip_reason(&templar), Err) {
                Err(cause) if cause.kind == Kind::Unknown => {
                    Some(self.unknown_meta(meta, site, concerned, Some(cause)))
                }
                Err(error) => return Err(error.into()),
                Ok(skip) => {
                    // The dry run then takes another way than a real one would.
                    if runner.options.verifies && site.would_run(&templar) == skip.is_some() {
                        let result = self.unknown_meta(meta, site, concerned, None);
                        runner.notify(Event::HostFinished { task, host, result: &result });
                        chosen.extend(skip.is_none().then(|| host.clone()));
                        continue;
                    }
                    skip
                }
            };
            match skip {
                Some(result) => runner.notify(Event::HostFinished { task, host, result: &result }),
                None => chosen.push(host.clone()),
            }
        }
        runner.notify(Event::TaskFinished { task });
        Ok(chosen)
    }

    /// Notes that `verify` cannot tell whether the task happens for these hosts.
    fn unknown_meta(
        &self,
        meta: Meta,
        site: &Site,
        hosts: &[HostName],
        depends_on: Option<Diagnostic>,
    ) -> TaskResult {
        let runner = self.runner();
        if matches!(meta, Meta::EndRole | Meta::EndHost | Meta::EndBatch | Meta::EndPlay) {
            for host in hosts {
                runner.unknowns.of(host).exits.push((meta, site.cause()));
            }
        }
        // Handlers that are not flushed now are judged later.
        let may_change = !matches!(meta, Meta::Noop | Meta::FlushHandlers | Meta::ResetConnection);
        let result = TaskResult {
            skipped: true,
            is_unknown: true,
            may_change,
            depends_on,
            ..TaskResult::default()
        };
        runner.recap.lock().count_unknown(&result);
        result
    }
}
