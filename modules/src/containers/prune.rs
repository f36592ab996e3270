use super::engine::{ApiConnection, Json, Request, json};
use crate::prelude::*;

/// Removes Docker's unused containers, images, networks, volumes and build cache.
#[derive(Params)]
#[module(name = "community.docker.docker_prune", group = "community.docker.docker", no_check_mode)]
#[module(returns(
    "builder_cache_caches_deleted",
    "builder_cache_space_reclaimed",
    "containers",
    "containers_space_reclaimed",
    "images",
    "images_space_reclaimed",
    "networks",
    "volumes",
    "volumes_space_reclaimed"
))]
#[module(domain = &domains::CONTAINERS)]
pub struct Prune {
    /// Remove stopped containers.
    containers: bool,
    /// Which of them, as in `until: 24h`. Any filter takes a list too.
    containers_filters: Map,
    /// Remove images that have neither a tag nor a container.
    images: bool,
    /// Which of them. `dangling: false` takes in unused images that have a tag.
    images_filters: Map,
    /// Remove unused networks.
    networks: bool,
    /// Which of them.
    networks_filters: Map,
    /// Remove unused volumes.
    volumes: bool,
    /// Which of them. Since Docker 23, named volumes go only with `all: true`.
    volumes_filters: Map,
    /// Remove the build cache that nothing refers to.
    builder_cache: bool,
    /// Remove the rest of the build cache too.
    builder_cache_all: bool,
    /// Which of it.
    builder_cache_filters: Map,
    /// How much of it to keep, such as `1G`.
    builder_cache_keep_storage: Option<String>,
    #[param(flatten)]
    connection: ApiConnection,
}

/// One kind of thing to prune.
struct Sweep {
    /// Its parameter, which also begins its keys in the result.
    name: &'static str,
    /// The key under which the engine lists what it removed.
    removed: &'static str,
    request: Request,
}

impl Module for Prune {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let docker = self.connection.open(task).await?.patiently();
        let mut plan = Plan::new(Outcome::default());
        for sweep in self.sweeps()? {
            let effect = Effect::unknown(format!("prunes Docker's {}", sweep.name));
            let (request, action) = (sweep.request.clone(), format!("prune the {}", sweep.name));
            let judge = move |report, outcome| sweep.add_report(&report, outcome);
            plan.add([effect], docker.step(request, action, judge));
        }
        Ok(plan)
    }
}

impl Prune {
    fn sweeps(&self) -> Result<Vec<Sweep>> {
        let kept = self.builder_cache_keep_storage.as_deref().map(json::size).transpose();
        let kept = kept
            .map_err(|problem| Failure::new(format!("`builder_cache_keep_storage` {problem}")))?;
        // Docker 28 renamed `keep-storage`.
        let cache = pruning("build", &self.builder_cache_filters)
            .query("all", self.builder_cache_all.then_some(true))
            .query("keep-storage", kept)
            .query("reserved-space", kept);
        let sweep =
            |name, removed, filters| Sweep { name, removed, request: pruning(name, filters) };
        let all = [
            (self.containers, sweep("containers", "ContainersDeleted", &self.containers_filters)),
            (self.images, sweep("images", "ImagesDeleted", &self.images_filters)),
            (self.networks, sweep("networks", "NetworksDeleted", &self.networks_filters)),
            (self.volumes, sweep("volumes", "VolumesDeleted", &self.volumes_filters)),
            (
                self.builder_cache,
                Sweep { name: "builder_cache", removed: "CachesDeleted", request: cache },
            ),
        ];
        Ok(all.into_iter().filter_map(|(is_wanted, sweep)| is_wanted.then_some(sweep)).collect())
    }
}

fn pruning(kind: &str, filters: &Map) -> Request {
    Request::post(format!("/{kind}/prune")).query("filters", Some(json::filters(filters)))
}

impl Sweep {
    fn add_report(&self, report: &Value, mut outcome: Outcome) -> Outcome {
        let name = self.name;
        let (removed, space) = (report.at(self.removed), report.at("SpaceReclaimed"));
        outcome.changed |= removed.is_truthy() || space.is_truthy();
        match name {
            "builder_cache" => outcome.values.set("builder_cache_caches_deleted", removed.clone()),
            _ => outcome.values.set(name, removed.one_or_many().to_vec()),
        }
        if name != "networks" {
            outcome.values.set(format!("{name}_space_reclaimed"), space.clone());
        }
        outcome
    }
}
