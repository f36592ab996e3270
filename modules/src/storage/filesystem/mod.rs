mod kind;

use converge_host::read::{Attempt, Probe, StatOf};
use converge_host::{Command, HostError, Output};

use self::kind::Kind;
use super::option_words;
use super::signatures::{Signatures, SignaturesOf};
use crate::accounts::sbin;
use crate::files::{Presence, as_operand};
use crate::prelude::*;
use converge_contract::Subject;

/// Makes a file system on a device or in an image file, grows it or wipes it.
#[derive(Params)]
#[module(name = "community.general.filesystem", returns("msg"))]
#[module(prefetchable, has_source)]
#[params(exclusive("resizefs", "uuid"))]
#[module(domain = &domains::STORAGE)]
pub struct Filesystem {
    /// The device or image file.
    #[param(alias = "device")]
    dev: HostPath,
    /// The type to make.
    #[param(alias = "type")]
    fstype: Option<Kind>,
    /// With `absent`, the signatures of whatever the device holds are wiped.
    #[param(default = "present")]
    state: Presence,
    /// Make it afresh on every run, over whatever is there, a partition table too.
    force: bool,
    /// More options for the program that makes it.
    #[param(default = "")]
    opts: String,
    /// Grow it to fill the device. XFS and Btrfs must be mounted; bcachefs and UFS cannot be grown.
    resizefs: bool,
    /// Give it this UUID, on every run. An LVM physical volume that exists gets a random one.
    uuid: Option<String>,
    /// The lock table of a new GFS2, as `CLUSTER:NAME`.
    label: Option<String>,
}

impl Module for Filesystem {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        self.uuid.take_if(|uuid| uuid.is_empty());
        let kind = self.fstype.filter(|_| self.state == Presence::Present);
        if self.state == Presence::Present && kind.is_none() {
            return Err(Failure::new(
                "state is present but all of the following are missing: fstype",
            ));
        }
        let identify = Attempt(SignaturesOf(self.device()));
        let grower = kind.filter(|_| self.resizefs).and_then(Kind::grown_as);
        let measure = grower.as_ref().map(|kind| Probe(self.grow_script("measure", kind)));
        let (stat, identity, sizes) =
            task.host.read((StatOf::target(&*self.dev), identify, measure)).await?;
        if stat.is_none() {
            let message = format!("Device {} not found.", self.dev);
            return match kind {
                Some(_) => Err(Failure::new(message)),
                None => Ok(Outcome::default().with("msg", message).into()),
            };
        }
        let identity = identity?;
        let found = identity.tag("TYPE");

        let mut plan = Plan::new(Outcome::default());
        match (kind, found) {
            (None, None) => {}
            (None, Some(found)) => {
                let effect = self.effect(Some(map! { "type" => found }), None);
                self.run(&mut plan, effect, sbin("wipefs").arg("--all"));
            }
            (Some(kind), Some(found)) if kind.signature() == found => {
                self.revise(task, &mut plan, kind, &identity, grower.zip(sizes))?;
            }
            (Some(kind), _) => self.make(task, &mut plan, kind, &identity)?,
        }
        Ok(plan)
    }
}

impl Filesystem {
    /// The path in a form that no program takes for an option or a tag.
    fn device(&self) -> String {
        as_operand(&self.dev)
    }

    fn effect(&self, before: Option<Map>, after: Option<Map>) -> Effect {
        Effect::state(Subject::Other("file system"), &*self.dev, before, after)
    }

    fn run(&self, plan: &mut Plan, effect: Effect, command: Command) {
        plan.run([effect], command.arg(self.device()).untranslated());
    }

    fn grow_script(&self, verb: &str, kind: &str) -> Command {
        Command::script(include_str!("grow.sh")).args([verb, kind, &self.device()]).untranslated()
    }

    /// For a device that has the type already. Growing it or setting its UUID outranks `force`.
    fn revise(
        &self,
        task: &Task,
        plan: &mut Plan,
        kind: Kind,
        identity: &Signatures,
        measured: Option<(String, Output)>,
    ) -> Result<()> {
        if self.resizefs {
            let unable = format!("module does not support resizing {kind} filesystem yet.");
            let (grower, sizes) = measured.ok_or_else(|| Failure::new(unable))?;
            self.grow(plan, kind, &grower, &sizes)?;
        } else if let Some(uuid) = &self.uuid {
            let state = |uuid: &str| Some(map! { "uuid" => uuid });
            let effect = self.effect(state(identity.tag("UUID").unwrap_or_default()), state(uuid));
            self.run(plan, effect, kind.uuid_changer(uuid)?);
        } else if self.force {
            self.make(task, plan, kind, identity)?;
        }
        Ok(())
    }

    fn make(&self, task: &Task, plan: &mut Plan, kind: Kind, identity: &Signatures) -> Result<()> {
        let lost = identity.content();
        if let Some(lost) = lost.as_ref().filter(|_| !self.force) {
            let message =
                format!("'{}' is already used as {lost}, use force=true to overwrite", self.dev);
            return Err(Failure::new(message).with("rc", 0).with("err", ""));
        }
        let given = option_words("opts", &self.opts)?;
        let uuid = self.uuid.as_ref().map(|uuid| kind.uuid_options(uuid, &given)).transpose()?;
        if self.label.is_some() && kind != Kind::Gfs2 {
            task.warn("`label` is only for gfs2; give other types theirs in `opts`");
        }
        let has_table = given.iter().any(|word| word.starts_with("-t"));
        let label = self.label.as_ref().filter(|_| kind == Kind::Gfs2 && !has_table);
        let command = kind.maker().args(given).args(uuid.unwrap_or_default()).option("-t", label);

        let before = lost.map(|lost| map! { "type" => lost, "data" => "kept" });
        let after = map! { "type" => kind.to_string(), "data" => "none" };
        self.run(plan, self.effect(before, Some(after)), command);
        Ok(())
    }

    fn grow(&self, plan: &mut Plan, kind: Kind, grower: &str, sizes: &Output) -> Result<()> {
        let dev = &self.dev;
        let text = sizes.require(format_args!("measure the file system on {dev}"))?.stdout_text();
        let numbers: Vec<u64> = text.split_whitespace().map_while(|n| n.parse().ok()).collect();
        let [whole, size, step] = numbers[..] else { return Err(HostError::garbled(dev).into()) };
        if whole.saturating_sub(size) < step.max(1) {
            plan.predicted
                .values
                .set("msg", format!("{kind} filesystem is using the whole device {dev}"));
            return Ok(());
        }
        plan.predicted.values.set("msg", format!("Resizing filesystem {kind} on device {dev}"));
        let effect = self.effect(Some(map! { "bytes" => size }), Some(map! { "bytes" => whole }));
        plan.run([effect], self.grow_script("grow", grower));
        Ok(())
    }
}
