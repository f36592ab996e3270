//! A Compose project: the parameters that name it, and what it has on the engine.

use converge_host::read::{Probe, Query, Read, Replies, StatOf};
use converge_host::{Command, HostError, Output};
use converge_lang::json;

use crate::containers::engine::{self, Connection, Docker, Json};
use crate::files::paths;
use crate::prelude::*;

const USUAL_FILES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

/// COMMAND...: runs it in a scratch folder, whose Compose file is the input.
const IN_SCRATCH_FOLDER: &str = r#"folder=$(_cv_scratch) || exit
trap 'rm -rf "$folder"' EXIT
cd "$folder" && cat >compose.yaml && "$@""#;

#[derive(Params, Clone)]
#[params(one_of("definition", "project_src"))]
#[params(exclusive("definition", "project_src"), exclusive("definition", "files"))]
pub struct ProjectOptions {
    /// The project's folder on the host.
    project_src: Option<HostPath>,
    /// The project's name. By default the one in its file, or else its folder's.
    project_name: Option<String>,
    /// The Compose files to merge, from the project's folder, in place of the usual one.
    files: Vec<HostPath>,
    /// The content of a Compose file, in place of a folder. Needs `project_name`.
    definition: Option<Map>,
    /// Files of variables to read in place of `.env`.
    env_files: Vec<HostPath>,
    /// The profiles to turn on.
    profiles: Vec<String>,
    /// Without `files`, fail unless the folder has a Compose file under one of the usual names.
    #[param(default = "true")]
    check_files_existing: bool,
    /// The `docker` program, if it is not on `PATH`.
    docker_cli: Option<HostPath>,
    /// The context of `docker` to use, in place of `docker_host`.
    cli_context: Option<String>,
    #[param(flatten)]
    connection: Connection,
}

#[derive(Clone)]
pub struct Project {
    options: ProjectOptions,
    pub docker: Docker,
    compose: Command,
}

impl ProjectOptions {
    pub async fn open(self, task: &Task) -> Result<Project> {
        if self.definition.is_some() && self.project_name.is_none() {
            return Err(Failure::new(
                "missing parameter(s) required by 'definition': project_name",
            ));
        }
        let docker = self
            .connection
            .open(task, self.docker_cli.as_deref(), self.cli_context.as_deref())
            .await?;
        // As written: through a link, `.` would give the project another name and other paths.
        let folder = self.project_src.as_deref().filter(|folder| folder.starts_with('/'));
        let compose = (docker.command(["compose", "--ansi", "never"]))
            .env("COMPOSE_PROGRESS", "plain")
            .env("COMPOSE_STATUS_STDOUT", "false")
            .args(["--project-directory", folder.unwrap_or(".")])
            .option("--project-name", self.project_name.as_ref())
            .args(self.files.iter().map(|file| format!("--file={file}")))
            .args(self.env_files.iter().map(|file| format!("--env-file={file}")))
            .args(self.profiles.iter().map(|profile| format!("--profile={profile}")));
        let compose = match (&self.project_src, &self.definition) {
            (Some(folder), _) => compose.directory(&**folder),
            (_, definition) => compose
                .stdin(engine::json::dump(definition.clone()))
                .through_script(IN_SCRATCH_FOLDER),
        };
        Ok(Project { options: self, docker, compose })
    }
}

impl Project {
    pub fn command<S: Into<String>>(&self, words: impl IntoIterator<Item = S>) -> Command {
        self.compose.clone().args(words)
    }

    pub fn files(&self) -> Files {
        let checks = self.options.check_files_existing && self.options.files.is_empty();
        Files(self.options.project_src.clone().filter(|_| checks))
    }

    pub fn survey(&self) -> Survey {
        let containers = self.command(["ps", "--format", "json", "--all", "--no-trunc"]);
        Survey(Probe(containers), Probe(self.command(["images", "--format", "json"])))
    }
}

/// A query that fails unless the folder has a Compose file. Compose would try the folders above.
pub struct Files(Option<HostPath>);

impl Files {
    fn stats(&self) -> Vec<StatOf> {
        let usual = |folder| USUAL_FILES.map(|name| StatOf::target(paths::join(folder, name)));
        self.0.as_deref().into_iter().flat_map(usual).collect()
    }
}

impl Query for Files {
    type Answer = ();

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.stats().list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<()> {
        let has_one = self.stats().answer(replies)?.iter().any(Option::is_some);
        match self.0.as_ref().filter(|_| !has_one) {
            Some(folder) => Err(HostError::failed(format!(
                "{folder} is not a folder with one of {}; name other files in `files`",
                USUAL_FILES.join(", ")
            ))),
            None => Ok(()),
        }
    }
}

/// The query for the project's containers and images.
pub struct Survey(Probe, Probe);

pub struct Holdings {
    pub containers: Vec<Value>,
    images: Vec<Value>,
}

impl Query for Survey {
    type Answer = Holdings;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.0.list_reads(reads);
        self.1.list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Holdings> {
        let containers = records(&self.0.answer(replies)?)?.iter().map(with_lists).collect();
        // Compose cannot list the images once one of them is gone, which `up` is there to mend.
        let listed = Some(self.1.answer(replies)?).filter(Output::succeeded);
        let images = listed.as_ref().map(records).transpose()?.unwrap_or_default();
        Ok(Holdings { containers, images })
    }
}

impl Holdings {
    pub fn state_of(&self, container: &str) -> Option<&str> {
        let found = self.containers.iter().find(|found| found.text("Name") == container);
        found.map(|found| found.text("State"))
    }

    pub fn values(&self) -> Map {
        map! { "containers" => self.containers.clone(), "images" => self.images.clone() }
    }
}

/// By its version, Compose prints a list, a record on each line, or a mapping of records.
fn records(output: &Output) -> converge_host::Result<Vec<Value>> {
    Docker::check_installed(output)?;
    let complaint = output.complaint();
    if !output.succeeded()
        && ["unknown flag: --ansi", "not a docker command"]
            .iter()
            .any(|text| complaint.contains(text))
    {
        return Err(HostError::failed(
            "`docker compose` is missing: install Compose 2.21 or later on the host",
        ));
    }
    let text = output.require("read the Compose project")?.stdout_text();
    let mut records = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let value = json::parse(line).map_err(|_| HostError::garbled("the Compose project"))?;
        match value.as_map().filter(|map| !map.contains_key("ID")) {
            Some(by_name) => records.extend(by_name.values().cloned()),
            None => records.extend_from_slice(value.one_or_many()),
        }
    }
    Ok(records)
}

/// Turns the fields that Compose joins with commas into lists and mappings.
fn with_lists(container: &Value) -> Value {
    let mut fields = container.as_map().cloned().unwrap_or_default();
    let parts = |key| container.text(key).split(',');
    let labels = parts("Labels").filter(|part| !part.is_empty());
    fields.set(
        "Labels",
        Map::from_iter(labels.map(|label| label.split_once('=').unwrap_or((label, "")))),
    );
    fields.set("Names", Value::from_iter(parts("Names")));
    fields.set("Networks", Value::from_iter(parts("Networks")));
    fields.set("Publishers", container.at("Publishers").one_or_many().to_vec());
    fields.into()
}
