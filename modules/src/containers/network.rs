use std::net::IpAddr;

use super::Presence;
use super::engine::{ApiConnection, Docker, Json, Object, Request, json};
use crate::prelude::*;
use converge_contract::Subject;

/// Creates or removes a Docker network, and says which containers are in it.
///
/// A network whose settings differ is removed and made anew. Its containers then join it again,
/// with their aliases, and with those of their fixed addresses that lie in one of its subnets.
#[derive(Params)]
#[module(name = "community.docker.docker_network", group = "community.docker.docker")]
#[module(returns("network"))]
#[module(domain = &domains::CONTAINERS)]
#[module(prefetchable, has_source)]
pub struct Network {
    /// The network's name.
    #[param(alias = "network_name")]
    name: String,
    /// Whether it should exist. Containers leave a network that goes.
    #[param(default = "present")]
    state: Presence,
    /// The containers in it. Others leave, unless this is empty.
    #[param(alias = "containers")]
    connected: Vec<String>,
    /// Let the containers that `connected` does not name stay.
    #[param(alias = "incremental")]
    appends: bool,
    /// Make it anew even if nothing differs.
    force: bool,
    /// Its driver.
    #[param(default = "bridge")]
    driver: String,
    /// The driver's options.
    driver_options: Map,
    /// The driver that hands out addresses.
    ipam_driver: Option<String>,
    /// That driver's options.
    ipam_driver_options: Option<Map>,
    /// Its ranges of addresses.
    ipam_config: Vec<Range>,
    /// Whether it has IPv4. Needs Docker 28.
    enable_ipv4: Option<bool>,
    /// Whether it has IPv6.
    enable_ipv6: Option<bool>,
    /// Give it no way out.
    internal: Option<bool>,
    /// Its labels.
    labels: Map,
    /// How far it reaches.
    scope: Option<Scope>,
    /// Let plain containers join a swarm's network.
    attachable: Option<bool>,
    /// Make it a swarm's routing mesh.
    ingress: Option<bool>,
    /// It only holds settings for other networks.
    config_only: Option<bool>,
    /// Such a network, to take the settings from.
    config_from: Option<String>,
    #[param(flatten)]
    connection: ApiConnection,
}

#[derive(Choice, Clone, Copy)]
enum Scope {
    Local,
    Global,
    Swarm,
}

#[derive(Params)]
struct Range {
    /// The subnet, such as `10.1.0.0/24`.
    subnet: Option<String>,
    /// The part of it from which containers get their addresses.
    iprange: Option<String>,
    /// The gateway's address.
    gateway: Option<String>,
    /// Addresses that are taken, by name.
    aux_addresses: Option<Map>,
}

impl Module for Network {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (wanted, docker) = (self.settings()?, self.connection.open(task).await?);
        let found = docker.find(&task.host, Object::Network(self.name.clone())).await?;
        let members = found.as_ref().map(|found| found.entries("Containers")).unwrap_or_default();
        let differs = |found: &Value| {
            wanted.iter().any(|(path, value)| !holds(found, &path.to_string(), value))
        };
        let stays = found
            .as_ref()
            .is_some_and(|found| self.state == Presence::Present && !self.force && !differs(found));

        let mut plan = Plan::new(Outcome::default());
        let is_named = |name: &str, id: &Value, member: &Value| {
            member.text("Name") == name || (name.len() >= 12 && id.to_string().starts_with(name))
        };
        let keeps_others = self.appends || self.connected.is_empty();
        for (id, member) in &members {
            if !stays
                || !(keeps_others || self.connected.iter().any(|name| is_named(name, id, member)))
            {
                self.plan_leaving(&docker, &mut plan, member.text("Name"));
            }
        }
        if !stays {
            self.plan_network(&docker, &mut plan, found.as_ref(), wanted);
        }
        if self.state == Presence::Absent {
            return Ok(plan);
        }
        let former = members
            .values()
            .map(|member| member.text("Name"))
            .filter(|_| self.connected.is_empty());
        for name in self.connected.iter().map(String::as_str).chain(former) {
            let member = members.iter().find(|(id, member)| is_named(name, id, member));
            let endpoint = match member {
                Some(_) if stays => continue,
                Some((id, _)) => self.endpoint_of(task, &docker, &id.to_string()).await?,
                None => Map::new(),
            };
            self.plan_joining(&docker, &mut plan, name, endpoint);
        }
        plan.predicted.values.set("network", found);
        docker.plan_description(&mut plan, "network", Object::Network(self.name));
        Ok(plan)
    }
}

impl Network {
    /// What was asked for, by its path in the engine's description of a network.
    fn settings(&self) -> Result<Map> {
        let filled = |map: Map| Some(map).filter(|map| !map.is_empty());
        let ranges: Vec<_> = self.ipam_config.iter().map(Range::settings).collect::<Result<_>>()?;
        let mut settings = map! {
            "Driver" => if self.config_only == Some(true) { "null" } else { &self.driver },
            "Options" => filled(json::spell_all(&self.driver_options)),
            "Labels" => filled(json::labels(&self.labels)?),
            "IPAM.Driver" => self.ipam_driver.as_ref(),
            "IPAM.Options" => self.ipam_driver_options.as_ref().map(json::spell_all),
            "IPAM.Config" => Some(ranges).filter(|ranges| !ranges.is_empty()),
            "EnableIPv4" => self.enable_ipv4,
            "EnableIPv6" => self.enable_ipv6,
            "Internal" => self.internal,
            "Scope" => self.scope.map(|scope| scope.to_string()),
            "Attachable" => self.attachable,
            "Ingress" => self.ingress,
            "ConfigOnly" => self.config_only,
            "ConfigFrom.Network" => self.config_from.as_ref(),
        };
        settings.retain(|_, value| !value.is_null());
        Ok(settings)
    }

    /// Removes the network that was found, and makes the one that is wanted.
    fn plan_network(&self, docker: &Docker, plan: &mut Plan, found: Option<&Value>, wanted: Map) {
        let name = &self.name;
        let effect =
            |before, after| [Effect::state(Subject::Other("network"), name, before, after)];
        if let Some(found) = found {
            let before =
                wanted.keys().map(|path| (path.clone(), found.at(&path.to_string()).clone()));
            let request = Request::delete(format!("/networks/{}", found.text("Id")));
            docker.plan_call(
                plan,
                effect(Some(before.collect()), None),
                request,
                format!("remove the network {name}"),
            );
        }
        if self.state == Presence::Present {
            let mut body = json::given(wanted.clone());
            body.extend(map! { "Name" => name, "CheckDuplicate" => true });
            let request = Request::post("/networks/create").body(body);
            docker.plan_call(
                plan,
                effect(None, Some(wanted)),
                request,
                format!("create the network {name}"),
            );
        }
    }

    /// A member's aliases and links, and those of its fixed addresses that the new network has room for.
    async fn endpoint_of(&self, task: &Task, docker: &Docker, id: &str) -> Result<Map> {
        let container = docker.find(&task.host, Object::Container(id.into())).await?;
        let endpoints = container.unwrap_or_default().entries("NetworkSettings.Networks");
        let old = endpoints.get(&*self.name).cloned().unwrap_or_default();
        let mut kept = Map::new();
        for path in ["Aliases", "Links", "DriverOpts"] {
            kept.set(path, old.at(path).clone());
        }
        for path in ["IPAMConfig.IPv4Address", "IPAMConfig.IPv6Address"] {
            if self.ipam_config.iter().any(|range| range.contains(old.text(path))) {
                kept.set(path, old.text(path));
            }
        }
        Ok(json::given(kept))
    }

    fn plan_joining(&self, docker: &Docker, plan: &mut Plan, container: &str, endpoint: Map) {
        let name = format!("{container} of the network {}", self.name);
        let effect = Effect::state(Subject::Other("member"), &name, None, Some(Map::new()));
        let request = Request::post(format!("/networks/{}/connect", self.name));
        let body = map! { "Container" => container, "EndpointConfig" => endpoint };
        docker.plan_call(plan, [effect], request.body(body), format!("connect the member {name}"));
    }

    fn plan_leaving(&self, docker: &Docker, plan: &mut Plan, container: &str) {
        let name = format!("{container} of the network {}", self.name);
        let effect = Effect::state(Subject::Other("member"), &name, Some(Map::new()), None);
        let request = Request::post(format!("/networks/{}/disconnect", self.name));
        let body = map! { "Container" => container, "Force" => true };
        docker.plan_call(
            plan,
            [effect],
            request.body(body),
            format!("disconnect the member {name}"),
        );
    }
}

/// Whether the network has the setting. It may have more options, labels and ranges.
fn holds(network: &Value, path: &str, wanted: &Value) -> bool {
    let covers = |found: &Value, wanted: &Value| {
        wanted
            .as_map()
            .is_some_and(|wanted| json::is_subset(wanted, found.as_map().unwrap_or(&Map::new())))
    };
    let found = network.at(path);
    match path {
        "Options" | "Labels" => covers(found, wanted),
        "IPAM.Options" => Value::from(network.entries(path)) == *wanted,
        "IPAM.Config" => wanted
            .one_or_many()
            .iter()
            .all(|range| found.one_or_many().iter().any(|own| covers(own, range))),
        "EnableIPv4" if found.is_null() => wanted.is_truthy(),
        _ => found == wanted,
    }
}

impl Range {
    fn contains(&self, address: &str) -> bool {
        let (first, bits) =
            self.subnet.as_deref().and_then(|text| text.split_once('/')).unwrap_or_default();
        let common = match (first.parse(), address.parse()) {
            (Ok(IpAddr::V4(one)), Ok(IpAddr::V4(other))) => {
                (one.to_bits() ^ other.to_bits()).leading_zeros()
            }
            (Ok(IpAddr::V6(one)), Ok(IpAddr::V6(other))) => {
                (one.to_bits() ^ other.to_bits()).leading_zeros()
            }
            _ => return false,
        };
        bits.parse().is_ok_and(|bits: u32| common >= bits)
    }

    fn settings(&self) -> Result<Map> {
        let is_subnet = |text: &&String| {
            let (address, bits) = text.split_once('/').unwrap_or_default();
            let most =
                address.parse().map(|address: IpAddr| if address.is_ipv4() { 32 } else { 128 });
            most.is_ok_and(|most| bits.parse().is_ok_and(|bits: u8| bits <= most))
        };
        if let Some(text) = self.subnet.iter().chain(&self.iprange).find(|text| !is_subnet(text)) {
            return Err(Failure::new(format!(
                "`{text}` is not a subnet; write one such as `10.1.0.0/24`"
            )));
        }
        Ok(json::given(map! {
            "Subnet" => self.subnet.as_ref(),
            "IPRange" => self.iprange.as_ref(),
            "Gateway" => self.gateway.as_ref(),
            "AuxiliaryAddresses" => self.aux_addresses.clone().filter(|taken| !taken.is_empty()),
        }))
    }
}
