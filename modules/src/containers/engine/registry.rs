//! Asks a registry whether a pull would bring anything new, without pulling.

use converge_host::read::{Attempt, Probe};

use super::{Docker, ImageName, Json, Object, Platform};
use crate::prelude::*;

impl Docker {
    /// Whether `verify` can tell that a pull would leave this image as it is. Other runs do not ask.
    pub async fn is_verified_current(
        &self,
        task: &Task,
        name: &ImageName,
        image: &Value,
        platform: Option<&str>,
    ) -> Result<bool> {
        let is_other = |wanted| Platform::wanted(wanted, None) != Platform::of(image);
        if !task.verifies() || platform.is_some_and(is_other) {
            return Ok(false);
        }
        // A digest always stands for the same image.
        Ok(name.to_string().contains('@')
            || self.has_published_digest(task, name, image).await?
            || self.has_published_id(task, name, image).await?)
    }

    /// The engine asks, with its own mirrors and certificates but with no credentials.
    async fn has_published_digest(
        &self,
        task: &Task,
        name: &ImageName,
        image: &Value,
    ) -> Result<bool> {
        let object = Object::Distribution(name.to_string());
        let answers = task.host.read(Attempt(self.describe([object.clone()]))).await?.ok();
        let published = answers.as_ref().and_then(|answers| answers.of(&object));
        let Some(digest) = published.and_then(|found| found.at("Descriptor.digest").as_str())
        else {
            return Ok(false);
        };
        let known = image.at("RepoDigests").one_or_many();
        Ok(known.iter().any(|known| known.to_string().ends_with(&format!("@{digest}"))))
    }

    /// `docker` asks, which knows the credentials. An image's id is the digest of its manifest or configuration.
    async fn has_published_id(&self, task: &Task, name: &ImageName, image: &Value) -> Result<bool> {
        let full = name.with_registry();
        // The engine, too, speaks plain HTTP to a registry on its own host.
        let is_loopback = matches!(full.split([':', '/']).next(), Some("localhost" | "127.0.0.1"));
        let command = self.command(["manifest", "inspect", "--verbose"]);
        let output =
            task.host.read(Probe(command.flag("--insecure", is_loopback).arg(full))).await?;
        let manifests = converge_lang::json::parse(&output.stdout_text()).unwrap_or_default();
        let places =
            ["Descriptor.digest", "SchemaV2Manifest.config.digest", "OCIManifest.config.digest"];
        let has_id = |manifest: &Value| {
            places.iter().any(|place| manifest.at(place).as_str() == Some(image.text("Id")))
        };
        Ok(manifests.one_or_many().iter().any(has_id))
    }
}
