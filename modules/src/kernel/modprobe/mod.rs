mod boot_files;

use converge_host::Command;
use converge_host::read::{Probe, ProbeQuery};
use converge_host::{Output, Reader};
use converge_lang::shell;

use self::boot_files::BootFiles;
use super::check_module_name;
use crate::accounts::sbin;
use crate::files::Presence;
use crate::prelude::*;
use converge_contract::Subject;

/// NAME: succeeds if the module is loaded or built in. The kernel takes `-` and `_` as the same.
const IS_LOADED: &str = r#"
modules=$(cat /proc/modules) || exit 2
builtin=/lib/modules/$(uname -r)/modules.builtin
{
    printf '%s\n' "$modules" | cut -d ' ' -f 1
    [ ! -f "$builtin" ] || sed 's|.*/||; s|\.ko$||; y/-/_/' "$builtin"
} | grep -qxF -- "$1""#;

/// Loads or unloads a kernel module, now and at boot.
#[derive(Params)]
#[module(name = "community.general.modprobe", returns("name", "params", "state"))]
#[module(domain = &domains::KERNEL)]
#[module(prefetchable)]
pub struct Modprobe {
    /// The module's name.
    name: String,
    /// Whether it should be loaded now.
    #[param(default = "present")]
    state: Presence,
    /// Its parameters, such as `numdummies=2`. A module that is loaded keeps those that it has.
    #[param(default = "")]
    params: String,
    /// Whether `/etc/modules-load.d` should name it, and `/etc/modprobe.d` hold its parameters.
    /// `disabled` leaves both alone.
    #[param(default = "disabled")]
    persistent: Persistence,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Persistence {
    Disabled,
    Absent,
    Present,
}

impl Module for Modprobe {
    async fn plan(self, task: &Task) -> Result<Plan> {
        check_module_name(&self.name)?;
        let files = (self.persistent != Persistence::Disabled).then_some(boot_files::Listing);
        let (is_loaded, files) = task.host.read((IsLoaded(self.name.clone()), files)).await?;
        let mut plan = Plan::new(Outcome::new(map! {
            "name" => &self.name,
            "params" => &self.params,
            "state" => self.state.to_string(),
        }));
        if is_loaded != (self.state == Presence::Present) {
            self.plan_switch(task, &mut plan).await?;
        }
        if let Some(files) = files {
            let edits = self.boot_edits(files);
            edits.plan(task, &mut plan).await?;
        }
        Ok(plan)
    }
}

impl Modprobe {
    fn boot_edits(&self, mut files: BootFiles) -> BootFiles {
        match self.persistent {
            Persistence::Present => files.add(&self.name, &self.params),
            _ => files.remove(&self.name),
        }
        files
    }

    async fn plan_switch(&self, task: &Task, plan: &mut Plan) -> Result<()> {
        let loads = self.state == Presence::Present;
        let params = shell::split(if loads { &self.params } else { "" })
            .map_err(|problem| Failure::new(format!("cannot read `params`: {problem}")))?;
        let modprobe = |is_dry_run| {
            let command = sbin("modprobe").flag("-r", !loads).flag("-n", is_dry_run);
            command.args(["--", &self.name]).args(&params).untranslated()
        };
        require(&task.host.read(Probe(modprobe(true))).await?, &plan.predicted)?;
        let command = modprobe(false);
        let loaded = Some(map! { "params" => &self.params });
        let (before, after) = if loads { (None, loaded) } else { (Some(Map::new()), None) };
        let effect = Effect::state(Subject::Other("kernel module"), &self.name, before, after);
        let (name, task) = (self.name.clone(), task.clone());
        plan.predicted.changed = true;
        let judge = |output: &Ran, outcome| require(output, &outcome).map(|()| outcome);
        plan.add([effect], Run::new(command, judge));
        plan.report(move |host, outcome| async move {
            Ok(outcome.changed(!loads || took_effect(&host, &task, &name).await?))
        });
        Ok(())
    }
}

fn require(output: &Output, outcome: &Outcome) -> Result<()> {
    if output.succeeded() {
        return Ok(());
    }
    let failure = Failure::new(output.stderr_text()).with_output(output);
    Err(failure.with_outcome(outcome.clone().changed(false)))
}

async fn took_effect(host: &Reader, task: &Task, name: &str) -> Result<bool> {
    let is_loaded = host.read(IsLoaded(name.into())).await?;
    if !is_loaded {
        task.warn(format!("`modprobe {name}` succeeded, but no module of that name is loaded"));
    }
    Ok(is_loaded)
}

struct IsLoaded(String);

impl ProbeQuery for IsLoaded {
    type Answer = bool;

    fn command(&self) -> Command {
        Command::script(IS_LOADED).arg(self.0.replace('-', "_"))
    }

    fn parse(&self, output: &Output) -> converge_host::Result<bool> {
        Ok(output.status != 1 && output.require("list the kernel's modules")?.succeeded())
    }
}
