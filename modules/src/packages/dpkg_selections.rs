use converge_host::Command;

use super::debian::DpkgPackages;
use crate::prelude::*;
use converge_contract::Subject;

/// Sets what dpkg is to do with a package, such as holding it. It installs and removes nothing.
#[derive(Params)]
#[module(name = "ansible.builtin.dpkg_selections", returns("after", "before"))]
#[module(prefetchable)]
#[module(domain = &domains::PACKAGES)]
pub struct DpkgSelections {
    /// The package.
    name: String,
    /// `hold` keeps it at its version, and `install` lets it be upgraded again.
    selection: Selection,
}

#[derive(Choice, Clone, Copy)]
enum Selection {
    Install,
    Hold,
    Deinstall,
    Purge,
}

impl Module for DpkgSelections {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (name, after) = (&self.name, self.selection.to_string());
        let packages = DpkgPackages::named(std::slice::from_ref(name));
        let database = task.host.read(packages.for_dpkg_itself(&task.host).await?).await?;
        let mut known = database.packages.iter().filter(|package| package.selection != "unknown");
        let Some(package) =
            known.find(|package| database.name_of(package) == database.canonical(name))
        else {
            return Err(Failure::new(format!(
                "Failed to find package '{name}' to perform selection '{after}'."
            )));
        };
        let mut plan =
            Plan::new(Outcome::new(map! { "after" => &after, "before" => &package.selection }));
        if package.selection != after {
            let state = |selection: &str| Some(map! { "selection" => selection });
            let effect =
                Effect::state(Subject::Package, name, state(&package.selection), state(&after));
            let line = format!("{name} {after}\n");
            plan.run([effect], Command::new(["dpkg", "--set-selections"]).stdin(line));
        }
        Ok(plan)
    }
}
