//! `converge galaxy`: installs and lists roles and collections as `ansible-galaxy` does.

mod installed;

use std::path::PathBuf;
use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Node, Result};
use converge_project::galaxy::{Collection, Installer, Replace, Requirements, Role};
use converge_project::settings::{GalaxyServer, Mismatch};
use converge_project::{Files, Settings, paths};
use converge_report::Tone;

use crate::arguments::ProjectArgs;
use crate::context::Context;
use crate::exit::{self, Outcome};
use crate::program::Invocation;

#[derive(clap::Args)]
pub(crate) struct GalaxyArgs {
    #[command(subcommand)]
    subject: ContentKind,
    /// Say more
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

#[derive(clap::Subcommand)]
enum ContentKind {
    /// Install, list or remove roles
    #[command(subcommand)]
    Role(RoleAction),
    /// Install or list collections
    #[command(subcommand)]
    Collection(CollectionAction),
    #[command(flatten)]
    Unnamed(RoleAction),
}

#[derive(clap::Subcommand)]
enum RoleAction {
    /// Install by name, or from a requirements file
    Install(Install),
    /// List the roles that are installed
    List(installed::Choice),
    /// Remove installed roles
    Remove(installed::Choice),
}

#[derive(clap::Subcommand)]
enum CollectionAction {
    /// Install by name, or from a requirements file
    Install(Install),
    /// List the collections that are installed
    List {
        #[command(flatten)]
        choice: installed::Choice,
        /// How to show them
        #[arg(long, default_value = "human", value_parser = ["human", "json", "yaml"])]
        format: String,
    },
}

#[derive(clap::Args)]
struct Install {
    /// Names on a Galaxy server, git+URL, archives or folders
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,
    /// A file that lists what to install
    #[arg(short, long, alias = "role-file", value_name = "FILE", conflicts_with = "sources")]
    requirements_file: Option<String>,
    /// The folder to install into
    #[arg(short, long, aliases = ["roles-path", "collections-path"], value_name = "FOLDER")]
    path: Option<String>,
    /// Replace what is installed
    #[arg(short, long)]
    force: bool,
    /// Replace what is installed, and its dependencies
    #[arg(long, conflicts_with = "no_deps")]
    force_with_deps: bool,
    /// Replace collections for which a newer version fits
    #[arg(short = 'U', long)]
    upgrade: bool,
    /// Leave out dependencies
    #[arg(short, long)]
    no_deps: bool,
    /// Allow pre-releases of collections
    #[arg(long)]
    pre: bool,
    /// Go on when one cannot be installed
    #[arg(short, long)]
    ignore_errors: bool,
    /// Keep the .git folder of roles
    #[arg(short = 'g', long)]
    keep_scm_meta: bool,
    /// The Galaxy server's address, or its name in ansible.cfg
    #[arg(short, long, value_name = "URL")]
    server: Option<String>,
    /// The token for the server
    #[arg(long, alias = "api-key")]
    token: Option<String>,
    /// Accept any certificate
    #[arg(short = 'c', long)]
    ignore_certs: bool,
    /// Seconds to wait for the server
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// Ask no Galaxy server
    #[arg(long)]
    offline: bool,
    /// These ask for what converge does anyway: it keeps no cache and checks no signatures
    #[arg(long, aliases = ["clear-response-cache", "disable-gpg-verify"], hide = true, action = clap::ArgAction::Count)]
    no_cache: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Roles,
    Collections,
    Both,
}

pub(crate) fn run(arguments: &GalaxyArgs, invocation: &Invocation) -> Outcome {
    let flags = ProjectArgs { verbose: arguments.verbose, ..ProjectArgs::default() };
    exit::conclude(act(arguments, &Context::new(invocation, &flags)?), invocation)
}

fn act(arguments: &GalaxyArgs, context: &Context) -> Result<()> {
    use ContentKind::Unnamed;
    let (install, wanted) = match &arguments.subject {
        Unnamed(RoleAction::Install(install)) if install.path.is_none() => (install, Wanted::Both),
        ContentKind::Role(action) | Unnamed(action) => match action {
            RoleAction::Install(install) => (install, Wanted::Roles),
            RoleAction::List(choice) => return installed::list_roles(choice, context),
            RoleAction::Remove(choice) => return installed::remove_roles(choice, context),
        },
        ContentKind::Collection(CollectionAction::Install(install)) => {
            (install, Wanted::Collections)
        }
        ContentKind::Collection(CollectionAction::List { choice, format }) => {
            return installed::list_collections(choice, format, context);
        }
    };
    let files = Files::new(Arc::default(), context.warnings.clone());
    let Requirements { roles, collections } = install.requirements(wanted, &files)?;
    let progress = |line: &str| context.console.say(Tone::Plain, line);
    let installer = install.installer(&files, &context.settings, &progress);
    installer.install_roles(&roles)?;
    installer.install_collections(&collections)
}

impl Install {
    fn requirements(&self, wanted: Wanted, files: &Files) -> Result<Requirements> {
        let named = self.sources.iter().map(Node::data);
        let mut found = Requirements::default();
        match &self.requirements_file {
            Some(path) => found = Requirements::read(&paths::from_argument(path), files)?,
            None if self.sources.is_empty() => {
                return Err(Diagnostic::new(
                    Kind::Usage,
                    "name what to install, or give `-r FILE`",
                ));
            }
            None if wanted == Wanted::Collections => {
                found.collections = named.map(|n| Collection::read(&n)).collect::<Result<_>>()?;
            }
            None => found.roles = named.map(|name| Role::read(&name)).collect::<Result<_>>()?,
        }
        let left_out = match wanted {
            Wanted::Roles if found.collections.drain(..).count() > 0 => "collection",
            Wanted::Collections if found.roles.drain(..).count() > 0 => "role",
            _ => return Ok(found),
        };
        files.warnings().warn(
            Diagnostic::invalid(format!("the file's {left_out}s are left out"))
                .hint(format!("`converge galaxy {left_out} install -r FILE` installs them")),
        );
        Ok(found)
    }

    fn installer<'a>(
        &self,
        files: &'a Files,
        settings: &Settings,
        progress: &'a dyn Fn(&str),
    ) -> Installer<'a> {
        let given =
            self.path.iter().flat_map(|path| path.split(':')).next().map(paths::from_argument);
        let folder =
            |usual: &[PathBuf]| given.clone().or(usual.first().cloned()).unwrap_or_default();
        // Either the folder above `ansible_collections` or that folder itself may be named.
        let mut collections_folder = folder(&settings.collections_path);
        if collections_folder.ends_with("ansible_collections") {
            collections_folder.pop();
        }
        let replace = [
            (self.force_with_deps, Replace::Everything),
            (self.force, Replace::Named),
            (self.upgrade, Replace::Older),
        ];
        Installer {
            files,
            servers: self.servers(settings),
            roles_folder: folder(&settings.roles_path),
            collections_folder,
            other_collections: if given.is_some() {
                vec![]
            } else {
                settings.collections_path.clone()
            },
            replace: replace.iter().find(|(is_set, _)| *is_set).map_or(Replace::Nothing, |r| r.1),
            with_dependencies: !self.no_deps,
            allow_prereleases: self.pre,
            ansible_version: (settings.collections_on_ansible_version_mismatch != Mismatch::Ignore)
                .then_some(converge_run::ANSIBLE_VERSION.into()),
            ignore_certs: self.ignore_certs || settings.galaxy_ignore_certs,
            ignore_errors: self.ignore_errors,
            keep_repository: self.keep_scm_meta,
            progress,
        }
    }

    fn servers(&self, settings: &Settings) -> Vec<GalaxyServer> {
        let mut servers = settings.galaxy_servers.clone();
        if let Some(named) = &self.server {
            let known = servers.into_iter().find(|server| server.name == *named);
            servers = vec![known.unwrap_or_else(|| settings.galaxy_server_at(named))];
        }
        servers.retain(|_| !self.offline);
        for server in &mut servers {
            // The token is not for the servers that have a section of their own.
            if server.name == server.url {
                server.token = self.token.clone();
            }
            server.ignore_certs |= self.ignore_certs;
            server.timeout = self.timeout.unwrap_or(server.timeout);
        }
        servers
    }
}
