mod rule;

use rule::{Line, Rule, is_control, is_type, tidy, words};

use crate::files::{FileContent, ManagedFile, refuse_all_but_files};
use crate::prelude::*;

const NOTE: &str = "# Updated by Ansible - ";

/// Edits the rules of a PAM service.
///
/// A rule matches if its type, control and module are all as given. An edit lays out every rule of the file afresh.
#[derive(Params)]
#[module(name = "community.general.pamd", returns("change_count", "backupdest"))]
#[module(prefetchable)]
pub struct Pamd {
    /// The service, which is the name of its file.
    name: String,
    /// The type of the rules to edit, such as `auth` or `-session`.
    r#type: String,
    /// Their control, such as `required` or `[success=1 default=ignore]`.
    control: String,
    /// Their module, such as `pam_unix.so`.
    module_path: String,
    /// The type that they, or a rule that is added, should have.
    new_type: Option<String>,
    /// The same for the control.
    new_control: Option<String>,
    /// The same for the module.
    new_module_path: Option<String>,
    /// The arguments to set, add or remove.
    module_arguments: Option<Vec<String>>,
    /// What to do with each rule that matches.
    #[param(default = "updated")]
    state: State,
    /// The folder of the services' files.
    #[param(default = "/etc/pam.d")]
    path: HostPath,
    /// Keep a copy of the file as it was.
    #[param(default = "false")]
    backup: bool,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Before,
    After,
    ArgsAbsent,
    ArgsPresent,
    Updated,
}

impl Module for Pamd {
    async fn plan(self, task: &Task) -> Result<Plan> {
        self.check()?;
        let path = format!("{}/{}", self.path.trim_end_matches('/'), self.name);
        let found = task.host.read(ManagedFile::new(&path).backup(self.backup).read()).await?;
        refuse_all_but_files(&path, found.stat())?;
        let missing = || Failure::new(format!("Unable to open/read PAM module file {path}"));
        let old = found.text().ok_or_else(missing)?;
        let mut lines: Vec<_> = old.lines().map(Line::parse).collect();
        let count = self.edit(&mut lines)?;
        let mut plan =
            Plan::new(Outcome::new(map! { "change_count" => count, "backupdest" => "" }));
        if count > 0 {
            let changes =
                found.write(task, &mut plan, FileContent::text(&with_note(lines))).await?;
            plan.predicted.values.set("backupdest", changes.backup.unwrap_or_default());
        }
        Ok(plan)
    }
}

impl Pamd {
    /// A rule that PAM cannot read locks everyone out.
    fn check(&self) -> Result<()> {
        if let Some(kind) = self.new_type.iter().chain([&self.r#type]).find(|kind| !is_type(kind)) {
            return Err(Failure::new(format!(
                "`{kind}` is no type of PAM rule: use account, auth, password or session"
            )));
        }
        if let Some(control) =
            self.new_control.as_ref().filter(|control| !is_control(&tidy(control)))
        {
            return Err(Failure::new(format!(
                "`{control}` is no PAM control, such as `required` or `[success=ok]`"
            )));
        }
        if self.new_module_path.as_ref().is_some_and(|module| words(module).len() != 1) {
            return Err(Failure::new("`new_module_path` must be one word"));
        }
        if matches!(self.state, State::ArgsAbsent | State::ArgsPresent)
            && self.module_arguments.is_none()
        {
            return Err(Failure::new(format!("`state: {}` needs `module_arguments`", self.state)));
        }
        if self.state == State::ArgsPresent
            && self.arguments().iter().any(|word| word.starts_with('['))
        {
            return Err(Failure::new("arguments in square brackets need `state: updated`"));
        }
        Ok(())
    }

    fn arguments(&self) -> Vec<String> {
        self.module_arguments.iter().flatten().flat_map(|text| words(&tidy(text))).collect()
    }

    /// Returns how many rules were changed, added or removed.
    fn edit(&self, lines: &mut Vec<Line>) -> Result<usize> {
        let added = matches!(self.state, State::Before | State::After)
            .then(|| self.new_rule())
            .transpose()?;
        let mut count = 0;
        // From the end, so that an edit moves no line that is still to come.
        for index in (0..lines.len()).rev() {
            let Some(rule) = lines[index].rule().filter(|rule| self.matches(rule)).cloned() else {
                continue;
            };
            let is_changed = match (&added, self.state) {
                (Some(new), _) => insert(lines, index, new, self.state == State::Before),
                (None, State::Absent) => lines.remove(index).rule().is_some(),
                (None, _) => {
                    lines[index] = Line::Rule(self.amended(rule.clone()));
                    lines[index].rule() != Some(&rule)
                }
            };
            count += usize::from(is_changed);
        }
        Ok(count)
    }

    fn matches(&self, rule: &Rule) -> bool {
        rule.kind == self.r#type
            && rule.control == tidy(&self.control)
            && rule.module == self.module_path
    }

    fn new_rule(&self) -> Result<Rule> {
        let (Some(kind), Some(control), Some(module)) =
            (&self.new_type, &self.new_control, &self.new_module_path)
        else {
            return Err(Failure::new(format!(
                "`state: {}` needs new_type, new_control and new_module_path",
                self.state
            )));
        };
        Ok(Rule {
            kind: kind.clone(),
            control: tidy(control),
            module: module.clone(),
            arguments: self.arguments(),
        })
    }

    fn amended(&self, mut rule: Rule) -> Rule {
        let given = self.arguments();
        match self.state {
            State::ArgsAbsent => rule.arguments.retain(|word| !given.contains(word)),
            State::ArgsPresent => {
                for word in given {
                    set_argument(&mut rule.arguments, word);
                }
            }
            _ => {
                rule.kind = self.new_type.clone().unwrap_or(rule.kind);
                rule.control = self.new_control.as_deref().map_or(rule.control, tidy);
                rule.module = self.new_module_path.clone().unwrap_or(rule.module);
                if self.module_arguments.is_some() {
                    rule.arguments = given;
                }
            }
        }
        rule
    }
}

/// Unless the neighbouring rule is that one already, whatever its arguments.
fn insert(lines: &mut Vec<Line>, index: usize, new: &Rule, is_before: bool) -> bool {
    let neighbour = match is_before {
        true => lines[..index].iter().rev().find_map(Line::rule),
        false => lines[index + 1..].iter().find_map(Line::rule),
    };
    let is_new = neighbour.is_none_or(|old| {
        (&old.kind, &old.control, &old.module) != (&new.kind, &new.control, &new.module)
    });
    if is_new {
        lines.insert(index + usize::from(!is_before), Line::Rule(new.clone()));
    }
    is_new
}

/// `name=value` replaces another value of that name. A new one goes before any comment.
fn set_argument(arguments: &mut Vec<String>, word: String) {
    let name = |word: &str| word.split_inclusive('=').next().map(str::to_owned);
    let end = arguments.iter().position(|old| old.starts_with('#')).unwrap_or(arguments.len());
    match arguments[..end].iter_mut().find(|old| name(old) == name(&word)) {
        Some(old) => *old = word,
        None => arguments.insert(end, word),
    }
}

/// The second line says when the file was last edited.
fn with_note(lines: Vec<Line>) -> String {
    let mut lines: Vec<_> =
        lines.iter().map(Line::to_string).filter(|line| !line.starts_with(NOTE)).collect();
    if lines.len() <= 1 {
        lines.insert(0, String::new());
    }
    let now = chrono::Local::now().format("%Y-%m-%dT%H:%M:%S%.6f");
    lines.insert(1, format!("{NOTE}{now}"));
    lines.join("\n") + "\n"
}
