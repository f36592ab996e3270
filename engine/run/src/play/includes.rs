//! Loads what hosts asked to include, and takes those that asked for the same through it together.

use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, secrets};
use converge_project::HostName;
use converge_project::playbook::{Action, Included};

use super::batch::{Batch, Standing};
use super::flow::Within;
use crate::runner::Flow;
use crate::task::{IncludeTarget, Inclusion, Site, UpcomingSteps};
use crate::{Event, TaskResult};

/// Each included file or role, with the hosts that go through it.
#[derive(Default)]
pub(super) struct Loaded {
    inclusions: Vec<(Included, Vec<HostName>)>,
    /// Whether another could not be loaded, which has failed its hosts.
    pub has_failed: bool,
}

impl Batch {
    pub fn load_inclusions(
        &self,
        site: &Site,
        requests: Vec<(HostName, Vec<Inclusion>)>,
        within: Within,
    ) -> Flow<Loaded> {
        let mut loaded = Loaded::default();
        for (inclusion, hosts) in grouped(requests) {
            match self.load(site, &inclusion) {
                Ok(included) => {
                    loaded.inclusions.push((self.admit(site, included, &inclusion, &hosts), hosts))
                }
                Err(errors) if errors.iter().any(|error| error.kind == Kind::Syntax) => {
                    return Err(errors);
                }
                Err(errors) => {
                    self.fail_inclusion(site, &errors, &hosts, within);
                    loaded.has_failed = true;
                }
            }
        }
        Ok(loaded)
    }

    pub async fn run_inclusions(
        self: &Arc<Self>,
        Loaded { inclusions, .. }: Loaded,
        within: Within,
        later: UpcomingSteps<'_>,
    ) -> Flow {
        // Prefetch looks on into the next ones only if they are for the same hosts.
        let are_alike = inclusions.windows(2).all(|pair| pair[0].1 == pair[1].1);
        let all_steps = inclusions.iter().flat_map(|(included, _)| &included.steps);
        let all_steps: Vec<_> = all_steps.cloned().collect();
        let mut following = &all_steps[..];
        for (included, hosts) in &inclusions {
            following = &following[included.steps.len()..];
            let later = match are_alike || following.is_empty() {
                true => UpcomingSteps { steps: following, outer: Some(&later) },
                false => UpcomingSteps::default(),
            };
            self.variables.add_roles(&included.roles);
            self.run_steps(&included.steps, hosts, within, later).await?;
        }
        Ok(())
    }

    fn load(&self, site: &Site, inclusion: &Inclusion) -> Flow<Included> {
        let (project, task) = (&self.runner().project, &site.task);
        match (&task.action, &inclusion.target) {
            (Action::IncludeTasks(request), IncludeTarget::File(name)) => {
                let path =
                    project.find_included(task, name).map_err(|e| e.at(&request.file.span))?;
                project.include_tasks(task, request, &path, &inclusion.item)
            }
            (Action::IncludeRole(request), IncludeTarget::Role(options)) => {
                project.include_role(task, request, options, &inclusion.item)
            }
            _ => Err(Diagnostic::invalid("the task includes nothing").into()),
        }
    }

    /// Counts and announces an inclusion, and makes its handlers known.
    fn admit(
        &self,
        site: &Site,
        mut included: Included,
        inclusion: &Inclusion,
        hosts: &[HostName],
    ) -> Included {
        self.handlers.lock().add(std::mem::take(&mut included.handlers));
        for host in hosts {
            self.runner().recap.lock().of(host).ok += 1;
        }
        self.runner().notify(Event::Included {
            task: &site.info,
            what: &secrets::mask(&included.name),
            hosts,
            label: inclusion.label.as_deref(),
        });
        included
    }

    fn fail_inclusion(
        &self,
        site: &Site,
        errors: &[Diagnostic],
        hosts: &[HostName],
        within: Within,
    ) {
        let Some(error) = errors.first() else { return };
        for host in self.among(hosts, Standing::Active) {
            // Ansible counts it as failed even where a rescue follows.
            self.conclude(site, &host, &TaskResult::from(error.clone()), within);
        }
    }
}

/// Joins equal requests of different hosts, keeping each host's own order.
fn grouped(requests: Vec<(HostName, Vec<Inclusion>)>) -> Vec<(Inclusion, Vec<HostName>)> {
    let mut groups: Vec<(Inclusion, Vec<HostName>)> = Vec::new();
    for (host, inclusions) in requests {
        let mut next = 0;
        for inclusion in inclusions {
            let same = groups[next..].iter().position(|(other, _)| *other == inclusion);
            next = same.map_or(groups.len(), |offset| next + offset);
            if same.is_none() {
                groups.push((inclusion, Vec::new()));
            }
            groups[next].1.push(host.clone());
            next += 1;
        }
    }
    groups
}
