//! What the Compose files say, as far as that decides how a project can be run dry.

use converge_host::Output;
use converge_lang::json;

use crate::containers::engine::Json;
use crate::prelude::*;

/// The output of `config --format json`.
pub struct Model(Value);

impl Model {
    /// `None` if Compose could not read the project.
    pub fn parse(output: &Output) -> Option<Self> {
        output.succeeded().then(|| json::parse(&output.stdout_text()).ok().map(Self))?
    }

    pub fn services(&self) -> impl Iterator<Item = (&str, &Value)> {
        let services = self.0.at("services").as_map().into_iter().flat_map(|all| all.iter());
        services.filter_map(|(name, service)| Some((name.as_str()?, service)))
    }

    /// Compose has no dry run for these: it really runs a provider, and pulls and configures a model.
    pub fn has_plugins(&self) -> bool {
        self.0.at("models").is_truthy()
            || self.services().any(|(_, service)| service.at("provider").is_truthy())
    }
}

/// Whether its `pull_policy` asks the registry even about an image that is there.
pub fn follows_tag(service: &Value) -> bool {
    let policy = service.text("pull_policy");
    ["always", "daily", "weekly", "refresh"].contains(&policy) || policy.starts_with("every_")
}

pub fn is_always_built(service: &Value) -> bool {
    service.text("pull_policy") == "build"
}
