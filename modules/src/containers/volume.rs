use super::Presence;
use super::engine::{ApiConnection, Json, Object, Request, json};
use crate::prelude::*;
use converge_contract::Subject;

/// Creates or removes a Docker volume.
#[derive(Params)]
#[module(name = "community.docker.docker_volume", group = "community.docker.docker")]
#[module(returns("volume"))]
#[module(domain = &domains::CONTAINERS)]
#[module(prefetchable, has_source)]
pub struct Volume {
    /// The volume's name.
    #[param(alias = "name")]
    volume_name: String,
    /// Whether it should exist.
    #[param(default = "present")]
    state: Presence,
    /// Its driver.
    #[param(default = "local")]
    driver: String,
    /// The driver's options.
    driver_options: Map,
    /// Its labels.
    labels: Map,
    /// When to remove a volume that exists and make it anew. Its data is then lost.
    #[param(default = "never")]
    recreate: Recreate,
    #[param(flatten)]
    connection: ApiConnection,
}

#[derive(Choice)]
enum Recreate {
    Always,
    Never,
    #[choice("options-changed")]
    OptionsChanged,
}

impl Module for Volume {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (name, docker) = (&self.volume_name, self.connection.open(task).await?);
        let (options, labels) =
            (json::spell_all(&self.driver_options), json::labels(&self.labels)?);
        let found = docker.find(&task.host, Object::Volume(name.clone())).await?;
        let differs = |found: &Value| {
            found.text("Driver") != self.driver
                || !json::is_subset(&options, &found.entries("Options"))
                || !json::is_subset(&labels, &found.entries("Labels"))
        };
        let doomed = found.as_ref().filter(|found| match self.recreate {
            _ if self.state == Presence::Absent => true,
            Recreate::Always => true,
            Recreate::Never => false,
            Recreate::OptionsChanged => differs(found),
        });
        let effect = |before, after| [Effect::state(Subject::Other("volume"), name, before, after)];
        let mut plan = Plan::new(Outcome::default());
        if let Some(old) = doomed {
            let before = shown(old.text("Driver"), &old.entries("Options"), &old.entries("Labels"));
            let request = Request::delete(format!("/volumes/{name}"));
            docker.plan_call(
                &mut plan,
                effect(Some(before), None),
                request,
                format!("remove the volume {name}"),
            );
        }
        if self.state == Presence::Absent {
            return Ok(plan);
        }
        if found.is_none() || doomed.is_some() {
            let after = shown(&self.driver, &options, &labels);
            let mut body =
                map! { "Name" => name, "Driver" => &self.driver, "DriverOpts" => options };
            body.extend((!labels.is_empty()).then(|| ("Labels".into(), labels.into())));
            let request = Request::post("/volumes/create").body(body);
            docker.plan_call(
                &mut plan,
                effect(None, Some(after)),
                request,
                format!("create the volume {name}"),
            );
        }
        plan.predicted.values.set("volume", found);
        docker.plan_description(&mut plan, "volume", Object::Volume(name.clone()));
        Ok(plan)
    }
}

fn shown(driver: &str, options: &Map, labels: &Map) -> Map {
    map! { "driver" => driver, "driver_options" => options.clone(), "labels" => labels.clone() }
}
