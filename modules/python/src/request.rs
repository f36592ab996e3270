//! What `serve.py` is told about one task.

use converge_lang::{json, shell};

use super::{JSON_PLACEHOLDER, PythonModule, Style};
use converge_contract::{Result, Task};
use converge_lang::{Map, Value, map};

const SPECIAL_FILE_SYSTEMS: [&str; 6] = ["fuse", "nfs", "vboxsf", "ramfs", "9p", "vfat"];

impl PythonModule {
    pub(super) fn request(&self, given: &Map, task: &Task, checks: bool) -> Result<Map> {
        let mut arguments = given.clone();

        arguments.extend(self.internal_arguments(task, checks)?);
        let mut request = map! {
            "environment" => task.host.environment().iter().cloned().collect::<Map>(),
            "needs" => self.bundles.iter().map(|bundle| &bundle.name).collect::<Value>(),

        };
        let as_json = || json::dump(&arguments.clone().into(), &json::Style::default());
        match self.style {
            Style::Python => {
                request.set("import", self.path.trim_end_matches(".py").replace('/', "."));
                request.set("arguments", arguments);
                return Ok(request);
            }
            Style::Placeholder => {
                request.extend(map! { "placeholder" => JSON_PLACEHOLDER, "input" => as_json() })
            }
            Style::JsonFile => request.set("input", as_json()),
            Style::Words => {
                let word = |(name, value): (&Value, &Value)| {
                    format!("{name}={} ", shell::quote(&value.to_string()))
                };
                request.set("input", arguments.iter().map(word).collect::<String>());
            }
        }
        request
            .extend(map! { "path" => &self.path, "interpreter" => self.interpreter_words(task)? });
        Ok(request)
    }

    /// Only those that every release since 2.9 takes.
    fn internal_arguments(&self, task: &Task, checks: bool) -> Result<Map> {
        let text = |name, default: &str| -> Result<Value> {
            Ok(task.templar.variable(name)?.unwrap_or(default.into()))
        };
        let version = text("ansible_version", "")?;
        let by_variable = text("ansible_no_target_syslog", "")?.to_flag();
        let is_quiet = by_variable.unwrap_or_else(|| task.controller.forbids_syslog());
        Ok(map! {
            "_ansible_check_mode" => checks,
            "_ansible_no_log" => task.is_hidden || is_quiet,
            "_ansible_debug" => false,
            "_ansible_diff" => task.wants_diff,
            "_ansible_verbosity" => task.verbosity,
            "_ansible_version" => version.get("full").cloned(),
            "_ansible_module_name" => self.name.trim_start_matches("ansible.legacy."),
            "_ansible_syslog_facility" => text("ansible_syslog_facility", "LOG_USER")?,
            "_ansible_selinux_special_fs" => SPECIAL_FILE_SYSTEMS.to_vec(),
            "_ansible_socket" => Value::Null,
            "_ansible_shell_executable" => text("ansible_shell_executable", "/bin/sh")?,
            "_ansible_keep_remote_files" => false,
            "_ansible_tmpdir" => Value::Null,
            "_ansible_remote_tmp" => text("ansible_remote_tmp", "~/.ansible/tmp")?,
        })
    }

    /// `None` for the Python that is running already. `ansible_NAME_interpreter` replaces another.
    fn interpreter_words(&self, task: &Task) -> Result<Option<Vec<String>>> {
        let Some((program, rest)) = self.interpreter.split_first() else {
            return Ok(Some(Vec::new()));
        };
        let name = program.rsplit('/').next().unwrap_or(program);
        if name == "python" {
            return Ok(None);
        }
        let chosen = task.templar.variable(&format!("ansible_{name}_interpreter"))?;
        let program = chosen.map_or(program.clone(), |chosen| chosen.to_string());
        Ok(Some(program.split_whitespace().map(String::from).chain(rest.iter().cloned()).collect()))
    }
}
