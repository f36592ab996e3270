use super::description;
use super::engine::{ApiConnection, Object};
use crate::prelude::*;

/// Describes a Docker network, as `docker network inspect` does.
#[derive(Params)]
#[module(name = "community.docker.docker_network_info", group = "community.docker.docker")]
#[module(returns("exists", "network"))]
#[module(only_reads)]
#[module(domain = &domains::CONTAINERS)]
#[module(prefetchable, has_source)]
pub struct NetworkInfo {
    /// The network's name, or its long or short id.
    name: String,
    #[param(flatten)]
    connection: ApiConnection,
}

impl Module for NetworkInfo {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let docker = self.connection.open(task).await?;
        let found = docker.find(&task.host, Object::Network(self.name)).await?;
        let values = map! { "exists" => found.is_some(), "network" => found };
        Ok(description(task, &["network", "member", "container"], values))
    }
}
