//! Playbook files: plays, and imports of other playbooks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::arguments::FreeForm;
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result};

use super::action::Written;
use super::catalogue::core_name;
use super::collections::split_full_name;
use super::includes::check_keys;
use super::keywords::{self, Level};
use super::loader::{Loader, Partly, whole};
use super::{Frame, Keyword, Play, Playbook, Project, Step, VarPrompt};
use crate::paths;

const PROMPT_OPTIONS: [&str; 9] =
    ["name", "prompt", "default", "private", "confirm", "encrypt", "salt", "salt_size", "unsafe"];

/// What the `import_playbook` entries around a play give it.
#[derive(Clone, Default)]
struct Imports {
    files: Vec<PathBuf>,
    vars: NodeMap,
    tags: Vec<Node>,
    conditions: Vec<Node>,
}

#[derive(Default)]
struct Loaded {
    plays: Vec<Arc<Play>>,
    errors: Vec<Diagnostic>,
}

impl Project {
    /// Loads a playbook named by its path, or as `namespace.collection.name`.
    pub fn load_playbook(&self, name: &str) -> Result<Playbook, Vec<Diagnostic>> {
        whole(self.load_playbook_partly(name)?)
    }

    pub(crate) fn load_playbook_partly(&self, name: &str) -> Result<Partly<Playbook>> {
        let mut loaded = Loaded::default();
        let path = self.find_playbook(name, &paths::from_argument("."))?;
        self.read_playbook(&path, &Imports::default(), &mut loaded)?;
        let Loaded { plays, mut errors } = loaded;
        // A role that is used twice would report its mistakes twice.
        let mut seen = std::collections::HashSet::new();
        errors.retain(|error| seen.insert(error.to_string()));
        Ok((Playbook { name: name.to_owned(), plays }, errors))
    }

    /// Loads a play that was put together in memory, for an ad hoc command.
    pub fn load_play(&self, node: &Node, folder: &Path) -> Result<Play, Vec<Diagnostic>> {
        whole(self.load_play_partly(node, folder)?)
    }

    pub(crate) fn load_play_partly(&self, node: &Node, folder: &Path) -> Result<Partly<Play>> {
        let mut loader = Loader::new(self);
        let play = loader.play(node, folder, &Imports::default())?;
        Ok((play, loader.errors))
    }

    fn find_playbook(&self, name: &str, folder: &Path) -> Result<PathBuf> {
        let path = paths::absolute(folder, paths::expand_here(name));
        let in_collection = || {
            let (collection, rest) = split_full_name(name)?;
            let rest = rest.trim_end_matches(".yml").trim_end_matches(".yaml").replace('.', "/");
            let playbooks = self.collection_folder(collection, folder)?.join("playbooks");
            ["yml", "yaml"]
                .map(|end| playbooks.join(format!("{rest}.{end}")))
                .into_iter()
                .find(|p| p.exists())
        };
        Some(path.clone()).filter(|path| path.exists()).or_else(in_collection).ok_or_else(|| {
            let siblings =
                path.parent().and_then(|folder| crate::files::vars::names_in(folder).ok());
            let file_name = path.file_name().unwrap_or_default().to_string_lossy();
            Diagnostic::new(Kind::NotFound, format!("cannot find the playbook `{name}`"))
                .suggest(&file_name, siblings.unwrap_or_default())
        })
    }

    fn read_playbook(&self, path: &Path, imports: &Imports, loaded: &mut Loaded) -> Result<()> {
        let node = self.files.yaml(path)?;
        let entries =
            node.expect_list("a playbook").map_err(|e| e.hint("start each play with a dash"))?;
        if entries.is_empty() {
            return Err(Diagnostic::syntax(
                format!("`{}` has no plays", path.display()),
                &node.span,
            ));
        }
        let folder = path.parent().unwrap_or(path);
        self.python().add_playbook_folder(folder);

        let mut imports = imports.clone();
        imports.files.push(path.to_owned());
        for entry in entries.iter() {
            let mut loader = Loader::new(self);
            let outcome = match import_in(entry) {
                Some(written) => {
                    loader.import_playbook(entry, &written, folder, imports.clone(), loaded)
                }
                None => loader
                    .play(entry, folder, &imports)
                    .map(|play| loaded.plays.push(Arc::new(play))),
            };
            loaded.errors.extend(loader.errors.into_iter().chain(outcome.err()));
        }
        Ok(())
    }
}

fn import_in(entry: &Node) -> Option<Written> {
    let is_import = |key: &Node| {
        key.as_str().is_some_and(|k| ["import_playbook", "include"].contains(&core_name(k)))
    };
    let entries = entry.as_map()?;
    let (name, file) = entries.entries().find(|(key, _)| is_import(key))?;
    Some(Written { name: name.clone(), args: vec![file.clone()] })
}

impl Loader<'_> {
    fn import_playbook(
        &mut self,
        entry: &Node,
        written: &Written,
        folder: &Path,
        mut imports: Imports,
        loaded: &mut Loaded,
    ) -> Result<()> {
        let (keywords, mut others) = keywords::split(&*entry.expect_map("a play")?, Level::ROLE);
        let action = written.name.as_str().unwrap_or_default();
        others.remove(action);
        self.errors.extend(others.entries().map(|(key, _)| keywords::misplaced(key, Level::PLAY)));
        if core_name(action) == "include" {
            let form = Diagnostic::syntax("`include` was removed from Ansible", &written.name.span);
            self.project.warnings().legacy(form.hint("write `import_playbook`"))?;
        }
        let mut frame = self.furnish(Frame::root(folder, &entry.span), keywords)?;
        let passed_on = [Keyword::Name, Keyword::Vars, Keyword::Tags, Keyword::When];
        for (keyword, node) in
            frame.keywords.iter().filter(|(keyword, _)| !passed_on.contains(keyword))
        {
            let warning =
                format!("`{}` has no effect on `import_playbook`, as in Ansible", keyword.name());
            self.project.warnings().warn(Diagnostic::invalid(warning).at(&node.span));
        }
        let (inline, bare) = written.split_args(FreeForm::Words)?;
        let mut vars = Arc::unwrap_or_clone(frame.vars.take().unwrap_or_default());
        vars.update(&inline);
        vars.update(&imports.vars);
        imports.vars = vars;
        imports.tags.extend(frame.own(Keyword::Tags).cloned());
        imports.conditions.extend(frame.accumulated(Keyword::When));
        frame.vars = Some(Arc::new(imports.vars.clone()));
        let file = bare
            .first()
            .ok_or_else(|| Diagnostic::syntax("the import names no playbook", &entry.span))?;
        let name = self.render_early(file, &frame)?.to_string();
        let path = self
            .project
            .find_playbook(name.trim(), folder)
            .map_err(|error| error.at(&file.span))?;
        if imports.files.contains(&path) {
            return Err(Diagnostic::invalid(format!("`{name}` imports itself")).at(&file.span));
        }
        self.project.read_playbook(&path, &imports, loaded)
    }

    fn play(&mut self, node: &Node, folder: &Path, imports: &Imports) -> Result<Play> {
        let entries = node.as_map().ok_or_else(|| node.mismatch("a play", "a mapping"))?;
        let (keywords, others) = keywords::split(&entries, Level::PLAY);
        let mut frame = self.furnish(Frame::root(folder, &node.span), keywords)?;
        if !frame.own(Keyword::Hosts).is_some_and(|hosts| hosts.unrendered().is_truthy()) {
            return Err(without_hosts(node, &others));
        }
        self.errors.extend(others.entries().map(|(key, _)| keywords::misplaced(key, Level::PLAY)));
        Arc::make_mut(frame.vars.get_or_insert_default()).update(&imports.vars);
        let frame = Arc::new(frame);
        let vars_files = frame.own(Keyword::VarsFiles).map(Node::one_or_many).unwrap_or_default();
        self.preload_vars_files(&vars_files, &frame);
        let inner = imported_frame(&frame, imports);
        let mut roles = self.listed_roles(&frame, &inner);
        self.add_handlers(frame.own(Keyword::Handlers), &frame);
        let [pre, tasks, post] = [Keyword::PreTasks, Keyword::Tasks, Keyword::PostTasks]
            .map(|part| self.steps(frame.own(part), &format!("`{}`", part.name()), &inner));
        roles.extend(tasks);
        let pre = [self.play_validation(&frame, &inner)?, pre].concat();
        Ok(Play {
            span: node.span.clone(),
            vars_files: vars_files.to_vec(),
            vars_prompt: frame
                .accumulated(Keyword::VarsPrompt)
                .iter()
                .map(var_prompt)
                .collect::<Result<_>>()?,
            gather_facts: self.gather_facts(&inner)?,
            sections: [pre, roles, post],
            handlers: std::mem::take(&mut self.handlers),
            roles: std::mem::take(&mut self.roles),
            frame,
        })
    }

    fn listed_roles(&mut self, play: &Frame, parent: &Arc<Frame>) -> Vec<Step> {
        let listed =
            play.own(Keyword::Roles).and_then(|roles| self.noting(roles.expect_list("`roles`")));
        let mut steps = Vec::new();
        for node in listed.unwrap_or_default().iter() {
            let loaded =
                self.role_entry(node, play).and_then(|entry| self.role_steps(&entry, parent));
            steps.extend(self.noting(loaded).into_iter().flatten());
        }
        steps
    }

    /// Reads what can be read now, for the names of imports. The runner reports what is missing.
    fn preload_vars_files(&mut self, entries: &[Node], frame: &Frame) {
        for entry in entries {
            let Ok(names) = self.render_early(entry, frame) else { continue };
            let Ok(path) = Play::find_vars_file(&names, frame) else { continue };
            if let Some(vars) = self.noting(self.project.files.vars(&path)) {
                self.file_vars.update(&vars);
            }
        }
    }
}

impl Play {
    /// The first of a `vars_files` entry's paths that exists.
    pub fn find_vars_file(names: &converge_lang::Value, frame: &Frame) -> Result<PathBuf> {
        let search = crate::SearchPath::new([frame.playbook_dir().to_owned()]);
        let mut found = Err(Diagnostic::invalid("an entry of `vars_files` is empty"));
        for name in names.one_or_many() {
            found = found.or_else(|_| search.find("vars", &name.to_string()));
        }
        found
    }
}

/// The frame between an imported play and its tasks, which handlers do not descend from.
fn imported_frame(play: &Arc<Frame>, imports: &Imports) -> Arc<Frame> {
    let mut frame = play.clone();
    let tags = imports.tags.iter().map(|tags| (Keyword::Tags, tags.clone()));
    for keyword in tags.chain(imports.conditions.iter().map(|when| (Keyword::When, when.clone()))) {
        frame = Arc::new(Frame { keywords: vec![keyword], ..frame.child(&play.span) });
    }
    frame
}

fn var_prompt(node: &Node) -> Result<VarPrompt> {
    let options = node.expect_map("an entry of `vars_prompt`")?;
    check_keys(&options, "a prompt", &PROMPT_OPTIONS)?;
    let name = options
        .get("name")
        .ok_or_else(|| Diagnostic::syntax("the prompt has no `name`", &node.span))?;
    Ok(VarPrompt { name: name.expect_str("a prompt's name")?.to_owned(), options })
}

/// `others` are the play's keys that are no keywords.
fn without_hosts(play: &Node, others: &NodeMap) -> Diagnostic {
    if let Some(key) = others.key("host") {
        return keywords::misplaced(key, Level::PLAY);
    }
    let error = match others.entries().next() {
        Some((key, _)) => keywords::misplaced(key, Level::PLAY),
        None => Diagnostic::syntax("the play has no `hosts`", &play.span),
    };
    error.hint("a file of tasks is not a playbook: import it from a play")
}
