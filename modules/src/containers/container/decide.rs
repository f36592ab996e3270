//! From what is there and what is wanted to the steps between them.

use super::compare::{Rule, Rules, Shape};
use super::drift::{Comparison, Drift};
use super::steps::{Act, Creation, is_healthy};
use super::wanted::Wanted;
use super::{Container, Defaults, ImageToCompare, LabelMismatch, NameMismatch, State, networks};
use crate::containers::engine::{Json, Platform};
use crate::prelude::*;
use converge_contract::Subject;

/// The first version of the API that puts a new container in several networks, each with a MAC address.
const FULL_ENDPOINTS: u32 = 44;

pub struct Situation<'a> {
    pub asked: &'a Container,
    pub wanted: Wanted,
    pub rules: Rules,
    pub container: Option<&'a Value>,
    /// The image that the task names, if it is there.
    pub image: Option<&'a Value>,
    /// The container's own image, where that matters.
    pub current_image: Option<&'a Value>,
    pub version: Option<&'a Value>,
    /// The N of the API's version 1.N that requests get.
    pub api_minor: Option<u32>,
}

#[derive(Default)]
pub struct Decision {
    pub effects: Vec<Effect>,
    pub steps: Vec<Act>,
}

impl Decision {
    pub fn removal(name: &str, container: &Value) -> Self {
        let is_running = container.at("State.Running").is_truthy();
        let before = map! { "image" => container.text("Config.Image"), "state" => container.text("State.Status") };
        Self {
            effects: vec![effect(name, Some(before), None)],
            steps: is_running.then_some(Act::Stop).into_iter().chain([Act::Remove]).collect(),
        }
    }
}

fn effect(name: &str, before: Option<Map>, after: Option<Map>) -> Effect {
    Effect::state(Subject::Other("container"), name, before, after)
}

/// Gives the container's MAC address to its main network. From API 1.52 on the engine takes no other.
fn move_mac_address(body: &mut Map, endpoints: &mut Map) {
    let Some(address) = body.take("MacAddress") else { return };
    let mode = body.get("HostConfig").map_or("", |host| host.text("NetworkMode"));
    if ["host", "none"].contains(&mode) || mode.starts_with("container:") {
        return;
    }
    let main = if mode.is_empty() { "default" } else { mode };
    let mut settings = endpoints.get(main).and_then(Value::as_map).cloned().unwrap_or_default();
    settings.entry("MacAddress".into()).or_insert(address);
    endpoints.set(main, settings);
}

impl Situation<'_> {
    pub fn decide(&self) -> Result<Decision> {
        let mut decision = Decision::default();
        let kept = self.decide_container(&mut decision)?;
        self.decide_networks(&mut decision, kept);
        self.decide_state(&mut decision, kept);
        Ok(decision)
    }

    /// Returns the container, if it stays.
    fn decide_container(&self, decision: &mut Decision) -> Result<Option<&Value>> {
        let name = &self.asked.name;
        let Some(container) = self.container else {
            decision.steps.push(Act::Create(self.creation()?));
            decision.effects.push(effect(
                name,
                None,
                Some(map! { "image" => self.asked.image.as_ref() }),
            ));
            return Ok(None);
        };
        let mut drift = self.drift(container)?;
        if self.asked.recreate || container.text("State.Status") == "removing" {
            drift.needs_new_container = true;
        }
        if drift.needs_new_container {
            drift.after.set("recreated", true);
            let new = self.creation()?;
            // A refusal that came later would cost the container that is being replaced.
            decision.steps.push(Act::Try(new.clone()));
            decision.steps.extend(Decision::removal(name, container).steps);
            decision.steps.push(Act::Create(new));
        } else if !drift.update.is_empty() {
            decision.steps.push(Act::Update(drift.update));
        }
        if !drift.after.is_empty() {
            decision.effects.push(effect(name, Some(drift.before), Some(drift.after)));
        }
        Ok(Some(container).filter(|_| !drift.needs_new_container))
    }

    fn drift(&self, container: &Value) -> Result<Drift> {
        let asked = self.asked;
        let inherited = match asked.image_comparison {
            ImageToCompare::DesiredImage if asked.image.is_some() => self.image,
            _ => self.current_image,
        };
        let (wanted, rules, image) =
            (&self.wanted, &self.rules, &inherited.cloned().unwrap_or_default());
        let inherits_labels = asked.image_label_mismatch == LabelMismatch::Ignore;
        let mut drift = Comparison { wanted, rules, container, image, inherits_labels }.drift()?;
        if let Some(name) =
            asked.image.as_ref().filter(|_| rules.of("image", Shape::One) == Rule::Strict)
        {
            if let Some(image) = self.image.filter(|image| image.at("Id") != container.at("Image"))
            {
                drift.replace("image id", container.text("Image"), image.text("Id"));
            }
            if asked.image_name_mismatch == NameMismatch::Recreate
                && container.text("Config.Image") != name
            {
                drift.replace("image", container.text("Config.Image"), name);
            }
        }
        if let Some(text) =
            asked.platform.as_ref().filter(|_| rules.of("platform", Shape::One) == Rule::Strict)
        {
            let wanted = Platform::wanted(text, self.version);
            if let Some(found) =
                self.current_image.map(Platform::of).filter(|found| *found != wanted)
            {
                drift.replace("platform", found.to_string(), wanted.to_string());
            }
        }
        Ok(drift)
    }

    fn creation(&self) -> Result<Creation> {
        let asked = self.asked;
        let image = asked.image.as_deref().or(self.container.map(|old| old.text("Image")));
        let problem = || {
            Failure::new(format!(
                "there is no container {}, and making one needs `image`",
                asked.name
            ))
        };
        let mut body = self.wanted.body();
        body.set("Image", image.ok_or_else(problem)?);
        let has_endpoints = self.api_minor >= Some(FULL_ENDPOINTS);
        let count = if has_endpoints { usize::MAX } else { 1 };
        let first =
            asked.networks.iter().flatten().take(count).filter(|_| asked.networks_cli_compatible);
        let mut endpoints =
            Map::from_iter(first.map(|endpoint| (&endpoint.name, endpoint.settings())));
        if has_endpoints {
            move_mac_address(&mut body, &mut endpoints);
        }
        if !endpoints.is_empty() {
            body.set("NetworkingConfig", map! { "EndpointsConfig" => endpoints });
        }
        // A container that was named by its id keeps its name.
        let name = self.container.map_or(&*asked.name, |old| old.text("Name")).into();
        Ok(Creation { name, platform: asked.platform.clone(), body })
    }

    fn decide_networks(&self, decision: &mut Decision, kept: Option<&Value>) {
        let rule = match self.rules.of("networks", Shape::Records) {
            Rule::Ignore if kept.is_none() => Rule::AllowMore,
            rule => rule,
        };
        let Some(wanted) = self.asked.networks.clone() else { return };
        let moves = networks::moves(&wanted, &kept.cloned().unwrap_or_default(), rule);
        decision.effects.extend(moves.iter().map(|one| one.effect(&self.asked.name)));
        if !moves.is_empty() || kept.is_none() {
            decision.steps.push(Act::Connect(wanted, rule));
        }
    }

    fn decide_state(&self, decision: &mut Decision, kept: Option<&Value>) {
        let asked = self.asked;
        let is = |path| kept.is_some_and(|container| container.at(path).is_truthy());
        let mut is_paused = is("State.Paused");
        let mut state = kept.map_or("created", |container| container.text("State.Status"));
        let mut go = |step, next| {
            let (before, after) = (map! { "state" => state }, map! { "state" => next });
            decision.effects.push(effect(&asked.name, Some(before), Some(after)));
            decision.steps.push(step);
            state = next;
        };
        match asked.state {
            State::Stopped if is("State.Running") => return go(Act::Stop, "exited"),
            State::Absent | State::Present | State::Stopped => return,
            // `detach` is kept as its opposite.
            _ if !is("State.Running") && self.wanted.flag("detach") == Some(true) => {
                return go(Act::Run, "exited");
            }
            _ if !is("State.Running") => go(Act::Start, "running"),
            _ if asked.restart => {
                go(Act::Restart, "restarted");
                is_paused = false;
            }
            _ => {}
        }
        let by_default =
            (asked.container_default_behavior == Defaults::Compatibility).then_some(false);
        if let Some(pauses) = asked.paused.or(by_default).filter(|pauses| *pauses != is_paused) {
            go(Act::Pause(pauses), if pauses { "paused" } else { "running" });
        }
        if asked.state == State::Healthy
            && !(decision.steps.is_empty() && kept.is_some_and(is_healthy))
        {
            decision.steps.push(Act::AwaitHealth);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_main_network_gets_the_mac_address() {
        for (mode, main) in [("", Some("default")), ("own", Some("own")), ("host", None)] {
            let mut body =
                map! { "MacAddress" => "02", "HostConfig" => map! { "NetworkMode" => mode } };
            let mut endpoints = Map::new();
            move_mac_address(&mut body, &mut endpoints);
            let expected = Map::from_iter(main.map(|name| (name, map! { "MacAddress" => "02" })));
            assert!(!body.contains_key("MacAddress") && endpoints == expected, "{mode}");
        }
    }
}
