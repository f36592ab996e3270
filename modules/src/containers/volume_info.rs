use super::description;
use super::engine::{ApiConnection, Object};
use crate::prelude::*;

/// Describes a Docker volume, as `docker volume inspect` does.
#[derive(Params)]
#[module(name = "community.docker.docker_volume_info", group = "community.docker.docker")]
#[module(returns("exists", "volume"))]
#[module(only_reads)]
#[module(domain = &domains::CONTAINERS)]
#[module(prefetchable, has_source)]
pub struct VolumeInfo {
    /// The volume's name.
    #[param(alias = "volume_name")]
    name: String,
    #[param(flatten)]
    connection: ApiConnection,
}

impl Module for VolumeInfo {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let docker = self.connection.open(task).await?;
        let found = docker.find(&task.host, Object::Volume(self.name)).await?;
        let values = map! { "exists" => found.is_some(), "volume" => found };
        // A new container brings the volumes that it names.
        Ok(description(task, &["volume", "container"], values))
    }
}
