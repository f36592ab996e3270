//! What the modules that edit a text file in place share.

use converge_host::read::Stat;
use converge_lang::charset::Charset;
use converge_lang::utf8;

use super::result_diff::{self, Properties};
use super::{FileAttributes, FileContent, Found, ManagedFile, describe};
use crate::prelude::*;

const ATTRIBUTES_CHANGED: &str = "ownership, perms or SE linux context changed";

#[derive(Params)]
pub struct EditedFile {
    /// The file to edit. A link is followed.
    #[param(alias = "dest", alias = "destfile", alias = "name")]
    pub path: HostPath,
    /// Keep the old content beside the file, under a name with the time in it.
    backup: bool,
    /// A command that must accept the new content first, with `%s` for its path.
    validate: Option<String>,
    /// The file's character set.
    #[param(default = "utf-8")]
    encoding: String,
    #[param(flatten)]
    attributes: FileAttributes,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Present,
    Absent,
}

pub struct Opened {
    /// As the task wrote it.
    path: String,
    found: Found,
    /// `None` if the file does not exist.
    pub text: Option<String>,
    /// `None` for UTF-8, in which stray bytes are kept as they are.
    charset: Option<Charset>,
}

impl EditedFile {
    pub async fn open(&self, task: &Task) -> Result<Opened> {
        let is_utf8 = self.encoding.replace(['-', '_'], "").eq_ignore_ascii_case("utf8");
        let charset = (!is_utf8).then(|| Charset::named(&self.encoding)).transpose()?;
        let file = ManagedFile::new(&*self.path).attributes(&self.attributes).parents();
        let file = file.backup(self.backup).validate(self.validate.as_deref());
        let found = task.host.read(file.read()).await?;
        refuse_all_but_files(&self.path, found.stat())?;
        let undecodable = || Failure::new(format!("{} is not {} text", self.path, self.encoding));
        let text = match (charset, found.bytes()) {
            (Some(charset), Some(bytes)) => Some(charset.decode(bytes).ok_or_else(undecodable)?),
            _ => found.text(),
        };
        Ok(Opened { path: self.path.to_string(), found, text, charset })
    }

    pub fn missing(&self, noun: &str) -> Failure {
        Failure::new(format!("{noun} {} does not exist !", self.path)).with("rc", 257)
    }
}

pub fn refuse_all_but_files(path: &str, stat: Option<&Stat>) -> Result<()> {
    let problem = match stat {
        Some(stat) if stat.is_directory() => "a directory",
        Some(stat) if !stat.is_file() => "not a regular file",
        _ => return Ok(()),
    };
    Err(Failure::new(format!("Path {path} is {problem} !")).with("rc", 256))
}

impl Opened {
    /// Plans the new text, if there is one, and the attributes. `message` says what the edit did.
    pub async fn save(
        &self,
        task: &Task,
        new: Option<&str>,
        message: &str,
        backup_key: &'static str,
    ) -> Result<Plan> {
        let mut plan = Plan::new(Outcome::default());
        let changes = match new.filter(|new| Some(*new) != self.text.as_deref()) {
            Some(new) => self.found.write(task, &mut plan, self.encode(new)?).await?,
            None => self.found.keep(task, &mut plan).await?,
        };
        let message = if changes.content { message } else { "" };
        let whole = match (changes.content, changes.attributes) {
            (true, true) => format!("{message} and {ATTRIBUTES_CHANGED}"),
            (false, true) => ATTRIBUTES_CHANGED.to_owned(),
            (_, false) => message.to_owned(),
        };
        plan.predicted.values.set("msg", if self.found.exists() { &whole } else { message });
        describe::once_applied(&mut plan, "msg", changes.content.then_some(whole));
        describe::once_applied(&mut plan, backup_key, changes.backup);
        Ok(plan)
    }

    /// Gives the result a `diff` of two entries, for the content and for the attributes.
    pub async fn add_diff(&self, task: &Task, plan: &mut Plan, new: Option<&str>) -> Result<()> {
        let (path, old) = (&self.path, self.text.as_deref().unwrap_or_default());
        let texts = result_diff::texts_if_wanted(
            task,
            &format!("{path} (content)"),
            old,
            new.unwrap_or(old),
        );
        let properties = Properties::of(task, plan.effects(), self.found.path()).await?;
        plan.predicted.values.set("diff", vec![texts, properties.with_headers(path)]);
        Ok(())
    }

    fn encode(&self, new: &str) -> Result<FileContent> {
        let bytes =
            self.charset.map_or_else(|| Some(utf8::encode(new).into()), |set| set.encode(new));
        let problem = "the new text has a character that the file's encoding lacks";
        bytes.map(FileContent::bytes).ok_or_else(|| Failure::new(problem))
    }
}
