//! The `k8s_info` module.

use super::api::{Api, Connection, NO_SUCH_KIND, Search, has_reason};
use super::hidden;
use super::wait::Wait;
use crate::containers::json::Json;
use crate::prelude::*;

/// Reads Kubernetes objects, or waits for them, through `kubectl` on the host.
#[derive(Params)]
#[module(name = "kubernetes.core.k8s_info", name = "community.kubernetes.k8s_info")]
#[module(group = "kubernetes.core.k8s", returns("api_found", "resources"))]
#[module(only_reads)]
#[module(domain = &domains::KUBERNETES)]
pub struct K8sInfo {
    /// The kind, or its plural or short name.
    kind: String,
    /// Its group and version.
    #[param(alias = "api", alias = "version", default = "v1")]
    api_version: String,
    /// The one object to read.
    name: Option<String>,
    /// The namespace. By default all of them.
    namespace: Option<String>,
    /// Selectors that the labels must all match, such as `app=web`.
    label_selectors: Vec<String>,
    /// Selectors that the fields must all match, such as `status.phase=Running`.
    field_selectors: Vec<String>,
    /// Fields to leave out of the result, such as `metadata.managedFields`.
    hidden_fields: Vec<String>,
    /// Return only each object's `metadata`.
    metadata_only: bool,
    #[param(flatten)]
    wait: Wait,
    #[param(flatten)]
    connection: Connection,
}

impl Module for K8sInfo {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let api = self.connection.open(task).await?;
        let found = match self.wait.wait {
            true => self.await_objects(task, &api).await,
            false => self.find(task, &api).await,
        };
        let values = match found {
            Err(failure) if has_reason(&failure, NO_SUCH_KIND) => {
                let Self { api_version, kind, .. } = self;
                let message = format!(
                    "Failed to find API for resource with apiVersion \"{api_version}\" and kind \"{kind}\""
                );
                map! { "api_found" => false, "resources" => Vec::<Value>::new(), "msg" => message }
            }
            found => {
                let shown = Value::from_iter(found?.iter().map(|object| self.shown(object)));
                map! { "api_found" => true, "resources" => shown }
            }
        };
        Ok(Outcome::new(values).into())
    }
}

impl K8sInfo {
    async fn find(&self, task: &Task, api: &Api) -> Result<Vec<Value>> {
        let kind = api.kind(&self.api_version, &self.kind).await?;
        let search = Search {
            namespace: self.namespace.as_deref().unwrap_or_default(),
            name: self.name.as_deref().unwrap_or_default(),
            labels: &self.label_selectors,
            fields: &self.field_selectors,
        };
        if kind.is_namespaced && search.namespace.is_empty() && !search.name.is_empty() {
            task.warn(format!("a {} is found by `name` only with its `namespace`", kind.name));
            return Ok(Vec::new());
        }
        api.search(&kind, &search).await
    }

    async fn await_objects(&self, task: &Task, api: &Api) -> Result<Vec<Value>> {
        let waited = self.wait.until(true, || self.find(task, api)).await?;
        match waited.obstacle {
            None => Ok(waited.objects),
            Some(obstacle) => Err(Failure::new(format!(
                "Failed to gather information about {}(s) even after waiting for {} seconds: {obstacle}",
                self.kind, self.wait.wait_timeout
            ))),
        }
    }

    fn shown(&self, object: &Value) -> Value {
        let partial = map! {
            "apiVersion" => "meta.k8s.io/v1",
            "kind" => "PartialObjectMetadata",
            "metadata" => object.at("metadata").clone(),
        };
        let object = if self.metadata_only { &partial.into() } else { object };
        hidden::without(object, &self.hidden_fields)
    }
}
