//! The files that load modules at boot, and give them their parameters.

use std::collections::{BTreeMap, BTreeSet};

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output};
use converge_lang::utf8;

use crate::files::{FileContent, ManagedFile};
use crate::prelude::*;

const NAMES: &str = "/etc/modules-load.d/";
const OPTIONS: &str = "/etc/modprobe.d/";

/// FOLDER...: the path and content of each file that is read at boot, each ended by a NUL.
const LIST: &str = r#"
for folder; do
    for file in "$folder"*.conf; do
        [ ! -f "$file" ] || { printf '%s\0' "$file" && tr -d '\0' <"$file" && printf '\0'; } || exit
    done
done"#;

pub struct Listing;

impl ProbeQuery for Listing {
    type Answer = BootFiles;

    fn command(&self) -> Command {
        Command::script(LIST).args([NAMES, OPTIONS])
    }

    fn parse(&self, output: &Output) -> converge_host::Result<BootFiles> {
        let listing = utf8::decode(&output.require("read the kernel modules' settings")?.stdout);
        let mut parts = listing.split('\0').map(String::from);
        let texts: BTreeMap<_, _> = std::iter::from_fn(|| parts.next().zip(parts.next())).collect();
        Ok(BootFiles { found: texts.clone(), texts, edited: BTreeSet::new() })
    }
}

pub struct BootFiles {
    found: BTreeMap<String, String>,
    texts: BTreeMap<String, String>,
    edited: BTreeSet<String>,
}

impl BootFiles {
    pub fn add(&mut self, module: &str, params: &str) {
        if !self.lines(NAMES).any(|line| names(line, module)) {
            self.rewrite(NAMES, module, |line| names(line, module), format!("{module}\n"));
        }
        let now: BTreeSet<_> =
            self.lines(OPTIONS).filter_map(|line| options(line, module)).flatten().collect();
        if now != params.split_whitespace().collect() {
            let is_option = |line: &str| options(line, module).is_some();
            let new = params.split_whitespace().map(|param| format!("options {module} {param}\n"));
            self.comment_out(OPTIONS, is_option);
            self.rewrite(OPTIONS, module, is_option, new.collect());
        }
    }

    pub fn remove(&mut self, module: &str) {
        self.comment_out(NAMES, |line| names(line, module));
        self.comment_out(OPTIONS, |line| options(line, module).is_some());
    }

    pub async fn plan(&self, task: &Task, plan: &mut Plan) -> Result<()> {
        for (path, text) in self.texts.iter().filter(|(path, _)| self.edited.contains(*path)) {
            let old = FileContent::text(self.found.get(path).map_or("", String::as_str));
            let file = task.host.read(ManagedFile::new(path).parents().compare()).await?;
            file.edited_from(&old).write(task, plan, FileContent::text(text)).await?;
        }
        // Loading an alias reports no change, which must not hide these.
        if !self.edited.is_empty() {
            plan.amend(|outcome| outcome.changed(true));
        }
        Ok(())
    }

    fn lines(&self, folder: &str) -> impl Iterator<Item = &str> {
        let inside = self.texts.iter().filter(move |(path, _)| path.starts_with(folder));
        inside.flat_map(|(_, text)| text.lines())
    }

    fn comment_out(&mut self, folder: &str, is_ours: impl Fn(&str) -> bool) {
        for (path, text) in &mut self.texts {
            if path.starts_with(folder) && text.lines().any(&is_ours) {
                let marked = |line| [if is_ours(line) { "#" } else { "" }, line].concat();
                let lines: Vec<_> = text.split_inclusive('\n').map(marked).collect();
                // Ansible leaves a blank line after each, which would cut a continued one short.
                *text = lines.join(if text.contains("\\\n") { "" } else { "\n" });
                self.edited.insert(path.clone());
            }
        }
    }

    /// Puts `new` in the module's own file, in place of its earlier lines, commented out or not.
    fn rewrite(&mut self, folder: &str, module: &str, is_ours: impl Fn(&str) -> bool, new: String) {
        let path = format!("{folder}{module}.conf");
        let text = self.texts.entry(path.clone()).or_default();
        let others = text.lines().filter(|line| !is_ours(line.trim_start_matches('#')));
        *text = others.flat_map(|line| [line, "\n"]).chain([&*new]).collect();
        if text.is_empty() {
            text.push('\n');
        }
        self.edited.insert(path);
    }
}

fn names(line: &str, module: &str) -> bool {
    line.split(['#', ';']).next().is_some_and(|name| name.trim() == module)
}

/// The parameters, if the line gives the module any.
fn options<'a>(line: &'a str, module: &str) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
    let mut words = line.split_whitespace().take_while(|word| !word.starts_with(['#', ';']));
    (words.next()? == "options" && words.next()? == module).then_some(words)
}
