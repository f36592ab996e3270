use super::description;
use super::engine::{ApiConnection, Docker, ImageName, Json, Object};
use crate::prelude::*;

/// Describes the Docker images that a host has, as `docker image inspect` does.
#[derive(Params)]
#[module(name = "community.docker.docker_image_info", group = "community.docker.docker")]
#[module(returns("images"))]
#[module(only_reads)]
#[module(domain = &domains::CONTAINERS)]
#[module(prefetchable, has_source)]
pub struct ImageInfo {
    /// Names, with the tag `latest` if they have none, or whole ids. By default all images. Missing ones are left out.
    name: Vec<String>,
    #[param(flatten)]
    connection: ApiConnection,
}

impl Module for ImageInfo {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let docker = self.connection.open(task).await?;
        let wanted = if self.name.is_empty() { all(&docker, task).await? } else { self.named() };
        let mut images = Vec::new();
        if !wanted.is_empty() {
            let answers = task.host.read(docker.describe(wanted.clone())).await?;
            images.extend(wanted.iter().filter_map(|image| answers.of(image).cloned()));
        }
        // A new container brings its image.
        Ok(description(task, &["image", "container"], map! { "images" => images }))
    }
}

impl ImageInfo {
    /// What cannot be an image's name names none.
    fn named(&self) -> Vec<Object> {
        let names = self.name.iter().filter_map(|name| ImageName::new(name, "latest").ok());
        names.map(|name| name.object()).collect()
    }
}

async fn all(docker: &Docker, task: &Task) -> Result<Vec<Object>> {
    let list = Object::List { path: "/images/json", filters: None, all: false };
    let answers = task.host.read(docker.describe([list.clone()])).await?;
    let images = answers.require(&list)?.one_or_many().iter();
    Ok(images.map(|image| Object::Image(image.text("Id").into())).collect())
}
