//! Bringing one object to its wanted state. The same code plans and applies: the [`Api`] knows which.

use super::selector;
use crate::containers::json::{Json, given};
use crate::kubernetes::api::{Api, Kind, NOT_FOUND, Search, has_reason};
use crate::kubernetes::object;
use crate::prelude::*;

#[derive(Params)]
#[params(exclusive("apply", "merge_type"))]
pub struct Policy {
    /// `patched` changes an object that exists, and makes none.
    #[param(default = "present")]
    pub state: State,
    /// Replace the whole object, in place of patching it.
    force: bool,
    /// Do as `kubectl apply` does, which also removes the fields that an earlier definition had.
    apply: bool,
    /// With `apply`, leave it to the server.
    server_side_apply: Option<ServerSide>,
    /// The kinds of patch to try, in order. By default both.
    merge_type: Vec<MergeType>,
    /// Selectors that a definition's labels must match, or with `absent` those of the objects to delete.
    pub label_selectors: Vec<String>,
    /// How to delete.
    delete_options: Option<DeleteOptions>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Absent,
    Present,
    Patched,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum MergeType {
    Merge,
    #[choice("strategic-merge")]
    Strategic,
}

#[derive(Params)]
struct ServerSide {
    /// The name under which the fields are owned.
    field_manager: String,
    /// Take fields that another manager owns.
    force_conflicts: bool,
}

#[derive(Params)]
#[expect(non_snake_case, reason = "the API's own names")]
struct DeleteOptions {
    /// The seconds that a pod has to end.
    gracePeriodSeconds: Option<u32>,
    /// What becomes of the objects that it owns.
    propagationPolicy: Option<Propagation>,
    /// What the object must be, for the deletion to happen.
    preconditions: Option<Preconditions>,
}

#[derive(Params)]
#[expect(non_snake_case, reason = "the API's own names")]
struct Preconditions {
    /// Its version.
    resourceVersion: Option<String>,
    /// Its identity.
    uid: Option<String>,
}

#[derive(Choice, Clone, Copy)]
enum Propagation {
    #[choice("Foreground")]
    Foreground,
    #[choice("Background")]
    Background,
    #[choice("Orphan")]
    Orphan,
}

/// What was done about one definition, or would be.
#[derive(Clone, Default)]
pub struct Act {
    /// None, if nothing changes.
    pub effects: Vec<Effect>,
    pub method: Option<&'static str>,
    pub result: Option<Value>,
    /// The objects to wait for.
    pub subjects: Vec<(Kind, Value)>,
    pub message: Option<String>,
    pub warning: Option<String>,
}

impl Act {
    /// For an object whose kind or namespace an earlier task may yet make.
    pub fn assumed(wanted: &Value) -> Self {
        let effects = vec![object::effect(None, Some(wanted))];
        Self { effects, method: Some("create"), result: Some(wanted.clone()), ..Self::default() }
    }
}

impl Policy {
    pub async fn reconcile(&self, api: &Api, definition: &Value) -> Result<Act> {
        let kind = api.kind(definition.text("apiVersion"), definition.text("kind")).await?;
        let wanted = &as_kind(definition, &kind);
        let (namespace, name) = (object::namespace(wanted), object::name(wanted));
        let about = format!("resource 'kind={},name={name}", kind.name);
        if self.state != State::Absent
            && !selector::matches(&self.label_selectors, &wanted.entries("metadata.labels"))?
        {
            let message = format!("{about},namespace={namespace}' filtered by label_selectors.");
            return Ok(Act { message: Some(message), ..Act::default() });
        }
        if kind.is_namespaced && namespace.is_empty() {
            return Err(Failure::new(format!(
                "Namespace is required for {}.{}",
                kind.api_version, kind.name
            )));
        }
        if self.state == State::Absent {
            return self.delete(api, &kind, wanted).await;
        }
        let live = if name.is_empty() { None } else { api.get(&kind, namespace, name).await? };
        if live.is_none() && self.state == State::Patched {
            let warning = format!(
                "{about}' was not found but will not be created as 'state' parameter has been set to 'patched'"
            );
            return Ok(Act { warning: Some(warning), ..Act::default() });
        }
        let (method, after) = self.write(api, &kind, live.as_ref(), wanted).await?;
        let is_changed = live.as_ref().is_none_or(|live| {
            object::differs(live, &after, wanted) || self.owned_in(live) != self.owned_in(&after)
        });
        let is_ending = after.at("metadata.deletionTimestamp").is_truthy();
        Ok(Act {
            effects: Vec::from_iter(
                is_changed.then(|| object::effect(live.as_ref(), Some(&after))),
            ),
            method: Some(method),
            warning: is_ending.then(|| format!("{} is being deleted", object::title(&after))),
            subjects: vec![(kind, after.clone())],
            result: Some(after),
            message: None,
        })
    }

    async fn write(
        &self,
        api: &Api,
        kind: &Kind,
        live: Option<&Value>,
        wanted: &Value,
    ) -> Result<(&'static str, Value)> {
        Ok(match live {
            _ if self.apply => ("apply", api.apply(wanted, self.apply_options()).await?),
            None => ("create", api.create(kind, wanted).await?),
            Some(live) if self.force => ("replace", replace(api, kind, live, wanted).await?),
            Some(live) if object::contains(live, wanted) => ("update", live.clone()),
            Some(_) => ("update", self.patch(api, kind, wanted).await?),
        })
    }

    fn apply_options(&self) -> Vec<String> {
        let Some(ServerSide { field_manager, force_conflicts }) = &self.server_side_apply else {
            // The user's `kuberc` may say otherwise.
            return vec!["--server-side=false".into(), "--force-conflicts=false".into()];
        };
        let manager = format!("--field-manager={field_manager}");
        vec!["--server-side".into(), manager, format!("--force-conflicts={force_conflicts}")]
    }

    /// The fields that a server-side apply has claimed. Only those go when a later definition lacks them.
    fn owned_in<'a>(&self, object: &'a Value) -> Option<&'a Value> {
        let manager = &self.server_side_apply.as_ref().filter(|_| self.apply)?.field_manager;
        let is_ours =
            |entry: &&Value| entry.text("manager") == manager && entry.text("operation") == "Apply";
        object.at("metadata.managedFields").one_or_many().iter().find(is_ours)?.get("fieldsV1")
    }

    async fn patch(&self, api: &Api, kind: &Kind, wanted: &Value) -> Result<Value> {
        if self.merge_type.first() == Some(&MergeType::Merge) {
            return api.patch(kind, wanted, "merge").await;
        }
        let may_merge = self.merge_type.is_empty() || self.merge_type.contains(&MergeType::Merge);
        match api.patch(kind, wanted, "strategic").await {
            // Only where the kind takes no strategic patch: a plain one replaces whole lists.
            Err(failure)
                if may_merge && failure.message.contains("application/merge-patch+json") =>
            {
                api.patch(kind, wanted, "merge").await
            }
            patched => patched,
        }
    }

    async fn delete(&self, api: &Api, kind: &Kind, wanted: &Value) -> Result<Act> {
        let (namespace, name) = (object::namespace(wanted), object::name(wanted));
        let mut step = Act { method: Some("delete"), ..Act::default() };
        if name.is_empty() && self.label_selectors.iter().all(|selector| selector.trim().is_empty())
        {
            step.warning =
                Some("nothing is deleted without `name`, `label_selectors` or `delete_all`".into());
            return Ok(step);
        }
        let search = Search { namespace, name, labels: &self.label_selectors, fields: &[] };
        let mut answers = Vec::new();
        for live in api.search(kind, &search).await? {
            match api.delete(kind, &live, &self.deletion()).await {
                Err(failure) if has_reason(&failure, NOT_FOUND) => continue,
                answer => answers.push(answer?),
            }
            step.effects.push(object::effect(Some(&live), None));
            step.subjects.push((kind.clone(), live));
        }
        step.result = if name.is_empty() && !answers.is_empty() {
            Some(answers.into())
        } else {
            answers.pop()
        };
        Ok(step)
    }

    fn deletion(&self) -> Map {
        let Some(options) = &self.delete_options else { return Map::new() };
        let needs = options.preconditions.as_ref();
        given(map! {
            "gracePeriodSeconds" => options.gracePeriodSeconds,
            "propagationPolicy" => options.propagationPolicy.map(|policy| policy.to_string()),
            "preconditions.resourceVersion" => needs.and_then(|needs| needs.resourceVersion.clone()),
            "preconditions.uid" => needs.and_then(|needs| needs.uid.clone()),
        })
    }
}

/// With the kind spelled as the server does, and a namespace only where the kind has them.
fn as_kind(definition: &Value, kind: &Kind) -> Value {
    let mut metadata = definition.entries("metadata");
    if !kind.is_namespaced {
        metadata.take("namespace");
    }
    let mut fields = object::fields(definition);
    fields.extend(
        map! { "apiVersion" => &kind.api_version, "kind" => &kind.name, "metadata" => metadata },
    );
    fields.into()
}

async fn replace(api: &Api, kind: &Kind, live: &Value, wanted: &Value) -> Result<Value> {
    const VERSION: &str = "metadata.resourceVersion";
    match api.replace(kind, wanted).await {
        // Custom resources insist on it.
        Err(failure) if wanted.at(VERSION).is_null() && failure.message.contains(VERSION) => {
            api.replace(kind, &object::with(wanted, VERSION, live.at(VERSION).clone())).await
        }
        replaced => replaced,
    }
}
