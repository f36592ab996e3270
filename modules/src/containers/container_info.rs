use super::description;
use super::engine::{ApiConnection, Object};
use crate::prelude::*;

/// Describes a Docker container, as `docker inspect` does.
#[derive(Params)]
#[module(name = "community.docker.docker_container_info", group = "community.docker.docker")]
#[module(returns("container", "exists"))]
#[module(only_reads)]
#[module(domain = &domains::CONTAINERS)]
#[module(prefetchable, has_source)]
pub struct ContainerInfo {
    /// The container's name, or its long or short id.
    name: String,
    #[param(flatten)]
    connection: ApiConnection,
}

impl Module for ContainerInfo {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let docker = self.connection.open(task).await?;
        let found = docker.find(&task.host, Object::Container(self.name)).await?;
        let values = map! { "exists" => found.is_some(), "container" => found };
        Ok(description(task, &["container", "member"], values))
    }
}
