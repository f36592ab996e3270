//! The mine, which is computed from the inventory's hosts when a template asks for it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Kind, Map, Result, Value};
use converge_project::HostName;
use parking_lot::Mutex;

use crate::config::BASE;
use crate::minion::{Identity, Minion};
use crate::render::Renderer;
use crate::tree::pillar;
use crate::{Target, data, functions, job};

const OPTIONS: [&str; 3] = ["mine_function", "allow_tgt", "allow_tgt_type"];

/// All the hosts that the controller knows, whether or not the run is for them.
pub struct Fleet {
    identities: BTreeMap<HostName, Identity>,
    /// Those that have been asked. One host asks at a time, and the next finds the answers here.
    peers: Mutex<HashMap<HostName, Arc<Peer>>>,
}

struct Peer {
    minion: Minion,
    /// Its `mine_functions`.
    offers: Map,
    answers: Mutex<Map>,
}

impl Fleet {
    pub fn new(identities: impl IntoIterator<Item = (HostName, Identity)>) -> Arc<Self> {
        Arc::new(Self { identities: identities.into_iter().collect(), peers: Mutex::default() })
    }

    /// The same hosts for another run, which asks them again.
    pub fn afresh(&self) -> Arc<Self> {
        Self::new(self.identities.clone())
    }

    pub(crate) fn identity(&self, host: &HostName) -> Identity {
        self.identities.get(host).cloned().unwrap_or_default()
    }

    /// What each host of the target offers to `asker` under this name.
    fn ask(&self, asker: &Minion, target: &Target, name: &str) -> Result<Map> {
        let mut known = self.peers.lock();
        let mut hosts = Vec::new();
        for host in self.identities.keys() {
            hosts.extend(target.may_match(host)?.then(|| host.clone()));
        }
        let new: Vec<_> = hosts.iter().filter(|host| !known.contains_key(*host)).cloned().collect();
        known.extend(new.iter().cloned().zip(self.meet(asker, &new)?));

        let mut peers = Vec::new();
        for peer in hosts.iter().filter_map(|host| known.get(host)) {
            if peer.minion.matches(&target.matcher, &target.expression)?
                && peer.offers_to(asker, name)?
            {
                peers.push(peer.clone());
            }
        }
        let name = name.to_owned();
        let answer = move |peer: Arc<Peer>| Ok((peer.minion.id.clone(), peer.answer(&name)?));
        Ok(asker.host.side_by_side(peers, answer)?.into_iter().collect())
    }

    fn meet(&self, asker: &Minion, hosts: &[HostName]) -> Result<Vec<Arc<Peer>>> {
        let strangers = asker.host.onlookers(hosts)?.into_iter();
        let strangers = strangers
            .map(|host| (self.identity(host.host()), Minion::new(asker.salt.clone(), host.into())));
        asker.host.side_by_side(strangers.collect(), |(identity, minion)| {
            let id = minion.id.clone();
            Peer::new(minion, &identity).map(Arc::new).map_err(|error| {
                blame(&id, error).hint("every host that the target may match must answer; a target by name asks no others")
            })
        })
    }
}

impl Peer {
    fn new(mut minion: Minion, identity: &Identity) -> Result<Self> {
        minion.load_grains(identity)?;
        let env = minion.salt.settings.text("pillarenv");
        minion.pillar = pillar::compile(&minion, env.as_deref(), &Map::new().into())?;
        let written = [
            minion.salt.settings.values.get("mine_functions"),
            minion.pillar.get("mine_functions"),
        ];
        let mut offers: Map = written.into_iter().flatten().flat_map(data::flattened).collect();
        offers.extend(identity.mine_functions.clone());
        Ok(Self { minion, offers, answers: Mutex::default() })
    }

    fn offers_to(&self, asker: &Minion, name: &str) -> Result<bool> {
        let Some(offer) = self.offers.get(name).map(data::flattened) else { return Ok(false) };
        let matcher = offer.get("allow_tgt_type").map_or("glob".into(), Value::to_string);
        offer
            .get("allow_tgt")
            .map_or(Ok(true), |allowed| asker.matches(&matcher, &data::texts(allowed).join(",")))
    }

    fn answer(&self, name: &str) -> Result<Value> {
        if let Some(answer) = self.answers.lock().get(name) {
            return Ok(answer.clone());
        }
        let mut arguments = data::arguments(self.offers.get(name).unwrap_or(&Value::Null));
        let [function, ..] = OPTIONS.map(|option| arguments.keywords.take(option));
        let function = function.map_or(name.to_owned(), |function| function.to_string());
        if functions::is_action(&function) {
            let message = format!("`{function}` changes a host, and cannot fill the mine");
            return Err(blame(&self.minion.id, Diagnostic::new(Kind::Unsupported, message)));
        }
        let answer = functions::call(&Renderer::new(&self.minion, BASE), &function, arguments);
        let answer = answer.map_err(|error| blame(&self.minion.id, error))?;
        self.answers.lock().set(name, answer.clone());
        Ok(answer)
    }
}

fn blame(peer: &str, error: Diagnostic) -> Diagnostic {
    functions::introduced(&format!("the mine needs `{peer}`"), &error)
}

/// `mine.get`.
pub(crate) fn get(renderer: &Renderer, mut arguments: Arguments) -> Result<Value> {
    let older_name = arguments.keyword("expr_form").or("glob").to_string();
    let [target, names, matcher, excludes_own] =
        arguments.bind(["tgt", "fun", "tgt_type", "exclude_minion"])?;
    let expression = data::texts(&target.required()?).join(",");
    let target = Target { matcher: matcher.text_or(&older_name)?.to_string(), expression };
    let (minion, written) = (&renderer.minion, names.required()?);

    let mut all = Map::new();
    for name in job::names(&written) {
        let mut answers = find(minion, &target, &name.to_string())?;
        answers.retain(|id, _| !excludes_own.flag(false) || id.as_str() != Some(&minion.id));
        if written == name {
            return Ok(answers.into());
        }
        all.extend((!answers.is_empty()).then(|| (name, answers.into())));
    }
    Ok(all.into())
}

fn find(minion: &Minion, target: &Target, name: &str) -> Result<Map> {
    let warn = |message: String, hint| {
        minion.salt.warnings().warn(Diagnostic::invalid(message).hint(hint))
    };
    if minion.salt.settings.is_local {
        warn(
            "`mine.get` finds nothing with `--local`, which knows no other host".into(),
            "run it from a controller",
        );
        return Ok(Map::new());
    }
    // A peer's pillar is made only to fill the mine, which is still empty then.
    let Some(fleet) = &minion.fleet else { return Ok(Map::new()) };
    let answers = fleet.ask(minion, target, name)?;
    if answers.is_empty() {
        let message =
            format!("no host that matches `{}` has `{name}` in the mine", target.expression);
        warn(message, "a host's pillar lists that under `mine_functions`");
    }
    Ok(answers)
}
