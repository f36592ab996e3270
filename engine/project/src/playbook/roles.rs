//! Finding roles, reading their files, and turning them and their dependencies into steps.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Map, Node, NodeMap, Result, Span, Value};
use indexmap::IndexSet;

use super::collections::{collection_of, split_full_name};
use super::includes::check_keys;
use super::keywords::{self, Level};
use super::loader::Loader;
use super::{Frame, Keyword, Role, Step};
use crate::files::vars::{EXTENSIONS, names_in};
use crate::paths;

const MAX_ROLE_DEPTH: usize = 100;

/// A mention of a role: in `roles`, in `dependencies`, or by an import or include.
#[derive(Default)]
pub(super) struct RoleEntry {
    pub name: String,
    span: Span,
    keywords: Vec<(Keyword, Node)>,
    params: NodeMap,
    /// `tasks_from` and the like.
    options: Map,
    /// The variables of the importing task, which make one use differ from another.
    import_vars: Option<Value>,
    public: bool,
    /// Whether a missing role or file fails only the host. `None` for what is read with the playbook.
    is_rescuable: Option<bool>,
}

impl RoleEntry {
    pub fn from_options(options: &Map, task: &Frame, public: bool) -> Result<Self> {
        let name = options.get("name").or(options.get("role")).map(Value::to_string);
        let name = name.ok_or_else(|| Diagnostic::syntax("the role has no name", &task.span))?;
        let vars = task.vars.as_ref().map(|vars| vars.unrendered()).unwrap_or_default();
        let mut entry = Self { span: task.span.narrowed_to(&name), name, ..Self::default() };
        entry.options = options.clone();
        entry.import_vars = Some(vars.into());
        entry.public = entry.flag("public").unwrap_or(public);
        Ok(entry)
    }

    pub fn included(self) -> Self {
        Self { is_rescuable: self.flag("rescuable").or(Some(true)), ..self }
    }

    fn kind_of_absence(&self, when_imported: Kind) -> Kind {
        match self.is_rescuable {
            Some(true) => Kind::NotFound,
            Some(false) => Kind::Syntax,
            None => when_imported,
        }
    }

    fn flag(&self, option: &str) -> Option<bool> {
        self.options.get(option)?.to_flag()
    }

    /// The name of the file to read in `folder`, if it is not `main`.
    fn file_in(&self, folder: &str) -> Option<String> {
        let named = self.options.get(format!("{folder}_from").as_str());
        named.filter(|name| name.is_truthy()).map(Value::to_string)
    }

    fn identity(&self, path: &Path) -> Arc<str> {
        let mut params = self.params.unrendered();
        params.sort_by_cached_key(|name, _| name.to_string());
        let keywords = [Keyword::When, Keyword::Tags, Keyword::Vars].map(|wanted| {
            let written = self.keywords.iter().find(|(keyword, _)| *keyword == wanted);
            written
                .map(|(_, node)| node.one_or_many().iter().map(Node::unrendered).collect::<Value>())
        });
        let files = ["tasks", "vars", "defaults", "handlers"].map(|folder| self.file_in(folder));
        format!("{:?}", (path, params, keywords, files, &self.import_vars)).into()
    }
}

impl Loader<'_> {
    /// An item of `roles` or `dependencies`.
    pub(super) fn role_entry(&self, node: &Node, frame: &Frame) -> Result<RoleEntry> {
        let (keywords, mut params) =
            keywords::split(&node.as_map().unwrap_or_default(), Level::ROLE);
        let keyword_name = keywords.iter().find(|(keyword, _)| *keyword == Keyword::Name);
        let name = match node.as_map() {
            None => Some(node.clone()),
            Some(_) => {
                params.remove("role").or(keyword_name.map(|k| k.1.clone())).or(params.remove("src"))
            }
        };
        let name = name.ok_or_else(|| Diagnostic::syntax("the role has no name", &node.span))?;
        let public = self.project.settings.private_role_vars != Some(true);
        let (span, name) = (name.span.clone(), self.render_early(&name, frame)?.to_string());
        Ok(RoleEntry { name, span, keywords, params, public, ..RoleEntry::default() })
    }

    /// The steps of the role's dependencies and its own. Its handlers are added to the play's.
    pub(super) fn role_steps(
        &mut self,
        entry: &RoleEntry,
        parent: &Arc<Frame>,
    ) -> Result<Vec<Step>> {
        let outer: Vec<_> = parent.roles().iter().map(|role| role.path.clone()).collect();
        let role = self.read_role(entry, parent, &outer, &parent.collections(), outer.len())?;
        self.roles.push(role.clone());
        self.compile(&role, entry, parent)
    }

    /// `outer` holds the roles around it; those from `first_dependent` on depend on it.
    fn read_role(
        &self,
        entry: &RoleEntry,
        frame: &Frame,
        outer: &[PathBuf],
        collections: &[String],
        first_dependent: usize,
    ) -> Result<Arc<Role>> {
        let (name, path) = self.find_role(entry, frame, outer.last(), collections)?;
        if outer[first_dependent..].contains(&path) || outer.len() > MAX_ROLE_DEPTH {
            return Err(
                Diagnostic::invalid(format!("the role `{name}` depends on itself")).at(&entry.span)
            );
        }
        self.project.python().add_home(&path);

        let meta = self.role_mapping(&path, "main")?;
        check_keys(&meta, "a role's metadata", &META_KEYS)?;
        let collection = collection_of(&path).filter(|collection| name.starts_with(collection));
        let listed = meta.get("collections").map(Node::one_or_many).unwrap_or_default();
        let listed = listed.iter().filter_map(|name| Some(name.as_str()?.to_owned()));
        let own_collections: Vec<_> = collection.iter().cloned().chain(listed).collect();
        let searched = [&own_collections[..], collections].concat();
        let chain = [outer, std::slice::from_ref(&path)].concat();
        let needed = meta.get("dependencies").map(|list| list.expect_list("`dependencies`"));
        let read = |node| {
            self.read_role(
                &self.role_entry(node, frame)?,
                frame,
                &chain,
                &searched,
                first_dependent,
            )
        };
        let allowed = meta.get("allow_duplicates").and_then(|flag| flag.unrendered().to_flag());
        let written_vars = entry.keywords.iter().find(|(keyword, _)| *keyword == Keyword::Vars);
        Ok(Arc::new(Role {
            dependencies: needed
                .transpose()?
                .unwrap_or_default()
                .iter()
                .map(read)
                .collect::<Result<_>>()?,
            defaults: self.role_vars(&path, "defaults", entry)?,
            vars: self.role_vars(&path, "vars", entry)?,
            keyword_vars: written_vars.map(|(_, vars)| self.variables(vars)).transpose()?,
            params: Arc::new(entry.params.clone()),
            identity: entry.identity(&path),
            allow_duplicates: match entry.import_vars {
                Some(_) => entry.flag("allow_duplicates").unwrap_or(true),
                None => allowed.unwrap_or(false),
            },
            public: entry.public,
            keywords: entry.keywords.iter().filter(|k| k.0 != Keyword::Vars).cloned().collect(),
            collections: own_collections,
            name,
            path,
            collection,
        }))
    }

    fn compile(
        &mut self,
        role: &Arc<Role>,
        entry: &RoleEntry,
        parent: &Arc<Frame>,
    ) -> Result<Vec<Step>> {
        let mut frame = self.furnish(parent.child(&entry.span), role.keywords.clone())?;
        frame.roles = parent.roles().iter().chain([role]).cloned().collect();
        let frame = Arc::new(frame);
        let mut steps = Vec::new();
        for dependency in &role.dependencies {
            steps.extend(self.compile(
                dependency,
                &RoleEntry { span: entry.span.clone(), ..Default::default() },
                &frame,
            )?);
        }
        if let Some(path) = role_file(&role.path, "handlers", entry)? {
            let handlers = self.yaml_below(&path, &frame)?;
            self.add_handlers(Some(&handlers), &frame);
        }
        let mut own = self.validation(role, entry, &frame)?;
        if let Some(path) = role_file(&role.path, "tasks", entry)? {
            own.extend(self.tasks_file(&path, &frame)?);
        }
        steps.push(Step::Role(role.clone(), own.into()));
        Ok(steps)
    }

    /// The task that checks the role's variables against its `argument_specs`, if it has some.
    fn validation(
        &mut self,
        role: &Role,
        entry: &RoleEntry,
        frame: &Arc<Frame>,
    ) -> Result<Vec<Step>> {
        let specs = [
            self.role_mapping(&role.path, "argument_specs")?,
            self.role_mapping(&role.path, "main")?,
        ];
        let specs = specs.iter().find_map(|meta| meta.get("argument_specs")?.as_map());
        let entry_point = entry.file_in("tasks").unwrap_or_else(|| "main".into());
        let spec = specs.and_then(|specs| specs.get(&entry_point).cloned());
        let Some(spec) = spec.filter(|_| entry.flag("rolespec_validate") != Some(false)) else {
            return Ok(Vec::new());
        };
        let context = converge_lang::map! {
            "type" => "role",
            "name" => role.short_name(),
            "argument_spec_name" => &entry_point,
            "path" => &*role.path.to_string_lossy(),
        };
        let title = format!("Validating arguments against arg spec '{entry_point}'");
        self.validation_task(title, &spec, context, role.params.clone(), frame)
    }

    fn role_mapping(&self, role: &Path, name: &str) -> Result<Arc<NodeMap>> {
        let found = with_extension(&role.join("meta"), name);
        found.map_or_else(
            || Ok(Arc::default()),
            |path| self.project.files.yaml(&path)?.expect_map("a role's metadata"),
        )
    }

    fn role_vars(&self, role: &Path, folder: &str, entry: &RoleEntry) -> Result<Vec<Arc<NodeMap>>> {
        let named = entry.file_in(folder);
        let layers = self
            .project
            .files
            .vars_named(&role.join(folder), named.as_deref().unwrap_or("main"))?;
        match named {
            Some(name) if layers.is_empty() => Err(missing_file(role, folder, &name, entry)),
            _ => Ok(layers),
        }
    }

    /// The role's name as it is shown, and its folder.
    fn find_role(
        &self,
        entry: &RoleEntry,
        frame: &Frame,
        outer: Option<&PathBuf>,
        collections: &[String],
    ) -> Result<(String, PathBuf)> {
        let (name, base) = (&entry.name, frame.playbook_dir());
        let in_collection = |full: String| {
            let (collection, role) = split_full_name(&full)?;
            let path = self
                .project
                .collection_folder(collection, base)?
                .join("roles")
                .join(role.replace('.', "/"));
            path.is_dir().then_some((full.clone(), path))
        };
        let qualified = collections.iter().map(|collection| format!("{collection}.{name}"));
        if let Some(found) = [name.clone()].into_iter().chain(qualified).find_map(in_collection) {
            return Ok(found);
        }
        let mut folders = vec![base.join("roles")];
        folders.extend(self.project.settings.roles_path.iter().cloned());
        folders.extend(outer.and_then(|role| role.parent()).map(Path::to_owned));
        folders.extend([base.to_owned()].into_iter().chain(std::env::current_dir().ok()));
        let mut places =
            folders.iter().map(|folder| paths::absolute(folder, paths::expand_here(name)));
        if let Some(path) = places.find(|place| place.is_dir()) {
            if name.is_empty() {
                let warning = format!("the role's name is empty, so it is `{}`", path.display());
                self.project.warnings().warn(Diagnostic::invalid(warning).at(&entry.span));
            }
            return Ok((name.clone(), path));
        }
        let listed: IndexSet<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
        let error = Diagnostic::new(
            entry.kind_of_absence(Kind::NotFound),
            format!("cannot find the role `{name}`"),
        )
        .at(&entry.span);
        let absent = split_full_name(name)
            .filter(|(collection, _)| self.project.collection_folder(collection, base).is_none());
        if let Some((collection, _)) = absent {
            return Err(
                error.hint(format!("run `converge galaxy collection install {collection}`"))
            );
        }
        Err(error
            .suggest(name, folders.iter().flat_map(|folder| names_in(folder).unwrap_or_default()))
            .hint(format!("looked in {}", Vec::from_iter(listed).join(", "))))
    }
}

const META_KEYS: [&str; 7] = [
    "dependencies",
    "allow_duplicates",
    "galaxy_info",
    "argument_specs",
    "collections",
    "name",
    "vars",
];

fn with_extension(folder: &Path, name: &str) -> Option<PathBuf> {
    let endings = EXTENSIONS.into_iter().chain([""]);
    endings.map(|ending| folder.join(format!("{name}{ending}"))).find(|path| path.is_file())
}

fn role_file(role: &Path, folder: &str, entry: &RoleEntry) -> Result<Option<PathBuf>> {
    match entry.file_in(folder) {
        None => Ok(with_extension(&role.join(folder), "main")),
        Some(name) => with_extension(&role.join(folder), &name)
            .map(Some)
            .ok_or_else(|| missing_file(role, folder, &name, entry)),
    }
}

fn missing_file(role: &Path, folder: &str, name: &str, entry: &RoleEntry) -> Diagnostic {
    let present = names_in(&role.join(folder)).unwrap_or_default();
    let stems = present.iter().map(|file| file.rsplit_once('.').map_or(&**file, |(stem, _)| stem));
    Diagnostic::syntax(format!("the role `{}` has no `{folder}/{name}`", entry.name), &entry.span)
        .with_kind(entry.kind_of_absence(Kind::Syntax))
        .suggest(name, stems)
}
