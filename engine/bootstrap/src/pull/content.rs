//! What in a checkout is to be applied.

use std::path::Path;

use converge_lang::{Result, Warnings};
use converge_project::Settings;

use super::{PullArgs, PullJob, option};
use crate::identity::{self, GRAINS_FILE, ID_FILE, Identity};
use crate::usage;

const TOP: &str = "top.sls";
const STATE_FOLDERS: [&str; 4] = [".", "salt", "states", "srv/salt"];
const PILLAR_FOLDERS: [&str; 2] = ["pillar", "srv/pillar"];
const FLAGS_FOR_STATES: [&str; 4] = ["check", "diff", "no-diff", "verbose"];

pub enum Content {
    Playbooks { names: Vec<String>, identity: Option<Identity> },
    States(Tree),
}

/// What `converge salt` must be told.
pub struct Tree {
    pub file_root: String,
    pub pillar_root: Option<String>,
    pub id: Option<String>,
}

impl Tree {
    pub fn flags(&self) -> Vec<String> {
        let root = option("file-root", &Some(&self.file_root));
        [root, option("pillar-root", &self.pillar_root), option("id", &self.id)]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl Content {
    /// Looks in the working directory.
    pub fn find(args: &PullArgs, settings: &Settings, warnings: &Warnings) -> Result<Self> {
        let job = &args.job;
        let identity =
            (!job.is_ansible).then(|| Identity::find(&args.identity, warnings)).transpose()?;
        let names = if job.playbooks.is_empty() {
            vec![usual(identity.as_ref(), settings)?]
        } else {
            job.playbooks.clone()
        };
        if let Some(missing) = names.iter().find(|name| !Path::new(name).is_file()) {
            return Err(usage(format!("the repository has no `{missing}`")));
        }
        match &names[..] {
            [top] if Path::new(top).ends_with(TOP) => Self::states(top, args),
            _ if names.iter().any(|name| name.ends_with(".sls")) => {
                Err(usage("a state tree is named by its `top.sls` alone"))
            }
            _ if job.pillar_root.is_some() => Err(usage("`--pillar-root` is for a state tree")),
            _ => Ok(Self::Playbooks { names, identity }),
        }
    }

    fn states(top: &str, PullArgs { job, identity, .. }: &PullArgs) -> Result<Self> {
        if let Some((name, _)) =
            job.passed.0.iter().find(|(name, _)| !FLAGS_FOR_STATES.contains(name))
        {
            return Err(usage(format!("`--{name}` is for playbooks, and `{top}` is a state tree")));
        }
        if !identity.role.is_empty() {
            return Err(usage("`--role` is for playbooks")
                .hint(format!("a state tree reads {GRAINS_FILE}")));
        }
        let has_top = |folder: &str| Path::new(folder).join(TOP).is_file();
        if let Some(folder) = job.pillar_root.as_ref().filter(|folder| !has_top(folder)) {
            return Err(usage(format!("the repository has no `{folder}/{TOP}`")));
        }
        let beside =
            Path::new(top).parent().and_then(Path::parent).map(|above| above.join("pillar"));
        let usual = beside
            .iter()
            .filter_map(|folder| folder.to_str())
            .chain(PILLAR_FOLDERS)
            .find(|folder| has_top(folder));
        let root = Path::new(".").join(top).with_file_name("").to_string_lossy().into_owned();
        let pillar = job.pillar_root.clone().or(usual.map(str::to_owned));
        Ok(Self::States(Tree { file_root: root, pillar_root: pillar, id: identity.id.clone() }))
    }

    /// All that decides the outcome, besides the repository and the machine's present state.
    pub fn manner(&self, job: &PullJob) -> Vec<String> {
        let own = match self {
            Self::Playbooks { names, identity } => {
                let who = identity
                    .iter()
                    .flat_map(|identity| identity.roles.iter().chain([&identity.id]));
                names.iter().chain(who).cloned().collect()
            }
            Self::States(tree) => {
                let who = [ID_FILE, GRAINS_FILE]
                    .map(|file| std::fs::read_to_string(file).unwrap_or_default());
                [&who[..], &tree.flags()].concat()
            }
        };
        let passed =
            FLAGS_FOR_STATES.iter().fold(job.passed.clone(), |rest, name| rest.without(name));
        [own, passed.words()].concat()
    }
}

fn usual(identity: Option<&Identity>, settings: &Settings) -> Result<String> {
    let machine =
        identity.map(|identity| identity.id.clone()).into_iter().chain(identity::host_names());
    let mut playbooks: Vec<_> = machine.chain(["local".into()]).collect();
    let (mut endings, mut tops) = (&["yml"][..], Vec::new());
    if identity.is_some() {
        playbooks.extend(["playbooks/site".into(), "site".into()]);
        endings = &["yml", "yaml"];
        tops = STATE_FOLDERS.map(|folder| format!("{folder}/{TOP}")).into();
    }
    let configured = settings
        .playbook
        .iter()
        .filter(|_| identity.is_some())
        .map(|path| path.display().to_string());
    let named = playbooks
        .iter()
        .flat_map(|stem| endings.iter().map(move |ending| format!("{stem}.{ending}")));
    let exists = |name: &String| Path::new(name).is_file();
    let found: Vec<_> = configured
        .chain(named)
        .find(exists)
        .into_iter()
        .chain(tops.into_iter().filter(exists))
        .collect();
    match &found[..] {
        [one] => Ok(one.clone()),
        [] => Err(usage("the repository has nothing to apply under a usual name")
            .hint("add `local.yml`, or name a playbook or a `top.sls`")),
        _ => Err(usage(format!("the repository has `{}`", found.join("` and `")))
            .hint("name the one to apply")),
    }
}
