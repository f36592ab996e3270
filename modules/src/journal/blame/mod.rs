mod words;

use converge_host::Reader;
use converge_host::journal::{After, Line};
use converge_host::read::{Attempt, Inspect, Inspected, RealPath};

use super::edits::{self, Difference, Expected, LogTimes, Touch};
use super::parts::{Journals, ROOT};
use super::summary::{Summary, time_of};
use crate::files::paths;
use crate::prelude::*;

/// Says which runs changed a path, and whether it has been edited since. `converge blame` calls it.
#[derive(Params)]
#[module(name = "converge.journal.converge_blame", returns("msg", "paths"), on_router = OnRouter::Itself)]
pub struct Blame {
    /// The file, folder or link.
    path: HostPath,
}

/// All that is known of one path.
struct Finding<'a> {
    path: String,
    now: Inspected,
    /// Newest first.
    touches: Vec<&'a Touch<'a>>,
    expected: Option<Expected<'a>>,
    difference: Option<Difference>,
    /// The tasks that may have made its last change, if the journal does not explain that.
    suspects: Vec<(&'a Summary<'a>, &'a Line)>,
}

struct Inquiry<'a> {
    host: &'a Reader,
    runs: &'a [Summary<'a>],
    touches: &'a [Touch<'a>],
    times: LogTimes,
}

impl Module for Blame {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (journals, _) = Journals::read_logs(task, None::<RealPath>).await?;
        journals.warn_of_unreadable(task);
        let mut runs = Summary::all(&journals);
        runs.retain(|run| run.parts.iter().any(|part| !part.run.is_note()));
        let (touches, users) = (edits::touches(&runs), edits::by_user(&runs));
        let mut times = LogTimes::default();
        for parts in users.values() {
            times.read_with(&parts[0].host, parts, std::iter::empty()).await?;
        }
        let host = users.get(ROOT).map_or(&task.host, |parts| &parts[0].host);
        let inquiry = Inquiry { host, runs: &runs, touches: &touches, times };
        let findings = inquiry.follow(&self.path).await?;
        let text: Vec<_> = findings.iter().map(|finding| words::tell(finding, &runs)).collect();
        let paths: Value = findings.iter().map(Finding::to_map).collect();
        let values = map! { "msg" => text.join("\n"), "paths" => paths };
        Ok(Outcome { is_message: true, ..Outcome::new(values) }.into())
    }
}

impl<'a> Inquiry<'a> {
    /// The path itself and, for a link, what it leads to.
    async fn follow(&self, given: &str) -> Result<Vec<Finding<'a>>> {
        let given = match paths::without_final_slash(given) {
            absolute if absolute.starts_with('/') => absolute.to_owned(),
            relative => paths::join(&self.host.login().await?.directory, relative),
        };
        let folder = self.host.read(Attempt(RealPath(paths::parent(&given).into()))).await?;
        let real = folder.ok().flatten().map(|folder| paths::join(&folder, paths::name(&given)));
        let first = self.examine(real.as_ref().unwrap_or(&given), &given).await?;
        let target = first.now.link.as_ref().and_then(|link| link.resolved.clone());
        let mut findings = vec![first];
        if let Some(target) = target.filter(|target| *target != findings[0].path) {
            findings.push(self.examine(&target, &target).await?);
        }
        Ok(findings)
    }

    /// `given` is how a task may have spelled it, when the links on the way led elsewhere.
    async fn examine(&self, path: &str, given: &str) -> Result<Finding<'a>> {
        let is_about = |touch: &&Touch| {
            touch.path == path
                || paths::without_final_slash(&touch.file.path) == given
                || touch.clears_folder() && touch.is_above(path)
        };
        let mut finding = Finding {
            path: path.into(),
            now: self.host.read(Inspect(path.into())).await?,
            touches: self.touches.iter().rev().filter(is_about).collect(),
            expected: edits::expectations(self.touches).remove(path),
            difference: None,
            suspects: Vec::new(),
        };
        let (mut since, mut folder) = (0, None);
        if let Some(expected) = &finding.expected {
            since = expected.last.line.at;
            finding.difference = match self.host.read(expected.details(&finding.now)).await? {
                Ok((checksum, found)) => {
                    folder = found;
                    expected.compare(&finding.now, checksum.flatten().as_ref(), folder.as_ref())
                }
                Err(error) => Some(Difference::Unreadable(error.to_string())),
            };
        }
        let is_explained = finding.expected.is_some() && finding.difference.is_none();
        let time = edits::time_of_change(&finding.now, folder.as_ref()).filter(|_| !is_explained);
        finding
            .suspects
            .extend(time.into_iter().flat_map(|it| self.times.suspects(self.runs, since, it)));
        finding
            .suspects
            .dedup_by_key(|(run, line)| (run.id, line.task.clone(), line.source.clone()));
        Ok(finding)
    }
}

impl Finding<'_> {
    fn to_map(&self) -> Map {
        let changes = self.touches.iter().map(|touch| {
            let mut change = of_task(touch.run, touch.line);
            change.extend(map! {
                "action" => action(touch), "path" => &touch.path, "undone" => touch.is_undone,
            });
            change
        });
        let suspects = self.suspects.iter().map(|(run, line)| of_task(run, line));
        map! {
            "path" => &self.path, "exists" => self.now.stat.is_some(),
            "link" => self.now.link.as_ref().map(|link| &link.text),
            "managed" => self.expected.is_some(),
            "edited" => self.difference.as_ref().map(Difference::word),
            "changes" => changes.collect::<Value>(), "suspects" => suspects.collect::<Value>(),
        }
    }
}

fn of_task(run: &Summary, line: &Line) -> Map {
    map! {
        "time" => time_of(line.at), "task" => &line.task, "source" => &line.source,
        "run" => run.to_map(),
    }
}

fn action(touch: &Touch) -> &'static str {
    match touch.file.after {
        After::File { .. } if touch.file.before.is_some() => "written",
        After::File { .. } | After::Folder => "created",
        After::Link { .. } => "linked",
        After::Absent => "removed",
        After::Attributes => "owner or mode set",
        After::Times => "times set",
    }
}
