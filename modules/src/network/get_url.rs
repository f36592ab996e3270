use std::time::Instant;

use converge_host::read::{Algorithm, Attempt, Digest, Stat, StatOf};
use converge_http::{Client, HttpOptions, Request, Response, masked};

use super::Download;
use super::checksum::Checksum;
use crate::files::{FileAttributes, Found, ManagedFile, describe, paths};
use crate::prelude::*;

/// Downloads a file to the host, from the host's side of the network.
#[derive(Params)]
#[module(
    name = "ansible.builtin.get_url",
    returns(
        "url",
        "dest",
        "src",
        "msg",
        "status_code",
        "elapsed",
        "checksum_src",
        "checksum_dest",
        "md5sum",
        "backup_file",
        "owner",
        "group",
        "uid",
        "gid",
        "mode",
        "size",
        "state"
    )
)]
#[module(domain = &domains::NETWORK, on_router = OnRouter::Controller)]
#[module(prefetchable, has_source)]
pub struct GetUrl {
    /// An `http`, `https`, `file` or `ftp` URL.
    url: String,
    /// The file to write, or a folder in which it gets the name that the server gives it.
    dest: HostPath,
    /// `ALGORITHM:DIGITS`, or `ALGORITHM:URL` of a list. A file that matches is left alone.
    checksum: Option<String>,
    /// Download even if the file is newer than the server's. It is replaced only if it differs.
    force: bool,
    /// Keep a copy of the file that is replaced.
    backup: bool,
    /// A folder that must exist. It is not used: the download is staged beside `dest`.
    tmp_dest: Option<HostPath>,
    #[param(flatten)]
    http: HttpOptions,
    #[param(flatten)]
    attributes: FileAttributes,
}

impl Module for GetUrl {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        let checksum = match self.checksum.as_deref().filter(|text| !text.is_empty()) {
            Some(text) => Some(
                Checksum::resolve(text, &Response::name_in(&self.url), &task.host, &self.http)
                    .await?,
            ),
            None => None,
        };
        let digest =
            checksum.as_ref().map(|sum| Attempt(Digest(self.dest.0.clone(), sum.algorithm)));
        let staging = self.tmp_dest.as_deref().filter(|path| !path.is_empty()).map(StatOf::target);
        let (found, digits, staging) =
            task.host.read((self.file(&self.dest).inspect(), digest, staging)).await?;
        let matches = digits.map(|digits| digits.ok().flatten())
            == checksum.as_ref().map(|sum| Some(sum.digits.clone()));
        let is_file = found.stat().is_some_and(Stat::is_file);
        let source = url::Url::parse(&self.url).ok().filter(|url| url.scheme() == "file");
        let source = source.and_then(|url| url.to_file_path().ok());
        let mut plan = if is_file && matches && checksum.is_some() && !self.force {
            self.keep(&found, task).await?
        } else if found.exists() && (matches || !is_file) {
            // Only the server can say whether anything would change.
            self.fetch(&found, checksum.as_ref(), task).await?
        } else {
            self.force |= is_file;
            self.fetch_later(found, checksum, task)
        };
        plan.sources.extend(source.map(|path| path.display().to_string()));
        if staging.is_some_and(|folder| !folder.is_some_and(|stat| stat.is_directory())) {
            plan.lacks(Failure::new("the `tmp_dest` directory does not exist"));
        }
        Ok(plan)
    }
}

impl GetUrl {
    fn file(&self, path: &str) -> ManagedFile {
        ManagedFile::new(path).attributes(&self.attributes).backup(self.backup)
    }

    fn outcome(&self) -> Outcome {
        Outcome::new(map! { "url" => masked(&self.url), "dest" => &*self.dest, "elapsed" => 0 })
    }

    async fn keep(&self, found: &Found, task: &Task) -> Result<Plan> {
        let unknown =
            self.outcome().with("checksum_src", Value::Null).with("checksum_dest", Value::Null);
        let mut plan = Plan::new(unknown);
        let adjusted = found.keep(task, &mut plan).await?.attributes;
        let more = if adjusted { " but file attributes changed" } else { "" };
        plan.predicted.values.set("msg", format!("file already exists{more}"));
        describe::path(&mut plan, found.path(), found.stat());
        Ok(plan)
    }

    /// The file is missing or wrong, so it changes whatever the server has.
    fn fetch_later(self, found: Found, checksum: Option<Checksum>, task: &Task) -> Plan {
        let mut plan = Plan::new(self.outcome().changed(true).with("msg", "OK"));
        let effect =
            Effect::unknown(format!("downloads {} to {}", without_secrets(&self.url), self.dest));
        let task = task.clone();
        let fetch =
            Step::deferred(
                |_, _| async move { self.fetch(&found, checksum.as_ref(), &task).await },
            );
        plan.add([effect], fetch);
        plan
    }

    async fn fetch(&self, found: &Found, checksum: Option<&Checksum>, task: &Task) -> Result<Plan> {
        let started = Instant::now();
        let mut request = Request::get(&self.url);
        request.set_freshness(found.stat(), self.force);
        let answer = Client::new(&task.host, &self.http).send(request).await?;
        let outcome = self.outcome().with("elapsed", started.elapsed().as_secs());
        let response = answer.map_err(|why| Failure::new(why).with_outcome(outcome.clone()))?;
        let outcome = outcome.with("status_code", response.status);
        match response.status {
            None | Some(200) => {
                let outcome = outcome.with("msg", response.message());
                self.save(response, found, checksum, outcome, task).await
            }
            Some(304) => {
                self.not_modified(outcome.with("msg", response.message()), found, task).await
            }
            Some(_) => Err(Failure::new(format!("Request failed: {}", response.message()))
                .with_outcome(
                    outcome.with("msg", "Request failed").with("response", response.message()),
                )),
        }
    }

    async fn not_modified(&self, outcome: Outcome, found: &Found, task: &Task) -> Result<Plan> {
        let mut plan = Plan::new(outcome);
        // A folder's attributes are not those of the file in it.
        if found.stat().is_some_and(Stat::is_file) {
            found.keep(task, &mut plan).await?;
        }
        describe::path(&mut plan, found.path(), found.stat());
        Ok(plan)
    }

    async fn save(
        &self,
        response: Response,
        found: &Found,
        checksum: Option<&Checksum>,
        outcome: Outcome,
        task: &Task,
    ) -> Result<Plan> {
        let is_folder = found.stat().is_some_and(Stat::is_directory);
        let path = if is_folder {
            paths::join(&self.dest, &response.file_name())
        } else {
            self.dest.0.clone()
        };
        let (found, before) = task
            .host
            .read((self.file(&path).compare(), Digest(path.clone(), Algorithm::Sha1)))
            .await?;
        let outcome = outcome
            .with("dest", &path)
            .with("src", without_secrets(&response.url))
            .with("checksum_dest", before)
            .with("checksum_src", response.body.digest(Algorithm::Sha1).await?)
            .with("md5sum", response.body.digest(Algorithm::Md5).await?);
        if let Some(Checksum { algorithm, digits }) = checksum {
            let actual = response.body.digest(*algorithm).await?;
            if actual != *digits {
                let message =
                    format!("The checksum for {path} did not match {digits}; it was {actual}.");
                return Err(Failure::new(&message).with_outcome(outcome.with("msg", message)));
            }
        }
        let mut plan = Plan::new(outcome);
        let changes = Download(response.body).write(found, task, &mut plan).await?;
        describe::once_applied(&mut plan, "backup_file", changes.backup);
        Ok(plan)
    }
}

/// The URL without its user, password and query, for showing.
pub(super) fn without_secrets(url: &str) -> String {
    let Ok(mut parsed) = url::Url::parse(url) else { return url.to_owned() };
    _ = (parsed.set_username(""), parsed.set_password(None));
    parsed.set_query(None);
    parsed.into()
}
