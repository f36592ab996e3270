use super::description;
use super::engine::{ApiConnection, Json, Object, json};
use crate::prelude::*;

/// Describes a Docker engine, as `docker system info` does, and lists what it holds.
#[derive(Params)]
#[module(name = "community.docker.docker_host_info", group = "community.docker.docker")]
#[module(returns(
    "can_talk_to_docker",
    "containers",
    "disk_usage",
    "host_info",
    "images",
    "networks",
    "volumes"
))]
#[module(only_reads)]
#[module(domain = &domains::CONTAINERS)]
#[module(prefetchable, has_source)]
pub struct HostInfo {
    /// List the containers that run.
    containers: bool,
    /// List the others too.
    containers_all: bool,
    /// Which of them, as in `label: a=b`. Any filter takes a list too.
    containers_filters: Map,
    /// List the images.
    images: bool,
    /// Which of them.
    images_filters: Map,
    /// List the networks.
    networks: bool,
    /// Which of them.
    networks_filters: Map,
    /// List the volumes.
    volumes: bool,
    /// Which of them.
    volumes_filters: Map,
    /// Say how much room the images' layers take.
    disk_usage: bool,
    /// Return all that the engine says of each thing, and not only the main keys.
    verbose_output: bool,
    #[param(flatten)]
    connection: ApiConnection,
}

/// One key of the result.
struct Part {
    key: &'static str,
    object: Object,
    /// What is kept without `verbose_output`.
    main_keys: &'static [&'static str],
}

impl Module for HostInfo {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (docker, parts) = (self.connection.open(task).await?, self.parts());
        let objects = parts.iter().map(|part| part.object.clone()).chain([Object::Info]);
        let answers = match task.host.read(docker.describe(objects)).await {
            Ok(answers) => answers,
            Err(error) => {
                // It may only have refused a filter.
                let can_talk = docker.find(&task.host, Object::Version).await.is_ok();
                return Err(Failure::from(error).with("can_talk_to_docker", can_talk));
            }
        };
        let info = answers.require(&Object::Info)?.clone();
        let mut values = map! { "can_talk_to_docker" => true, "host_info" => info };
        for part in &parts {
            values.set(part.key, part.value(answers.require(&part.object)?, self.verbose_output));
        }
        let nouns = ["container", "image", "network", "volume"];
        Ok(description(task, if parts.is_empty() { &[] } else { &nouns }, values))
    }
}

impl HostInfo {
    fn parts(&self) -> Vec<Part> {
        let list = |path, filters: &Map, all| {
            let filters = (!filters.is_empty()).then(|| json::filters(filters));
            Object::List { path, filters, all }
        };
        let containers = list("/containers/json", &self.containers_filters, self.containers_all);
        let images = list("/images/json", &self.images_filters, false);
        let networks = list("/networks", &self.networks_filters, false);
        let volumes = list("/volumes", &self.volumes_filters, false);
        let of_containers = &["Id", "Image", "Command", "Created", "Status", "Ports", "Names"];
        let part = |is_wanted: bool, key, object, main_keys| {
            is_wanted.then_some(Part { key, object, main_keys })
        };
        let parts = [
            part(self.disk_usage, "disk_usage", Object::DiskUsage, &["LayersSize"][..]),
            part(self.volumes, "volumes", volumes, &["Driver", "Name"]),
            part(self.networks, "networks", networks, &["Id", "Driver", "Name", "Scope"]),
            part(self.containers, "containers", containers, of_containers),
            part(self.images, "images", images, &["Id", "RepoTags", "Created", "Size"]),
        ];
        parts.into_iter().flatten().collect()
    }
}

impl Part {
    fn value(&self, answer: &Value, is_verbose: bool) -> Value {
        let shown = |item: &Value| {
            let main = self.main_keys.iter().map(|key| (*key, item.at(key).clone()));
            if is_verbose { item.clone() } else { Map::from_iter(main).into() }
        };
        match self.key {
            "disk_usage" => shown(answer),
            "volumes" => answer.at("Volumes").one_or_many().iter().map(shown).collect(),
            _ => answer.one_or_many().iter().map(shown).collect(),
        }
    }
}
