//! What is done with an image once it is there: archiving, tagging and pushing it.

use converge_host::Command;
use converge_host::read::Probe;

use crate::containers::engine::{Docker, ImageName, Json, Request};
use crate::prelude::*;
use converge_contract::Subject;

#[derive(Params, Clone)]
pub struct Spread {
    /// A tar file on the host to save it to, unless that already holds it.
    archive_path: Option<HostPath>,
    /// Another name to give it, perhaps with `:tag`.
    repository: Option<String>,
    /// Give it that name even if another image has it.
    force_tag: bool,
    /// Push it, as `repository` if that is given. Only a layer that is sent counts as a change.
    push: bool,
}

pub struct Aim {
    options: Spread,
    docker: Docker,
    name: ImageName,
    other_name: Option<ImageName>,
}

pub struct Seen {
    image: Option<Value>,
    /// The image that has the other name.
    holder: Option<Value>,
    /// The archive's list of its images.
    manifest: Option<Value>,
}

impl Seen {
    pub fn image(&self) -> Option<&Value> {
        self.image.as_ref()
    }

    fn id(&self) -> &str {
        self.image.as_ref().map_or("", |image| image.text("Id"))
    }
}

impl Spread {
    pub fn aim(&self, docker: &Docker, name: &ImageName, tag: &str) -> Result<Aim> {
        let tag =
            name.parts("").ok().map(|(_, own)| own).filter(|own| !own.contains(':')).unwrap_or(tag);
        let other_name = self.repository.as_ref().filter(|other| !other.is_empty());
        let other_name = other_name.map(|other| ImageName::new(other, tag)).transpose()?;
        if self.push || other_name.is_some() {
            other_name.as_ref().unwrap_or(name).parts("pushed or used as a tag")?;
        }
        Ok(Aim { options: self.clone(), docker: docker.clone(), name: name.clone(), other_name })
    }
}

impl Aim {
    pub async fn look(&self, task: &Task) -> Result<Seen> {
        let objects = [&self.name].into_iter().chain(&self.other_name).map(ImageName::object);
        let list = |path: &HostPath| {
            Probe(Command::script(r#"tar -xOf - manifest.json <"$1""#).arg(&**path))
        };
        let query = (self.docker.describe(objects), self.options.archive_path.as_ref().map(list));
        let (answers, listed) = task.host.read(query).await?;
        Ok(Seen {
            image: answers.of(&self.name.object()).cloned(),
            holder: self.other_name.as_ref().and_then(|other| answers.of(&other.object())).cloned(),
            manifest: listed
                .and_then(|output| converge_lang::json::parse(&output.stdout_text()).ok()),
        })
    }

    pub fn plan(&self, task: &Task, so_far: Outcome, seen: &Seen) -> Plan {
        let mut plan = Plan::new(so_far);
        if let Some(path) = &self.options.archive_path {
            self.plan_archive(&mut plan, seen, path);
        }
        if let Some(other) =
            self.other_name.as_ref().filter(|_| seen.holder.is_none() || self.options.force_tag)
        {
            self.plan_tag(&mut plan, seen, other);
        }
        if self.options.push {
            self.plan_push(&mut plan, self.other_name.as_ref().unwrap_or(&self.name).clone());
            plan.guess_change(task);
        }
        plan
    }

    fn plan_archive(&self, plan: &mut Plan, seen: &Seen, path: &str) {
        let (name, entries) = (&self.name, seen.manifest.as_ref().map(Value::one_or_many));
        let reason = match entries.unwrap_or_default() {
            [] => "since none present".to_owned(),
            all @ [first, ..] => {
                let config = first.text("Config").trim_end_matches(".json");
                let id = config.rsplit('/').next().unwrap_or(config);
                let tags =
                    Vec::from_iter(first.at("RepoTags").one_or_many().iter().map(Value::to_string));
                let is_named = matches!(name, ImageName::Id(_)) || tags == [name.familiar()];
                if all.len() == 1 && is_named && seen.id().strip_prefix("sha256:") == Some(id) {
                    return;
                }
                format!("overwriting archive with image {id} named {}", tags.join(", "))
            }
        };
        add_action(plan, format!("Archived image {name} to {path}, {reason}"));
        let (before, after) =
            (seen.manifest.as_ref().map(|_| Map::new()), map! { "image" => name.to_string() });
        let effect = Effect::state(Subject::Other("archive"), path, before, Some(after));
        plan.run([effect], self.docker.command(["save", "--output", path, &name.to_string()]));
    }

    fn plan_tag(&self, plan: &mut Plan, seen: &Seen, other: &ImageName) {
        let (name, (repository, tag)) = (&self.name, other.parts("").unwrap_or_default());
        add_action(plan, format!("Tagged image {} to {other}", name.in_actions()));
        let before = seen.holder.as_ref().map(|holder| holder.text("Id"));
        if before != Some(seen.id()) {
            let shown = |id: &str| map! { "id" => id };
            let effect = Effect::state(
                Subject::Other("image"),
                other.to_string(),
                before.map(shown),
                Some(shown(seen.id())),
            );
            let request =
                Request::post(format!("/images/{name}/tag")).query("repo", Some(repository));
            self.docker.plan_call(
                plan,
                [effect],
                request.query("tag", Some(tag)),
                format!("tag {name} as {other}"),
            );
            self.docker.plan_description(plan, "image", other.object());
        }
    }

    fn plan_push(&self, plan: &mut Plan, pushed: ImageName) {
        let (repository, _) = self.name.parts("").unwrap_or_default();
        add_action(plan, format!("Pushed image {repository} to {}", pushed.with_registry()));
        let (docker, had_changed) = (self.docker.clone(), plan.predicted.changed);
        let (name, command) = (pushed.to_string(), docker.command(["push", &pushed.to_string()]));
        let push = Run::new(command, move |output, outcome| {
            Docker::require(output, &format!("push {name}"))?;
            let printed = output.stdout_text();
            let has_sent = printed.lines().any(|line| line.ends_with(": Pushed"));
            let status = map! { "push_status" => printed.lines().last() };
            Ok(outcome.with("image", status).changed(had_changed || has_sent))
        });
        plan.add([Effect::unknown(format!("pushes {pushed}"))], push);
        plan.report(|host, outcome| async move {
            let entries =
                |image: Option<&Value>| image.and_then(Value::as_map).cloned().unwrap_or_default();
            let mut image = entries(Some(&docker.image(&host, &pushed).await?));
            image.extend(entries(outcome.values.get("image")));
            Ok(outcome.with("image", image))
        });
    }
}

fn add_action(plan: &mut Plan, action: String) {
    let earlier = plan.predicted.values.get("actions").map_or(&[][..], Value::one_or_many);
    let actions = [earlier, &[action.into()]].concat();
    plan.predicted.values.set("actions", actions);
}
