//! The files that no literal path leads to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::Node;
use converge_lang::template::FileOptions;

use super::Linter;
use crate::files::vars;
use crate::playbook::Frame;

impl Linter<'_> {
    /// Notes that a templated path may lead anywhere in this folder beside the playbook.
    pub(super) fn open_folder(&mut self, frame: &Frame, subfolder: &str) {
        if frame.role().is_none() {
            self.seen.open_folders.insert(frame.playbook_dir().join(subfolder));
        }
    }

    pub(super) fn sweep(&mut self) {
        // These files could be included by any of the plays.
        self.found.notifications = std::mem::take(&mut self.found.earlier_notifications);
        let mut next = 0;
        // They may bring more roles.
        while let Some((folder, frame)) = self.seen.folders.get_index(next) {
            let (folder, frame) = (folder.clone(), frame.clone());
            self.sweep_tasks(&folder, &frame);
            next += 1;
        }
        self.check_notifications();
        for (folder, frame) in self.seen.folders.clone() {
            self.sweep_templates(&folder, &frame);
            match frame.role() {
                Some(_) => self.vars_folders(&folder, ["defaults", "vars"]),
                None => self.vars_folders(&folder, ["group_vars", "host_vars"]),
            }
        }
    }

    fn sweep_tasks(&mut self, folder: &Path, frame: &Arc<Frame>) {
        for part in ["tasks", "handlers"] {
            for path in self.files_in(&folder.join(part), frame) {
                let is_yaml = path.extension().is_some_and(|end| end == "yml" || end == "yaml");
                if !is_yaml || !self.seen.files.insert(path.clone()) {
                    continue;
                }
                if self.project.files.yaml(&path).is_ok_and(|node| !holds_tasks(&node)) {
                    continue;
                }
                let loaded = match part {
                    "tasks" => self.project.tasks_partly(&path, frame),
                    _ => self.project.handlers_partly(&path, frame),
                };
                self.included(loaded, frame);
            }
        }
    }

    fn sweep_templates(&mut self, folder: &Path, frame: &Frame) {
        let mut readings = vec![FileOptions::default()];
        readings.extend(self.seen.delimiters.iter().cloned());
        for path in self.files_in(&folder.join("templates"), frame) {
            if !self.seen.files.contains(&path) && self.project.files.source(&path).is_ok() {
                self.template_file(&path, &readings);
            }
        }
    }

    /// Other playbooks share the folders beside a playbook, so those count only if they were opened.
    fn files_in(&mut self, folder: &Path, frame: &Frame) -> Vec<PathBuf> {
        if !folder.is_dir() || frame.role().is_none() && !self.seen.open_folders.contains(folder) {
            return Vec::new();
        }
        let is_wanted = |name: &str, path: &Path| !name.starts_with('.') && path.exists();
        self.noting(vars::walk(folder.to_owned(), &is_wanted)).unwrap_or_default()
    }
}

/// Roles keep variables and playbooks among their task files too.
fn holds_tasks(file: &Node) -> bool {
    let is_play = |entry: &Node| entry.as_map().is_some_and(|keys| keys.contains("hosts"));
    file.as_list().is_some_and(|entries| !entries.iter().any(is_play))
}
