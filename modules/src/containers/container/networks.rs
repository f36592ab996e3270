//! The networks that a container is in. They change without a new container.

use super::compare::{Rule, Shape};
use crate::containers::engine::{Json, Request, json};
use crate::prelude::*;
use converge_contract::Subject;

#[derive(Params, Clone)]
pub struct Endpoint {
    /// The network.
    pub name: String,
    /// The container's IPv4 address in it.
    ipv4_address: Option<String>,
    /// Its IPv6 address.
    ipv6_address: Option<String>,
    /// More names for it.
    aliases: Vec<String>,
    /// Containers to link to, as `name[:alias]`.
    links: Vec<String>,
    /// Its MAC address. Needs Docker 25.
    mac_address: Option<String>,
    /// Options for the network's driver.
    driver_opts: Map,
    /// The network with the highest gives the default route. Needs Docker 28.
    gw_priority: Option<i64>,
}

impl Endpoint {
    /// What was asked for, by its path in the engine's description of an endpoint.
    fn asked(&self) -> Map {
        let mut asked = map! {
            "IPAMConfig.IPv4Address" => self.ipv4_address.as_ref(),
            "IPAMConfig.IPv6Address" => self.ipv6_address.as_ref(),
            "Aliases" => self.aliases.clone(),
            "Links" => super::forms::links(self.links.clone()).ok(),
            "MacAddress" => self.mac_address.as_ref().map(|address| address.replace('-', ":")),
            "DriverOpts" => json::spell_all(&self.driver_opts),
            "GwPriority" => self.gw_priority,
        };
        asked.retain(|path, value| {
            value.is_truthy() || (path.as_str() == Some("GwPriority") && !value.is_null())
        });
        asked
    }

    pub fn settings(&self) -> Map {
        json::given(self.asked())
    }

    fn is_met_by(&self, found: &Value) -> bool {
        self.asked().iter().all(|(path, wanted)| {
            let own = found.at(&path.to_string());
            match wanted {
                Value::List(_) => Rule::AllowMore.accepts(Shape::Set, wanted, own),
                _ => wanted == own || !(wanted.is_truthy() || own.is_truthy()),
            }
        })
    }
}

/// Joining, leaving or joining a network afresh.
pub struct Move {
    network: String,
    before: Option<Map>,
    after: Option<Endpoint>,
}

/// With `Rule::Strict` the container also leaves the networks that are not wanted.
pub fn moves(wanted: &[Endpoint], container: &Value, rule: Rule) -> Vec<Move> {
    let current = container.entries("NetworkSettings.Networks");
    let is_called = |name: &Value, own: &Value, endpoint: &Endpoint| {
        name.as_str() == Some(&endpoint.name)
            || (endpoint.name.len() >= 12 && own.text("NetworkID").starts_with(&endpoint.name))
    };
    let mut moves = Vec::new();
    for endpoint in wanted.iter().filter(|_| rule != Rule::Ignore) {
        let found =
            current.iter().find(|(name, own)| is_called(name, own, endpoint)).map(|(_, own)| own);
        if !found.is_some_and(|found| endpoint.is_met_by(found)) {
            let shown = |found: &Value| {
                endpoint
                    .asked()
                    .keys()
                    .map(|path| (path.clone(), found.at(&path.to_string()).clone()))
                    .collect()
            };
            moves.push(Move {
                network: endpoint.name.clone(),
                before: found.map(shown),
                after: Some(endpoint.clone()),
            });
        }
    }
    for (name, own) in current.iter().filter(|_| rule == Rule::Strict) {
        if !wanted.iter().any(|endpoint| is_called(name, own, endpoint)) {
            moves.push(Move { network: name.to_string(), before: Some(Map::new()), after: None });
        }
    }
    moves
}

impl Move {
    pub fn effect(&self, container: &str) -> Effect {
        let name = format!("{container} of the network {}", self.network);
        Effect::state(
            Subject::Other("member"),
            name,
            self.before.clone(),
            self.after.as_ref().map(Endpoint::asked),
        )
    }

    /// Each with the words for what it does.
    pub fn requests(&self, id: &str) -> impl Iterator<Item = (Request, String)> {
        let network = &self.network;
        let request =
            |verb: &str, body| Request::post(format!("/networks/{network}/{verb}")).body(body);
        let leave = self.before.as_ref().map(|_| {
            (
                request("disconnect", map! { "Container" => id }),
                format!("leave the network {network}"),
            )
        });
        let join = self.after.as_ref().map(|endpoint| {
            let body = map! { "Container" => id, "EndpointConfig" => endpoint.settings() };
            (request("connect", body), format!("join the network {network}"))
        });
        leave.into_iter().chain(join)
    }
}
