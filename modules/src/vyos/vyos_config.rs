use converge_lang::template::FileOptions;

use super::backup::BackupOptions;
use super::lines::{self, Line};
use super::session::{Operations, Report, Script};
use crate::prelude::*;
use converge_contract::Diff;

/// Changes a VyOS router's configuration, in one commit. The router's own `compare` decides whether
/// anything changes, in check mode too, and nothing stays staged.
#[derive(Params)]
#[module(
    name = "vyos.vyos.vyos_config",
    group = "vyos.vyos.vyos",
    stand_in = "tested against a stand-in, and on no real router",
    returns("commands", "filtered", "backup_path", "filename", "shortname", "date", "time")
)]
#[params(exclusive("lines", "src"))]
#[module(domain = &domains::ROUTER, on_router = OnRouter::Itself)]
pub struct VyosConfig {
    /// `set` and `delete` commands, in order.
    lines: Vec<String>,
    /// A template in `templates/`, of such commands or of a configuration in braces.
    src: Option<String>,
    /// `line` sends only the lines that the configuration calls for, and `none` all of them.
    #[param(default = "line")]
    r#match: Matching,
    /// The configuration to hold the lines against, in place of the active one.
    config: Option<String>,
    /// The commit's comment.
    #[param(default = "configured by vyos_config")]
    comment: String,
    /// Make the active configuration the one to boot with, if it is not.
    save: bool,
    /// First copy the active configuration to the controller.
    backup: bool,
    /// Where that copy goes.
    backup_options: Option<BackupOptions>,
    /// Which lines that set a user's password are sent. The others are returned as `filtered`.
    #[param(default = "plaintext")]
    allow_password_change: Passwords,
}

#[derive(Choice, Clone, Copy, PartialEq)]
enum Matching {
    Line,
    None,
}

#[derive(Choice, Clone, Copy, PartialEq)]
enum Passwords {
    All,
    Plaintext,
    Encrypted,
    None,
}

impl Module for VyosConfig {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        let mut wanted = self.wanted(task)?;
        let active = active_configuration(task).await?;
        if self.r#match == Matching::Line {
            wanted = lines::needed(wanted, self.baseline(&active, task)?);
        }
        let allowed = self.allow_password_change;
        let is_allowed = |kind: &str| allowed == Passwords::All || allowed.to_string() == kind;
        let (lines, filtered): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|line| line.password_kind().is_none_or(is_allowed));
        if !filtered.is_empty() {
            task.warn("a line that sets a password was left out: see `allow_password_change`");
        }
        let texts = |lines: &[Line]| lines.iter().map(|line| &line.text).collect::<Value>();
        let mut plan = Plan::new(Outcome::new(
            map! { "commands" => texts(&lines), "filtered" => texts(&filtered) },
        ));
        if self.backup {
            self.backup_options.take().unwrap_or_default().plan(&active, task, &mut plan).await?;
        }
        if lines.is_empty() && !self.save {
            return Ok(plan);
        }
        // Staging takes a router long, so it is done once: by the dry run, or on the way to the commit.
        let (earlier, predicted) = (plan.effects().to_vec(), plan.predicted.clone());
        let change = Change {
            lines,
            comment: self.comment,
            saves: self.save,
            active,
            earlier,
            task: task.clone(),
        };
        let trial = change.clone();
        plan.predict_by(|host| async move {
            trial.conclude(&trial.script(false).ask(&host).await?, predicted).await
        });
        let command = change.script(true).command(&task.host).await?;
        let commit = Run::followed_by(command, |_, output, outcome| async move {
            Ok(change.conclude(&Report::read(&output)?, outcome).await?.into())
        });
        plan.add([], commit);
        Ok(plan)
    }
}

impl VyosConfig {
    fn wanted(&self, task: &Task) -> Result<Vec<Line>> {
        let text = match &self.src {
            Some(name) => {
                let path = task.controller.find("templates", name)?;
                task.render(&path, converge_lang::NodeMap::new(), &FileOptions::default())?
            }
            // A variable's line break must not start a command of its own.
            None if self.lines.iter().any(|line| line.trim().contains('\n')) => {
                return Err(Failure::at("each item of `lines` must be a single line", &task.span));
            }
            None => self.lines.join("\n"),
        };
        lines::parse(&text).map_err(|why| Failure::at(why, &task.span))
    }

    fn baseline(&self, active: &str, task: &Task) -> Result<Vec<Vec<String>>> {
        let Some(given) = &self.config else { return Ok(lines::paths(active)) };
        let given = lines::parse(given)
            .map_err(|why| Failure::at(format!("in `config`, {why}"), &task.span))?;
        Ok(given.into_iter().filter(|line| !line.deletes).map(|line| line.path).collect())
    }
}

async fn active_configuration(task: &Task) -> Result<String> {
    let mut operations = Operations::new(task)?;
    operations.add("show configuration commands", &[]);
    let shown = operations.ask(&task.host).await?.concat();
    lines::hide_secrets(&shown);
    // Taken for an empty configuration, it would make every `delete` look done.
    if lines::paths(&shown).is_empty() {
        return Err(Failure::new(format!("the router did not show its configuration: {shown}")));
    }
    Ok(shown)
}

#[derive(Clone)]
struct Change {
    lines: Vec<Line>,
    comment: String,
    saves: bool,
    /// The configuration before it.
    active: String,
    earlier: Vec<Effect>,
    task: Task,
}

impl Change {
    fn script(&self, applies: bool) -> Script {
        let (mut script, applies) = (Script::configuring(), applies.to_string());
        for (index, line) in self.lines.iter().enumerate() {
            script.call("stage", [index.to_string(), line.to_shell()]);
        }
        script.call("commit", [&applies, &self.comment]);
        if self.saves {
            script.call("save", [&applies]);
        }
        script
    }

    async fn conclude(&self, report: &Report, mut outcome: Outcome) -> Result<Outcome> {
        let (difference, unsaved) = (report.get("difference"), report.get("unsaved"));
        for shown in difference.iter().chain(&unsaved) {
            lines::hide_secrets(shown);
        }
        for said in report.all("warning") {
            self.task.warn(format!("VyOS says: {said}"));
        }
        if let Some(said) = report.get("uncommitted") {
            return Err(self.failed_commit(said, outcome).await);
        }
        outcome.changed |= difference.is_some();
        if let Some(said) = report.get("failed") {
            let line =
                report.get("line").and_then(|index| self.lines.get(index.parse::<usize>().ok()?));
            let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
            let refusal = line.map(|line| {
                format!("VyOS refused `{}`, so nothing was committed: {said}", line.text)
            });
            return Err(Failure::new(refusal.unwrap_or(said)).with_outcome(outcome));
        }
        if difference.is_none() {
            outcome.values.set("commands", Vec::<Value>::new());
        }
        let saving = unsaved.map(|shown| match difference {
            Some(_) => "the configuration is saved".to_owned(),
            None => format!("the configuration is saved:\n{shown}"),
        });
        let notes = difference.map(str::to_owned).into_iter().chain(saving);
        let effects = notes.map(|note| Effect::Reported(Diff::Note(note)));
        outcome.learned = Some(self.earlier.iter().cloned().chain(effects).collect());
        outcome.changed |= unsaved.is_some();
        Ok(outcome)
    }

    /// VyOS commits part by part, and keeps those that worked.
    async fn failed_commit(&self, said: &str, mut outcome: Outcome) -> Failure {
        let now = active_configuration(&self.task).await.ok();
        let state = match &now {
            Some(now) if *now == self.active => "the active configuration is as it was",
            Some(_) => "some of the lines are active, and are not saved",
            None => "some of the lines may be active",
        };
        outcome.changed |= now.as_ref() != Some(&self.active);
        Failure::new(format!("the commit failed; {state}: {said}").trim_end_matches([':', ' ']))
            .with_outcome(outcome)
    }
}
