//! A copy of a router's configuration on the controller.

use crate::files::{FileContent, ManagedFile, paths};
use crate::prelude::*;
use converge_contract::Diff;

#[derive(Params, Default)]
pub struct BackupOptions {
    /// The folder. The default is `backup` beside the playbook, or in the role.
    dir_path: Option<String>,
    /// The file's name. The default is `HOST_config.DATE@TIME`.
    filename: Option<String>,
}

impl BackupOptions {
    /// Only its owner can read the file, which holds the router's secrets.
    pub async fn plan(self, configuration: &str, task: &Task, plan: &mut Plan) -> Result<()> {
        let playbooks = task.controller.playbook_dir();
        let controller = task.host.controller(playbooks.to_owned());
        let folder = match &self.dir_path {
            Some(folder) => HostPath::expand(&controller, folder).await?.0,
            None => {
                let role = task.templar.variable("role_path")?.map(|path| path.to_string());
                paths::join(&role.unwrap_or(".".into()), "backup")
            }
        };
        let folder = paths::join(&playbooks.to_string_lossy(), folder.trim_start_matches("./"));
        let now = chrono::Local::now();
        let [date, time] = ["%Y-%m-%d", "%H:%M:%S"].map(|form| now.format(form).to_string());
        let stem = format!("{}_config", task.host_name.replace('/', "_"));
        let name = self.filename.clone().unwrap_or(format!("{stem}.{date}@{time}"));
        let path = paths::join(&folder, &name);
        let values = &mut plan.predicted.values;
        values.extend(map! { "backup_path" => &path, "date" => date, "time" => time });
        if self.filename.is_none() {
            values.extend(map! { "filename" => name, "shortname" => paths::join(&folder, &stem) });
        }
        let here = Task { host: controller, wants_diff: false, ..task.clone() };
        let (mut writing, content) =
            (Plan::new(Outcome::default()), configuration.as_bytes().to_vec());
        let file = ManagedFile::new(&path).mode(0o600).parents();
        file.ensure(&here, &mut writing, FileContent::bytes(content)).await?;
        if writing.predicted.changed {
            plan.predicted.changed = true;
            let note = Diff::Note(format!("{path} on the controller gets the configuration"));
            plan.add(
                [Effect::Reported(note)],
                Step::OnController(playbooks.into(), Box::new(writing.into())),
            );
        }
        Ok(())
    }
}
