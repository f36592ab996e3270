//! Installing roles, and the roles that they depend on.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, Kind, Result, Value, map, yaml};

use super::fetch::Tree;
use super::server::Server;
use super::{Installer, Replace, Role, archive};
use crate::files::vars::names_in;
use crate::paths;

/// Where Ansible too notes which version it installed.
const NOTE: &str = "meta/.galaxy_install_info";

fn meta_file(role: &Path, stem: &str) -> Option<PathBuf> {
    ["yml", "yaml"].iter().map(|end| role.join(format!("meta/{stem}.{end}"))).find(|p| p.is_file())
}

fn installed_version(role: &Path) -> Option<String> {
    let note = yaml::parse_data(&std::fs::read_to_string(role.join(NOTE)).ok()?).ok()?;
    Some(note.get("version").filter(|version| version.is_truthy())?.to_string())
}

/// The roles in a folder, each with its version if that is known.
pub fn installed_roles(folder: &Path) -> Result<Vec<(String, Option<String>)>> {
    let mut names = names_in(folder)?;
    names.retain(|name| meta_file(&folder.join(name), "main").is_some());
    Ok(names
        .into_iter()
        .map(|name| (name.clone(), installed_version(&folder.join(name))))
        .collect())
}

impl Installer<'_> {
    pub fn install_roles(&self, roles: &[Role]) -> Result<()> {
        let mut waiting: VecDeque<_> = roles.iter().map(|r| (r.clone(), Replace::Named)).collect();
        let mut seen = HashSet::new();
        while let Some((role, needed_to_replace)) = waiting.pop_front() {
            if !seen.insert(role.name.clone()) {
                continue;
            }
            let outcome = self.install_role(&role, self.replace >= needed_to_replace).map(|more| {
                waiting.extend(more.into_iter().map(|role| (role, Replace::Everything)));
            });
            self.tolerate(outcome.map_err(|error| error.at(&role.span)))?;
        }
        Ok(())
    }

    /// Returns the roles that this one depends on.
    fn install_role(&self, role: &Role, replaces: bool) -> Result<Vec<Role>> {
        let (name, folder) = (&role.name, &self.roles_folder);
        let path = archive::inside(folder, name.as_ref()).ok();
        let path = path.filter(|path| *path != paths::absolute(folder, ""));
        let path =
            path.ok_or_else(|| Diagnostic::invalid(format!("`{name}` is not a role's name")))?;
        if path.exists() && !replaces {
            self.leave(role, &path);
        } else {
            let (version, tree) = self.fetch_role(role)?;
            let date = chrono::Utc::now().format("%c").to_string();
            let note = map! { "install_date" => date, "version" => &version };
            let note = yaml::dump(&Value::from(note), &yaml::Style::readable())?;
            let keep = |path: &Path| self.keep_repository || path != Path::new(".git");
            archive::install(&root_of(&tree, name)?.path, &path, &keep, (NOTE, &note))?;
            let version = if version.is_empty() { version } else { format!(" ({version})") };
            (self.progress)(&format!("- {name}{version} was installed to {}", path.display()));
        }
        if self.with_dependencies { self.dependencies(&path) } else { Ok(Vec::new()) }
    }

    fn leave(&self, role: &Role, path: &Path) {
        let (name, installed) = (&role.name, installed_version(path));
        match role.version.as_ref().filter(|wanted| installed.as_ref() != Some(wanted)) {
            None => (self.progress)(&format!("- {name} is already installed")),
            Some(wanted) => self.files.warnings().warn(
                Diagnostic::invalid(format!("`{name}` is installed, but not at version {wanted}"))
                    .at(&role.span)
                    .hint("use `--force` to replace it"),
            ),
        }
    }

    fn fetch_role(&self, role: &Role) -> Result<(String, Tree)> {
        let (source, version) = (&role.source, role.version.as_deref());
        let stated = version.unwrap_or_default().to_owned();
        if role.is_git {
            return Ok((stated, self.clone_repository(source, version)?));
        }
        if source.contains('/') || Path::new(source).is_file() {
            return Ok((stated, self.open(source)?));
        }
        for server in self.servers.iter().filter(|_| source.contains('.')) {
            if let Some((version, bytes)) = Server::connect(server)?.role(source, version)? {
                return Ok((version, Tree::unpacked(&bytes)?));
            }
        }
        Err(Diagnostic::new(Kind::NotFound, format!("no Galaxy server has the role `{source}`"))
            .hint("a role's name there looks like `owner.name`"))
    }

    fn dependencies(&self, role: &Path) -> Result<Vec<Role>> {
        let mut entries = Vec::new();
        for (stem, key) in [("main", "dependencies"), ("requirements", "roles")] {
            let Some(path) = meta_file(role, stem) else { continue };
            let top = self.files.yaml(&path)?;
            let listed = top.as_map().map_or(Some(top), |map| map.get(key).cloned());
            entries.extend_from_slice(&listed.map(|list| list.one_or_many()).unwrap_or_default());
        }
        let mut roles = entries.iter().map(Role::read).collect::<Result<Vec<_>>>()?;
        roles.retain(|role| !role.is_local());
        Ok(roles)
    }
}

/// The uppermost folder that has a `meta/main.yml`.
fn root_of(tree: &Tree, name: &str) -> Result<Tree> {
    let contents = archive::contents(&tree.path, &|path| !path.ends_with(".git"));
    let contents = contents.map_err(|error| Diagnostic::io("list", &tree.path, &error))?;
    let metas = contents.iter().filter(|(path, kind)| kind.is_dir() && path.ends_with("meta"));
    let roots = metas.filter_map(|(path, _)| path.parent());
    let roots = roots.filter(|root| meta_file(&tree.path.join(root), "main").is_some());
    let root = roots.min_by_key(|root| (root.components().count(), *root));
    tree.within(
        root.ok_or_else(|| Diagnostic::invalid(format!("`{name}` has no `meta/main.yml`")))?,
    )
}
