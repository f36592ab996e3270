use converge_host::read::{Access, Program};

use crate::prelude::*;
use converge_contract::registry;

/// The managers that are looked for, best first, and their programs.
const MANAGERS: [(&str, &str); 7] = [
    ("dnf5", "dnf5"),
    ("dnf", "dnf"),
    ("yum", "yum"),
    ("zypper", "zypper"),
    ("apk", "apk"),
    ("pacman", "pacman"),
    ("apt", "apt-get"),
];

/// Installs, upgrades or removes packages with whichever manager the host has.
#[derive(Params)]
#[module(name = "ansible.builtin.package")]
#[module(prefetchable)]
#[module(domain = &domains::PACKAGES, passes_on)]
pub struct Package {
    /// The module to use, such as `apt`. `auto` takes the variable `ansible_package_use`, then the
    /// fact `pkg_mgr`, and then looks at the host.
    #[param(default = "auto")]
    r#use: String,
    /// `name`, `state` and any other parameter of that module.
    #[param(rest)]
    parameters: Map,
}

impl Module for Package {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let manager = if self.r#use == "auto" { manager(task).await? } else { self.r#use };
        let module = registry::find(&manager).filter(|module| module.short_name() != "package");
        let unknown = || {
            let message =
                format!("Could not find a matching action for the \"{manager}\" package manager.");
            Failure::new(message)
        };
        module.ok_or_else(unknown)?.plan_with(&self.parameters, task).await
    }
}

async fn manager(task: &Task) -> Result<String> {
    let chosen = task.templar.variable("ansible_package_use")?.filter(Value::is_truthy);
    if let Some(name) = chosen.map(|name| name.to_string()).or(task.fact("pkg_mgr")?) {
        return Ok(name);
    }
    let programs = Vec::from(MANAGERS.map(|(_, program)| Program(program.into())));
    let (debian, paths) = task.host.read((Access("/etc/debian_version".into()), programs)).await?;
    // Debian packages the other managers too, as tools for building images.
    let mut found = MANAGERS.iter().zip(paths).filter_map(|((name, _), path)| path.map(|_| *name));
    let manager = found.find(|name| *name == "apt" || !debian.readable).map(String::from);
    manager.ok_or_else(|| {
        Failure::new("Could not detect a package manager. Try using the \"use\" option.")
    })
}
