use super::engine::{ApiConnection, ImageName, Json, Object, Platform};
use crate::prelude::*;

/// Pulls a Docker image from its registry.
///
/// Check mode does not ask the registry, so with `pull: always` it predicts a change. `verify` does ask.
#[derive(Params)]
#[module(name = "community.docker.docker_image_pull", group = "community.docker.docker")]
#[module(returns("actions", "image"))]
#[module(domain = &domains::CONTAINERS)]
#[module(prefetchable, has_source)]
pub struct ImagePull {
    /// The image, perhaps with `:tag` or `@digest`.
    name: String,
    /// The tag, if the name has none.
    #[param(default = "latest")]
    tag: String,
    /// The platform to ask for, such as `linux/arm64`.
    platform: Option<String>,
    /// With `not_present`, an image of the right platform that is already there is kept.
    #[param(default = "always")]
    pull: When,
    #[param(flatten)]
    connection: ApiConnection,
}

#[derive(Choice, PartialEq, Eq)]
enum When {
    Always,
    NotPresent,
}

impl Module for ImagePull {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let name = ImageName::new(&self.name, &self.tag)?;
        name.parts("pulled")?;
        let docker = self.connection.open(task).await?;
        let answers = task.host.read(docker.describe([name.object(), Object::Version])).await?;
        let before = answers.of(&name.object()).cloned();
        let wanted =
            self.platform.as_ref().map(|text| Platform::wanted(text, answers.of(&Object::Version)));
        let fits =
            |image: &Value| wanted.as_ref().is_none_or(|wanted| *wanted == Platform::of(image));
        let image = before.clone().unwrap_or_else(|| Map::new().into());
        let outcome = Outcome::new(map! { "actions" => Vec::<String>::new(), "image" => image });
        let kept = before.as_ref().filter(|image| fits(image));
        if let Some(image) = kept
            && (self.pull == When::NotPresent
                || docker.is_verified_current(task, &name, image, None).await?)
        {
            return Ok(outcome.into());
        }
        let action = format!("Pulled image {}", name.in_actions());
        let mut plan = Plan::new(outcome.with("actions", vec![action]).changed(kept.is_none()));
        plan.guess_change(task);
        let pull = docker.pull(&name, self.platform.as_deref());
        plan.add([name.arrival("pulls", before.as_ref())], pull);
        plan.report(|host, outcome| async move {
            let after = docker.image(&host, &name).await?;
            let changed = before.is_none_or(|before| before.at("Id") != after.at("Id"));
            Ok(outcome.with("image", after).changed(changed))
        });
        Ok(plan)
    }
}
