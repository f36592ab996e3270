//! The `authorized_key` module.

mod line;

use converge_host::read::{Attempt, FindUser, ProbeQuery, Stat, StatOf, User};
use converge_host::write::{Attributes, FileAction, FileChange};
use converge_host::{Command, HostError, Output};
use converge_lang::utf8;

use self::line::KeyLine;
use super::State;
use super::home::{Home, find_home};
use crate::files::{FileAttributes, FileContent, ManagedFile, Mode, paths, result_diff};
use crate::network::{HttpOptions, download, is_url};
use crate::prelude::*;

/// USER HOME PATH
const READ: &str = concat!(
    find_home!(),
    r#"file=${3:-$home/.ssh/authorized_keys}
[ -e "$file" ] && [ ! -f "$file" ] && echo "$file is not a regular file" >&2 && exit 1
cat -- "$file""#
);

/// Lets SSH keys log in as a user, or stops them.
#[derive(Params)]
#[module(
    name = "ansible.posix.authorized_key",
    returns(
        "comment",
        "exclusive",
        "follow",
        "key",
        "key_options",
        "keyfile",
        "manage_dir",
        "path",
        "state",
        "user",
        "validate_certs"
    )
)]
#[module(prefetchable)]
#[module(domain = &domains::FILES)]
pub struct AuthorizedKey {
    /// The user.
    user: String,
    /// Public keys, one a line, or an `https://` or `file://` address from which the host gets them.
    key: String,
    /// Whether the keys may log in.
    #[param(default = "present")]
    state: State,
    /// Options for each key, such as `no-pty,from="10.0.0.1"`, in place of its own.
    key_options: Option<String>,
    /// A comment for each key, in place of its own.
    comment: Option<String>,
    /// Remove every other line from the file. In a loop, each item removes the one before.
    exclusive: bool,
    /// The file, if not `~/.ssh/authorized_keys`.
    path: Option<HostPath>,
    /// When the file changes, make its folder the user's own. Turn it off for a shared folder.
    #[param(default = "true")]
    manage_dir: bool,
    /// Write to the file that a link leads to, rather than replace the link.
    follow: bool,
    /// Check the certificate of the server that has the keys.
    #[param(default = "true")]
    validate_certs: bool,
}

/// The lines of a user's `authorized_keys`, or of the given file, each with its line end.
struct AuthorizedLines(Home, Option<String>);

impl ProbeQuery for AuthorizedLines {
    type Answer = Vec<Vec<u8>>;

    fn command(&self) -> Command {
        self.0.probe(READ).args(&self.1)
    }

    fn parse(&self, output: &Output) -> Result<Vec<Vec<u8>>, HostError> {
        if !output.stderr_text().trim_end().ends_with("No such file or directory") {
            output.require("read the authorized keys")?;
        }
        Ok(output.stdout.split_inclusive(|byte| *byte == b'\n').map(Vec::from).collect())
    }
}

fn key_in(line: &[u8]) -> Option<KeyLine> {
    KeyLine::parse(&utf8::decode(line))
}

impl Module for AuthorizedKey {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let keys = self.keys(task).await?;
        let given = self.path.as_ref().map(|path| path.0.clone());
        let lines = AuthorizedLines(Home { user: self.user.clone(), given: None }, given.clone());
        let query = (FindUser(self.user.clone()), Attempt(lines), given.as_ref().map(StatOf::path));
        let (user, lines, stat) = task.host.read(query).await?;
        let unknown =
            Failure::new(format!("Failed to lookup user {}: there is no such user", self.user));
        let usual = user.as_ref().map(|user| paths::join(&user.home, ".ssh/authorized_keys"));
        let path = given.or(usual).ok_or(unknown.clone())?;

        let mut plan = Plan::new(self.outcome(&path));
        let before = lines?;
        let after = self.edited(before.clone(), &keys);
        if task.wants_diff && after != before {
            let [old, new] =
                [&before, &after].map(|lines| utf8::decode(&lines.concat()).into_owned());
            plan.predicted.values.set("diff", result_diff::texts(&path, &old, &new));
        }
        match user {
            _ if after == before => {}
            Some(user) => self.plan_file(task, &mut plan, &path, &user, &before, after).await?,
            None => plan.lacks(unknown),
        }
        if let Some(stat) = stat {
            crate::files::describe::path(&mut plan, &path, stat.as_ref());
        }
        Ok(plan)
    }
}

impl AuthorizedKey {
    async fn keys(&self, task: &Task) -> Result<Vec<KeyLine>> {
        let mut text = self.key.clone();
        if is_url(text.trim()) {
            let options = HttpOptions::default().validate_certs(self.validate_certs);
            text = utf8::decode(&download(&task.host, text.trim(), options).await?.bytes()?).into();
        }
        if [&self.key_options, &self.comment]
            .into_iter()
            .flatten()
            .any(|text| text.trim().contains('\n'))
        {
            return Err(Failure::new("`key_options` and `comment` must be one line each"));
        }
        let key = |line: &str| {
            let mut key = KeyLine::parse(line)
                .ok_or_else(|| Failure::new(format!("invalid key specified: {line}")))?;
            key.options = self.key_options.as_deref().map_or(key.options, line::options);
            let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
            key.comment =
                self.comment.as_deref().filter(|text| !text.is_empty()).map_or(key.comment, words);
            Ok(key)
        };
        text.lines()
            .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
            .map(key)
            .collect()
    }

    /// A key that changes moves to the end, as a new one does. Other lines keep their bytes.
    fn edited(&self, mut lines: Vec<Vec<u8>>, keys: &[KeyLine]) -> Vec<Vec<u8>> {
        let wants = self.state == State::Present;
        // Of two lines with one key, the later counts.
        let wanted = |found: &KeyLine| keys.iter().rfind(|key| key.key == found.key);
        lines.retain(|line| {
            match key_in(line).and_then(|found| Some(wanted(&found)?.means(&found))) {
                Some(is_same) => wants && is_same,
                None => !(wants && self.exclusive),
            }
        });
        for key in keys.iter().filter_map(wanted).filter(|_| wants) {
            if !lines.iter().filter_map(|line| key_in(line)).any(|found| found.key == key.key) {
                lines
                    .last_mut()
                    .filter(|line| !line.ends_with(b"\n"))
                    .into_iter()
                    .for_each(|line| line.push(b'\n'));
                lines.push(utf8::encode(&format!("{key}\n")).into());
            }
        }
        lines
    }

    async fn plan_file(
        &self,
        task: &Task,
        plan: &mut Plan,
        path: &str,
        user: &User,
        before: &[Vec<u8>],
        mut lines: Vec<Vec<u8>>,
    ) -> Result<()> {
        let owned = |bits| FileAttributes {
            owner: Some(user.uid.to_string()),
            group: Some(user.gid.to_string()),
            mode: Some(Mode::Bits(bits)),
            ..FileAttributes::default()
        };
        let folder = paths::parent(path);
        let file = ManagedFile::new(path).attributes(&owned(0o600)).follow(self.follow);
        let file = if self.manage_dir { file.parents_with(owned(0o700)) } else { file.parents() };
        let query = (file.read(), StatOf::path(folder), StatOf::target(paths::parent(folder)));
        let (found, own_folder, above) = task.host.read(query).await?;
        if self.manage_dir && above.is_none() {
            plan.lacks(Failure::new(format!(
                "Failed to create directory {folder}: the one above it is missing"
            )));
        }
        // The user may have made the link, to a file that only root can read.
        if found.stat().is_some_and(|stat| stat.is_link()) {
            lines.retain(|line| key_in(line).is_some());
        }
        let is_loose = |stat: &Stat| (stat.uid, stat.gid, stat.mode) != (user.uid, user.gid, 0o700);
        if let Some(stat) =
            own_folder.filter(|stat| self.manage_dir && stat.is_directory() && is_loose(stat))
        {
            let FileAttributes { owner, group, .. } = owned(0o700);
            let action = FileAction::SetAttributes(Attributes { owner, group, mode: Some(0o700) });
            plan.change_file(FileChange::new(folder.into(), Some(stat), action));
        }
        let found = found.edited_from(&FileContent::bytes(before.concat()));
        found.write(task, plan, FileContent::bytes(lines.concat())).await.map(drop)
    }

    fn outcome(&self, keyfile: &str) -> Outcome {
        Outcome::new(map! {
            "comment" => self.comment.clone(),
            "exclusive" => self.exclusive,
            "follow" => self.follow,
            "key" => &self.key,
            "key_options" => self.key_options.clone(),
            "keyfile" => keyfile,
            "manage_dir" => self.manage_dir,
            "path" => self.path.as_deref(),
            "state" => self.state.to_string(),
            "user" => &self.user,
            "validate_certs" => self.validate_certs,
        })
    }
}
